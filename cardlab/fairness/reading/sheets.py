"""A file, a DataFrame or a list, as numbered rows of text."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
from charset_normalizer import from_bytes

from cardlab.cards import Hand

MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 400_000_000, 20_000_000, 10_000
SAMPLE = 300  # rows, from which the layout is worked out
ENCODINGS = ["utf_8", "utf_16", "gbk", "cp950"]  # the last is Big5
SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    "；": "semicolons",
    "|": "bars",
    ",": "commas",
    "，": "commas",
    "、": "commas",
    ":": "colons",
    "：": "colons",
    " ": "spaces",
}
LAST_RESORT = 0.8  # the worth of rows that are not split, or split at spaces
NAME_THE_ENCODING = "name it, as in encoding='gbk' (--encoding gbk), 'big5' or 'utf-8'"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")

Log: TypeAlias = "str | PathLike[str] | pd.DataFrame | Iterable[Any]"
Row: TypeAlias = Sequence[str]
Rows: TypeAlias = Iterator[tuple[int, Row]]


@dataclass(frozen=True)
class Sheet:
    """Rows are numbered from 1, as in a spreadsheet. A DataFrame's column names are row 0."""

    rows: Callable[[], Rows]
    length: int  # about how many rows there are
    origin: str
    doubt: str = ""  # to add to any complaint


def opened(log: Log, encoding: str | None, worth: Callable[[str], float]) -> Sheet:
    """A log as a sheet. A file's separator is the one whose cells have the greatest `worth`."""
    if isinstance(log, str | PathLike):
        return _of_file(Path(log).expanduser(), encoding, worth)
    if isinstance(log, pd.DataFrame | pd.Series | Mapping):
        return _of_frame(pd.DataFrame(log), "a DataFrame")
    if isinstance(log, bytes) or not isinstance(log, Iterable):
        raise ValueError(f"a log is a path, a DataFrame or a list of deals, not {log!r:.40}")
    _refuse_past_limit(len(log) if isinstance(log, Sized) else 0)
    deals = list(islice(log, MOST_ROWS + 1))
    _refuse_past_limit(len(deals))
    if deals and all(isinstance(deal, Mapping) for deal in deals):
        return _of_frame(pd.DataFrame(deals), "a list")
    return Sheet(lambda: enumerate(map(_cells, deals), start=1), len(deals), "a list")


def filled(rows: Rows) -> Rows:
    return ((number, row) for number, row in rows if any(map(str.strip, row)))


def quoted(text: str) -> str:
    """Someone's text, short and with no control characters."""
    return repr(text if len(text) <= 60 else f"{text[:59]}…")


def _refuse_past_limit(rows: int) -> None:
    if rows > MOST_ROWS:
        raise ValueError(f"the log is over the limit of {MOST_ROWS:,} rows; check it in parts")


def _of_file(path: Path, encoding: str | None, worth: Callable[[str], float]) -> Sheet:
    name = quoted(path.name)
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise ValueError(f"{name} is a workbook; save the sheet as CSV")
    too_large = f"{name} is over the limit of {MOST_BYTES // 10**6} MB; check it in parts"
    try:
        if path.stat().st_size > MOST_BYTES:
            raise ValueError(too_large)
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise ValueError(f"cannot read {quoted(str(path))}: {error.strerror}") from None
    if len(content) > MOST_BYTES:
        raise ValueError(too_large)

    encodings = [encoding.lower().removesuffix("-sig")] if encoding else ENCODINGS
    decoded = from_bytes(content, cp_isolation=encodings, threshold=10).best()
    if decoded is None:
        tried = encoding or "UTF-8, UTF-16, GBK or Big5"
        raise ValueError(
            f"{name} is not {tried} text; if it is in another encoding, {NAME_THE_ENCODING}"
        )
    text = str(decoded)
    length = max(text.count("\n"), text.count("\r")) + 1
    _refuse_past_limit(length - 1)

    separator = max(SEPARATORS, key=partial(_fit, text, worth))
    kind = decoded.encoding.upper().replace("_", "-").replace("CP950", "Big5")
    split = f", split at {SEPARATORS[separator]}" if separator in text else ""
    doubt = f". If {kind} is the wrong encoding, {NAME_THE_ENCODING}"
    sure = encoding or (text.isascii() and "\0" not in text)
    rows = partial(_split, text, separator)
    return Sheet(rows, length, f"{name} ({kind}{split})", "" if sure else doubt)


def _split(text: str, separator: str) -> Rows:
    csv.field_size_limit(MOST_BYTES)  # a whole log may be one cell
    lines = map(re.Match.group, _LINE.finditer(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, row in enumerate(reader, start=1):
            yield number, row
    except csv.Error as error:
        raise ValueError(f"row {number + 1:,} has a stray quotation mark ({error})") from None


def _fit(text: str, worth: Callable[[str], float], separator: str) -> float:
    """How much of the first rows can be read, if they are split at a separator."""
    found = 0.0
    with suppress(ValueError):
        for _, row in islice(filled(_split(text, separator)), SAMPLE // 5):
            cuts_a_quotation = any(cell.count('"') % 2 for cell in row[:MOST_COLUMNS])
            weight = 1 if len(row) > 1 and separator != " " else LAST_RESORT
            if len(row) <= MOST_COLUMNS and not (cuts_a_quotation and separator in " :："):
                found += weight * sum(map(worth, row))
    return found


def _of_frame(frame: pd.DataFrame, origin: str) -> Sheet:
    _refuse_past_limit(len(frame))
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    names = [re.sub(r"^Unnamed: \d+$", "", _text(name)) for name in frame.columns]
    header = [] if frame.columns.equals(pd.RangeIndex(frame.shape[1])) else [(0, names)]

    def rows() -> Rows:
        cells = (list(map(_text, row)) for row in frame.itertuples(index=False, name=None))
        return chain(header, enumerate(cells, start=1))

    return Sheet(rows, len(frame), origin)


def _cells(deal: object) -> Row:
    """One entry of a list. If it has hands and all are empty, it is still a deal."""
    if isinstance(deal, str | Hand) or not isinstance(deal, Iterable):
        return [_text(deal)]
    cells = list(map(_text, deal))
    return cells if any(cells) else ["-"] * len(cells)


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Iterable):
        return " ".join(map(_text, cell))
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if pd.isna(cell) else str(cell)
