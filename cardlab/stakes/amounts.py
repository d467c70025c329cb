"""Pays and shares, read exactly as people write them."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from cardlab.checks import exactly, plain, tidy
from cardlab.figures import readable

MOST_PAY = 10**9
ROUNDING = 1e-14  # the most that a few steps of float arithmetic add to a number near 1


def pay(name: str, value: object) -> Fraction:
    """A gain on a stake of 1. A float is the short number that its arithmetic was meant to give.

    >>> pay("a win", "3 to 2"), 0.95 * 3, pay("a win", 0.95 * 3), pay("a win", 7 / 6)
    (Fraction(3, 2), 2.8499999999999996, Fraction(57, 20), Fraction(7, 6))
    """
    if isinstance(value, str):
        with suppress(ValueError, ZeroDivisionError):
            won, staked = re.split("to|:|赔|賠", tidy(value))
            value = exactly(name, won, 0) / exactly(name, staked, 0)
    written = exactly(name, value, -MOST_PAY, MOST_PAY)
    if isinstance(plain(value), float):
        for meant in written.limit_denominator(10**4), Fraction(f"{float(written):.12g}"):
            if math.isclose(meant, written, rel_tol=ROUNDING, abs_tol=ROUNDING):
                return meant
    return written


def share(name: str, value: object, low: float = 0, high: float = 1) -> Fraction:
    """A share of a whole.

    >>> share("commission", 0.05), share("commission", "5%")
    (Fraction(1, 20), Fraction(1, 20))
    """
    with suppress(ValueError):
        if isinstance(value, str) and tidy(value).endswith("%"):
            return per_cent(name, value, 100 * low, 100 * high)
        if low <= float(number := pay(name, value)) <= high:
            return number
    wanted = f"a share from {low:g} to {high:g}, such as 0.05 or '5%'"
    raise ValueError(f"{name} must be {wanted}, not {value!r:.40}")


def per_cent(name: str, typed: str, low: float = 0, high: float = 100) -> Fraction:
    """A share that is typed in per cent, with or without the sign."""
    return exactly(f"{name}, in per cent,", tidy(typed).removesuffix("%"), low, high) / 100


def step(pays: Iterable[Fraction]) -> Fraction:
    """The largest chip in which all of these can be paid.

    >>> step([Fraction(-1), Fraction(19, 20)])
    Fraction(1, 20)
    """
    numerators, denominators = zip(*(each.as_integer_ratio() for each in pays), strict=True)
    return Fraction(math.gcd(*numerators) or 1, math.lcm(*denominators))


def in_words(amount: "Fraction | int | AtMost") -> str:
    """An amount as a pay table prints it.

    >>> in_words(Fraction(19, 20)), in_words(Fraction(7, 6)), in_words(Fraction(10**6, 9973))
    ('0.95', '7/6', '≈100.271')
    """
    if isinstance(amount, AtMost):
        return str(amount)
    if 10**6 % amount.denominator == 0:
        return f"{float(amount):,.6f}".rstrip("0").rstrip(".")
    return str(amount) if amount.denominator < 100 else f"≈{readable(amount)}"


@dataclass(frozen=True)
class AtMost:
    """A proven ceiling on an amount that is too much work to find exactly. It prints as one.

    >>> f"{AtMost(Fraction(35, 2)):.1f}", float(AtMost(Fraction(35, 2)))
    ('at most 17.5', 17.5)
    """

    ceiling: Fraction

    def __float__(self) -> float:
        return float(self.ceiling)

    def __format__(self, spec: str) -> str:
        return f"at most {format(float(self), spec) if spec else in_words(self.ceiling)}"

    def __repr__(self) -> str:
        return format(self)

    def __mul__(self, times: Fraction | int) -> "AtMost":
        return AtMost(self.ceiling * times)
