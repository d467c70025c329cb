"""Stop or roll in Monopoly Express, by best play's thresholds or by a rule of thumb."""

import math

import pandas as pd

from cardlab.display import text
from cardlab.display.calculators.calculator import Calculator, Words

COLUMNS = ["police", "dice_left", "stop_at"]


def monopoly_express(stops: pd.DataFrame, note: str | tuple[str, str] = "") -> Calculator:
    """A calculator that says whether to stop or roll, from a table of `stops`.

    That is `dice.best_turn().stops()`, or the `stops()` of a rule of thumb. `note` is a sentence
    to put underneath, or a pair in English and Chinese.
    """
    if not isinstance(stops, pd.DataFrame) or not set(COLUMNS) <= set(stops.columns):
        raise ValueError(f"give the stops() of a policy, with {', '.join(COLUMNS)}")
    is_best = "last_roll" in stops
    if not is_best:
        stops = stops.assign(buildings=-1, first_stop=stops["stop_at"], last_roll=-math.inf)
    cells = stops[["police", "dice_left", "buildings"]].astype(str).agg(",".join, axis=1)
    limits = stops[["first_stop", "stop_at", "last_roll"]].clip(-1, 1e15)  # JSON has no infinity
    tables = {
        "limits": dict(zip(cells, limits.to_numpy().tolist(), strict=True)),
        "isBest": is_best,
        "mostDice": int(stops["dice_left"].max()),
        "diceMatter": bool(stops.groupby("police")["stop_at"].nunique().max() > 1),
        "hotel": int(stops["buildings"].max()),
        "note": Words.of(note),
    }
    plain = stops[stops["buildings"] == -1]
    spans = plain.assign(span=list(map(_span, plain["first_stop"], plain["last_roll"])))
    grid = spans.pivot(index="dice_left", columns="police", values="span").add_suffix(" police")
    caption = "Stop with this many chips or more."
    if is_best:
        caption += " Within a range, it depends on the board. No colour group is complete yet."
    still = text.table(grid.rename_axis("Dice left"), caption=f"{caption} {Words.of(note).english}")
    return Calculator(["stop_or_roll"], tables, [still])


def _span(first_stop: float, last_roll: float) -> str:
    if first_stop == math.inf:
        return "never"
    return f"{first_stop:,.0f}" + (f" to {last_roll:,.0f}" if last_roll >= first_stop else "")
