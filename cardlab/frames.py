"""Results as DataFrames: estimates as columns and back again, and any table as CSV text."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, Protocol, TypeAlias, runtime_checkable

import pandas as pd

from cardlab._input.labels import tidy
from cardlab._input.numbers import plain
from cardlab.distributions import Distribution
from cardlab.estimates import Estimate


def sampled(rows: Iterable[Mapping[str, Any]], main: str = "") -> pd.DataFrame:
    """A frame of `rows` from one run, with each Estimate `x` as the columns x, x_low and x_high.

    The interval of the one named `main` is plain `low` and `high`. `attrs` has the run's `trials`,
    their `unit` and its `seed`, and each estimate's usual format under `formats`.

    >>> from cardlab.estimates import proportion
    >>> frame = sampled([{"players": 2, "win": proportion(1, 4, seed=7)}])
    >>> list(frame), estimates(frame, "win")[0].seed
    (['players', 'win', 'win_low', 'win_high'], 7)
    """
    flat, formats, runs = [], {}, set()
    for row in rows:
        cells: dict[str, Any] = {}
        for name, cell in row.items():
            if isinstance(cell, Estimate):
                low, high = ("low", "high") if name == main else (f"{name}_low", f"{name}_high")
                cells |= {name: cell.value, low: cell.low, high: cell.high}
                formats[name] = cell.spec
                runs.add((cell.trials, cell.unit, cell.seed))
            else:
                cells[name] = cell
        flat.append(cells)
    frame = pd.DataFrame(flat)
    if len(runs) == 1:  # several runs have no one seed to record
        frame.attrs = dict(zip(("trials", "unit", "seed"), runs.pop(), strict=True))
    frame.attrs["formats"] = formats
    return frame


def estimates(frame: pd.DataFrame, value: str) -> "pd.Series[Any]":
    """The sampled column `value` and its interval, as one column of Estimates.

    The trials and seed come from the frame's `attrs`, which pandas drops when it joins frames of
    different runs: call this on each of those first.
    """
    prefix = f"{value}_" if f"{value}_low" in frame else ""
    columns = [value, f"{prefix}low", f"{prefix}high"]
    if missing := [name for name in columns if name not in frame]:
        raise ValueError(f"{value!r} needs the column {missing[0]!r}; the frame has {list(frame)}")
    run = frame.attrs.get("trials"), frame.attrs.get("seed")
    spec = frame.attrs.get("formats", {}).get(value, Estimate.spec)
    unit = frame.attrs.get("unit", Estimate.unit)

    def estimate(middle: float, least: float, most: float) -> Estimate:
        if middle < least or middle > most:
            raise ValueError(f"{columns[1]!r} and {columns[2]!r} are not the interval of {value!r}")
        return Estimate(middle, least, most, *run, spec, unit)

    found = [estimate(*row) for row in frame[columns].itertuples(index=False)]
    return pd.Series(found, frame.index, object, name=value)


@runtime_checkable
class Framed(Protocol):
    """A result that can lay itself out as a table, as a stakes sheet can."""

    def to_frame(self) -> pd.DataFrame:
        """The result as a DataFrame."""


Tabular: TypeAlias = "pd.DataFrame | pd.Series[Any] | Distribution | Framed"


def csv_text(frame: Tabular, figures: int = 0) -> str:
    """A table as CSV, with numbers in full precision, or floats to so many `figures`.

    >>> print(csv_text(pd.DataFrame({"chance": [Fraction(1, 3)]}, ["=pair"])))
    index,chance
    '=pair,0.3333333333333333
    <BLANKLINE>
    """
    columns = [[name, *cells] for name, cells in _columns(_as_frame(frame))]
    return "".join(
        _line([_cell(cell, figures) for cell in row]) for row in zip(*columns, strict=True)
    )


def _as_frame(table: object) -> pd.DataFrame:
    if isinstance(table, Distribution):
        rows = [(outcome, ways, ways / table.total) for outcome, ways in table.items()]
        return pd.DataFrame(rows, columns=["outcome", "ways", "chance"], dtype=object)
    if isinstance(table, pd.Series):
        return table.to_frame("value" if table.name is None else table.name)
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, Framed):
        return table.to_frame()
    raise ValueError(f"give a DataFrame, Series, Distribution or Sheet, not {table!r:.60}")


def _columns(frame: pd.DataFrame) -> Iterator[tuple[str, list[Any]]]:
    """Each column's name and cells: the index unless it only counts rows, and Estimates in full."""
    if frame.index.names != [None] or not frame.index.equals(pd.RangeIndex(len(frame))):
        frame = frame.reset_index(allow_duplicates=True)
    for label, column in frame.items():
        name = " ".join(map(str, label)).strip() if type(label) is tuple else str(label)
        cells = list(column)
        yield name, [cell.value if isinstance(cell, Estimate) else cell for cell in cells]
        if any(isinstance(cell, Estimate) for cell in cells):
            for part in ("low", "high", "trials", "seed"):
                yield f"{name}_{part}", [getattr(cell, part, None) for cell in cells]


def _cell(cell: Any, figures: int) -> str:
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return ""
    cell = plain(cell)
    if isinstance(cell, Fraction):
        return repr(float(cell))
    if isinstance(cell, float):
        return repr(float(f"{cell:.{figures}g}") if figures else cell)
    if type(cell) is int:
        return str(Decimal(cell))  # str refuses an integer of over 4,300 digits
    text = str(cell)
    is_formula = tidy(text).startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula else text


def _line(cells: list[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\r\n").writerow(cells)  # so that both are quoted in a cell
    return line.getvalue().removesuffix("\r\n") + "\n"
