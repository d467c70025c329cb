"""What one cell of a log says: cards, baccarat results, or nothing.

Cards come out as bytes, one to a card. A card's byte is its place in CARDS.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._input.cards import SEPARATORS, TOKEN, spelt
from cardlab._input.labels import tidy
from cardlab.cards import JOKER, RANKS, Card, deck
from cardlab.fairness.reading.headings import WORDS
from cardlab.fairness.wording import quoted
from cardlab.games.baccarat.rounds import WINNERS

CARDS: list[Card | int] = [*deck(), JOKER, *RANKS]  # a number is a rank with no suit
HIDDEN = len(CARDS)  # a card that was not shown
FACE_DOWN = bytes([HIDDEN])
YES = re.compile(r"1|y|yes|true|w|win|won|winner|[是有赢贏胜勝✓✔√]")
NO = re.compile(r"0|n|no|false|l|lose|loss|lost|loser|[否输輸负負]")
FOLDED = (
    r"fold(?:ed|s)?|muck(?:ed)?|pack(?:ed)?|hidden|not shown|unshown|"
    r"已?[弃棄盖蓋]牌?|未[亮开開看]牌?"
)
TIE = "tied?|draw|split|push|[eé]galit[eé]|[和平]局?"

_CODES = {card: bytes([code]) for code, card in enumerate(CARDS)}
_NAMES = np.fromiter([*map(str, [*deck(), JOKER]), *RANKS.values(), ""], object)
_NOTHING = r"unknown|#?n/?a|nan|none|null|未知|[无無]"
_BLANK = re.compile(rf"[{SEPARATORS}]*+(?:{FOLDED}|{_NOTHING}|[?*x{SEPARATORS}]*+)[{SEPARATORS}]*+")
_DOWN = re.compile(r"(?<![^\s,;|])[?*x]{1,2}(?![^\s,;|])", re.IGNORECASE)
_RESULT = re.compile(
    rf"(?:(?P<banker>{WORDS['banker']})|(?P<player>{WORDS['player']})|(?P<tie>{TIE}|t))"
    rf"(?:[ _-]?(?:wins?|won)|[赢贏胜勝])?|(?P<unknown>[^{SEPARATORS}])"
)


def plain(cell: str) -> str:
    """A `cell` in lower case, with a whole number that a program formatted put as digits alone.

    >>> plain(" Ann "), plain("7.0"), plain("7E+00"), plain("1,200")
    ('ann', '7', '7', '1200')
    """
    text = tidy(cell)
    is_formatted = re.fullmatch(r"\d(?:\.\d+)?e\+0\d|\d{1,15}\.0+|\d{1,3}(?:,\d{3}){1,4}", text)
    return f"{float(text.replace(',', '')):.15g}" if is_formatted else text


@lru_cache(4096)
def is_blank(cell: str) -> bool:
    """Whether a `cell` is empty, or says that there is nothing to see.

    >>> [is_blank(cell) for cell in (" ", "-", "Folded", "弃牌", "?? ?? ??", "As ??")]
    [True, True, True, True, True, False]
    """
    return bool(_BLANK.fullmatch(tidy(cell)))


@lru_cache(4096)
def _card(word: str) -> bytes:
    (card,) = spelt(word)
    return _CODES[Card(*card)]


def cards(cell: str) -> bytes:
    """The cards in a `cell`, which must have suits. Each face-down one is HIDDEN.

    A log has many different cells and few different words, so the words are looked up first.

    >>> [CARDS[code] for code in cards("As, 红桃10 King of clubs")]
    [A♠, 10♥, K♣]
    """
    words = cell.split() if " " in cell[:5] else map(re.Match.group, TOKEN.finditer(cell))
    try:
        return b"".join(map(_card, words))
    except ValueError:
        parts = [] if is_blank(cell) else map(spelt, _DOWN.split(cell))
    return FACE_DOWN.join(b"".join(_CODES[Card(*card)] for card in part) for part in parts)


def ranks(cell: str) -> bytes:
    """The cards in a `cell`, with or without suits. A value of 0 is a ten.

    >>> [CARDS[code] for code in ranks("1,K,9s")], CARDS[ranks("0.0")[0]]
    ([14, 13, 9♠], 10)
    """
    found = () if is_blank(cell) else spelt(plain(cell), suits_needed=False)
    return b"".join(_CODES[Card(rank, suit) if suit else rank] for rank, suit in found)


def results(cell: str) -> bytes:
    """The baccarat results in a `cell`, as places in WINNERS.

    >>> list(results("Banker win")), list(results("BPT 莊閒和"))
    ([0], [0, 1, 2, 0, 1, 2])
    """
    found = [] if re.fullmatch(_NOTHING, tidy(cell)) else list(_RESULT.finditer(tidy(cell)))
    if strange := [word[0] for word in found if word["unknown"]]:
        raise ValueError(
            f"{quoted(cell)} has {strange[0]!r} among its results; write only B, P or T, or "
            "庄, 闲 or 和, with each shoe on its own line"
        )
    return bytes(WINNERS.index(str(word.lastgroup)) for word in found)


def winner(cell: str) -> str:
    """The one baccarat result in a `cell`, as a name in WINNERS; empty if there is none."""
    if len(found := results(cell)) > 1:
        raise ValueError(f"{quoted(cell)} is {len(found)} results, where a round has one")
    return WINNERS[found[0]] if found else ""


def hand(count: int, cell: str) -> bytes:
    """The `count` cards in a `cell`, all face down if it is blank."""
    held = cards(cell) or FACE_DOWN * count
    if len(held) != count:
        raise ValueError(f"{quoted(cell)} should have {count} cards, but has {len(held)}")
    return held


def is_mark(cell: str) -> bool:
    """Whether a `cell` says yes or no."""
    return bool(YES.fullmatch(plain(cell)) or NO.fullmatch(plain(cell)))


@lru_cache(4096)
def size(read: Callable[[str], bytes], cell: str) -> int:
    """How many cards or results `read` finds in a `cell`; 0 if it cannot be read."""
    with suppress(ValueError):
        return len(read(cell))
    return 0


@lru_cache(4096)
def kind(cell: str) -> str:
    """What a `cell` holds, or was plainly meant to; empty if it is blank.

    >>> [kind(cell) for cell in ("As", "As Kd Qx", "A 9", "K", "12.5", "BPBBXP", "As of Monday")]
    ['card', 'cards', 'ranks', 'number', 'number', 'results', 'text']
    """
    if is_blank(cell):
        return ""
    start = cell[:200]
    if size(cards, cell) > 1 or sum(size(cards, word) for word in start.split()) > 1:
        return "cards"
    if size(results, cell) or re.search(r"(?:[BPT庄莊闲閒和]\W*){4}", start):
        return "results"
    if re.fullmatch(r"-?[\d.]+", plain(start)):
        return "number"
    if size(cards, start):
        return "card"
    return {0: "text", 1: "number"}.get(size(ranks, start), "ranks")


def each(function: Callable[[Any], Any], cells: Any, dtype: Any = object) -> Array:
    """An array of `function(cell)` for all the `cells`, with one call for each different cell."""
    places, different = pd.factorize(np.asarray(cells), use_na_sentinel=False)
    return np.fromiter(map(function, different), dtype, len(different))[places]


def padded(hands: Any, room: int, read: Callable[[Any], bytes] = bytes) -> Array:
    """An array [hand, card] of what `read` finds in some `hands`, cut or filled to `room` cards."""
    places, different = pd.factorize(np.asarray(hands), use_na_sentinel=False)
    held = np.fromiter((read(hand).ljust(room, FACE_DOWN) for hand in different), f"S{room}")
    return held.view(np.uint8).reshape(-1, room)[places]


def written(hands: Array) -> Array:
    """The text of each of some `hands`, an array [hand, card]; HIDDEN cards are left out."""
    places, _ = pd.factorize(hands @ (HIDDEN + 1) ** np.arange(hands.shape[1]))
    _, firsts = np.unique(places, return_index=True)
    texts = map(" ".join, zip(*_NAMES[hands[firsts].T], strict=True))
    return np.fromiter(map(str.strip, texts), object)[places]
