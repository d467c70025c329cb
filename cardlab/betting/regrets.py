"""Monte Carlo counterfactual regret minimisation, compiled.

A hand is dealt and played. At a learner's decision, every action is played out once on the same
cards and luck, and its regret grows by what it gained over the learner's mix. Now and then the
learner *slips*, and acts at random, so that play also comes to the spots that it avoids.

It runs on one thread, with only +, -, × and ÷, so that a seed gives one player on any machine. Each
constant was tuned for the least exploitability that half a minute can reach at six seats.
"""

import numpy as np

from cardlab._engine.draws import State, below, uniform
from cardlab._engine.kernels import Array, inner, kernel
from cardlab.betting import lineups
from cardlab.betting.compiled import LOOK, OVER, RESULT, SPOT, Record, act, allowed, gain, is_in
from cardlab.betting.lineups import CHOICES, Lineup

LEARNER = 1  # the memory of the player who learns
SLIPS, AGAIN = 0.1, 0.5  # the chance of a slip, and of repeating it: a war of raises takes several
UNUSUAL = 0.05  # the chance under which a slip is an action that the hand would not take
DOUBT = 0.3  # the weight of the others' lessons after such a slip; at 1 they learn to call too much
HABIT = 3.0  # pots of regret with which a new row leans to how the spot was played until then
PLENTY = 1000  # a row met this often learns ever more seldom, which leaves time for rare ones


@kernel
def learn(
    state: State, lineup: Lineup, start: Record, scores: Array, luck: Array, age: int, room: Array
) -> None:
    """Play some deals, whose weight in the mean chances is `age`. `room` counts the free rows."""
    spots, work, weights = np.empty(2, SPOT), np.empty((3, CHOICES)), np.empty(start.seats)
    spot, mix, slips = spots[0], work[0], np.empty(start.seats, np.int64)
    seldom = 1 / (start.seats - 1) ** 2  # as a lesson's cost grows with the square of the seats
    for deal in range(len(luck)):
        spots[0], weights[:], slips[:], learners = start, 1, LOOK, 0
        lineups.take_seats(spot, scores[deal], luck[deal], deal % start.seats)
        for seat in range(spot.seats):
            learners |= (lineup.players[spot.first + seat].memory == LEARNER) << seat
        while spot.waiting != OVER and spot.still_in & learners:
            if spot.waiting == RESULT or not learners >> spot.seat & 1:
                lineups.step(lineup, spot, mix)
                continue
            lineups.fill_chances(lineup, spot, mix)
            row = _met(lineup, spot, mix, room)
            if row.met and uniform(state) < max(PLENTY / row.met, seldom):
                _add_regrets(lineup, spots, work, row, weights[spot.seat], age)
            act(spot, _choice_or_slip(state, spot, mix, weights, slips), -1)


@inner
def _met(lineup: Lineup, spot: Record, mix: Array, room: Array) -> Record:
    """The learner's row, met once more. With no `room` for a new one, it stays unmet."""
    known = lineups.knowledge(lineup, spot, lineup.players[spot.first + spot.seat].sees_history)
    row = lineups.row_at(lineup.rows, LEARNER, known)
    if not row.met and (row.memory or room[0]):
        room[0] -= not row.memory
        row.memory, row.known = LEARNER, known
        for action in range(CHOICES):
            row.weights[action] = mix[action] * HABIT * spot.pot
    row.met += row.memory != 0
    return row


@inner
def _add_regrets(
    lineup: Lineup, spots: Array, work: Array, row: Record, weight: float, age: int
) -> None:
    """Play out each action from the first of `spots`, in the second."""
    spot, trial, mix, values = spots[0], spots[1], work[0], work[1]
    actions, mean = allowed(spot), 0.0
    for action in range(CHOICES):
        if actions >> action & 1:
            spots[1] = spots[0]
            act(trial, action, -1)
            while trial.waiting != OVER and is_in(trial, spot.seat):
                lineups.step(lineup, trial, work[2])
            values[action] = gain(trial, spot.seat)
            mean += mix[action] * values[action]
    for action in range(CHOICES):
        row.weights[action] += weight * (values[action] - mean) if actions >> action & 1 else 0
        row.played[action] += age * mix[action]


@inner
def _choice_or_slip(state: State, spot: Record, mix: Array, weights: Array, slips: Array) -> int:
    """`slips` has each seat's last, which is a look until there is one."""
    action = int(slips[spot.seat])
    if action == LOOK or not allowed(spot) >> action & 1 or uniform(state) >= AGAIN:
        if uniform(state) >= SLIPS:
            return lineups.chosen(spot, mix)
        action = below(state, CHOICES)
        while not allowed(spot) >> action & 1:
            action = below(state, CHOICES)
    slips[spot.seat] = action
    for seat in range(spot.seats):
        weights[seat] *= DOUBT if seat != spot.seat and mix[action] < UNUSUAL else 1
    return action


@inner
def discount(rows: Array, positive: float, negative: float) -> None:
    """Multiply the regrets of each sign, in the rows that have been met."""
    for row in rows:
        for action in range(CHOICES if row.met else 0):
            row.weights[action] *= positive if row.weights[action] > 0 else negative
