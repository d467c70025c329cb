"""Threshold policies, or rules of thumb: stop as soon as the roll lets you bank so many chips."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._input.labels import must_be
from cardlab._input.numbers import plain
from cardlab.games.monopoly_express.dice import MOST_DICE, Dice
from cardlab.games.monopoly_express.plans import Outlook, Plan
from cardlab.games.monopoly_express.tables import Turns, tables


@dataclass(frozen=True, eq=False, repr=False)
class RuleOfThumb(Plan):
    """A threshold policy, as `rule_of_thumb` makes it."""

    stop_at: Array  # [police, dice left, buildings]; the last is for no house die
    greed: Array  # [1, spot] ranks by score, then by dice left
    placing: Plan | None
    all_in_at: float | None  # None if it ignores the scores
    target: int

    def outlook(self, turns: Turns) -> Outlook:
        """Stopping is worth the chips over the threshold, and rolling a little less than none."""
        greedy = self.greed, np.zeros_like(turns.board)
        ratings, row = self.placing.outlook(turns)[:2] if self.placing else greedy
        return Outlook(ratings, row, self._over_the_threshold, lambda _: np.full(len(row), -0.5))

    def _over_the_threshold(self, turns: Turns) -> Array:
        line = self.stop_at[tuple(self.table.situation(turns).values())]
        if self.all_in_at is not None:
            need = self.target - turns.mine
            line = np.where(turns.rival >= self.all_in_at, need, np.minimum(line, need))
        return np.asarray(self.table.chips(turns) - np.ceil(line))

    def for_game(self, dice: Dice) -> Plan:
        super().for_game(dice)
        return replace(
            self, placing=self.placing and self.placing.for_game(dice), target=dice.target
        )

    def stops(self) -> pd.DataFrame:
        """A table of the chips to `stop_at`, for each count of `police` and of `dice_left`."""
        if (self.stop_at != self.stop_at[..., :1]).any():
            raise ValueError("this rule looks at the buildings, so it has no such table")
        rows = [(*cell, line) for cell, line in np.ndenumerate(self.stop_at[..., 0])]
        return pd.DataFrame(rows, columns=["police", "dice_left", "stop_at"])

    def __repr__(self) -> str:
        return f"A rule of thumb that places {'by a plan' if self.placing else 'greedily'}"


def rule_of_thumb(
    dice: Dice,
    stop_at: float | Callable[[int, int, int | None], float],
    placing: Plan | None = None,
    *,
    all_in_at: float | None = None,
) -> RuleOfThumb:
    """A threshold policy: it stops as soon as the roll lets it bank `stop_at` chips.

    `stop_at` is a number, or a function of `(police, dice_left, buildings)`. `buildings` is None
    until the house die joins, and a hotel counts as one more house. When it rolls on, it places as
    the solved policy `placing` would or, by default, for the most chips with the fewest dice.

    With `all_in_at`, the rule sees the scores. It stops as soon as it can reach the target, and no
    sooner once a rival has that many chips.
    """
    must_be("placing", placing, Plan | None, "a plan for these dice")
    table, buildings = tables(dice.for_one_turn()), [*range(dice.max_houses + 2), None]
    lines = np.zeros((3, len(dice.property_dice) + 1, len(buildings)))
    for police, left, built in np.ndindex(lines.shape):
        line = stop_at(police, left, buildings[built]) if callable(stop_at) else stop_at
        lines[police, left, built] = _chips("stop_at", line)
    richness = table.boards.score * (MOST_DICE + 1.0) + table.boards.free.sum(axis=1)
    greed = np.repeat(richness[table.example], table.spots)[None]
    all_in_at = None if all_in_at is None else max(_chips("all_in_at", all_in_at), 0)
    placing = placing and placing.for_game(dice)
    return RuleOfThumb(table, lines, greed, placing, all_in_at, dice.target)


def _chips(name: str, value: object) -> float:
    chips = plain(value)
    if not isinstance(chips, Real) or math.isnan(chips):
        raise ValueError(f"{name} must give a number of chips, not {value!r}")
    return float(chips)
