"""Monte Carlo turns and races: many at once for a Plan, and by the plain rules for any policy."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random

import numpy as np
import pandas as pd

from cardlab import estimates, frames
from cardlab._engine import runs
from cardlab._engine.draws import State, below, next_word
from cardlab._engine.kernels import Array, kernel
from cardlab._input.labels import must_be, named
from cardlab._input.numbers import flag, whole
from cardlab.distributions import Distribution
from cardlab.games.monopoly_express import rules
from cardlab.games.monopoly_express.chains import WAYS
from cardlab.games.monopoly_express.dice import Dice, word
from cardlab.games.monopoly_express.plans import NO_FACE, Plan
from cardlab.games.monopoly_express.positions import MOST_PLAYERS, scoreboard
from cardlab.games.monopoly_express.rules import ENDLESS, MOST_ROLLS, START, Policy, Position
from cardlab.games.monopoly_express.tables import ALONE, JAIL, Turns

MOST_ROUNDS = 1000  # reached only by players who hardly ever bank
LEAST = {"score": 0, "rolls": 1, "turns": 1}  # every other measure is 1 for yes and 0 for no
Measures = dict[str, Array]  # each measure's value in each trial


@dataclass(frozen=True, repr=False)
class Sample:
    """Simulated turns or races: for each measure, how often it took each value."""

    tally: dict[str, Distribution]
    trials: int
    seed: int
    unit: str = field(compare=False)

    def counts(self, measure: str) -> Distribution:
        """How many trials gave each value of a `measure`, such as "score" or "seat 1"."""
        return self.tally[named(measure, {name: name for name in self.tally}, "a measure")]

    def mean(self, measure: str = "score") -> estimates.Estimate:
        """The mean of a `measure`, with its 95% interval. That of a yes or no is its chance."""
        if word(measure) not in LEAST:
            return self.chance(measure)
        counts = self.counts(measure).items()
        total, squares = (sum(ways * value**power for value, ways in counts) for power in (1, 2))
        found = estimates.mean(total, squares, self.trials, self.seed, unit=self.unit)
        return replace(found, low=max(found.low, LEAST[word(measure)]), spec=",.2f")

    def chance(self, measure: str, low: float = 1, high: float = math.inf) -> estimates.Estimate:
        """The chance that a `measure` is from `low` to `high`, both included, with its interval."""
        hits = sum(ways for value, ways in self.counts(measure).items() if low <= value <= high)
        return estimates.proportion(hits, self.trials, self.seed, self.unit)

    def means(self) -> pd.DataFrame:
        """A table of the mean of every measure, with its interval."""
        rows = [{"measure": name, "mean": self.mean(name)} for name in self.tally]
        return frames.sampled(rows, main="mean")

    def __repr__(self) -> str:
        heading = f"Means of {self.trials:,} {self.unit}, seed {self.seed}, with 95% intervals"
        return "\n".join([heading, *(f"{name}: {self.mean(name)}" for name in self.tally)])


@kernel
def _draws(random: State, outcomes: int, count: int) -> Array:
    drawn = np.empty(count, np.int64)
    for place in range(count):
        drawn[place] = below(random, outcomes)
    return drawn


def side_by_side(plan: Plan, turns: Turns, random: State) -> Measures:
    """Play `turns` to their ends, in place, all of them a roll at a time."""
    table, boards = plan.table, plan.table.boards
    rolls, rolling = np.zeros_like(turns.board), np.arange(len(turns.board))
    for _ in range(MOST_ROLLS):
        house_die = boards.has_house_die[turns.board[rolling]].astype(int)
        throw = house_die, turns.state[rolling], _draws(random, WAYS, len(rolling))
        turns.state[rolling], gos = table.throws[throw].T
        turns.gos[rolling] += gos
        rolls[rolling] += 1
        rolling = rolling[turns.state[rolling] != JAIL]
        if rolling.size:
            free = boards.free[turns.board[rolling]]
            sides = _draws(random, 6, free.size).reshape(free.shape)
            faces = np.where(free, boards.faces[np.arange(free.shape[1]), sides], NO_FACE)
            turns.board[rolling], again = plan.choose(Turns(*(p[rolling] for p in turns)), faces)
            rolling = rolling[again]
        if not rolling.size:
            jail = turns.state == JAIL
            complete = zip(table.dice.groups, boards.complete[turns.board].T, strict=True)
            return {
                "score": np.where(jail, 0, table.chips(turns)),
                "rolls": rolls,
                "jail": jail,
                "hotel": table.hotel[turns.state] & ~jail,
            } | {f"complete {name}": done for name, done in complete}
    raise ValueError(ENDLESS)


def _turns(dice: Dice, policy: Policy, start: Position, scores: Array, random: State) -> Measures:
    """Play a turn for each row of scores."""
    if isinstance(policy, Plan):
        rival = scores[:, 1:].max(axis=1, initial=ALONE)
        turns = policy.table.turns(start, len(scores))._replace(mine=scores[:, 0], rival=rival)
        return side_by_side(policy, turns, random)
    source = Random(int(next_word(random)))
    starts = (start._replace(scores=tuple(row)) for row in scores.tolist())
    ends = [rules.turn(dice, policy, source, now) for now in starts]
    complete = [rules.complete(dice, end) for end in ends]
    return {
        "score": np.array([rules.score(dice, end) for end in ends]),
        "rolls": np.array([end.rolls - start.rolls for end in ends]),
        "jail": np.array([end.jailed for end in ends]),
        "hotel": np.array([end.hotel and not end.jailed for end in ends]),
    } | {f"complete {name}": np.array([name in done for done in complete]) for name in dice.groups}


def _races(
    dice: Dice,
    policies: Sequence[Policy],
    start: Position,
    roll_off: bool,
    totals: Array,
    random: State,
) -> Measures:
    """Play a race for each row of `totals`, taking each seat's turn in all that are still on."""
    count, seats = totals.shape
    first = _draws(random, seats, count) if roll_off else np.zeros(count, int)  # a roll-off is fair
    turns = np.zeros(count, int)
    for step in range(MOST_ROUNDS * seats):
        won = totals >= dice.target
        if won.any(axis=1).all():
            return {"turns": turns} | {f"seat {seat + 1}": won[:, seat] for seat in range(seats)}
        seat, due = step % seats, np.flatnonzero(~won.any(axis=1) & (step >= first))
        if due.size:
            mine_first = np.roll(totals[due], -seat, axis=1)
            ends = _turns(dice, policies[seat], START if step else start, mine_first, random)
            totals[due, seat] += ends["score"]
            turns[due] = (step - first[due]) // seats + 1
    raise ValueError(f"nobody reached {dice.target:,} chips in {MOST_ROUNDS:,} rounds")


