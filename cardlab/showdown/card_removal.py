"""Card removal: which hands can be dealt beside which, counted without trying every pair.

All of it is inclusion and exclusion. The hands that share no card with mine are all hands, less
those that hold each of my cards, plus those that hold each two of them, and so on. So it is enough
to keep, for every small set of cards, the number of hands that hold it. In a shoe, that number is
spread evenly over the set's copies. Three questions need it in three forms:

- `beside` gives an exact count for each hand, of the other hands up to some strength. It serves
  odds, sheets and covariance.
- `beside_groups` gives an exact count for each hand and each group of other hands. It serves
  sheets, and reads a subset's numbers for all the groups at once. `between_groups` is its total
  for each two groups, which needs no look at single hands.
- `add_gains` gives a float for each class of hands that differ only by suits. The betting solver
  runs it millions of times, so its subsets are listed beforehand, in a `Sweep`.
"""

from collections.abc import Sequence
from functools import partial
from math import comb, prod
from typing import NamedTuple

import numpy as np

from cardlab._engine.kernels import Array, kernel
from cardlab.showdown import stocks

ROOM = 2**62  # for a sum in 64 bits
LOSE, TIE, WIN = range(3)  # the rows of an array of outcomes
READ = 3  # in place of an outcome: a step of a `Sweep` that reads off my gain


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
        return _sweep(stock, shared, stocks.starts(shared), mine, theirs, digits, reach)[0]

    if weights.max(initial=0) < base:
        return counted(weights)
    higher = beside(stock, below, mine, theirs, weights // base, reach)
    found: Array = higher.astype(object) * base + counted(weights % base).astype(object)
    return found


def holding(stock: Array, below: Array, groups: Sequence[Array]) -> Array:
    """[subset, group]: the ways to deal a hand of the group and point to the subset in it.

    `below` is for hands of my size. Subsets of that size are left out, as there are too many.
    """
    no_cards = np.zeros((1, 0), np.uint8)  # a hand of mine, to reach all of theirs
    sweep = partial(_sweep, stock, below[:-1], stocks.starts(below[:-1]), no_cards)
    swept = (sweep(hands, np.ones(len(hands), int), np.array([len(hands)])) for hands in groups)
    return np.column_stack([entered for _, entered in swept])


def between_groups(stock: Array, below: Array, groups: Sequence[Array]) -> Array:
    """[group, group]: the ways to deal a hand of each, when the groups divide up all hands."""
    size = len(below) - 1
    parts = np.split(holding(stock, below, groups), stocks.starts(below[:-1])[1:-1])
    deals = np.zeros((len(groups), len(groups)), object)
    for shared, part in enumerate(parts):
        copies = stocks.ways(stock, stocks.listed(stock, shared))
        deals += (-1) ** shared * products(part.T // copies, part).astype(object)
    # `holding` leaves out whole hands. Only one group can share those, and its row's sum is known.
    in_all = parts[0][0].astype(object) * comb(int(stock.sum()) - size, size)
    return np.asarray(deals + np.diag(in_all - deals.sum(axis=1)))


@kernel
def beside_groups(stock: Array, below: Array, mine: Array, holding: Array, found: Array) -> None:
    """Add to `found[hand of mine, group]` the ways to deal a hand of that group beside it.

    The count is off by one for a group that has my very hand, and is the caller's to mend.
    """
    smaller = below[:-1]
    starts = np.cumsum(smaller[:, -1]) - smaller[:, -1]
    subsets = room_for_subsets(mine.shape[1])
    for i in range(len(mine)):
        for s in range(list_subsets(stock, smaller, mine[i], subsets)):
            row, ways = starts[subsets.sizes[s]] + subsets.places[s], subsets.ways[s]
            sign = -1 if subsets.sizes[s] % 2 else 1
            for group in range(holding.shape[1]):
                hands = holding[row, group]
                found[i, group] += sign * (hands // ways if ways > 1 else hands)


class Sweep(NamedTuple):
    """A pass through my kinds of hand from weakest to strongest, and the subsets that it touches.

    A step enters the change when one of their kinds passes from beating me to tying, or to losing.
    """

    kinds: Array  # of each step
    old: Array  # my outcome against that kind before the step
    new: Array  # and after it, or READ
    shares: Array  # of each kind, among all hands
    subsets: Array  # [kind, subset of its cards]: the subset's own kind
    factors: Array  # the same shape: the subset's sign, over the ways to deal its kind
    subset_kinds: int


@kernel
def add_gains(sweep: Sweep, gains: Array, worth: Array) -> None:
    """Add to `worth` each of my kinds' mean gain, given `gains[my outcome, their kind]`."""
    subsets, factors, shares = sweep.subsets, sweep.factors, sweep.shares
    holding = np.zeros(sweep.subset_kinds)
    for kind in range(len(shares)):
        change = gains[LOSE, kind] * shares[kind]
        for part in range(subsets.shape[1]):
            holding[subsets[kind, part]] += change
    for step in range(len(sweep.kinds)):
        kind, old, new = sweep.kinds[step], sweep.old[step], sweep.new[step]
        if new == READ:
            gain = 0.0
            for part in range(subsets.shape[1]):
                gain += holding[subsets[kind, part]] * factors[kind, part]
            worth[kind] += gain
        elif gains[new, kind] != gains[old, kind]:
            change = (gains[new, kind] - gains[old, kind]) * shares[kind]
            for part in range(subsets.shape[1]):
                holding[subsets[kind, part]] += change


def total(*factors: Array) -> int:
    """The sum of the products of whole numbers, as a Python integer, which cannot overflow.

    >>> total(np.array([2**40, 1]), np.array([2**40, 5])) - 2**80
    5
    """
    bound = len(factors[0]) * prod(int(np.abs(factor).max(initial=0)) for factor in factors)
    kind = np.int64 if 0 < bound < ROOM else object
    return int(np.sum(prod(factor.astype(kind, copy=False) for factor in factors)))


@kernel
def _sweep(
    stock: Array,
    below: Array,
    starts: Array,
    mine: Array,
    theirs: Array,
    weights: Array,
    reach: Array,
) -> tuple[Array, Array]:
    """The count for each of my hands, and `holding`, which theirs enter as they come in reach."""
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
    return found, holding


@kernel
def room_for_subsets(hand_size: int) -> Subsets:
    """Arrays for `list_subsets` to fill, for hands of up to so many cards."""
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


def products(rows: Array, columns: Array) -> Array:
    """A product of matrices of whole numbers, by the quickest type that holds it exactly.

    Only `columns` may have negative entries.
    """
    largest = max(int(columns.max(initial=1)), -int(columns.min(initial=0)))
    bound = int(rows.max(initial=1)) * largest * len(columns)
    kind = float if bound < 2**53 else np.int64 if bound < ROOM else object
    found: Array = rows.astype(kind, copy=False) @ columns.astype(kind, copy=False)
    return found.astype(np.int64) if kind is float else found
