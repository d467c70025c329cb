"""Who a showdown's log says won each deal, and who held the bank."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.fairness.reading import cells
from cardlab.fairness.reading.cells import each, plain
from cardlab.fairness.reading.columns import SAMPLE, Column, naming
from cardlab.fairness.reading.headings import WORDS, says, says_only, words
from cardlab.fairness.reading.survey import Survey
from cardlab.fairness.wording import some

MARKS = np.array(["", "yes", "tie", "unreadable", "no"], object)
BANKER = re.compile(WORDS["bank"], re.IGNORECASE)


def note(found: Survey, names: list[str]) -> None:
    """Put what the log says of the `winner` and the `banker` into the frame that was `found`.

    A column of the seats' `names` is the winner's, unless it is headed otherwise.
    """
    find = _seat_finder(names)

    def names_a_seat(cell: str) -> bool:
        return not _is_number(cell) and bool(find(cell))

    naming_seats = [column for column in found.free if column.share(names_a_seat) > 0.5]
    found.assign("banker", lambda column: says_only(column.name, "bank", "seat"), most=1)
    found.assign("banker", lambda column: 0 < column.share(BANKER.fullmatch) <= 0.5, most=1)
    others = "bank", "not winner", "holder", "place"
    columns = [column for column in naming_seats if says(column.name, "winner")]
    columns = columns or [column for column in naming_seats if not says(column.name, *others)]
    if "winner" not in found.roles and len(columns) > 1:
        raise found.refusal(
            f"columns {some(columns)} all name seats. Say which has the winner, as in "
            f"{naming(winner=columns[:1])}, or {naming(winner=[])}"
        )
    winners = found.roles.setdefault("winner", columns)
    if any(_is_unsure(found, column) for column in winners):
        found.unsure = ["winner"]
    found.frame["winner"] = each(_said, winners[0].cells) if winners else ""
    found.frame["banker"] = each(_bank, found["banker"][0].cells) if found["banker"] else ""


def marked(frame: pd.DataFrame, *labels: Iterable[str]) -> pd.DataFrame:
    """A `frame` of hands, with one of MARKS for `winner`, and True or False for `banker`.

    `labels` are the names that each hand's holder goes by.
    """
    winner, banker = (_marks(frame[role], frame["deal"], labels) for role in ("winner", "banker"))
    return frame.assign(winner=winner, banker=banker == "yes")


def _is_unsure(found: Survey, winner: Column) -> bool:
    """Marks may be results against a banker, numbers amounts, and a better hand may have folded."""
    if winner.share(cells.is_mark) > 0.5:
        return True
    if winner.share(_is_number) > 0.5 and not re.search("(?i)winner|[家者]", winner.name):
        return True
    others = {plain(cell) for column in found.free for cell in column.cells[:SAMPLE]}
    return any(re.fullmatch(cells.FOLDED, cell) for cell in others)


def _is_number(cell: str) -> bool:
    return plain(cell).isdecimal()


def _said(cell: str) -> str:
    return "" if cells.is_blank(cell) else plain(cell)


def _bank(cell: str) -> str:
    if BANKER.fullmatch(cell):
        return "yes"
    return "no" if re.fullmatch("player|[闲閒閑]家?", plain(cell)) else _said(cell)


def _marks(said: "pd.Series[str]", deals: "pd.Series[int]", labels: Iterable[Any]) -> Array:
    """One of MARKS for each hand, from what is `said` beside it or else of its deal."""
    own = said.to_numpy(object)
    if not any(own):
        return own
    claims = said.mask(own == "").groupby(deals).transform("first").to_numpy(object, na_value="")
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
