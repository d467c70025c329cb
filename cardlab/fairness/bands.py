"""Bands of strength, such as a category, and how many such hands chance puts in one deal."""

from dataclasses import dataclass, field
from functools import lru_cache
from math import comb

import numpy as np

from cardlab._engine.draws import seeded
from cardlab._engine.kernels import Array
from cardlab.fairness import nulls
from cardlab.fairness.nulls import Null
from cardlab.showdown import Game, card_removal, dealer
from cardlab.showdown.ranking import strength

SIMULATED, SEED = 2**17, 1  # deals at each table size
STRONG = (1 / 4, 1 / 20, 1 / 2)  # about these shares of all hands, from the top
NEAR = 1.6  # a category's border is used if its share is within this factor


@dataclass(frozen=True)
class Band:
    """The strengths from `weakest` to `strongest`, and the exact chance of a hand among them."""

    weakest: int
    strongest: int
    name: str = field(compare=False)
    chance: float = field(compare=False)

    def holds(self, strengths: Array) -> Array:
        """Which of some `strengths` are in the band."""
        return (strengths >= self.weakest) & (strengths <= self.strongest)


@lru_cache(4)
def _ways_from(game: Game) -> Array:
    """The ways to deal each strength or a better one, and then 0."""
    ways = np.zeros(len(game.ranks) + 1, np.int64)
    np.add.at(ways, game.table.strengths, game.table.ways)
    return ways[::-1].cumsum()[::-1]


def _band(game: Game, weakest: int, strongest: int, name: str) -> Band:
    ways = _ways_from(game)
    return Band(weakest, strongest, name, int(ways[weakest] - ways[strongest + 1]) / game.hands)


@lru_cache(4)
def categories(game: Game) -> tuple[Band, ...]:
    """Each category of a `game` that can be dealt, strongest first."""
    bands = []
    for number in np.unique(game.table.categories)[::-1]:
        strengths = np.flatnonzero(game.table.categories == number).tolist()
        label = game.labels[game.categories[number]]
        bands.append(_band(game, strengths[0], strengths[-1], str(label)))
    return tuple(band for band in bands if band.chance < 1)


@lru_cache(4)
def strong(game: Game) -> tuple[Band, ...]:
    """The meanings of a strong hand in a `game`: about the top quarter, twentieth and half.

    >>> from cardlab import zhajinhua
    >>> [band.name for band in strong(zhajinhua.game())]
    ['Pair 对子 or better', 'Flush 金花 or better', 'K high 单K or better']
    """
    table, top = game.table, len(game.ranks) - 1
    shares = _ways_from(game)[:-1] / game.hands
    borders = {band.weakest: band.name for band in categories(game)}
    bands = []
    for wanted in STRONG:
        distance = np.abs(np.log(shares / wanted))
        near = [border for border in borders if distance[border] < np.log(NEAR)]
        weakest = int(min(near, key=distance.__getitem__, default=distance.argmin()))
        example = table.hand(table.hands[np.argmax(table.strengths == weakest)]).grouped
        bands.append(_band(game, weakest, top, f"{borders.get(weakest, example)} or better"))
    return tuple(band for band in dict.fromkeys(bands) if band.chance < 1)


@lru_cache(64)
def _frequencies(game: Game, players: int) -> dict[Band, Array]:
    """For each band, how many simulated deals held none of its hands, one, two and so on."""
    seating = dealer.fresh(game.table, players)
    strengths = strength(dealer.deal(seeded(SEED, players), SIMULATED, seating))
    return {
        band: np.bincount(band.holds(strengths).sum(axis=0), minlength=players + 1)
        for band in (*categories(game), *strong(game))
    }


@lru_cache(1024)
def hands_in(game: Game, band: Band, players: int) -> Null:
    """The distribution of how many of one deal's hands are in a `band`, for so many `players`."""
    if players == 1:
        return nulls.coin(band.chance)
    held = np.arange(players + 1)
    return nulls.simulated(_frequencies(game, players)[band], held, players * band.chance)


@lru_cache(256)
def meetings_in(game: Game, band: Band, players: int) -> Null:
    """The distribution of how many pairs of one deal's `players` are both in a `band`."""
    both = chance_of_both(game, band)
    if players == 2 or not both:
        return nulls.coin(both)
    pairs = np.array([comb(held, 2) for held in range(players + 1)])
    return nulls.simulated(_frequencies(game, players)[band], pairs, comb(players, 2) * both)


@lru_cache(16)
def chance_of_both(game: Game, band: Band) -> float:
    """The exact chance that two given seats both hold a hand of the `band`."""
    table = game.table
    within = band.holds(table.strengths)
    hands, everyone = table.hands[within], np.full(within.sum(), within.sum())
    beside = card_removal.beside(
        table.stock, table.below, hands, hands, np.ones_like(everyone), everyone
    )
    second_hands = comb(len(game.deck) - game.hand_size, game.hand_size)
    return card_removal.total(beside, table.ways[within]) / (game.hands * second_hands)
