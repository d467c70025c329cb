"""Models of the ways people shuffle, and measures of how much order a shuffle leaves behind."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import groupby
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cardlab import runs
from cardlab.cards import Hand, read
from cardlab.checks import choice, whole, wholes
from cardlab.draws import State, Word, below, kernel, next_word
from cardlab.results import proportion

Ints: TypeAlias = NDArray[Any]
NAMES = ("fair", "riffle", "overhand", "pull", "cut", "interleave", "table")
FAIR, RIFFLE, OVERHAND, PULL, CUT, INTERLEAVE, TABLE = range(len(NAMES))
MOST_CARDS, MOST_STEPS = 1_000, 10_000


@kernel
def _copy(source: Ints, start: int, target: Ints, to: int, count: int) -> None:
    for card in range(count):  # unsigned indices let the compiler move many cards at once
        target[Word(to + card)] = source[Word(start + card)]


@kernel
def lift(deck: Ints, spare: Ints, skip: int, count: int) -> None:
    """Skip some cards, pull out the next `count` and put them on top."""
    _copy(deck, 0, spare, 0, len(deck))
    _copy(spare, skip, deck, 0, count)
    _copy(spare, 0, deck, count, skip)


@kernel
def mix(deck: Ints, count: int, state: State) -> None:
    """Put the top `count` cards in a uniformly random order, by Fisher and Yates's method."""
    for last in range(1, count):
        here, other = Word(last), Word(below(state, last + 1))
        deck[here], deck[other] = deck[other], deck[here]


@kernel
def _riffle(deck: Ints, spare: Ints, state: State) -> None:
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
def _overhand(deck: Ints, spare: Ints, state: State) -> None:
    """Packets slide off the top into a new pile; each gap ends a packet one time in five."""
    _copy(deck, 0, spare, 0, len(deck))
    start = 0
    for end in range(1, len(deck) + 1):
        if end == len(deck) or below(state, 5) == 0:
            _copy(spare, start, deck, len(deck) - end, end - start)
            start = end


