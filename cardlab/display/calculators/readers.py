"""The patterns and tables of `cardlab._input`, so that a page reads text as the package does."""

import re
from collections.abc import Mapping
from typing import Any

from cardlab._input import cards, labels, numbers, pays
from cardlab.cards import RANKS
from cardlab.display.text import names


def in_javascript(pattern: str) -> str:
    r"""A verbose pattern for JavaScript, which has no atomic groups: a lookahead does their work.

    >>> print(in_javascript("(?P<rank> (?>10|1) ) [ -]"))
    (?<rank>(?:(?=(?<atom8>10|1))\k<atom8>))[ -]
    """
    dense = re.sub(r"(\[(?:\\.|[^\]])*\])|\s", lambda found: found[1] or "", pattern)

    def atomic(group: re.Match[str]) -> str:
        name = f"atom{group.start()}"
        return rf"(?:(?=(?<{name}>{group[1]}))\k<{name}>)"

    named = re.sub(r"\(\?P=(\w+)\)", r"\\k<\1>", dense).replace("(?P<", "(?<")
    return re.sub(r"\(\?>([^()]*)\)", atomic, named)


COPIES = {  # of each rank that follows the name, as in 对9 or 葫芦 A K
    "pair": [2],
    "two pair": [2, 2],
    "three of a kind": [3],
    "full house": [3, 2],
    "four of a kind": [4],
}
HIGH = ("{} high", "单{}", "单 {}")
READERS = {
    "cards": in_javascript(cards.TOKEN.pattern),
    "countOrCard": in_javascript(cards.COUNT_OR_CARD.pattern),
    "counts": cards.COUNTS,
    "replaced": {code: text or "" for code, text in cards.REPLACED.items()},
    "ranks": {name: RANKS[rank] for name, rank in cards.RANK_NAMES.items()},
    "suits": cards.SUIT_NAMES,
    "separators": cards.SEPARATORS,
    "simplified": {code: chr(simple) for code, simple in labels.SIMPLIFIED.items()},
    "repeats": {
        word: (words[0], COPIES[words[0]])
        for words in (*labels.SYNONYMS, ("pair", "对"))
        for word in words
        if words[0] in COPIES
    },
    "high": HIGH,
    "thousands": numbers.THOUSANDS.pattern,
    "decimalComma": numbers.DECIMAL_COMMA.pattern,
    "odds": pays.ODDS.pattern,
}


def names_of_hands(labelled: Mapping[Any, str]) -> list[tuple[str, list[str]]]:
    """Each way to name the categories in `labelled`, with those that `labels.covered` finds for it.

    >>> dict(names_of_hands({"A high": "A high 单A", "flush": "Flush 金花"}))["colour"]
    ['flush']
    """
    spellings = [
        *(form for name, label in labelled.items() for form in (str(name), label, *names(label))),
        *(word for words in labels.SYNONYMS for word in words),
        *(high.format(rank) for rank in cards.RANK_NAMES for high in HIGH),
    ]
    found = {typed: list(map(str, labels.covered(typed, labelled))) for typed in spellings}
    return [(typed, covered) for typed, covered in found.items() if covered]
