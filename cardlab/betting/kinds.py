"""Kinds of hand, and what each gains against a range, with exact card removal.

Two hands are of one *kind* if a change of suits turns one into the other, and that change alters
neither the deck nor any score. Zha Jin Hua has 1,755 kinds, or 22,100 if suits break ties.
"""

import math
from collections.abc import Iterator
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
    """A game's hands in kinds, weakest first."""

    table: ScoreTable
    symmetries: list[Array]  # each gives the card that takes each card's place
    of: Array  # each hand's kind, by place
    places: Array  # of one hand of each kind

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def strengths(self) -> Array:
        return ranking.strength(self.table.scores[self.places])

    @cached_property
    def ways(self) -> Array:
        """To deal a hand of each kind."""
        return np.bincount(self.of, self.table.ways).astype(np.int64)

    @cached_property
    def shares(self) -> Array:
        shares: Array = self.ways / self.ways.sum()
        return shares

    def mean(self, values: Array) -> float:
        """Over all hands, of a value for each kind. Every processor adds these up alike."""
        return math.fsum((self.shares * values).tolist())

    def beside(self, chances: Array) -> Array:
        """For each of my kinds, the mean over their hands of a chance for each of their kinds."""
        found = np.zeros(len(self))
        add_gains(self.sweep, np.ones((len(OUTCOMES), len(self))) * chances, found)
        return found

    @cached_property
    def sweep(self) -> Sweep:
        steps = _steps(self.table.scores[self.places])
        kinds, old, new = np.hstack(list(steps)).astype(np.uint32)
        subsets, factors = self._subsets()
        return Sweep(kinds, old, new, self.shares, subsets, factors, int(subsets.max()) + 1)

    @cached_property
    def odds(self) -> Array:
        """[outcome, kind]: my chance to lose, tie or win against any hand."""
        odds = np.zeros((len(OUTCOMES), len(self)))
        for outcome, gains in enumerate(np.eye(len(OUTCOMES))):
            add_gains(self.sweep, np.outer(gains, np.ones(len(self))), odds[outcome])
        return odds

    def _subsets(self) -> tuple[Array, Array]:
        table, size = self.table, self.table.hand_size
        hands, cards = table.hands[self.places], len(table.deck)
        to_chance = math.comb(cards, size) / math.comb(cards - size, size)
        subsets, factors, first = [], [], 0
        for held in range(size + 1):
            parts = [hands[:, list(chosen)] for chosen in combinations(range(size), held)]
            least = least_places(table, self.symmetries, np.vstack(parts))
            kinds = np.unique(least, return_inverse=True)[1].reshape(len(parts), -1)
            holders = np.bincount(kinds.ravel(), np.tile(self.ways, len(parts)))
            ways = holders / math.comb(cards - held, size - held)
            subsets.append(first + kinds)
            factors.append((-1) ** held * to_chance / ways[kinds])
            first += len(ways)
        return np.vstack(subsets).T.astype(np.uint32, order="C"), np.vstack(factors).T.copy()


def sorted_into_kinds(table: ScoreTable, *distinctions: Array) -> Kinds:
    """Hands of a kind are also alike in each of `distinctions`, which has a value for each hand."""
    symmetries = list(suit_symmetries(table, [table.scores, *distinctions]))
    least = least_places(table, symmetries, table.hands)
    places = np.unique(least)
    places = places[np.argsort(table.scores[places], kind="stable")]
    numbers = np.zeros(len(least), np.int64)
    numbers[places] = np.arange(len(places))
    return Kinds(table, symmetries, numbers[least], places)


def _steps(scores: Array) -> Iterator[Array]:
    """Rows of kinds, old outcomes and new, from scores in order. At first I lose to everything."""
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
            yield _rows(at_level[theirs], outcomes[theirs], outcome)
        yield _rows(at_level[level], READ, READ)
        outcomes[near] = new


def _rows(kinds: Array, old: int, new: int) -> Array:
    return np.array([kinds, [old] * len(kinds), [new] * len(kinds)])
