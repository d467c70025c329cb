"""Policies kept as tables: the best turn, the hunt for a hotel, and rules of thumb."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from cardlab.games.monopoly_express import rules
from cardlab.games.monopoly_express.chains import chain, held, rolls_to_jail
from cardlab.games.monopoly_express.dice import MOST_DICE, Dice
from cardlab.games.monopoly_express.solver import cap_costs, solve
from cardlab.games.monopoly_express.tables import Tables, limit, tables
from cardlab.kernels import Array, kernel

MOST_ERROR = 0.01  # chips
StopAt = Callable[[int, int, int | None], float]


@dataclass(frozen=True, eq=False)
class Plan:
    """A policy that compiled code can play too. A solved one has a `mean`, in floating point.

    The true best is no lower, rounding aside, and at most `error` higher.
    """

    dice: Dice = field(repr=False)
    table: Tables = field(repr=False)
    rolling: Array = field(repr=False)  # [state, Gos, future]; it places for the greatest
    stop_at: Array = field(repr=False)  # [state, building, dice left]; NaN means `rolling`
    mean: float = math.nan
    error: float = math.nan

    def locate(self, now: rules.Position) -> tuple[int, int, int]:
        """A position's board, state and Gos, as the tables number them."""
        board, names = 0, list(self.dice.groups)
        for die, face, group in now.board:
            move = self.table.menu[die - 1, self.dice.property_dice[die - 1].index(face), 0]
            board = int(self.table.step[move + (face == "chance") * names.index(group), board])
        state = now.houses + now.hotel, held(self.dice, now.police)
        return board, list(chain(self.dice, True)).index(state), now.gos

    def __call__(self, now: rules.Position, roll: rules.Roll) -> tuple[dict[int, str], bool]:
        dice, names = enumerate(self.dice.property_dice, 1), list(self.dice.groups)
        sides = np.array([faces.index(roll[die]) if die in roll else -1 for die, faces in dice])
        plan, found = (self.table, self.rolling, self.stop_at), np.empty((self.table.most, 2), int)
        _, path, again = choose(plan, self.locate(now), sides, found)
        return {die: names[n - 1] for die in roll if (n := path >> 4 * (die - 1) & 15)}, again


@kernel
def choose(plan: Any, now: Any, sides: Array, found: Array) -> tuple[int, int, bool]:
    """The board to move to, the groups used (4 bits a die), and whether to roll again."""
    (table, rolling, stop_at), (start, state, gos) = plan, now
    found[0, 0], found[0, 1], count = start, 0, 1
    for die, side in enumerate(sides):
        known = count if side >= 0 else 0
        for move in range(table.menu[die, side, 0], table.menu[die, side, 1]):
            mark = (table.group[move] + 1) << 4 * die
            for before in range(known):
                board = table.step[move, found[before, 0]]
                if board >= 0:
                    found[count, 0], found[count, 1] = board, found[before, 1] + mark
                    count += 1
    gone, stop, roll, most, best = min(gos, rolling.shape[1] - 1), 0, 0, -1, -1.0
    for option in range(count):
        board = found[option, 0]
        if table.greed[board] > most:
            stop, most = option, table.greed[board]
        if rolling[state, gone, table.future[board]] > best:
            roll, best = option, rolling[state, gone, table.future[board]]
    chips, left = divmod(most, MOST_DICE + 1)
    enough = stop_at[state, table.building[found[stop, 0]], left]
    again = chips + table.pay[state] + gos * table.go < (best if np.isnan(enough) else enough)
    return found[roll if again else stop, 0], found[roll if again else stop, 1], again


def _longest(dice: Dice) -> float:
    """The most rolls that a policy can average; each adds the solver's tolerance to its error."""
    if not dice.can_jail:
        raise ValueError("these dice never send a player to jail, so no turn need ever end")
    return float(rolls_to_jail(dice, house_die=True))


