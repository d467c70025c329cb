"""The score of every possible hand, in one integer array. All else reads this table."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.cards import Card, Hand
from cardlab.showdown import stocks, trees
from cardlab.showdown.ranking import Rank, strength


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """A game as numbers. `stocks` explains a stock, a hand as a row, and its ways and place."""

    deck: Hand  # lowest first, with every copy
    hand_size: int
    scores: Array  # of each hand, by place
    ranks: list[Rank]  # of each strength

    @cached_property
    def cards(self) -> list[Card]:
        """The different cards, by number."""
        return list(Counter(self.deck))

    @cached_property
    def numbers(self) -> dict[Card, int]:
        return {card: number for number, card in enumerate(self.cards)}

    @cached_property
    def stock(self) -> Array:
        """The whole deck."""
        return np.array(list(Counter(self.deck).values()), np.int64)

    @cached_property
    def below(self) -> Array:
        return stocks.counts_below(self.stock, self.hand_size)

    @cached_property
    def hands(self) -> Array:
        """Each hand's cards, by place."""
        return stocks.listed(self.stock, self.hand_size)

    @cached_property
    def categories(self) -> Array:
        """Each strength's category."""
        return np.array([rank[0] for rank in self.ranks], np.int64)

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

    def row(self, cards: Iterable[Card]) -> Array:
        """Cards as their numbers, highest first."""
        return np.array(sorted((self.numbers[card] for card in cards), reverse=True), np.uint8)

    def hand(self, row: Array) -> Hand:
        return Hand([self.cards[number] for number in row.tolist()])

    def place(self, cards: Iterable[Card]) -> int:
        """`stocks.place` for one hand, which is too small a job to wait for the compiler."""
        rising = enumerate(sorted(self.numbers[card] for card in cards), start=1)
        return sum(self.below.item(position, number) for position, number in rising)

    def score(self, cards: Iterable[Card]) -> int:
        return int(self.scores[self.place(cards)])

    def places(self, hands: Array) -> Array:
        """The place of each row of card numbers, sorted or not, that the deck can deal."""
        return stocks.places(self.below, np.ascontiguousarray(hands, np.uint8))

    def completions(self, held: Array, stock: Array) -> tuple[Array, Array]:
        """Every way to fill a hand from a stock: the cards drawn, and the place of the result."""
        if np.array_equal(stock, self.stock):
            return self.hands, np.arange(len(self.hands))
        drawn = stocks.listed(stock, self.hand_size - len(held))
        return drawn, self.places(stocks.joined(held, drawn))
