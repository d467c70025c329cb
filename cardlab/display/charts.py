"""One style of chart, with the plotted data in its text so that nbval can check it."""

import base64
import io
import math
import zlib
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, Self

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.artist import setp
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from PIL import Image

from cardlab._engine.fonts import add_chinese_font
from cardlab.display.layout import CELL, TITLE_SIZE, LineName, arrange, brightness
from cardlab.display.pictures import PHONE_PICTURE, PNG, picture_html
from cardlab.display.text import unbroken
from cardlab.display.ticks import format_axis, not_zero
from cardlab.estimates import Estimate

# Okabe and Ito's palette, which colour-blind readers can tell apart, less its pale yellow
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#333333")
GREY = "#6b6b6b"
PENS = cycler(linestyle=["-", "--", ":", "-."]) * cycler(color=COLOURS)  # dashes once colours end
FONTS = [add_chinese_font(), "DejaVu Sans"]
STYLE: dict[Any, Any] = {
    "font.family": FONTS,
    "font.size": 10.5,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "grid.color": "#e8e8e8",
}
CSS_PIXELS = 96  # to the inch


class Chart:
    """A chart whose title states its finding.

    Draw with `line`, `lines`, `bars` and `heat`, or with matplotlib on `ax`. With several `panels`
    (rows, columns), `panel(i)` moves `ax` to the next. `x_format` and `y_format` are format specs
    for the ticks, `source` is a footnote, and `make refresh` keeps a chart with a `name` in
    figures/. A chart grows taller than `size` if its words need it. A dark page inverts a chart,
    unless it has `true_colours`.
    """

    def __init__(
        self,
        title: str,
        *,
        x: str = "",
        y: str = "",
        x_format: str = "",
        y_format: str = "",
        source: str = "",
        name: str = "",
        size: tuple[float, float] = (7.6, 4.4),
        panels: tuple[int, int] = (1, 1),
        true_colours: bool = False,
    ) -> None:
        self.title, self.source, self.name = title, source, name
        self.true_colours = true_colours
        self._formats, self._columns = (x_format, y_format), panels[1]
        with mpl.rc_context(STYLE):
            self.figure = Figure(size, dpi=125, layout="constrained")
            self.figure.suptitle(unbroken(title), x=0.012, ha="left", size=13)
            self.figure.supxlabel(unbroken(source), x=0.012, ha="left", size=9, color=GREY)
            grid: Any = self.figure.subplots(*panels, squeeze=False)
            setp(grid[-1], xlabel=x)
            setp(grid[:, 0], ylabel=y)
        self.axes: list[Axes] = list(grid.flat)
        self.ax = self.axes[0]

    def panel(self, place: int, title: str = "") -> Self:
        """Draw from now on in the panel at `place`, counting from 0, under a `title`."""
        self.ax = self.axes[place]
        self.ax.set_title(title, loc="left", size=TITLE_SIZE)
        return self

    def line(
        self,
        x: Any,
        y: Any,
        label: str = "",
        low: Any = None,
        high: Any = None,
        *,
        name_at: float = math.inf,
        **style: Any,
    ) -> Self:
        """A line through `x` and `y`, with a band from `low` to `high`, or its Estimates' own.

        Its `label` stands at its right end or, for lines that end together, where x is
        `name_at`. `style`, such as color= or ls=, goes to matplotlib's plot. Returns the chart.
        """
        band = _interval(y, low, high)
        x, y = _floats(x), _floats(y)
        known = np.isfinite(y)
        beside = np.pad(known, 1)
        alone = known & ~beside[:-2] & ~beside[2:]  # a line has no way to show these
        if alone.any() and "marker" not in style:
            style |= {"marker": "o", "markevery": list(alone)}
        (drawn,) = self.ax.plot(x, y, **style)
        colour = drawn.get_color()
        self.ax.grid(True, axis="y")
        if np.all(x % 1 == 0) and isinstance(self.ax.xaxis.get_major_locator(), ticker.MaxNLocator):
            self.ax.locator_params("x", integer=True, min_n_ticks=1)
        if band is not None:
            self.ax.fill_between(x, *band, color=colour, alpha=0.2, linewidth=0)
            if alone.any():
                self.ax.vlines(x[alone], *band[:, alone], color=colour, alpha=0.4)
        if label and known.any():
            self.ax.add_artist(LineName(str(label), drawn, name_at))
        return self

    def lines(
        self, frame: pd.DataFrame, x: str, y: str, by: str, band: tuple[str, ...] = (), **style: Any
    ) -> Self:
        """A line through the columns `x` and `y` of a `frame`, for each value of its column `by`.

        `band` names the interval's two columns, and `style` is as for `line`. Returns the chart.
        """
        self.ax.set_prop_cycle(PENS)
        for label, rows in frame.groupby(by, sort=False, dropna=False):
            self.line(rows[x], rows[y], str(label), *(rows[edge] for edge in band), **style)
        return self

    def bars(
        self, values: Any, spec: str, low: Any = None, high: Any = None, color: Any = COLOURS[0]
    ) -> Self:
        """A labelled bar for each entry of `values`, a Series or dict, first at the top.

        `spec` formats the labels, as ".1%" does. Intervals come from Estimates, or from `low`
        and `high`. `color` is one colour, or one for each bar. Returns the chart.
        """
        figures = [figure for _, figure in values.items()]
        lengths, band = _floats(figures), _interval(figures, low, high)
        rows = np.arange(len(lengths))
        drawn = np.where(np.isfinite(lengths), lengths, 0)
        self.ax.barh(rows, drawn, 0.7, color=color)
        ends = np.maximum(drawn, 0)  # a label left of a negative bar would run into its name
        if band is not None:
            self.ax.hlines(rows, *band, color="black")
            ends = np.fmax(ends, band[1])
        for row, length, end in zip(rows, lengths, ends, strict=True):
            words = "–" if np.isnan(length) else not_zero(length, spec)
            label = self.ax.annotate(words, (end, row), (4, 0), textcoords="offset points")
            label.set(va="center", size=9)
        self.ax.set_yticks(rows, map(_name, values.keys()))
        self.ax.tick_params(axis="y", length=0)
        self.ax.margins(x=0.14)
        self.ax.set_ylim(max(len(rows), 1) - 0.5, -0.5)
        return self

    def heat(self, frame: pd.DataFrame, spec: str, cmap: str = "Blues", **scale: Any) -> Self:
        """A `frame` as a grid of shaded cells, each showing its value in the format `spec`.

        `cmap` and `scale`, such as vmin=0, go to matplotlib's imshow. Returns the chart.
        """
        values = _floats(frame.to_numpy(object).flat).reshape(frame.shape)
        image = self.ax.imshow(values, cmap=cmap, aspect="auto", **scale)
        self.ax.set_xticks(range(values.shape[1]), map(_name, frame.columns))
        self.ax.set_yticks(range(values.shape[0]), map(_name, frame.index))
        self.ax.tick_params(length=0)
        self.ax.spines[:].set_visible(False)
        for row, column in np.argwhere(np.isfinite(values)):
            is_dark = brightness(image.to_rgba(values[row, column])) < 0.5
            text = self.ax.text(column, row, format(values[row, column], spec), size=9, gid=CELL)
            text.set(ha="center", va="center", color="w" if is_dark else "k", in_layout=False)
        return self

    @mpl.rc_context(STYLE)
    def laid_out(self, phone: bool = False) -> Figure:
        """A copy of the figure with everything in its place, for a page or for a `phone`."""
        self._finish()
        figure, panels = deepcopy((self.figure, self.axes))
        FigureCanvasAgg(figure)
        arrange(figure, panels, self._columns, phone)
        return figure

    def _finish(self) -> None:
        """Bring whatever was drawn on `ax` into the style."""
        for ax in self.axes:
            for axis, spec in zip((ax.xaxis, ax.yaxis), self._formats, strict=True):
                format_axis(axis, spec)
        for text in self.figure.findobj(Text):
            text.set_fontfamily(FONTS)
            text.set_parse_math(False)

    @mpl.rc_context(STYLE)
    def png(self, phone: bool = False) -> bytes:
        """The picture as a PNG file's content, arranged for a page or for a `phone`."""
        canvas: Any = self.laid_out(phone).canvas
        canvas.draw()
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        file = io.BytesIO()
        picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "png")  # a third the size
        return file.getvalue()

    def __repr__(self) -> str:
        self._finish()
        words = [word for ax in self.axes for word in _words(ax) if word]
        series = [_figures(numbers) for ax in self.axes for numbers in _plotted(ax)]
        return "\n".join(filter(None, [self.title, self.source, " | ".join(words), *series]))

    @property
    def html(self) -> str:
        return picture_html(PNG, *self._repr_mimebundle_(), alt=self.title)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        files = {PNG: self.png(), PHONE_PICTURE: self.png(phone=True)}
        pictures = {kind: base64.b64encode(file).decode() for kind, file in files.items()}
        about = {"alt": self.title, "width": round(self.figure.get_figwidth() * CSS_PIXELS)}
        metadata = {PNG: about, "figure": self.name, "true_colours": self.true_colours}
        return pictures | {"text/plain": repr(self)}, metadata


