"""A bet on dealt hands as arrays: the best choice for what a player sees, and what follows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from math import comb

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab.showdown import stocks
from cardlab.showdown.card_removal import ROOM, products
from cardlab.showdown.ranking import best, strength
from cardlab.showdown.table import ScoreTable
from cardlab.stakes import amounts
from cardlab.stakes.meetings import Deals, Meeting, Meetings, batches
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
        return amounts.step(self.gains.values())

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
        return self.case_of[choices, kinds[strength(mine)], kinds[strength(theirs)], results]

    @cached_property
    def seen(self) -> Array:
        """The player's cards in each view, which is the second index of `solved`."""
        if self.sees_all:
            return self.table.hands[self.meetings.counted]
        return stocks.listed(self.table.stock, self.sees)

    def views(self, cards: Array, ups: Array, fixed: int) -> Iterator[tuple[Array, Array]]:
        """Each deal's place in `solved`, for each set of its cards that could be the ones seen.

        The first `fixed` cards of a row were dealt first, and the rest in any order.
        """
        if self.sees_all:
            yield self.meetings.find(cards, ups)
            return
        first, shown = range(min(fixed, self.sees)), self.table.places(ups)
        for more in combinations(range(len(first), cards.shape[1]), self.sees - len(first)):
            yield shown, self.table.places(cards.take([*first, *more], axis=1))

    @cached_property
    def kind_of_view(self) -> Array:
        """The kind whose choices each row of `seen` has. On part of a hand, all have the same."""
        if self.sees_all:
            return self.meetings.kinds[self.table.strengths[self.meetings.counted]]
        return np.full(len(self.seen), min(self.offers))

    def choices(self, cards: Array, ups: Array) -> Array:
        """The best choice in each deal, from the player's cards as dealt and the up cards."""
        return self.chosen(next(self.views(cards, ups, self.sees)))

    def _worths(self, deals: Deals) -> tuple[Array, Array]:
        """[choice, view]: the chips won in all of some `Meetings.deals`, and each view's ways."""
        size, meetings = self.table.hand_size, self.meetings
        most = comb(len(self.table.deck), size) ** 2 * comb(size, self.sees) * abs(self.chips).max()
        won = np.zeros((self.most_choices, len(deals.ways)), np.int64 if most < ROOM else object)
        (facing,) = meetings.facing[self.table.places(deals.ups[:1])]
        for group, columns in enumerate(meetings.columns):
            chips = self.chips[self._faced(group)].T
            for own in batches(meetings.group_of_row == group):
                won[:, own] = products(facing[own, : len(columns)], chips).T
        won *= deals.ways
        if self.sees_all:
            return won, deals.ways
        totals = np.zeros((len(won) + 1, len(self.seen)), won.dtype)
        for _, views in self.views(deals.cards, deals.ups, 0):
            for total, part in zip(totals, [*won, deals.ways.astype(won.dtype)], strict=True):
                np.add.at(total, views, part)
        return totals[:-1], totals[-1].astype(np.int64)

    @cached_property
    def solved(self) -> tuple[Array, Array, Array]:
        """By [up cards, cards seen]: the best choice, its expected value, and the ways to deal it.

        Those ways are for the player's hand, once the up cards are dealt.
        """
        shape, size, up = (
            (len(self.meetings.ups), len(self.seen)),
            self.table.hand_size,
            self.meetings.up,
        )
        chosen, values, ways = np.zeros(shape, np.uint8), np.zeros(shape), np.zeros(shape, np.int64)
        bankers = comb(len(self.table.deck) - size - up, size - up) if self.has_banker else 1
        with progress("choices", len(chosen)) as bar:
            for row, deals in enumerate(self.meetings.deals(self.table.row(()))):
                won, ways[row] = self._worths(deals)
                chosen[row], values[row] = won.argmax(axis=0), won.max(axis=0)
                bar.update()
        return chosen, values / np.maximum(ways, 1) * float(self.chip / bankers), ways

    def chosen(self, views: tuple[Array, Array]) -> Array:
        """The choice with the greatest expected value at each of some `views`."""
        return self.solved[0][views] if self.most_choices > 1 else np.zeros(len(views[0]), np.uint8)

    def given(
        self, held: Array, ups: Array | None = None, choice: int | None = None
    ) -> Counter[Case]:
        """The deals of each case when my hand starts with `held`, and the banker shows `ups`.

        The player makes this `choice`, or else the best.
        """
        found = np.zeros(len(self.chips), object)
        for deals in self.meetings.deals(held, ups):
            weights = np.zeros((self.most_choices, len(deals.ways)), np.int64)
            for view in self.views(deals.cards, deals.ups, len(held)):
                made = self.chosen(view) if choice is None else choice
                weights += deals.ways * (made == np.arange(self.most_choices)[:, None])
            for group, totals in self.meetings.totals(deals, weights):
                np.add.at(found, self._faced(group), totals)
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
        if self.most_choices == 1:
            return np.ones((1, len(self.table.hands)), bool)
        made = np.zeros((self.most_choices, len(self.meetings.counted)), bool)
        for deals in self.meetings.deals(self.table.row(())):
            for view in self.views(deals.cards, deals.ups, 0):
                made |= (self.chosen(view) == np.arange(len(made))[:, None]) & (deals.ways > 0)
        return made[:, self.meetings.find(self.table.hands, self.table.hands[:, :0])[1]]
