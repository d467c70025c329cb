"""Who beats whom.

A hand's *rank* is a tuple, and its *strength* is that tuple's place among all of the game's. Its
*score* is the strength shifted up two bits, which hold its role in a knockout.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from cardlab.cards import Card
from cardlab.kernels import kernel

Rank: TypeAlias = tuple[Any, ...]
SPOILER, VICTIM, ROLES = 1, 2, 3


@dataclass(frozen=True)
class Knockout:
    """A hand whose rank passes `by` puts out every hand at the table whose rank passes `of`."""

    by: Callable[[Rank], bool]
    of: Callable[[Rank], bool]


@dataclass(frozen=True)
class Ranking:
    """A game's rules. `rank` is given the cards highest first; the greater tuple wins."""

    rank: Callable[[tuple[Card, ...]], Rank]
    knockout: Knockout | None = None

    def role(self, rank: Rank) -> int:
        if self.knockout is None:
            return 0
        return SPOILER if self.knockout.by(rank) else VICTIM if self.knockout.of(rank) else 0

    def compare(self, first: Sequence[Card], second: Sequence[Card]) -> int:
        """1, 0 or -1 as the first of two hands wins, ties or loses."""
        a, b = (self.rank(tuple(sorted(cards, reverse=True))) for cards in (first, second))
        return outcome((a > b) << 2 | self.role(a), (b > a) << 2 | self.role(b))


def variants(
    ranking: Callable[..., Ranking], rules: Mapping[str, Any], options: Mapping[str, Sequence[Any]]
) -> dict[str, Ranking]:
    """Every other choice of house rules, named by what it changes, the fewest changes first."""
    choices = (zip(options, values, strict=True) for values in product(*options.values()))
    changes = [{rule: value for rule, value in pairs if value != rules[rule]} for pairs in choices]
    return {
        ", ".join(f"{rule}={value!r}" for rule, value in change.items()): ranking(
            **{**rules, **change}
        )
        for change in sorted(filter(None, changes), key=len)
    }


@kernel
def best(table: Any) -> Any:
    """The winning score of each deal, from scores with a row for each seat."""
    top, roles = np.zeros(table.shape[1], np.uint32), np.zeros(table.shape[1], np.uint32)
    for seat in range(len(table)):
        scores = table[seat]
        for i in range(len(scores)):
            score = scores[i]
            roles[i] |= score
            top[i] = max(top[i], score)
    for i in range(len(top)):
        if roles[i] & ROLES == ROLES:  # a spoiler and a victim
            top[i] = max([score for score in table[:, i] if not score & VICTIM])
    return top


@lru_cache
def winners(*scores: int) -> tuple[int, ...]:
    """The seats that share the pot."""
    plain = getattr(best, "py_func", best)  # too small a job to wait for the compiler
    (top,) = plain(np.array(scores, np.uint32)[:, None])
    return tuple(seat for seat, score in enumerate(scores) if score == top)


def outcome(first: int, second: int) -> int:
    """1, 0 or -1 as the first of two scores wins, ties or loses."""
    won = winners(first, second)
    return (0 in won) - (1 in won)
