"""Who beats whom.

A hand's *rank* is a tuple, and its *strength* is that tuple's place among all of the game's. Its
*score* is the strength shifted up two bits, which hold its role in a knockout.
"""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement, product
from typing import Any, TypeAlias, TypeVar

import cloudpickle
import numpy as np

from cardlab._engine.kernels import Array, kernel
from cardlab.cards import Card, Held

Rank: TypeAlias = tuple[Any, ...]
Scores = TypeVar("Scores", int, Array)
BYSTANDER, SPOILER, VICTIM = 0, 1, 2
ROLES, ROLE_BITS = SPOILER | VICTIM, 2


@dataclass(frozen=True)
class Knockout:
    """A hand whose rank passes `by` puts out every hand at the table whose rank passes `of`."""

    by: Callable[[Rank], bool]
    of: Callable[[Rank], bool]


@dataclass(frozen=True)
class Ranking:
    """A game's rules. `rank` is given ordinary cards, highest first; the greater tuple wins."""

    rank: Callable[[tuple[Card, ...]], Rank]
    knockout: Knockout | None = None
    wild: frozenset[Card] = frozenset()

    def __reduce__(self) -> tuple[Any, ...]:
        """Plain `pickle` cannot write a closure or a lambda, and rules are often those."""
        return _unpickled, (cloudpickle.dumps((self.rank, self.knockout, self.wild)),)

    def score(self, strength: int, rank: Rank) -> int:
        """A strength, with the bits for the role that its `rank` has in a knockout."""
        role = BYSTANDER
        if self.knockout and self.knockout.by(rank):
            role = SPOILER
        elif self.knockout and self.knockout.of(rank):
            role = VICTIM
        return strength << ROLE_BITS | role

    def made(self, cards: Sequence[Card], deck: Iterable[Card]) -> Iterator[tuple[Card, ...]]:
        """Every hand that these cards can stand for, the highest stand-ins first."""
        natural = [card for card in cards if card not in self.wild]
        wilds = len(cards) - len(natural)
        ordinary = {card for card in deck if not card.is_joker} if wilds else ()
        for stand_ins in combinations_with_replacement(sorted(ordinary, reverse=True), wilds):
            yield Held(sorted([*natural, *stand_ins], reverse=True))

    def outcome(self, first: Rank, second: Rank) -> int:
        """1, 0 or -1 as the first of two ranks wins, ties or loses."""
        order = sorted([first, second])
        return outcome(*(self.score(order.index(rank), rank) for rank in (first, second)))


def _unpickled(rules: bytes) -> Ranking:
    return Ranking(*pickle.loads(rules))


def strength(score: Scores) -> Scores:
    """A score, or an array of them, without the bits for its role."""
    return score >> ROLE_BITS


def swapped(names: Iterable[str], one: str, other: str, swap: bool) -> list[str]:
    """Categories in order, with two of them changing places if a house rule says so.

    >>> swapped(["pair", "straight", "flush"], "straight", "flush", swap=True)
    ['pair', 'flush', 'straight']
    """
    changes = {one: other, other: one} if swap else {}
    return [changes.get(name, name) for name in names]


def variants(
    ranking: Callable[..., Ranking], rules: Mapping[str, Any], options: Mapping[str, Sequence[Any]]
) -> dict[str, Ranking]:
    """Every other choice of house rules, named by what it changes, the fewest changes first."""
    choices = (zip(options, values, strict=True) for values in product(*options.values()))
    changes = [{rule: value for rule, value in pairs if value != rules[rule]} for pairs in choices]
    others = {}
    for change in sorted(filter(None, changes), key=len):
        name = ", ".join(f"{rule}={value!r}" for rule, value in change.items())
        others[name] = ranking(**{**rules, **change})
    return others


@kernel
def best(scores: Array) -> Array:
    """The winning score of each deal, from scores with a row for each seat."""
    seats, deals = scores.shape
    top = np.zeros(deals, np.uint32)
    for seat in range(seats):
        row = scores[seat]
        for deal in range(deals):
            top[deal] = max(top[deal], row[deal])
    for deal in range(deals):
        if top[deal] & VICTIM and (scores[:, deal] & SPOILER).any():
            top[deal] = max([score for score in scores[:, deal] if not score & VICTIM])
    return top


def winners(*scores: int) -> tuple[int, ...]:
    """The seats that share the pot."""
    top = max(scores)
    if top & VICTIM:
        plain = getattr(best, "py_func", best)  # too small a job to wait for the compiler
        (top,) = plain(np.array(scores, np.uint32)[:, None])
    return tuple([seat for seat, score in enumerate(scores) if score == top])


def outcome(first: int, second: int) -> int:
    """1, 0 or -1 as the first of two scores wins, ties or loses."""
    return {(0,): 1, (0, 1): 0, (1,): -1}[winners(first, second)]
