"""One page that stands alone, made from display parts with no notebook."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

import pandas as pd
from bs4 import BeautifulSoup

from cardlab.display.stakes import sheet_document
from cardlab.display.text import Part
from cardlab.report.outputs import link_tables
from cardlab.report.pages import has_mark
from cardlab.report.templates import write_html
from cardlab.stakes import Sheet

MARK = '<meta name="generator" content="cardlab page">'  # it is in no index


def write_page(
    path: str | Path,
    title: str | Sheet,
    parts: Iterable[Part | Sheet] | Sheet = (),
    *,
    risk: pd.DataFrame | None = None,
) -> Path:
    """Write `parts` under a `title`, in the style of a report, and return the file's path.

    A part is a note, a table, a chart or a sheet. A sheet is written out in full, with its rules,
    strategy, bankroll and method; `write_page(path, sheet)` takes the title from its name. `risk`
    is its `banker_risk` for another table or night than one player's 100 rounds. The only file
    that this replaces is an earlier page of the same kind.
    """
    given = [parts] if isinstance(parts, Sheet) else list(parts)
    if isinstance(title, Sheet):
        given.insert(0, title)
        title = title.name or "Maths sheet"
    shown = [
        sheet_document(each, title, risk) if isinstance(each, Sheet) else each for each in given
    ]
    file = Path(path).expanduser()
    if file.exists() and not has_mark(file, MARK):
        raise ValueError(f"{file} already exists; move it, or choose another name")
    tree = BeautifulSoup("".join(part.html for part in shown), "html.parser")
    link_tables(tree, "table")
    body = f"<article><h1>{escape(title)}</h1>{tree.decode()}</article>"
    file.parent.mkdir(parents=True, exist_ok=True)
    write_html(file, body, mark=MARK, title=title)
    return file
