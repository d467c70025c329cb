"""A log of a showdown game, as a row of hands for each deal."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._input.labels import tidy
from cardlab.fairness.reading import cells, layouts
from cardlab.fairness.reading.cells import HIDDEN
from cardlab.fairness.reading.columns import EMPTY, Reading, Roles, Survey, counted, naming, survey
from cardlab.fairness.reading.layouts import MOST_SEATS
from cardlab.fairness.reading.sheets import Log, Row, opened, quoted

MOST_DEALS = 5_000_000
MANY_EMPTY = 0.2  # the share of rows from which empty ones may be deals with nothing shown
NOBODY = -1


@dataclass(frozen=True)
class Deals:
    """Arrays have a row for each deal, and a column for each of its hands."""

    rows: Array  # of the log, at which each deal starts
    cards: Array  # [deal, hand, card]; HIDDEN throughout for a hand that was not shown
    seats: Array  # places in `names`, or NOBODY past a deal's last hand
    names: list[str]  # of the seats, as the log has them
    claims: Array  # what the winner's column says beside each hand, as places in `claimed`
    claimed: list[str]
    picked: bool  # the header or the empty rows suggest that even whole deals were shown by choice
    reading: Reading


class _Hands(NamedTuple):
    """Each hand of a log, in the order read."""

    rows: Array
    cards: Array
    deals: Array
    seats: Array
    claims: Array


def read_deals(log: Log, size: int, roles: Roles, encoding: str | None, skip_bad: bool) -> Deals:
    """Read hands of so many cards."""
    sheet = opened(log, encoding, partial(layouts.worth, size))
    found = survey(
        sheet, "cards with suits, such as As or 红桃10", partial(layouts.has_cards, size)
    )
    found.obey(roles, layouts.ROLES)
    groups = layouts.seat_columns(found, size)
    by_hand = len(groups) == 1 and layouts.is_hand_to_a_row(found, size)
    read = partial(_line, groups[0], size) if len(groups) == 1 else partial(_seats, groups, size)
    if len(groups[0]) == 1 and len(groups) > 1:
        read = partial(_cell_to_a_seat, [place for (place,) in groups], size)

    hands, names, claimed = _gathered(found, read, size, len(groups), by_hand, skip_bad)
    if not by_hand:
        names = layouts.seat_names(found, groups, int(hands.seats.max()) + 1)
    hidden = (hands.cards == HIDDEN).sum(axis=1)
    hands.cards[hidden > 0] = HIDDEN
    remarks = []
    if in_part := int(((hidden > 0) & (hidden < size)).sum()):
        remarks += [f"Counted as not shown: {counted(in_part, 'hand')} with a card missing."]

    position = pd.Series(hands.deals).groupby(hands.deals).cumcount().to_numpy()
    shape = int(hands.deals.max()) + 1, int(position.max()) + 1
    if shape[1] > MOST_SEATS:
        row = hands.rows[position.argmax()]
        raise found.refusal(f"row {row:,} is in a deal of over {MOST_SEATS} hands")

    def spread(values: Array, fill: int) -> Array:
        table = np.full((*shape, *values.shape[1:]), fill, values.dtype)
        table[hands.deals, position] = values
        return table

    rows = hands.rows[position == 0]
    picked = all(map(layouts.is_for_winners, found.roles["hands"]))
    if not by_hand and _has_many_holes(rows, found.skipped.get(EMPTY, [])):
        picked = True
        remarks += ["The empty rows were taken for deals in which nothing was shown."]
    layout = "a hand to a row" if by_hand else "a deal to a row"
    return Deals(
        rows=rows,
        cards=spread(hands.cards, HIDDEN),
        seats=spread(hands.seats, NOBODY),
        names=names,
        claims=spread(hands.claims, 0),
        claimed=claimed,
        picked=picked,
        reading=found.reading(shape[0], "deal", layout, remarks),
    )


def _has_many_holes(rows: Array, empty: list[int]) -> bool:
    """Whether empty rows lie among the deals too thickly and unevenly to be mere spacing."""
    holes = np.diff(np.searchsorted(empty, rows))
    return bool(holes.sum() >= MANY_EMPTY * (rows[-1] - rows[0]) and len(set(holes) - {0}) > 1)


def _gathered(
    found: Survey,
    read: Callable[[Row], bytes | None],
    size: int,
    width: int,
    by_hand: bool,
    skip_bad: bool,
) -> tuple[_Hands, list[str], list[str]]:
    """The hands, the different texts of the seat column, and those of the winner's column."""
    rounds, seats, claims = (_Texts(found.places(role)) for role in ("round", "seat", "winner"))
    in_use = [texts for texts in (rounds, seats, claims) if texts.places]
    numbers, lengths, cards = array("i"), array("i"), bytearray()
    face_down = bytes([HIDDEN]) * size * width
    for number, row, dealt in found.walk(read, skip_bad):
        dealt = dealt or face_down
        cards += dealt
        numbers.append(number)
        lengths.append(len(dealt))
        for texts in in_use:
            texts.codes.append(texts.known[texts.cell(row)])
        if len(rounds.known if by_hand else numbers) > MOST_DEALS:
            raise found.refusal(f"it is over the limit of {MOST_DEALS:,} deals; check it in parts")
    if not numbers:
        raise found.refusal("no row could be read")

    rows, per_row = np.array(numbers), np.array(lengths) // size
    claim_of_row, claimed = claims.tidied(len(rows))
    if by_hand and per_row.max() > 1:
        raise found.refusal(f"row {rows[per_row.argmax()]:,} has more than one hand for its seat")
    if by_hand:
        deals, seat_of_hand, names = _grouped(found, rows, rounds, seats)
    else:
        deals = np.arange(len(rows), dtype=np.int32).repeat(per_row)
        seat_of_hand, names = np.arange(len(deals)) - (per_row.cumsum() - per_row)[deals], []
    hands = _Hands(
        rows.repeat(per_row),
        np.frombuffer(cards, np.uint8).reshape(-1, size),
        deals,
        seat_of_hand.astype(np.int32),
        claim_of_row.repeat(per_row),
    )
    return hands, names, claimed


