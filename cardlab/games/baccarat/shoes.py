"""Simulation: whole shoes down to a cut card, or a fresh shoe for every round."""

import math
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from cardlab.checks import whole, wholes
from cardlab.draws import State, mix
from cardlab.estimates import Estimate, Sums, proportion, ratio
from cardlab.games.baccarat.odds import WINNERS, Rules
from cardlab.games.baccarat.rounds import HANDS, RANKS, SIDES, VALUE, play
from cardlab.kernels import Array, kernel
from cardlab.runs import MOST_TRIALS, run, run_each

Shoe: TypeAlias = tuple[Array, int, int]  # the drawing array, the decks and the depth
UNSEEN = -math.log(0.025)  # an event that never came up may still be expected this many times


def depth(rules: Rules, cut: int | None) -> int:
    """Rounds start until this many cards are out. With no cut card, only one does."""
    size = 52 * rules.settings.decks
    return 1 if cut is None else size - whole("cut", cut, 5, size - 1)


@kernel
def _deal(drawing: Array, decks: int, depth: int, state: State, shoes: int) -> tuple[Array, Array]:
    """Every round dealt, and the row at which each shoe ends."""
    cards, count = (np.arange(52 * decks) % 13).astype(np.uint8), 0
    rounds, ends = np.empty(shoes * (depth // 4 + 1), np.int32), np.empty(shoes, np.int32)
    for shoe in range(shoes):
        mix(state, cards, len(cards), depth + 5)
        top = 0
        while top < depth:
            rounds[count], top = play(drawing, cards, top)
            count += 1
        ends[shoe] = count
    return rounds[:count], ends


def _batch(shoe: Shoe, outcome: Array, scores: Array, state: State, shoes: int) -> Array:
    """The sums that `ratio` needs for each score, from one batch of whole shoes."""
    rounds, _ = _deal(*shoe, state, shoes)
    totals, y = np.bincount(outcome.take(rounds), minlength=len(scores)) @ scores, len(rounds)
    return np.array([(x, y, x * x, x * y, y * y, 1) for x in totals], object)


def simulate(rules: Rules, shoes: int = 10**5, cut: int | None = 14, seed: int = 1) -> pd.DataFrame:
    """Each bet's win rate and edge, with 95% intervals, from one chip on it in every round.

    No round starts with `cut` cards or fewer left; `cut=None` deals one round from each shoe.
    """
    shoe, gains = (rules.drawing, rules.settings.decks, depth(rules, cut)), rules.gains.to_numpy()
    scores = np.hstack([gains > 0, -gains])
    chunk = min(whole("shoes", shoes, 1, MOST_TRIALS) // 100 + 1, 6_000_000 // (shoe[2] + 5))
    work = partial(_batch, shoe, rules.outcome, scores)
    sums, rows = run(work, trials=shoes, chunk=chunk, seed=seed, label="shoes"), []
    for score, (x, y, xx, xy, yy, batches) in zip(scores.T, sums, strict=True):
        mean = ratio(Sums(x, y, xx, xy, yy, batches), shoes, seed)
        low = max(mean.low - UNSEEN * (mean.value - min(score)) / y, min(score))
        high = min(mean.high + UNSEEN * (max(score) - mean.value) / y, max(score))
        rows.append((mean.value, low, high))
    columns = ["win", "win_low", "win_high", "edge", "low", "high"]
    figures = np.hstack(np.split(np.array(rows, float), 2))
    frame = pd.DataFrame(figures, pd.Index(rules.labels, name="bet"), columns)
    frame.attrs.update(trials=y, seed=seed)
    return frame


def _log(shoe: Shoe, state: State, shoes: int) -> list[tuple[Array, Array]]:
    rounds, ends = _deal(*shoe, state, shoes)
    return [(rounds, np.diff(ends, prepend=0))]


def deal(rules: Rules, shoes: int = 1000, cut: int | None = 14, seed: int = 1) -> pd.DataFrame:
    """A row for each round of up to 25,000 shoes: the cards left before it, then its results."""
    work = partial(_log, (rules.drawing, rules.settings.decks, depth(rules, cut)))
    shoes = whole("shoes", shoes, 1, 25_000)
    parts = run(work, trials=shoes, chunk=10**4, seed=seed, label="shoes")
    rounds, lengths = map(np.concatenate, zip(*parts, strict=True))
    holds = np.array([[side.ranks.count(rank) for rank in VALUE] for side in SIDES], np.int16)
    dealt = pd.DataFrame(holds[rounds // HANDS] + holds[rounds % HANDS], columns=RANKS)
    shoe, outcomes = np.arange(len(lengths)).repeat(lengths), rules.outcome[rounds]
    left = 4 * rules.settings.decks - dealt.groupby(shoe).cumsum() + dealt
    frame = left.join(rules.gains.astype(float).take(outcomes).reset_index(drop=True))
    frame.insert(13, "winner", pd.Categorical(rules.winners, WINNERS)[outcomes])
    frame.attrs.update(trials=shoes, seed=seed)
    return frame.set_index([shoe, dealt.groupby(shoe).cumcount()]).rename_axis(["shoe", "round"])


def per_shoe(rounds: pd.DataFrame, chips: Any, per: Any = None) -> Estimate:
    """The mean of `chips` over the shoes of a `deal`, or their ratio to the sum of `per`."""
    per = rounds.groupby("shoe").cumcount() == 0 if per is None else per
    totals = pd.DataFrame({"x": chips, "y": per}, rounds.index, dtype=float).groupby("shoe").sum()
    x, y = np.frompyfunc(Fraction, 1, 1)(totals.to_numpy().T)
    if not y.sum():
        raise ValueError("per adds up to 0, so there is no ratio; deal more shoes")
    mean = ratio(Sums(x.sum(), y.sum(), x @ x, x @ y, y @ y, len(x)), len(x), rounds.attrs["seed"])
    low, high = (mean.low, mean.high) if mean.low < mean.high else (-math.inf, math.inf)
    return replace(mean, value=float(mean.value), low=low, high=high, trials=len(x))


def _nights(odds: Array, gains: Array, rounds: int, state: State, count: int, players: int) -> int:
    """How many of `count` nights end with the house ahead."""
    random, choices = np.random.default_rng(state), gains.shape[1]
    outcomes = random.multinomial(rounds, odds, count)
    chips = random.multinomial(outcomes * players, [1 / choices] * choices)
    return int((chips.reshape(count, -1).astype(object) @ gains.ravel() < 0).sum())


def house_ahead(
    rules: Rules,
    players: int | Iterable[int] = (1, 10, 100),
    rounds: int | Iterable[int] = (10, 100, 1000),
    bets: str | Iterable[str] = ("banker", "player"),
    nights: int = 10**4,
    seed: int = 1,
) -> pd.DataFrame:
    """The chance that the house ends a night ahead, dealing each round from a fresh shoe.

    All share the round, and each player puts one chip on one of `bets`, picked at random.
    """
    gains, ways = rules.gains[rules.named(bets)].to_numpy(), rules.ways()
    units = np.frompyfunc(int, 1, 1)(gains * math.lcm(*(gain.denominator for gain in gains.flat)))
    chances = pd.Series(ways / ways.sum(), dtype=float).groupby(list(units.T)).sum()
    table = chances.to_numpy(), np.array(chances.index.tolist(), object).reshape(len(chances), -1)
    sizes, chunk, rows = wholes("players", players, 1, 10**6), 200_000 // table[1].size + 1, []
    for length in wholes("rounds", rounds, 1, 10**9):
        work = partial(_nights, *table, length)
        wins = run_each(work, sizes, trials=nights, chunk=chunk, seed=seed, label="nights")
        for size, ahead in zip(sizes, (proportion(n, nights, seed) for n in wins), strict=True):
            rows.append((size, length, ahead.value, ahead.low, ahead.high))
    frame = pd.DataFrame(rows, columns=["players", "rounds", "ahead", "low", "high"])
    frame.attrs.update(trials=int(nights), seed=seed)
    return frame
