"""A log of baccarat, as a DataFrame with a row for each round."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.fairness.reading import cells, sides
from cardlab.fairness.reading.cells import HIDDEN, each, plain
from cardlab.fairness.reading.columns import TIMES, naming, runs
from cardlab.fairness.reading.headings import says, says_only
from cardlab.fairness.reading.sides import POINTS, ROOM, SIDES
from cardlab.fairness.reading.survey import Survey
from cardlab.fairness.wording import quoted, some
from cardlab.games.baccarat import Rules
from cardlab.games.baccarat.rounds import MOST_CARDS, WINNERS

TOTALS, PAIRS = ["player_total", "banker_total"], ["player_pair", "banker_pair"]
COLUMNS = ["row", "shoe", "result", *SIDES, *TOTALS, *PAIRS, "in_order"]
ROLES = ("result", *SIDES, "cards", *TOTALS, *PAIRS, "shoe", "round")
GROUP = "shoe"  # the column that says which cards came from one shuffle
PLAY = {"results", "card", "cards", "ranks"}  # kinds of cell


def worth(_: Rules, cell: str) -> float:
    """A `cell`'s results or cards. One result, or a side's cards or name, counts for more."""
    if results := cells.size(cells.results, cell):
        return results + 1 / results
    if len(cell.split()) <= 3 and any(says_only(cell, side, "card", "total") for side in SIDES):
        return 2
    held = cells.size(cells.ranks, cell[:100])
    return {2: 2.5, 3: 3.5}.get(held, held if held <= MOST_CARDS else 0)


def totals_of(frame: pd.DataFrame, cards: Array) -> tuple[Array, Array]:
    """Each round's two totals and their winner, from its `cards` or else from the `frame`.

    A total that is not known is NaN, and its winner empty.
    """
    has_cards = (cards[:, :, 0] != HIDDEN).all(axis=1, keepdims=True)
    given = frame[TOTALS].astype("Float64").to_numpy(float, na_value=np.nan)
    totals = np.where(has_cards, POINTS[cards].sum(axis=2) % 10, given)
    player, banker = totals.T
    winners = np.select([banker > player, banker < player, banker == player], [0, 1, 2], 3)
    return totals, np.array([*WINNERS, ""], object)[winners]


def read(rules: Rules, found: Survey, codes: dict[str, str]) -> tuple[pd.DataFrame, str]:
    """The rounds that were `found`, and their layout. `codes` may stand for results."""
    code = "|".join(map(re.escape, sorted(codes, key=len, reverse=True))) or "(?!)"

    def decoded(cell: str) -> str:
        return re.sub(code, lambda it: f" {codes[it[0]]} ", plain(cell)) if codes else cell

    def results(cell: str) -> bytes:
        return cells.results(decoded(cell))

    sides.find_by_heading(found)
    if "result" not in found.roles:
        sides.find_results(found, results)
    if len(found["result"]) > 1 or any(column.usual(results) > 1 for column in found["result"]):
        frame, layout = _by_shoe(found, results)
    else:
        sides.find_by_drawing(found, rules)
        frame = _by_round(found, rules, lambda cell: cells.winner(decoded(cell)))
        layout = "a round to a row"
    numbers = dict.fromkeys(["shoe", *TOTALS], "Int64") | dict.fromkeys(PAIRS, "boolean")
    return frame.reindex(columns=COLUMNS).astype(numbers), layout


def repeats(log: pd.DataFrame) -> bool:
    """Whether a tidy `log` has two rounds with cards from one row of one shoe."""
    return bool(log[log["player"] != ""].dropna(subset="shoe").duplicated(["row", "shoe"]).any())


def _by_shoe(found: Survey, read: Callable[[str], bytes]) -> tuple[pd.DataFrame, str]:
    """Results with a shoe to a row, or to a column under "Shoe 1", "Shoe 2" and so on."""
    found.roles = {role: found[role] for role in ("result", "shoe")}
    columns = found["result"]
    values = np.transpose(list(found.read(dict.fromkeys(columns, read)).values()))
    by_column = len(columns) > 1 and all(says_only(c.name, "shoe", "card") for c in columns)
    sizes = each(len, values.ravel(), int)
    is_filled = (values.T if by_column else values) != b""
    if (is_filled[:, 1:] > is_filled[:, :-1]).sum() > max(2, is_filled.sum() / 20):
        raise found.refusal("the shoes have gaps, as a big road (大路) has; list results as played")
    at, place = np.indices(values.shape).reshape(2, -1).repeat(sizes, axis=1)
    of_row = runs(found.key(found["shoe"])) if found["shoe"] else np.arange(len(values))
    shoes = place if by_column else of_row[at]
    results = np.array(WINNERS, object)[np.frombuffer(b"".join(values.flat), np.uint8)]
    frame = found.frame.iloc[at].assign(
        shoe=shoes + 1, result=results, player="", banker="", in_order=True
    )
    layout = f"a shoe to a {'column' if by_column else 'row'}"
    return frame.sort_values("shoe", kind="stable", ignore_index=True), layout


def _by_round(found: Survey, rules: Rules, winner: Callable[[str], str]) -> pd.DataFrame:
    held = [*found["player"], *found["banker"], *found["cards"]]
    unused = [c for c in found.free if c.holds_hands and not c.share(TIMES.search)]
    if unused and not (held or found.given):
        raise found.refusal(
            f"column {some(unused)} holds cards, but a round needs both sides' cards in one row. "
            f"Put them so, or leave them out with {naming(cards=[])}"
        )
    if not (held or found["result"] or all(found[role] for role in TOTALS)):
        cause = "found no baccarat results (B, P, T or 庄, 闲, 和) or cards"
        named = [column for column in found.free if says(column.name, *SIDES)]
        if tallies := [column for column in named if column.share(str.isdecimal) > 0.9]:
            cause += f"; columns {some(tallies)} count wins, but one must give each result"
        raise found.refusal(cause)
    found.refuse_ranks_from_zero(held)
    by_role = {"result": winner} | dict.fromkeys(TOTALS, _total) | dict.fromkeys(PAIRS, _pair)
    readers = dict.fromkeys(held, cells.ranks) | {c: by_role[r] for r in by_role for c in found[r]}
    found.put_in_order(list(readers), has_cards=bool(held))
    values = found.read(readers)
    unknown = np.full((len(found.frame), len(SIDES), ROOM), HIDDEN, np.uint8)
    cards = sides.held(rules, found.roles, values) if held else unknown
    given = {role: values[column] for role in by_role for column in found[role]}
    hands = {side: cells.written(cards[:, place]) for place, side in enumerate(SIDES)}
    frame = found.frame.assign(result="", **dict.fromkeys(TOTALS)).assign(**given, **hands)
    if found["shoe"]:
        frame["shoe"] = runs(found.key([*found["table"], *found["shoe"]])) + 1
        _refuse_mixed_shoes(found, rules, frame["shoe"][frame["player"] != ""])
    results, (_, winners) = frame["result"].to_numpy(object), totals_of(frame, cards)
    if not any(says(column.name, "result") for column in found["result"]):
        found.unsure = ["result"]  # it may be the side that was bet on
    elif not any(says(column.name, "total") for role in TOTALS for column in found[role]):
        found.unsure = TOTALS  # they may be stakes
    is_played = (results != "") | (winners != "")
    found.drop(~is_played, "with no result")
    return frame.iloc[np.flatnonzero(is_played)].reset_index(drop=True)


def _total(cell: str) -> int | None:
    if not (cells.is_blank(cell) or sides.is_total(cell)):
        raise ValueError(f"a total is from 0 to 9, not {quoted(cell)}")
    return None if cells.is_blank(cell) else int(plain(cell))


def _pair(cell: str) -> bool:
    """A scoreboard marks the pairs, and leaves the other rounds empty."""
    if not (plain(cell) in ("", "-") or cells.is_mark(cell)):
        raise ValueError(f"mark a pair with yes or no, 1 or 0, not {quoted(cell)}")
    return bool(cells.YES.fullmatch(plain(cell)))


def _refuse_mixed_shoes(found: Survey, rules: Rules, shoes: "pd.Series[int]") -> None:
    """A shoe with more rounds than it has cards for may be two tables' shoes of one number."""
    if "shoe" not in found.given and (longest := shoes.value_counts().max()) > 13 * rules.decks:
        tables = [column for column in found.free if 1 < len(set(column.cells)) <= 20][:1]
        raise found.refusal(
            f"a shoe has {longest:,} rounds, which is too many for {52 * rules.decks} cards. Name "
            f"all the columns that identify a shoe, as in {naming(shoe=tables + found['shoe'])}, "
            f"or leave shoes out with {naming(shoe=[])}"
        )
