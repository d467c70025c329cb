"""One seat's decisions in sequence form, and the passes over them as compiled loops.

A decision and a kind of hand make an information set.

Each action at each decision has a *row*, with a number for each kind of hand. Row 0 stands for the
start. A blind player's hands are all alike, so a blind row uses its first number only.

A row's *reach* is the chance that the seat's own choices lead through it. Its *counterfactual
value* is the chips won from then on, less those still to be paid, summed over the opponent's hands
times their reach.

The loops use only +, -, × and ÷, in a fixed order, so that every processor gives the same bits.
"""

from typing import NamedTuple

import numpy as np

from cardlab._engine.kernels import Array, inner, kernel
from cardlab.showdown.card_removal import WIN, Sweep, add_gains

TINY = 1e-200  # added to every weight, so that no weights at all mean equal chances


class Sequences(NamedTuple):
    """One seat's decisions, each before those that follow it, and its payoffs."""

    first_rows: Array  # of each decision, and one past the end
    parents: Array  # the seat's own last row before each decision
    facing: Array  # the opponent's last row before each decision
    blind: Array  # for each row
    first_payoffs: Array  # of each row, and one past the end
    against: Array  # for each payoff, the opponent's row that brings it about
    chips: Array  # [payoff, my outcome]


@inner
def add(target: Array, factor: float, source: Array) -> None:
    """Add `factor` times `source` to `target`, with no temporary array."""
    for kind in range(len(target)):
        target[kind] += factor * source[kind]


@inner
def _mean(values: Array, shares: Array) -> float:
    total = 0.0
    for kind in range(len(shares)):
        total += values[kind] * shares[kind]
    return total


@inner
def _width(own: Sequences, row: int, kinds: int) -> int:
    return 1 if own.blind[row] else kinds


@kernel
def regret_matching(own: Sequences, weights: Array) -> Array:
    """The policy that takes each action in proportion to its weight, if that is positive."""
    policy, totals = np.empty_like(weights), np.empty(weights.shape[1])
    for decision in range(len(own.parents)):
        first, stop = own.first_rows[decision], own.first_rows[decision + 1]
        width = _width(own, first, len(totals))
        totals[:width] = 0.0
        for row in range(first, stop):
            for kind in range(width):
                policy[row, kind] = max(weights[row, kind], 0.0) + TINY
                totals[kind] += policy[row, kind]
        for row in range(first, stop):
            for kind in range(width):
                policy[row, kind] = np.divide(policy[row, kind], totals[kind])
    return policy


@kernel
def reaches(own: Sequences, policy: Array, start: Array, tremble: float) -> Array:
    """Each row's reach, from that at the `start`, if `tremble` is added to every chance."""
    reach = np.zeros_like(policy)
    add(reach[0], 1.0, start)
    for decision, parent in enumerate(own.parents):
        first, stop = own.first_rows[decision], own.first_rows[decision + 1]
        width = _width(own, first, len(start))
        if own.blind[parent]:
            reach[parent, :width] = reach[parent, 0]
        for row in range(first, stop):
            for kind in range(width):
                reach[row, kind] = reach[parent, kind] * (policy[row, kind] + tremble)
    return reach


@kernel
def payoffs(
    own: Sequences, theirs: Sequences, their_reach: Array, sweep: Sweep, odds: Array
) -> Array:
    """Each row's counterfactual value, counting only the chips up to the seat's next decision.

    A blind player's range is every hand, and `odds` has each kind's chances against that. Only a
    seen row against a seen row needs a sweep, and all of a row's payoffs share one.
    """
    kinds = len(sweep.shares)
    values, gains = np.zeros((len(own.blind), kinds)), np.zeros((len(odds), kinds))
    for row, blind in enumerate(own.blind):
        mine = values[row]
        to_sweep = False
        for payoff in range(own.first_payoffs[row], own.first_payoffs[row + 1]):
            against = own.against[payoff]
            for outcome, chips in enumerate(own.chips[payoff]):
                if theirs.blind[against]:
                    add(mine, chips * their_reach[against, 0], odds[outcome])
                elif blind:  # only the mean is wanted, so take it over their kinds
                    for kind in range(kinds):
                        mine[kind] += chips * their_reach[against, kind] * odds[WIN - outcome, kind]
                else:
                    to_sweep = True
                    add(gains[outcome], chips, their_reach[against])
        if to_sweep:
            add_gains(sweep, gains, mine)
            gains[:] = 0.0
        if blind:
            mine[0] = _mean(mine, sweep.shares)
    return values


@inner
def _mix(first: int, stop: int, policy: Array, values: Array, mixed: Array) -> None:
    mixed[:] = 0.0
    for row in range(first, stop):
        for kind in range(len(mixed)):
            mixed[kind] += policy[row, kind] * values[row, kind]


@kernel
def back_up(own: Sequences, values: Array, shares: Array, policy: Array, best: bool) -> None:
    """Add to each row the values of later decisions, by `policy` or by a `best` response."""
    room = np.empty(len(shares))
    for decision in range(len(own.parents) - 1, -1, -1):
        first, stop = own.first_rows[decision], own.first_rows[decision + 1]
        later = room[: _width(own, first, len(room))]
        if best:
            later[:] = -np.inf
            for row in range(first, stop):
                for kind in range(len(later)):
                    later[kind] = max(later[kind], values[row, kind])
        else:
            _mix(first, stop, policy, values, later)
        parent = own.parents[decision]
        if own.blind[parent] and not own.blind[first]:
            values[parent, 0] += _mean(later, shares)
        else:
            add(values[parent, : len(later)], 1.0, later)


@kernel
def add_regrets(
    own: Sequences, regrets: Array, policy: Array, values: Array, kept: Array, discount: float
) -> None:
    """Add what each action would have gained over the mix, to the part `kept` of each decision's.

    Positive regrets are then multiplied by `discount`, and negative ones by a half.
    """
    room = np.empty(regrets.shape[1])
    for decision, part in enumerate(kept):
        first, stop = own.first_rows[decision], own.first_rows[decision + 1]
        mixed = room[: _width(own, first, len(room))]
        _mix(first, stop, policy, values, mixed)
        for row in range(first, stop):
            for kind in range(len(mixed)):
                regret = part * regrets[row, kind] + (values[row, kind] - mixed[kind])
                regrets[row, kind] = regret * (discount if regret > 0 else 0.5)
