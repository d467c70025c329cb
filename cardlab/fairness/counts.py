"""Every test is a list of counts, each with the distribution that chance alone gives it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import beta, binom

from cardlab._engine.kernels import Array
from cardlab.cards import times
from cardlab.fairness.nulls import Null

AIM = 0.92  # a verdict says 9 times in 10, but a deal's hands are not quite independent
CLUMPED_AIM = 0.998  # for counts in which one crooked hand makes several hits
GROWTHS = 1.1 ** np.arange(100)  # lengths to try, from the log's own to 10,000 times that
IMPOSSIBLE = "impossible rounds"  # the name of the check of the rules, among those of the tests
SLIPS = 2  # impossible rounds, which anyone who writes cards down may be expected to make


@dataclass(frozen=True)
class Count:
    """How often something was `seen` in so many `trials`, which are deals, hands or other `unit`.

    `null` is its distribution in an honest log with every hand shown. Hidden hands and ties could
    add up to `unseen` more, so it fails only if all from `seen` to `seen + unseen` would.
    """

    what: str
    seen: int
    trials: int
    unit: str
    null: Null
    unseen: int = 0
    holder: str = ""  # the seat or player whose count it is
    crooked: float = 0  # the rate that would be seen under the cheat that a pass rules out
    visible: float | None = None  # the share of hits that show, if a cheat adds to the unseen
    sides: int = 2  # the tails that fail: 1 if only too many is suspicious
    aim: float = AIM

    @property
    def p_value(self) -> float:
        """At most the chance of a count this extreme, taken by itself."""
        too_few = self.null.at_most(self.seen + self.unseen) if self.sides == 2 else 1
        return min(1, self.sides * min(too_few, self.null.at_least(self.seen)))

    def limits(self, level: float) -> tuple[int, int]:
        """The least and the greatest count whose p-value is above `level`."""
        low, high = self.null.limits(level / self.sides)
        return low if self.sides == 2 else 0, high

    def caught_from(self, level: float) -> float:
        """The least rate that would be caught with a chance of `aim`; NaN if there is none.

        The hits are taken as binomial, whose tail is a beta distribution in the rate. Either the
        `visible` share of them is known or, at worst, all that is unseen would have been hits.
        """
        hidden, visible = (self.unseen, 1.0) if self.visible is None else (0, self.visible)
        high = self.limits(level)[1] + hidden
        rate = beta.ppf(self.aim, high + 1, self.trials - high)
        return float(rate / visible) if rate <= visible else np.nan

    def growth(self, level: float) -> float:
        """How many times as long the log must be for the `crooked` rate to be caught as aimed."""
        trials = np.ceil(self.trials * GROWTHS)
        high = binom.isf(level / self.sides, trials, self.null.mean / self.trials)
        return float(GROWTHS[binom.sf(high, trials, self.crooked) >= AIM].min(initial=np.inf))


class Impossible(NamedTuple):
    """A round that the rules cannot give, and its row of the log, counting from 1."""

    row: int
    reason: str


class Doubt(NamedTuple):
    """A way of keeping the log that `explains` some tests, and the `question` that settles it."""

    question: str
    explains: Collection[str]
    signs: Collection[str] = ()  # if given, it arises only when one of these tests is off


class Evidence(NamedTuple):
    """All that a log has to say. The first count of each test is the one that states its power."""

    impossible: list[Impossible]
    tests: dict[str, list[Count]]
    untested: dict[str, Any]  # what could not be tested, and why; nothing if it could
    doubts: list[Doubt]
    caveats: list[str]  # sentences on what else a failure may come from
    cheat: str  # in words, the one that a pass rules out


def kinds(*columns: Array) -> list[tuple[Any, int]]:
    """Each different row of some columns of whole numbers, and how often it comes.

    >>> kinds(np.array([1, 1, 2]), np.array([6, 6, 6]))
    [((1, 6), 2), ((2, 6), 1)]
    """
    found = np.zeros([column.max(initial=0) + 1 for column in columns], int)
    np.add.at(found, columns, 1)
    return [(row, int(found[row])) for row in map(tuple, np.argwhere(found).tolist())]


def overdrawn(
    at: Array, stocks: Array, cards: Array, most: Array, names: Any, stock: str
) -> dict[int, str]:
    """Why each round is impossible that takes more of one of the `cards` than the `most` there are.

    The arrays have an entry for each card dealt: the round it is `at`, and the number of its
    `stock`, which is a deck or a shoe.
    """
    so_far = pd.Series(at).groupby(stocks * 256 + cards, sort=False).cumcount().to_numpy() + 1
    return {
        int(at[it]): f"{names[cards[it]]} is dealt {times(so_far[it])}, but {stock} has {most[it]}"
        for it in np.flatnonzero(so_far > most)[::-1]
    }
