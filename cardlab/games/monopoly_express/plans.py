"""Policies that can play many turns at once, and how they choose a move.

A plan lists every way to place a roll, and notes two: the *richest*, which is the one to stop on,
and the most *promising*, which is the one to roll on from. Then it chooses between them. The plain
rules, the fast simulator and the advice all get their moves here, so they cannot disagree.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cardlab._engine.kernels import Array, kernel
from cardlab.games.monopoly_express.boards import MOST_PLACINGS, NOWHERE
from cardlab.games.monopoly_express.dice import Dice
from cardlab.games.monopoly_express.rules import Position, Roll, placings
from cardlab.games.monopoly_express.tables import Tables, Turns

NO_FACE = 6  # for a die that was not rolled


class Outlook(NamedTuple):
    """How a plan sees some turns.

    A placing to roll on from is rated by `ratings[row[turn], spot]`. The two functions give the
    values of stopping and of rolling again, for those turns after a placing.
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
    def outlook(self, turns: Turns) -> Outlook:
        """The values by which this plan plays these `turns`."""

    def choose(self, turns: Turns, faces: Array) -> tuple[Array, Array]:
        """Each turn's next board and whether it rolls again, from [turn, die] the faces rolled."""
        outlook, boards = self.outlook(turns), self.table.boards
        richest, promising = _best_two(
            turns,
            faces,
            boards.needs,
            boards.after,
            boards.score,
            self.table.first_spot,
            outlook.ratings,
            outlook.row,
        )
        stopping = outlook.stopping(turns._replace(board=richest))
        again = outlook.rolling(turns._replace(board=promising)) > stopping
        return np.where(again, promising, richest), again

    def for_game(self, dice: Dice) -> "Plan":
        """The plan to play in a game, which must have the same dice."""
        if dice.for_one_turn() != self.table.dice:
            raise ValueError(f"a policy must be a function or a plan for these dice, not {self!r}")
        return self

    def __call__(self, now: Position, roll: Roll) -> tuple[dict[int, str], bool]:
        """The group for each die of the `roll` that it places, and whether it rolls again."""
        faces = [
            sorted(set(sides)).index(roll[die]) if die in roll else NO_FACE
            for die, sides in enumerate(self.table.dice.property_dice, 1)
        ]
        (board,), (again,) = self.choose(self.table.turns(now), np.array([faces]))
        after = placings(self.table.dice, now, roll)
        chosen = next(each for each in after if self.table.board_of(each) == board)
        return {die: group for die, _, group in chosen.board if die in roll}, bool(again)


@kernel
def _best_two(
    turns: Turns,
    faces: Array,
    needs: Array,
    after: Array,
    score: Array,
    first_spot: Array,
    ratings: Array,
    rows: Array,
) -> tuple[Array, Array]:
    """For each turn, the richest board that its roll can make, and the most promising.

    Of two that are equally rich, the one with the lower number has no more dice, and is taken.
    """
    richest, promising = turns.board.copy(), turns.board.copy()
    boards = np.empty(MOST_PLACINGS + 1, np.int32)
    for turn in range(len(faces)):
        boards[0], count = turns.board[turn], 1
        for die in range(len(needs)):
            earlier = count
            for move in range(needs.shape[1]):
                if needs[die, move] == faces[turn, die]:
                    for place in range(earlier):
                        boards[count] = after[np.uint32(boards[place]), move]
                        count += boards[count] != NOWHERE
        rated = ratings[rows[turn], turns.state[turn] :]
        richness, best_rating = -len(score), -np.inf
        for place in range(count):
            board = np.uint32(boards[place])  # unsigned, so that numba checks no index for a sign
            richness = max(richness, score[board] * len(score) - board)
            if rated[np.uint32(first_spot[board])] > best_rating:
                promising[turn], best_rating = board, rated[first_spot[board]]
        richest[turn] = -richness % len(score)
    return richest, promising
