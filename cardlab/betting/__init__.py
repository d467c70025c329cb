"""Blind-and-seen betting in any small showdown game: solved for two, and played out for more."""

from cardlab.betting.advice import advise
from cardlab.betting.bots import Bot
from cardlab.betting.habits import habit
from cardlab.betting.histories import label, spot_after
from cardlab.betting.rules import ACTIONS, CHINESE_SEATS, SEATS, Rules, Spot
from cardlab.betting.solution import Decision, Solution
from cardlab.betting.solver import bounds, solve
from cardlab.betting.table import play, simulate
from cardlab.betting.training import exploitability, train
from cardlab.estimates import Bounds

__all__ = [
    "ACTIONS",
    "CHINESE_SEATS",
    "SEATS",
    "Bot",
    "Bounds",
    "Decision",
    "Rules",
    "Solution",
    "Spot",
    "advise",
    "bounds",
    "exploitability",
    "habit",
    "label",
    "play",
    "simulate",
    "solve",
    "spot_after",
    "train",
]
