"""Solving the betting: each branch on its own, and the blind opening by minimax.

Until a seen player acts, no action says anything about any card. So each spot at which that first
happens starts a game of its own, a *branch*, and the *opening* before it has no hidden information.
"""

import math
from typing import Any

import numpy as np

from cardlab._engine.progress import progress
from cardlab._input.numbers import exactly
from cardlab.betting.cfr import CFR
from cardlab.betting.kinds import OUTCOMES, Kinds, sorted_into_kinds
from cardlab.betting.rules import Rules, Spot
from cardlab.betting.solution import Solution
from cardlab.betting.trees import Strategy, Tree, check_size
from cardlab.estimates import Bounds
from cardlab.showdown import Game

WITHIN, CLOSEST = 0.004, 1e-5  # antes
MOST_HANDS = 200_000


def solve(game: Game, rules: Rules | None = None, within: float = WITHIN) -> Solution:
    """Both seats' best play, with `high - low` at most `within` antes.

    Branches that best play avoids are solved too, to `within` times their pot.

    >>> from cardlab import Showdown
    >>> three_cards = Showdown("Qs Ks As", 1, lambda hand: (0, hand[0].rank), ["card"])
    >>> solved = solve(three_cards, Rules(rounds=1, cap=1, seen_pays=1, blind=(False, False)))
    >>> solved.low <= -1 / 9 <= solved.high
    True
    """
    opening, within = _prepared(game, rules, within)
    branches = list(opening.branches.values())
    sizes = [sum(map(len, branch.tree.spots)) for branch in branches]
    with progress("Solving every branch", sum(sizes)) as bar:
        for branch, size in zip(branches, sizes, strict=True):
            done, enough = bar.n, within * branch.tree.start.pot
            while branch.bounds.gap > enough:
                branch.improve()
                _advance(bar, done + size * _nearness(branch.bounds, enough))
    _narrow(opening, within)
    slips = {branch.tree.start.history: branch.slip for branch in branches}
    del branches  # so that each one's regrets are freed as its strategy is taken
    strategy = opening.strategy(opening.start)
    return Solution(game, opening.start.rules, opening.kinds, strategy, slips)


def bounds(game: Game, rules: Rules | None = None, within: float = WITHIN) -> Bounds:
    """The `low`, `value` and `high` of `solve` alone, for comparing rules.

    This is several times quicker, as it leaves a branch once it is shown to be a mistake.
    """
    return _narrow(*_prepared(game, rules, within))


class _Opening:
    """The spots at which a blind player chooses, and the branches and endings that they lead to."""

    def __init__(self, start: Spot, kinds: Kinds) -> None:
        self.start, self.kinds = start, kinds
        self.options: dict[tuple[str, ...], list[Spot]] = {}
        self.branches: dict[tuple[str, ...], CFR] = {}
        self.endings: dict[tuple[str, ...], float] = {}
        self._odds = dict(zip(OUTCOMES, map(kinds.mean, kinds.odds), strict=True))
        self._enter(start)

    def _enter(self, spot: Spot) -> None:
        if spot.over:
            gains = (chance * spot.gain(0, outcome) for outcome, chance in self._odds.items())
            self.endings[spot.history] = math.fsum(gains)
        elif spot.blind:
            self.options[spot.history] = [spot.after(action) for action in spot.actions]
            for option in self.options[spot.history]:
                self._enter(option)
        else:
            self.branches[spot.history] = CFR(Tree(spot, self.kinds))

    def bounds(self, spot: Spot) -> Bounds:
        if spot.history in self.endings:
            return Bounds(self.endings[spot.history], self.endings[spot.history])
        if spot.history in self.branches:
            return self.branches[spot.history].bounds
        best = max if spot.seat == 0 else min
        lows, highs = zip(*map(self.bounds, self.options[spot.history]), strict=True)
        return Bounds(best(lows), best(highs))

    def least_settled(self, spot: Spot) -> CFR:
        """The branch reached if each seat takes the action with its highest upper bound.

        That branch's gap is at least the spot's, so solving it further narrows the spot's bounds.
        """
        if spot.history in self.branches:
            return self.branches[spot.history]
        hopes = [self.bounds(option).of(spot.seat).high for option in self.options[spot.history]]
        return self.least_settled(self.options[spot.history][np.argmax(hopes)])

    def strategy(self, spot: Spot) -> Strategy:
        """In the opening, each seat takes the action that it is sure to gain most by."""
        if spot.history in self.endings:
            return {}
        if spot.history in self.branches:
            return self.branches.pop(spot.history).strategy()
        options = self.options[spot.history]
        choice = np.argmax([self.bounds(option).of(spot.seat).low for option in options])
        strategy = {spot.history: np.eye(len(options))[:, [choice]]}
        for option in options:
            strategy |= self.strategy(option)
        return strategy


def _narrow(opening: _Opening, within: float) -> Bounds:
    with progress("Narrowing the bounds", 100) as bar:
        while (found := opening.bounds(opening.start)).gap > within:
            _advance(bar, 100 * _nearness(found, within))
            opening.least_settled(opening.start).improve()
    return found


def _nearness(found: Bounds, enough: float) -> float:
    """Roughly the part of the work that is done, since the gap falls as 1 / iterations."""
    return enough / max(found.gap, enough)


def _advance(bar: Any, done: float) -> None:
    bar.update(max(done - bar.n, 0))


def _prepared(game: Game, rules: Rules | None, within: float) -> tuple[_Opening, float]:
    rules = Rules() if rules is None else rules
    if not isinstance(game, Game):
        raise ValueError(f"game must be a Showdown, such as zhajinhua.game(), not {game!r:.60}")
    if not isinstance(rules, Rules):
        raise ValueError(
            f"rules must be a betting.Rules, such as Rules(rounds=2), not {rules!r:.60}"
        )
    within = float(exactly("within", within, CLOSEST, 1))
    if (hands := len(game.table.scores)) > MOST_HANDS:
        raise ValueError(f"{hands:,} different hands is over the solver's limit of {MOST_HANDS:,}")
    kinds = sorted_into_kinds(game.table)
    check_size(rules, kinds)
    return _Opening(rules.start, kinds), within
