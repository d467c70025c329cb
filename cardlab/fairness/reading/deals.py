"""The contract for a showdown game's log, and its tidy frame, with a row for each hand."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._input.cards import RANK_NAMES, SUIT_NAMES
from cardlab.fairness.reading import cells, headings
from cardlab.fairness.reading.cells import FACE_DOWN, HIDDEN, MARKS, TIES, plain
from cardlab.fairness.reading.headings import HARMLESS, key, owner
from cardlab.fairness.reading.roles import Roles
from cardlab.fairness.reading.tables import CARD, HANDS, Column, sample
from cardlab.fairness.wording import argument, quoted
from cardlab.showdown import Game

MEANINGS = {
    "hands": "a column for each seat, or single cards, seat by seat. Each card needs its suit, and "
    "each hand as many cards as this game deals",
    "suits": "the suits of those cards, if they stand apart from the ranks",
    "round": "the number of the deal, or None if each row is a deal",
    "time": "the date or time",
    "table": "whatever else tells apart deals of the same number",
    "seat": "the seat, where a row is a hand",
    "player": "the player's name, with a column for each hand in a row",
    "winner": "the winner's name, or a yes or no beside each hand",
    "banker": "who held the bank, in the same way",
}
PLAY, HOLDERS, WORDS = ("hands", "suits"), ("seat", "player"), ("winner", "banker")


def kind(game: Game, cell: str) -> str:
    """Whether a `cell` is whole hands of a `game`, one card, or neither."""
    held = cells.size(cells.cards, cell)
    return HANDS if held and not held % game.hand_size else CARD if held == 1 else ""


def claims(game: Game, columns: list[Column]) -> dict[Column, str]:
    """The role that the contract gives each of some `columns`; empty if it gives none."""
    listed = {column: headings.SHOWDOWN.get(key(column.heading), "") for column in columns}
    whole = [c for c in columns if c.holds == HANDS and listed[c] not in (HARMLESS, "time")]
    seats = [column for column in whole if key(column.heading) not in headings.PLACES] or whole
    singles = [column for column in columns if column.holds == CARD and not whole]
    if any(column.heading for column in columns):
        owners = Counter(owner(c.heading) for c in singles if owner(c.heading) != c.heading)
        singles = [column for column in singles if owners[owner(column.heading)] == game.hand_size]
    return listed | dict.fromkeys(whole, HARMLESS) | dict.fromkeys([*seats, *singles], "hands")


def lacking(game: Game, roles: Roles, given: Roles) -> str:
    """A role whose columns are missing or do not fit the others, if there is one."""
    seats, spare = divmod(len(_owners(game, roles)), game.hand_size)
    is_by_hand = seats == 1 and any(roles[role] for role in HOLDERS)
    faults = {
        "hands": spare or not seats,
        "suits": len(roles["suits"]) not in (0, len(roles["hands"])),
        "player": len(roles["player"]) not in (0, seats),
        "round": is_by_hand and not roles["round"] and "round" not in given,
    }
    return next(filter(faults.get, faults), "")


def readers(game: Game, roles: Roles) -> dict[str, Callable[[str], object]]:
    """What reads a cell of each role. A name is spelt as it first comes."""
    seats = pd.unique(_owners(game, roles))
    typed = [cell for role in HOLDERS for c in roles[role] for cell in pd.unique(c.cells) if cell]
    names = {plain(name): name for name in [*typed[::-1], *(seats if len(seats) > 1 else ())]}
    whole = partial(_cards, _width(game, roles), game.hand_size)
    return {
        "hands": partial(cells.one_of, RANK_NAMES, "a rank") if roles["suits"] else whole,
        "suits": partial(cells.one_of, SUIT_NAMES, "a suit"),
        **dict.fromkeys(HOLDERS, lambda cell: names.get(plain(cell), cell)),
        **{it: _naming(it, roles[it], names, len(seats) == 1) for it in WORDS},
    }


def frame(
    game: Game, roles: Roles, given: Roles, rows: pd.DataFrame, values: dict[str, Array]
) -> pd.DataFrame:
    """The hands in some `rows`, whose cells' `values` are an array [row, column] for each role."""
    whose, seats = pd.factorize(_owners(game, roles))
    cards = _dealt(roles, values)[:, whose.argsort(kind="stable")].reshape(-1, game.hand_size)
    cards[(cards == HIDDEN).any(axis=1)] = HIDDEN
    at = np.arange(len(rows)).repeat(len(seats))
    if len(seats) > 1:
        is_seated = given.get("seat") != [] and not set(map(key, seats)) <= headings.PLACES.keys()
        deal, seat = at + 1, np.tile(seats, len(rows)) if is_seated else ""
    else:
        deal, seat = rows["deal"].to_numpy() if roles["round"] else at + 1, values["seat"][:, 0]
    player = np.resize(values["player"], len(at))
    hands = (
        rows.drop(columns="shoe")
        .iloc[at]
        .assign(deal=deal, seat=seat, player=player, cards=cells.written(cards))
    )
    winner, banker = (_marks(values[it][at, 0], hands) if roles[it] else "" for it in WORDS)
    return _with_folds(hands.assign(winner=winner, banker=banker == "yes"))


