"""Fit a chart's words to its picture, on a wide page or a phone, whatever was drawn.

matplotlib's constrained layout places the panels. This adds what it lacks: wrapping Chinese as well
as English, stacking panels for a phone, growing taller for many rows, and moving the names of
lines apart. It changes the figure that it is given. Lengths are in points.
"""

import math
import re
from itertools import pairwise
from typing import Any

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
from matplotlib.transforms import IdentityTransform
from noto_cjk_sans_otc import FONT_PATH
from PIL import ImageFont

INCH = 72
PHONE_WIDTH, PHONE_DPI = 4 * INCH, 176  # on a 390 px screen, 9 pt is then about 11 px
TALLEST = 80 * INCH  # a phone's picture then stays under the 16,384 pixels that browsers draw
LINE_HEIGHT = 1.25  # as a multiple of the font's size
SMALLEST_FONT, TITLE_SIZE = 8, 10.5  # the least is 10 px on a phone
PALEST_INK = 0.42  # the brightness of the palest word that reads well on white
NAME_OFFSET = 12  # from the end of a line to its name
PADDING = 30  # matplotlib's, in all, between the words above and below a panel
SHORTEST_PANEL, TALLEST_STACKED = 90, 125  # room for five ticks; two to a phone's screen
ROW_NAMES, LINE_NAMES = 0.38, 0.27  # their shares of the width, which leave the data over half
SPACE = 4  # the least between two words that stand side by side
CELL = "cell"  # the gid of a figure in a grid, which is fitted to its cell
HAIRLINE = {"arrowstyle": "-", "lw": 0.5, "relpos": (0, 0.5), "shrinkB": 3, "patchA": None}
FONT = ImageFont.truetype(FONT_PATH, 100, layout_engine=ImageFont.Layout.BASIC)


class LineName(Annotation):
    """The name of a line, joined by a hairline to its last point in view, up to `last_x`."""

    def __init__(self, label: str, line: Line2D, last_x: float) -> None:
        hairline = HAIRLINE | {"color": line.get_color(), "shrinkA": 1}
        super().__init__(
            label, (0, 0), (NAME_OFFSET, 0), textcoords="offset points", arrowprops=hairline
        )
        ink = _ink(line.get_color())
        self.set(va="center", color=ink, size=9.5, clip_on=False, annotation_clip=False)
        self.set_transform(IdentityTransform())  # as Axes.annotate does; an offset is not data
        if math.isfinite(last_x):  # the name lies on its line, as on a contour
            self.set(ha="center", x=0, bbox={"fc": "white", "alpha": 0.85, "lw": 0, "pad": 0.5})
        points = np.asarray(line.get_xydata())
        self.course = points[points[:, 0] <= last_x]

    def attach(self, ax: Axes) -> None:
        """Keep the `course` that lies inside the axes, and point to its right end, or hide."""
        low, high = np.sort([ax.get_xlim(), ax.get_ylim()]).T
        self.course = self.course[((low <= self.course) & (self.course <= high)).all(axis=1)]
        self.set_visible(len(self.course) > 0)
        self.xy = max(self.course[::-1], key=lambda point: point[0], default=self.xy)


def arrange(figure: Figure, panels: list[Axes], columns: int, phone: bool) -> None:
    """Put everything in its place, once. The `panels` keep their height as the words grow."""
    rows = len(panels) // columns
    height = (figure.get_figheight() * INCH - _margins(figure, panels, rows)) / rows
    if phone:
        figure.set(dpi=PHONE_DPI, figwidth=PHONE_WIDTH / INCH)
    if phone and columns > 1:
        _stack(figure, panels, columns)
        rows, columns, height = len(panels), 1, min(height, TALLEST_STACKED)
    width = figure.get_figwidth() * INCH
    for caption in figure.texts:
        _wrap_text(caption, width * 0.97)
    for ax in panels:
        _wrap_names(ax, width / columns)
    _place(figure, panels, rows, height)
    for ax in panels:  # only now are their sizes known
        _fit_x_ticks(ax)
        _fit_cells(ax)
        _wrap_labels(ax)
    _place(figure, panels, rows, height)
    for ax in panels:
        _spread_names(ax)
    figure.set_layout_engine("none")


