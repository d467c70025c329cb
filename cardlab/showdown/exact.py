"""Exact odds: count the deals without listing them.

The hands that share no card with a given one are counted by inclusion and exclusion: all hands,
less those holding each of its cards, plus those holding each two of them, and so on.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, product
from math import comb, prod
from typing import TypeAlias

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from cardlab.cards import Hand
from cardlab.kernels import Array, kernel
from cardlab.showdown.odds import Odds
from cardlab.showdown.ranking import ROLES, winners
from cardlab.showdown.table import CHOOSE, Table

Seat: TypeAlias = tuple[Array, Array]  # the cards that a player may draw, and the scores they make
WEAKER, EQUAL, STRONGER = 0 << 2, 1 << 2, 2 << 2  # scores as the first seat sees them

# Work in subsets visited, at about 5 ns each. One pass over two seats may take a second; a loop of
# passes must suit an explorer.
ONE_PASS, MANY_PASSES, START_OF_PASS = 170_000_000, 50_000_000, 8_000


def odds(table: Table, hands: Sequence[Hand], stock: Array) -> Odds | None:
    """The first hand's odds, or None if counting would be slow."""
    hands = [hands[0], *sorted(hands[1:], key=len, reverse=True)]
    needs = [table.hand_size - len(held) for held in hands]
    lefts = [len(stock) - dealt for dealt in accumulate([0, *needs[:-1]])]
    draws = list(map(comb, lefts, needs))
    passes = prod(draws[:-2])
    work = sum(comb(lefts[-2], need) << need for need in needs[-2:]) + comb(len(stock), needs[-1])
    if passes * (work + START_OF_PASS) > (ONE_PASS if passes == 1 else MANY_PASSES):
        return None
    seats = [table.completions(held, stock) for held in hands]
    ways = _heads_up(*seats) if len(seats) == 2 else _many(*seats)
    chances = {sharers: Fraction(count, prod(draws)) for sharers, count in ways.items()}
    win, zero = chances.get(1, Fraction(0)), Fraction(0)
    tie = sum(chances.values(), zero) - win
    return Odds(win, tie, 1 - win - tie, sum((p / k for k, p in chances.items()), zero))


def _sharers(role: int, standings: Sequence[int]) -> int:
    """How many share the pot with the first seat, itself included; 0 if it loses."""
    won = winners(EQUAL | role, *standings)
    return len(won) if 0 in won else 0


def _heads_up(first: Seat, second: Seat) -> Counter[int]:
    """Deals by their number of sharers, from a sweep of both seats' hands in order of strength."""
    ways: Counter[int] = Counter()
    for (my_role, mine), (their_role, theirs) in product(_by_role(first), _by_role(second)):
        counted = 0
        for standing, edge in ((WEAKER, -1), (EQUAL, 0), (STRONGER, 2**32)):
            if sharers := _sharers(my_role, [standing | their_role]):
                reach = np.searchsorted(theirs[1], mine[1].astype(np.int64) + edge, side="right")
                total = _apart(mine[0], theirs[0], reach)
                ways[sharers] += total - counted
                counted = total
    return ways


def _by_role(seat: Seat) -> list[tuple[int, Seat]]:
    order = np.argsort(seat[1], kind="stable")
    roles = seat[1][order] & ROLES
    parts = {int(role): order[roles == role] for role in np.unique(roles)}
    return [(role, (seat[0][part], seat[1][part])) for role, part in parts.items()]


def _many(first: Seat, *others: Seat) -> Counter[int]:
    """Deals by their number of sharers, taking the first seat's hands one at a time."""
    ways: Counter[int] = Counter()
    for drawn, score in zip(first[0].tolist(), first[1].tolist(), strict=True):
        groups = [_by_standing(seat, drawn, score) for seat in others]
        for standings in product(*groups):
            if sharers := _sharers(score & ROLES, standings):
                ways[sharers] += _deals([g[s] for g, s in zip(groups, standings, strict=True)])
    return ways


def _by_standing(seat: Seat, taken: int, mine: int) -> dict[int, Array]:
    free = seat[0] & taken == 0
    drawn, scores = seat[0][free], seat[1][free]
    standings = EQUAL * (scores >= mine) + EQUAL * (scores > mine) + (scores & ROLES)
    return {int(s): drawn[standings == s] for s in np.flatnonzero(np.bincount(standings))}


def _deals(seats: Sequence[Array]) -> int:
    """The ways to give each seat one of its hands, with no card in two."""
    first, *rest = seats
    if not all(map(len, seats)):
        return 0
    if len(rest) == 1:
        return _apart(first, rest[0], np.full(len(first), len(rest[0])))
    return sum(_deals([drawn[drawn & taken == 0] for drawn in rest]) for taken in first.tolist())


@kernel
def _apart(xs: Array, ys: Array, reach: Array) -> int:
    """How many pairs of xs[i] and one of ys[:reach[i]] share no card. `reach` never falls."""
    most = min(_cards(xs[0]), _cards(ys[0]))
    sizes, places = np.zeros((2, 1 << max(_cards(xs[0]), _cards(ys[0]))), np.uint64)
    top = int(np.log2(max(xs.max(), ys.max()) + 0.5)) + 2
    holding = np.zeros((most + 1, np.int64(CHOOSE[: most + 1, top].max())), np.int32)
    added = pairs = 0
    for i in range(len(xs)):
        for y in ys[added : reach[i]]:
            for s in range(_subsets(y, most, sizes, places)):
                holding[sizes[s], places[s]] += 1
        added = reach[i]
        for s in range(_subsets(xs[i], most, sizes, places)):
            count = holding[sizes[s], places[s]]
            pairs += -count if sizes[s] & 1 else count
    return pairs


@kernel
def _cards(mask: int) -> int:
    return sum([mask >> bit & 1 for bit in range(52)])


@kernel
def _subsets(mask: int, most: int, sizes: Array, places: Array) -> int:
    """List the size and place of each subset of up to `most` cards, and say how many there are."""
    count = 1
    while mask:
        card = trailing_zeros(mask)
        mask &= mask - 1
        for s in range(count):
            if sizes[s] < most:
                sizes[count] = sizes[s] + np.uint64(1)
                places[count] = places[s] + CHOOSE[sizes[count], card]
                count += 1
    return count
