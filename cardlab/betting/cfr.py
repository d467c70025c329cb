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
from cardlab.betting.trees import Strategy, Tree
from cardlab.estimates import Bounds

FIRST_TREMBLE = 0.04  # falls as 1 / iterations
FORGETFUL = 100  # iterations, after which forgetting soon ends
RECENT = 4  # recent traffic is that of about the last quarter of the iterations
LEAST_STRIDE = 8  # iterations between two pairs of best responses


class CFR:
    """Solves one `tree`, some iterations at a time. Each list has an entry for each seat."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.iterations = 0
        self.bounds = Bounds(-math.inf, math.inf)
        self._cumulative_regret = [tree.zeros(seat) for seat in (0, 1)]
        self._cumulative_policy = [tree.zeros(seat) for seat in (0, 1)]
        self._traffic = [np.zeros((2, len(spots))) for spots in tree.spots]

    def improve(self) -> None:
        """Iterate for a while, and take new `bounds` from two best responses."""
        self.iterate(LEAST_STRIDE + self.iterations // 16)
        self.bounds = self.tree.bounds(self._without_trembles(0), self._without_trembles(1))

    def iterate(self, times: int) -> None:
        """Update each seat in turn against the other's current policy, so many `times`."""
        policies = list(map(regret_matching, self.tree.plans, self._cumulative_regret))
        reach = self.tree.reach(1, policies[1], self._tremble)
        for _ in range(times):
            self.iterations += 1
            for seat, plan in enumerate(self.tree.plans):
                self._add_regrets(seat, policies[seat], reach)
                policies[seat] = regret_matching(plan, self._cumulative_regret[seat])
                reach = self.tree.reach(seat, policies[seat], self._tremble)
                played = self._cumulative_policy[seat].ravel()
                sequence_form.add(played, float(self.iterations**4), reach.ravel())

    def strategy(self, trembling: bool = False) -> Strategy:
        """Both seats' average policy: as `bounds` proves it, or `trembling` as it was played."""
        as_played = map(regret_matching, self.tree.plans, self._cumulative_policy)
        first, second = as_played if trembling else map(self._without_trembles, (0, 1))
        return self.tree.by_history(0, first) | self.tree.by_history(1, second)

    @property
    def _tremble(self) -> float:
        return FIRST_TREMBLE / max(self.iterations, 1)

    def _add_regrets(self, seat: int, policy: Array, their_reach: Array) -> None:
        plan = self.tree.plans[seat]
        values = self.tree.counterfactual_values(seat, policy, their_reach)
        kept = self._kept(seat, (their_reach[plan.facing] * self.tree.kinds.shares).sum(axis=1))
        age = math.sqrt(self.iterations**3)  # unlike pow, sqrt rounds alike everywhere
        sequence_form.add_regrets(
            plan, self._cumulative_regret[seat], policy, values, kept, age / (age + 1)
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
        plan, played = self.tree.plans[seat], self._cumulative_policy[seat]
        weights = played.copy()
        for parent, rows in zip(plan.parents, np.split(weights, plan.first_rows)[1:], strict=False):
            rows -= (rows.sum(axis=0) - played[parent]) / len(rows)  # the excess is the trembles
        rare = regret_matching(plan, weights) < self._tremble
        return np.where(rare, 0, regret_matching(plan, np.where(rare, 0, weights)))
