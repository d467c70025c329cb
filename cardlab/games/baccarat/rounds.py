"""A finished round, and the one dealer that the counter, the simulator and the table share.

In arrays a card is its place in RANKS, a hand its place in SIDES, and a round is numbered
Player's hand × HANDS + Banker's hand.
"""

from functools import cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from cardlab.kernels import Array, kernel

RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
VALUE = {14: 1} | {rank: rank if rank < 10 else 0 for rank in range(2, 14)}  # by Card.rank
PLACE = {rank: place for place, rank in enumerate(VALUE)}
VALUES = np.array(list(VALUE.values()))
STOOD = 10  # the column of Banker's table for when Player took no card


class Side:
    """Player's or Banker's finished hand: an outline, and its ranks and values as dealt.

    >>> Side((14, 12, 7)).values, Side((10, 11)).pair
    ((1, 0, 7), False)
    """

    def __init__(self, ranks: tuple[int, ...]) -> None:
        self.__ranks, self.cards = ranks, len(ranks)
        self.total = sum(VALUE[rank] for rank in ranks) % 10
        self.pair, self.natural = ranks[0] == ranks[1], self.cards == 2 and self.total >= 8

    @cached_property
    def ranks(self) -> tuple[int, ...]:
        return self.__ranks  # the cached copy tells `answers` that a bet looked past the outline

    @cached_property
    def values(self) -> tuple[int, ...]:
        return tuple(VALUE[rank] for rank in self.ranks)

    def __eq__(self, other: Any) -> bool:
        return bool(self.ranks == other.ranks)

    def __hash__(self) -> int:
        return hash(self.ranks)

    def __repr__(self) -> str:
        return "-".join(RANKS[PLACE[rank]] for rank in self.ranks)


class Round(NamedTuple):
    """All that a bet can depend on. Rounds are counted by rank, so there are no suits."""

    player: Side
    banker: Side

    @property
    def winner(self) -> str:
        lead = self.banker.total - self.player.total
        return "banker" if lead > 0 else "player" if lead < 0 else "tie"


_THIRDS = [(), *((rank,) for rank in VALUE)]
SIDES = [Side((*two, *third)) for two in product(VALUE, repeat=2) for third in _THIRDS]
HANDS = len(SIDES)


@kernel
def play(drawing: Array, cards: Any, top: int) -> tuple[int, int]:
    """The round dealt from the six cards at `top`, and the new top.

    `drawing[player, banker]`, by two-card totals, holds 1 for a draw: Banker's eleven columns,
    then Player's move.
    """
    a, b, c, d = cards[top], cards[top + 1], cards[top + 2], cards[top + 3]
    draws = drawing[(VALUES[a] + VALUES[c]) % 10, (VALUES[b] + VALUES[d]) % 10]
    player_draws, fifth = draws[-1], cards[top + 4]
    banker_draws = draws[VALUES[fifth] if player_draws else STOOD]
    player = (a * 13 + c) * 14 + player_draws * (fifth + 1)
    banker = (b * 13 + d) * 14 + banker_draws * (cards[top + 4 + player_draws] + 1)
    return player * HANDS + banker, top + 4 + player_draws + banker_draws


@kernel
def _play_all(drawing: Array) -> Array:
    dealt = np.empty(13**6, np.int32)
    for place, six in enumerate(np.ndindex((13, 13, 13, 13, 13, 13))):
        dealt[place] = play(drawing, six, 0)[0]
    return dealt


@lru_cache(4)
def every_round(drawing: bytes) -> tuple[Array, list[Array]]:
    """The round from each sequence of six ranks; and the distinct rounds, grouped by outline."""
    dealt = _play_all(np.frombuffer(drawing, np.int8).reshape(10, 10, -1))
    rounds = np.flatnonzero(np.bincount(dealt))
    shapes = np.array([side.total * 4 + side.pair * 2 + side.cards - 2 for side in SIDES], np.int16)
    outlines = shapes[rounds // HANDS] * 40 + shapes[rounds % HANDS]
    groups = np.split(rounds[outlines.argsort(kind="stable")], np.bincount(outlines).cumsum())
    return dealt, [group for group in groups if len(group)]


def finished(number: int) -> Round:
    return Round(SIDES[number // HANDS], SIDES[number % HANDS])
