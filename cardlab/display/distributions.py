"""A chart of any Distribution or Sample, and how a distribution shows itself in a notebook."""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine.figures import readable
from cardlab.display.charts import COLOURS, GREY, Chart
from cardlab.display.text import with_csv
from cardlab.display.ticks import not_zero
from cardlab.distributions import MOST_ROWS, Distribution
from cardlab.estimates import Estimate, proportion
from cardlab.experiments import Sample

MOST_NAMED = 16  # outcomes that each get a bar with a name
FEWEST_COLUMNS, MOST_COLUMNS = 5, 80  # fewer make no shape, and more are too thin for a phone
MOST_CSV_ROWS, MOST_CSV_WAYS = 1000, 10**100  # beyond these, a CSV would swamp the notebook
LEFT_OFF = Fraction(1, 2000)  # at most, at each end, so that a jackpot does not squeeze the rest


def distribution_chart(
    distribution: Distribution | Sample,
    title: str = "",
    *,
    x: str = "Outcome",
    mark: Callable[[Any], object] = lambda outcome: False,
    source: str = "",
    name: str = "",
) -> Chart:
    """A chart of a `distribution`: a bar each for a few outcomes, a histogram for many numbers.

    `x` says what the outcomes are, and those for which `mark(outcome)` is true are orange. `title`
    replaces one that gives the mean and the likeliest outcome. `source` and `name` are as for
    `Chart`. A histogram leaves off up to 0.05% at each end, and says so. An experiment's sample
    is drawn with its intervals.

    >>> distribution_chart(Distribution({-1: 3, 2: 1})).title
    'The mean is -0.25, and the likeliest outcome is -1'
    """
    sample = distribution if isinstance(distribution, Sample) else None
    ways = Distribution(sample.outcomes if sample else distribution)  # type: ignore[arg-type]

    def chance(count: int) -> float | Estimate:
        return proportion(count, ways.total, sample.seed) if sample else count / ways.total

    title = title or _title(ways, sample)
    run = (
        f"Lines are 95% intervals, from {ways.total:,} trials, seed {sample.seed}."
        if sample
        else ""
    )
    source = f"{source} {run}".strip() or f"Out of {readable(ways.total)} ways."
    is_many_numbers = ways.numeric and len(ways) > MOST_NAMED
    if is_many_numbers and len(bulk := _bulk(ways)) >= FEWEST_COLUMNS:
        return _histogram(ways, bulk, mark, chance, title, x=x, source=source, name=name)
    rows = ways.likeliest(MOST_NAMED)
    colours = [COLOURS[bool(mark(each))] if each in ways else GREY for each in rows]
    size = (7.6, 1.5 + 0.28 * len(rows))
    chart = Chart(title, x="Chance", y=x, x_format=".0%", source=source, name=name, size=size)
    chances = pd.Series(map(chance, rows.values()), list(map(readable, rows)), object)
    return chart.bars(chances, ".2%", color=colours)


def distribution_html(distribution: Distribution) -> str:
    """A `distribution` as HTML: its table or, if that merges rows, a chart above the table."""
    rows = distribution._repr_html_()
    if len(distribution) <= MOST_CSV_ROWS and distribution.total <= MOST_CSV_WAYS:
        rows = with_csv(rows, distribution)
    if len(distribution) <= MOST_ROWS:
        return rows
    folded = f"<details><summary>As a table</summary>{rows}</details>"
    return distribution_chart(distribution).html + folded


def _bulk(distribution: Distribution) -> list[Any]:
    """The outcomes in order, less the tails."""
    low, high = distribution.quantile(LEFT_OFF), distribution.quantile(1 - LEFT_OFF)
    return [outcome for outcome in distribution if low <= outcome <= high]


def _title(distribution: Distribution, sample: Sample | None) -> str:
    """A sample's commonest outcome may be so by luck, so its title names none."""
    if sample:
        finding = f"{len(distribution):,} different outcomes came up"
    else:
        most = max(distribution.values())
        first, *tied = [outcome for outcome, ways in distribution.items() if ways == most]
        tie = f"{1 + len(tied):,} outcomes tie as the likeliest"
        finding = tie if tied else f"the likeliest outcome is {readable(first)}"
    if distribution.numeric:
        mean = f"{sample.mean}" if sample else readable(distribution.mean)
        return f"The mean is {mean}, and {finding}"
    return finding[0].upper() + finding[1:]


def _histogram(
    distribution: Distribution,
    shown: list[Any],
    mark: Callable[[Any], object],
    chance: Callable[[int], float | Estimate],
    title: str,
    **words: Any,
) -> Chart:
    """The outcomes in `shown`, in columns that each span the same number of possible outcomes."""
    low, high = shown[0], shown[-1]
    step = min(after - before for before, after in pairwise(shown))
    steps = math.ceil((high - low + step) / step / MOST_COLUMNS)
    width = steps * step
    if left_off := distribution.chance(lambda outcome: not low <= outcome <= high):
        ends = f"{readable(min(distribution))} to {readable(max(distribution))}"
        share = not_zero(float(left_off), ".2%")
        words["source"] += f" Outcomes run from {ends}; {share} is off the chart."
    y = "Chance" if steps == 1 else f"Chance, in bands of {readable(width)}"
    chart = Chart(title, y=y, y_format=".0%", size=(7.6, 3.8), **words)
    columns = [math.floor((outcome - low + step / 2) / width) for outcome in shown]
    chances = np.array([distribution[outcome] / distribution.total for outcome in shown])
    heights = np.bincount(columns, chances)
    marked = np.bincount(columns, chances * [bool(mark(outcome)) for outcome in shown])
    middles = float(low - step / 2) + (np.arange(len(heights)) + 0.5) * float(width)
    chart.ax.bar(middles, marked, float(width) * 0.9, color=COLOURS[1])
    chart.ax.bar(middles, heights - marked, float(width) * 0.9, bottom=marked, color=COLOURS[0])
    if isinstance(chance(0), Estimate):
        sampled: list[Any] = [chance(round(height * distribution.total)) for height in heights]
        lows, highs = [each.low for each in sampled], [each.high for each in sampled]
        chart.ax.vlines(middles, lows, highs, color="black", lw=1)
    chart.ax.set_ylim(0, 1.12 * chart.ax.dataLim.ymax)
    if low <= distribution.mean <= high:
        mean = float(distribution.mean)
        chart.ax.axvline(mean, color=GREY, lw=1, ls="--")
        top = chart.ax.get_xaxis_transform()
        chart.ax.text(mean, 1, " Mean", transform=top, va="top", color=GREY, size=9.5)
    return chart
