"""Goals: turns solved for one scoreboard, which stand in for those of similar scoreboards.

The scoreboard sets what each number of chips would *gain* over jail. Solving a turn for those gains
takes a second or so, and there are 90,000 scoreboards. But a multiple of the gains has the same
best play, and many scoreboards' gains are nearly multiples of one another. So we solve a few.

A solved table has a row for each count of Gos, and each row is a goal of its own: the same gains,
with some chips already in hand. One table therefore serves a whole run of scores.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from cardlab.games.monopoly_express.solver import later_gos, solve
from cardlab.games.monopoly_express.tables import Tables
from cardlab.kernels import Array, kernel

MOST_POINTS = 150  # numbers of chips at which gains are compared
BEFORE, AFTER = 5, 8  # the goals of one table, in Gos before its own scoreboard and from it on
TOLERANCE = 1e-2  # of the solver, as a share of a typical gain
Gains = Callable[[Array], Array]  # from chips


class Likeness(NamedTuple):
    """Where two lists of gains are compared, and how much each place counts."""

    chips: Array
    weights: Array

    @classmethod
    def of(cls, typical: float, step: int, target: int) -> Self:
        """Weights that fall away as a turn's scores do, past `typical` chips."""
        reach = np.clip(target, 4 * typical, 6 * typical)  # a near target is often overshot
        steps = math.ceil(reach / step)
        stride = math.ceil(steps / MOST_POINTS)
        chips = step * np.arange(stride, steps + stride, stride)
        spread = chips / (1.5 * typical)
        weights = 1 / (1 + spread * spread) ** 2
        return cls(chips, weights / weights.sum())

    def size(self, gains: Array) -> Array:
        """The root mean square of each row of gains."""
        return np.asarray(np.sqrt((gains * gains * self.weights).sum(axis=-1)))


class Match(NamedTuple):
    """For each row of gains, the likest goal, and the multiple of it that is nearest to them."""

    goal: Array
    multiple: Array


@dataclass(frozen=True, eq=False)
class Goals:
    table: Tables
    likeness: Likeness
    gains: Array  # [goal, point], each of size 1
    rolling: Array  # [goal, spot]

    @classmethod
    def none(cls, table: Tables, likeness: Likeness) -> Self:
        rolling = np.zeros((0, table.spots.sum()), np.float32)
        return cls(table, likeness, np.zeros((0, len(likeness.chips))), rolling)

    def match(self, gains: Array) -> Match:
        weighted = np.ascontiguousarray((self.gains * self.likeness.weights).T, np.float32)
        return Match(*_likest(gains.astype(np.float32), weighted))

    def offered(self, wanted: Gains) -> Array:
        """[goal, point] the goals that a table solved for these gains would hold."""
        gains = wanted(self.likeness.chips + self.table.dice.go * gos_kept(self.table)[:, None])
        sizes = self.likeness.size(gains)[:, None]
        return np.asarray(np.divide(gains, sizes, out=np.zeros_like(gains), where=sizes > 0))

    def adding(self, several: list[Gains], bar: Any) -> "Goals":
        gains, rolling = [self.gains], [self.rolling]
        for wanted in several:
            gains.append(self.offered(wanted))
            rolling.append(self._solved(wanted, bar))
        return Goals(self.table, self.likeness, np.vstack(gains), np.vstack(rolling))

    def _solved(self, wanted: Gains, bar: Any) -> Array:
        table, kept = self.table, gos_kept(self.table)
        sizes = self.likeness.size(wanted(self.likeness.chips + table.dice.go * kept[:, None]))
        stopping = wanted(table.chips(table.at_every_spot(gos_solved(table)))) / sizes.max()
        rolling = solve(table, stopping.astype(np.float32), TOLERANCE, bar)[: len(kept)]
        rescale = np.divide(sizes.max(), sizes, out=np.zeros_like(sizes), where=sizes > 0)
        return np.asarray(rolling * rescale[:, None], np.float32)

    def most_useful(self, candidates: list[Gains], needed: Array, count: int) -> list[Gains]:
        """The candidates whose tables would leave least of the `needed` gains unmatched."""
        weighted = (needed * self.likeness.weights).T
        matched = np.max(self.gains @ weighted, axis=0) ** 2
        offers = (
            np.array([np.max(self.offered(each) @ weighted, axis=0) for each in candidates]) ** 2
        )
        chosen = []
        for _ in range(count):
            more = np.maximum(offers - matched, 0).mean(axis=1).round(12)  # alike on any processor
            best = int(np.argmax(more))
            if more[best] > 0:
                chosen.append(candidates[best])
                matched = np.maximum(matched, offers[best])
        return chosen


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
def _likest(gains: Array, goals: Array) -> tuple[Array, Array]:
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
