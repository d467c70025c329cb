"""Charts of a solved betting game, and its adviser."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba

from cardlab._engine.kernels import Array
from cardlab.betting import SEATS, Bounds, Decision, Solution, Spot, label
from cardlab.cards import Cards, read
from cardlab.display.charts import COLOURS, Chart
from cardlab.display.explorer import Explorer
from cardlab.display.text import Part, note, table

SHADES = {
    "fold": "#dddddd",
    "look": COLOURS[3],
    "compare": "#7fcfb9",
    "call": COLOURS[5],
    "raise": COLOURS[4],
}
SLICES, NAME_WIDTH = 60, 5  # of a strategy chart; a name is so many slices wide
LEAST_TICKED = 0.1  # share of a range, for a category to be named under it
LEAST_SPAN = 0.05  # antes, across a chart of gains
RARE = 0.001  # share of hands, under which a spot's advice comes with a caution


def bounds_chart(title: str, found: Mapping[str, Bounds], **options: Any) -> Chart:
    """A bar for each gain, labelled with its bounds."""
    values = {name: round(each.value, 4) for name, each in found.items()}
    lows, highs = np.round([tuple(each) for each in found.values()], 4).T
    shades = [COLOURS[0] if value > 0 else COLOURS[1] for value in values.values()]
    chart = Chart(title, size=(7.6, 1.7 + 0.3 * len(found)), **options)
    chart.bars(values, ".3f", lows, highs, color=shades)
    for text, each in zip(chart.ax.texts, found.values(), strict=True):
        text.set_text(format(each))
    chart.ax.axvline(0, color="black", linewidth=0.6)
    left, right = min(*lows, 0), max(*highs, 0)
    span = max(right - left, LEAST_SPAN)
    chart.ax.set_xlim(left - 0.03 * span, right + 0.3 * span)
    return chart


def strategy_chart(title: str, decisions: Sequence[Decision], name: str = "") -> Chart:
    """A panel for each decision, in which an action's area is how often it is taken."""
    chart = Chart(
        title,
        x="The hands that come to this spot, weakest first",
        y="Chance",
        y_format=".0%",
        name=name,
        size=(7.6, 1.0 + 1.75 * len(decisions)),
        panels=(len(decisions), 1),
    )
    for place, decision in enumerate(decisions):
        spot = decision.spot
        heading = (
            f"{SEATS[spot.seat].capitalize()} seat, {spot} ({decision.frequency:.0%} of deals)"
        )
        _draw_strategy(chart.panel(place, heading).ax, decision)
    return chart


def _draw_strategy(ax: Any, decision: Decision) -> None:
    edges, floor = np.linspace(0, 1, SLICES + 1), np.zeros(SLICES)
    chances = dict(zip(decision.spot.actions, decision.chances.T, strict=True))
    for action in filter(chances.__contains__, SHADES):
        heights = _in_slices(decision.hands, chances[action], edges)
        ax.stairs(floor + heights, edges, baseline=floor, fill=True, color=SHADES[action])
        _name_area(ax, action, floor, heights)
        floor = floor + heights
    shares = decision.by_category()["share"]
    ends = shares.cumsum()
    middles = (ends - shares / 2)[shares >= LEAST_TICKED]
    ax.vlines(ends.round(4), 0, 1, color="white", linewidth=0.8)
    ax.set_xticks(middles, middles.index)
    ax.set(xlim=(0, 1), ylim=(0, 1), yticks=[0, 0.5, 1])
    ax.tick_params(axis="x", length=0)


def _in_slices(shares: Array, chances: Array, edges: Array) -> Array:
    """The mean chance in each equal slice of a range."""
    so_far = np.interp(edges, np.cumsum([0, *shares]), np.cumsum([0, *(shares * chances)]))
    means: Array = (np.diff(so_far) * SLICES).round(4)
    return means


