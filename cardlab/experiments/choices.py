"""The best choices, by policy iteration, and the proof that they use nothing unseen.

Each stage is solved as if the player knew its arguments and its pieces, which no honest player can
beat. If the choices found then depend on `knowing` alone, an honest player can make them too.

A round that never ends has no outcome, so only policies that surely end are compared.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from math import isfinite
from operator import attrgetter
from typing import Any, TypeAlias

from cardlab.experiments.chains import (
    Plan,
    Plans,
    Spend,
    Stage,
    ends_under,
    followed,
    reached,
    solve,
)
from cardlab.experiments.trials import History, Missed

Places: TypeAlias = list[tuple[Stage, History]]  # at which a choice is made


def best_policy(stages: list[Stage], spend: Spend) -> Plans:
    """The policy with the greatest mean outcome, for all the `stages` of a round."""
    best = {stage: stage.options for stage in stages}
    policy = _ending(best, spend)
    if endless := [stage for stage in stages if stage not in policy]:
        raise ValueError(
            f"a round that reaches {endless[-1]} can never end, whatever is drawn or chosen; "
            "give it a way to return an outcome"
        )
    is_better = any(best.values())
    while is_better:
        values, is_better = _values(policy, spend), False
        for stage in reversed(stages):  # each gain is passed on at once, as Gauss and Seidel did
            value, best[stage] = _best_options(stage, values)
            is_better |= value > values[stage]
            values[stage] = value
        policy = _ending(best, spend)
    while splits := _splits(stages[0], policy):
        is_narrower = any([_narrow(best, places) for places in splits])  # noqa: C419
        policy = _ending(best, spend)
        if not is_narrower or len(policy) < len(stages):
            raise ValueError(_peeking(splits[0]))
    return policy


def made(first: Stage, policy: Plans) -> Places:
    """Every choice that a policy makes in some round, the earliest first."""
    met = reached(first, policy)
    return [(stage, history) for stage in met for history in followed(stage, policy[stage])[1:]]


def _ending(allowed: Plans, spend: Spend) -> Plans:
    """The first of the allowed options, except in stages from which those would never end a round.

    Those take a shortest way to an end, and a stage that has none is left out.
    """
    firsts = {
        stage: {situation: options[:1] for situation, options in plan.items()}
        for stage, plan in allowed.items()
    }
    policy: Plans = {}
    for plans in firsts, allowed:
        leading_to: dict[Stage | None, Places] = defaultdict(list)
        for stage in (stage for stage in plans if stage not in policy):
            spend(stage.number and len(stage.ends))
            for history in followed(stage, plans[stage]):
                for end in {e if isinstance(e, Stage) else None for e in stage.ends[history]}:
                    leading_to[end].append((stage, history))
        exits = [None, *policy]
        for stage, history in (place for end in exits for place in leading_to[end]):
            if stage not in policy:
                way = {history[:n]: history[n : n + 1] for n in range(1, len(history), 2)}
                policy[stage] = firsts[stage] | way
                exits.append(stage)
    return policy


def _values(policy: Plans, spend: Spend) -> dict[Any, Fraction]:
    """The mean outcome from each stage."""
    rows: dict[Stage, Counter[Any]] = {stage: Counter() for stage in policy}
    for stage, plan in policy.items():
        for end, ways in ends_under(stage, plan).items():
            other, times = (end, 1) if isinstance(end, Stage) else (None, _gain(end))
            rows[stage][other] += ways * times
    return solve(rows, attrgetter("total"), spend)


def _gain(outcome: Any) -> Any:
    """No choice comes before a `given`, so what a missed round is worth changes no choice."""
    if isinstance(outcome, int | Fraction) or outcome is Missed:
        return 0 if outcome is Missed else outcome
    if isinstance(outcome, float) and isfinite(outcome):
        return Fraction(outcome)
    raise ValueError(f"choose seeks the greatest mean, so return a number, not {outcome!r:.60}")


def _best_options(stage: Stage, values: dict[Any, Fraction]) -> tuple[Fraction, Plan]:
    """A stage's value, and all the best options in each situation, by backward induction."""
    worth: dict[History, Any] = defaultdict(int)
    for history, ends in stage.ends.items():
        for end, ways in ends.items():
            worth[history] += ways * (values[end] if isinstance(end, Stage) else _gain(end))
    best = {}
    for situation, options in reversed(stage.options.items()):
        most = max(worth[*situation, option] for option in options)
        best[situation] = tuple(option for option in options if worth[*situation, option] == most)
        worth[situation[:-1]] += most
    return Fraction(worth[()], stage.total), best


def _splits(first: Stage, policy: Plans) -> list[Places]:
    """For each `knowing` that the policy answers in two ways, the places where it is met.

    Within the first stage, choices may differ, as its histories hold all that the player has seen.
    """
    by_knowing: dict[Any, Places] = defaultdict(list)
    for stage, history in made(first, policy):
        by_knowing[history[-2]].append((stage, history))
    return [
        places
        for places in by_knowing.values()
        if places[-1][0] is not first and len({history[-1] for _, history in places}) > 1
    ]


def _narrow(best: Plans, places: Places) -> bool:
    """Keep only the options that are best at all these places, if there are any."""
    each = [best[stage][history[:-1]] for stage, history in places]
    common = set(each[0]).intersection(*each)
    shared = tuple(option for option in each[0] if option in common)
    if set(each) == {shared}:  # then the first was passed over somewhere, as it never ends
        shared = shared[1:]
    for stage, history in places if shared else ():
        best[stage][history[:-1]] = shared
    return bool(shared)


def _peeking(places: Places) -> str:
    where = {history[-1]: stage for stage, history in reversed(places)}
    choices = " but ".join(f"{choice!r} in {stage}" for choice, stage in [*where.items()][-2:])
    return (
        f"the best choice for knowing={places[0][1][-2]!r} is {choices}, so it may peek at the "
        "arguments or at the pieces that are left. Draw a hidden card later, after the choice; "
        "or, if the player does see it, add it to knowing. If it must be drawn first, as Monty "
        "Hall's car must, call the function directly, without trial.then"
    )
