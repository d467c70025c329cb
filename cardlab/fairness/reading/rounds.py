"""A log of baccarat, as a DataFrame with a row for each round."""

import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.fairness.reading import cells
from cardlab.fairness.reading.cells import CARDS, HIDDEN, each, plain, quoted
from cardlab.fairness.reading.columns import SAMPLE, Column, Survey, coding, naming, runs, some
from cardlab.fairness.reading.headings import says, says_only, words
from cardlab.games.baccarat import Rules
from cardlab.games.baccarat.rounds import MOST_CARDS, PLAYERS_MOVE, STOOD, VALUE, WINNERS

SIDES = ["player", "banker"]
TOTALS, PAIRS = ["player_total", "banker_total"], ["player_pair", "banker_pair"]
COLUMNS = ["row", "shoe", "result", *SIDES, *TOTALS, *PAIRS, "in_order"]
ROLES = ("result", *SIDES, "cards", *TOTALS, *PAIRS, "shoe", "round")
PLAY = {"results", "card", "cards", "ranks"}  # kinds of cell
ROOM = 4  # for one side's cards: one more than it can have, so that too many shows
RANK = np.array([*(getattr(card, "rank", card) for card in CARDS), 0], np.uint8)  # 0 for HIDDEN
POINTS = np.array([VALUE.get(rank, 0) for rank in RANK.tolist()], np.uint8)


def worth(_: Rules, cell: str) -> float:
    """A `cell`'s results or cards. One result, or a side's cards or name, counts for more."""
    if results := cells.size(cells.results, cell):
        return results + 1 / results
    held = cells.size(cells.ranks, cell[:100])
    is_heading = (
        any(says_only(cell, side, "card", "total") for side in SIDES) and len(cell.split()) <= 3
    )
    return 2 if is_heading else held + 0.5 if held in (2, 3) else held * (held <= MOST_CARDS)


def drawn_rightly(rules: Rules, cards: Array) -> Array:
    """Which rounds of `cards`, an array [round, side, card], drew as the `rules` say."""
    held, points = (cards != HIDDEN).sum(axis=2), POINTS[cards]
    player, banker = points[:, :, :2].sum(axis=2).T % 10
    third = np.where(held[:, 0] > 2, points[:, 0, 2], STOOD)
    draws = [rules.drawing[player, banker, PLAYERS_MOVE], rules.drawing[player, banker, third]]
    right: Array = (held == 2 + np.transpose(draws)).all(axis=1)
    return right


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
        return re.sub(code, lambda it: f" {codes[it[0]]} ", plain(cell))

    def results(cell: str) -> bytes:
        return cells.results(decoded(cell) if codes else cell)

    _find_sides(found)
    if "result" not in found.roles:
        _find_results(found, results)
    if found["result"][1:] or any(column.usual(results) > 1 for column in found["result"]):
        frame, layout = _by_shoe(found, results)
    else:
        _find_cards(found, rules)
        frame = _by_round(found, rules, lambda cell: cells.winner(decoded(cell) if codes else cell))
        layout = "a round to a row"
    numbers = dict.fromkeys(["shoe", *TOTALS], "Int64") | dict.fromkeys(PAIRS, "boolean")
    return frame.reindex(columns=COLUMNS).astype(numbers), layout


# Which columns hold what


def _is_cards(column: Column) -> bool:
    """Numbers with only three values are flags or codes, and those that count up are rounds."""
    is_ranks = column.share(lambda cell: 0 < cells.size(cells.ranks, cell) <= MOST_CARDS) >= 0.8
    counts_up = (
        column.is_counter and len(column.sample) > 2 and (np.diff(column.ranked()) == 1).all()
    )
    return is_ranks and not counts_up and not (len(column.sample) > 12 and _codes_in([column]))


def _is_hands(column: Column) -> bool:
    return column.share(lambda cell: cells.kind(cell) in ("cards", "ranks")) > 0.5


def _codes_in(columns: Sequence[Column]) -> set[str]:
    """The digits of some columns, if there are two or three and nothing else."""
    signs = set(
        re.findall(
            r"(?<!\w)-(?=\d)|\w", " ".join(plain(cell) for c in columns for cell in c.sample)
        )
    )
    return signs if 1 < len(signs) <= 3 and signs <= set("0123") else set()


def _find_sides(found: Survey) -> None:
    """Columns whose headings name a side: its cards, its total and whether it has a pair."""
    for side in SIDES:
        own = [c for c in found.free if says(c.name, side) and not says(c.name, "bet")]
        hands = list(filter(_is_hands, own))
        named = [c for c in own if says_only(c.name, "card", side) and c not in hands]
        singles = sorted((c for c in named if _is_cards(c) or not c.sample), key=_which_card)
        found.roles |= (
            {side: hands + singles} if side not in found.roles and (hands or singles[1:]) else {}
        )
        totals = [c for c in own if says_only(c.name, side, "total") and c.share(_is_total) >= 0.8]
        pairs = [
            c for c in own if says_only(c.name, "pair", side) and c.share(cells.is_mark) >= 0.8
        ]
        found.assign(f"{side}_total", totals.__contains__, most=1)
        found.assign(f"{side}_pair", pairs.__contains__, most=1)
    if len(lacking := [side for side in SIDES if not found[side]]) == 1:
        other = list(filter(_is_hands, found.free))[:1]
        example = naming(**{lacking[0]: other} if other else dict.fromkeys(SIDES, ()))
        raise found.refusal(f"no heading names {lacking[0].title()}'s cards; say {example}")


