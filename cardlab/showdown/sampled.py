"""Sampled odds, win rates and disputes: what is counted as the dealer deals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from functools import partial, reduce
from math import nan
from operator import add
from typing import Any

import numpy as np

from cardlab._engine.draws import State, Word
from cardlab._engine.kernels import Array, inner, kernel
from cardlab._engine.runs import run, run_each
from cardlab.estimates import Estimate, Sums, proportion, rate
from cardlab.showdown import dealer
from cardlab.showdown.odds import Odds, estimated, family_sums
from cardlab.showdown.ranking import ROLE_BITS, best
from cardlab.showdown.scenarios import Scenario
from cardlab.showdown.table import ScoreTable

AT_ONCE = 2**14  # deals whose scores are held together, few enough to stay in the cache
# A win rate's interval rests on batches: enough to judge their spread, and long enough to be quick.
LONGEST_BATCH, FEWEST_BATCHES = 1024, 256
UNIT = "deals"


def chunk(table: ScoreTable) -> int:
    """Deals that take about 50 ms at a full table."""
    return 2**19 if len(table.deck) <= 64 else 2**16


def scores(state: State, deals: int, seating: dealer.Seating) -> Iterator[Array]:
    """The scores of so many deals, a part at a time."""
    for start in range(0, deals, AT_ONCE):
        yield dealer.deal(state, min(AT_ONCE, deals - start), seating)


def tallies(
    table: ScoreTable, groups: Array, width: int, players: Sequence[int], deals: int, seed: int
) -> list[list[Sums]]:
    """[table size][group]: the pots won and hands dealt. `groups` gives each strength's group.

    Hands of one deal depend on one another, but batches do not, so products are summed by batch.
    """
    seating = dealer.fresh(table, max(players))
    work = partial(_tally_chunk, seating, groups.astype(np.uint32), width)
    found = run_each(work, players, trials=deals, chunk=chunk(table), seed=seed, label=UNIT)
    return [[Sums(*row) for row in rows] for rows in found]


def win_rate(sums: Sums, deals: int, seed: int) -> Estimate:
    """Pots won for each hand dealt."""
    if not sums.size:
        return Estimate(nan, 0, 1, deals, seed, ".2%", UNIT)
    return rate(sums.ratio, sums.variance, int(sums.size), deals, seed, UNIT)


def _tally_chunk(
    seating: dealer.Seating, groups: Array, width: int, state: State, deals: int, players: int
) -> Array:
    seats = seating.seats[:players]
    rows = np.zeros((width, len(fields(Sums))), np.int64)
    batch = max(1, min(LONGEST_BATCH, deals // FEWEST_BATCHES))
    for dealt in scores(state, deals, seating._replace(seats=seats, hidden=seats.size)):
        _add_to(rows, dealt, groups, batch)
    return rows.astype(object)


@kernel
def _add_to(rows: Array, scores: Array, groups: Array, batch: int) -> None:
    """Add `Sums.of` each batch to each group's row."""
    winning = best(scores)
    for start in range(0, len(winning), batch):
        pots, hands = np.zeros((2, len(rows)), np.int64)
        _count(pots, winning[start : start + batch], groups)
        for seat in range(len(scores)):
            _count(hands, scores[seat, start : start + batch], groups)
        for group in range(len(rows)):
            won, dealt = pots[group], hands[group]
            for field, part in enumerate((won, dealt, won * won, won * dealt, dealt * dealt, 1)):
                rows[group, field] += part


@inner
def _count(counts: Array, scores: Array, groups: Array) -> None:
    for deal in range(len(scores)):
        counts[groups[Word(scores[deal] >> ROLE_BITS)]] += 1


def wins(scores: Array) -> Array:
    """Whether each seat (a row) takes any of the pot in each deal (a column)."""
    return np.asarray(scores == best(scores))


def sharers(scores: Array) -> Array:
    """In each deal, how many share the pot with the first seat, itself included; 0 if it loses."""
    won = wins(scores)
    return np.asarray(won[0] * won.sum(axis=0, dtype=np.uint8))


def shares(scores: Array) -> Array:
    """Each seat's share of the pot (a row) in each deal (a column)."""
    won = wins(scores)
    return np.asarray(won / won.sum(axis=0))


def odds(scenario: Scenario, deals: int, seed: int) -> Odds:
    """The first seat's odds, from random ways to fill every hand. Each deal is its own family."""
    most = len(scenario.seats) + 1
    times = _summed(scenario, lambda part: np.bincount(sharers(part), minlength=most), deals, seed)
    return estimated(family_sums(np.eye(most, dtype=np.int64), times), deals, seed)


def each_deal(scenario: Scenario, cells: Callable[[Array], Array], deals: int, seed: int) -> Array:
    """What `cells` makes of the scores of each seat (a row) in each deal (a column)."""
    return np.hstack(_summed(scenario, lambda part: [cells(part)], deals, seed))


def _summed(scenario: Scenario, tally: Callable[[Array], Any], deals: int, seed: int) -> Any:
    """The `tally` of each part of the scores, all added up."""
    seating = dealer.seating(scenario.table, [seat.held for seat in scenario.seats], scenario.stock)

    def work(state: State, count: int) -> Any:
        return reduce(add, map(tally, scores(state, count, seating)))

    return run(work, trials=deals, chunk=chunk(scenario.table), seed=seed, label=UNIT)


def disputes(one: ScoreTable, other: ScoreTable, players: int, deals: int, seed: int) -> Estimate:
    """The share of deals in which two rankings of one deck name different winners."""
    work = partial(_disputes_chunk, dealer.fresh(one, players), dealer.fresh(other, players))
    # A quarter of a chunk, since it deals twice and compares in numpy.
    disputed = run(work, trials=deals, chunk=chunk(one) // 4, seed=seed, label=UNIT)
    return proportion(disputed, deals, seed, UNIT)


def _disputes_chunk(one: dealer.Seating, other: dealer.Seating, state: State, deals: int) -> int:
    """Both deal the very same cards."""
    parts = zip(scores(state.copy(), deals, one), scores(state, deals, other), strict=True)
    return sum(int((wins(mine) != wins(theirs)).any(axis=0).sum()) for mine, theirs in parts)
