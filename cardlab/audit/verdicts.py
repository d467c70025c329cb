"""An audit: ask every case, keep the simplest fault of each sort, and look for one cause."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import TypeAlias

from cardlab.audit import words
from cardlab.audit.cases import Case, cases
from cardlab.audit.comparers import SIGNS, TRUE_OR_FALSE, Answer, Comparer, Convention, ask
from cardlab.cards import Card
from cardlab.showdown import Game, Rank, Ranking

EXAMPLES = 5
Asked: TypeAlias = tuple[Case, Answer]


@dataclass(frozen=True)
class Audit:
    """The result of `game.audit`.

    Of the `asked` answers, `wrong` were wrong, and `covered` says which pairs of hands were tried.
    `examples` describes up to five faults, between the weakest hands that show them. `house_rule`
    names other rules under which every answer is right, if there are any, and `remark` a slip in
    the way of answering, such as a reversed sign.
    """

    asked: int
    wrong: int
    covered: str
    examples: list[str]
    house_rule: str | None = None
    remark: str = ""

    @property
    def passed(self) -> bool:
        """Whether every answer was right."""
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


def audit(game: Game, compare: Comparer, pairs: int, seed: int) -> Audit:
    """Check `compare` against `game` on the closest contests, and on `pairs` random ones."""
    if not callable(compare):
        raise ValueError(f"compare must be a function of two hands, not {compare!r}")
    covered: Counter[str] = Counter()
    answers, outcomes = [], []
    for case in cases(game.table, pairs, seed, covered):
        answers.append(ask(compare, case.first, case.second))
        outcomes.append(case.expected)

    def replay() -> Iterator[Asked]:
        """The cases are made again from the seed, since a large game's would not fit in memory."""
        return zip(cases(game.table, pairs, seed, Counter()), answers, strict=True)

    true_or_false = set(map(type, answers)) - {str} == {bool}
    conventions = TRUE_OR_FALSE if true_or_false else SIGNS
    right, _ = conventions[0]
    coverage = words.coverage(game, covered, seed, true_or_false)
    wrong = sum(answer != right[outcome] for answer, outcome in zip(answers, outcomes, strict=True))
    if not wrong:
        return Audit(len(answers), wrong, coverage, examples=[])
    faults = _simplest(
        game, ((case, said) for case, said in replay() if said != right[case.expected])
    )
    examples = [words.fault(game, compare, *fault) for fault in faults[:EXAMPLES]]
    for house_rule, ranking in [(None, game.ranking), *game.variants.items()]:
        outcome = _referee(game, ranking)
        for convention, remark in conventions:
            # Most explanations fail on a known fault, which saves a pass over all the cases.
            if _agree(faults, convention, outcome) and _agree(replay(), convention, outcome):
                return Audit(len(answers), wrong, coverage, examples, house_rule, remark)
    return Audit(len(answers), wrong, coverage, examples)


def _simplest(game: Game, faults: Iterable[Asked]) -> list[Asked]:
    """The fault between the weakest hands, for each two categories and sort of wrong answer."""

    def strengths(fault: Asked) -> list[int]:
        case, _ = fault
        return sorted(map(game.strength, [case.first, case.second]), reverse=True)

    simplest: dict[object, Asked] = {}
    for fault in faults:
        _, answer = fault
        sort = *game.table.categories[strengths(fault)], answer == 0, isinstance(answer, str)
        simplest[sort] = min(simplest.get(sort, fault), fault, key=strengths)
    return sorted(simplest.values(), key=strengths)


def _referee(game: Game, ranking: Ranking) -> Callable[[Case], int]:
    """A case's outcome under any rules, without building their table."""
    if ranking is game.ranking:
        return lambda case: case.expected

    @lru_cache(maxsize=2**16)  # a hand with wild cards is ranked many times over
    def rank(*cards: Card) -> Rank:
        return max(map(ranking.rank, ranking.made(cards, game.table.cards)))

    return lambda case: ranking.outcome(rank(*sorted(case.first)), rank(*sorted(case.second)))


def _agree(asked: Iterable[Asked], convention: Convention, outcome: Callable[[Case], int]) -> bool:
    return all(answer == convention[outcome(case)] for case, answer in asked)
