"""Simulated turns and races: compiled for a Plan, and through the plain rules for any policy."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any

import numpy as np

from cardlab import estimates, runs
from cardlab.checks import choice, flag, whole
from cardlab.draws import State, below, next_word
from cardlab.games.monopoly_express import rules
from cardlab.games.monopoly_express.chains import WAYS
from cardlab.games.monopoly_express.dice import Dice
from cardlab.games.monopoly_express.policies import Plan, choose
from cardlab.games.monopoly_express.rules import ENDLESS, MOST_ROLLS, START, Policy, Position
from cardlab.kernels import Array, kernel

MOST_ROUNDS = 1000


@dataclass(frozen=True)
class Sample:
    """How often each measure of a turn, or of a race, took each value."""

    tally: Counter[tuple[str, int]] = field(repr=False)
    trials: int
    seed: int

    def counts(self, measure: str) -> dict[int, int]:
        measure = choice("the measure", measure, sorted({name for name, _ in self.tally}))
        return {x: n for (name, x), n in sorted(self.tally.items()) if name == measure}

    def mean(self, measure: str = "score") -> estimates.Estimate:
        total, squares = (sum(n * x**k for x, n in self.counts(measure).items()) for k in (1, 2))
        return estimates.mean(total, squares, self.trials, self.seed)

    def chance(self, measure: str, low: float = 1, high: float = math.inf) -> estimates.Estimate:
        """The chance of a value from `low` to `high`, both included."""
        hits = sum(n for x, n in self.counts(measure).items() if low <= x <= high)
        return estimates.proportion(hits, self.trials, self.seed)


@kernel
def _compiled(plan: Any, start: Any, random: State, count: int) -> Array:
    """A row for each turn: its score, its rolls, the last state (-1 in jail) and the last board."""
    table, ends = plan[0], np.empty((count, 4), np.int64)
    sides, found = np.empty(len(table.menu), np.int64), np.empty((table.most, 2), np.int64)
    for turn in range(count):
        (board, state, gos), rolls, again = start, 0, True
        while again:
            way, rolls = below(random, WAYS), rolls + 1
            state, rolled = table.falls[table.building[board], state, way]
            if state < 0:
                break
            if rolls > MOST_ROLLS:
                raise ValueError(ENDLESS)
            gos += rolled
            for die in range(len(sides)):
                sides[die] = below(random, 6) if table.free[board, die] else -1
            board, _, again = choose(plan, (board, state, gos), sides, found)
        score = 0 if again else table.score[board] + table.pay[state] + gos * table.go
        ends[turn] = score, rolls, state, board
    return ends


def _turns(dice: Dice, policy: Policy, start: Position, random: State, count: int) -> Array:
    """A row for each turn: score, rolls, jail, hotel banked, and whether each group is complete."""
    if isinstance(policy, Plan):
        plan = policy.table, policy.rolling, policy.stop_at
        score, rolls, state, board = _compiled(plan, policy.locate(start), random, count).T
        hotel = state // policy.table.police > dice.max_houses
        return np.column_stack([score, rolls, state < 0, hotel, policy.table.done[board]])
    source, rows = Random(int(next_word(random))), []
    for end in (rules.turn(dice, policy, source, start) for _ in range(count)):
        row = rules.score(dice, end), end.rolls - start.rolls, end.jailed, end.hotel > end.jailed
        rows.append([*row, *map(rules.complete(dice, end).count, dice.groups)])
    return np.array(rows, int)


def _races(dice: Dice, policies: list[Policy], roll_off: bool, random: State, count: int) -> Array:
    """A row for each race: how many turns the winner took, and whether each seat won."""
    seats = len(policies)  # a roll-off, with ties rolled again, is fair to every seat
    first = np.array([below(random, seats) if roll_off else 0 for _ in range(count)])
    totals, turns = np.zeros((seats, count), int), np.zeros(count, int)
    for step in range(MOST_ROUNDS * seats):
        live, seat = totals.max(axis=0) < dice.target, step % seats
        if not live.any():
            return np.column_stack([turns, *(totals >= dice.target)])
        if (due := np.flatnonzero(live & (step >= first))).size:
            totals[seat, due] += _turns(dice, policies[seat], START, random, due.size)[:, 0]
            turns[due] = (step - first[due]) // seats + 1
    raise ValueError(f"nobody reached {dice.target:,} chips in {MOST_ROUNDS:,} rounds")


def _tally(play: partial[Array], measures: list[str], random: State, count: int) -> Counter[Any]:
    columns = zip(measures, play(random, count).T.tolist(), strict=True)
    return Counter({(name, x): n for name, xs in columns for x, n in Counter(xs).items()})


def _chunk(dice: Dice, policies: Sequence[Policy]) -> int:
    """Turns in about 50 ms, once the policies are checked."""
    for policy in policies:
        if not callable(policy) or (isinstance(policy, Plan) and policy.dice != dice):
            raise ValueError(f"a policy is a function or a plan for these dice, not {policy!r}")
    return 5000 if all(isinstance(policy, Plan) for policy in policies) else 400


def simulate(
    dice: Dice, policy: Policy, turns: int = 100_000, seed: int = 1, start: Position = START
) -> Sample:
    """Turns, measured by score, rolls, jail, hotel and "complete GROUP" (even if jail follows)."""
    measures = ["score", "rolls", "jail", "hotel", *(f"complete {name}" for name in dice.groups)]
    work = partial(_tally, partial(_turns, dice, policy, start), measures)
    tally = runs.run(work, trials=turns, chunk=_chunk(dice, [policy]), seed=seed, label="turns")
    return Sample(tally, *runs.checked("turns", turns, seed))


def race(
    dice: Dice, *policies: Policy, races: int = 10_000, seed: int = 1, roll_off: bool = True
) -> Sample:
    """Races to the target, measured by the winner's turns and by a win for "seat 1", "seat 2"...

    Play goes round in the order given, starting with seat 1 if there is no `roll_off`.
    """
    seats = whole("the number of players", len(policies), 1, 6)
    play = partial(_races, dice, list(policies), flag("roll_off", roll_off))
    work = partial(_tally, play, ["turns", *(f"seat {n + 1}" for n in range(seats))])
    chunk = _chunk(dice, policies) // (5 * seats)
    tally = runs.run(work, trials=races, chunk=chunk, seed=seed, label="races")
    return Sample(tally, *runs.checked("races", races, seed))
