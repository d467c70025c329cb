"""Null distributions: what chance alone does to a count, far into the tails.

A count over a log is a sum of independent terms, one for each deal, so its distribution is a
convolution. Done directly, that only adds and multiplies positive numbers, and a chance of 1e-15
comes out as accurately as one of a half.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import softmax
from scipy.stats import hypergeom

from cardlab._engine.kernels import Array

NEGLIGIBLE = 1e-30  # values less likely than this are dropped from the ends
SMALLEST_TAIL = 1e-20  # more than all that is ever dropped
CAUTION = 2  # standard errors added to each simulated frequency


@dataclass(frozen=True, eq=False)
class Null:
    """The chance of each whole number from `first` up. `+` adds two independent counts.

    >>> heads = coin(0.5).times(3)
    >>> heads.mean, heads.at_least(3), heads.at_most(1)
    (1.5, 0.125, 0.5)
    """

    first: int
    chances: Array

    def __add__(self, other: "Null") -> "Null":
        return trimmed(np.convolve(self.chances, other.chances), self.first + other.first)

    @lru_cache(1024)  # noqa: B019 - the counts of a log share a few distributions
    def times(self, count: int) -> "Null":
        """The sum of so many independent counts like this one."""
        if not count:
            return NOTHING
        half = self.times(count // 2)
        return half + half + self if count % 2 else half + half

    @property
    def values(self) -> Array:
        """The whole number that each of the chances belongs to."""
        return self.first + np.arange(len(self.chances))

    @cached_property
    def mean(self) -> float:
        """The expected value."""
        return float(self.values @ self.chances)

    def at_most(self, value: int) -> float:
        """The chance of this `value` or less."""
        return float(self.chances[self.values <= value].sum().clip(SMALLEST_TAIL, 1))

    def at_least(self, value: int) -> float:
        """The chance of this `value` or more."""
        return float(self.chances[self.values >= value].sum().clip(SMALLEST_TAIL, 1))

    def limits(self, tail: float) -> tuple[int, int]:
        """The least and the greatest value whose own tail is likelier than `tail`."""
        tails = np.minimum(self.chances.cumsum(), self.chances[::-1].cumsum()[::-1])
        return int(self.values[tails > tail][0]), int(self.values[tails > tail][-1])


def trimmed(chances: Array, first: int = 0) -> Null:
    """The distribution with these `chances` from `first` up, less its negligible ends."""
    kept = np.flatnonzero(chances > NEGLIGIBLE)
    return Null(first + int(kept[0]), chances[kept[0] : kept[-1] + 1])


NOTHING = trimmed(np.ones(1))


def total(terms: Iterable[tuple[Null, int]]) -> Null:
    """The sum of independent counts, given as each kind and how many there are of it."""
    return _total(tuple(null.times(count) for null, count in terms))


@lru_cache(256)
def _total(nulls: tuple[Null, ...]) -> Null:
    return sum(nulls, NOTHING)


@lru_cache(1024)
def coin(chance: float) -> Null:
    """1 with this chance, or else 0."""
    return trimmed(np.array([1 - chance, chance]))


@lru_cache(1024)
def drawn(cards: int, marked: int, draws: int) -> Null:
    """How many of the marked cards come up in so many draws, with none put back.

    >>> round(drawn(52, 4, 13).mean, 9)
    1.0
    """
    return trimmed(hypergeom.pmf(np.arange(min(marked, draws) + 1), cards, marked, draws))


def simulated(frequencies: Array, values: Array, mean: float) -> Null:
    """The distribution of `values[k]`, from how often a simulation gave each k, and the exact mean.

    Sampling error must not raise false alarms. So every frequency is put at the top of its
    likely range, which fattens the tails, and outcomes that never came up get a share that halves
    with each step from one that did. The whole is then tilted to the exact mean, since a long log
    would detect any error in that.
    """
    outcomes = np.arange(len(frequencies))
    steps = np.abs(outcomes[:, None] - np.flatnonzero(frequencies)).min(axis=1)
    weights = np.log(frequencies + CAUTION * np.sqrt(frequencies) + CAUTION**2 * 0.5**steps)

    def tilted(slope: float) -> Array:
        return np.bincount(values, softmax(weights + slope * outcomes))

    slope = brentq(lambda slope: Null(0, tilted(slope)).mean - mean, -100, 100, xtol=1e-14)
    return trimmed(tilted(slope))
