"""Sampled odds: a compiled dealer that knows a game only by its table of scores."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import nan, perm
from typing import Any

import numpy as np

from cardlab.cards import Hand
from cardlab.draws import State, Word, fair_word, high_word, kernel
from cardlab.results import Estimate, Odds, proportion, rate, ratio_variance
from cardlab.runs import run, run_each
from cardlab.showdown.ranking import best
from cardlab.showdown.table import Ints, Table, place

CHUNK = 2**19
BATCHES = 256  # in a chunk. Hands of one deal depend on one another; batches of deals do not.


@kernel
def draw(state: State, stock: Ints, left: Word, count: int, orders: Word) -> Any:
    """`count` cards from the first `left` of the stock, which they can leave in `orders` ways.

    They are swapped to the end of those, as in Fisher and Yates's shuffle.
    """
    word, cards = fair_word(state, orders), 0
    for _ in range(count):
        pick = high_word(word, left)
        word *= left
        left -= Word(1)
        card = stock[pick]
        stock[pick], stock[left] = stock[left], card
        cards |= card
    return cards


def _plan(cards: int, needs: Sequence[int]) -> Ints:
    """For each seat in turn: the cards left, the ways to draw its own in order, and their number."""
    lefts = [cards - sum(needs[:seat]) for seat in range(len(needs))]
    return np.array([lefts, list(map(perm, lefts, needs)), needs], np.uint64)


@kernel
def _deal_tables(
    state: State,
    deals: int,
    plan: Ints,
    slots: Any,
    stock: Ints,
    scores: Ints,
    groups: Ints,
    count: int,
) -> Ints:
    """For each of `count` groups of strengths: pots won (x), hands dealt (y), and xx, xy and yy by batch.

    The hand size is the length of the tuple `slots`, so that the compiler unrolls its loops.
    """
    sums = np.zeros((5, count), np.int64)
    won, dealt = np.zeros(count, np.int64), np.zeros(count, np.int64)
    table = np.zeros(plan.shape[1], np.int64)
    for batch in range(BATCHES):
        for _ in range(batch, deals, BATCHES):
            for seat in range(len(table)):
                cards = draw(state, stock, plan[0, seat], len(slots), plan[1, seat])
                table[seat] = scores[place(cards, len(slots))]
            for score in table:
                dealt[groups[Word(score >> 2)]] += 1
            won[groups[Word(best(table) >> 2)]] += 1
        for group in range(len(won)):
            x, y = won[group], dealt[group]
            for row, value in enumerate((x, y, x * x, x * y, y * y)):
                sums[row, group] += value
            won[group] = dealt[group] = 0
    return sums


def _tables_chunk(
    stock: Ints, size: int, lookups: tuple[Ints, Ints, int], state: State, deals: int, players: int
) -> Ints:
    plan, slots = _plan(len(stock), [size] * players), (0,) * size
    return _deal_tables(state, deals, plan, slots, stock.copy(), *lookups).astype(object)


def tallies(
    table: Table, groups: Ints, count: int, players: Sequence[int], deals: int, seed: int
) -> list[Ints]:
    """The sums of `_deal_tables` at each table size; `groups` gives each strength's group."""
    lookups = table.scores, groups.astype(np.uint32), count
    work = partial(_tables_chunk, table.stock(), table.hand_size, lookups)
    return run_each(work, players, trials=deals, chunk=CHUNK, seed=seed, label="deals")


def win_rate(sums: Sequence[int], deals: int, seed: int) -> Estimate:
    """Pots won for each hand dealt, from one group's tallies."""
    won, dealt, xx, xy, yy = sums
    if not dealt:
        return Estimate(nan, 0, 1, deals, seed)
    batches = deals // CHUNK * BATCHES + min(deals % CHUNK, BATCHES)
    return rate(won / dealt, ratio_variance(won, dealt, xx, xy, yy, batches), dealt, deals, seed)


@kernel
def _deal_round(
    state: State, deals: int, plan: Ints, size: int, held: Ints, stock: Ints, scores: Ints
) -> Ints:
    """Deals by the number who share the pot with the first seat, or 0 if it loses."""
    ways, table = np.zeros(len(held) + 1, np.int64), np.zeros(len(held), np.int64)
    for _ in range(deals):
        for seat in range(len(table)):
            cards = draw(state, stock, plan[0, seat], np.int64(plan[2, seat]), plan[1, seat])
            table[seat] = scores[place(held[seat] | cards, size)]
        top, sharers = best(table), 0
        for score in table:
            sharers += score == top
        ways[sharers * (table[0] == top)] += 1
    return ways


def _odds_chunk(
    plan: Ints, size: int, held: Ints, stock: Ints, scores: Ints, state: State, deals: int
) -> Ints:
    return _deal_round(state, deals, plan, size, held, stock.copy(), scores).astype(object)


def odds(table: Table, hands: Sequence[Hand], stock: Ints, deals: int, seed: int) -> Odds:
    """The first hand's odds, from random ways to fill every hand."""
    held = np.array([table.mask(cards) for cards in hands], np.int64)
    plan = _plan(len(stock), [table.hand_size - len(cards) for cards in hands])
    work = partial(_odds_chunk, plan, table.hand_size, held, stock, table.scores)
    lost, *ways = run(work, trials=deals, chunk=CHUNK, seed=seed, label="deals")
    share, square = (
        sum(Fraction(count, k**power * deals) for k, count in enumerate(ways, start=1))
        for power in (1, 2)
    )
    win, tie, lose = (proportion(count, deals, seed) for count in (ways[0], sum(ways[1:]), lost))
    variance = float(square - share**2) / deals
    return Odds(win, tie, lose, rate(float(share), variance, deals, deals, seed))
