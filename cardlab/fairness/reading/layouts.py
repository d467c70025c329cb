"""Which columns of a showdown game's log hold the hands, the round, the seat and the winner."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from statistics import median

from cardlab._input.labels import tidy
from cardlab.fairness.reading import cells
from cardlab.fairness.reading.columns import Column, Survey, bare, counted, naming, some
from cardlab.fairness.reading.sheets import Row

MOST_SEATS = 52
ROLES = ("hands", "round", "seat", "winner")
ROUND = r"round|deal|game|hand|match|牌?局[数數次]?|[轮輪][数數次]?|回合|[场場]次|期[数數]?|[盘盤]"
TABLE = r"table|session|room|[桌台]子?|牌桌|房[间間]"
SEAT = r"seat|position|pos|座位?|位置"
PLAYER = r"player(?:name)?|user(?:name)?|name|玩家(?:名称|名稱)?|用[户戶]名?|姓名|[昵暱][称稱]"
WINNER = r"(?:is)?winners?(?:seat|name|player)?|winning(?:seat|player)|[赢贏]家|[胜勝]者"
WON = r"won|win|[输輸][赢贏]|[胜勝][负負]"  # beside each hand
_WHEN = r".*(?:date|day|time|日期|[时時][间間]).*"
_FOR_WINNERS = r".*(?:winn|best|[赢贏胜勝]|最大).*"
_NOT_A_HAND = r"deck.*|.*(?:burn|undealt|remaining|unused|stub|剩余|剩餘).*"
_CARD_WORD = r"cards?|c|第|牌|[张張]"


def worth(size: int, cell: str) -> float:
    """A cell's cards, if they are one, a hand or several hands. Just a hand counts for more."""
    held = cells.size(cells.cards, cell)
    return held + 0.5 if held == size else held if held == 1 or not held % size else 0


def has_cards(size: int, row: Row) -> bool:
    return sum(map(cells.apparent_cards, row)) >= min(size, 2)


def is_for_winners(column: Column) -> bool:
    return column.is_named(_FOR_WINNERS)


def _held(column: Column) -> float:
    """How many cards its cells usually hold; 0 if it is not a column of cards."""
    counts = list(filter(None, map(cells.apparent_cards, column.given)))
    usual = median(counts or [0])
    enough = 0.1 if usual > 1 else 0.5  # a stray word may read as one card, but hardly as a hand
    return usual if len(counts) >= enough * len(column.given) else 0


def seat_columns(found: Survey, size: int) -> list[list[int]]:
    """The places of each seat's columns. One group alone may hold a whole line of cards."""
    found.assign("winner", lambda column: column.is_named(WINNER) and not _held(column), most=1)
    if "hands" not in found.roles:
        found.roles["hands"] = _hand_columns(found, size)
    columns = found.roles["hands"]
    if not columns:
        raise found.refusal(f"no column holds hands; name them, as in {naming(hands=[2, 3])}")
    if size == 1 or len(columns) == 1 or max(map(_held, columns)) > 1:
        return [[column.place] for column in columns]
    if len(columns) % size:
        singles = f"{counted(len(columns), 'column')} of single cards ({some(map(str, columns))})"
        example = naming(hands=range(1, size + 1))
        raise found.refusal(f"{singles} do not make hands of {size}; name them, as in {example}")
    places = [column.place for column in columns]
    return _by_name(columns, size) or [places[at : at + size] for at in range(0, len(places), size)]


def _hand_columns(found: Survey, size: int) -> list[Column]:
    held = {column: _held(column) for column in found.free if not column.is_named(_NOT_A_HAND)}
    columns = [column for column in held if held[column] > 1 and size > 1]
    if not columns:  # a seat called S1 or a table called H2 reads as a card
        labels = f"{TABLE}|{SEAT}|round|deal|game"
        columns = [column for column in held if held[column] and not column.is_named(labels)]
    columns = [column for column in columns if not is_for_winners(column)] or columns
    columns = [column for column in columns if not _repeats_others(column, columns)]
    stems = {_stem(column) for column in columns if _stem(column) != bare(column.name)}
    never_shown = [column for column in held if not column.given and _stem(column) in stems]
    return sorted([*columns, *never_shown], key=lambda column: column.place)


def _stem(column: Column) -> str:
    return re.sub(r"\d+", "0", bare(column.name))


