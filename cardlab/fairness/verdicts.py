"""The verdict on a log, in figures and in plain words."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from cardlab.fairness.counts import POWER, Count, Evidence, Impossible
from cardlab.fairness.reading.columns import natural
from cardlab.fairness.reading.survey import Reading
from cardlab.fairness.wording import counted, some

IMPOSSIBLE = "impossible rounds"
MOST_ROWS, MOST_COUNTS = 10, 3  # to put into words: impossible rounds, and counts of one test
RAREST = 1e-9  # a smaller chance is only said to be below this
NO_CULPRIT = (
    "This says what is off, not why or who did it: a slip in the log or another house rule can do "
    "the same."
)


class Passage(NamedTuple):
    """A sentence, and the lines listed under it."""

    opening: str
    lines: list[str]


@dataclass(frozen=True, repr=False)
class Verdict:
    """What a log shows. An honest log fails with a chance of at most `alpha`.

    That is a Bonferroni correction: each test has an equal share of `alpha`, and each of its counts
    an equal share of that.
    """

    alpha: float
    reading: Reading
    evidence: Evidence

    @property
    def impossible(self) -> list[Impossible]:
        """The `row` and `reason` of each round that the rules cannot give."""
        return list(self.evidence.impossible)

    @property
    def untested(self) -> list[str]:
        """Sentences on what the log does not allow to be tested."""
        return list(self.evidence.untested.values())

    @cached_property
    def tests(self) -> dict[str, list[Count]]:
        """The counts of each test, less any that could only have come out one way."""
        tests = {
            name: [count for count in counts if count.trials and _can_tell(count)]
            for name, counts in self.evidence.tests.items()
        }
        return {name: counts for name, counts in tests.items() if counts}

    def _bonferroni(self, test: str) -> int:
        """The factor by which a count of this test has less than the whole of `alpha`."""
        return len(self.tests) * len(self.tests[test])

    def _p_value(self, test: str, count: Count) -> float:
        return min(1.0, count.p_value * self._bonferroni(test))

    @cached_property
    def p_values(self) -> dict[str, float]:
        """For each test, the least `alpha` at which it is beyond chance (Bonferroni-adjusted)."""
        found = {IMPOSSIBLE: 0.0 if self.impossible else 1.0}
        for test, counts in self.tests.items():
            found[test] = min(self._p_value(test, count) for count in counts)
        return found

    @property
    def beyond_chance(self) -> list[str]:
        """The names of the tests whose p-value is at most `alpha`, whatever the cause."""
        return [test for test, p_value in self.p_values.items() if p_value <= self.alpha]

    @property
    def failed(self) -> list[str]:
        """The names of the tests that failed. One that an honest log may fail is not among them."""
        return [test for test in self.beyond_chance if test not in self.evidence.doubts]

    @property
    def outcome(self) -> str:
        """One of "passed", "failed" and "cannot tell".

        It cannot tell if even a cheat in every deal could pass, or if what is off may come from
        which hands were logged.
        """
        if self.failed:
            return "failed"
        is_clear = not self.beyond_chance and any(self._watched.values())
        return "passed" if is_clear else "cannot tell"

    @property
    def passed(self) -> bool:
        """Whether the outcome is "passed"."""
        return self.outcome == "passed"

    @cached_property
    def _watched(self) -> dict[str, bool]:
        """For each seat, whether a cheat who helped it in every deal would be caught."""
        found: dict[str, bool] = {}
        for test, counts in self.tests.items():
            for count in filter(lambda count: count.helped, counts):
                _, high = count.limits(self.alpha / self._bonferroni(test))
                found[count.helped] = found.get(count.helped) or high + count.unseen < count.trials
        return found

    @property
    def left_out(self) -> list[str]:
        """The names of the seats, tests and parts of the log in which no cheat would be caught."""
        seats = [seat for seat, is_watched in self._watched.items() if not is_watched]
        blind = self.power.index[self.power["caught"].isna()]
        return [
            *([some(sorted(seats, key=natural))] if seats else []),
            *blind,
            *self.evidence.untested,
        ]

    def __bool__(self) -> bool:
        return self.passed

    @cached_property
    def counts(self) -> pd.DataFrame:
        """Every count: `seen`, `unseen`, `expected`, and the `low` and `high` that pass."""
        rows = []
        for test, counts in self.tests.items():
            for count in counts:
                limits = count.limits(self.alpha / self._bonferroni(test))
                figures = count.seen, count.unseen, count.null.mean, *limits
                p_value = self._p_value(test, count)
                rows.append((test, count.what, count.trials, count.unit, *figures, p_value))
        figured = ["seen", "unseen", "expected", "low", "high", "p_value"]
        return pd.DataFrame(rows, columns=["test", "what", "trials", "unit", *figured])

    @cached_property
    def power(self) -> pd.DataFrame:
        """For one count of each test, its `expected` rate and the rate that would be `caught`.

        That much or more is caught at least 9 times in 10. NaN means that no rate would be.
        """
        rows = []
        for test, (count, *_) in self.tests.items():
            caught = count.caught_from(self.alpha / self._bonferroni(test))
            rows.append((test, count.what, count.unit, count.null.mean / count.trials, caught))
        names = ["test", "what", "unit", "expected", "caught"]
        return pd.DataFrame(rows, columns=names).set_index("test")

    @property
    def telling(self) -> int:
        """The number of tests that could have caught a cheat, the check of the rules aside."""
        return int(self.power["caught"].notna().sum())

    @property
    def headline(self) -> str:
        """The outcome in a sentence. That of a pass names whatever was left out."""
        log = counted(self.reading.size, self.reading.unit)
        if self.failed:
            return f"Failed: something is off in {log} ({', '.join(self.failed)})."
        if self.passed:
            but = f" Not tested: {'; '.join(self.left_out)}." if self.left_out else ""
            return f"Passed: {counted(self.telling, 'test')} found nothing off in {log}.{but}"
        if self.beyond_chance:
            return f"Cannot tell: the hands in {log} are unusual, but the logging may be why."
        return f"Cannot tell: with what {log} can show, even a cheat in every one could be missed."

    @property
    def passages(self) -> list[Passage]:
        """All that there is to say under the headline."""
        passages = [self._impossible_rounds(), self._what_is_off(), self._what_would_be_caught()]
        passages.append(Passage("What could not be tested:", self.untested))
        if beyond := self.beyond_chance:
            doubts = dict.fromkeys(filter(None, map(self.evidence.doubts.get, beyond)))
            caveats = [*doubts, NO_CULPRIT, *self.evidence.assumed]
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
        beyond = self.counts[self.counts["p_value"] <= self.alpha]
        for test, off in beyond.groupby("test", sort=False):
            worst = farthest_first(off)
            lines += [_finding(count) for count in worst.head(MOST_COUNTS).itertuples()]
            if more := len(worst[MOST_COUNTS:]):
                lines.append(f"And {more:,} more under {test}.")
        return Passage(
            f"Too far off for luck, which does this to at most {_odds(self.alpha)} logs:", lines
        )

    def _what_would_be_caught(self) -> Passage:
        if not self.passed:
            return Passage("", [])
        lines = [_bias(count) for count in self.power.dropna().itertuples()]
        odds = f"{POWER * 10:.0f} times in 10"
        return Passage(f"A small bias can still hide. These would have been caught {odds}:", lines)

    def __repr__(self) -> str:
        blocks = ["\n  ".join([opening, *lines]) for opening, lines in self.passages]
        return "\n\n".join([self.headline, *blocks])


def _can_tell(count: Count) -> bool:
    """A count that chance all but never moves, such as repeated deals, can still fail."""
    return len(count.null.chances) > 1 or not count.two_sided or count.unseen > 0


def strain(counts: pd.DataFrame) -> "pd.Series[float]":
    """How far each of some `counts` is from what was expected; beyond -1 or 1 it fails.

    What is unseen is taken to bring it as near to what was expected as it can.
    """
    nearest = counts["expected"].clip(counts["seen"], counts["seen"] + counts["unseen"])
    gap = nearest - counts["expected"]
    limit = (counts["high"] + 0.5).where(gap > 0, counts["low"] - 0.5)
    return gap / (limit - counts["expected"]).abs()


def farthest_first(counts: pd.DataFrame) -> pd.DataFrame:
    """Some `counts` with a column for their `strain`, in order of its size."""
    strained = counts.assign(strain=strain(counts).astype(float).round(6))
    return strained.sort_values("strain", key=abs, ascending=False, kind="stable")


def _finding(count: Any) -> str:
    is_high = count.seen > count.high
    more = f" ({count.unseen:,} more may be hidden or tied)" * bool(count.unseen and not is_high)
    seen = f"{'too often' if is_high else 'too seldom'}, {count.seen:,} in {count.trials:,}"
    usual = f"about {count.expected:,.1f}, and {count.low:,} to {count.high:,} would pass"
    one_in = float(f"{1 / max(count.p_value, RAREST):.1g}")
    luck = f"At most about 1 honest log in {one_in:,.0f} is so far off"
    return f"{count.what}: {seen} {count.unit}{more}. Luck gives {usual}. {luck}."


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
