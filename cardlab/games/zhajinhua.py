"""Zha Jin Hua 炸金花: three cards each, ace high."""

from functools import lru_cache
from typing import Any

from cardlab._input.labels import choice
from cardlab._input.numbers import flag
from cardlab.cards import JOKER, RANKS, Card, Hand, deck
from cardlab.games.house_rules import known_rules_only
from cardlab.games.showdown import Showdown
from cardlab.showdown import Knockout, Rank, Ranking, swapped, variants, wilds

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


def categories(straight_beats_flush: bool) -> list[str]:
    """The categories' names, weakest first."""
    return swapped(LABELS, "straight", "flush", straight_beats_flush)


def ranking(
    a23: str, straight_beats_flush: bool, two_three_five: bool, suits_break_ties: bool
) -> Ranking:
    """The `rank` function and the 2-3-5 knockout, under the house rules that `game` describes.

    A flush needs three different ranks, so a suited pair, from a shoe, is only a pair.
    """
    place = {name: number for number, name in enumerate(categories(straight_beats_flush))}

    def rank(hand: tuple[Card, ...]) -> Rank:
        high, middle, low = (card.rank for card in hand)
        if high == low:
            return (place["three of a kind"], high)
        lead = hand[1] if middle == low else hand[0]
        suit = (lead.suit_rank,) if suits_break_ties else ()
        if middle in (high, low):
            kicker = low if middle == high else high
            return (place["pair"], middle, kicker, *suit)
        suited = hand[0].suit == hand[1].suit == hand[2].suit
        ace_two_three = (high, middle) == (14, 3)
        if high - low == 2 or ace_two_three:
            top = A23[a23] if ace_two_three else high
            return (place["straight flush" if suited else "straight"], top, *suit)
        return (place["flush" if suited else f"{RANKS[high]} high"], high, middle, low, *suit)

    knockout = Knockout(
        by=lambda rank: rank[:4] == (place["5 high"], 5, 3, 2),
        of=lambda rank: rank[0] == place["three of a kind"],
    )
    return Ranking(rank, knockout if two_three_five else None)


@known_rules_only
def game(
    *,
    a23: str = "low",
    straight_beats_flush: bool = False,
    two_three_five: bool = False,
    suits_break_ties: bool = False,
    jokers: int = 0,
    wild: wilds.Wild = None,
    decks: int = 1,
) -> Showdown:
    """Zha Jin Hua under a choice of house rules, as a `Showdown`.

    `a23` makes A-2-3 the lowest straight ("low"), the one under Q-K-A ("second") or the best
    ("high"). `straight_beats_flush` swaps those two categories. With `two_three_five`, a 2-3-5
    that is not a flush knocks out every three of a kind. `suits_break_ties` ranks ♠ > ♥ > ♣ > ♦
    on the highest card, or on the pair. The deck is `decks` packs and `jokers` in all. Jokers are
    wild, as are the cards that `wild` names, such as "2", "twos" or "2♠ 7♥".

    >>> game(two_three_five=True).winners("As Ah Ad", "2s 3h 5d")
    [1]
    >>> game(jokers=2).stands_for("Ks 9s 大王")
    A♠ K♠ 9♠
    """
    cards = deck(jokers=jokers, decks=decks)
    return _game(
        cards,
        wilds.chosen(wild, cards) | ({JOKER} if jokers else set()),
        a23=choice("a23", a23, A23),
        straight_beats_flush=flag("straight_beats_flush", straight_beats_flush),
        two_three_five=flag("two_three_five", two_three_five),
        suits_break_ties=flag("suits_break_ties", suits_break_ties),
    )


@lru_cache(maxsize=64)  # more than the games of one calculator
def _game(cards: Hand, wild: frozenset[Card], **rules: Any) -> Showdown:
    chosen = ranking(**rules)
    return Showdown(
        cards,
        hand_size=3,
        rank=chosen.rank,
        categories=categories(rules["straight_beats_flush"]),
        wild=wild,
        labels=LABELS,
        knockout=chosen.knockout,
        variants=variants(ranking, rules, HOUSE_RULES),
    )
