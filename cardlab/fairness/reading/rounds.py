"""The contract for a log of baccarat, and its tidy frame, with a row for each round."""

from collections.abc import Callable
from functools import partial
from itertools import repeat

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.fairness.reading import cells, headings
from cardlab.fairness.reading.cells import CARDS, HIDDEN, UnknownWord, each, plain
from cardlab.fairness.reading.headings import key
from cardlab.fairness.reading.roles import Roles
from cardlab.fairness.reading.tables import CARD, HANDS, RESULT, SHOE, Column, sample
from cardlab.fairness.wording import argument
from cardlab.games.baccarat import Rules
from cardlab.games.baccarat.rounds import MOST_CARDS, PLAYERS_MOVE, STOOD, VALUE, WINNERS

MEANINGS = {
    "result": "each round's winner, or all the columns of a shoe. For numbers, say what they mean, "
    "as in " + argument("codes", {"0": "player", "1": "banker", "2": "tie"}),
    "player": "all of Player's cards",
    "banker": "all of Banker's cards",
    "cards": "both sides' cards, in the order dealt",
    "player_total": "Player's final total",
    "banker_total": "Banker's final total",
    "player_pair": "a yes where Player has a pair",
    "banker_pair": "a yes where Banker has a pair",
    "round": "the number of the round",
    "shoe": "the number of the shoe",
    "time": "the date or time",
    "table": "whatever else tells apart shoes of the same number",
}
SIDES = ["player", "banker"]
TOTALS, PAIRS = ["player_total", "banker_total"], ["player_pair", "banker_pair"]
PLAY, HOLDERS, WORDS = ("result", *SIDES, "cards", *TOTALS, *PAIRS), (), ("result",)
ROOM = 4  # for one side's cards: one more than it can have, so that too many shows
RANK = np.array([*(getattr(card, "rank", card) for card in CARDS), 0], np.uint8)  # 0 for HIDDEN
POINTS = np.array([VALUE.get(rank, 0) for rank in RANK.tolist()], np.uint8)


def kind(_: Rules, cell: str) -> str:
    """Whether a `cell` is several results, one, several cards, one card, or none of these."""
    held = cells.size(cells.ranks, cell[:100])
    cards = CARD if held == 1 else HANDS if held and not plain(cell).isdecimal() else ""
    return {0: cards, 1: RESULT}.get(cells.size(cells.results, cell), SHOE)


def claims(_: Rules, columns: list[Column]) -> dict[Column, str]:
    """The role that the contract gives each of some `columns`; empty if it gives none."""
    sides = {c: headings.SIDES.get(key(c.heading), "") for c in columns if c.holds == HANDS}
    listed = {c: headings.BACCARAT.get(key(c.heading), sides.get(c, "")) for c in columns}
    results = [
        column for column in columns if column.holds in (RESULT, SHOE) and not listed[column]
    ]
    found = listed | dict.fromkeys([] if "result" in listed.values() else results, "result")
    if any(column.heading for column in columns):
        return found
    if results == columns[1:] and _is_by_shoe(results):
        return found | {columns[0]: "shoe"}
    is_digits = all(plain(cell).isdecimal() for c in columns for cell in sample(c.cells))
    if is_digits or not all(column.holds in (HANDS, CARD) for column in columns):
        return found  # digits alone may be totals or codes
    return dict(zip(columns, SIDES if len(columns) == 2 else repeat("cards"), strict=False))


def lacking(_: Rules, roles: Roles, given: Roles) -> str:
    """A role without which the others do not say who won, if there is one."""
    halves = (pair for pair in (SIDES, TOTALS) if any(map(roles.get, pair)))
    needed = [role for pair in halves for role in pair] or ["cards" if roles["cards"] else "result"]
    return next((role for role in needed if not roles[role]), "")


def readers(_: Rules, roles: Roles) -> dict[str, Callable[[str], object]]:
    """What reads a cell of each role."""
    digits = {str(digit): digit for digit in range(10)}
    return {
        "result": partial(_results, _is_by_shoe(roles["result"])),
        **dict.fromkeys([*SIDES, "cards"], partial(cells.explained, cells.ranks)),
        **dict.fromkeys(TOTALS, partial(cells.one_of, digits, "a total")),
        **dict.fromkeys(PAIRS, cells.is_yes),
    }


