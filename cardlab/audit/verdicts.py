"""An audit: ask every case, keep the simplest fault of each sort, and look for one cause."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import NamedTuple

from cardlab.audit import words
from cardlab.audit.cases import Case, cases
from cardlab.audit.comparers import BEATS, MISREADINGS, Answer, Comparer, Reading, ask, reading_of
from cardlab.cards import Card
from cardlab.showdown import Game, Rank, Ranking

EXAMPLES = 5


@dataclass(frozen=True)
class Audit:
    """What was asked, the smallest counterexamples, and what explains them all, if anything."""

    asked: int
    wrong: int
    covered: str
    examples: list[str]
    house_rule: str | None = None
    remark: str = ""  # on how the comparer answers, such as that it is reversed

    @property
    def passed(self) -> bool:
        return self.wrong == 0

    def _verdict(self) -> str:
        if self.passed:
            return f"Passed: all {self.asked:,} answers were right."
        sentences = [f"Failed: {self.wrong:,} of {self.asked:,} answers were wrong.", self.remark]
        if self.house_rule:
            what = "the rest" if self.remark else "them all"
            sentences.append(f"The house rule {self.house_rule} explains {what}.")
        elif self.remark:
            sentences.append("That explains them all.")
        return " ".join(filter(None, sentences))

    def __repr__(self) -> str:
        return "\n".join([self._verdict(), *(f"- {e}" for e in self.examples), self.covered])

    def _repr_html_(self) -> str:
        items = "".join(f"<li>{escape(example)}</li>" for example in self.examples)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(self._verdict())}</b></p>'
            f"<ul>{items}</ul><p><small>{escape(self.covered)}</small></p></div>"
        )


class Asked(NamedTuple):
    case: Case
    answer: Answer


class Cause(NamedTuple):
    house_rule: str | None = None
    remark: str = ""


def audit(game: Game, compare: Comparer, pairs: int, seed: int) -> Audit:
    """Only the answers are kept. The cases take far more room, so they are made again if needed."""
    if not callable(compare):
        raise ValueError(f"compare must be a function of two hands, not {compare!r}")
    covered: Counter[str] = Counter()
    answers, outcomes = [], []
    for case in cases(game.table, pairs, seed, covered):
        answers.append(ask(compare, case.first, case.second))
        outcomes.append(case.expected)

    def replay() -> Iterator[Asked]:
        return map(Asked, cases(game.table, pairs, seed, Counter()), answers)

    reading = reading_of(answers)
    coverage = words.coverage(game, covered, seed, true_or_false=reading is BEATS)
    right = map(reading.answer, outcomes)
    wrong = sum(answer != truth for answer, truth in zip(answers, right, strict=True))
    if not wrong:
        return Audit(len(answers), wrong, coverage, examples=[])
    faults = _simplest(game, (a for a in replay() if a.answer != reading.answer(a.case.expected)))
    examples = [words.fault(game, compare, *fault) for fault in faults[:EXAMPLES]]
    cause = _cause(game, reading, faults, replay)
    return Audit(len(answers), wrong, coverage, examples, cause.house_rule, cause.remark)


def _simplest(game: Game, faults: Iterable[Asked]) -> list[Asked]:
    """The fault between the weakest hands, for each two categories and sort of wrong answer."""

    def strengths(fault: Asked) -> list[int]:
        return sorted(map(game.strength, [fault.case.first, fault.case.second]), reverse=True)

    simplest: dict[object, Asked] = {}
    for fault in faults:
        categories = tuple(game.table.categories[strengths(fault)])
        sort = categories, fault.answer == 0, isinstance(fault.answer, str)
        simplest[sort] = min(simplest.get(sort, fault), fault, key=strengths)
    return sorted(simplest.values(), key=strengths)


def _cause(
    game: Game, reading: Reading, faults: list[Asked], replay: Callable[[], Iterable[Asked]]
) -> Cause:
    """The house rule, the misreading, or the two together, under which every answer is right."""
    for house_rule, ranking in [(None, game.ranking), *game.variants.items()]:
        outcome = _referee(game, ranking)
        for other in [reading, *MISREADINGS[reading]]:
            # Most guesses fail on a known fault, which saves a pass over all the cases.
            if _agree(faults, other, outcome) and _agree(replay(), other, outcome):
                return Cause(house_rule, other.remark)
    return Cause()


def _referee(game: Game, ranking: Ranking) -> Callable[[Case], int]:
    """A case's outcome under any rules, without building their table."""
    if ranking is game.ranking:
        return lambda case: case.expected

    @lru_cache(maxsize=2**16)  # a hand with wild cards is ranked many times over
    def rank(*cards: Card) -> Rank:
        return max(map(ranking.rank, ranking.made(cards, game.table.cards)))

    return lambda case: ranking.outcome(rank(*sorted(case.first)), rank(*sorted(case.second)))


def _agree(asked: Iterable[Asked], reading: Reading, outcome: Callable[[Case], int]) -> bool:
    return all(answer == reading.answer(outcome(case)) for case, answer in asked)
