"""The betting from one spot onward, as rows for each seat, and what strategies gain in it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.betting import sequence_form
from cardlab.betting.kinds import OUTCOMES, Kinds
from cardlab.betting.rules import Rules, Spot
from cardlab.betting.sequence_form import Plan
from cardlab.estimates import Bounds

# For each history, chances as [action, kind]; a blind spot has one column.
Strategy: TypeAlias = Mapping[tuple[str, ...], Array]
ALL = slice(None)
MOST_SPOTS = 40_000
MOST_SIZE = 70_000_000  # spots times kinds of hand
USUAL_HAND = 3  # cards; each one more doubles a sweep's work, and so halves the size allowed


def check_size(rules: Rules, kinds: Kinds) -> None:
    extra_cards = max(kinds.table.hand_size - USUAL_HAND, 0)
    most = min(MOST_SPOTS, (MOST_SIZE >> extra_cards) // len(kinds))
    if _count(rules.start, {}) > most:
        raise ValueError(
            f"these rules have {_count(rules.start, {}):,} spots, and the limit for a game with "
            f"{len(kinds):,} kinds of hand is {most:,}; take fewer rounds, or a lower cap"
        )


def _count(spot: Spot, known: dict[object, int]) -> int:
    """The spots from here on. What was paid, and in what order, makes no difference to that."""
    if spot.over:
        return 1
    if (state := (spot.turns, spot.stake, spot.blinds)) not in known:
        known[state] = 1 + sum(_count(spot.after(action), known) for action in spot.actions)
    return known[state]


@dataclass
class _Draft:
    """One seat's plan while the tree is walked."""

    blind: list[bool]
    spots: list[Spot] = field(default_factory=list)
    first_rows: list[int] = field(default_factory=lambda: [1])
    parents: list[int] = field(default_factory=list)
    facing: list[int] = field(default_factory=list)
    payoffs: defaultdict[tuple[int, int], Array] = field(
        default_factory=lambda: defaultdict(lambda: np.zeros(len(OUTCOMES)))
    )  # by my row and theirs

    def add(self, spot: Spot, parent: int, facing: int) -> dict[str, int]:
        """Enter a decision, and give each action its row."""
        numbered = {}
        for action, price in spot.prices.items():
            numbered[action] = row = len(self.blind)
            self.blind.append(spot.blind)
            if price:
                self.payoffs[row, facing] -= price
        self.spots.append(spot)
        self.first_rows.append(len(self.blind))
        self.parents.append(parent)
        self.facing.append(facing)
        return numbered

    def plan(self) -> Plan:
        pairs = sorted(self.payoffs)
        return Plan(
            first_rows=np.array(self.first_rows, np.int64),
            parents=np.array(self.parents, np.int64),
            facing=np.array(self.facing, np.int64),
            blind=np.array(self.blind),
            first_payoffs=np.searchsorted([row for row, _ in pairs], range(len(self.blind) + 1)),
            against=np.array([against for _, against in pairs], np.int64),
            chips=np.reshape([self.payoffs[pair] for pair in pairs], (-1, len(OUTCOMES))),
        )


def _walk(spot: Spot, drafts: list[_Draft], last_rows: dict[int, int]) -> None:
    if spot.over:
        for seat, draft in enumerate(drafts):
            won = [spot.pot * spot.share(seat, outcome) for outcome in OUTCOMES]
            if any(won):
                draft.payoffs[last_rows[seat], last_rows[1 - seat]] += won
        return
    numbered = drafts[spot.seat].add(spot, last_rows[spot.seat], last_rows[1 - spot.seat])
    for action, row in numbered.items():
        _walk(spot.after(action), drafts, last_rows | {spot.seat: row})


class Tree:
    """`sequence_form` explains a row, its reach and its worth."""

    def __init__(self, start: Spot, kinds: Kinds) -> None:
        drafts = [_Draft([blind]) for blind in start.blinds]
        _walk(start, drafts, {0: 0, 1: 0})
        self.start, self.kinds = start, kinds
        self.plans = [draft.plan() for draft in drafts]
        self.spots = [draft.spots for draft in drafts]
        self.all_hands = np.ones(len(kinds))

    def zeros(self, seat: int) -> Array:
        return np.zeros((len(self.plans[seat].blind), len(self.kinds)))

    def parts(self, seat: int, table: Array) -> dict[tuple[str, ...], Array]:
        """A seat's rows by decision, as in a `Strategy`. They are views, not copies."""
        blocks = np.split(table, self.plans[seat].first_rows)[1:-1]
        pairs = zip(self.spots[seat], blocks, strict=True)
        return {spot.history: block[:, :1] if spot.blind else block for spot, block in pairs}

    def chances(self, seat: int, strategy: Strategy, columns: Array | slice = ALL) -> Array:
        """A seat's part of a strategy as rows, taking each kind's chances from `columns`."""
        table = self.zeros(seat)
        for history, block in self.parts(seat, table).items():
            chances = strategy[history]
            block[:] = chances[:, columns] if chances.shape[1] > 1 else chances
        return table

    def reach(self, seat: int, chances: Array, slip: float = 0.0) -> Array:
        return sequence_form.reaches(self.plans[seat], chances, self.all_hands, slip)

    def worth(self, seat: int, chances: Array | None, their_reach: Array) -> Array:
        """Each row's worth if the seat plays on by `chances` or, for None, a best response."""
        plan, theirs, kinds = self.plans[seat], self.plans[1 - seat], self.kinds
        worth = sequence_form.payoffs(plan, theirs, their_reach, kinds.sweep, kinds.odds)
        best = chances is None
        sequence_form.back_up(
            plan, worth, kinds.shares, worth if chances is None else chances, best
        )
        return worth

    def gain(self, seat: int, chances: Array | None, their_chances: Array) -> float:
        """A seat's mean gain over the whole hand, by `chances` or by its best response."""
        won = self.worth(seat, chances, self.reach(1 - seat, their_chances))[0]
        mean = float(won[0]) if self.start.blinds[seat] else self.kinds.mean(won)
        return mean - self.start.paid[seat]

    def bounds(self, first: Array, second: Array) -> Bounds:
        """From the best response to each seat's chances."""
        low, high = -self.gain(1, None, first), self.gain(0, None, second)
        return Bounds(*sorted([low, high]))  # in an exact solution they can cross by a rounding
