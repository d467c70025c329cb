"""Simulated matches, with one deck carried from round to round."""

import math
import operator
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd

from cardlab import estimates, runs
from cardlab.checks import whole, wholes
from cardlab.draws import State, mix
from cardlab.games.bao.settling import MOST_PLAYERS, STATED, Rules, checked, lookups
from cardlab.kernels import Array, kernel
from cardlab.shuffles.models import Shuffle, lift, model, perform, table


@kernel
def _play(
    strength: Array,
    gains: Array,
    steps: Array,
    players: int,
    stops: Array,
    count: int,
    state: State,
) -> Array:
    """The net so far, and the deepest loss so far, at each stop of each match."""
    found = np.empty((len(stops), 2, count), np.int64)
    cards, spare, dealt = np.arange(52).astype(np.uint8), np.empty(52, np.uint8), 2 * players
    for game in range(count):
        mix(state, cards, 52, 52)
        net = deepest = played = 0
        for stop, rounds in enumerate(stops):
            for _ in range(rounds - played):
                perform(steps, cards, spare, state)
                banker = strength[cards[0], cards[players]]
                for seat in range(1, players):
                    net += gains[banker, strength[cards[seat], cards[seat + players]]]
                deepest = max(deepest, -net)
                mix(state, cards, dealt, dealt)
                lift(cards, spare, dealt, 52 - dealt)
            found[stop, 0, game], found[stop, 1, game], played = net, deepest, rounds
    return found


def _chunk(
    tables: tuple[Array, Array, Array], stops: Array, state: State, count: int, players: int
) -> list[Counter[int]]:
    found = _play(*tables, players, stops, count, state)
    return [Counter(row) for row in found.reshape(-1, count).tolist()]


def _quantile(name: str, tally: Counter[int], share: float) -> dict[str, float]:
    """The loss that `share` of matches stay within, and the order statistics that bracket it."""
    from scipy.stats import binom

    values, trials = sorted(tally), tally.total()
    low, high = binom.interval(0.95, trials, share)
    places = [math.ceil(trials * Fraction(share).limit_denominator()), low, high + 1]
    found = np.searchsorted(np.cumsum([0, *(tally[value] for value in values)]), places)
    losses = [max(0, [0, *values, math.inf][place]) for place in found]
    return dict(zip([name, f"{name}_low", f"{name}_high"], losses, strict=True))


def _summary(nets: Counter[int], depths: Counter[int], risk: float, seed: int) -> dict[str, float]:
    trials, losses = nets.total(), Counter({-net: count for net, count in nets.items()})
    total, squares = (sum(net**power * count for net, count in nets.items()) for power in (1, 2))
    ahead = estimates.proportion(sum(nets[net] for net in nets if net >= 0), trials, seed)
    mean = estimates.mean(total, squares, trials, seed)
    return {
        **{"ahead": ahead.value, "ahead_low": ahead.low, "ahead_high": ahead.high},
        **{"mean": mean.value, "mean_low": mean.low, "mean_high": mean.high},
        "sd": math.sqrt((trials * squares - total**2) / (trials * max(1, trials - 1))),
        "worst": max(0, *losses),
        **_quantile("loss_95", losses, 0.95),
        **_quantile("loss_99", losses, 0.99),
        "deepest": max(depths),
        **_quantile("bankroll", depths, 1 - risk),
    }


def simulate(
    players: int | Iterable[int] = range(3, 11),
    rounds: int | Iterable[int] = range(60, 600, 60),
    matches: int = 10_000,
    rules: Rules | str = STATED,
    seed: int = 1,
    shuffle: Shuffle | str = table,
    risk: float = 0.01,
) -> pd.DataFrame:
    """Play matches with one deck carried from round to round. Longer matches extend shorter ones.

    `worst` is the largest final loss and `deepest` the largest at any time. `bankroll` covers the
    deepest point of all but a share `risk` of matches. `_low` and `_high` bound 95% intervals.
    """
    matches, seed = runs.checked("matches", matches, seed)
    sizes, steps = wholes("players", players, 2, MOST_PLAYERS), model(shuffle).steps
    stops = sorted(wholes("rounds", rounds, 1, 10**6 // max(1, len(steps))))
    whole("the number of match lengths", len(stops), 1, 1_000)
    if not isinstance(risk, float) or not 1e-6 <= risk < 1:
        raise ValueError(f"risk must be a chance from 0.000001 to below 1, not {risk!r}")
    tables = *lookups(checked(rules)), np.array(steps, np.int64)
    tallies = runs.run_each(
        partial(_chunk, tables, np.array(stops)),
        sizes,
        trials=matches,
        chunk=500_000 // (stops[-1] * max(1, len(steps)) + 2 * len(stops)) + 1,
        seed=seed,
        label="matches",
        merge=lambda totals, more: list(map(operator.iadd, totals, more)),
    )
    frame = pd.DataFrame(
        {"players": size, "rounds": stop} | _summary(nets, depths, risk, seed)
        for size, tally in zip(sizes, tallies, strict=True)
        for stop, nets, depths in zip(stops, tally[::2], tally[1::2], strict=True)
    )
    frame.attrs.update(trials=matches, seed=seed)
    return frame
