"""Simulated turns and races: many at once for a Plan, and by the plain rules for any policy."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np
import pandas as pd

from cardlab import estimates, frames
from cardlab._engine import runs
from cardlab._engine.draws import State, below, next_word
from cardlab._engine.kernels import Array, kernel
from cardlab._input.labels import choice
from cardlab._input.numbers import flag, whole
from cardlab.distributions import Distribution
from cardlab.games.monopoly_express import rules
from cardlab.games.monopoly_express.chains import WAYS
from cardlab.games.monopoly_express.dice import Dice, word
from cardlab.games.monopoly_express.plans import PLACED, Plan
from cardlab.games.monopoly_express.positions import MOST_PLAYERS, scoreboard
from cardlab.games.monopoly_express.rules import ENDLESS, MOST_ROLLS, START, Policy, Position
from cardlab.games.monopoly_express.tables import ALONE, JAIL

MOST_ROUNDS = 1000
LEAST = {"score": 0, "rolls": 1, "turns": 1}  # every other measure is 1 for yes and 0 for no
Measures = dict[str, Array]  # each measure's value in each trial


@dataclass(frozen=True, repr=False)
class Sample:
    """How often each measure of a turn, or of a race, took each value."""

    tally: dict[str, Distribution]
    trials: int
    seed: int
    unit: str = field(compare=False)

    def _named(self, measure: str) -> str:
        names = {word(name): name for name in self.tally}
        return names.get(word(str(measure))) or choice("the measure", measure, self.tally)

    def counts(self, measure: str) -> Distribution:
        return self.tally[self._named(measure)]

    def mean(self, measure: str = "score") -> estimates.Estimate:
        name = self._named(measure)
        if name not in LEAST:
            return self.chance(name)
        total = sum(ways * value for value, ways in self.tally[name].items())
        squares = sum(ways * value**2 for value, ways in self.tally[name].items())
        found = estimates.mean(total, squares, self.trials, self.seed, unit=self.unit)
        return replace(found, low=max(found.low, LEAST[name]), spec=",.2f")

    def chance(self, measure: str, low: float = 1, high: float = math.inf) -> estimates.Estimate:
        """The chance of a value from `low` to `high`, both included."""
        hits = sum(ways for value, ways in self.counts(measure).items() if low <= value <= high)
        return estimates.proportion(hits, self.trials, self.seed, self.unit)

    def means(self) -> pd.DataFrame:
        """The mean of every measure, with its interval."""
        rows = [{"measure": name, "mean": self.mean(name)} for name in self.tally]
        return frames.sampled(rows, main="mean")

    def __repr__(self) -> str:
        heading = f"Means of {self.trials:,} {self.unit}, seed {self.seed}, with 95% intervals"
        return "\n".join([heading, *(f"{name}: {self.mean(name)}" for name in self.tally)])


class Ends(NamedTuple):
    """How each of some turns ended."""

    score: Array
    rolls: Array
    jail: Array
    hotel: Array  # banked
    complete: Array  # [turn, group], even if jail followed


@kernel
def _draws(random: State, outcomes: int, count: int) -> Array:
    drawn = np.empty(count, np.int64)
    for place in range(count):
        drawn[place] = below(random, outcomes)
    return drawn


def _side_by_side(plan: Plan, start: Position, scores: Array, random: State) -> Ends:
    """Play a turn for each row of scores, all of them a roll at a time."""
    table, count = plan.table, len(scores)
    rival = scores[:, 1:].max(axis=1, initial=ALONE)
    turns = table.turns(start, count)._replace(mine=scores[:, 0], rival=rival)
    rolls, rolling = np.zeros(count, int), np.arange(count)
    for _ in range(MOST_ROLLS):
        house_die = table.boards.has_house_die[turns.board[rolling]].astype(int)
        throw = house_die, turns.state[rolling], _draws(random, WAYS, len(rolling))
        turns.state[rolling] = table.throws.state[throw]
        turns.gos[rolling] += table.throws.gos[throw]
        rolls[rolling] += 1
        rolling = rolling[turns.state[rolling] != JAIL]
        if rolling.size:
            free = table.boards.free[turns.board[rolling]]
            sides = np.where(free, _draws(random, 6, free.size).reshape(free.shape), PLACED)
            turns.board[rolling], again = plan.choose(turns.some(rolling), sides)
            rolling = rolling[again]
        if not rolling.size:
            jail = turns.state == JAIL
            score = np.where(jail, 0, table.chips(turns))
            hotel = table.hotel[turns.state] & ~jail
            return Ends(score, rolls, jail, hotel, table.boards.complete[turns.board])
    raise ValueError(ENDLESS)


def _by_the_rules(
    dice: Dice, policy: Policy, start: Position, scores: Array, random: State
) -> Ends:
    """Play a turn for each row of scores, one after another."""
    source = Random(int(next_word(random)))
    starts = (start._replace(scores=tuple(row)) for row in scores.tolist())
    ends = [rules.turn(dice, policy, source, now) for now in starts]
    completed = [rules.complete(dice, end) for end in ends]
    return Ends(
        score=np.array([rules.score(dice, end) for end in ends]),
        rolls=np.array([end.rolls - start.rolls for end in ends]),
        jail=np.array([end.jailed for end in ends]),
        hotel=np.array([end.hotel and not end.jailed for end in ends]),
        complete=np.array([[name in done for name in dice.groups] for done in completed]),
    )


def _play(dice: Dice, policy: Policy, start: Position, scores: Array, random: State) -> Ends:
    if isinstance(policy, Plan):
        return _side_by_side(policy, start, scores, random)
    return _by_the_rules(dice, policy, start, scores, random)


def _turns(dice: Dice, policy: Policy, start: Position, random: State, count: int) -> Measures:
    measures = _play(dice, policy, start, np.tile(start.scores, (count, 1)), random)._asdict()
    complete = zip(dice.groups, measures.pop("complete").T, strict=True)
    return measures | {f"complete {name}": done for name, done in complete}


def _races(
    dice: Dice,
    policies: Sequence[Policy],
    scores: tuple[int, ...],
    roll_off: bool,
    random: State,
    count: int,
) -> Measures:
    """Go round the table, playing each seat's turn in all the races that are still on."""
    seats = len(policies)
    first = _draws(random, seats, count) if roll_off else np.zeros(count, int)  # a roll-off is fair
    totals, turns = np.tile(scores, (count, 1)), np.zeros(count, int)
    for step in range(MOST_ROUNDS * seats):
        still_on = totals.max(axis=1) < dice.target
        if not still_on.any():
            won = totals >= dice.target
            return {"turns": turns} | {f"seat {seat + 1}": won[:, seat] for seat in range(seats)}
        seat, due = step % seats, np.flatnonzero(still_on & (step >= first))
        if due.size:
            mine_first = np.roll(totals[due], -seat, axis=1)
            totals[due, seat] += _play(dice, policies[seat], START, mine_first, random).score
            turns[due] = (step - first[due]) // seats + 1
    raise ValueError(f"nobody reached {dice.target:,} chips in {MOST_ROUNDS:,} rounds")


