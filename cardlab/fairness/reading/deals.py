"""A log of a showdown game, as a DataFrame with a row for each hand."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.fairness.reading import cells, seats, winners
from cardlab.fairness.reading.cells import CARDS, FACE_DOWN, HIDDEN, each, plain
from cardlab.fairness.reading.columns import SAMPLE, Column, naming, runs
from cardlab.fairness.reading.headings import says, says_only
from cardlab.fairness.reading.survey import Survey
from cardlab.fairness.wording import quoted, some
from cardlab.showdown import Game

COLUMNS = ["row", "deal", "seat", "player", "cards", "winner", "banker", "in_order"]
ROLES = ("hands", "round", "seat", "player", "winner", "banker")
GROUP = "deal"  # the column that says which cards came from one shuffle
PLAY = {"card", "cards"}  # kinds of cell
LISTED = "Hand"  # with a number, stands for the seat where only the order of rows can tell it
MOST_SEATS = 52
FEWEST_DEALS = 20  # whose cards must fit one deck, to show that a column numbers them


def worth(game: Game, cell: str) -> float:
    """A `cell`'s cards, if they are one card or whole hands of a `game`. One hand is best."""
    held = cells.size(cells.cards, cell)
    if held == game.hand_size:
        return held + 0.5
    return held if held == 1 or not held % game.hand_size else 0


def read(game: Game, found: Survey, codes: dict[str, str]) -> tuple[pd.DataFrame, str]:
    """The hands of a `game` that were `found`, and their layout. `codes` may stand for suits."""
    size = game.hand_size
    for role, meanings in {"seat": ["position"], "winner": ["winner", "seat", "holder"]}.items():
        headed = [column for column in found.free if says_only(column.name, *meanings)]
        found.assign(role, lambda column: seats.held(column) <= 1, among=headed, most=1)
    columns = seats.find(found, size, codes)
    found.frame["dealt"] = seats.dealt(found, columns, size)
    is_single = len(columns) == 1 and seats.held(found["hands"][0]) <= size
    by_hand = is_single and _number_deals(found, game)
    frame = _by_hand(found, size) if by_hand else _by_deal(found, list(columns), size)
    if seats.are_places(found) or ("seat" in found.given and not found["seat"]):
        frame["seat"] = ""
    return frame[COLUMNS], "a hand to a row" if by_hand else "a deal to a row"


def repeats(log: pd.DataFrame) -> bool:
    """Whether a tidy `log` gives someone two hands in one deal."""
    named = log[(log["seat"] != "") | (log["player"] != "")]
    return bool(named.duplicated(["deal", "seat", "player"]).any())


def _by_deal(found: Survey, names: list[str], size: int) -> pd.DataFrame:
    """The frame of a log with a deal to a row, in which the seats have these `names`."""
    found.roles |= {role: [] for role in ("seat", "player") if role not in found.given}
    if "player" not in found.given:
        found.roles["player"] = seats.players(found, names)
    named = found["player"] if len(found["player"]) == len(names) else []
    winners.note(found, [*names, *(name for column in named for name in set(column.sample))])
    found.put_in_order([*found["hands"], *found["winner"]], has_cards=True)
    dealt = found.frame.pop("dealt").to_numpy()
    players = np.fromiter(map(len, dealt), int) // size
    deal = np.arange(len(dealt)).repeat(players)
    place = np.arange(len(deal)) - (players.cumsum() - players)[deal]
    hands = np.frombuffer(b"".join(dealt), np.uint8).reshape(-1, size)
    frame = found.frame.iloc[deal].reset_index(drop=True)
    numbers = np.array(list(map(str, range(players.max() + 1))), object)
    seat = np.array(names, object)[place] if len(names) > 1 else numbers[place + 1]
    player = np.full(len(deal), "", object)
    if named:
        player = each(_speller(), np.array([column.cells for column in named])[place, deal])
    frame = frame.assign(deal=deal + 1, seat=seat, player=player, cards=_written(hands))
    if (frame["winner"] == "0").any():
        return winners.marked(frame, seat, player, numbers[place])
    has_own_numbers = re.search(r"\d", "".join(names))
    return winners.marked(frame, seat, player, seat if has_own_numbers else numbers[place + 1])


def _number_deals(found: Survey, game: Game) -> bool:
    """Where a row has one hand, number its deal, and say whether any deal has several rows.

    The rows of a deal agree in its identifying columns, and their cards fit into one deck. Where
    round numbers come again, each run of one is a deal.
    """
    found.assign("player", lambda c: says_only(c.name, "holder") or plain(c.name) == "name", most=1)
    if "round" not in found.given and len(found["round"]) > 1:  # one may only count the rows
        found.roles["round"] = [c for c in found["round"] if len(set(c.cells)) < len(c.cells)]
    key = found.key(found.identity) if found["round"] else np.arange(len(found.frame))
    is_settled = "round" in found.given or (found["round"] and runs(key)[-1] == key.max())
    if found["round"] and _fits(found, game, key):
        deal = key
    elif found["round"] and _fits(found, game, runs(key)):
        deal = runs(key)
    else:
        deal = key if is_settled else _with_another_column(found, game, key)
    found.frame["deal"] = deal + 1
    return bool(deal.max() + 1 < len(deal))


