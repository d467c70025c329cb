"""Players set against each other over many hands."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from cardlab._engine import runs
from cardlab._engine.draws import State
from cardlab.estimates import Estimate, estimate
from cardlab.games.showdown import Showdown
from cardlab.games.suoha.play import STAKES, Player, Stakes, play, seated


def duel(
    player: Player,
    rival: Player,
    deals: int = 1000,
    seed: int = 1,
    stakes: Stakes = STAKES,
    game: Showdown | None = None,
) -> Estimate:
    """The mean gain of `player` against `rival`, in chips a hand, as an Estimate.

    Each of the `deals` is played from both seats with fresh stacks, which cancels much of the luck.
    The players are functions, as for `play`, which also describes `stakes` and `game`. They are
    called in order on one thread, so they may keep a memory or a generator. `seed` fixes the cards.
    """
    deals, seed = runs.checked("deals", deals, seed)
    players = {"player": player, "rival": rival}
    work = partial(_gains, players, stakes, seated(players, stakes, game))
    # A chunk is small because Ctrl-C waits for it, and a player may work out its odds at each turn.
    gains = runs.run(work, trials=deals, chunk=20, seed=seed, label="deals", in_order=True)
    within = -stakes.maximum, stakes.maximum
    return replace(estimate(gains.elements(), seed, unit="deals", within=within), spec="+.2f")


def _gains(
    players: Mapping[str, Player], stakes: Stakes, game: Showdown, state: State, deals: int
) -> Counter[float]:
    """How many deals gave each gain, averaged over the two seats."""
    stack = max(stakes.maximum, stakes.minimum)
    seatings = players, dict(reversed(list(players.items())))
    gains: Counter[float] = Counter()
    for seed in np.random.default_rng(state).integers(2**63, size=deals).tolist():
        results = [play(seats, stack, stakes=stakes, game=game, seed=seed) for seats in seatings]
        gained = sum(result.stacks["player"] - stack for result in results)
        gains[gained / len(seatings)] += 1
    return gains
