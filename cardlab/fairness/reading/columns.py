"""A sheet's header and columns, and a walk down its rows that accounts for every one."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, islice, zip_longest
from numbers import Integral
from typing import Any, TypeAlias, TypeVar

from cardlab._engine.progress import progress
from cardlab._input.labels import choice, tidy
from cardlab._input.numbers import whole
from cardlab.fairness.reading.cells import is_blank
from cardlab.fairness.reading.sheets import MOST_COLUMNS, SAMPLE, Row, Sheet, filled, quoted

MOST_LISTED = 8
EMPTY = "with nothing in"
STRIDE = 4096  # rows between steps of the progress bar
_REMARK = re.compile(r"#|//|```|:?[-=]{3}|(?:grand )?totals?\b|sum\b|[合总總小][计計]")
_NUMBERING = re.compile(r"(?<![a-z])(?:no|num|number|nr|id|index)(?![a-z])|[编編序]?[号號]$")

Content = TypeVar("Content")
Roles: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Column:
    place: int  # from 0
    name: str
    cells: Sequence[str]  # one from each row of the sample

    def __str__(self) -> str:
        return quoted(self.name) if self.name else str(self.place + 1)

    @cached_property
    def given(self) -> list[str]:
        return [cell for cell in self.cells if not is_blank(cell)]

    def is_named(self, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, bare(self.name)))

    def share(self, test: Callable[[str], object]) -> float:
        """The share of its cells, blanks aside, that pass a test."""
        return sum(1 for cell in self.given if test(cell)) / max(len(self.given), 1)


def bare(name: str) -> str:
    """A column's name without its case, marks and words for "number".

    >>> bare("Round No."), bare("gameId"), bare("座位号"), bare("Player_Card 1")
    ('round', 'game', '座位', 'playercard1')
    """
    words = tidy(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return re.sub(r"[\W_]", "", _NUMBERING.sub("", words))


@dataclass(frozen=True)
class Reading:
    """How a log was read. `skipped` has the numbers of the rows left out, by reason."""

    origin: str
    size: int
    unit: str
    layout: str
    columns: dict[str, list[str]]  # by role, "not used" included
    skipped: dict[str, list[int]]
    remarks: list[str]

    def __repr__(self) -> str:
        lines = [f"Read {counted(self.size, self.unit)} from {self.origin}, {self.layout}."]
        for role, names in self.columns.items():
            lines += [f"{role.capitalize()}: {plural(len(names), 'column')} {some(names)}."]
        for reason, rows in self.skipped.items():
            lines += [f"Skipped {counted(len(rows), 'row')} {reason}: {some(map(str, rows))}."]
        return "\n".join([*lines, *self.remarks])


def plural(count: int, noun: str) -> str:
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {plural(count, noun)}"


def some(names: Iterable[str]) -> str:
    """A list that is cut short in the middle if it is long.

    >>> some("abc"), some("abcdefghijk")
    ('a, b, c', 'a, b, c, d, e, f, …, k')
    """
    every = list(names)
    cut = len(every) > MOST_LISTED
    return ", ".join([*every[: MOST_LISTED - 2], "…", every[-1]] if cut else every)


def naming(**roles: Sequence[int]) -> str:
    """The argument that gives columns their roles, in Python and on the command line."""
    python = {role: [*places] if len(places) > 1 else places[0] for role, places in roles.items()}
    flags = [f"--column {role}={','.join(map(str, places))}" for role, places in roles.items()]
    return f"columns={python} ({' '.join(flags)})"


@dataclass
class Survey:
    """A sheet whose header has been found. The reader of a game gives its columns their `roles`."""

    sheet: Sheet
    header: Row
    header_row: int  # -1 if there is none
    first_row: int  # with cards or results
    columns: list[Column]
    is_data: Callable[[Row], bool]
    roles: dict[str, list[Column]] = field(default_factory=dict)
    skipped: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))

    @property
    def free(self) -> list[Column]:
        """The columns that have no role yet."""
        taken = {column for columns in self.roles.values() for column in columns}
        return [column for column in self.columns if column not in taken]

    def obey(self, given: Roles, known: Collection[str]) -> None:
        """Take the roles that the caller gave, each a name, a number from 1, a list or None."""
        for role, names in given.items():
            several = isinstance(names, Iterable) and not isinstance(names, str)
            chosen = names if several else [] if names is None else [names]
            self.roles[choice("a column's role", role, known)] = list(map(self._column, chosen))

    def _column(self, name: object) -> Column:
        for column in self.columns if not isinstance(name, Integral) else ():
            if column.name and tidy(column.name).split() == tidy(str(name)).split():
                return column
        if not tidy(str(name)).isdecimal():
            names = some(map(str, self.columns))
            raise self.refusal(f"there is no column {quoted(str(name))}; the columns are {names}")
        return self.columns[whole("a column's number", int(str(name)), 1, len(self.columns)) - 1]

    def assign(self, role: str, test: Callable[[Column], object], most: int | None = None) -> None:
        """Give a role that is still open to the free columns that pass a test, if any do."""
        if role not in self.roles and (found := list(filter(test, self.free))):
            self.roles[role] = found[:most]

    def places(self, role: str) -> list[int]:
        return [column.place for column in self.roles.get(role, [])]

    def refusal(self, cause: str) -> ValueError:
        return ValueError(f"{self.sheet.origin}: {cause}{self.sheet.doubt}")

    def walk(
        self, read: Callable[[Row], Content | None], skip_bad: bool
    ) -> Iterator[tuple[int, Row, Content | None]]:
        """Each row of play: its number, its cells (one in every column at least) and its content.

        `read` gives None for a row with nothing to see. A row that it cannot read is an error.
        """
        width = len(self.columns)
        with progress("rows", self.sheet.length) as bar:
            for number, cells in self.sheet.rows():
                if not number % STRIDE:
                    bar.update(STRIDE)
                if number == self.header_row:
                    continue
                row = cells if len(cells) >= width else [*cells, *[""] * (width - len(cells))]
                content, fault = None, None
                try:
                    if number > self.header_row and cells != self.header:
                        content = read(row if self.header else cells)
                except ValueError as error:
                    fault = error
                if content is None and (reason := self._aside(number, cells, fault is not None)):
                    self.skipped[reason].append(number)
                elif fault is None:
                    yield number, row, content
                elif skip_bad:
                    self.skipped["that could not be read"].append(number)
                else:
                    mend = "Mend the row, or leave out such rows with skip_bad=True (--skip-bad)"
                    raise self.refusal(f"row {number:,}: {fault}. {mend}")

    def _aside(self, number: int, row: Row, unreadable: bool) -> str:
        """Why a row with no content is not a round of play; empty if it is one."""
        texts = {place: tidy(cell) for place, cell in enumerate(row) if cell.strip()}
        if not texts:
            return EMPTY
        if number < self.header_row:
            return "above the header"
        if list(texts.values()) == [tidy(name) for name in self.header if name.strip()]:
            return "repeating the header"
        first, text = next(iter(texts.items()))
        strange = {place: _shape(cell) not in self._shapes[place] for place, cell in texts.items()}
        if _REMARK.match(text) and strange[first]:
            return "of remarks"
        if self.is_data(row):
            return ""
        if unreadable:
            is_prose = len(texts) == 1 and " " in text and not self.is_data(text.split())
            return "of remarks" if is_prose or number < self.first_row else ""
        labels = [place for place in texts if not is_blank(texts[place]) or place not in self._play]
        return "of remarks" if labels and all(map(strange.get, labels)) else ""

    @cached_property
    def _play(self) -> set[int]:
        """The columns of cards or results, where a dash is a hand that was not shown."""
        labels = ("round", "seat", "winner", "shoe")
        return {place for role in self.roles if role not in labels for place in self.places(role)}

    @cached_property
    def _shapes(self) -> dict[int, set[str]]:
        """What each column's cells look like in rows of play."""
        shapes = defaultdict(set)
        for row in filter(self.is_data, zip(*(c.cells for c in self.columns), strict=True)):
            for place, cell in enumerate(row):
                shapes[place].add(_shape(tidy(cell)))
        return shapes

    def reading(self, size: int, unit: str, layout: str, remarks: list[str]) -> Reading:
        unused = [column for column in self.free if column.name or "".join(column.cells).strip()]
        roles = self.roles | {"not used": unused}
        names = {role: list(map(str, columns)) for role, columns in roles.items() if columns}
        if self.header_row > 0:
            layout += f", under a header in row {self.header_row}"
        return Reading(self.sheet.origin, size, unit, layout, names, dict(self.skipped), remarks)


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", text)


