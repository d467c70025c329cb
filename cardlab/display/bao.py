"""Bao's simulations for tables, and its explorer."""

import ipywidgets as widgets
import pandas as pd

from cardlab.display import GREY, Chart, Explorer, estimates, note, percent
from cardlab.display.text import Shown
from cardlab.games import bao
from cardlab.shuffles import NAMES


def with_intervals(played: pd.DataFrame) -> pd.DataFrame:
    """The frame from `bao.simulate`, with an Estimate wherever a value has an interval."""
    names = [name for name in played.columns if f"{name}_low" in played.columns]
    return played.assign(**{n: estimates(played, n, f"{n}_low", f"{n}_high") for n in names})


def _answer(
    players: int, rounds: int, rules: str, shuffle: str, **pays: int
) -> list[Shown | Chart]:
    house = bao.rules(rules, **pays)
    stops = [rounds * step // 10 for step in range(1, 11)]
    played = bao.simulate(players, stops, 2_000, house, shuffle=shuffle)
    exact = [bao.moments(players, stop, house) for stop in stops]
    ahead, bankroll = with_intervals(played)[["ahead", "bankroll"]].iloc[-1]
    chart = Chart(
        f"After {rounds} rounds the banker is ahead in {percent(ahead, 1)} of matches",
        x="Rounds",
        y="Matches with the banker ahead",
        y_format=".0%",
        source=f"{ahead.trials:,} matches, seed {ahead.seed}, with 95% intervals.",
        size=(7.6, 3.4),
    )
    chart.line(stops, played["ahead"], "Simulated", played["ahead_low"], played["ahead_high"])
    chart.line(stops, [each.normal_ahead for each in exact], "Normal curve", color=GREY, ls="--")
    summary = note(
        f"The exact edge is {bao.edge(house)} of a chip per opponent per round, or "
        f"{float(exact[-1].mean):,.1f} chips a match. The bankroll for a 1% risk of ruin is "
        f"{bankroll:,.0f} chips."
    )
    return [summary, chart]


def explorer() -> Explorer:
    """The banker's prospects for any table size, match length, rules, shuffle and pay table."""
    pays = {name: widgets.IntText(getattr(bao.STATED, name)) for name in bao.PAID[:6]}
    return Explorer(
        _answer,
        players=widgets.IntSlider(6, min=2, max=bao.MOST_PLAYERS),
        rounds=widgets.IntSlider(300, min=20, max=600, step=20),
        rules=list(bao.PRESETS),
        shuffle=widgets.Dropdown(options=NAMES, value="table"),
        **pays,
    )
