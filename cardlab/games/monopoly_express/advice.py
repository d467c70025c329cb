"""Every way to place a roll, best first, and whether stopping or rolling wins more races."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cardlab.estimates import Estimate
from cardlab.games.monopoly_express import rules
from cardlab.games.monopoly_express.dice import Dice, spoken
from cardlab.games.monopoly_express.plans import Plan
from cardlab.games.monopoly_express.policies import best_turn
from cardlab.games.monopoly_express.positions import position
from cardlab.games.monopoly_express.racer import TURN_AS_CHANCE, best_racer
from cardlab.games.monopoly_express.rules import Placed, Position, Roll
from cardlab.games.monopoly_express.simulation import race

VALUES = ["stop", "roll", "worth"]
RACES = 2000  # which give a chance to about 2 points, in under a second
LONG_SHOT = 0.1  # below this, the racer's own figure can be out by a large part of itself
RACERS_ERROR = 0.035  # 19 in 20 of its own chances are out by less, as the benchmark measures


class Option(NamedTuple):
    """One way to place a roll, and its value to a plan on stopping and on rolling again."""

    placed: tuple[Placed, ...]
    chips: int
    stop: float
    roll: float
    again: bool
    worth: Any  # the greater of the two or, once it is played out, an Estimate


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
    dice: Dice, now: Position, found: Sequence[Option], races: int = RACES, seed: int = 1
) -> list[Option]:
    """Stopping on the richest placing and rolling on from the racer's choice, the better first.

    Each is worth its chance of winning at this table, from so many `races` with a racer in every
    seat. A turn that is in jail, or can win at once, has only the one move.
    """
    mine, *others = now.scores
    richest = max(found, key=lambda option: (option.chips, -len(option.placed)))
    if mine + richest.chips >= dice.target:
        return [richest._replace(again=False, worth=1.0)]
    racers = [best_racer(dice)] * len(now.scores)
    play = partial(race, dice, *racers, races=races, seed=seed, roll_off=False)
    banked = play(scores=(*others, mine + richest.chips)).chance(f"seat {len(racers)}")
    moves = [richest._replace(again=False, worth=banked)]
    if not now.jailed:
        promising = max(found, key=lambda option: option.roll)
        rolled = play(start=now._replace(board=now.board + promising.placed)).chance("seat 1")
        moves.append(promising._replace(again=True, worth=rolled))
    return sorted(moves, key=lambda move: (-move.worth, move.again != found[0].again))


def is_close(dice: Dice, now: Position, moves: Sequence[Option]) -> bool:
    """Whether the figures of a race's `moves`, best first, cannot tell stopping from rolling."""
    if len(moves) > 1 and isinstance(moves[0].worth, Estimate):
        return bool(moves[0].worth.low <= moves[1].worth.high)
    if now.jailed or now.scores[0] + moves[0].chips >= dice.target:
        return False
    gap = max(move.stop for move in moves) - max(move.roll for move in moves)
    return abs(gap) * (TURN_AS_CHANCE if len(now.scores) == 1 else 1) < RACERS_ERROR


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
    come. With one rival they are about the chance of winning, and are left out under 10%. For such
    a long shot, or with more rivals, the rows are the best way to stop and the best way to roll on,
    each with its `chance` from so many `races`. `close` says that the two cannot be told apart.
    """
    if need is not None and scores is not None:
        raise ValueError("give the scores or a need, not both: the scores say what you need")
    now, roll = position(dice, faces, scores=(0,) if scores is None else scores, **others)
    if scores is None:
        best = best_turn(dice, need)
        frame = _frame(now, options(dice, best, now, roll))
        frame.attrs["error"] = best.after_gos(0 if now.jailed else now.gos)[1]
        return frame.rename(columns={"worth": "chance"}) if need else frame.drop(columns="chips")
    moves, seats = options(dice, best_racer(dice), now, roll), len(now.scores)
    if seats > 2 or (seats == 2 and moves[0].worth < LONG_SHOT):
        sampled = played_out(dice, now, moves, races, seed)
        moves = [move._replace(stop=np.nan, roll=np.nan) for move in sampled]
    frame = _frame(now, moves)
    frame.insert(len(frame.columns) - 1, "close", is_close(dice, now, moves))
    if seats == 1:
        frame[VALUES] = frame[VALUES].abs()
        return frame.rename(columns={"worth": "turns"})
    racers_own = frame[VALUES].select_dtypes(float)
    frame[racers_own.columns] = racers_own.where(racers_own >= LONG_SHOT)
    return frame.rename(columns={"worth": "chance"})


def _frame(now: Position, moves: Sequence[Option]) -> pd.DataFrame:
    frame = pd.DataFrame(moves).rename(columns={"placed": "place", "again": "then"})
    then = "jail" if now.jailed else np.where(frame["then"], "roll", "stop")
    return frame.assign(place=[_described(move.placed) for move in moves], then=then)


def _described(placed: Iterable[Placed]) -> str:
    each = [f"{die} {face}" + f" as {group}" * (face != group) for die, face, group in placed]
    return spoken(", ".join(each)) or "nothing"
