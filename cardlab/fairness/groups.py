"""Groups of hands, such as a category, and how many of them chance puts in one deal."""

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
class Group:
    """The strengths from `weakest` to `strongest`, and the exact chance of a hand among them."""

    weakest: int
    strongest: int
    name: str = field(compare=False)
    chance: float = field(compare=False)

    def holds(self, strengths: Array) -> Array:
        return (strengths >= self.weakest) & (strengths <= self.strongest)


@lru_cache(4)
def _ways_from(game: Game) -> Array:
    """The ways to deal each strength or a better one, and then 0."""
    ways = np.zeros(len(game.ranks) + 1, np.int64)
    np.add.at(ways, game.table.strengths, game.table.ways)
    return ways[::-1].cumsum()[::-1]


def _group(game: Game, weakest: int, strongest: int, name: str) -> Group:
    ways = _ways_from(game)
    return Group(weakest, strongest, name, int(ways[weakest] - ways[strongest + 1]) / game.hands)


@lru_cache(4)
def categories(game: Game) -> tuple[Group, ...]:
    """Each category that can be dealt, strongest first."""
    groups = []
    for number in np.unique(game.table.categories)[::-1]:
        strengths = np.flatnonzero(game.table.categories == number).tolist()
        label = game.labels[game.categories[number]]
        groups.append(_group(game, strengths[0], strengths[-1], str(label)))
    return tuple(group for group in groups if group.chance < 1)


@lru_cache(4)
def strong(game: Game) -> tuple[Group, ...]:
    """The meanings of a strong hand.

    >>> from cardlab import zhajinhua
    >>> [group.name for group in strong(zhajinhua.game())]
    ['Pair 对子 or better', 'Flush 金花 or better', 'K high 单K or better']
    """
    table, top = game.table, len(game.ranks) - 1
    shares = _ways_from(game)[:-1] / game.hands
    borders = {group.weakest: group.name for group in categories(game)}
    groups = []
    for wanted in STRONG:
        distance = np.abs(np.log(shares / wanted))
        near = [border for border in borders if distance[border] < np.log(NEAR)]
        weakest = int(min(near, key=distance.__getitem__, default=distance.argmin()))
        example = table.hand(table.hands[np.argmax(table.strengths == weakest)]).grouped
        groups.append(_group(game, weakest, top, f"{borders.get(weakest, example)} or better"))
    return tuple(group for group in dict.fromkeys(groups) if group.chance < 1)


@lru_cache(64)
def _frequencies(game: Game, players: int) -> dict[Group, Array]:
    """For each group, how many simulated deals held none of its hands, one, two and so on."""
    seating = dealer.fresh(game.table, players)
    strengths = strength(dealer.deal(seeded(SEED, players), SIMULATED, seating))
    return {
        group: np.bincount(group.holds(strengths).sum(axis=0), minlength=players + 1)
        for group in (*categories(game), *strong(game))
    }


@lru_cache(1024)
def hands_in(game: Game, group: Group, players: int) -> Null:
    """How many of one deal's hands are in a group."""
    if players == 1:
        return nulls.coin(group.chance)
    held = np.arange(players + 1)
    return nulls.simulated(_frequencies(game, players)[group], held, players * group.chance)


@lru_cache(256)
def meetings_in(game: Game, group: Group, players: int) -> Null:
    """How many pairs of one deal's hands are both in a group."""
    both = chance_of_both(game, group)
    if players == 2 or not both:
        return nulls.coin(both)
    pairs = np.array([comb(held, 2) for held in range(players + 1)])
    return nulls.simulated(_frequencies(game, players)[group], pairs, comb(players, 2) * both)


@lru_cache(16)
def chance_of_both(game: Game, group: Group) -> float:
    """The exact chance that two given seats both hold a hand of the group."""
    table = game.table
    within = group.holds(table.strengths)
    hands, everyone = table.hands[within], np.full(within.sum(), within.sum())
    beside = card_removal.beside(
        table.stock, table.below, hands, hands, np.ones_like(everyone), everyone
    )
    second_hands = comb(len(game.deck) - game.hand_size, game.hand_size)
    return card_removal.total(beside, table.ways[within]) / (game.hands * second_hands)
