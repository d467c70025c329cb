"""Best play as tables that a person can read."""

from collections.abc import Iterator
from fractions import Fraction
from math import comb

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.cards import RANKS, Hand
from cardlab.showdown import Game
from cardlab.showdown.building import as_cards
from cardlab.stakes.wagers import Wager


def expected_values(wager: Wager) -> pd.DataFrame:
    """The frame for `DealtSheet.expected_values`."""
    views = pd.concat(_views(wager), ignore_index=True)
    views["cards"] = _hands(wager, wager.seen)[views["view"]]
    views["up"] = _hands(wager, wager.meetings.ups)[views["up"]]
    views["chance"] = views["ways"] / views["ways"].to_numpy(float).sum()
    columns = ["cards", *["up"] * bool(wager.meetings.up), "chance", "choice", "expected_value"]
    return views[columns]


def stretches(game: Game, wager: Wager) -> pd.DataFrame:
    """The frame for `DealtSheet.strategy`."""
    views = pd.concat(_views(wager), ignore_index=True)
    ups = _hands(wager, wager.meetings.ups)
    shown, names = pd.Series(
        [" ".join(RANKS.get(c.rank, "Joker") for c in up) for up in ups]
    ).factorize()
    views["up"] = shown[views["up"]]
    if wager.sees_all:
        views["step"] = views["example"] = wager.table.strengths[wager.meetings.counted][
            views["view"]
        ]
        examples = game.strengths()["hand"].to_numpy()
    else:
        views = views.sort_values("expected_value", kind="stable")
        views["step"], views["example"] = views["choice"].cat.codes, views["view"]
        examples = _hands(wager, wager.seen)
    ends = {"weakest": ("example", "first"), "strongest": ("example", "last")}
    parts = views.groupby(["up", "step", "choice"], observed=True).agg(
        **ends, hands=("ways", "sum")
    )
    parts = parts.reset_index().astype({"choice": object})
    parts["choice"] += " or "
    told = parts.groupby(["up", "step"])["choice"].transform("sum")
    parts["choice"] = told.str.removesuffix(" or ")
    is_new = (parts[["up", "choice"]] != parts[["up", "choice"]].shift()).any(axis=1)
    firsts = dict.fromkeys(["up", "choice", "weakest"], "first")
    found = parts.groupby(is_new.cumsum()).agg(firsts | {"strongest": "last", "hands": "sum"})
    found["up"] = names[found["up"]]
    found["weakest"], found["strongest"] = examples[found["weakest"]], examples[found["strongest"]]
    found["chance"] = [
        Fraction(ways, sum(found["hands"].tolist())) for ways in found["hands"].tolist()
    ]
    return found.drop(columns=[] if wager.meetings.up else ["up"]).reset_index(drop=True)


def _views(wager: Wager) -> Iterator[pd.DataFrame]:
    """For each set of up cards, every view that can happen, with its ways and its best choice."""
    table, meetings = wager.table, wager.meetings
    left = len(table.deck) - table.hand_size - meetings.up
    bankers = comb(left, table.hand_size - meetings.up) if wager.has_banker else 1
    names = list(dict.fromkeys(case.choice for case in wager.gains))
    codes = np.zeros((max(wager.offers) + 1, wager.most_choices), np.int16)
    for kind, choices in wager.offers.items():
        codes[kind, : len(choices)] = list(map(names.index, choices))
    kinds = np.full(len(wager.seen), min(wager.offers))  # on part of a hand, all have one offer
    kinds = meetings.kinds[table.strengths[meetings.counted]] if wager.sees_all else kinds
    labels = pd.Index([name or "no choice" for name in names])
    for up, deals in enumerate(meetings.deals(table.row(()))):
        won, ways = wager.worths(deals)
        views = np.flatnonzero(ways)
        columns = {
            "up": up,
            "view": views,
            "ways": ways[views].astype(object if deals.times > 1 else int) * deals.times,
            "choice": pd.Categorical.from_codes(codes[kinds, won.argmax(axis=0)][views], labels),
            "expected_value": won.max(axis=0)[views].astype(float)
            / ways[views]
            / bankers
            * float(wager.chip),
        }
        yield pd.DataFrame(columns)


def _hands(wager: Wager, rows: Array) -> Array:
    """Each row of card numbers as a Hand."""
    hands = map(Hand, as_cards(wager.table.cards, rows)) if rows.size else [Hand()]
    return np.fromiter(hands, object, len(rows))
