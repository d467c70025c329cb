"""Cards, hands and decks, and dealing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Integral
from operator import attrgetter
from random import Random
from typing import TYPE_CHECKING, Any, TypeAlias

from cardlab._input.cards import JOKER_RANK, JOKER_SUIT, REPLACED, SUIT_NAMES, spelt
from cardlab._input.labels import tidy
from cardlab._input.names import Name, comparing
from cardlab._input.numbers import fresh_seed, whole

SUITS = "♦♣♥♠"  # lowest first, for the games that rank them
RANKS = dict(zip(range(2, 15), [*map(str, range(2, 11)), *"JQKA"], strict=True))
MOST_DECKS, MOST_JOKERS = 8, 32  # a casino's largest shoe, and four jokers to each of its decks
BIT = attrgetter("bit")  # a key that sorts cards several times faster than comparing them


def _suit_named(typed: object) -> str | None:
    suit = tidy(str(typed).translate(REPLACED))
    return suit if suit == JOKER_SUIT else SUIT_NAMES.get(suit)


def _read_suit(typed: object) -> list[str]:
    if suit := _suit_named(typed):
        return [suit]
    raise ValueError(f"{typed!r} is not a suit; give one, such as '♠', 's', 'spades' or '黑桃'")


class SuitRank(int):
    """A suit's place in ♠ > ♥ > ♣ > ♦: an integer that prints as its suit, and equals that text."""

    __hash__ = int.__hash__
    __ne__ = object.__ne__

    def __eq__(self, other: object) -> bool:
        return _SUITS[self] == other if isinstance(other, str) else int.__eq__(self, other)

    def __repr__(self) -> str:
        return str(_SUITS[self])


# Cards share these, so that a set or a tuple knows two alike without calling `==`.
_SUITS = [Name(suit, _read_suit) for suit in (*SUITS, JOKER_SUIT)]
_SUIT_RANKS = {str(suit): SuitRank(place) for place, suit in enumerate(_SUITS)}


@dataclass(frozen=True, order=True, slots=True)
class Card:
    """A rank from 2 to 14 (the ace) and a suit symbol. Cards sort by rank, then suit.

    All jokers are the one card `JOKER`, which has rank 15 and a suit of its own. `==` reads a
    card, a rank or a suit as it is typed, and refuses other text.

    >>> card = Card(14, "♠")
    >>> card == "As", card == 14, card != "K", card.suit == "spades", card in ("Ah", "Ad")
    (True, True, True, True, False)
    """

    rank: int
    suit: str = field(compare=False)
    suit_rank: SuitRank = field(init=False)
    bit: int = field(init=False, compare=False)  # 1 for 2♦, 2 for 2♣, 4 for 2♥, up to the joker

    def __post_init__(self) -> None:
        ranks = [JOKER_RANK] if str(self.suit) == JOKER_SUIT else RANKS
        if self.suit not in _SUIT_RANKS or self.rank not in ranks:
            given = f"{self.rank!r} of {self.suit!r}"
            raise ValueError(f"{given} is not a card; ranks are 2 to 14 and suits are {SUITS}")
        object.__setattr__(self, "suit_rank", _SUIT_RANKS[self.suit])
        object.__setattr__(self, "suit", _SUITS[self.suit_rank])
        object.__setattr__(self, "bit", 16 ** (int(self.rank) - 2) << self.suit_rank % 4)

    def __setstate__(self, fields: list[Any]) -> None:
        """An unpickled card shares its suit too."""
        Card.__init__(self, *fields[:2])

    def __eq__(self, other: Any) -> bool:
        if type(other) is Card:
            return self.bit == other.bit
        if type(other) is str or isinstance(other, _TYPED):
            return self.bit in _matching(tuple(other) if type(other) is list else other)
        return NotImplemented

    @property
    def is_joker(self) -> bool:
        """Whether this is the joker."""
        return self.rank == JOKER_RANK

    def __repr__(self) -> str:
        return "Joker" if self.is_joker else RANKS[self.rank] + self.suit

    def _repr_html_(self) -> str:
        colour = "#c01c28" if self.suit in "♥♦" else "#1a1a1a"
        return (
            f'<span style="color:{colour};background:#fff;border:1px solid #999;'
            f'border-radius:4px;padding:1px 4px;white-space:nowrap">{self}</span>'
        )


JOKER = Card(JOKER_RANK, JOKER_SUIT)
_PACK = [Card(rank, suit) for rank in RANKS for suit in SUITS]


@lru_cache(typed=True)
@comparing()
def _matching(wanted: Any) -> frozenset[int]:
    """The `bit` of each card that one typed card, rank or suit describes."""
    if suit := _suit_named(wanted):
        return frozenset(card.bit for card in (*_PACK, JOKER) if card.suit == suit)
    if len(named := read_cards_or_ranks(wanted)) != 1:
        raise ValueError(f"ask about one card, rank or suit at a time, not {wanted!r}")
    return frozenset(card.bit for card in (*_PACK, JOKER) if {card, card.rank} & {*named})


class Held(tuple[Card, ...]):
    """Cards in which `==` reads text. A game's `rank` is given these, as they index quickly.

    >>> held = hand("As Ah Ks")
    >>> held == "A♠ A♥ K♠", held.count("A"), held.count("spades"), "Kd" in held, 13 in held
    (True, 2, 2, False, True)
    """

    __slots__ = ()
    __hash__ = tuple.__hash__
    __ne__ = object.__ne__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, str):
            return tuple.__eq__(self, other)
        typed = read(other)
        if self != typed and sorted(self) == sorted(typed):
            raise ValueError(
                f"{other!r} is {Hand(self)} in another order; if order makes no difference, "
                f"write sorted(cards) == sorted(hand({other!r}))"
            )
        return self == typed


