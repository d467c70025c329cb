"""The best play for one turn: for the most chips, for a number of chips, or for a hotel.

An aim says what stopping is worth, and the solver finds the expected value of rolling on. Gos have
no end, so that is solved for a *page* of counts of Gos at a time, and later pages only if needed.
"""

import math
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab._input.numbers import whole
from cardlab.games.monopoly_express.chains import rolls_to_jail
from cardlab.games.monopoly_express.dice import Dice
from cardlab.games.monopoly_express.plans import Outlook, Plan
from cardlab.games.monopoly_express.solver import later_gos, solve
from cardlab.games.monopoly_express.tables import Tables, Turns, tables

TABLED_GOS = np.arange(16)  # with the box's dice, about one endless turn in 8,000 has more


class Aim(NamedTuple):
    """What a turn is played for: a `need` of chips, a `hotel`, or else the most chips."""

    error: float  # how far below the truth the value of a whole turn may be
    need: int = 0
    hotel: bool = False

    def value(self, table: Tables, turns: Turns) -> Array:
        """The value of stopping. Jail is worth 0."""
        if self.hotel:
            return np.where(table.hotel[turns.state], 1, 0)
        return np.where(table.chips(turns) >= self.need, 1, 0) if self.need else table.chips(turns)


class Page(NamedTuple):
    """The values for a run of counts of Gos. Gos past its last row go unpaid."""

    rolling: Array  # [Gos past the page's first, spot]
    errors: Array  # [Gos past the page's first] the most by which those values are too low
    serves: int  # so many counts, which are all but the last few


@lru_cache(8)
def _page(dice: Dice, aim: Aim, first_gos: int) -> Page:
    if not dice.can_jail:
        raise ValueError("these dice never send a player to jail, so no turn need ever end")
    table = tables(dice)
    costs = (1 if aim.need else dice.go) * later_gos(table)  # of paying only for the next k Gos
    # The first row loses at most a hundredth of the error, and the last that serves 100 times it.
    last = int(np.sum(costs > aim.error / 100))
    serves, unpaid = last + 1 - int(np.sum(costs > aim.error * 100)), np.flip(costs[: last + 1])
    enough = 0 if aim.hotel or not dice.go else (aim.need or math.inf) / dice.go - first_gos
    if enough <= last:  # more Gos than this add nothing, so the last row serves for them all
        last = max(math.ceil(enough), 0)
        serves, unpaid = 10**9, np.zeros(last + 1)

    unsettled = 0.9 * aim.error  # which leaves room for the unpaid Gos
    tolerance = unsettled / float(rolls_to_jail(dice, house_die=True))  # each roll can add it
    gos = first_gos + np.arange(last + 1)
    with progress("solving", len(gos)) as bar:
        rolling = solve(table, partial(aim.value, table), gos, tolerance, np.float64, bar)
    return Page(rolling, unpaid + unsettled, serves)


@dataclass(frozen=True, eq=False, repr=False)
class Solved(Plan):
    """The best policy for one turn. Its expected value is from `mean` to `mean + error`."""

    aim: Aim
    first_page: Page
    mean: float
    error: float

    @property
    def chance(self) -> float:
        """The chance of banking what the policy is trying for."""
        if not (self.aim.need or self.aim.hotel):
            raise ValueError("the best turn has a mean; for a chance, use best_turn(need=6000)")
        return self.mean

    def outlook(self, turns: Turns) -> Outlook:
        ratings = self.first_page.rolling
        row = np.minimum(turns.gos, len(ratings) - 1)
        if turns.gos.max() >= self.first_page.serves:
            counts, row = np.unique(turns.gos, return_inverse=True)
            ratings = np.array([self.after_gos(gos)[0] for gos in counts.tolist()])
        stopping = partial(self.aim.value, self.table)
        return Outlook(ratings, row, stopping, lambda after: ratings[row, self.table.spot(after)])

    def after_gos(self, gos: int) -> tuple[Array, float]:
        """The value of rolling from each spot after so many `gos`, and the most that it is low."""
        past = gos % self.first_page.serves
        page = self.first_page if gos == past else _page(self.table.dice, self.aim, gos - past)
        row = min(past, len(page.rolling) - 1)
        return page.rolling[row], float(page.errors[row])

    def rolls_on(self) -> Array:
        """[spot, Gos] whether it rolls again, for each of the `TABLED_GOS`."""
        rolling = np.column_stack([self.after_gos(gos)[0] for gos in TABLED_GOS.tolist()])
        return rolling > self.aim.value(self.table, self.table.at_every_spot(TABLED_GOS))

    def stops(self) -> pd.DataFrame:
        """When it stops, once its dice are placed, by `police`, `dice_left` and `buildings`.

        `buildings` is -1 until the house die joins, and a hotel counts as one more house. Over all
        such boards, with up to 15 Gos, `first_stop` is the fewest chips at which it stops and
        `last_roll` the most at which it rolls.
        """
        turns = self.table.at_every_spot(TABLED_GOS)
        chips, again = self.table.chips(turns), self.rolls_on()
        spots = pd.DataFrame(self.table.situation(turns))
        limits = spots.assign(
            first_stop=np.where(again, math.inf, chips).min(axis=1),
            last_roll=np.where(again, chips, -1).max(axis=1),
        )
        ends = {"first_stop": "min", "last_roll": "max"}
        return limits.groupby(list(spots), as_index=False).agg(ends)

    def __repr__(self) -> str:
        if self.aim.hotel:
            return f"The best try for a hotel, which banks one in {self.mean:.4%} of turns"
        if need := self.aim.need:
            return f"The best try for {need:,} chips, which banks them in {self.mean:.2%} of turns"
        return f"The best turn, which banks {self.mean:,.2f} chips on average"


@lru_cache(8)
def solved(dice: Dice, aim: Aim) -> Solved:
    """The best policy for an `aim`."""
    page, table = _page(dice, aim, 0), tables(dice)
    mean = float(page.rolling[0, table.first_spot[0]])
    return Solved(table, aim, page, mean, float(page.errors[0]))


def best_turn(dice: Dice, need: int | None = None) -> Solved:
    """The policy with the highest `mean` score in one turn, found by value iteration.

    With a `need`, it is the policy with the best `chance` of banking that many chips this turn.
    """
    aim = Aim(0.01) if need is None else Aim(1e-5, whole("need", need, 1, 10**9))
    return solved(dice.for_one_turn(), aim)


def best_hotel(dice: Dice) -> Solved:
    """The policy with the best `chance` of banking a hotel in one turn."""
    return solved(dice.for_one_turn(), Aim(1e-11, hotel=True))
