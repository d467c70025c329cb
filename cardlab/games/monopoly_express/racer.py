"""Playing for the race: the fewest turns alone, or the best chance against the leading rival.

This is value iteration over scoreboards. A table of *standings* holds the expected value of ending
a turn with so many chips still needed, and is filled in from the finish back. An entry is the value
of one more turn, which is read from the solved goal that fits that scoreboard best. The first goal
is the most chips; each later one is solved for the scoreboard that those before it fit worst.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab._input.numbers import whole
from cardlab.games.monopoly_express.dice import Dice, per_dice
from cardlab.games.monopoly_express.goals import Fit, Gains, Goals, gos_solved
from cardlab.games.monopoly_express.plans import Outlook, Plan
from cardlab.games.monopoly_express.policies import longest_turn
from cardlab.games.monopoly_express.positions import scoreboard
from cardlab.games.monopoly_express.solver import check_size, solve, throw_chances
from cardlab.games.monopoly_express.tables import ALONE, Tables, Turns, tables

SOLVES = 12
MOST_STEPS = 300  # from no chips to the target
MOST_TURNS = 60  # that a race may be expected to last
MOST_KEPT = 25 * 10**7  # values, of four bytes each
NO_RIVAL = 0  # the row of the standings for a player alone; a rival who needs nothing has won
TURN = 0.2  # about what one turn adds to the chance of winning a close race


class Standings(NamedTuple):
    """[steps that the rival needs, steps that I need] the worth of ending my turn there.

    That is my chance of winning or, in the row `NO_RIVAL`, the turns that I still need, negated.
    """

    worth: Array
    step: int  # chips

    def steps(self, need: Array) -> Array:
        return np.asarray(np.clip(-(-need // self.step), 0, len(self.worth) - 1))

    def after(self, row: Array | int, need: Array, chips: Array | int) -> Array:
        """The worth of banking some chips, or of jail with none."""
        return np.asarray(self.worth[row, self.steps(need - chips)])

    def gains(self, row: Array | int, need: Array, chips: Array) -> Array:
        """How much better than jail it is to bank some chips."""
        return np.asarray(np.maximum(self.after(row, need, chips) - self.after(row, need, 0), 0))


@dataclass(frozen=True, eq=False, repr=False)
class Racer(Plan):
    """A policy that sees the scores. Its figures are approximate: `race` measures them."""

    target: int
    solves: int
    goals: Goals
    standings: Standings
    survives: Array  # [state] the chance that the next roll is not jail

    def outlook(self, turns: Turns) -> Outlook:
        standings, table = self.standings, self.table
        row = np.where(turns.rival == ALONE, NO_RIVAL, standings.steps(self.target - turns.rival))
        need = self.target - turns.mine
        fit = self._fit(row, need, turns.gos)
        jail = standings.after(row, need, 0)

        def rolling(after: Turns) -> Array:
            gain = fit.multiple * self.goals.rolling[fit.goal, table.spot(after)]
            at_most = self.survives[after.state] * standings.gains(row, need, need)
            return np.asarray(jail + np.minimum(gain, at_most))

        def stopping(after: Turns) -> Array:
            return standings.after(row, need, table.chips(after))

        return Outlook(self.goals.rolling, fit.goal, stopping, rolling)

    def _fit(self, row: Array, need: Array, gos: Array) -> Fit:
        """The goal for each turn, found once for all the turns that are alike."""
        key = (gos * len(self.standings.worth) + row) * (self.target + 1) + need
        _, first, alike = np.unique(key, return_index=True, return_inverse=True)
        chips = gos[first, None] * self.table.dice.go + self.goals.chips
        fit = self.goals.fit(self.standings.gains(row[first, None], need[first, None], chips))
        return Fit(fit.goal[alike], fit.multiple[alike])

    def _needs(self, *scores: int) -> Array:
        game = self.table.dice.model_copy(update={"target": self.target})
        return self.standings.steps(self.target - np.array(scoreboard(game, scores)))

    def chance(self, mine: int = 0, theirs: int = 0) -> float:
        """About the chance of beating one such rival, at the start of my turn."""
        my_need, their_need = self._needs(mine, theirs)
        return float(1 - self.standings.worth[my_need, their_need])

    def turns(self, mine: int = 0) -> float:
        """About the mean turns to the target for a player alone, at the start of the first."""
        (need,) = self._needs(mine)
        return float(-self.standings.worth[NO_RIVAL, need])

    def for_game(self, dice: Dice) -> Plan:
        super().for_game(dice)
        return self if dice.target == self.target else best_racer(dice, self.solves)

    def __repr__(self) -> str:
        return (
            f"The racer to {self.target:,} chips, which alone takes about {self.turns():.1f} turns"
        )


def best_racer(dice: Dice, solves: int = SOLVES) -> Racer:
    """The policy that plays to win the race, by watching the scores.

    It solves a turn for `solves` scoreboards. More take longer, and lose less.
    """
    return _racer(dice, dice.target, whole("solves", solves, 2, 1000))


@per_dice(2)
def _racer(dice: Dice, target: int, solves: int) -> Racer:
    longest_turn(dice)
    table = tables(dice)
    columns = len(gos_solved(table))
    check_size(table, columns)
    if solves > (most := MOST_KEPT // (columns * table.spots.sum())):
        raise ValueError(f"these dice leave memory for at most {most} solves, not {solves}")
    with progress("solving the race", 1 + solves * columns) as bar:
        typical = _typical_turn(table, target, bar)
        step = _step(dice, target)
        goals = Goals(table, solves, typical, step, target)
        goals.add(lambda chips: np.clip(chips, 0.0, target), bar)
        standings = _standings(goals, step, target)
        for solved in range(2, solves + 1):
            goals.add(_worst_fitted(standings, goals), bar)
            if solved in (solves // 3, 2 * solves // 3, solves):
                standings = _standings(goals, step, target)
    survives = throw_chances(table)[0].sum(axis=(0, 2))
    return Racer(table, target, solves, goals, standings, survives)


def _typical_turn(table: Tables, target: int, bar: Any) -> float:
    """Roughly the mean chips of a turn: its best if it starts with one Go, and gets no more."""
    has_gos = table.throws.gos.any()
    chips = table.chips(table.at_every_spot(np.array([1 if has_gos else 0])))
    stopping = np.minimum(chips, target).astype(np.float32)
    typical = float(solve(table, stopping, 1e-4 * stopping.max(), bar)[0, table.first_spot[0]])
    if target > MOST_TURNS * typical:
        raise ValueError(
            f"a race to {target:,} chips is too long to solve: a turn banks about {typical:,.0f}, "
            f"and the limit is {MOST_TURNS} turns; so far from the finish, play best_turn()"
        )
    return typical


def _step(dice: Dice, target: int) -> int:
    """The least difference between two scores, or a multiple if that would give too many steps."""
    pays = [pay for group in dice.groups.values() for pay in (group.per_die, group.complete)]
    least = math.gcd(dice.go, dice.house, dice.hotel, *pays)
    return least * math.ceil(target / least / MOST_STEPS)


def _worst_fitted(standings: Standings, goals: Goals) -> Gains:
    """The gains that the goals miss most, among scoreboards spread over the whole race."""
    last = len(standings.worth) - 1
    steps = np.unique(np.linspace(1, last, 44).round().astype(int))
    row, need = (each.ravel() for each in np.meshgrid([NO_RIVAL, *steps], steps * standings.step))
    gains = standings.gains(row[:, None], need[:, None], goals.chips)
    gains[row == NO_RIVAL] *= TURN
    missed = goals.size(gains) ** 2 - goals.fit(gains).multiple ** 2
    worst = np.argmax(missed.round(12))  # alike on any processor
    return partial(standings.gains, row[worst], need[worst])


def _standings(goals: Goals, step: int, target: int) -> Standings:
    last = math.ceil(target / step)
    standings = Standings(np.ones((last + 1, last + 1)), step)
    _fill_alone(standings, goals)
    _fill_duel(standings, goals)
    return standings


class Turn(NamedTuple):
    """A turn's worth is `banked + failing * jail`, whatever jail is worth."""

    banked: Array
    failing: Array


