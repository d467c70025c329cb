"""Fit a chart's words to its picture, on a wide page or a phone, whatever was drawn.

matplotlib's constrained layout places the panels. This adds what it lacks: wrapping Chinese as well
as English, restacking panels for a phone, growing taller for many rows, and moving the names of
lines apart. It changes the figure that it is given. Lengths are in points.
"""

import math
import re
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.text import Annotation, Text
from noto_cjk_sans_otc import FONT_PATH
from PIL import ImageFont

INCH = 72
PHONE_WIDTH, PHONE_DPI = 4 * INCH, 176  # on a 390 px screen, 9 pt is then about 11 px
TALLEST = 80 * INCH  # a phone's picture then stays under the 16,384 pixels that browsers draw
LINE_HEIGHT = 1.25  # as a multiple of the font's size
SMALLEST_FONT, TITLE_SIZE = 8, 10.5  # the least is 10 px on a phone
PALEST_INK = 0.42  # the brightness of the palest word that reads well on white
NAME_OFFSET = 12  # from the end of a line to its name
X_AXIS = 40  # about the height of its ticks and label
SHORTEST_PANEL, TALLEST_STACKED = 90, 2.7 * INCH  # room for five ticks; two to a phone's screen
ROW_NAMES, LINE_NAMES = 0.38, 0.27  # their shares of the width, which leave the data over half
SPACE = 4  # the least between two words that stand side by side


@dataclass(frozen=True)
class LineName:
    """The name of a line, joined by a hairline to its last point up to `last_x`."""

    line: Line2D
    text: Annotation
    last_x: float

    @classmethod
    def of(cls, line: Line2D, label: str, ax: Axes, last_x: float) -> Self:
        colour = line.get_color()
        hairline: dict[str, Any] = {"arrowstyle": "-", "color": colour, "lw": 0.5}
        hairline |= {"relpos": (0, 0.5), "shrinkA": 1, "shrinkB": 3, "patchA": None}
        text = ax.annotate(
            label, (0, 0), (NAME_OFFSET, 0), textcoords="offset points", arrowprops=hairline
        )
        text.set(va="center", color=_ink(colour), size=9.5, annotation_clip=False)
        if math.isfinite(last_x):  # the name lies on its line, as on a contour
            text.set(ha="center", x=0)
            text.set_bbox({"facecolor": "white", "alpha": 0.85, "linewidth": 0, "pad": 0.5})
        return cls(line, text, last_x)

    def in_view(self, ax: Axes) -> Any:
        """The points that lead up to the name and lie inside the axes, from left to right."""
        points = np.asarray(self.line.get_xydata())
        points = points[points[:, 0] <= self.last_x]
        low, high = np.sort([ax.get_xlim(), ax.get_ylim()]).T
        inside = points[((low <= points) & (points <= high)).all(axis=1)]
        return inside[np.argsort(inside[:, 0], kind="stable")]


@dataclass(frozen=True)
class Panel:
    """One set of axes, with the names of its lines and the figures in its cells."""

    ax: Axes
    names: list[LineName] = field(default_factory=list)
    cells: list[Text] = field(default_factory=list)