def _dealt(roles: Roles, values: dict[str, Array]) -> Array:
    """An array [row, card] of the `values` of the hands, with any suits that stand apart."""
    apart = zip(values["hands"].flat, values["suits"].flat, strict=False)
    joined = (cells.cards(f"{rank}{suit}") if rank and suit else FACE_DOWN for rank, suit in apart)
    held = b"".join(joined if roles["suits"] else values["hands"].flat)
    return np.frombuffer(held, np.uint8).reshape(len(values["hands"]), -1)


def _width(game: Game, roles: Roles) -> int:
    """How many cards a cell of the hands has: one, a hand or, in a column by itself, a deal."""
    if roles["suits"] or any(column.holds == CARD for column in roles["hands"]):
        return 1
    alone = roles["hands"][0].cells if len(roles["hands"]) == 1 else ()
    hands = (cells.size(cells.cards, cell) // game.hand_size for cell in sample(alone))
    return game.hand_size * max([1, *hands])


def _owners(game: Game, roles: Roles) -> Array:
    """Whose each card in a row is: by the headings if they tell, or else from the left."""
    owners = np.repeat([owner(column.heading) for column in roles["hands"]], _width(game, roles))
    is_named = all(owners) and set(Counter(map(plain, owners)).values()) == {game.hand_size}
    numbers = (np.arange(len(owners)) // game.hand_size + 1).astype(str)
    return (owners if is_named else numbers).astype(object)


def _cards(width: int, hand_size: int, cell: str) -> bytes:
    """The `width` cards of a `cell`. Those of whole hands that it lacks are face down."""
    held = cells.explained(cells.cards, cell)
    if len(held) > width or len(held) % min(width, hand_size):
        raise ValueError(f"{quoted(cell)} has {len(held)} cards, where the column has {width}")
    return held.ljust(width, FACE_DOWN)


def _naming(
    role: str, columns: list[Column], names: dict[str, str], by_hand: bool
) -> Callable[[str], object]:
    """What reads the `columns` that say who has a `role`: one of some `names`, or else a mark.

    A yes or no can stand only beside one hand. With a 0 that is nobody's name, a 1 is a yes.
    """
    marks = MARKS if by_hand else TIES
    has_zero = "0" not in names and any("0" in column.cells for column in columns)
    leave = argument("columns", {role: None})
    what = f"the {role}'s name (if the column is something else, add {leave})"
    return partial(cells.one_of, names | marks if has_zero else marks | names, what)


def _marks(said: Array, hands: pd.DataFrame) -> Array:
    """A mark or "" for each of some `hands`. A name holds for its deal, wherever it is `said`."""
    own = pd.Series(said, dtype=object).fillna("")
    names = own.mask(own.isin(["", *MARKS.values()]))
    named = names.groupby(hands["deal"].to_numpy()).transform("first").to_numpy(object, na_value="")
    is_named = (hands[list(HOLDERS)].to_numpy(object) == named[:, None]).any(axis=1)
    return np.where(named == "", own, np.array(["no", "yes"], object)[is_named.astype(int)])


def _with_folds(hands: pd.DataFrame) -> pd.DataFrame:
    """Some `hands` and, if a deal has everyone, a hidden one for whoever is not in another."""
    who = "seat" if (hands["seat"] != "").any() else "player"
    named = hands[hands[who] != ""]
    for row, name in named.loc[named.duplicated(["deal", who]), ["row", who]].to_numpy():
        raise ValueError(
            f"row {row:,} gives {quoted(name)} a second hand in one deal. Mend it or, if round "
            "numbers come again, give the role 'table' to a column that tells those deals apart"
        )
    everyone, sizes = named[[who]].drop_duplicates(), hands["deal"].value_counts()
    if len(named) < len(hands) or not sizes.min() < sizes.max() == len(everyone):
        return hands
    hidden = hands.drop_duplicates("deal").assign(
        seat="", player="", cards="", winner="", banker=False
    )
    both = pd.concat([hands, hidden.drop(columns=who).merge(everyone, how="cross")])
    return both.drop_duplicates(["deal", who]).sort_values("deal", kind="stable")