def survey(
    sheet: Sheet,
    wanted: str,
    is_data: Callable[[Row], bool],
    is_header: Callable[[Row, Row], bool] = lambda row, below: False,
) -> Survey:
    """Find the first row of play, the header above it, and the columns.

    `is_header(row, below)` recognises a header whose names could pass for play.
    """
    head = list(islice(filled(sheet.rows()), 2 * SAMPLE))
    rows = [row for _, row in head]
    for first, (row, below) in enumerate(zip_longest(rows, rows[1:], fillvalue=())):
        if is_data(row) and not (_is_numbered(row) or is_header(row, below)):
            header_row, header = _header(head[:first], row)
            first_row, _ = head[first]
            columns = _columns(sheet, header, rows[first:][:SAMPLE], first_row)
            return Survey(sheet, header, header_row, first_row, columns, is_data)
    start = f"its first row is {quoted(' '.join(rows[0]))}" if rows else "it is empty"
    raise ValueError(f"{sheet.origin}: found no {wanted}; {start}{sheet.doubt}")


def _header(above: list[tuple[int, Row]], play: Row) -> tuple[int, Row]:
    """The last of the rows that name the most of the cells of play; (-1, []) if none does."""

    def names(row: Row) -> int:
        pairs = zip(row, play, strict=False)
        named = [(name, cell) for name, cell in pairs if name.strip() and not is_blank(cell)]
        if _is_numbered(row):
            return len(named)
        words = [(name, cell) for name, cell in named if re.search(r"[^\W\d]", name)]
        return sum(_shape(name) != _shape(cell) and not is_blank(name) for name, cell in words)

    number, row = max(reversed(above), key=lambda each: names(each[1]), default=(-1, []))
    needed = min(2, sum(not is_blank(cell) for cell in play))
    return (number, row) if names(row) >= needed else (-1, [])


