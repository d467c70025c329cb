"""What a page needs to read typed cards: the package's own grammar, and a game's deck."""

import re
from collections import Counter
from typing import Any

from cardlab._input import cards as spellings
from cardlab.cards import RANKS, SUITS, Hand


def card_tables(deck: Hand, hand_size: int) -> dict[str, Any]:
    """For cards.js. Each card of the deck comes with its first position there, and its copies."""
    cards = {str(card): (deck.index(card), copies) for card, copies in Counter(deck).items()}
    ranks, suits = {card.rank for card in deck}, {card.suit for card in deck}
    return {
        "pattern": in_javascript(spellings.TOKEN.pattern),
        "replaced": {code: text or "" for code, text in spellings.REPLACED.items()},
        "ranks": {name: RANKS[rank] for name, rank in spellings.RANK_NAMES.items()},
        "suits": spellings.SUIT_NAMES,
        "separators": spellings.SEPARATORS,
        "deck": cards,
        "size": hand_size,
        "rankKeys": [name for rank, name in RANKS.items() if rank in ranks],
        "suitKeys": [suit for suit in reversed(SUITS) if suit in suits],
    }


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
