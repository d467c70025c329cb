"""Numbers that are not exact: Monte Carlo estimates with 95% intervals, and proven bounds."""

import math
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from numbers import Real
from typing import Any, Self, SupportsFloat, TypeAlias

import numpy as np

from cardlab._engine.figures import readable
from cardlab.distributions import Distribution

TAIL = 0.025  # the chance that the truth lies beyond one end of an interval
UNSEEN = -math.log(TAIL)  # a result that never came up may still be expected this many times
CHANCE = ".2%"  # the usual format of one
Exact: TypeAlias = int | Fraction
Limits: TypeAlias = tuple[SupportsFloat, SupportsFloat]


def _forward(operation: Callable[..., Any]) -> Any:
    return lambda estimate, *others: operation(estimate.value, *others)


def _reflected(operation: Callable[[Any, Any], Any]) -> Callable[["Estimate", Any], Any]:
    return lambda estimate, other: operation(other, estimate.value)


@dataclass(frozen=True, eq=False)
class Estimate:
    """A sampled value, its 95% interval, and the trials and seed that give it again.

    It compares and does arithmetic as its value. It never prints without its interval, which is
    rounded outwards. `spec` is its usual format, and `unit` says what one trial was. `seen` is
    the least and the most that a trial gave, if the interval allows for nothing beyond them.

    >>> chance = proportion(0, 1000, seed=1)
    >>> chance
    never in 1,000 trials (95% interval 0.00% to 0.37%; seed 1)
    >>> f"{chance:.1%}", chance < 0.5, 1 - chance
    ('0.0% (0.0% to 0.4%)', True, 1.0)
    """

    value: float
    low: float
    high: float
    trials: int | None  # this and the seed are None if they were not recorded
    seed: int | None
    spec: str = ",.4f"
    unit: str = "trials"
    seen: tuple[float, float] | None = None

    __lt__, __le__ = _forward(operator.lt), _forward(operator.le)
    __gt__, __ge__ = _forward(operator.gt), _forward(operator.ge)
    __add__, __radd__ = _forward(operator.add), _reflected(operator.add)
    __sub__, __rsub__ = _forward(operator.sub), _reflected(operator.sub)
    __mul__, __rmul__ = _forward(operator.mul), _reflected(operator.mul)
    __truediv__, __rtruediv__ = _forward(operator.truediv), _reflected(operator.truediv)
    __floordiv__, __rfloordiv__ = _forward(operator.floordiv), _reflected(operator.floordiv)
    __mod__, __rmod__ = _forward(operator.mod), _reflected(operator.mod)
    __pow__, __rpow__ = _forward(operator.pow), _reflected(operator.pow)
    __eq__, __ne__ = _forward(operator.eq), _forward(operator.ne)
    __neg__, __pos__ = _forward(operator.neg), _forward(operator.pos)
    __abs__, __round__ = _forward(abs), _forward(round)
    __int__, __bool__ = _forward(int), _forward(bool)
    __float__, __hash__ = _forward(float), _forward(hash)

    def covers(self, truth: SupportsFloat) -> bool:
        """Whether the interval holds `truth`, as it should for 19 seeds in 20."""
        return self.low <= float(truth) <= self.high

    def interval(self, spec: str = "") -> str:
        """The two ends, rounded outwards to the places that `spec` shows."""
        spec = spec or self._usual_spec
        low, high = self.low, self.high
        if places := re.search(r"\.(\d+)([f%])", spec):
            scale = 10 ** int(places[1]) * (100 if places[2] == "%" else 1)
            low = math.floor(low * scale) / scale if math.isfinite(low) else low
            high = math.ceil(high * scale) / scale if math.isfinite(high) else high
        return f"{low:{spec}} to {high:{spec}}"

    @property
    def run(self) -> str:
        """What repeats it, as in "1,000 deals, seed 1"."""
        if self.trials is None:
            return "trials and seed not recorded"
        seed = "not recorded" if self.seed is None else self.seed
        return f"{self.trials:,} {self.unit}, seed {seed}"

    def figure(self, spec: str = "") -> str:
        """The value alone. With no `spec`, an event that never happened is said in words."""
        if not spec and self._never:
            return f"never in {self.trials:,} {self.unit}"
        return "unknown" if math.isnan(self.value) else format(self.value, spec or self._usual_spec)

    @property
    def _never(self) -> bool:
        return self.spec == CHANCE and self.value == self.low == 0 and self.trials is not None

    @property
    def _usual_spec(self) -> str:
        """`spec`, with more places for a chance so small that it would show under two figures."""
        size = self.high if self._never else self.value
        return percent_spec(size) if self.spec == CHANCE and size > 0 else self.spec

    def __format__(self, spec: str) -> str:
        return f"{self.figure(spec)} ({self.interval(spec)})"

    def __repr__(self) -> str:
        run = self.run.rpartition(", ")[2] if self._never else self.run  # the trials are said once
        seen = f"; outcomes seen: {' to '.join(map(readable, self.seen))}" if self.seen else ""
        return f"{self.figure()} (95% interval {self.interval()}; {run}{seen})"