def _with_another_column(found: Survey, game: Game, key: Array) -> Array:
    """The deals, by the `key` and any column under an unknown heading that plainly numbers them."""
    keys = {column: found.key([*found.identity, column]) for column in found.free}
    grouping = [column for column in keys if _is_grouping(keys[column])]
    fitting = [column for column in grouping if _fits(found, game, keys[column])]
    best = min(fitting, key=lambda column: keys[column].max(), default=None)
    if best and keys[best].max() >= FEWEST_DEALS and game.table.stock.min() == 1:
        found.roles["round"] = [*found["round"], best]
        return keys[best]
    counters = [] if found["round"] else [column for column in grouping if column.is_counter]
    extra = [best] if best else counters[:1]
    if extra or key.max() + 1 < len(key):
        columns = [*found.identity, *extra]
        raise found.refusal(
            f"rows that agree in column {some(columns)} may be the hands of one deal. If they "
            f"are, say {naming(round=columns)}; if each row is a deal, {naming(round=[])}"
        )
    return key if found["round"] else _by_turns(found, game)


def _by_turns(found: Survey, game: Game) -> Array:
    """The deals, where no column numbers them: a row to each, unless names take turns."""
    rows = np.arange(len(found.frame))
    shown = each(lambda cards: HIDDEN not in cards, found.frame["dealt"], bool)
    headed = [*found["seat"], *found["player"]]
    for column in [*headed, *(column for column in found.free if column.is_names)]:
        turns, names = pd.factorize(column.cells[shown])
        takes_turns = column in headed or np.mean(np.diff(turns) != 0) > 0.95
        if not (1 < len(names) <= min(MOST_SEATS, len(turns) / 2) and takes_turns):
            continue
        deal = rows // len(names)
        is_regular = (column.cells == column.cells[rows % len(names)]).all()
        if is_regular and deal[-1] >= FEWEST_DEALS and _fits(found, game, deal):
            return deal
        raise found.refusal(
            f"column {column} names several players, but no column says which hands were dealt "
            f"together. Add one that numbers the deals or, if each row is a deal, say "
            f"{naming(round=[])}"
        )
    return rows


def _is_grouping(key: Array) -> bool:
    return bool(1 < np.median(np.bincount(key)) <= MOST_SEATS)


def _fits(found: Survey, game: Game, deal: Array) -> bool:
    """Whether, with rows numbered by `deal`, nearly all deals fit the deck and repeat no seat."""
    deck, who = Counter(map(CARDS.index, game.deck)), [*found["seat"], *found["player"]]
    rows = np.flatnonzero(pd.factorize(deal)[0] < SAMPLE)[: SAMPLE * MOST_SEATS]
    names = who[0].cells if who else found.frame["dealt"].to_numpy()
    head = found.frame.iloc[rows].assign(deal=deal[rows], name=names[rows])
    tables = head.drop_duplicates(["deal", "name", "dealt"]).groupby("deal")
    held = [Counter(b"".join(hands).replace(FACE_DOWN, b"")) for _, hands in tables["dealt"]]
    in_deck = np.array([cards <= deck for cards in held])
    seated_once = tables["name"].nunique() == tables.size()
    return _is_grouping(deal) and bool((in_deck & seated_once).mean() >= 0.95)


def _by_hand(found: Survey, size: int) -> pd.DataFrame:
    """The frame of a log with a hand to a row, whose deals have been numbered."""
    found.frame["cards"] = _written(cells.padded(found.frame["dealt"], size))
    if who := [*found["seat"], *found["player"]]:
        again = found.frame.assign(who=found.key(who)).duplicated(["deal", "who", "dealt"])
    else:  # two folds in one deal may look like one row twice
        again = found.frame.duplicated(["deal", "dealt"]) & (found.frame["cards"] != "")
        again &= found.copies(found.columns)
    found.drop(again.to_numpy(), "exported twice")
    _find_holders(found)
    names: dict[str, Any] = {"seat": "", "player": ""}
    names |= {role: _names(found[role][0]) for role in names if found[role]}
    if not (found["seat"] or found["player"] or any(says(c.name, "place") for c in found.free)):
        names["seat"] = f"{LISTED} " + (found.frame.groupby("deal").cumcount() + 1).astype(str)
    found.frame = found.frame.assign(**names, in_order=True)
    labels = found.frame["seat"], found.frame["player"]
    winners.note(found, [name for label in labels for name in label.unique()])
    frame = winners.marked(found.frame, *labels)
    frame = _with_folds(frame, "player" if found["player"] and not found["seat"] else "seat")
    return frame.sort_values("deal", kind="stable", ignore_index=True)


def _find_holders(found: Survey) -> None:
    """Under any heading, seats and players differ within a deal and come back in other deals."""

    def twice(column: Column) -> Array:
        names = found.frame[["deal"]].assign(name=_names(column))
        return np.asarray(names.duplicated() & (names["name"] != ""))

    def tells_hands_apart(column: Column) -> bool:
        is_label = column.is_names or column.is_counter
        is_label &= not says(column.name, "winner", "place")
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
    firsts = frame.drop_duplicates("deal")
    empty = firsts.assign(seat="", player="", cards="", winner="", banker=False)
    both = pd.concat([frame, empty.drop(columns=who).merge(everyone, how="cross")])
    return both.drop_duplicates(["deal", who])


def _names(column: Column) -> Array:
    """Numbers keep their heading, unless it calls them seats or players: they may be places."""
    is_headed = says(column.name, "seat", "holder")
    return each(_speller("" if is_headed else f"{column.name or 'No.'} "), column.cells)


def _speller(heading: str = "") -> Callable[[str], str]:
    """A function that spells a name as it first came, in any case. A number gets the `heading`."""
    spelt = {"": ""}

    def name(cell: str) -> str:
        text = plain(cell)
        return spelt.setdefault(text, heading + text if text.isdecimal() else cell.strip())

    return name


def _written(hands: Array) -> Array:
    """The text of each of some `hands`; empty if any of its cards is face down."""
    is_hidden = (hands == HIDDEN).any(axis=1, keepdims=True)
    return cells.written(np.where(is_hidden, np.uint8(HIDDEN), hands))
