"""The evidence in a tidy log of a showdown game: what is impossible, and what can be tested."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.cards import times
from cardlab.fairness import nulls
from cardlab.fairness.counts import Evidence, Impossible
from cardlab.fairness.hands import Hands, Holder, copies, holdings, tests
from cardlab.fairness.reading import cells
from cardlab.fairness.reading.cells import CARDS, HIDDEN
from cardlab.fairness.reading.columns import natural
from cardlab.fairness.reading.deals import LISTED, MOST_SEATS
from cardlab.fairness.reading.grids import within
from cardlab.fairness.reading.headings import says
from cardlab.fairness.wording import counted, quoted, some
from cardlab.showdown import Game

SHOWN = ("auto", "folds", "all", "showdown")
IF_FOLDED = (
    "A winner is taken to hold the best hand shown. If a better hand may have folded, or the "
    "column does not give winners, leave it out with columns={'winner': None} (--column winner=)."
)
IF_SHOWDOWN = (
    "This takes the log to have every deal, whatever was in it. If it has only the hands that "
    "reached a showdown, say shown='showdown' (--shown showdown)."
)
IF_BID = "The bank may go to whoever bids after seeing good cards"
NO_SEATS = "then say columns={'seat': None} (--column seat=)"
IF_NOT = "If that is not so, say shown='folds' (--shown folds)."
IF_EMPTY = "If those seats were empty, say shown='all' (--shown all)."


def evidence(game: Game, log: pd.DataFrame, shown: str) -> Evidence:
    """What a tidy `log` of a `game` shows. `shown` is one of SHOWN; see `fairness.check`."""
    cards = _cards(game, log)
    is_shown = cards[:, 0] != HIDDEN
    named = _seats_and_players(log)
    who, names = named[0] if named else (np.full(len(log), -1), [])
    grid = _grid(log["deal"], who, kept=is_shown[:-1] | (shown != "all"))
    rows = log["row"].to_numpy()[grid[:, 0]]
    impossible, possible = _overdrawn(game, holdings(cards[grid], grid >= 0), rows)
    grid, rows = grid[possible], rows[possible]
    dealt = grid >= 0
    holders: list[Holder] = []
    for numbers, called in named if grid.shape[1] > 1 else []:
        holders += _holders(np.where(dealt, numbers[grid], -1), called, dealt & ~is_shown[grid])
    banks = dealt & log["banker"].to_numpy(bool)[grid]
    hands = Hands(game, cards[grid], dealt, np.where(dealt, who[grid], -1), holders, banks)
    claims = np.where(dealt, log["winner"].to_numpy(object, na_value="")[grid], "")
    wrong = list(_wrong_winners(hands, claims, [*names, "the hand"], rows))

    in_order = bool(log["in_order"].all())
    is_crowded = any(len(called) > MOST_SEATS for _, called in named)
    unread = rows[(claims == "unreadable").any(axis=1)]
    untested = dict(_gaps(hands, shown, in_order, is_crowded, unread))
    found = tests(hands, in_order) if len(grid) and shown != "showdown" else {}
    signs = dict.fromkeys(found, _selection(hands, names)) | {"banker": IF_BID} if found else {}
    doubts = {test: f"{sign}. {IF_NOT}" for test, sign in signs.items() if sign and shown == "auto"}
    assumed = [sentence for sentence, cause in [(IF_FOLDED, wrong), (IF_SHOWDOWN, found)] if cause]
    return Evidence(sorted(impossible + wrong), found, untested, assumed, doubts)


def _cards(game: Game, log: pd.DataFrame) -> Array:
    """An array [hand, card], in which a hand is shown whole or not at all.

    It has one more hand than the log, which is hidden, so that the place -1 is an empty seat.
    """
    read = partial(cells.hand, game.hand_size)
    cards = cells.padded(np.append(log["cards"].fillna(""), ""), game.hand_size, read)
    return np.where((cards == HIDDEN).any(axis=1, keepdims=True), np.uint8(HIDDEN), cards)


def _gaps(
    hands: Hands, shown: str, in_order: bool, is_crowded: bool, unread: Array
) -> Iterator[tuple[str, str]]:
    """What could not be tested: its name, and a sentence on why."""
    if shown == "showdown":
        yield "the hands", "No odds apply to hands that were picked for a showdown."
    if not hands.holders:
        yield "seats", "The log does not give two seats or players to compare."
    if not in_order:
        yield "between deals", "The rows are sorted and not numbered, so their order is lost."
    if is_crowded:
        yield "some players", f"Only the {MOST_SEATS} busiest players were tested one by one."
    if hands.hidden.any():
        missing = counted(hands.hidden.sum(), "hidden hand")
        yield missing, f"{missing} counted in the dealer's favour. {IF_EMPTY}"
    if len(unread):
        cause = f"The winner is not one of the seats in row {some(unread)}."
        yield counted(len(unread), "winner"), cause


def _seats_and_players(log: pd.DataFrame) -> list[tuple[Array, list[str]]]:
    """For seats and for players, if given: each hand's as a number (-1 for none), and their names.

    If nobody changes seats, the players alone are given.
    """
    found = []
    for role in ("seat", "player"):
        places, texts = pd.factorize(log[role].fillna("").astype(str))
        names = sorted(set(texts) - {""}, key=lambda name: (natural(name), name))
        labels = [f"{role.title()} {name}" if name.isdecimal() else name for name in names]
        safe = [it if it.isprintable() and len(it) <= 30 else quoted(it) for it in labels]
        found.append((pd.Index(names).get_indexer(texts)[places], safe))
    (seats, seat_names), (players, player_names) = found
    pairs = pd.unique((seats * len(log) + players)[(seats >= 0) & (players >= 0)])
    nobody_moves = 0 < len(pairs) == len(seat_names) == len(player_names) and players.min() >= 0
    return found[1:] if nobody_moves else [(numbers, names) for numbers, names in found if names]


def _grid(deals: "pd.Series[int]", who: Array, kept: Array) -> Array:
    """An array [deal, hand] of the places of the `kept` hands in the log, by seat; -1 for none."""
    if not kept.any():
        raise ValueError("the log shows no hand")
    numbers, _ = pd.factorize(deals, use_na_sentinel=False)
    order = np.lexsort([who, numbers])
    order = order[kept[order]]
    numbers, _ = pd.factorize(numbers[order])
    positions = np.arange(len(order)) - np.searchsorted(numbers, numbers)
    within(positions.max() + 1, MOST_SEATS, "hands in a deal")
    grid = np.full((numbers[-1] + 1, positions.max() + 1), -1)
    grid[numbers, positions] = order
    return grid


def _holders(who: Array, names: list[str], hidden: Array) -> Iterator[Holder]:
    """The seats or players with the most hands shown, in that order.

    A hidden hand with no name may be that of anyone who is not otherwise in its deal.
    """
    shown = np.bincount(who[(who >= 0) & ~hidden], minlength=len(names))
    for number in np.argsort(-shown, kind="stable")[:MOST_SEATS] if names[1:] else ():
        own = who == number
        own |= hidden & (who < 0) & ~own.any(axis=1, keepdims=True)
        deals = np.flatnonzero(own.any(axis=1))
        yield Holder(
            names[number], (deals.astype(np.int32), own[deals].argmax(axis=1).astype(np.int8))
        )


def _overdrawn(game: Game, held: Array, rows: Array) -> tuple[list[Impossible], Array]:
    """The deals that have more of a card than the deck has, and a mask of the others."""
    stock = copies(game)
    crowded = held.sum(axis=1) > len(game.deck)
    if (hiding := crowded & (held[:, HIDDEN] > 0)).any():
        raise ValueError(f"row {rows[hiding][0]:,} hides more hands than a deck has. {IF_EMPTY}")
    if crowded.all():
        raise ValueError(f"every deal has over the deck's {len(game.deck)} cards; is a row a deal?")
    over = held[:, :HIDDEN] > stock.astype(held.dtype)
    faulty = np.asarray(over.any(axis=1))
    found = []
    for deal, code in zip(np.flatnonzero(faulty), over[faulty].argmax(axis=1), strict=True):
        dealt = f"dealt {times(int(held[deal, code]))}, but the deck has {stock[code]}"
        reason = dealt if stock[code] else "not in this game's deck"
        found.append(Impossible(int(rows[deal]), f"{CARDS[code]} is {reason}"))
    return found, ~faulty


def _wrong_winners(
    hands: Hands, claims: Array, names: list[str], rows: Array
) -> Iterator[Impossible]:
    """The deals whose named winner lost to a hand that was shown, or whose tie was none."""
    better, worse = hands.standings
    beaten = (claims == "yes") & (better > 0)
    false_tie = (claims == "tie").any(axis=1) & hands.finishing(0)[0].any(axis=1)

    def held(deal: int, position: int) -> str:
        cards = hands.game.table.hand(hands.game.table.hands[hands.places[deal, position]])
        return f"{names[hands.seats[deal, position]]} with {cards}"

    for deal in np.flatnonzero(beaten.any(axis=1) | false_tie).tolist():
        given = "a tie" if false_tie[deal] else held(deal, beaten[deal].argmax())
        reason = f"the winner is given as {given}, but is {held(deal, worse[deal].argmax())}"
        yield Impossible(int(rows[deal]), reason)


def _selection(hands: Hands, names: list[str]) -> str:
    """A sentence on any sign that deals or hands were left out or moved for what they held."""
    shown = hands.shown.sum(axis=1)
    by_chance = nulls.total((nulls.coin(rate), 1) for rate in hands.shown.mean(axis=0))
    uncontested = len(shown) * by_chance.at_most(min(shown.min(), 2) - 1)  # expected, but not there
    if not names or names[0] == f"{LISTED} 1":
        return "No seats are named, so the hands may have been picked or sorted by what they held"
    if len(names) > hands.dealt.shape[1] > 1:
        return "Players come and go, so hands that folded may have no rows"
    if hands.hidden.any() and uncontested > 2:
        return "Many hands are hidden, yet every deal shows some, so other deals may be left out"
    if _fills_from_one_side(hands):
        return "The columns always fill from one side, so they may be a showdown's hands, not seats"
    if _finishes_in_one_order(hands):
        return f"The hands always finish in one order, so they may be listed by place: {NO_SEATS}"
    return ""


def _fills_from_one_side(hands: Hands) -> bool:
    """Whether, in enough deals to tell, a seat is shown only if all those shown more often are."""
    shown = hands.shown.sum(axis=1)
    by_seat = hands.shown[:, np.argsort(-hands.shown.sum(axis=0))]
    in_part = (shown > 0) & (shown < hands.players)
    several_hide = hands.hidden.any(axis=0).sum() > 1 and in_part.sum() >= 5
    last_hides = by_seat.shape[1] > 2 and in_part.mean() > 0.25
    return bool((by_seat[:, :-1] >= by_seat[:, 1:]).all() and (several_hide or last_hides))


def _finishes_in_one_order(hands: Hands) -> bool:
    """Whether one holder is nearly always best and one worst, and neither is called a seat."""
    unsure = [h for h in hands.holders if h.deals and not says(h.name, "seat", "holder", "player")]
    ends = (hands.finishing(place)[1] for place in (0, -1))
    return all(any(may[holder.at].mean() > 0.95 for holder in unsure) for may in ends)
