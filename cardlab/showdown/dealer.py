"""A compiled dealer that knows a game only by its tree of scores.

It deals a batch of tables at once. Arrays have a column for each deal, and the inner loops run
along a row, where the processor can take many columns in one instruction. Cards are dealt as
*positions* in the sorted deck, so that the copies in a shoe need no special care.
"""

from collections.abc import Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from cardlab._engine.draws import State, Word, fill_words
from cardlab._engine.kernels import Array, inner, kernel
from cardlab.showdown.table import ScoreTable
from cardlab.showdown.trees import Tree

BATCH = 1024  # deals, whose cards fit in the nearest cache
BLOCK = 128  # draws that are accepted or rejected together
SPAN = 2**16  # of the random bits that make one draw


class Seating(NamedTuple):
    """Who gets which cards. A deal is a column of `draw`: the known cards, then the hidden ones.

    The fields whose types depend on the game come last. numba 0.60 loses the first 40 bytes of a
    long tuple's type fingerprint, and would now and then call the kernel of another game.
    """

    deck: int  # its number of cards
    hidden: int  # the number of cards to draw
    seats: Array  # for each seat, the rows that make its hand
    tree: Tree
    known: Array  # the positions of the cards that are held or out of play, highest first
    slots: tuple[int, ...]  # one for each card of a hand; the compiler unrolls a loop over a tuple


def seating(table: ScoreTable, held: Sequence[Array], stock: Array) -> Seating:
    """The seating that fills each seat's `held` cards from a stock."""
    known: list[int] = []
    rows_of_card = {}
    for card in reversed(range(len(stock))):
        first, gone = table.stock[:card].sum(), table.stock[card] - stock[card]
        rows_of_card[card] = count(len(known))
        known += reversed(range(first, first + gone))
    hidden_rows = count(len(known))
    seats = []
    for cards in held:
        rows = [next(rows_of_card[card]) for card in cards]
        seats.append([*rows, *islice(hidden_rows, table.hand_size - len(cards))])
    return Seating(
        deck=len(table.deck),
        hidden=len(held) * table.hand_size - sum(map(len, held)),
        seats=np.array(seats, np.int64),
        tree=table.tree,
        known=np.array(known, np.min_scalar_type(len(table.deck))),
        slots=tuple(range(table.hand_size)),
    )


def fresh(table: ScoreTable, players: int) -> Seating:
    """The seating of a deal from the whole deck."""
    return seating(table, [table.row(())] * players, table.stock)


@kernel
def deal(state: State, deals: int, seating: Seating) -> Array:
    """The score at each seat (a row) in each deal (a column)."""
    scores = np.empty((len(seating.seats), deals), np.uint32)
    for start in range(0, deals, BATCH):
        stop = min(start + BATCH, deals)
        cards = draw(state, seating.deck, seating.known, seating.hidden, stop - start)
        for seat, rows in enumerate(seating.seats):
            _sort(cards, rows)
            _look_up(cards, rows, seating, scores[seat, start:stop])
    return scores


@kernel
def draw(state: State, deck: int, known: Array, hidden: int, deals: int) -> Array:
    """Rows of positions in a deck: the `known` ones, highest first, then fair draws from the rest.

    Each draw is first a place among the cards left, and `_put_back` turns it into a position.
    """
    cards = np.empty((len(known) + hidden, deals), known.dtype)
    words = np.empty(BLOCK // 4, np.uint64)
    for row in range(len(known)):
        cards[row] = known[row]
    for row in range(len(known), len(cards)):
        _draw_below(state, deck - row, words, cards[row])
    _put_back(cards, len(known))
    return cards


@inner
def _put_back(cards: Array, known: int) -> None:
    """Return the earlier cards, last first. Each moves up the later draws that are not below it."""
    for earlier in range(len(cards) - 2, -1, -1):
        returned = cards[earlier]
        for later in range(max(earlier + 1, known), len(cards)):
            drawn = cards[later]
            for i in range(len(drawn)):
                drawn[i] += drawn[i] >= returned[i]


@inner
def _draw_below(state: State, left: int, words: Array, drawn: Array) -> None:
    """Fill a row with uniform numbers below `left`, by Lemire's method on 16 bits apiece.

    The high half of bits × left is the draw. A low half under SPAN % left marks one of the few
    values that would bias it, and then the whole block is drawn again.
    """
    bits = words.view(np.uint16)
    factor, unfair = np.uint32(np.uint16(left)), np.uint16(SPAN % left)
    start = 0
    while start < len(drawn):
        fill_words(state, words)
        least = np.uint16(SPAN - 1)
        for i in range(min(BLOCK, len(drawn) - start)):
            product = np.multiply(np.uint32(bits[i]), factor)  # `*` would widen to 64 bits
            drawn[Word(start + i)] = np.right_shift(product, np.uint32(16))
            least = min(least, np.uint16(product))
        if least >= unfair:
            start += BLOCK


@inner
def _sort(cards: Array, rows: Array) -> None:
    """Put one seat's cards in order, highest first, in every deal."""
    for first in range(len(rows)):
        high = cards[rows[first]]
        for second in range(first + 1, len(rows)):
            low = cards[rows[second]]
            for i in range(len(high)):
                high[i], low[i] = max(high[i], low[i]), min(high[i], low[i])


@kernel
def _look_up(cards: Array, rows: Array, seating: Seating, scores: Array) -> None:
    """Walk the tree with one seat's cards, in every deal."""
    hand = np.empty((len(seating.slots), BATCH), cards.dtype)
    for slot in seating.slots:
        source, copy = cards[rows[slot]], hand[slot]
        for i in range(len(scores)):
            copy[i] = source[i]
    branches = seating.tree.branches
    for i in range(len(scores)):
        here = Word(seating.tree.root)
        for slot in range(len(seating.slots)):
            here = Word(branches[here + hand[slot, i]])
        scores[i] = here