_TYPED: Any = str, Integral, tuple, list  # what a card reads when it is compared


class Hand(Held):
    """A tuple of cards that displays as cards. `in` and `count` take a card, a rank or a suit.

    A slice of a hand is a hand, and so is the sum of two.
    """

    if not TYPE_CHECKING:  # a tuple's own annotations say more

        def __getitem__(self, place):
            found = super().__getitem__(place)
            return Hand(found) if isinstance(place, slice) else found

        def __add__(self, other):
            joined = super().__add__(other)
            return Hand(joined) if isinstance(other, Held) else joined

    def __repr__(self) -> str:
        return " ".join(map(str, self))

    def _repr_html_(self) -> str:
        return " ".join(card._repr_html_() for card in self)

    @property
    def ascii(self) -> str:
        """Two letters a card, as most poker programs write them: "As Th"."""
        return str(self).replace("10", "T").translate(str.maketrans(SUITS, "dchs"))

    @property
    def grouped(self) -> "Hand":
        """The cards as a player would hold them: pairs and threes first, then highest first."""
        ranks = [card.rank for card in self]
        return Hand(sorted(self, key=lambda card: (ranks.count(card.rank), card), reverse=True))


class Deal(list[Hand]):
    """A hand for each player, and the `seed` that deals them again."""

    seed: int

    def _repr_html_(self) -> str:
        seats = enumerate(self, start=1)
        lines = "<br>".join(f"Seat {seat}: {held._repr_html_()}" for seat, held in seats)
        return f'<p style="line-height:2">{lines}<br><small>Seed {self.seed}</small></p>'


Cards: TypeAlias = "str | Card | Iterable[Cards]"


def read(cards: Cards) -> Hand:
    """Cards as people type them, with any number of repeats.

    >>> read("as, ♠A 🂡 大王")
    A♠ A♠ A♠ Joker
    """
    if type(cards) is Hand:
        return cards
    if isinstance(cards, Card):
        return Hand([cards])
    if isinstance(cards, str):
        return Hand(Card(rank, suit) for rank, suit in spelt(cards))
    if isinstance(cards, Iterable):
        return Hand(card for part in cards for card in read(part))
    raise ValueError(f"{cards!r} is not a card; write cards as text, such as 'As 10h K♦'")


def read_cards_or_ranks(cards: "Cards | int | Iterable[int]") -> list[Card | int]:
    """Like `read`, for games that need no suits: a card typed without one is its rank.

    >>> read_cards_or_ranks("A 9s 10")
    [14, 9♠, 10]
    """
    if isinstance(cards, str | Integral):
        typed = spelt(str(cards), suits_needed=False)
        return [Card(rank, suit) if suit else rank for rank, suit in typed]
    if isinstance(cards, Iterable) and not isinstance(cards, bytes):
        return [card for part in cards for card in read_cards_or_ranks(part)]
    return list(read(cards))  # type: ignore[arg-type]


def hand(cards: Cards, decks: int = 1) -> Hand:
    """A `Hand` from `cards`: text, a Card or a list of these. `decks` allows repeats.

    >>> hand("黑桃A 10h K♦"), hand("As As joker", decks=2)
    (A♠ 10♥ K♦, A♠ A♠ Joker)
    """
    held = read(cards)
    decks = whole("decks", decks, 1, MOST_DECKS)
    for card, copies in Counter(held).items():
        if copies > decks and not card.is_joker:
            holds = "a deck has one" if decks == 1 else f"{decks} decks have {decks}"
            raise ValueError(f"{card} appears {times(copies)}, but {holds} of each card")
    return held


def times(count: int) -> str:
    """A count in words, as in "twice"."""
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def deck(lowest: int = 2, *, jokers: int = 0, decks: int = 1) -> Hand:
    """Every card from rank `lowest` up to the ace, once for each deck, and `jokers` in all.

    >>> deck(lowest=14, jokers=1)
    A♦ A♣ A♥ A♠ Joker
    """
    lowest = whole("lowest", lowest, 2, 14)
    copies = whole("decks", decks, 1, MOST_DECKS)
    ordinary = [card for card in _PACK if card.rank >= lowest for _ in range(copies)]
    return Hand(ordinary + [JOKER] * whole("jokers", jokers, 0, MOST_JOKERS))


def deal(deck: Cards, players: int, cards: int, seed: int | None = None) -> Deal:
    """A list of hands from a shuffled `deck`: so many `cards` for each of so many `players`.

    Each hand is sorted highest first. The deal is fresh on each call unless there is a `seed`, and
    its own `.seed` deals it again.

    >>> hands = deal(deck(), players=2, cards=3)
    >>> hands == deal(deck(), players=2, cards=3, seed=hands.seed)
    True
    """
    stock = read(deck)
    players = whole("players", players, 1, 10**6)
    size = whole("cards", cards, 1, 10**6)
    if players * size > len(stock):
        need = f"{players} players with {size} cards each need {players * size} cards"
        raise ValueError(f"{need}, but the deck has {len(stock)}")
    seed = fresh_seed(seed)
    dealt = Random(seed).sample(stock, players * size)
    hands = Deal([Hand(sorted(dealt[at::players], key=BIT, reverse=True)) for at in range(players)])
    hands.seed = seed
    return hands
