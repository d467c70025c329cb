"""Charts of a solved betting game, and its adviser."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from itertools import groupby
from statistics import fmean, median_high
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba
from numpy.lib.stride_tricks import sliding_window_view

from cardlab._engine.kernels import Array
from cardlab.betting import (
    ACTIONS,
    CHINESE_SEATS,
    SEATS,
    Bounds,
    Decision,
    Rules,
    Solution,
    Spot,
    label,
)
from cardlab.betting.histories import History, as_text, has_chinese
from cardlab.cards import Cards, read
from cardlab.display.charts import COLOURS, Chart
from cardlab.display.explorer import Explorer
from cardlab.display.text import Part, listed, names, note, table

SHADES = {
    "fold": "#dddddd",
    "depends": "white",
    "look": COLOURS[3],
    "compare": "#7fcfb9",
    "call": COLOURS[5],
    "raise": COLOURS[4],
}
SLICES = 60  # across a strategy chart
LEAST_TICKED = 0.1  # share of a range, for a category to be named under it
LEAST_SPAN = 0.05  # antes, across a chart of gains
SENTENCES = {  # the adviser's, in English and Chinese
    "spot": (
        "Round {round}. You are the {seat} seat, {mine}, against a {theirs} player. "
        "The pot is {pot:g}, of which you paid {paid:g}.",
        "第 {round} 轮。你是{seat}，{mine}，对方{theirs}。底池 {pot:g}，其中你已下 {paid:g}。",
    ),
    "blind": ("You have not seen your cards, so they cannot matter.", "没看牌，打法与手牌无关。"),
    "seen": (
        "Your {hand} ({category}) beats {ahead:.0%} of the hands that would bet as they have.",
        "你的 {hand}（{category}）能赢对方这样下注时 {ahead:.0%} 的牌。",
    ),
    "clear": (
        "{best}: it is worth {worth:+.2f} antes, and no other action more than {next:+.2f}.",
        "建议{best}：平均输赢 {worth:+.2f} 个底注，别的打法最多 {next:+.2f}。",
    ),
    "close": (
        "{best}: it is worth {worth:+.2f} antes, though {equal} are about equal.",
        "建议{best}：平均输赢 {worth:+.2f} 个底注；{equal}其实差不多。",
    ),
    "columns": ("Action,Price,How often,Worth", "动作,要付,比例,平均输赢"),
    "caption": (
        "Worth is your expected value for the whole hand, in antes, if you both play the solution "
        "from here. It is for two players, under the rules that were solved.",
        "平均输赢按整局计，单位是底注，假设此后双方都按最优打法。只适用于两人对局和所解的规则。",
    ),
    "assumed": (
        "Best play all but never comes here, so it cannot say what they hold. This advice assumes "
        "that they hold {assumed} or better.",
        "最优打法几乎走不到这一步，所以推不出对方的牌。这里的建议假设对方至少有 {assumed}。",
    ),
}
RULES = {  # each is left out if it is as usual
    "blind": ("Seats that start blind: {blind}.", "开局闷牌的座位：{blind}。"),
    "look_from": ("Looking starts in round {look_from}.", "第 {look_from} 轮起才能看牌。"),
    "blind_limit": ("All must look after round {blind_limit}.", "最多闷 {blind_limit} 轮。"),
    "compare_pays": ("Comparing costs {compare_pays} calls.", "比牌付跟注的 {compare_pays} 倍。"),
    "side_show": ("Side shows may be refused.", "和上家比牌可被拒绝。"),
    "seen_asks_blind": ("The seen may not compare with the blind.", "看过牌不能找闷牌的人比。"),
    "pot_limit": ("Hands are shown at a pot of {pot_limit}.", "底池到 {pot_limit} 就开牌。"),
    "rake": ("The rake is {rake:.1%}.", "抽水 {rake:.1%}。"),
}
USUAL_RULES = (
    "Each of {seats} players antes 1. Turns each: {rounds}. The stake is at most {cap}, a player "
    "who has looked pays {seen_pays} times it, and comparing starts in round {compare_from}.",
    "{seats} 人对局，底注 1，最多 {rounds} 轮，注额封顶 {cap}，看牌后付 {seen_pays} 倍，"
    "第 {compare_from} 轮起可以比牌。",
)


def in_words(rules: Rules) -> tuple[str, str]:
    """The betting `rules` as a few sentences, in English and in Chinese."""
    usual = Rules(seats=rules.seats)
    changed = [both for rule, both in RULES.items() if getattr(rules, rule) != getattr(usual, rule)]
    english, chinese = zip(USUAL_RULES, *changed, strict=True)
    blind = [str(seat) for seat, is_blind in enumerate(rules.blind, start=1) if is_blind]
    return (
        " ".join(english).format_map(asdict(rules) | {"blind": ", ".join(blind) or "none"}),
        "".join(chinese).format_map(asdict(rules) | {"blind": "、".join(blind) or "无"}),
    )


def bounds_chart(title: str, found: Mapping[str, Bounds], **options: Any) -> Chart:
    """A bar for each of the gains `found`, labelled with its bounds. `options` are `Chart`'s."""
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
    """A panel for each of the `decisions`, in which an action's area is how often it is taken.

    Hands run from weakest to strongest. `title` and `name` are as for `Chart`.
    """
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
        often = f"{decision.frequency:.0%} of deals" if decision.frequency >= 0.01 else "seldom met"
        heading = f"{'. '.join(_who_did_what(decision.spot))} ({often})"
        _draw_strategy(chart.panel(place, heading).ax, decision)
    return chart


