"""The patterns and tables of `cardlab._input`, so that a page reads text as the package does."""

import re

from cardlab._input import cards, labels, numbers, pays
from cardlab.cards import RANKS


def in_javascript(pattern: str) -> str:
    r"""A verbose pattern for JavaScript, which has no atomic groups: a lookahead does their work.

    >>> print(in_javascript("(?P<rank> (?>10|1) ) [ -]"))
    (?<rank>(?:(?=(?<atom9>10|1))\k<atom9>))[ -]
    """
    dense = re.sub(r"(\[(?:\\.|[^\]])*\])|\s", lambda found: found[1] or "", pattern)

    def atomic(group: re.Match[str]) -> str:
        name = f"atom{group.start()}"
        return rf"(?:(?=(?<{name}>{group[1]}))\k<{name}>)"

    return re.sub(r"\(\?>([^()]*)\)", atomic, dense).replace("(?P<", "(?<")


READERS = {
    "cards": in_javascript(cards.TOKEN.pattern),
    "replaced": {code: text or "" for code, text in cards.REPLACED.items()},
    "ranks": {name: RANKS[rank] for name, rank in cards.RANK_NAMES.items()},
    "suits": cards.SUIT_NAMES,
    "separators": cards.SEPARATORS,
    "simplified": {code: chr(simple) for code, simple in labels.SIMPLIFIED.items()},
    "thousands": numbers.THOUSANDS.pattern,
    "decimalComma": numbers.DECIMAL_COMMA.pattern,
    "odds": pays.ODDS.pattern,
}
