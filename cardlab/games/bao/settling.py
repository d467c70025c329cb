"""How Bao ranks two hands, and what the loser pays."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._input.labels import choice, named
from cardlab._input.names import Categories
from cardlab._input.pays import read_pay
from cardlab.cards import Card, Cards, deck, hand
from cardlab.games.house_rules import known_rules_only, renamed
from cardlab.games.showdown import Showdown
from cardlab.showdown import Rank
from cardlab.showdown.stocks import read_only

POINTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
PAIR = len(POINTS)
PAID = ("aces", "court_pair", "low_pair", *reversed(POINTS))
_IN_CHINESE = dict(zip(POINTS, "零一二三四五六七八九", strict=True))
LABELS = {  # of the categories, and of the lines of the pay table
    **{name: f"{name.title()} {digit}點" for name, digit in _IN_CHINESE.items()},
    "pair": "Pair 寶",
    "low_pair": "2 to 10 pair 寶",
    "court_pair": "J, Q, K pair 寶",
    "aces": "Ace pair 寶",
}
_LINES = Categories.of(reversed(PAID), LABELS)  # the weakest first
ZERO_BEATS = {"nothing": (), "zero": ("zero",), "points": POINTS}  # what a banker's 0 may beat
ORDINARY_SEATS = "Between ordinary seats, where 0 ties 0. For the banker's seat, see bao.settle."
ACE, JACK = 14, 11
CARDS, MOST_PLAYERS, MOST_PAY = 52, 26, 1_000


def rank(cards: Iterable[Card]) -> Rank:
    """The rank of two `cards`, as a tuple; the greater wins.

    A pair beats any points, which are the last digit of the sum, the ace counting 1.

    >>> rank(hand("Ks 6h")), rank(hand("2s 2h"))
    ((9,), (10, 2))
    """
    first, second = (card.rank for card in cards)
    if first == second:
        return (PAIR, first)
    total = sum(1 if value == ACE else value for value in (first, second))
    return (total % 10,)


def paid_as(held: Rank) -> str:
    """The line of the pay table for a hand whose `rank` is `held`.

    >>> paid_as(rank(hand("Js Jh"))), paid_as(rank(hand("Js 7h")))
    ('court_pair', 'eight')
    """
    better_pair = (held[-1] >= JACK) + (held[-1] == ACE)  # 0 for points, which stop at 9
    line: str = _LINES[held[0] + better_pair]
    return line


_OrdinarySeats = Showdown  # its name in the pickles of 0.3.0


@known_rules_only
@cache
def game() -> Showdown:
    """The Showdown that ranks hands between ordinary seats, where 0 ties 0.

    The rule for a banker's 0, and the pays, are in `Rules`.
    """
    return Showdown(deck(), 2, rank, [*POINTS, "pair"], labels=LABELS, note=ORDINARY_SEATS)


def _whole_pay(line: str, typed: object) -> int:
    name = f"the pay for {LABELS[line]}"
    pay = read_pay(name, typed, 1, MOST_PAY)
    if pay.denominator != 1:
        raise ValueError(f"{name} must be a whole number of chips, not {typed!r}")
    return pay.numerator


@dataclass(frozen=True)
class Rules:
    """The chips that each winning hand collects, and what a banker with 0 points beats.

    A pay is a whole number from 1 to 1,000, or words for one, such as "5 to 1" or "1赔5".
    `zero_beats` is "nothing", "zero", or "points" for every hand but a pair.
    """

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
            object.__setattr__(self, name, _whole_pay(name, getattr(self, name)))
        object.__setattr__(self, "zero_beats", choice("zero_beats", self.zero_beats, ZERO_BEATS))

    def players_gain(self, mine: str, bankers: str, result: int) -> int:
        """The player's gain, given each hand's line in the pay table: `mine` and `bankers`.

        `result` is 1, 0 or -1 as the player's hand is higher, equal or lower.
        """
        if bankers == "zero" and mine in ZERO_BEATS[self.zero_beats]:
            return -self.zero
        pay: int = getattr(self, mine if result > 0 else bankers)
        return result * pay

    def gain(self, banker: Rank, player: Rank) -> int:
        """The banker's gain from one player, given the `rank` of the `banker` and the `player`."""
        result = 0 if player == banker else 1 if player > banker else -1
        return -self.players_gain(paid_as(player), paid_as(banker), result)

    def gains(self) -> Array:
        """`gain` for every strength of the banker's (rows) and of the player's (columns)."""
        ranks = game().ranks
        return np.array([[self.gain(banker, player) for player in ranks] for banker in ranks])


STATED, PUBLISHED = Rules(), Rules(zero_beats="points")
PRESETS = {"stated": STATED, "published": PUBLISHED}


def rules(preset: Rules | str = STATED, /, **changes: Any) -> Rules:
    """Frozen Rules from a `preset` ("stated", "published" or other Rules), with `changes`.

    A change is named by a field of Rules, as in `eight=2` or `zero_beats="nothing"`, or by a label
    in Chinese, as in `九点="1赔5"`.
    """
    base = preset if isinstance(preset, Rules) else PRESETS[choice("rules", preset, PRESETS)]
    labels = {field: LABELS.get(field, field) for field in vars(base)}
    fields = renamed(changes, lambda key: named(key, labels, "a house rule"))
    return replace(base, **fields)


checked = rules  # for functions whose argument is called `rules`


def settle(banker: Cards, player: Cards, rules: Rules | str = STATED) -> int:
    """The banker's gain in chips, when the cards `banker` meet the cards `player` under `rules`.

    >>> settle("4s 6h", "Ks 6d"), settle("4s 6h", "Ks 6d", PUBLISHED)
    (-4, 1)
    """
    hand([banker, player])  # refuses a card that is in both
    return checked(rules).gain(game().rank(banker), game().rank(player))


@cache
def strengths() -> Array:
    """The game's strength for any two places in its deck, laid out for compiled code."""
    table = game().table
    found = np.zeros((CARDS, CARDS), np.uint8)
    found[*table.hands.T] = found[*table.hands.T[::-1]] = table.strengths
    return read_only(found)
