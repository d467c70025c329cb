"""How Suoha ranks hands."""

from collections import Counter
from functools import cache, partial
from typing import Any

from cardlab.cards import Card, deck
from cardlab.checks import choice, flag, whole
from cardlab.showdown import Rank, Ranking, Showdown, variants

HOUSE_RULES: dict[str, tuple[Any, ...]] = {
    "tiebreak": ("suit", "kickers", "split"),
    "ace_low": (False, True),
    "flush_beats_full_house": (False, True),
}
LABELS = {
    "high card": "High card 散牌",
    "pair": "Pair 对子",
    "two pair": "Two pair 两对",
    "three of a kind": "Three of a kind 三条",
    "straight": "Straight 顺子",
    "flush": "Flush 同花",
    "full house": "Full house 葫芦",
    "four of a kind": "Four of a kind 铁支",
    "straight flush": "Straight flush 同花顺",
}
HIGH_CARD, PAIR, TWO_PAIR, THREE, STRAIGHT, FLUSH, FULL_HOUSE, FOUR, STRAIGHT_FLUSH = range(9)


def ranking(lowest: int, tiebreak: str, ace_low: bool, flush_beats_full_house: bool) -> Ranking:
    """Ranks five cards, or the fewer that are showing, which make no straight or flush."""
    flush, full_house = (FULL_HOUSE, FLUSH) if flush_beats_full_house else (FLUSH, FULL_HOUSE)
    by_groups = {(2,): PAIR, (2, 2): TWO_PAIR, (3,): THREE, (3, 2): full_house, (4,): FOUR}

    @cache
    def shape(ranks: tuple[int, ...]) -> tuple[int, tuple[int, ...], int]:
        """The category, suits aside; the ranks that break ties; the card whose suit does."""
        sizes = Counter(ranks)
        order = tuple(sorted(sizes, key=lambda rank: (sizes[rank], rank), reverse=True))
        if len(order) == 5 and ranks[0] - ranks[4] == 4:
            return STRAIGHT, ranks[:1], 0
        if len(order) == 5 and ace_low and ranks[:2] == (14, lowest + 3):
            return STRAIGHT, ranks[1:2], 1
        category = by_groups.get(tuple(sizes[r] for r in order if sizes[r] > 1), HIGH_CARD)
        if tiebreak == "suit":
            order = order[: 2 if category == TWO_PAIR else 1]
        return category, order, ranks.index(order[0])

    def rank(hand: tuple[Card, ...]) -> Rank:
        ranks = tuple([card.rank for card in hand])
        category, order, lead = shape(ranks)
        suited = category in (HIGH_CARD, STRAIGHT) and [c.suit for c in hand] == [hand[0].suit] * 5
        never_level = category > TWO_PAIR and category != STRAIGHT  # three of one rank, or four
        suit = () if tiebreak == "split" or never_level else (hand[lead].suit_rank,)
        if not suited:
            return (category, *order, *suit)
        if category == STRAIGHT:
            return (STRAIGHT_FLUSH, *order, *suit)
        return (flush, *suit, *ranks) if tiebreak == "suit" else (flush, *ranks, *suit)

    return Ranking(rank)


def game(
    *,
    lowest: int = 8,
    tiebreak: str = "suit",
    ace_low: bool = False,
    flush_beats_full_house: bool = False,
) -> Showdown:
    """The game under a choice of house rules.

    >>> game().winners("Ks Kd 8h 9h Th", "Kh Kc Ad Qd Jd")
    [0]
    """
    return _game(
        whole("lowest", lowest, 2, 10),
        tiebreak=choice("tiebreak", tiebreak, HOUSE_RULES["tiebreak"]),
        ace_low=flag("ace_low", ace_low),
        flush_beats_full_house=flag("flush_beats_full_house", flush_beats_full_house),
    )


@cache
def _game(lowest: int, **rules: Any) -> Showdown:
    names = list(LABELS)
    if rules["flush_beats_full_house"]:
        names[FLUSH], names[FULL_HOUSE] = "full house", "flush"
    rank = ranking(lowest, **rules).rank
    others = variants(partial(ranking, lowest), rules, HOUSE_RULES)
    return Showdown(deck(lowest), 5, rank, names, labels=LABELS, variants=others)
