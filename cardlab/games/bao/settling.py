"""How Bao ranks two hands, and what the loser pays."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

import numpy as np

from cardlab.cards import Card, Cards, deck, hand
from cardlab.checks import choice, whole
from cardlab.kernels import Array
from cardlab.showdown import Showdown

POINTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
PAIR = len(POINTS)
PAID = ("aces", "court_pair", "low_pair", *reversed(POINTS))
ZERO_BEATS = {"nothing": -1, "zero": 0, "points": 9}  # the best hand that a banker's 0 beats
MOST_PLAYERS, MOST_PAY = 26, 1_000


def rank(cards: Iterable[Card]) -> tuple[int, ...]:
    """A pair beats any points, which are the last digit of the sum, the ace counting 1.

    >>> rank(hand("Ks 6h")), rank(hand("2s 2h"))
    ((9,), (10, 2))
    """
    first, second = (card.rank for card in cards)
    if first == second:
        return (PAIR, first)
    return (sum(1 if value == 14 else value for value in (first, second)) % 10,)


@cache
def game() -> Showdown:
    """The order of hands. The banker's zero and the pay table belong to `Rules`."""
    chinese = zip(POINTS, "零一二三四五六七八九", strict=True)
    labels = {name: f"{name.title()} {digit}點" for name, digit in chinese} | {"pair": "Pair 寶"}
    return Showdown(deck=deck(), hand_size=2, rank=rank, categories=list(labels), labels=labels)


@dataclass(frozen=True)
class Rules:
    """The chips that each winning hand collects, and what a banker with 0 points beats."""

    aces: int = 10
    court_pair: int = 6
    low_pair: int = 5
    nine: int = 4
    eight: int = 3
    seven: int = 2
    six: int = 1
    five: int = 1
    four: int = 1
    three: int = 1
    two: int = 1
    one: int = 1
    zero: int = 1
    zero_beats: str = "zero"

    def __post_init__(self) -> None:
        for name in PAID:
            object.__setattr__(self, name, whole(name, getattr(self, name), 1, MOST_PAY))
        object.__setattr__(self, "zero_beats", choice("zero_beats", self.zero_beats, ZERO_BEATS))

    def gain(self, banker: tuple[int, ...], player: tuple[int, ...]) -> int:
        """The banker's gain from one player, given the `rank` of each hand."""
        if banker == (0,) and player[0] <= ZERO_BEATS[self.zero_beats]:
            return self.zero
        best = max(banker, player)
        if best[0] == PAIR:
            pay = self.aces if best[1] == 14 else self.court_pair if best[1] > 10 else self.low_pair
        else:
            pay = getattr(self, POINTS[best[0]])
        return pay * ((banker > player) - (banker < player))


STATED, PUBLISHED = Rules(), Rules(zero_beats="points")
PRESETS = {"stated": STATED, "published": PUBLISHED}


def rules(preset: Rules | str = STATED, /, **changes: Any) -> Rules:
    """House rules: a preset, then changes such as `eight=2`."""
    base = preset if isinstance(preset, Rules) else PRESETS[choice("rules", preset, PRESETS)]
    return replace(
        base, **{choice("a house rule", key, vars(base)): changes[key] for key in changes}
    )


checked = rules  # for functions whose argument is called `rules`


def settle(banker: Cards, player: Cards, rules: Rules | str = STATED) -> int:
    """The banker's gain from one player.

    >>> settle("4s 6h", "Ks 6d"), settle("4s 6h", "Ks 6d", PUBLISHED)
    (-4, 1)
    """
    hand([banker, player])  # refuses a card that is in both
    return checked(rules).gain(game().rank(banker), game().rank(player))


@lru_cache(maxsize=32)
def lookups(rules: Rules) -> tuple[Array, Array]:
    """The strength of any two cards, and the banker's gain for any two strengths."""
    ranks = [[rank([first, second]) for first in deck()] for second in deck()]
    order = sorted({each for row in ranks for each in row})
    gains = [[rules.gain(banker, player) for player in order] for banker in order]
    return np.array([[order.index(each) for each in row] for row in ranks]), np.array(gains)
