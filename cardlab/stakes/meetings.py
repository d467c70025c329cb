"""How often each kind of hand beats, ties or loses to each other, with card removal.

Hands are counted in groups of one kind. Who wins needs a look at single hands only where two
groups' strengths interleave, or where the player has a choice.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab.showdown import card_removal, stocks
from cardlab.showdown.exact import LEVEL, STRONGER, WEAKER
from cardlab.showdown.ranking import ROLE_BITS, ROLES, outcome, strength
from cardlab.showdown.table import ScoreTable

STANDINGS = (WEAKER, LEVEL, STRONGER)  # of the banker's hand, beside the player's
MOST_WORK = 3 * 10**9  # subsets visited: about half a minute
MOST_COUNTS = 4 * 10**7  # held at once


class Meeting(NamedTuple):
    """The numbers of the player's kind and the banker's, and 1, 0 or -1 as the player wins."""

    mine: int
    theirs: int
    result: int


class KindOfHand(NamedTuple):
    """The hands of one kind that have one role in a knockout, weakest first."""

    kind: int
    role: int
    cards: Array
    strengths: Array

    def meets(self, theirs: "KindOfHand", standing: int) -> Meeting:
        return Meeting(self.kind, theirs.kind, outcome(LEVEL | self.role, standing | theirs.role))

    def interleaves(self, other: "KindOfHand") -> bool:
        lowest, highest = self.strengths[[0, -1]]
        return bool(lowest <= other.strengths[-1] and other.strengths[0] <= highest)


class Outlooks(NamedTuple):
    """What a player can know. Hands that leave the banker the same chances share an *outlook*."""

    of_hand: Array  # by place
    groups: Array  # the number of each outlook's own group
    ways: Array  # to be dealt it
    facing: Array  # [outlook, banker's group × standing]: the ways to deal the banker's hand


@lru_cache(maxsize=8)
def between(table: ScoreTable, kinds: tuple[int, ...]) -> "Meetings":
    """The meetings of a game whose strengths have these kinds. They are counted once."""
    return Meetings(table, np.array(kinds))


@dataclass(frozen=True, eq=False)
class Meetings:
    table: ScoreTable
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
    def groups(self) -> list[KindOfHand]:
        in_order = self._group_of_hand[self._order]
        groups = []
        for code in self._codes.tolist():
            places = self._order[in_order == code]
            cards, scores = self.table.hands[places], self.table.scores[places]
            groups.append(KindOfHand(code >> ROLE_BITS, code & ROLES, cards, strength(scores)))
        return groups

    @cached_property
    def ways(self) -> dict[Meeting, int]:
        """The deals of two hands that give each meeting that can happen."""
        pairs = list(combinations_with_replacement(enumerate(self.groups), 2))
        swept = sum(len(a.cards) + len(b.cards) for (_, a), (_, b) in pairs if a.interleaves(b))
        self._refuse(swept, len(self.groups) * int(self.table.below[:-1, -1].sum()))
        hands = [group.cards for group in self.groups]
        deals = card_removal.between_groups(self.table.stock, self.table.below, hands)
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

    def _above(self, mine: KindOfHand, theirs: KindOfHand) -> int:
        """The deals in which my hand has the greater strength."""
        weaker = self._beside(mine.cards, theirs, np.searchsorted(theirs.strengths, mine.strengths))
        return card_removal.total(weaker, stocks.ways(self.table.stock, mine.cards))

    def _beside(self, cards: Array, theirs: KindOfHand, reach: Array) -> Array:
        once = np.ones(len(theirs.cards), np.int64)
        return card_removal.beside(
            self.table.stock, self.table.below, cards, theirs.cards, once, reach
        )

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

    def _span(self, group: KindOfHand) -> range:
        """Where in `_order` the hands are that have neither less nor more strength than it."""
        lowest, highest = group.strengths[[0, -1]]
        strengths = self.table.strengths
        return range(np.count_nonzero(strengths < lowest), np.count_nonzero(strengths <= highest))

    def _facing(self, theirs: KindOfHand) -> Iterator[Array]:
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
