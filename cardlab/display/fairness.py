"""A verdict on a log, as words, a chart of seen against expected, and tables."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd

from cardlab._input.labels import choice
from cardlab.display.charts import COLOURS, Chart
from cardlab.display.text import NO_MATHS, Part, Shown, table
from cardlab.fairness import Verdict
from cardlab.fairness.verdicts import farthest_first
from cardlab.fairness.wording import counted

MOST_BARS, FROM_EACH_TEST = 20, 2
EDGE = 2.0  # of the chart, where the counts that pass run from -1 to 1
MOST_LISTED = 1000  # impossible rounds on a page


def words(verdict: Verdict) -> Shown:
    """A `verdict` as it prints, with its lists as lists."""
    html = f"<p><strong>{escape(verdict.headline)}</strong></p>"
    for opening, lines in verdict.passages.items():
        items = "".join(f"<li>{escape(line)}</li>" for line in lines)
        html += f"<p>{escape(opening)}</p><ul>{items}</ul>"
    return Shown({"text/html": f"<div {NO_MATHS}>{html}</div>", "text/plain": repr(verdict)})


def in_chinese(verdict: Verdict) -> str:
    """The headline of a `verdict`, in simplified Chinese."""
    return verdict.headlines[1]


def chart(verdict: Verdict, test: str | None = None, name: str = "") -> Chart:
    """Seen against expected, for the counts of a `verdict` that are farthest out.

    They are those of one `test` or of all: first the counts beyond chance, then two from each
    test. `name` is the figure's, for a notebook that saves it.
    """
    among = farthest_first(verdict.counts)
    if test is not None:
        among = among[among["test"] == choice("test", test, verdict.tests)]
    is_off = among["p_value"] <= verdict.alpha
    leads = among.groupby("test").cumcount() < (MOST_BARS if test else FROM_EACH_TEST)
    wanted = [among[rows] for rows in (is_off & leads, is_off & ~leads, ~is_off & leads)]
    shown = pd.concat(wanted).head(MOST_BARS).sort_index()
    picture = Chart(
        _title(verdict, int(is_off.sum()), len(among)),
        x="Count seen, against the range that passes",
        source=f"{counted(verdict.reading.size, verdict.reading.unit)}. Counts in the grey band "
        f"pass; arrows run off the scale. Of {len(among):,} counts, the {len(shown)} drawn are "
        "those farthest out in their tests.",
        name=name,
        size=(7.6, 1.7 + 0.48 * max(len(shown), 1)),
    )
    ax, rows = picture.ax, np.arange(len(shown))
    ends = shown["strain"].clip(-EDGE, EDGE).to_numpy()
    colours = [COLOURS[1] if abs(end) > 1 else COLOURS[0] for end in ends]
    ax.axvspan(-1, 1, color="#e8e8e8", zorder=0)
    ax.axvline(0, color="#777777", linewidth=0.8, zorder=1)
    ax.hlines(rows, 0, ends, color=colours)
    for row, end, colour in zip(rows, ends, colours, strict=True):
        marker = ">" if end == EDGE else "<" if end == -EDGE else "o"
        ax.plot(end, row, marker=marker, color=colour, clip_on=False)
    ax.set_yticks(rows, list(map(_label, shown.itertuples())), size=9)
    ax.set_xticks([-1.5, 0, 1.5], ["Too few", "Expected", "Too many"])
    ax.tick_params(length=0)
    ax.set(xlim=(-EDGE - 0.1, EDGE + 0.1), ylim=(max(len(shown), 1) - 0.5, -0.5))
    return picture


def _label(count: Any) -> str:
    most = f" (or up to {count.seen + count.unseen:,})" if count.unseen else ""
    return f"{count.what}\n{count.seen:,} seen{most}, {count.expected:,.1f} expected"


def _title(verdict: Verdict, off: int, among: int) -> str:
    if not among:
        return "Nothing in this log could be held to the odds"
    if off:
        return f"{off:,} of {among:,} counts {'is' if off == 1 else 'are'} beyond chance"
    return "No count is beyond chance" + ", but some rounds are impossible" * bool(
        verdict.impossible
    )


def tests_table(verdict: Verdict) -> Shown:
    """Each test of a `verdict`, how many counts it has, and what it found."""
    beyond = verdict.beyond_chance
    rows = [
        (test, len(verdict.tests.get(test, ())) or None, "yes" if test in beyond else "no")
        for test in verdict.p_values
    ]
    frame = pd.DataFrame(rows, columns=["Test", "Counts", "Anything off?"])
    return table(frame, {"Counts": ",.0f"})


def parts(verdict: Verdict) -> list[Part]:
    """All that a page about a `verdict` shows: its words, its chart and its tables."""
    found: list[Part] = [words(verdict), chart(verdict), tests_table(verdict)]
    if rounds := verdict.impossible:
        frame = pd.DataFrame(rounds[:MOST_LISTED], columns=["Row", "What is impossible"])
        cut = f"The first {MOST_LISTED:,} of {len(rounds):,}." if len(rounds) > MOST_LISTED else ""
        found.append(table(frame, caption=cut))
    return found
