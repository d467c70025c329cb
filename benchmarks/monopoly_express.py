"""How long the Monopoly Express solvers take, and what the racer's few goals lose.

python benchmarks/monopoly_express.py [--alone]

`--alone` also solves the race for one player afresh at every score, which takes some minutes.
"""

import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from random import Random
from typing import TypeVar

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab.games.monopoly_express import Game, game
from cardlab.games.monopoly_express.advice import options
from cardlab.games.monopoly_express.goals import Gains
from cardlab.games.monopoly_express.racer import NO_RIVAL, Racer, Standings
from cardlab.games.monopoly_express.rules import Position, Roll
from cardlab.games.monopoly_express.solver import solve
from cardlab.games.monopoly_express.tables import Tables

Result = TypeVar("Result")
ROLL = "green, chance, dark blue, pink, utility, green, red"
SCOREBOARDS, TURNS, MOST_GOS = 24, 40, 11


def timed(name: str, work: Callable[[], Result]) -> Result:
    start = time.process_time()
    result = work()
    print(f"{name:<44}{time.process_time() - start:8.2f} s")
    return result


def solved_afresh(table: Tables, gains: Gains) -> Array:
    """[Gos, spot] the most that rolling can gain over jail, solved for these very gains."""
    gos = np.arange(MOST_GOS + 1)
    with progress("solving", len(gos)) as bar:
        return solve(table, lambda turns: gains(table.chips(turns)), gos, 1e-5, np.float32, bar)


def audit(dice: Game, racer: Racer, mine: int, theirs: int) -> tuple[list[float], list[float]]:
    """For each decision of some turns: the chance lost by the racer's move, and its own error.

    The truth is a turn solved afresh, with later turns worth what the racer's standings say.
    """
    table, standings = racer.table, racer.standings
    row, need = standings.steps(np.array(dice.target - theirs)), np.array(dice.target - mine)
    rolling = solved_afresh(table, partial(standings.gains, row, need))
    lost, errors = [], []

    def audited(now: Position, roll: Roll) -> tuple[dict[int, str], bool]:
        found = options(dice, racer, now, roll)
        boards = [table.board_of(Position(now.board + option.placed)) for option in found]
        spots = table.spot(table.turns(now)._replace(board=np.array(boards)))
        if_rolling = standings.after(row, need, 0) + rolling[min(now.gos, MOST_GOS), spots]
        own = if_rolling[0] if found[0].again else found[0].stop
        lost.append(max(*if_rolling, *(option.stop for option in found)) - own)
        errors.append(abs(found[0].worth - own))
        return racer(now, roll)

    for seed in range(TURNS):
        dice.turn(audited, now=Position(scores=(mine, theirs)), seed=seed)
    return lost, errors


def losses(dice: Game, racer: Racer) -> None:
    random = Random(1)
    scores = [random.choices(range(0, dice.target, 50), k=2) for _ in range(SCOREBOARDS)]
    audits = [audit(dice, racer, mine, theirs) for mine, theirs in scores]
    lost, errors = (100 * np.concatenate(part) for part in zip(*audits, strict=True))
    print(f"\n{len(lost):,} decisions at {SCOREBOARDS} scoreboards, in points of winning chance")
    print(f"{'':<24}{'mean':>8}{'95% under':>11}{'worst':>8}")
    for name, found in {"lost by the move": lost, "error in its chance": errors}.items():
        print(f"{name:<24}{found.mean():8.3f}{np.quantile(found, 0.95):11.2f}{found.max():8.2f}")


def fewest_turns(racer: Racer) -> float:
    """The true fewest turns: at each score, a turn solved afresh must gain exactly one turn.

    The gain falls as jail gets better, by the chance of banking, so Newton's method finds it.
    """
    exact = Standings(racer.standings.value.copy(), racer.standings.step)
    guess, worth = racer.standings.value[NO_RIVAL], exact.value[NO_RIVAL]
    for steps in range(1, len(worth)):
        worth[steps] = worth[steps - 1] + guess[steps] - guess[steps - 1]
        gains = partial(exact.gains, np.array(NO_RIVAL), np.array(steps * exact.step))
        while True:
            excess = solved_afresh(racer.table, gains)[0, racer.table.first_spot[0]] - 1
            worth[steps] += excess / 0.67  # about the chance of banking
            if abs(excess) < 0.005:
                break
    return float(-worth[-1])


def main() -> None:
    dice = game()
    best = timed("best_turn()", dice.best_turn)
    timed("best_turn(need=6000)", partial(dice.best_turn, need=6000))
    racer = timed("best_racer()", dice.best_racer)
    timed("advise(scores=), the first", lambda: dice.advise(ROLL, scores=(9000, 14000)))
    timed("advise(scores=), another", lambda: dice.advise(ROLL, scores=(2500, 6000)))
    timed("advise(scores=), six players", lambda: dice.advise(ROLL, scores=[9000] * 6))
    timed("100,000 best turns", lambda: dice.simulate(best))
    duel = timed("40,000 races, racer v best turn", lambda: dice.race(racer, best, races=40_000))
    print(f"{'peak memory':<44}{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:8.0f} MB")
    print(f"The racer wins {duel.chance('seat 1')!r}")
    print(f"Turns alone: {dice.race(racer, races=100_000).mean('turns'):.3f}")
    for scores in (0, 0), (9000, 14_000), (0, 13_000), (0, 14_500):
        won = dice.race(racer, racer, roll_off=False, scores=scores).chance("seat 1")
        print(f"From {scores}, it says {racer.chance(*scores):.1%} and wins {won:.1%}")
    losses(dice, racer)
    if "--alone" in sys.argv:
        print(f"\nFewest turns alone, solved at every score: {fewest_turns(racer):.3f}")


if __name__ == "__main__":
    main()