def _who_did_what(spot: Spot) -> list[str]:
    """Each seat's actions so far, such as "They: look, call". "You" are the one to act."""
    done: dict[str, list[str]] = {}
    for at, action in zip(spot.before, spot.history, strict=True):
        done.setdefault("You" if at.seat == spot.seat else "They", []).append(action)
    return [f"{who}: {', '.join(actions)}" for who, actions in done.items()] or ["You start"]


def _draw_strategy(ax: Any, decision: Decision) -> None:
    edges, floor = np.linspace(0, 1, SLICES + 1), np.zeros(SLICES)
    hands, actions = decision.hands, decision.spot.actions
    for action in sorted(actions, key=list(SHADES).index):
        taken = hands * decision.chances[:, actions.index(action)]
        so_far = np.interp(edges, np.cumsum([0, *hands]), np.cumsum([0, *taken]))
        heights = (np.diff(so_far) * SLICES).round(4)  # the mean chance in each slice
        ax.stairs(floor + heights, edges, baseline=floor, fill=True, color=SHADES[action])
        _name_area(ax, action, floor, heights)
        floor = floor + heights
    shares = decision.by_category()["share"]
    middles = (shares.cumsum() - shares / 2)[shares >= LEAST_TICKED]
    ax.vlines(shares.cumsum().round(4), 0, 1, color="white", linewidth=0.8)
    ax.set(xticks=middles, xticklabels=middles.index, yticks=[0, 0.5, 1], xlim=(0, 1), ylim=(0, 1))
    ax.tick_params(axis="x", length=0)


