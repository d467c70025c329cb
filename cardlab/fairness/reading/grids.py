"""A grid of text, the limits on its size, and how a list or a DataFrame becomes one."""

import re
import sys
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine.progress import progress
from cardlab.cards import Hand

LIMITS = {  # each is a few minutes' work, and a few gigabytes
    "rows": 20_000_000,
    "cells": 100_000_000,
    "cells in a row": 10_000,
    "deals": 5_000_000,
    "MB": 400,
    "MB of JSON": 50,
    "MB of unpacked workbook": 50,
}


def within(count: float, unit: str) -> None:
    """Refuse a log whose `count` of some `unit` is over its limit."""
    if count > LIMITS[unit]:
        raise ValueError(f"it is over the limit of {LIMITS[unit]:,} {unit}; check it in parts")


def of_rows(rows: Iterable[Iterable[str]], length: int, first: int = 1) -> pd.DataFrame:
    """A grid of about `length` `rows`, numbered from `first`. Short ones are filled out."""
    within(length, "rows")
    with progress("rows", length, rows) as bar:  # interned, so that equal cells share memory
        kept = [tuple(map(sys.intern, map(str.strip, row))) for row in bar]
    width = max(map(len, kept), default=0)
    within(width, "cells in a row")
    within(width * len(kept), "cells")
    cells = chain.from_iterable(row + ("",) * (width - len(row)) for row in kept)
    grid = np.fromiter(cells, object).reshape(len(kept), width)
    return pd.DataFrame(grid, range(first, first + len(kept)), dtype=object, copy=False)


def of_object(log: object) -> pd.DataFrame:
    """A `log` that is in memory: a table, or deals that are lists, lines of text or records."""
    if isinstance(log, pd.DataFrame | pd.Series | Mapping) or _has_records(log):
        return of_frame(pd.DataFrame(log), "pd.DataFrame(log)")  # type: ignore[call-overload]
    if isinstance(log, bytes) or not isinstance(log, Iterable):
        raise ValueError(f"a log is a path, a DataFrame or a list of deals, not {log!r:.40}")
    deals = list(islice(log, LIMITS["rows"] + 1))
    return of_rows(map(_row, deals), len(deals))


def of_frame(frame: pd.DataFrame, source: str) -> pd.DataFrame:
    """A `frame`, with its names and index unless they only count. The code `source` gives it."""
    for name, cell in zip(frame, frame.head(1).to_numpy(object).flat, strict=False):
        if isinstance(cell, Mapping) or _has_records(cell):
            rows = source + f".explode({name!r}).reset_index()" * _has_records(cell)
            line = f"pd.json_normalize({rows}.to_dict('records'))"
            raise ValueError(f"its rows have records inside them. Check this table: {line}")
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    names = [re.sub(r"^Unnamed: \d+$", "", as_text(name)) for name in frame]
    header = [] if names == list(map(str, range(len(names)))) else [names]
    cells = (map(as_text, row) for row in frame.to_numpy(object))
    return of_rows(chain(header, cells), len(frame), first=1 - len(header))


def as_text(cell: Any) -> str:
    """A `cell` of any type as it would be typed. A list is its items, with spaces between."""
    if isinstance(cell, str | int | Hand):
        return str(cell)
    if isinstance(cell, Iterable):
        return " ".join(map(as_text, cell))
    return "" if pd.isna(cell) else str(cell).removesuffix(".0")


def _row(deal: Any) -> list[str]:
    """One entry of a list. If all its hands are empty, it is still a deal."""
    is_one_cell = isinstance(deal, str | Hand) or not isinstance(deal, Iterable)
    cells = list(map(as_text, [deal] if is_one_cell else deal))
    return cells if any(cells) else ["-"] * len(cells)


def _has_records(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, Mapping) for item in value[:1])
