"""A log of baccarat, as arrays with a row for each round."""

import re
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple, TypeAlias

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.fairness.reading import cells
from cardlab.fairness.reading.cells import HIDDEN
from cardlab.fairness.reading.columns import (
    Column,
    Reading,
    Roles,
    Survey,
    bare,
    naming,
    some,
    survey,
)
from cardlab.fairness.reading.deals import MOST_DEALS
from cardlab.fairness.reading.sheets import Log, Row, opened, quoted

_TOTALS, _PAIRS = ("player total", "banker total"), ("player pair", "banker pair")
ROLES = ("result", "player", "banker", "cards", *_TOTALS, *_PAIRS, "shoe")
ROOM = 4  # for one side's cards: one more than it can have, so that too many shows
UNKNOWN = 255  # a result or a total
ENOUGH, CONVINCING = 20, 0.9  # rounds, and the share of them drawn rightly, to tell sides apart

_SIDES = {"player": "(?:player|punto|p|[闲閒閑]家?)", "banker": "(?:banker|banco|bank|b|[庄莊]家?)"}
_CARD = r"(?:s|cards?|c|hand|手?牌面?|[补補]牌|第.[张張]牌?|first|second|third|\d(?:st|nd|rd)?)*"
_TOTAL = r"(?:hand|final)?(?:total|score|points?|pts|value|sum|[点點][数數]?)"
_RESULT = r".*(?:result|winner|outcome|[结結]果|[赛賽]果|[赢贏]家|[胜勝][负負方]|[开開][奖獎]).*"
_GUESS = r".*(?:bet|wager|stake|pick|guess|predict|prev|last|注|押|[预預][测測]).*"
_SHOE = r"shoe|boot|牌?靴[数數次]?"

Sides: TypeAlias = tuple[bytes, bytes]  # Player's cards and Banker's
Fault: TypeAlias = Callable[[bytes, bytes], str]  # what is wrong with a round's draws, if anything


@dataclass(frozen=True)
class Rounds:
    rows: Array  # of the log
    shoes: Array  # a number that changes with the shoe
    has_shoes: bool
    results: Array  # places in WINNERS, or UNKNOWN
    cards: Array  # [round, Player or Banker, ROOM], filled out with HIDDEN
    totals: Array  # [round, Player or Banker] as the log gives them, or UNKNOWN
    pairs: Array  # likewise: 1 for a pair, and 0 for none
    reading: Reading


class _Entry(NamedTuple):
    """What one row says."""

    results: bytes
    sides: Sides
    figures: bytes  # the two totals, then the two pairs


def read_rounds(
    log: Log, fault: Fault, roles: Roles, encoding: str | None, skip_bad: bool
) -> Rounds:
    wanted = "baccarat results (B, P, T or 庄, 闲, 和) or cards"
    found = survey(opened(log, encoding, _worth), wanted, _is_data, _is_header)
    found.obey({re.sub("[_-]", " ", str(role)): names for role, names in roles.items()}, ROLES)
    _find_named(found)
    _find_results(found)
    remarks = _find_cards(found, fault)
    if not (found.places("player") or found.places("cards")):
        for side, name in _SIDES.items():
            found.assign(f"{side} pair", _named_with(f"{name}(?:pair|[对對]子?)", _is_mark), most=1)
    if not any(map(found.places, ("result", "player", "cards", "player total"))):
        example = f"{naming(result=[2])} or {naming(player=[1, 2, 3], banker=[4, 5, 6])}"
        raise found.refusal(f"no column holds results or cards; name them, as in {example}")
    _refuse_ranks_from_zero(found)
    results = found.roles.get("result", [])
    by_shoe = len(results) > 1 or any(_usual(cells.results, column) > 1 for column in results)
    by_column = len(results) > 1 and all(column.is_named(rf"(?:{_SHOE})\d+") for column in results)
    if by_shoe:
        found.roles = {role: found.roles.get(role, []) for role in ("result", "shoe")}

    rows, shoes, outcomes, cards, figures = _gathered(found, fault, by_shoe, by_column, skip_bad)
    order = np.argsort(shoes, kind="stable")
    layout = f"a {'shoe' if by_shoe else 'round'} to a {'column' if by_column else 'row'}"
    return Rounds(
        rows=rows[order],
        shoes=shoes[order],
        has_shoes=bool(found.places("shoe")),
        results=outcomes[order],
        cards=cards[order],
        totals=figures[order, :2],
        pairs=figures[order, 2:],
        reading=found.reading(len(rows), "round", layout, remarks),
    )


