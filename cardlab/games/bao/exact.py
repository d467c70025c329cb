"""The banker's exact prospects, with a fair shuffle before each round."""

import math
from fractions import Fraction
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from cardlab.checks import whole
from cardlab.distributions import Distribution
from cardlab.figures import readable
from cardlab.games.bao.settling import CARDS, MOST_PLAYERS, STATED, Rules, checked, strengths

MOST_ROUNDS, MOST_CHIPS = 1_000, 20_000  # of an exact match, and won in it


class _Counts(NamedTuple):
    gains: Distribution  # the banker's, from one player
    covariance: Fraction  # of the gains from two players in the same round


@lru_cache(maxsize=32)
def _count(rules: Rules) -> _Counts:
    """Set every hand against every other, and leave out those that share a card."""
    first, second = np.triu_indices(CARDS, 1)
    holds = np.eye(CARDS)[first] + np.eye(CARDS)[second]  # by hand and card
    apart = holds @ holds.T == 0
    strength = strengths()[first, second]
    gains = np.where(apart, rules.gains()[strength][:, strength], 0)
    nets, ways = np.unique(gains[apart], return_counts=True)
    one = Distribution(dict(zip(nets, ways, strict=True)))
    # Every two opponents, less those who share a card; a hand shares two with itself.
    any_two = int((gains.sum(axis=1) ** 2).sum())
    sharing = int(((gains @ holds).astype(np.int64) ** 2).sum()) - int((gains**2).sum())
    product = Fraction(any_two - sharing, one.total * math.comb(CARDS - 4, 2))
    return _Counts(one, product - one.mean**2)


def settlement(rules: Rules | str = STATED) -> Distribution:
    """The banker's gain from one player in one round, over every deal."""
    return Distribution(_count(checked(rules)).gains)


def edge(rules: Rules | str = STATED) -> Fraction:
    """The banker's mean gain per opponent per round.

    >>> edge(STATED)
    Fraction(1896, 270725)
    """
    return Fraction(_count(checked(rules)).gains.mean)


class Moments(NamedTuple):
    """The mean and variance of the banker's net."""

    mean: Fraction
    variance: Fraction

    @property
    def sd(self) -> float:
        return math.sqrt(self.variance)

    @property
    def normal_ahead(self) -> float:
        """The normal approximation to the chance of a net of at least 0."""
        return NormalDist().cdf((self.mean + 0.5) / self.sd)

    def __repr__(self) -> str:
        return f"Moments(mean ≈ {readable(self.mean)}, variance ≈ {readable(self.variance)})"


def moments(players: int = 2, rounds: int = 1, rules: Rules | str = STATED) -> Moments:
    """The exact mean and variance of the banker's net, with a fair shuffle before each round."""
    opponents = whole("players", players, 2, MOST_PLAYERS) - 1
    rounds = whole("rounds", rounds, 1, 10**12)
    gains, covariance = _count(checked(rules))
    a_round = opponents * (gains.variance + (opponents - 1) * covariance)
    return Moments(rounds * opponents * gains.mean, rounds * a_round)


def match(rounds: int, rules: Rules | str = STATED) -> Distribution:
    """The banker's net over a two-player match with fair shuffles."""
    gains = settlement(rules)
    longest = min(MOST_ROUNDS, MOST_CHIPS // max(gains))
    return gains.sum_of(whole("rounds", rounds, 1, longest))
