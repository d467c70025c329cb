"""How long the Monopoly Express solvers take, and what the racer's few goals lose.

python benchmarks/monopoly_express.py [--alone]

`--alone` also solves the race for one player afresh at every score, which takes five minutes.
"""

import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np

from cardlab import monopoly_express
from cardlab.games.monopoly_express.goals import Gains
from cardlab.games.monopoly_express.racer import NO_RIVAL, Racer, Standings
from cardlab.games.monopoly_express.solver import solve
from cardlab.games.monopoly_express.tables import Tables
from cardlab.progress import progress

Result = TypeVar("Result")
ROLL = "green, chance, dark blue, pink, utility, green, red"
SCORES = [(0, 0), (3500, 9000), (9000, 3500), (6200, 13000), (9000, 14000), (11400, 11400)]
SCORES += [(12800, 8000), (13500, 14500)]
TURNS = 200_000


def timed(name: str, work: Callable[[], Result]) -> Result:
    start = time.process_time()
    result = work()
    print(f"{name:<44}{time.process_time() - start:8.2f} s")
    return result


def best_gain(table: Tables, gains: Gains) -> float:
    """The most that a turn can gain over jail, solved for these very gains and 11 Gos."""
    stopping = gains(table.chips(table.at_every_spot(np.arange(12)))).astype(np.float32)
    with progress("solving", 12) as bar:
        return float(solve(table, stopping, 1e-5, bar)[0, table.first_spot[0]])


def losses(dice: monopoly_express.Game, racer: Racer) -> None:
    print("\nChance of winning, in %, if later turns are worth what the racer's standings say")
    print(f"{'scores':<16}{'best turn':>10}{'racer says':>12}{'racer plays':>13}{'95% ±':>8}")
    for mine, theirs in SCORES:
        row = racer.standings.steps(np.array(dice.target - theirs))
        need = np.array(dice.target - mine)
        gains = partial(racer.standings.gains, row, need)
        jail = float(racer.standings.after(row, need, 0))
        start, _ = dice.position("-,-,-,-,-,-,-", scores=(mine, theirs))
        played = dice.simulate(racer, TURNS, start=start).counts("score").map(gains)
        print(
            f"{f'{mine:,} v {theirs:,}':<16}{100 * (jail + best_gain(racer.table, gains)):10.2f}"
            f"{100 * racer.chance(mine, theirs):12.2f}{100 * (jail + played.mean):13.2f}"
            f"{196 * played.sd / TURNS**0.5:8.2f}"
        )


def fewest_turns(racer: Racer) -> float:
    """The true fewest turns: at each score, a turn solved afresh must gain exactly one turn.

    The gain falls as jail gets better, by the chance of banking, so Newton's method finds it.
    """
    exact = Standings(racer.standings.worth.copy(), racer.standings.step)
    guess, worth = racer.standings.worth[NO_RIVAL], exact.worth[NO_RIVAL]
    for steps in range(1, len(worth)):
        worth[steps] = worth[steps - 1] + guess[steps] - guess[steps - 1]
        gains = partial(exact.gains, np.array(NO_RIVAL), np.array(steps * exact.step))
        while True:
            excess = best_gain(racer.table, gains) - 1
            worth[steps] += excess / 0.67  # about the chance of banking
            if abs(excess) < 0.005:
                break
    return float(-worth[-1])


def main() -> None:
    dice = monopoly_express.game()
    best = timed("best_turn()", dice.best_turn)
    timed("best_turn(need=6000)", partial(dice.best_turn, need=6000))
    racer = timed("best_racer()", dice.best_racer)
    timed("advise(scores=), the first", lambda: dice.advise(ROLL, scores=(9000, 14000)))
    timed("advise(scores=), another", lambda: dice.advise(ROLL, scores=(2500, 6000)))
    timed("100,000 best turns", lambda: dice.simulate(best))
    duel = timed("40,000 races, racer v best turn", lambda: dice.race(racer, best, races=40_000))
    print(f"{'peak memory':<44}{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:8.0f} MB")
    print(f"The racer wins {duel.chance('seat 1')!r}")
    print(f"Turns alone: {dice.race(racer, races=200_000).mean('turns'):.3f}")
    losses(dice, racer)
    if "--alone" in sys.argv:
        print(f"\nFewest turns alone, solved at every score: {fewest_turns(racer):.3f}")


if __name__ == "__main__":
    main()
