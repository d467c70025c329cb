"""Where a round ends, when its stages may come round again: an absorbing Markov chain.

A *plan* gives the options that may be taken in each situation of one stage, and a *policy* is a
plan with one option each, for every stage.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from heapq import heappop, heappush
from operator import attrgetter
from typing import Any, TypeAlias

from cardlab._input.numbers import plain
from cardlab.distributions import Distribution
from cardlab.experiments.trials import History, Missed, Play, Situation

Plan: TypeAlias = dict[Situation, tuple[Any, ...]]
Plans: TypeAlias = dict["Stage", Plan]
Spend: TypeAlias = Callable[[int], None]
RUN_BITS = 1000  # arithmetic on Fractions this long takes as long as a run, and grows as the square


@dataclass(eq=False)
class Stage:
    """A function about to start, and what the count finds of it.

    `ends` has the ways, out of `total`, to each outcome, later Stage or `Missed`, by history.
    """

    number: int
    function: Play
    arguments: tuple[Any, ...]
    copies: tuple[int, ...]
    has_chosen: bool
    total: int = 1
    ends: dict[History, Counter[Any]] = field(default_factory=lambda: defaultdict(Counter))
    options: dict[Situation, tuple[Any, ...]] = field(default_factory=dict)  # the earliest first

    def __repr__(self) -> str:
        name = getattr(self.function, "__name__", "a function")
        return f"{name}({', '.join(['trial', *map(repr, self.arguments)]):.60})"


def followed(stage: Stage, plan: Plan) -> list[History]:
    """The histories in which every choice is one that the `plan` allows."""
    found: dict[History, None] = {(): None}
    for situation in stage.options:
        if situation[:-1] in found:
            found |= {(*situation, option): None for option in plan[situation]}
    return list(found)


def ends_under(stage: Stage, plan: Plan) -> Counter[Any]:
    """The ways to each end of a stage."""
    found: Counter[Any] = Counter()
    for history in followed(stage, plan):
        found.update(stage.ends.get(history))
    return found


def reached(first: Stage, policy: Plans) -> dict[Stage, Counter[Any]]:
    """The stages that a policy meets, the earliest first, and the ways to their ends."""
    found, waiting = {}, [first]
    for stage in waiting:
        if stage not in found:
            found[stage] = ends_under(stage, policy[stage])
            waiting += [end for end in found[stage] if isinstance(end, Stage)]
    return found


def outcomes(first: Stage, policy: Plans, spend: Spend) -> Distribution:
    """The outcome of a round: each stage's own, weighted by the mean number of visits to it."""
    met = reached(first, policy)
    arrivals: dict[Stage, Counter[Any]] = {stage: Counter() for stage in met}
    arrivals[first][None] = first.total
    for stage, ends in met.items():
        for later in ends.keys() & met.keys():
            arrivals[later][stage] = ends.pop(later)
    weights = solve(arrivals, attrgetter("total"), spend)  # visits, over the stage's total
    found: Counter[Any] = Counter()
    for stage, ends in met.items():
        weight = plain(weights[stage])
        found.update({end: ways * weight for end, ways in ends.items() if end is not Missed})
    if not found:
        raise ValueError("the condition in trial.given is impossible: it holds in no round")
    return Distribution(found)


def solve(
    rows: Mapping[Any, Counter[Any]], total: Callable[[Any], int], spend: Spend
) -> dict[Any, Fraction]:
    """The x for which `total(stage) * x[stage]` is the sum of `row[other] * x[other]`, exactly.

    A stage is any key. x[None] is 1, for a constant term, and a stage that leads only to itself
    gets 0. This is Gaussian elimination, and it uses up the `rows`. The shortest goes first, so
    that stages outside any loop are merely substituted.
    """
    users = defaultdict(set)
    for stage, row in rows.items():
        for other in row:
            users[other].add(stage)
    place = {stage: number for number, stage in enumerate(rows)}  # to settle ties
    waiting = sorted((len(row), place[stage], stage) for stage, row in rows.items())
    eliminated: dict[Any, dict[Any, Fraction]] = {}
    while waiting:
        length, _, stage = heappop(waiting)
        if stage in eliminated or length != len(rows[stage]):
            continue
        leaving = total(stage) - rows[stage].pop(stage, 0)
        eliminated[stage] = {other: Fraction(ways, leaving) for other, ways in rows[stage].items()}
        for user in (user for user in users[stage] if user not in eliminated):
            ways = rows[user].pop(stage)
            for other, share in eliminated[stage].items():
                rows[user][other] += ways * share  # type: ignore[assignment]
                users[other].add(user)
                spend(_cost(rows[user][other]))
            heappush(waiting, (len(rows[user]), place[user], user))
    x: dict[Any, Any] = {None: 1}
    for stage, shares in reversed(eliminated.items()):
        x[stage] = sum(share * x[other] for other, share in shares.items())
        spend(len(shares.keys() - {None}) * _cost(x[stage]))
    return x


def _cost(number: Fraction | int) -> int:
    return (1 + number.denominator.bit_length() // RUN_BITS) ** 2
