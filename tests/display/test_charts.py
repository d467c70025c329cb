"""Charts hold for any input, on a page and on a phone. Words are measured as they are drawn."""

import io
import math
from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from PIL import Image

from cardlab import Distribution
from cardlab.display import Chart, distribution_chart, distribution_html
from cardlab.estimates import mean, proportion

pytestmark = pytest.mark.filterwarnings("error")

LONG = "Banker wins with a three-card seven 莊家三張牌七點贏, paid at forty to one"
PHONE_COLUMN = 358  # CSS pixels that a 390 px page leaves between its margins


def drawn_words(figure, monkeypatch):
    """Each piece of text that drawing the figure puts on it, with its box."""
    words, draw = {}, Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            words[text] = Text.get_window_extent(text, renderer)

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", record)
        figure.canvas.draw()
    return words


def many_lines(count, end=lambda n: 0):
    chart = Chart("Lines", x="Players", y="Win rate", y_format=".0%")
    for n in range(count):
        chart.line([2, 3, 4], [n / count, n / count / 2, end(n)], f"Line {n}")
    return chart


def panels(rows, columns):
    chart = Chart("Panels", x="Rounds", y="Ahead", y_format=".0%", panels=(rows, columns))
    for place in range(rows * columns):
        chart.panel(place, f"{place + 2} players").line([0, 10**6], [0.5, 0.5001], "Simulated")
    return chart


def logarithmic(low, high):
    chart = Chart("Log", x="Deals", y="Chance", y_format=".0%")
    chart.ax.set(xscale="log", yscale="log")
    return chart.line([low, high], [1 / high, 1 / low], "Line")


def grid(rows, columns, name=str):
    values = np.random.default_rng(1).random((rows, columns))
    frame = pd.DataFrame(values, map(name, range(rows)), map(name, range(columns)))
    return Chart("Grid").heat(frame, ".1%")


