"""Every test is a list of counts, each with the distribution that chance alone gives it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import bdtrc

from cardlab._engine.kernels import Array
from cardlab.fairness.nulls import Null

POWER = 0.9  # the chance of catching a bias of the size that a verdict states
AIM = 0.92  # a little more, since the hands of one deal do not take a bias quite independently
CLUMPED_AIM = 0.99  # for counts in which one crooked hand makes several hits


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
    helped: str = ""  # whom the plainest cheat would help, if this count is the one to catch it
    two_sided: bool = True  # or else only too many is suspicious
    aim: float = AIM

    @property
    def sides(self) -> int:
        """How many tails of the null distribution fail."""
        return 2 if self.two_sided else 1

    @property
    def p_value(self) -> float:
        """At most the chance of a count this extreme, taken by itself."""
        too_few = self.null.at_most(self.seen + self.unseen) if self.two_sided else 1
        return min(1, self.sides * min(too_few, self.null.at_least(self.seen)))

    def limits(self, level: float) -> tuple[int, int]:
        """The least and the greatest count whose p-value is above `level`."""
        low, high = self.null.limits(level / self.sides)
        return low if self.two_sided else 0, high

    def caught_from(self, level: float) -> float:
        """The least rate that would be caught with a chance of POWER; NaN if there is none.

        The bias is that each trial that would have missed is made to hit, with some chance. At
        worst, all that is unseen would have been hits.
        """
        high = self.limits(level)[1] + self.unseen
        if high >= self.trials:
            return np.nan
        passing = self.null.values <= high
        by_chance, chances = self.null.values[passing], self.null.chances[passing]

        def shortfall(bias: float) -> float:
            escapes = chances @ (1 - bdtrc(high - by_chance, self.trials - by_chance, bias))
            return float(escapes - (1 - self.aim))

        rate = self.null.mean / self.trials
        return float(rate + (1 - rate) * brentq(shortfall, 0, 1, xtol=1e-12))


class Impossible(NamedTuple):
    """A round that the rules cannot give, and its row of the log, counting from 1."""

    row: int
    reason: str


class Evidence(NamedTuple):
    """All that a log has to say. The first count of each test is the one that states its power."""

    impossible: list[Impossible]
    tests: dict[str, list[Count]]
    untested: dict[str, str]  # what could not be tested: its name, and a sentence on why
    assumed: list[str]  # sentences on what a failure may come from, other than the deal
    doubts: dict[str, str]  # tests that an honest dealer could fail here, and a sentence on why


def kinds(*columns: Array) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each different row of some columns of whole numbers, and how often it comes.

    >>> list(kinds(np.array([1, 1, 2]), np.array([6, 6, 6])))
    [((1, 6), 2), ((2, 6), 1)]
    """
    shape = [int(column.max(initial=0)) + 1 for column in columns]
    numbers, different = pd.factorize(np.ravel_multi_index(columns, shape), sort=True)
    rows = np.transpose(np.unravel_index(different, shape)).tolist()
    return zip(map(tuple, rows), np.bincount(numbers).tolist(), strict=True)