def _stack(figure: Figure, panels: list[Axes], columns: int) -> None:
    """Put the panels in one column, each with the words that its row and its column shared."""
    grid = GridSpec(len(panels), 1, figure)
    for place, ax in enumerate(panels):
        left, bottom = panels[place - place % columns], panels[place % columns - columns]
        ax.set_subplotspec(grid[place])
        ax.set_xlabel(ax.get_xlabel() or bottom.get_xlabel())
        ax.set_ylabel(ax.get_ylabel() or left.get_ylabel())
        if _named(left.yaxis) and not any(_words(ax.yaxis)):
            ax.set_yticks(left.get_yticks(), _words(left.yaxis))


def _place(figure: Figure, panels: list[Axes], rows: int, height: float) -> None:
    """Make the figure tall enough for panels of at least this `height`, and lay them out."""
    needed = rows * max(height, *map(_least_height, panels)) + _margins(figure, panels, rows)
    figure.set_figheight(min(needed, TALLEST) / INCH)
    ConstrainedLayoutEngine().execute(figure)


def _margins(figure: Figure, panels: list[Axes], rows: int) -> float:
    """The height of the title, the footnote, and the words above and below each row of panels."""
    titles = max(len(ax.get_title("left").splitlines()) for ax in panels) * TITLE_SIZE * LINE_HEIGHT
    ticks = max((_height(text) for ax in panels for text in ax.get_xticklabels()), default=0)
    labels = max(_height(ax.xaxis.label) for ax in panels)
    return sum(map(_height, figure.texts)) + rows * (titles + ticks + labels + PADDING)


def _least_height(ax: Axes) -> float:
    """What a panel's rows, or the names of its lines, take one above another."""
    rows = ax.get_yticklabels() if _named(ax.yaxis) else []
    row_height = max(map(_height, [*rows, *_cells(ax)]), default=0)
    least = SHORTEST_PANEL if len(ax.get_yticks()) else 0
    return max(least, sum(map(_height, _names(ax))), len(rows) * row_height)


def _wrap_names(ax: Axes, width: float) -> None:
    """Keep the names of rows and lines to their shares of a column's `width`."""
    if _named(ax.yaxis):
        _wrap_ticks(ax.yaxis, width * ROW_NAMES)
    for name in _names(ax):
        name.attach(ax)
        _wrap_text(name, max(width * LINE_NAMES, 60))


def _wrap_labels(ax: Axes) -> None:
    width, height = ax.bbox.width * _pixel(ax), ax.bbox.height * _pixel(ax)
    _wrap_text(ax.xaxis.label, width + 2 * SPACE)
    _wrap_text(ax.yaxis.label, height + 2 * SPACE)
    ax.set_title(wrap(ax.get_title("left"), width / TITLE_SIZE), loc="left", size=TITLE_SIZE)


def _wrap_ticks(axis: Axis, width: float) -> None:
    words = [wrap(text.get_text(), width / _font_size(text)) for text in axis.get_ticklabels()]
    axis.set_major_formatter(ticker.FixedFormatter(words))


def _wrap_text(text: Text, width: float) -> None:
    text.set_text(wrap(text.get_text(), width / _font_size(text)))


def _fit_x_ticks(ax: Axes) -> None:
    """Where ticks would collide, show fewer of a scale's; wrap names, or stand them on end."""
    ticks = _shown_x_ticks(ax)
    if _clear(ticks):
        return
    words = [text.get_text() for _, text in ticks]
    places = [text.get_position()[0] for _, text in ticks]
    room = min(right - left for (left, _), (right, _) in pairwise(ticks))
    size = _font_size(ticks[0][1])
    if not _cells(ax) and all(re.fullmatch(r"[-−+\d.,%e]*", word) for word in words):
        every = next(step for step in range(2, len(ticks) + 1) if _clear(ticks[::step]))
        ax.set_xticks(places[::every], words[::every])
    elif max(map(ems, " ".join(words).split())) * size <= room - SPACE:
        _wrap_ticks(ax.xaxis, room - SPACE)
    else:
        every = math.ceil(size / max(room, 1))
        ax.set_xticks(places[::every], words[::every], rotation=90)


