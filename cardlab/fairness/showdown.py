"""The evidence in a tidy log of a showdown game: what is impossible, and what can be tested."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.fairness.counts import Doubt, Evidence, Impossible, overdrawn
from cardlab.fairness.hands import Hands, Holder, copies, holdings, tests
from cardlab.fairness.reading import cells
from cardlab.fairness.reading.cells import CARDS, HIDDEN
from cardlab.fairness.reading.values import FEW
from cardlab.fairness.wording import counted, quoted
from cardlab.showdown import Game

MOST_SEATS = 52  # hands in a deal, and players who are tested one by one
IF_EMPTY = "If those seats were empty, say shown='all' (--shown all)."


def evidence(game: Game, log: pd.DataFrame, keeps_hidden: bool) -> Evidence:
    """What a tidy `log` of a `game` shows. Unless it `keeps_hidden` hands, none was dealt there."""
    # One more hand than the log has, which is hidden, makes the place -1 an empty seat.
    cards = cells.padded(cells.each(cells.cards, np.append(log["cards"], "")), game.hand_size)
    named = _seats_and_players(log)
    who, names = named[0]
    grid = _grid(game, log["deal"].to_numpy(), who, (cards[:-1, 0] != HIDDEN) | keeps_hidden)
    is_over: Any = (holdings(cards[grid], grid >= 0)[:, :HIDDEN] > copies(game)).any(axis=1)
    suspect = (cards[grid] != HIDDEN) & is_over[:, None, None]
    at, held = np.nonzero(suspect)[0], cards[grid][suspect]
    reasons = overdrawn(at, at, held, copies(game)[held], CARDS, "the deck")
    possible = np.flatnonzero(~is_over)

    def by_deal(column: Any, empty: Any) -> Array:
        return np.where(grid[possible] >= 0, np.asarray(column)[grid[possible]], empty)

    hidden = by_deal(cards[:, 0] == HIDDEN, False)
    holders = [it for whose, called in named for it in _holders(by_deal(whose, -1), called, hidden)]
    seats, banks = by_deal(who, -1), by_deal(log["banker"], False)
    hands = Hands(game, cards[grid[possible]], grid[possible] >= 0, hidden, seats, holders, banks)
    wrong = {
        possible[deal]: why
        for deal, why in _wrong_winners(hands, by_deal(log["winner"], ""), names)
    }
    rows, found = log["row"].to_numpy()[grid[:, 0]], tests(hands) if len(possible) else {}
    return Evidence(
        impossible=sorted(Impossible(int(rows[at]), why) for at, why in (reasons | wrong).items()),
        tests=found,
        untested={
            "seats": not hands.rivals and "The log does not give two seats or players to compare.",
            "some players": len(named[-1][1]) > MOST_SEATS
            and f"Only the {MOST_SEATS} busiest players were tested one by one.",
            "hidden hands": hidden.any()
            and f"{counted(hidden.sum(), 'hidden hand')} counted in the dealer's favour. "
            + IF_EMPTY,
        },
        doubts=_doubts(hands, list(found)),
        caveats=[
            "A winner is taken to hold the best hand shown. If a better hand may have folded, "
            "leave the winners out with columns={'winner': None} (--column winner=)."
        ]
        if wrong
        else [],
        cheat="a seat that is handed the best cards in one deal of three",
    )


def _doubts(hands: Hands, every_test: list[str]) -> list[Doubt]:
    """Picking hands for their strength shows at every seat, and makes none of them win more.

    That is, unless what was left out has no place: players come and go, or the gaps end the rows.
    """
    steps = np.diff(hands.shown.astype(np.int8), axis=1)
    is_packed = not (steps > 0).any() and (steps < 0).sum() > FEW
    has_places = not is_packed and (hands.seats == hands.seats[:1]).all()
    return [
        Doubt(
            "The deals or hands may have been picked for what they held. If the log has every "
            "deal, with a place for every hand dealt, say shown='folds' (--shown folds). If it has "
            "only those that reached a showdown, say shown='showdown' (--shown showdown).",
            explains=[test for test in every_test if not (has_places and test == "seat wins")],
            signs=["categories", "strong hands meeting"] if has_places else (),
        ),
        Doubt(
            "The bank may go to whoever bids after seeing good cards. If it does not, and the log "
            "has every deal, say shown='folds' (--shown folds).",
            explains=["banker"],
        ),
    ]


def _seats_and_players(log: pd.DataFrame) -> list[tuple[Array, list[str]]]:
    """For seats and for players: each hand's as a number (-1 for none), and their names.

    If nobody changes seats, the players alone are given. A log of one's own hands has one seat.
    """
    is_own = log["deal"].is_unique and (log["player"] == "").all()
    seats, seat_names = _named("Seat", log["seat"].replace("", "1") if is_own else log["seat"])
    players, player_names = _named("Player", log["player"])
    pairs = pd.unique((seats * len(log) + players)[seats >= 0])
    nobody_moves = len(pairs) == len(seat_names) == len(player_names) and players.min() >= 0
    found = [(seats, seat_names), (players, player_names)]
    return found[1:] if nobody_moves or not seat_names else found


def _named(noun: str, names: "pd.Series[str]") -> tuple[Array, list[str]]:
    """A number for each of some `names`, and each different one as it is safe to print."""
    numbers, different = pd.factorize(names.mask(names == ""))
    labels = (f"{noun} {name}" if name.isdecimal() else name for name in different)
    return numbers, [it if it.isprintable() and len(it) <= 30 else quoted(it) for it in labels]


def _grid(game: Game, deals: Array, who: Array, kept: Array) -> Array:
    """An array [deal, hand] of the places of the `kept` hands in a log, by seat; -1 for none."""
    order = np.flatnonzero(kept)[np.lexsort([who[kept], deals[kept]])]
    deals, _ = pd.factorize(deals[order])
    positions = np.arange(len(order)) - np.searchsorted(deals, deals)
    largest, most = positions.max(initial=-1) + 1, min(MOST_SEATS, len(game.deck) // game.hand_size)
    if not 0 < largest <= most:
        raise ValueError(
            f"a deal has from 1 to {most} hands, but this log's largest has {largest:,}. A row "
            "must be one deal or one hand, and the role 'round' is for a column that numbers the "
            f"deals. Hidden hands count too. {IF_EMPTY}"
        )
    grid = np.full((deals[-1] + 1, largest), -1)
    grid[deals, positions] = order
    return grid


def _holders(who: Array, names: list[str], hidden: Array) -> Iterator[Holder]:
    """The seats or players with the most hands shown, in that order.

    A hidden hand with no name may be that of anyone who is not otherwise in its deal.
    """
    shown = np.bincount(who[(who >= 0) & ~hidden], minlength=len(names))
    for number in np.argsort(-shown, kind="stable")[:MOST_SEATS]:
        own = who == number
        own |= hidden & (who < 0) & ~own.any(axis=1, keepdims=True)
        deals = np.flatnonzero(own.any(axis=1))
        yield names[number], (deals.astype(np.int32), own[deals].argmax(axis=1).astype(np.int8))


def _wrong_winners(hands: Hands, claims: Array, names: list[str]) -> Iterator[tuple[int, str]]:
    """The deals whose named winner lost to a hand that was shown, or whose tie was none."""
    better, worse = hands.standings
    beaten = (claims == "yes") & (better > 0)
    false_tie = (claims == "tie").any(axis=1) & hands.finishing(0)[0].any(axis=1)

    def held(deal: int, position: int) -> str:
        cards = hands.game.table.hand(hands.game.table.hands[hands.places[deal, position]])
        return f"{[*names, 'the hand'][hands.seats[deal, position]]} with {cards}"

    for deal in np.flatnonzero(beaten.any(axis=1) | false_tie).tolist():
        given = "a tie" if false_tie[deal] else held(deal, beaten[deal].argmax())
        yield deal, f"the winner is given as {given}, but is {held(deal, worse[deal].argmax())}"
