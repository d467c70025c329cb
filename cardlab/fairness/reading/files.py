"""A file as a grid of text. The libraries read it, and whatever they would hide is refused."""

import csv
import io
import re
import shlex
from collections.abc import Callable, Iterator
from itertools import dropwhile
from operator import not_
from os import PathLike
from pathlib import Path
from statistics import median_high
from typing import Any
from warnings import catch_warnings
from zipfile import ZipFile

import pandas as pd
from bs4 import UnicodeDammit
from openpyxl import load_workbook

from cardlab.fairness.reading.grids import LIMITS, as_text, of_frame, of_rows, within
from cardlab.fairness.reading.tables import has_play
from cardlab.fairness.wording import quoted

ENCODINGS = ["utf-8", "gb18030"]  # of a file with no byte-order mark; the second includes GBK
SEPARATORS = "\t;,|；，:"  # the later ones often stand inside the cells of the earlier
IF_BIG5 = "if it is garbled, say encoding='big5' (--encoding big5)"
NO_VALUE = "a formula with no stored value"


def opened(
    name: str | PathLike[str], encoding: str | None, sheet: str | None, kind: Callable[[str], str]
) -> tuple[pd.DataFrame, str]:
    """The grid of the file of this `name`, and its encoding or the name of its sheet."""
    path = Path(name).expanduser()
    with path.open("rb") as file:
        content = file.read(LIMITS["MB"] * 10**6 + 1)  # a pipe has no size to ask for
    is_json = ".json" in path.suffix.lower() or re.match(rb'\s*[\[{]\s*[\[{"]', content)
    within(len(content) / 1e6, "MB of JSON" if is_json else "MB")
    if content.startswith(b"PK\3\4") or path.suffix.lower() == ".xlsx":
        return _of_workbook(io.BytesIO(content), sheet, kind)
    text, encoding = _decoded(content, encoding)
    return _of_json(text, path) if is_json else _of_text(text), encoding


def _decoded(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text of a file, and its encoding: that of a byte-order mark, or the first that fits.

    The library goes on to guess, which is refused. Nothing tells a short Big5 file from GB18030.
    """
    tried = [encoding.lower()] if encoding else ENCODINGS
    found = UnicodeDammit(content or b"\n", user_encodings=tried)
    text, used = found.unicode_markup or "", found.original_encoding or ""
    is_certain = used in (*tried, found.detector.sniffed_encoding)
    if not is_certain or found.contains_replacement_characters or "\0" in text[:4]:
        raise ValueError(
            f"it is not {' or '.join(tried)} text. If it is text, name its encoding, as in "
            "encoding='cp1252' (--encoding cp1252) or encoding='utf-16-le' (--encoding utf-16-le), "
            "or big5. If it is not, save it as CSV or .xlsx, or load it with pandas"
        )
    return text, f"{used}; {IF_BIG5}" if used == "gb18030" else used


def _of_text(text: str) -> pd.DataFrame:
    """Text is split at the first of SEPARATORS that most lines of its first pages have."""
    head = [line for line in text[:20_000].splitlines() if line.strip()] or [""]
    usual = (mark for mark in SEPARATORS if median_high(line.count(mark) for line in head))
    csv.field_size_limit(LIMITS["MB"] * 10**6)  # a whole log may be one cell
    rows = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=next(usual, ","),
        skipinitialspace=True,
        strict=True,
    )
    try:
        return of_rows(rows, max(text.count("\n"), text.count("\r")))
    except csv.Error:
        raise ValueError(
            f"a quotation mark at or before line {rows.line_num:,} does not enclose a whole cell. "
            "Remove it, and keep each deal or shoe on a line of its own"
        ) from None


def _of_json(text: str, path: Path) -> pd.DataFrame:
    # Between the values of one table there would be a comma.
    lines = bool(re.search(r"[\]}]\s*[\r\n]\s*[\[{]", text))
    try:
        frame = pd.read_json(io.StringIO(text, newline=None), lines=lines, dtype=False)
    except (ValueError, TypeError, AttributeError) as error:
        raise ValueError(
            f"it is not valid JSON, or not one table ({error}). If its rows lie deeper, check "
            f"this table: pd.json_normalize(json.load(open({str(path)!r}, 'rb')))"
        ) from None
    return of_frame(frame, f"pd.read_json({str(path)!r}{', lines=True' * lines})")


def _of_workbook(
    file: io.BytesIO, sheet: str | None, kind: Callable[[str], str]
) -> tuple[pd.DataFrame, str]:
    """The `sheet` that is named, or else the only visible one with some `kind` of play."""
    try:
        grids = _sheets(file, sheet)
    except Exception as error:  # openpyxl raises whatever the part that it is reading does
        raise ValueError(
            f"it cannot be opened as a workbook ({error}). Open it in a spreadsheet program, and "
            "save it as CSV or as an ordinary .xlsx, not Strict Open XML"
        ) from None
    first, *others = [title for title in grids if has_play(grids[title], kind)] or grids
    title = sheet or first
    if title not in grids or (others and not sheet):
        raise ValueError(
            f"it has the sheets {', '.join(map(quoted, grids))}. Name the one to check, as in "
            f"sheet={first!r} (--sheet {shlex.quote(first)})"
        )
    cells: Any = grids[title].stack()
    for (row, column), cell in cells[cells.str.fullmatch(f"#[A-Z/0]+[!?]|#N/A|{NO_VALUE}")].items():
        raise ValueError(
            f"row {row:,}, column {column + 1} holds {cell}. Open the workbook in a spreadsheet "
            "program, mend any cell that shows an error, and save it"
        )
    return grids[title], f"sheet {quoted(title)}"


def _sheets(file: io.BytesIO, sheet: str | None) -> dict[str, pd.DataFrame]:
    within(
        sum(part.file_size for part in ZipFile(file).infolist()) / 1e6, "MB of unpacked workbook"
    )
    with catch_warnings(action="ignore"):  # about styles that openpyxl leaves out
        books = [load_workbook(file, read_only=True, data_only=only) for only in (True, False)]
        grids = {
            values.title: of_rows(_rows(values, formulas), 0)
            for values, formulas in zip(*(book.worksheets for book in books), strict=True)
            if values.sheet_state == "visible" or values.title == sheet
        }
    if all(grid.empty for grid in grids.values()):
        raise ValueError("no cell was found")
    return {title: grid for title, grid in grids.items() if not grid.empty}


def _rows(values: Any, formulas: Any) -> Iterator[list[str]]:
    """The rows of one sheet, read for its `values` and its `formulas`, less their empty ends."""
    for page in (values, formulas):
        page.reset_dimensions()  # some programs misstate them
    for row in zip(values.rows, formulas.rows, strict=True):
        yield list(dropwhile(not_, map(_stored, *map(reversed, row))))[::-1]


def _stored(cell: Any, formula: Any) -> str:
    """A formula whose value is empty text has the type "str"."""
    is_lost = formula.data_type == "f" and cell.value is None and cell.data_type != "str"
    return NO_VALUE if is_lost else as_text(cell.value)
