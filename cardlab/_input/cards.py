"""The ways in which people and programs write cards, as one grammar.

A card is a joker, or a rank and a suit in either order. The two may touch, or be joined by a
space, a mark or "of". Any separator, or none, goes between cards. Report pages run `TOKEN`
too, so it keeps to what `display.calculators.readers.in_javascript` can translate.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

JOKER_RANK, JOKER_SUIT = 15, "🃏"

_WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
RANK_NAMES = {
    **{str(rank): rank for rank in range(2, 15)},
    **{f"0{rank}": rank for rank in range(2, 10)},
    **{word: rank for rank, word in enumerate([*_WORDS, "jack", "queen", "king", "ace"], start=2)},
    **{"t": 10, "j": 11, "q": 12, "k": 13, "a": 14, "deuce": 2},
    **{"0": 10, "1": 14, "01": 14},
}
SUIT_NAMES = {
    name: names[0]
    for names in (
        "♠ ♤ s spade spades 黑桃 黑 葵扇",
        "♥ ♡ ❤ h heart hearts 红桃 紅桃 红心 紅心 红 紅",
        "♣ ♧ c club clubs 梅花 草花 梅 草",
        "♦ ♢ d diamond diamonds 方块 方塊 方片 方 阶砖 階磚",
    )
    for name in names.split()
}
JOKER_NAMES = ("joker", "大王", "小王", "大鬼", "小鬼", "鬼牌", "🃏", "🂿", "🃟")
SEPARATORS = r"""\s,;:.、。·|/\\+&_\-–—"'“”‘’「」()\[\]{}【】"""

_INVISIBLE = dict.fromkeys(map(ord, "\ufe0e\ufe0f\ufeff\u200b"))  # emoji selectors and the like
_CARD_CHARACTERS = {
    0x1F0A0 + 16 * row + column: f" {rank}{suit} "
    for row, suit in enumerate("♠♥♦♣")
    for column, rank in enumerate("A23456789TJ-QK", start=1)
    if rank != "-"  # Unicode has a knight here
}
REPLACED = _INVISIBLE | _CARD_CHARACTERS


def _longest(names: Iterable[str]) -> str:
    """A pattern for the longest of these that fits, which never gives way to a shorter one."""
    return f"(?>{'|'.join(sorted(names, key=len, reverse=True))})"


_NUMBERS = [name for name in RANK_NAMES if name[0] in "01"]  # these must be the whole number
_RANK = rf"(?:(?<!\d){_longest(_NUMBERS)}(?!\d)|{_longest(RANK_NAMES.keys() - _NUMBERS)})"
_SUIT = _longest(SUIT_NAMES)
_JOIN = r"(?:[ _-]+of[ _-]+|of|[ ]+|[._:-])"
_EDGE = r"(?:(?<![a-z\d])|(?![a-z\d]))"  # not inside a word, so "KDD 9h" holds no "D 9"
TOKEN = re.compile(
    rf"""
    {_EDGE} and {_EDGE}
    | (?P<joker> (?:(?:red|black|big|small|little)[ _-]?)? {_longest(JOKER_NAMES)} )
    | (?P<rank> {_RANK})
      (?: (?P<suit> {_SUIT}) | {_JOIN} (?P<joined_suit> {_SUIT}) {_EDGE} (?! {_RANK}) )
    | (?: (?P<lead> {_SUIT}) | {_EDGE} (?P<joined_lead> {_SUIT}) {_JOIN} ) (?P<led_rank> {_RANK})
    | (?P<bare_rank> {_RANK}) (?!\.\d)
    | (?P<unknown> [^{SEPARATORS}] )
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


class Spelt(NamedTuple):
    """One card as it was typed. The suit is empty if it was left out."""

    rank: int
    suit: str


def spelt(text: str, suits_needed: bool = True) -> Iterator[Spelt]:
    """Each card in a text. The first thing that cannot be read is a ValueError that names it.

    >>> [tuple(card) for card in spelt("Ace of spades, 红10 | C.7")]
    [(14, '♠'), (10, '♥'), (7, '♣')]
    """
    text = unicodedata.normalize("NFKC", text).translate(REPLACED)
    text = re.sub(r"[^\S \n]", " ", text)
    for token in TOKEN.finditer(text):
        if token["unknown"] or (token["bare_rank"] and suits_needed):
            raise ValueError(_complaint(text, token.start(), suits_needed))
        if token["joker"]:
            yield Spelt(JOKER_RANK, JOKER_SUIT)
        elif rank := token["rank"] or token["led_rank"] or token["bare_rank"]:
            suit = token["suit"] or token["joined_suit"] or token["lead"] or token["joined_lead"]
            yield Spelt(RANK_NAMES[rank.lower()], SUIT_NAMES[suit.lower()] if suit else "")


def _complaint(text: str, place: int, suits_needed: bool) -> str:
    words = re.finditer(rf"(?:[^{SEPARATORS}]|(?<=\d)\.\d)+", text)
    word = next(word[0] for word in words if word.end() > place)
    suit = "and a suit" if suits_needed else "with or without a suit"
    return (
        f"cannot read {word[:40]!r} as cards; give each a rank (2 to 10, J, Q, K, A) "
        f"{suit}, as in As, 10♥ or 方块K"
    )
