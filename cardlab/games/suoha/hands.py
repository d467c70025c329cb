"""How Suoha ranks hands."""

from collections import Counter
from functools import cache, partial
from typing import Any

from cardlab._input.labels import choice
from cardlab._input.numbers import flag, whole
from cardlab.cards import Card, deck
from cardlab.games.house_rules import known_rules_only
from cardlab.games.showdown import Showdown
from cardlab.showdown import Rank, Ranking, swapped, variants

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
BY_GROUPS = {
    (): "high card",
    (2,): "pair",
    (2, 2): "two pair",
    (3,): "three of a kind",
    (3, 2): "full house",
    (4,): "four of a kind",
    (5,): "four of a kind",  # from wild cards or a shoe; the fifth card is its kicker
}


@cache
def _shape(
    ranks: tuple[int, ...], lowest: int, tiebreak: str, ace_low: bool
) -> tuple[str, tuple[int, ...], int | None]:
    """A hand's category if it is no flush, the ranks that break ties, and the card whose suit does.

    That card is given by its place. Three or four of a kind has none: one deck cannot tie them.
    """
    sizes = Counter(ranks)
    order = tuple(sorted(sizes, key=lambda rank: (sizes[rank], rank), reverse=True))
    if len(order) == 5 and ranks[0] - ranks[4] == 4:
        return "straight", ranks[:1], 0
    if len(order) == 5 and ace_low and ranks[:2] == (14, lowest + 3):
        return "straight", ranks[1:2], 1
    category = BY_GROUPS[tuple(sizes[rank] for rank in order if sizes[rank] > 1)]
    if tiebreak == "suit":
        order = order[: 2 if category == "two pair" else 1]
    elif sizes[order[0]] == 5:
        order *= 2
    return category, order, ranks.index(order[0]) if sizes[order[0]] < 3 else None


def categories(flush_beats_full_house: bool) -> list[str]:
    """The categories' names, weakest first."""
    return swapped(LABELS, "flush", "full house", flush_beats_full_house)


def ranking(lowest: int, tiebreak: str, ace_low: bool, flush_beats_full_house: bool) -> Ranking:
    """The `rank` function under the house rules that `game` describes.

    It ranks five cards, or the fewer that are showing, which make no straight or flush. A flush
    needs five different ranks, even where wild cards or a shoe can repeat a card.
    """
    place = {name: number for number, name in enumerate(categories(flush_beats_full_house))}

    def rank(hand: tuple[Card, ...]) -> Rank:
        ranks = tuple([card.rank for card in hand])
        category, order, lead = _shape(ranks, lowest, tiebreak, ace_low)
        suit = () if tiebreak == "split" or lead is None else (hand[lead].suit_rank,)
        if len(set(ranks)) < 5 or len({card.suit for card in hand}) > 1:
            return (place[category], *order, *suit)
        if category == "straight":
            return (place["straight flush"], *order, *suit)
        if tiebreak == "suit":
            return (place["flush"], *suit, *ranks)
        return (place["flush"], *ranks, *suit)

    return Ranking(rank)


@known_rules_only
def game(
    *,
    lowest: int = 8,
    tiebreak: str = "suit",
    ace_low: bool = False,
    flush_beats_full_house: bool = False,
) -> Showdown:
    """Suoha under a choice of house rules, as a `Showdown`.

    The deck runs from the rank `lowest`, 2 to 10, up to the ace. Within a category, the `tiebreak`
    "suit" looks at the deciding rank and then its suit, "kickers" at all the ranks and then the
    suit, and "split" at the ranks alone. With `ace_low` the ace also starts the lowest straight.
    `flush_beats_full_house` swaps those two categories.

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
    names = categories(rules["flush_beats_full_house"])
    rank = ranking(lowest, **rules).rank
    others = variants(partial(ranking, lowest), rules, HOUSE_RULES)
    return Showdown(deck(lowest), 5, rank, names, labels=LABELS, variants=others)
