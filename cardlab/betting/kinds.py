"""Kinds of hand, and what each gains against a range, with exact card removal.

Two hands are of one *kind* if a change of suits turns one into the other, and that change alters
neither the deck nor any score. Zha Jin Hua has 1,755 kinds, or 22,100 if suits break ties.

The hands that share no card with mine are all hands, less those that hold each of my cards, plus
those that hold each two of them, and so on. So a *sweep* keeps, for each kind of subset, the gain
against the hands that hold it. It takes my kinds from weakest to strongest, and enters the change
whenever one of theirs passes from beating me to tying, or to losing. That is linear in the kinds.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from cardlab.cards import SUITS, Card
from cardlab.kernels import Array, kernel
from cardlab.showdown import ranking
from cardlab.showdown.table import Table

OUTCOMES = (-1, 0, 1)
LOSE, TIE, WIN = range(3)  # their places in an array
READ = 3  # in place of an outcome: a step that reads off my gain


class Sweep(NamedTuple):
    """The steps of a sweep, and the subsets that they touch."""

    kinds: Array  # of each step
    old: Array  # my outcome against that kind before the step
    new: Array  # and after it, or READ
    shares: Array  # of each kind, among all hands
    subsets: Array  # [kind, subset of its cards]: the subset's own kind
    factors: Array  # the same shape: the subset's sign, over the ways to deal its kind
    subset_kinds: int


@dataclass(frozen=True, eq=False)
class Kinds:
    """A game's hands in kinds, weakest first."""

    table: Table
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
            least = _least_places(table, self.symmetries, np.vstack(parts))
            kinds = np.unique(least, return_inverse=True)[1].reshape(len(parts), -1)
            holders = np.bincount(kinds.ravel(), np.tile(self.ways, len(parts)))
            ways = holders / math.comb(cards - held, size - held)
            subsets.append(first + kinds)
            factors.append((-1) ** held * to_chance / ways[kinds])
            first += len(ways)
        return np.vstack(subsets).T.astype(np.uint32, order="C"), np.vstack(factors).T.copy()


def sorted_into_kinds(table: Table, *distinctions: Array) -> Kinds:
    """Hands of a kind are also alike in each of `distinctions`, which has a value for each hand."""
    symmetries = list(_symmetries(table, [table.scores, *distinctions]))
    least = _least_places(table, symmetries, table.hands)
    places = np.unique(least)
    places = places[np.argsort(table.scores[places], kind="stable")]
    numbers = np.zeros(len(least), np.int64)
    numbers[places] = np.arange(len(places))
    return Kinds(table, symmetries, numbers[least], places)


def _symmetries(table: Table, distinctions: Iterable[Array]) -> Iterator[Array]:
    for suits in permutations(SUITS):
        new = dict(zip(SUITS, suits, strict=True))
        cards = [Card(card.rank, new.get(card.suit, card.suit)) for card in table.cards]
        if set(cards) == set(table.cards):
            numbers = np.array([table.numbers[card] for card in cards], np.uint8)
            if np.array_equal(table.stock[numbers], table.stock):
                moved = table.places(numbers[table.hands])
                if all(np.array_equal(values[moved], values) for values in distinctions):
                    yield numbers


def _least_places(table: Table, symmetries: Iterable[Array], rows: Array) -> Array:
    """For each row of cards, the first place among the rows of its kind."""
    least: Array = np.min([table.places(numbers[rows]) for numbers in symmetries], axis=0)
    return least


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


@kernel
def add_gains(sweep: Sweep, gains: Array, worth: Array) -> None:
    """Add to `worth` each of my kinds' mean gain, given `gains[my outcome, their kind]`."""
    subsets, factors, shares = sweep.subsets, sweep.factors, sweep.shares
    holding = np.zeros(sweep.subset_kinds)
    for kind in range(len(shares)):
        change = gains[LOSE, kind] * shares[kind]
        for part in range(subsets.shape[1]):
            holding[subsets[kind, part]] += change
    for step in range(len(sweep.kinds)):
        kind, old, new = sweep.kinds[step], sweep.old[step], sweep.new[step]
        if new == READ:
            gain = 0.0
            for part in range(subsets.shape[1]):
                gain += holding[subsets[kind, part]] * factors[kind, part]
            worth[kind] += gain
        elif gains[new, kind] != gains[old, kind]:
            change = (gains[new, kind] - gains[old, kind]) * shares[kind]
            for part in range(subsets.shape[1]):
                holding[subsets[kind, part]] += change
