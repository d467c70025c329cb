"""One column of a log, and what can be told of it from its own cells."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import median_low

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.fairness.reading.cells import each, is_blank, is_mark, kind, plain, size
from cardlab.fairness.wording import quoted

SAMPLE = 300  # cells of a column, from which its role is worked out
DATE = re.compile(r"(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?![\d.])")
TIMES = re.compile(rf"{DATE.pattern}|\b\d\d?(?::\d\d)+")  # whose numbers are no cards


def natural(cell: str) -> str:
    """A key for a `cell` by which "seat 2" sorts before "seat 10"."""
    if cell.isascii() and cell.isdecimal():  # the common case, ten times as fast
        return cell.zfill(30)
    return re.sub(r"\d+", lambda number: number[0].zfill(30), plain(cell))


def runs(key: Array) -> Array:
    """A number for each row, from 0, that goes up wherever the `key` changes."""
    return np.append(0, key[1:] != key[:-1]).cumsum()


@dataclass(eq=False)
class Column:
    """One column: its `number` from 1, its heading and its `cells` of text."""

    number: int
    name: str
    cells: Array

    def __str__(self) -> str:
        return quoted(self.name) if self.name else str(self.number)

    @cached_property
    def sample(self) -> list[str]:
        """Its first cells that are not blank."""
        return list(islice((cell for cell in self.cells if cell and not is_blank(cell)), SAMPLE))

    def share(self, test: Callable[[str], object]) -> float:
        """The share of its sample that passes a `test`."""
        return sum(1 for cell in self.sample if test(cell)) / max(len(self.sample), 1)

    def usual(self, read: Callable[[str], bytes]) -> int:
        """How many cards or results `read` usually finds in a cell; 0 if most cannot be read."""
        return median_low([size(read, cell) for cell in self.sample] or [0])

    @cached_property
    def is_counter(self) -> bool:
        """Whether it has whole numbers that fill over half of their range, as amounts seldom do."""
        if self.share(lambda cell: plain(cell).isdecimal()) < 0.9:
            return False
        numbers = {float(text) for text in map(plain, set(self.cells)) if text.isdecimal()}
        return len(numbers) > max(1, (max(numbers) - min(numbers)) / 2)

    @property
    def holds_hands(self) -> bool:
        """Whether most of its cells have several cards, with or without suits."""
        return self.share(lambda cell: kind(cell) in ("cards", "ranks")) > 0.5

    @property
    def is_sorted(self) -> bool:
        """Whether equal names, or hands that start with the same sign, all stand together."""
        signs = self.cells.astype("U1") if self.holds_hands else self.cells
        starts, different = pd.factorize(signs)
        stretches = runs(starts)[-1] + 1
        return len(starts) >= 20 and bool(1 < len(different) == stretches <= len(starts) / 2)

    @cached_property
    def is_dated(self) -> bool:
        """Whether its cells are dates, with or without times."""
        return self.share(DATE.match) > 0.9

    @property
    def is_names(self) -> bool:
        """Whether most of its cells could be people's names or account numbers."""
        named = self.share(lambda cell: re.search(r"[^\W\d]|\d{5}", cell) and not is_mark(cell))
        return named > 0.5 and not self.is_dated

    def days(self) -> "Column":
        """A column of the same number and name, with only the day of each date and time."""
        found = each(lambda cell: day[0] if (day := DATE.match(cell)) else cell, self.cells)
        return Column(self.number, self.name, found)

    def ranked(self) -> Array:
        """Each cell's place in natural order. An empty one is as that above."""
        places, texts = pd.factorize(self.cells)
        is_fixed = self.is_dated and len(set(map(len, texts))) == 1  # so they sort as they are
        keys = texts if is_fixed else np.array([natural(text) or None for text in texts], object)
        ranks = pd.Series(pd.factorize(keys, sort=True)[0][places])
        return np.asarray(ranks.where(ranks >= 0).ffill().fillna(-1) + 1, int)


def naming(**roles: Iterable[Column]) -> str:
    """The argument that gives columns these `roles`, in Python and on the command line."""
    numbers = {role: list({c.number: c for c in columns}) for role, columns in roles.items()}
    python = {role: its[0] if len(its) == 1 else its or None for role, its in numbers.items()}
    flags = [f"--column {role}={','.join(map(str, its))}" for role, its in numbers.items()]
    return f"columns={python} ({' '.join(flags)})"
