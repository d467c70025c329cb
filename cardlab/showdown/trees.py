"""A table of scores as a tree that fits in the processor's cache.

A hand is looked up a card at a time, highest first. Most beginnings have the same future as many
others: once a flush is out of reach, suits no longer matter. Equal branches are stored once, which
takes five-card poker from megabytes to a fraction of one, whatever the game's `rank` may be.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cardlab._engine.kernels import Array


class Tree(NamedTuple):
    """From `root`, a card's position in the sorted deck leads to `branches[here + position]`.

    The last card of a hand leads to its score.
    """

    branches: Array
    root: int


def grown(hands: Array, scores: Array, stock: Array) -> Tree:
    """The tree of all the hands that a stock can deal, grown from its leaves."""
    packed = bytearray(np.zeros(stock.sum(), np.uint32))  # so that no address is negative
    ends = scores.astype(np.uint32)
    for last in reversed(range(hands.shape[1])):
        lowest = int(hands[0, last])  # each fork's first branch is for this card
        forks = np.flatnonzero(hands[:, last] == lowest)
        rows = [ends[a:b].tobytes() for a, b in pairwise([*forks.tolist(), len(ends)])]
        addresses = _stored_once(rows, stock[lowest:], packed)
        ends = addresses - int(stock[:lowest].sum())
        hands = hands[forks]
    return Tree(np.frombuffer(bytes(packed), np.uint32), int(ends[0]))


def _stored_once(rows: list[bytes], copies: Array, packed: bytearray) -> Array:
    """Add the rows to `packed`, with a branch for each copy of a card, and give their addresses.

    A row has the ends of one fork's branches, as bytes, which are quick to compare. One that is the
    beginning of a longer one is found there.
    """
    addresses: dict[bytes, int] = {}
    stored, address = b"", 0
    for row in sorted(set(rows), reverse=True):
        if not stored.startswith(row):
            ends = np.frombuffer(row, np.uint32)
            stored, address = row, len(packed) // ends.itemsize
            packed += ends.repeat(copies[: len(ends)]).tobytes()
        addresses[row] = address
    return np.array([addresses[row] for row in rows], np.uint32)
