"""Cards, hands and decks, and reading them from text."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from cardlab.checks import whole

SUITS = "♦♣♥♠"  # lowest first, for the games that rank them
RANKS = dict(zip(range(2, 15), [*map(str, range(2, 11)), *"JQKA"], strict=True))


class SuitRank(int):
    """A suit's place in ♠ > ♥ > ♣ > ♦: an integer that prints as its suit."""

    def __repr__(self) -> str:
        return SUITS[self]


@dataclass(frozen=True, order=True, slots=True)
class Card:
    """A rank from 2 to 14 (the ace) and a suit symbol. Cards sort by rank, then suit."""

    rank: int
    suit: str = field(compare=False)
    suit_rank: SuitRank = field(init=False)

    def __post_init__(self) -> None:
        if self.rank not in RANKS or self.suit not in tuple(SUITS):
            given = f"{self.rank!r} of {self.suit!r}"
            raise ValueError(f"{given} is not a card; ranks are 2 to 14 and suits are {SUITS}")
        object.__setattr__(self, "suit_rank", SuitRank(SUITS.index(self.suit)))

    def __repr__(self) -> str:
        return RANKS[self.rank] + self.suit

    def _repr_html_(self) -> str:
        colour = "#c01c28" if self.suit in "♥♦" else "#1a1a1a"
        return (
            f'<span style="color:{colour};background:#fff;border:1px solid #999;'
            f'border-radius:4px;padding:1px 4px;white-space:nowrap">{self}</span>'
        )


class Hand(tuple[Card, ...]):
    """A tuple of cards that displays as cards."""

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


Cards: TypeAlias = "str | Card | Iterable[Cards]"

_RANK_NAMES = {name.lower(): rank for rank, name in RANKS.items()} | {"t": 10}
_SUIT_NAMES = {
    name: names[0]
    for names in (
        "♠ ♤ s 黑桃",
        "♥ ♡ ❤ h 红桃 紅桃 红心 紅心",
        "♣ ♧ c 梅花 草花",
        "♦ ♢ d 方块 方塊 方片",
    )
    for name in names.split()
}
_RANK, _SUIT, _GAP = "|".join(_RANK_NAMES), "|".join(_SUIT_NAMES), r"\s,;、"
_TOKEN = re.compile(rf"(?i)({_RANK}) ?({_SUIT})|({_SUIT}) ?({_RANK})|([^{_GAP}]+)")
_INVISIBLE = dict.fromkeys(map(ord, "\ufe0e\ufe0f\ufeff\u200b"))  # emoji selectors and the like
_CARD_CHARACTERS = {
    0x1F0A0 + 16 * row + column: f" {rank}{suit} "
    for row, suit in enumerate("♠♥♦♣")
    for column, rank in enumerate("A23456789TJ-QK", start=1)
    if rank != "-"  # Unicode has a knight here
}
_PLAIN = _INVISIBLE | _CARD_CHARACTERS


def read(cards: Cards) -> Hand:
    """Cards as people type them, repeats allowed, as in a shoe of several decks.

    >>> read("as, ♠A 🂡")
    A♠ A♠ A♠
    """
    if isinstance(cards, Card):
        return Hand([cards])
    if isinstance(cards, str):
        text = unicodedata.normalize("NFKC", cards).translate(_PLAIN)
        return Hand(map(_card, _TOKEN.finditer(text)))
    if isinstance(cards, Iterable):
        return Hand(card for part in cards for card in read(part))
    raise ValueError(f"{cards!r} is not a card; write cards as text, such as 'As 10h K♦'")


def _card(token: re.Match[str]) -> Card:
    if token[5]:
        word = re.split(f"[{_GAP}]", token.string[: token.end()])[-1]
        raise ValueError(
            f"cannot read {word!r} as cards; give each a rank (2 to 10, J, Q, K, A) "
            "and a suit, as in As, 10♥ or 方块K"
        )
    rank, suit = token[1] or token[4], token[2] or token[3]
    return Card(_RANK_NAMES[rank.lower()], _SUIT_NAMES[suit.lower()])


def hand(cards: Cards) -> Hand:
    """Cards from one deck, so that none may appear twice.

    >>> hand("黑桃A 10h K♦")
    A♠ 10♥ K♦
    """
    held = read(cards)
    if len(set(held)) < len(held):
        twice = next(card for place, card in enumerate(held) if card in held[:place])
        raise ValueError(f"{twice} appears twice, but a deck has one of each card")
    return held


def deck(lowest: int = 2) -> Hand:
    """Every card from rank `lowest` up to the ace.

    >>> deck(lowest=13)
    K♦ K♣ K♥ K♠ A♦ A♣ A♥ A♠
    """
    ranks = range(whole("lowest", lowest, 2, 14), 15)
    return Hand(Card(rank, suit) for rank in ranks for suit in SUITS)
