"""Deals for the compiled betting: fresh ones, or ones that fit what the players have done."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from cardlab._engine.draws import State, below, next_word, uniform
from cardlab._engine.kernels import Array, inner, kernel
from cardlab.betting.compiled import Record, beats, recorded
from cardlab.betting.rules import Spot
from cardlab.showdown import stocks
from cardlab.showdown.table import ScoreTable

MOST_TRIES = 2000  # for each deal, on average; at that rate advice takes about a minute


class Dealer(NamedTuple):
    """A game's hands, and what is known of them. The first seats in `order` have ranges.

    A narrow range gives a hand, which the stock may then lack. A broad one is dealt a hand, which
    it may then reject. Any failure starts the deal again, so that each deal has its due weight.
    """

    order: Array
    narrow: Array  # [seat in order, place]: running totals of the chances of holding each hand
    broad: Array  # [next seat in order, place]: the chance of keeping each hand
    results: Array  # of comparisons: the asker, the rival, and whether the asker won
    stock: Array
    cards: Array  # the whole deck, as card numbers
    firsts: Array  # where each card's copies start in it
    below: Array
    hands: Array
    scores: Array

    @classmethod
    def of(
        cls,
        table: ScoreTable,
        seats: int,
        ranges: Iterable[tuple[int, Array]] = (),
        results: Sequence[tuple[int, Any, bool]] = (),
    ) -> "Dealer":
        """A dealer for so many `seats`. Some have `ranges`: a seat, and a weight for each hand."""
        kept = {seat: weights / weights.max() for seat, weights in ranges}
        totals = {seat: np.cumsum(weights * table.ways) for seat, weights in kept.items()}
        narrow: list[int] = []
        for seat in sorted(kept, key=lambda seat: totals[seat][-1]):
            hands_left = math.comb(len(table.deck) - len(narrow) * table.hand_size, table.hand_size)
            if totals[seat][-1] < hands_left:  # so drawing from the range fails less often
                narrow.append(seat)
        broad = [seat for seat in kept if seat not in narrow]
        return cls(
            np.array([*narrow, *broad, *(seat for seat in range(seats) if seat not in kept)]),
            np.reshape([totals[seat] for seat in narrow], (-1, len(table.scores))),
            np.reshape([kept[seat] for seat in broad], (-1, len(table.scores))),
            np.array(results, np.int64).reshape(-1, 3),
            table.stock,
            np.repeat(np.arange(len(table.stock)), table.stock),
            np.cumsum(table.stock) - table.stock,
            table.below,
            table.hands,
            table.scores,
        )

    def dealt(self, state: State, spot: Spot, deals: int) -> tuple[Array, Array]:
        """Each seat's hand by place, and the luck, in so many `deals` for a `spot`."""
        tries = MOST_TRIES * max(deals, MOST_TRIES)
        places, luck = _deals(state, self, recorded(spot), deals, tries)
        if len(luck) < deals:
            raise ValueError(
                "no figure can be given: with these cards and comparisons, those players would "
                f"never have acted so, or in under 1 try in {MOST_TRIES:,}"
            )
        return places, luck


@kernel
def _deals(
    state: State, dealer: Dealer, spot: Record, deals: int, tries: int
) -> tuple[Array, Array]:
    places, luck = np.empty((deals, len(dealer.order)), np.int64), np.empty(deals, np.uint64)
    left, hand = np.empty_like(dealer.stock), np.empty(dealer.hands.shape[1], np.uint8)
    made = 0
    while made < deals and tries:
        tries -= 1
        if _try(state, dealer, spot, left, hand, places[made]):
            luck[made] = next_word(state)
            made += 1
    return places[:made], luck[:made]


@inner
def _try(
    state: State, dealer: Dealer, spot: Record, left: Array, hand: Array, places: Array
) -> bool:
    for card in range(len(left)):
        left[card] = dealer.stock[card]
    for turn, seat in enumerate(dealer.order):
        broad = turn - len(dealer.narrow)
        if broad < 0:
            place = _drawn(state, dealer, dealer.narrow[turn], left)
        else:
            place = _at_random(state, dealer, left, hand)
        is_tested = 0 <= broad < len(dealer.broad)
        if place < 0 or (is_tested and uniform(state) >= dealer.broad[broad, place]):
            return False
        places[seat], spot.score[seat] = place, dealer.scores[place]
    agrees = True
    for result in dealer.results:
        agrees &= beats(spot, result[0], result[1]) == result[2]
    return agrees


@inner
def _drawn(state: State, dealer: Dealer, totals: Array, left: Array) -> int:
    """Take a range's hand from what is `left`, or give -1 as often as its cards have gone."""
    place = int(np.searchsorted(totals, uniform(state) * totals[-1], side="right"))
    hand = dealer.hands[place]
    if below(state, stocks.ways_to_deal(dealer.stock, hand)) >= stocks.ways_to_deal(left, hand):
        return -1
    for card in hand:
        left[card] -= 1
    return place


@inner
def _at_random(state: State, dealer: Dealer, left: Array, hand: Array) -> int:
    """Take a random hand from what is `left`."""
    held = 0
    while held < len(hand):
        position = below(state, len(dealer.cards))
        card = dealer.cards[position]
        if position - dealer.firsts[card] < left[card]:
            left[card] -= 1
            hand[held] = card
            held += 1
    return stocks.place(dealer.below, hand)
