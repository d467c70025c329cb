"""Baccarat 百家樂: exact odds of every bet from any shoe, simulation, and a table to play at."""

from cardlab.games.baccarat.nights import house_ahead
from cardlab.games.baccarat.odds import Rules, rules
from cardlab.games.baccarat.rounds import RANKS, Round, Side
from cardlab.games.baccarat.simulation import deal, per_shoe, simulate
from cardlab.games.baccarat.table import Table

__all__ = [
    "RANKS",
    "Round",
    "Rules",
    "Side",
    "Table",
    "deal",
    "house_ahead",
    "per_shoe",
    "rules",
    "simulate",
]
