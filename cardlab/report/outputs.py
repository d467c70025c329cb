"""One output of a cell as HTML, in the richest of its forms."""

import base64
from html import escape

import pandas as pd
from bs4 import BeautifulSoup, Tag
from nbconvert.filters.ansi import ansi2html
from nbformat import NotebookNode

from cardlab.display.calculators.calculator import live
from cardlab.display.pictures import PNG, SVG, data_address, picture_html
from cardlab.display.text import CHINESE_BREAK, IN_CHINESE
from cardlab.files import csv_bytes
from cardlab.frames import csv_text
from cardlab.report.prose import markdown

PICTURES = (SVG, PNG, "image/jpeg", "image/gif", "image/webp", "image/bmp")


def output_html(output: NotebookNode, cell: int) -> str:
    """An output of the cell with this number. Each table is followed by a link to its CSV."""
    if saved := output.get("metadata", {}).get("calculator"):
        return live(output.data["text/html"], saved)
    tree = BeautifulSoup(_richest(output, cell), "html.parser")
    name = output.get("metadata", {}).get("csv") or f"table_{cell}"
    link_tables(tree, name, output.get("data", {}).get("text/csv", ""))
    return tree.decode()


def link_tables(tree: BeautifulSoup, name: str, whole: str = "") -> None:
    """Follow each table by a link to its CSV: the `whole` one, its own, or else what it shows."""
    for place, table in enumerate(tree.select("[data-csv], table:not([data-csv] *)"), start=1):
        own = base64.b64decode(str(table.attrs.pop("data-csv", ""))).decode()
        if text := whole or own or _as_shown(table):
            table.insert_after(_csv_link(text, name if place == 1 else f"{name}_{place}"))


def _as_shown(table: Tag) -> str:
    """A table's words as CSV, or nothing if merged cells would put them in the wrong columns."""
    rows = [[cell.get_text(" ", True) for cell in row(["th", "td"])] for row in table("tr")]
    if len({len(row) for row in rows}) != 1:
        return ""
    return csv_text(pd.DataFrame(rows[1:], columns=rows[0]))


def in_chinese(html: str) -> str:
    r"""A part of a page that is shown only while its switch is set to Chinese.

    A line that is wrapped inside Chinese is joined, since a browser would put a space there.

    >>> in_chinese("能赢，\n约\n41%")
    '<div data-in="zh" lang="zh">能赢，约\n41%</div>'
    """
    return f'<div data-in="zh" lang="zh">{CHINESE_BREAK.sub("", html)}</div>'


def _richest(output: NotebookNode, cell: int) -> str:
    """The forms are tried in JupyterLab's order."""
    data = output.get("data", {})
    if "text/html" in data:
        return str(data["text/html"])
    if IN_CHINESE in data and "text/markdown" in data:
        english = f'<div data-in="en">{markdown(data["text/markdown"])}</div>'
        return english + in_chinese(markdown(data[IN_CHINESE]))
    if "text/markdown" in data:
        return markdown(data["text/markdown"])
    if "text/latex" in data:
        return f"<p>{escape(data['text/latex'])}</p>"
    for kind in PICTURES:
        if kind in data:
            alt = f"The picture made by cell {cell}"
            return f"<figure>{picture_html(kind, data, output.metadata, alt)}</figure>"
    text = data.get("text/plain") or output.get("text") or "\n".join(output.get("traceback", []))
    return f"<pre>{ansi2html(text)}</pre>"


def _csv_link(table: str, name: str) -> BeautifulSoup:
    address = data_address("text/csv", csv_bytes(table))
    link = f'<p class="csv"><a download="{escape(name)}.csv" href="{address}">CSV</a></p>'
    return BeautifulSoup(link, "html.parser")
