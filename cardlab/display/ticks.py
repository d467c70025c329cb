"""Figures on a chart, with as many places as it takes to be true."""

import math
import re

from matplotlib import ticker
from matplotlib.axis import Axis


def format_axis(axis: Axis, spec: str) -> None:
    """Give an axis round ticks in the style of `spec`, unless it has words of its own."""
    locator = axis.get_major_locator()
    low, high = sorted(axis.get_view_interval())
    if isinstance(locator, ticker.MaxNLocator):
        locator.set_params(steps=[1, 2, 5, 10])
    elif isinstance(locator, ticker.LogLocator) and high < 100 * low:  # too short for powers of ten
        locator.set_params(subs=(1, 2, 5))
    if isinstance(axis.get_major_formatter(), ticker.ScalarFormatter | ticker.LogFormatter):
        axis.set_major_formatter(lambda value, _: unrounded(value, spec))
        axis.set_minor_formatter(ticker.NullFormatter())


def unrounded(value: float, spec: str) -> str:
    """A tick in the format `spec`, with more places if that would round it.

    >>> unrounded(0.0005, ".0%"), unrounded(0.5, ".0%"), unrounded(1500, "")
    ('0.05%', '50%', '1,500')
    """
    value = round(value, 14) + 0.0  # a locator's 0 can be -1e-17
    finer = (
        each for each, places in _finer(spec or ",.0f") if math.isclose(round(value, places), value)
    )
    return format(value, next(finer, spec))


def not_zero(value: float, spec: str) -> str:
    """A value in this format, or in a finer one if this would make it look like nothing.

    >>> not_zero(0.0000015, ".2%"), not_zero(0.25, ".2%"), not_zero(0, ".2%")
    ('0.0002%', '25.00%', '0.00%')
    """
    showing = (each for each, places in _finer(spec) if round(value, places))
    return format(value, next(showing, spec.replace("d", ".0f")))


def _finer(spec: str) -> list[tuple[str, int]]:
    """A spec with ever more places, each with the decimal places of a number that it shows."""
    if not (found := re.fullmatch(r"(.*)\.(\d+)([f%])", spec.replace("d", ".0f"))):
        return []
    start, places, kind = found[1], range(int(found[2]), 13), found[3]
    return [(f"{start}.{each}{kind}", each + 2 if kind == "%" else each) for each in places]