class _Texts:
    """What some columns say in each row, as a number for each different text."""

    def __init__(self, places: Sequence[int]) -> None:
        self.places = places
        self.cell = itemgetter(*places or [0])
        self.known: dict[str | tuple[str, ...], int] = defaultdict(count().__next__)
        self.codes = array("i")

    def tidied(self, length: int) -> tuple[Array, list[str]]:
        """The numbers and their texts, where texts that differ only in case or spacing are one."""
        if not self.places:
            return np.zeros(length, np.int32), [""]
        texts = [(text if isinstance(text, str) else " ".join(text)).strip() for text in self.known]
        merged, _ = pd.factorize(np.array(list(map(cells.whole_number, texts)), object))
        _, firsts = np.unique(merged, return_index=True)
        return merged.astype(np.int32)[np.array(self.codes)], [texts[first] for first in firsts]


def _grouped(
    found: Survey, rows: Array, rounds: _Texts, seats: _Texts
) -> tuple[Array, Array, list[str]]:
    """The deal and the seat of each row, and the seats' names in their natural order."""
    numbered, texts = rounds.tidied(len(rows))
    given = pd.Series(numbered).mask(np.array([not text for text in texts])[numbered])
    numbered = given.ffill().fillna(-1).to_numpy(int)  # a round may be named in its first row alone
    runs = np.append(0, np.diff(numbered) != 0).cumsum()
    if not seats.places:
        position = np.arange(len(rows)) - np.searchsorted(runs, runs)
        return runs, position, [str(seat + 1) for seat in range(position.max() + 1)]

    seat, names = seats.tidied(len(rows))
    order = sorted(range(len(names)), key=lambda code: _natural(names[code]))
    seat, names = np.argsort(order)[seat], [names[code] for code in order]
    for deals in (
        pd.factorize(numbered)[0],
        runs,
    ):  # rounds may be mixed up, or their numbers reused
        twice = pd.Series(deals * len(names) + seat).duplicated().to_numpy()
        if not twice.any():
            return deals, seat, names
    row, name = rows[twice.argmax()], quoted(names[seat[twice.argmax()]])
    example = naming(round=[1, 2], seat=[3])
    raise found.refusal(
        f"row {row:,} gives seat {name} a second hand in one round. Mend the row, or name the "
        f"columns that tell rounds and seats apart, as in {example}"
    )


def _natural(name: str) -> list[tuple[int, str]]:
    parts = re.findall(r"(\d{1,18})|(\D+)", tidy(name))
    return [(int(number or -1), word) for number, word in parts]


def _line(places: Sequence[int], size: int, row: Row) -> bytes | None:
    """Cards that split by the hand size, from one cell or several."""
    dealt = b"".join([cells.cards(row[place]) for place in places if place < len(row)])
    if len(dealt) % size and len(places) == size:
        return _hand(places, size, row)
    if len(dealt) % size:
        raise ValueError(f"{counted(len(dealt), 'card')} do not make hands of {size}")
    return dealt or None


def _cell_to_a_seat(places: Sequence[int], size: int, row: Row) -> bytes | None:
    """`_seats` for the commonest layout, in a third of the time."""
    hands = [cells.cards(row[place]) for place in places if place < len(row)]
    if set(map(len, hands)) == {size}:
        return b"".join(hands)
    return _seats([[place] for place in places], size, row)


def _seats(groups: Sequence[Sequence[int]], size: int, row: Row) -> bytes | None:
    """A hand for each group of cells. With no header, a short row is a smaller table."""
    dealt = b"".join([_hand(places, size, row) for places in groups if places[0] < len(row)])
    return None if len(set(dealt) - {HIDDEN}) == 0 else dealt


def _hand(places: Sequence[int], size: int, row: Row) -> bytes:
    """One seat's cards, with a face-down one for each empty cell."""
    parts = [cells.cards(row[place]) for place in places if place < len(row)]
    dealt = b"".join(parts)
    if len(dealt) == size:
        return dealt
    if not dealt or (len(parts) == size and max(map(len, parts)) == 1):
        return dealt.ljust(size, bytes([HIDDEN]))
    text = quoted(" ".join(row[place] for place in places if place < len(row)))
    raise ValueError(f"a hand has {counted(size, 'card')}, but {text} has {len(dealt)}")
