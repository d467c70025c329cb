"""A grid as columns under their headings, less its title, empty rows and remarks."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from statistics import mode

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.fairness.reading.cells import each, is_blank, plain
from cardlab.fairness.wording import quoted

SAMPLE = 100  # cells of a column, which far outnumber those of any title
HANDS, CARD, SHOE, RESULT = "hands", "card", "shoe", "result"  # the kinds of cell that are play
REMARK = re.compile(r"(?i)# |// |```|:?-{3}|(?:totals?|sum|[合总總][计計]):?$")
# Four results or two cards together: play with a misprint in it, and never a title or a heading
NEARLY_PLAY = re.compile(r"(?:[BPT庄莊闲閒和]\W*){4}|(?:\b(?:10|[2-9TJQKA])[shcd♠♥♦♣]\W*){2}")


@dataclass(frozen=True, eq=False)
class Column:
    """One column: its `number` from 1, its `heading`, its `cells`, and what play it `holds`."""

    number: int
    heading: str
    cells: Array
    holds: str

    def __str__(self) -> str:
        return quoted(self.heading) if self.heading else str(self.number)


def of(grid: pd.DataFrame, kind: Callable[[str], str]) -> tuple[list[Column], "pd.Series[str]"]:
    """The columns of a `grid`, and for each of its rows why it is left out; empty if it is not.

    `kind` says which kind of play a cell is, if any.
    """
    cells, places = grid.to_numpy(), np.arange(len(grid))
    is_filled = cells != ""
    if not is_filled.any():
        raise ValueError("it is empty")
    head = np.flatnonzero(is_filled.any(axis=1))[:SAMPLE]
    start = head[_first_play(cells[head], kind)]
    header = _header(cells[:start, is_filled[start]])
    headings = [""] * cells.shape[1] if header is None else cells[header]
    is_remark = each(REMARK.match, cells[places, is_filled.argmax(axis=1)], bool)
    is_remark[is_remark] = [
        not {HANDS, SHOE, RESULT} & set(map(kind, row)) for row in cells[is_remark]
    ]
    asides = {
        "with nothing in": ~is_filled.any(axis=1),
        "above the log": places < (start if header is None else header),
        "of headings": (cells == headings).all(axis=1),
        "of remarks": is_remark,
    }
    reasons = np.array(["", *asides], object)[np.select([*asides.values()], [1, 2, 3, 4])]
    columns = [
        Column(at + 1, " ".join(headings[at].split()), its, _holds(its, kind))
        for at, its in enumerate(cells[reasons == ""].T)
    ]
    return columns, pd.Series(reasons, grid.index, object)


def sample(cells: Iterable[str]) -> list[str]:
    """The first of some `cells` that are not blank."""
    return list(islice((cell for cell in cells if cell and not is_blank(cell)), SAMPLE))


def has_play(grid: pd.DataFrame, kind: Callable[[str], str]) -> bool:
    """Whether any column of a `grid` holds hands, cards or results."""
    return any(_holds(column, kind) for column in grid.to_numpy().T)


def _holds(cells: Array, kind: Callable[[str], str]) -> str:
    """A column's usual kind of cell. One whole hand is proof: the rest may be marks for folds."""
    kinds = list(map(kind, sample(cells)))
    return HANDS if HANDS in kinds else mode(kinds[::-1] or [""])


def _first_play(head: Array, kind: Callable[[str], str]) -> int:
    """The first of the `head` rows with a cell of the kind that its column holds.

    Headings may read as play too, as "Banker" over an empty column and "c1,c2,c3" do. With no play
    to go by, it is the first row if that has a number, and else the second.
    """
    holds = np.array([_holds(column, kind) for column in head.T])
    holds[(holds == CARD) & (RESULT in holds)] = ""  # a number may pass for a card
    is_play = (each(kind, head.ravel()).reshape(head.shape) == holds) & (holds != "")
    is_play &= (is_play.sum(axis=0) > 1) | is_play[-1] | (holds == HANDS)
    is_play |= each(NEARLY_PLAY.search, head.ravel(), bool).reshape(head.shape)
    is_play[["c1,c2" in ",".join(row).lower() for row in head]] = False
    is_headed = len(head) > 1 and not any(plain(cell).isdecimal() for cell in head[0])
    return int(is_play.any(axis=1).argmax() if is_play.any() else is_headed)


def _header(above: Array) -> int | None:
    """The last of the rows `above` the play that name most of its columns, if that is over half."""
    named = {place: len(set(sample(row))) for place, row in enumerate(above)}
    wide = [place for place in named if named[place] > min(above.shape[1], SAMPLE) / 2]
    return max(wide[::-1], key=named.__getitem__, default=None)
