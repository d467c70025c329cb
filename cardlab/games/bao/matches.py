"""Simulated matches, with one deck carried from round to round."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from cardlab import estimates, frames
from cardlab._engine import runs
from cardlab._engine.draws import State, branch, mix
from cardlab._engine.kernels import Array, inner, kernel
from cardlab._input.numbers import share, whole, wholes
from cardlab.distributions import Distribution
from cardlab.estimates import Estimate, Sums
from cardlab.games.bao.settling import CARDS, MOST_PLAYERS, STATED, Rules, checked, strengths
from cardlab.shuffles.models import Shuffle, model, table
from cardlab.shuffles.steps import lift, perform
from cardlab.stakes.nights import Nights, loss_within

MOST_STEPS = 10**6  # of shuffling in one match, which Ctrl-C cannot interrupt
MOST_LENGTHS = 1_000  # of matches in one call, each of which keeps a tally
STEPS_A_CHUNK = 500_000  # about 50 ms
RISKS = 0.000001, 0.999999  # the least and the most
UNIT = "matches"


def simulate(
    players: int | Iterable[int] = range(3, 11),
    rounds: int | Iterable[int] = range(60, 600, 60),
    matches: int = 10_000,
    rules: Rules | str = STATED,
    seed: int = 1,
    shuffle: Shuffle | str = table,
    risk: float = 0.01,
) -> pd.DataFrame:
    """Play so many `matches` under `rules`, with one deck carried from round to round.

    The frame has a row for each number of `players`, the banker included, and of `rounds`. Longer
    matches extend shorter ones. `shuffle` comes before each round, and `seed` repeats the run.

    `ahead` is the share of matches that the banker ends ahead or level. `mean` and `sd` are of the
    banker's net. `loss_95` and `loss_99` are final losses that 95% and 99% stay within, `worst` is
    the largest, and `deepest` the largest at any time. `bankroll` covers the deepest point in all
    but a share `risk` of matches. Columns ending in `_low` and `_high` bound 95% intervals.
    """
    matches, seed = runs.checked("matches", matches, seed)
    sizes = wholes("players", players, 2, MOST_PLAYERS)
    steps = model(shuffle).steps
    steps_a_round = max(1, len(steps))
    lengths = sorted(wholes("rounds", rounds, 1, MOST_STEPS // steps_a_round))
    whole("the number of match lengths", len(lengths), 1, MOST_LENGTHS)
    ruin = share("risk", risk, *RISKS)
    gains = checked(rules).gains()
    play = partial(_play, strengths(), gains, np.array(steps, np.int64), np.array(lengths))
    steps_a_match = lengths[-1] * steps_a_round + 2 * len(lengths)  # a length takes two steps' time
    found = runs.run_each(
        partial(_tallies, play),
        sizes,
        trials=matches,
        chunk=STEPS_A_CHUNK // steps_a_match + 1,
        seed=seed,
        label=UNIT,
        merge=lambda totals, more: list(map(Nights.add, totals, more)),
        numbered=True,
    )
    rows = []
    for size, tallies in zip(sizes, found, strict=True):
        swing = (size - 1) * int(gains.max())
        for length, tally in zip(lengths, tallies, strict=True):
            figures = _figures(tally, length, swing, ruin, seed)
            rows.append({"players": size, "rounds": length} | figures)
    return frames.sampled(rows)


def _figures(
    matches: Nights, rounds: int, swing: int, risk: Fraction, seed: int
) -> dict[str, object]:
    """One row of `simulate`. `swing` is the most that one round can win or lose."""
    nets = Distribution(matches.ends)
    losses = nets.map(lambda net: max(0, -net))
    return {
        "ahead": matches.ahead(seed, UNIT, or_level=True),
        "mean": _mean(nets, rounds, swing, seed),
        "sd": _sd(nets, seed),
        "worst": max(losses),
        "loss_95": loss_within(losses, Fraction(95, 100), seed, UNIT),
        "loss_99": loss_within(losses, Fraction(99, 100), seed, UNIT),
        "deepest": max(matches.depths),
        "bankroll": matches.bankroll(risk, seed, UNIT),
    }


def _mean(nets: Distribution, rounds: int, swing: int, seed: int) -> Estimate:
    """The mean net. Its interval is widened for a rare round, of up to `swing`, that never came."""
    total = sum(net * count for net, count in nets.items())
    sums = Sums(
        total=total,
        size=nets.total * rounds,
        total_squares=sum(net**2 * count for net, count in nets.items()),
        products=total * rounds,
        size_squares=nets.total * rounds**2,
        batches=nets.total,
    )
    a_round = estimates.ratio(sums, nets.total, seed, (-swing, swing), UNIT)
    low, high = a_round.low * rounds, a_round.high * rounds
    return replace(a_round, value=total / nets.total, low=low, high=high, spec=",.2f")


def _sd(nets: Distribution, seed: int) -> Estimate:
    """A variance is the mean of the squared deviations, and has a mean's interval."""
    matches = nets.total
    total = sum(net * count for net, count in nets.items())
    # Each deviation is multiplied by `matches`, since integers are much quicker than Fractions.
    deviations = {net * matches - total: count for net, count in nets.items()}
    scale = Fraction(1, matches * max(1, matches - 1))  # undoes that, with Bessel's correction
    squares = scale * sum(gap**2 * count for gap, count in deviations.items())
    fourths = scale**2 * sum(gap**4 * count for gap, count in deviations.items())
    variance = estimates.mean(squares, fourths, matches, seed)
    low, high = math.sqrt(max(0, variance.low)), math.sqrt(variance.high)
    return Estimate(math.sqrt(variance.value), low, high, matches, seed, ",.1f", UNIT)


