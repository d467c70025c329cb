"""Computed sentences and tables, in forms that nbval compares in full."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape, unescape
from inspect import cleandoc
from numbers import Integral, Real
from typing import Any, Protocol

import mistune
import numpy as np
import pandas as pd

from cardlab._engine.tables import NO_MATHS as NO_MATHS
from cardlab._engine.tables import table_html
from cardlab.cards import Card, Hand
from cardlab.distributions import Distribution
from cardlab.estimates import Estimate
from cardlab.frames import csv_text

MISSING = "–"
IN_CHINESE = "text/vnd.cardlab.zh+markdown"  # an output's Chinese form, which nbval compares too
CHECKED_FIGURES = 8  # of a float in a CSV that nbval compares; processors differ further on
MOST_SEEDS = 4  # to list in a caption; more are given as a range, to keep it to a line
# Every ASCII sign but those that mean nothing to Markdown, and every space but one between words
_MARKS = re.compile(r"""(?![,%/?;'"])[!-/:-@\[-`{-~]|[^\S ]|(?<!\S) | (?!\S)""")
CHINESE_BREAK = re.compile(  # inside a sentence, where a browser would show it as a space
    r"(?<=[，。；：？、）])\n *(?![-*\s]|\d+\. )"
    r"|(?<=[、-鿿！-？])(?:\s+(?=约 )|\n *(?=[一-鿿]))"
)
_CITED = re.compile(r"about (\S+?)<!--(.+?)\|(.+?)-->")  # a figure, its interval and its run
_CARD = "(?:(?:10|[2-9JQKA])[♠♥♣♦]|Joker)"
_HAND = re.compile(f"{_CARD}(?: {_CARD}){{1,6}}")  # more than seven would not fit across a phone
FOOTNOTES = {  # by the anchor of each language's: the word before a figure, and the sentence
    "intervals": ("about ", "Sampled figures, with 95% intervals: {}."),
    "intervals-zh": ("约 ", "模拟所得的数字及其 95% 置信区间：{}。"),
}
CHINESE_WORDS = {
    " to ": " 至 ",
    ", from ": "，模拟 ",
    ", seed ": "，种子 ",
    "; ": "；",
    ", ": "、",
    "deals": "局",
    "nights": "晚",
    "matches": "场",
    "races": "盘",
    "shoes": "靴",
    "turns": "回合",
    "decks": "副",
    "hands": "手",
    "logs": "份记录",
    "trials": "次",
}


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
    """Show `markdown` with computed numbers in it. Pass other people's text through `literal`."""
    words = cleandoc(markdown)
    return Shown({"text/markdown": unbroken(words), "text/plain": _as_typed(words)})


def findings(english: str, chinese: str = "") -> Shown:
    """A notebook's findings, as Markdown in `english` and, for a report's switch, in `chinese`.

    Put figures in the sentences with `cited`. Each sampled one gets a numbered footnote, with its
    interval in the sentence's own format, and its trials and seed.

    >>> from cardlab.estimates import proportion
    >>> wins = cited(proportion(412, 1000, seed=1, unit="deals"), ".0%")
    >>> findings(f"It wins {wins} of deals.", f"胜率 {wins}。")
    It wins about 41% of deals.
    <BLANKLINE>
    Sampled figures, with 95% intervals: [1] 41% (38% to 45%), from 1,000 deals, seed 1.
    """
    words = _footnoted(english, "intervals")
    plain = re.sub(r'<sup><a href="#intervals">.*?</sup>|</?small[^>]*>', "", words)
    shown = {"text/markdown": unbroken(words), "text/plain": _as_typed(plain)}
    if chinese:
        shown[IN_CHINESE] = unbroken(CHINESE_BREAK.sub("", _footnoted(chinese, "intervals-zh")))
    return Shown(shown)


def _footnoted(markdown: str, anchor: str) -> str:
    """The `markdown` with a numbered link on each `cited` figure, and their notes at `anchor`."""
    about, sentence = FOOTNOTES[anchor]
    marks = {each: f"[{n}]" for n, each in enumerate(dict.fromkeys(_CITED.findall(markdown)), 1)}
    runs = defaultdict(list)
    for (value, interval, run), mark in marks.items():
        runs[run].append(f"{mark} {value} ({interval})")
    notes = "; ".join(f"{', '.join(figures)}, from {run}" for run, figures in runs.items())
    if anchor == "intervals-zh":
        notes = re.sub("|".join(CHINESE_WORDS), lambda word: CHINESE_WORDS[word[0]], notes)
    small = f'\n\n<small id="{anchor}">{sentence.format(notes)}</small>' if notes else ""
    link = f'<sup><a href="#{anchor}">{{}}</a></sup>'
    marked = _CITED.sub(lambda each: about + each[1] + link.format(marks[each.groups()]), markdown)
    return cleandoc(marked) + small


def figure(number: Any, spec: str = ".1%") -> str:
    """A `number` in the format `spec`, with no interval. An Estimate is "about" its value.

    >>> figure(1 / 3), figure(Estimate(2.04, 1.9, 2.2, 100, 1), ".1f")
    ('33.3%', 'about 2.0')
    """
    return "about " * isinstance(number, Estimate) + format(float(number), spec)


def cited(number: Any, spec: str = ".1%") -> str:
    """The `figure` of a `number` in the format `spec`, for `findings` in either language.

    An Estimate's interval follows it in an HTML comment, which `findings` makes a footnote.
    """
    if isinstance(number, Estimate):
        return f"{figure(number, spec)}<!--{number.interval(spec)}|{number.run}-->"
    return figure(number, spec)


def names(label: str) -> tuple[str, str]:
    """The English and Chinese parts of a `label` that has both. Any other label serves as both.

    >>> names("10 high 单10"), names("Royal")
    (('10 high', '单10'), ('Royal', 'Royal'))
    """
    both = re.fullmatch(r"([ -~]+) ([\u3400-\u9fff]\S*)", label)
    return (both[1], both[2]) if both else (label, label)


def answer(markdown: str, *parts: Part) -> Shown:
    """The answer to a thing to try, folded until it is asked for.

    It shows the `markdown`, and then any `parts`: notes, tables and charts.

    >>> answer("It wins **more** often.", note("Counted exactly."))
    Answer: It wins **more** often.
    Counted exactly.
    """
    words = cleandoc(markdown).strip()
    opening = '<details class="cardlab-answer"><summary style="cursor:pointer">Answer</summary>'
    blocks = [opening, unbroken(words), *map(_html_block, parts), "</details>"]
    text = "\n".join([f"Answer: {_as_typed(words)}", *map(repr, parts)])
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


def _as_typed(markdown: str) -> str:
    """Undo `literal`, for the plain form of an output."""
    return unescape(re.sub(rf"<span {NO_MATHS}>(.*?)</span>", r"\1", markdown))


def unbroken(text: str) -> str:
    r"""Text in which each hand stays on one line.

    >>> unbroken("A♠ Joker wins")
    'A♠\xa0Joker wins'
    """
    return _HAND.sub(lambda cards: cards[0].replace(" ", "\N{NO-BREAK SPACE}"), text)


def listed(items: Iterable[object], last: str = "and") -> str:
    """`items` as a sentence lists them, with the word `last` before the last one.

    Runs of whole numbers are shortened.

    >>> listed([2, 3, 4, 7, 8]), listed(["pair", "flush"], "or"), listed([])
    ('2 to 4, 7 and 8', 'pair or flush', 'none')
    """
    runs: list[list[Any]] = []
    for item in items:
        if runs and isinstance(item, Integral) and runs[-1][-1] == int(item) - 1:
            runs[-1].append(item)
        else:
            runs.append([item])
    words: list[str] = []
    for run in runs:
        words += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run)
    if len(words) < 2:
        return words[0] if words else "none"
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def note(text: str) -> Shown:
    """A paragraph of plain text."""
    return Shown({"text/html": f"<p {NO_MATHS}>{escape(unbroken(text))}</p>", "text/plain": text})


def table(
    frame: "pd.DataFrame | pd.Series[Any]",
    formats: str | Mapping[Any, str] = "",
    *,
    caption: str = "",
    csv: tuple[str, pd.DataFrame] | None = None,
) -> Shown:
    """Every row of a frame, and its index unless that only numbers the rows.

    `formats` is a format spec, such as ".2%", for each column or for all that are not integers.
    Estimates show their intervals, and hands their cards. A report links the table's CSV; `csv`
    names another frame to link, which `make refresh` also keeps under data/.
    A `caption` goes underneath.

    >>> table(pd.DataFrame({"Hand": ["pair"], "Ways": [3744], "Chance": [0.1694]}), ".1%")
    Hand | Ways | Chance
    pair | 3,744 | 16.9%
    """
    frame = frame.to_frame(frame.name or "") if isinstance(frame, pd.Series) else frame
    labels = _row_names(frame.index)
    flat = pd.concat([*labels, frame.reset_index(drop=True)], axis="columns")
    flat.columns = pd.Index(map(_heading, [*(label.name for label in labels), *frame.columns]))
    specs = [formats.get(each.name, "") if isinstance(formats, Mapping) else "" for each in labels]
    specs += [_spec(formats, name, column) for name, column in frame.items()]
    rows = list(flat.itertuples(index=False, name=None))
    caption = f"{caption} {_intervals(cell for row in rows for cell in row)}".strip()

    lines = [" | ".join(flat.columns), *(" | ".join(map(_text, row, specs)) for row in rows)]
    return tabled(_table_html(flat, specs, caption), "\n".join([*lines, caption]).rstrip(), csv)


def tabled(html: str, text: str, csv: tuple[str, pd.DataFrame] | None) -> Shown:
    """A table in both its forms, with any `csv` that `make refresh` is to keep under its name."""
    data = {"text/html": html, "text/plain": text}
    if not csv:
        return Shown(data)
    name, kept = csv
    return Shown(data | {"text/csv": csv_text(kept, CHECKED_FIGURES)}, {"csv": name})


def _row_names(index: "pd.Index[Any]") -> "list[pd.Series[Any]]":
    """The index as columns, or no columns if it only numbers the rows from 0, in any order."""
    is_numbered = index.empty or pd.api.types.is_integer_dtype(index)
    if index.names == [None] and is_numbered and set(index) == set(range(len(index))):
        return []
    return [
        pd.Series(index.get_level_values(level), name="" if name is None else name)
        for level, name in enumerate(index.names)
    ]


def _heading(name: object) -> str:
    return " ".join(map(str, name)).strip() if type(name) is tuple else str(name)


def _spec(formats: str | Mapping[Any, str], name: object, column: "pd.Series[Any]") -> str:
    if isinstance(formats, Mapping):
        return formats.get(name, "")
    return "" if pd.api.types.is_integer_dtype(column) else formats


def _intervals(cells: Iterable[object]) -> str:
    """A sentence on the runs that the sampled cells came from, if there are any."""
    sampled = [cell for cell in cells if isinstance(cell, Estimate)]
    trials: dict[str, set[int]] = defaultdict(set)
    for cell in sampled:
        if cell.trials is not None:
            trials[cell.unit].add(cell.trials)
    if not trials:
        return "Small figures are 95% intervals." if sampled else ""
    runs = [f"{_some(counts, ',')} {unit}" for unit, counts in trials.items()]
    seeds = {cell.seed for cell in sampled if cell.seed is not None}
    return f"Small figures are 95% intervals ({', '.join(runs)}, seed {_some(seeds, '')})."


def _some(numbers: set[int], spec: str) -> str:
    words = [format(number, spec) for number in sorted(numbers)]
    return " and ".join(words) if len(words) <= MOST_SEEDS else f"{words[0]} to {words[-1]}"


def _table_html(flat: pd.DataFrame, specs: list[str], caption: str) -> str:
    headings = (escape(unbroken(name)) for name in flat.columns)
    rows = (map(_html, cells, specs) for cells in flat.itertuples(index=False))
    sides = [_side(column) for _, column in flat.items()]
    return with_csv(table_html(headings, rows, sides, caption), flat)


def with_csv(html: str, figures: pd.DataFrame | Distribution) -> str:
    """A table that carries its CSV, for a report to link."""
    csv = base64.b64encode(csv_text(figures).encode()).decode()
    return f'<div class="cardlab-table" data-csv="{csv}">{html}</div>'


def _side(column: Iterable[object]) -> str:
    """Words and cards go to the left, and a column with any number in it to the right."""
    given = (cell for cell in column if not _is_missing(cell))
    return "right" if any(isinstance(cell, Real | Estimate) for cell in given) else "left"


def _is_missing(cell: Any) -> bool:
    value = cell.value if isinstance(cell, Estimate) else cell
    return bool(pd.api.types.is_scalar(value) and pd.isna(value))


def _text(cell: Any, spec: str) -> str:
    if _is_missing(cell):
        return MISSING
    if isinstance(cell, bool | np.bool_):
        return "yes" if cell else "no"
    if isinstance(cell, Integral) and (not spec or spec.endswith("d")):
        return format(cell, spec or ",")
    if isinstance(cell, Real):
        return format(float(cell), spec or ",.4f")
    return format(cell, spec) if isinstance(cell, Estimate) else str(cell)


def _html(cell: Any, spec: str) -> str:
    if isinstance(cell, Card | Hand):
        return f'<span style="white-space:nowrap">{cell._repr_html_()}</span>'
    if isinstance(cell, Estimate) and not _is_missing(cell):
        small = f'<small style="opacity:.7;white-space:nowrap">{cell.interval(spec)}</small>'
        return f"{cell.figure(spec)}<br>{small}"
    return escape(unbroken(_text(cell, spec)))
