"""The roles that a log's columns are given, and an account of every row that is left out."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab._input.labels import choice, tidy
from cardlab.fairness.reading import rows
from cardlab.fairness.reading.cells import each, kind, plain
from cardlab.fairness.reading.columns import Column, naming
from cardlab.fairness.reading.grids import Grid
from cardlab.fairness.reading.headings import says_only
from cardlab.fairness.wording import counted, quoted, some

HIGHEST_RANK = 14
UNREAD = "that could not be read"


@dataclass(frozen=True)
class Reading:
    """How a log was read: its `size`, `layout`, `columns` by role and `skipped` rows by reason.

    `question` asks about columns whose role is unsure, in case they make many rounds impossible.
    """

    origin: str
    size: int
    unit: str
    layout: str
    columns: dict[str, list[str]] = field(default_factory=dict)
    skipped: dict[str, list[int]] = field(default_factory=dict)
    question: str = ""

    def __repr__(self) -> str:
        lines = [f"Read {counted(self.size, self.unit)} from {self.origin}, {self.layout}."]
        for role, names in self.columns.items():
            lines += [f"{role.capitalize()}: column{'s' * (len(names) > 1)} {some(names)}."]
        for reason, numbers in self.skipped.items():
            lines += [f"Skipped {counted(len(numbers), 'row')} {reason}: {some(numbers)}."]
        return "\n".join(lines)


class Survey:
    """The rows of play in a `grid`, as `columns` to which the reader of a game gives `roles`.

    `play` has the kinds of cell that the game's logs hold. What has been read from each row is put
    in `frame`, which keeps step with the columns as rows are dropped or sorted.
    """

    def __init__(self, grid: Grid, play: set[str], skip_bad: bool):
        self.origin, self.skip_bad = grid.origin, skip_bad
        if (grid.cells == "").all():
            raise self.refusal("it is empty")
        names, reasons = rows.header_and_asides(grid.cells, play)
        self.columns = [
            Column(number, " ".join(name.split()), cells)
            for number, (name, cells) in enumerate(zip(names, grid.cells.T, strict=True), start=1)
        ]
        self.roles: dict[str, list[Column]] = {}
        self.given: set[str] = set()  # the roles that the caller gave
        self.unsure: list[str] = []  # roles that neither the caller nor a heading made plain
        self.skipped: dict[str, list[int]] = {}
        is_whole = reasons[rows.EMPTY] | any(names)  # else a short row is a smaller table
        widths = np.where(is_whole, len(names), grid.widths)
        self.frame = pd.DataFrame({"row": grid.first + np.arange(len(widths)), "width": widths})
        hidden = rows.hidden_deals(reasons[rows.EMPTY])
        if hidden.any() and not any(column.is_counter for column in self.columns):
            reasons[rows.EMPTY] &= ~hidden
        for reason, unwanted in reasons.items():
            self.drop(unwanted[self.frame.index], reason)

    def obey(self, given: Mapping[str, Any], roles: Collection[str]) -> None:
        """Take the `given` columns for some of these `roles`, then find dates, shoes and rounds."""
        known = {" ".join(tidy(column.name).split()): column for column in self.columns[::-1]}
        known |= {str(column.number): column for column in self.columns}
        for role, names in given.items():
            listed = [] if names is None else np.atleast_1d(names).tolist()
            typed = [" ".join(tidy(str(name)).split()) for name in listed]
            if unknown := [name for name in typed if name not in known]:
                missing = f"there is no column {quoted(unknown[0])}"
                raise self.refusal(f"{missing}; the columns are {some(self.columns)}")
            role = choice("a column's role", re.sub("[ -]", "_", str(role)), roles)
            self.roles[role] = [known[name] for name in typed]
        self.given = set(self.roles)
        self.assign("round", partial(_labels, "round"))
        self.assign("shoe", partial(_labels, "shoe"))
        if "round" not in self.given:
            days = [column.days() for column in self.free if column.is_dated]
            self.assign("table", lambda column: _labels("table", column) and not column.is_dated)
            self.roles["table"] = sorted([*days, *self["table"]], key=attrgetter("number"))
            self.columns += days  # the times stay free, since they may number the deals

    def __getitem__(self, role: str) -> list[Column]:
        return self.roles.get(role, [])

    @property
    def free(self) -> list[Column]:
        """The columns that have no role yet."""
        taken = {column for columns in self.roles.values() for column in columns}
        return [column for column in self.columns if column not in taken]

    @property
    def identity(self) -> list[Column]:
        """The columns that together tell one deal from another."""
        return [*self["table"], *self["shoe"], *self["round"]]

    def assign(
        self,
        role: str,
        test: Callable[[Column], object],
        among: Collection[Column] | None = None,
        most: int | None = None,
    ) -> None:
        """Give a `role`, if it is still open, to the free columns `among` some that pass a `test`.

        It goes to the first `most` of them.
        """
        free = [column for column in self.free if among is None or column in among]
        if role not in self.roles and (found := list(filter(test, free))):
            self.roles[role] = found[:most]

    def refusal(self, cause: str) -> ValueError:
        """An error that names the log and the `cause`."""
        return ValueError(f"{self.origin}: {cause}")

    def key(self, columns: Iterable[Column]) -> Array:
        """A number for each row, from 0, that is the same where these `columns` are, in order."""
        joint = np.zeros(len(self.frame), np.int64)
        for ranks in map(Column.ranked, columns):
            joint, _ = pd.factorize(joint * (ranks.max() + 1) + ranks, sort=True)
        return joint

    def _keep(self, kept: Array) -> None:
        self.frame = self.frame.iloc[kept].copy()
        for column in self.columns:
            column.cells = column.cells[kept]

    def drop(self, unwanted: Array, reason: str) -> None:
        """Leave out the rows that a mask calls `unwanted`, and record the `reason`."""
        if unwanted.all():
            raise self.refusal("it has no row with cards or results")
        if unwanted.any():
            self.skipped[reason] = self.frame["row"][unwanted].tolist()
            self._keep(~unwanted)

    def read(self, readers: Mapping[Column, Callable[[str], Any]]) -> dict[Column, Array]:
        """What its reader makes of each column. A refused cell is an error, or is skipped."""
        values = {}
        with progress("columns", len(readers)) as bar:
            for column, reader in readers.items():
                values[column] = each(partial(_or_error, reader), column.cells)
                bar.update(1)
        is_error = ValueError.__instancecheck__  # much quicker than a lambda
        faults = np.array([np.fromiter(map(is_error, its), bool) for its in values.values()]).T
        unread = np.asarray(faults.any(axis=1))
        if unread.all() or (unread.any() and not self.skip_bad):
            row, place = np.argwhere(faults)[0]
            cause = f"row {self.frame['row'].iloc[row]:,}: {list(values.values())[place][row]}"
            advice = "Mend the row, or leave out such rows with skip_bad=True (--skip-bad)"
            raise self.refusal(cause if unread.all() else f"{cause}. {advice}")
        self.drop(unread, UNREAD)
        return {column: its[~unread] for column, its in values.items()}

    def refuse_ranks_from_zero(self, columns: Iterable[Column]) -> None:
        """Cards as values have a 0, and as ranks an 11 to 14. `columns` with both are neither."""
        text = " ".join(plain(cell) for column in columns for cell in column.sample)
        if re.search(r"\b0\b", text) and (high := re.search(r"\b1[1-4]\b", text)):
            raise self.refusal(f"the cards include both 0 and {high[0]}; write ranks from 1 to 13")

    def copies(self, columns: Iterable[Column]) -> Array:
        """Which rows repeat an earlier one in all these `columns`."""
        return pd.DataFrame({c: pd.factorize(c.cells)[0] for c in columns}).duplicated().to_numpy()

    def put_in_order(self, play: Sequence[Column], has_cards: bool) -> None:
        """Where a row is a deal, drop those exported twice and sort the rest as they were played.

        With no round numbers the order is that of the rows, unless they are sorted by a column of
        `play`. A row may repeat by chance unless it `has_cards`, or its round number is its own.
        """

        @cache
        def copies(*columns: Column) -> Array:
            return self.copies(columns)

        def is_unique(columns: list[Column]) -> Any:
            return not copies(*columns).any() or (copies(*columns) == copies(*columns, *play)).all()

        counters = [c for c in self.free if c.is_counter and len(set(c.sample)) > HIGHEST_RANK]
        counters.sort(key=lambda column: (np.diff(column.ranked()) > 0).all())  # a new index last
        times = [column for column in self.free if column.is_dated]
        if "round" not in self.roles:
            unique = (c for c in [*counters, *times] if is_unique([*self.identity, c]))
            self.roles["round"] = list(islice(unique, 1))
        is_numbered = bool(self["round"]) and is_unique(self.identity)
        if self["round"] and (is_numbered or has_cards) and copies(*self.identity).any():
            self.drop(copies(*self.identity, *play), "exported twice")
        self.frame["in_order"] = is_numbered or not any(column.is_sorted for column in play)
        self._keep(self.key(self.identity if is_numbered else self["table"]).argsort(kind="stable"))

    def reading(self, size: int, unit: str, layout: str) -> Reading:
        """The account of a log of that `size`, `unit` and `layout`."""
        titles = {role: role.replace("_", " ") for role in self.roles} | {"table": "date or table"}
        roles = {titles[role]: columns for role, columns in self.roles.items()}
        roles["not used"] = [c for c in self.free if (c.name or c.sample) and not c.is_dated]
        names = {role: list(map(str, columns)) for role, columns in roles.items() if columns}
        skipped = dict(self.skipped)
        for header in skipped.pop(rows.HEADER, []):
            layout += f", under a header in row {header}" if header else ""  # 0 is a frame's own
        return Reading(self.origin, size, unit, layout, names, skipped, self._question())

    def _question(self) -> str:
        unsure = {role: self[role] for role in self.unsure if self[role] and role not in self.given}
        if not unsure:
            return ""
        columns = some(column for columns in unsure.values() for column in columns)
        return (
            f"if column {columns} gives the {' and '.join(unsure).replace('_', ' ')}. To leave it "
            f"out, say {naming(**dict.fromkeys(unsure, ()))}; to hold it to the cards, "
            f"{naming(**unsure)}"
        )


def _labels(meaning: str, column: Column) -> bool:
    """Whether a column labels rounds, shoes or tables. "Hand" may also head cards, or "niu 7"."""
    label = r"(?:round |deal |game )?\S*\d\S*" if meaning == "round" else ".*"
    return (
        says_only(column.name, meaning)
        and column.share(lambda cell: re.fullmatch(label, plain(cell))) > 0.9
        and column.share(lambda cell: len(cell) > 1 and kind(cell) in ("cards", "results")) < 0.5
    )


def _or_error(read: Callable[[str], Any], cell: str) -> Any:
    try:
        return read(cell)
    except ValueError as error:
        return ValueError(str(error))
