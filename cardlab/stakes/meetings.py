"""Beside each of my hands, how often the banker's is of each kind and weaker, level or stronger.

Card removal counts that once for each set of the banker's cards that can be face up, by filling the
rest of that hand from the deck. Who wins needs a look at single hands only where two kinds'
strengths interleave. Every figure of a dealt sheet is then a weighted sum of these counts. A bet
with no choices needs only their totals, `ways`, which are found in a third of the time.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count, product
from math import comb
from typing import Any, NamedTuple

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab.showdown import card_removal, stocks, symmetry
from cardlab.showdown.exact import LEVEL, STRONGER, WEAKER
from cardlab.showdown.ranking import ROLE_BITS, ROLES, outcome
from cardlab.showdown.table import ScoreTable

MOST_COUNTS = 4 * 10**8  # held at once: 1.6 GB
MOST_WORK = 12 * 10**9  # subsets visited: about a minute
START_OF_PASS = 20_000  # in the same units
BATCH = 2**18  # hands at once, which keeps their counts to tens of megabytes


class Meeting(NamedTuple):
    """The numbers of the player's kind and the banker's, and 1, 0 or -1 as the player wins."""

    mine: int
    theirs: int
    result: int


class KindOfHand(NamedTuple):
    """The hands of one kind that have one role in a knockout, and the ends of their strengths."""

    kind: int
    role: int
    lowest: int
    highest: int

    def meets(self, theirs: "KindOfHand", standing: int) -> Meeting:
        """The meeting when their hand is WEAKER than mine, LEVEL with it or STRONGER."""
        return Meeting(self.kind, theirs.kind, outcome(LEVEL | self.role, standing | theirs.role))

    def interleaves(self, other: "KindOfHand") -> bool:
        """Whether neither is wholly stronger than the other."""
        return self.lowest <= other.highest and other.lowest <= self.highest


class Deals(NamedTuple):
    """Hands of mine, each beside some of the banker's cards face up."""

    cards: Array  # in the order dealt
    ups: Array  # with `rows`, where each is in `Meetings.facing`
    rows: Array


