"""What a bet costs, and how much the bank must hold: an exact sheet for any game."""

from cardlab.stakes.amounts import AtMost
from cardlab.stakes.sheets import Line, Sheet, pay_for

__all__ = ["AtMost", "Line", "Sheet", "pay_for"]
