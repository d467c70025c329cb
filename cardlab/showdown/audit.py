"""Check someone else's comparer against a game."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from html import escape
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias

from cardlab.cards import Hand, SuitRank
from cardlab.showdown.cases import BOUNDARY, CORNER, RANDOM, TIE, Case, cases

if TYPE_CHECKING:
    from cardlab.showdown.game import Showdown

Comparer: TypeAlias = Callable[[Hand, Hand], Any]
EXAMPLES = 5


@dataclass(frozen=True)
class Audit:
    """What was asked, the smallest counterexamples, and any house rule that explains them all."""

    asked: int
    wrong: int
    covered: str
    examples: list[str]
    house_rule: str | None

    @property
    def passed(self) -> bool:
        return self.wrong == 0

    def _verdict(self) -> str:
        if self.passed:
            return f"Passed: all {self.asked:,} answers were right."
        rule = f" The house rule {self.house_rule} explains them all." if self.house_rule else ""
        return f"Failed: {self.wrong:,} of {self.asked:,} answers were wrong.{rule}"

    def __repr__(self) -> str:
        return "\n".join([self._verdict(), *(f"- {e}" for e in self.examples), self.covered])

    def _repr_html_(self) -> str:
        items = "".join(f"<li>{escape(example)}</li>" for example in self.examples)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(self._verdict())}</b></p>'
            f"<ul>{items}</ul><p><small>{self.covered}</small></p></div>"
        )


def audit(game: "Showdown", compare: Comparer, pairs: int, seed: int) -> Audit:
    if not callable(compare):
        raise ValueError(f"compare must be a function of two hands, not {compare!r}")
    every_case = partial(cases, game.table, pairs, seed)
    covered: Counter[str] = Counter()
    answers, wrong = [], 0
    smallest: dict[Any, tuple[list[int], Case, int | str]] = {}  # for each sort of fault
    for case in every_case(covered):
        answers.append(answer := _ask(compare, case.first, case.second))
        if answer != case.expected:
            wrong += 1
            size = sorted((game.table.score(cards) >> 2 for cards in case[:2]), reverse=True)
            sort = (*game.table.categories[size], answer == 0, isinstance(answer, str))
            if sort not in smallest or size < smallest[sort][0]:
                smallest[sort] = size, case, answer
    faults = [fault[1:] for fault in sorted(smallest.values(), key=lambda fault: fault[0])]
    explanations = (
        name
        for name, rules in game.variants.items()
        if all(rules.compare(*case[:2]) == answer for case, answer in faults)
        and all(
            rules.compare(*case[:2]) == answer
            for case, answer in zip(every_case(Counter()), answers, strict=True)
        )
    )
    examples = [_in_words(game, compare, *fault) for fault in faults[:EXAMPLES]]
    house_rule = next(explanations, None) if faults else None
    return Audit(len(answers), wrong, _coverage(game, covered, seed), examples, house_rule)


def _ask(compare: Comparer, first: Hand, second: Hand) -> int | str:
    """The sign of the comparer's answer, or what went wrong."""
    try:
        answer: Any = compare(first, second)
    except Exception as error:
        return f"raised {type(error).__name__}: {error}"
    if not isinstance(answer, Real) or answer != answer:
        return f"returned {answer!r}, which is not a number"
    return int(float(answer > 0) - float(answer < 0))  # type: ignore[operator]


def _in_words(game: "Showdown", compare: Comparer, case: Case, answer: int | str) -> str:
    a, b = case.first, case.second
    if isinstance(answer, str):
        claim = f"On {a} against {b}, your comparer {answer}"
    elif answer:
        claim = "You rank {} over {}".format(*(a, b)[::answer])
    else:
        claim = f"You call {a} and {b} a tie"
    if case.expected:
        winner, loser = (a, b)[:: case.expected]
        truth = f"{winner} wins because {_reason(game, winner, loser)}"
    else:
        truth = f"they tie because both are {game.labels[game.classify(a)]} and no rule parts them"
    for order in (True, False):
        if _ask(compare, *(Hand(sorted(h, reverse=order)) for h in (a, b))) != answer:
            return f"{claim}; {truth}. Your answer changes with the order of the cards."
    return f"{claim}; {truth}."


def _reason(game: "Showdown", winner: Hand, loser: Hand) -> str:
    high, low = game.rank(winner), game.rank(loser)
    name, other = (game.labels[game.classify(cards)] for cards in (winner, loser))
    if high < low:
        return f"it knocks out {other}"
    if high[0] != low[0]:
        return f"{name} beats {other}"
    mine, theirs = next(((x, y) for x, y in zip(high, low, strict=False) if x != y), (high, low))
    if isinstance(mine, SuitRank):
        return f"both are {name}, the suit decides, and {mine!r} beats {theirs!r}"
    return f"both are {name}, and the first tie-break to differ is {mine!r} against {theirs!r}"


def _coverage(game: "Showdown", covered: Counter[str], seed: int) -> str:
    boundaries = len(game.table.ranks) - 1
    rest = (
        " (at the rest the hands always share a card, so each met its nearest possible rival)"
        * (covered[BOUNDARY] < boundaries)
    )
    return (
        f"Covered: {covered[BOUNDARY]:,} of the {boundaries:,} boundaries between strengths{rest}, "
        f"ties at {covered[TIE]:,} strengths, {covered[CORNER]:,} pairs from the ends of "
        f"categories and {covered[RANDOM]:,} random pairs (seed {seed}). Each was asked in order, "
        "then shuffled from both seats."
    )
