"""Simulated nights of play, in any game: how they ended, and what follows from that."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Self

import numpy as np

from cardlab import estimates
from cardlab._engine.draws import State
from cardlab._engine.kernels import Array
from cardlab.distributions import Distribution
from cardlab.estimates import Estimate


@dataclass(frozen=True)
class Nights:
    """One side's chips over some nights, each as the number of times that it was seen."""

    ends: Counter[int]  # gained by the end of a night
    depths: Counter[int]  # lost at its worst moment
    rounds: Counter[int]  # gained in one round

    @classmethod
    def of(cls, ends: Any, depths: Any = (), rounds: Any = ()) -> Self:
        """From arrays of chips. Leave out those that were not recorded."""
        return cls(_counted(ends), _counted(depths), _counted(rounds))

    def add(self, other: "Nights") -> Self:
        """Take in more nights. It is done in place, since a copy for each chunk would be slow."""
        self.ends.update(other.ends)
        self.depths.update(other.depths)
        self.rounds.update(other.rounds)
        return self

    def ahead(self, seed: int, unit: str = "nights", *, or_level: bool = False) -> Estimate:
        """The chance of ending with a gain."""
        hits = sum(count for end, count in self.ends.items() if end > 0 or (or_level and not end))
        return estimates.proportion(hits, self.ends.total(), seed, unit)

    def bankroll(self, risk: Fraction, seed: int, unit: str = "nights", chip: Any = 1) -> Estimate:
        """What covers the worst moment of all but a share `risk` of nights, at `chip` a chip."""
        depths = Distribution(self.depths).map(lambda depth: depth * chip)
        return loss_within(depths, 1 - risk, seed, unit)


def loss_within(losses: Distribution, share: Fraction, seed: int, unit: str) -> Estimate:
    """The loss that `share` of nights stay within. None is below 0."""
    found = estimates.quantile(losses, float(share), seed, unit)
    next_seen = min((loss for loss in losses if loss > 0), default=math.inf)
    return replace(found, low=max(0.0, found.low), high=found.high or float(next_seen))


def independent_rounds(
    chances: Array, gains: Array, rounds: int, state: State, nights: int, players: int = 1
) -> Nights:
    """Nights of independent rounds, each recorded only as ahead (1), level (0) or behind (-1).

    A round has each ending with its chance. Each player picks a bet at random, which moves
    `gains[ending, bet]` chips. The order of the rounds does not matter, so this draws only how many
    end in each way, and then how the chips staked on those fell among the bets.
    """
    random = np.random.default_rng(state)
    bets = gains.shape[1]
    endings = random.multinomial(rounds, chances, nights)  # [night, ending]
    chips = random.multinomial(endings * players, [1 / bets] * bets)  # [night, ending, bet]
    totals = chips.reshape(nights, -1).astype(object) @ gains.ravel()
    return Nights.of(np.sign(totals).astype(int))


def _counted(chips: Any) -> Counter[int]:
    different, counts = np.unique(chips, return_counts=True)
    return Counter(dict(zip(map(int, different.tolist()), counts.tolist(), strict=True)))