def _which_card(column: Column) -> int:
    ordinals = ("1|first|一", "2|second|二", "3|third|三|[补補]")
    return next((n for n, word in enumerate(ordinals) if re.search(word, words(column.name))), 0)


def _find_results(found: Survey, read: Callable[[str], bytes]) -> None:
    free = [column for column in found.free if column.sample and not says(column.name, "bet")]
    columns = [
        c
        for c in free
        if c.share(lambda it: cells.kind(it) == "results" or cells.size(read, it)) >= 0.5
    ]
    columns = [column for column in columns if says(column.name, "result")] or columns
    stems = {re.sub(r"\d+", "", words(column.name)) for column in columns}
    is_series = len(stems) <= 2 and len(columns) > 3
    if columns[1:] and not is_series and not (len(stems) == 1 and columns[0].name):
        raise found.refusal(
            f"columns {some(columns)} all hold results. Name the one to check, as in "
            f"{naming(result=columns[-1:])}, or if a row is a shoe, {naming(result=columns)}"
        )
    # A column between two of results is one too: a misprint must not shorten a shoe.
    found.assign(
        "result", lambda c: columns and columns[0].number <= c.number <= columns[-1].number
    )
    others = [] if found["player"] or found["cards"] or found["player_total"] else free
    coded = [column for column in free if says(column.name, "result")] or others
    alone = [column for column in coded if _codes_in([column]) and len(column.sample) > 12]
    if not columns and (codes := _codes_in(coded) or (not alone[1:] and _codes_in(alone))):
        raise found.refusal(
            f"the results seem to be coded as {some(sorted(codes))}. Say what each means, as in "
            f"{coding(codes, 'player', 'banker', 'tie')}"
        )


def _find_cards(found: Survey, rules: Rules) -> None:
    """Where no heading says whose the cards are, take the order that obeys the drawing rules."""
    columns = [] if {*SIDES, "cards"} & found.roles.keys() else list(filter(_is_cards, found.free))
    whole = [column for column in columns if column.usual(cells.ranks) >= 4]
    hands = [column for column in columns if _is_hands(column) and column not in whole]
    singles = [c for c in columns if says_only(c.name, "card") or not (c.name and found["result"])]
    parts = hands if hands[1:] else whole[:1] or singles * (4 <= len(singles) <= MOST_CARDS)
    first, last = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    options = [] if parts is hands or not parts else [{"cards": parts}]
    options += [{"player": first, "banker": last}, {"player": last, "banker": first}] * bool(first)
    head = {
        c: each(
            lambda it: cells.ranks(it) if cells.size(cells.ranks, it) else b"", c.cells[:SAMPLE]
        )
        for c in parts
    }

    def obedience(option: dict[str, list[Column]]) -> float:
        cards = _sides(rules, option, head)
        return float(
            drawn_rightly(rules, cards).sum() / max((cards != HIDDEN).any(axis=(1, 2)).sum(), 1)
        )

    best = max(options, key=obedience, default={})
    if options[1:] and obedience(best) < 0.9:
        leave = f", or leave them out with {naming(cards=[])}" if found["result"] else ""
        raise found.refusal(
            f"columns {some(parts)} look like cards. Say whose, as in {naming(**best)}{leave}"
        )
    found.roles |= best


def _sides(rules: Rules, roles: dict[str, list[Column]], values: Mapping[Column, Array]) -> Array:
    """An array [round, side, card], from each side's columns or from those of the cards as dealt.

    Cards with a gap among them are not known.
    """

    def joined(role: str, room: int) -> Array:
        parts = np.array([values[column] for column in roles[role]])
        has_gap = ((parts[:-1] == b"") & (parts[1:] != b"")).any(axis=0)
        return cells.padded(np.where(has_gap, b"", parts.sum(axis=0)), room)

    if not roles.get("cards"):
        return np.stack([joined(side, ROOM) for side in SIDES], axis=1)
    dealt = np.pad(joined("cards", MOST_CARDS + 1), ((0, 0), (0, 1)), constant_values=HIDDEN)
    player_draws = dealt[:, [[0, 2, 4, -1], [1, 3, 5, 6]]]  # no card is at place -1
    player_stands = dealt[:, [[0, 2, -1, -1], [1, 3, 4, 5]]]
    return np.where(drawn_rightly(rules, player_stands)[:, None, None], player_stands, player_draws)


# The rounds


