"""What each action is worth, for one hand at one spot, against the players given."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from cardlab import frames
from cardlab._engine.kernels import Array
from cardlab._engine.runs import checked
from cardlab._input.numbers import ROUNDING, whole
from cardlab.betting.dealing import Dealer
from cardlab.betting.habits import Reader, chances
from cardlab.betting.histories import History, decision_after, hand_at, has_chinese
from cardlab.betting.rules import RESULTS, Rules, Spot
from cardlab.betting.table import Players, Table
from cardlab.cards import Cards
from cardlab.estimates import Estimate, estimate
from cardlab.showdown import Game, Range
from cardlab.showdown.scenarios import Seat

DEALS, PLAIN_DEALS = 100_000, 3000  # each about a second's work: compiled, and in plain Python
FINE = 2**32  # parts of a hand's weight in a range, which takes only whole numbers
MOST_DEALS = 10**6  # whose results take a gigabyte, at nine seats and a dozen actions


def advise(
    game: Game,
    rules: Rules,
    players: Players,
    hand: "Cards | None" = None,
    history: History = "",
    *,
    deals: int | None = None,
    seed: int = 1,
) -> pd.DataFrame:
    """A row for each action after a `history`: its `price`, its `worth` and the `advice`.

    `players` are as for `play`. The one who is to act holds `hand`, which counts only if they have
    looked; the heading says which. The others are dealt hands in proportion to how likely each was
    to act as it did. Every action is played out on the same `deals`, and the player to act then
    goes on by its own habit.

    Worth is the mean gain over the whole hand, in antes, with its 95% interval from `low` to
    `high`. The advice is "best", or "close" for all whose intervals overlap that of the best.
    If those players would never have acted so, that is a ValueError.
    """
    table, spot = Table.of(game, rules, players), decision_after(rules, history)
    place = hand_at(game, hand, spot, has_chinese(hand, history))
    deals = (DEALS if table.lineup else PLAIN_DEALS) if deals is None else deals
    deals, seed = checked("deals", whole("deals", deals, 2, MOST_DEALS), seed)
    steps = list(zip(spot.before, spot.history, strict=True))
    ranges = _ranges(table, [(at, did) for at, did in steps if at.seat != spot.seat])
    seats = [Seat(game.table.row(()), ranges.get(seat)) for seat in range(rules.seats)]
    if place is not None:
        seats[spot.seat] = Seat(game.table.hands[place])
    results = [(at.seat, at.rival, did == "won") for at, did in steps if did in RESULTS]
    dealer = Dealer(game.table, seats, results)
    gains = table.results(list(map(spot.after, spot.actions)), dealer, deals, seed, False)
    worth = dict(zip(spot.actions, _worth(spot, gains[..., spot.seat], seed), strict=True))
    best = max(worth.values())
    near = [action for action in worth if worth[action].high >= best.low]
    word = "close" if len(near) > 1 else "best"
    rows = [
        {"price": price, "worth": worth[action], "advice": word if action in near else ""}
        for action, price in spot.prices.items()
    ]
    frame = frames.sampled(rows, main="worth").set_axis(pd.Index(spot.actions, name="action"))
    holding = "still blind" if spot.blind else f"with {game.read(hand or '')}"
    return frame.rename_axis(columns=f"if {table.names[spot.seat]}, {holding}, then plays as usual")


def _ranges(table: Table, steps: list[tuple[Spot, str]]) -> dict[int, Range]:
    """For each seat that has chosen with its cards seen, each hand's chance of doing as it did."""
    reader, places = Reader(table.game), np.arange(len(table.game.table.scores))
    ranges: dict[int, Any] = {}
    for spot, action in (step for step in steps if step[1] not in RESULTS):
        name = table.names[spot.seat]
        claims = reader.claims(table.habits[spot.seat], spot, name)
        taking = chances(spot, claims, places)[spot.actions.index(action)]
        taking = ranges.get(spot.seat, 1) * np.where(taking > ROUNDING, taking, 0)
        if not taking.any():
            raise ValueError(f"no figure can be given: {name} would never {action} {spot}")
        if not spot.blind:
            ranges[spot.seat] = taking
    return {
        seat: Range(
            table.names[seat], table.game.table, np.ceil(each / each.max() * FINE).astype(int), FINE
        )
        for seat, each in ranges.items()
    }


def _worth(spot: Spot, gains: Array, seed: int) -> Iterator[Estimate]:
    """Each action's mean. But for a fold, its interval allows for a rare win or loss of the pot."""
    paid = spot.paid[spot.seat]
    for action, found in zip(spot.actions, gains, strict=True):
        limits = min(found.min(), -paid), max(found.max(), -paid if action == "fold" else spot.pot)
        yield estimate(found, seed, unit="deals", within=limits)
