"""One page that stands alone, made from display parts with no notebook."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

from bs4 import BeautifulSoup

from cardlab.display.text import Part
from cardlab.report.fonts import font_for
from cardlab.report.layout import write_html
from cardlab.report.outputs import link_tables
from cardlab.report.pages import has_mark

MARK = '<meta name="generator" content="cardlab page">'  # it is in no index


def write_page(path: str | Path, title: str, parts: Iterable[Part]) -> Path:
    """Write notes, tables and charts under a heading, in the style of a report.

    The only file that this replaces is an earlier page of the same kind.
    """
    file = Path(path).expanduser()
    if file.exists() and not has_mark(file, MARK):
        raise ValueError(f"{file} already exists; move it, or choose another name")
    tree = BeautifulSoup("".join(part.html for part in parts), "html.parser")
    link_tables(tree, "table")
    body = f"<article><h1>{escape(title)}</h1>{tree.decode()}</article>"
    file.parent.mkdir(parents=True, exist_ok=True)
    write_html(file, body, font_for(body), mark=MARK, title=title)
    return file
