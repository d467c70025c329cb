"""A solved game: its value, its advice, and the price of playing otherwise."""

import math
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import takewhile

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._input.labels import must_be
from cardlab.betting import sequence_form
from cardlab.betting.habits import Habit, Mix
from cardlab.betting.histories import History, decision_after, hand_at, has_chinese, spot_after
from cardlab.betting.kinds import Kinds
from cardlab.betting.rules import SEATS, Rules, Spot
from cardlab.betting.subgames import ALL, Strategy, Subgame, kinds_within_limits, spelt_out
from cardlab.cards import Cards, Hand
from cardlab.estimates import Bounds
from cardlab.showdown import Game

PLACES = 10  # of a worth; beyond them is only the floats' rounding
FAINTEST = 1e-9  # weight in a range; any less would be lost when my cards remove all the rest
RARE = 0.001  # share of a branch's deals, under which a range would come mostly from trembles
NARROWING = {"call": 1 / 2, "raise": 1 / 4}  # the share of a range that is assumed to go on so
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
        subgame = Subgame(rules.start, kinds)
        policies = self._policies(subgame, strategy)
        self.bounds = subgame.bounds(*policies)
        self.low, self.high = self.bounds
        self.value = min(max(subgame.expected_value(0, *policies), self.low), self.high)

    def __repr__(self) -> str:
        return f"Solved: the first seat gains {self.bounds} antes a hand"

    def __call__(self, spot: Spot) -> dict[str, float | Mix]:
        """The solution as a habit, so that it can take a seat in `play` or `simulate`."""
        if spot.rules != self.rules:
            raise ValueError(f"it was solved for other rules, {self.rules}")
        rows = zip(spot.actions, self._strategy[spot.history], strict=True)
        mix = partial(Mix, groups=self._kinds.of, table=self.game.table)
        return {action: row.item() if spot.blind else mix(row) for action, row in rows}

    @property
    def kinds(self) -> Kinds:
        """A copy of the kinds of hand, weakest first, with their `strengths` and `shares`."""
        return deepcopy(self._kinds, {id(self._kinds.table): self._kinds.table})

    def at(self, history: History = "") -> "Decision":
        """The `Decision`, for every hand, that follows a `history` such as "call look"."""
        return Decision(self, decision_after(self.rules, history))

    def decisions(self) -> Iterator["Decision"]:
        """Every `Decision`, each before those that follow it."""
        return (Decision(self, spot) for spot in self.rules.start.onward() if not spot.over)

    def chances(self, hand: "Cards | None" = None, history: History = "") -> dict[str, float]:
        """The solution's chance of each action, for the player to act with this `hand`.

        The arguments are those of `advise`. This is the strategy that `bounds` describes, and is
        quick enough to play by.
        """
        spot = decision_after(self.rules, history)
        chances = self._strategy[spot.history][:, self.kind(hand, spot, has_chinese(hand, history))]
        return dict(zip(spot.actions, chances.tolist(), strict=True))

    def advise(self, hand: "Cards | None" = None, history: History = "") -> pd.DataFrame:
        """A row for each action: the `chance` with which to take it, and its `worth` in antes.

        `history` is both players' actions so far, as "call look" or "闷 看牌". `hand` is that of
        the player to act. A blind player needs none, and theirs makes no difference.

        Worth is the expected value of the whole hand if both then play the solution, so a fold is
        worth minus what was paid. Only actions within 0.1 of the best worth are given a chance.
        Where best play does not say what the opponent holds, the heading names what was assumed.
        """
        decision = self.at(history)
        kind = self.kind(hand, decision.spot, has_chinese(hand, history))
        advice = {"chance": decision.advice[kind], "worth": decision.worth[kind]}
        frame = pd.DataFrame(advice, pd.Index(decision.spot.actions, name="action"))
        assumption = f"against {decision.assumed} or better" if decision.assumed else None
        return frame.rename_axis(columns=assumption)

    def kind(self, hand: "Cards | None", spot: Spot, chinese: bool = False) -> int:
        """The row of a `Decision` at this `spot` for a `hand`. Errors are English or `chinese`."""
        place = hand_at(self.game, hand, spot, chinese)
        return 0 if place is None else int(self._kinds.of[place])

    def price(self, habit: Habit) -> pd.DataFrame:
        """The expected value of a strategy of your own, in antes a hand, with a row for each seat.

        `habit(spot)` returns an action, or a dict from actions to the hands that take them: a
        range, the weakest category or hand, a list of categories, or a chance. Each takes from
        what those before it left, and the rest fold.

        The columns are its gain `against_solution` and `against_best_reply` (a best response), and
        how far each falls short of the solution's own: `loss_to_solution`, `loss_to_best_reply`.
        """
        must_be("a habit", habit, Callable, "a function of a spot")
        kinds, own = spelt_out(habit, self.game, self.rules, self._kinds)
        subgame = Subgame(self.rules.start, kinds)
        solved, found = self._policies(subgame, self._strategy), []
        for seat, value in enumerate([self.value, -self.value]):
            mine = subgame.policy(seat, own)
            gain = subgame.expected_value(seat, mine, solved[1 - seat])
            worst = -subgame.expected_value(1 - seat, None, mine)
            found.append([gain, worst, value - gain, value - worst])
        names = ["against_solution", "against_best_reply", "loss_to_solution", "loss_to_best_reply"]
        return pd.DataFrame(found, pd.Index(SEATS, name="seat"), names)

    def bounds_after(self, history: History) -> Bounds:
        """Bounds on the first seat's expected value after a `history` of no seen action."""
        spot = spot_after(self.rules, history)
        if not all(earlier.blind for earlier in spot.before):
            raise ValueError(f"a seen player has acted {spot}, so the gain depends on their range")
        return self._bounds(Subgame(spot, self._kinds), self._strategy)

    def bounds_in(self, game: Game) -> Bounds:
        """The bounds that the same strategies prove in a `game` that ranks the hands otherwise."""
        self.game.table.check_same_cards(game.table, "the other game")
        kinds = kinds_within_limits(game.table, self.rules, self._kinds.of)
        return self._bounds(Subgame(self.rules.start, kinds), self._strategy)

    def bounds_of_advice(self) -> Bounds:
        """Like `bounds`, if each seat always follows `advise` and meets a best response to that."""
        advice = {each.spot.history: each.advice.T for each in self.decisions()}
        return self._bounds(Subgame(self.rules.start, self._kinds), advice)

    def _bounds(self, subgame: Subgame, strategy: Strategy) -> Bounds:
        return subgame.bounds(*self._policies(subgame, strategy))

    def _policies(self, subgame: Subgame, strategy: Strategy) -> list[Array]:
        """Each seat's policy, in a subgame whose kinds are as fine as ours, or finer."""
        columns = ALL if subgame.kinds is self._kinds else self._kinds.of[subgame.kinds.places]
        return [subgame.policy(seat, strategy, columns) for seat in (0, 1)]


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
        worth = self._won - self.spot.paid[self.spot.seat]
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
        return np.asarray(weights / weights.sum(axis=1, keepdims=True)).round(PLACES)

    @property
    def ahead(self) -> Array:
        """The chance that each kind beats an opponent who has played so; NaN if `assumed`."""
        kinds, theirs = self.solution._kinds, self._range(1 - self.spot.seat)
        beaten = np.clip(kinds.beside(theirs, (0, 0, 1)) / kinds.beside(theirs), 0, 1)
        return beaten * np.nan if self.assumed else beaten

    @cached_property
    def assumed(self) -> Hand | None:
        """The opponent's weakest hand, for `worth`, where best play never comes and so cannot say.

        Each of their calls since looking leaves the better half of their hands, and each raise the
        best quarter. Elsewhere this is None.
        """
        spot, kinds = self.spot, self.solution._kinds
        steps = zip(spot.before, spot.history, strict=True)
        paid = [action for at, action in steps if at.seat != spot.seat and not at.blind]
        opening = len(list(takewhile(lambda at: at.blind, spot.before)))  # which tells nothing
        if not paid or math.fsum(self._reached(opening).tolist()) >= RARE:
            return None
        share = math.prod(NARROWING[action] for action in paid)
        weakest = np.searchsorted(np.cumsum(kinds.shares).round(PLACES), 1 - share, side="right")
        place = kinds.places[min(int(weakest), len(kinds) - 1)]
        return kinds.table.hand(kinds.table.hands[place]).grouped

    @property
    def reached(self) -> Array:
        """The chance of holding each kind and coming to this spot, if both play the solution."""
        return self._reached(0)

    @property
    def frequency(self) -> float:
        """The share of deals that come to this spot, if both play the solution."""
        return math.fsum(self.reached.tolist())

    @property
    def hands(self) -> Array:
        """Each kind's share of the hands that the player comes here with, trembles included."""
        kinds, mine = self.solution._kinds, self._range(self.spot.seat)
        return np.asarray(kinds.shares * mine / kinds.mean(mine))

    def by_strength(self) -> pd.DataFrame:
        """`game.strengths()`, with each one's `share` of `hands` and its chance of each action."""
        return self.solution.game.strengths().join(self._grouped(self.solution._kinds.strengths))

    def by_category(self) -> pd.DataFrame:
        """A row for each category: its `share` of `hands`, and its chance of each action."""
        game, kinds = self.solution.game, self.solution._kinds
        grouped = self._grouped(game.table.categories[kinds.strengths])
        return grouped.set_axis(pd.Index(game.categories, name="category")[grouped.index])

    @cached_property
    def _won(self) -> Array:
        """[action, kind]: the chips won from here on, against the opponent's range."""
        spot, kinds, seat = self.spot, self.solution._kinds, self.spot.seat
        theirs = self._range(1 - seat)
        if self.assumed:
            weakest = self.solution.game.strength(self.assumed)
            theirs = np.maximum(kinds.strengths >= weakest, FAINTEST)
        subgame = Subgame(spot, kinds)
        policies = self.solution._policies(subgame, self.solution._strategy)
        reach = sequence_form.reaches(subgame.sequences[1 - seat], policies[1 - seat], theirs, 0.0)
        rows = subgame.counterfactual_values(seat, policies[seat], reach)
        met = kinds.mean(theirs) if spot.blind else kinds.beside(theirs)
        return np.true_divide(subgame.by_history(seat, rows)[spot.history], met)

    def _reached(self, given: int) -> Array:
        """`reached`, if so many of the first actions are `given`."""
        kinds, strategy, seat = self.solution._kinds, self.solution._strategy, self.spot.seat
        met = np.maximum(kinds.beside(self._reach(1 - seat, strategy, given)), 0)
        return np.asarray(kinds.shares * self._reach(seat, strategy, given) * met)

    def _grouped(self, groups: Array) -> pd.DataFrame:
        hands = self.hands
        taken = pd.DataFrame(self.chances * hands[:, None], columns=self.spot.actions)
        shares = pd.Series(hands, name="share").groupby(groups).sum()
        return shares.to_frame().join(taken.groupby(groups).sum().div(shares, axis=0))

    def _range(self, seat: int) -> Array:
        """A weight for each kind that a seat may hold. With trembles, every history has some."""
        reach = self._reach(seat, self.solution._trembling)
        return reach.clip(min=FAINTEST * reach.max())

    def _reach(self, seat: int, strategy: Strategy, given: int = 0) -> Array:
        """For each kind, the chance of a seat's own actions, after the first so many `given`."""
        reach = np.ones(len(self.solution._kinds))
        for spot, action in zip(self.spot.before[given:], self.spot.history[given:], strict=True):
            if spot.seat == seat and spot.history in strategy:  # the opening has no trembles
                reach *= strategy[spot.history][spot.actions.index(action)]
        return reach

    def _for_every_kind(self, by_action: Array) -> Array:
        """A read-only view, so that no caller can change the solution."""
        return np.broadcast_to(by_action.T, (len(self.solution._kinds), len(by_action)))
