"""Sampled odds: a compiled dealer that knows a game only by its table of scores.

It deals a batch of tables at once. Arrays have a column for each deal, and every inner loop runs
along a row, where the processor can take many columns in one instruction.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import count
from math import nan
from typing import Any

import numpy as np

from cardlab.cards import Hand
from cardlab.draws import State, Word, fair_word, high_word
from cardlab.estimates import Estimate, Sums, proportion, rate
from cardlab.kernels import Array, kernel
from cardlab.runs import run, run_each
from cardlab.showdown.odds import Odds
from cardlab.showdown.ranking import best
from cardlab.showdown.table import CHOOSE, Table

CHUNK, BATCH = 2**19, 1024  # deals


@kernel
def draw(state: State, deck: int, known: Array, rows: int, deals: int) -> Array:
    """Rows of card numbers: the `known` cards, highest first, then fair draws from the rest.

    Each draw is first a place among the cards left. Putting the earlier cards back, last first,
    moves it up past each one that is not above it, and so turns it into a card.
    """
    cards = np.empty((rows, (deals + 7) // 8 * 8), np.uint8)
    for row in range(len(known)):
        cards[row] = known[row]
    for row in range(len(known), rows):
        left, drawn = Word(deck - row), cards[row]
        outcomes = Word((deck - row) ** 8)  # one word makes eight draws
        for eighth in range(len(drawn) // 8):
            word = fair_word(state, outcomes)
            for i in range(8):
                drawn[Word(8 * eighth + i)] = high_word(word, left)
                word *= left
    for earlier in range(rows - 2, -1, -1):
        for later in range(max(earlier + 1, len(known)), rows):
            for i in range(cards.shape[1]):
                cards[Word(later), i] += cards[Word(later), i] >= cards[Word(earlier), i]
    return cards


@kernel
def _choose(card: Any, k: int) -> Any:
    """A binomial coefficient; the first two are quicker to work out than to look up."""
    if k == 1:
        return np.uint32(card)
    if k == 2:
        return np.uint32(np.uint16(card * (card - np.uint8(1))) >> 1)
    return np.uint32(CHOOSE[k, card])


@kernel
def _deal(state: State, deals: int, deck: int, known: Array, seats: Array, scores: Array) -> Array:
    """The score at each seat in each deal. `seats` has the rows of `draw` that make each hand."""
    cards = draw(state, deck, known, max(seats.max() + 1, len(known)), deals)
    table = np.zeros((len(seats), deals), np.uint32)
    for seat, rows in enumerate(seats):
        places = table[seat]
        for k in range(len(rows)):
            lowest = cards[rows[k]]
            for row in rows[k + 1 :]:  # a selection sort
                other = cards[row]
                for i in range(deals):
                    lowest[i], other[i] = min(lowest[i], other[i]), max(lowest[i], other[i])
            for i in range(deals):
                places[i] += _choose(lowest[i], k + 1)
        for i in range(deals):
            places[i] = scores[places[i]]
    return table


def _setting(table: Table, hands: Sequence[Hand], stock: Array) -> tuple[int, Array, Array, Array]:
    """The last four arguments of `_deal`."""
    known = table.hand(~int(stock.sum()))
    fresh = count(len(known))
    seats = [
        [*map(known.index, held), *(next(fresh) for _ in range(table.hand_size - len(held)))]
        for held in hands
    ]
    numbers = np.array([table.numbers[card] for card in known], np.uint8)
    return len(table.deck), numbers, np.array(seats, np.int64), table.scores


@kernel
def _tally(state: State, deals: int, setting: Any, groups: Array, width: int) -> Array:
    """For each of `width` groups: pots won (x), hands dealt (y), xx, xy, yy and batches.

    Hands of one deal depend on one another, but batches do not, so products are summed by batch.
    """
    sums = np.zeros((6, width), np.int64)
    batch = max(1, min(BATCH, deals // 256))
    for start in range(0, deals, batch):
        table = _deal(state, min(batch, deals - start), *setting)
        won, dealt = np.zeros(width, np.int64), np.zeros(width, np.int64)
        for score in best(table):
            won[groups[Word(score >> 2)]] += 1
        for score in table.ravel():
            dealt[groups[Word(score >> 2)]] += 1
        for group in range(width):
            x, y = won[group], dealt[group]
            for row, value in enumerate((x, y, x * x, x * y, y * y, 1)):
                sums[row, group] += value
    return sums


def _tally_chunk(
    setting: Any, groups: Array, width: int, state: State, deals: int, n: int
) -> Array:
    deck, known, seats, scores = setting
    return _tally(state, deals, (deck, known, seats[:n], scores), groups, width).astype(object)


def tallies(
    table: Table, groups: Array, width: int, players: Sequence[int], deals: int, seed: int
) -> list[Array]:
    """The sums of `_tally` at each table size; `groups` gives each strength's group."""
    setting = _setting(table, [Hand()] * max(players), table.stock())
    work = partial(_tally_chunk, setting, groups.astype(np.uint32), width)
    return run_each(work, players, trials=deals, chunk=CHUNK, seed=seed, label="deals")


def win_rate(sums: Sequence[int], deals: int, seed: int) -> Estimate:
    """Pots won for each hand dealt, from one group's tallies."""
    won, dealt = sums[:2]
    if not dealt:
        return Estimate(nan, 0, 1, deals, seed)
    return rate(won / dealt, Sums(*sums).variance, dealt, deals, seed)


@kernel
def _sharers(state: State, deals: int, setting: Any) -> Array:
    """Deals by the number who share the pot with the first seat, or 0 if it loses."""
    ways = np.zeros(len(setting[2]) + 1, np.int64)
    for start in range(0, deals, BATCH):
        table = _deal(state, min(BATCH, deals - start), *setting)
        for i, top in enumerate(best(table)):
            sharers = 0
            for seat in range(len(table)):
                sharers += table[seat, i] == top
            ways[sharers * (table[0, i] == top)] += 1
    return ways


def _odds_chunk(setting: Any, state: State, deals: int) -> Array:
    return _sharers(state, deals, setting).astype(object)


def odds(table: Table, hands: Sequence[Hand], stock: Array, deals: int, seed: int) -> Odds:
    """The first hand's odds, from random ways to fill every hand."""
    work = partial(_odds_chunk, _setting(table, hands, stock))
    lost, *ways = run(work, trials=deals, chunk=CHUNK, seed=seed, label="deals")
    share, square = (
        sum(Fraction(times, k**power * deals) for k, times in enumerate(ways, start=1))
        for power in (1, 2)
    )
    win, tie, lose = (proportion(times, deals, seed) for times in (ways[0], sum(ways[1:]), lost))
    variance = float(square - share**2) / deals
    return Odds(win, tie, lose, rate(float(share), variance, deals, deals, seed))


def _disputes_chunk(settings: Sequence[Any], state: State, deals: int) -> int:
    tables = (_deal(state.copy(), deals, *setting) for setting in settings)  # of the same cards
    one, other = (table == best(table) for table in tables)
    return int((one != other).any(axis=0).sum())


def disputes(tables: Sequence[Table], players: int, deals: int, seed: int) -> Estimate:
    """The share of deals in which two rankings of one deck name different winners."""
    settings = [_setting(table, [Hand()] * players, table.stock()) for table in tables]
    work = partial(_disputes_chunk, settings)
    return proportion(run(work, trials=deals, chunk=2**16, seed=seed, label="deals"), deals, seed)
