"""Pays as people write them. A pay is the gain on a stake of 1, so a loss is -1."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from cardlab._input.labels import several, tidy
from cardlab._input.numbers import meant, plain, written

MOST_PAY = 10**9  # to 1: more than any lottery pays
FORMS = "8, 0.95, 3/2, '8 to 1', '8:1', '9 for 1' or '1赔8'"
ODDS = re.compile(r"(\d[\d,.]*|\.\d+) *(to|for|赔|賠|[:∶]|[-–—]) *(\d[\d,.]*|\.\d+)")


def read_pay(name: str, value: object, least: int = -MOST_PAY, most: int = MOST_PAY) -> Fraction:
    """A pay, exactly, from a number or from odds. `name` is what an error calls it.

    >>> [str(read_pay("a win", typed)) for typed in ("3 to 2", "1赔8", "5-1", "19 for 1", 0.95 * 3)]
    ['3/2', '8', '5', '18', '57/20']
    """
    odds = ODDS.fullmatch(tidy(value)) if isinstance(value, str) else None
    try:
        if odds:
            first, second = written(odds[1]), written(odds[3])
            found = _from_odds(first, odds[2], second)
        else:
            found = meant(value) if isinstance(plain(value), float) else written(value)
    except (ValueError, ArithmeticError):
        raise ValueError(f"{name} must be a pay such as {FORMS}, not {value!r:.40}") from None
    if odds and odds[2] not in ("to", "for", "赔", "賠") and _reads_both_ways(first, second):
        raise ValueError(
            f"{name} is {value!r}, which Chinese and English read in opposite ways; write "
            f"'{odds[1]}赔{odds[3]}' or '{odds[3]} to {odds[1]}' if a stake of {odds[1]} wins "
            f"{odds[3]}, and '{odds[1]} to {odds[3]}' if a stake of {odds[3]} wins {odds[1]}"
        )
    if not least <= found <= most:
        limit = f"at least {least:,}" if found < least else f"at most {most:,}"
        raise ValueError(f"{name} must be {limit}, not {value!r:.40}")
    return found


def _from_odds(first: Fraction, word: str, second: Fraction) -> Fraction:
    if word in ("赔", "賠"):  # the stake comes first
        return second / first
    return first / second - 1 if word == "for" else first / second  # "for" counts the stake


def _reads_both_ways(first: Fraction, second: Fraction) -> bool:
    """Chinese puts the stake first, as in 1:8, 1:0.95 and 2:3. English puts it last: 8:1, 3:2."""
    return second != 1 and (first == 1 or first < second)


def read_pays(pays: Any, labels: Mapping[Any, str], what: str) -> dict[Any, Fraction]:
    """Exact pays under their proper names. A key that is not one of `labels` is not `what`."""
    if not hasattr(pays, "items"):
        example = next(iter(labels))
        raise ValueError(f"give pays by name, as in {{{example!r}: 2}}, not {pays!r:.60}")
    found = {}
    for typed, value in pays.items():
        for name in several(typed, labels, what):
            if name in found:
                raise ValueError(f"{name!r} is given two pays")
            found[name] = read_pay(f"the pay for {name!r}", value)
    return found
