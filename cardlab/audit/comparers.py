"""Ask a comparer, and read its answers as its author meant them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

from cardlab._input.numbers import plain
from cardlab.cards import Hand

Comparer: TypeAlias = Callable[[Hand, Hand], Any]
Answer: TypeAlias = bool | int | str  # True or False; a sign; or what went wrong


def ask(compare: Comparer, first: Hand, second: Hand) -> Answer:
    try:
        answer = plain(compare(first, second))
    except Exception as error:
        return f"raised {type(error).__name__}: {error}"
    if isinstance(answer, bool):
        return answer
    if not isinstance(answer, Real) or answer != answer:
        return f"returned {answer!r}, which is not a number, True or False"
    return 0 if answer == 0 else -1 if answer < 0 else 1


@dataclass(frozen=True)
class Reading:
    """What a comparer would answer when the first hand wins, ties and loses."""

    wins: int
    ties: int
    loses: int
    remark: str = ""  # to a comparer that turns out to answer in this way

    def answer(self, outcome: int) -> int:
        return {1: self.wins, 0: self.ties, -1: self.loses}[outcome]


SIGNS = Reading(1, 0, -1)
BEATS = Reading(True, False, False)
MISREADINGS = {
    SIGNS: [
        Reading(-1, 0, 1, "Your comparer is reversed: it is positive when the first hand loses."),
        Reading(1, 0, 0, "Your comparer gives 0 for a loss. Return -1, or else True and False."),
    ],
    BEATS: [
        Reading(False, False, True, "Your comparer is reversed: True means the first hand loses."),
        Reading(True, True, False, "Your comparer says True for a tie, as well as for a win."),
        Reading(False, True, True, "Your comparer is reversed: False means the first hand wins."),
    ],
}


def reading_of(answers: Iterable[Answer]) -> Reading:
    """A comparer that gives only True and False says whether the first hand beats the second."""
    kinds = set(map(type, answers))
    return BEATS if bool in kinds and int not in kinds else SIGNS
