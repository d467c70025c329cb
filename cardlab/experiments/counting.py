"""Counting: a trial that gives every answer in turn, for each different stage of a round.

It walks a stage's game tree depth first. It runs the function again and again, each time repeating
the last run's answers, its *path*, up to the latest step that has another answer left.

A function that starts afresh sees only its arguments and the pieces that are left. So all rounds
that reach it with the same of those have the same future, and that stage is counted once.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from math import lcm, prod
from typing import Any

from cardlab.distributions import Distribution
from cardlab.experiments import checks
from cardlab.experiments.budget import Budget
from cardlab.experiments.chains import Stage
from cardlab.experiments.steps import MANY_PIECES, Step
from cardlab.experiments.trials import (
    THEN,
    TWO_RESULTS,
    Die,
    History,
    Pile,
    Play,
    Situation,
    Trial,
    exact,
    hashable,
    in_order,
)

STAGE_RUNS = 5  # that take as long as finding, checking and keeping a stage
RUN_STEPS = 4  # that take as long as a short run, when they are repeated
FIRST_CHECK, BETWEEN_CHECKS = 2000, 50_000  # runs; checks then add under a tenth to a count's time
SPOT_STEPS = 600  # that are played twice: a few hundred short rounds, in a hundredth of a second
STAGED_SPOT_STEPS = 6000  # the same for rounds of ten stages
LONGEST_ARGUMENTS = 1000  # characters, which are written out in every run
LARGEST_STEP = 20_000  # different pieces × those taken; a spot check of such steps holds 500 MB
# A float such as 0.7 + 0.1, or 0.3 - 0.1 - 0.2, as Python writes it
DRIFTED = re.compile(r"\d\.\d*(?:0{10}|9{10})\d+|\d\.\d{9,}e-1[5-7]")
CAUGHT = "the function caught an error from its trial; take out the `try` to see the cause"


class Counted(Trial):
    """A trial that repeats the steps on a path, and adds new ones past its end."""

    _most_steps = 300  # a tree this deep is almost always a loop
    _endless = "Write a loop as `return trial.then(function, ...)`, and it can be counted"

    def __init__(self, play: Play, pile: Pile, budget: Budget) -> None:
        super().__init__(pile)
        self._budget, self._runs = budget, 0
        self._stages = [Stage(0, play, (), self._copies, has_chosen=False)]
        self._later: dict[Any, Stage] = {}  # never the first, so that play cannot return to that

    def count(self) -> list[Stage]:
        """Every stage that any play can reach, counted, with the round's own function first."""
        checks.spot_check(self.run, self._stages[0], SPOT_STEPS, seed=0)
        if self._later:
            checks.spot_check(self.run, self._stages[0], STAGED_SPOT_STEPS, seed=1)
        generators = checks.generators()
        for stage in self._stages:
            self._count_stage(stage)
        if not self._budget.used and not self._later:
            raise ValueError("the function asks its trial for nothing; take all chance from that")
        if checks.generators() != generators:
            raise ValueError("the function used `random` or numpy's; take chance from the trial")
        return self._stages

    def _count_stage(self, stage: Stage) -> None:
        """Run every path, in the order in which an odometer turns."""
        found: dict[tuple[History, Any, int], int] = defaultdict(int)
        path: list[Step] = []
        while path or not found:
            known = len(self._stages)
            end = self.run(stage, path)
            total = prod([step.total for step in path])
            found[self._history, end, total] += prod([step.ways for step in path])
            if len(self._stages) > known:
                checks.confirm(self.run, stage, path, end)
            self._runs += 1
            self._budget.spend(1 + len(path) // RUN_STEPS if self._later else 1)
            if self._runs % BETWEEN_CHECKS == FIRST_CHECK:
                checks.foresee(self.run, stage, path, self._budget)
                checks.spot_check(self.run, self._stages[0], SPOT_STEPS, seed=self._runs)
            while path and path[-1].number + 1 == path[-1].hands:
                path.pop()
            if path:
                path[-1].go_to(path[-1].number + 1)
        stage.total = lcm(*{total for _, _, total in found})
        for (history, end, total), ways in found.items():
            stage.ends[history][exact(end)] += ways * (stage.total // total)

    def run(self, stage: Stage, path: list[Step], pick: Callable[[int], int] | None = None) -> Any:
        """How a stage ends on a `path`. New steps get their first answer, or one by `pick`."""
        self._stage, self._path, self._pick = stage, path, pick
        self._steps, self._left, self._has_chosen = 0, sum(stage.copies), stage.has_chosen
        end = self._play(stage.function, stage.arguments)
        if unanswered := self._steps - (end is THEN) - len(path):
            raise ValueError(CAUGHT if unanswered > 0 else TWO_RESULTS)
        return self._stage_of(*self._next) if self._next else end

    def _stage_of(self, function: Play, arguments: tuple[Any, ...]) -> Stage:
        """Arguments must be equal and look alike, since a function can tell 1 from True or 1.0."""
        start, text = (function, arguments, self._copies_left(), self._has_chosen), repr(arguments)
        key = hashable("each argument of trial.then", (start, text, *map(type, arguments)))
        if stage := self._later.get(key):
            return stage
        stage = self._later[key] = Stage(len(self._stages), *start)
        self._stages.append(stage)
        self._budget.newest = stage
        if len(text) > LONGEST_ARGUMENTS:
            self._budget.refuse(f"some arguments have over {LONGEST_ARGUMENTS:,} characters")
        if DRIFTED.search(text):
            raise ValueError(
                f"{stage} has a float's rounding error, which would change the count. "
                "Work in whole numbers, such as cents, or in Fractions"
            )
        self._budget.spend(STAGE_RUNS + len(stage.copies) // MANY_PIECES)
        return stage

    def _hand(self, count: int) -> tuple[Any, ...]:
        return self._answer(self._new_hand, count)

    def _roll(self, die: Die, dice: int) -> tuple[Any, ...]:
        return self._answer(self._new_roll, die, dice)

    def _choice(self, situation: Situation, options: tuple[Any, ...]) -> Any:
        return self._answer(self._new_choice, situation, options)[0]

    def _answer(self, new: Callable[..., Step], *asked: Any) -> tuple[Any, ...]:
        """This step's answer from the path or, past its end, from a `new` step."""
        if self._steps > len(self._path):
            step = new(*asked)
            self._path.append(step.go_to(self._pick(step.hands) if self._pick else 0))
        step = self._path[self._steps - 1]
        if step.asked != asked:
            raise ValueError(TWO_RESULTS)
        return step.hand

    def _new_hand(self, count: int) -> Step:
        return self._new_step("draws", (count,), (self._pieces, self._copies_left()), count)

    def _new_roll(self, die: Die, dice: int) -> Step:
        ways = die.ways if isinstance(die, Distribution) else Counter(hashable("each face", die))
        faces = tuple(in_order(ways))
        pile = faces, tuple([ways[face] for face in faces])
        return self._new_step("rolls", (die, dice), pile, dice)

    def _new_step(self, kind: str, asked: Any, pile: Pile, count: int) -> Step:
        is_repeat = count == 1 and self._path and self._path[-1].asked == asked
        self._budget.used |= {kind, f"{kind} in a row"} if is_repeat else {kind}
        if len(pile[0]) * count > LARGEST_STEP:
            self._budget.refuse(f"one step takes {count:,} of {len(pile[0]):,} kinds")
        return Step(asked, pile, count, put_back=kind == "rolls")

    def _new_choice(self, situation: Situation, options: tuple[Any, ...]) -> Step:
        """Options that varied within one situation would tell the player something more."""
        self._budget.used.add("choices")
        if not (different := tuple(dict.fromkeys(hashable("each option", options)))):
            raise ValueError("choose needs at least one option")
        earlier = self._stage.options.setdefault(hashable("knowing", situation), different)
        if set(earlier) != set(options):
            raise ValueError(
                f"knowing={situation[-1]!r} has the options {earlier} in one round and {options} "
                "in another; add whatever decides them to knowing"
            )
        step = Step((situation, options), (different, (1,) * len(different)), 1)
        step.total = 1  # an option is no matter of chance
        return step

    def _copies_left(self) -> tuple[int, ...]:
        for step in reversed(self._path):
            if step.pieces is self._pieces:
                return step.left()
        return self._stage.copies
