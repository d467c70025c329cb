"""The pairs of hands that an audit asks about. The deck can deal every pair at once."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab.cards import Hand
from cardlab.showdown import stocks
from cardlab.showdown.ranking import outcome
from cardlab.showdown.table import ScoreTable

BOUNDARY_PAIRS = 20_000  # to share among the boundaries, so that an audit takes a second
MOST_AT_A_BOUNDARY = 8  # pairs; more would only change the suits again
MOST_ENDS = 100  # of categories; every two are compared, so this allows about 5,000 pairs
Pair: TypeAlias = tuple[Array, Array]


class Case(NamedTuple):
    """Two hands, the right answer about them, and the kind of search that found them."""

    first: Hand
    second: Hand
    expected: int  # 1, 0 or -1 as the first wins, ties or loses
    kind: str  # "tie", "boundary", "nearest", "categories" or "random"


class Cases:
    """Every pair that the searches find: with its cards in order, then shuffled from both seats.

    `covered` counts the searches of each kind that found a pair. A large game has millions of
    cases, so they are kept as card numbers, and each `Case` is made when it is asked for.
    """

    def __init__(self, table: ScoreTable, pairs: int, seed: int) -> None:
        self.table = table
        self.covered: Counter[str] = Counter()
        self.kinds: list[str] = []
        numbers = bytearray()
        for kind, found in Ladder(table, seed).searches(pairs):
            self.covered[kind] += bool(found)
            self.kinds += [kind] * 3 * len(found)
            numbers += np.array(found, np.uint8).tobytes()
        in_order = np.frombuffer(numbers, np.uint8).reshape(-1, 2, table.hand_size)
        shuffled = partial(np.random.default_rng(seed).permuted, axis=2)
        asked = np.stack([in_order, shuffled(in_order), shuffled(in_order[:, ::-1])], axis=1)
        self.seats = asked.reshape(-1, 2, table.hand_size).swapaxes(0, 1)
        scores = [table.scores[table.places(rows)].tolist() for rows in self.seats]
        self.expected = list(map(outcome, *scores))

    def __iter__(self) -> Iterator[Case]:
        firsts, seconds = (map(self.table.hand, rows) for rows in self.seats)
        return map(Case, firsts, seconds, self.expected, self.kinds)


def as_frame(table: ScoreTable, pairs: int, seed: int) -> pd.DataFrame:
    """A row for each of the `Cases`, in plain ASCII, for a comparer in another language."""
    cases = Cases(table, pairs, seed)
    rows = ((case.first.ascii, case.second.ascii, case.expected, case.kind) for case in cases)
    return pd.DataFrame(rows, columns=list(Case._fields))


class Ladder:
    """Every hand from the weakest up, those of one strength in a random order."""

    def __init__(self, table: ScoreTable, seed: int) -> None:
        self.table = table
        self.strengths = len(table.ranks)
        self.random = np.random.default_rng(seed)
        mixed = self.random.permutation(len(table.scores))
        self.hands = table.hands[mixed[np.argsort(table.scores[mixed], kind="stable")]]
        self.starts = np.concatenate([[0], np.cumsum(np.bincount(table.strengths))])

    def searches(self, pairs: int) -> Iterator[tuple[str, list[Pair]]]:
        """The kind of each search and what it found, which may be nothing."""
        with progress("searches", self.strengths + pairs) as bar:
            for strength in range(self.strengths):
                yield from self._around(strength)
                bar.update()
            for weaker, stronger in combinations(self._ends_of_categories(), 2):
                # If a hundred hands all clash with a thousand, the rest are not worth a search.
                yield (
                    "categories",
                    self._together(self._of(stronger)[:99], self._of(weaker)[:999], 1),
                )
            for turn in range(pairs):
                yield "random", self._random_pair(by_strength=turn % 2 == 0)
                bar.update()

    def _of(self, strength: int) -> Array:
        return self.hands[self.starts[strength] : self.starts[strength + 1]]

    def _around(self, strength: int) -> Iterator[tuple[str, list[Pair]]]:
        """Ties at a strength, and contests across the boundary below it.

        If the hands on its two sides always share a card, each meets the nearest one that it can.
        """
        wanted = min(max(BOUNDARY_PAIRS // self.strengths, 1), MOST_AT_A_BOUNDARY)
        yield "tie", self._together(self._of(strength), self._of(strength), (wanted + 1) // 2)
        if strength == 0:
            return
        across = self._together(self._of(strength), self._of(strength - 1), wanted)
        yield "boundary", across
        if not across:
            below, above = np.split(self.hands, [self.starts[strength]])
            yield "nearest", self._nearest(above[0], below[::-1]) + self._nearest(below[-1], above)

    def _ends_of_categories(self) -> list[int]:
        """The weakest and the strongest strength of each category."""
        weakest = np.flatnonzero(np.diff(self.table.categories, prepend=-1))
        strongest = (weakest - 1) % self.strengths
        ends: list[int] = np.union1d(weakest, strongest).tolist()
        return ends[:: 1 + len(ends) // MOST_ENDS]

    def _random_pair(self, by_strength: bool) -> list[Pair]:
        """Two hands, with every hand equally likely or, to reach rare ones, every strength."""
        ones = others = self.hands
        if by_strength:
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
        # Dropping the hands that clash with all of the other side ends a hopeless search early.
        ones = self._beside(_in_every_hand(others), ones)
        others = self._beside(_in_every_hand(ones), others)
        rivals = ((one, self._beside(one, others)) for one in (ones if len(others) else ()))
        found = (
            (one, free[turn % len(free)]) for turn, (one, free) in enumerate(rivals) if len(free)
        )
        return list(islice(found, wanted))

    def _nearest(self, one: Array, others: Array) -> list[Pair]:
        """A hand and the first of `others` that can be dealt with it, if there is one."""
        for reach in (64, 4096, len(others)):  # it is nearly always among the first few
            if len(free := self._beside(one, others[:reach])):
                return [(one, free[0])]
        return []

    def _beside(self, cards: Array, hands: Array) -> Array:
        """The hands that can still be dealt once these cards are gone."""
        left = stocks.less(self.table.stock, cards)
        return np.compress(stocks.ways(left, np.ascontiguousarray(hands)) > 0, hands, axis=0)


def _in_every_hand(hands: Array) -> Array:
    """The cards that all of these hands hold, each as often as they all hold it."""
    cards = np.unique(hands[:1])
    return np.repeat(cards, [(hands == card).sum(axis=1).min() for card in cards])
