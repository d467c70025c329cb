"""The banker's exact prospects, with a fair shuffle before each round."""

import math
import operator
from fractions import Fraction
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

from cardlab._input.numbers import whole
from cardlab.distributions import Distribution
from cardlab.games.bao.settling import LABELS, MOST_PLAYERS, STATED, Rules, checked, game, paid_as
from cardlab.stakes import DealtSheet

MOST_ROUNDS, MOST_CHIPS = 1_000, 20_000  # of an exact match, and won in it: seconds of work


def sheet(rules: Rules | str = STATED) -> DealtSheet:
    """One player's return table under `rules`. Its `players` are the banker's opponents.

    >>> sheet(STATED).edge
    Fraction(1896, 270725)
    """
    settle = checked(rules).players_gain
    return game().banked(
        settle, kinds=paid_as, labels=LABELS, name="Bao 寶", stake="a one-chip stake", note=""
    )


_kept_sheet = lru_cache(maxsize=32)(sheet)  # never handed out, since a sheet can be changed


def settlement(rules: Rules | str = STATED) -> Distribution:
    """The exact Distribution of the banker's gain from one player in one round, under `rules`."""
    return _kept_sheet(checked(rules)).gains.map(operator.neg)


def edge(rules: Rules | str = STATED) -> Fraction:
    """The banker's expected gain from one opponent in one round under `rules`, as a Fraction."""
    return _kept_sheet(checked(rules)).edge


class Moments(NamedTuple):
    """The mean and variance of the banker's net."""

    mean: Fraction
    variance: Fraction

    @property
    def sd(self) -> float:
        """The standard deviation, in chips."""
        return math.sqrt(self.variance)

    @property
    def normal_ahead(self) -> float:
        """The normal approximation to the chance that the banker ends ahead or level."""
        return NormalDist().cdf((self.mean + 0.5) / self.sd)


def moments(players: int = 2, rounds: int = 1, rules: Rules | str = STATED) -> Moments:
    """The exact mean and variance of the banker's net after so many `rounds` under `rules`.

    `players` includes the banker. The variance assumes a fair shuffle before each round.
    """
    opponents = whole("players", players, 2, MOST_PLAYERS) - 1
    rounds = whole("rounds", rounds, 1, 10**12)
    a_round = _kept_sheet(checked(rules))
    return Moments(rounds * opponents * a_round.edge, rounds * a_round.variance(opponents))


def match(rounds: int, rules: Rules | str = STATED) -> Distribution:
    """The exact Distribution of the banker's net after so many `rounds` against one player.

    It assumes a fair shuffle before each round. Its `ahead` is the chance of ending ahead or level,
    where a sheet's `ahead` leaves level out.
    `rules` is a `Rules`, "stated" or "published".
    """
    gains = settlement(rules)
    longest = min(MOST_ROUNDS, MOST_CHIPS // max(gains))
    return gains.sum_of(whole("rounds", rounds, 1, longest))
