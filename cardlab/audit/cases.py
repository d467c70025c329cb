"""The pairs of hands that an audit asks about. The deck can deal every pair at once."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, islice
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab.cards import Hand
from cardlab.showdown import stocks
from cardlab.showdown.ranking import outcome
from cardlab.showdown.table import ScoreTable

BOUNDARY, NEAREST, TIE, CORNER, RANDOM = "boundary", "nearest", "tie", "categories", "random"
ABOUT = 20_000  # boundary pairs: a game with few strengths gets up to 8 at each
MOST_CORNERS = 100
Pair: TypeAlias = tuple[Array, Array]


class Case(NamedTuple):
    first: Hand
    second: Hand
    expected: int  # 1, 0 or -1 as the first wins, ties or loses
    kind: str


def cases(table: ScoreTable, pairs: int, seed: int, covered: Counter[str]) -> Iterator[Case]:
    """Each pair with its cards in order, then shuffled from both seats.

    `covered` counts the searches of each kind that found a pair.
    """
    random = Random(seed)

    def shuffled(cards: Hand) -> Hand:
        return Hand(random.sample(cards, len(cards)))

    for kind, found in Ladder(table, seed).searches(pairs):
        if found:
            covered[kind] += 1
        for rows in found:
            first, second = map(table.hand, rows)
            expected = outcome(table.score(first), table.score(second))
            yield Case(first, second, expected, kind)
            yield Case(shuffled(first), shuffled(second), expected, kind)
            yield Case(shuffled(second), shuffled(first), -expected, kind)


def as_frame(table: ScoreTable, pairs: int, seed: int) -> pd.DataFrame:
    """The cases in plain ASCII, for a comparer in another language."""
    rows = (
        case._replace(first=case.first.ascii, second=case.second.ascii)  # type: ignore[arg-type]
        for case in cases(table, pairs, seed, Counter())
    )
    return pd.DataFrame(rows, columns=list(Case._fields))


class Ladder:
    """Every hand from the weakest up, those of one strength in a random order."""

    def __init__(self, table: ScoreTable, seed: int) -> None:
        self.table = table
        self.strengths = len(table.ranks)
        self.random = np.random.default_rng(seed)
        mixed = self.random.permutation(len(table.scores))
        self.hands = table.hands[mixed[np.argsort(table.scores[mixed], kind="stable")]]
        self.rungs = np.concatenate([[0], np.cumsum(np.bincount(table.strengths))])

    def searches(self, pairs: int) -> Iterator[tuple[str, list[Pair]]]:
        """The kind of each search and what it found, which may be nothing."""
        with progress("searches", self.strengths + pairs) as bar:
            for strength in range(self.strengths):
                yield from self._around(strength)
                bar.update()
            for weaker, stronger in combinations(self._ends_of_categories(), 2):
                yield CORNER, self._together(self._of(stronger)[:99], self._of(weaker)[:999], 1)
            for turn in range(pairs):
                yield RANDOM, self._random_pair(any_strength_as_likely=turn % 2 == 0)
                bar.update()

    def _of(self, strength: int) -> Array:
        return self.hands[self.rungs[strength] : self.rungs[strength + 1]]

    def _around(self, strength: int) -> Iterator[tuple[str, list[Pair]]]:
        """Ties at a strength, and the boundary below it."""
        wanted = min(max(ABOUT // self.strengths, 1), 8)
        yield TIE, self._together(self._of(strength), self._of(strength), (wanted + 1) // 2)
        if strength == 0:
            return
        across = self._together(self._of(strength), self._of(strength - 1), wanted)
        yield BOUNDARY, across
        if not across:
            downwards = self.hands[: self.rungs[strength]][::-1]
            upwards = self.hands[self.rungs[strength] :]
            nearest = self._nearest(upwards[0], downwards) + self._nearest(downwards[0], upwards)
            yield NEAREST, nearest

    def _ends_of_categories(self) -> list[int]:
        weakest = np.flatnonzero(np.diff(self.table.categories, prepend=-1))
        strongest = (weakest - 1) % self.strengths
        ends: list[int] = np.union1d(weakest, strongest).tolist()
        return ends[:: 1 + len(ends) // MOST_CORNERS]

    def _random_pair(self, any_strength_as_likely: bool) -> list[Pair]:
        ones = others = self.hands
        if any_strength_as_likely:
            ones, others = map(self._of, self.random.integers(self.strengths, size=2))
        one = ones[self.random.integers(len(ones))]
        start = self.random.integers(len(others))
        return (
            self._nearest(one, others[start:])
            or self._nearest(one, self.hands[start:])
            or self._nearest(one, self.hands)
        )

    def _together(self, ones: Array, others: Array, wanted: int) -> list[Pair]:
        """The first few of `ones` that can be dealt with one of `others`, each with that one."""
        ones = self._beside(_in_every_hand(others), ones)  # or a hopeless search would be long
        others = self._beside(_in_every_hand(ones), others)
        rivals = ((one, self._beside(one, others)) for one in (ones if len(others) else ()))
        found = (
            (one, free[turn % len(free)]) for turn, (one, free) in enumerate(rivals) if len(free)
        )
        return list(islice(found, wanted))

    def _nearest(self, one: Array, others: Array) -> list[Pair]:
        """A hand and the first of `others` that can be dealt with it, if there is one."""
        for reach in (64, 4096, len(others)):
            if len(free := self._beside(one, others[:reach])):
                return [(one, free[0])]
        return []

    def _beside(self, cards: Array, hands: Array) -> Array:
        """The hands that can still be dealt once these cards are gone."""
        left = stocks.less(self.table.stock, cards)
        possible: Array = hands[stocks.ways(left, np.ascontiguousarray(hands)) > 0]
        return possible


def _in_every_hand(hands: Array) -> Array:
    """The cards that all of these hands hold, each as often as they all hold it."""
    common: list[int] = []
    for card in set(hands[:1].ravel().tolist()):
        common += [card] * (hands == card).sum(axis=1).min()
    return np.array(common, np.uint8)