@dataclass(frozen=True, repr=False)
class Bounds:
    """A number that is proved to be from `low` to `high`. Its ends are printed rounded outwards.

    >>> Bounds(-0.0563, -0.0543), f"{Bounds(0.2, 0.2001):.1f}"
    (-0.057 to -0.054, '0.2 to 0.3')
    """

    low: Any
    high: Any

    @property
    def value(self) -> float:
        """Halfway between the ends."""
        return float(self.low + self.high) / 2

    @property
    def gap(self) -> float:
        """The distance between the ends."""
        return float(self.high - self.low)

    def of(self, seat: int) -> "Bounds":
        """The gain of `seat` 0 or 1 in a game for two, if these bound the gain of seat 0."""
        return self if seat == 0 else Bounds(-self.high, -self.low)

    def __iter__(self) -> Iterator[float]:
        return iter((self.low, self.high))

    def __sub__(self, other: "Bounds") -> "Bounds":
        return Bounds(self.low - other.high, self.high - other.low)

    def __format__(self, spec: str) -> str:
        spec = spec or "+.3f"
        scale = 10 ** len(format(0.0, spec).partition(".")[2])
        low, high = (round(float(end) * scale, 6) for end in self)  # less the floats' own error
        if high == math.inf:
            return "unknown"
        if low == -math.inf:
            return f"at most {math.ceil(high) / scale:{spec}}"
        ends = sorted({math.floor(low), math.ceil(high)})
        return " to ".join(format(end / scale, spec) if end else "0" for end in ends)

    def __repr__(self) -> str:
        return format(self)


class AtMost(Bounds):
    """Bounds with only a `high` end, for an amount that is too much work to find exactly.

    >>> AtMost(Fraction(35, 2)), float(AtMost(Fraction(35, 2)) * 2)
    (at most 17.5, 35.0)
    """

    def __init__(self, high: Exact) -> None:
        super().__init__(-math.inf, high)

    def __float__(self) -> float:
        return float(self.high)

    def __mul__(self, times: Exact) -> "AtMost":
        return AtMost(self.high * times)

    def __format__(self, spec: str) -> str:
        return super().__format__(spec) if spec else f"{self:,.6f}".rstrip("0").rstrip(".")


def percent(chance: SupportsFloat, places: int | None = None) -> str:
    """A `chance` as a percentage to so many decimal `places`, with its interval if it has one.

    The default is two places, and more for an Estimate of a rare event.

    >>> percent(Fraction(1, 3))
    '33.33%'
    """
    spec = f".{2 if places is None else places}%"
    if not isinstance(chance, Estimate):
        return format(float(chance), spec)
    return format(chance, percent_spec(chance) if places is None and chance > 0 else spec)


def percent_spec(chance: SupportsFloat) -> str:
    """The format that shows a chance above 0 to two places, and to two figures at least.

    >>> percent_spec(0.5), percent_spec(0.000136)
    ('.2%', '.3%')
    """
    return f".{max(2, -1 - math.floor(math.log10(chance)))}%"


