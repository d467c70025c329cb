"""Models of the ways people shuffle."""

from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np

from cardlab import runs
from cardlab.cards import Hand, read
from cardlab.checks import choice, whole
from cardlab.draws import State, Word, below, mix, next_word
from cardlab.kernels import Array, kernel

NAMES = ("fair", "riffle", "overhand", "pull", "cut", "interleave", "table")
FAIR, RIFFLE, OVERHAND, PULL, CUT, INTERLEAVE, TABLE = range(len(NAMES))
MOST_CARDS, MOST_STEPS = 1_000, 10_000


@kernel
def _copy(source: Array, start: int, target: Array, to: int, count: int) -> None:
    for card in range(count):  # unsigned indices let the compiler move many cards at once
        target[Word(to + card)] = source[Word(start + card)]


@kernel
def lift(deck: Array, spare: Array, skip: int, count: int) -> None:
    """Skip some cards, pull out the next `count` and put them on top."""
    _copy(deck, 0, spare, 0, len(deck))
    _copy(spare, skip, deck, 0, count)
    _copy(spare, 0, deck, count, skip)


@kernel
def _riffle(deck: Array, spare: Array, state: State) -> None:
    """A coin for each place says which hand drops the card there, and so where the cut was."""
    _copy(deck, 0, spare, 0, len(deck))
    left, right, coins = 0, len(deck), Word(0)
    for place in range(len(deck)):
        coins = coins >> Word(1) if place % 64 else next_word(state)
        deck[place] = coins & Word(1)
        right -= deck[place]
    for place in range(len(deck)):
        coin = deck[place]
        deck[place] = spare[Word(right if coin else left)]
        left, right = left + 1 - coin, right + coin


@kernel
def _overhand(deck: Array, spare: Array, state: State) -> None:
    """Packets slide off the top into a new pile; each gap ends a packet one time in five."""
    _copy(deck, 0, spare, 0, len(deck))
    start = 0
    for end in range(1, len(deck) + 1):
        if end == len(deck) or below(state, 5) == 0:
            _copy(spare, start, deck, len(deck) - end, end - start)
            start = end


@kernel
def _interleave(deck: Array, spare: Array) -> None:
    _copy(deck, 0, spare, 0, len(deck))
    half = (len(deck) + 1) // 2
    for pair in range(len(deck) // 2):
        deck[Word(2 * pair)], deck[Word(2 * pair + 1)] = spare[pair], spare[Word(half + pair)]
    if len(deck) % 2:
        deck[-1] = spare[half - 1]


@kernel
def perform(steps: Array, deck: Array, spare: Array, state: State) -> None:
    """Shuffle `deck` in place. `spare` is scratch space of the same size."""
    cards = len(deck)
    for step in steps:
        if step == FAIR:
            mix(state, deck, cards, cards)
        elif step == RIFFLE:
            _riffle(deck, spare, state)
        elif step == OVERHAND:
            _overhand(deck, spare, state)
        elif step == CUT:
            skip = 1 + below(state, cards - 1)
            lift(deck, spare, skip, cards - skip)
        else:
            if step != PULL:
                _interleave(deck, spare)
            for _ in range(1 + below(state, 4) if step == TABLE else int(step == PULL)):
                skip = 1 + below(state, cards - 1)
                lift(deck, spare, skip, 1 + below(state, cards - skip))


@dataclass(frozen=True)
class Shuffle:
    """Steps done in turn. `+` joins two shuffles, `*` repeats one, and a call performs it.

    >>> riffle * 3 + cut
    riffle * 3 + cut
    >>> interleave("As 2s 3s Ah 2h 3h")
    A♠ A♥ 2♠ 2♥ 3♠ 3♥
    """

    steps: tuple[int, ...]

    def __post_init__(self) -> None:
        whole("the number of steps in a shuffle", len(self.steps), 0, MOST_STEPS)

    def __add__(self, other: "Shuffle") -> "Shuffle":
        return Shuffle(self.steps + model(other).steps)

    def __mul__(self, times: int) -> "Shuffle":
        return Shuffle(self.steps * whole("times", times, 0, MOST_STEPS))

    __rmul__ = __mul__

    def __repr__(self) -> str:
        parts = (f"{NAMES[step]} * {len(list(run))}" for step, run in groupby(self.steps))
        return " + ".join(part.removesuffix(" * 1") for part in parts) or "no shuffle"

    def __call__(self, cards: Any, seed: int = 1) -> Any:
        """A shuffled copy of a deck, or of each row of a NumPy array."""
        held: Any = read(cards) if isinstance(cards, str) else cards
        if isinstance(held, np.ndarray) and held.ndim == 2:
            return np.take_along_axis(held, self.orders(len(held), held.shape[1], seed), axis=1)
        if np.ndim(held) != 1:
            raise ValueError(f"give one flat deck, or a batch as a NumPy array, not {cards!r:.40}")
        shuffled = np.array(held, object)[self.orders(1, len(held), seed)[0]]
        return Hand(shuffled) if isinstance(held, Hand) else shuffled.tolist()

    def orders(self, decks: int, cards: int = 52, seed: int = 1) -> Array:
        """A row for each shuffled deck, whose cards were numbered from 0 at the top."""
        cards = whole("cards", cards, 2, MOST_CARDS)
        decks = whole("decks", decks, 1, 10**8 // cards)
        chunk = 10**7 // (cards * (len(self.steps) + 1)) + 1
        work = partial(_batch, self, cards)
        return np.vstack(runs.run(work, trials=decks, chunk=chunk, seed=seed, label="decks"))


_MODELS = {name: Shuffle((step,)) for step, name in enumerate(NAMES)}
fair, riffle, overhand, pull, cut, interleave, table = _MODELS.values()


def model(shuffle: Shuffle | str) -> Shuffle:
    """A shuffle, or the name of one."""
    return shuffle if isinstance(shuffle, Shuffle) else _MODELS[choice("shuffle", shuffle, NAMES)]


@kernel
def _perform_each(steps: Array, decks: Array, spare: Array, state: State) -> None:
    for deck in decks:
        perform(steps, deck, spare, state)


def _batch(shuffle: Shuffle, cards: int, state: State, count: int) -> list[Array]:
    decks = np.tile(np.arange(cards, dtype=np.int16), (count, 1))
    _perform_each(np.array(shuffle.steps, np.int64), decks, decks[0].copy(), state)
    return [decks]