def _gathered(
    found: Survey, fault: Fault, by_shoe: bool, by_column: bool, skip_bad: bool
) -> tuple[Array, ...]:
    """Each round's row, shoe, result, cards and figures."""
    places = {role: found.places(role) for role in ROLES}
    sides_of = _sides_reader(places, fault)
    readers = zip((*_TOTALS, *_PAIRS), (_total, _total, _pair, _pair), strict=True)
    given = [(at, read, places[role][0]) for at, (role, read) in enumerate(readers) if places[role]]

    def read(row: Row) -> _Entry | None:
        results = _joined(cells.results, places["result"], row)
        if len(results) > 1 and not by_shoe:
            text = quoted(row[places["result"][0]])
            raise ValueError(f"{text} is {len(results)} results, where other rows have one")
        figures = bytearray([UNKNOWN] * 4)
        for at, figure, place in given:
            figures[at] = figure(row[place] if place < len(row) else "")
        entry = _Entry(results, sides_of(row), bytes(figures))
        return entry if results or all(entry.sides) or UNKNOWN not in figures[:2] else None

    numbers, shoes = array("i"), array("i")
    results, cards, figures = bytearray(), bytearray(), bytearray()
    shoe, shoe_name = 0, ""
    for number, row, entry in found.walk(read, skip_bad):
        if entry is None:
            found.skipped["with no result"].append(number)
            continue
        name = "".join([cells.whole_number(row[place]) for place in places["shoe"]]) or shoe_name
        if name != shoe_name or (by_shoe and not name):
            shoe, shoe_name = shoe + 1, name
        count = len(entry.results) or 1
        if by_column:
            shoes.extend(place for place in places["result"] for _ in cells.results(row[place]))
        else:
            shoes.extend([shoe] * count)
        numbers.extend([number] * count)
        results += entry.results or bytes([UNKNOWN])
        figures += entry.figures * count
        cards += _padded(*entry.sides) * count
        if len(numbers) > MOST_DEALS:
            raise found.refusal(f"it is over the limit of {MOST_DEALS:,} rounds; check it in parts")
    if not numbers:
        raise found.refusal("no row has a result, or the cards of both sides")
    return (
        np.array(numbers),
        np.array(shoes),
        np.array(results),
        np.array(cards).reshape(-1, 2, ROOM),
        np.array(figures).reshape(-1, 4),
    )


def _padded(player: bytes, banker: bytes) -> bytes:
    hidden = bytes([HIDDEN])
    return player[:ROOM].ljust(ROOM, hidden) + banker[:ROOM].ljust(ROOM, hidden)


def _joined(read: Callable[[str], bytes], places: Sequence[int], row: Row) -> bytes:
    return b"".join([read(row[place]) for place in places if place < len(row)])


@lru_cache(64)
def _total(cell: str) -> int:
    if cells.is_blank(cell):
        return UNKNOWN
    if not _is_total(cell):
        raise ValueError(f"a total is from 0 to 9, not {quoted(cell)}")
    return int(cells.whole_number(cell))


@lru_cache(64)
def _pair(cell: str) -> int:
    """A scoreboard marks the pairs, and leaves the other rounds empty."""
    if not _is_mark(cell):
        raise ValueError(f"mark a pair with yes or no, 1 or 0, not {quoted(cell)}")
    return int(bool(cells.YES.fullmatch(cells.whole_number(cell))))


def _is_mark(cell: str) -> bool:
    text = cells.whole_number(cell)
    return text in ("", "-") or bool(cells.YES.fullmatch(text) or cells.NO.fullmatch(text))


def _is_total(cell: str) -> bool:
    return bool(re.fullmatch("[0-9]", cells.whole_number(cell)))