def frame(
    rules: Rules, roles: Roles, _: Roles, rows: pd.DataFrame, values: dict[str, Array]
) -> pd.DataFrame:
    """The rounds in some `rows`, whose cells' `values` are an array [row, column] for each role."""
    results, dealt, *sides = (values[role].sum(axis=1) for role in ("result", "cards", *SIDES))
    cards = np.stack([cells.padded(side, ROOM) for side in sides], axis=1)
    cards = _shared_out(rules, dealt) if roles["cards"] else cards
    rounds = rows.drop(columns="deal").assign(
        shoe=rows["shoe"] if roles["shoe"] else None,
        result=each(lambda found: WINNERS[found[0]] if found else "", results),
        **{side: cells.written(cards[:, place]) for place, side in enumerate(SIDES)},
        **{role: values[role][:, 0] if roles[role] else None for role in (*TOTALS, *PAIRS)},
    )
    if max(map(len, results)) > 1:
        rounds = _by_shoe(roles, rounds, values["result"])
    is_played = (
        (rounds["result"] != "")
        | (rounds[SIDES] != "").all(axis=1)
        | rounds[TOTALS].notna().all(axis=1)
    )
    types = dict.fromkeys(["shoe", *TOTALS], "Int64") | dict.fromkeys(PAIRS, "boolean")
    return rounds[is_played].astype(types)


def drawn_rightly(rules: Rules, cards: Array) -> Array:
    """Which rounds of `cards`, an array [round, side, card], drew as the `rules` say."""
    sizes, points = (cards != HIDDEN).sum(axis=2), POINTS[cards]
    player, banker = points[:, :, :2].sum(axis=2).T % 10
    third = np.where(sizes[:, 0] > 2, points[:, 0, 2], STOOD)
    draws = [rules.drawing[player, banker, PLAYERS_MOVE], rules.drawing[player, banker, third]]
    return np.asarray((sizes == 2 + np.transpose(draws)).all(axis=1))


def _is_by_shoe(results: list[Column]) -> bool:
    """Whether a row has several `results`."""
    return len(results) > 1 or any(column.holds == SHOE for column in results)


def _results(is_by_shoe: bool, cell: str) -> bytes:
    found = cells.results(cell)
    if len(found) > 1 and not is_by_shoe:
        raise UnknownWord(cell, "one result", WINNERS)
    return found


def _by_shoe(roles: Roles, rows: pd.DataFrame, results: Array) -> pd.DataFrame:
    """The `results` of some `rows`: a shoe to a row, or to a column under "Shoe 1" and so on."""
    by_column = all(key(column.heading) in headings.SHOES for column in roles["result"])
    sizes = each(len, results.ravel(), int).reshape(results.shape)
    if (np.diff(sizes.clip(max=1), axis=0 if by_column else 1) > 0).any():
        raise ValueError("the shoes have gaps, as a big road (大路) has; list results as played")
    at, column = np.indices(sizes.shape).reshape(2, -1).repeat(sizes.flat, axis=1)
    of_row = rows["shoe"].to_numpy()[at] if roles["shoe"] else at + 1
    rounds: pd.DataFrame = rows.iloc[at].assign(
        shoe=column + 1 if by_column else of_row,
        result=np.array(WINNERS, object)[np.frombuffer(b"".join(results.flat), np.uint8)],
        in_order=True,
    )
    return rounds.sort_values("shoe", kind="stable")


def _shared_out(rules: Rules, dealt: Array) -> Array:
    """An array [round, side, card], from each round's cards in the order `dealt`."""
    cards = np.pad(cells.padded(dealt, MOST_CARDS + 1), ((0, 0), (0, 1)), constant_values=HIDDEN)
    player_draws = cards[:, [[0, 2, 4, -1], [1, 3, 5, 6]]]  # no card is at place -1
    player_stands = cards[:, [[0, 2, -1, -1], [1, 3, 4, 5]]]
    return np.where(drawn_rightly(rules, player_stands)[:, None, None], player_stands, player_draws)
