"""Computed sentences and tables, in forms that nbval compares in full."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from inspect import cleandoc
from numbers import Integral, Real
from typing import Any, Protocol

import mistune
import numpy as np
import pandas as pd

from cardlab.cards import Hand
from cardlab.estimates import Estimate
from cardlab.spreadsheets import csv_text

NO_MATHS = 'class="tex2jax_ignore mathjax_ignore"'  # two dollar signs in a label are not a formula
# Every ASCII sign but those that mean nothing to Markdown, and every space but one between words
_MARKS = re.compile(r"""(?![,%/?;'"])[!-/:-@\[-`{-~]|[^\S ]|(?<!\S) | (?!\S)""")


class Part(Protocol):
    """A note, table or chart: what an explorer or a folded answer can hold."""

    @property
    def html(self) -> str: ...


@dataclass(frozen=True)
class Shown:
    """A notebook output: its content by MIME type."""

    data: dict[str, str]
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def html(self) -> str:
        if "text/html" in self.data:
            return self.data["text/html"]
        return str(mistune.html(self.data["text/markdown"]))

    def __repr__(self) -> str:
        return self.data["text/plain"]

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        return self.data, self.metadata


def say(markdown: str) -> Shown:
    """Prose with computed numbers in it. Pass other people's text through `literal`."""
    return Shown(dict.fromkeys(["text/markdown", "text/plain"], cleandoc(markdown)))


def answer(markdown: str, *parts: Part) -> Shown:
    """The answer to a thing to try, with any tables and charts, folded until it is asked for.

    >>> answer("It wins **more** often.", note("Counted exactly."))
    Answer: It wins **more** often.
    Counted exactly.
    """
    words = cleandoc(markdown).strip()
    opening = '<details class="cardlab-answer"><summary style="cursor:pointer">Answer</summary>'
    blocks = [opening, words, *map(_html_block, parts), "</details>"]
    text = "\n".join([f"Answer: {words}", *map(repr, parts)])
    return Shown({"text/markdown": "\n\n".join(blocks), "text/plain": text})


def _html_block(part: Part) -> str:
    """A part as HTML that Markdown will leave alone: a blank line would end it."""
    return "<div>" + re.sub(r"\s*\n\s*", "\n", part.html) + "</div>"


def literal(text: object) -> str:
    """Text that Markdown will show as it stands, wherever it is put.

    >>> literal("*Tie* at 8 to 1")
    '&#42;Tie&#42; at 8 to 1'
    >>> literal("1. Banker")
    '1&#46; Banker'
    """
    coded = _MARKS.sub(lambda mark: f"&#{ord(mark[0])};", str(text))
    # Formulas are found after the page is built, and bare addresses once entities are decoded.
    return re.sub(r"&#(36|92|58|64);|(?<=www)&#46;", rf"<span {NO_MATHS}>\g<0></span>", coded)


def note(text: str) -> Shown:
    """A paragraph of plain text."""
    return Shown({"text/html": f"<p {NO_MATHS}>{escape(text)}</p>", "text/plain": text})


def table(
    frame: pd.DataFrame,
    formats: str | Mapping[Any, str] = "",
    *,
    caption: str = "",
    csv: tuple[str, pd.DataFrame] | None = None,
) -> Shown:
    """Every row of a frame, and its index if that has a name.

    `formats` is a format spec, such as ".2%", for each column or for all that are not integers.
    Estimates show their intervals, and hands their cards. `csv` names a frame for `make refresh`
    to keep under data/.
    """
    labels = [name for name in frame.index.names if name is not None]
    flat = frame.reset_index(drop=not labels)
    specs = [
        formats.get(name, "")
        if isinstance(formats, Mapping)
        else ("" if name in labels or pd.api.types.is_integer_dtype(flat[name]) else formats)
        for name in flat.columns
    ]
    rows = list(flat.itertuples(index=False))
    sides = ["left" if isinstance(cell, str | Hand) else "right" for cell in next(iter(rows), flat)]
    runs = {(cell.trials, cell.seed) for row in rows for cell in row if isinstance(cell, Estimate)}
    if runs:
        trials, seeds = (
            " and ".join(f"{n:,}" for n in sorted({*ns})) for ns in zip(*runs, strict=True)
        )
        caption = (
            f"{caption} Small figures are 95% intervals ({trials} trials, seed {seeds}).".strip()
        )

    def line(tag: str, cells: Any) -> str:
        pairs = zip(cells, sides, strict=True)
        return "".join(f'<{tag} style="text-align:{side}">{cell}</{tag}>' for cell, side in pairs)

    head = line("th", (escape(str(name)) for name in flat.columns))
    body = "".join(f"<tr>{line('td', map(_html, row, specs))}</tr>\n" for row in rows)
    html = f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table>"
    html += f"<p><small>{escape(caption)}</small></p>" if caption else ""
    text = [" | ".join(map(str, flat.columns)), *(" | ".join(map(_text, r, specs)) for r in rows)]
    data = {
        "text/html": f'<div {NO_MATHS} style="overflow-x:auto">{html}</div>',
        "text/plain": "\n".join([*text, caption]).strip(),
    }
    return Shown(data | {"text/csv": csv_text(csv[1])}, {"csv": csv[0]}) if csv else Shown(data)


def _text(cell: Any, spec: str) -> str:
    if isinstance(cell, bool | np.bool_):
        return "yes" if cell else "no"
    if isinstance(cell, Integral) and not spec:
        return f"{cell:,}"
    if isinstance(cell, Real):
        return "–" if np.isnan(float(cell)) else format(float(cell), spec or ",.4f")
    return format(cell, spec) if isinstance(cell, Estimate) else "–" if cell is None else str(cell)


def _html(cell: Any, spec: str) -> str:
    if isinstance(cell, Estimate):
        small = f'<small style="opacity:.7;white-space:nowrap">{cell.interval(spec)}</small>'
        return f"{_text(cell.value, spec or cell.spec)}<br>{small}"
    return cell._repr_html_() if isinstance(cell, Hand) else escape(_text(cell, spec))


def estimates(frame: pd.DataFrame, value: str, low: str = "low", high: str = "high") -> Any:
    """Three columns of a simulation's frame as one column of Estimates, for a table."""
    run = frame.attrs["trials"], frame.attrs["seed"]
    rows = frame[[value, low, high]].itertuples(index=False)
    return pd.Series([Estimate(v, lo, hi, *run) for v, lo, hi in rows], frame.index, object)
