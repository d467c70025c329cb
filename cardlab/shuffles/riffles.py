"""What riffles do to a deck, exactly, after Bayer and Diaconis (1992)."""

import math
from fractions import Fraction

from cardlab._input.numbers import whole
from cardlab.distributions import Distribution
from cardlab.shuffles.models import MOST_CARDS

MOST_RIFFLES = 100  # long after any deck is mixed


def rising_counts(cards: int = 52) -> list[int]:
    """How many orders of so many `cards` have 1, 2, 3… rising sequences: the Eulerian numbers.

    >>> rising_counts(4)
    [1, 11, 11, 1]
    """
    counts = [1]
    for size in range(2, whole("cards", cards, 1, MOST_CARDS) + 1):
        before = [0, *counts, 0]  # by the number of sequences, with one card fewer
        counts = [
            rising * before[rising] + (size + 1 - rising) * before[rising - 1]
            for rising in range(1, size + 1)
        ]
    return counts


def rising_sequences(cards: int = 52, riffles: int | None = None) -> Distribution:
    """The exact Distribution of the number of rising sequences in a deck of so many `cards`.

    That is after so many `riffles` or, by default, after a fair shuffle. k riffles mix 2**k piles,
    and reach an order in C(piles + cards - rising, cards) ways.

    >>> rising_sequences(3), rising_sequences(3, riffles=1)
    (Distribution({1: 1, 2: 4, 3: 1}), Distribution({1: 4, 2: 4}))
    """
    orders = dict(enumerate(rising_counts(cards), start=1))
    if riffles is None:
        return Distribution(orders)
    piles, cards = 2 ** whole("riffles", riffles, 0, MOST_RIFFLES), len(orders)
    each_order = {rising: math.comb(piles + cards - rising, cards) for rising in orders}
    return Distribution({rising: orders[rising] * each_order[rising] for rising in orders})


def riffle_distance(cards: int = 52, riffles: int = 7) -> Fraction:
    """The exact total variation distance from fair, for so many `cards` after so many `riffles`.

    Orders with as many rising sequences are equally likely, so only that number matters.

    >>> riffle_distance(cards=3, riffles=1)
    Fraction(1, 3)
    """
    fair = rising_sequences(cards)
    riffled = rising_sequences(cards, riffles)
    gaps = (riffled.get(rising, 0) * fair.total - fair[rising] * riffled.total for rising in fair)
    return Fraction(sum(map(abs, gaps)), 2 * fair.total * riffled.total)
