"""Blind or seen: the advice for any hand after any actions, and how each hand can end."""

from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.betting import ACTIONS, Decision, Solution, Spot, histories, label
from cardlab.betting.solution import RARE
from cardlab.cards import Cards, read
from cardlab.display.calculators.calculator import Calculator, Words, packed
from cardlab.display.calculators.cards import card_tables
from cardlab.display.calculators.readers import names_of_hands
from cardlab.display.text import note, table
from cardlab.showdown import trees


def betting(
    solved: Solution, hand: Cards = "", history: "histories.History | None" = None
) -> Calculator:
    """A calculator that follows a hand of a `solved` game to its end, and advises each action.

    It opens with the `hand` of the player to act, after both players' actions in `history`. With
    no history it opens at the commonest decision of a seen player, or else at the start.
    """
    game, kinds = solved.game, solved.kinds
    decisions = list(solved.decisions())
    commonest = max(decisions, key=lambda one: 0 if one.spot.blind else round(one.frequency, 2))
    opening = commonest.spot if history is None else solved.at(history).spot
    held = read(hand) or game.deal(2, seed=1)[0]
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
        decision.spot: {"start": start, "rare": decision.frequency < RARE}
        for decision, start in zip(decisions, starts, strict=False)
    }
    tables = {
        "hand": str(held),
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
        "patterns": {"word": histories.WORD, "unclear": histories.UNCLEAR},
        "about": _about(solved),
    }
    still = [
        note(f"Holding {held}, {opening}."),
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
    rules = solved.rules
    return Words(
        f"For two players who ante 1: up to {rules.rounds} turns each, stakes up to {rules.cap}, "
        f"and a seen player pays {rules.seen_pays} times. The advice assumes that the opponent "
        "plays well. Every action that it gives is within 0.1 antes of the best.",
        f"两人对局，底注 1，最多 {rules.rounds} 轮，"
        f"注额封顶 {rules.cap}，看牌后付 {rules.seen_pays} 倍。"
        "建议假设对方也按最优打法；所建议的动作与最好的动作相差不超过 0.1 个底注。",
    )
