"""What one cell of a log says: cards, baccarat results, one of a few words, or nothing.

Cards come out as bytes, one to a card. A card's byte is its place in CARDS.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._input.cards import SEPARATORS, TOKEN, spelt
from cardlab._input.labels import tidy
from cardlab.cards import JOKER, RANKS, Card, deck
from cardlab.fairness.wording import argument, quoted, some
from cardlab.games.baccarat.rounds import WINNERS

CARDS: list[Card | int] = [*deck(), JOKER, *RANKS]  # a number is a rank with no suit
HIDDEN = len(CARDS)  # a card that was not shown
FACE_DOWN = bytes([HIDDEN])
MARKS = {
    word: mark
    for mark, words in {
        "yes": "yes y true 1 w win won winner 是 有 赢 贏 胜 勝 ✓ ✔ √",
        "no": "no n false 0 l lose loss lost loser 否 输 輸 负 負",
        "tie": "tie tied draw split push égalité egalite 和局 平局 和 平",
    }.items()
    for word in words.split()
}
TIES = {word: mark for word, mark in MARKS.items() if mark == "tie"}

_BYTES = {card: bytes([place]) for place, card in enumerate(CARDS)}
_NAMES = [*(f"{name} " for name in (*deck(), JOKER, *RANKS.values())), ""]
_BLANK = re.compile(
    rf"""[{SEPARATORS}]*+
    (?: fold(?:ed|s)? | muck(?:ed)? | pack(?:ed)? | hidden | not[ ]shown | unshown
      | 已?[弃棄盖蓋]牌? | 未[亮开開看]牌?
      | unknown | n/?a | nan | none | null | 未知 | [无無] | [?*x{SEPARATORS}]*+
      | .* (?<! [^\s,;|] ) [?*x]{{1,2}} (?! [^\s,;|] ) .*  # a card is face down
    )[{SEPARATORS}]*+""",
    re.VERBOSE,
)
_RESULT = re.compile(
    r"(?:(?P<banker>banker|banco|bank|dealer|b|[庄莊]家?)|(?P<player>player|punto|p|[闲閒閑]家?)"
    rf"|(?P<tie>(?:{'|'.join(TIES)})(?![a-z])|t))(?:[ _-]?(?:wins?|won)|[赢贏胜勝])?"
    rf"|(?P<unknown>[^{SEPARATORS}])"
)


class UnknownWord(ValueError):
    """A `word` that is not `what` it should be, until a code gives it one of some `meanings`."""

    def __init__(self, word: str, what: str, meanings: Sequence[str]):
        escaped = repr(word[:100])[1:-1]  # so that no control character reaches a terminal
        code = argument("codes", {escaped: "WHICH" if meanings[1:] else meanings[0]})
        super().__init__(
            f"{quoted(word)} is not {what}. Mend it or, if it stands for "
            f"{some(map(quoted, meanings)).replace(', ', ' or ')}, add {code}"
        )


def plain(cell: str) -> str:
    """A `cell` in lower case, with a whole number that a program formatted put as digits alone.

    >>> plain(" Ann. "), plain("7.0"), plain("7E+00"), plain("1,200")
    ('ann', '7', '7', '1200')
    """
    text = " ".join(tidy(cell).rstrip(".。").split())
    is_formatted = re.fullmatch(r"\d(?:\.\d+)?e\+0\d|\d{1,15}\.0+|\d{1,3}(?:,\d{3}){1,4}", text)
    return f"{float(text.replace(',', '')):.15g}" if is_formatted else text


@lru_cache(4096)
def is_blank(cell: str) -> bool:
    """Whether a `cell` is empty, or says that there is no whole hand to see.

    >>> [is_blank(cell) for cell in (" ", "-", "Folded", "弃牌", "As ?? Kd", "As Kd")]
    [True, True, True, True, True, False]
    """
    return bool(_BLANK.fullmatch(tidy(cell)))


def decoded(codes: Mapping[str, str], cell: str) -> str:
    """A `cell` with the meaning of each of some `codes`, which are plain, in its place.

    >>> decoded({"dimonds": "♦", "f": "fold"}, "3 of Dimonds"), decoded({"0": "P", "1": "B"}, "011")
    ('3 of ♦', 'P B B')
    """
    if not codes:
        return cell
    words = "|".join(map(re.escape, sorted(codes, key=len, reverse=True)))
    whole = rf"(?<![a-z])(?<!(?<!\w)-)(?:{words})(?![a-z])"  # not in a word, nor after a minus
    text = re.sub(whole, lambda code: f" {codes[code[0]]} ", plain(cell))
    return cell if text == plain(cell) else " ".join(text.split())


@lru_cache(4096)
def _card(word: str) -> bytes:
    (card,) = spelt(word)
    return _BYTES[Card(*card)]


def cards(cell: str) -> bytes:
    """The cards in a `cell`, which must have suits.

    A log has many different cells and few different words, so the words are looked up first.

    >>> [CARDS[place] for place in cards("As, 红桃10 King of clubs")]
    [A♠, 10♥, K♣]
    """
    words = cell.split() if " " in cell[:5] else map(re.Match.group, TOKEN.finditer(cell))
    try:
        return b"".join(map(_card, words))
    except ValueError:
        return b"".join(_BYTES[Card(*card)] for card in spelt("" if is_blank(cell) else cell))


def ranks(cell: str) -> bytes:
    """The cards in a `cell`, with or without suits. A value of 0 is a ten.

    >>> [CARDS[place] for place in ranks("1,K,9s")], CARDS[ranks("0.0")[0]]
    ([14, 13, 9♠], 10)
    """
    found = () if is_blank(cell) else spelt(plain(cell), suits_needed=False)
    return b"".join(_BYTES[Card(rank, suit) if suit else rank] for rank, suit in found)


def explained(read: Callable[[str], bytes], cell: str) -> bytes:
    """The cards that `read` finds in a `cell`. A refusal names any word that a code could mend."""
    try:
        return read(cell)
    except ValueError:
        if not (re.search(r"[\d#]", cell) or any(size(ranks, word) for word in cell.split())):
            raise UnknownWord(cell, "cards", ["fold"]) from None
        words = re.findall(r"[^\W\d_]{3,}", cell)
        for word in (word for word in words if not size(ranks, f"2 {word}")):
            raise UnknownWord(word, "a suit", ["spades", "hearts", "clubs", "diamonds"]) from None
        raise


def results(cell: str) -> bytes:
    """The baccarat results in a `cell`, as places in WINNERS.

    >>> list(results("Banker win")), list(results("BPT 莊閒和"))
    ([0], [0, 1, 2, 0, 1, 2])
    """
    found = list(_RESULT.finditer(tidy(cell)))
    if strange := [word[0] for word in found if word["unknown"]]:
        # A long cell is a shoe, and a short one a word.
        raise UnknownWord(strange[0] if len(found) > 12 else cell, "a result", WINNERS)
    return bytes(WINNERS.index(str(word.lastgroup)) for word in found)


def one_of(words: Mapping[str, Any], what: str, cell: str) -> Any:
    """What a `cell` means, if it is one of some `words`, which are `what`; None if it is blank."""
    if plain(cell) not in words and not is_blank(cell):
        raise UnknownWord(cell, what, list(dict.fromkeys(map(str, words.values()))))
    return words.get(plain(cell))


def is_yes(cell: str) -> bool:
    """Whether a `cell`, which must be a mark or blank, says yes."""
    return bool(one_of(MARKS, "a yes or no", cell) == "yes")


@lru_cache(4096)
def size(read: Callable[[str], bytes], cell: str) -> int:
    """How many cards or results `read` finds in a `cell`; 0 if it cannot be read."""
    with suppress(ValueError):
        return len(read(cell))
    return 0


def each(function: Callable[[Any], Any], cells: Any, dtype: Any = object) -> Array:
    """An array of `function(cell)` for all the `cells`, with one call for each different cell."""
    places, different = pd.factorize(np.asarray(cells))
    return np.fromiter(map(function, different), dtype, len(different))[places]


def padded(hands: Array, room: int) -> Array:
    """An array [hand, card] of some `hands` of bytes, each cut or filled to `room` cards."""
    held = np.fromiter((hand.ljust(room, FACE_DOWN) for hand in hands), f"S{room}", len(hands))
    return held.view(np.uint8).reshape(-1, room)


def written(hands: Array) -> Array:
    """The text of each of some `hands`, an array [hand, card]; HIDDEN cards are left out."""
    whole = np.ascontiguousarray(hands).view(f"V{hands.shape[1]}").ravel().tolist()
    return each(lambda hand: hand.decode().translate(_NAMES).strip(), np.array(whole, object))
