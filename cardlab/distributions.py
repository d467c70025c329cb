"""Outcomes, each with the whole number of equally likely ways in which it happens."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from html import escape
from numbers import Real
from typing import Any

from cardlab._engine.figures import readable
from cardlab._engine.progress import progress
from cardlab._engine.tables import table_html
from cardlab._input.numbers import exactly, plain, whole

MOST_ROWS = 24  # in the table that a distribution shows of itself
MOST_SUMS, MOST_BITS, MOST_WORK = 10**6, 3 * 10**9, 10**11  # of `sum_of`


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Distribution(Mapping[Any, int]):
    """An exact probability distribution: a mapping from each outcome to its number of `ways`.

    Give that mapping, or a list of equally likely outcomes. Weights that are Fractions are
    multiplied by their common denominator, which changes no chance.

    >>> gains = Distribution({-1: 3, 2: 1})
    >>> gains.mean, gains.variance, gains.chance(lambda gain: gain > 0)
    (Fraction(-1, 4), Fraction(27, 16), Fraction(1, 4))
    >>> gains.sum_of(2).ways
    {-2: 9, 1: 6, 4: 1}
    >>> Distribution({"rain": Fraction(1, 6), "sun": Fraction(5, 6)})
    Distribution({'rain': 1, 'sun': 5})
    """

    _ways: dict[Any, int]

    def __init__(self, ways: Mapping[Any, int | Fraction] | Iterable[Any]) -> None:
        if not isinstance(ways, Iterable):
            raise ValueError(f"give each outcome's ways, as in {{-1: 3, 2: 1}}, not {ways!r}")
        given = ways if isinstance(ways, Mapping) else Counter(unambiguous(ways))
        counted: Counter[Any] = Counter()
        for outcome, count in given.items():
            counted[plain(outcome)] += _weight(outcome, count)
        scale = math.lcm(*(count.denominator for count in counted.values()))
        found = [(outcome, int(count * scale)) for outcome, count in counted.items() if count]
        if not found:
            raise ValueError("a distribution needs at least one outcome with some ways")
        if all(isinstance(outcome, Real) for outcome, _ in found):
            found.sort()
        object.__setattr__(self, "_ways", dict(found))

    @property
    def ways(self) -> dict[Any, int]:
        """Each outcome's ways, in a new dict that is yours to edit."""
        return dict(self._ways)

    def __getitem__(self, outcome: Any) -> int:
        return self._ways[outcome]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._ways)

    def __len__(self) -> int:
        return len(self._ways)

    @cached_property
    def total(self) -> int:
        """The ways of all outcomes together."""
        return sum(self._ways.values())

    @property
    def numeric(self) -> bool:
        """Whether every outcome is a number."""
        return all(isinstance(outcome, Real) for outcome in self)

    def average(self, value: Callable[[Any], Any]) -> Any:
        """The expected value of `value(outcome)`: a Fraction, unless a value is a float."""
        pairs = [(plain(value(outcome)), ways) for outcome, ways in self.ways.items()]
        for number, _ in pairs:
            if not isinstance(number, Real):
                raise ValueError(f"{number!r} is not a number, so it has no average")
        if any(isinstance(number, float) for number, _ in pairs):
            return math.fsum(number * (ways / self.total) for number, ways in pairs)
        return Fraction(sum(number * ways for number, ways in pairs), self.total)

    def chance(self, test: Callable[[Any], object]) -> Fraction:
        """The probability of an outcome for which `test(outcome)` is true."""
        return Fraction(sum(self._passing("chance", test).values()), self.total)

    def given(self, test: Callable[[Any], object]) -> "Distribution":
        """The conditional distribution: only the outcomes for which `test(outcome)` is true.

        >>> Distribution({-1: 3, 0: 5, 2: 1}).given(lambda gain: gain != 0).mean
        Fraction(-1, 4)
        """
        if passing := self._passing("given", test):
            return Distribution(passing)
        raise ValueError("the condition is impossible: no outcome passes the test in given")

    def _passing(self, asker: str, test: Callable[[Any], object]) -> dict[Any, int]:
        if not callable(test):
            raise ValueError(f"{asker} takes a test, such as lambda x: x > 0, not {test!r}")
        return {outcome: ways for outcome, ways in self._ways.items() if test(outcome)}

    @cached_property
    def mean(self) -> Any:
        """The expected value: a Fraction, unless an outcome is a float."""
        return self.average(lambda outcome: outcome)

    @cached_property
    def variance(self) -> Any:
        """The expected square of the distance from the mean."""
        if isinstance(self.mean, float):
            return self.average(lambda outcome: (outcome - self.mean) ** 2)
        return self.average(lambda outcome: outcome**2) - self.mean**2

    @property
    def sd(self) -> float:
        """The standard deviation."""
        return math.sqrt(self.variance)

    @property
    def ahead(self) -> Fraction:
        """The chance of ending ahead or level: of an outcome of at least 0."""
        return self.chance(lambda outcome: outcome >= 0)

    def quantile(self, share: Any) -> Any:
        """The least outcome that is not exceeded in `share` of all ways.

        >>> Distribution(range(1, 101)).quantile(0.95)
        95
        """
        wanted = exactly("share", share, 0, 1) * self.total
        passed = 0
        for outcome in sorted(self):
            passed += self[outcome]
            if passed >= wanted:
                break
        return outcome

    def map(self, change: Callable[[Any], Any]) -> "Distribution":
        """The distribution of `change(outcome)`."""
        changed: Counter[Any] = Counter()
        for outcome, ways in self.ways.items():
            changed[plain(change(outcome))] += ways
        return Distribution(changed)

    def sum_of(self, times: int) -> "Distribution":
        """The distribution of the sum of `times` independent outcomes."""
        times = whole("times", times, 0, MOST_SUMS)
        exact = self.map(lambda outcome: exactly("an outcome to be summed", outcome))
        least = min(exact)
        step = common_step(outcome - least for outcome in exact)
        steps = {int((outcome - least) / step): ways for outcome, ways in exact.items()}
        kind = float if any(isinstance(outcome, float) for outcome in self) else plain
        sums = _power(steps, times)
        return Distribution({kind(least * times + n * step): ways for n, ways in sums.items()})

    def _rows(self) -> list[tuple[str, int]]:
        """Each outcome and its ways; if there are many, ranges of numbers, or the likeliest few."""
        if len(self) <= MOST_ROWS:
            return [(readable(outcome), ways) for outcome, ways in self.items()]
        if not self.numeric:
            likeliest = Counter(self.ways).most_common(MOST_ROWS - 1)
            rest = self.total - sum(ways for _, ways in likeliest)
            return [*((str(outcome), ways) for outcome, ways in likeliest), ("the rest", rest)]
        low, high = self.quantile(Fraction(1, 1000)), self.quantile(Fraction(999, 1000))
        width = (high - low) / (MOST_ROWS - 2) or 1
        width = math.ceil(width) if width > 1 else width
        bands: dict[int, list[Any]] = {}
        for outcome in self:
            band = math.floor((outcome - low) / width)
            bands.setdefault(min(max(band, -1), MOST_ROWS - 2), []).append(outcome)
        return [(_span(band), sum(self[outcome] for outcome in band)) for band in bands.values()]

    def _summary(self) -> str:
        summary = f"{len(self):,} outcomes in {readable(self.total)} ways"
        with suppress(ValueError):  # names have no mean
            summary += f"; mean {readable(self.mean)}, SD {readable(self.sd)}"
        return summary

    def __repr__(self) -> str:
        if len(self) <= MOST_ROWS and self.total < 10**18:
            return f"Distribution({self.ways!r})"
        return f"Distribution of {self._summary()}"

    def _repr_html_(self) -> str:
        """A table with a bar in each row."""
        rows = self._rows()
        tallest = max(ways for _, ways in rows)
        bar = '<div style="background:#0072B2;height:1em;width:{:.2f}em"></div>'.format
        cells = (
            [escape(name), readable(ways), f"{ways / self.total:.4%}", bar(8 * ways / tallest)]
            for name, ways in rows
        )
        heading = ["Outcome", "Ways", "Chance", ""]
        return table_html(heading, cells, ["right"] * 3 + ["left"], f"{self._summary()}.")


