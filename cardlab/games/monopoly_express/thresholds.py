"""Threshold policies, or rules of thumb: stop as soon as the roll lets you bank so many chips."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._input.numbers import plain
from cardlab.games.monopoly_express.dice import Dice
from cardlab.games.monopoly_express.plans import Outlook, Plan
from cardlab.games.monopoly_express.tables import Turns, tables

StopAt = Callable[[int, int, int | None], float]


@dataclass(frozen=True, eq=False, repr=False)
class RuleOfThumb(Plan):
    stop_at: Array  # [state, house die in play, dice left]
    placing: Plan | None
    all_in_at: float | None  # None if it ignores the scores
    target: int

    def outlook(self, turns: Turns) -> Outlook:
        """Stopping is worth the chips over the line, and rolling a little less than none."""
        greedy = self._richness_by_spot, np.zeros_like(turns.board)
        ratings, row = self.placing.outlook(turns)[:2] if self.placing else greedy
        return Outlook(ratings, row, self._over_the_line, lambda _: np.full(len(row), -0.5))

    def _over_the_line(self, turns: Turns) -> Array:
        boards = self.table.boards
        house_die = boards.has_house_die[turns.board].astype(int)
        line = self.stop_at[turns.state, house_die, boards.free[turns.board].sum(axis=1)]
        if self.all_in_at is not None:
            need = self.target - turns.mine
            line = np.where(turns.rival >= self.all_in_at, need, np.minimum(line, need))
        return np.asarray(self.table.chips(turns) - np.ceil(line))

    def for_game(self, dice: Dice) -> Plan:
        super().for_game(dice)
        return replace(
            self, placing=self.placing and self.placing.for_game(dice), target=dice.target
        )

    @cached_property
    def _richness_by_spot(self) -> Array:
        richness = self._moves.richness[self.table.example]
        return np.repeat(richness, self.table.spots).astype(float)[None]

    def stops(self) -> pd.DataFrame:
        """The chips to stop at, for each count of policemen and of dice left."""
        rows = []
        for state, by_house_die in zip(self.table.states, self.stop_at, strict=True):
            for lines in by_house_die[1:] if state.buildings else by_house_die:
                rows += [(len(state.police), left, line) for left, line in enumerate(lines)]
        frame = pd.DataFrame(dict.fromkeys(rows).keys(), columns=["police", "dice_left", "stop_at"])
        if frame.duplicated(["police", "dice_left"]).any():
            raise ValueError("this rule looks at the buildings, so it has no such table")
        return frame

    def __repr__(self) -> str:
        return f"A rule of thumb that places {'by a plan' if self.placing else 'greedily'}"


def rule_of_thumb(
    dice: Dice,
    stop_at: float | StopAt,
    placing: Plan | None = None,
    *,
    all_in_at: float | None = None,
) -> RuleOfThumb:
    """Stop if the roll lets you bank `stop_at` chips, or `stop_at(police, dice left, buildings)`.

    Otherwise place as `placing` would or, by default, for the most chips with the fewest dice.
    Buildings is None before the house die joins, and a hotel counts as one more house.

    With `all_in_at`, the rule sees the scores. It stops as soon as it can reach the target, and no
    sooner once a rival has that many chips.
    """
    if not isinstance(placing, Plan | None):
        raise ValueError(f"placing must be a plan for these dice, not {placing!r}")
    table = tables(dice)
    lines = np.zeros((len(table.states), 2, len(dice.property_dice) + 1))
    for number, house_die, left in np.ndindex(lines.shape):
        state = table.states[number]
        buildings = state.buildings if house_die else None
        line = stop_at(len(state.police), left, buildings) if callable(stop_at) else stop_at
        lines[number, house_die, left] = _chips("stop_at", line)
    all_in_at = None if all_in_at is None else max(_chips("all_in_at", all_in_at), 0)
    return RuleOfThumb(table, lines, placing and placing.for_game(dice), all_in_at, dice.target)


def _chips(name: str, value: object) -> float:
    chips = plain(value)
    if not isinstance(chips, Real) or math.isnan(chips):
        raise ValueError(f"{name} must give a number of chips, not {value!r}")
    return float(chips)
