"""The game as arrays, for the solver and for playing many turns at once."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.games.monopoly_express.boards import Boards, boards, futures
from cardlab.games.monopoly_express.chains import WAYS, chain, state_of
from cardlab.games.monopoly_express.dice import Dice
from cardlab.games.monopoly_express.rules import Position, score

JAIL = -1  # in place of a state's number
ALONE = -1  # in place of the leading rival's score


class Turns(NamedTuple):
    """Turns in progress. Each array has an entry for each turn."""

    board: Array
    state: Array
    gos: Array
    mine: Array  # the chips banked before this turn
    rival: Array  # the same, for the best of the other players


@dataclass(frozen=True, eq=False)
class Tables:
    """A *spot* is a future and a state: all that a solved value depends on, Gos aside.

    A future with the house die has a spot for every state, and one without it has a spot only for
    the first few states, which have no buildings.
    """

    dice: Dice
    boards: Boards
    states: list[Position]
    throws: Array  # [house die in play, state, way] the next state, and the Gos rolled
    chances: Array  # [house die in play, Gos rolled, state, next state]
    buildings: Array  # [state] the chips that they pay
    hotel: Array  # [state]
    reached: Array  # [future, move] the next future
    example: Array  # [future] one of its boards
    spots: Array  # [future] how many it has
    first_spot: Array  # [board]; add a state's number to get the spot

    def chips(self, turns: Turns) -> Array:
        """What stopping would bank in each of the `turns`."""
        go_money = turns.gos * self.dice.go
        return np.asarray(self.boards.score[turns.board] + self.buildings[turns.state] + go_money)

    def spot(self, turns: Turns) -> Array:
        """The spot of each of the `turns`."""
        return np.asarray(self.first_spot[turns.board] + turns.state)

    def situation(self, turns: Turns) -> dict[str, Array]:
        """What a threshold policy sees of each turn. Buildings are -1 before the house die."""
        board, state = turns.board.ravel(), turns.state.ravel()
        built = np.array([each.houses + each.hotel for each in self.states])
        return {
            "police": np.array([len(each.police) for each in self.states])[state],
            "dice_left": self.boards.free[board].sum(axis=1),
            "buildings": np.where(self.boards.has_house_die[board], built[state], -1),
        }

    def at_every_spot(self, gos: Array) -> Turns:
        """A turn for each spot and each count of `gos`, in arrays that broadcast to [spot, Gos]."""
        board = np.repeat(self.example, self.spots)
        state = np.arange(len(board)) - self.first_spot[board]
        return Turns(board[:, None], state[:, None], gos, np.array(0), np.array(ALONE))

    def board_of(self, now: Position) -> int:
        """The number of a position's board."""
        board, kinds = 0, self.dice.kinds
        for die, face, group in now.board:
            move = self.boards.moves.index((kinds[die - 1], face, group))
            board = self.boards.after[board, move]
        return int(board)

    def turns(self, now: Position, count: int = 1) -> Turns:
        """So many turns, each at this position."""
        state = self.states.index(state_of(self.dice, now))
        mine, *others = now.scores
        parts = self.board_of(now), state, now.gos, mine, max(others, default=ALONE)
        return Turns(*(np.full(count, part, np.int64) for part in parts))


@lru_cache(4)
def tables(dice: Dice) -> Tables:
    """Build the arrays for these dice, which are a game's `for_one_turn()`."""
    every_board = boards(dice)
    future, reached = futures(every_board)
    _, example = np.unique(future, return_index=True)
    states = list(chain(dice, False))
    unbuilt = sum(not state.houses for state in states)
    spots = np.where(every_board.has_house_die[example], len(states), unbuilt)

    throws = np.full((2, len(states), WAYS, 2), (JAIL, 0))
    chances = np.zeros((2, 4, len(states), len(states)))
    for house_die, state in np.ndindex(2, len(states)):
        used = 0
        for (after, gos), ways in chain(dice, bool(house_die))[states[state]].items():
            throws[house_die, state, used : used + ways] = states.index(after), gos
            chances[house_die, gos, state, states.index(after)] = ways / WAYS
            used += ways
    return Tables(
        dice,
        every_board,
        states,
        throws,
        chances,
        buildings=np.array([score(dice, state) for state in states]),
        hotel=np.array([state.hotel for state in states]),
        reached=reached,
        example=example,
        spots=spots,
        first_spot=(np.cumsum(spots) - spots)[future].astype(np.int32),
    )