def _turn(standings: Standings, goals: Goals, row: Array, steps: Array) -> Turn:
    """The turns at some scoreboards, each played for the goal that fits best at present."""
    chips, weights = goals.chips, goals.weights
    need = steps[:, None] * standings.step
    goal = goals.fit(standings.gains(row[:, None], need, chips)).goal
    shares = goals.gains[goal] * weights * goals.rolling[goal, goals.table.first_spot[0], None]
    banked = (shares * standings.after(row[:, None], need, chips)).sum(axis=1)
    return Turn(banked, 1 - shares.sum(axis=1))


def _fill_alone(standings: Standings, goals: Goals) -> None:
    worth = standings.worth[NO_RIVAL]
    worth[0] = 0
    for steps in range(1, len(worth)):
        worth[steps] = worth[steps - 1] if steps > 1 else -1  # a guess, to choose the goal by
        for _ in range(2):
            turn = _turn(standings, goals, np.array([NO_RIVAL]), np.array([steps]))
            worth[steps] = min(((turn.banked - 1) / (1 - turn.failing))[0], worth[steps - 1])


def _fill_duel(standings: Standings, goals: Goals) -> None:
    """Take together the scoreboards that need the same steps in all, since jail swaps them."""
    worth, last = standings.worth, len(standings.worth) - 1
    for total in range(2, 2 * last + 1):
        mine = np.arange(max(1, total - last), min(last, total - 1) + 1)
        theirs = total - mine
        worth[theirs, mine] = np.where(mine > 1, worth[theirs, mine - 1], 0.1)  # a guess
        for _ in range(2):
            my_turn = _turn(standings, goals, theirs, mine)
            their_turn = Turn(np.flip(my_turn.banked), np.flip(my_turn.failing))
            # They win by their own turn, or by failing and then seeing me lose from mine.
            i_lose = 1 - my_turn.banked - my_turn.failing
            they_win = their_turn.banked + their_turn.failing * i_lose
            they_win /= 1 - their_turn.failing * my_turn.failing
            worth[theirs, mine] = np.clip(1 - they_win, 0, worth[theirs, mine - 1])
