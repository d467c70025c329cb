"""A solved game: its value, its advice, and the price of playing otherwise."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.betting import own_strategies, sequence_form
from cardlab.betting.histories import History, spot_after
from cardlab.betting.kinds import Kinds, sorted_into_kinds
from cardlab.betting.rules import SEATS, Rules, Spot
from cardlab.betting.trees import Strategy, Tree, check_size
from cardlab.cards import Cards
from cardlab.estimates import Bounds
from cardlab.showdown import Game

PLACES = 10  # of a worth; beyond them is only the floats' rounding
FAINTEST = 1e-9  # weight in a range; any less would be lost when my cards remove all the rest


class Solution:
    """What `solve` returns. Gains are in antes a hand.

    The first seat's strategy gains `low` against its best response, and the second's gives up
    `high` to its own. So the true value is between them, as is `value`, the gain when they meet.
    `high - low` bounds the exploitability of either strategy.
    """

    def __init__(
        self,
        game: Game,
        rules: Rules,
        kinds: Kinds,
        strategy: Strategy,
        slips: Mapping[tuple[str, ...], float],
    ) -> None:
        self.game, self.rules, self.kinds = game, rules, kinds
        self.strategy, self.slips = strategy, slips
        tree = Tree(rules.start, kinds)
        first, second = (tree.chances(seat, strategy) for seat in (0, 1))
        self.bounds = tree.bounds(first, second)
        self.low, self.high = self.bounds
        self.value = min(max(tree.gain(0, first, second), self.low), self.high)

    def __repr__(self) -> str:
        return f"Solved: the first seat gains {self.bounds} antes a hand"

    def at(self, history: History = "") -> "Decision":
        """The decision that follows these actions, for every hand."""
        return Decision(self, self._spot(history))

    def decisions(self) -> Iterator["Decision"]:
        """Every decision, each before those that follow it."""
        return (Decision(self, spot) for spot in self.rules.start.onward() if not spot.over)

    def chances(self, hand: "Cards | None" = None, history: History = "") -> dict[str, float]:
        """How often to take each action with this hand. It is quick enough to play by."""
        spot = self._spot(history)
        chances = self.strategy[spot.history][:, self._column(hand, spot)]
        return dict(zip(spot.actions, chances.tolist(), strict=True))

    def advise(self, hand: "Cards | None" = None, history: History = "") -> pd.DataFrame:
        """For the player to act, each action's `chance` and `worth`.

        Worth is the mean gain over the whole hand if both then play the solution, so a fold is
        worth minus what was paid. A blind player needs no hand, and theirs makes no difference.
        """
        decision = self.at(history)
        column = self._column(hand, decision.spot)
        advice = {"chance": decision.chances[column], "worth": decision.worth[column]}
        return pd.DataFrame(advice, pd.Index(decision.spot.actions, name="action"))

    def price(self, habit: own_strategies.Habit) -> pd.DataFrame:
        """What a strategy of your own gains in each seat, and loses beside the solution's gain.

        `habit(spot)` returns an action, or a dict from actions to the hands that take them: a
        range, the weakest category or hand, a list of categories, or a chance. Each takes from
        what those before it left, and the rest fold.
        """
        kinds, own = own_strategies.spelt_out(habit, self.game, self.rules, self.kinds)
        tree = Tree(self.rules.start, kinds)
        found = []
        for seat, value in enumerate([self.value, -self.value]):
            mine = tree.chances(seat, own)
            gain = tree.gain(seat, mine, self._rows(tree, 1 - seat))
            worst = -tree.gain(1 - seat, None, mine)
            found.append([gain, worst, value - gain, value - worst])
        names = ["against_solution", "against_best_reply", "loss_to_solution", "loss_to_best_reply"]
        return pd.DataFrame(found, pd.Index(SEATS, name="seat"), names)

    def bounds_after(self, history: History) -> Bounds:
        """The first seat's gain from a spot on, if no seen player has yet acted."""
        spot = spot_after(self.rules, history)
        if not all(earlier.blind for earlier in spot.before):
            raise ValueError(f"a seen player has acted {spot}, so the gain depends on their range")
        return self._bounds(Tree(spot, self.kinds))

    def bounds_in(self, game: Game) -> Bounds:
        """What these same strategies prove about a game that ranks the same hands otherwise."""
        if (game.deck, game.hand_size) != (self.game.deck, self.game.hand_size):
            raise ValueError("the two games must have the same deck and hand size")
        kinds = sorted_into_kinds(game.table, self.kinds.of)
        check_size(self.rules, kinds)
        return self._bounds(Tree(self.rules.start, kinds))

    def _bounds(self, tree: Tree) -> Bounds:
        return tree.bounds(self._rows(tree, 0), self._rows(tree, 1))

    def _rows(self, tree: Tree, seat: int) -> Array:
        """A seat's chances in a tree whose kinds are as fine as ours, or finer."""
        return tree.chances(seat, self.strategy, self.kinds.of[tree.kinds.places])

    def _spot(self, history: History) -> Spot:
        is_ours = isinstance(history, Spot) and history.rules == self.rules
        spot = history if isinstance(history, Spot) and is_ours else spot_after(self.rules, history)
        if spot.over:
            raise ValueError(f"the betting is over {spot}; leave out the last action")
        return spot

    def _column(self, hand: "Cards | None", spot: Spot) -> int:
        """The hand's kind, which for a blind player may as well be any."""
        held = self.game.read("" if hand is None else hand)
        if not held and not spot.blind:
            raise ValueError(f"the {SEATS[spot.seat]} seat has seen its cards {spot}; give them")
        if held and len(held) != self.game.hand_size:
            raise ValueError(
                f"a hand has {self.game.hand_size} cards, but '{held}' has {len(held)}"
            )
        return 0 if spot.blind else int(self.kinds.of[self.game.table.place(held)])


