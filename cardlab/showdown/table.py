"""The score of every possible hand, in one integer array.

Cards are numbered in deck order, lowest first, and a set of cards is a mask with a bit for each.
A hand's place in the array is its place among all masks of that many bits.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, cmp_to_key
from itertools import combinations, islice, pairwise
from math import comb
from numbers import Integral
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from cardlab.cards import Card, Hand
from cardlab.kernels import Array, kernel
from cardlab.progress import progress
from cardlab.showdown.ranking import Rank, Ranking

MOST_HANDS = 3_000_000
CHOOSE = np.array([[comb(card, k) for card in range(54)] for k in range(13)], np.uint64)


@dataclass(frozen=True, eq=False)
class Table:
    deck: Hand
    hand_size: int
    scores: Array  # of every hand
    ranks: list[Rank]  # of every strength
    categories: Array  # of every strength

    @cached_property
    def numbers(self) -> dict[Card, int]:
        return {card: number for number, card in enumerate(self.deck)}

    def mask(self, cards: Sequence[Card]) -> int:
        return sum(1 << self.numbers[card] for card in cards)

    def hand(self, mask: int) -> Hand:
        """The cards of a mask, highest first."""
        return Hand([card for bit, card in enumerate(self.deck) if mask >> bit & 1][::-1])

    def score(self, cards: Sequence[Card]) -> int:
        bits = sorted(self.numbers[card] for card in cards)
        return int(self.scores[sum(comb(bit, k) for k, bit in enumerate(bits, start=1))])

    def stock(self, gone: Sequence[Card] = ()) -> Array:
        """The mask of each card still to be dealt."""
        cards: Array = 1 << np.arange(len(self.deck), dtype=np.int64)
        return cards.compress(cards & self.mask(gone) == 0)

    def completions(self, held: Sequence[Card], stock: Array) -> tuple[Array, Array]:
        """Every way to fill a hand from the stock: the cards drawn, and the score they make."""
        need = self.hand_size - len(held)
        drawn = np.zeros(1, np.int64)
        for k in range(need):
            tops = enumerate(stock[: len(stock) - need + k + 1])
            drawn = np.concatenate([drawn[: comb(under, k)] | top for under, top in tops])
        if need == self.hand_size and len(stock) == len(self.deck):
            return drawn, self.scores
        return drawn, self.scores[_places(drawn | self.mask(held), self.hand_size)]


@kernel
def _places(masks: Array, hand_size: int) -> Array:
    places = np.zeros(len(masks), np.uint32)
    for i, mask in enumerate(masks):
        for k in range(1, hand_size + 1):
            places[i] += CHOOSE[k, trailing_zeros(mask)]
            mask &= mask - 1
    return places


def build(deck: Hand, hand_size: int, ranking: Ranking, categories: int) -> Table:
    """Call `rank` once for each hand."""
    total = comb(len(deck), hand_size)
    if total > MOST_HANDS:
        raise ValueError(
            f"{hand_size} cards from {len(deck)} make {total:,} hands, and the limit is "
            f"{MOST_HANDS:,} (3 million); use a smaller deck or hand"
        )
    numbers: dict[Rank, int] = {}  # each rank, numbered as it is met
    met: list[int] = []
    hands, rank = combinations(deck[::-1], hand_size), ranking.rank  # from the last place down
    with progress("hands", total) as bar:
        for done in range(0, total, 2000):
            try:
                for cards in islice(hands, 2000):
                    found = rank(cards)
                    try:
                        met.append(numbers[found])
                    except (KeyError, TypeError):
                        met.append(numbers.setdefault(_usable(found, categories), len(numbers)))
            except Exception as error:
                cause = f"{type(error).__name__}: {error}"
                raise ValueError(f"rank failed on the hand {Hand(cards)}: {cause}") from error
            bar.update(len(met) - done)

    def example(found: Rank) -> str:
        hands = islice(combinations(deck[::-1], hand_size), met.index(numbers[found]), None)
        return f"{found!r} for {Hand(next(hands))}"

    ranks = _in_order(list(numbers), example)
    scores = np.empty(len(ranks), np.uint16 if len(ranks) <= 2**14 else np.uint32)
    scores[[numbers[r] for r in ranks]] = [s << 2 | ranking.role(r) for s, r in enumerate(ranks)]
    return Table(deck, hand_size, scores[met[::-1]], ranks, np.array([r[0] for r in ranks], int))


def _usable(found: object, categories: int) -> Rank:
    if not (isinstance(found, tuple) and found and isinstance(found[0], Integral | np.bool_)):
        raise TypeError(f"it returned {found!r}, not a tuple that starts with a category's number")
    if not 0 <= int(found[0]) < categories:
        raise IndexError(f"it returned {found!r}, but categories run from 0 to {categories - 1}")
    return _frozen(found)


def _frozen(parts: Sequence[Any]) -> Rank:
    """A rank with tuples for any lists in it, such as those that `sorted` returns."""
    return tuple([_frozen(part) if isinstance(part, list | tuple) else part for part in parts])


def _in_order(ranks: list[Rank], example: Any) -> list[Rank]:
    """Sorted ranks, or an error that names two which have no order, as with None, NaN or sets."""

    def check(a: Rank, b: Rank) -> int:
        try:
            if (a < b) != (b < a):
                return -1 if a < b else 1
        except TypeError:
            pass
        raise ValueError(f"rank gave {example(a)} and {example(b)}, and neither is the greater")

    try:
        ordered = sorted(ranks)
    except TypeError:
        ordered = sorted(ranks, key=cmp_to_key(check))
    for weaker, stronger in pairwise(ordered):
        check(weaker, stronger)
    return ordered
