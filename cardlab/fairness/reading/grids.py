"""A list or a DataFrame as a grid of text, and the limits on a grid's size."""

import re
import sys
from collections.abc import Iterable, Mapping
from itertools import chain, product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab.cards import Hand
from cardlab.fairness.reading.cells import kind
from cardlab.fairness.wording import some

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 20_000_000, 10_000, 100_000_000


class Grid(NamedTuple):
    """A log's `cells`, as an array [row, column] of text in which short rows are filled out."""

    cells: Array
    widths: Array  # the cells that each row had
    first: int  # the number of the first row: 1, or 0 for a DataFrame's column names
    origin: str


def within(count: float, most: float, unit: str) -> None:
    """Refuse a log whose `count` of some `unit` is over the `most` allowed."""
    if count > most:
        raise ValueError(f"the log is over the limit of {most:,.0f} {unit}; check it in parts")


def of_rows(rows: Iterable[Iterable[str]], length: int, origin: str, first: int = 1) -> Grid:
    """A grid of about `length` `rows`, which may be ragged and are numbered from `first`."""
    within(length, MOST_ROWS, "rows")
    flat: list[str] = []
    ends = [0]
    with progress("rows", length) as bar:
        for row in rows:
            flat += map(sys.intern, row)
            ends.append(len(flat))
            if not len(ends) % 1000:
                bar.update(1000)
                within(len(flat), MOST_CELLS, "cells")
    widths = np.diff(ends)
    width = int(widths.max(initial=1))
    within(width, MOST_COLUMNS, "cells in a row")
    within(width * len(widths), MOST_CELLS, "cells")
    cells = np.full((len(widths), width), "", object)
    cells[np.arange(width) < widths[:, None]] = np.fromiter(flat, object)
    return Grid(cells, widths, first, origin)


def of_list(deals: list[Any], origin: str) -> Grid:
    """A grid with a row for each of the `deals`: lists of hands, lines of text or records."""
    if _has_records(deals):
        return of_frame(pd.DataFrame(_flattened("record", deals), dtype=object), origin)
    return of_rows(map(_cells, deals), len(deals), origin)


def _has_records(value: Any) -> bool:
    """Whether this is a list of records, or of lists of them."""
    is_filled = isinstance(value, list) and len(value) > 0
    return is_filled and all(isinstance(item, Mapping) or _has_records(item) for item in value)


def _flattened(name: str, value: Any, prefix: str = "") -> list[dict[str, Any]]:
    """The rows of a field: one, or one for each record that it lists, however deep.

    >>> _flattened("", {"hands": ["As Kd", None], "bets": [{"by": "Ann"}, {"by": "Bo"}]})[1]
    {'hands.1': 'As Kd', 'hands.2': None, 'by': 'Bo'}
    """
    if _has_records(value):
        records = [_flattened(name, item) for item in value]
        if len(records) == 1 or max(map(len, records)) == 1:
            return list(chain(*records))
        return [{f"#{name}": n} | row for n, rows in enumerate(records, start=1) for row in rows]
    if isinstance(value, list) and "cards" in map(kind, map(as_text, value)):
        value = dict(enumerate(value, start=1))
    if not isinstance(value, Mapping):
        return [{name: value}]
    parts = [_flattened(f"{prefix}{key}", part, f"{prefix}{key}.") for key, part in value.items()]
    if sum(len(rows) > 1 for rows in parts) > 1:
        raise ValueError(f"a record has two lists of records; keep one of {some(value)}")
    return [_joined(fields) for fields in product(*parts)]


def _joined(parts: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """One row, in which a field never replaces another of its name."""
    row: dict[str, Any] = {}
    for part in parts:
        row |= {f"{key}." if key in row else key: value for key, value in part.items()}
    return row


def of_frame(frame: pd.DataFrame, origin: str) -> Grid:
    """A grid of a `frame`, with its column names and index unless they only count."""
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    names = [re.sub(r"^Unnamed: \d+$", "", as_text(name)) for name in frame.columns]
    header = [] if frame.columns.equals(pd.RangeIndex(frame.shape[1])) else [names]
    rows = (map(as_text, row) for row in frame.itertuples(index=False, name=None))
    return of_rows(chain(header, rows), len(frame), origin, first=1 - len(header))


def _cells(deal: object) -> list[str]:
    """One entry of a list. If it has hands and all are empty, it is still a deal."""
    if isinstance(deal, str | Hand) or not isinstance(deal, Iterable):
        return [as_text(deal)]
    cells = list(map(as_text, deal))
    return cells if any(cells) else ["-"] * len(cells)


def as_text(cell: Any) -> str:
    """A `cell` of any type as it would be typed. A list is its items, with spaces between."""
    if isinstance(cell, str | Hand):
        return str(cell)
    if isinstance(cell, Iterable):
        return " ".join(map(as_text, cell))
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if pd.isna(cell) else str(cell)
