"""The game as arrays, for the solver and for playing many turns at once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.games.monopoly_express.boards import Boards, Menu, Move, boards, futures, menu
from cardlab.games.monopoly_express.chains import State, chain, held, states
from cardlab.games.monopoly_express.dice import Dice, per_dice
from cardlab.games.monopoly_express.rules import Position

JAIL = -1  # in place of a state's number
ALONE = -1  # in place of the leading rival's score


class Turns(NamedTuple):
    """Turns in progress. Each array has an entry for each turn."""

    board: Array
    state: Array
    gos: Array
    mine: Array  # the chips banked before this turn
    rival: Array  # the same, for the best of the other players

    def some(self, which: Array) -> "Turns":
        return Turns(*(part[which] for part in self))


class Throws(NamedTuple):
    """[house die in play, state, way] what the jail dice and the house die do."""

    state: Array
    gos: Array


@dataclass(frozen=True, eq=False)
class Tables:
    """A *spot* is a future and a state: all that a solved value depends on, Gos aside.

    A future with the house die has a spot for every state, and one without it has a spot only for
    the first few states, which have no buildings.
    """

    dice: Dice
    menu: Menu
    boards: Boards
    states: list[State]
    throws: Throws
    buildings: Array  # [state] the chips that they pay
    hotel: Array  # [state]
    reached: Array  # [future, move] the next future
    example: Array  # [future] one of its boards
    spots: Array  # [future] how many it has
    first_spot: Array  # [board]; add a state's number to get the spot

    def chips(self, turns: Turns) -> Array:
        """What stopping would bank."""
        go_money = turns.gos * self.dice.go
        return np.asarray(self.boards.score[turns.board] + self.buildings[turns.state] + go_money)

    def spot(self, turns: Turns) -> Array:
        return np.asarray(self.first_spot[turns.board] + turns.state)

    def at_every_spot(self, gos: Array) -> Turns:
        """A turn for each spot and each count of Gos, in arrays that broadcast to [spot, Gos]."""
        board = np.repeat(self.example, self.spots)
        state = np.arange(len(board)) - self.first_spot[board]
        return Turns(board[:, None], state[:, None], gos, np.array(0), np.array(ALONE))

    def board_of(self, now: Position) -> int:
        board = 0
        for die, face, group in now.board:
            move = self.menu.moves.index(Move(self.menu.kind_of[die - 1], face, group))
            board = self.boards.after[board, move]
        return int(board)

    def turns(self, now: Position, count: int = 1) -> Turns:
        """So many turns, each at this position."""
        buildings = now.houses + 1 if now.hotel else now.houses
        state = self.states.index(State(buildings, held(self.dice, now.police)))
        mine, *others = now.scores
        parts = self.board_of(now), state, now.gos, mine, max(others, default=ALONE)
        return Turns(*(np.full(count, part, np.int64) for part in parts))


@per_dice(4)
def tables(dice: Dice) -> Tables:
    moves = menu(dice)
    every_board = boards(dice, moves)
    future, reached = futures(every_board, moves)
    _, example = np.unique(future, return_index=True)
    every_state = states(dice)
    built = np.array([state.buildings for state in every_state])
    hotel = built > dice.max_houses
    spots = np.where(every_board.has_house_die[example], len(built), np.count_nonzero(built == 0))
    return Tables(
        dice=dice,
        menu=moves,
        boards=every_board,
        states=every_state,
        throws=_throws(dice, every_state),
        buildings=np.minimum(built, dice.max_houses) * dice.house + np.where(hotel, dice.hotel, 0),
        hotel=hotel,
        reached=reached,
        example=example,
        spots=spots,
        first_spot=(np.cumsum(spots) - spots)[future].astype(np.int32),
    )


def _throws(dice: Dice, every_state: list[State]) -> Throws:
    numbers = {None: JAIL} | {state: number for number, state in enumerate(every_state)}
    after, gos = [], []
    for house_die in (False, True):
        for throws in chain(dice, house_die).values():
            after.append(np.repeat([numbers[throw.state] for throw in throws], [*throws.values()]))
            gos.append(np.repeat([throw.gos for throw in throws], [*throws.values()]))
    shape = 2, len(every_state), -1
    return Throws(np.reshape(after, shape), np.reshape(gos, shape))
