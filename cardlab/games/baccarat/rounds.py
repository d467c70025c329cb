"""A finished round, and the one dealer that the counter, the simulator and the table share.

In arrays a card is its place in RANKS, a side its place in SIDES, and a round is numbered
Player's side × len(SIDES) + Banker's side.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from cardlab._engine.kernels import Array, inner

RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
VALUE = {14: 1} | {rank: rank if rank < 10 else 0 for rank in range(2, 14)}  # by Card.rank
PLACE = {rank: place for place, rank in enumerate(VALUE)}
VALUES = np.array(list(VALUE.values()))
WINNERS = ["banker", "player", "tie"]
MOST_CARDS = 6  # in a round

# `drawing[Player's total, Banker's total, column]` is 1 for a draw. Columns 0 to 9 hold Banker's
# move against a third card of that value, and these two follow.
STOOD = 10  # Banker's move when Player took no card
PLAYERS_MOVE = 11

Dealt = TypeVar("Dealt")


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Side:
    """Player's or Banker's finished hand.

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
        values = tuple(VALUE[rank] for rank in ranks)
        total = sum(values) % 10
        natural = len(ranks) == 2 and total >= 8
        return cls(total, len(ranks), ranks[0] == ranks[1], natural, ranks, values)

    def __eq__(self, other: Any) -> bool:
        return bool(self.ranks == other.ranks)  # so `side == 8` fails, and is not just false

    def __hash__(self) -> int:
        return hash(self.ranks)

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __repr__(self) -> str:
        return "-".join(RANKS[PLACE[rank]] for rank in self.ranks)


class Round(NamedTuple):
    """All that a bet can depend on. Rounds are counted by rank, so there are no suits."""

    player: Side
    banker: Side

    @property
    def winner(self) -> str:
        if self.banker.total == self.player.total:
            return "tie"
        return "banker" if self.banker.total > self.player.total else "player"

    @property
    def cards(self) -> int:
        return self.player.cards + self.banker.cards

    def __deepcopy__(self, _: object) -> Self:
        return self


_THIRDS = [(), *((rank,) for rank in VALUE)]
SIDES = [Side.of((*two, *third)) for two in product(VALUE, repeat=2) for third in _THIRDS]
SIDE_COUNT = len(SIDES)
_NUMBERS = {side.ranks: number for number, side in enumerate(SIDES)}


def finished(number: int) -> Round:
    player, banker = divmod(number, SIDE_COUNT)
    return Round(SIDES[player], SIDES[banker])


def number_of(end: Round) -> int:
    return _NUMBERS[end.player.ranks] * SIDE_COUNT + _NUMBERS[end.banker.ranks]


@inner
def order(player_cards: int) -> tuple[tuple[int, int, int], tuple[int, int, int]]:
    """The order of dealing: where Player's cards and Banker's lie among those of a round."""
    return (0, 2, 4), (1, 3, 2 + player_cards)


def hands(cards: Sequence[Dealt], end: Round) -> tuple[list[Dealt], list[Dealt]]:
    """The cards of a round, as Player's and Banker's."""
    player, banker = order(end.player.cards)
    return (
        [cards[place] for place in player[: end.player.cards]],
        [cards[place] for place in banker[: end.banker.cards]],
    )


def as_dealt(player: Sequence[Dealt], banker: Sequence[Dealt]) -> list[Dealt]:
    """Player's cards and Banker's, in the order in which they left the shoe."""
    players_places, bankers_places = order(len(player))
    placed = dict(zip(players_places, player, strict=False))
    placed |= zip(bankers_places, banker, strict=False)
    return [placed[place] for place in sorted(placed)]


@inner
def play(drawing: Array, cards: Any, top: int) -> tuple[int, int]:
    """The number of the round that starts at `cards[top]`, and the top after it.

    Draws are too random for a processor to predict, so they are multiplied in, not branched on.
    Six cards are read, whether or not they are used.
    """
    player, banker = order(2)
    player_1, player_2 = cards[top + player[0]], cards[top + player[1]]
    banker_1, banker_2 = cards[top + banker[0]], cards[top + banker[1]]
    moves = drawing[_total(player_1, player_2), _total(banker_1, banker_2)]

    player_draws = moves[PLAYERS_MOVE]
    player_3 = cards[top + player[2]]
    banker_draws = moves[VALUES[player_3] if player_draws else STOOD]
    _, banker = order(2 + player_draws)
    banker_3 = cards[top + banker[2]]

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
