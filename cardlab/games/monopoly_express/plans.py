"""Policies that can play many turns at once, and how they choose a move.

A plan lists every way to place a roll, and notes two: the *richest*, which is the one to stop on,
and the most *promising*, which is the one to roll on from. Then it chooses between them. The plain
rules, the fast simulator and the advice all get their moves here, so they cannot disagree.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cardlab.games.monopoly_express.boards import NOWHERE
from cardlab.games.monopoly_express.dice import MOST_DICE, Dice
from cardlab.games.monopoly_express.rules import Position, Roll
from cardlab.games.monopoly_express.tables import Tables, Turns
from cardlab.kernels import Array, kernel

PLACED = -1  # in place of the side that a die shows


class Moves(NamedTuple):
    """What each side of each die can do to each board."""

    first: Array  # [die, side] its first move
    end: Array  # [die, side] one past its last
    after: Array  # [board, move]
    richness: Array  # [board] ranks by score, then by dice left
    first_spot: Array  # [board]


class Placings(NamedTuple):
    """The ways to place one roll. The first places nothing; each other adds a die to an earlier."""

    board: Array
    earlier: Array
    die: Array
    move: Array


class Promise(NamedTuple):
    """How some turns rate a placing to roll on from: by `table[row[turn], spot]`."""

    table: Array
    row: Array


class Outlook(NamedTuple):
    """How a plan sees some turns. Each function takes those turns after a placing.

    The plan rolls again if `rolling(promising)` is more than `stopping(richest)`.
    """

    promise: Promise
    stopping: Callable[[Turns], Array]
    rolling: Callable[[Turns], Array]


class Choices(NamedTuple):
    board: Array
    again: Array


@dataclass(frozen=True, eq=False, repr=False)
class Plan(ABC):
    """A policy that the fast simulator can play too."""

    table: Tables

    @abstractmethod
    def outlook(self, turns: Turns) -> Outlook: ...

    def choose(self, turns: Turns, sides: Array) -> Choices:
        """Each turn's move, from [turn, die] the sides just rolled."""
        outlook = self.outlook(turns)
        richest, promising = _best_two(self._moves, turns, sides, outlook.promise, self._room())
        stopping = outlook.stopping(turns._replace(board=richest))
        again = outlook.rolling(turns._replace(board=promising)) > stopping
        return Choices(np.where(again, promising, richest), again)

    def for_game(self, dice: Dice) -> "Plan":
        """The plan to play in a game, which must have the same dice."""
        if dice.for_one_turn() != self.table.dice:
            raise ValueError(f"a policy must be a function or a plan for these dice, not {self!r}")
        return self

    def __call__(self, now: Position, roll: Roll) -> tuple[dict[int, str], bool]:
        dice = enumerate(self.table.dice.property_dice, 1)
        sides = np.array([faces.index(roll[die]) if die in roll else PLACED for die, faces in dice])
        turns = self.table.turns(now)
        (board,), (again,) = self.choose(turns, sides[None])
        found = self._room()
        count = _list_placings(self._moves, turns.board[0], sides, found)
        placing = np.argmax(found.board[:count] == board)
        chosen = {}
        while placing:
            chosen[int(found.die[placing]) + 1] = self.table.menu.moves[found.move[placing]].group
            placing = found.earlier[placing]
        return dict(sorted(chosen.items())), bool(again)

    def _room(self) -> Placings:
        return Placings(*np.empty((4, self.table.menu.most_placings), np.int32))

    @cached_property
    def _moves(self) -> Moves:
        menu, boards = self.table.menu, self.table.boards
        dice = zip(menu.kind_of, self.table.dice.property_dice, strict=True)
        allowed = [[menu.allowed[kind, face] for face in faces] for kind, faces in dice]
        return Moves(
            first=np.array([[moves.start for moves in die] for die in allowed]),
            end=np.array([[moves.stop for moves in die] for die in allowed]),
            after=boards.after,
            richness=boards.score * (MOST_DICE + 1) + boards.free.sum(axis=1),
            first_spot=self.table.first_spot,
        )


@kernel
def _list_placings(moves: Moves, board: int, sides: Array, found: Placings) -> int:
    """Fill `found` with every way to place a roll, and return how many there are."""
    found.board[0] = board
    count = 1
    for die, side in enumerate(sides):
        if side == PLACED:
            continue
        for earlier in range(count):
            for move in range(moves.first[die, side], moves.end[die, side]):
                after = moves.after[found.board[earlier], move]
                if after != NOWHERE:
                    found.board[count] = after
                    found.earlier[count] = earlier
                    found.die[count] = die
                    found.move[count] = move
                    count += 1
    return count


@kernel
def _best_two(
    moves: Moves, turns: Turns, sides: Array, promise: Promise, found: Placings
) -> tuple[Array, Array]:
    """For each turn, the richest board that its roll can make, and the most promising."""
    richest, promising = turns.board.copy(), turns.board.copy()
    for turn in range(len(sides)):
        count = _list_placings(moves, turns.board[turn], sides[turn], found)
        row, state = promise.row[turn], turns.state[turn]
        most_richness, most_promise = -1, -np.inf
        for placing in range(count):
            board = found.board[placing]
            if moves.richness[board] > most_richness:
                richest[turn], most_richness = board, moves.richness[board]
            rating = promise.table[row, moves.first_spot[board] + state]
            if rating > most_promise:
                promising[turn], most_promise = board, rating
    return richest, promising
