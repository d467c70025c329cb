"""The verdict on a log, in figures and in plain words."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cardlab._input.names import names
from cardlab.fairness.counts import IMPOSSIBLE, SLIPS, Count, Doubt, Evidence, Impossible
from cardlab.fairness.reading import Reading
from cardlab.fairness.wording import counted, in_chinese, some

MOST_ROWS, MOST_COUNTS = 10, 3  # to put into words: impossible rounds, and counts of one test
OUTCOMES = names(
    {"passed": "Passed", "failed": "Failed", "cannot tell": "Cannot tell"}, "an outcome"
)
RAREST = 1e-9  # a smaller chance is only said to be below this
NO_CULPRIT = (
    "This says what is off, not why or who did it. A slip in the log or another house rule can do "
    "the same."
)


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
        tests = {name: list(filter(_can_tell, its)) for name, its in self.evidence.tests.items()}
        return {name: counts for name, counts in tests.items() if counts}

    def _level(self, test: str) -> float:
        """The share of `alpha` that each count of this test has."""
        return self.alpha / (len(self.tests) * len(self.tests[test]))

    @cached_property
    def counts(self) -> pd.DataFrame:
        """Every count: `seen`, `unseen`, `expected`, and the `low` and `high` that pass."""
        rows = (
            (
                *(test, count.what, count.trials, count.unit, count.seen, count.unseen),
                count.null.mean,
                *count.limits(self._level(test)),
                min(1.0, count.p_value * (len(self.tests) * len(counts))),
                count.holder,
            )
            for test, counts in self.tests.items()
            for count in counts
        )
        figures = ["seen", "unseen", "expected", "low", "high", "p_value"]
        return pd.DataFrame(rows, columns=["test", "what", "trials", "unit", *figures, "holder"])

    @cached_property
    def p_values(self) -> dict[str, float]:
        """For each test, the least `alpha` at which it is beyond chance (Bonferroni-adjusted)."""
        least: Any = self.counts.groupby("test", sort=False)["p_value"].min()
        return {IMPOSSIBLE: 0.0 if self.impossible else 1.0, **least.to_dict()}

    @property
    def beyond_chance(self) -> list[str]:
        """The names of the tests whose p-value is at most `alpha`, whatever the cause."""
        return [test for test, p_value in self.p_values.items() if p_value <= self.alpha]

    @cached_property
    def doubts(self) -> list[Doubt]:
        """The ways of keeping the log that could explain a test that is beyond chance."""
        off = set(self.beyond_chance)
        return [it for it in self.evidence.doubts if off & {*(it.signs or it.explains)}]

    @property
    def failed(self) -> list[str]:
        """The names of the tests that are beyond chance, however the log was kept."""
        explained = {test for doubt in self.doubts for test in doubt.explains}
        return [test for test in self.beyond_chance if test not in explained]

    @cached_property
    def _growths(self) -> pd.DataFrame:
        """For each seat, its `trials`, and the `growth` of the log that would catch a cheat."""
        rows = (
            (count.holder, count.trials, count.growth(self._level(test)))
            for test, counts in self.tests.items()
            for count in counts
            if count.crooked
        )
        found = pd.DataFrame(rows, columns=["holder", "trials", "growth"])
        return found.groupby("holder", sort=False).min()

    @cached_property
    def needed(self) -> float:
        """About how long a log like this must be to pass; its own size if that is enough.

        That takes every seat with at least half the deals of the busiest. Guests are `left_out`.
        """
        seats, size = self._growths, self.reading.size
        growth = max(
            seats["growth"][seats["trials"] >= seats["trials"].max() / 2], default=math.inf
        )
        return size if growth == 1 else float(f"{size * growth + 1:.2g}")

    @property
    def passed(self) -> bool:
        """Whether nothing is beyond chance, in a log that is long enough to mean something."""
        return not self.beyond_chance and self.needed == self.reading.size

    @property
    def outcome(self) -> str:
        """One of "passed", "failed" and "cannot tell"."""
        return OUTCOMES["failed" if self.failed else "passed" if self.passed else "cannot tell"]

    def __bool__(self) -> bool:
        return self.passed

    @cached_property
    def power(self) -> pd.DataFrame:
        """For one count of each test, its `expected` rate and the rate that would be `caught`.

        That much or more is caught at least 9 times in 10. NaN means that no rate would be.
        """
        rows = (
            (
                test,
                it.what,
                it.unit,
                it.null.mean / it.trials,
                it.caught_from(self._level(test)),
                it.holder,
            )
            for test, (it, *_) in self.tests.items()
        )
        columns = ["test", "what", "unit", "expected", "caught", "holder"]
        return pd.DataFrame(rows, columns=columns).set_index("test")

    @property
    def left_out(self) -> list[str]:
        """The names of the seats, tests and parts of the log in which a cheat could be missed."""
        seats = some(filter(None, self._growths.index[self._growths["growth"] > 1]))
        blind = self.power.index[self.power["caught"].isna()]
        return list(filter(None, [seats, *blind, *self.evidence.untested]))

    @cached_property
    def worst(self) -> Any:
        """The count to lead with, of those that failed; None if only the rules were broken.

        If seats' wins failed it is one of those, since other tests echo a seat's luck.
        """
        tests = ["seat wins"] if "seat wins" in self.failed else self.failed
        return next(farthest_first(self.counts[self.counts["test"].isin(tests)]).itertuples(), None)

    @property
    def headline(self) -> str:
        """The outcome in a sentence or two. That of a pass names whatever was left out."""
        return self.headlines[0]

    @property
    def headlines(self) -> tuple[str, str]:
        """The `headline` in English and in simplified Chinese."""
        log, rounds = counted(self.reading.size, self.reading.unit), f"这 {self.reading.size:,} 局"
        if self.failed == [IMPOSSIBLE] and len(self.impossible) <= SLIPS:
            rows = [f"{row:,}" for row, _ in self.impossible]
            return (
                f"Failed: the rules cannot give row {' and row '.join(rows)}, in {log}. "
                "That may be a slip of the pen.",
                f"没通过：{rounds}里，第 {' 行和第 '.join(rows)} 行的牌不可能出现，"
                "也许只是记错了。",
            )
        if self.failed:
            holder = self.worst and self.worst.holder
            what = f"{self.worst.what} {_way(self.worst)}" if holder else "something is off"
            whose = f"里 {in_chinese([holder])} 的牌" if holder else ""
            return (
                f"Failed: {what} in {log} ({', '.join(self.failed)}).",
                f"没通过：{rounds}{whose}有问题（{in_chinese(self.failed)}）。",
            )
        if off := self.beyond_chance:
            return (
                f"Cannot tell: something is off in {log} ({', '.join(off)}), "
                "but the logging may be why.",
                f"判断不了：{rounds}不寻常（{in_chinese(off)}），但也可能是记录的方式造成的。",
            )
        if self.passed:
            tests, left_out = self.power["caught"].count(), self.left_out
            return (
                f"Passed: {counted(tests, 'test')} found nothing off in {log}."
                + (f" Not tested: {'; '.join(left_out)}." if left_out else ""),
                f"通过：{tests} 项检验都没在{rounds}里查出问题。"
                + (f"没查到的有：{in_chinese(left_out)}。" if left_out else ""),
            )
        more = "More like them would not help", "这样记下去，再多也没用"
        if self.needed < math.inf:
            more = f"About {self.needed:,.0f} would do", f"大约要 {self.needed:,.0f} 局才够"
        return (
            f"Cannot tell: {log} could miss {self.evidence.cheat}. {more[0]}.",
            f"判断不了：只凭{rounds}，有人作弊也可能查不出来。{more[1]}。",
        )

    @property
    def passages(self) -> dict[str, list[str]]:
        """All that there is to say under the headline: sentences, and the lines under each."""
        impossible = [f"Row {row:,}: {reason}." for row, reason in self.impossible]
        off = farthest_first(self.counts[self.counts["p_value"] <= self.alpha])
        by_test = (list(map(_finding, off[off["test"] == it].itertuples())) for it in self.tests)
        caveats = [*(doubt.question for doubt in self.doubts), NO_CULPRIT, *self.evidence.caveats]
        passages = {
            f"{counted(len(impossible), 'impossible round')}:": _first(MOST_ROWS, impossible),
            f"Too far off for luck, which does this to at most {100 * self.alpha:g}% of logs:": [
                line for lines in by_test for line in _first(MOST_COUNTS, lines)
            ],
            "A small bias can still hide. None of these was found, and each would be caught "
            "9 times in 10:": (
                list(map(_bias, self.power.dropna().itertuples())) if self.passed else []
            ),
            "What could not be tested:": self.untested,
            "Before you conclude anything:": caveats if self.beyond_chance else [],
            "How the log was read:": repr(self.reading).splitlines(),
        }
        return {opening: lines for opening, lines in passages.items() if lines}

    def __repr__(self) -> str:
        blocks = ["\n  ".join([opening, *lines]) for opening, lines in self.passages.items()]
        return "\n\n".join([self.headline, *blocks])


def _can_tell(count: Count) -> bool:
    """A count that chance all but never moves, such as repeated deals, can still fail."""
    return count.trials > 0 and (
        len(count.null.chances) > 1 or count.sides == 1 or count.unseen > 0
    )


def farthest_first(counts: pd.DataFrame) -> pd.DataFrame:
    """Some `counts` in order of their `strain`, which is beyond -1 or 1 where a count fails.

    What is unseen is taken to bring a count as near to what was expected as it can. Of two that
    mirror each other, as two seats' wins do, the high one is first.
    """
    nearest = counts["expected"].clip(counts["seen"], counts["seen"] + counts["unseen"])
    gap = nearest - counts["expected"]
    limit = (counts["high"] + 0.5).where(gap > 0, counts["low"] - 0.5)
    strain = (gap / (limit - counts["expected"]).abs()).astype(float).round(6)
    return counts.assign(strain=strain).iloc[
        np.lexsort([-strain.to_numpy(), -strain.abs().to_numpy()])
    ]


def _first(most: int, lines: list[str]) -> list[str]:
    return lines if len(lines) <= most else [*lines[:most], f"And {len(lines) - most:,} more."]


def _way(count: Any) -> str:
    return "too often" if count.seen > count.high else "too seldom"


def _finding(count: Any) -> str:
    more = f" ({count.unseen:,} more may be hidden or tied)" if count.unseen else ""
    one_in = float(f"{1 / max(count.p_value, RAREST):.1g}")
    return (
        f"{count.what}: {_way(count)}, {count.seen:,} in {count.trials:,} {count.unit}{more}. "
        f"Luck gives about {count.expected:,.1f}, and {count.low:,} to {count.high:,} would pass. "
        f"At most about 1 honest log in {one_in:,.0f} is so far off."
    )


def _bias(count: Any) -> str:
    """It names nobody. Its rate is rounded up, to places that tell it from the usual one."""
    places = max(0, math.ceil(-math.log10(count.caught - count.expected)) - 1)
    caught = math.ceil(count.caught * 10 ** (places + 2)) / 10 ** (places + 2)
    what = "A seat" + count.what.removeprefix(count.holder) if count.holder else count.what
    return (
        f"{what}: would be caught at {caught:.{places}%} of {count.unit}, "
        f"where chance gives {count.expected:.{places}%}."
    )
