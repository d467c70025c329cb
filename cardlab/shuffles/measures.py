"""How much order a shuffle leaves behind."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from cardlab.checks import whole, whole_seed, wholes
from cardlab.estimates import proportion
from cardlab.kernels import Array
from cardlab.progress import progress
from cardlab.shuffles.models import MOST_CARDS, MOST_STEPS, Shuffle, fair, model


def rising_counts(cards: int = 52) -> list[int]:
    """How many orders of a deck have 1, 2, 3… rising sequences: the Eulerian numbers.

    >>> rising_counts(4)
    [1, 11, 11, 1]
    """
    row = [1]
    for size in range(2, whole("cards", cards, 1, MOST_CARDS) + 1):
        pairs = enumerate(zip([*row, 0], [0, *row], strict=True))
        row = [(k + 1) * same + (size - k) * fewer for k, (same, fewer) in pairs]
    return row


def riffle_distance(cards: int = 52, riffles: int = 7) -> Fraction:
    """Total variation distance from a fair shuffle, by Bayer and Diaconis's formula.

    >>> riffle_distance(cards=3, riffles=1)
    Fraction(1, 3)
    """
    counts = rising_counts(cards)
    cards, piles = len(counts), 2 ** whole("riffles", riffles, 0, 100)
    orders, outcomes = math.factorial(cards), piles**cards
    ways, gap = math.comb(piles + cards - 1, cards), 0
    for rising, count in enumerate(counts, start=1):  # ways is C(piles + cards - rising, cards)
        gap += count * abs(ways * orders - outcomes)
        ways = ways * (piles - rising) // (piles + cards - rising)
    return Fraction(gap, 2 * orders * outcomes)


def positions(orders: Array) -> Array:
    """How often the card from each place (rows) went to each place (columns)."""
    return np.transpose([np.bincount(place, minlength=orders.shape[1]) for place in orders.T])


def clues(orders: Array) -> pd.DataFrame:
    """Four traces of the old order in each shuffled deck."""
    places = orders.argsort(axis=1, kind="stable")
    gaps = np.diff(places)  # from each card to the one that used to follow it
    traces = {
        "rising sequences": 1 + (gaps < 0).sum(axis=1),
        "neighbours": (gaps == 1).sum(axis=1),
        "equal gaps": (np.diff(gaps) == 0).sum(axis=1),
        "travel": abs(places - np.arange(orders.shape[1])).sum(axis=1),
    }
    return pd.DataFrame(traces)


def distance_bound(
    shuffle: Shuffle | str, times: object = 1, cards: int = 52, decks: int = 20_000, seed: int = 1
) -> pd.DataFrame:
    """A sampled lower bound on the distance from a fair shuffle, for each number of `times`.

    Half the decks choose the clue and threshold that best tell the two shuffles apart. The other
    half measure how well they do, so that choosing the best cannot flatter the answer.
    """
    cards, seed = whole("cards", cards, 2, MOST_CARDS), whole_seed(seed)
    half = whole("decks", decks, 100, 10**7 // cards) // 2
    repeated = {count: model(shuffle) * count for count in wholes("times", times, 0, MOST_STEPS)}

    def at_most(shuffle: Shuffle, seed: int) -> Array:
        """For each half, how many decks are at or below each threshold of each clue."""
        traces = clues(shuffle.orders(2 * half, cards, seed)).to_numpy().T.reshape(-1, 2, half)
        return np.hstack([[np.bincount(t, None, cards**2).cumsum() for t in ts] for ts in traces])

    rows, baseline = [], at_most(fair, seed ^ 1)  # another seed, so independent
    with progress("shuffles", len(repeated)) as bar:
        for count in repeated:
            ours = at_most(repeated[count], seed)
            best = abs(ours[0] - baseline[0]).argmax()
            pair = sorted([ours[:, best], baseline[:, best]], key=lambda halves: halves[0])
            less, more = (proportion(halves[1], half, seed) for halves in pair)
            gap = more.value - less.value  # with Newcombe's interval for a difference
            low = gap - math.hypot(more.value - more.low, less.high - less.value)
            high = gap + math.hypot(more.high - more.value, less.value - less.low)
            rows.append([count, *np.clip([gap, low, high], 0, 1)])
            bar.update()
    frame = pd.DataFrame(rows, columns=["times", "distance", "low", "high"])
    frame.attrs.update(trials=2 * half, seed=seed)
    return frame


@dataclass(frozen=True)
class Fairness:
    """Each test's p-value. A fair shuffle fails with a chance of at most `alpha`."""

    p_values: dict[str, float]
    alpha: float

    @property
    def failed(self) -> list[str]:
        return [test for test, p in self.p_values.items() if p < self.alpha / len(self.p_values)]

    @property
    def passed(self) -> bool:
        return not self.failed

    def __repr__(self) -> str:
        verdict = "no bias found" if self.passed else f"biased: {', '.join(self.failed)}"
        return f"{verdict} (false alarms at most {self.alpha * 100:g}%)"


def check(
    shuffle: Shuffle | Callable[[list[int]], Any],
    cards: int = 52,
    trials: int = 20_000,
    alpha: float = 0.01,
    seed: int = 1,
) -> Fairness:
    """Test a model, or a function that shuffles a list in place or returns a shuffled copy."""
    from scipy.special import chdtrc

    n = whole("cards", cards, 2, MOST_CARDS)
    trials = whole("trials", trials, max(2_000, 10 * n), 10**7 // n)
    if not isinstance(alpha, Real) or not 0.001 <= alpha <= 0.5:
        raise ValueError(f"alpha must be a chance from 0.001 to 0.5, not {alpha!r}")
    if callable(shuffle) and not isinstance(shuffle, Shuffle):
        orders = _watch(shuffle, n, trials)
    else:
        orders = model(shuffle).orders(trials, n, seed)

    def evenness(counts: Array) -> float:
        return float(counts.size * counts.var() / counts.mean())  # Pearson's chi-square

    top, means = min(n, 5), clues(orders).mean()
    patterns = np.unique(orders[:, :top].argsort() @ top ** np.arange(top), return_counts=True)[1]
    patterns = np.pad(patterns, (0, math.factorial(top) - len(patterns)))
    rising, neighbours = means["rising sequences"] - (n + 1) / 2, means["neighbours"] - (n - 1) / n
    tests = {  # degrees of freedom and chi-square; for a mean, that is its z-score squared
        "positions": ((n - 1) ** 2, evenness(positions(orders)) * (n - 1) / n),
        "top cards": (len(patterns) - 1, evenness(patterns)),
        "rising sequences": (1, trials * rising**2 * 12 / (n + 1)),
        "neighbours": (1, trials * neighbours**2 * n**2 / (n**2 - n - 1)),
    }
    return Fairness({name: float(chdtrc(*test)) for name, test in tests.items()}, alpha)


def _watch(shuffle: Callable[[list[int]], Any], cards: int, trials: int) -> Array:
    """A reader's function runs here, since workers would each copy its generator's state."""
    orders, fresh = np.empty((trials, cards), np.int16), list(range(cards))
    with progress("shuffles", trials) as bar:
        for order in orders:
            result = shuffle(deck := fresh.copy())
            result = deck if result is None else result
            if not isinstance(result, Collection) or len(result) != cards or {*result} != {*fresh}:
                raise ValueError(f"a shuffle must keep each card once, but gave {result!r:.60}")
            order[:] = list(result)
            bar.update()
    return orders