def _by_shoe(found: Survey, read: Callable[[str], bytes]) -> tuple[pd.DataFrame, str]:
    """Results with a shoe to a row, or to a column under "Shoe 1", "Shoe 2" and so on."""
    found.roles = {role: found[role] for role in ("result", "shoe")}
    columns = found["result"]
    values = np.transpose(list(found.read(dict.fromkeys(columns, read)).values()))
    by_column = len(columns) > 1 and all(says_only(c.name, "shoe", "card") for c in columns)
    at, place = (
        np.indices(values.shape).reshape(2, -1).repeat(each(len, values.ravel(), int), axis=1)
    )
    shoes = place if by_column else runs(found.key(found["shoe"]))[at] if found["shoe"] else at
    results = np.array(WINNERS, object)[np.frombuffer(b"".join(values.flat), np.uint8)]
    frame = found.frame.iloc[at].assign(
        shoe=shoes + 1, result=results, player="", banker="", in_order=True
    )
    layout = f"a shoe to a {'column' if by_column else 'row'}"
    return frame.sort_values("shoe", kind="stable", ignore_index=True), layout


def _by_round(found: Survey, rules: Rules, winner: Callable[[str], str]) -> pd.DataFrame:
    held = [*found["player"], *found["banker"], *found["cards"]]
    if not (held or found["result"] or all(found[role] for role in TOTALS)):
        counts = [c for c in found.free if says(c.name, *SIDES) and c.share(str.isdecimal) > 0.9]
        tallies = f"; columns {some(counts)} seem to count whole shoes, but each round is needed"
        raise found.refusal(
            f"found no baccarat results (B, P, T or 庄, 闲, 和) or cards{tallies * bool(counts)}"
        )
    found.refuse_ranks_from_zero(held)
    by_role = {"result": winner} | dict.fromkeys(TOTALS, _total) | dict.fromkeys(PAIRS, _pair)
    readers = dict.fromkeys(held, cells.ranks) | {c: by_role[r] for r in by_role for c in found[r]}
    found.put_in_order(list(readers), has_cards=bool(held))
    values = found.read(readers)
    cards = (
        _sides(rules, found.roles, values) if held else np.full((len(found.frame), 2, ROOM), HIDDEN)
    )
    given = {role: values[column] for role in by_role for column in found[role]}
    sides = {side: cells.written(cards[:, place]) for place, side in enumerate(SIDES)}
    frame = found.frame.assign(**dict.fromkeys(TOTALS) | {"result": ""} | given | sides)
    if found["shoe"]:
        frame["shoe"] = runs(found.key([*found["table"], *found["shoe"]])) + 1
        _refuse_mixed_shoes(found, rules, frame["shoe"][frame["player"] != ""])
    results, (_, winners) = frame["result"].to_numpy(object), totals_of(frame, cards)
    _refuse_bets(found, (results != winners)[(results != "") & (winners != "")])
    is_played = (results != "") | (winners != "")
    found.drop(~is_played, "with no result")
    return frame.iloc[np.flatnonzero(is_played)].reset_index(drop=True)


def _is_total(cell: str) -> bool:
    return bool(re.fullmatch("[0-9]", plain(cell)))


def _total(cell: str) -> int | None:
    if not (cells.is_blank(cell) or _is_total(cell)):
        raise ValueError(f"a total is from 0 to 9, not {quoted(cell)}")
    return None if cells.is_blank(cell) else int(plain(cell))


def _pair(cell: str) -> bool:
    """A scoreboard marks the pairs, and leaves the other rounds empty."""
    if not (plain(cell) in ("", "-") or cells.is_mark(cell)):
        raise ValueError(f"mark a pair with yes or no, 1 or 0, not {quoted(cell)}")
    return bool(cells.YES.fullmatch(plain(cell)))


def _refuse_bets(found: Survey, differs: Array) -> None:
    """A column of B and P that often `differs` from the side with the higher total may be bets."""
    is_told = "result" in found.given or any(says(c.name, "result") for c in found["result"])
    if not is_told and differs.sum() > len(differs) / 4:
        raise found.refusal(
            f"column {some(found['result'])} often differs from the side with the higher total. If "
            f"it is your bet, say {naming(result=[])}; if it is the result, "
            f"{naming(result=found['result'])}"
        )


def _refuse_mixed_shoes(found: Survey, rules: Rules, shoes: "pd.Series[int]") -> None:
    """A shoe with more rounds than it has cards for may be two tables' shoes of one number."""
    if "shoe" not in found.given and (longest := shoes.value_counts().max()) > 13 * rules.decks:
        tables = [column for column in found.free if 1 < len(set(column.cells)) <= 20][:1]
        raise found.refusal(
            f"a shoe has {longest:,} rounds, which is too many for {52 * rules.decks} cards. Name "
            f"all the columns that identify a shoe, as in {naming(shoe=tables + found['shoe'])}, "
            f"or leave shoes out with {naming(shoe=[])}"
        )
