"""Playing for the race: the fewest turns alone, or the best chance against the leading rival.

This is value iteration over scoreboards. A table of *standings* holds the expected value of ending
a turn with so many chips still needed, and is filled in from the finish back. An entry is the value
of one more turn, played for the solved goal that fits that scoreboard best. The first goal is the
most chips; each later one is solved for the scoreboard that those before it fit worst.
"""

import math
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab._input.numbers import whole
from cardlab.games.monopoly_express.dice import Dice
from cardlab.games.monopoly_express.goals import KEPT, WEIGHTS, Gains, Goals
from cardlab.games.monopoly_express.plans import Outlook, Plan
from cardlab.games.monopoly_express.policies import best_turn
from cardlab.games.monopoly_express.positions import scoreboard
from cardlab.games.monopoly_express.tables import ALONE, Turns

FINE = 300  # the most steps from no chips to the target, which for the box's game are exact
COARSE = 60  # the same while goals are chosen: that is done for each solve, and need not be exact
MOST_TURNS = 60  # that a race may be expected to last; a step is then a fifth of a mean turn
MOST_KEPT = 25 * 10**7  # values, of four bytes each: 1 GB
TURN_AS_CHANCE = 0.4  # about the most that a turn saved adds to the chance of winning a duel
NO_RIVAL = 0  # the row of the standings for a player alone; a rival who needs nothing has won


