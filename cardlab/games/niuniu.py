"""Niu Niu 牛牛: five cards from 52. Equal categories go to the highest card, then its suit."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import combinations
from typing import Any, TypeAlias

from cardlab._input.labels import named
from cardlab._input.numbers import share
from cardlab._input.pays import read_pays
from cardlab.cards import Card, deck
from cardlab.games.house_rules import known_rules_only
from cardlab.games.showdown import Showdown
from cardlab.showdown import Rank
from cardlab.stakes import DealtSheet
from cardlab.stakes.amounts import in_words

Ranks: TypeAlias = tuple[int, ...]  # as a card has them, with the ace as 14
ACE, JACK = 14, 11
LABELS = {"no niu": "No niu 没牛"}
LABELS |= {f"niu {n}": f"Niu {n} 牛{name}" for n, name in enumerate("一二三四五六七八九", start=1)}
LABELS |= {"niu niu": "Niu niu 牛牛"}
SPECIALS = {
    "five faces": "Five faces 五花牛",
    "bomb": "Bomb 炸弹",
    "five small": "Five small 五小牛",
}
MULTIPLIERS = {"niu 7": 2, "niu 8": 2, "niu 9": 2, "niu niu": 3}
RULES = """An ace counts 1 and a face 10. If three cards make a multiple of 10, the hand has a \
niu, worth the last digit of the other two. Equal categories go to the highest card, king down to \
ace, and then to its suit, ♠ > ♥ > ♣ > ♦.
The loser pays the winning hand's multiplier, and the banker keeps {}% of what a player wins."""


def points(ranks: Ranks) -> list[int]:
    """What each card counts: 1 for an ace and 10 for a face."""
    return [1 if rank == ACE else min(rank, 10) for rank in ranks]


@cache
def niu(ranks: Ranks) -> int:
    """0 unless three cards make a multiple of 10; then what the other two make, from 1 to 10.

    >>> niu((14, 9, 13, 3, 4)), niu((2, 2, 3, 4, 9))
    (7, 0)
    """
    has_niu = any(sum(three) % 10 == 0 for three in combinations(points(ranks), 3))
    return (sum(points(ranks)) % 10 or 10) if has_niu else 0


def is_special(name: str, ranks: Ranks) -> bool:
    """Whether five `ranks` make the special hand of this `name`."""
    if name == "five faces":
        return all(JACK <= rank < ACE for rank in ranks)
    if name == "bomb":
        return any(ranks.count(rank) >= 4 for rank in ranks)
    return max(points(ranks)) < 5 and sum(points(ranks)) <= 10


def _rank(specials: tuple[str, ...], hand: tuple[Card, ...]) -> Rank:
    a, b, c, d, e = hand  # spelt out, since this runs 2,598,960 times
    category, high, place = _judged(specials, a.rank, b.rank, c.rank, d.rank, e.rank)
    return category, high, hand[place].suit_rank


@cache
def _judged(specials: tuple[str, ...], *ranks: int) -> tuple[int, int, int]:
    """The category, then the value of the card that breaks a tie, and its place in the hand.

    A hand that is two of the `specials` counts as the stronger.
    """
    held = [number for number, name in enumerate(specials) if is_special(name, ranks)]
    is_bomb = held and specials[held[-1]] == "bomb"
    high = ranks[2] if is_bomb else max(ranks, key=lambda rank: rank % ACE)  # aces are low
    return len(LABELS) + held[-1] if held else niu(ranks), high % ACE or 1, ranks.index(high)


@known_rules_only
def game(specials: str | Iterable[str] = ()) -> Showdown:
    """The game, with any of the `SPECIALS` above niu niu, weakest first. Bombs go by their four."""
    return _game(read_specials(specials))


def read_specials(specials: str | Iterable[str]) -> tuple[str, ...]:
    """Special hands, from a list or from text with commas.

    >>> read_specials("五花牛，Bomb")
    ('five faces', 'bomb')
    """
    if isinstance(specials, str):
        specials = filter(str.strip, re.split("[,，、;；<]", specials))
    elif isinstance(specials, set | frozenset) or not isinstance(specials, Iterable):
        raise ValueError(f"specials must list hands in order, weakest first, not {specials!r}")
    names = tuple(named(typed, SPECIALS, "a special hand") for typed in specials)
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"{twice[0]!r} is in the special hands twice")
    return names


@lru_cache(maxsize=4)
def _game(specials: tuple[str, ...]) -> Showdown:
    labels = LABELS | {name: SPECIALS[name] for name in specials}
    return Showdown(deck(), 5, partial(_rank, specials), list(labels), labels=labels)


def pays(
    multipliers: Mapping[str, Any] = MULTIPLIERS, specials: str | Iterable[str] = ()
) -> dict[str, Fraction]:
    """The multiplier of every category. One that is not given is 1, or if special, the one below.

    >>> pays({"niu niu": 3}, "bomb")["bomb"]
    Fraction(3, 1)
    """
    given = read_pays(multipliers, LABELS | SPECIALS, "a hand in Niu Niu")
    if negative := [name for name, times in given.items() if times < 0]:
        raise ValueError(f"the multiplier for {negative[0]!r} cannot be negative")
    found = {name: given.get(name, Fraction(1)) for name in LABELS}
    for name in read_specials(specials):
        found[name] = given.get(name, list(found.values())[-1])
    if idle := [name for name in given if name not in found]:
        raise ValueError(
            f"{idle[0]!r} has a multiplier, but is not among the special hands in play"
        )
    return found


def sheet(
    multipliers: Mapping[str, Any] = MULTIPLIERS,
    commission: Any = 0,
    specials: str | Iterable[str] = (),
) -> DealtSheet:
    """A player against the banker. The loser pays the stake times the winning hand's multiplier.

    The banker keeps a share, `commission`, of what a player wins.
    `specials` lists the special hands in play, weakest first.
    """
    specials = read_specials(specials)
    times, kept = pays(multipliers, specials), 1 - share("commission", commission)

    def settle(mine: str, theirs: str, result: int) -> Fraction:
        return kept * times[mine] if result > 0 else -times[theirs]  # suits leave no ties

    made = game(specials).banked(settle, name="Niu Niu 牛牛")
    made.sections["Game and rules"] = RULES.format(in_words(100 * (1 - kept)))
    return made
