"""Exact counting. Every order of the same six cards is equally likely, so the rounds are dealt
once, in advance, and a shoe only has to weigh the 18,564 sets of six ranks."""

from functools import cache, cached_property
from itertools import combinations_with_replacement, permutations
from typing import NamedTuple

import numpy as np

from cardlab._engine.kernels import Array, kernel
from cardlab._engine.progress import progress

TEN = 9  # the ten's place among the ranks; the pictures follow it
BLOCK = 128  # shoes weighed side by side, whose rows fit in the nearest cache


class _Sets(NamedTuple):
    ranks: Array  # each set of six ranks, sorted
    repeats: Array  # how many cards of its own rank come before each card of a set
    of_sequence: Array  # the set that each sequence of six ranks holds


@cache
def _sets() -> _Sets:
    ranks = np.array(list(combinations_with_replacement(range(13), 6)))
    same_rank = ranks[:, :, None] == ranks[:, None, :]
    of_sequence = np.empty(13**6, np.int16)
    for powers in permutations(13 ** np.arange(6)):
        of_sequence[ranks @ powers] = np.arange(len(ranks))
    return _Sets(ranks, np.tril(same_rank, -1).sum(axis=2), of_sequence)


class OutcomeCounter:
    """Counts outcomes in any shoe, given the outcome of each sequence of six ranks."""

    def __init__(self, outcomes: Array) -> None:
        sets = _sets()
        self._outcomes = outcomes
        self._orders = np.zeros((outcomes.max() + 1, len(sets.ranks)), np.int16)  # [outcome, set]
        cells = outcomes * np.int32(len(sets.ranks)) + sets.of_sequence
        np.add.at(self._orders.ravel(), cells, np.int16(1))

    def ways(self, shoe: Array) -> list[int]:
        """The ordered ways to deal six cards from `shoe` that give each outcome."""
        sets = _sets()
        ways_of_an_order = (shoe[sets.ranks] - sets.repeats).prod(axis=1)
        return [int(ways) for ways in np.einsum("os,s->o", self._orders, ways_of_an_order)]

    def totals(self, shoes: Array, scores: Array) -> Array:
        """`ways(shoe) @ scores` for each row of `shoes`, where `scores` has a row for each outcome.

        If no score tells a ten from a picture, only the 5,005 sets of values are weighed.
        """
        as_dealt, as_tens = self._with_pictures_as_tens
        if np.array_equal(scores[as_dealt], scores[as_tens]):
            shoes = np.column_stack([shoes[:, :TEN], shoes[:, TEN:].sum(axis=1)])
        elif shoes.shape[1] < 13:
            raise ValueError("these bets tell 10, J, Q and K apart, so give 13 columns, A to K")
        sets = _sets()
        used = sets.ranks[:, -1] < shoes.shape[1]
        ranks, repeats = sets.ranks[used], sets.repeats[used]
        by_set = np.einsum("os,oc->sc", self._orders[:, used], scores, dtype=float, order="C")
        totals = np.empty((len(shoes), scores.shape[1]))
        with progress("shoes", len(shoes)) as bar:
            for start in range(0, len(shoes), BLOCK):
                block = np.ascontiguousarray(shoes[start : start + BLOCK].T, float)
                totals[start : start + BLOCK] = _weigh(block, ranks, repeats, by_set).T
                bar.update(block.shape[1])
        return totals

    @cached_property
    def _with_pictures_as_tens(self) -> tuple[Array, ...]:
        """Each pair (outcome of a sequence, its outcome with tens for pictures), as two arrays."""
        outcomes = self._outcomes.reshape(6 * [13])
        as_tens = outcomes[np.ix_(*6 * [np.arange(13).clip(0, TEN)])]
        becomes = np.eye(len(self._orders), dtype=bool)
        becomes[outcomes, as_tens] = True
        return becomes.nonzero()


@kernel
def _weigh(shoes: Array, sets: Array, repeats: Array, scores: Array) -> Array:
    """Sum each set's scores, times the ways to deal it in one order, for `shoes[rank, shoe]`.

    `ways[n]` counts the ways to deal the set's first n cards. Neighbouring sets start alike, so
    only the rows from the first card that differs are worked out again. Counts stay exact in
    floats, since 416 × 415 × … × 411 is less than 2**53.
    """
    width = shoes.shape[1]
    ways = np.ones((7, width))
    totals = np.zeros((scores.shape[1], width))
    for row in range(len(sets)):
        changed = row == 0
        for card in range(6):
            rank, gone = sets[row, card], repeats[row, card]
            changed = changed or rank != sets[row - 1, card]
            if changed:
                for shoe in range(width):
                    ways[card + 1, shoe] = ways[card, shoe] * (shoes[rank, shoe] - gone)
        for column, score in enumerate(scores[row]):
            for shoe in range(width):
                totals[column, shoe] += score * ways[6, shoe]
    return totals
