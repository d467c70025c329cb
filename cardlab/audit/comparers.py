"""Ask a comparer, and know the usual ways in which one may answer."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, TypeAlias

from cardlab._input.numbers import plain
from cardlab.cards import Hand

Comparer: TypeAlias = Callable[[Hand, Hand], Any]
Answer: TypeAlias = bool | int | str  # True or False; a sign; or what went wrong
Convention: TypeAlias = Mapping[int, int]  # the answer for each outcome: 1, 0 or -1

# Each list starts with the right convention. The others are common slips, each with its remark.
SIGNS: list[tuple[Convention, str]] = [
    ({1: 1, 0: 0, -1: -1}, ""),
    ({1: -1, 0: 0, -1: 1}, "Your comparer is reversed: it is positive when the first hand loses."),
    ({1: 1, 0: 0, -1: 0}, "Your comparer gives 0 for a loss. Return -1, or else True and False."),
]
TRUE_OR_FALSE: list[tuple[Convention, str]] = [
    ({1: True, 0: False, -1: False}, ""),
    ({1: False, 0: False, -1: True}, "Your comparer is reversed: True means the first hand loses."),
    ({1: True, 0: True, -1: False}, "Your comparer says True for a tie, as well as for a win."),
    ({1: False, 0: True, -1: True}, "Your comparer is reversed: False means the first hand wins."),
]


def ask(compare: Comparer, first: Hand, second: Hand) -> Answer:
    """What `compare` says of two hands: True or False, a number's sign, or how it failed."""
    try:
        answer = plain(compare(first, second))
    except Exception as error:
        return f"raised {type(error).__name__}: {error}"
    if isinstance(answer, bool):
        return answer
    if not isinstance(answer, Real) or answer != answer:
        return f"returned {answer!r}, which is not a number, True or False"
    return 0 if answer == 0 else -1 if answer < 0 else 1