def _sides_reader(places: dict[str, list[int]], fault: Fault) -> Callable[[Row], Sides]:
    def side(name: str, row: Row) -> bytes:
        parts = [cells.ranks(row[place]) for place in places[name] if place < len(row)]
        if b"" in parts and any(parts[parts.index(b"") :]):
            raise ValueError(f"one of {name.title()}'s cards is missing")
        return b"".join(parts)

    def apart(row: Row) -> Sides:
        return side("player", row), side("banker", row)

    def as_dealt(row: Row) -> Sides:
        """Two cards each, in turn. A fifth alone is Player's if the rules allow, or Banker's."""
        dealt = _joined(cells.ranks, places["cards"], row)
        sides = dealt[0:5:2], dealt[1:4:2] + dealt[5:]
        bankers = dealt[0:4:2], dealt[1:4:2] + dealt[4:]
        return bankers if len(dealt) == 5 and fault(*sides) and not fault(*bankers) else sides

    return as_dealt if places.get("cards") else apart


def _worth(cell: str) -> float:
    """A cell's results or cards, or more for a name that only a header would have."""
    if results := cells.size(cells.results, cell):
        return results + 1 / results
    if any(_names_side(side, cell) for side in _SIDES):
        return 2
    held = cells.size(cells.ranks, cell[:100])
    return held + 0.5 if held in (2, 3) else held if held <= 6 else 0


def _names_side(side: str, name: str) -> bool:
    return bool(re.fullmatch(f"{_SIDES[side]}(?:{_CARD}|{_TOTAL})", bare(name[:100])))


def _is_data(row: Row) -> bool:
    held = [cells.size(cells.ranks, cell) for cell in row]
    return (
        any(map(cells.apparent_results, row))
        or sum(n for n in held if n <= 6) >= 4
        or (len(row) == 2 and all(map(_is_total, row)))
    )


def _is_header(row: Row, below: Row) -> bool:
    """Whether "Player" and "Banker" head columns of something else, and are not results."""
    results = [place for place, cell in enumerate(row) if cells.size(cells.results, cell)]
    under = [below[place] for place in results if place < len(below)]
    has_both = all(any(_names_side(side, cell) for cell in row) for side in _SIDES)
    no_results_under = not any(cells.size(cells.results, cell) for cell in under)
    names_result = any(re.fullmatch(_RESULT, bare(cell[:100])) for cell in row)
    return has_both and (names_result or (no_results_under and _is_data(below)))


def _usual(read: Callable[[str], bytes], column: Column) -> float:
    """How many cards or results its cells usually hold; 0 if most cannot be read."""
    return median([cells.size(read, cell) for cell in column.given] or [0])


def _find_named(found: Survey) -> None:
    found.assign("shoe", lambda c: c.is_named(_SHOE) and not _usual(cells.results, c))
    for side, name in _SIDES.items():
        found.assign(f"{side} total", _named_with(f"{name}{_TOTAL}", _is_total), most=1)
        if side not in found.roles and (columns := _cards_named(found, name)):
            found.roles[side] = columns
        found.assign(f"{side} total", _named_with(name, _is_total), most=1)
    if not all(found.places(f"{side} total") for side in _SIDES):  # one alone says nothing
        found.roles |= {f"{side} total": [] for side in _SIDES}
    if len(lacking := [side for side in _SIDES if not found.places(side)]) == 1:
        example = naming(player=[1], banker=[2])
        raise found.refusal(f"no column has {lacking[0].title()}'s cards; say {example}")


def _cards_named(found: Survey, side: str) -> list[Column]:
    """A side's cards, first to third. Under its bare name may stand its total, or a bet."""
    named = [column for column in found.free if column.is_named(f"{side}{_CARD}")]
    hands = [column for column in named if _usual(cells.ranks, column) > 1]
    singles = [column for column in named if column not in hands and not column.is_named(side)]
    if not hands and len([column for column in singles if _usual(cells.ranks, column)]) < 2:
        return []
    return [*hands, *sorted(singles, key=_which_card)]


def _which_card(column: Column) -> int:
    ordinals = ("1|first|一", "2|second|二", "3|third|三|[补補]")
    return next((n for n, word in enumerate(ordinals) if re.search(word, bare(column.name))), 0)


def _named_with(pattern: str, test: Callable[[str], bool]) -> Callable[[Column], bool]:
    return lambda column: column.is_named(pattern) and column.share(test) >= 0.8


