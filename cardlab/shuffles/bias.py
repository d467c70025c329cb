"""Whether a shuffle, a reader's own included, makes some orders likelier than others."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab._input.numbers import share, whole, whole_seed
from cardlab.shuffles.models import MOST_CARDS, Shuffle, model
from cardlab.shuffles.traces import MOST_WATCHED, clues, positions

TOP_CARDS = 5  # their 120 orders each come often enough for a chi-square test in 2,000 trials


@dataclass(frozen=True)
class Fairness:
    """The result of `check`: each test's p-value, from so many `trials`.

    A fair shuffle fails with a chance of at most `alpha`.
    """

    p_values: dict[str, float]
    alpha: float
    trials: int
    seed: int | None  # a function draws its own random numbers, and so has none

    @property
    def failed(self) -> list[str]:
        """The names of the tests that found a bias, after a Bonferroni correction."""
        each_test = self.alpha / len(self.p_values)
        return [test for test, p_value in self.p_values.items() if p_value < each_test]

    @property
    def passed(self) -> bool:
        """Whether no test found a bias. That does not prove the shuffle fair."""
        return not self.failed

    def __repr__(self) -> str:
        verdict = "no bias found" if self.passed else f"biased: {', '.join(self.failed)}"
        return f"{verdict} (false alarms at most {self.alpha * 100:g}%)"


def check(
    shuffle: Shuffle | str | Callable[[list[int]], Any],
    cards: int = 52,
    trials: int = 20_000,
    alpha: float = 0.01,
    seed: int = 1,
) -> Fairness:
    """Test `shuffle` for bias on so many `trials` of so many `cards`, and return a Fairness.

    `shuffle` is a model, or a function that shuffles a list in place or returns a shuffled copy. A
    fair one fails with a chance of at most `alpha`. `seed` applies only to a model.
    """
    cards = whole("cards", cards, 2, MOST_CARDS)
    trials = whole("trials", trials, max(2_000, 10 * cards), MOST_WATCHED // cards)
    alpha = float(share("alpha", alpha, 0.001, 0.5))
    seed = whole_seed(seed)
    if callable(shuffle) and not isinstance(shuffle, Shuffle):
        return Fairness(_p_values(_watch(shuffle, cards, trials)), alpha, trials, seed=None)
    orders = model(shuffle).orders(trials, cards, seed)
    return Fairness(_p_values(orders), alpha, trials, seed)


def _p_values(orders: Array) -> dict[str, float]:
    """For each test, the chance that fair shuffles would look at least so uneven."""
    from scipy.stats import chi2, chisquare  # slow to import

    cards = orders.shape[1]
    found = clues(orders)
    pearson = chisquare(positions(orders), axis=None).statistic
    landings = pearson * (cards - 1) / cards  # since no two cards can land in one place
    rising = _z_score(found["rising sequences"], mean=(cards + 1) / 2, variance=(cards + 1) / 12)
    kept = _z_score(found["neighbours"], mean=1 - 1 / cards, variance=1 - (cards + 1) / cards**2)
    return {
        "positions": float(chi2.sf(landings, df=(cards - 1) ** 2)),
        "top cards": float(chisquare(_top_patterns(orders)).pvalue),
        "rising sequences": float(chi2.sf(rising**2, df=1)),
        "neighbours": float(chi2.sf(kept**2, df=1)),
    }


def _top_patterns(orders: Array) -> Array:
    """How often the top cards came in each of their possible orders, relative to one another."""
    top = min(orders.shape[1], TOP_CARDS)
    _, counts = np.unique(orders[:, :top].argsort(), axis=0, return_counts=True)
    never_seen = math.factorial(top) - len(counts)
    return np.pad(counts, (0, never_seen))


def _z_score(values: Any, mean: float, variance: float) -> float:
    return float(values.mean() - mean) / math.sqrt(variance / len(values))


def _watch(shuffle: Callable[[list[int]], Any], cards: int, trials: int) -> Array:
    """The orders that a reader's function gives when it is called again and again, in order."""
    orders = np.empty((trials, cards), np.int16)
    every_card = set(range(cards))
    with progress("shuffles", trials, orders) as bar:
        for order in bar:
            deck = list(range(cards))
            returned = shuffle(deck)
            result = deck if returned is None else returned
            all_there = isinstance(result, Collection) and set(result) == every_card
            if not all_there or len(result) != cards:
                raise ValueError(f"a shuffle must keep each card once, but gave {result!r:.60}")
            order[:] = list(result)
    return orders
