"""A log of a showdown game, as a DataFrame with a row for each hand."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial, reduce
from operator import add

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._input.cards import SUIT_NAMES
from cardlab.fairness.reading import cells
from cardlab.fairness.reading.cells import CARDS, FACE_DOWN, HIDDEN, each, plain, quoted
from cardlab.fairness.reading.columns import (
    SAMPLE,
    Column,
    Survey,
    coding,
    counted,
    naming,
    runs,
    some,
)
from cardlab.fairness.reading.headings import says, says_only, words
from cardlab.showdown import Game

COLUMNS = ["row", "deal", "seat", "player", "cards", "winner", "in_order"]
ROLES = ("hands", "round", "seat", "player", "winner")
PLAY = {"card", "cards"}  # kinds of cell
LISTED = "Hand"  # with a number, stands for the seat where only the order of rows can tell it
MOST_SEATS = 52


def worth(game: Game, cell: str) -> float:
    """A `cell`'s cards, if they are one card or whole hands of a `game`. One hand is best."""
    held, size = cells.size(cells.cards, cell), game.hand_size
    return held + 0.5 if held == size else held if held == 1 or not held % size else 0


def read(game: Game, found: Survey, codes: dict[str, str]) -> tuple[pd.DataFrame, str]:
    """The hands of a `game` that were `found`, and their layout. `codes` may stand for suits."""
    size = game.hand_size
    found.assign("seat", lambda c: says_only(c.name, "position") and _held(c) <= 1, most=1)
    found.assign(
        "winner", lambda c: says_only(c.name, "winner", "seat", "holder") and _held(c) <= 1, most=1
    )
    if not any(map(_held, found.columns)):
        _join_ranks_and_suits(found, codes)
    found.roles["hands"] = found["hands"] if "hands" in found.roles else _hand_columns(found, size)
    seats = _seat_columns(found, size)
    found.frame["dealt"] = _dealt(found, seats, size)
    is_single = len(seats) == 1 and _held(found["hands"][0]) <= size
    by_hand = is_single and _number_deals(found, game)
    frame = _by_hand(found, size) if by_hand else _by_deal(found, list(seats), size)
    is_ranked = all(says(column.name, "winner", "place") for column in found["hands"])
    if is_ranked or ("seat" in found.given and not found["seat"]):
        frame["seat"] = ""
    return frame[COLUMNS], "a hand to a row" if by_hand else "a deal to a row"


# Which columns hold the hands


def _held(column: Column) -> int:
    """How many cards its cells usually hold. A stray word may read as one card, but not as two."""
    counts = Counter(cells.size(cells.cards, cell) for cell in column.sample)
    several = [count for count, _ in counts.most_common() if count > 1]
    return 1 if counts[1] > len(column.sample) / 2 else (*several, 0)[0]


def _hand_columns(found: Survey, size: int) -> list[Column]:
    """Every column of hands, or else a line of cards, or else every column of single cards."""
    held = {column: _held(column) for column in found.free}
    whole = [column for column in held if held[column] and not held[column] % size]
    hands = [column for column in whole if held[column] == size]
    echoes = [column for column in hands if _repeats_others(column, hands)]
    copy = [column for column in echoes if says(column.name, "winner")] or echoes[-1:]
    hands = [column for column in hands if column not in copy]
    if whole[1:] and hands != whole:
        raise found.refusal(
            f"columns {some(whole)} hold cards, but some may be the deck or a copy of a hand. Name "
            f"the seats' hands, as in {naming(hands=hands or whole[:1])}"
        )
    folded = [
        c for c in held if hands and not c.sample and re.match(cells.FOLDED, plain(c.cells[0]))
    ]
    return [c for c in held if c in whole + folded] or [c for c in held if held[c]]


def _repeats_others(column: Column, hands: list[Column]) -> bool:
    head = column.cells[:SAMPLE]
    again = np.sum([other.cells[:SAMPLE] == head for other in hands], axis=0) > 1
    shown = ~each(cells.is_blank, head, bool)
    return bool(shown.sum() >= 5 and again[shown].mean() > 0.9)


