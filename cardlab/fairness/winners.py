"""Whether the winner that a log names held the best hand shown."""

import re
from collections.abc import Iterator

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.fairness.counts import Evidence, Impossible
from cardlab.fairness.hands import Hands
from cardlab.fairness.reading.cells import NO, YES, is_blank, whole_number
from cardlab.fairness.reading.columns import bare
from cardlab.fairness.reading.deals import Deals
from cardlab.fairness.reading.sheets import quoted

_TIE = re.compile(r"tie|tied|draw|split|push|[和平]局?")
IF_FOLDED = (
    "A winner is taken to hold the best hand shown. If a better hand may have folded, leave that "
    "column out with columns={'winner': None} (--column winner=)."
)


def checked(hands: Hands, deals: Deals, possible: Array) -> Evidence:
    """The wrong winners among the `possible` deals, which `hands` holds."""
    claims, rows = deals.claims[possible], deals.rows[possible]
    texts = list(map(whole_number, deals.claimed))
    if all(map(is_blank, texts)):
        return Evidence([], {}, [], [])
    try:
        if _are_flags(texts, claims, hands):
            named = _says(YES, texts, claims) & hands.dealt
        else:
            named = _named(texts, claims, hands, deals.names)
    except ValueError as error:
        return Evidence([], {}, [f"Winners were not checked: {error}."], [])

    all_shown = (hands.shown == hands.dealt).all(axis=1)
    beaten = named & hands.shown & ~hands.winners
    if hands.game.ranking.knockout:  # a hand that was not shown may have put out the best one
        beaten &= all_shown[:, None]
    said_tie = (_says(_TIE, texts, claims) & hands.dealt).any(axis=1)
    false_tie = said_tie & all_shown & (hands.winners.sum(axis=1) == 1)

    def held(deal: int, among: Array) -> str:
        position = among[deal].argmax()
        cards = hands.game.table.hand(hands.game.table.hands[hands.places[deal, position]])
        return f"{hands.names[hands.seats[deal, position]]} with {cards}"

    found = []
    for deal in np.flatnonzero(beaten.any(axis=1) | false_tie).tolist():
        given = "a tie" if false_tie[deal] else held(deal, beaten)
        reason = f"the winner is given as {given}, but is {held(deal, hands.winners)}"
        found.append(Impossible(int(rows[deal]), reason))
    return Evidence(found, {}, [], [IF_FOLDED] if found else [])


def _are_flags(texts: list[str], claims: Array, hands: Hands) -> bool:
    """Whether each hand has its own yes or no, as in a log with a hand to a row."""
    marks = (YES, NO, _TIE)
    words = all(is_blank(text) or any(mark.fullmatch(text) for mark in marks) for text in texts)
    return words and bool((hands.dealt & (claims != claims[:, :1])).any())


def _says(word: re.Pattern[str], texts: list[str], claims: Array) -> Array:
    said: Array = np.array([bool(word.fullmatch(text)) for text in texts])[claims]
    return said


def _named(texts: list[str], claims: Array, hands: Hands, names: list[str]) -> Array:
    """Which hands belong to a seat that the winner's column names."""
    by_name = {bare(name): seat for seat, name in enumerate(names) if not name.isdecimal()}
    numbers = [re.sub(r"\D", "", name) for name in names]
    if len(set(numbers) - {""}) < len(names):
        numbers = [str(seat + 1) for seat in range(len(names))]
    seat_of = {number: seat for seat, number in enumerate(numbers)} | by_name

    def seats(text: str) -> Iterator[int]:
        for part in map(bare, [text] if bare(text) in by_name else re.split("[,;&+/|、]", text)):
            key = part if part in seat_of else re.sub("^(?:seat|player|p)", "", part)
            if key not in seat_of:
                raise ValueError(f"{quoted(text)} is not one of the seats")
            yield seat_of[key]

    pairs = [
        claim * len(names) + seat
        for claim, text in enumerate(texts)
        if not (is_blank(text) or _TIE.fullmatch(text))
        for seat in seats(text)
    ]
    return np.isin(claims.astype(np.int64) * len(names) + hands.seats, pairs) & hands.dealt
