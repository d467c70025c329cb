"""Checks on what a caller passes in. Each returns the clean value or raises ValueError."""

import unicodedata
from collections.abc import Collection, Iterable
from numbers import Real
from typing import Any

import numpy as np


def tidy(text: str) -> str:
    """A name as people type it, less its case, width and outer spaces.

    >>> tidy(" Ｂanker ")
    'banker'
    """
    return unicodedata.normalize("NFKC", text).strip().lower()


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


def whole_seed(value: object) -> int:
    return whole("seed", value, 0, 2**64)
