"""A chart of any Distribution, and how one shows itself in a notebook."""

import math
from collections import Counter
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

MOST_NAMED = 16  # outcomes that each get a bar with a name
FEWEST_COLUMNS, MOST_COLUMNS = 5, 80
MOST_CSV_ROWS, MOST_CSV_WAYS = 1000, 10**100
TAIL = Fraction(1, 2000)  # the most that is left off at each end


def distribution_chart(
    distribution: Distribution,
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
    `Chart`. A histogram leaves off up to 0.05% at each end, and says so.

    >>> distribution_chart(Distribution({-1: 3, 2: 1})).title
    'The mean is -0.25, and the likeliest outcome is -1'
    """
    title = title or _title(distribution)
    source = source or f"Out of {readable(distribution.total)} ways."
    is_many_numbers = distribution.numeric and len(distribution) > MOST_NAMED
    if is_many_numbers and len(bulk := _bulk(distribution)) >= FEWEST_COLUMNS:
        return _histogram(distribution, bulk, mark, title, x=x, source=source, name=name)
    likeliest = dict(Counter(distribution.ways).most_common(MOST_NAMED))
    shown = [outcome for outcome in distribution if outcome in likeliest]
    names = [readable(outcome) for outcome in shown]
    ways = [distribution[outcome] for outcome in shown]
    colours = [COLOURS[1] if mark(outcome) else COLOURS[0] for outcome in shown]
    if others := len(distribution) - len(shown):
        names.append(f"{others:,} more")
        ways.append(distribution.total - sum(ways))
        colours.append(GREY)
    size = (7.6, 1.5 + 0.28 * len(names))
    chart = Chart(title, x="Chance", y=x, x_format=".0%", source=source, name=name, size=size)
    chances = pd.Series([count / distribution.total for count in ways], names)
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
    low, high = distribution.quantile(TAIL), distribution.quantile(1 - TAIL)
    return [outcome for outcome in distribution if low <= outcome <= high]


def _title(distribution: Distribution) -> str:
    most = max(distribution.values())
    likeliest = [outcome for outcome, ways in distribution.items() if ways == most]
    tied = f"{len(likeliest):,} outcomes tie as the likeliest"
    finding = tied if len(likeliest) > 1 else f"the likeliest outcome is {readable(likeliest[0])}"
    if distribution.numeric:
        return f"The mean is {readable(distribution.mean)}, and {finding}"
    return finding[0].upper() + finding[1:]


def _histogram(
    distribution: Distribution,
    shown: list[Any],
    mark: Callable[[Any], object],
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
        words["source"] += f" The whole range is {ends}; {share} is off the chart."
    y = "Chance" if steps == 1 else f"Chance, in bands of {readable(width)}"
    chart = Chart(title, y=y, y_format=".0%", size=(7.6, 3.8), **words)
    columns = [math.floor((outcome - low + step / 2) / width) for outcome in shown]
    chances = np.array([distribution[outcome] / distribution.total for outcome in shown])
    heights = np.bincount(columns, chances)
    marked = np.bincount(columns, chances * [bool(mark(outcome)) for outcome in shown])
    middles = float(low - step / 2) + (np.arange(len(heights)) + 0.5) * float(width)
    chart.ax.bar(middles, marked, float(width) * 0.9, color=COLOURS[1])
    chart.ax.bar(middles, heights - marked, float(width) * 0.9, bottom=marked, color=COLOURS[0])
    chart.ax.set_ylim(0, 1.12 * heights.max())
    if low <= distribution.mean <= high:
        mean = float(distribution.mean)
        chart.ax.axvline(mean, color=GREY, lw=1, ls="--")
        top = chart.ax.get_xaxis_transform()
        chart.ax.text(mean, 1, " Mean", transform=top, va="top", color=GREY, size=9.5)
    return chart
