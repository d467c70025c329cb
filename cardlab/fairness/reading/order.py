"""Which rows make a deal, the order in which they were played, and whether that is known."""

import re
from collections.abc import Sequence
from typing import Any
from warnings import catch_warnings

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.fairness.reading.cells import each, plain
from cardlab.fairness.reading.roles import Roles
from cardlab.fairness.reading.tables import Column


def of(
    columns: list[Column], roles: Roles, of_play: Sequence[str], of_holders: Sequence[str]
) -> pd.DataFrame:
    """The `deal`, `shoe` and `in_order` of each row as played, indexed by its place in `columns`.

    Round numbers, or else times, give the order if they tell all rows apart but exact copies of the
    `play`, which are dropped. The rows of one deal differ in their `holders`. Otherwise the order
    is the file's own, which is known only if nothing in the file could have sorted it.
    """
    play, holders = ([c for role in some for c in roles[role]] for some in (of_play, of_holders))
    times = _times(roles["time"], len(columns[0].cells))
    rounds = [pd.Index(each(_number, _labels(column)).tolist()) for column in roles["round"]]
    tables = _numbered(np.zeros(len(times), int), *map(_labels, roles["table"]))
    shoes = _numbered(tables, times.dt.floor("D"), *map(_labels, roles.get("shoe", [])))
    deals = _numbered(shoes, *(rounds or [times]))
    hands = _numbered(deals, *map(_labels, holders))
    _, firsts = np.unique(_numbered(hands, *(column.cells for column in play)), return_index=True)
    is_timed = times.notna().all()
    if (rounds or is_timed) and len(firsts) == hands.max() + 1:
        places = firsts[np.lexsort([firsts, deals[firsts]])]
        is_known = all(labels.dtype.kind == "i" for labels in rounds)
    else:
        places = tables.argsort(kind="stable")
        harmless = {*play, *roles["table"], *roles.get("shoe", []), *roles["time"] * int(is_timed)}
        could_sort = [c for c in columns if c not in harmless and len(set(c.cells)) > 1]
        is_known = not (could_sort or any(_is_sorted(column, shoes) for column in play))
    return pd.DataFrame(
        {"deal": runs(deals[places]), "shoe": runs(shoes[places]), "in_order": is_known}, places
    )


def runs(labels: Array) -> Array:
    """A number for each row, from 1, that goes up wherever its label changes."""
    return np.append(1, labels[1:] != labels[:-1]).cumsum()


def _numbered(numbers: Array, *labels: Any) -> Array:
    """Some rows' `numbers`, from 0, refined by each of their `labels` in turn.

    Labels that are numbers or times go in their own order, and text as it first comes.
    """
    for label in labels:
        ranks, different = pd.factorize(label, sort=label.dtype.kind != "O")
        if len(different) > 1:
            numbers, _ = pd.factorize(numbers * len(different) + ranks, sort=True)
    return numbers


def _labels(column: Column) -> Array:
    """The text of each cell. An empty one is as that above, as in merged cells."""
    filled = np.maximum.accumulate(np.where(column.cells != "", np.arange(len(column.cells)), 0))
    return each(plain, column.cells[filled])


def _number(label: str) -> int | str:
    """The one number in a `label` such as "12" or "round 12", or else the label itself."""
    found = re.fullmatch(r"\D*(\d{1,18})\D*", label)
    return int(found[1]) if found else label


def _times(columns: list[Column], length: int) -> "pd.Series[Any]":
    """The times that some `columns` give together; none at all unless every one parses.

    With no date, a time could be on any day, so it counts only if the rows already follow it.
    """
    texts = sum((_labels(column) + " " for column in columns), np.full(length, "", object))
    places, texts = pd.factorize(texts)
    with catch_warnings(action="ignore"):  # about time zones that pandas does not know
        times = pd.to_datetime(
            pd.Series(texts).replace("[年月日]", " ", regex=True),
            format="mixed",
            errors="coerce",
            utc=True,
        )
    is_dated = re.search(r"\d{4}|\d/\d", texts[0]) or times.is_monotonic_increasing
    return times.where(np.full(len(times), bool(is_dated and times.notna().all()))).take(places)


def _is_sorted(column: Column, shoes: Array) -> bool:
    """Whether the cells that start alike all stand together, within each day or shoe."""
    starts = _numbered(shoes, column.cells.astype("U1"))
    return bool(runs(starts)[-1] == starts.max() + 1 > shoes.max() + 1)
