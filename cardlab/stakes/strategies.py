"""Best play as tables that a person can read."""

from fractions import Fraction

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.cards import RANKS, Hand
from cardlab.showdown import Game, stocks
from cardlab.showdown.building import as_cards
from cardlab.stakes.wagers import Wager


def expected_values(wager: Wager) -> pd.DataFrame:
    """The frame for `DealtSheet.expected_values`."""
    views = _views(wager)
    views["cards"] = _hands(wager, wager.seen)[views["view"]]
    views["up"] = _hands(wager, wager.meetings.ups)[views["up"]]
    views["chance"] = views["ways"] / views["ways"].to_numpy(float).sum()
    columns = ["cards", *["up"] * bool(wager.meetings.up), "chance", "choice", "expected_value"]
    return views[columns]


def stretches(game: Game, wager: Wager) -> pd.DataFrame:
    """The frame for `DealtSheet.strategy`."""
    views, ups = _views(wager), _hands(wager, wager.meetings.ups)
    ranks = [" ".join(RANKS.get(card.rank, "Joker") for card in up) for up in ups]
    views["up"] = pd.Categorical(ranks, list(dict.fromkeys(ranks)))[views["up"].to_numpy()]
    if wager.sees_all:
        strengths = wager.table.strengths[wager.meetings.counted]
        views["step"] = views["view"] = strengths[views["view"]]
        examples = game.strengths()["hand"].to_numpy()
    else:
        views = views.sort_values("expected_value", kind="stable")
        views["step"], examples = views["choice"].cat.codes, _hands(wager, wager.seen)
    by_choice = views.groupby(["up", "step", "choice"], observed=True, as_index=False)
    steps = by_choice.agg(
        weakest=("view", "first"), strongest=("view", "last"), hands=("ways", "sum")
    )
    listed = (steps["choice"].astype(object) + " or ").groupby(
        [steps["up"].cat.codes, steps["step"]]
    )
    steps["choice"] = listed.transform("sum").str.removesuffix(" or ")
    is_new = (steps[["up", "choice"]] != steps[["up", "choice"]].shift()).any(axis=1)
    firsts = dict.fromkeys(["up", "choice", "weakest"], "first")
    found = steps.groupby(is_new.cumsum()).agg(firsts | {"strongest": "last", "hands": "sum"})
    found["weakest"], found["strongest"] = examples[found["weakest"]], examples[found["strongest"]]
    found["chance"] = found["hands"].astype(object) * Fraction(1, sum(found["hands"].tolist()))  # type: ignore[type-var]
    found = found.astype({"up": str}).reset_index(drop=True)
    return found if wager.meetings.up else found.drop(columns="up")


def _views(wager: Wager) -> pd.DataFrame:
    """Every view that can happen, with its ways and its best choice."""
    chosen, values, ways = wager.solved
    ups, views = every = np.nonzero(ways)
    names = list(dict.fromkeys(case.choice for case in wager.gains))
    codes = np.zeros((max(wager.offers) + 1, wager.most_choices), np.int16)
    for kind, choices in wager.offers.items():
        codes[kind, : len(choices)] = list(map(names.index, choices))
    labels = pd.Index([name or "no choice" for name in names])
    kinds = np.full(len(wager.seen), min(wager.offers))  # on part of a hand, all have one offer
    if wager.sees_all:
        kinds = wager.meetings.kinds[wager.table.strengths[wager.meetings.counted]]
    times = stocks.ways(wager.table.stock, wager.meetings.ups)
    columns = {
        "up": ups,
        "view": views,
        "ways": ways[every] * times.astype(object if times.max() > 1 else int)[ups],
        "choice": pd.Categorical.from_codes(codes[kinds[views], chosen[every]], labels),
        "expected_value": values[every],
    }
    return pd.DataFrame(columns, copy=False)


def _hands(wager: Wager, rows: Array) -> Array:
    """Each row of card numbers as a Hand."""
    hands = map(Hand, as_cards(wager.table.cards, rows)) if rows.size else [Hand()]
    return np.fromiter(hands, object, len(rows))