def _seat_columns(found: Survey, size: int) -> dict[str, list[Column]]:
    """Each seat's columns, by its name. One column alone may hold a whole line of cards."""
    if not (columns := found["hands"]):
        raise found.refusal("no column holds cards with suits, such as As Kd 7c or 红桃10")
    width = size if max(map(_held, columns)) == 1 else 1
    if len(columns) % width:
        example = f". Name those that do, as in {naming(hands=columns[len(columns) % width :])}"
        singles = f"{counted(len(columns), 'column')} of single cards ({some(columns)})"
        raise found.refusal(
            f"{singles} cannot make hands of {size}{example * (len(columns) > size)}"
        )
    for numbering in ("^$", r"(?i)(?<![a-z])(?:cards?|c|第|牌)[ _]?\d+[张張]?牌?", r"\d+$"):
        named = defaultdict(list)
        for column in columns:
            named[re.sub(numbering, "", column.name).strip(" _-.")].append(column)
        if len(named) > 1 and all(name and len(its) == width for name, its in named.items()):
            return named
    return {str(at // width + 1): columns[at : at + width] for at in range(0, len(columns), width)}


def _join_ranks_and_suits(found: Survey, codes: dict[str, str]) -> None:
    """Put each column of suits into the column of ranks beside it."""
    known = {*SUIT_NAMES, *codes}
    varied = [column for column in found.free if len(set(column.sample)) > 2]
    suits = [c for c in varied if c.share(lambda cell: plain(cell) in {*known, *"01234"}) > 0.9]
    ranks = [
        c for c in varied if c not in suits and c.share(partial(cells.size, cells.ranks)) > 0.9
    ]
    if not suits or len(ranks) != len(suits):
        return
    if numbers := ({plain(cell) for c in suits for cell in c.sample} & set("01234")) - known:
        example = coding(numbers, "spades", "hearts", "clubs", "diamonds")
        raise found.refusal(
            f"columns {some(suits)} have suits as numbers. Say which, as in {example}"
        )
    found.refuse_ranks_from_zero(ranks)
    for rank, suit in zip(ranks, suits, strict=True):
        rank.cells = each(plain, rank.cells) + each(
            lambda it: f" {codes.get(plain(it), it)}", suit.cells
        )
        del rank.sample
    found.roles["suits"] = suits


def _dealt(found: Survey, seats: dict[str, list[Column]], size: int) -> Array:
    """Each row's cards, seat after seat. With no header, a short row is a smaller table."""
    first, *others = found["hands"]
    usual = size * (1 if others else max(1, _held(first) // size))

    def line(cell: str) -> bytes:
        held = cells.cards(cell) or FACE_DOWN * usual
        if len(held) % size:
            raise ValueError(f"{counted(len(held), 'card')} do not make hands of {size}")
        return held

    count = size * len(seats) // len(found["hands"])
    values = found.read(
        dict.fromkeys(found["hands"], line if usual > size else partial(cells.hand, count))
    )
    widths = np.maximum(found.frame["width"].to_numpy(), first.number)
    hands = (
        np.where(widths >= its[0].number, reduce(add, [values[c] for c in its]), b"")
        for its in seats.values()
    )
    return np.asarray(reduce(add, hands))


def _written(hands: Array) -> Array:
    """The text of each of some `hands`; empty if any of its cards is face down."""
    return cells.written(np.where((hands == HIDDEN).any(axis=1)[:, None], np.uint8(HIDDEN), hands))


# Which rows make a deal


def _by_deal(found: Survey, names: list[str], size: int) -> pd.DataFrame:
    found.roles |= {role: [] for role in ("seat", "player") if role not in found.given}
    found.frame["said"] = _claims(found, names)
    found.put_in_order([*found["hands"], *found["winner"]], has_cards=True)
    dealt = found.frame.pop("dealt").to_numpy()
    players = np.fromiter(map(len, dealt), int) // size
    deal = np.arange(len(dealt)).repeat(players)
    place = np.arange(len(deal)) - (players.cumsum() - players)[deal]
    numbers = np.array([str(number + 1) for number in range(players.max())], object)
    seats = np.array(names, object) if names[1:] else numbers
    hands = np.frombuffer(b"".join(dealt), np.uint8).reshape(-1, size)
    frame = found.frame.iloc[deal].reset_index(drop=True)
    frame = frame.assign(deal=deal + 1, seat=seats[place], player="", cards=_written(hands))
    is_numbered = re.search(r"\d", "".join(names)) or (frame["said"] == "0").any()
    return frame.assign(
        winner=_winners(frame, seats[place], *([] if is_numbered else [numbers[place]]))
    )


def _number_deals(found: Survey, game: Game) -> bool:
    """Where a row has one hand, number its deal, and say whether any deal has several rows.

    The rows of a deal agree in its identifying columns, and their cards fit into one deck. Where
    round numbers come again, each run of one is a deal.
    """
    found.assign("player", lambda c: says_only(c.name, "holder") or plain(c.name) == "name", most=1)
    deck, who = Counter(map(CARDS.index, game.deck)), [*found["seat"], *found["player"]][:1]

    def fits(deal: Array) -> bool:
        rows = np.flatnonzero(pd.factorize(deal)[0] < SAMPLE)[: SAMPLE * MOST_SEATS]
        names = who[0].cells[rows] if who else found.frame["dealt"].to_numpy()[rows]
        head = found.frame.iloc[rows].assign(deal=deal[rows], name=names)
        tables = head.drop_duplicates(["deal", "name", "dealt"]).groupby("deal")
        held = [Counter(b"".join(it).replace(FACE_DOWN, b"")) for _, it in tables["dealt"]]
        is_sound = np.array([it <= deck for it in held]) & (
            tables["name"].nunique() == tables.size()
        )
        return _is_grouping(deal) and bool(is_sound.mean() >= 0.95)

    if "round" not in found.given and found["round"][1:]:  # one of them may only count the rows
        found.roles["round"] = [c for c in found["round"] if len(set(c.cells)) < len(c.cells)]
    key = found.key(found.identity) if found["round"] else np.arange(len(found.frame))
    is_settled = "round" in found.given or (found["round"] and runs(key)[-1] == key.max())
    deals = [deal for deal in (key, runs(key)) if found["round"] and fits(deal)]
    if not (deals or is_settled):
        keys = {column: found.key([*found.identity, column]) for column in found.free}
        grouping = [c for c in keys if _is_grouping(keys[c])]
        fitting = sorted((c for c in grouping if fits(keys[c])), key=lambda c: keys[c].max())
        extra = fitting[:1] or [c for c in grouping if c.is_counter and not found["round"]][:1]
        columns = [*found.identity, *extra]
        if fitting and keys[fitting[0]].max() >= 20 and game.table.stock.min() == 1:
            found.roles["round"], deals = found["round"] + extra, [keys[fitting[0]]]
        elif extra or (found["round"] and key.max() + 1 < len(key)):
            raise found.refusal(
                f"rows that agree in column {some(columns)} may be the hands of one deal. If they "
                f"are, say {naming(round=columns)}; if each row is a deal, {naming(round=[])}"
            )
    found.frame["deal"] = (*deals, key)[0] + 1
    return bool(found.frame["deal"].max() < len(key))


def _is_grouping(key: Array) -> bool:
    return bool(1 < np.median(np.bincount(key)) <= MOST_SEATS)


def _by_hand(found: Survey, size: int) -> pd.DataFrame:
    found.frame["cards"] = _written(cells.padded(found.frame["dealt"], size))
    who = [*found["seat"], *found["player"]]
    if who:
        again = found.frame.assign(who=found.key(who)).duplicated(["deal", "who", "dealt"])
    else:  # two folds in one deal may look like one row twice
        again = found.frame.duplicated(["deal", "dealt"]) & (found.frame["cards"] != "")
        again &= found.copies(found.columns)
    found.drop(again.to_numpy(), "exported twice")
    _find_holders(found)
    names = {role: _names(found[role][0]) if found[role] else "" for role in ("seat", "player")}
    frame = found.frame.assign(**names, in_order=True)
    if not (found["seat"] or found["player"] or any(says(c.name, "place") for c in found.free)):
        frame["seat"] = f"{LISTED} " + (frame.groupby("deal").cumcount() + 1).astype(str)
    frame["said"] = _claims(found, [*frame["seat"].unique(), *frame["player"].unique()])
    frame["winner"] = _winners(frame, frame["seat"], frame["player"])
    frame = _with_folds(frame, "player" if found["player"] and not found["seat"] else "seat")
    return frame.sort_values("deal", kind="stable", ignore_index=True)


def _find_holders(found: Survey) -> None:
    """Under any heading, seats and players differ within a deal and come back in other deals."""

    def twice(column: Column) -> Array:
        names = found.frame[["deal"]].assign(name=_names(column))
        return np.asarray(names.duplicated() & (names["name"] != ""))

    def tells_hands_apart(column: Column) -> bool:
        is_text = column.share(
            lambda cell: re.search(r"[^\W\d]|\d{5}", cell) and not cells.is_mark(cell)
        )
        is_label = (is_text > 0.5 or column.is_counter) and not says(column.name, "winner", "place")
        return is_label and len(set(column.cells)) <= MOST_SEATS and twice(column).mean() < 0.01

    found.assign("seat", lambda column: column.is_counter and tells_hands_apart(column), most=1)
    found.assign("player", tells_hands_apart, most=1)
    found.assign("seat", tells_hands_apart, most=1)
    for column in [*found["seat"], *found["player"]][:1]:
        if (again := twice(column)).any():
            row, name = found.frame["row"][again].iloc[0], quoted(column.cells[again][0])
            raise found.refusal(f"row {row:,} gives {name} a second hand in one round; mend it")


def _with_folds(frame: pd.DataFrame, who: str) -> pd.DataFrame:
    """Where some deal lists everyone, anyone with no row in another deal gets a hidden hand."""
    everyone, sizes = frame[[who]].drop_duplicates(), frame["deal"].value_counts()
    if not sizes.min() < sizes.max() == len(everyone):
        return frame
    empty = frame.drop_duplicates("deal").assign(seat="", player="", cards="", winner="")
    both = pd.concat([frame, empty.drop(columns=who).merge(everyone, how="cross")])
    return both.drop_duplicates(["deal", who])


def _names(column: Column) -> Array:
    """A column's names, where those that differ only in case or spacing are spelt as the first.

    Numbers keep their heading, unless it calls them seats or players: they may be finishing places.
    """
    spelt = {"": ""}
    heading = "" if says(column.name, "seat", "holder") else f"{column.name or 'No.'} "

    def name(cell: str) -> str:
        text = plain(cell)
        return spelt.setdefault(text, heading + text if text.isdecimal() else cell.strip())

    return each(name, column.cells)


# Who won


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

    def one(text: str) -> list[str]:
        wanted = parts(text)
        return exactly.get(plain(text)) or [it for it in known if wanted and wanted <= known[it]]

    def find(cell: str) -> set[str]:
        named = [one(cell)] if one(cell) else list(map(one, re.split("[,;&+/|、]", cell)))
        return {it[0] for it in named} if all(len(it) == 1 for it in named) else set()

    return find


def _claims(found: Survey, names: list[str]) -> Array | str:
    """What the winner's column says. A column of seats' `names` is it, unless headed otherwise."""
    find = _seat_finder(names)
    free = [
        c for c in found.free if says(c.name, "winner") or not says(c.name, "not winner", "place")
    ]
    columns = [c for c in free if c.share(lambda it: not plain(it).isdecimal() and find(it)) > 0.5]
    columns = [column for column in columns if says(column.name, "winner")] or columns
    if "winner" not in found.roles and columns[1:]:
        raise found.refusal(
            f"columns {some(columns)} all name seats. Say which has the winner, as in "
            f"{naming(winner=columns[:1])}, or {naming(winner=[])}"
        )
    if not (winners := found.roles.setdefault("winner", columns)):
        return ""
    return each(lambda cell: "" if cells.is_blank(cell) else plain(cell), winners[0].cells)


def _winners(frame: pd.DataFrame, *labels: Iterable[str]) -> Array:
    """For each hand "yes", "no", "tie" or "unreadable"; empty where the log names no winner.

    `labels` are the names that each hand's holder goes by.
    """
    said = frame["said"].to_numpy(object)
    if not any(said):
        return said
    firsts = frame["said"].mask(said == "").groupby(frame["deal"]).transform("first")
    claims = firsts.to_numpy(object, na_value="")
    if each(cells.is_mark, said[said != ""], bool).mean() > 0.7 and (said != claims).any():
        claims, named, is_read = (
            said,
            each(cells.YES.fullmatch, said, bool),
            each(cells.is_mark, said, bool),
        )
    else:
        winners = each(_seat_finder(set().union(*labels)), claims)
        named = np.any([list(map(set.__contains__, winners, its)) for its in labels], axis=0)
        is_read = winners.astype(bool)
    is_tie = each(re.compile(cells.TIE).fullmatch, claims, bool)
    marks = np.select([claims == "", named, is_tie, ~is_read], [0, 1, 2, 3], 4)
    return np.array(["", "yes", "tie", "unreadable", "no"], object).take(marks)
