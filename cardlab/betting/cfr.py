"""Counterfactual regret minimisation (CFR), discounted as by Brown and Sandholm (2019).

At each information set, a seat plays every action in proportion to its positive cumulative regret.
The average policy tends to a Nash equilibrium, but may play badly wherever the opponent never goes.
Real opponents do go there, so two things are added, and both fade as the work goes on. Every action
is also played with a small extra chance, a *tremble*. And a decision that the opponent has stopped
leading to forgets its old regrets, which would otherwise outweigh those that come from trembles.
"""

import math

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.betting import sequence_form
from cardlab.betting.sequence_form import TINY, regret_matching
from cardlab.betting.subgames import Strategy, Subgame
from cardlab.estimates import Bounds

FIRST_TREMBLE = 0.04  # falls as 1 / iterations
FORGETFUL = 100  # iterations, after which forgetting soon ends
RECENT = 4  # recent traffic is that of about the last quarter of the iterations
LEAST_STRIDE = 8  # iterations between two pairs of best responses


class CFR:
    """Solves one `subgame`, some iterations at a time. Each list has an entry for each seat."""

    def __init__(self, subgame: Subgame) -> None:
        self.subgame = subgame
        self.iterations = 0
        self.bounds = Bounds(-math.inf, math.inf)
        self._cumulative_regret = [subgame.zeros(seat) for seat in (0, 1)]
        self._cumulative_policy = [subgame.zeros(seat) for seat in (0, 1)]
        self._traffic = [np.zeros((2, len(spots))) for spots in subgame.spots]

    def improve(self) -> None:
        """Iterate for a while, and take new `bounds` from two best responses."""
        self.iterate(LEAST_STRIDE + self.iterations // 16)
        self.bounds = self.subgame.bounds(self._without_trembles(0), self._without_trembles(1))

    def iterate(self, times: int) -> None:
        """Update each seat in turn against the other's current policy, so many `times`."""
        policies = list(map(regret_matching, self.subgame.sequences, self._cumulative_regret))
        reach = self.subgame.reach(1, policies[1], self._tremble)
        for _ in range(times):
            self.iterations += 1
            for seat, own in enumerate(self.subgame.sequences):
                self._add_regrets(seat, policies[seat], reach)
                policies[seat] = regret_matching(own, self._cumulative_regret[seat])
                reach = self.subgame.reach(seat, policies[seat], self._tremble)
                played = self._cumulative_policy[seat].ravel()
                sequence_form.add(played, float(self.iterations**4), reach.ravel())

    def strategy(self, trembling: bool = False) -> Strategy:
        """Both seats' average policy: as `bounds` proves it, or `trembling` as it was played."""
        as_played = map(regret_matching, self.subgame.sequences, self._cumulative_policy)
        first, second = as_played if trembling else map(self._without_trembles, (0, 1))
        return self.subgame.by_history(0, first) | self.subgame.by_history(1, second)

    @property
    def _tremble(self) -> float:
        return FIRST_TREMBLE / max(self.iterations, 1)

    def _add_regrets(self, seat: int, policy: Array, their_reach: Array) -> None:
        own = self.subgame.sequences[seat]
        values = self.subgame.counterfactual_values(seat, policy, their_reach)
        kept = self._kept(seat, (their_reach[own.facing] * self.subgame.kinds.shares).sum(axis=1))
        age = math.sqrt(self.iterations**3)  # unlike pow, sqrt rounds alike everywhere
        sequence_form.add_regrets(
            own, self._cumulative_regret[seat], policy, values, kept, age / (age + 1)
        )

    def _kept(self, seat: int, traffic: Array) -> Array:
        """The part of each decision's old regrets to keep: less, if its traffic has fallen.

        Traffic is in proportion to how often the opponent's own actions lead to the decision.
        """
        recent, remembered = self._traffic[seat]
        recent += (traffic - recent) * min(1, RECENT / self.iterations)
        remembered += traffic
        patience = 1 + self.iterations**2 / FORGETFUL**2
        kept: Array = np.minimum(1, patience * self.iterations * recent / (remembered + TINY))
        remembered *= kept
        return kept

    def _without_trembles(self, seat: int) -> Array:
        """The average policy, less its trembles and any action that is rarer than a tremble."""
        own, played = self.subgame.sequences[seat], self._cumulative_policy[seat]
        weights = played.copy()
        for parent, rows in zip(own.parents, np.split(weights, own.first_rows)[1:], strict=False):
            rows -= (rows.sum(axis=0) - played[parent]) / len(rows)  # the excess is the trembles
        rare = regret_matching(own, weights) < self._tremble
        return np.where(rare, 0, regret_matching(own, np.where(rare, 0, weights)))
