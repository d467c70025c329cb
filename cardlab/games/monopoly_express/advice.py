"""Every way to place a roll, best first, and the chance of winning the race after one of them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cardlab.estimates import Estimate
from cardlab.games.monopoly_express import rules
from cardlab.games.monopoly_express.dice import Dice, spoken
from cardlab.games.monopoly_express.plans import Plan
from cardlab.games.monopoly_express.policies import best_turn
from cardlab.games.monopoly_express.positions import position
from cardlab.games.monopoly_express.racer import best_racer
from cardlab.games.monopoly_express.rules import Placed, Position, Roll
from cardlab.games.monopoly_express.simulation import race

RACES = 2000
LONG_SHOT = 0.1  # below this, the racer's own figure can be out by a large part of itself


class Option(NamedTuple):
    """One way to place a roll, and its value to a plan on stopping and on rolling again."""

    placed: tuple[Placed, ...]
    chips: int
    stop: float
    roll: float
    again: bool
    worth: float  # the greater of the two


def options(dice: Dice, plan: Plan, now: Position, roll: Roll) -> list[Option]:
    """The ways to place a `roll`: the `plan`'s own move, and then the others from best to worst."""
    if now.jailed:
        start = plan.table.turns(Position(scores=now.scores))
        jail = plan.outlook(start).stopping(start).item()
        return [Option((), 0, jail, float(jail), False, float(jail))]
    positions = rules.placings(dice, now, roll)
    boards = np.array([plan.table.board_of(after) for after in positions])
    turns = plan.table.turns(now, len(boards))._replace(board=boards)
    outlook = plan.outlook(plan.table.turns(now))
    stop, again = outlook.stopping(turns), outlook.rolling(turns)
    columns = plan.table.chips(turns), stop, again, again > stop, np.maximum(stop, again)
    placed = [after.board[len(now.board) :] for after in positions]
    chosen, _ = plan(now, roll)

    def rank(option: Option) -> tuple[bool, float, int]:
        is_another = {die: group for die, _, group in option.placed} != chosen
        return is_another, -float(f"{option.worth:.8g}"), len(option.placed)

    return sorted(map(Option, placed, *(column.tolist() for column in columns)), key=rank)


def played_out(
    dice: Dice, now: Position, move: Option, races: int = RACES, seed: int = 1
) -> Estimate | float:
    """The chance of winning after a `move`, from so many `races` with a racer in every seat."""
    mine, *others = now.scores
    racers = [best_racer(dice)] * len(now.scores)
    if move.again:
        start = now._replace(board=now.board + move.placed)
        return race(dice, *racers, races=races, seed=seed, start=start).chance("seat 1")
    if mine + move.chips >= dice.target:
        return 1.0
    scores = *others, mine + move.chips
    sample = race(dice, *racers, races=races, seed=seed, roll_off=False, scores=scores)
    return sample.chance(f"seat {len(scores)}")


def advise(
    dice: Dice,
    faces: str | Sequence[str],
    *,
    need: int | None = None,
    scores: int | Iterable[int] | None = None,
    races: int = RACES,
    seed: int = 1,
    **others: Any,
) -> pd.DataFrame:
    """A table of each way to place a roll, best first, with the value of stopping and of rolling.

    `faces`, and the keywords `police`, `houses`, `hotel` and `gos`, are those of `position`, once
    the jail and house dice have been read. Values are in mean chips or, with a `need`, are the
    chance of banking that many.

    `scores` are mine and then my rivals', in order of play. Alone, values are the turns still to
    come. With one rival they are about the chance of winning. With more rivals, and for a chance
    under 10%, they are left out, and the best move's `chance` is sampled from so many `races`.
    """
    if need is not None and scores is not None:
        raise ValueError("give the scores or a need, not both: the scores say what you need")
    now, roll = position(dice, faces, scores=(0,) if scores is None else scores, **others)
    found = options(dice, best_turn(dice, need) if scores is None else best_racer(dice), now, roll)
    frame = pd.DataFrame(found).rename(columns={"placed": "place", "again": "then"})
    frame["place"] = [_described(option.placed) for option in found]
    frame["then"] = "jail" if now.jailed else np.where(frame["then"], "roll", "stop")
    values = ["stop", "roll", "worth"]
    if scores is None:
        frame.attrs["error"] = best_turn(dice, need).after_gos(0 if now.jailed else now.gos)[1]
        return frame.rename(columns={"worth": "chance"}) if need else frame.drop(columns="chips")
    if len(now.scores) == 1:
        frame[values] = frame[values].abs()
        return frame.rename(columns={"worth": "turns"})
    frame[values] = frame[values].where((frame[values] >= LONG_SHOT) & (len(now.scores) == 2))
    if pd.isna(frame["worth"][0]):
        frame["worth"] = pd.Series(
            [played_out(dice, now, found[0], races, seed), *frame["worth"][1:]]
        )
    return frame.rename(columns={"worth": "chance"})


def _described(placed: Iterable[Placed]) -> str:
    each = [f"{die} {face}" + f" as {group}" * (face != group) for die, face, group in placed]
    return spoken(", ".join(each)) or "nothing"
