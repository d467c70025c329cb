"""Fill a game's table by calling its `rank` once for each hand."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cmp_to_key, partial
from itertools import chain, pairwise
from math import comb
from numbers import Integral
from typing import Any

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab.cards import Card, Hand, Held
from cardlab.showdown import stocks
from cardlab.showdown.ranking import Rank, Ranking
from cardlab.showdown.table import ScoreTable
from cardlab.showdown.wilds import StandIns

MOST_HANDS = 5_000_000  # different ones: room for five cards from any shoe, in seconds
MOST_CARDS = 12  # in a hand, since card removal visits each of its subsets
MOST_WAYS = 10**14  # to deal one hand, so that counts fit in 64 bits
BATCH = 2000  # hands between looks at the progress bar


def build(deck: Hand, hand_size: int, ranking: Ranking, categories: int) -> ScoreTable:
    """The table of a sorted deck. Every limit is checked before `rank` is first called."""
    copies = Counter(deck)
    cards, stock = list(copies), np.array(list(copies.values()))
    _refuse_too_many(f"{hand_size} cards from {len(deck)}", stock, hand_size)
    if ranking.wild:
        stand_ins = StandIns(cards, stock, hand_size, ranking.wild)
        _refuse_too_many("the wild cards and their stand-ins", stand_ins.stock, hand_size)
        ranks, made = _ranked(cards, stand_ins.hands, ranking.rank, categories)
        in_use, strengths = np.unique(stand_ins.best(made), return_inverse=True)
        ranks = [ranks[strength] for strength in in_use]
    else:
        ranks, strengths = _ranked(cards, stocks.listed(stock, hand_size), ranking.rank, categories)
    scores = np.array([ranking.score(strength, rank) for strength, rank in enumerate(ranks)])
    smallest_type = np.uint16 if scores.max() < 2**16 else np.uint32
    return ScoreTable(deck, hand_size, scores.astype(smallest_type)[strengths], tuple(ranks))


def _refuse_too_many(what: str, stock: Array, hand_size: int) -> None:
    advice = "use a smaller deck or hand"
    if hand_size > MOST_CARDS:
        raise ValueError(f"a hand of {hand_size} cards is over the limit of {MOST_CARDS}")
    if (hands := stocks.count(stock, hand_size)) > MOST_HANDS:
        raise ValueError(f"{what} make {hands:,} hands, and the limit is {MOST_HANDS:,}; {advice}")
    if (ways := comb(int(stock.sum()), hand_size)) > MOST_WAYS:
        raise ValueError(f"{what} fall in {ways:,} ways, and the limit is {MOST_WAYS:,}; {advice}")


def as_cards(cards: Sequence[Card], hands: Array) -> Iterator[tuple[Card, ...]]:
    """Each row of card numbers as a tuple of cards, with a progress bar."""

    def batches() -> Iterator[Iterator[tuple[Card, ...]]]:
        by_number = np.array(cards, object)
        with progress("hands", len(hands)) as bar:
            for batch in np.split(hands, range(BATCH, len(hands), BATCH)):
                yield zip(*by_number[batch.T].tolist(), strict=True)
                bar.update(len(batch))

    return chain.from_iterable(batches())  # quicker than a generator that wakes for each hand


def _ranked(
    cards: Sequence[Card], hands: Array, rank: Callable[[Any], Rank], categories: int
) -> tuple[list[Rank], Array]:
    """The different ranks in order, and each hand's place among them."""
    numbers: dict[Rank, int] = {}  # each rank, numbered as it is met
    met: list[int] = []
    strongest_first = hands[::-1]  # so that an error is about a hand that people recognise
    every = as_cards(cards, strongest_first)
    # Built-in rules ask a hand nothing in text, and run a third faster on plain tuples.
    home = getattr(rank.func if isinstance(rank, partial) else rank, "__module__", "")
    for held in every if str(home).startswith("cardlab.games.") else map(Held, every):
        try:
            found = rank(held)
            try:
                met.append(numbers[found])
            except (KeyError, TypeError):
                met.append(numbers.setdefault(_usable(found, categories), len(numbers)))
        except Exception as error:
            raise ValueError(_failure(Hand(held), error)) from error

    def example(found: Rank) -> str:
        row = strongest_first[met.index(numbers[found])]
        return f"{found!r} for {Hand(cards[number] for number in row)}"

    ranks = _in_order(list(numbers), example)
    strengths = np.argsort([numbers[found] for found in ranks])
    return ranks, strengths[np.fromiter(met, np.int32)[::-1]]


def _failure(held: Hand, error: Exception) -> str:
    message = f"rank failed on the hand {held}: {type(error).__name__}: {error}"
    if any(card.is_joker for card in held):
        return f"{message}. To make jokers stand for other cards, pass wild='joker'"
    if len(set(held)) < len(held):
        return f"{message}. With wild cards or a shoe, a hand may hold a card twice"
    return message


def _usable(found: object, categories: int) -> Rank:
    if not (isinstance(found, tuple) and found and isinstance(found[0], Integral | np.bool_)):
        raise TypeError(f"it returned {found!r}, not a tuple that starts with a category's number")
    if not 0 <= int(found[0]) < categories:
        raise IndexError(f"it returned {found!r}, but categories run from 0 to {categories - 1}")
    return frozen(found)


def frozen(parts: Sequence[Any]) -> Rank:
    """A rank with tuples for any lists in it, such as those that `sorted` returns."""
    return tuple([frozen(part) if isinstance(part, list | tuple) else part for part in parts])


def _in_order(ranks: list[Rank], example: Callable[[Rank], str]) -> list[Rank]:
    """Sorted ranks, or an error that names two which have no order, as with None, NaN or sets."""

    def check(a: Rank, b: Rank) -> int:
        try:
            if (a < b) != (b < a):
                return -1 if a < b else 1
        except TypeError:
            pass
        raise ValueError(f"rank gave {example(a)} and {example(b)}, and neither is the greater")

    try:
        ordered = sorted(ranks)
    except TypeError:
        ordered = sorted(ranks, key=cmp_to_key(check))
    for weaker, stronger in pairwise(ordered):
        check(weaker, stronger)
    return ordered