def _tally(
    play: Callable[[State, int], Measures], random: State, count: int
) -> dict[str, Counter[int]]:
    return {name: Counter(each.astype(int).tolist()) for name, each in play(random, count).items()}


def _added(some: dict[str, Counter[int]], more: dict[str, Counter[int]]) -> dict[str, Counter[int]]:
    return {name: some[name] + more[name] for name in some}


def _sample(
    play: Callable[[State, int], Measures],
    policies: Sequence[Policy],
    unit: str,
    trials: int,
    seed: int,
    turns_each: int,
) -> Sample:
    fast = all(isinstance(policy, Plan) for policy in policies)
    tally = runs.run(
        partial(_tally, play),
        trials=trials,
        chunk=(20_000 if fast else 600) // turns_each,
        seed=seed,
        label=unit,
        merge=_added,
        in_order=not fast,
    )
    counts = {name: Distribution(values) for name, values in tally.items()}
    return Sample(counts, *runs.checked(unit, trials, seed), unit)


def _ready(dice: Dice, policy: Policy) -> Policy:
    if not callable(policy):
        raise ValueError(f"a policy is a function or a plan for these dice, not {policy!r}")
    return policy.for_game(dice) if isinstance(policy, Plan) else policy


def simulate(
    dice: Dice, policy: Policy, turns: int = 100_000, seed: int = 1, start: Position = START
) -> Sample:
    """Turns, measured by score, rolls, jail, hotel and "complete GROUP" (even if jail follows)."""
    if not isinstance(start, Position) or start.jailed:
        raise ValueError("start must be a position outside jail, such as position(faces)[0]")
    policy = _ready(dice, policy)
    start = start._replace(scores=scoreboard(dice, start.scores))
    return _sample(partial(_turns, dice, policy, start), [policy], "turns", turns, seed, 1)


def race(
    dice: Dice,
    *policies: Policy,
    races: int = 10_000,
    seed: int = 1,
    roll_off: bool = True,
    scores: Iterable[int] | None = None,
) -> Sample:
    """Races to the target, measured by the winner's turns and by a win for "seat 1", "seat 2"...

    Play goes round in the order given, starting with seat 1 if there is no `roll_off`. `scores`
    are the chips that each seat has already banked.
    """
    seats = whole("the number of players", len(policies), 1, MOST_PLAYERS)
    banked = scoreboard(dice, [0] * seats if scores is None else scores)
    if len(banked) != seats:
        raise ValueError(f"give a score for each of the {seats} players, not {len(banked)}")
    ready = [_ready(dice, policy) for policy in policies]
    play = partial(_races, dice, ready, banked, flag("roll_off", roll_off))
    return _sample(play, ready, "races", races, seed, turns_each=4 * seats)
