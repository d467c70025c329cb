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
from cardlab.stakes.meetings import START_OF_PASS
from cardlab.stakes.merging import Merged
from cardlab.stakes.nights import Nights
from cardlab.stakes.wagers import Wager

MOST_WORK = 3 * 10**8  # subsets visited for a covariance: about two seconds
ROUNDS_IN_A_CHUNK = 2**17  # about 50 ms of dealing, which is what `runs` asks for


def covariance(wager: Wager) -> Fraction | None:
    """That of two players' chips in one round, or None if it cannot be counted quickly."""
    if wager.meetings.up or not wager.sees_all:
        return None
    table, choices = wager.table, wager.ever_chosen.argmax(axis=0)
    told_apart = table.scores if wager.has_banker else wager.meetings.kinds[table.strengths]
    marks = told_apart.astype(np.int64) * wager.most_choices + choices
    merged = Merged.by(table, marks)
    different = stocks.count(merged.stock, table.hand_size)
    passes = different if wager.has_banker else 1
    if passes * ((2 * different << table.hand_size) + START_OF_PASS) > MOST_WORK:
        return None
    hands, scores, choices = merged.hands, table.scores[merged.examples], choices[merged.examples]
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
        won = chips[wager.settled(choices, scores, theirs)[rows]]
        reach = np.full(len(rows), len(rows))
        beside = card_removal.beside(left, merged.below, hands[rows], hands[rows], won, reach)
        products += ways * card_removal.total(beside, dealt[rows], won)
    pairs = wager.ways.total()
    last_seat = len(table.deck) - table.hand_size * (2 if wager.has_banker else 1)
    mean = Fraction(chips[:-1] @ [wager.ways[case] for case in wager.gains], pairs)
    return Fraction(products, pairs * math.comb(last_seat, table.hand_size)) - mean**2


def tallies(
    wager: Wager, players: Sequence[int], rounds: int, nights: int, seed: int
) -> list[Nights]:
    """The banker's nights against each number of players, with a shuffle before every round."""
    chunk = max(1, ROUNDS_IN_A_CHUNK // rounds)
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
        choices, scores = _dealt(wager, seating, state, len(part))
        for seat in range(players):
            theirs = scores[-1 if wager.has_banker else seat]
            part -= chips[wager.settled(choices[seat], scores[seat], theirs)]
    running = gains.reshape(nights, rounds).cumsum(axis=1)
    return Nights.of(running[:, -1], -running.min(axis=1, initial=0), gains)


def _dealt(wager: Wager, seating: dealer.Seating, state: State, deals: int) -> tuple[Array, Array]:
    """The choice and the score at each seat. Only a choice needs a look at the very cards."""
    table = wager.table
    if wager.most_choices == 1:
        return np.zeros(len(seating.seats), int), dealer.deal(state, deals, seating)
    positions = dealer.draw(state, seating.deck, seating.known, seating.hidden, deals)
    hands = [table.row(table.deck)[::-1][positions[rows]].T for rows in seating.seats]
    choices = [wager.choices(cards, hands[-1][:, : wager.meetings.up]) for cards in hands[:-1]]
    return np.array(choices), table.scores[[table.places(cards) for cards in hands]]