@kernel
def _interleave(deck: Ints, spare: Ints) -> None:
    _copy(deck, 0, spare, 0, len(deck))
    half = (len(deck) + 1) // 2
    for pair in range(len(deck) // 2):
        deck[Word(2 * pair)], deck[Word(2 * pair + 1)] = spare[pair], spare[Word(half + pair)]
    if len(deck) % 2:
        deck[-1] = spare[half - 1]


@kernel
def perform(steps: Ints, deck: Ints, spare: Ints, state: State) -> None:
    """Shuffle `deck` in place. `spare` is scratch space of the same size."""
    cards = len(deck)
    for step in steps:
        if step == FAIR:
            mix(deck, cards, state)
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

    def orders(self, decks: int, cards: int = 52, seed: int = 1) -> Ints:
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
def _perform_each(steps: Ints, decks: Ints, spare: Ints, state: State) -> None:
    for deck in decks:
        perform(steps, deck, spare, state)


def _batch(shuffle: Shuffle, cards: int, state: State, count: int) -> list[Ints]:
    decks = np.tile(np.arange(cards, dtype=np.int16), (count, 1))
    _perform_each(np.array(shuffle.steps, np.int64), decks, decks[0].copy(), state)
    return [decks]


def rising_counts(cards: int = 52) -> list[int]:
    """How many orders of a deck have 1, 2, 3… rising sequences: the Eulerian numbers.

    >>> rising_counts(4)
    [1, 11, 11, 1]
    """
    row = [1]
    for size in range(2, whole("cards", cards, 1, MOST_CARDS) + 1):
        pairs = enumerate(zip([*row, 0], [0, *row], strict=True))
        row = [(k + 1) * same + (size - k) * fewer for k, (same, fewer) in pairs]
    return row


def riffle_distance(cards: int = 52, riffles: int = 7) -> Fraction:
    """Total variation distance from a fair shuffle, by Bayer and Diaconis's formula.

    >>> riffle_distance(cards=3, riffles=1)
    Fraction(1, 3)
    """
    counts = rising_counts(cards)
    cards, piles = len(counts), 2 ** whole("riffles", riffles, 0, 100)
    orders, outcomes = math.factorial(cards), piles**cards
    ways, gap = math.comb(piles + cards - 1, cards), 0
    for rising, count in enumerate(counts, start=1):  # ways is C(piles + cards - rising, cards)
        gap += count * abs(ways * orders - outcomes)
        ways = ways * (piles - rising) // (piles + cards - rising)
    return Fraction(gap, 2 * orders * outcomes)


def positions(orders: Ints) -> Ints:
    """How often the card from each place (rows) went to each place (columns)."""
    return np.transpose([np.bincount(place, minlength=orders.shape[1]) for place in orders.T])


def clues(orders: Ints) -> pd.DataFrame:
    """Four traces of the old order in each shuffled deck."""
    places = orders.argsort(axis=1, kind="stable")
    gaps = np.diff(places)  # from each card to the one that used to follow it
    traces = {
        "rising sequences": 1 + (gaps < 0).sum(axis=1),
        "neighbours": (gaps == 1).sum(axis=1),
        "equal gaps": (np.diff(gaps) == 0).sum(axis=1),
        "travel": abs(places - np.arange(orders.shape[1])).sum(axis=1),
    }
    return pd.DataFrame(traces)


def distance_bound(
    shuffle: Shuffle | str, times: object = 1, cards: int = 52, decks: int = 20_000, seed: int = 1
) -> pd.DataFrame:
    """A sampled lower bound on the distance from a fair shuffle, for each number of `times`.

    Half the decks choose the clue and threshold that best tell the two shuffles apart. The other
    half measure how well they do, so that choosing the best cannot flatter the answer.
    """
    cards, seed = whole("cards", cards, 2, MOST_CARDS), whole("seed", seed, 0, 2**64)
    half = whole("decks", decks, 100, 10**7 // cards) // 2
    repeated = {count: model(shuffle) * count for count in wholes("times", times, 0, MOST_STEPS)}

    def at_most(shuffle: Shuffle, seed: int) -> Ints:
        """For each half, how many decks are at or below each threshold of each clue."""
        traces = clues(shuffle.orders(2 * half, cards, seed)).to_numpy().T.reshape(-1, 2, half)
        return np.hstack([[np.bincount(t, None, cards**2).cumsum() for t in ts] for ts in traces])

    rows, baseline = [], at_most(fair, seed ^ 1)  # another seed, so independent
    with runs.progress("shuffles", len(repeated)) as bar:
        for count in repeated:
            ours = at_most(repeated[count], seed)
            best = abs(ours[0] - baseline[0]).argmax()
            pair = sorted([ours[:, best], baseline[:, best]], key=lambda halves: halves[0])
            less, more = (proportion(halves[1], half, seed) for halves in pair)
            gap = more.value - less.value  # with Newcombe's interval for a difference
            low = gap - math.hypot(more.value - more.low, less.high - less.value)
            high = gap + math.hypot(more.high - more.value, less.value - less.low)
            rows.append([count, *np.clip([gap, low, high], 0, 1)])
            bar.update()
    frame = pd.DataFrame(rows, columns=["times", "distance", "low", "high"])
    frame.attrs.update(trials=2 * half, seed=seed)
    return frame


@dataclass(frozen=True)
class Fairness:
    """Each test's p-value. A fair shuffle fails with a chance of at most `alpha`."""

    p_values: dict[str, float]
    alpha: float

    @property
    def failed(self) -> list[str]:
        return [test for test, p in self.p_values.items() if p < self.alpha / len(self.p_values)]

    @property
    def passed(self) -> bool:
        return not self.failed

    def __repr__(self) -> str:
        verdict = "no bias found" if self.passed else f"biased: {', '.join(self.failed)}"
        return f"{verdict} (false alarms at most {self.alpha * 100:g}%)"


def check(
    shuffle: Shuffle | Callable[[list[int]], Any],
    cards: int = 52,
    trials: int = 20_000,
    alpha: float = 0.01,
    seed: int = 1,
) -> Fairness:
    """Test a model, or a function that shuffles a list in place or returns a shuffled copy."""
    from scipy.special import chdtrc

    n = whole("cards", cards, 2, MOST_CARDS)
    trials = whole("trials", trials, max(2_000, 10 * n), 10**7 // n)
    if not isinstance(alpha, Real) or not 0.001 <= alpha <= 0.5:
        raise ValueError(f"alpha must be a chance from 0.001 to 0.5, not {alpha!r}")
    if callable(shuffle) and not isinstance(shuffle, Shuffle):
        orders = _watch(shuffle, n, trials)
    else:
        orders = model(shuffle).orders(trials, n, seed)

    def evenness(counts: Ints) -> float:
        return float(counts.size * counts.var() / counts.mean())  # Pearson's chi-square

    top, means = min(n, 5), clues(orders).mean()
    patterns = np.unique(orders[:, :top].argsort() @ top ** np.arange(top), return_counts=True)[1]
    patterns = np.pad(patterns, (0, math.factorial(top) - len(patterns)))
    rising, neighbours = means["rising sequences"] - (n + 1) / 2, means["neighbours"] - (n - 1) / n
    tests = {  # degrees of freedom and chi-square; for a mean, that is its z-score squared
        "positions": ((n - 1) ** 2, evenness(positions(orders)) * (n - 1) / n),
        "top cards": (len(patterns) - 1, evenness(patterns)),
        "rising sequences": (1, trials * rising**2 * 12 / (n + 1)),
        "neighbours": (1, trials * neighbours**2 * n**2 / (n**2 - n - 1)),
    }
    return Fairness({name: float(chdtrc(*test)) for name, test in tests.items()}, alpha)


def _watch(shuffle: Callable[[list[int]], Any], cards: int, trials: int) -> Ints:
    """A reader's function runs here, since workers would each copy its generator's state."""
    orders, fresh = np.empty((trials, cards), np.int16), list(range(cards))
    with runs.progress("shuffles", trials) as bar:
        for order in orders:
            result = shuffle(deck := fresh.copy())
            result = deck if result is None else result
            if not isinstance(result, Collection) or len(result) != cards or {*result} != {*fresh}:
                raise ValueError(f"a shuffle must keep each card once, but gave {result!r:.60}")
            order[:] = list(result)
            bar.update()
    return orders
