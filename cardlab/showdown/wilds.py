"""Wild cards 癞子. Each stands for whichever ordinary card of the deck makes the best hand.

Trying every stand-in for every hand would call `rank` a billion times for poker with four wild
cards. Instead each hand that can be *made* is ranked once. The best for four cards and a wild one
is the best of 52 of those; the best for three cards and two wild ones is the best of 52 of these.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property, reduce
from typing import TypeAlias

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._input.cards import wild_text
from cardlab.cards import RANKS, Card, Cards, read_cards_or_ranks
from cardlab.showdown import stocks

Wild: TypeAlias = "Callable[[Card], object] | Cards | int | None"


def chosen(wild: Wild, deck: Sequence[Card]) -> frozenset[Card]:
    """The cards of a deck that pass a test, or that are named by rank or in full.

    >>> from cardlab import deck
    >>> sorted(chosen("twos A♠ joker", deck(jokers=2)))
    [2♦, 2♣, 2♥, 2♠, A♠, Joker]
    """
    if callable(wild):
        return frozenset(card for card in set(deck) if wild(card))
    found: set[Card] = set()
    for named in read_cards_or_ranks(wild_text(wild)):
        cards = {card for card in deck if card == named}
        if not cards:
            name = named if isinstance(named, Card) else RANKS[named]
            raise ValueError(f"{name} cannot be wild, because the deck has none")
        found |= cards
    return frozenset(found)


class StandIns:
    """The hands of ordinary cards that a deck with wild cards can make.

    `dealt` is the deck's own stock, and `natural` is that without its wild cards. `stock` has the
    most copies of each card that a made hand can hold: a wild card stands for any but a joker.
    """

    def __init__(
        self, cards: Sequence[Card], dealt: Array, hand_size: int, wild: Collection[Card]
    ) -> None:
        self.dealt, self.hand_size = dealt, hand_size
        self.is_wild = np.array([card in wild for card in cards])
        self.is_ordinary = np.array([not card.is_joker for card in cards])
        self.natural = np.where(self.is_wild, 0, dealt)
        self.most_wild = min(int(dealt[self.is_wild].sum()), hand_size)  # in one hand
        self.stock = self.natural + self.most_wild * self.is_ordinary

    @cached_property
    def hands(self) -> Array:
        """The made hands, which `rank` must be asked about."""
        return self._made(self.hand_size, self.most_wild)

    def best(self, strengths: Array) -> Array:
        """The best strength of each hand that is dealt, given that of each made hand."""
        below = stocks.counts_below(self.stock, self.hand_size)
        dealt = stocks.listed(self.dealt, self.hand_size)
        wilds_held = self.is_wild[dealt].sum(axis=1)
        found = np.empty(len(dealt), np.int64)
        made = self.hands
        for wilds in range(self.most_wild + 1):
            size = self.hand_size - wilds
            by_place = np.zeros(below[size, -1], np.int32)
            by_place[stocks.places(below, made)] = strengths
            these = dealt[wilds_held == wilds]
            naturals = these[~self.is_wild[these]].reshape(len(these), size)
            found[wilds_held == wilds] = by_place[stocks.places(below, naturals)]
            if wilds < self.most_wild:
                made = self._made(size - 1, self.most_wild - wilds - 1)
                strengths = self._with_one_more(made, by_place, below)
        return found

    def _made(self, size: int, wilds: int) -> Array:
        """The hands of a size that need at most so many wild cards."""
        hands = stocks.listed(self.stock, size)
        needed = (stocks.earlier_copies(hands) >= self.natural[hands]).sum(axis=1)
        made: Array = hands[needed <= wilds]
        return made

    def _with_one_more(self, hands: Array, by_place: Array, below: Array) -> Array:
        """The best that each short hand can do with one more ordinary card."""
        extras = np.flatnonzero(self.is_ordinary).astype(np.uint8)[:, None]
        longer = (stocks.places(below, stocks.joined(extra, hands)) for extra in extras)
        return reduce(np.maximum, (by_place[places] for places in longer))
