"""The betting from one spot onward, as rows for each seat, and what strategies gain in it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeAlias

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.betting import sequence_form
from cardlab.betting.habits import Habit, Reader, chances
from cardlab.betting.kinds import OUTCOMES, Kinds, sorted_into_kinds
from cardlab.betting.rules import Rules, Spot
from cardlab.betting.sequence_form import Sequences
from cardlab.estimates import Bounds
from cardlab.showdown import Game
from cardlab.showdown.table import ScoreTable

# For each history, chances as [action, kind]; a blind spot has one column.
Strategy: TypeAlias = dict[tuple[str, ...], Array]
ALL = slice(None)
MOST_HANDS, MOST_SPOTS = 200_000, 40_000
MOST_SIZE = 70_000_000  # spots times kinds of hand
USUAL_HAND = 3  # cards; each one more doubles a sweep's work, and so halves the size allowed


def kinds_within_limits(table: ScoreTable, rules: Rules, *distinctions: Array) -> Kinds:
    """As `sorted_into_kinds`, but a game that is too large to solve by these `rules` is refused."""
    if (hands := len(table.scores)) > MOST_HANDS:
        raise ValueError(f"{hands:,} different hands is over the solver's limit of {MOST_HANDS:,}")
    kinds = sorted_into_kinds(table, *distinctions)
    extra_cards = max(table.hand_size - USUAL_HAND, 0)
    most = min(MOST_SPOTS, (MOST_SIZE >> extra_cards) // len(kinds))
    if any(islice(rules.start.onward(), most, None)):
        raise ValueError(
            f"these rules have over {most:,} spots, which is the limit for a game with "
            f"{len(kinds):,} kinds of hand; take fewer rounds, or a lower cap"
        )
    return kinds


def spelt_out(habit: Habit, game: Game, rules: Rules, kinds: Kinds) -> tuple[Kinds, Strategy]:
    """A `habit` as a strategy, with its kinds: finer than `kinds`, if it cares about suits.

    It is asked only at the spots that it can come to.
    """
    reader, places = Reader(game), np.arange(len(kinds.of))
    claims, waiting = {}, [(rules.start, seat, np.ones(len(places))) for seat in (1, 0)]
    while waiting:
        spot, seat, reach = waiting.pop()
        by_hand = np.ones((len(spot.actions), 1))
        if spot.seat == seat and not spot.over:
            claims[spot] = reader.claims(habit, spot)
            by_hand = np.array(chances(spot, claims[spot], places))
            if not np.array_equal(by_hand, by_hand[:, kinds.places[kinds.of]]):
                kinds = kinds_within_limits(game.table, rules, kinds.of, *by_hand)
        onward = zip(spot.actions, reach * by_hand, strict=True)
        waiting += [(spot.after(action), seat, each) for action, each in onward if each.any()]
    return kinds, {
        spot.history: np.array(chances(spot, claims.get(spot, []), kinds.places))
        for spot in rules.start.onward()
        if not spot.over
    }


@dataclass
class _Draft:
    """One seat's sequences while the subgame is walked."""

    blind: list[bool]
    spots: list[Spot] = field(default_factory=list)
    rows: list[tuple[int, int, int]] = field(default_factory=list)  # parent, facing, end of its own
    payoffs: defaultdict[tuple[int, int], Array] = field(
        default_factory=lambda: defaultdict(lambda: np.zeros(len(OUTCOMES)))
    )  # by my row and theirs

    def add(self, spot: Spot, parent: int, facing: int) -> Iterable[tuple[int, str]]:
        """Enter a decision and the prices of its actions, and give each action with its row."""
        prices, first = spot.prices, len(self.blind)
        for row, price in enumerate(prices.values(), first):
            if price:
                self.payoffs[row, facing] -= price
        self.blind += [spot.blind] * len(prices)
        self.spots.append(spot)
        self.rows.append((parent, facing, len(self.blind)))
        return enumerate(prices, first)

    def finished(self) -> Sequences:
        """The sequences, as arrays."""
        pairs = sorted(self.payoffs)
        parents, facing, ends = np.array(self.rows, np.int64).reshape(-1, 3).T.copy()
        return Sequences(
            first_rows=np.append(1, ends),
            parents=parents,
            facing=facing,
            blind=np.array(self.blind),
            first_payoffs=np.searchsorted([row for row, _ in pairs], range(len(self.blind) + 1)),
            against=np.array([against for _, against in pairs], np.int64),
            chips=np.reshape([self.payoffs[pair] for pair in pairs], (-1, len(OUTCOMES))),
        )


