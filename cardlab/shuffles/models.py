"""Models of the ways people shuffle."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine import runs
from cardlab._engine.draws import State, seeded
from cardlab._engine.kernels import Array
from cardlab._input.labels import choice, tidy
from cardlab._input.numbers import fresh_seed, whole
from cardlab.cards import Hand, read
from cardlab.shuffles.steps import NAMES, perform_each

MOST_CARDS, MOST_STEPS = 1_000, 10_000  # so that one deck is shuffled within one chunk
MOST_IN_A_BATCH = 10**8  # cards: 200 MB
MOVES_IN_A_CHUNK = 10**7  # of one card by one step: about 50 ms
NO_SHUFFLE = "no shuffle"


class ShuffledList(list[Any]):
    """A shuffled list, and the `seed` that puts it in this order again."""

    seed: int


class Decks(np.ndarray[Any, Any]):
    """A shuffled deck in each row, and the `seed` that gives these rows again."""

    seed: int | None = None  # a slice or a copy has none

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Whatever is worked out from the decks is an ordinary array or number."""
        return array[()] if return_scalar else np.asarray(array)


@dataclass(frozen=True)
class Shuffle:
    """Steps done in turn. `+` joins two shuffles, `*` repeats one, and a call performs it.

    >>> riffle * 3 + cut
    riffle * 3 + cut
    >>> interleave("As 2s 3s Ah 2h 3h")
    A♠ A♥ 2♠ 2♥ 3♠ 3♥
    """

    steps: tuple[int, ...]  # places in NAMES

    def __post_init__(self) -> None:
        whole("the number of steps in a shuffle", len(self.steps), 0, MOST_STEPS)

    def __add__(self, other: "Shuffle | str") -> "Shuffle":
        return Shuffle(self.steps + model(other).steps)

    def __mul__(self, times: int) -> "Shuffle":
        times = whole("times", times, 0, MOST_STEPS // max(1, len(self.steps)))
        return Shuffle(self.steps * times)

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shuffle | str) and self.steps == model(other).steps

    def __repr__(self) -> str:
        repeats = ((NAMES[step], len(list(run))) for step, run in groupby(self.steps))
        parts = (name if times == 1 else f"{name} * {times}" for name, times in repeats)
        return " + ".join(parts) or NO_SHUFFLE

    def __call__(self, cards: Any, seed: int | None = None) -> Any:
        """A shuffled copy of `cards`: a Hand, typed cards, a list, or an array with a deck a row.

        It is fresh unless a `seed` is given, and the result's own `seed` repeats it.

        >>> once = riffle("As As Kd Kd joker")
        >>> once == riffle("As As Kd Kd joker", seed=once.seed)
        True
        """
        seed = fresh_seed(seed)
        held: Any = read(cards) if isinstance(cards, str) else cards
        shuffled: Any
        if isinstance(held, np.ndarray) and held.ndim == 2:
            orders = self.orders(len(held), held.shape[1], seed)
            shuffled = np.take_along_axis(held, orders, axis=1).view(Decks)
        else:
            items = _one_deck(held)
            size = whole("the number of cards", len(items), 2, MOST_CARDS)
            [[order]] = _batch(self, size, seeded(seed, 0, 0), 1)  # as `orders`, but with no run
            kind = Hand if isinstance(held, Hand) else ShuffledList
            shuffled = kind(items[place] for place in order)
        shuffled.seed = seed
        return shuffled

    def orders(self, decks: int, cards: int = 52, seed: int | None = None) -> Decks:
        """An array with a row for each of so many shuffled `decks` of so many `cards`.

        The cards were numbered from 0 at the top. It is fresh unless a `seed` is given.
        """
        cards = whole("cards", cards, 2, MOST_CARDS)
        decks = whole("decks", decks, 1, MOST_IN_A_BATCH // cards)
        seed = fresh_seed(seed)
        chunk = MOVES_IN_A_CHUNK // (cards * (len(self.steps) + 1)) + 1
        work = partial(_batch, self, cards)
        batches = runs.run(work, trials=decks, chunk=chunk, seed=seed, label="decks")
        orders = np.vstack(batches).view(Decks)
        orders.seed = seed
        return orders


_MODELS = {name: Shuffle((step,)) for step, name in enumerate(NAMES)}
fair, riffle, overhand, pull, cut, interleave, table = _MODELS.values()


def model(shuffle: Shuffle | str) -> Shuffle:
    """The Shuffle that `shuffle` stands for: itself, or text as one prints.

    >>> model("Riffle*3 + cut") == riffle * 3 + cut
    True
    """
    if isinstance(shuffle, Shuffle):
        return shuffle
    text = tidy(str(shuffle))
    return sum(map(_repeated, [] if text == NO_SHUFFLE else text.split("+")), Shuffle(()))


def _repeated(text: str) -> Shuffle:
    """One name, multiplied by any numbers before or after it."""
    factors = [factor.strip() for factor in re.split("[*×]", text)]
    name = " ".join(factor for factor in factors if not factor.isdecimal())
    times = math.prod(int(factor) for factor in factors if factor.isdecimal())
    return _MODELS[choice("shuffle", name, NAMES)] * times


def _one_deck(cards: Any) -> Sequence[Any]:
    """A flat sequence. A card may be any object but a list, Hand or array."""
    items = cards.tolist() if isinstance(cards, np.ndarray | pd.Series) else cards
    decks = list, Hand, np.ndarray
    if isinstance(items, Sequence) and not any(isinstance(card, decks) for card in items):
        return list(items)
    raise ValueError(f"give one flat deck, or a batch as a NumPy array, not {cards!r:.40}")


def _batch(shuffle: Shuffle, cards: int, state: State, count: int) -> list[Array]:
    decks = np.tile(np.arange(cards, dtype=np.int16), (count, 1))
    spare = np.empty(cards, np.int16)
    perform_each(np.array(shuffle.steps, np.int64), decks, spare, state)
    return [decks]
