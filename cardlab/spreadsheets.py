"""Tables as CSV that opens rightly in a spreadsheet and in pandas."""

import csv
import io
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any, Protocol, TypeAlias, runtime_checkable

import pandas as pd

from cardlab.checks import plain, tidy
from cardlab.distributions import Distribution
from cardlab.estimates import Estimate


@runtime_checkable
class Framed(Protocol):
    """A result that can lay itself out as a table, as a stakes sheet can."""

    def to_frame(self) -> pd.DataFrame: ...


Table: TypeAlias = "pd.DataFrame | pd.Series[Any] | Distribution | Framed"


def save_csv(frame: Table, path: str | Path) -> None:
    """Write a table as CSV. An existing file is never replaced, and a failure leaves no file."""
    content = csv_bytes(csv_text(frame))
    path = Path(path).expanduser()
    try:
        file = path.open("xb")
    except FileExistsError:
        raise ValueError(f"{path} already exists; remove it or choose another name") from None
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()
        raise


def csv_bytes(text: str) -> bytes:
    """ASCII stays ASCII. Other text gets the byte-order mark by which a spreadsheet knows UTF-8."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def csv_text(frame: Table, figures: int = 0) -> str:
    """A table as CSV, with numbers in full precision, or floats to so many `figures`.

    >>> print(csv_text(pd.DataFrame({"chance": [Fraction(1, 3)]}, ["=pair"])))
    index,chance
    '=pair,0.3333333333333333
    <BLANKLINE>
    """
    columns = [[name, *cells] for name, cells in _columns(_as_frame(frame))]
    return "".join(
        _line([_cell(cell, figures) for cell in row]) for row in zip(*columns, strict=True)
    )


def _as_frame(table: object) -> pd.DataFrame:
    if isinstance(table, Distribution):
        rows = [(outcome, ways, Fraction(ways, table.total)) for outcome, ways in table.items()]
        return pd.DataFrame(rows, columns=["outcome", "ways", "chance"], dtype=object)
    if isinstance(table, pd.Series):
        return table.to_frame("value" if table.name is None else table.name)
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, Framed):
        return table.to_frame()
    raise ValueError(f"give a DataFrame, Series, Distribution or Sheet, not {table!r:.60}")


def _columns(frame: pd.DataFrame) -> Iterator[tuple[str, list[Any]]]:
    """Each column's name and cells: the index unless it only counts rows, and Estimates in full."""
    index = frame.index
    if index.names != [None] or not index.equals(pd.RangeIndex(len(index))):
        for level, name in enumerate(index.names):
            unnamed = "index" if index.nlevels == 1 else f"level_{level}"
            yield unnamed if name is None else str(name), list(index.get_level_values(level))
    for label, column in frame.items():
        name = " ".join(map(str, label)).strip() if type(label) is tuple else str(label)
        cells = list(column)
        yield name, [cell.value if isinstance(cell, Estimate) else cell for cell in cells]
        if any(isinstance(cell, Estimate) for cell in cells):
            for part in ("low", "high", "trials", "seed"):
                yield f"{name}_{part}", [getattr(cell, part, None) for cell in cells]


def _cell(cell: Any, figures: int) -> str:
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return ""
    cell = plain(cell)
    if isinstance(cell, Fraction):
        return repr(float(cell))
    if isinstance(cell, float):
        return repr(float(f"{cell:.{figures}g}") if figures else cell)
    if isinstance(cell, int):
        return str(cell)
    text = str(cell)
    is_formula = tidy(text).startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula else text


def _line(cells: list[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\r\n").writerow(cells)  # so that both are quoted in a cell
    return line.getvalue().removesuffix("\r\n") + "\n"
