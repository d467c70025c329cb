"""Sampled odds against ranges, conditioned on all of them together.

The fair way is to deal everyone and start again unless every hand is in its range. That crawls.
Trying again for one seat until it fits is quick but biased: it ignores that some earlier hands
leave more of the range than others. So here each part-deal gets the *same number* of tries at the
next seat, and every try that fits goes on as a part-deal of its own. One that leaves more of the
range has more descendants, in just the right proportion. A short rehearsal chooses the tries, so
that each part-deal has one child on average, and the cost is a sum over the seats, not a product.

Deals with one ancestor are a *family*. Families are independent, and the interval rests on them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from cardlab._engine.draws import State, below, mix, seeded, uniform
from cardlab._engine.kernels import Array, kernel
from cardlab._engine.runs import run
from cardlab.showdown import sampled, stocks
from cardlab.showdown.odds import Odds, estimated, family_sums
from cardlab.showdown.ranges import Range
from cardlab.showdown.scenarios import Scenario

REHEARSED = 1000  # part-deals, which measure a seat's need of tries to within about 5%
MORE_TRIES = 8  # times as many, each time that a rehearsal falls short
MOST_TRIES = MORE_TRIES**4  # of one part-deal at one seat; a million deals then take minutes
TRIES_IN_A_CHUNK = 10**6  # about 50 ms

# From a generator, the cards dealt so far and the tries: each child's parent, and its new cards.
Attempt: TypeAlias = Callable[[State, Array, float], tuple[Array, Array]]


@dataclass(frozen=True)
class Step:
    """How one seat with a range is dealt."""

    seat: int
    attempt: Attempt
    tries: float

    def children(self, state: State, dealt: Array) -> tuple[Array, Array]:
        """Each child's parent, and all its cards."""
        parents, cards = self.attempt(state, dealt, self.tries)
        return parents, np.hstack([dealt[parents], cards])


def odds(scenario: Scenario, deals: int, seed: int) -> Odds:
    """The first seat's odds, from at least so many deals."""
    steps = rehearse(scenario, seeded(seed))
    # In tries: keeping a step's children costs about four, and scoring a seat two.
    cost = sum(step.tries + 4 for step in steps) + 2 * len(scenario.seats)
    work = partial(_chunk, scenario, steps)
    chunk = max(1, int(TRIES_IN_A_CHUNK / cost))
    found = run(work, trials=deals, chunk=chunk, seed=seed, label=sampled.UNIT)
    return estimated(found, deals, seed)


def rehearse(scenario: Scenario, state: State) -> list[Step]:
    """A step for each seat with a range, narrowest first."""
    ranged = {number: seat.range for number, seat in enumerate(scenario.seats) if seat.range}
    attempts = {hands: _attempts(scenario, hands) for hands in ranged.values()}
    dealt = np.zeros((REHEARSED, 0), np.uint8)
    steps = []
    for seat in sorted(ranged, key=lambda seat: ranged[seat].share):
        ways_to_try = [Step(seat, attempt, tries=1) for attempt in attempts[ranged[seat]]]
        step, children = _best_step(ways_to_try, state, dealt)
        if len(children) < REHEARSED / 2:
            raise scenario.misfit(proven=False)
        steps.append(replace(step, tries=step.tries * len(dealt) / len(children)))
        dealt = children[np.linspace(0, len(children) - 1, REHEARSED).astype(int)]
    return steps


def _best_step(steps: list[Step], state: State, dealt: Array) -> tuple[Step, Array]:
    """The step that has most children, and those, with more and more tries until they suffice."""
    while True:
        results = [(step, step.children(state, dealt)[1]) for step in steps]
        best, children = max(results, key=lambda result: len(result[1]))
        if len(children) >= REHEARSED / 2 or best.tries >= MOST_TRIES:
            return best, children
        steps = [replace(step, tries=step.tries * MORE_TRIES) for step in steps]


def _attempts(scenario: Scenario, hands: Range) -> list[Attempt]:
    """Two ways to try: the first suits a narrow range, and the second a nearly empty stock."""
    table, stock = scenario.table, scenario.stock
    places = scenario.still_possible(hands)
    cards = table.hands[places]
    running_total = np.cumsum(hands.chances[places] * stocks.ways(stock, cards))
    return [
        partial(_from_the_range, stock, cards, running_total),
        partial(_from_the_stock, stock, table.below, hands.chances),
    ]


