"""Bao 寶: two cards each, and every player settles with the banker."""

from cardlab.games.bao.exact import edge, match, moments, settlement, sheet
from cardlab.games.bao.matches import RISKS, simulate
from cardlab.games.bao.settling import (
    LABELS,
    MOST_PAY,
    MOST_PLAYERS,
    PAID,
    PRESETS,
    PUBLISHED,
    STATED,
    Rules,
    game,
    paid_as,
    rank,
    rules,
    settle,
)

__all__ = [
    "LABELS",
    "MOST_PAY",
    "MOST_PLAYERS",
    "PAID",
    "PRESETS",
    "PUBLISHED",
    "RISKS",
    "STATED",
    "Rules",
    "edge",
    "game",
    "match",
    "moments",
    "paid_as",
    "rank",
    "rules",
    "settle",
    "settlement",
    "sheet",
    "simulate",
]
