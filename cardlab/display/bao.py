"""The Bao explorer."""

import ipywidgets as widgets

from cardlab.display import GREY, Chart, Explorer, estimates, note, percent
from cardlab.display.text import Shown
from cardlab.games import bao
from cardlab.shuffles import NAMES


def _answer(
    players: int, rounds: int, rules: str, shuffle: str, **pays: int
) -> list[Shown | Chart]:
    house = bao.rules(rules, **pays)
    stops = [rounds * step // 10 for step in range(1, 11)]
    played = bao.simulate(players, stops, 2_000, house, shuffle=shuffle)
    exact = [bao.moments(players, stop, house) for stop in stops]
    ahead = estimates(played, "ahead", "ahead_low", "ahead_high").iloc[-1]
    bankroll = estimates(played, "bankroll", "bankroll_low", "bankroll_high").iloc[-1]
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
