"""A verdict on a log, as words, a chart of seen against expected, and tables."""

from html import escape

import numpy as np
import pandas as pd

from cardlab._input.labels import choice
from cardlab.display.charts import COLOURS, Chart
from cardlab.display.text import NO_MATHS, Part, Shown, table
from cardlab.fairness import Verdict
from cardlab.fairness.verdicts import strain

MOST_BARS, FROM_EACH_TEST = 20, 2
EDGE = 2.0  # of the chart, where the counts that pass run from -1 to 1
MOST_LISTED = 1000  # impossible rounds on a page


def words(verdict: Verdict) -> Shown:
    """The verdict as it prints, with its lists as lists."""
    html = f"<p><strong>{escape(verdict.headline)}</strong></p>"
    for opening, lines in verdict.passages:
        items = "".join(f"<li>{escape(line)}</li>" for line in lines)
        html += f"<p>{escape(opening)}</p><ul>{items}</ul>"
    return Shown({"text/html": f"<div {NO_MATHS}>{html}</div>", "text/plain": repr(verdict)})


def chart(verdict: Verdict, test: str | None = None, name: str = "") -> Chart:
    """Seen against expected, for the counts of one test or the farthest out of each."""
    counts = verdict.counts.assign(strain=strain(verdict.counts).astype(float).round(6))
    farthest = counts.loc[counts["strain"].abs().sort_values(ascending=False, kind="stable").index]
    if test is None:
        among, shown = counts, farthest.groupby("test").head(FROM_EACH_TEST).sort_index()
    else:
        among = farthest[farthest["test"] == choice("test", test, verdict.tests)]
        shown = among.head(MOST_BARS).sort_index()
    picture = Chart(
        _title(verdict, among),
        x="Count seen, against the range that passes",
        source=_source(verdict, len(shown), len(among)),
        name=name,
        size=(7.6, 1.7 + 0.42 * max(len(shown), 1)),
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
    figures = zip(shown["what"], shown["seen"], shown["expected"], strict=True)
    names = [f"{what}\n{seen:,} seen, {expected:,.1f} expected" for what, seen, expected in figures]
    ax.set_yticks(rows, names, size=9)
    ax.set_xticks([-1.5, 0, 1.5], ["Too few", "Expected", "Too many"])
    ax.tick_params(length=0)
    ax.set(xlim=(-EDGE - 0.1, EDGE + 0.1), ylim=(max(len(shown), 1) - 0.5, -0.5))
    return picture


def _title(verdict: Verdict, counts: pd.DataFrame) -> str:
    off = int((counts["p_value"] <= verdict.alpha).sum())
    if counts.empty:
        return "Nothing in this log could be held to the odds"
    if off:
        return f"{off:,} of {len(counts):,} counts {'is' if off == 1 else 'are'} beyond chance"
    but = ", but some rounds are impossible" if verdict.impossible else ""
    return f"No count is beyond chance{but}"


def _source(verdict: Verdict, shown: int, among: int) -> str:
    which = f" These are the farthest out of {among:,} counts." if shown < among else ""
    log = f"{verdict.reading.size:,} {verdict.reading.unit}s"
    return (
        f"{log}. The grey band passes, at alpha {verdict.alpha:g}; arrows run off the scale.{which}"
    )


def tests_table(verdict: Verdict) -> Shown:
    """Each test, how many counts it has, and its outcome."""
    rows = [
        (test, len(verdict.tests.get(test, ())) or None, p_value, test not in verdict.failed)
        for test, p_value in verdict.p_values.items()
    ]
    frame = pd.DataFrame(rows, columns=["Test", "Counts", "p-value", "Passed"])
    caption = "Each p-value allows for all the other counts, so most are 1."
    return table(frame, {"Counts": ",.0f", "p-value": ".1g"}, caption=caption)


def parts(verdict: Verdict) -> list[Part]:
    """All that a page about a verdict shows."""
    found: list[Part] = [words(verdict), chart(verdict), tests_table(verdict)]
    if rounds := verdict.impossible:
        frame = pd.DataFrame(rounds[:MOST_LISTED], columns=["Row", "What is impossible"])
        cut = f"The first {MOST_LISTED:,} of {len(rounds):,}." if len(rounds) > MOST_LISTED else ""
        found.append(table(frame, caption=cut))
    return found
