"""Bao 寶: two cards each, and every player settles with the banker."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, lru_cache, partial
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cardlab import results, runs, shuffles
from cardlab.cards import Card, Cards, deck, hand
from cardlab.checks import choice, whole, wholes
from cardlab.draws import State, kernel
from cardlab.showdown import Showdown
from cardlab.shuffles import Ints, Shuffle, lift, mix, perform

POINTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
PAIR = len(POINTS)
PAID = ("aces", "court_pair", "low_pair", *reversed(POINTS))
ZERO_BEATS = {"nothing": -1, "zero": 0, "points": 9}  # the best hand that a banker's 0 beats
MOST_PLAYERS, MOST_PAY = 26, 1_000


def rank(cards: Iterable[Card]) -> tuple[int, ...]:
    """A pair beats any points, which are the last digit of the sum, the ace counting 1.

    >>> rank(hand("Ks 6h")), rank(hand("2s 2h"))
    ((9,), (10, 2))
    """
    first, second = (card.rank for card in cards)
    if first == second:
        return (PAIR, first)
    return (sum(1 if value == 14 else value for value in (first, second)) % 10,)


@cache
def game() -> Showdown:
    """The order of hands. The banker's zero and the pay table belong to `Rules`."""
    chinese = zip(POINTS, "零一二三四五六七八九", strict=True)
    labels = {name: f"{name.title()} {digit}點" for name, digit in chinese} | {"pair": "Pair 寶"}
    return Showdown(deck=deck(), hand_size=2, rank=rank, categories=list(labels), labels=labels)


@dataclass(frozen=True)
class Rules:
    """The chips that each winning hand collects, and what a banker with 0 points beats."""

    aces: int = 10
    court_pair: int = 6
    low_pair: int = 5
    nine: int = 4
    eight: int = 3
    seven: int = 2
    six: int = 1
    five: int = 1
    four: int = 1
    three: int = 1
    two: int = 1
    one: int = 1
    zero: int = 1
    zero_beats: str = "zero"

    def __post_init__(self) -> None:
        for name in PAID:
            object.__setattr__(self, name, whole(name, getattr(self, name), 1, MOST_PAY))
        object.__setattr__(self, "zero_beats", choice("zero_beats", self.zero_beats, ZERO_BEATS))

    def gain(self, banker: tuple[int, ...], player: tuple[int, ...]) -> int:
        """The banker's gain from one player, given the `rank` of each hand."""
        if banker == (0,) and player[0] <= ZERO_BEATS[self.zero_beats]:
            return self.zero
        best = max(banker, player)
        if best[0] == PAIR:
            pay = self.aces if best[1] == 14 else self.court_pair if best[1] > 10 else self.low_pair
        else:
            pay = getattr(self, POINTS[best[0]])
        return pay * ((banker > player) - (banker < player))


STATED, PUBLISHED = Rules(), Rules(zero_beats="points")
PRESETS = {"stated": STATED, "published": PUBLISHED}


def rules(preset: Rules | str = STATED, /, **changes: Any) -> Rules:
    """House rules: a preset, then changes such as `eight=2`."""
    base = preset if isinstance(preset, Rules) else PRESETS[choice("rules", preset, PRESETS)]
    return replace(
        base, **{choice("a house rule", key, vars(base)): changes[key] for key in changes}
    )


_checked = rules  # for the functions below, whose argument has the same name


def settle(banker: Cards, player: Cards, rules: Rules | str = STATED) -> int:
    """The banker's gain from one player.

    >>> settle("4s 6h", "Ks 6d"), settle("4s 6h", "Ks 6d", PUBLISHED)
    (-4, 1)
    """
    hand([banker, player])  # refuses a card that is in both
    return _checked(rules).gain(game().rank(banker), game().rank(player))


@lru_cache(maxsize=32)
def _tables(rules: Rules) -> tuple[Ints, Ints]:
    """The strength of any two cards, and the banker's gain for any two strengths."""
    ranks = [[rank([first, second]) for first in deck()] for second in deck()]
    order = sorted({each for row in ranks for each in row})
    gains = [[rules.gain(banker, player) for player in order] for banker in order]
    return np.array([[order.index(each) for each in row] for row in ranks]), np.array(gains)


def _deals(rules: Rules) -> tuple[Ints, Ints, Ints]:
    """The cards in each hand; and for any two hands, whether they can meet and the gain if so."""
    strength, gains = _tables(rules)
    first, second = np.triu_indices(52, 1)
    holds, hands = np.eye(52)[first] + np.eye(52)[second], strength[first, second]
    apart = holds @ holds.T == 0
    return holds, apart, gains[hands][:, hands] * apart


@dataclass(frozen=True)
class Distribution:
    """The number of equally likely ways to reach each net result, in chips."""

    ways: dict[int, int] = field(repr=False)

    def average(self, value: Callable[[int], int]) -> Fraction:
        """The exact mean of `value(net)`; for a test such as `net < 0`, that is its chance."""
        total = sum(value(net) * ways for net, ways in self.ways.items())
        return Fraction(total, sum(self.ways.values()))

    @property
    def ahead(self) -> Fraction:
        return self.average(lambda net: net >= 0)


