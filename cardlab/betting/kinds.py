"""Kinds of hand, and what each gains against a range, with exact card removal.

Two hands are of one *kind* if a change of suits turns one into the other, and that change alters
neither the deck nor any score. Zha Jin Hua has 1,755 kinds, or 22,100 if suits break ties.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.showdown import ranking
from cardlab.showdown.card_removal import LOSE, READ, TIE, WIN, Sweep, add_gains
from cardlab.showdown.symmetry import least_places, suit_symmetries
from cardlab.showdown.table import ScoreTable

OUTCOMES = (-1, 0, 1)


@dataclass(frozen=True, eq=False)
class Kinds:
    """A game's hands in kinds, weakest first. `len` counts the kinds."""

    table: ScoreTable
    symmetries: list[Array]  # each gives the card that takes each card's place
    of: Array  # each hand's kind, by place
    places: Array  # of one hand of each kind

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def strengths(self) -> Array:
        """Each kind's strength, as `game.strengths()` numbers them."""
        return ranking.strength(self.table.scores[self.places])

    @cached_property
    def shares(self) -> Array:
        """The chance of being dealt each kind."""
        return np.bincount(self.of, self.table.ways) / float(self.table.ways.sum())

    def mean(self, values: Array) -> float:
        """The mean over all hands of `values`, one to a kind. Every processor sums them alike."""
        return math.fsum((self.shares * values).tolist())

    def beside(self, weights: Array, counted: Sequence[int] | Array = (1, 1, 1)) -> Array:
        """For each of my kinds, the mean of `weights` over the hands that can be dealt beside it.

        `counted` says whether to count the hands that I lose to, tie with and beat.
        """
        found = np.zeros(len(self))
        add_gains(self.sweep, np.outer(counted, weights), found)
        return found

    @cached_property
    def sweep(self) -> Sweep:
        """The steps and subsets that `card_removal.add_gains` needs."""
        steps = np.array(list(_steps(self.table.scores[self.places])), np.uint32).T.copy()
        subsets, factors = self._subsets()
        return Sweep(
            steps[0], steps[1], steps[2], self.shares, subsets, factors, int(subsets.max()) + 1
        )

    @cached_property
    def odds(self) -> Array:
        """[outcome, kind]: my chance to lose, tie or win against any hand."""
        return np.array([self.beside(np.ones(len(self)), one) for one in np.eye(len(OUTCOMES))])

    def _subsets(self) -> tuple[Array, Array]:
        """[kind, subset of its cards]: the subset's own kind, and its signed weight."""
        table, size = self.table, self.table.hand_size
        hands, cards = table.hands[self.places], len(table.deck)
        to_chance = math.comb(cards, size) / math.comb(cards - size, size)
        kind_ways = np.bincount(self.of, table.ways)
        subsets, factors, first = [], [], 0
        for held in range(size + 1):
            parts = [hands[:, list(chosen)] for chosen in combinations(range(size), held)]
            least = least_places(table, self.symmetries, np.vstack(parts))
            kinds = np.unique(least, return_inverse=True)[1].reshape(len(parts), -1)
            holders = np.bincount(kinds.ravel(), np.tile(kind_ways, len(parts)))
            ways = holders / math.comb(cards - held, size - held)
            subsets.append(first + kinds)
            factors.append((-1) ** held * to_chance / ways[kinds])
            first += len(ways)
        return np.vstack(subsets).T.astype(np.uint32, order="C"), np.vstack(factors).T.copy()


def sorted_into_kinds(table: ScoreTable, *distinctions: Array) -> Kinds:
    """The kinds of a `table`. Hands that differ in an array of `distinctions` are kept apart."""
    symmetries = list(suit_symmetries(table, [table.scores, *distinctions]))
    least = least_places(table, symmetries, table.hands)
    places, kind_of = np.unique(least, return_inverse=True)
    order = np.argsort(table.scores[places], kind="stable")
    return Kinds(table, symmetries, np.argsort(order)[kind_of], places[order])


def _steps(scores: Array) -> Iterator[tuple[int, int, int]]:
    """Each step's kind, old outcome and new, from sorted scores. At first I lose to everything."""
    levels, level_of = np.unique(scores, return_inverse=True)
    at_level = np.split(np.arange(len(scores)), np.cumsum(np.bincount(level_of))[:-1])
    roles, outcomes = levels & ranking.ROLES, np.full(len(levels), LOSE)
    for level, mine in enumerate(levels):
        new_role = level == 0 or roles[level] != roles[level - 1]  # else only neighbours change
        near = np.arange(len(levels)) if new_role else np.array([level - 1, level])
        best = ranking.best(np.array([np.full(len(near), mine), levels[near]]))
        new = np.select([near == level, best == mine], [TIE, WIN], LOSE)
        changed = new != outcomes[near]
        for theirs, outcome in zip(near[changed], new[changed], strict=True):
            yield from ((kind, outcomes[theirs], outcome) for kind in at_level[theirs])
        yield from ((kind, READ, READ) for kind in at_level[level])
        outcomes[near] = new
