"""Sampled numbers with their 95% intervals, and the odds of a hand."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from typing import SupportsFloat


@dataclass(frozen=True)
class Estimate:
    """A sampled value, its 95% interval, and the trials and seed that give it again.

    It never prints without its interval, which is rounded outwards.

    >>> f"{proportion(0, 1000, seed=1):.1%}"
    '0.0% (0.0% to 0.4%)'
    """

    value: float
    low: float
    high: float
    trials: int
    seed: int
    spec: str = ".2%"

    def __float__(self) -> float:
        return self.value

    def covers(self, truth: SupportsFloat) -> bool:
        return self.low <= float(truth) <= self.high

    def interval(self, spec: str = "") -> str:
        spec, low, high = spec or self.spec, self.low, self.high
        if (places := re.search(r"\.(\d+)([f%])", spec)) and math.isfinite(high - low):
            scale = 10 ** (int(places[1]) + 2 * (places[2] == "%"))
            low, high = math.floor(low * scale) / scale, math.ceil(high * scale) / scale
        return f"{low:{spec}} to {high:{spec}}"

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec or self.spec}} ({self.interval(spec)})"

    def __repr__(self) -> str:
        return (
            f"{self.value:{self.spec}} (95% interval {self.interval()}; "
            f"{self.trials:,} trials, seed {self.seed})"
        )


def percent(chance: SupportsFloat, places: int = 2) -> str:
    """A chance as a percentage, with its interval if it was sampled.

    >>> percent(Fraction(1, 3))
    '33.33%'
    """
    return format(chance if isinstance(chance, Estimate) else float(chance), f".{places}%")


@dataclass(frozen=True)
class Odds:
    """The chances of winning alone, tying for best and losing, and the mean share of the pot."""

    win: Fraction | Estimate
    tie: Fraction | Estimate
    lose: Fraction | Estimate
    share: Fraction | Estimate

    @property
    def exact(self) -> bool:
        return isinstance(self.win, Fraction)

    @property
    def method(self) -> str:
        if isinstance(self.win, Estimate):
            return f"sampled, with 95% intervals: {self.win.trials:,} deals, seed {self.win.seed}"
        return "counted exactly"

    def __repr__(self) -> str:
        chances = ", ".join(f"{name} {percent(chance)}" for name, chance in vars(self).items())
        return f"{chances}; {self.method}"


def proportion(hits: int, trials: int, seed: int) -> Estimate:
    """The share of independent trials that were hits, with the Clopper-Pearson interval."""
    return rate(hits / trials, 0, trials, trials, seed)


def rate(value: float, variance: float, chances: int, trials: int, seed: int) -> Estimate:
    """A rate between 0 and 1 over `chances` that may depend on one another.

    The interval is Clopper-Pearson's for as many independent trials as would give the same
    `variance` (Korn and Graubard, 1998). With no variance to go by, as at 0 wins, `chances` is
    that number.
    """
    from scipy.special import betaincinv  # a fifth of the package's import time

    size = value * (1 - value) / variance if variance else chances
    hits = value * size
    low = betaincinv(hits, size - hits + 1, 0.025) if value > 0 else 0
    high = betaincinv(hits + 1, size - hits, 0.975) if value < 1 else 1
    return Estimate(value, float(low), float(high), trials, seed)


def ratio_variance(x: int, y: int, xx: int, xy: int, yy: int, batches: int) -> float:
    """The variance of sum(x) / sum(y), from sums and sums of products over independent batches."""
    if batches < 2:
        return 0
    return (xx * y * y - 2 * xy * x * y + yy * x * x) * batches / (y**4 * (batches - 1))


def ratio(x: int, y: int, xx: int, xy: int, yy: int, batches: int, seed: int) -> Estimate:
    """sum(x) / sum(y), such as chips per round over whole shoes, with Student's interval."""
    from scipy.special import stdtrit

    spread = math.sqrt(ratio_variance(x, y, xx, xy, yy, batches))
    reach = float(stdtrit(batches - 1, 0.975)) * spread if batches > 1 else math.inf
    return Estimate(x / y, x / y - reach, x / y + reach, y, seed, spec=",.4f")


def mean(total: int, squares: int, trials: int, seed: int) -> Estimate:
    """The mean of independent trials, from their sum and sum of squares.

    >>> f"{mean(1 + 2 + 3, 1 + 4 + 9, trials=3, seed=1):.1f}"
    '2.0 (-0.5 to 4.5)'
    """
    return ratio(total, trials, squares, total, trials, trials, seed)
