"""Figures on an axis, with as many places as it takes to be true."""

import math
import re
from collections.abc import Iterator, Sequence

from matplotlib import ticker
from matplotlib.axis import Axis

MOST_PLACES = 8
ROUND_STEPS = [1, 2, 5, 10]


def format_axis(axis: Axis, spec: str) -> None:
    """Give an axis round ticks in this format, unless it has been given words of its own."""
    locator = axis.get_major_locator()
    logarithmic = axis.get_scale() == "log"
    if isinstance(locator, ticker.MaxNLocator):
        locator.set_params(steps=ROUND_STEPS)
    elif isinstance(locator, ticker.LogLocator):
        _enough_log_ticks(axis)
    if isinstance(axis.get_major_formatter(), ticker.ScalarFormatter | ticker.LogFormatter):
        axis.set_major_formatter(Ticks(spec or ",.0f", alike=axis.get_scale() == "linear"))
    if logarithmic:
        axis.set_minor_formatter(ticker.NullFormatter())


def _enough_log_ticks(axis: Axis) -> None:
    """Powers of ten alone would leave a short axis bare."""
    low, high = sorted(axis.get_view_interval())
    if high < 5 * low:
        axis.set_major_locator(ticker.MaxNLocator("auto", steps=ROUND_STEPS))
    elif high < 100 * low:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))


class Ticks(ticker.Formatter):
    """A format spec that gains places until no tick is rounded.

    With `alike`, every tick has the same number of places.

    >>> Ticks(".0%", alike=True).format_ticks([0, 0.0005, 0.001])
    ['0.00%', '0.05%', '0.10%']
    >>> Ticks(".0%", alike=False).format_ticks([0.001, 0.01, 0.1])
    ['0.1%', '1%', '10%']
    """

    def __init__(self, spec: str, alike: bool) -> None:
        self.spec = re.sub(r"d$", ".0f", spec)
        self.alike = alike

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._true([x])[0]

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        return self._true(values) if self.alike else [self(value) for value in values]

    def _true(self, values: Sequence[float]) -> list[str]:
        spread = max(values, default=0) - min(values, default=0)
        slack = 1e-6 * (spread or max(map(abs, values), default=0))
        values = [0.0 if abs(value) <= slack else value for value in values]
        for spec, places in _finer(self.spec):
            if all(math.isclose(round(value, places), value, abs_tol=slack) for value in values):
                return [format(value, spec) for value in values]
        plain = self.spec if _PLACES.search(self.spec) is None else ".10g"
        return [format(value, plain) for value in values]


_PLACES = re.compile(r"\.(\d+)([f%])$")


def _finer(spec: str) -> Iterator[tuple[str, int]]:
    """A spec with ever more places, each with the decimal places of a number that it shows."""
    if found := _PLACES.search(spec):
        start, kind = spec[: found.start()], found[2]
        for places in range(int(found[1]), MOST_PLACES + 1):
            yield f"{start}.{places}{kind}", places + 2 if kind == "%" else places


def not_zero(value: float, spec: str) -> str:
    """A value in this format, or in a finer one if this would make it look like nothing.

    >>> not_zero(0.0000015, ".2%"), not_zero(0.25, ".2%"), not_zero(0, ".2%")
    ('0.0002%', '25.00%', '0.00%')
    """
    spec = re.sub(r"d$", ".0f", spec)
    showing = (finer for finer, places in _finer(spec) if round(value, places))
    return format(value, next(showing, spec))
