"""Goals: turns solved for a few scoreboards, which stand in for all the others.

A scoreboard sets what each number of chips would *gain* over jail. Solving a turn for those gains
takes a second or so, and there are 90,000 scoreboards. But a multiple of the gains has the same
best play, so each scoreboard uses the solved goal that fits its gains best, by least squares. One
solve gives a goal for each count of Gos: the same gains, with some chips already in hand.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cardlab._engine.kernels import Array, kernel
from cardlab.games.monopoly_express.solver import later_gos, solve
from cardlab.games.monopoly_express.tables import Tables

MOST_POINTS = 150  # numbers of chips at which gains are compared
BEFORE, AFTER = 5, 8  # the goals of one solve, in Gos before its own scoreboard and from it on
TOLERANCE = 1e-2  # of the solver, as a share of a typical gain

Gains = Callable[[Array], Array]  # from chips


class Fit(NamedTuple):
    """For each row of gains, the goal that fits best, and the multiple of it that does so."""

    goal: Array
    multiple: Array


class Goals:
    """Room for so many `solves`. Gains are compared at `chips`, and small scores count most."""

    def __init__(self, table: Tables, solves: int, typical: float, step: int, target: int) -> None:
        reach = np.clip(target, 4 * typical, 6 * typical)  # a near target is often overshot
        stride = step * math.ceil(reach / step / MOST_POINTS)
        self.table, self.chips = table, np.arange(stride, reach + stride, stride).astype(int)
        spread = self.chips / (1.5 * typical)
        weights = 1 / (1 + spread * spread) ** 2
        self.weights = weights / weights.sum()
        self.gains = np.zeros((0, len(self.chips)))  # [goal, point], each of size 1
        goals = solves * len(gos_kept(table))
        self.rolling = np.zeros((goals, table.spots.sum()), np.float32)  # [goal, spot]

    def size(self, gains: Array) -> Array:
        """The root mean square of each row of gains."""
        return np.asarray(np.sqrt((gains * gains * self.weights).sum(axis=-1)))

    def fit(self, gains: Array) -> Fit:
        weighted = np.ascontiguousarray((self.gains * self.weights).T, np.float32)
        return Fit(*_best_products(gains.astype(np.float32), weighted))

    def add(self, wanted: Gains, bar: Any) -> None:
        """Solve a turn for these gains."""
        table, kept = self.table, gos_kept(self.table)
        gains = wanted(self.chips + table.dice.go * kept[:, None])
        sizes = self.size(gains)[:, None]
        to_size_1 = np.divide(1, sizes, out=np.zeros_like(sizes), where=sizes > 0)
        stopping = wanted(table.chips(table.at_every_spot(gos_solved(table)))) / sizes.max()
        rolling = solve(table, stopping.astype(np.float32), TOLERANCE, bar)[: len(kept)]
        self.rolling[len(self.gains) :][: len(kept)] = rolling * sizes.max() * to_size_1
        self.gains = np.vstack([self.gains, gains * to_size_1])


def gos_kept(table: Tables) -> Array:
    """The counts of Gos that are kept as goals. Below 0, they are chips still to be made up."""
    has_gos = table.dice.go and table.throws.gos.any()
    return np.arange(-BEFORE, AFTER) if has_gos else np.array([0])


def gos_solved(table: Tables) -> Array:
    """Those, and enough more that the last goal misses under half a Go."""
    kept = gos_kept(table)
    spare = np.count_nonzero(later_gos(table) > 0.5) if len(kept) > 1 else 0
    return np.arange(kept[0], kept[-1] + 1 + spare)


@kernel
def _best_products(gains: Array, goals: Array) -> tuple[Array, Array]:
    """The largest entry in each row of `gains @ goals`, and its place.

    A linear algebra library would add in an order of its own, and break ties differently on each
    processor.
    """
    places, largest = np.zeros(len(gains), np.int64), np.zeros(len(gains))
    products = np.zeros(goals.shape[1], goals.dtype)
    for row in range(len(gains)):
        products[:] = 0
        for point in range(len(goals)):
            gain = gains[row, point]
            for goal in range(len(products)):
                products[goal] += gain * goals[point, goal]
        for goal in range(len(products)):
            if products[goal] > largest[row]:
                places[row], largest[row] = goal, products[goal]
    return places, largest
