"""The pairs of hands that an audit asks about. No pair shares a card."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, islice
from random import Random
from typing import NamedTuple

import numpy as np

from cardlab.cards import Hand
from cardlab.kernels import Array
from cardlab.progress import progress
from cardlab.showdown.ranking import outcome
from cardlab.showdown.table import Table

BOUNDARY, NEAREST, TIE, CORNER, RANDOM = "boundary", "nearest", "tie", "categories", "random"


class Case(NamedTuple):
    first: Hand
    second: Hand
    expected: int  # 1, 0 or -1 as the first wins, ties or loses
    kind: str


def cases(table: Table, pairs: int, seed: int, covered: Counter[str]) -> Iterator[Case]:
    """Each pair with its cards in order, then shuffled from both seats. Counts into `covered`."""
    random = Random(seed)
    for kind, found in _searches(table, pairs, np.random.default_rng(seed)):
        covered[kind] += bool(found)
        for masks in found:
            a, b = map(table.hand, masks)
            expected = outcome(table.score(a), table.score(b))
            yield Case(a, b, expected, kind)
            for first, second, sign in ((a, b, 1), (b, a, -1)):
                mixed = (Hand(random.sample(cards, len(cards))) for cards in (first, second))
                yield Case(next(mixed), next(mixed), sign * expected, kind)


def _searches(
    table: Table, pairs: int, rng: np.random.Generator
) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    """What each search found: none if its two strengths always share a card."""
    masks, scores = table.completions((), table.stock())
    mixed = rng.permutation(len(masks))
    ladder = masks[mixed[np.argsort(scores[mixed], kind="stable")]]
    edges = np.concatenate([[0], np.cumsum(np.bincount(scores >> 2))])
    strengths = len(table.ranks)
    tries = min(max(20_000 // strengths, 1), 8)

    def hands(strength: int) -> Array:
        return ladder[edges[strength] : edges[strength + 1]]

    with progress("searches", strengths + pairs) as bar:
        for s in range(strengths):
            yield TIE, list(islice(_together(hands(s), hands(s)), (tries + 1) // 2))
            if s:
                yield BOUNDARY, (found := list(islice(_together(hands(s), hands(s - 1)), tries)))
                if not found:
                    below, above = ladder[: edges[s]][::-1], ladder[edges[s] :]
                    yield NEAREST, _nearest(above[0], below) + _nearest(below[0], above)
            bar.update()
        firsts = np.flatnonzero(np.diff(table.categories, prepend=-1))
        ends = np.union1d(firsts, (firsts - 1) % strengths)  # of each category
        for low, high in combinations(ends[:: 1 + len(ends) // 100], 2):
            yield CORNER, list(islice(_together(hands(high)[:99], hands(low)[:999]), 1))
        for turn in range(pairs):  # by turns as they are dealt, and with rare strengths as likely
            one, other = (ladder if turn % 2 else hands(s) for s in rng.integers(strengths, size=2))
            mask, start = one[rng.integers(len(one))], rng.integers(len(other))
            yield (
                RANDOM,
                _nearest(mask, other[start:])
                or _nearest(mask, ladder[start:])
                or _nearest(mask, ladder),
            )
            bar.update()


def _together(xs: Array, ys: Array) -> Iterator[tuple[int, int]]:
    """Each of `xs` that can be dealt with one of `ys`, and that one."""
    xs, ys = xs[xs & np.bitwise_and.reduce(ys) == 0], ys[ys & np.bitwise_and.reduce(xs) == 0]
    for turn, x in enumerate(xs if len(ys) else ()):
        if len(free := ys[ys & x == 0]):
            yield int(x), int(free[turn % len(free)])


def _nearest(mask: int, others: Array) -> list[tuple[int, int]]:
    """`mask` and the first of `others` that can be dealt with it, if there is one."""
    for reach in (64, 4096, len(others)):
        if len(free := np.flatnonzero(others[:reach] & mask == 0)):
            return [(int(mask), int(others[free[0]]))]
    return []
