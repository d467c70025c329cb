"""A finished round, and the one dealer that the counter, the simulator and the table share.

In arrays a card is its place in RANKS, a side its place in SIDES, and a round is numbered
Player's side × len(SIDES) + Banker's side.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np

from cardlab._engine.kernels import Array, inner
from cardlab._input.names import names

RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
VALUE = {14: 1} | {rank: rank if rank < 10 else 0 for rank in range(2, 14)}  # by Card.rank
PLACE = {rank: place for place, rank in enumerate(VALUE)}
VALUES = np.array(list(VALUE.values()))
WINNER_NAMES = names({"banker": "Banker 莊", "player": "Player 閒", "tie": "Tie 和"}, "a winner")
WINNERS = list(WINNER_NAMES)  # as plain text, for frames and logs
MOST_CARDS = 6  # in a round

# `drawing[Player's total, Banker's total, column]` is 1 for a draw. Columns 0 to 9 hold Banker's
# move against a third card of that value, and these two follow.
STOOD = 10  # Banker's move when Player took no card
PLAYERS_MOVE = 11


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Side:
    """Player's or Banker's finished hand.

    It has a `total` from 0 to 9, a number of `cards`, and their `ranks` (2 to 14, the ace) and
    `values` in the order dealt. `pair` says that its first two have one rank, and `natural` that it
    is a two-card 8 or 9.

    >>> Side.of((14, 12, 7)).values, Side.of((10, 11)).pair
    ((1, 0, 7), False)
    """

    total: int
    cards: int
    pair: bool
    natural: bool
    ranks: tuple[int, ...]
    values: tuple[int, ...]

    @classmethod
    def of(cls, ranks: tuple[int, ...]) -> Self:
        """The side that holds these two or three `ranks`, in the order dealt."""
        values = tuple(VALUE[rank] for rank in ranks)
        total = sum(values) % 10
        natural = len(ranks) == 2 and total >= 8
        return cls(total, len(ranks), ranks[0] == ranks[1], natural, ranks, values)

    def __eq__(self, other: Any) -> bool:
        return bool(self.ranks == other.ranks)  # `side == 8` is a slip, so let it raise

    def __hash__(self) -> int:
        return hash(self.ranks)

    def __repr__(self) -> str:
        return "-".join(RANKS[PLACE[rank]] for rank in self.ranks)


class Round(NamedTuple):
    """A finished round: `player` and `banker` are Sides. Cards count by rank, without suits."""

    player: Side
    banker: Side

    @property
    def winner(self) -> str:
        """One of "banker", "player" and "tie", which equals any spelling of itself."""
        if self.banker.total == self.player.total:
            return WINNER_NAMES["tie"]
        return WINNER_NAMES["banker" if self.banker.total > self.player.total else "player"]

    @property
    def cards(self) -> int:
        """The number of cards dealt, from 4 to 6."""
        return self.player.cards + self.banker.cards


_THIRDS = [(), *((rank,) for rank in VALUE)]
SIDES = [Side.of((*two, *third)) for two in product(VALUE, repeat=2) for third in _THIRDS]
SIDE_COUNT = len(SIDES)
_NUMBERS = {side.ranks: number for number, side in enumerate(SIDES)}


def finished(number: int) -> Round:
    """The round with this `number`."""
    player, banker = divmod(number, SIDE_COUNT)
    return Round(SIDES[player], SIDES[banker])


def number_of(end: Round) -> int:
    """The number of the round `end`."""
    return _NUMBERS[end.player.ranks] * SIDE_COUNT + _NUMBERS[end.banker.ranks]


@inner
def play(drawing: Array, cards: Any, top: int) -> tuple[int, int]:
    """The number of the round that starts at `cards[top]`, and the top after it.

    `drawing` is the array of moves. A draw is 0 or 1 and is used in arithmetic, since a branch on
    it would be mispredicted often. Six cards are read, whether or not they are used.
    """
    player_1, player_2 = cards[top], cards[top + 2]
    banker_1, banker_2 = cards[top + 1], cards[top + 3]
    moves = drawing[_total(player_1, player_2), _total(banker_1, banker_2)]

    player_draws = moves[PLAYERS_MOVE]
    player_3 = cards[top + 4]
    banker_draws = moves[VALUES[player_3] if player_draws else STOOD]
    banker_3 = cards[top + 4 + player_draws]

    players_side = _side(player_1, player_2, player_3, player_draws)
    bankers_side = _side(banker_1, banker_2, banker_3, banker_draws)
    return players_side * SIDE_COUNT + bankers_side, top + 4 + player_draws + banker_draws


@inner
def _total(first: int, second: int) -> Any:
    return (VALUES[first] + VALUES[second]) % 10


@inner
def _side(first: int, second: int, third: int, draws: int) -> int:
    """A side's place in SIDES, where each two cards have 14 endings: no third card, or a rank."""
    return (first * 13 + second) * 14 + draws * (third + 1)