def _repeats_others(column: Column, columns: Sequence[Column]) -> bool:
    """Whether it always repeats one seat's hand or another's, as a column of winners does."""
    sources = set()
    for row, cell in enumerate(column.cells):
        alike = {other for other in columns if other.cells[row] == cell} - {column}
        if cell.strip() and len(alike) != 1:
            return False
        sources |= alike if cell.strip() else set()
    return len(sources) > 1 and _held(column) > 1


def _by_name(columns: Sequence[Column], size: int) -> list[list[int]]:
    """Columns whose names differ only in the number of the card, wherever they stand."""
    names = [re.findall(r"\d+|[^\W\d_]+", tidy(column.name)) for column in columns]
    for part in range(1, min(map(len, names))):
        if all(re.fullmatch(f".*(?:{_CARD_WORD})", name[part - 1]) for name in names):
            groups = defaultdict(list)
            for column, name in zip(columns, names, strict=True):
                groups[(*name[:part], *name[part + 1 :])].append(column.place)
            if all(len(places) == size for places in groups.values()):
                return list(groups.values())
    return []


def seat_names(found: Survey, groups: list[list[int]], seats: int) -> list[str]:
    """Each seat's name, from the header if that gives each its own, or else its number."""
    names = [_shared([found.columns[place].name for place in places]) for places in groups]
    if len(set(names) - {""}) == seats > 1:
        return names
    return [str(seat + 1) for seat in range(seats)]


def _shared(names: Sequence[str]) -> str:
    """What the names of one seat's columns have in common.

    >>> _shared(["p1_card1", "p1_card2"]), _shared(["card1 Ann", "card2 Ann"])
    ('p1', 'Ann')
    """
    card = rf"(?i)(?<![a-z])(?:{_CARD_WORD})[ _]?\d+[张張]?牌?"
    for numbering in ("^$", card, r"\d+$"):
        stem, *others = {re.sub(numbering, "", name).strip(" _-.") for name in names}
        if not others:
            return stem
    return ""


def is_hand_to_a_row(found: Survey, size: int) -> bool:
    """Whether rows must be gathered into deals. If so, the round and seat get their roles."""
    if sum(map(_held, found.roles["hands"])) > size:
        return False
    if "round" not in found.roles and any(map(_numbers_rounds, found.free)):
        found.assign("round", lambda column: _numbers_rounds(column) or column.is_named(TABLE))
    if "round" not in found.roles:
        _guess_round(found)
    if found.places("round"):
        found.assign("seat", lambda column: column.is_named(SEAT), most=1)
        found.assign("seat", lambda column: column.is_named(PLAYER), most=1)
        found.assign("seat", lambda column: _tells_seats(column, found.roles["round"][-1]), most=1)
    if found.places("seat"):
        found.assign("winner", lambda column: column.is_named(WON), most=1)
    return bool(found.places("round"))


def _numbers_rounds(column: Column) -> bool:
    """Under "game" may also stand the name of the game, and under "hand" a category."""
    number = r"^\W*[a-zA-Z]?[\d.]+$" if column.is_named("hand") else r"\d"
    return column.is_named(ROUND) and column.share(re.compile(number).search) >= 0.9


def _guess_round(found: Survey) -> None:
    """Without a name to go by, a round's column has runs, in which another counts off the seats."""
    for column in found.free:
        lengths = list(map(len, _runs(column)))
        if not (
            1 < len(lengths) < 2 * len(set(column.cells)) and 1 < median(lengths) <= MOST_SEATS
        ):
            continue
        seats = [other for other in found.free if _tells_seats(other, column)]
        if seats and (not found.header or any(s.is_named(f"{SEAT}|{PLAYER}") for s in seats)):
            found.roles["round"] = [column]
            return
        if seats or not column.is_named(_WHEN):
            example = naming(round=[column.place + 1])
            raise found.refusal(
                f"rows that agree in column {column} may be the hands of one deal. If they are, "
                f"say {example}; if each row is a deal, columns={{'round': None}} (--column round=)"
            )


def _runs(column: Column) -> list[list[int]]:
    rows = range(len(column.cells))
    return [list(run) for _, run in groupby(rows, key=lambda row: tidy(column.cells[row]))]


def _tells_seats(column: Column, rounds: Column) -> bool:
    """Whether its values differ within each round, and come back in other rounds."""
    runs = _runs(rounds)
    differ = all(len({column.cells[row] for row in run}) == len(run) for run in runs)
    commonest = max(Counter(column.cells).values())
    is_full = len(column.given) >= 0.9 * len(column.cells)
    return (
        differ and is_full and commonest >= max(2, len(runs) / 2) and len(runs) < len(column.cells)
    )
