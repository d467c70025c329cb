"""A log of any format, as a grid: text, a workbook, JSON, a DataFrame or a list."""

import csv
import io
import json
import re
import shlex
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextlib import suppress
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias
from warnings import catch_warnings

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from cardlab._input.cards import SUIT_NAMES
from cardlab.fairness.reading.cells import FOLDED, TIE
from cardlab.fairness.reading.columns import TIMES
from cardlab.fairness.reading.grids import (
    MOST_ROWS,
    Grid,
    as_text,
    of_frame,
    of_list,
    of_rows,
    within,
)
from cardlab.fairness.reading.headings import WORDS
from cardlab.fairness.wording import quoted

MOST_BYTES = {"text": 400 * 10**6, "JSON": 50 * 10**6, "an unpacked workbook": 50 * 10**6}
ENCODINGS = ["utf_8", "utf_16", "gbk", "cp950"]  # the last is Big5
# The Chinese characters that the reader acts on, which tell GBK from Big5
KNOWN = set(re.findall("[一-鿿]", "".join([*WORDS.values(), *SUIT_NAMES, FOLDED, TIE])))
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", ":": "colons"}
SEPARATORS |= {"；": "semicolons", "，": "commas", "、": "commas", "：": "colons", " ": "spaces"}
OTHER_KINDS = {
    ".xls .xlsb .ods": "a workbook, but not .xlsx. Save it as that, or install python-calamine "
    "and check this table: pd.read_excel({}, engine='calamine', header=None)",
    ".gz .bz2 .xz .zip": "compressed. Unpack it, or check this table: pd.read_csv({})",
    ".parquet": "a Parquet file. Install pyarrow and check this table: pd.read_parquet({})",
    ".feather .arrow": "an Arrow file. Install pyarrow and check this table: pd.read_feather({})",
    ".pkl .pickle": "a pickle. If you trust its maker, check this table: pd.read_pickle({})",
    ".html .htm": "a web page. Install lxml and check this table: pd.read_html({})[0]",
    ".xml": "XML. Check this table: pd.read_xml({}, parser='etree')",
    ".db .sqlite .sqlite3": "a database. With your table's name for `deals`, check this table: "
    "pd.read_sql('select * from deals', sqlite3.connect({}))",
    ".png .jpg .jpeg .heic": "a picture. Put its deals in a CSV file",
    ".pdf .doc .docx .numbers": "a document. Put its deals in a CSV file",
}

Log: TypeAlias = "str | PathLike[str] | pd.DataFrame | Iterable[Any]"
Worth: TypeAlias = Callable[[str], float]


def opened(log: Log, encoding: str | None, sheet: str | None, worth: Worth) -> Grid:
    """A `log` as a grid. A text file's separator is the one that gives cells the most `worth`."""
    if isinstance(log, str | PathLike):
        return _of_file(Path(log).expanduser(), encoding, sheet, worth)
    if isinstance(log, pd.DataFrame | pd.Series | Mapping):
        return of_frame(pd.DataFrame(log), "a DataFrame")
    if isinstance(log, bytes) or not isinstance(log, Iterable):
        raise ValueError(f"a log is a path, a DataFrame or a list of deals, not {log!r:.40}")
    within(len(log) if isinstance(log, Sized) else 0, MOST_ROWS, "rows")
    return of_list(list(islice(log, MOST_ROWS + 1)), "a list")


def _small_enough(size: int, form: str) -> None:
    within(size / 1e6, MOST_BYTES[form] / 1e6, f"MB for {form}")


