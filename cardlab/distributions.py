"""Outcomes, each with the whole number of equally likely ways in which it happens."""

import heapq
import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from html import escape
from itertools import accumulate
from numbers import Real
from typing import Any

from cardlab._engine.figures import readable
from cardlab._engine.progress import progress
from cardlab._engine.tables import table_html
from cardlab._input.labels import must_be
from cardlab._input.numbers import exactly, plain, whole

MOST_ROWS = 24  # in the table that a distribution shows of itself
# Of `sum_of`: totals that a dict can hold, 400 MB of their ways, and about a minute of arithmetic
MOST_SUMS, MOST_BITS, MOST_WORK = 10**6, 3 * 10**9, 10**11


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
        must_be("ways", ways, Iterable, "each outcome's ways, as in {-1: 3, 2: 1}")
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
        return Fraction(sum(map(self._ways.__getitem__, passing("chance", test, self))), self.total)

    def given(self, test: Callable[[Any], object]) -> "Distribution":
        """The conditional distribution: only the outcomes for which `test(outcome)` is true.

        >>> Distribution({-1: 3, 0: 5, 2: 1}).given(lambda gain: gain != 0).mean
        Fraction(-1, 4)
        """
        if kept := passing("given", test, self):
            return Distribution({outcome: self[outcome] for outcome in kept})
        raise ValueError("the condition is impossible: no outcome passes the test in given")

    @cached_property
    def mean(self) -> Any:
        """The expected value: a Fraction, unless an outcome is a float."""
        return self.average(lambda outcome: outcome)

    @cached_property
    def variance(self) -> Any:
        """The expected square of the distance from the mean."""
        return self.average(lambda outcome: (outcome - self.mean) ** 2)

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
        way = math.ceil(exactly("share", share, 0, 1) * self.total)
        ordered = self if self.numeric else Distribution(dict(sorted(self.items())))
        return ordered.outcome_of(max(way - 1, 0))

    def outcome_of(self, way: int) -> Any:
        """The outcome to which a `way` belongs, when they are numbered in order from 0."""
        outcomes, ends = self._numbered
        return outcomes[bisect_right(ends, way)]

    @cached_property
    def _numbered(self) -> tuple[list[Any], list[int]]:
        return list(self), list(accumulate(self._ways.values()))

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

    def likeliest(self, most: int) -> dict[Any, int]:
        """The ways of the likeliest outcomes in order, and of any others as one, in `most` rows.

        >>> Distribution("abbccd").likeliest(3)
        {'b': 2, 'c': 2, '2 more': 2}
        """
        top = dict(Counter(self._ways).most_common(most if len(self) <= most else most - 1))
        rest = {f"{len(self) - len(top):,} more": self.total - sum(top.values())}
        rows = {outcome: top[outcome] for outcome in self if outcome in top}
        return rows | rest if len(self) > most else rows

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
        rows = [(readable(outcome), ways) for outcome, ways in self.likeliest(MOST_ROWS).items()]
        tallest = max(ways for _, ways in rows)
        bar = '<div style="background:#0072B2;height:1em;width:{:.2f}em"></div>'.format
        cells = (
            [escape(name), readable(ways), f"{ways / self.total:.4%}", bar(8 * ways / tallest)]
            for name, ways in rows
        )
        heading = ["Outcome", "Ways", "Chance", ""]
        return table_html(heading, cells, ["right"] * 3 + ["left"], f"{self._summary()}.")


def passing(asker: str, test: Callable[[Any], object], outcomes: Iterable[Any]) -> list[Any]:
    """The `outcomes` that pass a `test`, which was given to the method named `asker`."""
    must_be(f"the test for {asker}", test, Callable, "a function, such as lambda x: x > 0")
    return list(filter(test, outcomes))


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