def _find_results(found: Survey) -> None:
    if "result" in found.roles:
        return
    columns = [column for column in found.free if column.share(cells.apparent_results) >= 0.5]
    columns = [column for column in columns if not column.is_named(_GUESS)]
    columns = [column for column in columns if column.is_named(_RESULT)] or columns
    stems = {re.sub(r"\d+", "", bare(column.name)) for column in columns}
    is_series = len(stems) <= 2 and (len(columns) > 3 or len(found.columns[0].cells) == 1)
    if len(columns) > 1 and not is_series and not (found.header and len(stems) == 1):
        raise found.refusal(
            f"columns {some(map(str, columns))} all hold results. Name the one to check, as in "
            f"{naming(result=[columns[-1].place + 1])}, or all of them if a row is a shoe"
        )
    if len(columns) > 1:  # a misprint must not lose a shoe one of its results
        between = range(columns[0].place, columns[-1].place + 1)
        columns = [column for column in found.free if column.place in between]
    found.roles["result"] = columns


def _find_cards(found: Survey, fault: Fault) -> list[str]:
    """Find cards in columns whose names do not say whose they are, and say what was assumed."""
    if {"player", "banker", "cards"} & found.roles.keys() or len(found.places("result")) > 1:
        return []
    columns = [c for c in found.free if c.share(_has_ranks) >= 0.8 and not _counts_up(c)]
    if found.header:
        named = [column for column in columns if column.is_named(rf"(?:dealt|\d*){_CARD}\d*")]
        columns = named if named or found.places("result") else columns
    whole = [column for column in columns if _usual(cells.ranks, column) >= 4]
    hands = [column for column in columns if 2 <= _usual(cells.ranks, column) <= 3]
    if len(whole) == 1 and len(hands) != 2:
        options = [{"cards": whole}]
    elif len(hands) == 2:
        options = [{"player": hands[:1], "banker": hands[1:]}]
        options += [{"player": hands[1:], "banker": hands[:1]}]
    elif 4 <= len(columns) <= 6:
        first, last = columns[: len(columns) // 2], columns[len(columns) // 2 :]
        options = [{"cards": columns}, {"player": first, "banker": last}]
        options += [{"player": last, "banker": first}]
    else:
        return []

    sample = list(zip(*(column.cells for column in found.columns), strict=True))
    shares = [_share_drawn_rightly(option, sample, fault) for option in options]
    best = shares.index(max(shares))
    if len(hands) == 2 and (len(sample) < ENOUGH or shares[best] < CONVINCING):
        best = 0
    elif len(options) > 1 and shares[best] < CONVINCING:
        example = naming(player=[1, 2, 3], banker=[4, 5, 6])
        raise found.refusal(
            f"columns {some(map(str, columns))} look like cards, but nothing says whose. Say "
            f"{example}, or leave them out with columns={{'cards': None}} (--column cards=)"
        )
    found.roles |= options[best]
    if "cards" in found.roles:
        return ["The cards were taken to be in the order dealt."]
    return [
        "No header says whose cards are whose; Player's and Banker's were taken to be as above."
    ]


def _refuse_ranks_from_zero(found: Survey) -> None:
    """Values have a 0 and ranks an 11 to 13. Cards with both are numbered in some other way."""
    columns = [c for role in ("player", "banker", "cards") for c in found.roles.get(role, [])]
    text = " ".join(cells.whole_number(cell) for column in columns for cell in column.given)
    if re.search(r"\b0\b", text) and (high := re.search(r"\b1[1-4]\b", text)):
        raise found.refusal(
            f"the cards include both 0 and {high[0]}; write values (0 to 9) or ranks (1 to 13)"
        )


def _has_ranks(cell: str) -> bool:
    return 0 < cells.size(cells.ranks, cell) <= 6


def _counts_up(column: Column) -> bool:
    numbers = [int(text) for text in map(cells.whole_number, column.given) if text.isdecimal()]
    return len(numbers) > 2 and all(after == before + 1 for before, after in pairwise(numbers))


def _share_drawn_rightly(
    option: dict[str, list[Column]], sample: Sequence[Row], fault: Fault
) -> float:
    places = {role: [column.place for column in columns] for role, columns in option.items()}
    sides_of = _sides_reader(places, fault)
    right = []
    for row in sample:
        try:
            sides = sides_of(row)
        except ValueError:
            continue
        right += [not fault(*sides)] if any(sides) else []
    return sum(right) / max(len(right), 1)
