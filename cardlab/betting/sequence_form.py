"""One seat's decisions in sequence form, and the passes over them as compiled loops.

A decision and a kind of hand make an information set. A row's worth is its counterfactual value.

Each action at each decision has a *row*, with a number for each kind of hand. Row 0 stands for the
start. A blind player's hands are all alike, so a blind row uses its first number only.

A row's *reach* is the chance that the seat's own choices lead through it. Its *worth* is the chips
won from then on, less those still to be paid, summed over the opponent's hands times their reach.

The loops use only +, -, × and ÷, in a fixed order, so that every processor gives the same bits.
"""

from typing import NamedTuple

import numpy as np

from cardlab._engine.kernels import Array, inner, kernel
from cardlab.showdown.card_removal import LOSE, TIE, WIN, Sweep, add_gains

TINY = 1e-200  # added to every weight, so that no weights at all mean equal chances


class Plan(NamedTuple):
    """One seat's decisions, each before those that follow it, and its payoffs."""

    first_rows: Array  # of each decision, and one past the end
    parents: Array  # the seat's own last row before each decision
    facing: Array  # the opponent's last row before each decision
    blind: Array  # for each row
    first_payoffs: Array  # of each row, and one past the end
    against: Array  # for each payoff, the opponent's row that brings it about
    chips: Array  # [payoff, my outcome]


@inner
def _fill(target: Array, value: float) -> None:
    for kind in range(len(target)):
        target[kind] = value


@inner
def _add(target: Array, factor: float, source: Array) -> None:
    for kind in range(len(target)):
        target[kind] += factor * source[kind]


@inner
def _mean(values: Array, shares: Array) -> float:
    total = 0.0
    for kind in range(len(shares)):
        total += values[kind] * shares[kind]
    return total


@inner
def _width(plan: Plan, row: int, kinds: int) -> int:
    return 1 if plan.blind[row] else kinds


@kernel
def regret_matching(plan: Plan, weights: Array) -> Array:
    """Chances in proportion to the positive weights of each decision's rows."""
    chances, totals = np.empty_like(weights), np.empty(weights.shape[1])
    for decision in range(len(plan.parents)):
        first, stop = plan.first_rows[decision], plan.first_rows[decision + 1]
        width = _width(plan, first, len(totals))
        _fill(totals[:width], 0.0)
        for row in range(first, stop):
            for kind in range(width):
                chances[row, kind] = max(weights[row, kind], 0.0) + TINY
                totals[kind] += chances[row, kind]
        for kind in range(width):
            totals[kind] = np.reciprocal(totals[kind])
        for row in range(first, stop):
            for kind in range(width):
                chances[row, kind] *= totals[kind]
    return chances


@inner
def drop_rare(plan: Plan, chances: Array, least: float) -> None:
    """Give up the actions whose chance is under `least`, in favour of the others."""
    for decision in range(len(plan.parents)):
        first, stop = plan.first_rows[decision], plan.first_rows[decision + 1]
        for kind in range(_width(plan, first, chances.shape[1])):
            total = 0.0
            for row in range(first, stop):
                if chances[row, kind] < least:
                    chances[row, kind] = 0.0
                total += chances[row, kind]
            for row in range(first, stop):
                chances[row, kind] /= total


@kernel
def reaches(plan: Plan, chances: Array, start: Array, slip: float) -> Array:
    """Each row's reach, from that at the `start`, if every action has an extra chance of `slip`."""
    reach = np.empty_like(chances)
    for kind in range(len(start)):
        reach[0, kind] = start[kind]
    for decision, parent in enumerate(plan.parents):
        first, stop = plan.first_rows[decision], plan.first_rows[decision + 1]
        width = _width(plan, first, len(start))
        if plan.blind[parent]:
            _fill(reach[parent, :width], reach[parent, 0])
        for row in range(first, stop):
            for kind in range(width):
                reach[row, kind] = reach[parent, kind] * (chances[row, kind] + slip)
    return reach


@inner
def _against_any_hand(chips: Array, odds: Array, kind: int) -> float:
    lose, tie, win = odds[LOSE, kind], odds[TIE, kind], odds[WIN, kind]
    gain: float = chips[LOSE] * lose + chips[TIE] * tie + chips[WIN] * win
    return gain


