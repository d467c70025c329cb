"""Blind or seen: the solution's chance of each action, for any hand after any actions."""

from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.betting import ACTIONS, Decision, Solution, label
from cardlab.betting.histories import BLIND_WORDS, WORDS, History
from cardlab.cards import Cards, read
from cardlab.display.calculators.calculator import Calculator, Words, packed
from cardlab.display.calculators.cards import card_tables
from cardlab.display.text import note, table
from cardlab.showdown import trees

SELDOM = 1e-4  # of all hands


def betting(solved: Solution, hand: Cards = "", history: "History | None" = None) -> Calculator:
    """A calculator that opens on `history`, or on the commonest decision of a seen player."""
    game, kinds = solved.game, solved.kinds
    decisions = list(solved.decisions())
    if history is None:
        opening = max(decisions, key=lambda one: (not one.spot.blind, one.frequency)).spot
    else:
        opening = solved.at(history).spot
    held = read(hand) or game.deal(2, seed=1)[0]
    advice = solved.chances(held, opening)
    blocks = [_percentages(decision) for decision in decisions]
    starts = np.cumsum([0, *(block.size for block in blocks)]).tolist()
    tree = trees.grown(game.table.hands, kinds.of, game.table.stock)
    arrays = {
        "branches": tree.branches,
        "categories": game.table.categories[game.table.strengths[kinds.places]],
        "chances": np.concatenate([block.ravel() for block in blocks]),
    }
    numbers = {decision.spot.history: number for number, decision in enumerate(decisions)}
    tables = {
        "hand": str(held),
        "history": opening.history,
        "cards": card_tables(game.deck, game.hand_size),
        "arrays": {name: packed(values) for name, values in arrays.items()},
        "root": tree.root,
        "labels": [Words.of(game.labels[name]) for name in game.categories],
        "decisions": [_spot(*pair, numbers) for pair in zip(decisions, starts, strict=False)],
        "actions": {action: Words.of(label(action)) for action in ACTIONS},
        "words": WORDS,
        "blindWords": list(BLIND_WORDS),
        "about": _about(solved),
    }
    frame = pd.DataFrame({"Action": list(map(label, advice)), "How often": list(advice.values())})
    still = [
        note(f"Holding {held}, {opening}."),
        table(frame, ".0%", caption=_about(solved).english),
    ]
    return Calculator(["cards", "advice"], tables, still)


def _percentages(decision: Decision) -> Array:
    """A row for each action, and a column for each kind of hand; one will do for a blind player."""
    chances = decision.chances[:1] if decision.spot.blind else decision.chances
    return (100 * chances.T).round().astype(np.uint8)


def _spot(decision: Decision, start: int, numbers: dict[tuple[str, ...], int]) -> dict[str, Any]:
    """An action leads to the number of a decision, or to None if it ends the betting."""
    spot = decision.spot
    return {
        "seat": spot.seat,
        "blind": spot.blind,
        "pot": spot.pot,
        "seldom": decision.frequency < SELDOM,
        "start": start,
        "prices": spot.prices,
        "next": {action: numbers.get((*spot.history, action)) for action in spot.actions},
    }


def _about(solved: Solution) -> Words:
    rules = solved.rules
    gap = np.ceil((solved.high - solved.low) * 1000) / 1000
    return Words(
        f"For two players who ante 1: {rules.rounds} rounds, stakes up to {rules.cap}, and a seen "
        f"player pays {rules.seen_pays} times. Chances are rounded to 1%, from a solution that is "
        f"within {gap:g} antes a hand of the best play.",
        f"两人对局，底注 1，共 {rules.rounds} 轮，"
        f"注额封顶 {rules.cap}，看牌后付 {rules.seen_pays} 倍。"
        f"概率取整到 1%；此策略与最优策略每手相差不超过 {gap:g} 个底注。",
    )
