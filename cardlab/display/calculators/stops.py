"""Stop or roll in Monopoly Express, by best play's thresholds or by a rule of thumb."""

import math
from typing import Any

import numpy as np
import pandas as pd

from cardlab.display import text
from cardlab.display.calculators.calculator import Calculator, Words, packed
from cardlab.games.monopoly_express.boards import NOWHERE
from cardlab.games.monopoly_express.policies import TABLED_GOS, Solved


def monopoly_express(stops: Solved | pd.DataFrame, note: str | tuple[str, str] = "") -> Calculator:
    """A calculator that says whether to stop or roll.

    `stops` is `dice.best_turn()`, or the `stops()` table of any policy. A table holds no boards, so
    it gives no answer where the board decides. `note` is a sentence to put underneath, or a pair in
    English and Chinese.
    """
    boards, stops = (_boards(stops), stops.stops()) if isinstance(stops, Solved) else (None, stops)
    if not isinstance(stops, pd.DataFrame) or not {"stop_at", "last_roll"} & set(stops.columns):
        raise ValueError("give dice.best_turn(), or the stops() of a policy")
    is_best = "last_roll" in stops
    if not is_best:
        stops = stops.assign(buildings=-1, first_stop=stops["stop_at"], last_roll=-math.inf)
    cells = stops[["police", "dice_left", "buildings"]].astype(str).agg(",".join, axis=1)
    limits = stops[["first_stop", "last_roll"]].clip(-1, 1e15)  # JSON has no infinity
    tables = {
        "limits": dict(zip(cells, limits.to_numpy().tolist(), strict=True)),
        "isBest": is_best,
        "mostDice": int(stops["dice_left"].max()),
        "diceMatter": bool(stops.groupby("police")["first_stop"].nunique().max() > 1),
        "hotel": int(stops["buildings"].max()),
        "boards": boards,
        "note": Words.of(note),
    }
    plain = stops[stops["buildings"] == -1]
    spans = plain.assign(span=list(map(_span, plain["first_stop"], plain["last_roll"])))
    grid = spans.pivot(index="dice_left", columns="police", values="span").add_suffix(" police")
    caption = "Stop with this many chips or more."
    if is_best:
        caption += " Within a range, it depends on the board. No colour group is complete yet."
    still = text.table(grid.rename_axis("Dice left"), caption=f"{caption} {Words.of(note).english}")
    return Calculator(["stops"], tables, [still])


def _boards(best: Solved) -> dict[str, Any]:
    """Every board, and when best play rolls on from it, as stops.js describes them."""
    table, boards, dice = best.table, best.table.boards, best.table.dice
    pieces = [(name, name) for name in dice.groups] + [("chance", name) for name in dice.groups]
    piece_of = np.array([1 + pieces.index((face, group)) for _, face, group in boards.moves])
    placed, count = np.zeros(boards.free.shape, int), (~boards.free).sum(axis=1)
    for dice_down in range(len(dice.kinds)):
        board, move = np.nonzero((boards.after != NOWHERE) & (count == dice_down)[:, None])
        placed[boards.after[board, move]] = np.column_stack([piece_of[move], placed[board, :-1]])
    layouts, first, layout = np.unique(
        np.sort(placed), return_index=True, return_inverse=True, axis=0
    )

    bits = best.rolls_on() @ 2**TABLED_GOS
    spots = table.first_spot[:, None] + np.arange(len(table.states))
    exists = boards.has_house_die[:, None] | [not state.houses for state in table.states]
    plays, play = np.unique(bits.take(spots, mode="clip") * exists, return_inverse=True, axis=0)
    free = boards.free @ 2 ** np.arange(len(dice.kinds))
    order = np.lexsort([free, layout])
    arrays = {
        "layouts": layouts.T,
        "score": boards.score[first],
        "left": boards.free[first].sum(axis=1),
        "houseDie": boards.has_house_die[first],
        "layout": layout[order],
        "free": free[order],
        "play": play[order],
        "plays": plays,
    }
    return {
        "arrays": {name: packed(numbers) for name, numbers in arrays.items()},
        "pieces": pieces,
        "dice": dice.property_dice,
        "kinds": dice.kinds,
        "states": [
            (len(state.police), state.houses + state.hotel, chips)
            for state, chips in zip(table.states, table.buildings.tolist(), strict=True)
        ],
        "goMoney": (dice.go * TABLED_GOS).tolist(),
    }


def _span(first_stop: float, last_roll: float) -> str:
    if first_stop == math.inf:
        return "never"
    return f"{first_stop:,.0f}" + (f" to {last_roll:,.0f}" if last_roll >= first_stop else "")
