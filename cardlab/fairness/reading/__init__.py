"""A log, as one tidy DataFrame. Each step is a pure function of those before it.

1. `files` or `grids` make a grid of text, and `tables` finds its header.
2. `roles` gives each column its role from a list of `headings`, or else asks. Only whole hands and
   baccarat results are known by what they hold.
3. `values` reads each of the `cells` as its role requires, or refuses it.
4. `order` tells the deals apart, and whether their order is known.
5. `deals`, or `rounds` for baccarat, builds the frame. Those two also state their game's contract.

The tidy frame is itself a log under listed headings, and reads back unchanged.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from cardlab.fairness.reading import deals, files, grids, order, roles, rounds, tables, values
from cardlab.fairness.reading.cells import decoded, each, is_yes
from cardlab.fairness.reading.headings import HARMLESS
from cardlab.fairness.reading.roles import Roles
from cardlab.fairness.reading.tables import Column
from cardlab.fairness.wording import counted, quoted, some
from cardlab.games.baccarat import Rules
from cardlab.showdown import Game

# The columns in which a tidy frame notes how it was read, and what reads them back
NOTES: dict[str, Any] = {"row": int, "in_order": is_yes, "skipped": int, "declared": is_yes}


@dataclass(frozen=True)
class Reading:
    """How a log was read: its `size`, `layout`, `columns` by role and `skipped` rows by reason."""

    origin: str
    size: int
    unit: str
    layout: str
    columns: dict[str, list[str]]
    skipped: dict[str, list[int]]
    settings: dict[str, Any]  # the `columns` argument that would declare every role

    def __repr__(self) -> str:
        return "\n".join(
            [
                f"Read {counted(self.size, self.unit)} from {self.origin}, {self.layout}.",
                *(
                    f"{role.capitalize()}: column {some(its)}."
                    for role, its in self.columns.items()
                ),
                *(
                    f"Skipped {counted(len(rows), 'row')} {reason}: {some(rows)}."
                    for reason, rows in self.skipped.items()
                ),
            ]
        )


def tidied(
    game: Game | Rules,
    log: Any,
    columns: Mapping[str, Any] | None,
    codes: Mapping[str, str],
    sheet: str | None,
    encoding: str | None,
    skip_bad: bool,
) -> pd.DataFrame:
    """A `log` as a tidy frame, whose `attrs` are the fields of its Reading; see `fairness.read`."""
    contract = deals if isinstance(game, Game) else rounds

    def kind(cell: str) -> str:
        return str(contract.kind(game, decoded(codes, cell)) or contract.kind(game, cell))

    is_file = isinstance(log, str | PathLike)
    origin = quoted(Path(log).name) if is_file else f"a {type(log).__name__}"
    try:
        grid, form = (
            files.opened(log, encoding, sheet, kind) if is_file else (grids.of_object(log), "")
        )
        origin += form and f" ({form})"
        frame = _of_table(contract, game, *tables.of(grid, kind), columns, codes, skip_bad)
    except (ValueError, OSError) as error:
        raise ValueError(f"{origin}: {error}") from None
    earlier = getattr(log, "attrs", {}) if columns is None else {}
    kept = {
        it: earlier[it]
        for it in ("origin", "layout", "columns", "skipped")
        if "settings" in earlier
    }
    frame.attrs |= {"origin": origin} | kept
    return frame


def _of_table(
    contract: ModuleType,
    game: Game | Rules,
    columns: list[Column],
    asides: "pd.Series[str]",
    named: Mapping[str, Any] | None,
    codes: Mapping[str, str],
    skip_bad: bool,
) -> pd.DataFrame:
    """The tidy frame of some `columns`. `asides` says why any row is not in them."""
    given = roles.declared(named or {}, columns, contract.MEANINGS)
    found = roles.assigned(contract, game, columns, given, may_leave_out=named is not None)
    settings = roles.settings(found, given)
    rows = order.of(columns, found, contract.PLAY, contract.HOLDERS)
    rows = rows.assign(row=pd.Series(asides.index[asides == ""]), skipped=0, declared=False)
    rows = rows.assign(**_noted(columns))
    readers = contract.readers(game, found)
    read, is_unread = values.of(found, readers, codes, contract.WORDS, rows["row"], skip_bad)
    rows["skipped"] += is_unread.sum()
    rows["declared"] |= settings.keys() <= given.keys()
    frame: pd.DataFrame = contract.frame(game, found, given, rows[~is_unread], read)
    frame = frame[["row", *frame.columns.drop(list(NOTES)), *list(NOTES)[1:]]].reset_index(
        drop=True
    )
    skipped = {
        **{why: its.index for why, its in asides.groupby(asides) if why not in ("", "of headings")},
        "that could not be read": rows["row"][is_unread],
        "exported twice": asides.index[asides == ""].delete(rows.index),
        "with no result": rows["row"][~is_unread & ~rows["row"].isin(frame["row"])],
    }
    frame.attrs = _account(frame, columns, found, skipped) | {"settings": settings}
    return frame


def _noted(columns: list[Column]) -> dict[str, "pd.Series[Any]"]:
    """The NOTES among some `columns`, if they are those of a tidy frame."""
    noted = {column.heading: column.cells for column in columns if column.heading in NOTES}
    is_tidy = {"row", "in_order"} <= noted.keys()
    return {it: pd.Series(each(NOTES[it], noted[it])).infer_objects() for it in noted if is_tidy}


def _account(
    frame: pd.DataFrame, columns: list[Column], found: Roles, skipped: dict[str, Any]
) -> dict[str, Any]:
    unit, size = ("deal", frame["deal"].nunique()) if "deal" in frame else ("round", len(frame))
    grids.within(size, "deals")
    used = {role.replace("_", " "): its for role, its in found.items() if role != HARMLESS}
    unused = [c for c in columns if (c.heading or any(c.cells)) and c not in chain(*used.values())]
    in_a_row = {-1: "hand", 0: unit, 1: "shoe"}[np.sign(size - frame["row"].nunique())]
    return {
        "size": size,
        "unit": unit,
        "layout": f"a {in_a_row} to a row",
        "columns": {
            it: list(map(str, its)) for it, its in (used | {"not used": unused}).items() if its
        },
        "skipped": {why: rows.tolist() for why, rows in skipped.items() if len(rows)},
    }
