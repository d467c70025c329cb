"""What a reader can ask of a showdown game."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import comb
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from cardlab import frames
from cardlab._engine.answers import frozen
from cardlab._engine.kernels import Array
from cardlab._engine.runs import checked
from cardlab._input.labels import choice, covered
from cardlab._input.names import Categories
from cardlab._input.numbers import flag, whole, wholes
from cardlab.cards import (
    BIT,
    JOKER,
    MOST_DECKS,
    MOST_JOKERS,
    Card,
    Cards,
    Deal,
    Hand,
    Held,
    deal,
    hand,
    read,
    times,
)
from cardlab.estimates import Estimate, proportion
from cardlab.showdown import building, exact, families, ranges, sampled, stocks, wilds
from cardlab.showdown.odds import Odds
from cardlab.showdown.ranges import Range
from cardlab.showdown.ranking import (
    ROLE_BITS,
    ROLES,
    Knockout,
    Rank,
    Ranking,
    outcome,
    strength,
    winners,
)
from cardlab.showdown.scenarios import Scenario, Seat

MOST_PLAYERS = 52  # a card each from one deck
MOST_GROUPS = 100_000  # rows of win rates for each table size, each with an interval to work out
MOST_CELLS = 300_000_000  # hands in the frame of `sample_deals`: 0.3 to 2.4 GB
Holding: TypeAlias = "Cards | Range"


class Game:
    """A game in which the best hand wins.

    `rank(hand)` gets the cards highest first and returns a tuple. The greater tuple wins, and its
    first item indexes `categories`, weakest first. `wild` tests or names the cards that stand for
    any other. `labels` gives categories longer names to show, and `note` goes with all odds.
    `variants` names other house rules for an audit to recognise.

    >>> from cardlab import deck
    >>> def rank(hand):
    ...     high, low = hand
    ...     return (high.rank == low.rank, high.rank, low.rank)
    >>> game = Game(deck(lowest=12), 2, rank, ["high card", "pair"])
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
        wild: wilds.Wild = None,
        labels: Mapping[str, str] | None = None,
        knockout: Knockout | None = None,
        variants: Mapping[str, Ranking] | None = None,
        note: str = "",
    ) -> None:
        self.deck = _sorted_deck(deck)
        self.hand_size = whole("hand_size, for two players,", hand_size, 1, len(self.deck) // 2)
        self.most_players = min(len(self.deck) // self.hand_size, MOST_PLAYERS)
        self.hands = comb(len(self.deck), self.hand_size)  # the ways to deal one
        names = list(categories)
        if isinstance(categories, str | set | frozenset) or not 0 < len(set(names)) == len(names):
            raise ValueError(f"categories must list different names in order, not {categories!r}")
        self._labels = Categories.of(names, labels).labels
        self.wild = wilds.chosen(wild, self.deck)
        self.ranking = Ranking(rank, knockout, self.wild)
        others = (variants or {}).items()
        self._variants = {name: replace(other, wild=self.wild) for name, other in others}
        named_wild = Hand(sorted(self.wild - {JOKER}))  # as they were read
        self.note = f"Wild: {named_wild}. {note}".strip() if named_wild else note
        self.table = building.build(self.deck, self.hand_size, self.ranking, len(names))
        self.ranks = self.table.ranks  # of each strength, weakest first
        self._bits = sum(map(BIT, self.table.cards))

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self):
            raise AttributeError(f"a game is shared, so its {name} is fixed; make another game")
        super().__setattr__(name, value)

    @property
    def categories(self) -> Categories:
        """The categories' names, weakest first. Each equals any spelling of itself."""
        return self._categories

    @cached_property
    def _categories(self) -> Categories:
        return Categories.of(self._labels, self._labels)

    @property
    def variants(self) -> Mapping[str, Ranking]:
        """The other house rules that an audit can recognise, by name."""
        return MappingProxyType(self._variants)

    @property
    def labels(self) -> Mapping[str, str]:
        """The name to show for each category. It cannot be edited, since games are shared."""
        return MappingProxyType(self._labels)

    def __repr__(self) -> str:
        wild = Hand(sorted(self.wild))
        cards = f"{len(self.deck)} with {wild} wild" if wild else len(self.deck)
        counts = f"{self.hands:,} hands, {len(self.ranks):,} strengths"
        return f"Showdown: {self.hand_size} cards from {cards}, {counts}"

    def deal(self, players: int = 2, seed: int | None = None) -> Deal:
        """A list of hands, one for each of so many `players`; fresh unless there is a `seed`."""
        players = whole("players", players, 1, self.most_players)
        return deal(self.deck, players, self.hand_size, seed)

    def read(self, cards: Cards) -> Hand:
        """Typed cards, if this game's deck can deal them all at once."""
        held = read(cards)
        for card, copies in Counter(held).items():
            if card not in self.table.numbers:
                deck = f"{len(self.deck)} cards from {self.deck[0]} to {self.deck[-1]}"
                raise ValueError(f"{card} is not in this game's deck of {deck}")
            if copies > (most := self.table.stock[self.table.numbers[card]]):
                raise ValueError(f"{card} appears {times(copies)}, but this game's deck has {most}")
        return held

    def strength(self, cards: Cards) -> int:
        """The place of a hand of `cards` in the order of ranks, from 0 for the weakest."""
        return strength(self._scores([cards])[0])

    def rank(self, cards: Cards) -> Rank:
        """A hand's rank tuple, in whatever order its cards are given.

        It can be the `rank` of another game, even one whose wild cards or shoe repeat a card.
        """
        if type(cards) is Held and len(set(map(BIT, cards))) < len(cards):
            self.read(set(self._hand(cards, least=self.hand_size)))
            made = self.ranking.made(cards, self.deck)
            return frozen(max(map(self.ranking.rank, made)))  # type: ignore[no-any-return]
        return self.ranks[self.strength(cards)]

    def classify(self, cards: Cards) -> str:
        """The name of the category of a whole hand of `cards`, such as "pair"."""
        name: str = self._categories[int(self.rank(cards)[0])]
        return name

    def stands_for(self, cards: Cards) -> Hand:
        """The hand that these cards make, with the best stand-in for each wild card."""
        held = read(cards)
        rank = self.rank(held)
        made = self.ranking.made(held, self.deck)
        return Hand(next(each for each in made if frozen(self.ranking.rank(each)) == rank))

    def winners(self, *hands: Cards) -> list[int]:
        """Which of the `hands`, counting from 0, take the pot: several on a tie."""
        return list(winners(*self._scores(hands)))

    def compare(self, first: Cards, second: Cards) -> int:
        """1, 0 or -1 as the hand `first` beats, ties or loses to the hand `second`."""
        return outcome(*self._scores([first, second]))

    def counts(self, cards: Cards = "", seen: Cards = "") -> pd.DataFrame:
        """The exact `count` and `probability` of each category, among hands that hold `cards`.

        `seen` cards are out of play.
        """
        scenario = self._scenario([cards], seen, players=1)
        draws = scenario.draws(scenario.seats[0])
        categories = self.table.categories[strength(draws.scores)]
        found = _totals(categories, stocks.ways(scenario.stock, draws.cards), len(self.categories))
        chances = [Fraction(count, int(found.sum())) for count in found.tolist()]
        return pd.DataFrame({"count": found, "probability": chances}, self._index())

    def sample_counts(self, deals: int = 1_000_000, seed: int = 1) -> pd.DataFrame:
        """`counts` by Monte Carlo, from so many `deals` of one hand and a `seed`, as Estimates."""
        deals, seed = checked("deals", deals, seed)
        groups = self.table.categories
        (tally,) = sampled.tallies(self.table, groups, len(self.categories), [1], deals, seed)
        found = [int(sums.size) for sums in tally]
        chances = [proportion(count, deals, seed, sampled.UNIT) for count in found]
        return pd.DataFrame({"count": found, "probability": chances}, self._index())

    def sample_deals(
        self,
        players: int = 2,
        deals: int = 1_000_000,
        cards: Cards = "",
        seed: int = 1,
        *,
        seen: Cards = "",
        by: str = "category",
    ) -> pd.DataFrame:
        """Random deals from the compiled dealer: a row for each deal, and a column for each seat.

        Seat 0 holds `cards`, a hand or part of one, and `seen` cards are out of play. A cell is the
        hand's category, which compares in the game's order. With `by="share"` it is that seat's
        share of the pot, and with `by="strength"` its strength, in a game where those decide.
        `cardlab.estimate` turns a column that is worked out from these into an Estimate.

        >>> from cardlab import estimate, zhajinhua
        >>> table = zhajinhua.game().sample_deals(players=6, deals=10**5, cards="9s 9h 4d")
        >>> f"{estimate((table.iloc[:, 1:] == 'flush').any(axis=1)):.0%}"
        '22% (22% to 23%)'
        """
        players = whole("players", players, 1, self.most_players)
        deals, seed = checked("deals", whole("deals", deals, 1, MOST_CELLS // players), seed)
        scenario = self._scenario([read(cards)], seen, players)
        by = choice("by", by, ("category", "share", "strength"))
        if by == "strength" and self.ranking.knockout:
            raise ValueError(
                "this game has a knockout, so the greater strength does not always win; "
                "give by='share' for each seat's share of the pot"
            )
        categories = self.table.categories.astype(np.min_scalar_type(-len(self.categories)))
        groups = categories if by == "category" else np.arange(len(self.ranks), dtype=np.int32)
        cells = sampled.shares if by == "share" else groups.repeat(2**ROLE_BITS).take
        seats: Any = sampled.each_deal(scenario, cells, deals, seed)
        if by == "category":
            seats = [pd.Categorical.from_codes(seat, self._index(), ordered=True) for seat in seats]
        frame = pd.DataFrame(dict(enumerate(seats)), copy=False)
        frame.columns.name = "seat"
        frame.attrs = {"trials": deals, "unit": sampled.UNIT, "seed": seed}
        return frame

    def strengths(self) -> pd.DataFrame:
        """Each strength, weakest first: one hand that has it, its category and its count."""
        table = self.table
        is_wild = np.array([card in self.wild for card in table.cards])
        natural_first = np.argsort(is_wild[table.hands].sum(axis=1, dtype=np.int8), kind="stable")
        _, first = np.unique(table.scores[natural_first], return_index=True)
        columns = {
            "hand": [table.hand(row).grouped for row in table.hands[natural_first[first]]],
            "category": self._index()[table.categories],
            "count": _totals(table.strengths, table.ways, len(self.ranks)),
        }
        return pd.DataFrame(columns).rename_axis("strength")

    def every_hand(self) -> pd.DataFrame:
        """A row for each different hand, in ASCII, to save as a lookup table for another program.

        `hand` is written highest card first, as "As Th 9c". The greater `strength` wins, and `ways`
        counts the ways to deal the hand. In a game with a knockout, a hand whose `knockout` is "by"
        puts out every hand at the table whose `knockout` is "of".
        """
        table = self.table
        names = np.array([Hand([card]).ascii for card in table.cards], object)
        columns = {
            "hand": list(map(" ".join, zip(*names[table.hands.T], strict=True))),
            "category": self._index()[table.categories[table.strengths]],
            "strength": table.strengths.astype(np.int64),
            "ways": table.ways,
        }
        if self.ranking.knockout:
            columns["knockout"] = np.array(["none", "by", "of"])[table.scores & ROLES]
        return pd.DataFrame(columns)

    def range(
        self, weigh: Callable[[Hand], Any] | None = None, *, at_least: "Cards | None" = None
    ) -> Range:
        """The hands that an opponent may hold, for `odds`.

        Give `at_least` a category or a hand. Or give `weigh`, a function of a hand that returns
        True or False, or the chance that the opponent plays it.
        """
        if callable(weigh) and at_least is None:
            return ranges.weighed(self.table, weigh)
        if at_least is None or weigh is not None:
            raise ValueError("give a range either at_least= a category or hand, or a function")
        if isinstance(at_least, str) and (named := covered(at_least, self.labels)):
            category = min(map(list(self._labels).index, named))
            weakest = int(np.searchsorted(self.table.categories, category))
            return ranges.at_least(self.table, weakest, str(self.categories[category]))
        try:
            held = read(at_least)
        except ValueError as error:
            names = ", ".join(map(str, self.categories))
            raise ValueError(f"at_least is not a category ({names}) or a hand: {error}") from None
        return ranges.at_least(self.table, self.strength(held), str(held))

    def odds(
        self,
        cards: Holding,
        players: int | None = None,
        *,
        against: "Holding | Iterable[Holding] | None" = None,
        seen: Cards = "",
        deals: int = 1_000_000,
        seed: int = 1,
        sample: bool = False,
    ) -> Odds:
        """The odds of a hand, or part of one: exact if that is quick and `sample` is not set.

        `against` has an entry for each opponent who is not random: known cards, or a range.
        `players` counts everyone, and defaults to those or to two. `seen` cards are out of play.
        `deals` and `seed` are for a Monte Carlo estimate. The result has the chances to `win`
        alone, `tie` and `lose`, and the expected `share` of the pot.
        """
        known = [cards, *_opponents(against)]
        least = max(2, len(known))
        players = whole("players", least if players is None else players, 2, self.most_players)
        if players < least:
            raise ValueError(f"players is {players}, but {least} hands are given, yours included")
        deals, seed = checked("deals", deals, seed)
        scenario = self._scenario(known, seen, players)
        if not flag("sample", sample) and exact.is_quick(scenario):
            found = exact.odds(scenario)
        elif scenario.ranges:
            found = families.odds(scenario, deals, seed)
        else:
            found = sampled.odds(scenario, deals, seed)
        return replace(found, note=self.note)

    def win_rates(
        self,
        players: int | Iterable[int] | None = None,
        deals: int = 1_000_000,
        seed: int = 1,
        *,
        by: str = "category",
    ) -> pd.DataFrame:
        """Each category's (or strength's) mean share of the pot, with its 95% interval.

        `deals` are dealt at each table size; `players` defaults to every size that one deck allows.
        `by` is "category" or "strength". The columns are players, that, rate, low and high. A
        category that was never dealt has no rate, and the interval 0 to 1.
        The same `seed` gives the same result.
        """
        if players is None:  # one deck has 54 cards, with its jokers
            players = range(2, min(self.most_players, max(2, 54 // self.hand_size)) + 1)
        sizes = wholes("players", players, 2, self.most_players)
        deals, seed = checked("deals", deals, seed)
        names: Sequence[Any] = list(self._labels)
        groups = self.table.categories
        if (by := choice("by", by, ("category", "strength"))) == "strength":
            names, groups = range(len(groups)), np.arange(len(groups))
        if len(names) > MOST_GROUPS:
            raise ValueError(f"{len(names):,} rates by {by} is over the limit of {MOST_GROUPS:,}")
        tallies = sampled.tallies(self.table, groups, len(names), sizes, deals, seed)
        rows = (
            {"players": size, by: name, "rate": sampled.win_rate(sums, deals, seed)}
            for size, tally in zip(sizes, tallies, strict=True)
            for name, sums in zip(names, tally, strict=True)
        )
        frame = frames.sampled(rows, main="rate")
        if self.note:
            frame.attrs["note"] = self.note
        return frame

    def disputes(
        self, other: "Game", players: int = 2, deals: int = 1_000_000, seed: int = 1
    ) -> Estimate:
        """How often this game and an `other` with the same cards name different winners.

        It is a Monte Carlo estimate, from so many `deals` to so many `players`, and a `seed`.
        """
        self.table.check_same_cards(other.table, "the other game")
        players = whole("players", players, 2, self.most_players)
        return sampled.disputes(self.table, other.table, players, *checked("deals", deals, seed))

    def _index(self) -> "pd.Index[str]":
        return pd.Index(list[str](self._labels), name="category")

    def _scores(self, hands: Sequence[Cards]) -> list[int]:
        """Each hand's score. Readers call this in loops, so the usual deal is checked by bits."""
        size = self.hand_size
        held = [h if type(h) is Hand and len(h) == size else self._hand(h, size) for h in hands]
        bits = sum(map(BIT, chain.from_iterable(held)))
        if (bits & self._bits).bit_count() < size * len(held):
            self.read(held)  # a card is repeated, or not in the deck
        return list(map(self.table.score, held))

    def _hand(self, cards: Cards, least: int) -> Hand:
        held = read(cards)
        if not least <= len(held) <= self.hand_size:
            raise ValueError(f"a hand has {self.hand_size} cards, but '{held}' has {len(held)}")
        return held

    def _scenario(self, known: Sequence[Holding], seen: Cards, players: int) -> Scenario:
        """The `known` seats, then random ones up to `players`."""
        known = [*known, *[""] * (players - len(known))]
        held = [Hand() if isinstance(each, Range) else self._hand(each, least=0) for each in known]
        stock = stocks.less(self.table.stock, self.table.row(self.read([held, seen])))
        need, left = players * self.hand_size - sum(map(len, held)), stock.sum()
        if need > left:
            cause = f"{players} players need {need} more cards"
            raise ValueError(f"{cause}, but the seen cards leave {left}")
        seats = [
            Seat(self.table.row(cards), self._own(each) if isinstance(each, Range) else None)
            for cards, each in zip(held, known, strict=True)
        ]
        return Scenario(self.table, seats, stock)

    def _own(self, hands: Range) -> Range:
        self.table.check_same_cards(hands.table, f"the range {hands.name!r}")
        return hands


def _sorted_deck(cards: Cards) -> Hand:
    deck = Hand(sorted(hand(cards, decks=MOST_DECKS)))
    jokers = sum(card.is_joker for card in deck)
    if len(deck) < 2 or jokers > min(MOST_JOKERS, len(deck) - 1):
        raise ValueError(
            f"a deck needs 2 cards or more, with ordinary cards and at most {MOST_JOKERS} jokers; "
            f"this one has {len(deck)}, and {jokers} jokers among them"
        )
    return deck


def _totals(groups: Array, ways: Array, width: int) -> Array:
    """The ways of each group. They add up to `building.MOST_WAYS` at most, so floats are exact."""
    return np.bincount(groups, ways, width).astype(np.int64)


def _opponents(against: "Holding | Iterable[Holding] | None") -> list[Holding]:
    """An entry for each opponent. Text is one opponent, and so is a hand or a slice of one."""
    if isinstance(against, str) or not isinstance(against, Iterable):
        return [] if against is None else [against]
    entries: list[Any] = list(against)
    return [entries] if entries and all(isinstance(e, Card) for e in entries) else entries
