"""Several players, whose gains correlate because they share the banker's hand and the deck."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from cardlab.draws import State
from cardlab.kernels import Array
from cardlab.runs import run_each
from cardlab.showdown import dealer, overlaps, sampled, stocks
from cardlab.showdown.ranking import strength
from cardlab.stakes.merging import Merged
from cardlab.stakes.wagers import Wager

MOST_WORK = 3 * 10**8  # subsets visited for a covariance: about two seconds
START_OF_PASS = 20_000  # in the same units
HANDS_IN_A_CHUNK = 2**19


def covariance(wager: Wager) -> Fraction | None:
    """That of two players' chips in one round, or None if it is too much work to count."""
    table, plays = wager.table, wager.play_of_hand
    marks = table.scores.astype(np.int64) * len(wager.plays) + plays if wager.has_banker else plays
    merged = Merged.by(table, marks)
    different = stocks.count(merged.stock, table.hand_size)
    passes = different if wager.has_banker else 1
    if passes * ((2 * different << table.hand_size) + START_OF_PASS) > MOST_WORK:
        return None
    hands, scores, plays = merged.hands, table.scores[merged.examples], plays[merged.examples]
    chips = wager.chips - wager.chips.min()  # weights cannot be negative
    if wager.has_banker:
        bankers = zip(stocks.ways(merged.stock, hands).tolist(), hands, scores, strict=True)
    else:
        bankers = zip([1], [hands[:0]], [scores], strict=True)
    products = 0
    for ways, cards, theirs in bankers:
        left = stocks.less(merged.stock, cards)
        dealt = stocks.ways(left, hands)
        rows = np.flatnonzero(dealt)
        won = chips[wager.settled(plays, scores, theirs)[rows]]
        reach = np.full(len(rows), len(rows))
        beside = overlaps.beside(left, merged.below, hands[rows], hands[rows], won, reach)
        products += ways * overlaps.total(beside, dealt[rows], won)
    pairs = sum(wager.ways)
    last_seat = len(table.deck) - table.hand_size * (2 if wager.has_banker else 1)
    mean = Fraction(np.dot(np.array(wager.ways, object), chips[:-1]), pairs)
    return Fraction(products, pairs * math.comb(last_seat, table.hand_size)) - mean**2


class Tally(NamedTuple):
    """The banker's chips, counted over some nights."""

    rounds: Counter[int]  # gained in one round
    nights: Counter[int]  # gained by the end
    depths: Counter[int]  # lost at the worst moment

    def joined(self, other: "Tally") -> "Tally":
        return Tally(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


def tallies(
    wager: Wager, players: Sequence[int], rounds: int, nights: int, seed: int
) -> list[Tally]:
    """A tally for each number of players, with a fresh shuffle before every round."""
    chunk = max(1, HANDS_IN_A_CHUNK // (4 * rounds))
    work = partial(_nights, wager, rounds)
    return run_each(
        work, players, trials=nights, chunk=chunk, seed=seed, label="nights", merge=Tally.joined
    )


def _nights(wager: Wager, rounds: int, state: State, nights: int, players: int) -> Tally:
    """Chips are held as floats, which are exact up to 2**53 and cannot overflow."""
    layout = dealer.fresh(wager.table, players + 1 if wager.has_banker else players)
    chips = wager.chips.astype(float)
    gains = np.zeros(nights * rounds)
    for start in range(0, len(gains), sampled.AT_ONCE):
        part = gains[start : start + sampled.AT_ONCE]
        plays, scores = _dealt(wager, layout, state, len(part))
        for seat in range(players):
            theirs = scores[-1 if wager.has_banker else seat]
            part -= chips[wager.settled(plays[seat], scores[seat], theirs)]
    running = gains.reshape(nights, rounds).cumsum(axis=1)
    return Tally(*map(_counted, (gains, running[:, -1], -running.min(axis=1, initial=0))))


def _dealt(wager: Wager, layout: dealer.Layout, state: State, deals: int) -> tuple[Array, Array]:
    """The play and the score at each seat. Only a choice needs a look at the very cards."""
    table = wager.table
    if not wager.has_choices:
        scores = dealer.deal(state, deals, layout)
        return wager.first_plays[strength(scores)], scores
    cards = table.row(table.deck)[::-1][
        dealer.draw(state, layout.deck, layout.known, layout.hidden, deals)
    ]
    places = np.array([table.places(cards[rows].T) for rows in layout.seats])
    return wager.play_of_hand[places], table.scores[places]


def _counted(chips: Array) -> Counter[int]:
    different, counts = np.unique(chips, return_counts=True)
    return Counter(dict(zip(map(int, different.tolist()), counts.tolist(), strict=True)))