def _name_area(ax: Any, action: str, floor: Array, heights: Array) -> None:
    """Write an action's name inside its area, on its side if need be, unless there is no room."""
    letters = len(action)
    for turned, width, height in (0, letters * 3 // 2, 0.15), (90, 3, 0.06 * letters):  # on a phone
        bottoms = sliding_window_view(floor, width).max(axis=1)
        room = (sliding_window_view(floor + heights, width).min(axis=1) - bottoms).round(2)
        start = median_high(np.flatnonzero(room == room.max()))
        if room[start] >= height:
            middle = (start + width / 2) / SLICES, bottoms[start] + room[start] / 2
            ax.text(*middle, action, ha="center", va="center", size=9, rotation=turned)
            return


def sheet_chart(title: str, sheet: pd.DataFrame, source: str = "", name: str = "") -> Chart:
    """A `sheet` of actions, with a row for each situation and a column for each category.

    A row that is named by a Spot says who did what. A cell may also say "depends". `title`,
    `source` and `name` are as for `Chart`.
    """
    chart = Chart(title, source=source, name=name, size=(7.6, 2.4 + 0.58 * len(sheet)))
    ax = chart.ax
    ax.imshow(
        [[to_rgba(SHADES[action]) for action in row] for row in sheet.to_numpy()], aspect="auto"
    )
    for row, actions in enumerate(sheet.to_numpy()):
        for action, run in groupby(range(len(actions)), actions.__getitem__):
            columns = list(run)
            turned = 90 if len(columns) < 4 else 0
            ax.text(
                fmean(columns), row, action, ha="center", va="center", size=8.5, rotation=turned
            )
    ax.hlines(np.arange(len(sheet) - 1) + 0.5, -0.5, sheet.shape[1] - 0.5, color="white")
    ax.set_xticks(range(sheet.shape[1]), sheet.columns, rotation=90)
    rows = ["\n".join(_who_did_what(row)) if isinstance(row, Spot) else row for row in sheet.index]
    ax.set_yticks(range(len(sheet)), rows)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return chart


def adviser(solved: Solution, hand: Cards = "", history: History = "") -> Explorer:
    """An explorer that says what to do and why, by a `solved` game's advice.

    It opens on the `hand` of the player to act, after both players' actions in `history`. If either
    is typed in Chinese, so is the answer.
    """
    return Explorer(
        partial(_advice, solved),
        hand=widgets.Text(
            hand if isinstance(hand, str) else str(read(hand)),
            placeholder="Ks 9h 4d, or nothing if blind",
        ),
        history=widgets.Text(
            as_text(history),
            description="Actions so far",
            placeholder="call look call look, or 跟注 看牌",
            layout={"width": "34em", "max_width": "100%"},
        ),
    )


def _advice(solved: Solution, hand: str, history: str) -> Iterator[Part]:
    advice, decision = solved.advise(hand, history), solved.at(history)
    spot, chinese = decision.spot, has_chinese(hand, history)
    say = {key: both[chinese] for key, both in SENTENCES.items()}
    near = advice.index[decision.near_best[solved.kind(hand, spot)]]
    best = str(advice["chance"].idxmax())
    facts = _facts(decision, hand, chinese) | {
        "best": names(label(best))[chinese],
        "worth": advice["worth"][best],
        "next": advice["worth"].drop(best).max(),
        "equal": "、".join(ACTIONS[action] for action in near) if chinese else listed(near),
    }
    yield note(say["spot"].format(**facts))
    why = "assumed" if decision.assumed else "blind" if spot.blind else "seen"
    reasons = [say["close" if len(near) > 1 else "clear"], say[why]]
    yield note(("" if chinese else " ").join(reasons).format(**facts))
    frame = advice.round({"worth": 2}).add(0.0).rename(label).reset_index()
    frame.insert(1, "price", list(spot.prices.values()))
    formats = dict(zip(say["columns"].split(","), ["", "g", ".0%", "+.2f"], strict=True))
    yield table(frame.set_axis(list(formats), axis=1), formats, caption=say["caption"])


def _facts(decision: Decision, hand: str, chinese: bool) -> dict[str, Any]:
    """What `SENTENCES` say of the spot and the hand."""
    spot, solved = decision.spot, decision.solution
    states = ("已看牌", "闷牌中") if chinese else ("seen", "blind")
    return {
        "round": spot.round,
        "seat": (CHINESE_SEATS if chinese else SEATS)[spot.seat],
        "mine": states[spot.blind],
        "theirs": states[spot.facing_blind],
        "pot": spot.pot,
        "paid": spot.paid[spot.seat],
        "hand": read(hand),
        "assumed": decision.assumed,
        "category": spot.blind or names(solved.game.labels[solved.game.classify(hand)])[chinese],
        "ahead": decision.ahead[solved.kind(hand, spot)],
    }
