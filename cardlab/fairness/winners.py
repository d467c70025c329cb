"""Whether the winner that a log names held the best hand shown."""

import re

import numpy as np

from cardlab.fairness.counts import Evidence, Impossible
from cardlab.fairness.hands import Hands
from cardlab.fairness.reading.cells import is_blank, whole_number
from cardlab.fairness.reading.columns import bare
from cardlab.fairness.reading.deals import Deals
from cardlab.fairness.reading.sheets import quoted
from cardlab.kernels import Array

_YES = re.compile(r"1|y|yes|true|w|win|won|winner|[是赢贏胜勝✓✔√]")
_NO = re.compile(r"0|n|no|false|l|lose|loss|lost|loser|[否输輸负負]")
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
        named = _flagged(texts, claims, hands) if _are_flags(texts, claims, hands) else None
        named = _named(texts, claims, hands, deals.names) if named is None else named
    except ValueError as error:
        return Evidence([], {}, [f"Winners were not checked: {error}."], [])

    all_shown = (hands.shown == hands.dealt).all(axis=1)
    beaten = named & hands.shown & ~hands.winners
    if hands.game.ranking.knockout:  # a hand that was not shown may have put out the best one
        beaten &= all_shown[:, None]
    said_tie = (np.array([bool(_TIE.fullmatch(text)) for text in texts])[claims] & hands.dealt).any(
        axis=1
    )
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
    words = all(
        is_blank(t) or _YES.fullmatch(t) or _NO.fullmatch(t) or _TIE.fullmatch(t) for t in texts
    )
    return words and bool((hands.dealt & (claims != claims[:, :1])).any())


def _flagged(texts: list[str], claims: Array, hands: Hands) -> Array:
    named: Array = np.array([bool(_YES.fullmatch(text)) for text in texts])[claims] & hands.dealt
    return named


def _named(texts: list[str], claims: Array, hands: Hands, names: list[str]) -> Array:
    """Which hands belong to a seat that the winner's column names."""
    numbers = [re.sub(r"\D", "", name) for name in names]
    if len(set(numbers) - {""}) < len(names):
        numbers = [str(seat + 1) for seat in range(len(names))]
    seat_of = {number: seat for seat, number in enumerate(numbers)}
    seat_of |= {bare(name): seat for seat, name in enumerate(names)}
    pairs = []
    for claim, text in enumerate(texts):
        if is_blank(text) or _TIE.fullmatch(text):
            continue
        for part in (
            [text] if bare(text) in seat_of.keys() - numbers else re.split(r"[,;&+/|、]", text)
        ):
            seat = seat_of.get(
                bare(part), seat_of.get(re.sub(r"^(?:seat|player|p)", "", bare(part)))
            )
            if seat is None:
                raise ValueError(f"{quoted(text)} is not one of the seats")
            pairs.append(claim * len(names) + seat)
    return np.isin(claims.astype(np.int64) * len(names) + hands.seats, pairs) & hands.dealt