@dataclass(frozen=True, eq=False)
class Meetings:
    """The counts for one game. A side bet has no banker, so each hand meets only itself."""

    table: ScoreTable
    kind_numbers: tuple[int, ...]  # of each strength
    has_banker: bool
    up: int  # of the banker's cards
    by_symmetry: bool  # whether one hand is counted for all that differ from it only by suits

    def __post_init__(self) -> None:
        if self.has_banker:
            self._refuse(max(map(len, self.columns)))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle without the counts, which are large and can be made again."""
        return Meetings, (self.table, self.kind_numbers, self.has_banker, self.up, self.by_symmetry)

    @cached_property
    def kinds(self) -> Array:
        """`kind_numbers` as an array."""
        return np.array(self.kind_numbers)

    @cached_property
    def scores(self) -> Array:
        """Each strength's score."""
        return np.flatnonzero(np.bincount(self.table.scores))

    @cached_property
    def group_of_strength(self) -> Array:
        """Each strength's place in `groups`."""
        codes = self.kinds << ROLE_BITS | self.scores & ROLES
        return np.unique(codes, return_inverse=True)[1].astype(np.uint16)

    @cached_property
    def groups(self) -> list[KindOfHand]:
        """Every kind of hand, with its roles apart."""
        numbers = self.group_of_strength
        ends = (np.flatnonzero(numbers == group)[[0, -1]].tolist() for group in np.unique(numbers))
        return [
            KindOfHand(self.kinds.item(low), self.scores.item(low) & ROLES, low, high)
            for low, high in ends
        ]

    @cached_property
    def columns(self) -> list[list[Meeting]]:
        """For each group of mine, what each column of `facing` counts.

        First comes a column for each of the banker's groups. For a group that interleaves with mine
        it counts the stronger hands, and two more at the end count the weaker and the level.
        """
        if not self.has_banker:
            return [[mine.meets(mine, LEVEL)] for mine in self.groups]
        found = []
        for mine in self.groups:
            standings = [WEAKER if each.highest < mine.lowest else STRONGER for each in self.groups]
            mixed = filter(mine.interleaves, self.groups)
            close = [mine.meets(each, standing) for each in mixed for standing in (WEAKER, LEVEL)]
            found.append([*map(mine.meets, self.groups, standings), *close])
        return found

    @cached_property
    def ups(self) -> Array:
        """Every set of cards that can be face up, by place."""
        return stocks.listed(self.table.stock, self.up)

    @cached_property
    def _alike(self) -> Array:
        """For each hand, by place, the number that it is counted for, which may be 0."""
        hands = self.table.hands
        if not self.by_symmetry:
            return np.broadcast_to(1, len(hands))
        standard, _ = symmetry.with_standard_suits(self.table, hands, hands[:, :0])
        return np.bincount(self.table.places(standard), minlength=len(hands))

    @cached_property
    def counted(self) -> Array:
        """The places of the hands that are counted, each of which has a row of `facing`."""
        return np.flatnonzero(self._alike).astype(np.int32)

    @cached_property
    def _row_of_place(self) -> Array:
        return np.cumsum(self._alike > 0, dtype=np.int32) - 1

    @cached_property
    def group_of_row(self) -> Array:
        """The group of each hand that is counted."""
        return self.group_of_strength[self.table.strengths[self.counted]]

    def find(self, cards: Array, ups: Array) -> Deals:
        """These hands, each beside its row of the banker's cards `ups`."""
        mine = cards
        if self.by_symmetry:
            mine, ups = symmetry.with_standard_suits(self.table, cards, ups)
        return Deals(cards, self.table.places(ups), self._row_of_place[self.table.places(mine)])

    def deals(self, held: Array, ups: Array | None = None) -> Iterator[tuple[Deals, Array, int]]:
        """Every hand that starts with the cards `held`, beside all `ups`, or those that are given.

        Each batch has one set of up cards. With it come the ways to deal each hand after those, and
        the ways to deal those. When nothing is given, the hands that are counted stand for all.
        """
        stock = stocks.less(self.table.stock, held)
        if len(held) or ups is not None:
            drawn = stocks.listed(stock, self.table.hand_size - len(held))
            alike = np.broadcast_to(1, len(drawn))
        else:
            drawn, alike = self.table.hands.take(self.counted, axis=0), self._alike[self.counted]
        for up, start in product(self.ups if ups is None else ups, range(0, len(drawn), BATCH)):
            if times := stocks.ways_to_deal(stock, up):
                some = drawn[start:][:BATCH]
                ways = stocks.ways(stocks.less(stock, up), some) * alike[start:][:BATCH]
                yield self.find(stocks.joined(held, some), np.tile(up, (len(some), 1))), ways, times

    def by_group(self, deals: Deals) -> Iterator[tuple[int, Array, Array]]:
        """Each group of mine in some `deals`, its places among them, and its rows of `facing`."""
        groups = self.group_of_row[deals.rows]
        for group in np.flatnonzero(np.bincount(groups)).tolist():
            own = np.flatnonzero(groups == group)
            facing = self.facing.reshape(-1, self.facing.shape[-1])
            counts = facing.take(deals.ups[own] * len(self.counted) + deals.rows[own], axis=0)
            yield group, own, counts[:, : len(self.columns[group])]

    @cached_property
    def facing(self) -> Array:
        """[up cards, row, column]: the ways to deal the rest of the banker's hand.

        A row that cannot be dealt beside those up cards holds nonsense, and always has no weight.
        """
        table, width = self.table, max(map(len, self.columns))
        if not self.has_banker:
            return np.ones((1, len(self.counted), 1), np.uint8)
        largest = comb(len(table.deck), table.hand_size - self.up)
        kind = np.int32 if largest < 2**31 else np.int64
        facing = np.zeros((len(self.ups), len(self.counted), width), kind)
        mine = self._grouped(table.hands[self.counted], self.counted)
        with progress("hands", facing.size // width) as bar:
            for up, found in zip(self.ups, facing, strict=True):
                self._count(up, mine, found, bar)
        return facing

    def _grouped(self, cards: Array, places: Array) -> list[tuple[Array, Array, Array]]:
        """For each group, the rows, cards and strengths of those hands in it, weakest first."""
        strengths = self.table.scores[places] >> ROLE_BITS
        groups = self.group_of_strength[strengths]
        ends = np.bincount(groups, minlength=len(self.groups)).cumsum()[:-1]
        parts = np.split(np.lexsort([strengths, groups]), ends)
        return [(rows, cards.take(rows, axis=0), strengths[rows]) for rows in parts]

    def _count(
        self, up: Array, hands: list[tuple[Array, Array, Array]], found: Array, bar: Any
    ) -> None:
        """Fill in the rows of `facing` for these `up` cards, a group of my `hands` at a time."""
        stock, below, size = stocks.less(self.table.stock, up), self.table.below, len(up)
        is_same = not size and not self.by_symmetry  # then the banker's hands are just mine
        bankers = hands if is_same else self._grouped(*self.table.completions(up, stock))
        holding = card_removal.holding(stock, below, [cards for _, cards, _ in bankers])
        in_all = comb(len(self.table.deck) - self.table.hand_size - size, len(below) - 1 - size)
        for own, (rows, cards, strengths) in enumerate(hands):
            counts = np.zeros((len(rows), found.shape[1]), found.dtype)
            card_removal.beside_groups(stock, below, cards, holding, counts)
            counts[:, own] += in_all - counts.sum(axis=1)  # `holding` leaves out my very hand
            mixed = np.flatnonzero([self.groups[own].interleaves(each) for each in self.groups])
            for other, column in zip(mixed, count(len(hands), 2)):
                _, theirs, against = bankers[other]
                once = np.ones(len(theirs), np.int64)
                weaker, not_stronger = (
                    card_removal.beside(stock, below, cards, theirs, once, reach)
                    for reach in np.searchsorted(against, [strengths, strengths + 1])
                )
                counts[:, column], counts[:, column + 1] = weaker, not_stronger - weaker
                counts[:, other] -= not_stronger
            found[rows] = counts
            bar.update(len(rows))

    @cached_property
    def ways(self) -> dict[Meeting, int]:
        """The deals that give each meeting that can happen, counted a group at a time."""
        table, stock = self.table, self.table.stock
        hands = self._grouped(table.hands, np.arange(len(table.hands)))
        found: Counter[Meeting] = Counter()
        if not self.has_banker:
            for (meeting,), (_, cards, _) in zip(self.columns, hands, strict=True):
                found[meeting] += card_removal.total(stocks.ways(stock, cards))
            return dict(sorted(found.items()))
        deals = card_removal.between_groups(stock, table.below, [cards for _, cards, _ in hands])
        above = deals * [[a.lowest > b.highest for b in self.groups] for a in self.groups]
        pairs = list(product(enumerate(self.groups), repeat=2))
        mixed = [(a, b) for (a, mine), (b, theirs) in pairs if mine.interleaves(theirs)]
        with progress("kinds of hand", len(mixed), mixed) as each:
            for a, b in each:
                above[a, b] = self._above(hands[a], hands[b])
        level = deals - above - above.T
        for (a, mine), (b, theirs) in pairs:
            for standing, ways in (WEAKER, above), (LEVEL, level), (STRONGER, above.T):
                found[mine.meets(theirs, standing)] += ways[a, b]
        shown = comb(table.hand_size, self.up)  # ways to turn some of the banker's cards up
        return {meeting: ways * shown for meeting, ways in sorted(found.items()) if ways}

    def _above(self, mine: tuple[Array, ...], theirs: tuple[Array, ...]) -> int:
        """The deals of a hand from each group in which mine is the stronger."""
        (_, cards, strengths), (_, others, against) = mine, theirs
        stock, once = self.table.stock, np.ones(len(others), np.int64)
        reach = np.searchsorted(against, strengths)
        parts = self.table.below[:-1]  # a weaker hand never has all of my cards
        weaker = card_removal.beside(stock, parts, cards, others, once, reach)
        return card_removal.total(weaker, stocks.ways(stock, cards))

    def _refuse(self, width: int) -> None:
        table, rows = self.table, len(self.counted)
        ups, hidden = stocks.count(table.stock, self.up), table.hand_size - self.up
        subsets = (rows << table.hand_size) + (stocks.count(table.stock, hidden) << hidden)
        passes = width - len(self.groups) + 1
        work = ups * passes * (subsets + len(self.groups) * START_OF_PASS)
        held = max(ups * rows * width, 2 * len(self.groups) * int(table.below[:-1, -1].sum()))
        if work > MOST_WORK or held > MOST_COUNTS:
            game = f"{len(table.hands):,} hands of {table.hand_size} cards"
            shown = f" with {self.up} face up" if self.up else ""
            raise ValueError(
                f"{game}, in {self.kinds.max() + 1} kinds, are too many to count against a banker"
                f"{shown}; use fewer kinds or cards face up, or a smaller deck or hand"
            )


kept = lru_cache(maxsize=4)(Meetings)  # for a new `settle` to weigh; few, as each may be large
