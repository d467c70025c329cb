"""A solved game: its value, its advice, and the price of playing otherwise."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.betting import own_strategies, sequence_form
from cardlab.betting.histories import History, has_chinese, spot_after
from cardlab.betting.kinds import Kinds
from cardlab.betting.rules import CHINESE_SEATS, SEATS, Rules, Spot
from cardlab.betting.trees import ALL, Strategy, Tree, kinds_within_limits
from cardlab.cards import Cards
from cardlab.estimates import Bounds
from cardlab.showdown import Game

PLACES = 10  # of a worth; beyond them is only the floats' rounding
FAINTEST = 1e-9  # weight in a range; any less would be lost when my cards remove all the rest
RARE = 0.001  # share of deals, under which the solution says little about the opponent's range
STEP, LEAST_TILT = 1 / 32, 1e-3  # between tilts; antes of regret that a unit of tilt must save
TILTS = np.arange(-63, 64) * STEP  # at 2, the weakest hand of a range would have no weight
ABOUT_EQUAL = 0.09  # antes, so that two such worths are within 0.1 even after rounding


class Solution:
    """What `solve` returns: a strategy for each seat, close to a Nash equilibrium.

    The first seat's strategy has an expected value of `low` antes a hand against a best response,
    and the second's gives up `high` to one. So the game's value is within these `bounds`, as is
    `value`, the first seat's expected value when the two strategies meet. Half of `high - low` is
    their exploitability: what a best response gains over the game's value, averaged over the seats.
    """

    def __init__(
        self, game: Game, rules: Rules, kinds: Kinds, strategy: Strategy, trembling: Strategy
    ) -> None:
        self.game, self.rules, self._kinds = game, rules, kinds
        self._strategy, self._trembling = strategy, trembling
        tree = Tree(rules.start, kinds)
        policies = self._policies(tree, strategy)
        self.bounds = tree.bounds(*policies)
        self.low, self.high = self.bounds
        self.value = min(max(tree.expected_value(0, *policies), self.low), self.high)

    def __repr__(self) -> str:
        return f"Solved: the first seat gains {self.bounds} antes a hand"

    @property
    def kinds(self) -> Kinds:
        """A copy of the kinds of hand, weakest first, with their `strengths` and `shares`."""
        return deepcopy(self._kinds, {id(self._kinds.table): self._kinds.table})

    def at(self, history: History = "") -> "Decision":
        """The `Decision`, for every hand, that follows a `history` such as "call look"."""
        return Decision(self, self._spot(history))

    def decisions(self) -> Iterator["Decision"]:
        """Every `Decision`, each before those that follow it."""
        return (Decision(self, spot) for spot in self.rules.start.onward() if not spot.over)

    def chances(self, hand: "Cards | None" = None, history: History = "") -> dict[str, float]:
        """The solution's chance of each action, for the player to act with this `hand`.

        The arguments are those of `advise`. This is the strategy that `bounds` describes, and is
        quick enough to play by.
        """
        spot = self._spot(history)
        chances = self._strategy[spot.history][:, self.kind(hand, spot, has_chinese(hand, history))]
        return dict(zip(spot.actions, chances.tolist(), strict=True))

    def advise(self, hand: "Cards | None" = None, history: History = "") -> pd.DataFrame:
        """A row for each action: the `chance` with which to take it, and its `worth` in antes.

        `history` is both players' actions so far, as "call look" or "闷 看牌". `hand` is that of
        the player to act. A blind player needs none, and theirs makes no difference.

        Worth is the expected value of the whole hand if both then play the solution, so a fold is
        worth minus what was paid. Only actions within 0.1 of the best worth are given a chance.
        """
        decision = self.at(history)
        kind = self.kind(hand, decision.spot, has_chinese(hand, history))
        advice = {"chance": decision.advice[kind], "worth": decision.worth[kind]}
        return pd.DataFrame(advice, pd.Index(decision.spot.actions, name="action"))

    def kind(self, hand: "Cards | None", spot: Spot, chinese: bool = False) -> int:
        """The row of a `Decision` at this `spot` for a `hand`. Errors are English or `chinese`."""
        size = self.game.hand_size
        try:
            held = self.game.read("" if hand is None else hand)
            if not held and not spot.blind:
                raise ValueError(
                    f"the {SEATS[spot.seat]} seat has seen its cards {spot}; give them"
                )
            if held and len(held) != size:
                raise ValueError(f"a hand has {size} cards, but '{held}' has {len(held)}")
        except ValueError as error:
            if not chinese:
                raise
            raise ValueError(
                f"请给出{CHINESE_SEATS[spot.seat]}的 {size} 张牌，现在是“{hand or ''}”。"
                "每张都要有花色和点数（如 黑桃K），而且是这副牌里发得出的"
            ) from error
        return 0 if spot.blind else int(self._kinds.of[self.game.table.place(held)])

    def price(self, habit: own_strategies.Habit) -> pd.DataFrame:
        """The expected value of a strategy of your own, in antes a hand, with a row for each seat.

        `habit(spot)` returns an action, or a dict from actions to the hands that take them: a
        range, the weakest category or hand, a list of categories, or a chance. Each takes from
        what those before it left, and the rest fold.

        The columns are its gain `against_solution` and `against_best_reply` (a best response), and
        how far each falls short of the solution's own: `loss_to_solution`, `loss_to_best_reply`.
        """
        kinds, own = own_strategies.spelt_out(habit, self.game, self.rules, self._kinds)
        tree = Tree(self.rules.start, kinds)
        solved, found = self._policies(tree, self._strategy), []
        for seat, value in enumerate([self.value, -self.value]):
            mine = tree.policy(seat, own)
            gain = tree.expected_value(seat, mine, solved[1 - seat])
            worst = -tree.expected_value(1 - seat, None, mine)
            found.append([gain, worst, value - gain, value - worst])
        names = ["against_solution", "against_best_reply", "loss_to_solution", "loss_to_best_reply"]
        return pd.DataFrame(found, pd.Index(SEATS, name="seat"), names)

    def bounds_after(self, history: History) -> Bounds:
        """Bounds on the first seat's expected value after a `history` of no seen action."""
        spot = spot_after(self.rules, history)
        if not all(earlier.blind for earlier in spot.before):
            raise ValueError(f"a seen player has acted {spot}, so the gain depends on their range")
        return self._bounds(Tree(spot, self._kinds), self._strategy)

    def bounds_in(self, game: Game) -> Bounds:
        """The bounds that the same strategies prove in a `game` that ranks the hands otherwise."""
        if (game.deck, game.hand_size) != (self.game.deck, self.game.hand_size):
            raise ValueError("the two games must have the same deck and hand size")
        kinds = kinds_within_limits(game.table, self.rules, self._kinds.of)
        return self._bounds(Tree(self.rules.start, kinds), self._strategy)

    def bounds_of_advice(self) -> Bounds:
        """Like `bounds`, if each seat always follows `advise` and meets a best response to that."""
        advice = {each.spot.history: each.advice.T for each in self.decisions()}
        return self._bounds(Tree(self.rules.start, self._kinds), advice)

    def _bounds(self, tree: Tree, strategy: Strategy) -> Bounds:
        return tree.bounds(*self._policies(tree, strategy))

    def _policies(self, tree: Tree, strategy: Strategy) -> list[Array]:
        """Each seat's policy, in a tree whose kinds are as fine as ours, or finer."""
        columns = ALL if tree.kinds is self._kinds else self._kinds.of[tree.kinds.places]
        return [tree.policy(seat, strategy, columns) for seat in (0, 1)]

    def _spot(self, history: History) -> Spot:
        spot = (
            history
            if isinstance(history, Spot) and history.rules == self.rules
            else spot_after(self.rules, history)
        )
        if spot.over:
            raise ValueError(
                "这一局已经结束，请去掉最后一个动作"
                if has_chinese(history)
                else f"the betting is over {spot}; leave out the last action"
            )
        return spot