@kernel
def payoffs(plan: Plan, theirs: Plan, their_reach: Array, sweep: Sweep, odds: Array) -> Array:
    """Each row's worth up to the seat's next decision.

    A blind player's range is every hand, and `odds` has each kind's chances against that. Only a
    seen row against a seen row needs a sweep, and all of a row's payoffs share one.
    """
    kinds = len(sweep.shares)
    worth, gains = np.empty((len(plan.blind), kinds)), np.zeros((len(odds), kinds))
    room, their_odds = np.empty(kinds), odds[::-1].copy()
    for row, blind in enumerate(plan.blind):
        mine = room if blind else worth[row]
        _fill(mine, 0.0)
        to_sweep = False
        for payoff in range(plan.first_payoffs[row], plan.first_payoffs[row + 1]):
            reach, chips = their_reach[plan.against[payoff]], plan.chips[payoff]
            if theirs.blind[plan.against[payoff]]:
                for kind in range(kinds):
                    mine[kind] += reach[0] * _against_any_hand(chips, odds, kind)
            elif blind:  # only the mean is wanted, so take it over their kinds
                for kind in range(kinds):
                    mine[kind] += reach[kind] * _against_any_hand(chips, their_odds, kind)
            else:
                to_sweep = True
                for outcome in range(len(gains)):
                    _add(gains[outcome], chips[outcome], reach)
        if to_sweep:
            add_gains(sweep, gains, mine)
            gains[:] = 0.0
        if blind:
            worth[row, 0] = _mean(mine, sweep.shares)
    return worth


@inner
def _mix(first: int, stop: int, chances: Array, worth: Array, mixed: Array) -> None:
    _fill(mixed, 0.0)
    for row in range(first, stop):
        for kind in range(len(mixed)):
            mixed[kind] += chances[row, kind] * worth[row, kind]


@kernel
def back_up(plan: Plan, worth: Array, shares: Array, chances: Array, best: bool) -> None:
    """Add to each row the worth of later decisions, taken by `chances` or in the `best` way."""
    room = np.empty(len(shares))
    for decision in range(len(plan.parents) - 1, -1, -1):
        first, stop = plan.first_rows[decision], plan.first_rows[decision + 1]
        later = room[: _width(plan, first, len(room))]
        if best:
            _fill(later, -np.inf)
            for row in range(first, stop):
                for kind in range(len(later)):
                    later[kind] = max(later[kind], worth[row, kind])
        else:
            _mix(first, stop, chances, worth, later)
        parent = plan.parents[decision]
        if plan.blind[parent] and not plan.blind[first]:
            worth[parent, 0] += _mean(later, shares)
        else:
            _add(worth[parent, : len(later)], 1.0, later)


@kernel
def add_regrets(
    plan: Plan, regrets: Array, chances: Array, worth: Array, kept: Array, discount: float
) -> None:
    """Add what each action would have gained over the mix, to the part `kept` of each decision's.

    Positive regrets are then multiplied by `discount`, and negative ones by a half.
    """
    room = np.empty(regrets.shape[1])
    for decision, part in enumerate(kept):
        first, stop = plan.first_rows[decision], plan.first_rows[decision + 1]
        mixed = room[: _width(plan, first, len(room))]
        _mix(first, stop, chances, worth, mixed)
        for row in range(first, stop):
            for kind in range(len(mixed)):
                regret = part * regrets[row, kind] + (worth[row, kind] - mixed[kind])
                regrets[row, kind] = regret * (discount if regret > 0 else 0.5)


@inner
def add_to_average(plan: Plan, played: Array, chances: Array, reach: Array, weight: float) -> None:
    """Add a strategy to those `played`, by how often it comes to each decision."""
    for decision, parent in enumerate(plan.parents):
        first, stop = plan.first_rows[decision], plan.first_rows[decision + 1]
        for row in range(first, stop):
            for kind in range(_width(plan, first, played.shape[1])):
                played[row, kind] += weight * reach[parent, kind] * chances[row, kind]


@kernel
def traffic(plan: Plan, theirs: Plan, their_reach: Array, shares: Array) -> Array:
    """How often the opponent leads to each decision."""
    found = np.empty(len(plan.facing))
    for decision, row in enumerate(plan.facing):
        reach = their_reach[row]
        found[decision] = reach[0] if theirs.blind[row] else _mean(reach, shares)
    return found
