"""How often the house ends a night ahead."""

import math
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from cardlab.checks import wholes
from cardlab.draws import State
from cardlab.estimates import proportion
from cardlab.frames import sampled
from cardlab.games.baccarat import odds
from cardlab.kernels import Array
from cardlab.runs import checked, run_each

DRAWS_IN_A_CHUNK = 200_000


class _Layout(NamedTuple):
    """The ways in which a round can end, as far as some bets can tell."""

    chances: Array  # [ending]
    gains: Array  # [ending, bet], as whole numbers of some small unit, so that level is exactly 0


def house_ahead(
    rules: odds.Source,
    players: int | Iterable[int] = (1, 10, 100),
    rounds: int | Iterable[int] = (10, 100, 1000),
    bets: str | Iterable[str] = ("banker", "player"),
    nights: int = 10**4,
    seed: int = 1,
) -> pd.DataFrame:
    """The chance that the house ends a night ahead, dealing each round from a fresh shoe.

    All share the round, and each player puts one chip on one of `bets`, picked at random.
    """
    layout = _layout(odds.rules(rules), bets)
    crowds = wholes("players", players, 1, 10**6)
    lengths = wholes("rounds", rounds, 1, 10**9)
    nights, seed = checked("nights", nights, seed)
    chunk = DRAWS_IN_A_CHUNK // layout.gains.size + 1
    rows = []
    for length in lengths:
        work = partial(_nights_ahead, layout, length)
        counts = run_each(work, crowds, trials=nights, chunk=chunk, seed=seed, label="nights")
        for crowd, count in zip(crowds, counts, strict=True):
            ahead = proportion(count, nights, seed, "nights")
            rows.append({"players": crowd, "rounds": length, "ahead": ahead})
    return sampled(rows, main="ahead")


def _layout(rules: odds.Rules, bets: str | Iterable[str]) -> _Layout:
    places = sorted(list(rules.labels).index(bet) for bet in rules.named(bets))
    endings = rules.settlements().map(lambda end: tuple(end.payouts[bet].gain for bet in places))
    in_order = sorted(endings)
    units_in_a_chip = math.lcm(*(gain.denominator for gains in endings for gain in gains))
    return _Layout(
        chances=np.array([endings[gains] / endings.total for gains in in_order]),
        gains=np.array([[int(g * units_in_a_chip) for g in gains] for gains in in_order], object),
    )


def _nights_ahead(layout: _Layout, rounds: int, state: State, nights: int, players: int) -> int:
    """How many of so many nights end with the house ahead.

    The order of the rounds does not matter. So draw how many of them end in each way, and then how
    the chips staked on those rounds fell among the bets.
    """
    random = np.random.default_rng(state)
    bets = layout.gains.shape[1]
    endings = random.multinomial(rounds, layout.chances, nights)  # [night, ending]
    chips = random.multinomial(endings * players, [1 / bets] * bets)  # [night, ending, bet]
    players_gain = chips.reshape(nights, -1).astype(object) @ layout.gains.ravel()
    return int(np.count_nonzero(players_gain < 0))