def _chunk(scenario: Scenario, steps: list[Step], state: State, deals: int) -> Array:
    found = _families(scenario, steps, state, deals)
    while (short := deals - found[-1, :-1].sum()) > 0:
        found += _families(scenario, steps, state, short)
    return found


def _families(scenario: Scenario, steps: list[Step], state: State, ancestors: int) -> Array:
    family, places = deal(scenario, steps, state, ancestors)
    counts = np.zeros((ancestors, len(scenario.seats) + 1), np.int64)
    np.add.at(counts, (family, sampled.sharers(scenario.table.scores[places])), 1)
    return family_sums(counts)


def deal(
    scenario: Scenario, steps: list[Step], state: State, ancestors: int
) -> tuple[Array, Array]:
    """The deals that come of so many `ancestors`: each one's family, and places as [seat, deal]."""
    table, seats = scenario.table, scenario.seats
    family, dealt = np.arange(ancestors), np.zeros((ancestors, 0), np.uint8)
    for step in steps:
        parents, dealt = step.children(state, dealt)
        family = family[parents]
    order = list(dict.fromkeys([*(step.seat for step in steps), *range(len(seats))]))
    ends = np.cumsum([scenario.need(seats[number]) for number in order])
    cards = np.hstack([dealt, _at_random(scenario.stock, state, dealt, ends[-1] - dealt.shape[1])])
    drawn = dict(zip(order, np.hsplit(cards, ends[:-1]), strict=True))
    hands = (stocks.joined(seat.held, drawn[number]) for number, seat in enumerate(seats))
    return family, np.array(list(map(table.places, hands)))


@kernel
def _from_the_range(
    stock: Array, hands: Array, running_total: Array, state: State, dealt: Array, tries: float
) -> tuple[Array, Array]:
    """Pick hands from the range by weight, and keep those whose cards have not been dealt."""
    parents, picks = [], []
    left = stock.copy()
    for parent in range(len(dealt)):
        _leave(left, stock, dealt[parent])
        for _ in range(int(tries + uniform(state))):
            pick = np.searchsorted(running_total[:-1], uniform(state) * running_total[-1], "right")
            still_there = stocks.ways_to_deal(left, hands[pick])
            if still_there and below(state, stocks.ways_to_deal(stock, hands[pick])) < still_there:
                parents.append(parent)
                picks.append(pick)
    return np.array(parents), hands[np.array(picks)]


@kernel
def _from_the_stock(
    stock: Array, counts_below: Array, chances: Array, state: State, dealt: Array, tries: float
) -> tuple[Array, Array]:
    """Deal hands from the cards that are left, and keep each by its chance in the range."""
    size = len(counts_below) - 1
    parents, kept = [], []
    left, pile = stock.copy(), np.empty(stock.sum() - dealt.shape[1], np.uint8)
    for parent in range(len(dealt)):
        _leave(left, stock, dealt[parent])
        _pile_up(pile, left)
        for _ in range(int(tries + uniform(state))):
            mix(state, pile, len(pile), size)
            if uniform(state) < chances[stocks.place(counts_below, pile[:size])]:
                parents.append(parent)
                for card in pile[:size]:
                    kept.append(card)
    return np.array(parents), np.array(kept).reshape(len(parents), size)


@kernel
def _at_random(stock: Array, state: State, dealt: Array, count: int) -> Array:
    """So many more cards for each part-deal."""
    drawn = np.empty((len(dealt), count), np.uint8)
    left, pile = stock.copy(), np.empty(stock.sum() - dealt.shape[1], np.uint8)
    for row in range(len(dealt) if count else 0):
        _leave(left, stock, dealt[row])
        _pile_up(pile, left)
        mix(state, pile, len(pile), count)
        for i in range(count):
            drawn[row, i] = pile[i]
    return drawn


@kernel
def _leave(left: Array, stock: Array, cards: Array) -> None:
    """Set `left` to the stock without these cards."""
    for card in range(len(stock)):
        left[card] = stock[card]
    for card in cards:
        left[card] -= 1


@kernel
def _pile_up(pile: Array, stock: Array) -> None:
    """Set `pile` to each copy of each card in a stock."""
    top = 0
    for card in range(len(stock)):
        for _ in range(stock[card]):
            pile[top] = card
            top += 1
