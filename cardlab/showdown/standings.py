"""The win rate of every kind of hand at every table size, from one run of full tables.

A hand that beats `b` of the other `m` hands of a deal beats `k` of them, drawn at random, with
chance C(b, k) / C(m, k). So each deal speaks for all the smaller tables inside it, with far less
noise than one such table would have. Ties go by seat, which on average splits the pot.
"""

from dataclasses import dataclass
from functools import cache, partial
from math import comb

import numpy as np

from cardlab._engine.draws import State
from cardlab._engine.kernels import Array, kernel
from cardlab._engine.runs import MOST_TRIALS, run
from cardlab._input.numbers import whole
from cardlab.cards import Hand
from cardlab.showdown import dealer, trees
from cardlab.showdown.ranking import ROLES, best, strength
from cardlab.showdown.table import ScoreTable

MOST_SEATS = 26
MOST_KINDS = 3000  # that are told apart by their cards' ranks, as well as by their strength
RAREST_ROW = 1 / 6000  # of all hands; a rarer one would be dealt too seldom
BATCHES, LARGEST_BATCH = 64, 2**14
Z = 2.0  # standard errors for 95%, when the variance comes from about 60 batches


@dataclass(frozen=True, eq=False)
class Standings:
    """`tree` leads from a hand to its *kind*. Rare kinds share a row with their neighbours.

    `rate`, `low` and `high` have a column for each table size, from 2 to `seats`.
    """

    tree: trees.Tree
    rows: Array  # of each kind
    categories: Array  # of each row
    hands: Array  # the number of different hands in each row
    rate: Array
    low: Array
    high: Array
    seats: int
    deals: int
    seed: int

    def row(self, table: ScoreTable, hand: Hand) -> int:
        here = self.tree.root
        for card in sorted(hand, reverse=True):
            here = int(self.tree.branches[here + table.deck.index(card)])
        return int(self.rows[here])


def standings(table: ScoreTable, players: int, deals: int, seed: int) -> Standings:
    """Each row's mean share of the pot, at tables of up to `players`, with its 95% interval."""
    seats = min(players, MOST_SEATS)
    deals = whole("deals", deals, 1000, MOST_TRIALS)
    kinds, scores = _kinds(table)
    ways = np.bincount(kinds, table.ways)
    categories = table.categories[strength(scores)]
    rows = _pooled(ways / ways.sum(), categories)
    tree = trees.grown(table.hands, kinds, table.stock)
    seating = dealer.fresh(table, seats)._replace(tree=tree)
    work = partial(_batch, seating, scores, rows)
    batch = min(LARGEST_BATCH, deals // BATCHES)
    sums = run(work, trials=deals, chunk=batch, seed=seed, label="deals")
    firsts = np.unique(rows, return_index=True)[1]
    hands = np.bincount(rows[kinds])
    return Standings(tree, rows, categories[firsts], hands, *_rates(sums), seats, deals, seed)


def _kinds(table: ScoreTable) -> tuple[Array, Array]:
    """Each hand's kind, weakest first, and each kind's score.

    Equal hands of other ranks leave other cards to the opponents, so they are told apart if
    there is room.
    """
    ranks = np.array([card.rank for card in table.cards], np.int64)
    keys = table.scores.astype(np.int64)
    for column in table.hands.T:
        keys = np.unique(keys * 16 + ranks[column], return_inverse=True)[1]
        if keys.max() >= MOST_KINDS:
            keys = strength(table.scores).astype(np.int64)
            break
    scores = np.empty(keys.max() + 1, np.uint32)
    scores[keys] = table.scores
    return keys, scores


def _pooled(chances: Array, categories: Array) -> Array:
    """Each kind's row. A row ends once it is common enough, or with its category.

    >>> _pooled(np.array([0.5, 1e-4, 1e-4, 1e-4, 0.5]), np.array([0, 0, 0, 0, 1])).tolist()
    [0, 1, 1, 2, 3]
    """
    rows = np.zeros(len(chances), np.uint32)
    held = chances[0]
    for kind in range(1, len(chances)):
        starts = held >= RAREST_ROW or categories[kind] != categories[kind - 1]
        rows[kind] = rows[kind - 1] + 1 if starts else rows[kind - 1]
        held = chances[kind] if starts else held + chances[kind]
    return rows


def _batch(seating: dealer.Seating, scores: Array, rows: Array, state: State, deals: int) -> Array:
    """By row and table size: pots won (x), hands dealt (y), xx, xy and yy."""
    kinds = dealer.deal(state, deals, seating)
    beating, knockouts = _beating(kinds, scores, rows)
    won = beating @ _chances(len(kinds))
    dealt = beating.sum(axis=1, keepdims=True)
    if knockouts.any():
        odd = kinds[:, knockouts]
        won += _won_in_turn(scores[odd], rows[odd], len(won))
        dealt += np.bincount(rows[odd].ravel(), minlength=len(won))[:, None]
    return np.array(np.broadcast_arrays(won, dealt, won * won, won * dealt, dealt * dealt))


@cache
def _chances(seats: int) -> Array:
    """The chance of winning, by the hands beaten at the full table and the opponents drawn."""
    opponents = range(1, seats)
    return np.array([[comb(b, k) / comb(seats - 1, k) for k in opponents] for b in range(seats)])


@kernel
def _beating(kinds: Array, scores: Array, rows: Array) -> tuple[Array, Array]:
    """Hands by row and by how many others they beat, and the deals left out for a knockout."""
    seats, deals = kinds.shape
    held, roles = np.empty((seats, deals), np.uint32), np.zeros(deals, np.uint32)
    for seat in range(seats):
        for deal in range(deals):
            held[seat, deal] = scores[kinds[seat, deal]]
            roles[deal] |= held[seat, deal]
    knockouts = roles & ROLES == ROLES
    counts = np.zeros((rows[-1] + 1, seats), np.int64)
    for seat in range(seats):
        mine, beaten = held[seat], np.zeros(deals, np.uint32)
        for other in range(seat):
            theirs = held[other]
            for deal in range(deals):
                beaten[deal] += theirs[deal] <= mine[deal]
        for other in range(seat + 1, seats):
            theirs = held[other]
            for deal in range(deals):
                beaten[deal] += theirs[deal] < mine[deal]
        for deal in range(deals):
            counts[rows[kinds[seat, deal]], beaten[deal]] += not knockouts[deal]
    return counts, knockouts


def _won_in_turn(scores: Array, rows: Array, count: int) -> Array:
    """Pots won where hands have no one order: each seat meets the next one, the next two, …"""
    tables = np.array([np.roll(scores, -step, axis=0).ravel() for step in range(len(scores))])
    won = []
    for players in range(2, len(scores) + 1):
        winners = tables[:players] == best(tables[:players])
        won.append(np.bincount(rows.ravel(), winners[0] / winners.sum(axis=0), count))
    return np.array(won).T


def _rates(sums: Array) -> tuple[Array, Array, Array]:
    """Rates, and Wilson's intervals with the variance that the batches showed."""
    won, dealt, won_squares, products, dealt_squares = sums
    size = np.maximum(dealt, 1)
    rate = won / size
    variance = np.maximum(won_squares - 2 * rate * products + rate**2 * dealt_squares, 0) / size**2
    doubt = Z**2 / size
    centre = (rate + doubt / 2) / (1 + doubt)
    reach = np.sqrt(Z**2 * variance + doubt**2 / 4) / (1 + doubt)
    low = np.where(dealt > 0, centre - reach, 0).clip(0, rate)
    high = np.where(dealt > 0, centre + reach, 1).clip(rate, 1)
    return rate, low, high