AWKWARD = {
    "long words": lambda: Chart(LONG * 2, x=LONG, y=LONG, source=LONG * 3).line([1], [1], LONG),
    "no spaces": lambda: Chart("炸金花" * 30).bars({"x" * 90: 1, "牛" * 40: 2}, ".0f"),
    "forty lines that end together": lambda: many_lines(40),
    "lines that end at the top": lambda: many_lines(12, end=lambda n: 1),
    "tiny chances": lambda: Chart("Tiny", y_format=".0%").line([1, 2], [1e-6, 3e-6], "Line"),
    "a flat line": lambda: Chart("Flat", y_format=".0%").line([1, 2], [0, 0], "Line"),
    "huge numbers": lambda: Chart("Huge").line([0, 10**12], [-(10**15), 10**15], "Line"),
    "sixty bars": lambda: Chart("Bars").bars({f"Bar {n}": n - 30 for n in range(60)}, "+.2f"),
    "bars all below zero": lambda: Chart("Bars").bars({"Tie": -0.14, LONG: -0.01}, ".2%"),
    "bars all zero": lambda: Chart("Bars", x_format=".0%").bars({"a": 0, "b": 0}, ".2%"),
    "missing bars": lambda: Chart("Bars").bars({"a": math.nan, "b": None, "c": 1}, ".2%"),
    "no bars": lambda: Chart("Bars").bars({}, ".2%"),
    "an unbounded bar": lambda: Chart("Bars").bars({"a": mean(3, 9, 1, seed=1), "b": 1}, ".1f"),
    "a missing line": lambda: Chart("Gaps").line([1, 2], [math.nan] * 2, "Never dealt"),
    "no line": lambda: Chart("Nothing").line([], [], "Line"),
    "a row of panels": lambda: panels(1, 3),
    "a grid of panels": lambda: panels(2, 2),
    "a short log axis": lambda: logarithmic(200, 300),
    "a long log axis": lambda: logarithmic(1, 10**12),
    "a wide grid": lambda: grid(3, 30),
    "a tall grid": lambda: grid(30, 3),
    "a wordy grid": lambda: grid(4, 9, "Three of a kind 豹子 {}".format),
    "a wide and wordy grid": lambda: grid(2, 40, "Hand {}".format),
    "one outcome": lambda: distribution_chart(Distribution([7])),
    "many sums": lambda: distribution_chart(Distribution({-1: 3, 2: 1}).sum_of(900)),
    "many names": lambda: distribution_chart(Distribution(f"name {n}" for n in range(99))),
    "one huge prize": lambda: distribution_chart(
        Distribution({0: 10**6} | dict.fromkeys(range(1, 10**5, 999), 1))
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("phone", [False, True], ids=["page", "phone"])
@pytest.mark.parametrize("case", AWKWARD)
def test_words_are_whole_apart_and_readable(case, phone, monkeypatch):
    chart = AWKWARD[case]()
    figure = chart.laid_out(phone)
    words = drawn_words(figure, monkeypatch)
    page, width = figure.bbox.padded(1), figure.get_figwidth() * 72
    inside = [page.contains(*box.p0) and page.contains(*box.p1) for box in words.values()]
    assert [text for text, fits in zip(words, inside, strict=True) if not fits] == []
    boxes = {text: box.padded(-figure.dpi / 72) for text, box in words.items()}
    assert [(a, b) for a, b in combinations(boxes, 2) if boxes[a].overlaps(boxes[b])] == []
    assert not [text for text in words if "nan" in text.get_text()]
    if phone:
        assert min(text.get_fontsize() for text in words) * PHONE_COLUMN / width >= 9.9
    for ax in figure.axes:
        for axis in (ax.xaxis, ax.yaxis):
            ticks = [text.get_text() for text in axis.get_ticklabels() if text in words]
            assert len(set(ticks)) == len(ticks)


@pytest.mark.parametrize("top", [1e-7, 0.0004, 0.013, 0.3, 40])
def test_every_tick_reads_as_its_own_value(top):
    chart = Chart("Ticks", y_format=".0%").line([1, 2], [0, top])
    figure = chart.laid_out()
    for tick in figure.axes[0].get_yticklabels():
        read = float(tick.get_text().removesuffix("%")) / 100
        assert read == pytest.approx(tick.get_position()[1], abs=top / 10**6)


@pytest.mark.parametrize("end", [lambda n: 0, lambda n: n / 10**4, lambda n: 0.9 + n / 200])
def test_names_stand_in_the_order_of_their_lines(end, monkeypatch):
    figure = many_lines(15, end).laid_out()
    words = drawn_words(figure, monkeypatch)
    heights = {text.get_text(): box.y0 for text, box in words.items()}
    assert all(low < high for low, high in pairwise(heights[f"Line {n}"] for n in range(15)))


def test_a_grid_keeps_the_name_of_every_column(monkeypatch):
    names = [f"{score:,}" for score in (0, 3000, 6000, 8000, 10_000, 12_000, 13_000, 14_000)]
    figure = grid(8, 8, names.__getitem__).laid_out(phone=True)
    words = drawn_words(figure, monkeypatch)
    assert [t.get_text() for t in figure.axes[0].get_xticklabels() if t in words] == names


def test_a_phone_stacks_panels_each_with_the_words_that_they_shared():
    axes = panels(2, 3).laid_out(phone=True).axes
    assert all(upper.bbox.y0 > lower.bbox.y1 for upper, lower in pairwise(axes))
    assert {(ax.get_xlabel(), ax.get_ylabel()) for ax in axes} == {("Rounds", "Ahead")}


def test_no_line_is_lost_when_the_colours_run_out():
    frame = pd.DataFrame([(n, x, n * x) for n in range(20) for x in (1, 2)], columns=[*"nxy"])
    lines = Chart("Lines").lines(frame, "x", "y", by="n").ax.lines
    assert len({(line.get_color(), line.get_linestyle()) for line in lines}) == 20


def test_a_lone_point_is_marked():
    (line,) = Chart("Gaps").line([1, 2, 3, 4], [1, math.nan, 2, 3]).ax.lines
    assert line.get_markevery() == [True, False, False, False]


def test_estimates_bring_their_intervals():
    chance = proportion(1, 4, seed=1)
    for chart in (Chart("").bars({"a": chance}, ".0%"), Chart("").line([1, 2], [chance] * 2)):
        assert f"{chance.high:.6g}" in repr(chart)


def test_a_small_bar_does_not_read_as_nothing():
    assert "0.0002%" in repr(Chart("Bars").bars({"Royal flush": 4 / 2_598_960}, ".2%"))


@pytest.mark.slow
def test_drawing_for_a_phone_leaves_the_chart_as_it_was():
    chart = panels(1, 3)
    text, picture = repr(chart), chart.png()
    narrow = Image.open(io.BytesIO(chart.png(phone=True)))
    assert narrow.height > narrow.width
    assert (repr(chart), chart.png()) == (text, picture)


@pytest.mark.parametrize(
    "draw",
    [
        lambda chart, y: chart.line(range(500), [1] * 499 + [y]),
        lambda chart, y: chart.line([1, 2], [1, 1], "", [0, 0], [2, y]),
        lambda chart, y: chart.bars(pd.Series([1, y]), ".0f"),
        lambda chart, y: chart.bars(pd.Series([1], [y]), ".0f"),
        lambda chart, y: chart.heat(pd.DataFrame([[1, y]]), ".0f"),
        lambda chart, y: chart.ax.scatter([1], [y]),
    ],
)
def test_a_charts_text_follows_its_data(draw):
    charts = [Chart("Title") for _ in range(3)]
    for chart, y in zip(charts, [2, 2, 2.001], strict=True):
        draw(chart, y)
    assert repr(charts[0]) == repr(charts[1]) != repr(charts[2])


def test_charts_have_every_glyph():
    assert Chart("豹子 顺金 莊閒 ♠♥♣♦ → −").line([1, 2], [1, 2], "寶").png()


@pytest.mark.parametrize(
    "gains",
    [
        Distribution({-1: 3, 2: 1}),
        Distribution({-1: 3, 2: 1}).sum_of(1000),
        Distribution({-1: 5, Fraction(19, 20): 5, 0: 1}).sum_of(30),
        Distribution(range(1000)),
    ],
    ids=["few", "many", "fractions", "flat"],
)
def test_a_distributions_bars_add_up_to_its_chances(gains):
    bars = distribution_chart(gains, mark=lambda gain: gain > 0).ax.patches
    size = "get_width" if len(gains) == 2 else "get_height"
    marked = [bar for bar in bars if bar.get_facecolor()[0] > 0.5]
    assert sum(getattr(bar, size)() for bar in bars) == pytest.approx(1, abs=0.0011)
    ahead = float(gains.chance(lambda gain: gain > 0))
    assert sum(getattr(bar, size)() for bar in marked) == pytest.approx(ahead, abs=0.0006)


def test_a_distribution_shows_itself_as_a_table_or_a_chart():
    few = Distribution({-1: 3, 2: 1})
    assert "<img" not in distribution_html(few)
    assert "data-csv" in distribution_html(few)
    assert 'alt="The mean is -25, ' in distribution_html(few.sum_of(100))
    assert "<table" in distribution_html(Distribution({0: 10**5000, 1: 1}))
