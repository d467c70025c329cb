"""What one cell of a log says: cards, baccarat results, or nothing.

Cards come out as bytes, one to a card. A card's byte is its place in CARDS.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile

from cardlab._input.cards import REPLACED, SEPARATORS, TOKEN, spelt
from cardlab._input.labels import tidy
from cardlab.cards import JOKER, RANKS, Card, deck
from cardlab.fairness.reading.sheets import quoted

CARDS: list[Card | int] = [*deck(), JOKER, *RANKS]  # a number is a rank with no suit
HIDDEN = len(CARDS)  # a card that was not shown
WINNERS = ["banker", "player", "tie"]
REMEMBERED = 2**18  # different cells: every order of any three cards
YES = re.compile(r"1|y|yes|true|w|win|won|winner|[是有赢贏胜勝✓✔√]")
NO = re.compile(r"0|n|no|false|l|lose|loss|lost|loser|[否输輸负負]")

_CODES = {card: bytes([code]) for code, card in enumerate(CARDS)}
_UNSHOWN = re.compile(
    rf"[{SEPARATORS}]*(?:fold(?:ed|s)?|muck(?:ed)?|pack(?:ed)?|hidden|not shown|unshown|unknown"
    rf"|#?n/?a|nan|none|null|[弃棄盖蓋]牌?|未[亮开開]牌?|未知|[无無]|[?*x{SEPARATORS}]*)[{SEPARATORS}]*"
)
_FACE_DOWN = re.compile(r"(?<![^\s,;|])[?*x]{1,2}(?![^\s,;|])", re.IGNORECASE)
_WORD_BREAKS = str.maketrans(",;|'\"[]", " " * 7)
_RESULT = re.compile(
    r"(?:(?P<banker>banker|banco|bank|b|[庄莊]家?)|(?P<player>player|punto|p|[闲閒閑]家?)"
    r"|(?P<tie>tie|draw|[eé]galit[eé]|t|和局?|平局?))(?:[ _-]?(?:wins?|won)|[赢贏胜勝])?"
    rf"|(?P<unknown>[^{SEPARATORS}])"
)


@lru_cache(1024)
def is_blank(cell: str) -> bool:
    """Whether a cell is empty, or says that there is nothing to see.

    >>> [is_blank(cell) for cell in (" ", "-", "Folded", "弃牌", "?? ?? ??", "As ??")]
    [True, True, True, True, True, False]
    """
    return bool(_UNSHOWN.fullmatch(tidy(cell)))


@lru_cache(REMEMBERED)
def cards(cell: str) -> bytes:
    """The cards in a cell, with suits. Each face-down one is HIDDEN.

    A log has many different cells and few different words, so words are tried by themselves first.

    >>> [CARDS[code] for code in cards("As, 红桃10 King of clubs")]
    [A♠, 10♥, K♣]
    """
    try:
        return b"".join(map(_WORDS.__getitem__, cell.translate(_WORD_BREAKS).split()))
    except KeyError:
        return b"" if is_blank(cell) else bytes([HIDDEN]).join(map(_spelt, _FACE_DOWN.split(cell)))


_WORDS: dict[str, bytes] = {}  # each spelling of one card that has been met
_MOST_WORDS = 10_000


def _spelt(text: str) -> bytes:
    words = list(map(re.Match.group, TOKEN.finditer(text)))
    with suppress(KeyError):
        return b"".join(map(_WORDS.__getitem__, words))
    codes = b"".join(_CODES[Card(*card)] for card in spelt(text))
    for word in words if len(_WORDS) < _MOST_WORDS else ():
        with suppress(ValueError):
            (card,) = spelt(word)
            _WORDS[word] = _CODES[Card(*card)]
    return codes


@lru_cache(REMEMBERED)
def ranks(cell: str) -> bytes:
    """The cards in a cell, with or without suits. A value of 0 is a ten, and 7.0 is 7.

    >>> [CARDS[code] for code in ranks("1,K,9s")], CARDS[ranks("0.0")[0]]
    ([14, 13, 9♠], 10)
    """
    if is_blank(cell):
        return b""
    found = spelt(whole_number(cell), suits_needed=False)
    return b"".join(_CODES[Card(rank, suit) if suit else rank] for rank, suit in found)


def whole_number(cell: str) -> str:
    """A tidied cell, with a number that a program wrote as 7.0 or 7E+00 put plainly."""
    text = tidy(cell)
    is_float = re.fullmatch(r"\d{1,15}(?:\.\d+)?e\+0\d|\d{1,15}\.0+", text)
    return f"{float(text):.15g}" if is_float else text


@lru_cache(1024)
def results(cell: str) -> bytes:
    """The baccarat results in a cell, as places in WINNERS.

    >>> list(results("Banker win")), list(results("BPT 莊閒和"))
    ([0], [0, 1, 2, 0, 1, 2])
    """
    if tidy(cell) in ("nan", "none", "null", "n/a", "#n/a"):
        return b""
    names = [word.lastgroup for word in _RESULT.finditer(tidy(cell).translate(REPLACED))]
    if "unknown" in names:
        raise ValueError(f"cannot read {quoted(cell)} as results; write B, P or T, or 庄, 闲 or 和")
    return bytes(WINNERS.index(str(name)) for name in names)


@lru_cache(4096)
def size(read: Callable[[str], bytes], cell: str) -> int:
    """How many cards or results a cell holds; 0 if it cannot be read."""
    try:
        return len(read(cell))
    except ValueError:
        return 0


@lru_cache(4096)
def apparent_cards(cell: str) -> int:
    """How many cards a cell holds, or was plainly meant to.

    >>> [apparent_cards(cell) for cell in ("As Kd Qx", "AsKdQx", "As of Monday", "card1")]
    [2, 2, 0, 0]
    """
    if held := size(cards, cell):
        return held
    words = tidy(cell[:200]).translate(_WORD_BREAKS).split()
    apart = sum(size(cards, word) for word in words)
    joined = takewhile(lambda token: size(cards, token[0]), TOKEN.finditer(" ".join(words)))
    meant = max(apart, len(list(joined)))
    return meant if meant >= 2 else 0


@lru_cache(4096)
def apparent_results(cell: str) -> int:
    """How many results a cell holds, or was plainly meant to."""
    names = [word.lastgroup for word in _RESULT.finditer(tidy(cell[:200]))]
    read = len(names) - names.count("unknown")
    return size(results, cell) or (read if read >= max(4, 0.7 * len(names)) else 0)
