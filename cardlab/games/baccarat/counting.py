"""Exact counting. Every order of the same six cards is equally likely, so the rounds are dealt
once, in advance, and a shoe only has to weigh the 18,564 sets of six ranks."""

from collections.abc import Callable
from functools import cache, cached_property
from itertools import combinations_with_replacement, permutations
from typing import Any

import numpy as np

from cardlab.games.baccarat.rounds import Round, Side, every_round, finished
from cardlab.kernels import Array, kernel
from cardlab.progress import progress


def answers(drawing: Array, bet: Callable[[Round], Any]) -> list[list[Any]]:
    """What a bet says of the rounds of each outline: one answer for all, unless it reads ranks."""
    groups, found = every_round(drawing.tobytes())[1], []
    with progress("rounds", sum(map(len, groups))) as bar:
        for rounds in groups:
            example = Round(*(Side(side.ranks) for side in finished(rounds[0])))
            if (answer := bet(example)) != bet(example):
                raise ValueError(f"a bet must depend on the round alone; it varied on {example}")
            looked = any("ranks" in vars(side) for side in example)
            found.append([bet(finished(n)) for n in rounds.tolist()] if looked else [answer])
            bar.update(len(rounds))
    return found


@cache
def _sets() -> tuple[Array, Array, Array]:
    """The sorted sets; the cards of one rank before each card; and the set of each sequence."""
    sets = np.array(list(combinations_with_replacement(range(13), 6)))
    which = np.empty(13**6, np.int16)
    for powers in permutations(13 ** np.arange(6)):
        which[sets @ powers] = np.arange(len(sets))
    return sets, np.tril(sets[:, :, None] == sets[:, None, :], -1).sum(axis=2), which


class Tally:
    """Counts outcomes in any shoe, given the outcome of each sequence of six ranks."""

    def __init__(self, outcomes: Array) -> None:
        self.outcomes, (self.sets, self.repeats, which) = outcomes, _sets()
        self.orders = np.zeros((outcomes.max() + 1, len(self.sets)), np.int16)
        np.add.at(self.orders.ravel(), outcomes * np.int32(len(self.sets)) + which, np.int16(1))

    def ways(self, shoe: Array) -> Array:
        """The ordered ways to deal six cards from `shoe` that give each outcome."""
        weights = (shoe[self.sets] - self.repeats).prod(axis=1)
        return np.asarray(np.einsum("os,s->o", self.orders, weights), object)

    @cached_property
    def _alike(self) -> Array:
        """The pairs of outcomes that differ only by calling each picture card a ten."""
        outcomes, alike = self.outcomes.reshape(6 * [13]), np.eye(len(self.orders), dtype=bool)
        alike[outcomes, outcomes[np.ix_(*6 * [np.arange(13).clip(0, 9)])]] = True
        return np.argwhere(alike)

    def totals(self, shoes: Array, scores: Array) -> Array:
        """`ways(shoe) @ scores` for many shoes, over 5,005 sets of values where those suffice."""
        if np.array_equal(*scores[self._alike.T]):
            shoes = np.c_[shoes[:, :9], shoes[:, 9:].sum(axis=1)]
        elif shoes.shape[1] == 10:
            raise ValueError("these bets tell 10, J, Q and K apart, so give 13 columns, A to K")
        used, totals = self.sets[:, -1] < shoes.shape[1], np.empty((len(shoes), scores.shape[1]))
        table = np.einsum("os,oc->sc", self.orders[:, used], scores, dtype=float, order="C")
        sets, repeats = self.sets[used], self.repeats[used]
        with progress("shoes", len(shoes)) as bar:
            for start in range(0, len(shoes), 128):
                block = np.ascontiguousarray(shoes[start : start + 128].T, float)
                totals[start : start + 128] = _weigh(block, sets, repeats, table).T
                bar.update(block.shape[1])
        return totals


@kernel
def _weigh(shoes: Array, sets: Array, repeats: Array, table: Array) -> Array:
    """Sum `table` over the sets, each times its ways; neighbouring sets share their first cards.

    Counts stay exact in floats, since 416 × 415 × … × 411 is less than 2**53.
    """
    width = shoes.shape[1]
    ways, totals = np.ones((7, width)), np.zeros((table.shape[1], width))
    for row in range(len(sets)):
        changed = row == 0
        for card in range(6):
            rank, gone = sets[row, card], repeats[row, card]
            if changed := changed or rank != sets[row - 1, card]:
                for shoe in range(width):
                    ways[card + 1, shoe] = ways[card, shoe] * (shoes[rank, shoe] - gone)
        for column, score in enumerate(table[row]):
            for shoe in range(width):
                totals[column, shoe] += score * ways[6, shoe]
    return totals
