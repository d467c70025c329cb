"""Discounted regret minimisation (Brown and Sandholm, 2019), made to learn rare lines too.

Each seat in turn plays every action in proportion to how much it regrets not having played it. The
average of that play tends to an equilibrium, but is free to be foolish wherever the opponent never
goes. Real opponents do go there, so two things are added, and both fade as the work goes on. Every
action is also played by a small *slip*. And a decision that the opponent has stopped leading to
forgets its old regrets, which would otherwise outweigh all that the slips can teach.
"""

import math

import numpy as np

from cardlab.betting import rows
from cardlab.betting.trees import Bounds, Strategy, Tree
from cardlab.kernels import Array

FIRST_SLIP = 0.04  # falls as 1 / iterations
FORGETFUL = 100  # iterations, after which forgetting soon ends
RECENT = 4  # recent traffic is that of about the last quarter of the iterations
LEAST_STRIDE = 8  # iterations between two pairs of best replies


class _Memory:
    """What one seat has learnt."""

    def __init__(self, tree: Tree, seat: int) -> None:
        self.regrets, self.played = tree.zeros(seat), tree.zeros(seat)
        self._recent_traffic, self._remembered = np.zeros((2, len(tree.spots[seat])))

    def kept(self, traffic: Array, iteration: int) -> Array:
        """The part of each decision's regrets that recent traffic can account for."""
        self._recent_traffic += (traffic - self._recent_traffic) * min(1, RECENT / iteration)
        self._remembered += traffic
        patience = 1 + iteration**2 / FORGETFUL**2
        most = patience * iteration * self._recent_traffic
        kept: Array = np.minimum(1, most / (self._remembered + rows.TINY))
        self._remembered *= kept
        return kept


class Learner:
    """Solves one tree, a stride at a time."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.iterations = 0
        self.bounds = Bounds(-math.inf, math.inf)
        self._memories = [_Memory(tree, seat) for seat in (0, 1)]

    @property
    def slip(self) -> float:
        return FIRST_SLIP / max(self.iterations, 1)

    def improve(self) -> None:
        """Learn for a while, and take new bounds from two best replies."""
        self.iterate(LEAST_STRIDE + self.iterations // 16)
        self.bounds = self.tree.bounds(self._average(0), self._average(1))

    def iterate(self, times: int) -> None:
        chances = [self._current(seat) for seat in (0, 1)]
        reach = self.tree.reach(1, chances[1], self.slip)
        for _ in range(times):
            self.iterations += 1
            for seat, plan in enumerate(self.tree.plans):
                self._regret(seat, chances[seat], reach)
                chances[seat] = self._current(seat)
                reach = self.tree.reach(seat, chances[seat], self.slip)
                weight = float(self.iterations**4)
                rows.add_play(plan, self._memories[seat].played, chances[seat], reach, weight)

    def strategy(self) -> Strategy:
        first, second = (self.tree.parts(seat, self._average(seat)) for seat in (0, 1))
        return first | second

    def _regret(self, seat: int, chances: Array, their_reach: Array) -> None:
        tree, memory = self.tree, self._memories[seat]
        plan, theirs = tree.plans[seat], tree.plans[1 - seat]
        worth = tree.worth(seat, chances, their_reach)
        traffic = rows.traffic(plan, theirs, their_reach, tree.kinds.shares)
        kept = memory.kept(traffic, self.iterations)
        age = math.sqrt(self.iterations**3)  # unlike pow, sqrt rounds alike everywhere
        rows.add_regrets(plan, memory.regrets, chances, worth, kept, age / (age + 1))

    def _current(self, seat: int) -> Array:
        return rows.in_proportion(self.tree.plans[seat], self._memories[seat].regrets)

    def _average(self, seat: int) -> Array:
        """The play so far, less the traces of early mistakes."""
        chances = rows.in_proportion(self.tree.plans[seat], self._memories[seat].played)
        rows.drop_rare(self.tree.plans[seat], chances, least=self.slip)
        return chances
