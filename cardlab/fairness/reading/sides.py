"""Which columns of a baccarat log hold the results, and each side's cards, total and pair."""

import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.fairness.reading import cells
from cardlab.fairness.reading.cells import CARDS, HIDDEN, each, plain
from cardlab.fairness.reading.columns import SAMPLE, Column, naming
from cardlab.fairness.reading.headings import says, says_only, words
from cardlab.fairness.reading.survey import Survey
from cardlab.fairness.wording import coding, some
from cardlab.games.baccarat import Rules
from cardlab.games.baccarat.rounds import MOST_CARDS, PLAYERS_MOVE, STOOD, VALUE

SIDES = ["player", "banker"]
ROOM = 4  # for one side's cards: one more than it can have, so that too many shows
RANK = np.array([*(getattr(card, "rank", card) for card in CARDS), 0], np.uint8)  # 0 for HIDDEN
POINTS = np.array([VALUE.get(rank, 0) for rank in RANK.tolist()], np.uint8)
FEW = 12  # cells, which may have only three values by chance


def find_by_heading(found: Survey) -> None:
    """Give roles to the columns whose headings name a side: its cards, its total and its pair."""
    for side in SIDES:
        own = [c for c in found.free if says(c.name, side) and not says(c.name, "bet")]
        hands = [column for column in own if column.holds_hands]
        named = [c for c in own if says_only(c.name, "card", side) and c not in hands]
        singles = sorted((c for c in named if _is_cards(c) or not c.sample), key=_which_card)
        if hands or len(singles) > 1:
            found.roles.setdefault(side, hands + singles)
        totals = [c for c in own if says_only(c.name, side, "total") and not _is_coded(c)]
        pairs = [column for column in own if says_only(column.name, "pair", side)]
        found.assign(f"{side}_total", lambda c: c.share(is_total) >= 0.8, among=totals, most=1)
        found.assign(f"{side}_pair", lambda c: c.share(cells.is_mark) >= 0.8, among=pairs, most=1)
    if len(lacking := [side for side in SIDES if not found[side]]) == 1:
        other = [column for column in found.free if column.holds_hands][:1]
        example = naming(**{lacking[0]: other}) if other else naming(player=[], banker=[])
        raise found.refusal(f"no heading names {lacking[0].title()}'s cards; say {example}")


def find_results(found: Survey, read: Callable[[str], bytes]) -> None:
    """Give their role to the columns of results, which `read` reads: one, or a shoe's series."""
    free = [column for column in found.free if column.sample and not says(column.name, "bet")]

    def is_result(cell: str) -> bool:
        return cells.kind(cell) == "results" or cells.size(read, cell) > 0

    columns = [column for column in free if column.share(is_result) >= 0.5]
    columns = [column for column in columns if says(column.name, "result")] or columns
    if not columns:
        return _refuse_codes(found, free)
    stems = {re.sub(r"\d+", "", words(column.name)) for column in columns}
    is_series = (len(stems) <= 2 and len(columns) > 3) or (len(stems) == 1 and columns[0].name)
    if len(columns) > 1 and not is_series:
        raise found.refusal(
            f"columns {some(columns)} all hold results. Name the one to check, as in "
            f"{naming(result=columns[-1:])}, or if a row is a shoe, {naming(result=columns)}"
        )
    # A column between two of results is one too: a misprint must not shorten a shoe.
    found.assign("result", lambda column: columns[0].number <= column.number <= columns[-1].number)


def find_by_drawing(found: Survey, rules: Rules) -> None:
    """Where no heading says whose the cards are, take the order that obeys the drawing `rules`."""
    if {*SIDES, "cards"} & found.roles.keys() or not (parts := _card_columns(found)):
        return
    first, last = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    options = [] if first and parts[0].holds_hands else [{"cards": parts}]
    if first:
        options += [{"player": first, "banker": last}, {"player": last, "banker": first}]
    head = {column: each(_ranks_if_any, column.cells[:SAMPLE]) for column in parts}

    def obedience(option: dict[str, list[Column]]) -> float:
        cards = held(rules, option, head)
        played = (cards != HIDDEN).any(axis=(1, 2))
        return float(drawn_rightly(rules, cards).sum() / max(played.sum(), 1))

    best = max(options, key=obedience)
    if len(options) > 1 and obedience(best) < 0.9:
        leave = f", or leave them out with {naming(cards=[])}" if found["result"] else ""
        raise found.refusal(
            f"columns {some(parts)} look like cards. Say whose, as in {naming(**best)}{leave}"
        )
    found.roles |= best