def estimate(
    values: Iterable[Any],
    seed: int | None = None,
    *,
    unit: str | None = None,
    within: Limits | None = None,
) -> Estimate:
    """The Monte Carlo estimate from a list or column of `values`, one for each independent trial.

    True and False give a chance, with the Clopper-Pearson interval. Numbers give their expected
    value, with Student's interval. `within` is the least and the most that one trial can give; it
    widens that interval to allow for a rare extreme that the sample missed. Without it,
    the estimate says what range it saw.

    `seed` is the one that made the values, and `unit` names the trials. Both are only recorded,
    and a column from `sample_deals` brings its own.

    >>> estimate([True, False, False, False] * 100, seed=1, unit="deals")
    25.00% (95% interval 20.83% to 29.55%; 400 deals, seed 1)
    >>> f"{estimate([1, 2, 3]):.1f}"
    '2.0 (-0.5 to 4.5)'
    """
    recorded = getattr(values, "attrs", {})
    seed = recorded.get("seed") if seed is None else seed
    unit = unit or recorded.get("unit", Estimate.unit)
    found = _one_number_each(values)
    if found.dtype == bool:
        return proportion(int(found.sum()), len(found), seed, unit)
    numbers, trials = found.astype(float), len(found)
    least, most = seen = float(numbers.min()), float(numbers.max())
    if within and not float(within[0]) <= least <= most <= float(within[1]):
        raise ValueError(f"the values run from {least:g} to {most:g}, not within {within}")
    total = Fraction(numbers.sum())
    variance = Fraction((numbers - numbers[0]).var())  # shifted, so that equal values give just 0
    average = mean(total, trials * variance + total**2 / trials, trials, seed, within, unit)
    return replace(average, seen=None if within else seen)


def _one_number_each(values: Any) -> Any:
    """The values as an array of booleans or of finite numbers."""
    wanted = "an estimate needs True, False or a number for each trial"
    if isinstance(values, Mapping) or not isinstance(values, Iterable):
        raise ValueError(f"{wanted}, in a list or a column, not {values!r:.60}")
    found = np.asarray(values if hasattr(values, "ndim") else np.fromiter(values, object))
    if found.ndim != 1 or not len(found):
        advice = "; .any(axis=1) or .sum(axis=1) makes one column of many" if found.size else ""
        raise ValueError(f"{wanted}, but the values have the shape {found.shape}{advice}")
    kinds = set(map(type, found)) if found.dtype == object else {found.dtype.type}
    if kinds <= {bool, np.bool_}:
        return found.astype(bool)
    if others := [kind for kind in kinds if not issubclass(kind, Real | Decimal | np.bool_)]:
        example = next(value for value in found if type(value) in others)
        raise ValueError(f"{wanted}, not {example!r:.60}; ask a question of it first, with ==")
    if not np.isfinite(found.astype(float)).all():
        raise ValueError(f"{wanted}, but some are missing or infinite")
    return found


def proportion(hits: int, trials: int, seed: int | None, unit: str = "trials") -> Estimate:
    """The share of independent trials that were hits, with the Clopper-Pearson interval."""
    return rate(hits / trials, 0, trials, trials, seed, unit)


def rate(
    value: float, variance: float, chances: int, trials: int, seed: int | None, unit: str = "trials"
) -> Estimate:
    """A rate between 0 and 1 over `chances` that may depend on one another.

    The interval is Clopper-Pearson's for as many independent trials as would give the same
    `variance` (Korn and Graubard, 1998). With no variance to go by, as at 0 wins, `chances` is
    that number.
    """
    from scipy.optimize import brentq  # slow to import
    from scipy.special import betainc

    size = value * (1 - value) / variance if variance else chances
    hits = value * size
    misses = size - hits
    # Each end is sought on its own side of the value. scipy's betaincinv is wrong at 1,000 hits.
    find = partial(brentq, xtol=1e-12 / size, maxiter=1000)  # to a trillionth of one hit
    low = find(lambda end: betainc(hits, misses + 1, end) - TAIL, 0, value) if hits else 0
    high = find(lambda end: betainc(hits + 1, misses, end) - 1 + TAIL, value, 1) if misses else 1
    return Estimate(float(value), float(low), float(high), trials, seed, CHANCE, unit)


