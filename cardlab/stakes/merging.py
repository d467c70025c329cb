"""A smaller deck for the same question: cards that it cannot tell apart become copies of one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cardlab._engine.kernels import Array, kernel
from cardlab.showdown import stocks
from cardlab.showdown.table import ScoreTable


@dataclass(frozen=True, eq=False)
class Merged:
    """A stock in which each card stands for a run of the table's, such as every suit of a rank."""

    table: ScoreTable
    stock: Array

    @classmethod
    def by(cls, table: ScoreTable, marks: Array) -> "Merged":
        """Merge each card with the next if swapping them never changes a hand's mark."""
        differs = _differs_from_next(table.stock, table.below, table.hands, marks.astype(np.int64))
        firsts = np.flatnonzero([True, *differs[:-1]])
        return cls(table, np.add.reduceat(table.stock, firsts))

    @cached_property
    def below(self) -> Array:
        return stocks.counts_below(self.stock, self.table.hand_size)

    @cached_property
    def hands(self) -> Array:
        return stocks.listed(self.stock, self.table.hand_size)

    @cached_property
    def examples(self) -> Array:
        """For each merged hand, the place of one of the table's that it stands for."""
        return self.table.places(self._real(self.hands))

    def dealt(self, hands: Array) -> Array:
        """The places of real hands for merged ones that the stock can deal all at once."""
        return self.table.places(self._real(hands.reshape(1, -1)).reshape(hands.shape))

    def _real(self, rows: Array) -> Array:
        """In each row, the copies of a merged card become the cards of its run, lowest first."""
        numbers = np.repeat(np.arange(len(self.table.stock), dtype=np.uint8), self.table.stock)
        starts = np.cumsum(self.stock) - self.stock
        return np.asarray(numbers[starts[rows] + stocks.earlier_copies(rows)])


@kernel
def _differs_from_next(stock: Array, below: Array, hands: Array, marks: Array) -> Array:
    """Raise each card of each hand by one. It stays in order, so one term of its place moves."""
    size = hands.shape[1]
    differs = np.zeros(len(stock), np.bool_)
    differs[-1] = True
    for place in range(len(hands)):
        for i in range(size):
            card = hands[place, i]
            if differs[card] or (i and hands[place, i - 1] == card):
                continue
            held = 0
            for j in range(i):
                held += hands[place, j] == card + 1
            if held < stock[card + 1]:
                raised = place + below[size - i, card + 1] - below[size - i, card]
                differs[card] = marks[raised] != marks[place]
    return differs