def held(rules: Rules, roles: dict[str, list[Column]], values: Mapping[Column, Array]) -> Array:
    """An array [round, side, card], from the `values` of the columns that have card `roles`.

    Cards as dealt are shared out by the `rules`. Cards with a gap among them are not known.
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


def drawn_rightly(rules: Rules, cards: Array) -> Array:
    """Which rounds of `cards`, an array [round, side, card], drew as the `rules` say."""
    sizes, points = (cards != HIDDEN).sum(axis=2), POINTS[cards]
    player, banker = points[:, :, :2].sum(axis=2).T % 10
    third = np.where(sizes[:, 0] > 2, points[:, 0, 2], STOOD)
    draws = [rules.drawing[player, banker, PLAYERS_MOVE], rules.drawing[player, banker, third]]
    return np.asarray((sizes == 2 + np.transpose(draws)).all(axis=1))


def is_total(cell: str) -> bool:
    """Whether a `cell` is one digit."""
    return bool(re.fullmatch("[0-9]", plain(cell)))


def _card_columns(found: Survey) -> list[Column]:
    """The columns of two sides' hands, or one of whole rounds, or those of single cards."""
    columns = list(filter(_is_cards, found.free))
    whole = [column for column in columns if column.usual(cells.ranks) >= 4]
    hands = [column for column in columns if column.holds_hands and column not in whole]
    if len(hands) > 1 or whole:
        return hands if len(hands) > 1 else whole[:1]
    singles = [c for c in columns if says_only(c.name, "card") or not (c.name and found["result"])]
    return singles if 4 <= len(singles) <= MOST_CARDS else []


def _is_cards(column: Column) -> bool:
    """Numbers with only three values are flags or codes, and those that count up are rounds."""
    is_ranks = column.share(lambda cell: 0 < cells.size(cells.ranks, cell) <= MOST_CARDS) >= 0.8
    counts_up = column.is_counter and (np.diff(column.ranked()) == 1).all()
    return is_ranks and not _is_coded(column) and not (counts_up and len(column.sample) > 2)


def _is_coded(column: Column) -> bool:
    return len(column.sample) > FEW and bool(_codes_in([column]))


def _ranks_if_any(cell: str) -> bytes:
    return cells.ranks(cell) if cells.size(cells.ranks, cell) else b""


def _which_card(column: Column) -> int:
    ordinals = ("1|first|一", "2|second|二", "3|third|三|[补補]")
    return next((n for n, word in enumerate(ordinals) if re.search(word, words(column.name))), 0)


def _codes_in(columns: Sequence[Column]) -> set[str]:
    """The digits of some columns, if there are two or three and nothing else."""
    text = " ".join(plain(cell) for column in columns for cell in column.sample)
    signs = set(re.findall(r"(?<!\w)-(?=\d)|\w", text))
    return signs if 1 < len(signs) <= 3 and signs <= set("0123") else set()


def _refuse_codes(found: Survey, free: list[Column]) -> None:
    """Ask about numbers under "result" or, if nothing else gives the winner, anywhere."""
    has_winners = found["player"] or found["cards"] or found["player_total"]
    headed = [column for column in free if says(column.name, "result")]
    flags = [column for column in free if says(column.name, *SIDES)]
    suspects = headed if headed or has_winners or flags else free
    alone = list(filter(_is_coded, suspects))
    if codes := _codes_in(suspects) or (len(alone) == 1 and _codes_in(alone)):
        raise found.refusal(
            f"the results seem to be coded as {some(sorted(codes))}. Say what each means, as in "
            f"{coding(codes, 'player', 'banker', 'tie')}"
        )
