"""Blind-and-seen betting for two players, solved for any small showdown game."""

from cardlab.betting.histories import label, spot_after
from cardlab.betting.rules import ACTIONS, CHINESE_SEATS, SEATS, Rules, Spot
from cardlab.betting.solution import Decision, Solution
from cardlab.betting.solver import bounds, solve
from cardlab.estimates import Bounds

__all__ = [
    "ACTIONS",
    "CHINESE_SEATS",
    "SEATS",
    "Bounds",
    "Decision",
    "Rules",
    "Solution",
    "Spot",
    "bounds",
    "label",
    "solve",
    "spot_after",
]