@lru_cache(maxsize=4)
def _best(dice: Dice, gos: int) -> Plan:
    """The best play from `gos` Gos on, counting as many more as MOST_ERROR calls for."""
    errors, table = 1e-6 * _longest(dice) + cap_costs(dice), tables(dice)
    limit("Gos in a turn", cap := int(np.sum(errors > MOST_ERROR)), len(errors) - 1)
    pay = table.pay[:, None] + dice.go * np.arange(gos, gos + cap + 1.0)
    rolling, stop_at = solve(dice, table.score, pay, 1e-6), _stops(dice, lambda *_: 0) * np.nan
    return Plan(dice, table, rolling, stop_at, float(rolling[0, 0, -1]), float(errors[cap]))


def best_turn(dice: Dice) -> Plan:
    """The policy with the highest mean score."""
    return _best(dice, 0)


def best_hotel(dice: Dice) -> Plan:
    """The policy with the best chance of a hotel, which is its `mean`."""
    error, table, top = 1e-12 * _longest(dice), tables(dice), dice.max_houses + 1
    hotel = np.array([[built == top] for built, _ in chain(dice, True)], float)
    rolling = solve(dice, 0 * table.score, hotel, 1e-12)
    stop_at = _stops(dice, lambda police, left, built: 0 if built == top else math.inf)
    return Plan(dice, table, rolling, stop_at, float(rolling[0, 0, -1]), error)


def _stops(dice: Dice, stop_at: StopAt) -> Array:
    states = list(chain(dice, True))
    limits = np.zeros((len(states), 2, len(dice.property_dice) + 1))
    for state, building, left in np.ndindex(limits.shape):
        built, police = states[state]
        chips: object = stop_at(len(police), left, built if building else None)
        if not isinstance(chips, Real) or math.isnan(chips):
            raise ValueError(f"stop_at must give a number of chips, not {chips!r}")
        limits[state, building, left] = chips
    return limits


def rule_of_thumb(dice: Dice, stop_at: float | StopAt, placing: Plan | None = None) -> Plan:
    """Stop if the roll lets you bank `stop_at` chips, or `stop_at(police, dice left, buildings)`.

    Otherwise place as `placing` would or, by default, for the most chips with the fewest dice.
    Buildings is None before the house die joins, and a hotel counts as one more house.
    """
    table, stops = tables(dice), _stops(dice, stop_at if callable(stop_at) else lambda *_: stop_at)
    if placing is not None and getattr(placing, "dice", None) != dice:
        raise ValueError(f"placing must be a plan for these dice, not {placing!r}")
    greedy = np.zeros((len(stops), 1, table.future.max() + 1))
    greedy[..., table.future[:-1]] = table.greed
    return Plan(dice, table, placing.rolling if placing else greedy, stops)


def advise(dice: Dice, faces: str | Sequence[str], **others: Any) -> pd.DataFrame:
    """Each way to place a roll, best first, with the chips for stopping and the mean for rolling.

    The arguments are those of `position`, once the jail and house dice have been read.
    """
    now, roll = rules.position(dice, faces, **others)
    plan, gos, costs, rows = best_turn(dice), now.gos, cap_costs(dice), []
    cap = plan.rolling.shape[1] - 1
    if gos > cap or costs[cap - gos] > 1:  # so many Gos that the cap could cost a chip
        plan, gos = _best(dice, gos), 0
    for after in rules.placings(dice, now, roll):
        (board, state, _), stop = plan.locate(after), rules.score(dice, after)
        again = plan.rolling[state, gos, plan.table.future[board]]
        used = [f"{d} {f} as {g}" if f != g else f"{d} {f}" for d, f, g in after.board if d in roll]
        place = ", ".join(used).replace("_", " ") or "nothing"
        rows.append((place, stop, again, "roll" if again > stop else "stop", max(stop, again)))
    rows.sort(key=lambda row: (-round(row[4], 4), row[0].count(",")))
    frame = pd.DataFrame(rows, columns=["place", "stop", "roll", "then", "worth"])
    frame.attrs["error"] = plan.error + float(costs[cap - gos] - costs[cap])
    return frame
