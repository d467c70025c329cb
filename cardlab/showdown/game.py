"""What a reader can ask of a showdown game."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from cardlab.cards import Card, Cards, Hand, hand, read
from cardlab.checks import choice, flag, whole, wholes
from cardlab.estimates import Estimate, proportion
from cardlab.runs import checked
from cardlab.showdown import dealer, exact, table
from cardlab.showdown.audit import Audit, Comparer, audit
from cardlab.showdown.cases import cases
from cardlab.showdown.odds import Odds
from cardlab.showdown.ranking import Knockout, Rank, Ranking, outcome, winners

MOST_GROUPS = 100_000  # rows of win rates for each table size


class Showdown:
    """A game in which the best hand wins.

    `rank(hand)` gets the cards highest first and returns a tuple. The greater tuple wins, and its
    first item indexes `categories`, weakest first. `labels` gives categories longer names to show.
    `variants` names other house rules for `audit` to recognise.

    >>> from cardlab import deck
    >>> def rank(hand):
    ...     high, low = hand
    ...     return (high.rank == low.rank, high.rank, low.rank)
    >>> game = Showdown(deck(lowest=12), 2, rank, ["high card", "pair"])
    >>> game.classify("Qs Qh"), game.odds("Qs Qh").win
    ('pair', Fraction(32, 45))
    """

    def __init__(
        self,
        deck: Cards,
        hand_size: int,
        rank: Callable[[tuple[Card, ...]], Rank],
        categories: Iterable[str],
        *,
        labels: Mapping[str, str] | None = None,
        knockout: Knockout | None = None,
        variants: Mapping[str, Ranking] | None = None,
    ) -> None:
        self.deck = Hand(sorted(hand(deck)))
        if len(self.deck) < 2:
            raise ValueError(f"a deck needs at least 2 cards, not {len(self.deck)}")
        self.hand_size = whole("hand_size, for two players,", hand_size, 1, len(self.deck) // 2)
        self.most_players = len(self.deck) // self.hand_size
        self.categories = tuple(categories)
        different = 0 < len(set(self.categories)) == len(self.categories)
        if isinstance(categories, str | set | frozenset) or not different:
            raise ValueError(f"categories must list different names in order, not {categories!r}")
        if not isinstance(labels or {}, Mapping):
            raise ValueError(f"labels must map each category's name to its label, not {labels!r}")
        self.labels = {name: str(name) for name in self.categories} | dict(labels or {})
        self.ranking, self.variants = Ranking(rank, knockout), dict(variants or {})
        self.table = table.build(self.deck, self.hand_size, self.ranking, len(self.categories))

    def __repr__(self) -> str:
        return (
            f"Showdown: {self.hand_size} cards from {len(self.deck)}, "
            f"{len(self.table.scores):,} hands, {len(self.table.ranks):,} strengths"
        )

    def strength(self, cards: Cards) -> int:
        """A hand's place in the order of ranks, from 0 for the weakest."""
        return self._scores([cards])[0] >> 2

    def rank(self, cards: Cards) -> Rank:
        """A hand's rank, in whatever order its cards are given."""
        return self.table.ranks[self.strength(cards)]

    def classify(self, cards: Cards) -> str:
        """A hand's category."""
        return self.categories[int(self.rank(cards)[0])]

    def winners(self, *hands: Cards) -> list[int]:
        """The places of the hands that take the pot; several on a tie."""
        if not hands:
            raise ValueError("winners needs at least one hand")
        return list(winners(*self._scores(hands)))

    def compare(self, first: Cards, second: Cards) -> int:
        """1, 0 or -1 as the first of two hands wins, ties or loses."""
        return outcome(*self._scores([first, second]))

    def counts(self, cards: Cards = "", seen: Cards = "") -> pd.DataFrame:
        """The exact count and probability of each category, among hands that hold `cards`."""
        (held,), stock = self._deal([cards], seen, 1)
        _, scores = self.table.completions(held, stock)
        found = np.bincount(self.table.categories[scores >> 2], minlength=len(self.categories))
        chances = [Fraction(count, len(scores)) for count in found.tolist()]
        return pd.DataFrame({"count": found, "probability": chances}, self._index())

    def sample_counts(self, deals: int = 1_000_000, seed: int = 1) -> pd.DataFrame:
        """`counts` by simulation, one hand to a deal; each probability is an Estimate."""
        deals, seed = checked("deals", deals, seed)
        groups = self.table.categories, len(self.categories)
        found = dealer.tallies(self.table, *groups, [1], deals, seed)[0][1].tolist()
        chances = [proportion(count, deals, seed) for count in found]
        return pd.DataFrame({"count": found, "probability": chances}, self._index())

    def strengths(self) -> pd.DataFrame:
        """Each strength, weakest first: one hand that has it, its category and its count."""
        masks, scores = self.table.completions((), self.table.stock())
        _, first, count = np.unique(scores, return_index=True, return_counts=True)
        hands = [self.table.hand(mask).grouped for mask in masks[first].tolist()]
        names = self._index()[self.table.categories]
        return pd.DataFrame({"hand": hands, "category": names, "count": count}).rename_axis(
            "strength"
        )

    def odds(
        self,
        cards: Cards,
        players: int | None = None,
        *,
        against: "Cards | None" = None,
        seen: Cards = "",
        deals: int = 1_000_000,
        seed: int = 1,
        sample: bool = False,
    ) -> Odds:
        """The odds of a hand, or part of one: exact if that is quick and `sample` is not set.

        `against` has an entry for each opponent whose cards are partly or wholly known. `players`
        counts everyone, and defaults to those hands or to two. `seen` cards are out of play.
        """
        known = [cards, *_opponents(against)]
        least = max(2, len(known))
        players = whole("players", least if players is None else players, 2, self.most_players)
        if players < least:
            raise ValueError(f"players is {players}, but {least} hands are given, yours included")
        deals, seed = checked("deals", deals, seed)
        hands, stock = self._deal(known, seen, players)
        counted = None if flag("sample", sample) else exact.odds(self.table, hands, stock)
        return counted or dealer.odds(self.table, hands, stock, deals, seed)

    def win_rates(
        self,
        players: int | Iterable[int] | None = None,
        deals: int = 1_000_000,
        seed: int = 1,
        *,
        by: str = "category",
    ) -> pd.DataFrame:
        """Each category's (or strength's) mean share of the pot, with its 95% interval.

        `deals` are dealt at each table size; `players` defaults to every size that the deck allows.
        A category that was never dealt has no rate, and the interval 0 to 1.
        """
        every = range(2, self.most_players + 1)
        sizes = wholes("players", every if players is None else players, 2, self.most_players)
        deals, seed = checked("deals", deals, seed)
        names: Sequence[Any] = self.categories
        groups = self.table.categories
        if (by := choice("by", by, ("category", "strength"))) == "strength":
            names, groups = range(len(groups)), np.arange(len(groups))
        if len(names) > MOST_GROUPS:
            raise ValueError(f"{len(names):,} rates by {by} is over the limit of {MOST_GROUPS:,}")
        rows = []
        tallies = dealer.tallies(self.table, groups, len(names), sizes, deals, seed)
        for size, sums in zip(sizes, tallies, strict=True):
            for name, column in zip(names, sums.T, strict=True):
                rate = dealer.win_rate(column, deals, seed)
                rows.append((size, name, rate.value, rate.low, rate.high))
        frame = pd.DataFrame(rows, columns=["players", by, "rate", "low", "high"])
        frame.attrs = {"trials": deals, "seed": seed}
        return frame

    def disputes(
        self, other: "Showdown", players: int = 2, deals: int = 1_000_000, seed: int = 1
    ) -> Estimate:
        """How often this game and another with the same cards name different winners."""
        if (self.deck, self.hand_size) != (other.deck, other.hand_size):
            raise ValueError("the two games must have the same deck and hand size")
        players = whole("players", players, 2, self.most_players)
        return dealer.disputes([self.table, other.table], players, *checked("deals", deals, seed))

    def audit(self, compare: Comparer, pairs: int = 5000, seed: int = 1) -> Audit:
        """Check `compare(hand, hand)`, which is negative, 0 or positive as the first hand loses,
        ties or wins. It meets every boundary between strengths, then `pairs` random pairs.
        """
        return audit(self, compare, *checked("pairs", pairs, seed))

    def audit_cases(self, pairs: int = 5000, seed: int = 1) -> pd.DataFrame:
        """The questions of `audit` and their answers, in ASCII, ready for `save_csv`."""
        asked = cases(self.table, *checked("pairs", pairs, seed), Counter())
        rows = ((a.ascii, b.ascii, expected, kind) for a, b, expected, kind in asked)
        return pd.DataFrame(rows, columns=["first", "second", "expected", "kind"])

    def _index(self) -> "pd.Index[str]":
        return pd.Index(self.categories, name="category")

    def _scores(self, hands: Sequence[Cards]) -> list[int]:
        return [self.table.score(cards) for cards in self._read(hands, "", self.hand_size)[0]]

    def _read(self, hands: Sequence[Cards], seen: Cards, least: int) -> tuple[list[Hand], Hand]:
        """Hands of at least `least` cards, and all the cards that are known."""
        held = [read(cards) for cards in hands]
        gone = hand([held, seen])
        for cards in held:
            if not least <= len(cards) <= self.hand_size:
                raise ValueError(
                    f"a hand has {self.hand_size} cards, but '{cards}' has {len(cards)}"
                )
        for card in gone:
            if card not in self.table.numbers:
                deck = f"{len(self.deck)} cards from {self.deck[0]} to {self.deck[-1]}"
                raise ValueError(f"{card} is not in this game's deck of {deck}")
        return held, gone

    def _deal(self, hands: Sequence[Cards], seen: Cards, players: int) -> tuple[list[Hand], Any]:
        """What is known of each player's hand, and the stock that fills them."""
        held, gone = self._read(hands, seen, 0)
        stock, need = self.table.stock(gone), players * self.hand_size - sum(map(len, held))
        if need > len(stock):
            raise ValueError(
                f"{players} players need {need} more cards, but the seen cards leave {len(stock)}"
            )
        return held + [Hand()] * (players - len(held)), stock


def _opponents(against: "Cards | None") -> list[Cards]:
    """An entry for each opponent. Text is one opponent, and so is a hand or a slice of one."""
    if isinstance(against, str) or not isinstance(against, Iterable):
        return [] if against is None else [against]
    entries = list(against)
    return [entries] if entries and all(isinstance(e, Card) for e in entries) else entries
