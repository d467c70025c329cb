"""Time a reader's own questions, on one core. Usage: python benchmarks/experiments.py"""

import random
import time
from fractions import Fraction
from functools import cache, partial
from itertools import combinations

import icepool
from joblib import parallel_config

from cardlab import Distribution, Experiment, deck, zhajinhua
from tests.experiments.classics import CLASSICS, ruin, stop_or_draw_in_a_loop

LOOPS = 20_000
BANKER_DRAWS_UP_TO = (3, 3, 4, 4, 5, 5, 6, 6, 2, 3)  # by the value of Player's third card
game = zhajinhua.game()
STRENGTHS = {
    frozenset(three): game.strength([game.deck[card] for card in three])
    for three in combinations(range(52), 3)
}


def seconds(work, repeats=3):
    """CPU time for the best of a few runs."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def banker_bet(trial):
    player, banker = sum(trial.hand(2)) % 10, sum(trial.hand(2)) % 10
    if player < 8 and banker < 8:
        draws_up_to = 5
        if player <= 5:
            third = trial.draw()
            player, draws_up_to = (player + third) % 10, BANKER_DRAWS_UP_TO[third]
        if banker <= draws_up_to:
            banker = (banker + trial.draw()) % 10
    return 0.95 if banker > player else -1 if banker < player else 0


def count_baccarat():
    values = [0] * 128 + [*range(1, 10)] * 32
    assert Experiment(banker_bet, values).exact().mean == Fraction(-114753351728, 10847218479825)


def be_refused(play, pieces=()):
    try:
        Experiment(play, pieces).exact()
    except ValueError:
        return
    raise AssertionError("it was counted")


def rolls_to_five_alike(trial, rolls=1):
    if len(set(trial.roll(6, dice=5))) == 1:
        return rolls
    return trial.then(rolls_to_five_alike, rolls + 1)


def icepool_craps():
    def step(point, total):
        if point in ("win", "lose"):
            return point
        if point == "none":
            return "win" if total in (7, 11) else "lose" if total in (2, 3, 12) else str(total)
        return "win" if str(total) == point else "lose" if total == 7 else point

    return icepool.map(step, "none", 2 @ icepool.d6, repeat="inf").probability("win")


def icepool_ruin():
    def step(chips, gain):
        return chips if chips in (0, 200) else chips + gain

    return icepool.map(step, 100, icepool.Die({1: 18, -1: 19}), repeat="inf").probability(200)


def losses(attack, defence):
    """Each side's, from their dice with the highest first."""
    wins = [mine > theirs for mine, theirs in zip(attack, defence, strict=False)]
    return wins.count(False), wins.count(True)


def icepool_risk(remember=lambda function: function):
    @remember
    def battle(*dice):
        pools = map(icepool.d6.pool, dice)
        return icepool.map(lambda one, other: losses(one[::-1], other[::-1]), *pools, star=False)

    def step(attackers, defenders):
        lost = battle(min(attackers, 3), min(defenders, 2))
        return lost.map(lambda mine, theirs: (attackers - mine, defenders - theirs), star=True)

    armies = icepool.Die([(10, 10)]).map(step, star=True, repeat="inf")
    return armies.map(lambda attackers, defenders: not defenders, star=True).probability(True)


def risk_with_battles_as_dice():
    @cache
    def battle(*dice):
        return Experiment(lambda trial: losses(*(trial.roll(6, dice=n) for n in dice))).exact()

    def risk(trial, attackers=10, defenders=10):
        if not attackers or not defenders:
            return not defenders
        mine, theirs = trial.roll(battle(min(attackers, 3), min(defenders, 2)))
        return trial.then(risk, attackers - mine, defenders - theirs)

    return Experiment(risk).exact().mean


def mean_of(experiment):
    return lambda: experiment.exact().mean


def stages():
    for name, (experiment, _) in CLASSICS.items():
        print(f"{name}: {seconds(experiment.exact):.2f} s")
    for name, ours, theirs in [
        ("Craps", mean_of(CLASSICS["Craps"][0]), icepool_craps),
        ("Ruin from 100", mean_of(Experiment(partial(ruin, chips=100, goal=200))), icepool_ruin),
        ("Risk", mean_of(CLASSICS["Risk"][0]), icepool_risk),
        ("Risk, each battle counted once", risk_with_battles_as_dice, partial(icepool_risk, cache)),
    ]:
        assert ours() == theirs()
        print(f"{name}: {seconds(ours):.3f} s; icepool {seconds(theirs):.3f} s")
    for name, *experiment in [
        ("17 cards from 54", lambda trial: len(set(trial.hand(17))), deck(jokers=2)),
        ("stop or draw, as a plain loop", stop_or_draw_in_a_loop, {1: 26, -1: 26}),
        ("stages without number", rolls_to_five_alike),
    ]:
        print(f"Refusing {name}: {seconds(partial(be_refused, *experiment), 1):.2f} s")
    die = Distribution({face: face for face in range(1, 10_001)})
    rolling = seconds(lambda: Experiment(lambda trial: trial.roll(die)).simulate(10**5))
    print(f"A weighted die of 10,000 faces: {10 * rolling:.1f} µs a roll")


def loop_with_cardlab():
    for _ in range(LOOPS):
        game.winners(*game.deal(6))


def loop_in_plain_python():
    cards = list(range(52))
    for _ in range(LOOPS):
        dealt = random.sample(cards, 18)
        strengths = [STRENGTHS[frozenset(dealt[seat : seat + 3])] for seat in range(0, 18, 3)]
        best = max(strengths)
        [seat for seat, strength in enumerate(strengths) if strength == best]


def main():
    print(f"Baccarat's Banker bet by exact(): {seconds(count_baccarat):.2f} s")
    stages()
    with parallel_config(n_jobs=1):
        dealing = seconds(lambda: game.sample_deals(6, 10**7))
    print(f"sample_deals, six seats: {10 / dealing:.0f} M/s")
    ours, plain = seconds(loop_with_cardlab), seconds(loop_in_plain_python)
    print(f"A loop of deal and winners, six seats: {LOOPS / ours:,.0f} a second")
    print(f"The same with random.sample and a dict: {LOOPS / plain:,.0f}; ratio {plain / ours:.2f}")


if __name__ == "__main__":
    main()
