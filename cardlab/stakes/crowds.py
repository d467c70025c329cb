"""Several players, whose gains correlate because they share the banker's hand and the deck."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from cardlab._engine.draws import State
from cardlab._engine.kernels import Array
from cardlab._engine.runs import run_each
from cardlab.showdown import card_removal, dealer, sampled, stocks
from cardlab.showdown.ranking import strength
from cardlab.stakes.merging import Merged
from cardlab.stakes.nights import Nights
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
        beside = card_removal.beside(left, merged.below, hands[rows], hands[rows], won, reach)
        products += ways * card_removal.total(beside, dealt[rows], won)
    pairs = sum(wager.ways)
    last_seat = len(table.deck) - table.hand_size * (2 if wager.has_banker else 1)
    mean = Fraction(np.dot(np.array(wager.ways, object), chips[:-1]), pairs)
    return Fraction(products, pairs * math.comb(last_seat, table.hand_size)) - mean**2


def tallies(
    wager: Wager, players: Sequence[int], rounds: int, nights: int, seed: int
) -> list[Nights]:
    """The banker's nights against each number of players, with a shuffle before every round."""
    chunk = max(1, HANDS_IN_A_CHUNK // (4 * rounds))
    work = partial(_nights, wager, rounds)
    return run_each(
        work, players, trials=nights, chunk=chunk, seed=seed, label="nights", merge=Nights.add
    )


def _nights(wager: Wager, rounds: int, state: State, nights: int, players: int) -> Nights:
    """Chips are held as floats, which are exact up to 2**53 and cannot overflow."""
    seating = dealer.fresh(wager.table, players + 1 if wager.has_banker else players)
    chips = wager.chips.astype(float)
    gains = np.zeros(nights * rounds)
    for start in range(0, len(gains), sampled.AT_ONCE):
        part = gains[start : start + sampled.AT_ONCE]
        plays, scores = _dealt(wager, seating, state, len(part))
        for seat in range(players):
            theirs = scores[-1 if wager.has_banker else seat]
            part -= chips[wager.settled(plays[seat], scores[seat], theirs)]
    running = gains.reshape(nights, rounds).cumsum(axis=1)
    return Nights.of(running[:, -1], -running.min(axis=1, initial=0), gains)


def _dealt(wager: Wager, seating: dealer.Seating, state: State, deals: int) -> tuple[Array, Array]:
    """The play and the score at each seat. Only a choice needs a look at the very cards."""
    table = wager.table
    if not wager.has_choices:
        scores = dealer.deal(state, deals, seating)
        return wager.first_plays[strength(scores)], scores
    cards = table.row(table.deck)[::-1][
        dealer.draw(state, seating.deck, seating.known, seating.hidden, deals)
    ]
    places = np.array([table.places(cards[rows].T) for rows in seating.seats])
    return wager.play_of_hand[places], table.scores[places]