@dataclass(frozen=True, repr=False)
class Decision:
    """The solution at one spot. Arrays have a row for each of its `kinds` of hand."""

    solution: Solution
    spot: Spot

    def __repr__(self) -> str:
        return f"The {SEATS[self.spot.seat]} seat's decision {self.spot}"

    @property
    def chances(self) -> Array:
        """[kind, action]: how often to take each action."""
        return self._for_every_kind(self.solution.strategy[self.spot.history])

    @cached_property
    def worth(self) -> Array:
        """[kind, action]: the mean gain over the whole hand, if both then play the solution.

        The opponent is taken to make the solver's rare slips, which gives them a range even after
        an action that the solution never takes.
        """
        spot, solution, seat = self.spot, self.solution, self.spot.seat
        tree = Tree(spot, solution.kinds)
        mine, theirs = (tree.chances(each, solution.strategy) for each in (seat, 1 - seat))
        their_range = self._reach(1 - seat, slips=True)
        their_range = np.maximum(their_range / their_range.max(), FAINTEST)
        their_reach = sequence_form.reaches(tree.plans[1 - seat], theirs, their_range, 0.0)
        won = tree.parts(seat, tree.worth(seat, mine, their_reach))[spot.history]
        met = solution.kinds.mean(their_range) if spot.blind else solution.kinds.beside(their_range)
        worth = won / met - spot.paid[seat]
        return self._for_every_kind(worth.round(PLACES) + 0.0)

    @cached_property
    def reached(self) -> Array:
        """The chance of holding each kind and coming to this spot, if both play the solution."""
        kinds, seat = self.solution.kinds, self.spot.seat
        met = np.maximum(kinds.beside(self._reach(1 - seat)), 0)
        reached: Array = kinds.shares * self._reach(seat) * met
        return reached

    @property
    def frequency(self) -> float:
        """The share of hands that come to this spot, if both play the solution."""
        return math.fsum(self.reached.tolist())

    @property
    def hands(self) -> Array:
        """Each kind's share of the hands that the player comes here with, slips included."""
        kinds, reach = self.solution.kinds, self._reach(self.spot.seat, slips=True)
        hands: Array = kinds.shares * reach / kinds.mean(reach)
        return hands

    def by_strength(self) -> pd.DataFrame:
        """`game.strengths()`, with each one's `share` of `hands` and its chance of each action."""
        return self.solution.game.strengths().join(self._grouped(self.solution.kinds.strengths))

    def by_category(self) -> pd.DataFrame:
        """Each category's `share` of `hands`, and its chance of each action."""
        game, kinds = self.solution.game, self.solution.kinds
        grouped = self._grouped(game.table.categories[kinds.strengths])
        return grouped.set_axis(pd.Index(game.categories, name="category")[grouped.index])

    def _grouped(self, groups: Array) -> pd.DataFrame:
        hands, present = self.hands, np.unique(groups)
        columns = {"share": np.bincount(groups, hands)[present]}
        for action, chances in zip(self.spot.actions, self.chances.T, strict=True):
            columns[action] = np.bincount(groups, hands * chances)[present] / columns["share"]
        return pd.DataFrame(columns, present)

    def _reach(self, seat: int, slips: bool = False) -> Array:
        """For each kind, the chance that a seat's own actions were those of this history."""
        reach, slip = np.ones(len(self.solution.kinds)), 0.0
        for spot, action in zip(self.spot.before, self.spot.history, strict=True):
            if slips:
                slip = self.solution.slips.get(spot.history, slip)
            if spot.seat == seat and not (slips and spot.blind):  # that would tell nothing
                reach *= self.solution.strategy[spot.history][spot.actions.index(action)] + slip
        return reach

    def _for_every_kind(self, by_action: Array) -> Array:
        return np.broadcast_to(by_action.T, (len(self.solution.kinds), len(by_action)))