def _tallies(play: Callable[..., Any], key: State, matches: range, players: int) -> list[Nights]:
    nets, depths = play(players, key, matches.start, len(matches))
    return list(map(Nights.of, nets, depths))


@kernel
def _play(
    strengths: Array,  # of the hand that any two cards make
    gains: Array,  # the banker's, by the banker's strength and the player's
    steps: Array,  # of the shuffle before each round
    lengths: Array,  # of the matches to report, in rounds, shortest first
    players: int,
    key: State,
    first: int,
    count: int,
) -> tuple[Array, Array]:
    """The banker's net and deepest loss so far, by length (rows) and match (columns).

    Each match starts from a new deck and a generator of its own. So its rounds are the same
    however long it lasts, and whichever other matches are played beside it.
    """
    nets = np.empty((len(lengths), count), np.int64)
    depths = np.empty_like(nets)
    spare = np.empty(CARDS, np.uint8)
    state = np.empty_like(key)
    for match in range(count):
        branch(key, first + match, state)
        deck = np.arange(CARDS, dtype=np.uint8)
        mix(state, deck, CARDS, CARDS)
        net = deepest = played = 0
        for row, length in enumerate(lengths):
            for _ in range(played, length):
                perform(steps, deck, spare, state)
                net += _settle(strengths, gains, deck, players)
                deepest = max(deepest, -net)
                _gather(deck, spare, 2 * players, state)
            played = length
            nets[row, match] = net
            depths[row, match] = deepest
    return nets, depths


@inner
def _settle(strengths: Array, gains: Array, deck: Array, players: int) -> int:
    """The banker's gain from the whole table. Cards go round one at a time, the banker's first."""
    banker = strengths[deck[0], deck[players]]
    gain = 0
    for seat in range(1, players):
        gain += gains[banker, strengths[deck[seat], deck[seat + players]]]
    return gain


@inner
def _gather(deck: Array, spare: Array, dealt: int, state: State) -> None:
    """Mix the cards that were dealt, and put them under the rest."""
    mix(state, deck, dealt, dealt)
    lift(deck, spare, dealt, CARDS - dealt)
