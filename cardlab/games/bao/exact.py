"""The banker's exact prospects, with a fair shuffle before each round."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from cardlab.checks import whole
from cardlab.games.bao.settling import MOST_PLAYERS, STATED, Rules, checked, lookups
from cardlab.kernels import Array


def _deals(rules: Rules) -> tuple[Array, Array, Array]:
    """The cards in each hand; and for any two hands, whether they can meet and the gain if so."""
    strength, gains = lookups(rules)
    first, second = np.triu_indices(52, 1)
    holds, hands = np.eye(52)[first] + np.eye(52)[second], strength[first, second]
    apart = holds @ holds.T == 0
    return holds, apart, gains[hands][:, hands] * apart


@dataclass(frozen=True)
class Distribution:
    """The number of equally likely ways to reach each net result, in chips."""

    ways: dict[int, int] = field(repr=False)

    def average(self, value: Callable[[int], int]) -> Fraction:
        """The exact mean of `value(net)`; for a test such as `net < 0`, that is its chance."""
        total = sum(value(net) * ways for net, ways in self.ways.items())
        return Fraction(total, sum(self.ways.values()))

    @property
    def ahead(self) -> Fraction:
        return self.average(lambda net: net >= 0)


def settlement(rules: Rules | str = STATED) -> Distribution:
    """The banker's gain from one player in one round, over every deal."""
    _, apart, gains = _deals(checked(rules))
    nets, ways = np.unique(gains[apart], return_counts=True)
    return Distribution(dict(zip(nets.tolist(), ways.tolist(), strict=True)))


def edge(rules: Rules | str = STATED) -> Fraction:
    """The banker's mean gain per opponent per round.

    >>> edge(STATED)
    Fraction(1896, 270725)
    """
    return _moments(checked(rules))[0]


@lru_cache(maxsize=32)
def _moments(rules: Rules) -> tuple[Fraction, Fraction, Fraction]:
    """The mean and variance of one settlement, and the covariance of two in the same round."""
    holds, apart, gains = _deals(rules)
    deals, squares = int(apart.sum()), int((gains**2).sum())
    # Every two opponents, less those who share a card; a hand shares two with itself.
    sharing = int(((gains @ holds).astype(np.int64) ** 2).sum()) - squares
    products = int((gains.sum(axis=1) ** 2).sum()) - sharing
    mean = Fraction(int(gains.sum()), deals)
    together = Fraction(products, deals * math.comb(48, 2))
    return mean, Fraction(squares, deals) - mean**2, together - mean**2


class Moments(NamedTuple):
    mean: Fraction
    variance: Fraction

    @property
    def normal_ahead(self) -> float:
        """The normal approximation to the chance of a net of at least 0."""
        return NormalDist().cdf((self.mean + 0.5) / math.sqrt(self.variance))


def moments(players: int = 2, rounds: int = 1, rules: Rules | str = STATED) -> Moments:
    """The exact mean and variance of the banker's net, with a fair shuffle before each round."""
    others = whole("players", players, 2, MOST_PLAYERS) - 1
    mean, variance, covariance = _moments(checked(rules))
    count = whole("rounds", rounds, 1, 10**12) * others
    return Moments(count * mean, count * (variance + (others - 1) * covariance))


def match(rounds: int, rules: Rules | str = STATED) -> Distribution:
    """The banker's net over a two-player match with fair shuffles.

    Convolving the rounds raises a polynomial to a power, here by J. C. P. Miller's recurrence.
    """
    (least, first), *rest = settlement(rules).ways.items()
    span = rest[-1][0] - least
    rounds = whole("rounds", rounds, 1, min(1_000, 40_000 // span))
    terms, ways = [(net - least, count) for net, count in rest], [first**rounds]
    for k in range(1, span * rounds + 1):
        total = sum(((rounds + 1) * j - k) * count * ways[k - j] for j, count in terms if j <= k)
        ways.append(total // (k * first))
    return Distribution({net: count for net, count in enumerate(ways, least * rounds) if count})