def _walk(spot: Spot, drafts: list[_Draft], last_rows: dict[int, int]) -> None:
    """Enter a spot and all that follow it. `last_rows` has each seat's latest action."""
    if spot.over:
        for seat, draft in enumerate(drafts):
            won = [spot.gain(seat, outcome) + spot.paid[seat] for outcome in OUTCOMES]
            if any(won):
                draft.payoffs[last_rows[seat], last_rows[1 - seat]] += won
        return
    for row, action in drafts[spot.seat].add(spot, last_rows[spot.seat], last_rows[1 - spot.seat]):
        _walk(spot.after(action), drafts, last_rows | {spot.seat: row})


class Subgame:
    """The game from a `start` on. A *policy* is one seat's chance for each row and kind.

    `sequence_form` explains a row, its reach and its counterfactual value.
    """

    def __init__(self, start: Spot, kinds: Kinds) -> None:
        drafts = [_Draft([blind]) for blind in start.blinds]
        _walk(start, drafts, {0: 0, 1: 0})
        self.start, self.kinds = start, kinds
        self.sequences = [draft.finished() for draft in drafts]
        self.spots = [draft.spots for draft in drafts]

    def zeros(self, seat: int) -> Array:
        """A zero for each of a seat's rows and each kind."""
        return np.zeros((len(self.sequences[seat].blind), len(self.kinds)))

    def by_history(self, seat: int, rows: Array) -> Strategy:
        """A seat's `rows`, split by decision. They are views, not copies."""
        blocks = np.split(rows, self.sequences[seat].first_rows)[1:-1]
        pairs = zip(self.spots[seat], blocks, strict=True)
        return {spot.history: block[:, :1] if spot.blind else block for spot, block in pairs}

    def policy(self, seat: int, strategy: Strategy, columns: Array | slice = ALL) -> Array:
        """A seat's part of a `strategy` as rows, taking each kind's chances from `columns`."""
        rows = self.zeros(seat)
        for history, block in self.by_history(seat, rows).items():
            block[:] = strategy[history][:, columns if block.shape[1] > 1 else slice(1)]
        return rows

    def reach(self, seat: int, policy: Array, tremble: float = 0.0) -> Array:
        """Each row's reach, if a seat follows its `policy` with `tremble` added to each chance."""
        return sequence_form.reaches(
            self.sequences[seat], policy, np.ones(len(self.kinds)), tremble
        )

    def counterfactual_values(self, seat: int, policy: Array | None, their_reach: Array) -> Array:
        """Each row's value if the seat plays on by its `policy` or, for None, a best response."""
        own, theirs, kinds = self.sequences[seat], self.sequences[1 - seat], self.kinds
        values = sequence_form.payoffs(own, theirs, their_reach, kinds.sweep, kinds.odds)
        followed = values if policy is None else policy  # a best response reads no policy
        sequence_form.back_up(own, values, kinds.shares, followed, policy is None)
        return values

    def expected_value(self, seat: int, policy: Array | None, their_policy: Array) -> float:
        """A seat's mean gain over the whole hand, by its `policy` or, for None, a best response."""
        won = self.counterfactual_values(seat, policy, self.reach(1 - seat, their_policy))[0]
        mean = float(won[0]) if self.start.blinds[seat] else self.kinds.mean(won)
        return mean - self.start.paid[seat]

    def bounds(self, first: Array, second: Array) -> Bounds:
        """Bounds on the first seat's expected value, from a best response to each seat's policy."""
        low, high = -self.expected_value(1, None, first), self.expected_value(0, None, second)
        return Bounds(*sorted([low, high]))  # in an exact solution they can cross by a rounding
