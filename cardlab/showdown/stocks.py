"""The hands that a stock can deal, as arrays.

The different cards of a deck are numbered from 0, lowest first. A *stock* holds the copies of each
that are still to be dealt, and a *hand* is a row of card numbers, highest first. Copies look alike,
so one hand may be dealt in several *ways*. Its *place* is its row in the list of all hands.
"""

from itertools import accumulate

import numpy as np

from cardlab._engine.hands import hands_below
from cardlab._engine.kernels import Array, kernel


def read_only(array: Array) -> Array:
    """The same array, which can no longer be edited."""
    array.flags.writeable = False
    return array


def less(stock: Array, cards: Array) -> Array:
    """What is left of a stock without these cards."""
    left: Array = stock - np.bincount(cards.ravel(), minlength=len(stock))
    return left


def counts_below(stock: Array, size: int) -> Array:
    """`below[k, card]` is the number of different hands of k cards, all lower than `card`."""
    return read_only(np.array(hands_below(tuple(stock.tolist()), size), np.int64))


def count(stock: Array, size: int) -> int:
    """The number of different hands."""
    return int(counts_below(stock, size)[size, -1])


def listed(stock: Array, size: int) -> Array:
    """Every different hand, in order of place.

    The hands with a given top card are that card on each of the first so many shorter hands.

    >>> listed(np.array([2, 0, 1, 1]), 2).tolist()
    [[0, 0], [2, 0], [3, 0], [3, 2]]
    """
    below = counts_below(stock, size)
    hands = np.zeros((1, 0), np.uint8)
    for length in range(1, size + 1):
        with_top = np.diff(below[length])
        tops = np.repeat(np.arange(len(stock), dtype=np.uint8), with_top)
        rests = np.concatenate([hands[:shorter] for shorter in with_top])
        hands = np.column_stack([tops, rests])
    return hands


def joined(held: Array, drawn: Array) -> Array:
    """The cards held, beside each row of cards drawn. The rows are not sorted."""
    return np.hstack([np.broadcast_to(held, (len(drawn), len(held))), drawn])


def earlier_copies(rows: Array) -> Array:
    """For each card of each row, the copies of it that come before it.

    >>> earlier_copies(np.array([[4, 2, 4, 4]])).tolist()
    [[0, 0, 1, 2]]
    """
    found = np.empty_like(rows)
    for column, cards in enumerate(rows.T):
        found[:, column] = (rows[:, :column] == cards[:, None]).sum(axis=1)
    return found


@kernel
def place(below: Array, cards: Array) -> int:
    """A hand's place, in whatever order its cards are: each adds the hands that it passes over."""
    passed = 0
    for i in range(len(cards)):
        position = 1  # from the lowest card up
        for j in range(len(cards)):
            position += (cards[j] < cards[i]) | ((cards[j] == cards[i]) & (j < i))
        passed += below[position, cards[i]]
    return passed


@kernel
def places(below: Array, hands: Array) -> Array:
    """The `place` of each row."""
    found = np.empty(len(hands), np.int64)
    for row in range(len(hands)):
        found[row] = place(below, hands[row])
    return found


@kernel
def ways_to_deal(stock: Array, cards: Array) -> int:
    """The ways to take one sorted hand from a stock; 0 if the stock lacks a card."""
    ways, alike = 1, 0
    for i in range(len(cards)):
        alike = alike + 1 if i and cards[i] == cards[i - 1] else 0
        ways *= max(stock[cards[i]] - alike, 0)
        if alike:
            ways //= alike + 1
    return ways


@kernel
def ways(stock: Array, hands: Array) -> Array:
    """The `ways_to_deal` each row.

    >>> ways(np.array([8, 1]), np.array([[0, 0], [1, 0], [1, 1]], np.uint8))
    array([28,  8,  0])
    """
    found = np.empty(len(hands), np.int64)
    for row in range(len(hands)):
        found[row] = ways_to_deal(stock, hands[row])
    return found


def starts(below: Array) -> Array:
    """Where the hands of each size begin, when those of all sizes stand in one list."""
    return np.array([0, *accumulate(below[:, -1].tolist())], np.int64)
