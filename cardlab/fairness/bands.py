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


def _band(game: Game, weakest: int, strongest: int, name: str) -> Band:
    within = (game.table.strengths >= weakest) & (game.table.strengths <= strongest)
    return Band(weakest, strongest, name, int(game.table.ways[within].sum()) / game.hands)


@lru_cache(4)
def categories(game: Game) -> tuple[Band, ...]:
    """Each category of a `game` that can be dealt, strongest first."""
    strengths = {
        it: np.flatnonzero(game.table.categories == it) for it in np.unique(game.table.categories)
    }
    bands = (
        _band(game, int(its[0]), int(its[-1]), str(game.labels[game.categories[number]]))
        for number, its in reversed(strengths.items())
    )
    return tuple(band for band in bands if band.chance < 1)


@lru_cache(4)
def strong(game: Game) -> tuple[Band, ...]:
    """The meanings of a strong hand in a `game`: about the top quarter, twentieth and half.

    >>> from cardlab import zhajinhua
    >>> [band.name for band in strong(zhajinhua.game())]
    ['Pair 对子 or better', 'Flush 金花 or better', 'K high 单K or better']
    """
    bands = dict.fromkeys(_top(game, share) for share in STRONG)
    return tuple(band for band in bands if band.chance < 1)


def _top(game: Game, share: float) -> Band:
    """About this `share` of the hands, from the top, and ending with a category if one is near."""
    table, borders = game.table, {band.weakest: band.name for band in categories(game)}
    shares = np.bincount(table.strengths, table.ways)[::-1].cumsum()[::-1] / game.hands
    distance = np.abs(np.log(shares / share))
    near = [border for border in borders if distance[border] < np.log(NEAR)]
    weakest = int(min(near, key=distance.__getitem__, default=distance.argmin()))
    example = table.hand(table.hands[np.argmax(table.strengths == weakest)]).grouped
    return _band(game, weakest, len(game.ranks) - 1, f"{borders.get(weakest, example)} or better")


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
def groups_in(game: Game, band: Band, size: int, players: int) -> Null:
    """How many groups of a `size`, 1 or 2, among a deal's `players` all hold a `band`."""
    chance = band.chance if size == 1 else chance_of_both(game, band)
    if players == size or not chance:
        return nulls.coin(chance)
    groups = np.array([comb(held, size) for held in range(players + 1)])
    return nulls.simulated(_frequencies(game, players)[band], groups, groups[-1] * chance)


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
