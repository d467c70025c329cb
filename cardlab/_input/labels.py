"""Names as people type them: of options, of kinds of hand, and of a bet's outcomes.

Every name has a label, such as "Flush 金花" for "flush". Typed text is tried against the name, then
the label, then the label's Chinese end, and last the usual other words for that hand. Case, width,
spacing and the Chinese script make no difference.
"""

import re
import unicodedata
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from textwrap import shorten
from typing import Any

from cardlab._input.cards import RANK_NAMES

LONGEST_LIST = 600  # characters of names in an error: room for any built-in game's
SIMPLIFIED = str.maketrans(
    "對順條蘆鐵張單兩沒無彈寶點莊閒閑龍貓運贏輸機雜連滿過數雙個號隻紅塊",
    "对顺条芦铁张单两没无弹宝点庄闲闲龙猫运赢输机杂连满过数双个号只红块",
)
# Poker's words, Teen Patti's and the Chinese ones. 炸弹 is left out: it is three or four of a kind.
SYNONYMS = (
    ("high card", "high cards", "no pair", "散牌", "单张", "单牌", "高牌", "杂牌"),
    ("pair", "one pair", "a pair", "对子", "一对"),
    ("two pair", "two pairs", "两对", "二对"),
    ("three of a kind", "3 of a kind", "trips", "triple", "trail", "trio", "豹子", "三条"),
    ("straight", "sequence", "run", "顺子", "拖拉机"),
    ("flush", "colour", "color", "金花", "同花"),
    ("full house", "葫芦", "满堂红"),
    ("four of a kind", "4 of a kind", "quads", "铁支", "四条"),
    ("straight flush", "pure sequence", "pure run", "顺金", "同花顺"),
    ("royal flush", "皇家同花顺", "同花大顺"),
    ("no niu", "没牛", "无牛"),
)
_USUAL_WORD = {word: words[0] for words in SYNONYMS for word in words}
_HIGH = re.compile(r"(\w+) high|单 ?(\w+)")  # "ace high", "单A"


def tidy(text: str) -> str:
    """A name as people type it, less its case, width and outer spaces.

    >>> tidy(" Ｂanker ")
    'banker'
    """
    return unicodedata.normalize("NFKC", text).strip().lower()


def choice(name: str, value: object, options: Collection[str]) -> str:
    """One of `options`, typed in any case."""
    if isinstance(value, str) and tidy(value) in options:
        return tidy(value)
    raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}")


def must_be(name: object, value: object, kind: Any, wanted: str) -> None:
    """Refuse a `value` that is not of a `kind`, such as `Callable`, and say what was `wanted`."""
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be {wanted}, not {value!r:.60}")


def covered(typed: object, labels: Mapping[Any, str]) -> list[Any]:
    """The names that some text stands for: none, one, or several, as "high card" may.

    >>> labels = {"K high": "K high 单K", "A high": "A high 单A", "pair": "Pair 对子"}
    >>> covered("對子", labels), covered("Ace-high", labels), covered("high card", labels)
    (['pair'], ['A high'], ['K high', 'A high'])
    """
    if isinstance(typed, str) and typed in labels:
        return [typed]
    text = _bare(typed)
    forms = {name: _forms(name, label) for name, label in labels.items()}
    by_name = [name for name in labels if text == _bare(name)]
    by_label = [name for name in labels if text in forms[name]]
    by_synonym = [name for name in labels if _usual(text) in map(_usual, forms[name])]
    high_cards = [name for name in labels if _usual(_bare(name)).startswith("high card ")]
    return by_name or by_label or by_synonym or (high_cards if _usual(text) == "high card" else [])


def several(typed: object, labels: Mapping[Any, str], what: str) -> list[Any]:
    """Like `covered`, but text that stands for no name is an error that says it is not `what`."""
    if found := covered(typed, labels):
        return found
    spelt = {form: name for name, label in labels.items() for form in _forms(name, label)}
    near = get_close_matches(_bare(typed), spelt, 1, cutoff=0.65)  # a third of it may be wrong
    hint = f"; did you mean {spelt[near[0]]!r}?" if near else "."
    raise ValueError(f"{typed!r} is not {what}{hint} There are {_listed(list(labels))}")


def named(typed: object, labels: Mapping[Any, str], what: str) -> Any:
    """The one name that some text stands for.

    >>> named("colour", {"flush": "Flush 金花"}, "a category")
    'flush'
    """
    name, *others = several(typed, labels, what)
    if others:
        raise ValueError(f"{typed!r} could be any of {_listed([name, *others])}; give one")
    return name


def _bare(name: object) -> str:
    text = tidy(str(name)).translate(SIMPLIFIED)
    return " ".join(re.sub(r"_|(?<=\w)-(?=[a-z])", " ", text).split())


def _forms(name: object, label: str) -> list[str]:
    chinese_end = [word for word in str(label).split()[-1:] if not word.isascii()]
    return [_bare(form) for form in (name, label, *chinese_end)]


def _usual(text: str) -> str:
    """One spelling for all the words that mean the same hand."""
    if (high := _HIGH.fullmatch(text)) and (rank := RANK_NAMES.get(high[1] or high[2])):
        return f"high card {rank}"
    return _USUAL_WORD.get(text, text)


def _listed(names: list[Any]) -> str:
    return shorten(", ".join(map(repr, names)), LONGEST_LIST, placeholder=" and more")
