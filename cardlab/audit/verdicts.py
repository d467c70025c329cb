"""An audit: ask every case, keep the simplest fault of each sort, and look for one cause."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from html import escape
from itertools import chain, compress
from typing import TypeAlias

from cardlab._engine.progress import progress
from cardlab._input.labels import must_be
from cardlab.audit import words
from cardlab.audit.cases import Case, Cases
from cardlab.audit.comparers import SIGNS, TRUE_OR_FALSE, Answer, Comparer, ask
from cardlab.cards import BIT, Card
from cardlab.showdown import Game, Rank, Ranking

EXAMPLES = 5  # enough to show a pattern, on one screen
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
    must_be("compare", compare, Callable, "a function of two hands")
    cases = Cases(game.table, pairs, seed)
    with progress("cases", len(cases.expected), cases) as bar:
        answers = [ask(compare, case.first, case.second) for case in bar]
    true_or_false = set(map(type, answers)) - {str} == {bool}
    conventions = TRUE_OR_FALSE if true_or_false else SIGNS
    right, _ = conventions[0]
    coverage = words.coverage(game, cases.covered, seed, true_or_false)
    is_wrong = [said != right[truth] for said, truth in zip(answers, cases.expected, strict=True)]
    audited = partial(Audit, len(answers), sum(is_wrong), coverage)
    if not any(is_wrong):
        return audited(examples=[])
    faults = _simplest(game, compress(zip(cases, answers, strict=True), is_wrong))
    examples = [words.fault(game, compare, *fault) for fault in faults[:EXAMPLES]]
    for house_rule, ranking in [(None, game.ranking), *game.variants.items()]:
        outcome = _referee(game, ranking)
        for convention, remark in conventions:
            # Most explanations fail on a known fault, which saves a pass over all the cases.
            asked = chain(faults, zip(cases, answers, strict=True))
            if all(answer == convention[outcome(case)] for case, answer in asked):
                return audited(examples, house_rule, remark)
    return audited(examples)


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

    return lambda case: ranking.outcome(*(rank(*sorted(cards, key=BIT)) for cards in case[:2]))