def _tally(
    play: Callable[[Array, State], Measures], scores: tuple[int, ...], random: State, count: int
) -> dict[str, Counter[int]]:
    measures = play(np.tile(scores, (count, 1)), random)
    return {name: Counter(values.astype(int).tolist()) for name, values in measures.items()}


def _sample(
    play: Callable[[Array, State], Measures],
    policies: Sequence[Policy],
    scores: tuple[int, ...],
    unit: str,
    trials: int,
    seed: int,
) -> Sample:
    fast = all(isinstance(policy, Plan) for policy in policies)
    tally = runs.run(
        partial(_tally, play, scores),
        trials=trials,
        # About a tenth of a second, where a race is about four turns for each player.
        chunk=(20_000 if fast else 600) // (4 * len(policies) if unit == "races" else 1),
        seed=seed,
        label=unit,
        merge=lambda some, more: {name: some[name] + more[name] for name in some},
        in_order=not fast,
    )
    counts = {name: Distribution(values) for name, values in tally.items()}
    return Sample(counts, *runs.checked(unit, trials, seed), unit)


def _ready(dice: Dice, policy: Policy, start: Position) -> Policy:
    if not isinstance(start, Position) or start.jailed:
        raise ValueError("start must be a position outside jail, such as position(faces)[0]")
    must_be("a policy", policy, Callable, "a function or a plan for these dice")
    return policy.for_game(dice) if isinstance(policy, Plan) else policy


def simulate(
    dice: Dice, policy: Policy, turns: int = 100_000, seed: int = 1, start: Position = START
) -> Sample:
    """Play so many `turns` by a `policy`, each rolling on from the position `start`.

    The result measures "score", "rolls", "jail", "hotel" (banked), and "complete brown" and so on
    (even if jail follows). The same `seed` gives the same result.
    """
    play = partial(_turns, dice, _ready(dice, policy, start), start)
    return _sample(play, [policy], scoreboard(dice.target, start.scores), "turns", turns, seed)


def race(
    dice: Dice,
    *policies: Policy,
    races: int = 10_000,
    seed: int = 1,
    roll_off: bool = True,
    scores: Iterable[int] | None = None,
    start: Position = START,
) -> Sample:
    """Play so many `races` to the target, with 1 to 6 `policies` seated in order of play.

    A `roll_off` draws who begins; without one, seat 1 does. `scores` are the chips that each seat
    has banked already. With a position as `start`, seat 1 begins by rolling on from there.
    The result measures the winner's "turns", and a win for "seat 1", "seat 2" and so on.
    The same `seed` gives the same result.
    """
    seats = whole("the number of players", len(policies), 1, MOST_PLAYERS)
    ready = [_ready(dice, policy, start) for policy in policies]
    if scores is None:
        scores = [0] * seats if start.scores == START.scores else start.scores
    banked = scoreboard(dice.target, scores)
    if len(banked) != seats:
        raise ValueError(f"give a score for each of the {seats} players, not {len(banked)}")
    play = partial(_races, dice, ready, start, flag("roll_off", roll_off) and start is START)
    return _sample(play, ready, banked, "races", races, seed)
