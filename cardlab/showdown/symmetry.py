"""Suit symmetry: the changes of suits that make no difference to a game."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations

import numpy as np

from cardlab._engine.kernels import Array, kernel
from cardlab.cards import SUITS, Card
from cardlab.showdown.table import ScoreTable


def keeps(table: ScoreTable, suits: Sequence[str], values: Sequence[Array]) -> Array | None:
    """The card that replaces each card when SUITS become `suits`, if that changes nothing.

    It must leave the deck as it is, and each hand's entry in each of `values`.
    """
    new = dict(zip(SUITS, suits, strict=True))
    cards = [Card(card.rank, new.get(card.suit, card.suit)) for card in table.cards]
    if Counter(dict(zip(cards, table.stock.tolist(), strict=True))) != Counter(table.deck):
        return None
    numbers = np.array([table.numbers[card] for card in cards], np.uint8)
    moved = table.places(numbers[table.hands])
    return numbers if all(np.array_equal(each[moved], each) for each in values) else None


def suit_symmetries(table: ScoreTable, values: Sequence[Array]) -> Iterator[Array]:
    """Every change of suits that `keeps` the deck and the `values`."""
    changes = (keeps(table, suits, values) for suits in permutations(SUITS))
    return (numbers for numbers in changes if numbers is not None)


@lru_cache(4)
def ignores_suits(table: ScoreTable) -> bool:
    """Whether every change of suits keeps the scores. One swap and one turn make all the others."""
    swap, turn = SUITS[1::-1] + SUITS[2:], SUITS[1:] + SUITS[0]
    return all(keeps(table, suits, [table.scores]) is not None for suits in (swap, turn))


def least_places(table: ScoreTable, symmetries: Sequence[Array], rows: Array) -> Array:
    """For each row of cards, the first place among the rows that the symmetries turn it into."""
    least: Array = np.min([table.places(numbers[rows]) for numbers in symmetries], axis=0)
    return least


def with_standard_suits(table: ScoreTable, hands: Array, others: Array) -> tuple[Array, Array]:
    """Rows of `hands`, with suits changed so that those which differ only by suits become one.

    Each row of `others` gets the same change as its hand. It needs a game that `ignores_suits`.
    A hand that is already standard stays as it is.
    """
    suits = np.array([card.suit_rank for card in table.cards])
    digits = np.array([0 if card.is_joker else 13 ** (card.rank - 2) for card in table.cards])
    changed = _sort_suits(suits, digits, np.hstack([hands, others]), hands.shape[1])
    return changed[:, : hands.shape[1]], changed[:, hands.shape[1] :]


@kernel
def _sort_suits(suits: Array, digits: Array, rows: Array, size: int) -> Array:
    """Order the suits by the ranks that they have in the first `size` cards, read in base 13."""
    held = np.zeros(5, np.int64)  # the last is the jokers'
    for i in range(len(rows)):
        held[:] = 0
        for j in range(size):
            held[suits[rows[i, j]]] += digits[rows[i, j]]
        for j in range(rows.shape[1]):
            old, new = suits[rows[i, j]], 0
            for other in range(4):
                new += (held[other] < held[old]) | ((held[other] == held[old]) & (other < old))
            if old < 4:
                rows[i, j] += new - old  # the four cards of a rank are numbered in a run
    return rows