def _name(label: object) -> str:
    return ", ".join(map(str, label)) if type(label) is tuple else str(label)


def _floats(values: Any) -> Any:
    """Numbers of any kind as floats, with NaN for those that are missing."""
    return np.array([np.nan if pd.isna(value) else float(value) for value in values])


def _interval(values: Any, low: Any, high: Any) -> Any:
    """Two rows, the low and high ends, or None. An unbounded end is drawn well past the rest."""
    if low is None:
        if not any(isinstance(value, Estimate) for value in values):
            return None
        low = [getattr(value, "low", value) for value in values]
        high = [getattr(value, "high", value) for value in values]
    band = np.array([_floats(low), _floats(high)])
    figures = np.append(band, _floats(values))
    reach = 2 * np.abs(figures[np.isfinite(figures)]).max(initial=0) or 1
    return band.clip(-reach, reach)


def _words(ax: Axes) -> Iterator[str]:
    """Titles, labels and named ticks, but not the ticks that matplotlib chooses."""
    yield from (ax.get_title("left"), ax.get_xlabel(), ax.get_ylabel())
    yield from (text.get_text() for text in ax.texts)
    for axis in (ax.xaxis, ax.yaxis):
        if isinstance(axis.get_major_locator(), ticker.FixedLocator):
            yield from (tick.get_text() for tick in axis.get_majorticklabels())


def _plotted(ax: Axes) -> Iterator[Any]:
    """The numbers behind every mark, in the data's own units."""
    yield from (line.get_xydata() for line in ax.lines)
    yield from (image.get_array() for image in ax.images)
    if ax.patches:
        yield np.vstack(
            [p.get_patch_transform().transform(p.get_path().vertices) for p in ax.patches]
        )
    for marks in ax.collections:
        parts = [marks.get_offsets(), marks.get_array(), *(p.vertices for p in marks.get_paths())]
        yield np.concatenate([np.ravel(part) for part in parts if part is not None])


def _figures(numbers: Any) -> str:
    """Numbers to six figures, which every processor agrees on; a long run ends in its checksum."""
    values = np.ma.filled(np.ma.asarray(numbers, float), np.nan).ravel().round(12) + 0.0
    text = " ".join("–" if np.isnan(value) else f"{value:.6g}" for value in values)
    return text if len(text) < 200 else f"{text[:150]}… checksum {zlib.crc32(text.encode()):08x}"