def _is_numbered(row: Row) -> bool:
    """Whether cells such as c1, c2, c3 or 1, 2, 3, 4 count up, as only names would."""
    parts = [re.fullmatch(r"((?:[a-z]_?[01][ _]?)?[a-z]?_?)(\d+)", tidy(cell)) for cell in row]
    for stem, alike in groupby(filter(None, parts), key=lambda part: part[1]):
        numbers = [int(part[2]) for part in alike]
        counts_up = numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        return numbers[0] <= 1 and counts_up and len(numbers) >= (2 if stem else 4)
    return False


def _columns(sheet: Sheet, header: Row, sample: list[Row], first_row: int) -> list[Column]:
    """The columns of the sample, to which is added any row that is the first to fill one."""
    width = len(header)
    blank = list(range(width))
    for number, row in sheet.rows():
        if number < first_row or (len(row) <= width and not blank):
            continue
        if len(row) > MOST_COLUMNS:
            raise ValueError(f"row {number:,} is over the limit of {MOST_COLUMNS:,} cells")
        blank += range(width, len(row))
        width = max(width, len(row))
        used = {place for place in blank if place < len(row) and not is_blank(row[place])}
        if used and row != header:
            blank = [place for place in blank if place not in used]
            sample = sample if row in sample else [*sample, row]
    cells = zip_longest([""] * width, header, *sample, fillvalue="")
    return [
        Column(place, " ".join(name.split()), values)
        for place, (_, name, *values) in enumerate(cells)
    ]
