"""Time a reader's own questions, on one core. Usage: python benchmarks/experiments.py"""

import random
import time
from fractions import Fraction
from itertools import combinations

from joblib import parallel_config

from cardlab import Experiment, deck, zhajinhua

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


def be_refused():
    try:
        Experiment(lambda trial: len(set(trial.hand(17))), deck(jokers=2)).exact()
    except ValueError:
        return
    raise AssertionError("17 cards from 54 were counted")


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
    print(f"Refusing to count 17 cards from 54: {seconds(be_refused):.2f} s")
    with parallel_config(n_jobs=1):
        dealing = seconds(lambda: game.sample_deals(6, 10**7))
    print(f"sample_deals, six seats: {10 / dealing:.0f} M/s")
    ours, plain = seconds(loop_with_cardlab), seconds(loop_in_plain_python)
    print(f"A loop of deal and winners, six seats: {LOOPS / ours:,.0f} a second")
    print(f"The same with random.sample and a dict: {LOOPS / plain:,.0f}; ratio {plain / ours:.2f}")


if __name__ == "__main__":
    main()
