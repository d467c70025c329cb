"""A bet on dealt hands as arrays, ready to settle many deals at once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.showdown.card_removal import products
from cardlab.showdown.ranking import best, strength
from cardlab.showdown.table import ScoreTable
from cardlab.stakes import amounts
from cardlab.stakes.meetings import STANDINGS, Meetings, Outlooks
from cardlab.stakes.settling import Term

NEVER = -1  # the term of a case that cannot happen


@dataclass(frozen=True, eq=False)
class Wager:
    """The terms of a bet, and the best choice for each hand.

    A *play* is a kind of hand and a choice that it is offered. Gains are in *chips*, a unit in
    which every pay is whole. A side bet has no banker's hand, and is settled as if against itself.
    """

    meetings: Meetings
    terms: Sequence[Term]
    has_banker: bool
    offers: dict[int, list[str]]  # each kind's choices, in the order that settles a tie

    @property
    def table(self) -> ScoreTable:
        return self.meetings.table

    @cached_property
    def chip(self) -> Fraction:
        return amounts.step(term.pay for term in self.terms)

    @cached_property
    def chips(self) -> Array:
        """What each term pays, as Python's integers, and last 0 for `NEVER`."""
        return np.array([*(int(term.pay / self.chip) for term in self.terms), 0], object)

    @cached_property
    def plays(self) -> dict[tuple[int, str], int]:
        """The number of each play."""
        pairs = ((kind, choice) for kind, choices in self.offers.items() for choice in choices)
        return {pair: number for number, pair in enumerate(pairs)}

    @property
    def has_choices(self) -> bool:
        return len(self.plays) > len(self.offers)

    @cached_property
    def _term_of(self) -> Array:
        """[play, banker's kind, result]. A result of -1 is the last place."""
        found = np.full((len(self.plays), self.meetings.kinds.max() + 1, 3), NEVER)
        for number, term in enumerate(self.terms):
            for choice, mine, theirs, result in term.cases:
                found[self.plays[mine, choice], theirs, result] = number
        return found

    def settled(self, plays: Array, mine: Array, theirs: Array) -> Array:
        """The term that settles each deal, from the player's play and the two scores."""
        mine, theirs = scores = np.array(np.broadcast_arrays(mine, theirs), np.uint32)
        winning = best(scores)
        results = np.subtract(mine == winning, theirs == winning, dtype=np.int8)
        found: Array = self._term_of[plays, self.meetings.kinds[strength(theirs)], results]
        return found

    @cached_property
    def first_plays(self) -> Array:
        """The first play that each strength is offered."""
        firsts = {kind: self.plays[kind, choices[0]] for kind, choices in self.offers.items()}
        return np.array([firsts[kind] for kind in self.meetings.kinds.tolist()], np.uint16)

    @cached_property
    def play_of_hand(self) -> Array:
        """The best play of each hand, by place."""
        if not self.has_choices:
            return self.first_plays[self.table.strengths]
        return self._chosen[self.meetings.outlooks.of_hand]

    @cached_property
    def holdings(self) -> tuple[Array, Array, Array]:
        """Hands of one play and score are one *holding*: each hand's, then its play and score."""
        plays = len(self.plays)
        codes = self.table.scores.astype(np.int64) * plays + self.play_of_hand
        of_hand, different = pd.factorize(codes)
        return of_hand, different % plays, different // plays

    def worths(self, group: int, facing: Array) -> Array:
        """[outlook, choice]: the chips that one group's outlooks win from all bankers' hands."""
        mine = self.meetings.groups[group]
        chips = [self.chips[self._faced(group, choice)] for choice in self.offers[mine.kind]]
        return products(facing, np.transpose(chips))

    def _faced(self, group: int, choice: str) -> Array:
        """The term for each column of `Outlooks.facing`."""
        mine = self.meetings.groups[group]
        met = [mine.meets(theirs, each) for theirs in self.meetings.groups for each in STANDINGS]
        _, kinds, results = np.transpose(met)
        found: Array = self._term_of[self.plays[mine.kind, choice], kinds, results]
        return found

    @cached_property
    def _chosen(self) -> Array:
        """The best play for each outlook."""
        outlooks = self.meetings.outlooks
        chosen = np.zeros(len(outlooks.ways), np.uint16)
        for number, group in enumerate(self.meetings.groups):
            own = outlooks.groups == number
            best_choices = self.worths(number, outlooks.facing[own]).argmax(axis=1)
            chosen[own] = self.plays[group.kind, self.offers[group.kind][0]] + best_choices
        return chosen

    @cached_property
    def ways(self) -> list[int]:
        """The deals that each term settles."""
        found: Counter[int] = Counter()
        if not self.has_banker:
            kinds = self.meetings.kinds[self.table.strengths]
            hands = np.zeros(len(self.terms), np.int64)
            np.add.at(hands, self._term_of[self.play_of_hand, kinds, 0], self.table.ways)
            return hands.tolist()
        if self.has_choices:
            found = self._ways_as_played(self.meetings.outlooks)
        else:
            for (mine, theirs, result), ways in self.meetings.ways.items():
                play = self.plays[mine, self.offers[mine][0]]
                found[self._term_of[play, theirs, result]] += ways
        return [found[number] for number in range(len(self.terms))]

    def _ways_as_played(self, outlooks: Outlooks) -> Counter[int]:
        found: Counter[int] = Counter()
        for number, group in enumerate(self.meetings.groups):
            for choice in self.offers[group.kind]:
                own = (outlooks.groups == number) & (self._chosen == self.plays[group.kind, choice])
                (deals,) = products(outlooks.ways[None, own], outlooks.facing[own]).tolist()
                for term, ways in zip(self._faced(number, choice).tolist(), deals, strict=True):
                    found[term] += ways
        return found
