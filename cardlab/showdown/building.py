"""Fill a game's table by calling its `rank` once for each hand."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cmp_to_key, partial
from math import comb
from numbers import Integral
from typing import Any

import numpy as np

from cardlab._engine.answers import answers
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
    by_number = np.array(cards, object)
    with progress("hands", len(hands)) as bar:
        for batch in np.split(hands, range(BATCH, len(hands), BATCH)):
            yield from zip(*by_number[batch.T].tolist(), strict=True)
            bar.update(len(batch))


def _ranked(
    cards: Sequence[Card], hands: Array, rank: Callable[[Any], Rank], categories: int
) -> tuple[list[Rank], Array]:
    """The different ranks in order, and each hand's place among them."""
    strongest_first = hands[::-1]  # so that an error is about a hand that people recognise
    every = as_cards(cards, strongest_first)
    # Built-in rules ask a hand nothing in text, and run a third faster on plain tuples.
    home = getattr(rank.func if isinstance(rank, partial) else rank, "__module__", "")
    every = every if str(home).startswith("cardlab.games.") else map(Held, every)
    ranks, met = answers(rank, every, partial(_check, categories), _failure)

    def example(number: int) -> str:
        row = strongest_first[np.argmax(met == number)]
        return f"{ranks[number]!r} for {Hand(cards[card] for card in row)}"

    def compare(a: int, b: int) -> int:
        """Some ranks have no order, as with None, NaN or sets."""
        try:
            if ranks[a] > ranks[b]:
                return 1
            if ranks[a] < ranks[b]:
                return -1
        except TypeError:
            pass
        raise ValueError(f"rank gave {example(a)} and {example(b)}, and neither is the greater")

    order = sorted(range(len(ranks)), key=cmp_to_key(compare))
    return [ranks[number] for number in order], np.argsort(order)[met[::-1]]


def _check(categories: int, found: object) -> None:
    if not (isinstance(found, tuple) and found and isinstance(found[0], Integral | np.bool_)):
        raise TypeError(f"it returned {found!r}, not a tuple that starts with a category's number")
    if not 0 <= int(found[0]) < categories:
        raise IndexError(f"it returned {found!r}, but categories run from 0 to {categories - 1}")


def _failure(held: Sequence[Card], cause: str) -> str:
    message = f"rank failed on the hand {Hand(held)}: {cause}"
    if any(card.is_joker for card in held):
        return f"{message}. To make jokers stand for other cards, pass wild='joker'"
    if len(set(held)) < len(held):
        return f"{message}. With wild cards or a shoe, a hand may hold a card twice"
    return message
