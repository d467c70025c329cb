"""Which hands can be dealt beside which, counted without trying every pair.

The hands that share no card with mine are all hands, less those that hold each of my cards, plus
those that hold each two of them, and so on. So it is enough to keep, for every small set of cards,
the number of hands that hold it. In a shoe, that number is spread evenly over the set's copies.
"""

from math import comb
from typing import NamedTuple

import numpy as np

from cardlab.kernels import Array, kernel
from cardlab.showdown import stocks

ROOM = 2**62  # for a sum in 64 bits


class Subsets(NamedTuple):
    """Room to list the subsets of one hand. The first is the empty set."""

    sizes: Array
    places: Array
    ways: Array  # to deal the subset
    copies: Array  # that it holds of the card last looked at


def beside(
    stock: Array, below: Array, mine: Array, theirs: Array, weights: Array, reach: Array
) -> Array:
    """For each `mine[i]`, the ways to deal one of `theirs[:reach[i]]` beside it, times its weight.

    `reach` never falls, and the stock can deal each of the hands alone. Weights are whole numbers
    of any size; those too large for 64 bits are counted a digit at a time.
    """
    my_size, their_size = mine.shape[1], theirs.shape[1]
    shared = below[: min(my_size, their_size) + 1]
    base = ROOM // (comb(int(stock.sum()), their_size) << max(my_size, their_size))

    def counted(digits: Array) -> Array:
        digits = digits.astype(np.int64, copy=False)
        return _sweep(stock, shared, stocks.starts(shared), mine, theirs, digits, reach)

    if weights.max(initial=0) < base:
        return counted(weights)
    higher = beside(stock, below, mine, theirs, weights // base, reach)
    found: Array = higher.astype(object) * base + counted(weights % base).astype(object)
    return found


def total(*factors: Array) -> int:
    """The sum of the products of whole numbers, as a Python integer, which cannot overflow.

    >>> total(np.array([2**40, 1]), np.array([2**40, 5])) - 2**80
    5
    """
    bound = len(factors[0])
    for factor in factors:
        bound *= int(np.abs(factor).max(initial=0))
    products = np.ones(len(factors[0]), np.int64 if 0 < bound < ROOM else object)
    for factor in factors:
        products *= factor.astype(products.dtype, copy=False)
    return int(products.sum())


@kernel
def _sweep(
    stock: Array,
    below: Array,
    starts: Array,
    mine: Array,
    theirs: Array,
    weights: Array,
    reach: Array,
) -> Array:
    """Go through my hands, entering theirs in `holding` as they come within reach."""
    subsets = room_for_subsets(max(mine.shape[1], theirs.shape[1]))
    holding = np.zeros(starts[-1], np.int64)
    found = np.zeros(len(mine), np.int64)
    entered = 0
    for i in range(len(mine)):
        while entered < reach[i]:
            weight = weights[entered] * stocks.ways_to_deal(stock, theirs[entered])
            for s in range(list_subsets(stock, below, theirs[entered], subsets)):
                holding[starts[subsets.sizes[s]] + subsets.places[s]] += weight
            entered += 1
        for s in range(list_subsets(stock, below, mine[i], subsets)):
            hands = holding[starts[subsets.sizes[s]] + subsets.places[s]]
            if subsets.ways[s] > 1:
                hands //= subsets.ways[s]
            found[i] += -hands if subsets.sizes[s] % 2 else hands
    return found


@kernel
def room_for_subsets(hand_size: int) -> Subsets:
    sizes, places, copies = np.zeros((3, 1 << hand_size), np.int64)
    return Subsets(sizes, places, np.ones(1 << hand_size, np.int64), copies)


@kernel
def list_subsets(stock: Array, below: Array, cards: Array, subsets: Subsets) -> int:
    """List the subsets of a hand that `below` can place, and say how many there are.

    From the lowest card up, each card doubles the list: every subset so far, with it added.
    """
    count = 1
    for i in range(len(cards) - 1, -1, -1):
        card = cards[i]
        repeat = i + 1 < len(cards) and cards[i + 1] == card
        for s in range(count):
            if not repeat:
                subsets.copies[s] = 0
            size, copies = subsets.sizes[s] + 1, subsets.copies[s] + 1
            if size < len(below):
                ways = subsets.ways[s] * (stock[card] - copies + 1)
                subsets.sizes[count] = size
                subsets.places[count] = subsets.places[s] + below[size, card]
                subsets.ways[count] = ways // copies if copies > 1 else ways
                subsets.copies[count] = copies
                count += 1
    return count
