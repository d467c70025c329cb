"""The evidence in a log of a showdown game: what is impossible, and what can be tested."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.cards import SUITS, times
from cardlab.fairness import groups, hands, nulls, winners
from cardlab.fairness.counts import Count, Evidence, Impossible, kinds
from cardlab.fairness.hands import Hands
from cardlab.fairness.reading.cells import CARDS, HIDDEN
from cardlab.fairness.reading.columns import counted, some
from cardlab.fairness.reading.deals import NOBODY, Deals
from cardlab.fairness.reading.sheets import quoted
from cardlab.showdown import Game
from cardlab.showdown.symmetry import ignores_suits

SHOWN = ("auto", "all", "showdown")
IF_ALL = "If every hand that was dealt is in the log, say shown='all' (--shown all)."
IF_SHOWDOWN = (
    "This takes the hands tested to have been logged whatever they held. If they are only those "
    "that reached a showdown, say shown='showdown' (--shown showdown)."
)


def evidence(game: Game, deals: Deals, shown: str) -> Evidence:
    impossible, possible = _overdrawn(game, deals)
    names = list(map(_seat_name, deals.names))
    seats = deals.seats[possible]
    every = Hands(game, deals.cards[possible], seats, names, seats != NOBODY)
    claims = winners.checked(every, deals, possible)
    impossible = sorted([*impossible, *claims.impossible])

    trusted = _shown_regardless(every, "showdown" if deals.picked and shown == "auto" else shown)
    tests = hands.tests(_only(every, trusted)) if trusted.any() else {}
    untested = [*claims.untested]
    assumed = [*claims.assumed, *([IF_SHOWDOWN] if tests else [])]
    if (every.shown & ~trusted).any():
        if shown == "auto" and _has_every_deal(every, trusted):
            tests["strong hands shown"] = list(_too_many_strong(every))
        if ignores_suits(game.table):
            tests["suits shown"] = list(_suits(every))
        untested.append(_what_selection_hides(every, trusted, shown))
    elif trusted.sum(axis=1).max(initial=0) == 1:
        untested.append("With one hand to a deal, seats cannot be compared.")
    if len(np.unique(seats[trusted])) > hands.MOST_TESTED:
        untested.append(f"Only the {hands.MOST_TESTED} busiest players were tested one by one.")
    return Evidence(impossible, tests, untested, assumed)


def _seat_name(name: str) -> str:
    if name.isdecimal():
        return f"Seat {name}"
    return name if name.isprintable() and 0 < len(name) <= 30 else quoted(name)


def _overdrawn(game: Game, deals: Deals) -> tuple[list[Impossible], Array]:
    """The deals that have more of a card than the deck has, and a mask of the others."""
    held, stock = hands.holdings(deals.cards), hands.copies(game)
    over = held > stock.astype(held.dtype)
    faulty = np.asarray(over.any(axis=1))
    found = []
    for deal, code in zip(np.flatnonzero(faulty), over[faulty].argmax(axis=1), strict=True):
        reason = f"{CARDS[code]} is not in this game's deck"
        if stock[code]:
            dealt = times(int(held[deal, code]))
            reason = f"{CARDS[code]} is dealt {dealt}, but the deck has {stock[code]}"
        found.append(Impossible(int(deals.rows[deal]), reason))
    return found, ~faulty


def _shown_regardless(every: Hands, shown: str) -> Array:
    """The hands that would have been shown whatever they held."""
    if shown != "auto":
        return every.shown & (shown == "all")
    if _has_no_gaps(every) and np.array_equal(every.shown, every.dealt):
        return every.shown
    times_shown = np.bincount(every.seats[every.shown], minlength=len(every.names))
    is_constant = times_shown == len(every.seats)
    shown_first = (every.shown[:, :-1] >= every.shown[:, 1:]).all() and _has_no_gaps(every)
    if shown_first and is_constant.sum() > 1:  # the columns may be a showdown's hands, not seats
        return np.zeros_like(every.shown)
    trusted: Array = every.shown & is_constant[every.seats]
    return trusted


def _has_no_gaps(every: Hands) -> bool:
    """Whether each deal lists the first so many seats, so that none seems to be left out."""
    return bool((every.seats.max(axis=1) + 1 == every.players).all())


def _has_every_deal(every: Hands, trusted: Array) -> bool:
    """Whether the log lists every seat, and keeps even the deals in which nobody had to show."""
    uncontested = ~(every.shown & ~trusted).any(axis=1)
    return bool((every.players == len(every.names)).all() and uncontested.any())


def _only(every: Hands, kept: Array) -> Hands:
    if np.array_equal(kept, every.dealt):
        return every
    some_kept = kept.any(axis=1)
    cards = np.where(kept[:, :, None], every.cards, np.uint8(HIDDEN))[some_kept]
    return replace(every, cards=cards, seats=every.seats[some_kept], dealt=kept[some_kept])


def _what_selection_hides(every: Hands, trusted: Array, shown: str) -> str:
    always = [every.names[seat] for seat in np.unique(every.seats[trusted])]
    chosen = counted(int((every.shown & ~trusted).sum()), "hand")
    words = (
        f"{chosen} may have been shown for being strong, so their categories, cards, wins and "
        "order cannot be held to the odds, and a dealer who favours a seat could go unnoticed."
    )
    if always:
        words += f" The main tests use only what is shown in every deal: {some(always)}."
    return f"{words} {IF_ALL}" if shown == "auto" else words


def _too_many_strong(every: Hands) -> Iterator[Count]:
    """Count every unshown hand as weak. Hiding hands cannot make too many strong ones."""
    levels = groups.strong(every.game)
    weakest = min((group.weakest for group in levels), default=0)
    kinds_of_hand = [group for group in groups.categories(every.game) if group.weakest >= weakest]
    pooled = hands.frequencies(every, dict.fromkeys([*levels, *kinds_of_hand]))
    for count in (*pooled, *hands.meetings(every), *hands.seat_strength(every)):
        yield replace(count, what=f"{count.what}, shown", two_sided=False)


def _suits(every: Hands) -> Iterator[Count]:
    """Where suits do not rank, a deal is as likely to be shown with its suits swapped about."""
    in_suit = [[getattr(card, "suit", "") == suit for card in CARDS] for suit in SUITS]
    held = np.array([every.holdings[:, codes].sum(axis=1) for codes in in_suit])
    shapes = kinds(*np.sort(held, axis=0))
    null = nulls.total((nulls.one_of(*four), deals) for four, deals in shapes)
    for suit, seen in zip(SUITS[::-1], held.sum(axis=1).tolist()[::-1], strict=True):
        yield Count(f"Any {suit}, shown", seen, int(held.sum()), "cards", null)
