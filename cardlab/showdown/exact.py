"""Exact odds: count the deals without listing them.

An opponent matters only by *standing*: weaker, level or stronger, and the role in a knockout. The
last two seats are counted together by `card_removal`; any others are taken a hand at a time.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, product
from math import comb, prod
from operator import sub

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.distributions import Distribution
from cardlab.showdown import card_removal, stocks
from cardlab.showdown.odds import Odds, counted
from cardlab.showdown.ranking import ROLE_BITS, ROLES, strength, winners
from cardlab.showdown.scenarios import Draws, Scenario

WEAKER, LEVEL, STRONGER = (standing << ROLE_BITS for standing in range(3))  # as scores

# Work in subsets visited, at about 5 ns each. One pass over two seats may take a second or two; a
# loop of passes must suit an explorer.
ONE_PASS, MANY_PASSES, START_OF_PASS = 280_000_000, 50_000_000, 8_000


def is_quick(scenario: Scenario) -> bool:
    """Judged by numbers of cards alone, so that every machine makes the same choice."""
    first, *others = map(scenario.need, scenario.seats)
    needs = [first, *sorted(others)]
    lefts = accumulate(needs[:-1], sub, initial=scenario.stock.sum())
    different = stocks.counts_below(scenario.stock, max(needs))[:, -1].tolist()
    hands = [min(comb(left, n), different[n]) for left, n in zip(lefts, needs, strict=True)]
    passes = prod(hands[:-2])
    one, other = needs[-2:]
    subsets = sum(comb(other, shared) for shared in range(one + 1))
    work: int = (hands[-2] << one) + hands[-1] * subsets + different[other] + START_OF_PASS
    return work <= ONE_PASS if passes == 1 else passes * work <= MANY_PASSES


def odds(scenario: Scenario) -> Odds:
    """The first seat's odds. A deal counts by the product of its hands' weights."""
    first, *others = scenario.seats
    seats = [scenario.draws(seat) for seat in [first, *sorted(others, key=scenario.need)]]
    stock, below = scenario.stock, scenario.table.below
    sharers = _heads_up(stock, below, *seats) if len(seats) == 2 else _many(stock, below, *seats)
    total = _deals(stock, below, seats) if scenario.ranges else _all_deals(scenario)
    if not total:
        raise scenario.misfit(proven=True)
    sharers[0] = total - sharers.total()
    return counted(Distribution(sharers))


def _all_deals(scenario: Scenario) -> int:
    needs = list(map(scenario.need, scenario.seats))
    return prod(map(comb, accumulate(needs, sub, initial=int(scenario.stock.sum())), needs))


def _sharers(my_role: int, standings: Sequence[int]) -> int:
    """How many share the pot with the first seat, itself included; 0 if it loses."""
    won = winners(LEVEL | my_role, *standings)
    return len(won) if 0 in won else 0


def _heads_up(stock: Array, below: Array, first: Draws, second: Draws) -> Counter[int]:
    """Deals that the first seat does not lose, from sweeps of both seats in order of strength."""
    found: Counter[int] = Counter()
    for my_role, mine in _by_role(first).items():
        for their_role, theirs in _by_role(second).items():
            my_strengths, their_strengths = strength(mine.scores), strength(theirs.scores)
            reaches = {
                WEAKER: np.searchsorted(their_strengths, my_strengths, side="left"),
                LEVEL: np.searchsorted(their_strengths, my_strengths, side="right"),
                STRONGER: np.full(len(my_strengths), len(their_strengths)),
            }
            so_far = 0  # a knockout is won from every standing, and any other pot from the lowest
            for standing, reach in reaches.items():
                if sharers := _sharers(my_role, [standing | their_role]):
                    within_reach = _pairs(stock, below, mine, theirs, reach)
                    found[sharers] += within_reach - so_far
                    so_far = within_reach
    return found


def _by_role(seat: Draws) -> dict[int, Draws]:
    """A seat's hands in each role, weakest first."""
    order = np.argsort(seat.scores, kind="stable")
    roles = seat.scores[order] & ROLES
    return {role: seat.only(order[roles == role]) for role in _present(roles)}


def _many(stock: Array, below: Array, first: Draws, *others: Draws) -> Counter[int]:
    """Deals that the first seat does not lose, taking its hands one at a time."""
    found: Counter[int] = Counter()
    for cards, score, weight in zip(first.cards, first.scores, _weights(stock, first), strict=True):
        left = stocks.less(stock, cards)
        groups = [_by_standing(_possible(left, seat), score) for seat in others]
        for standings in product(*groups):
            if sharers := _sharers(int(score) & ROLES, standings):
                seats = [group[each] for group, each in zip(groups, standings, strict=True)]
                found[sharers] += weight * _deals(left, below, seats)
    return found


def _by_standing(seat: Draws, mine: int) -> dict[int, Draws]:
    order = np.select([seat.scores < mine, seat.scores == mine], [WEAKER, LEVEL], STRONGER)
    standings = order | (seat.scores & ROLES)
    return {standing: seat.only(standings == standing) for standing in _present(standings)}


def _deals(stock: Array, below: Array, seats: Sequence[Draws]) -> int:
    """The ways to give each seat one of its hands, all from one stock."""
    first, *rest = seats
    if len(rest) == 1:
        return _pairs(stock, below, first, rest[0], np.full(len(first.cards), len(rest[0].cards)))
    deals = 0
    for cards, weight in zip(first.cards, _weights(stock, first), strict=True):
        left = stocks.less(stock, cards)
        deals += weight * _deals(left, below, [_possible(left, seat) for seat in rest])
    return deals


def _pairs(stock: Array, below: Array, mine: Draws, theirs: Draws, reach: Array) -> int:
    """The ways to deal one of my hands, and one of theirs that is within its reach."""
    beside = card_removal.beside(stock, below, mine.cards, theirs.cards, theirs.weights, reach)
    return card_removal.total(beside, stocks.ways(stock, mine.cards), mine.weights)


def _weights(stock: Array, seat: Draws) -> Array:
    """Each hand's ways times its weight, as Python's integers."""
    weights: Array = stocks.ways(stock, seat.cards).astype(object) * seat.weights.astype(object)
    return weights


def _possible(stock: Array, seat: Draws) -> Draws:
    return seat.only(stocks.ways(stock, seat.cards) > 0)


def _present(small_numbers: Array) -> list[int]:
    return np.flatnonzero(np.bincount(small_numbers)).tolist()
