"""Sampled odds, win rates and disputes: what is counted as the dealer deals."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import nan
from typing import NamedTuple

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


class WinSums(NamedTuple):
    """For each group of hands, the `Sums` of its pots won and hands dealt.

    Hands of one deal depend on one another, but batches do not, so products are summed by batch.
    """

    won: Array
    dealt: Array
    won_squares: Array
    products: Array
    dealt_squares: Array
    batches: Array

    def win_rate(self, group: int, deals: int, seed: int) -> Estimate:
        """Pots won for each hand dealt."""
        sums = Sums(*(row[group] for row in self))
        if not sums.size:
            return Estimate(nan, 0, 1, deals, seed, ".2%", UNIT)
        return rate(sums.ratio, sums.variance, int(sums.size), deals, seed, UNIT)


def tallies(
    table: ScoreTable, groups: Array, width: int, players: Sequence[int], deals: int, seed: int
) -> list[WinSums]:
    """A tally at each table size. `groups` puts each strength in one of `width` groups."""
    seating = dealer.fresh(table, max(players))
    work = partial(_tally_chunk, seating, groups.astype(np.uint32), width)
    found = run_each(work, players, trials=deals, chunk=chunk(table), seed=seed, label=UNIT)
    return [WinSums(*rows) for rows in found]


def _tally_chunk(
    seating: dealer.Seating, groups: Array, width: int, state: State, deals: int, players: int
) -> Array:
    seats = seating.seats[:players]
    rows = np.zeros((len(WinSums._fields), width), np.int64)
    batch = max(1, min(LONGEST_BATCH, deals // FEWEST_BATCHES))
    for dealt in scores(state, deals, seating._replace(seats=seats, hidden=seats.size)):
        _add_to(WinSums(*rows), dealt, groups, batch)
    return rows.astype(object)


@kernel
def _add_to(tally: WinSums, scores: Array, groups: Array, batch: int) -> None:
    winning = best(scores)
    for start in range(0, len(winning), batch):
        pots, hands = np.zeros((2, 2, len(tally.won)), np.int64)
        _count(pots, winning[start : start + batch], groups)
        for seat in range(len(scores)):
            _count(hands, scores[seat, start : start + batch], groups)
        for group in range(len(tally.won)):
            won, dealt = pots[0, group] + pots[1, group], hands[0, group] + hands[1, group]
            tally.won[group] += won
            tally.dealt[group] += dealt
            tally.won_squares[group] += won * won
            tally.products[group] += won * dealt
            tally.dealt_squares[group] += dealt * dealt
            tally.batches[group] += 1


@inner
def _count(counts: Array, scores: Array, groups: Array) -> None:
    """Add the scores to their groups. Two rows take turns, so that neither waits on itself."""
    for pair in range(len(scores) // 2):
        even = groups[Word(scores[Word(2 * pair)] >> ROLE_BITS)]
        odd = groups[Word(scores[Word(2 * pair + 1)] >> ROLE_BITS)]
        counts[0, even] += 1
        counts[1, odd] += 1
    if len(scores) % 2:
        counts[0, groups[scores[-1] >> ROLE_BITS]] += 1


@kernel
def sharers(scores: Array) -> Array:
    """In each deal, how many share the pot with the first seat, itself included; 0 if it loses."""
    winning = best(scores)
    found = np.zeros(len(winning), np.uint32)
    for seat in range(len(scores)):
        row = scores[seat]
        for deal in range(len(winning)):
            found[deal] += row[deal] == winning[deal]
    return np.where(scores[0] == winning, found, np.uint32(0))


def odds(scenario: Scenario, deals: int, seed: int) -> Odds:
    """The first seat's odds, from random ways to fill every hand."""
    table, held = scenario.table, [seat.held for seat in scenario.seats]
    work = partial(_odds_chunk, dealer.seating(table, held, scenario.stock))
    found = run(work, trials=deals, chunk=chunk(table), seed=seed, label=UNIT)
    return estimated(found, deals, seed)


def _odds_chunk(seating: dealer.Seating, state: State, deals: int) -> Array:
    found = np.concatenate([sharers(dealt) for dealt in scores(state, deals, seating)])
    times = np.bincount(found, minlength=len(seating.seats) + 1)
    return family_sums(
        np.eye(len(times), dtype=np.int64), times
    )  # each deal is a family of its own


def shares(scores: Array) -> Array:
    """Each seat's share of the pot (a row) in each deal (a column)."""
    wins = scores == best(scores)
    return np.asarray(wins / wins.sum(axis=0))


def each_deal(scenario: Scenario, cells: Callable[[Array], Array], deals: int, seed: int) -> Array:
    """What `cells` makes of the scores of each seat (a row) in each deal (a column)."""
    table, held = scenario.table, [seat.held for seat in scenario.seats]
    work = partial(_each_deal_chunk, dealer.seating(table, held, scenario.stock), cells)
    return np.hstack(run(work, trials=deals, chunk=chunk(table), seed=seed, label=UNIT))


def _each_deal_chunk(
    seating: dealer.Seating, cells: Callable[[Array], Array], state: State, deals: int
) -> list[Array]:
    return list(map(cells, scores(state, deals, seating)))


def disputes(one: ScoreTable, other: ScoreTable, players: int, deals: int, seed: int) -> Estimate:
    """The share of deals in which two rankings of one deck name different winners."""
    work = partial(_disputes_chunk, dealer.fresh(one, players), dealer.fresh(other, players))
    # A quarter of a chunk, since it deals twice and compares in numpy.
    disputed = run(work, trials=deals, chunk=chunk(one) // 4, seed=seed, label=UNIT)
    return proportion(disputed, deals, seed, UNIT)


def _disputes_chunk(one: dealer.Seating, other: dealer.Seating, state: State, deals: int) -> int:
    def winners(seating: dealer.Seating) -> Array:
        return np.hstack([dealt == best(dealt) for dealt in scores(state.copy(), deals, seating)])

    return int((winners(one) != winners(other)).any(axis=0).sum())  # of the very same cards
