"""Which columns of a showdown's log hold the hands, and the cards in each row."""

import re
from collections import Counter, defaultdict
from functools import partial, reduce
from operator import add

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._input.cards import SUIT_NAMES
from cardlab.fairness.reading import cells
from cardlab.fairness.reading.cells import FACE_DOWN, each, plain
from cardlab.fairness.reading.columns import SAMPLE, Column, naming
from cardlab.fairness.reading.headings import says
from cardlab.fairness.reading.survey import Survey
from cardlab.fairness.wording import coding, counted, some

SUIT_CODES = set("01234")
NAME = re.compile("(?i)name|[名昵暱]")
# What a heading may add to its seat's name: nothing, "card 2", or a last number
CARD_NUMBERS = ("^$", r"(?i)(?<![a-z])(?:cards?|c|第|牌)[ _]?\d+[张張]?牌?", r"\d+$")


def held(column: Column) -> int:
    """How many cards a `column`'s cells usually hold. A stray word may read as one, but not two."""
    counts = Counter(cells.size(cells.cards, cell) for cell in column.sample)
    if counts[1] > len(column.sample) / 2:
        return 1
    return next((count for count, _ in counts.most_common() if count > 1), 0)


def find(found: Survey, size: int, codes: dict[str, str]) -> dict[str, list[Column]]:
    """Each seat's columns, by its name. One column alone may hold a whole line of cards.

    `size` is that of a hand, and `codes` may stand for suits.
    """
    if not any(map(held, found.columns)):
        _join_ranks_and_suits(found, codes)
    if "hands" not in found.roles:
        found.roles["hands"] = _hand_columns(found, size)
    if not (columns := found["hands"]):
        if misprinted := [column for column in found.free if column.holds_hands]:
            found.read({misprinted[0]: cells.cards})
        raise found.refusal("no column holds cards with suits, such as As Kd 7c or 红桃10")
    width = size if max(map(held, columns)) == 1 else 1
    if spare := len(columns) % width:
        singles = f"{counted(len(columns), 'column')} of single cards ({some(columns)})"
        advice = f". Name those that do, as in {naming(hands=columns[spare:])}"
        cause = f"{singles} cannot make hands of {size}"
        raise found.refusal(cause + advice if len(columns) > size else cause)
    for numbering in CARD_NUMBERS:
        named = defaultdict(list)
        for column in columns:
            named[re.sub(numbering, "", column.name).strip(" _-.")].append(column)
        if len(named) > 1 and all(name and len(its) == width for name, its in named.items()):
            return named
    return {str(at // width + 1): columns[at : at + width] for at in range(0, len(columns), width)}


def are_places(found: Survey) -> bool:
    """Whether the hands are headed by how they finished, as winner and loser, and not by seat."""
    return all(says(column.name, "winner", "place") for column in found["hands"])


def players(found: Survey, seats: list[str]) -> list[Column]:
    """A column with the players' names for each of the `seats`, if there plainly is one.

    Such columns differ within a row, and share their names unless their headings explain them.
    They go with the seats by the numbers in their headings, or else from the left.
    """
    named = [
        column
        for column in [*found.free, *found["winner"]]
        if column.is_names
        and says(column.name, "winner", "place") == are_places(found)
        and not (says(column.name, "bank", "not winner") or set(column.sample) & set(seats))
    ]
    pool = Counter(name for column in named for name in set(column.sample))
    headed = named if are_places(found) else [c for c in named if NAME.search(c.name)]
    columns = [c for c in named if c in headed or any(pool[name] > 1 for name in c.sample)]
    rows = zip(*(column.cells[:SAMPLE] for column in columns), strict=True)
    repeats = [len({*row} - {""}) < len(row) - row.count("") for row in rows]
    if not 1 < len(columns) == len(seats) or np.mean(repeats) > 0.05:
        return []
    columns.sort(key=lambda column: (_number_in(column.name), column.number))
    by_seat = dict(zip(sorted(seats, key=_number_in), columns, strict=True))
    return [by_seat[seat] for seat in seats]


def _number_in(heading: str) -> list[int]:
    return list(map(int, re.findall(r"\d{1,9}", heading)[:1]))


def dealt(found: Survey, seats: dict[str, list[Column]], size: int) -> Array:
    """Each row's cards, as bytes, from these `seats` in turn. A short row is a smaller table."""
    first, *others = found["hands"]
    usual = size if others else size * max(1, held(first) // size)

    def line(cell: str) -> bytes:
        cards = cells.cards(cell) or FACE_DOWN * usual
        if len(cards) % size:
            raise ValueError(f"{counted(len(cards), 'card')} do not make hands of {size}")
        return cards

    in_a_cell = size * len(seats) // len(found["hands"])
    reader = line if usual > size else partial(cells.hand, in_a_cell)
    values = found.read(dict.fromkeys(found["hands"], reader))
    widths = np.maximum(found.frame["width"].to_numpy(), first.number)
    hands = (
        np.where(widths >= columns[0].number, reduce(add, map(values.__getitem__, columns)), b"")
        for columns in seats.values()
    )
    return np.asarray(reduce(add, hands))


def _hand_columns(found: Survey, size: int) -> list[Column]:
    """Every column of hands, or else a line of cards, or else every column of single cards."""
    counts = {column: held(column) for column in found.free}
    whole = [column for column, count in counts.items() if count and not count % size]
    hands = [column for column in whole if counts[column] == size]
    echoes = [column for column in hands if _repeats_others(column, hands)]
    copies = [column for column in echoes if says(column.name, "winner")] or echoes[-1:]
    hands = [column for column in hands if column not in copies]
    if len(whole) > 1 and hands != whole:
        raise found.refusal(
            f"columns {some(whole)} hold cards, but some may be the deck or a copy of a hand. Name "
            f"the seats' hands, as in {naming(hands=hands or whole[:1])}"
        )
    if hands:
        return [column for column in counts if column in hands or _always_folds(column)]
    return whole or [column for column, count in counts.items() if count]


def _always_folds(column: Column) -> bool:
    return not column.sample and bool(re.match(cells.FOLDED, plain(column.cells[0])))


def _repeats_others(column: Column, hands: list[Column]) -> bool:
    """Whether a column's hands nearly always stand in another of these `hands` too."""
    head = column.cells[:SAMPLE]
    again = np.sum([other.cells[:SAMPLE] == head for other in hands], axis=0) > 1
    shown = ~each(cells.is_blank, head, bool)
    return bool(shown.sum() >= 5 and again[shown].mean() > 0.9)


def _join_ranks_and_suits(found: Survey, codes: dict[str, str]) -> None:
    """Put each column of suits into the column of ranks beside it."""
    known = {*SUIT_NAMES, *codes}
    varied = [column for column in found.free if len(set(column.sample)) > 2]
    suits = [c for c in varied if c.share(lambda cell: plain(cell) in known | SUIT_CODES) > 0.9]
    others = [column for column in varied if column not in suits]
    ranks = [column for column in others if column.share(partial(cells.size, cells.ranks)) > 0.9]
    if not suits or len(ranks) != len(suits):
        return
    if numbers := {plain(cell) for column in suits for cell in column.sample} & SUIT_CODES - known:
        example = coding(numbers, "spades", "hearts", "clubs", "diamonds")
        cause = f"columns {some(suits)} have suits as numbers"
        raise found.refusal(f"{cause}. Say which, as in {example}")
    found.refuse_ranks_from_zero(ranks)
    for rank, suit in zip(ranks, suits, strict=True):
        names = each(lambda cell: codes.get(plain(cell), cell), suit.cells)
        rank.cells = each(plain, rank.cells) + " " + names
        del rank.sample
    found.roles["suits"] = suits
