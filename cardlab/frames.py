"""Estimates as the columns of a DataFrame, and back again."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Self

import pandas as pd

from cardlab.estimates import Estimate


class Sampled(pd.DataFrame):
    """A DataFrame that remembers the Estimates that its figures came from, `pd.concat` included."""

    _metadata: ClassVar[list[str]] = ["_sources"]
    _sources: Mapping[str, Estimate] = {}

    @property
    def _constructor(self) -> Any:
        return Sampled

    def __finalize__(self, other: Any, method: str | None = None, **options: Any) -> Self:
        super().__finalize__(other, method, **options)  # type: ignore[misc]
        if parts := vars(other).get("input_objs"):  # of a concat or a merge
            self._sources = {key: found for part in parts for key, found in _sources(part).items()}
        return self


def sampled(rows: Iterable[Mapping[str, Any]], main: str = "") -> pd.DataFrame:
    """A frame in which each Estimate `x` is the columns `x`, `x_low` and `x_high`.

    The interval of the one named `main` is plain `low` and `high`. `attrs` has `trials`, their
    `unit` and the `seed`.

    >>> from cardlab.estimates import proportion
    >>> frame = sampled([{"players": 2, "win": proportion(1, 4, seed=7)}])
    >>> list(frame), estimates(frame, "win")[0].seed
    (['players', 'win', 'win_low', 'win_high'], 7)
    """
    flat, sources = [], {}
    for row in rows:
        cells: dict[str, Any] = {}
        for name, cell in row.items():
            if isinstance(cell, Estimate):
                low, high = ("low", "high") if name == main else (f"{name}_low", f"{name}_high")
                cells |= {name: cell.value, low: cell.low, high: cell.high}
                sources[_key(cell.value, cell.low, cell.high)] = cell
            else:
                cells[name] = cell
        flat.append(cells)
    frame = Sampled(flat)
    frame._sources = sources
    if first := list(sources.values())[:1]:
        frame.attrs = {"trials": first[0].trials, "unit": first[0].unit, "seed": first[0].seed}
    return frame


def estimates(frame: pd.DataFrame, value: str, low: str = "", high: str = "") -> "pd.Series[Any]":
    """A sampled column and its interval, as one column of Estimates."""
    prefix = f"{value}_" if f"{value}_low" in frame else ""
    columns = [value, low or f"{prefix}low", high or f"{prefix}high"]
    if missing := [name for name in columns if name not in frame]:
        raise ValueError(f"{value!r} needs the column {missing[0]!r}; the frame has {list(frame)}")
    sources = _sources(frame)
    run = frame.attrs.get("trials"), frame.attrs.get("seed")
    unit = frame.attrs.get("unit", "trials")

    def estimate(middle: float, least: float, most: float) -> Estimate:
        if middle < least or middle > most:
            raise ValueError(f"{columns[1]!r} and {columns[2]!r} are not the interval of {value!r}")
        bare = Estimate(middle, least, most, *run, unit=unit)
        return sources.get(_key(middle, least, most), bare)

    found = [estimate(*row) for row in frame[columns].itertuples(index=False)]
    return pd.Series(found, frame.index, object, name=value)


def _key(*figures: float) -> str:
    return " ".join(repr(float(figure)) for figure in figures)  # as text, NaN equals itself


def _sources(frame: object) -> Mapping[str, Estimate]:
    return frame._sources if isinstance(frame, Sampled) else {}
