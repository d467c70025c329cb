"""How often each kind of hand beats, ties or loses to each other, with card removal.

`overlaps` counts the hands that can be dealt beside one hand from the numbers that hold each subset
of its cards. Summed over a whole group of hands, that is a product of two groups' numbers, subset
by subset. Who wins needs a closer look only where two groups' strengths interleave.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement
from math import comb
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from cardlab.kernels import Array, kernel
from cardlab.progress import progress
from cardlab.showdown import overlaps, stocks
from cardlab.showdown.exact import LEVEL, STRONGER, WEAKER
from cardlab.showdown.ranking import ROLE_BITS, ROLES, outcome, strength
from cardlab.showdown.table import Table

STANDINGS = (WEAKER, LEVEL, STRONGER)  # of the banker's hand, beside the player's
MOST_WORK = 3 * 10**9  # subsets visited: about half a minute
MOST_COUNTS = 4 * 10**7  # held at once


class Meeting(NamedTuple):
    """The numbers of the player's kind and the banker's, and 1, 0 or -1 as the player wins."""

    mine: int
    theirs: int
    result: int


class Group(NamedTuple):
    """The hands of one kind that have one role in a knockout, weakest first."""

    kind: int
    role: int
    cards: Array
    strengths: Array

    def meets(self, theirs: "Group", standing: int) -> Meeting:
        return Meeting(self.kind, theirs.kind, outcome(LEVEL | self.role, standing | theirs.role))

    def interleaves(self, other: "Group") -> bool:
        lowest, highest = self.strengths[[0, -1]]
        return bool(lowest <= other.strengths[-1] and other.strengths[0] <= highest)


class Outlooks(NamedTuple):
    """What a player can know. Hands that leave the banker the same chances share an *outlook*."""

    of_hand: Array  # by place
    groups: Array  # the number of each outlook's own group
    ways: Array  # to be dealt it
    facing: Array  # [outlook, banker's group × standing]: the ways to deal the banker's hand


@lru_cache(maxsize=8)
def between(table: Table, kinds: tuple[int, ...]) -> "Meetings":
    """The meetings of a game whose strengths have these kinds. They are counted once."""
    return Meetings(table, np.array(kinds))


@dataclass(frozen=True, eq=False)
class Meetings:
    table: Table
    kinds: Array  # of each strength

    @cached_property
    def _order(self) -> Array:
        """The places of all hands, weakest first."""
        return np.argsort(self.table.scores, kind="stable")

    @cached_property
    def _group_of_hand(self) -> Array:
        """A code for each hand's kind and role, by place."""
        codes: Array = self.kinds[self.table.strengths] << ROLE_BITS | self.table.scores & ROLES
        return codes.astype(np.uint16)

    @cached_property
    def _codes(self) -> Array:
        return np.flatnonzero(np.bincount(self._group_of_hand))

    @cached_property
    def groups(self) -> list[Group]:
        in_order = self._group_of_hand[self._order]
        groups = []
        for code in self._codes.tolist():
            places = self._order[in_order == code]
            cards, scores = self.table.hands[places], self.table.scores[places]
            groups.append(Group(code >> ROLE_BITS, code & ROLES, cards, strength(scores)))
        return groups

    @cached_property
    def ways(self) -> dict[Meeting, int]:
        """The deals of two hands that give each meeting that can happen."""
        pairs = list(combinations_with_replacement(enumerate(self.groups), 2))
        swept = sum(len(a.cards) + len(b.cards) for (_, a), (_, b) in pairs if a.interleaves(b))
        self._refuse(swept, len(self.groups) * int(self.table.below[:-1, -1].sum()))
        deals = self._deals()
        found: Counter[Meeting] = Counter()
        with progress("hands", swept) as bar:
            for (a, one), (b, other) in pairs:
                if one.interleaves(other):
                    above = self._above(one, other)
                    bar.update(len(one.cards) + len(other.cards))
                else:
                    above = deals[a, b] if one.strengths[0] > other.strengths[0] else 0
                found[one.meets(other, WEAKER)] += above
                found[other.meets(one, STRONGER)] += above
                if one is other:
                    found[one.meets(one, LEVEL)] += deals[a, a] - 2 * above
                else:
                    found[one.meets(other, STRONGER)] += deals[a, b] - above
                    found[other.meets(one, WEAKER)] += deals[a, b] - above
        return {meeting: ways for meeting, ways in sorted(found.items()) if ways}

    def _deals(self) -> Array:
        """The ways to deal a hand of one group beside a hand of another, as Python's integers."""
        stock, size = self.table.stock, self.table.hand_size
        below = self.table.below[:size]  # hands of different groups never share all their cards
        starts = stocks.starts(below)
        holding = np.array([_holding(stock, below, starts, group.cards) for group in self.groups])
        deals = np.zeros((len(holding), len(holding)), object)
        for shared in range(size):
            copies = stocks.ways(stock, stocks.listed(stock, shared))
            spread = holding[:, starts[shared] : starts[shared + 1]]
            deals += (-1) ** shared * products(spread // copies, spread.T).astype(object)
        np.fill_diagonal(deals, 0)
        in_all = holding[:, 0].astype(object) * comb(len(self.table.deck) - size, size)
        np.fill_diagonal(deals, in_all - deals.sum(axis=1))
        return deals

    def _above(self, mine: Group, theirs: Group) -> int:
        """The deals in which my hand has the greater strength."""
        weaker = self._beside(mine.cards, theirs, np.searchsorted(theirs.strengths, mine.strengths))
        return overlaps.total(weaker, stocks.ways(self.table.stock, mine.cards))

    def _beside(self, cards: Array, theirs: Group, reach: Array) -> Array:
        once = np.ones(len(theirs.cards), np.int64)
        return overlaps.beside(self.table.stock, self.table.below, cards, theirs.cards, once, reach)

    @cached_property
    def outlooks(self) -> Outlooks:
        """Start with an outlook for each group, and split them by one count after another."""
        hands = len(self.table.hands)
        swept = sum(hands + 4 * len(self._span(group)) for group in self.groups)
        self._refuse(swept, hands * len(self.groups))
        of_hand = np.searchsorted(self._codes, self._group_of_hand)
        groups, stages = np.arange(len(self.groups)), []
        with progress("kinds of hand", len(self.groups) * len(STANDINGS)) as bar:
            for counts in (each for group in self.groups for each in self._facing(group)):
                codes, different = pd.factorize(counts)
                of_hand, pairs = pd.factorize(of_hand * len(different) + codes)
                stages.append((pairs // len(different), different[pairs % len(different)]))
                bar.update()
        earlier = np.arange(of_hand.max() + 1)
        facing = np.empty((len(earlier), len(stages)), np.min_scalar_type(self.table.ways.sum()))
        while stages:
            parents, counts = stages.pop()
            facing[:, len(stages)] = counts[earlier]
            earlier = parents[earlier]
        ways = np.zeros(len(facing), np.int64)
        np.add.at(ways, of_hand, self.table.ways)
        return Outlooks(of_hand, groups[earlier], ways, facing)

    def _span(self, group: Group) -> range:
        """Where in `_order` the hands are that have neither less nor more strength than it."""
        lowest, highest = group.strengths[[0, -1]]
        strengths = self.table.strengths
        return range(np.count_nonzero(strengths < lowest), np.count_nonzero(strengths <= highest))

    def _facing(self, theirs: Group) -> Iterator[Array]:
        """Beside each hand, by place, the ways to deal one of these in each of the `STANDINGS`."""
        hands, span = self.table.hands, self._span(theirs)
        among = self._order[span.start : span.stop]
        strengths = self.table.strengths
        in_all = self._beside(hands, theirs, np.full(len(hands), len(theirs.cards)))

        def up_to(side: Literal["left", "right"]) -> Array:
            found = np.where(strengths > theirs.strengths[-1], in_all, 0)
            reach = np.searchsorted(theirs.strengths, strengths[among], side)
            found[among] = self._beside(hands[among], theirs, reach)
            return found

        weaker, not_stronger = up_to("left"), up_to("right")
        yield from (weaker, not_stronger - weaker, in_all - not_stronger)

    def _refuse(self, swept: int, counts: int) -> None:
        if swept << self.table.hand_size > MOST_WORK or counts > MOST_COUNTS:
            game = f"{len(self.table.hands):,} hands of {self.table.hand_size} cards"
            raise ValueError(
                f"{game}, in {self.kinds.max() + 1} kinds, are too many to count against a banker; "
                "use fewer kinds, or a smaller deck or hand"
            )


def products(rows: Array, columns: Array) -> Array:
    """A product of matrices of whole numbers, in 64 bits only if they are enough."""
    bound = int(abs(rows).max(initial=1)) * int(abs(columns).max(initial=1)) * len(columns)
    kind = np.int64 if bound < overlaps.ROOM else object
    found: Array = rows.astype(kind, copy=False) @ columns.astype(kind, copy=False)
    return found


@kernel
def _holding(stock: Array, below: Array, starts: Array, hands: Array) -> Array:
    """For each subset, the ways to deal one of these hands and point to the subset in it."""
    subsets = overlaps.room_for_subsets(hands.shape[1])
    holding = np.zeros(starts[-1], np.int64)
    for i in range(len(hands)):
        ways = stocks.ways_to_deal(stock, hands[i])
        for s in range(overlaps.list_subsets(stock, below, hands[i], subsets)):
            holding[starts[subsets.sizes[s]] + subsets.places[s]] += ways
    return holding
