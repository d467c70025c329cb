"""A grid's header and columns, the columns that identify a deal, and an account of every row."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from statistics import median_low, mode
from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab._input.labels import choice, tidy
from cardlab.fairness.reading.cells import each, is_blank, kind, plain, quoted, size
from cardlab.fairness.reading.grids import Grid
from cardlab.fairness.reading.headings import says_only

SAMPLE = 300  # cells of a column, from which its role is worked out
MOST_DEALS, MOST_LISTED = 5_000_000, 8
_DATE = re.compile(r"(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?=$|[ T日])")


def counted(count: int, noun: str) -> str:
    """A `count` and its `noun`, such as "1 deal" or "2,000 deals"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: Iterable[object]) -> str:
    """A list of `names` that is cut short in the middle if it is long.

    >>> some("abc"), some("abcdefghijk")
    ('a, b, c', 'a, b, c, d, e, f, …, k')
    """
    every = list(map(str, names))
    cut = len(every) > MOST_LISTED
    return ", ".join([*every[: MOST_LISTED - 2], "…", every[-1]] if cut else every)


def natural(cell: str) -> str:
    """A key for a `cell` by which "seat 2" sorts before "seat 10"."""
    if cell.isascii() and cell.isdecimal():  # the common case, ten times as fast
        return cell.zfill(30)
    return re.sub(r"\d+", lambda number: number[0].zfill(30), plain(cell))


def runs(key: Array) -> Array:
    """A number for each row, from 0, that goes up wherever the `key` changes."""
    return np.append(0, key[1:] != key[:-1]).cumsum()


@dataclass(eq=False)
class Column:
    """One column: its `number` from 1, its heading and its `cells` of text."""

    number: int
    name: str
    cells: Array

    def __str__(self) -> str:
        return quoted(self.name) if self.name else str(self.number)

    @cached_property
    def sample(self) -> list[str]:
        """Its first cells that are not blank."""
        return list(islice((cell for cell in self.cells if cell and not is_blank(cell)), SAMPLE))

    def share(self, test: Callable[[str], object]) -> float:
        """The share of its sample that passes a `test`."""
        return sum(1 for cell in self.sample if test(cell)) / max(len(self.sample), 1)

    def usual(self, read: Callable[[str], bytes]) -> int:
        """How many cards or results `read` usually finds in a cell; 0 if most cannot be read."""
        return median_low([size(read, cell) for cell in self.sample] or [0])

    @cached_property
    def is_counter(self) -> bool:
        """Whether it has whole numbers that fill over half of their range, as amounts seldom do."""
        if self.share(lambda cell: plain(cell).isdecimal()) < 0.9:
            return False
        numbers = {float(text) for text in map(plain, set(self.cells)) if text.isdecimal()}
        return len(numbers) > max(1, (max(numbers) - min(numbers)) / 2)

    def ranked(self) -> Array:
        """Each cell's place in natural order. An empty one is as that above, a time as its day."""
        places, texts = pd.factorize(self.cells)
        days = (day[0] if (day := _DATE.match(text)) else text for text in texts)
        keys = np.array([natural(text) or None for text in days], object)
        ranks = pd.Series(pd.factorize(keys, sort=True)[0][places])
        return np.asarray(ranks.where(ranks >= 0).ffill().fillna(-1) + 1, int)


def naming(**roles: Iterable[Column]) -> str:
    """The argument that gives columns these `roles`, in Python and on the command line."""
    numbers = {role: [column.number for column in columns] for role, columns in roles.items()}
    python = {role: it[0] if len(it) == 1 else it or None for role, it in numbers.items()}
    flags = [f"--column {role}={','.join(map(str, it))}" for role, it in numbers.items()]
    return f"columns={python} ({' '.join(flags)})"


def coding(codes: Iterable[str], *meanings: str) -> str:
    """The argument that gives `codes` these `meanings`, in Python and on the command line."""
    python = dict(zip(sorted(map(int, codes)), meanings, strict=False))
    return f"codes={python} ({' '.join(f'--code {code}={it}' for code, it in python.items())})"


