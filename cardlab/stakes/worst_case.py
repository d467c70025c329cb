"""The deal that costs the banker most. The cards may not stretch to the top pay at every seat.

This is branch and bound. Suppose that the banker's strength is in some range, and pay each player
the most that it allows. An integer program packs the best such hands into one deck, which gives a
ceiling. If that deal really pays as much, it is the answer for the range; if not, the range splits.

A hand is allowed any choice that best play ever makes with it, whatever cards are face up.
"""

import heapq
import math
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab.showdown import stocks
from cardlab.stakes.merging import Merged
from cardlab.stakes.wagers import NEVER, Wager

# Tried for one table size, and ranges × the game's hands: either is some seconds of searching
MOST_RANGES, MOST_HANDS = 60, 30_000_000
SHORTLISTS = (0, 1000, 10_000)  # of the best hands, each tried if the one before proves too little
# Of the integer program: larger costs strain the solver's tolerances, and more branches are slow
LARGEST_COST, MOST_BRANCHES = 10**6, 500


class Found(NamedTuple):
    """The worst deal found, and the most chips that any can cost."""

    hands: list[Array]  # rows in the order dealt; the banker's first, if there is one
    loss: float
    ceiling: float


def worst(wager: Wager, players: int) -> Found:
    """Search for the deal in which so many players win most."""
    found, unproven = Found([], -math.inf, math.inf), -math.inf
    waiting = [(-math.inf, 0, len(wager.table.ranks))]  # the highest ceiling first
    tries = min(MOST_RANGES, MOST_HANDS // len(wager.table.hands))
    with progress("worst case", tries) as bar:
        while tries and waiting and -waiting[0][0] > found.loss:
            negated, start, stop = heapq.heappop(waiting)
            within = _within(wager, range(start, stop), players, to_beat=found.loss)
            ceiling = min(-negated, within.ceiling)
            found = max(found, within, key=lambda each: each.loss)
            if stop - start == 1 or not wager.has_banker:
                unproven = max(unproven, ceiling)
            else:  # split off the weakest kind, or else halve
                kinds = wager.meetings.kinds[start:stop]
                middle = start + (int(np.argmax(kinds != kinds[0])) or len(kinds) // 2)
                heapq.heappush(waiting, (-ceiling, start, middle))
                heapq.heappush(waiting, (-ceiling, middle, stop))
            tries -= 1
            bar.update()
    return found._replace(ceiling=max(found.loss, unproven, *(-each[0] for each in waiting)))


def _within(wager: Wager, strengths: range, players: int, to_beat: float) -> Found:
    """The worst deal for a banker in this range."""
    table = wager.table
    most = _most(wager, strengths)
    is_bankers = (strengths.start <= table.strengths) & (table.strengths < strengths.stop)
    merged = Merged.by(table, 2 * np.searchsorted(np.unique(most), most) + is_bankers)
    values, scores = most[merged.examples], table.scores[merged.examples].astype(np.int64)
    mine = np.lexsort([-scores, -values])[: np.isfinite(values).sum()]  # the best paid first
    theirs = np.flatnonzero(is_bankers[merged.examples])
    seats = [(theirs[scores[theirs].argsort(kind="stable")], 1)] if wager.has_banker else []
    found = Found([], -math.inf, math.inf)
    for shortlist in SHORTLISTS:
        rows, ceiling = _packed(merged, [*seats, (mine, players)], values, shortlist)
        hands = table.hands[merged.dealt(merged.hands[rows])]
        for banker in _orders(hands[0], wager.meetings.up):
            won, seated = zip(*(_at_best(wager, each, banker) for each in hands[-players:]))  # noqa: B905
            if sum(won) > found.loss:
                found = Found([banker, *seated][-len(hands) :], sum(won), ceiling)
        if ceiling <= max(to_beat, values[rows[-players:]].sum()):
            break
    is_reached = math.isclose(found.loss, ceiling, rel_tol=1e-14)  # the ceiling is a float
    return found._replace(ceiling=found.loss if is_reached else ceiling)


def _orders(cards: Array, first: int) -> Array:
    """A hand's cards with each set of so many dealt `first`."""
    sets = combinations(range(len(cards)), first)
    return cards[[[*some, *(n for n in range(len(cards)) if n not in some)] for some in sets]]


def _at_best(wager: Wager, cards: Array, banker: Array) -> tuple[int, Array]:
    """The most chips that a hand wins, and the order of dealing it in which it does."""
    table, orders = wager.table, _orders(cards, wager.sees)
    choices = wager.choices(orders, np.tile(banker[: wager.meetings.up], (len(orders), 1)))
    mine, theirs = table.scores[table.places(np.array([cards, banker])), None]
    won = wager.chips[wager.settled(choices, mine, theirs if wager.has_banker else mine)]
    return won.max(), orders[won.argmax()]


def _most(wager: Wager, strengths: range) -> Array:
    """The most that each hand, by place, wins from a banker in this range.

    Among the banker's hands of one kind and role, only the weakest, the strongest and a tie can
    differ in what they pay.
    """
    mine, groups = wager.meetings.scores, wager.meetings.group_of_strength[strengths]
    theirs, every = mine[strengths], np.arange(wager.most_choices)[:, None]
    ends = {end for group in set(groups) for end in theirs[groups == group][[0, -1]]}
    chips = wager.chips.astype(float)
    chips[NEVER] = -math.inf
    most = np.where(np.isin(mine, theirs), chips[wager.settled(every, mine, mine)], -math.inf)
    for end in ends if wager.has_banker else ():
        most = np.maximum(most, chips[wager.settled(every, mine, end)])
    by_hand = most.take(wager.table.strengths, axis=1)
    return np.asarray(by_hand.max(axis=0, where=wager.ever_chosen, initial=-math.inf))


def _packed(
    merged: Merged, seats: list[tuple[Array, int]], values: Array, shortlist: int
) -> tuple[list[int], float]:
    """A row of `merged.hands` for each seat, and the most that any such deal can be worth.

    `seats` has the banker's rows and then the players', best first, each with how many to deal.
    Only a `shortlist` of each enters the program. The next row stands for all the rest: it uses no
    cards, so the optimum is a ceiling, and its seats are filled from what is left.
    """
    from scipy.optimize import linprog  # slow to import

    rows = np.concatenate([some[: shortlist + 1] for some, _ in seats])
    order = [np.arange(min(len(some), shortlist + 1)) for some, _ in seats]
    side = np.repeat(range(len(seats)), list(map(len, order)))
    is_real = np.concatenate(order) < shortlist
    worth = np.where(side == len(seats) - 1, values[rows], 0)
    cards = (merged.hands[rows, :, None] == np.arange(len(merged.stock))).sum(axis=1).T * is_real
    sides, counts = np.equal.outer(range(len(seats)), side) * 1, [count for _, count in seats]
    costs = -(worth + is_real / (2 * sum(counts)))  # under a chip in all, to prefer real hands
    costs *= LARGEST_COST / np.abs(costs).max(initial=LARGEST_COST)
    exactly: Any = {"mip_rel_gap": 0, "mip_max_nodes": MOST_BRANCHES, "presolve": False}
    solved: Any = linprog(costs, cards, merged.stock, sides, counts, integrality=1, options=exactly)
    if not solved.success:  # it ran out of branches
        return _packed(merged, seats, values, shortlist // 10)
    chosen = np.repeat(range(len(rows)), solved.x.round().astype(int))
    left = merged.stock - cards[:, chosen].sum(axis=1)
    dealt = []
    for column in chosen:
        row = rows[column]
        if not is_real[column]:
            some = seats[side[column]][0]
            row = some[np.argmax(stocks.ways(left, merged.hands[some]) > 0)]
            left = stocks.less(left, merged.hands[row])
        dealt.append(row)
    return dealt, float(worth[chosen].sum())