class Standings(NamedTuple):
    """[steps that the rival needs, steps that I need] the value of ending my turn there.

    That is my chance of winning or, in the row `NO_RIVAL`, the turns that I still need, negated.
    """

    value: Array
    step: int  # chips

    def steps(self, need: Array) -> Array:
        """A `need` of chips in whole steps."""
        return np.asarray(np.maximum(-(-need // self.step), 0))

    def after(self, row: Array, need: Array, chips: Array | int) -> Array:
        """The value of banking some `chips`, or of jail with none."""
        return np.asarray(self.value[row, self.steps(need - np.maximum(chips, 0))])

    def gains(self, row: Array, need: Array, chips: Array) -> Array:
        """How much better than jail it is to bank some `chips`."""
        return np.asarray(self.after(row, need, chips) - self.after(row, need, 0))


@dataclass(frozen=True, eq=False, repr=False)
class Racer(Plan):
    """A policy that sees the scores. Its own figures are approximate: `race` measures them."""

    target: int
    solves: int
    goals: Goals
    standings: Standings

    def outlook(self, turns: Turns) -> Outlook:
        standings, table = self.standings, self.table
        row = np.where(turns.rival == ALONE, NO_RIVAL, standings.steps(self.target - turns.rival))
        need = self.target - turns.mine
        key = (turns.gos * len(standings.value) + row) * (self.target + 1) + need
        _, first, alike = np.unique(key, return_index=True, return_inverse=True)  # to fit each once
        chips = turns.gos[first, None] * table.dice.go + self.goals.chips
        fit = self.goals.fit(standings.gains(row[first, None], need[first, None], chips))
        goal, multiple = (each[alike] for each in fit)

        def rolling(after: Turns) -> Array:
            gain = multiple * self.goals.rolling[goal, table.spot(after)]
            avoids_jail = table.chances[0].sum(axis=(0, 2))[after.state]
            at_most = avoids_jail * standings.gains(row, need, need)
            return np.asarray(standings.after(row, need, 0) + np.minimum(gain, at_most))

        def stopping(after: Turns) -> Array:
            return standings.after(row, need, table.chips(after))

        return Outlook(self.goals.rolling, goal, stopping, rolling)

    def _needs(self, *scores: int) -> Array:
        return self.standings.steps(self.target - np.array(scoreboard(self.target, scores)))

    def chance(self, mine: int = 0, theirs: int = 0) -> float:
        """About my chance in a race of two such players, with these scores, as my turn begins.

        For more players, or a long shot, measure the chance with `race(..., scores=)`.
        """
        return float(1 - self.standings.value[tuple(self._needs(mine, theirs))])

    def turns(self, mine: int = 0) -> float:
        """About the mean number of turns that a player alone needs, with `mine` chips banked."""
        return float(-self.standings.value[NO_RIVAL, self._needs(mine)[0]])

    def for_game(self, dice: Dice) -> Plan:
        super().for_game(dice)
        return self if dice.target == self.target else best_racer(dice, self.solves)

    def __repr__(self) -> str:
        return (
            f"The racer to {self.target:,} chips, which alone takes about {self.turns():.1f} turns"
        )


def best_racer(dice: Dice, solves: int = 8) -> Racer:
    """The policy that plays to win the race, by watching its own score and the leading rival's.

    It solves a turn for `solves` scoreboards. More take longer, and lose less.
    """
    return _racer(dice.for_one_turn(), dice.target, whole("solves", solves, 2, 1000))


@lru_cache(2)
def _racer(dice: Dice, target: int, solves: int) -> Racer:
    best = best_turn(dice)
    if target > MOST_TURNS * best.mean:
        raise ValueError(
            f"a race to {target:,} chips is too long to solve: a turn banks {best.mean:,.0f}, "
            f"and the limit is {MOST_TURNS} turns; so far from the finish, play best_turn()"
        )
    if solves > (most := MOST_KEPT // (len(KEPT) * best.table.spots.sum())):
        raise ValueError(f"these dice leave memory for at most {most} solves, not {solves}")
    goals = Goals(best.table, solves, best.mean)
    with progress("solving the race", solves * len(goals.gos)) as bar:
        goals.add(lambda chips: np.maximum(chips, 0), bar)
        for _ in range(solves - 1):
            goals.add(_worst_fitted(_standings(goals, target, COARSE), goals), bar)
    return Racer(best.table, target, solves, goals, _standings(goals, target, FINE))


def _worst_fitted(standings: Standings, goals: Goals) -> Gains:
    """The gains of the scoreboard that the goals fit worst.

    An error counts for somewhat more where the gains are small, or long shots would be neglected.
    """
    row, steps = np.indices(standings.value.shape).reshape(2, -1, 1)
    gains = standings.gains(row, steps * standings.step, goals.chips)
    gains[row.ravel() == NO_RIVAL] *= TURN_AS_CHANCE
    squares = gains**2 @ WEIGHTS
    missed = (squares - goals.fit(gains)[1] ** 2) / (squares + 1e-12) ** 0.25
    worst = np.argmax(missed.round(6))  # processors differ in the last digits
    return partial(standings.gains, row[worst, 0], steps[worst, 0] * standings.step)


def _standings(goals: Goals, target: int, most_steps: int) -> Standings:
    """The standings, in steps of the least difference between two scores or a multiple of that."""
    dice = goals.table.dice
    pays = [pay for group in dice.groups.values() for pay in (group.per_die, group.complete)]
    least = math.gcd(dice.go, dice.house, dice.hotel, *pays)
    step = least * math.ceil(target / least / most_steps)
    standings = Standings(np.ones((math.ceil(target / step) + 1,) * 2), step)
    _fill_alone(standings, goals)
    _fill_duel(standings, goals)
    return standings


def _turn(standings: Standings, goals: Goals, row: Array, steps: Array) -> tuple[Array, Array]:
    """For the turns at some scoreboards: the expected value from banking, and the chance of jail.

    Which goal fits depends on the value of jail, so callers guess that, and then ask twice.
    """
    row, need = row[:, None], steps[:, None] * standings.step
    after = standings.after(row, need, goals.chips)
    banks = goals.banks[goals.fit(after - standings.after(row, need, 0))[0]]
    return (banks * after).sum(axis=1), 1 - banks.sum(axis=1)


def _fill_alone(standings: Standings, goals: Goals) -> None:
    value = standings.value[NO_RIVAL]
    value[0] = 0
    for steps in range(1, len(value)):
        value[steps] = min(value[steps - 1], -1)
        for _ in range(2):
            (banked,), (jail,) = _turn(standings, goals, np.array([NO_RIVAL]), np.array([steps]))
            value[steps] = min((banked - 1) / (1 - jail), value[steps - 1])


def _fill_duel(standings: Standings, goals: Goals) -> None:
    """Take together the scoreboards that need the same steps in all, since jail swaps them."""
    value, last = standings.value, len(standings.value) - 1
    for total in range(2, 2 * last + 1):
        mine = np.arange(max(1, total - last), min(last, total - 1) + 1)
        theirs = total - mine
        value[theirs, mine] = np.where(mine > 1, value[theirs, mine - 1], 0.1)
        for _ in range(2):
            banked, jail = _turn(standings, goals, theirs, mine)
            their_banked, their_jail = np.flip(banked), np.flip(jail)
            # They win after banking, or by going to jail and then seeing me lose.
            they_win = (their_banked + their_jail * (1 - banked - jail)) / (1 - their_jail * jail)
            value[theirs, mine] = np.clip(1 - they_win, 0, value[theirs, mine - 1])
