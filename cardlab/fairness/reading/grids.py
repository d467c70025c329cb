"""A list or a DataFrame as a grid of text, and the limits on a grid's size."""

import re
import sys
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab.cards import Hand
from cardlab.fairness.reading.cells import kind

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
    if deals and all(isinstance(deal, Mapping) for deal in deals):
        records = [row for deal in deals for row in _flattened(deal)]
        return of_frame(pd.DataFrame(records, dtype=object), origin)
    return of_rows(map(_cells, deals), len(deals), origin)


def _flattened(record: Mapping[Any, Any]) -> list[dict[str, Any]]:
    """A record's rows: one, or one for each record that it lists.

    >>> _flattened({"round": 1, "hands": ["As Kd", None], "bets": [{"by": "Ann"}, {"by": "Bo"}]})[1]
    {'round': 1, 'hands.1': 'As Kd', 'hands.2': None, 'by': 'Bo'}
    """
    fields: dict[str, Any] = {}
    rows: list[dict[str, Any]] = []
    for key, value in record.items():
        items = value if isinstance(value, list) else []
        if items and all(isinstance(item, Mapping) for item in items):
            if rows:
                raise ValueError(
                    f"a record has two lists of records; take out {key!r} or the other"
                )
            rows = [row for item in items for row in _flattened(item)]
        elif isinstance(value, Mapping) or "cards" in map(kind, map(as_text, items)):
            parts = value.items() if isinstance(value, Mapping) else enumerate(items, start=1)
            fields |= _flattened({f"{key}.{name}": part for name, part in parts})[0]
        else:
            fields[key] = value
    renamed = {key: f"{key}." for key in fields}  # an inner field must not replace an outer one
    return [fields | {renamed.get(key, key): row[key] for key in row} for row in rows or [{}]]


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
