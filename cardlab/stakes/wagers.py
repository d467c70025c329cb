"""A bet on dealt hands as arrays: the best choice for what a player sees, and what follows."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, groupby, product
from math import comb

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab.distributions import common_step
from cardlab.showdown import stocks
from cardlab.showdown.card_removal import ROOM, products
from cardlab.showdown.ranking import best, strength
from cardlab.showdown.table import ScoreTable
from cardlab.stakes.meetings import Deals, Meeting, Meetings
from cardlab.stakes.settling import Case

NEVER = -1  # the number of a case that cannot happen


@dataclass(frozen=True, eq=False)
class Wager:
    """What a bet pays in each case, and how many of their own cards a player `sees` to choose.

    A *view* is those cards and the banker's that are face up: the player's information set. A
    choice is its place among those offered. Gains are in *chips*, in which every pay is whole.
    """

    meetings: Meetings
    gains: dict[Case, Fraction]
    sees: int

    @property
    def table(self) -> ScoreTable:
        """The game's scores."""
        return self.meetings.table

    @property
    def has_banker(self) -> bool:
        """False for a side bet, which is settled as if each hand met itself."""
        return self.meetings.has_banker

    @property
    def sees_all(self) -> bool:
        """Whether the choice is made on the player's whole hand."""
        return self.sees == self.table.hand_size

    @cached_property
    def chip(self) -> Fraction:
        """The unit of `chips`, in stakes."""
        return common_step(self.gains.values())

    @cached_property
    def chips(self) -> Array:
        """What each case pays, as Python's integers, and last 0 for `NEVER`."""
        return np.array([*(int(gain / self.chip) for gain in self.gains.values()), 0], object)

    @cached_property
    def offers(self) -> dict[int, list[str]]:
        """Each kind's choices, in the order that settles a tie."""
        offers: dict[int, list[str]] = {}
        for mine, choice in dict.fromkeys((case.mine, case.choice) for case in self.gains):
            offers.setdefault(mine, []).append(choice)
        return offers

    @cached_property
    def most_choices(self) -> int:
        """The most that any kind is offered; 1 if there is nothing to decide."""
        return max(map(len, self.offers.values()))

    @cached_property
    def case_of(self) -> Array:
        """[choice, my kind, theirs, result]. A kind with few choices has its first in the rest."""
        kinds = max(self.offers) + 1
        found = np.full((self.most_choices, kinds, kinds, 3), NEVER, np.int32)
        for number, (choice, mine, theirs, result) in enumerate(self.gains):
            place = self.offers[mine].index(choice)
            found[place or slice(None), mine, theirs, result] = number  # the first comes first
        return found

    def _faced(self, group: int) -> Array:
        """[choice, column of `Meetings.facing`]: the cases for one group of my hands."""
        mine, theirs, results = np.transpose(self.meetings.columns[group])
        return self.case_of[:, mine, theirs, results]

    def settled(self, choices: Array | int, mine: Array, theirs: Array) -> Array:
        """The case of each deal, from the player's choice and the two scores."""
        mine, theirs = scores = np.array(np.broadcast_arrays(mine, theirs), np.uint32)
        winning, kinds = best(scores), self.meetings.kinds
        results = np.subtract(mine == winning, theirs == winning, dtype=np.int8)
        cases = self.case_of[choices, kinds[strength(mine)], kinds[strength(theirs)], results]
        return np.asarray(cases)

    @cached_property
    def seen(self) -> Array:
        """The player's cards in each view, which is the second index of `solved`."""
        if self.sees_all:
            return self.table.hands.take(self.meetings.counted, axis=0)
        return stocks.listed(self.table.stock, self.sees)

    def views(self, deals: Deals, fixed: int) -> Iterator[Array]:
        """Each deal's row of `seen`, for each set of its cards that could be the ones seen.

        The first `fixed` cards of a hand were dealt first, and the rest in any order.
        """
        first = range(min(fixed, self.sees))
        for more in combinations(range(len(first), self.table.hand_size), self.sees - len(first)):
            yield (
                deals.rows if self.sees_all else self.table.places(deals.cards[:, [*first, *more]])
            )

    def choices(self, cards: Array, ups: Array) -> Array:
        """The best choice in each deal, from the player's `cards` as dealt and the up cards."""
        if self.sees_all:
            return self._chosen(*self.meetings.find(cards, ups)[1:])
        return self._chosen(self.table.places(ups), self.table.places(cards[:, : self.sees]))

    def _chosen(self, ups: Array, views: Array) -> Array:
        return np.asarray(self.solved[0][ups, views] if self.most_choices > 1 else 0 * views)

    def _worths(self, batches: Iterable[tuple[Deals, Array, int]]) -> Array:
        """[choice, view]: the chips won in all deals of some up cards. A last row has the ways."""
        size = self.table.hand_size
        most = comb(len(self.table.deck), size) ** 2 * comb(size, self.sees) * abs(self.chips).max()
        totals = np.zeros((self.most_choices + 1, len(self.seen)), int if most < ROOM else object)
        for deals, ways, _ in batches:
            won = np.ones((len(totals), len(ways)), totals.dtype)
            for group, own, counts in self.meetings.by_group(deals):
                won[:-1, own] = products(counts, self.chips[self._faced(group)].T).T
            won *= ways
            for views, (total, part) in product(
                self.views(deals, 0), zip(totals, won, strict=True)
            ):
                np.add.at(total, views, part)
        return totals

    @cached_property
    def solved(self) -> tuple[Array, Array, Array]:
        """By [up cards, cards seen]: the best choice, its expected value, and the ways to deal it.

        Those ways are for the player's hand, once the up cards are dealt.
        """
        shape = len(self.meetings.ups), len(self.seen)
        size, up = self.table.hand_size, self.meetings.up
        chosen, values, ways = np.zeros(shape, np.uint8), np.zeros(shape), np.zeros(shape, np.int64)
        bankers = comb(len(self.table.deck) - size - up, size - up) if self.has_banker else 1
        by_ups = groupby(self.meetings.deals(self.table.row(())), lambda batch: batch[0].ups[0])
        with progress("choices", len(chosen), by_ups) as each:
            for row, batches in each:
                won, (ways[row],) = np.split(self._worths(batches), [-1])
                chosen[row], values[row] = won.argmax(axis=0), won.max(axis=0)
        return chosen, values / np.maximum(ways, 1) * float(self.chip / bankers), ways

    def given(
        self, held: Array, ups: Array | None = None, choice: int | None = None
    ) -> Counter[Case]:
        """The deals of each case when my hand starts with `held`, and the banker shows `ups`.

        The player makes this `choice`, or else the best.
        """
        found = np.zeros(len(self.chips), object)
        for deals, ways, times in self.meetings.deals(held, ups):
            views = self.views(deals, len(held))
            made = (self._chosen(deals.ups, view) if choice is None else choice for view in views)
            weights = sum(each == np.arange(self.most_choices)[:, None] for each in made) * ways
            for group, own, counts in self.meetings.by_group(deals):
                totals = products(weights[:, own], counts).astype(object)
                np.add.at(found, self._faced(group), totals * times)
        return Counter(dict(zip(self.gains, found[:NEVER], strict=True)))

    @cached_property
    def ways(self) -> Counter[Case]:
        """The deals of each case under best play."""
        if self.most_choices > 1:
            return self.given(self.table.row(()))
        orders, met = comb(self.table.hand_size, self.sees), self.meetings.ways
        return Counter({case: orders * met.get(Meeting(*case[1:]), 0) for case in self.gains})

    @cached_property
    def ever_chosen(self) -> Array:
        """[choice, hand by place]: whether best play makes that choice in some deal of the hand."""
        made = np.zeros((self.most_choices, len(self.meetings.counted)), bool)
        for deals, ways, _ in self.meetings.deals(self.table.row(())):
            for view in self.views(deals, 0):
                made[self._chosen(deals.ups, view)[ways > 0], deals.rows[ways > 0]] = True
        return made[:, self.meetings.find(self.table.hands, self.table.hands[:, :0]).rows]
