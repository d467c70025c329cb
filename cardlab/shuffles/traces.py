"""The traces of its old order that a shuffled deck keeps, and what a watcher can make of them."""

import math
from typing import Any

import numpy as np
import pandas as pd

from cardlab import frames
from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab._input.numbers import whole, whole_seed, wholes
from cardlab.estimates import Estimate, proportion
from cardlab.shuffles.models import MOST_CARDS, MOST_STEPS, Shuffle, fair, model

MOST_WATCHED = 10**7  # cards, over all the decks of one sample, whose clues take some 400 MB


def positions(orders: Array) -> Array:
    """An array of how often the card from each place (rows) went to each place (columns).

    `orders` has a row for each deck, as `shuffle.orders` gives.
    """
    places = _places(orders)
    cards = places.shape[1]
    return np.array([np.bincount(places[:, card], minlength=cards) for card in range(cards)])


def clues(orders: Array) -> pd.DataFrame:
    """A frame of four traces of the old order, with a row for each deck in `orders`.

    They are the number of `rising sequences`; the `neighbours` still side by side; the `equal
    gaps`, where three old neighbours are evenly spaced; and the places that all the cards `travel`.

    >>> clues([[1, 2, 3, 0]]).iloc[0].to_dict()
    {'rising sequences': 2, 'neighbours': 2, 'equal gaps': 1, 'travel': 6}
    """
    places = _places(orders)
    gaps = np.diff(places)  # from each card to the one that used to follow it
    moves = places - np.arange(places.shape[1])
    traces = {
        "rising sequences": 1 + np.count_nonzero(gaps < 0, axis=1),
        "neighbours": np.count_nonzero(gaps == 1, axis=1),
        "equal gaps": np.count_nonzero(np.diff(gaps) == 0, axis=1),
        "travel": abs(moves).sum(axis=1),
    }
    return pd.DataFrame(traces)


def _places(orders: Array) -> Array:
    """For each deck, where each card now lies."""
    decks = np.asarray(orders)
    if decks.ndim == 2 and decks.dtype.kind in "iu" and decks.size:
        places = decks.argsort(axis=1, kind="stable")
        if (np.take_along_axis(decks, places, axis=1) == np.arange(decks.shape[1])).all():
            return places
    raise ValueError(
        "orders must have a row for each deck, with its cards numbered from 0 and none repeated, "
        f"as shuffle.orders(decks) gives, not {orders!r:.60}"
    )


def distance_bound(
    shuffle: Shuffle | str, times: object = 1, cards: int = 52, decks: int = 20_000, seed: int = 1
) -> pd.DataFrame:
    """A Monte Carlo lower bound on the total variation distance of `shuffle` from a fair one.

    The frame has a row for each number of `times` that it is repeated, from so many `decks` of so
    many `cards` and this `seed`. Half the decks choose the yes-or-no question that best tells the
    two shuffles apart. The other half measure the `gap` in the chance of a yes, so that the choice
    does not bias it. No gap exceeds the distance, so `distance` is the `low` end of the gap's 95%
    interval.
    """
    cards = whole("cards", cards, 2, MOST_CARDS)
    decks = whole("decks", decks, 100, MOST_WATCHED // cards)
    seed = whole_seed(seed)
    routines = {count: model(shuffle) * count for count in wholes("times", times, 0, MOST_STEPS)}
    mixed = clues(fair.orders(decks, cards, seed ^ 1))  # another seed, so independent
    with progress("shuffles", len(routines), routines.items()) as bar:
        gaps = {n: _gap(clues(each.orders(decks, cards, seed)), mixed, seed) for n, each in bar}
    rows = [{"times": count, "distance": gap.low, "gap": gap} for count, gap in gaps.items()]
    return frames.sampled(rows, main="gap")


def _gap(shuffled: pd.DataFrame, mixed: pd.DataFrame, seed: int) -> Estimate:
    """The gap in the chance of an event, chosen on half the decks and measured on the rest.

    The interval is Newcombe's, for a difference of two proportions.
    """
    half = len(mixed) // 2
    leads = _leads(shuffled[:half], mixed[:half])
    clue, limit = leads.index[int(leads.abs().argmax())]
    more, less = (
        proportion(int((decks[clue][half:] <= limit).sum()), len(decks) - half, seed)
        for decks in ((shuffled, mixed) if leads[clue, limit] > 0 else (mixed, shuffled))
    )
    gap = more.value - less.value
    low = gap - math.hypot(more.value - more.low, less.high - less.value)
    high = gap + math.hypot(more.high - more.value, less.value - less.low)
    widest = max(high, -low)  # if the lead was luck, the true gap may point the other way
    return Estimate(max(0.0, gap), max(0.0, low), widest, len(mixed), seed, ".3f", "decks")


def _leads(shuffled: pd.DataFrame, mixed: pd.DataFrame) -> "pd.Series[Any]":
    """By clue and limit, how many more of `shuffled` than of `mixed` are at most that limit."""
    more = {
        clue: shuffled[clue].value_counts().sub(mixed[clue].value_counts(), fill_value=0)
        for clue in shuffled.columns
    }
    return pd.concat({clue: counts.sort_index().cumsum() for clue, counts in more.items()})
