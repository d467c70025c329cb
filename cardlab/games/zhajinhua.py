"""Zha Jin Hua 炸金花: three cards each from 52, ace high."""

from functools import cache
from typing import Any

from cardlab.cards import RANKS, Card, deck
from cardlab.checks import choice, flag
from cardlab.showdown import Knockout, Rank, Ranking, Showdown, variants

A23 = {"low": 3, "second": 13.5, "high": 15}  # A-2-3's place among the top cards of straights
HOUSE_RULES: dict[str, tuple[Any, ...]] = {
    "a23": tuple(A23),
    "straight_beats_flush": (False, True),
    "two_three_five": (False, True),
    "suits_break_ties": (False, True),
}
LABELS = {f"{RANKS[top]} high": f"{RANKS[top]} high 单{RANKS[top]}" for top in range(5, 15)} | {
    "pair": "Pair 对子",
    "straight": "Straight 顺子",
    "flush": "Flush 金花",
    "straight flush": "Straight flush 顺金",
    "three of a kind": "Three of a kind 豹子",
}
PAIR, STRAIGHT, FLUSH, STRAIGHT_FLUSH, THREE_OF_A_KIND = range(10, 15)
TWO_THREE_FIVE = Knockout(
    by=lambda rank: rank[:4] == (0, 5, 3, 2), of=lambda rank: rank[0] == THREE_OF_A_KIND
)


def ranking(
    a23: str, straight_beats_flush: bool, two_three_five: bool, suits_break_ties: bool
) -> Ranking:
    straight, flush = (FLUSH, STRAIGHT) if straight_beats_flush else (STRAIGHT, FLUSH)

    def rank(hand: tuple[Card, ...]) -> Rank:
        x, y, z = hand
        a, b, c = x.rank, y.rank, z.rank
        suited = x.suit == y.suit == z.suit
        suit = ((y if a > b == c else x).suit_rank,) if suits_break_ties else ()
        if a == c:
            return (THREE_OF_A_KIND, a)
        if b in (a, c):
            return (PAIR, b, c if a == b else a, *suit)
        if a - c == 2 or (a, b) == (14, 3):
            return (STRAIGHT_FLUSH if suited else straight, a if a - c == 2 else A23[a23], *suit)
        return (flush if suited else a - 5, a, b, c, *suit)

    return Ranking(rank, TWO_THREE_FIVE if two_three_five else None)


def game(
    *,
    a23: str = "low",
    straight_beats_flush: bool = False,
    two_three_five: bool = False,
    suits_break_ties: bool = False,
) -> Showdown:
    """The game under a choice of house rules.

    >>> game(two_three_five=True).winners("As Ah Ad", "2s 3h 5d")
    [1]
    """
    return _game(
        a23=choice("a23", a23, A23),
        straight_beats_flush=flag("straight_beats_flush", straight_beats_flush),
        two_three_five=flag("two_three_five", two_three_five),
        suits_break_ties=flag("suits_break_ties", suits_break_ties),
    )


@cache
def _game(**rules: Any) -> Showdown:
    names, chosen = list(LABELS), ranking(**rules)
    if rules["straight_beats_flush"]:
        names[STRAIGHT], names[FLUSH] = "flush", "straight"
    others = variants(ranking, rules, HOUSE_RULES)
    return Showdown(
        deck(), 3, chosen.rank, names, labels=LABELS, knockout=chosen.knockout, variants=others
    )
