"""The most valuable hands that one stock can deal together: an integer program.

Put a price on each card. No deal is worth more than the whole stock's price, plus the best profit
that any hand offers each seat. A linear program finds the prices that make this ceiling lowest. A
greedy deal often reaches it. If not, only hands of nearly the best profit can be in a better deal,
and those are few enough for an integer program.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cardlab.kernels import Array, kernel
from cardlab.showdown import stocks

MOST_PRICINGS = 30
ENTERING = 101  # hands of each role that join the linear program at each pricing
MOST_HANDS, MOST_BRANCHES = 20_000, 500  # of an integer program
LARGEST_COST, TOLERANCE = 10**6, 1e-6  # of the solver


class Packed(NamedTuple):
    """The best deal found, as a row for each seat, and the most that any deal can be worth."""

    rows: Array
    ceiling: int


@dataclass(frozen=True, eq=False)
class Packing:
    """Each row is a hand that may be dealt in one role. `seats` says how many each role takes."""

    stock: Array
    hands: Array
    roles: Array  # rising
    values: Array  # whole numbers, as floats
    seats: list[int]

    def best(self, to_beat: float) -> Packed:
        """The search stops early once it is clear that no deal is worth more than `to_beat`."""
        profits, ceiling = self._priced(np.zeros(len(self.stock)))
        deal = tried = self._greedy(profits)
        for _ in range(MOST_PRICINGS):
            if self._whole(ceiling) <= max(self._worth(deal), to_beat):
                return Packed(deal, self._whole(ceiling))
            prices, reached = self._prices(tried)
            if ceiling - reached <= self._tolerance:
                break
            latest, bound = self._priced(prices)
            if bound < ceiling:
                profits, ceiling = latest, bound
            greedy = self._greedy(latest)
            deal = max(deal, greedy, key=self._worth)
            tried = np.union1d(tried, [*greedy, *self._entering(latest)])
        deal = max(deal, self._solved(tried, deal).rows, key=self._worth)
        needed = max(self._worth(deal), to_beat) + 1
        if self._whole(ceiling) < needed:
            return Packed(deal, self._whole(ceiling))
        hopeful = np.flatnonzero(profits >= needed - ceiling - self._tolerance)
        if len(hopeful) > MOST_HANDS:
            return Packed(deal, self._whole(ceiling))
        solved = self._solved(np.union1d(hopeful, deal), deal)
        proven = min(self._whole(ceiling), max(solved.ceiling, int(needed) - 1))
        return Packed(max(deal, solved.rows, key=self._worth), proven)

    def _worth(self, rows: Array) -> float:
        return float(self.values[rows].sum())

    @cached_property
    def _scale(self) -> float:
        """The worth of one of the solver's units."""
        return float(np.abs(self.values).max(initial=LARGEST_COST)) / LARGEST_COST

    @property
    def _tolerance(self) -> float:
        return TOLERANCE * self._scale

    def _whole(self, ceiling: float) -> int:
        return math.floor(ceiling + min(self._tolerance, 0.5))

    @cached_property
    def _by_role(self) -> list[Array]:
        return [np.flatnonzero(self.roles == role) for role in range(len(self.seats))]

    def _priced(self, prices: Array) -> tuple[Array, float]:
        """Each hand's profit less the best in its role, and the ceiling that these prices prove."""
        profits = self.values - sum(prices[cards] for cards in self.hands.T)
        best = np.array([profits[rows].max() for rows in self._by_role])
        return profits - best[self.roles], float(prices @ self.stock + best @ self.seats)

    def _greedy(self, profits: Array) -> Array:
        """The last role has the value, so it picks first, unless that leaves a seat empty."""
        roles = range(len(self.seats))
        return np.sort(self._in_turn(profits, roles[::-1]) or self._in_turn(profits, roles))

    def _in_turn(self, profits: Array, roles: range) -> list[int]:
        """Give each seat the first of the most profitable hands left. Nothing, if there is none."""
        left, deal = self.stock, []
        for role in roles:
            rows = self._by_role[role]
            for _ in range(self.seats[role]):
                rows = _dealable(left, self.hands, rows)
                if not len(rows):
                    return []
                deal.append(int(rows[profits[rows].argmax()]))
                left = stocks.less(left, self.hands[deal[-1]])
        return deal

    def _entering(self, profits: Array) -> list[int]:
        """The best of each of many interleaved lists, since the very best hands are much alike."""
        lists = (rows[first::ENTERING] for rows in self._by_role for first in range(ENTERING))
        return [rows[profits[rows].argmax()] for rows in lists if len(rows)]

    def _program(self, rows: Array, **how: Any) -> Any:
        from scipy.optimize import linprog

        cards = (self.hands[rows, :, None] == np.arange(len(self.stock))).sum(axis=1)
        seated = self.roles[rows] == np.arange(len(self.seats))[:, None]
        costs = -self.values[rows] / self._scale
        return linprog(costs, cards.T, self.stock, seated.astype(int), self.seats, **how)

    def _prices(self, rows: Array) -> tuple[Array, float]:
        """The best prices if these were the only hands, and the ceiling that they would prove."""
        solved = self._program(rows)
        return np.maximum(-solved.ineqlin.marginals, 0) * self._scale, -solved.fun * self._scale

    def _solved(self, rows: Array, known: Array) -> Packed:
        """The best deal of these hands, which include those of a `known` deal."""
        limits = {"mip_rel_gap": 0, "mip_max_nodes": MOST_BRANCHES, "presolve": False}
        solved = self._program(rows, integrality=1, options=limits)
        if solved.x is None:
            return Packed(known, int(self.values.max()) * self.seats[-1])
        deal = np.repeat(rows, solved.x.round().astype(int))
        proven = self._worth(deal) if solved.success else -solved.mip_dual_bound * self._scale
        return Packed(deal, self._whole(proven))


@kernel
def _dealable(stock: Array, hands: Array, rows: Array) -> Array:
    """Those of the rows whose hands the stock can deal."""
    kept = np.empty_like(rows)
    count = 0
    for row in rows:
        kept[count] = row
        count += stocks.ways_to_deal(stock, hands[row]) > 0
    return kept[:count]
