"""The best play for one turn: for the most chips, for a number of chips, or for a hotel.

An aim says what stopping is worth, and the solver finds the expected value of rolling on. Gos have
no end, so that is solved for a *page* of counts of Gos at a time, and later pages only if needed.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab._input.numbers import whole
from cardlab.games.monopoly_express.boards import limit
from cardlab.games.monopoly_express.chains import rolls_to_jail
from cardlab.games.monopoly_express.dice import Dice, per_dice
from cardlab.games.monopoly_express.plans import Outlook, Plan
from cardlab.games.monopoly_express.solver import MOST_GOS, check_size, later_gos, solve
from cardlab.games.monopoly_express.tables import Tables, Turns, tables

ALL_GOS = 10**9


@dataclass(frozen=True)
class Aim:
    """What a turn is played for: a `need` of chips, a `hotel`, or else the most chips."""

    error: float  # how far below the truth the value of a whole turn may be
    need: int = 0
    hotel: bool = False

    def worth(self, table: Tables, turns: Turns) -> Array:
        """The worth of stopping. Jail is worth 0."""
        if self.hotel:
            return np.where(table.hotel[turns.state], 1, 0)
        chips = table.chips(turns)
        return np.where(chips >= self.need, 1, 0) if self.need else chips

    def enough_gos(self, dice: Dice) -> float:
        """The count past which Gos add nothing."""
        if self.hotel or not dice.go:
            return 0
        return math.ceil(self.need / dice.go) if self.need else math.inf


class Page(NamedTuple):
    """The worth of rolling for a run of counts of Gos, which have no end.

    It is solved for some more Gos than it serves, since those past its last row go unpaid.
    """

    rolling: Array  # [Gos past the page's first, spot]
    errors: Array  # [Gos past the page's first] the most by which those values are too low
    serves: int  # the first so many counts


@per_dice(8)
def _page(dice: Dice, aim: Aim, first_gos: int) -> Page:
    longest = longest_turn(dice)
    table = tables(dice)
    costs = (1 if aim.need else dice.go) * later_gos(table)  # of paying only for the next k Gos
    last = int(np.sum(costs > aim.error / 100))
    spare = int(np.sum(costs > aim.error * 100))
    serves, unpaid = last - spare + 1, np.flip(costs[: last + 1])
    if (enough := max(aim.enough_gos(dice) - first_gos, 0)) <= last:
        last = int(enough)
        serves, unpaid = ALL_GOS, np.zeros(last + 1)
    limit("Gos in a turn", last, MOST_GOS)
    check_size(table, last + 1)

    stopping = np.empty((table.spots.sum(), last + 1))
    stopping[:] = aim.worth(table, table.at_every_spot(first_gos + np.arange(last + 1)))
    unsettled = 0.9 * aim.error  # each roll of a turn can add the solver's tolerance to this
    with progress("solving", last + 1) as bar:
        rolling = solve(table, stopping, unsettled / longest, bar)
    return Page(rolling, unpaid + unsettled, serves)


def longest_turn(dice: Dice) -> float:
    """The most rolls that any policy can average."""
    if not dice.can_jail:
        raise ValueError("these dice never send a player to jail, so no turn need ever end")
    return float(rolls_to_jail(dice, house_die=True))


@dataclass(frozen=True, eq=False, repr=False)
class Solved(Plan):
    """The best play for an aim. Its `mean` is a float: the truth is at most `error` higher."""

    aim: Aim
    first_page: Page

    @property
    def mean(self) -> float:
        return float(self.first_page.rolling[0, self.table.first_spot[0]])

    @property
    def error(self) -> float:
        return self.error_with(gos=0)

    @property
    def chance(self) -> float:
        """The chance of banking what the plan is trying for."""
        if not (self.aim.need or self.aim.hotel):
            raise ValueError("the best turn has a mean; for a chance, use best_turn(need=6000)")
        return self.mean

    def error_with(self, gos: int) -> float:
        """The most by which the worth of rolling is too low, after so many Gos."""
        return self._with(gos)[1]

    def outlook(self, turns: Turns) -> Outlook:
        ratings = self.first_page.rolling
        row = np.minimum(turns.gos, len(ratings) - 1)
        if turns.gos.max() >= self.first_page.serves:
            counts, row = np.unique(turns.gos, return_inverse=True)
            ratings = np.array([self._with(gos)[0] for gos in counts.tolist()])
        stopping = partial(self.aim.worth, self.table)
        return Outlook(ratings, row, stopping, lambda after: ratings[row, self.table.spot(after)])

    def _with(self, gos: int) -> tuple[Array, float]:
        """The value of rolling from each spot after so many Gos, and its error."""
        past = gos % self.first_page.serves
        page = self.first_page if gos == past else _page(self.table.dice, self.aim, gos - past)
        row = min(past, len(page.rolling) - 1)
        return page.rolling[row], float(page.errors[row])

    def __repr__(self) -> str:
        if self.aim.hotel:
            return f"The best try for a hotel, which banks one in {self.mean:.4%} of turns"
        if need := self.aim.need:
            return f"The best try for {need:,} chips, which banks them in {self.mean:.2%} of turns"
        return f"The best turn, which banks {self.mean:,.2f} chips on average"


@per_dice(8)
def solved(dice: Dice, aim: Aim) -> Solved:
    first_page = _page(dice, aim, 0)
    return Solved(tables(dice), aim, first_page)


def best_turn(dice: Dice, need: int | None = None) -> Solved:
    """The policy with the highest mean score, or with the best chance of banking `need` chips."""
    return solved(dice, Aim(0.01) if need is None else Aim(1e-5, whole("need", need, 1, 10**9)))


def best_hotel(dice: Dice) -> Solved:
    """The policy with the best chance of a hotel."""
    return solved(dice, Aim(1e-11, hotel=True))
