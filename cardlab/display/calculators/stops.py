"""Stop or roll in Monopoly Express, by a rule of thumb."""

import math

import pandas as pd

from cardlab.display import text
from cardlab.display.calculators.calculator import Calculator, Words

COLUMNS = ["police", "dice_left", "stop_at"]


def monopoly_express(stops: pd.DataFrame, note: str | tuple[str, str] = "") -> Calculator:
    """A calculator for `dice.rule_of_thumb(...).stops()`. `note` may say what the rule costs."""
    if not isinstance(stops, pd.DataFrame) or not set(COLUMNS) <= set(stops.columns):
        raise ValueError(f"give the stops() of a rule of thumb, with {', '.join(COLUMNS)}")
    grid = stops.pivot(index="dice_left", columns="police", values="stop_at")
    limits = [[None if math.isinf(chips) else chips for chips in grid[police]] for police in grid]
    tables = {"limits": limits, "note": Words.of(note)}
    shown = grid.map(lambda chips: "never" if math.isinf(chips) else f"{chips:,.0f}")
    shown.columns = pd.Index([f"{police} police" for police in grid])
    caption = f"Stop with this many chips or more. {Words.of(note).english}"
    return Calculator(
        ["stops"], tables, [text.table(shown.rename_axis("Dice left"), caption=caption)]
    )
