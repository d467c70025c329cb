"""How often the house ends a night ahead."""

import math
from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._engine.runs import checked, run_each
from cardlab._input.numbers import wholes
from cardlab.frames import sampled
from cardlab.games.baccarat import odds
from cardlab.stakes.nights import Nights, independent_rounds

DRAWS_IN_A_CHUNK = 200_000  # about 50 ms


def house_ahead(
    rules: odds.Source,
    players: int | Iterable[int] = (1, 10, 100),
    rounds: int | Iterable[int] = (10, 100, 1000),
    bets: str | Iterable[str] = ("banker", "player"),
    nights: int = 10**4,
    seed: int = 1,
) -> pd.DataFrame:
    """The Monte Carlo chance that the house ends a night with a gain; level does not count.

    The frame has a row for each number of `players` and of `rounds`: `ahead`, and its 95% interval
    `low` to `high`, from so many `nights` and this `seed`. Every round comes from a fresh shoe
    under `rules`, and each player puts one chip on one of `bets`, picked at random.
    """
    chances, gains = _endings(odds.rules(rules), bets)
    crowds = wholes("players", players, 1, 10**6)
    lengths = wholes("rounds", rounds, 1, 10**9)
    nights, seed = checked("nights", nights, seed)
    chunk = DRAWS_IN_A_CHUNK // gains.size + 1
    rows = []
    for length in lengths:
        work = partial(independent_rounds, chances, gains, length)
        found = run_each(
            work, crowds, trials=nights, chunk=chunk, seed=seed, label="nights", merge=Nights.add
        )
        for crowd, tally in zip(crowds, found, strict=True):
            rows.append({"players": crowd, "rounds": length, "ahead": tally.ahead(seed)})
    return sampled(rows, main="ahead")


def _endings(rules: odds.Rules, bets: str | Iterable[str]) -> tuple[Array, Array]:
    """The chance of each way for a round to end, and the house's gain on each bet from it.

    Gains are whole numbers of some small unit, so that level is exactly 0.
    """
    places = sorted(list(rules.labels).index(bet) for bet in rules.named(bets))
    endings = rules.settlements().map(lambda end: tuple(end.payouts[bet].gain for bet in places))
    in_order = sorted(endings)
    units_in_a_chip = math.lcm(*(gain.denominator for gains in endings for gain in gains))
    chances = [endings[gains] / endings.total for gains in in_order]
    house_gains = [[int(-gain * units_in_a_chip) for gain in gains] for gains in in_order]
    return np.array(chances), np.array(house_gains, object)
