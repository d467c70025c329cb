"""One style of chart, with the plotted data in its text so that nbval can check it."""

import base64
import io
import textwrap
import zlib
from collections.abc import Iterator
from html import escape
from itertools import cycle
from typing import Any, Self

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import font_manager, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Annotation, Text
from noto_cjk_sans_otc import FONT_PATH

font_manager.fontManager.addfont(str(FONT_PATH))

# Okabe and Ito's palette, which colour-blind readers can tell apart, less its pale yellow
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#333333")
GREY = "#777777"
FONTS = ["Noto Sans CJK SC", "DejaVu Sans"]
STYLE: dict[Any, Any] = {
    "font.family": FONTS,
    "font.size": 10.5,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "grid.color": "#e8e8e8",
}


class Chart:
    """A chart whose title states its finding.

    Draw with `lines`, `bars` and `heat`, or with matplotlib on `ax`. With several `panels` (rows,
    columns), `panel(i)` moves `ax` to the next. `x_format` and `y_format` are format specs for the
    ticks, `source` is a footnote, and `make refresh` keeps a chart with a `name` in figures/.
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
    ) -> None:
        self.title, self.name = title, name
        self._labels: dict[Axes, list[Annotation]] = {}
        with mpl.rc_context(STYLE):
            self.figure = Figure(size, dpi=125, layout="constrained")
            self.axes = list(self.figure.subplots(*panels, squeeze=False).flat)
            heading = textwrap.fill(title, int(size[0] * 10.5))
            self.figure.suptitle(heading, x=0.01, ha="left", size=13)
            footnote = textwrap.fill(source, int(size[0] * 15))
            self.figure.supxlabel(footnote, x=0.01, ha="left", size=8.5, color=GREY)
            for place, ax in enumerate(self.axes):
                ax.set_xlabel(x if place >= len(self.axes) - panels[1] else "")
                ax.set_ylabel(y if place % panels[1] == 0 else "")
        self.ax: Axes = self.axes[0]
        self._formats = x_format, y_format

    def panel(self, place: int, title: str = "") -> Self:
        self.ax = self.axes[place]
        self.ax.set_title(title, loc="left", size=10.5)
        return self

    def line(
        self, x: Any, y: Any, label: str = "", low: Any = None, high: Any = None, **style: Any
    ) -> Self:
        """One line, named at its right end, with a band from `low` to `high`."""
        x, y = np.asarray(x, float), np.asarray(y, float)
        colour = self.ax.plot(x, y, **style)[0].get_color()
        self.ax.grid(True, axis="y")
        if np.all(x % 1 == 0) and self.ax.get_xscale() == "linear":
            self.ax.locator_params(axis="x", integer=True)
        if low is not None:
            band = np.asarray(low, float), np.asarray(high, float)
            self.ax.fill_between(x, *band, color=colour, alpha=0.2, linewidth=0)
        if label and (drawn := np.flatnonzero(np.isfinite(y))).size:
            end = x[drawn[-1]], y[drawn[-1]]
            text = self.ax.annotate(label, end, (6, 0), textcoords="offset points", va="center")
            text.set(color=colour, size=9.5)
            self._labels.setdefault(self.ax, []).append(text)
        return self

    def lines(
        self, frame: pd.DataFrame, x: str, y: str, by: str, band: tuple[str, ...] = (), **style: Any
    ) -> Self:
        """A line for each value of the column `by`; `band` names the interval's two columns."""
        for (label, rows), colour in zip(frame.groupby(by, sort=False), cycle(COLOURS)):
            edges = [rows[edge] for edge in band]
            self.line(rows[x], rows[y], str(label), *edges, **{"color": colour} | style)
        return self

    def bars(
        self, values: Any, spec: str, low: Any = None, high: Any = None, color: Any = COLOURS[0]
    ) -> Self:
        """A labelled bar for each entry of a Series, first at the top, with any intervals."""
        lengths = np.asarray(values, float)
        reach = None if low is None else abs(np.array([low, high], float) - lengths)
        drawn = self.ax.barh(range(len(lengths)), lengths, 0.7, xerr=reach, color=color)
        self.ax.bar_label(drawn, [format(length, spec) for length in lengths], padding=4, size=9)
        self.ax.set_yticks(range(len(lengths)), map(str, values.index))
        self.ax.tick_params(axis="y", length=0)
        self.ax.margins(x=0.14, y=0.02)
        self.ax.yaxis.set_inverted(True)
        return self

    def heat(self, frame: pd.DataFrame, spec: str, cmap: str = "Blues", **scale: Any) -> Self:
        """A frame as a grid of shaded cells, each showing its value."""
        values = frame.to_numpy(float)
        image = self.ax.imshow(values, cmap=cmap, aspect="auto", **scale)
        self.ax.set_xticks(range(values.shape[1]), map(str, frame.columns))
        self.ax.set_yticks(range(values.shape[0]), map(str, frame.index))
        self.ax.tick_params(length=0)
        self.ax.spines[:].set_visible(False)
        for row, column in np.argwhere(np.isfinite(values)):
            dark = np.dot(image.to_rgba(values[row, column])[:3], (0.3, 0.6, 0.1)) < 0.5
            text = self.ax.text(column, row, format(values[row, column], spec), size=9)
            text.set(ha="center", va="center", color="white" if dark else "black")
        return self

    def png(self) -> bytes:
        with mpl.rc_context(STYLE):
            for ax in self.axes:
                for axis, spec in zip((ax.xaxis, ax.yaxis), self._formats, strict=True):
                    ticks, logarithmic = axis.get_major_locator(), axis.get_scale() == "log"
                    if isinstance(ticks, ticker.MaxNLocator):  # no 22.5% to be shown as 23%
                        ticks.set_params(steps=[1, 2, 5, 10])
                    if (spec or logarithmic) and not isinstance(ticks, ticker.FixedLocator):
                        axis.set_major_formatter(f"{{x:{spec or ',.10g'}}}")
                        axis.set_minor_formatter(ticker.NullFormatter())
            for text in self.figure.findobj(Text):
                text.set(fontfamily=FONTS, parse_math=False)
            if self._labels:
                self.figure.draw_without_rendering()
                self._spread_labels()
            self.figure.savefig(file := io.BytesIO(), format="png", metadata={"Software": None})
        return file.getvalue()

    def _spread_labels(self, gap: float = 12) -> None:
        """Move the names of lines apart, staying inside the axes' height; lengths are in points."""
        scale = 72 / self.figure.dpi
        for ax, labels in self._labels.items():
            ends = {label: ax.transData.transform(label.xy)[1] * scale for label in labels}
            order, steps = sorted(ends, key=ends.__getitem__), gap * np.arange(len(ends))
            lifted = np.maximum.accumulate([ends[label] for label in order] - steps)
            heights = np.minimum(lifted, ax.bbox.y1 * scale - steps[-1]) + steps
            for label, height in zip(order, heights, strict=True):
                label.set_position((6, height - ends[label]))

    def __repr__(self) -> str:
        words = [word for ax in self.axes for word in _words(ax) if word]
        series = [_figures(numbers) for ax in self.axes for numbers in _plotted(ax)]
        footnote = self.figure.get_supxlabel()
        return "\n".join(filter(None, [self.title, footnote, " | ".join(words), *series]))

    @property
    def html(self) -> str:
        source = f"data:image/png;base64,{base64.b64encode(self.png()).decode()}"
        return f'<img alt="{escape(self.title)}" style="max-width:100%" src="{source}">'

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        data = {"image/png": base64.b64encode(self.png()).decode(), "text/plain": repr(self)}
        image = {"alt": self.title, "width": round(self.figure.get_figwidth() * 96)}
        return data, {"image/png": image} | ({"figure": self.name} if self.name else {})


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
    text = " ".join(f"{value:.6g}" for value in values)
    return text if len(text) < 200 else f"{text[:150]}… checksum {zlib.crc32(text.encode()):08x}"