def _shown_x_ticks(ax: Axes) -> list[tuple[float, Text]]:
    """Each level tick label in view, with its distance from the left."""
    low, high = ax.get_xbound()
    shown = [
        (text.get_transform().transform(text.get_position())[0] * _pixel(ax), text)
        for text in ax.get_xticklabels()
        if low <= text.get_position()[0] <= high and text.get_text() and not text.get_rotation()
    ]
    return sorted(shown, key=lambda tick: tick[0])


def _clear(ticks: list[tuple[float, Text]]) -> bool:
    """Whether labels centred at these places keep apart."""
    return all(
        right - left >= (_length(first) + _length(second)) / 2 + SPACE
        for (left, first), (right, second) in pairwise(ticks)
    )


def _fit_cells(ax: Axes) -> None:
    """Shrink the figures in narrow cells, then stand them on end, then thin them out."""
    room = ax.bbox.width * _pixel(ax) / np.ptp(ax.get_xlim())
    widest = max((ems(text.get_text()) for text in _cells(ax)), default=0)
    for text in _cells(ax):
        size = min(_font_size(text), max((room - 2) / widest, SMALLEST_FONT))
        on_end = widest * size + 1 > room
        kept = not on_end or text.get_position()[0] % math.ceil(size / room) == 0
        text.set(fontsize=size, rotation=90 if on_end else 0, visible=kept)


def _spread_names(ax: Axes) -> None:
    """Move the names of lines apart, in the order of their lines and inside the axes."""
    ends = {name: ax.transData.transform(name.xy)[1] * _pixel(ax) for name in _names(ax)[::-1]}
    # Lines that end together keep the order in which they ran.
    means = {name: ax.transData.transform(name.course)[:, 1].mean() for name in ends}
    order = sorted(ends, key=lambda name: (round(ends[name]), means[name]))
    bottom, top = ax.bbox.intervaly * _pixel(ax)
    middles = spread([ends[name] for name in order], list(map(_height, order)), bottom, top)
    for name, middle in zip(order, middles, strict=True):
        name.set_y(middle - ends[name])
        if name.arrow_patch:
            name.arrow_patch.set_visible(abs(middle - ends[name]) > 3)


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
    return list(map(float, lifts.clip(bottom, top - sum(heights)) + stacked))


def wrap(text: str, width: float) -> str:
    """Break lines at `width` ems: between words, or inside one that is too long for a line.

    >>> wrap("Three of a kind 豹子", 7).splitlines()
    ['Three of a kind', '豹子']
    """
    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in re.findall(r"[^ ]+ *", paragraph):
            for piece in word if ems(word.rstrip()) > width * 1.2 else [word]:
                if lines[-1] and ems((lines[-1] + piece).rstrip()) > width:
                    lines.append("")
                lines[-1] += piece
    return "\n".join(map(str.rstrip, lines))


def ems(line: str) -> float:
    """The width of a line of text, as a multiple of its font's size."""
    return FONT.getlength(line) / FONT.size


def brightness(colour: Any) -> float:
    """From 0 for black to 1 for white."""
    return float(np.dot(to_rgb(colour), (0.3, 0.6, 0.1)))


def _ink(colour: Any) -> tuple[float, ...]:
    """A colour made dark enough for words, which also makes it light enough on a dark page."""
    shade = PALEST_INK / max(brightness(colour), PALEST_INK)
    return tuple(part * shade for part in to_rgb(colour))


def _pixel(ax: Axes) -> float:
    """The size of the pixels in which matplotlib measures."""
    return INCH / ax.figure.dpi


def _font_size(text: Text) -> float:
    return float(text.get_fontsize())


def _length(text: Text) -> float:
    return max(map(ems, text.get_text().split("\n"))) * _font_size(text)


def _height(text: Text) -> float:
    level = len(text.get_text().splitlines()) * _font_size(text) * LINE_HEIGHT
    return _length(text) + SPACE if text.get_rotation() else level


def _names(ax: Axes) -> list[LineName]:
    return [text for text in ax.texts if isinstance(text, LineName) and text.get_visible()]


def _cells(ax: Axes) -> list[Text]:
    return [text for text in ax.texts if text.get_gid() == CELL]


def _words(axis: Axis) -> list[str]:
    return [text.get_text() for text in axis.get_majorticklabels()]


def _named(axis: Axis) -> bool:
    """Whether an axis has ticks that were chosen for it, with words on them."""
    return isinstance(axis.get_major_locator(), ticker.FixedLocator) and any(_words(axis))