class Layout:
    """A figure with its panels and its title and footnote, to be arranged once."""

    def __init__(self, figure: Figure, panels: list[Panel], captions: list[Text]) -> None:
        self.figure, self.panels, self.captions = figure, panels, captions
        grid: Any = figure.axes[0].get_gridspec()
        self.rows, self.columns = map(int, grid.get_geometry())

    def arrange(self, phone: bool) -> None:
        if phone:
            self._narrow()
        for caption in self.captions:
            self._wrap(caption, self._width * 0.97, grow=True)
        for panel in self.panels:
            self._wrap_names(panel)
        self._grow(self.rows * max(map(self._least_height, self.panels)) - self._plot_height)
        self._measure()
        for panel in self.panels:
            self._fit_x_ticks(panel)
            self._fit_cells(panel)
            self._wrap_titles(panel.ax)
        self._measure()
        shortfall = max(
            self._least_height(panel) - self._size(panel.ax)[1] for panel in self.panels
        )
        if shortfall > 1:
            self._grow(self.rows * shortfall)
            self._measure()
        for panel in self.panels:
            self._spread_names(panel)
        self.figure.set_layout_engine("none")

    def _measure(self) -> None:
        ConstrainedLayoutEngine().execute(self.figure)

    @property
    def _width(self) -> float:
        return self.figure.get_figwidth() * INCH

    @property
    def _plot_height(self) -> float:
        """Roughly what the captions and the x axes leave."""
        captions = sum(map(_height, self.captions))
        return float(self.figure.get_figheight() * INCH - captions - self.rows * X_AXIS)

    def _size(self, ax: Axes) -> tuple[float, float]:
        scale = INCH / self.figure.dpi
        return ax.bbox.width * scale, ax.bbox.height * scale

    def _grow(self, extra: float) -> None:
        height = self.figure.get_figheight() * INCH + max(extra, 0)
        self.figure.set_figheight(min(height, TALLEST) / INCH)

    def _wrap(self, text: Text, width: float, grow: bool = False) -> None:
        before = _height(text)
        text.set(text=wrap(text.get_text(), width / _font_size(text)))
        if grow:
            self._grow(_height(text) - before)

    # A phone

    def _narrow(self) -> None:
        """Make the figure a phone's width, and restack panels that do not form a table."""
        axes = [panel.ax for panel in self.panels]
        row_height = self._plot_height / self.rows + X_AXIS
        self.figure.set(dpi=PHONE_DPI)
        self.figure.set_figwidth(PHONE_WIDTH / INCH)
        is_table = self.rows > 1 and not all(ax.get_title("left") for ax in axes if ax.axison)
        if self.columns == 1 or is_table:
            return
        wordy = any(panel.names or panel.cells or _named(panel.ax.yaxis) for panel in self.panels)
        columns = 1 if wordy or len(axes) <= 3 else 2
        rows = math.ceil(len(axes) / columns)
        captions = sum(map(_height, self.captions))
        self.figure.set_figheight((captions + rows * min(row_height, TALLEST_STACKED)) / INCH)
        self._restack(axes, GridSpec(rows, columns, self.figure))

    def _restack(self, axes: list[Axes], grid: GridSpec) -> None:
        """Move each panel, with the labels that it used to share with its row or column."""
        rows, columns = grid.get_geometry()
        last_row = axes[-self.columns :]
        x_labels = [ax.get_xlabel() for ax in axes]
        y_labels = [ax.get_ylabel() for ax in axes]
        for place, ax in enumerate(axes):
            row, column = divmod(place, self.columns)
            first = row * self.columns
            x_label = x_labels[place] or x_labels[axes.index(last_row[column])]
            y_label = y_labels[place] or y_labels[first]
            ax.set(subplotspec=grid[place], xlabel=x_label)
            ax.set(ylabel="" if place % columns else y_label)
            if _named(axes[first].yaxis) and not any(_words(ax.yaxis)):
                ax.set_yticks(axes[first].get_yticks(), _words(axes[first].yaxis))
        self.rows, self.columns = rows, columns

    # Wrapping

    def _wrap_names(self, panel: Panel) -> None:
        """Keep the names of rows and lines to a share of the width."""
        room = self._width / self.columns
        if _named(panel.ax.yaxis):
            self._wrap_ticks(panel.ax.yaxis, room * ROW_NAMES)
        for name in panel.names:
            points = name.in_view(panel.ax)
            name.text.set(visible=len(points) > 0, position=(name.text.xyann[0], 0))
            self._wrap(name.text, max(room * LINE_NAMES, 60))
            if len(points):
                name.text.xy = tuple(points[-1])

    def _wrap_titles(self, ax: Axes) -> None:
        width, height = self._size(ax)
        left = ax.bbox.x0 * INCH / self.figure.dpi
        to_edge = self._width - left - SPACE if self.columns == 1 else width
        from_middle = min(left + width / 2, self._width - left - width / 2) - SPACE
        self._wrap(ax.xaxis.label, 2 * from_middle if self.columns == 1 else width * 1.15, True)
        self._wrap(ax.yaxis.label, height + 2 * SPACE)
        ax.set_title(wrap(ax.get_title("left"), to_edge / TITLE_SIZE), loc="left", size=TITLE_SIZE)

    def _wrap_ticks(self, axis: Axis, width: float) -> None:
        size = _font_size(axis.get_majorticklabels()[0])
        words = [wrap(word, width / size) for word in _words(axis)]
        axis.set_major_formatter(ticker.FixedFormatter(words))

    # Making room

    def _least_height(self, panel: Panel) -> float:
        """What a panel's rows, or the names of its lines, take one above another."""
        names = sum(_height(name.text) for name in panel.names)
        rows = panel.ax.get_yticklabels() if _named(panel.ax.yaxis) else []
        least = SHORTEST_PANEL if len(panel.ax.get_yticks()) else 0
        on_end = [_text_width(text) + SPACE for text in panel.cells if text.get_rotation()]
        return max(least, names, len(rows) * max([*map(_height, rows), *on_end], default=0))

    def _fit_x_ticks(self, panel: Panel) -> None:
        """Where ticks would collide, show fewer of a scale's; wrap names, or stand them on end."""
        axis, ticks = panel.ax.xaxis, self._shown_x_ticks(panel.ax)
        if _clear(ticks):
            return
        words = [text.get_text() for _, text in ticks]
        places = [text.get_position()[0] for _, text in ticks]
        room = min(right - left for (left, _), (right, _) in pairwise(ticks))
        size = _font_size(ticks[0][1])
        if not panel.cells and all(re.fullmatch(r"[-−+\d.,%e]*", word) for word in words):
            every = next(step for step in range(2, len(ticks) + 1) if _clear(ticks[::step]))
            axis.set_ticks(places[::every], words[::every])
        elif max(map(ems, " ".join(words).split())) * size <= room - SPACE:
            self._wrap_ticks(axis, room - SPACE)
        else:
            self._grow(max(_text_width(text) for _, text in ticks))
            every = math.ceil(size / max(room, 1))
            axis.set_ticks(places[::every], words[::every], rotation=90)

    def _shown_x_ticks(self, ax: Axes) -> list[tuple[float, Text]]:
        """Each level tick label in view, with its distance from the left."""
        low, high = sorted(ax.get_xlim())
        scale = INCH / self.figure.dpi
        along = ax.get_xaxis_transform()
        labels = [(text.get_position()[0], text) for text in ax.get_xticklabels()]
        shown = [
            (along.transform((x, 0))[0] * scale, text)
            for x, text in labels
            if low <= x <= high and text.get_text() and not text.get_rotation()
        ]
        return sorted(shown, key=lambda tick: tick[0])

    def _fit_cells(self, panel: Panel) -> None:
        """Shrink the figures in narrow cells, then stand them on end, then thin them out."""
        if not panel.cells:
            return
        left, right = panel.ax.get_xlim()
        room = self._size(panel.ax)[0] / abs(right - left)
        widest = max(ems(text.get_text()) for text in panel.cells)
        size = min(_font_size(panel.cells[0]), max((room - 2) / (widest or 1), SMALLEST_FONT))
        on_end = widest * size + 1 > room
        every = math.ceil(size / room) if on_end else 1
        for text in panel.cells:
            kept = text.get_position()[0] % every == 0
            text.set(fontsize=size, rotation=90 if on_end else 0, visible=kept)

    def _spread_names(self, panel: Panel) -> None:
        """Move the names of lines apart, in the order of their lines and inside the axes."""
        scale = INCH / self.figure.dpi
        ax = panel.ax
        courses = {
            name.text: ax.transData.transform(points)[:, 1] * scale
            for name in panel.names
            if len(points := name.in_view(ax))
        }
        # Lines that end together keep the order in which they ran.
        last_first = list(reversed(courses))
        order = sorted(
            last_first, key=lambda text: (round(courses[text][-1]), courses[text].mean())
        )
        ends = [courses[text][-1] for text in order]
        heights = spread(ends, list(map(_height, order)), ax.bbox.y0 * scale, ax.bbox.y1 * scale)
        for text, end, height in zip(order, ends, heights, strict=True):
            text.set_y(height - end)
            if text.arrow_patch:
                text.arrow_patch.set(visible=abs(height - end) > 3)


