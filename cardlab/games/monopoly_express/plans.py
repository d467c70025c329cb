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

from cardlab._engine.kernels import Array, kernel
from cardlab.games.monopoly_express.boards import NOWHERE
from cardlab.games.monopoly_express.dice import MOST_DICE, Dice
from cardlab.games.monopoly_express.rules import Position, Roll, placings
from cardlab.games.monopoly_express.tables import Tables, Turns

PLACED = -1  # in place of the side that a die shows


class Moves(NamedTuple):
    """What each side of each die can do to each board."""

    first: Array  # [die, side] its first move
    end: Array  # [die, side] one past its last
    after: Array  # [board, move]
    richness: Array  # [board] ranks by score, then by dice left
    first_spot: Array  # [board]
    most_placings: int  # of one roll


class Outlook(NamedTuple):
    """How a plan sees some turns. Each function takes those turns after a placing.

    A placing to roll on from is rated by `ratings[row[turn], spot]`. The plan rolls again if
    `rolling(promising)` is more than `stopping(richest)`.
    """

    ratings: Array
    row: Array
    stopping: Callable[[Turns], Array]
    rolling: Callable[[Turns], Array]


@dataclass(frozen=True, eq=False, repr=False)
class Plan(ABC):
    """A policy that the fast simulator can play too."""

    table: Tables

    @abstractmethod
    def outlook(self, turns: Turns) -> Outlook: ...

    def choose(self, turns: Turns, sides: Array) -> tuple[Array, Array]:
        """Each turn's next board and whether it rolls again, from [turn, die] the sides rolled."""
        outlook = self.outlook(turns)
        richest, promising = _best_two(self._moves, turns, sides, outlook.ratings, outlook.row)
        stopping = outlook.stopping(turns._replace(board=richest))
        again = outlook.rolling(turns._replace(board=promising)) > stopping
        return np.where(again, promising, richest), again

    def for_game(self, dice: Dice) -> "Plan":
        """The plan to play in a game, which must have the same dice."""
        if dice.for_one_turn() != self.table.dice:
            raise ValueError(f"a policy must be a function or a plan for these dice, not {self!r}")
        return self

    def __call__(self, now: Position, roll: Roll) -> tuple[dict[int, str], bool]:
        dice = enumerate(self.table.dice.property_dice, 1)
        sides = np.array([faces.index(roll[die]) if die in roll else PLACED for die, faces in dice])
        (board,), (again,) = self.choose(self.table.turns(now), sides[None])
        after = placings(self.table.dice, now, roll)
        chosen = next(each for each in after if self.table.board_of(each) == board)
        return {die: group for die, _, group in chosen.board if die in roll}, bool(again)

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
            most_placings=menu.most_placings,
        )


@kernel
def _list_placings(moves: Moves, sides: Array, boards: Array) -> int:
    """After `boards[0]`, list every board that a roll can make from it. Return how many in all."""
    count = 1
    for die, side in enumerate(sides):
        if side == PLACED:
            continue
        for earlier in range(count):
            for move in range(moves.first[die, side], moves.end[die, side]):
                after = moves.after[boards[earlier], move]
                if after != NOWHERE:
                    boards[count] = after
                    count += 1
    return count


@kernel
def _best_two(
    moves: Moves, turns: Turns, sides: Array, ratings: Array, rows: Array
) -> tuple[Array, Array]:
    """For each turn, the richest board that its roll can make, and the most promising."""
    richest, promising = turns.board.copy(), turns.board.copy()
    boards = np.empty(moves.most_placings, np.int32)
    for turn in range(len(sides)):
        boards[0] = turns.board[turn]
        most_richness, best_rating = -1, -np.inf
        for placing in range(_list_placings(moves, sides[turn], boards)):
            board = boards[placing]
            if moves.richness[board] > most_richness:
                richest[turn], most_richness = board, moves.richness[board]
            rating = ratings[rows[turn], moves.first_spot[board] + turns.state[turn]]
            if rating > best_rating:
                promising[turn], best_rating = board, rating
    return richest, promising
