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
from cardlab.betting.kinds import OUTCOMES, Kinds
from cardlab.betting.rules import Rules, Spot, check
from cardlab.betting.solution import Solution
from cardlab.betting.subgames import Strategy, Subgame, kinds_within_limits
from cardlab.estimates import Bounds
from cardlab.showdown import Game

WITHIN, CLOSEST = 0.004, 1e-5  # antes


def solve(game: Game, rules: Rules | None = None, within: float = WITHIN) -> Solution:
    """Find a Nash equilibrium of the betting, by counterfactual regret minimisation.

    `game` is any Showdown, such as `zhajinhua.game()`, and `rules` is `Rules()` unless given. The
    `Solution` has both seats' strategies, and proven bounds on the first seat's expected value that
    are at most `within` antes apart. Branches that best play avoids are solved too, to `within`
    times their pot. The work grows as 1 / `within`.

    >>> from cardlab import Showdown
    >>> three_cards = Showdown("Qs Ks As", 1, lambda hand: (0, hand[0].rank), ["card"])
    >>> solved = solve(three_cards, Rules(rounds=1, cap=1, seen_pays=1, blind=(False, False)))
    >>> solved.low <= -1 / 9 <= solved.high
    True
    """
    opening, within = _prepared(game, rules, within)
    sizes = {spot: sum(map(len, each.subgame.spots)) for spot, each in opening.branches.items()}
    with progress("Solving every branch", sum(sizes.values())) as bar:
        for spot, branch in opening.branches.items():
            done, enough = bar.n, within * spot.pot
            while branch.bounds.gap > enough:
                branch.improve()
                _advance(bar, done, sizes[spot], branch.bounds.gap, enough)
    _narrow(opening, within)
    return Solution(game, opening.start.rules, opening.kinds, *opening.strategies())


def bounds(game: Game, rules: Rules | None = None, within: float = WITHIN) -> Bounds:
    """Proven bounds on the first seat's expected value, in antes, at most `within` apart.

    The arguments are those of `solve`. This is several times quicker, as it finds no strategy and
    leaves a branch once it is shown to be a mistake.
    """
    return _narrow(*_prepared(game, rules, within))


class _Opening:
    """The spots at which a blind player chooses, and the branches and endings that they lead to."""

    def __init__(self, start: Spot, kinds: Kinds) -> None:
        self.start, self.kinds = start, kinds
        self.options: dict[Spot, list[Spot]] = {}
        self.branches: dict[Spot, CFR] = {}
        self._odds = dict(zip(OUTCOMES, map(kinds.mean, kinds.odds), strict=True))
        self._enter(start)

    def _enter(self, spot: Spot) -> None:
        if spot.blind and not spot.over:
            self.options[spot] = [spot.after(action) for action in spot.actions]
            for option in self.options[spot]:
                self._enter(option)
        elif not spot.over:
            self.branches[spot] = CFR(Subgame(spot, self.kinds))

    def bounds(self, spot: Spot) -> Bounds:
        """Bounds on the first seat's expected value from a `spot` on, by minimax."""
        if spot.over:
            gain = math.fsum(chance * spot.gain(0, end) for end, chance in self._odds.items())
            return Bounds(gain, gain)
        if spot in self.branches:
            return self.branches[spot].bounds
        best = max if spot.seat == 0 else min
        lows, highs = zip(*map(self.bounds, self.options[spot]), strict=True)
        return Bounds(best(lows), best(highs))

    def least_settled(self, spot: Spot) -> CFR:
        """The branch reached if each seat takes the action with its highest upper bound.

        That branch's gap is at least the spot's, so solving it further narrows the spot's bounds.
        """
        if spot in self.branches:
            return self.branches[spot]
        hopes = [self.bounds(option).of(spot.seat).high for option in self.options[spot]]
        return self.least_settled(self.options[spot][np.argmax(hopes)])

    def strategies(self) -> tuple[Strategy, Strategy]:
        """The solution, and the branches' trembling form of it. This uses up the branches.

        In the opening, each seat takes the action with its highest lower bound.
        """
        strategy, trembling = Strategy(), Strategy()
        for spot, options in self.options.items():
            choice = np.argmax([self.bounds(option).of(spot.seat).low for option in options])
            strategy[spot.history] = np.eye(len(options))[:, [choice]]
        while self.branches:
            _, branch = self.branches.popitem()  # which frees its regrets
            strategy |= branch.strategy()
            trembling |= branch.strategy(trembling=True)
        return strategy, trembling


def _narrow(opening: _Opening, within: float) -> Bounds:
    with progress("Narrowing the bounds", 100) as bar:
        while (found := opening.bounds(opening.start)).gap > within:
            _advance(bar, 0, 100, found.gap, within)
            opening.least_settled(opening.start).improve()
    return found


def _advance(bar: Any, done: float, size: float, gap: float, enough: float) -> None:
    """Show progress on a job of some `size`, after those `done`. A gap falls as 1 / iterations."""
    bar.update(max(done + size * enough / max(gap, enough) - bar.n, 0))


def _prepared(game: Game, rules: Rules | None, within: float) -> tuple[_Opening, float]:
    rules = Rules() if rules is None else rules
    check(game, rules)
    if rules.seats > 2:
        raise ValueError(f"only seats=2 can be solved, not {rules.seats}; use simulate or train")
    if rules.rake:
        raise ValueError("a game with a rake cannot be solved, as it is not zero-sum; use train")
    within = float(exactly("within", within, CLOSEST, 1))
    return _Opening(rules.start, kinds_within_limits(game.table, rules)), within
