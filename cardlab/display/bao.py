"""Bao's simulations for tables, and its explorer."""

import math
from collections.abc import Iterator
from functools import partial

import ipywidgets as widgets
import pandas as pd

from cardlab._input.numbers import share, whole
from cardlab.display.charts import GREY, Chart
from cardlab.display.explorer import Explorer
from cardlab.display.stakes import amount_box
from cardlab.display.text import Part, note
from cardlab.estimates import percent
from cardlab.frames import estimates
from cardlab.games import bao
from cardlab.shuffles import NAMES, Shuffle, model, table

MATCHES, MOST_MATCHES = 2_000, 50_000  # within 2 points in a blink; a second or two at most
RUINS = 5  # the fewest ruins that a sample should hold, for the bankroll to have an interval
POINTS_ON_A_LINE = 10
ZERO_BEATS = {
    "Nothing": "nothing",
    "0 (as stated)": "zero",
    "All but pairs (as published)": "points",
}


def with_intervals(played: pd.DataFrame) -> pd.DataFrame:
    """The frame `played` from `bao.simulate`, with an Estimate for each value and its interval."""
    names = [name for name in played.columns if f"{name}_low" in played.columns]
    return played.assign(**{name: estimates(played, name) for name in names})


def explorer(
    players: int = 6,
    rounds: int = 300,
    rules: bao.Rules | str = bao.STATED,
    shuffle: Shuffle | str = table,
    risk: float = 0.01,
    seed: int = 1,
) -> Explorer:
    """An Explorer of the banker's prospects, with a control for each setting and every pay.

    It opens on these `players`, `rounds`, `rules` and `shuffle`. `risk` is the chance of ruin
    that the bankroll allows, and `seed` deals the matches.
    """
    house = bao.rules(rules)
    players = whole("players", players, 2, bao.MOST_PLAYERS)
    rounds = whole("rounds", rounds, 1, 10**6)
    risk = float(share("risk", risk, *bao.RISKS))
    routine = repr(model(shuffle))
    return Explorer(
        partial(_prospects, risk=risk, seed=seed),
        players=widgets.IntSlider(players, min=2, max=bao.MOST_PLAYERS),
        rounds=widgets.IntSlider(rounds, min=1, max=max(600, rounds)),
        shuffle=widgets.Dropdown(options=list(dict.fromkeys([*NAMES, routine])), value=routine),
        zero_beats=widgets.Dropdown(
            options=ZERO_BEATS, value=house.zero_beats, description="Banker's 0 beats"
        ),
        **{line: amount_box(bao.LABELS[line], getattr(house, line)) for line in bao.PAID},
    )


def _prospects(
    players: int, rounds: int, shuffle: str, zero_beats: str, risk: float, seed: int, **pays: str
) -> Iterator[Part]:
    house = bao.rules(zero_beats=zero_beats, **pays)
    steps = range(1, POINTS_ON_A_LINE + 1)
    lengths = sorted({math.ceil(rounds * step / POINTS_ON_A_LINE) for step in steps})
    matches = min(max(MATCHES, math.ceil(RUINS / risk)), MOST_MATCHES)
    played = with_intervals(bao.simulate(players, lengths, matches, house, seed, shuffle, risk))
    exact = [bao.moments(players, length, house) for length in lengths]
    ahead, bankroll = played["ahead"].iloc[-1], played["bankroll"].iloc[-1]
    yield note(
        f"The banker's edge is {percent(bao.edge(house))} of a stake, or a mean gain of "
        f"{float(exact[-1].mean):,.1f} chips a match. The bankroll for a {risk * 100:g}% "
        f"risk of ruin is {bankroll:,.0f} chips."
    )
    chart = Chart(
        f"After round {rounds:,} the banker is ahead or level in {percent(ahead, 1)} of matches",
        x="Rounds",
        y="Banker ahead or level",
        y_format=".0%",
        source=f"{ahead.run}, with 95% intervals.",
        size=(7.6, 3.4),
    )
    chart.line(lengths, played["ahead"], "Simulated")
    chart.line(lengths, [each.normal_ahead for each in exact], "Normal curve", color=GREY, ls="--")
    yield chart
