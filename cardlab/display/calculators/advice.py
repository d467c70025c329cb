"""Blind or seen: the advice for any hand after any actions, and how each hand can end."""

from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.betting import ACTIONS, Decision, Solution, Spot, histories, label
from cardlab.cards import Cards, read
from cardlab.display.betting import in_words
from cardlab.display.calculators.calculator import Calculator, Words, packed
from cardlab.display.calculators.cards import card_tables
from cardlab.display.calculators.readers import names_of_hands
from cardlab.display.text import note, table
from cardlab.showdown import trees


def betting(solved: Solution, hand: Cards = "", history: histories.History = "") -> Calculator:
    """A calculator that follows a hand of a `solved` game to its end, and advises each action.

    It opens at the start, or with the `hand` of the player to act after the actions in `history`.
    """
    game, kinds = solved.game, solved.kinds
    decisions, opening = list(solved.decisions()), solved.at(history).spot
    held = read(hand) or game.deal(2, seed=1)[0]  # for the still
    chances = solved.advise(held, opening)["chance"].rename(label).rename_axis("Action")
    blocks = [_percentages(decision) for decision in decisions]
    starts = np.cumsum([0, *(block.size for block in blocks)]).tolist()
    tree = trees.grown(game.table.hands, kinds.of, game.table.stock)
    arrays = {
        "branches": tree.branches,
        "categories": game.table.categories[kinds.strengths],
        "advice": np.concatenate([block.ravel() for block in blocks]),
    }
    found = {
        decision.spot: {"start": start, "assumed": decision.assumed and str(decision.assumed)}
        for decision, start in zip(decisions, starts, strict=False)
    }
    tables = {
        "hand": str(read(hand)),
        "history": opening.history,
        "cards": card_tables(game.deck, game.hand_size),
        "arrays": {name: packed(values) for name, values in arrays.items()},
        "root": tree.root,
        "labels": [Words.of(game.labels[name]) for name in game.categories],
        "order": list(map(str, game.categories)),
        "names": names_of_hands(game.labels),
        "first": _spot(solved.rules.start, found),
        "rounds": solved.rules.rounds,
        "actions": {action: Words.of(label(action)) for action in ACTIONS},
        "words": histories.WORDS,
        "blindWords": list(histories.BLIND_WORDS),
        "patterns": [histories.WORD, histories.IGNORED, histories.UNCLEAR],
        "about": _about(solved),
    }
    still = [
        note(f"{'Blind' if opening.blind else f'Holding {held}'}, {opening}."),
        table(pd.Series(chances, name="How often"), ".0%", caption=_about(solved).english),
    ]
    return Calculator(["cards", "betting"], tables, still)


def _percentages(decision: Decision) -> Array:
    """[action, kind]: the advice, or -1 if not near the best. A blind player needs one column."""
    advice = np.where(decision.near_best, (100 * decision.advice).round(), -1).astype(np.int8)
    return (advice[:1] if decision.spot.blind else advice).T


def _spot(spot: Spot, found: dict[Spot, dict[str, Any]]) -> dict[str, Any]:
    """A spot and all that follow it. An ending has the first seat's gain by lose, tie and win."""
    if spot.over:
        return {"paid": spot.paid, "gains": [spot.gain(0, outcome) for outcome in (-1, 0, 1)]}
    return found[spot] | {
        "paid": spot.paid,
        "seat": spot.seat,
        "round": spot.round,
        "blinds": list(map(int, spot.blinds)),
        "next": {action: _spot(spot.after(action), found) for action in spot.actions},
    }


def _about(solved: Solution) -> Words:
    english, chinese = in_words(solved.rules)
    return Words(
        f"{english} The advice assumes that the opponent plays well. Every action that it gives is "
        "within 0.1 antes of the best.",
        f"{chinese}建议假设对方也按最优打法；所建议的动作与最好的动作相差不超过 0.1 个底注。",
    )
