"""The verdict on a log, in figures and in plain words."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from cardlab.fairness.counts import POWER, Count, Evidence, Impossible
from cardlab.fairness.reading.columns import Reading, counted

IMPOSSIBLE = "impossible rounds"
MOST_ROWS, MOST_COUNTS = 10, 3  # to put into words: impossible rounds, and counts of one test
RAREST = 1e-12  # a smaller p-value is only said to be below this


class Passage(NamedTuple):
    """A sentence, and the lines listed under it."""

    opening: str
    lines: list[str]


@dataclass(frozen=True, repr=False)
class Verdict:
    """What a log shows. A log dealt by the rules fails with a chance of at most `alpha`.

    Each test has an equal share of `alpha`, and each of its counts an equal share of that.
    """

    alpha: float
    reading: Reading
    evidence: Evidence

    @property
    def impossible(self) -> list[Impossible]:
        return self.evidence.impossible

    @property
    def untested(self) -> list[str]:
        return self.evidence.untested

    @cached_property
    def tests(self) -> dict[str, list[Count]]:
        """The counts of each test, less any that could only have come out one way."""
        tests = {
            name: [count for count in counts if count.trials and _can_tell(count)]
            for name, counts in self.evidence.tests.items()
        }
        return {name: counts for name, counts in tests.items() if counts}

    def _shares(self, test: str) -> int:
        return len(self.tests) * len(self.tests[test])

    def _p_value(self, test: str, count: Count) -> float:
        return min(1.0, count.p_value * self._shares(test))

    @cached_property
    def p_values(self) -> dict[str, float]:
        """For each test, the least `alpha` at which it fails; these allow for all the others."""
        found = {IMPOSSIBLE: 0.0 if self.impossible else 1.0}
        for test, counts in self.tests.items():
            found[test] = min(self._p_value(test, count) for count in counts)
        return found

    @property
    def failed(self) -> list[str]:
        return [test for test, p_value in self.p_values.items() if p_value <= self.alpha]

    @property
    def passed(self) -> bool:
        return not self.failed

    def __bool__(self) -> bool:
        return self.passed

    @cached_property
    def counts(self) -> pd.DataFrame:
        """Every count: what was `seen` and `expected`, and the `low` and `high` that would pass."""
        rows = []
        for test, counts in self.tests.items():
            for count in counts:
                limits = count.limits(self.alpha / self._shares(test))
                figures = count.seen, count.null.mean, *limits, self._p_value(test, count)
                rows.append((test, count.what, count.trials, count.unit, *figures))
        names = ["test", "what", "trials", "unit", "seen", "expected", "low", "high", "p_value"]
        return pd.DataFrame(rows, columns=names)

    @cached_property
    def power(self) -> pd.DataFrame:
        """For one count of each test, its `expected` rate and the rate that would be `caught`.

        That much or more is caught at least 9 times in 10. NaN means that no rate would be.
        """
        rows = []
        for test, (count, *_) in self.tests.items():
            caught = count.caught_from(self.alpha / self._shares(test))
            rows.append((test, count.what, count.unit, count.null.mean / count.trials, caught))
        names = ["test", "what", "unit", "expected", "caught"]
        return pd.DataFrame(rows, columns=names).set_index("test")

    @property
    def headline(self) -> str:
        log = counted(self.reading.size, self.reading.unit)
        if self.passed and not self.tests:
            return (
                f"Passed, but only in that nothing is impossible in {log}: no more could be tested."
            )
        if self.passed:
            return f"Passed: {counted(len(self.tests), 'test')} found nothing off in {log}."
        return f"Failed: something is off in {log} ({', '.join(self.failed)})."

    @property
    def passages(self) -> list[Passage]:
        """All that there is to say under the headline."""
        passages = [self._impossible_rounds(), self._what_is_off(), self._what_would_be_caught()]
        passages.append(Passage("What could not be tested:", self.untested))
        if not self.passed:
            caveats = [
                "This says what is off, not why or who did it: a slip in the log or another house "
                "rule can do the same.",
                *self.evidence.assumed,
            ]
            passages.append(Passage("Before you conclude anything:", caveats))
        passages.append(Passage("How the log was read:", repr(self.reading).splitlines()))
        return [passage for passage in passages if passage.lines]

    def _impossible_rounds(self) -> Passage:
        lines = [f"Row {row:,}: {reason}." for row, reason in self.impossible[:MOST_ROWS]]
        if more := len(self.impossible[MOST_ROWS:]):
            lines.append(f"And {more:,} more.")
        return Passage(f"{counted(len(self.impossible), 'impossible round')}:", lines)

    def _what_is_off(self) -> Passage:
        lines = []
        for test, off in self.counts[self.counts["p_value"] <= self.alpha].groupby(
            "test", sort=False
        ):
            worst = off.loc[
                strain(off).abs().round(6).sort_values(ascending=False, kind="stable").index
            ]
            lines += [_finding(count) for count in worst.head(MOST_COUNTS).itertuples()]
            if more := len(worst[MOST_COUNTS:]):
                lines.append(f"And {more:,} more under {test}.")
        return Passage(f"Beyond chance, which fails at most {_odds(self.alpha)} logs:", lines)

    def _what_would_be_caught(self) -> Passage:
        if not self.passed:
            return Passage("", [])
        known = self.power.dropna()
        lines = [_bias(count) for count in known.itertuples()]
        if blind := list(self.power.index.difference(known.index, sort=False)):
            lines.append(f"The log is too short to be sure of any bias in: {', '.join(blind)}.")
        odds = f"{POWER * 10:.0f} times in 10"
        return Passage(f"A small bias can still hide. These would have been caught {odds}:", lines)

    def __repr__(self) -> str:
        blocks = ["\n  ".join([opening, *lines]) for opening, lines in self.passages]
        return "\n\n".join([self.headline, *blocks])


def _can_tell(count: Count) -> bool:
    """A count that chance all but never moves, such as repeated deals, can still fail."""
    return len(count.null.chances) > 1 or not count.two_sided


def strain(counts: pd.DataFrame) -> "pd.Series[float]":
    """How far each count is from what was expected, where -1 and 1 divide passing from failing."""
    gap = counts["seen"] - counts["expected"]
    limit = (counts["high"] + 0.5).where(gap > 0, counts["low"] - 0.5)
    return gap / (limit - counts["expected"]).abs()


def _finding(count: Any) -> str:
    side = "too often" if count.seen > count.high else "too seldom"
    p_value = f"< {RAREST:.0e}" if count.p_value < RAREST else f"= {count.p_value:.1g}"
    usual = f"{count.expected:,.1f} are expected and {count.low:,} to {count.high:,} pass"
    seen = f"{count.seen:,} in {count.trials:,} {count.unit}"
    return f"{count.what}: {side}, {seen}, where {usual} (p {p_value})."


def _bias(count: Any) -> str:
    """The rate that would be caught is rounded up, to places that tell it from the usual one."""
    places = max(0, math.ceil(-math.log10(count.caught - count.expected)) - 1)
    caught = math.ceil(count.caught * 10 ** (places + 2)) / 10 ** (places + 2)
    return (
        f"{count.what}: in {caught:.{places}%} of {count.unit}, "
        f"against {count.expected:.{places}%} by chance."
    )


def _odds(chance: float) -> str:
    return f"1 in {1 / chance:,.0f}" if round(1 / chance, 6) % 1 == 0 else f"{100 * chance:g}% of"