def _of_file(path: Path, encoding: str | None, sheet: str | None, worth: Worth) -> Grid:
    name, suffix = quoted(path.name), path.suffix.lower()
    is_json = suffix in (".json", ".jsonl", ".ndjson")
    for suffixes, advice in OTHER_KINDS.items():
        if suffix in suffixes.split():
            raise ValueError(f"{name} is {advice.format(repr(str(path)))}")
    try:
        _small_enough(path.stat().st_size, "JSON" if is_json else "text")
        with path.open("rb") as file:
            content = file.read(MOST_BYTES["text"] + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise ValueError(f"cannot read {quoted(str(path))}: {error.strerror}") from None
    _small_enough(len(content), "text")
    if content.startswith(b"PK\3\4") or suffix in (".xlsx", ".xlsm"):
        return _of_workbook(io.BytesIO(content), name, sheet)
    text, encoding = _decoded(content, name, encoding)
    if is_json or re.match(r'\s*(\{\s*"|\[\s*[\[{"])', text):
        _small_enough(len(content), "JSON")
        return _of_json(text, f"{name} (JSON)")

    csv.field_size_limit(MOST_BYTES["text"])  # a whole log may be one cell
    separator = max(SEPARATORS, key=partial(_fit, TIMES.sub("", text[:20_000]), worth))
    split = f", split at {SEPARATORS[separator]}" if separator in text else ""
    lines = max(text.count("\n"), text.count("\r"))
    return of_rows(_split(text, separator), lines, f"{name} ({encoding}{split})")


def _decoded(content: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """The text and its encoding: UTF-8 if that is valid, or else the one with known words."""
    encodings = [encoding.lower().removesuffix("-sig")] if encoding else ENCODINGS
    best = max(
        from_bytes(content, cp_isolation=encodings, threshold=10, preemptive_behaviour=False),
        key=lambda it: (it.encoding == "utf_8", len(KNOWN.intersection(str(it)[:20_000]))),
        default=None,
    )
    if best is None or "\0" in str(best)[:4]:
        likely = "utf-16-le" if content[1:2] == b"\0" else "cp1252"
        raise ValueError(
            f"{name} is not {encoding or 'UTF-8, UTF-16, GBK or Big5'} text. If it is text, name "
            f"its encoding, as in encoding={likely!r} (--encoding {likely})"
        )
    return str(best), best.encoding.upper().replace("_", "-").replace("CP950", "Big5")


def _split(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from reader
    except csv.Error as error:
        raise ValueError(
            f"a quotation mark at or before line {reader.line_num:,} has no pair ({error})"
        ) from None


def _fit(text: str, worth: Worth, separator: str) -> tuple[bool, float]:
    """Whether a separator makes a table under a header, and how much of its top can be read."""
    rows: list[list[str]] = []
    with suppress(ValueError):
        rows += islice(filter(any, _split(text, separator)), 60)
    is_loose = separator in " :："  # these stand inside cells too
    widths = {len(row) for row in rows[:3]}
    is_headed = len(rows) > 2 and len(widths) == 1 < max(widths) and not any(map(worth, rows[0]))
    found = 0.0
    for row in rows:
        if not (is_loose and any(cell.count('"') % 2 for cell in row)):  # it cut no quoted cell
            readable = sum(map(worth, row))
            found += readable + 0.01 if len(row) > 1 and separator != " " else 0.8 * readable
    return is_headed and not is_loose, found


def _of_workbook(file: io.BytesIO, name: str, sheet: str | None) -> Grid:
    from openpyxl import load_workbook

    grids = {}
    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
        _small_enough(unpacked, "an unpacked workbook")
        with catch_warnings(action="ignore"):  # about styles that openpyxl leaves out
            for page in load_workbook(file, read_only=True, data_only=True).worksheets:
                page.reset_dimensions()  # some programs misstate them
                rows = (map(as_text, row) for row in page.iter_rows(values_only=True))
                grids[page.title] = of_rows(rows, 0, f"{name} (sheet {quoted(page.title)})")
    except (zipfile.BadZipFile, KeyError, SyntaxError, OSError) as error:
        raise ValueError(f"{name} is damaged, locked or not an Excel workbook ({error})") from None
    filled = [title for title in grids if (grids[title].cells != "").any()] or [*grids]
    chosen = [title for title in grids if title == sheet] if sheet else filled
    if len(chosen) != 1:
        largest = max(grids, key=lambda title: grids[title].cells.size)
        raise ValueError(
            f"{name} has the sheets {', '.join(map(quoted, grids))}. Name the one to check, as in "
            f"sheet={largest!r} (--sheet {shlex.quote(largest)})"
        )
    grid = grids[chosen[0]]
    return grid._replace(widths=np.full_like(grid.widths, grid.cells.shape[1]))


def _of_json(text: str, origin: str) -> Grid:
    """One JSON value, or one to a line."""
    is_lines = re.search(r'[\]}"][ \t]*[\r\n]\s*[\[{"]', text)  # one value would have a comma there
    listed = re.sub(r"(?<=\S)(?=[ \t]*[\r\n]\s*\S)", ",", text) if is_lines else text
    try:
        values = json.loads(f"[{listed}]", object_hook=_card_or_record)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"{origin} is not valid: {error}") from None
    whole = values[0] if len(values) == 1 and isinstance(values[0], list | dict) else values
    parts = list(whole.values()) if isinstance(whole, dict) else []
    lengths = {len(part) if isinstance(part, list | dict) else 0 for part in parts}
    if len(parts) > 1 and len(lengths) == 1 and lengths != {0}:  # a table, by rows or by columns
        if isinstance(parts[0], dict) and len(parts) > len(parts[0]):
            return of_list(parts, origin)
        return of_frame(pd.DataFrame(whole).reset_index(drop=True), origin)
    return of_list([whole] if isinstance(whole, dict) else whole, origin)


def _card_or_record(fields: dict[str, Any]) -> Any:
    return "{rank} {suit}".format(**fields) if fields.keys() == {"rank", "suit"} else fields
