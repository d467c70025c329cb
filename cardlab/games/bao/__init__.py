"""Bao 寶: two cards each, and every player settles with the banker."""

from cardlab.games.bao.exact import edge, match, moments, settlement
from cardlab.games.bao.matches import simulate
from cardlab.games.bao.settling import (
    MOST_PLAYERS,
    PAID,
    PRESETS,
    PUBLISHED,
    STATED,
    Rules,
    game,
    rank,
    rules,
    settle,
)

__all__ = [
    "MOST_PLAYERS",
    "PAID",
    "PRESETS",
    "PUBLISHED",
    "STATED",
    "Rules",
    "edge",
    "game",
    "match",
    "moments",
    "rank",
    "rules",
    "settle",
    "settlement",
    "simulate",
]
