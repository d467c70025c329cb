"""What a count checks as it goes: that the same draws give the same end, and that it can finish."""

import pickle
import random
from collections.abc import Callable
from copy import copy
from math import ceil
from typing import Any, TypeAlias

import numpy as np

from cardlab._engine.figures import readable
from cardlab.experiments.budget import Budget
from cardlab.experiments.chains import Stage
from cardlab.experiments.steps import MANY_PIECES, Step
from cardlab.experiments.trials import TWO_RESULTS

Run: TypeAlias = Callable[..., Any]  # `Counted.run`
PROBES = 100  # paths at each depth: the error of their mean is a tenth of their spread
MOST_HANDS = 10**100  # of one step, in an estimate, so that a float can hold it


def spot_check(run: Run, first: Stage, steps: int, seed: int) -> None:
    """Play rounds for so many `steps`, and then each of their stages again, out of turn.

    Every answer is as likely as any other, to reach rare events. Chance of the function's own then
    shows, and so does anything that one stage leaves outside for another.
    """
    runs, end, pick = [], None, random.Random(seed).randrange
    while steps > 0:
        stage, path = end if isinstance(end, Stage) else first, list[Step]()
        end = run(stage, path, pick)
        runs.append((stage, path, end))
        steps -= sum(10 if len(step.pieces) > MANY_PIECES else 1 for step in path) or 1
    for each in sorted(runs, key=lambda each: each[0].number):
        confirm(run, *each)


def confirm(run: Run, stage: Stage, path: list[Step], end: Any) -> None:
    """Refuse a stage that ends otherwise when it is run again on the same path."""
    again = run(stage, list(path))
    if type(again) is type(end) is Stage and again.function != end.function:
        raise ValueError(
            f"{stage} went on to a different function with the same draws. trial.then cannot take "
            "a lambda or inner function that is made afresh in each round: define it once, "
            "outside, and pass it what it needs as arguments"
        )
    if again != end:
        raise ValueError(TWO_RESULTS)


def generators() -> bytes:
    """The state of the two random generators that a function can use without making one."""
    return pickle.dumps((random.getstate(), np.random.get_state()))


def foresee(run: Run, stage: Stage, path: list[Step], budget: Budget) -> None:
    """Estimate the runs that come after this `path`, and refuse if they are too many.

    This is stochastic enumeration. A sample of the branches at each depth stands for them all, so
    those that end early leave their places to those that go on. A *fork* is a path, the first
    answer that is left at this depth, and how many such it stands for.
    """
    runs, depth, chance = float(budget.spent), 0, random.Random(budget.spent)
    forks: list[tuple[list[Step], int, float]] = []
    while forks or depth < len(path):
        if depth < len(path):
            forks.append((path, path[depth].number + 1, 1))
        branches = [
            min(way[depth].hands - first, MOST_HANDS) * alike for way, first, alike in forks
        ]
        if (least := runs + sum(branches)) > budget.limit:
            budget.refuse(f"it needs about {readable(round(float(f'{least:.2g}')))} runs or more")
        probes = min(PROBES, ceil(sum(branches)))
        picked, forks = chance.choices(forks, branches, k=probes) if probes else [], []
        for way, first, _ in picked:
            number = chance.randrange(first, way[depth].hands)
            probe = [*way[:depth], copy(way[depth]).go_to(number)]
            run(stage, probe)
            if len(probe) > depth + 1:
                forks.append((probe, 0, sum(branches) / probes))
            else:
                runs += sum(branches) / probes
        depth += 1
    budget.bar.total = round(runs)