@dataclass(frozen=True)
class Reading:
    """How a log was read: its `size`, `layout`, `columns` by role and `skipped` rows by reason."""

    origin: str
    size: int
    unit: str
    layout: str
    columns: dict[str, list[str]] = field(default_factory=dict)
    skipped: dict[str, list[int]] = field(default_factory=dict)

    def __repr__(self) -> str:
        lines = [f"Read {counted(self.size, self.unit)} from {self.origin}, {self.layout}."]
        for role, names in self.columns.items():
            lines += [f"{role.capitalize()}: column{'s' * (len(names) > 1)} {some(names)}."]
        for reason, rows in self.skipped.items():
            lines += [f"Skipped {counted(len(rows), 'row')} {reason}: {some(rows)}."]
        return "\n".join(lines)


class Survey:
    """The rows of play in a `grid`, as `columns` to which the reader of a game gives `roles`.

    `play` has the kinds of cell that the game's logs hold. What has been read from each row is put
    in `frame`, which keeps step with the columns as rows are dropped or sorted.
    """

    def __init__(self, grid: Grid, play: set[str], skip_bad: bool):
        self.origin, self.skip_bad = grid.origin, skip_bad
        filled = (grid.cells != "").sum(axis=1)
        if not filled.any():
            raise self.refusal("it is empty")
        header, start, playing = _top(grid.cells, np.flatnonzero(filled)[:SAMPLE], play)
        names = [""] * grid.cells.shape[1] if header is None else grid.cells[header]
        self.columns = [
            Column(number, " ".join(name.split()), cells)
            for number, (name, cells) in enumerate(zip(names, grid.cells.T, strict=True), start=1)
        ]
        self.roles: dict[str, list[Column]] = {}
        self.given: set[str] = set()  # the roles that the caller gave
        place, top = np.arange(len(filled)), start if header is None else header
        widths = np.where((filled > 0) & (header is None), grid.widths, len(names))
        self.frame = pd.DataFrame({"row": place + grid.first, "width": widths})
        reasons = {
            "with nothing in": (filled == 0) & ~_hidden_deals(filled, self.columns),
            "above the log": place < top,
            "": place == header,
            "repeating the header": (grid.cells == names).all(axis=1) & (filled > 0),
            "of remarks": _remarks(grid.cells, filled, playing, play),
        }
        self.skipped: dict[str, list[int]] = {}
        for reason, rows in reasons.items():
            self.drop(rows[self.frame.index], reason)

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

        def labels(meaning: str, column: Column) -> bool:
            """Under "hand" may also stand cards, or a category such as "niu 7"."""
            label = r"(?:round |deal |game )?\S*\d\S*" if meaning == "round" else ".*"
            return (
                says_only(column.name, meaning)
                and column.share(lambda cell: re.fullmatch(label, plain(cell))) > 0.9
                and column.share(lambda cell: cell[1:] and kind(cell) in ("cards", "results")) < 0.5
            )

        self.assign("round", partial(labels, "round"))
        self.assign("shoe", partial(labels, "shoe"))
        if "round" not in self.given:
            self.assign("table", lambda c: labels("table", c) or c.share(_DATE.match) > 0.9)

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

    def assign(self, role: str, test: Callable[[Column], object], most: int | None = None) -> None:
        """Give a `role` that is still open to the free columns that pass a `test`, up to `most`."""
        if role not in self.roles and (found := list(filter(test, self.free))):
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

    def _keep(self, rows: Array) -> None:
        self.frame = self.frame.iloc[rows].copy()
        for column in self.columns:
            column.cells = column.cells[rows]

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
        is_error = ValueError.__instancecheck__
        bad = np.array([np.fromiter(map(is_error, it), bool) for it in values.values()])
        unread = np.asarray(bad.any(axis=0))
        if unread.all() or (unread.any() and not self.skip_bad):
            at, place = np.argwhere(bad.T)[0]
            skip = ". Mend the row, or leave out such rows with skip_bad=True (--skip-bad)"
            cause = f"row {self.frame['row'].iloc[at]:,}: {[*values.values()][place][at]}"
            raise self.refusal(cause + ("" if unread.all() else skip))
        self.drop(unread, "that could not be read")
        return {column: it[~unread] for column, it in values.items()}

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

        def is_unique(columns: list[Column]) -> bool:
            return bool((self.copies(columns) == self.copies([*columns, *play])).all())

        counters = [c for c in self.free if c.is_counter and len(set(c.sample)) > 14]
        counters.sort(key=lambda column: (np.diff(column.ranked()) > 0).all())  # a new index last
        if "round" not in self.roles:
            self.roles["round"] = [c for c in counters if is_unique([*self.identity, c])][:1]
        is_numbered = bool(self["round"]) and is_unique(self.identity)
        if is_numbered or (self["round"] and has_cards):
            self.drop(self.copies([*self.identity, *play]), "exported twice")
        self.frame["in_order"] = is_numbered or not any(map(_is_sorted, play))
        self._keep(self.key(self.identity if is_numbered else self["table"]).argsort(kind="stable"))

    def reading(self, size: int, unit: str, layout: str) -> Reading:
        """The account of a log of that `size`, `unit` and `layout`."""
        roles = {
            "date or table" if r == "table" else r.replace("_", " "): self[r] for r in self.roles
        }
        roles["not used"] = [column for column in self.free if column.name or column.sample]
        names = {role: list(map(str, columns)) for role, columns in roles.items() if columns}
        (header,) = self.skipped.pop("", [0])
        layout += f", under a header in row {header}" if header else ""
        return Reading(self.origin, size, unit, layout, names, self.skipped)


