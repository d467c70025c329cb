"""Checks on what a caller passes in. Each returns the clean value or raises ValueError."""

import math
import secrets
import unicodedata
from collections.abc import Collection, Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import numpy as np


def tidy(text: str) -> str:
    """A name as people type it, less its case, width and outer spaces.

    >>> tidy(" Ｂanker ")
    'banker'
    """
    return unicodedata.normalize("NFKC", text).strip().lower()


def label_forms(label: str) -> list[str]:
    """The ways to type a label: in full, or by its Chinese end alone.

    >>> label_forms("Flush 金花"), label_forms("two pair")
    (['Flush 金花', '金花'], ['two pair'])
    """
    return [label, *(word for word in label.split()[-1:] if not word.isascii())]


def whole(name: str, value: object, low: int, high: int) -> int:
    """A whole number from `low` to `high`; 1e7 counts as one, True does not."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number: Any = value
        if low <= number <= high and number % 1 == 0:
            return int(number)
    raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")


def wholes(name: str, values: object, low: int, high: int) -> list[int]:
    """One whole number or several, in order and without repeats.

    >>> wholes("players", range(2, 5), 2, 17), wholes("players", 6, 2, 17)
    ([2, 3, 4], [6])
    """
    several = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    numbers = list(dict.fromkeys(whole(name, value, low, high) for value in several))
    if not numbers:
        raise ValueError(f"{name} is empty; give at least one number from {low:,} to {high:,}")
    return numbers


def choice(name: str, value: object, options: Collection[str]) -> str:
    """One of `options`, typed in any case."""
    if isinstance(value, str) and tidy(value) in options:
        return tidy(value)
    raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}")


def flag(name: str, value: object) -> bool:
    """True or False; anything else is refused, since Python reads "no" as true."""
    if isinstance(value, int | np.bool_) and value in (0, 1):
        return bool(value)
    raise ValueError(f"{name} must be True or False, not {value!r}")


def plain(value: Any) -> Any:
    """Python's own number for one of numpy's, which would overflow when it met a large count.

    A Decimal becomes a Fraction, and a whole Fraction an integer. Anything else stays as it is.
    """
    if isinstance(value, np.number | np.bool_ | np.str_ | np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, Decimal) and value.is_finite():
        value = Fraction(value)
    if isinstance(value, Fraction):
        top, bottom = int(value.numerator), int(value.denominator)
        return top if bottom == 1 else Fraction(top, bottom)
    return value


def exactly(name: str, value: object, low: float = -1e30, high: float = 1e30) -> Fraction:
    """A number exactly as it was written, quoted or not, so that 0.95 is 19/20.

    >>> exactly("pay", 0.95), exactly("pay", "3/2")
    (Fraction(19, 20), Fraction(3, 2))
    """
    with suppress(ValueError, ArithmeticError):
        if isinstance(value, Rational) and not isinstance(value, bool):
            number = Fraction(plain(value))
        elif "/" in (written := tidy(str(value)).replace("−", "-")):
            number = Fraction(written)
        else:  # float sees at once that 1e-999999999 is 0, and that 1e999999999 is too large
            number = Fraction(written if 0 < abs(float(written)) < math.inf else float(written))
        if Fraction(str(low)) <= number <= Fraction(str(high)):
            return number
    raise ValueError(f"{name} must be a number from {low:,g} to {high:,g}, not {value!r:.40}")


def whole_seed(value: object) -> int:
    return whole("seed", value, 0, 2**64)


def fresh_seed(value: object) -> int:
    """The seed given or, for None, a new one that is short enough to survive a spreadsheet."""
    return secrets.randbelow(10**15) if value is None else whole_seed(value)
