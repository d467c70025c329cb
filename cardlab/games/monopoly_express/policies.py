"""The best play for one turn: for the most chips, for a number of chips, or for a hotel."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from cardlab.checks import whole
from cardlab.games.monopoly_express.boards import limit
from cardlab.games.monopoly_express.chains import rolls_to_jail
from cardlab.games.monopoly_express.dice import Dice, per_dice
from cardlab.games.monopoly_express.plans import Outlook, Plan, Promise
from cardlab.games.monopoly_express.solver import MOST_GOS, check_size, later_gos, solve
from cardlab.games.monopoly_express.tables import Tables, Turns, tables
from cardlab.kernels import Array
from cardlab.progress import progress

ALL_GOS = 10**9


class Aim(Protocol):
    """What a turn is played for. Jail is worth 0."""

    @property
    def error(self) -> float:
        """How far below the truth the worth of a whole turn may be."""

    def worth(self, table: Tables, turns: Turns) -> Array:
        """The worth of stopping."""

    def go_worth(self, dice: Dice) -> float:
        """The most that one Go can add to that."""

    def enough_gos(self, dice: Dice) -> float:
        """The count past which Gos add nothing."""

    def describe(self, mean: float) -> str: ...


@dataclass(frozen=True)
class MostChips:
    error: float = 0.01

    def worth(self, table: Tables, turns: Turns) -> Array:
        return table.chips(turns)

    def go_worth(self, dice: Dice) -> float:
        return dice.go

    def enough_gos(self, dice: Dice) -> float:
        return math.inf if dice.go else 0

    def describe(self, mean: float) -> str:
        return f"The best turn, which banks {mean:,.2f} chips on average"


@dataclass(frozen=True)
class Need:
    chips: int
    error: float = 1e-5

    def worth(self, table: Tables, turns: Turns) -> Array:
        return np.where(table.chips(turns) >= self.chips, 1, 0)

    def go_worth(self, dice: Dice) -> float:
        return 1

    def enough_gos(self, dice: Dice) -> float:
        return math.ceil(self.chips / dice.go) if dice.go else 0

    def describe(self, mean: float) -> str:
        return f"The best try for {self.chips:,} chips, which banks them in {mean:.2%} of turns"


@dataclass(frozen=True)
class Hotel:
    error: float = 1e-11

    def worth(self, table: Tables, turns: Turns) -> Array:
        return np.where(table.hotel[turns.state], 1, 0)

    def go_worth(self, dice: Dice) -> float:
        return 0

    def enough_gos(self, dice: Dice) -> float:
        return 0

    def describe(self, mean: float) -> str:
        return f"The best try for a hotel, which banks one in {mean:.4%} of turns"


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
    costs = aim.go_worth(dice) * later_gos(table)  # of paying only for the next k Gos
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
        if isinstance(self.aim, MostChips):
            raise ValueError("the best turn has a mean; for a chance, use best_turn(need=6000)")
        return self.mean

    def error_with(self, gos: int) -> float:
        """The most by which the worth of rolling is too low, after so many Gos."""
        number, past = divmod(gos, self.first_page.serves)
        errors = self._page(number).errors
        return float(errors[min(past, len(errors) - 1)])

    def outlook(self, turns: Turns) -> Outlook:
        promise = self._promise(turns.gos)
        return Outlook(
            promise,
            stopping=lambda after: self.aim.worth(self.table, after),
            rolling=lambda after: promise.table[promise.row, self.table.spot(after)],
        )

    def _promise(self, gos: Array) -> Promise:
        if gos.max() < self.first_page.serves:
            rolling = self.first_page.rolling
            return Promise(rolling, np.minimum(gos, len(rolling) - 1))
        counts, row = np.unique(gos, return_inverse=True)
        rows = []
        for count in counts.tolist():
            number, past = divmod(count, self.first_page.serves)
            rolling = self._page(number).rolling
            rows.append(rolling[min(past, len(rolling) - 1)])
        return Promise(np.array(rows), row)

    def _page(self, number: int) -> Page:
        if number == 0:
            return self.first_page
        return _page(self.table.dice, self.aim, number * self.first_page.serves)

    def __repr__(self) -> str:
        return self.aim.describe(self.mean)


@per_dice(8)
def solved(dice: Dice, aim: Aim) -> Solved:
    first_page = _page(dice, aim, 0)
    return Solved(tables(dice), aim, first_page)


def best_turn(dice: Dice, need: int | None = None) -> Solved:
    """The policy with the highest mean score, or with the best chance of banking `need` chips."""
    return solved(dice, MostChips() if need is None else Need(whole("need", need, 1, 10**9)))


def best_hotel(dice: Dice) -> Solved:
    """The policy with the best chance of a hotel."""
    return solved(dice, Hotel())