def spread(wanted: list[float], heights: list[float], bottom: float, top: float) -> list[float]:
    """Middles for boxes stacked in this order, as near as can be to where they are wanted.

    Less the boxes below it, each box must be no lower than the last: an isotonic regression.

    >>> spread([50, 50, 99], [10, 10, 10], bottom=0, top=100)
    [45.0, 55.0, 95.0]
    """
    if not wanted:
        return []
    from scipy.optimize import isotonic_regression  # slow to import

    stacked = np.cumsum(heights) - np.array(heights) / 2
    lifts = isotonic_regression(np.array(wanted) - stacked).x
    middles: list[float] = (lifts.clip(bottom, top - sum(heights)) + stacked).tolist()
    return middles


def wrap(text: str, width: float) -> str:
    """Break lines at `width` ems: between words, or inside one that is too long for a line.

    >>> wrap("Three of a kind 豹子", 7).splitlines()
    ['Three of a kind', '豹子']
    """
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for word in re.findall(r"[^ ]+ *", paragraph):
            for piece in word if ems(word.rstrip()) > width * 1.2 else [word]:
                if line and ems((line + piece).rstrip()) > width:
                    lines.append(line.rstrip())
                    line = ""
                line += piece
        lines.append(line.rstrip())
    return "\n".join(lines)


def ems(line: str) -> float:
    """The width of a line of text, as a multiple of its font's size."""
    return _font().getlength(line) / 100


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT_PATH, 100, layout_engine=ImageFont.Layout.BASIC)


def brightness(colour: Any) -> float:
    """From 0 for black to 1 for white."""
    return float(np.dot(to_rgb(colour), (0.3, 0.6, 0.1)))


def _ink(colour: Any) -> tuple[float, ...]:
    """A colour made dark enough for words, which also makes it light enough on a dark page."""
    shade = PALEST_INK / max(brightness(colour), PALEST_INK)
    return tuple(part * shade for part in to_rgb(colour))


def _font_size(text: Text) -> float:
    return float(text.get_fontsize())


def _height(text: Text) -> float:
    return len(text.get_text().splitlines()) * _font_size(text) * LINE_HEIGHT


def _text_width(text: Text) -> float:
    return max(map(ems, text.get_text().split("\n"))) * _font_size(text)


def _clear(ticks: list[tuple[float, Text]]) -> bool:
    """Whether labels centred at these places keep apart."""
    return all(
        right - left >= (_text_width(first) + _text_width(second)) / 2 + SPACE
        for (left, first), (right, second) in pairwise(ticks)
    )


def _words(axis: Axis) -> list[str]:
    return [text.get_text() for text in axis.get_majorticklabels()]


def _named(axis: Axis) -> bool:
    """Whether an axis has ticks that were chosen for it, with words on them."""
    return isinstance(axis.get_major_locator(), ticker.FixedLocator) and any(_words(axis))
