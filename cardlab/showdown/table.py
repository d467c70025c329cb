"""The score of every possible hand, in one integer array. All else reads this table."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import getitem
from types import MappingProxyType
from typing import Any

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.cards import BIT, Card, Hand
from cardlab.showdown import stocks, trees
from cardlab.showdown.ranking import Rank, strength


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """A game as numbers. `stocks` explains a stock, a hand as a row, and its ways and place.

    Games are shared, so whatever this hands out is a copy or cannot be edited.
    """

    deck: Hand  # lowest first, with every copy
    hand_size: int
    scores: Array  # of each hand, by place
    ranks: tuple[Rank, ...]  # of each strength

    def __post_init__(self) -> None:
        stocks.read_only(self.scores)

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave out what is cached, which is large and quick to make again."""
        return ScoreTable, (self.deck, self.hand_size, self.scores, self.ranks)

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        """The different cards, by number."""
        return tuple(Counter(self.deck))

    @cached_property
    def numbers(self) -> Mapping[Card, int]:
        """Each different card's number."""
        return MappingProxyType({card: number for number, card in enumerate(self.cards)})

    @property
    def stock(self) -> Array:
        """The copies of each card in the whole deck."""
        return np.array(self._copies, np.int64)

    @cached_property
    def _copies(self) -> list[int]:
        return list(Counter(self.deck).values())

    @cached_property
    def below(self) -> Array:
        """`stocks.counts_below` for the whole deck."""
        return stocks.counts_below(self.stock, self.hand_size)

    @cached_property
    def hands(self) -> Array:
        """Each hand's cards, by place."""
        return stocks.read_only(stocks.listed(self.stock, self.hand_size))

    @cached_property
    def categories(self) -> Array:
        """Each strength's category."""
        return stocks.read_only(np.array([rank[0] for rank in self.ranks], np.int64))

    @cached_property
    def tree(self) -> trees.Tree:
        """The scores again, packed for the dealer."""
        return trees.grown(self.hands, self.scores, self.stock)

    @property
    def strengths(self) -> Array:
        """Each hand's strength, by place."""
        return strength(self.scores)

    @property
    def ways(self) -> Array:
        """The ways to deal each hand from the whole deck, by place."""
        return stocks.ways(self.stock, self.hands)

    def check_same_cards(self, other: "ScoreTable", what: str) -> None:
        """Refuse `what` has the `other` table, unless a place is the same hand in both."""
        if (other.deck, other.hand_size) != (self.deck, self.hand_size):
            raise ValueError(f"{what} must have the same deck and hand size as this game")

    def row(self, cards: Iterable[Card]) -> Array:
        """Cards as their numbers, highest first."""
        return np.array(sorted((self.numbers[card] for card in cards), reverse=True), np.uint8)

    def hand(self, row: Array) -> Hand:
        """A row of numbers as cards."""
        return Hand([self.cards[number] for number in row.tolist()])

    def place(self, cards: Iterable[Card]) -> int:
        """`stocks.place` for one hand, which is too small a job to wait for the compiler."""
        return sum(map(getitem, self._below_by_bit, sorted(map(BIT, cards))))

    @cached_property
    def _below_by_bit(self) -> list[dict[int, int]]:
        """`below` from one card up, keyed by `Card.bit`."""
        bits = [card.bit for card in self.cards]
        return [dict(zip(bits, row, strict=False)) for row in self.below[1:].tolist()]

    def score(self, cards: Iterable[Card]) -> int:
        """The score of one hand that the deck can deal."""
        return self.scores.item(self.place(cards))  # type: ignore[no-any-return]

    def places(self, hands: Array) -> Array:
        """The place of each row of card numbers, sorted or not, that the deck can deal."""
        return stocks.places(self.below, np.ascontiguousarray(hands, np.uint8))

    def completions(self, held: Array, stock: Array) -> tuple[Array, Array]:
        """Every way to fill a hand from a stock: the cards drawn, and the place of the result."""
        drawn = stocks.listed(stock, self.hand_size - len(held))
        return drawn, self.places(stocks.joined(held, drawn))
