"""Numbers as people type them. Each reader returns the clean value or raises ValueError."""

import math
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import numpy as np

from cardlab._input.labels import tidy

UNLIMITED = 1e30  # beyond any real amount, while its powers still fit a float
ROUNDING = 1e-14  # the most that a few steps of float arithmetic add to a number near 1
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
DECIMAL_COMMA = re.compile(r"[-+]?(0,\d+|\d+,\d{1,2})")
IN_A_ROUND = ContextVar("in_a_round", default=False)  # of an Experiment, whose trial owns chance


def whole(name: str, value: object, low: int, high: int) -> int:
    """A whole number from `low` to `high`; 1e7 counts as one, True does not."""
    if type(value) is int or (isinstance(value, Real) and not isinstance(value, bool)):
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


def exactly(name: str, value: object, low: float = -UNLIMITED, high: float = UNLIMITED) -> Fraction:
    """A number exactly as it was written, quoted or not, so that 0.95 is 19/20.

    A comma before three digits marks thousands. One that cannot do that is a decimal point.

    >>> [str(exactly("the pot", typed)) for typed in (0.95, "3/2", "1,200", "0,95")]
    ['19/20', '3/2', '1200', '19/20']
    """
    with suppress(ValueError, ArithmeticError):
        number = written(value)
        if Fraction(str(low)) <= number <= Fraction(str(high)):
            return number
    limits = " to ".join(f"{Decimal(str(limit)):,g}" for limit in (low, high))
    examples = ", such as 2, 0.5 or 1,000" if high > 10**6 else ""
    raise ValueError(f"{name} must be a number from {limits}{examples}, not {value!r:.40}")


def written(value: object) -> Fraction:
    """`exactly` with no limits, and with Python's own errors."""
    if isinstance(value, Rational) and not isinstance(value, bool):
        return Fraction(plain(value))
    text = tidy(str(value)).replace("−", "-")
    if THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    elif DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    if "/" in text:
        return Fraction(text)
    # float sees at once that 1e-999999999 is 0, and that 1e999999999 is too large
    return Fraction(text if 0 < abs(float(text)) < math.inf else float(text))


def meant(number: Any) -> Fraction:
    """The short number that a float's arithmetic was meant to give.

    >>> 0.95 * 3, meant(0.95 * 3), meant(7 / 6)
    (2.8499999999999996, Fraction(57, 20), Fraction(7, 6))
    """
    full = written(number)
    for short in full.limit_denominator(10**4), Fraction(f"{float(full):.12g}"):
        if math.isclose(short, full, rel_tol=ROUNDING, abs_tol=ROUNDING):
            return short
    return full


def share(name: str, value: object, low: float = 0, high: float = 1) -> Fraction:
    """A share of a whole, such as an edge or a risk.

    `value` is 0.05 or "5%", and must be from `low` to `high`. `name` is what an error calls it.

    >>> share("commission", 0.05), share("commission", "5%")
    (Fraction(1, 20), Fraction(1, 20))
    """
    with suppress(ValueError, ArithmeticError):
        if isinstance(value, str) and tidy(value).endswith("%"):
            return per_cent(name, value, 100 * low, 100 * high)
        number = meant(value) if isinstance(value, float | np.floating) else written(value)
        if low <= float(number) <= high:
            return number
    wanted = f"a share from {low:g} to {high:g}, such as 0.05 or '5%'"
    raise ValueError(f"{name} must be {wanted}, not {value!r:.40}")


def per_cent(name: str, typed: str, low: float = 0, high: float = 100) -> Fraction:
    """A share that is typed in per cent, with or without the sign."""
    return exactly(f"{name}, in per cent,", tidy(typed).removesuffix("%"), low, high) / 100


def whole_seed(value: object) -> int:
    return whole("seed", value, 0, 2**64)


def fresh_seed(value: object) -> int:
    """The seed given or, for None, a new one that is short enough to survive a spreadsheet."""
    if value is None and IN_A_ROUND.get():
        raise ValueError(
            "a round must take all its chance from the trial: use trial.hand or trial.draw, "
            "not a deal or shuffle of its own"
        )
    return int.from_bytes(os.urandom(6)) if value is None else whole_seed(value)
