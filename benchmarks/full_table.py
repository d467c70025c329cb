"""Time and measure play at a full table on one core, beside RLCard.

Usage: python benchmarks/full_table.py
"""

import os
import resource
import time
from importlib.util import find_spec
from itertools import pairwise

from joblib import parallel_config

from cardlab import betting, estimate
from tests.betting.tables import APP, GAME, PLAYERS, SIX, plainly

os.environ["CARDLAB_PROGRESS"] = "0"
TWO, HABITS = betting.Rules(), list(PLAYERS.values())


def timed(work, *arguments, **keywords):
    start = time.process_time()
    result = work(*arguments, **keywords)
    return result, time.process_time() - start


def speed(job, players, deals):
    _, seconds = timed(betting.simulate, GAME, SIX, players, deals)
    print(f"{job}: {deals / seconds:,.0f} hands a second", flush=True)


def rlcard_speed(deals=2000):
    """Its nearest game: limit hold'em for six, with players who act at random."""
    import rlcard
    from rlcard.agents.random_agent import RandomAgent

    table = rlcard.make("limit-holdem", config={"seed": 1, "game_num_players": 6})
    table.set_agents([RandomAgent(table.num_actions)] * 6)
    hands, seconds = timed(lambda: [table.run(is_training=True)[0] for _ in range(deals)])
    turns = sum(len(steps) // 2 for hand in hands for steps in hand) / deals
    print(f"RLCard: {deals / seconds:,.0f} hands a second, of {turns:.0f} turns")


def trained(job, rules):
    bot, seconds = timed(betting.train, GAME, rules)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{job}: trained in {seconds:.1f} s, {len(bot.known):,} rows, peak so far {peak} MB")
    left, seconds = timed(betting.exploitability, GAME, rules, bot)
    print(f"  leaves {left!r}, in {seconds:.0f} s", flush=True)
    return bot


def among(player, others):
    return estimate(betting.simulate(GAME, SIX, [player] + [others] * 5, 10**6)["player 1"])


def main():
    beginner = betting.train(GAME, SIX, deals=1)
    betting.advise(GAME, SIX, beginner, "", "look call look fold", deals=2)  # compiles the kernels
    speed("Ready-made players", HABITS, 10**6)
    speed("The same, as plain functions", list(map(plainly, HABITS)), 10**4)
    if find_spec("rlcard"):
        rlcard_speed()
    bot = trained("Six seats", SIX)
    print(f"  and to a longer search, {betting.exploitability(GAME, SIX, bot, deals=2 * 10**7)!r}")
    speed("Trained players", bot, 10**6)
    for player in HABITS:
        print(f"  {player} gains {among(player, bot):+.2f}")
    levels = [betting.train(GAME, SIX, deals=deals) for deals in (5000, 100_000)]
    for weaker, stronger in pairwise([*levels, bot]):
        print(f"{stronger} gains {among(stronger, weaker):+.2f} from five of: {weaker}")
    for hand, history in [("", ""), ("9s 9h 4d", "look fold look call look")]:
        advice, seconds = timed(betting.advise, GAME, SIX, bot, hand, history)
        print(f"Advice: {seconds:.2f} s, to ±{(advice.high - advice.low).max() / 2:.2f}")
    exact = -betting.solve(GAME).price(trained("Two seats", TWO)).against_best_reply
    print(f"  and to the exact best response, {exact.mean():.3f}: {exact.round(3).to_dict()}")
    trained("The app", APP)


if __name__ == "__main__":
    with parallel_config(n_jobs=1):
        main()
