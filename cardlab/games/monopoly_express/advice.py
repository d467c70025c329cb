"""Every way to place a roll, best first."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cardlab.games.monopoly_express import rules
from cardlab.games.monopoly_express.dice import Dice, spoken
from cardlab.games.monopoly_express.plans import Plan
from cardlab.games.monopoly_express.policies import Solved, best_turn
from cardlab.games.monopoly_express.positions import position
from cardlab.games.monopoly_express.racer import best_racer
from cardlab.games.monopoly_express.rules import Placed, Position, Roll


class Option(NamedTuple):
    """One way to place a roll, and its worth to a plan on stopping and on rolling again."""

    placed: tuple[Placed, ...]
    chips: int
    stop: float
    roll: float

    @property
    def again(self) -> bool:
        return self.roll > self.stop

    @property
    def worth(self) -> float:
        return float(max(self.stop, self.roll))


def options(dice: Dice, plan: Plan, now: Position, roll: Roll) -> list[Option]:
    """The plan's own move, and then the others from best to worst."""
    if now.jailed:
        start = plan.table.turns(Position(scores=now.scores))
        (jail,) = plan.outlook(start).stopping(start).tolist()
        return [Option((), 0, jail, float(jail))]
    positions = rules.placings(dice, now, roll)
    boards = np.array([plan.table.board_of(after) for after in positions])
    turns = plan.table.turns(now, len(boards))._replace(board=boards)
    outlook = plan.outlook(plan.table.turns(now))
    placed = [after.board[len(now.board) :] for after in positions]
    figures = plan.table.chips(turns), outlook.stopping(turns), outlook.rolling(turns)
    found = list(map(Option, placed, *(column.tolist() for column in figures)))
    chosen, _ = plan(now, roll)

    def rank(option: Option) -> tuple[bool, float, int]:
        is_another = {die: group for die, _, group in option.placed} != chosen
        return is_another, -float(f"{option.worth:.8g}"), len(option.placed)

    return sorted(found, key=rank)


def advise(
    dice: Dice,
    faces: str | Sequence[str],
    *,
    need: int | None = None,
    scores: int | Iterable[int] | None = None,
    **others: Any,
) -> pd.DataFrame:
    """Each way to place a roll, best first, with the worth of stopping and of rolling again.

    Worth is in mean chips; with `need`, the chance of banking that many; with `scores`, the chance
    of beating the leader, or the turns still to come for a player alone. The other arguments are
    those of `position`, once the jail and house dice have been read.
    """
    if need is not None and scores is not None:
        raise ValueError("give the scores or a need, not both: the scores say what you need")
    now, roll = position(dice, faces, scores=(0,) if scores is None else scores, **others)
    plan = best_turn(dice, need) if scores is None else best_racer(dice)
    frame = pd.DataFrame([_row(option) for option in options(dice, plan, now, roll)])
    if now.jailed:
        frame["then"] = "jail"
    if isinstance(plan, Solved):
        frame.attrs["error"] = plan.error_with(0 if now.jailed else now.gos)
    if need is None and scores is None:
        return frame.drop(columns="chips")
    if scores is not None and len(now.scores) == 1:
        frame[["stop", "roll", "worth"]] = frame[["stop", "roll", "worth"]].abs()
        return frame.rename(columns={"worth": "turns"})
    return frame.rename(columns={"worth": "chance"})


def _row(option: Option) -> dict[str, Any]:
    each = [
        f"{die} {face}" if face == group else f"{die} {face} as {group}"
        for die, face, group in option.placed
    ]
    return {
        "place": spoken(", ".join(each)) or "nothing",
        "chips": option.chips,
        "stop": option.stop,
        "roll": option.roll,
        "then": "roll" if option.again else "stop",
        "worth": option.worth,
    }