def unambiguous(things: Any) -> Any:
    """The `things` themselves, unless they could be either a list or a mapping to weights."""
    is_pandas = hasattr(things, "iloc")
    if is_pandas and (things.ndim > 1 or all(isinstance(plain(each), Real) for each in things)):
        raise ValueError(
            f"this {type(things).__name__} can be read in two ways: give series.tolist() for its "
            "values, each counted once, or series.to_dict() for its index, weighted by its values"
        )
    return things


def _weight(outcome: object, ways: object) -> Any:
    """A float such as 0.333 is refused, since it may be a rounded chance."""
    count = plain(ways)
    count = int(count) if isinstance(count, float) and count.is_integer() else count
    if isinstance(count, int | Fraction) and count >= 0:
        return count
    wanted = "a whole number or a Fraction, from 0 up"
    raise ValueError(f"the ways of {outcome!r} must be {wanted}, not {ways!r}")


def _span(outcomes: list[Any]) -> str:
    ends = dict.fromkeys([outcomes[0], outcomes[-1]])
    return " to ".join(map(readable, ends))


def common_step(amounts: Iterable[Fraction]) -> Fraction:
    """The longest step that fits a whole number of times into every amount, as a chip must.

    >>> common_step([Fraction(-1), Fraction(19, 20)])
    Fraction(1, 20)
    """
    numerators, denominators = zip(*(each.as_integer_ratio() for each in amounts), strict=True)
    return Fraction(math.gcd(*numerators) or 1, math.lcm(*denominators))


def _power(ways: dict[int, int], times: int) -> dict[int, int]:
    """The ways to reach each sum of `times` outcomes, the least of which is 0.

    That raises a polynomial to a power. J. C. P. Miller's recurrence gives each coefficient from
    the earlier ones, so the sums are taken in rising order, and only those within reach.
    """
    rises = {rise: count for rise, count in ways.items() if rise}
    greatest = max(ways) * times
    _refuse_long_sums(ways, times)
    sums = {0: ways[0] ** times}
    waiting = sorted(rises)
    last = 0
    with progress("sums", greatest) as bar:
        while waiting and (total := heapq.heappop(waiting)) <= greatest:
            if total == last:
                continue
            weighted = sum(
                ((times + 1) * rise - total) * count * sums.get(total - rise, 0)
                for rise, count in rises.items()
            )
            if weighted:
                sums[total] = weighted // (total * ways[0])
                for rise in rises:
                    heapq.heappush(waiting, total + rise)
            bar.update(total - last)
            last = total
    return sums


def _refuse_long_sums(ways: dict[int, int], times: int) -> None:
    sums = min(max(ways) * times + 1, math.comb(times + len(ways) - 1, len(ways) - 1))
    bits = math.ceil(times * math.log2(sum(ways.values())))
    work = sums * len(ways) * (bits + 2000)  # a step costs as much as 2,000 bits of arithmetic
    if sums > MOST_SUMS or sums * bits > MOST_BITS or work > MOST_WORK:
        raise ValueError(
            f"the exact sum of {times:,} outcomes is too large to count: up to {readable(sums)} "
            f"totals, with ways of {bits * math.log10(2):,.0f} digits; sum fewer"
        )
