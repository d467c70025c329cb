"""Who a showdown's log says won each deal."""

import re
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.fairness.reading import cells
from cardlab.fairness.reading.cells import each, plain
from cardlab.fairness.reading.columns import Column, naming
from cardlab.fairness.reading.headings import says, words
from cardlab.fairness.reading.survey import Survey
from cardlab.fairness.wording import some

MARKS = np.array(["", "yes", "tie", "unreadable", "no"], object)


def said(found: Survey, names: list[str]) -> Array | str:
    """What the winner's column says. A column of seats' `names` is it, unless headed otherwise."""
    find = _seat_finder(names)

    def may_be_winner(column: Column) -> bool:
        is_other = says(column.name, "not winner", "place") and not says(column.name, "winner")
        named = column.share(lambda cell: not plain(cell).isdecimal() and find(cell))
        return named > 0.5 and not is_other

    columns = list(filter(may_be_winner, found.free))
    columns = [column for column in columns if says(column.name, "winner")] or columns
    if "winner" not in found.roles and len(columns) > 1:
        raise found.refusal(
            f"columns {some(columns)} all name seats. Say which has the winner, as in "
            f"{naming(winner=columns[:1])}, or {naming(winner=[])}"
        )
    if not (winners := found.roles.setdefault("winner", columns)):
        return ""
    return each(lambda cell: "" if cells.is_blank(cell) else plain(cell), winners[0].cells)


def marks(frame: pd.DataFrame, *labels: Iterable[str]) -> Array:
    """One of MARKS for each hand of a `frame`, from what is `said` beside it or of its `deal`.

    `labels` are the names that each hand's holder goes by.
    """
    own = frame["said"].to_numpy(object)
    if not any(own):
        return own
    firsts = frame["said"].mask(own == "").groupby(frame["deal"]).transform("first")
    claims = firsts.to_numpy(object, na_value="")
    is_read = each(cells.is_mark, own, bool)
    if is_read[own != ""].mean() > 0.7 and (own != claims).any():  # a yes or no beside each hand
        claims, won = own, each(cells.YES.fullmatch, own, bool)
    else:
        named = each(_seat_finder(set().union(*labels)), claims)
        won = np.any([list(map(set.__contains__, named, names)) for names in labels], axis=0)
        is_read = named.astype(bool)
    is_tie = each(re.compile(cells.TIE).fullmatch, claims, bool)
    return MARKS.take(np.select([claims == "", won, is_tie, ~is_read], [0, 1, 2, 3], 4))


def _seat_finder(names: Iterable[str]) -> Callable[[str], set[str]]:
    """A function from a cell to the `names` that it gives, in whole or part; none if it is unclear.

    >>> find = _seat_finder(["Ann Lee", "Bo Lee", "p3"])
    >>> sorted(find("ann & Seat 3")), sorted(find("Lee"))
    (['Ann Lee', 'p3'], [])
    """

    def parts(text: str) -> set[str]:
        return set(words(text).split()) - {"seat", "player", "p", "座位", "玩家"}

    known = {name: parts(name) for name in names if name}
    exactly = {plain(name): [name] for name in known}

    def fitting(text: str) -> list[str]:
        wanted = parts(text)
        in_part = (name for name in known if wanted and wanted <= known[name])
        return exactly.get(plain(text)) or list(in_part)

    def find(cell: str) -> set[str]:
        listed = [cell] if fitting(cell) else re.split("[,;&+/|、]", cell)
        found = list(map(fitting, listed))
        return {name for (name,) in found} if all(len(its) == 1 for its in found) else set()

    return find