def _is_sorted(column: Column) -> bool:
    """Whether equal names, or cards that start with the same sign, all stand together."""
    is_cards = column.share(lambda cell: kind(cell) in ("cards", "ranks")) > 0.5
    starts, _ = pd.factorize(column.cells.astype("U1") if is_cards else column.cells)
    return len(starts) >= 20 and bool(0 < starts.max() == runs(starts)[-1] < len(starts) / 2)


def _or_error(read: Callable[[str], Any], cell: str) -> Any:
    try:
        return read(cell)
    except ValueError as error:
        return ValueError(str(error))


def _top(cells: Array, head: Array, play: set[str]) -> tuple[int | None, int, Array]:
    """The places of the header, if any, and of the first row of play, and which columns hold play.

    A row of play has, in some column of play, the kind of cell that the column usually has. The
    header is the row above it that names the most of those columns.
    """
    kinds = each(kind, cells[head].ravel()).reshape(len(head), -1)
    usual = np.array([mode([*filter(None, column[::-1])] or [""]) for column in kinds.T], object)
    playing = np.isin(usual, list(play) if play & set(usual) else ["number"])
    numbering = r"\b([a-z])1,\1[2]\b|^\D*(0,1,2,3|1,2,3,4)\b"  # c1,c2 are not clubs
    is_numbered = np.array([bool(re.search(numbering, tidy(",".join(r)))) for r in cells[head]])
    start = ((kinds == usual)[:, playing].any(axis=1) & ~is_numbered).argmax()
    named = kinds[:start] != ""
    scores = named[:, playing].sum(axis=1) + named.mean(axis=1) / 2
    needed = np.clip((kinds[start, playing] != "").sum(), 1, 2)
    return head[scores.argmax()] if (scores >= needed).any() else None, head[start], playing


def _hidden_deals(filled: Array, columns: list[Column]) -> Array:
    """Which empty rows may be deals with nothing shown: many and uneven, with no round numbers."""
    between = (filled.cumsum() > 0) & (filled[::-1].cumsum()[::-1] > 0)
    empty = np.flatnonzero(between & (filled == 0))
    is_spacing = len(empty) < max(10, len(filled) / 20) or len(set(np.diff(empty))) <= 2
    return np.asarray(between & (not is_spacing and not any(c.is_counter for c in columns)))


def _remarks(cells: Array, filled: Array, playing: Array, play: set[str]) -> Array:
    """Which rows start as a comment or a total does, or are only a few words."""
    places = (cells != "").argmax(axis=1)
    firsts = cells[np.arange(len(cells)), places]
    opening = re.compile(
        r"(?i)#(?!\d+$|n/a)|//|```|:?[-=]{3}|(grand )?totals?\b|sum\b|[合总總小][计計]"
    )
    found = each(opening.match, firsts, bool)
    for row in np.flatnonzero((filled == 1) & each(re.compile(r"\D+").fullmatch, firsts, bool)):
        found[row] |= kind(firsts[row]) not in play and (
            not playing[places[row]] or (" " in firsts[row] and kind(firsts[row]) == "text")
        )
    for row in np.flatnonzero(found):
        found[row] = firsts[row][0] in "#/" or not play & set(map(kind, cells[row]))
    return found