@dataclass(frozen=True)
class Sums:
    """What a ratio and its interval need to know of some independent batches.

    Each batch has a total, such as the chips won in a shoe, and a size, such as its rounds.

    >>> (Sums.of(3, 10) + Sums.of(5, 10)).ratio
    0.4
    """

    total: Exact = 0
    size: Exact = 0
    total_squares: Exact = 0
    products: Exact = 0
    size_squares: Exact = 0
    batches: int = 0

    @classmethod
    def of(cls, total: Exact, size: Exact) -> Self:
        """One batch."""
        return cls(total, size, total * total, total * size, size * size, batches=1)

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(*map(operator.add, vars(self).values(), vars(other).values()))

    @property
    def ratio(self) -> float:
        """The total for each unit of size."""
        return float(self.total / self.size)

    @property
    def variance(self) -> float:
        """The variance of the ratio, from how far the batches stray from it; 0 if none does."""
        if self.batches < 2:
            return 0
        ratio = Fraction(self.total) / self.size
        strays = self.total_squares - 2 * ratio * self.products + ratio**2 * self.size_squares
        return float(strays / self.size**2 * self.batches / (self.batches - 1))


def ratio(
    sums: Sums, trials: int, seed: int | None, within: Limits | None = None, unit: str = "trials"
) -> Estimate:
    """A total for each unit of size, such as chips a round, with Student's interval.

    `within` is the least and the most that one unit can give. Each end then moves out by what
    `UNSEEN` more such extremes would do. Without it, a sample with no spread bounds nothing.
    """
    from scipy.special import stdtrit

    value = sums.ratio
    if sums.batches > 1 and (sums.variance or within):
        reach = float(stdtrit(sums.batches - 1, 1 - TAIL)) * math.sqrt(sums.variance)
    else:
        reach = math.inf
    low, high = value - reach, value + reach
    if within:
        least, most = map(float, within)
        unseen = UNSEEN / float(sums.size)
        low = max(least, low - unseen * (value - least))
        high = min(most, high + unseen * (most - value))
    return Estimate(value, low, high, trials, seed, unit=unit)


def mean(
    total: Exact,
    squares: Exact,
    trials: int,
    seed: int | None,
    within: Limits | None = None,
    unit: str = "trials",
) -> Estimate:
    """The mean of independent trials, from their sum and sum of squares.

    >>> f"{mean(1 + 2 + 3, 1 + 4 + 9, trials=3, seed=1):.1f}"
    '2.0 (-0.5 to 4.5)'
    """
    sums = Sums(total, trials, squares, products=total, size_squares=trials, batches=trials)
    return ratio(sums, trials, seed, within, unit)


def quantile(sample: Distribution, share: float, seed: int, unit: str = "trials") -> Estimate:
    """The value that `share` of trials do not exceed, between two order statistics.

    Where those two are equal, the interval runs to the next value seen on each side. An end is
    infinite if the sample has nothing to put there.
    """
    from scipy.stats import binom

    def in_place(place: int) -> float:
        if not 1 <= place <= sample.total:
            return -math.inf if place < 1 else math.inf
        return float(sample.quantile(Fraction(place, sample.total)))

    value = float(sample.quantile(share))
    fewest, most = binom.interval(1 - 2 * TAIL, sample.total, float(share))
    low, high = in_place(int(fewest)), in_place(int(most) + 1)
    found = Estimate(value, low, high, sample.total, seed, ",.0f", unit)
    if low < high:
        return found
    below = max((float(seen) for seen in sample if seen < value), default=-math.inf)
    above = min((float(seen) for seen in sample if seen > value), default=math.inf)
    return replace(found, low=below, high=above)
