"""What a bet costs, and how much the bank must hold: an exact sheet for any game."""

from cardlab._input.numbers import share
from cardlab.estimates import AtMost
from cardlab.stakes.dealt import DealtSheet, WorstCase
from cardlab.stakes.sheets import Line, Sheet, pay_for

__all__ = ["AtMost", "DealtSheet", "Line", "Sheet", "WorstCase", "pay_for", "share"]
