"""Every cell, as its role reads it. The first that cannot be read is an error that names it."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab.fairness.reading.cells import UnknownWord, decoded, each
from cardlab.fairness.reading.roles import Roles

FEW = 3  # rows: too few to be a way of keeping the log, or to sway its verdict


def of(
    roles: Roles,
    readers: Mapping[str, Callable[[str], Any]],
    codes: Mapping[str, str],
    words: Collection[str],
    rows: "pd.Series[int]",
    skip_bad: bool,
) -> tuple[dict[str, Array], Array]:
    """An array [row, column] for each role of the `readers`, and a mask of the `rows` skipped.

    `rows` has their numbers, by their places in the columns. A role with none has empty cells.
    Codes come first in the roles of `words`.
    """
    values: dict[str, Array] = {
        role: np.full((len(rows), 1), readers[role](""), object) for role in readers
    }
    with progress("roles", len(readers), filter(roles.get, readers)) as bar:
        for role in bar:
            cells = np.transpose([column.cells[rows.index] for column in roles[role]])
            read = partial(_value, readers[role], codes, role in words)
            values[role] = each(read, cells.ravel()).reshape(cells.shape)
    every = np.hstack([values[role] for role in readers if roles[role]])
    is_error = np.fromiter(map(ValueError.__instancecheck__, every.flat), bool).reshape(every.shape)
    is_unread: Any = is_error.any(axis=1)
    if is_unread.all() or (is_unread.any() and not skip_bad):
        row, place = np.argwhere(is_error)[0]
        column = [column for role in readers for column in roles[role]][place]
        advice = _advice(every[row, place], is_unread)
        raise ValueError(f"row {rows.iloc[row]:,}, column {column}: {every[row, place]}{advice}")
    return {role: its[~is_unread] for role, its in values.items()}, is_unread


def _value(read: Callable[[str], Any], codes: Mapping[str, str], is_word: bool, cell: str) -> Any:
    """What `read` makes of a `cell`, or its error.

    Codes for words, such as results, must not change cards, so those are tried as they stand first.
    """
    try:
        return read(decoded(codes, cell) if is_word else cell)
    except ValueError as error:
        return (
            _value(read, codes, True, cell) if codes and not is_word else error.with_traceback(None)
        )


def _advice(error: ValueError, is_unread: Array) -> str:
    """Skipping is only for a few stray slips. An unknown word may be one whole kind of result."""
    if is_unread.sum() > FEW or is_unread.all():
        return f". In all, {is_unread.sum():,} of the {len(is_unread):,} rows cannot be read"
    return ". Mend it, or add skip_bad=True (--skip-bad)" * (not isinstance(error, UnknownWord))
