"""Counterfactual regret minimisation (CFR), discounted as by Brown and Sandholm (2019).

At each information set, a seat plays every action in proportion to its positive cumulative regret.
The average policy tends to a Nash equilibrium, but is free to be foolish wherever the opponent
never goes. Real opponents do go there, so two things are added, and both fade as the work goes on.
Every action is also played by a small *slip*. And an information set that the opponent has stopped
leading to forgets its old regrets, which would otherwise outweigh all that the slips can teach.
"""

import math

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.betting import sequence_form
from cardlab.betting.trees import Strategy, Tree
from cardlab.estimates import Bounds

FIRST_SLIP = 0.04  # falls as 1 / iterations
FORGETFUL = 100  # iterations, after which forgetting soon ends
RECENT = 4  # recent traffic is that of about the last quarter of the iterations
LEAST_STRIDE = 8  # iterations between two pairs of best responses


class _Regrets:
    """One seat's cumulative regret and cumulative policy, at all its information sets."""

    def __init__(self, tree: Tree, seat: int) -> None:
        self.cumulative_regret, self.cumulative_policy = tree.zeros(seat), tree.zeros(seat)
        self._recent_traffic, self._remembered = np.zeros((2, len(tree.spots[seat])))

    def kept(self, traffic: Array, iteration: int) -> Array:
        """The part of each decision's regrets that recent traffic can account for."""
        self._recent_traffic += (traffic - self._recent_traffic) * min(1, RECENT / iteration)
        self._remembered += traffic
        patience = 1 + iteration**2 / FORGETFUL**2
        most = patience * iteration * self._recent_traffic
        kept: Array = np.minimum(1, most / (self._remembered + sequence_form.TINY))
        self._remembered *= kept
        return kept


class CFR:
    """Solves one tree, a stride at a time."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.iterations = 0
        self.bounds = Bounds(-math.inf, math.inf)
        self._seats = [_Regrets(tree, seat) for seat in (0, 1)]

    @property
    def slip(self) -> float:
        return FIRST_SLIP / max(self.iterations, 1)

    def improve(self) -> None:
        """Learn for a while, and take new bounds from two best responses."""
        self.iterate(LEAST_STRIDE + self.iterations // 16)
        self.bounds = self.tree.bounds(self._average_policy(0), self._average_policy(1))

    def iterate(self, times: int) -> None:
        chances = [self._current_policy(seat) for seat in (0, 1)]
        reach = self.tree.reach(1, chances[1], self.slip)
        for _ in range(times):
            self.iterations += 1
            for seat, plan in enumerate(self.tree.plans):
                self._regret(seat, chances[seat], reach)
                chances[seat] = self._current_policy(seat)
                reach = self.tree.reach(seat, chances[seat], self.slip)
                weight = float(self.iterations**4)
                sequence_form.add_to_average(
                    plan, self._seats[seat].cumulative_policy, chances[seat], reach, weight
                )

    def strategy(self) -> Strategy:
        first, second = (self.tree.parts(seat, self._average_policy(seat)) for seat in (0, 1))
        return first | second

    def _regret(self, seat: int, chances: Array, their_reach: Array) -> None:
        tree, memory = self.tree, self._seats[seat]
        plan, theirs = tree.plans[seat], tree.plans[1 - seat]
        worth = tree.worth(seat, chances, their_reach)
        traffic = sequence_form.traffic(plan, theirs, their_reach, tree.kinds.shares)
        kept = memory.kept(traffic, self.iterations)
        age = math.sqrt(self.iterations**3)  # unlike pow, sqrt rounds alike everywhere
        sequence_form.add_regrets(
            plan, memory.cumulative_regret, chances, worth, kept, age / (age + 1)
        )

    def _current_policy(self, seat: int) -> Array:
        return sequence_form.regret_matching(
            self.tree.plans[seat], self._seats[seat].cumulative_regret
        )

    def _average_policy(self, seat: int) -> Array:
        """The play so far, less the traces of early mistakes."""
        chances = sequence_form.regret_matching(
            self.tree.plans[seat], self._seats[seat].cumulative_policy
        )
        sequence_form.drop_rare(self.tree.plans[seat], chances, least=self.slip)
        return chances