@dataclass(frozen=True, repr=False)
class Decision:
    """The solution at one `spot`. Arrays have a row for each of `solution.kinds`.

    A row is an information set, and a column is one of `spot.actions`.
    """

    solution: Solution
    spot: Spot

    def __repr__(self) -> str:
        return f"The {SEATS[self.spot.seat]} seat's decision {self.spot}"

    @property
    def chances(self) -> Array:
        """[kind, action]: the solution's chance of each action."""
        return self._for_every_kind(self.solution._strategy[self.spot.history])

    @property
    def worth(self) -> Array:
        """[kind, action]: the expected value of the whole hand, if both then play the solution."""
        worth = self._belief[1] - self.spot.paid[self.spot.seat]
        return self._for_every_kind(worth.round(PLACES) + 0.0)

    @property
    def near_best(self) -> Array:
        """[kind, action]: whether the action's `worth` is about equal to the best."""
        worth = self.worth
        return np.asarray(worth >= worth.max(axis=1, keepdims=True) - ABOUT_EQUAL)

    @property
    def advice(self) -> Array:
        """[kind, action]: `chances`, shared out among the actions that are `near_best`.

        If the solution takes none of those, the advice is the action of most worth.
        """
        kept = self.chances * self.near_best
        best = np.eye(len(self.spot.actions))[self.worth.argmax(axis=1)]
        weights = np.where(kept.sum(axis=1, keepdims=True) > FAINTEST, kept, best)
        advice: Array = (weights / weights.sum(axis=1, keepdims=True)).round(PLACES)
        return advice

    @property
    def ahead(self) -> Array:
        """The chance that each kind beats the hand of an opponent who has played this way."""
        kinds, theirs = self.solution._kinds, self._belief[0]
        return np.clip(kinds.beside(theirs, (0, 0, 1)) / kinds.beside(theirs), 0, 1)

    @property
    def reached(self) -> Array:
        """The chance of holding each kind and coming to this spot, if both play the solution."""
        kinds, strategy, seat = self.solution._kinds, self.solution._strategy, self.spot.seat
        met = np.maximum(kinds.beside(self._reach(1 - seat, strategy)), 0)
        reached: Array = kinds.shares * self._reach(seat, strategy) * met
        return reached

    @property
    def frequency(self) -> float:
        """The share of deals that come to this spot, if both play the solution."""
        return math.fsum(self.reached.tolist())

    @property
    def hands(self) -> Array:
        """Each kind's share of the hands that the player comes here with, trembles included."""
        kinds, mine = self.solution._kinds, self._range(self.spot.seat)
        hands: Array = kinds.shares * mine / kinds.mean(mine)
        return hands

    def by_strength(self) -> pd.DataFrame:
        """`game.strengths()`, with each one's `share` of `hands` and its chance of each action."""
        return self.solution.game.strengths().join(self._grouped(self.solution._kinds.strengths))

    def by_category(self) -> pd.DataFrame:
        """A row for each category: its `share` of `hands`, and its chance of each action."""
        game, kinds = self.solution.game, self.solution._kinds
        grouped = self._grouped(game.table.categories[kinds.strengths])
        return grouped.set_axis(pd.Index(game.categories, name="category")[grouped.index])

    @cached_property
    def _belief(self) -> tuple[Array, Array]:
        """The opponent's range, and the chips that each action wins from it, as [action, kind].

        At a rare spot their range comes from a few trembles, and a small error in it would turn
        every close call the same way. So there it is tilted toward strong hands or weak ones, until
        the solution's own play is nearest to a best response.
        """
        theirs, taken = self._range(1 - self.spot.seat), self.hands * self.chances.T
        beaten = np.cumsum(theirs * self.solution._kinds.shares)
        lean = theirs * (beaten / beaten[-1] - 0.5)
        (won, met), (more_won, more_met) = self._against(theirs, lean)

        def worth(tilt: float) -> Array:
            return np.true_divide(won + tilt * more_won, met + tilt * more_met)

        def regret(tilt: float) -> float:
            found = worth(tilt)
            return float((taken * (found.max(axis=0) - found)).sum() + LEAST_TILT * abs(tilt))

        tilts = TILTS if self.frequency < RARE and not self.spot.facing_blind else [0.0]
        tilt = tilts[bisect_left(tilts[:-1], True, key=lambda at: regret(at + STEP) > regret(at))]
        return theirs + tilt * lean, worth(tilt)

    def _against(self, *ranges: Array) -> Iterator[tuple[Array, Array | float]]:
        """For each range, the actions' counterfactual values, and the weight of hands they meet."""
        spot, kinds, seat = self.spot, self.solution._kinds, self.spot.seat
        tree = Tree(spot, kinds)
        policies = self.solution._policies(tree, self.solution._strategy)
        for weights in ranges:
            reach = sequence_form.reaches(tree.plans[1 - seat], policies[1 - seat], weights, 0.0)
            values = tree.by_history(seat, tree.counterfactual_values(seat, policies[seat], reach))
            yield values[spot.history], kinds.mean(weights) if spot.blind else kinds.beside(weights)

    def _grouped(self, groups: Array) -> pd.DataFrame:
        hands = self.hands
        taken = pd.DataFrame(self.chances * hands[:, None], columns=self.spot.actions)
        shares = pd.Series(hands, name="share").groupby(groups).sum()
        return shares.to_frame().join(taken.groupby(groups).sum().div(shares, axis=0))

    def _range(self, seat: int) -> Array:
        """A weight for each kind that a seat may hold. With trembles, every history has some."""
        reach = self._reach(seat, self.solution._trembling)
        return reach.clip(min=FAINTEST * reach.max())

    def _reach(self, seat: int, strategy: Strategy) -> Array:
        """For each kind, the chance that a seat's own actions were those of this history."""
        reach = np.ones(len(self.solution._kinds))
        for spot, action in zip(self.spot.before, self.spot.history, strict=True):
            if spot.seat == seat and spot.history in strategy:  # the opening has no trembles
                reach *= strategy[spot.history][spot.actions.index(action)]
        return reach

    def _for_every_kind(self, by_action: Array) -> Array:
        """A read-only view, so that no caller can change the solution."""
        return np.broadcast_to(by_action.T, (len(self.solution._kinds), len(by_action)))
