"""Players set against each other over many hands."""

from functools import partial
from typing import Any

import numpy as np

from cardlab.draws import State
from cardlab.estimates import Estimate, mean
from cardlab.games.suoha.play import STAKES, Player, Stakes, play
from cardlab.runs import checked, run


def duel(
    player: Player,
    rival: Player,
    deals: int = 1000,
    seed: int = 1,
    stakes: Stakes = STAKES,
) -> Estimate:
    """The first player's mean gain in chips a hand, in the 28-card game.

    Each deal is played from both seats with fresh stacks, which cancels much of the luck.
    """
    deals, seed = checked("deals", deals, seed)
    work = partial(_hands, player, rival, stakes)
    gain, squares = run(work, trials=deals, chunk=20, seed=seed, label="deals")
    both = mean(gain, squares, deals, seed)
    return Estimate(both.value / 2, both.low / 2, both.high / 2, deals, seed, "+.2f")


def _hands(player: Player, rival: Player, stakes: Stakes, state: State, deals: int) -> Any:
    stack, sums = max(stakes.maximum, stakes.minimum), np.zeros(2, object)
    for seed in np.random.default_rng(state).integers(2**63, size=deals).tolist():
        seatings = {"player": player, "rival": rival}, {"rival": rival, "player": player}
        gain = sum(
            play(s, stack, stakes=stakes, seed=seed).stacks["player"] - stack for s in seatings
        )
        sums += gain, gain**2
    return sums
