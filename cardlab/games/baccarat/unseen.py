"""The cards that a shoe still holds, as a count of each rank."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._input.labels import tidy
from cardlab.cards import JOKER, Card, Cards, read_cards_or_ranks, times
from cardlab.games.baccarat.rounds import MOST_CARDS, PLACE, RANKS, VALUES
from cardlab.games.baccarat.settings import TOTALS

Typed: TypeAlias = "Cards | int | Iterable[int]"  # cards, with or without their suits
LAYOUT = "a shoe is a row of 13 counts (A to K) or of 10 (values 0 to 9)"


def rank_of(card: Card | int) -> int:
    """The rank of a `card` that was typed with or without its suit."""
    return card.rank if isinstance(card, Card) else card


def from_shoe(cards: Typed, decks: int) -> list[Card | int]:
    """Typed `cards`, each as a Card or a bare rank, if so many `decks` could hold them all."""
    typed = read_cards_or_ranks(cards)
    suited = [card for card in typed if isinstance(card, Card)]
    if JOKER in suited:
        raise ValueError("a baccarat shoe has no jokers")
    names = [RANKS[PLACE[rank_of(card)]] for card in typed]
    for seen, most in (suited, decks), (names, 4 * decks):
        for card, copies in Counter[Any](seen).items():
            if copies > most:
                raise ValueError(f"{card} is seen {times(copies)}, but the shoe has only {most}")
    return typed


def checked(shoes: Any, decks: int) -> Array:
    """`shoes` as an array of counts with the aces first, if so many `decks` could hold each row."""
    left = np.atleast_2d(_in_order(shoes))
    if left.shape[1:] not in ((10,), (13,)) or left.dtype.kind not in "iuf":
        raise ValueError(LAYOUT)
    by_value = left.shape[1] == 10
    most = 4 * decks * np.bincount(VALUES) if by_value else 4 * decks
    impossible = (left != left.round()) | (left < 0) | (left > most)
    if impossible.any():
        row, column = np.argwhere(impossible)[0]
        found = f"shoe {row} has {left[row, column]} in column {column}"
        raise ValueError(f"{found}, which {decks} decks cannot; {LAYOUT}")
    sizes = left.sum(axis=1)
    if (sizes < MOST_CARDS).any():
        row = np.argmax(sizes < MOST_CARDS)
        which = f"shoe {row}" if len(left) > 1 else "the shoe"
        raise ValueError(f"{which} has {sizes[row]} cards left, but a round may need {MOST_CARDS}")
    return np.asarray(np.roll(left, -1, axis=1) if by_value else left, np.int64)


def _in_order(shoes: Any) -> Any:
    """Labelled counts in the order that unlabelled ones have."""
    frame = shoes.to_frame().T if isinstance(shoes, pd.Series) else shoes
    if not isinstance(frame, pd.DataFrame) or list(frame) == list(range(13)):
        return frame
    frame = frame.rename(columns=lambda label: tidy(str(label)).upper()).rename(columns={"T": "10"})
    if set(RANKS) <= set(frame):
        return frame[RANKS].infer_objects()
    if sorted(frame.columns) != TOTALS:
        raise ValueError(f"label the counts with the ranks {RANKS} or the values 0 to 9")
    return frame[TOTALS]