def _name_area(ax: Any, action: str, floor: Array, heights: Array) -> None:
    """Write an action's name where its area is thickest, unless it has next to none."""
    windows = np.lib.stride_tricks.sliding_window_view(heights, NAME_WIDTH)
    thickness = windows.mean(axis=1).round(2)
    thickest = np.flatnonzero(thickness == thickness.max())
    start = thickest[len(thickest) // 2]
    if thickness[start] >= 0.1:
        under = slice(start, start + NAME_WIDTH)
        height = np.average(floor[under] + heights[under] / 2, weights=heights[under])
        middle = (start + NAME_WIDTH / 2) / SLICES
        ax.text(middle, np.clip(height, 0.1, 0.9), action, ha="center", va="center", size=9)


def sheet_chart(title: str, sheet: pd.DataFrame, source: str = "", name: str = "") -> Chart:
    """A frame of actions: a row for each situation, and a column for each category."""
    chart = Chart(title, source=source, name=name, size=(7.6, 2.4 + 0.58 * len(sheet)))
    ax = chart.ax
    ax.imshow(
        [[to_rgba(SHADES[action]) for action in row] for row in sheet.to_numpy()], aspect="auto"
    )
    for row, actions in enumerate(sheet.to_numpy()):
        for action, run in groupby(range(len(actions)), actions.__getitem__):
            columns = list(run)
            middle, turned = (columns[0] + columns[-1]) / 2, 90 if len(columns) < 4 else 0
            ax.text(middle, row, action, ha="center", va="center", size=8.5, rotation=turned)
    ax.hlines(np.arange(len(sheet) - 1) + 0.5, -0.5, sheet.shape[1] - 0.5, color="white")
    ax.set_xticks(range(sheet.shape[1]), sheet.columns, rotation=90)
    ax.set_yticks(range(len(sheet)), sheet.index)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return chart


def _situation(spot: Spot) -> str:
    """A spot in a sentence."""
    state, theirs = ("blind" if blind else "seen" for blind in (spot.blind, spot.facing_blind))
    return (
        f"Round {spot.round}. You are the {SEATS[spot.seat]} seat, {state}, against a {theirs} "
        f"player. The pot is {spot.pot:g}, of which you paid {spot.paid[spot.seat]:g}."
    )


def adviser(solved: Solution, hand: Cards = "", history: str | Iterable[str] = "") -> Explorer:
    """The solution's advice for a typed hand, after typed actions."""
    return Explorer(
        partial(_advice, solved),
        hand=widgets.Text(str(read(hand)), placeholder="Ks 9h 4d, or nothing if blind"),
        history=widgets.Text(
            history if isinstance(history, str) else " ".join(history),
            description="Actions so far",
            placeholder="call look call look, or 跟注 看牌",
            layout={"width": "34em", "max_width": "100%"},
        ),
    )


def _advice(solved: Solution, hand: str, history: str) -> Iterator[Part]:
    advice, decision = solved.advise(hand, history), solved.at(history)
    spot = decision.spot
    holding = "You have not seen your cards, so they cannot matter."
    if not spot.blind:
        holding = f"You hold {read(hand)}: {solved.game.labels[solved.game.classify(hand)]}."
    yield note(f"{_situation(spot)} {holding}")
    columns = {
        "Action": list(map(label, spot.actions)),
        "Price": [float(price) for price in spot.prices.values()],
        "How often": advice["chance"].to_numpy(),
        "Worth": advice["worth"].round(2).to_numpy() + 0.0,
    }
    yield table(
        pd.DataFrame(columns),
        {"Price": "g", "How often": ".0%", "Worth": "+.2f"},
        caption="Worth is your mean gain over the whole hand, in antes, if you both play the "
        "solution from here. It is for two players, under the rules that were solved.",
    )
    if decision.frequency < RARE:
        yield note(
            f"Best play comes here in under {RARE:.1%} of deals, so this advice is rougher: it "
            "takes any odd action of your opponent's for a slip, made with any hand."
        )