def settlement(rules: Rules | str = STATED) -> Distribution:
    """The banker's gain from one player in one round, over every deal."""
    _, apart, gains = _deals(_checked(rules))
    nets, ways = np.unique(gains[apart], return_counts=True)
    return Distribution(dict(zip(nets.tolist(), ways.tolist(), strict=True)))


def edge(rules: Rules | str = STATED) -> Fraction:
    """The banker's mean gain per opponent per round.

    >>> edge(STATED)
    Fraction(1896, 270725)
    """
    return _moments(_checked(rules))[0]


@lru_cache(maxsize=32)
def _moments(rules: Rules) -> tuple[Fraction, Fraction, Fraction]:
    """The mean and variance of one settlement, and the covariance of two in the same round."""
    holds, apart, gains = _deals(rules)
    deals, squares = int(apart.sum()), int((gains**2).sum())
    # Every two opponents, less those who share a card; a hand shares two with itself.
    sharing = int(((gains @ holds).astype(np.int64) ** 2).sum()) - squares
    products = int((gains.sum(axis=1) ** 2).sum()) - sharing
    mean = Fraction(int(gains.sum()), deals)
    together = Fraction(products, deals * math.comb(48, 2))
    return mean, Fraction(squares, deals) - mean**2, together - mean**2


class Moments(NamedTuple):
    mean: Fraction
    variance: Fraction

    @property
    def normal_ahead(self) -> float:
        """The normal approximation to the chance of a net of at least 0."""
        return NormalDist().cdf((self.mean + 0.5) / math.sqrt(self.variance))


def moments(players: int = 2, rounds: int = 1, rules: Rules | str = STATED) -> Moments:
    """The exact mean and variance of the banker's net, with a fair shuffle before each round."""
    others = whole("players", players, 2, MOST_PLAYERS) - 1
    mean, variance, covariance = _moments(_checked(rules))
    count = whole("rounds", rounds, 1, 10**12) * others
    return Moments(count * mean, count * (variance + (others - 1) * covariance))


def match(rounds: int, rules: Rules | str = STATED) -> Distribution:
    """The banker's net over a two-player match with fair shuffles.

    Convolving the rounds raises a polynomial to a power, here by J. C. P. Miller's recurrence.
    """
    (least, first), *rest = settlement(rules).ways.items()
    span = rest[-1][0] - least
    rounds = whole("rounds", rounds, 1, min(1_000, 40_000 // span))
    terms, ways = [(net - least, count) for net, count in rest], [first**rounds]
    for k in range(1, span * rounds + 1):
        total = sum(((rounds + 1) * j - k) * count * ways[k - j] for j, count in terms if j <= k)
        ways.append(total // (k * first))
    return Distribution({net: count for net, count in enumerate(ways, least * rounds) if count})


@kernel
def _play(
    strength: Ints, gains: Ints, steps: Ints, players: int, stops: Ints, count: int, state: State
) -> Ints:
    """The net so far, and the deepest loss so far, at each stop of each match."""
    found = np.empty((len(stops), 2, count), np.int64)
    cards, spare, dealt = np.arange(52).astype(np.uint8), np.empty(52, np.uint8), 2 * players
    for game in range(count):
        mix(cards, 52, state)
        net = deepest = played = 0
        for stop, rounds in enumerate(stops):
            for _ in range(rounds - played):
                perform(steps, cards, spare, state)
                banker = strength[cards[0], cards[players]]
                for seat in range(1, players):
                    net += gains[banker, strength[cards[seat], cards[seat + players]]]
                deepest = max(deepest, -net)
                mix(cards, dealt, state)
                lift(cards, spare, dealt, 52 - dealt)
            found[stop, 0, game], found[stop, 1, game], played = net, deepest, rounds
    return found


def _chunk(
    tables: tuple[Ints, Ints, Ints], stops: Ints, state: State, count: int, players: int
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
    ahead = results.proportion(sum(nets[net] for net in nets if net >= 0), trials, seed)
    mean = results.mean(total, squares, trials, seed)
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
    shuffle: Shuffle | str = shuffles.table,
    risk: float = 0.01,
) -> pd.DataFrame:
    """Play matches with one deck carried from round to round. Longer matches extend shorter ones.

    `worst` is the largest final loss and `deepest` the largest at any time. `bankroll` covers the
    deepest point of all but a share `risk` of matches. `_low` and `_high` bound 95% intervals.
    """
    matches, seed = runs.checked("matches", matches, seed)
    sizes, steps = wholes("players", players, 2, MOST_PLAYERS), shuffles.model(shuffle).steps
    stops = sorted(wholes("rounds", rounds, 1, 10**6 // max(1, len(steps))))
    whole("the number of match lengths", len(stops), 1, 1_000)
    if not isinstance(risk, float) or not 1e-6 <= risk < 1:
        raise ValueError(f"risk must be a chance from 0.000001 to below 1, not {risk!r}")
    tables = *_tables(_checked(rules)), np.array(steps, np.int64)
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
