"""The game as arrays: every board, what each placed die makes of it, and the other four dice."""

import math
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from cardlab.games.monopoly_express.chains import WAYS, chain
from cardlab.games.monopoly_express.dice import MOST_DICE, Dice
from cardlab.kernels import Array


class Tables(NamedTuple):
    """A move puts one kind of die, showing one face, on one group. Board 0 is empty."""

    group: Array  # [move]
    menu: Array  # [die, side] the range of moves that it allows
    step: Array  # [move, board] the next board, or -1
    free: Array  # [board, die]; of dice that are alike, the first are taken as placed
    done: Array  # [board, group]
    score: Array  # [board]
    greed: Array  # [board] ranks by score, then by dice left
    building: Array  # [board] 1 if the house die is in play
    future: Array  # [board] a number shared by boards with the same score and prospects
    falls: Array  # [building, state, way] the next state, or -1 for jail; and the Gos rolled
    pay: Array  # [state] the chips for its buildings
    police: int  # states run through this many sets of policemen, then add a building
    go: int
    most: int  # room for every way to place a roll


def limit(what: str, size: float, most: int) -> None:
    if size > most:
        raise ValueError(
            f"this game is too large to solve: it needs over {most:,} {what}; "
            "use fewer property dice, groups, Chance faces or Go faces, or more police faces"
        )


@lru_cache(maxsize=4)
def tables(dice: Dice) -> Tables:
    names, faces = list(dice.groups), dice.property_dice
    size, per_die, complete, colour = np.array(
        [[*dict(g).values()] for g in dice.groups.values()]
    ).T
    kinds = [[*map(sorted, faces)].index(sorted(die)) for die in faces]
    moves: list[tuple[int, int, bool]] = []  # a kind of die, a group, and whether as Chance
    spans = {}
    for kind, face in dict.fromkeys((k, shown) for k in kinds for shown in faces[k]):
        fits = [(kind, g, face != name) for g, name in enumerate(names) if face in (name, "chance")]
        spans[kind, face] = len(moves), len(moves := moves + fits)
    menu = np.array([[spans[kind, face] for face in faces[die]] for die, kind in enumerate(kinds)])
    limit("ways to place a roll", most := math.prod(1.0 + np.ptp(menu, axis=2).max(axis=1)), 10**5)
    step, layers, (own, wild, used) = _boards(size, np.bincount(kinds), moves)
    done = own + wild == size
    score = done @ complete + (own * per_die * ~done).max(axis=1)
    building = (done @ colour > 0).astype(np.int8)
    free = np.column_stack([used[:, k] <= kinds[:die].count(k) for die, k in enumerate(kinds)])

    future = np.full(len(score) + 1, -1, np.int32)  # the extra entry serves a step of -1
    seen: dict[bytes, int] = {}
    for layer in reversed(layers):
        choices = distinct(future[step[:, layer]], spans.values())
        marks = np.column_stack([score[layer], building[layer], free[layer], choices.T])
        future[layer] = [seen.setdefault(m.tobytes(), len(seen)) for m in marks.astype(np.int32)]

    states, top = list(chain(dice, True)), dice.max_houses
    falls = np.full((2, len(states), WAYS, 2), -1, np.int8)
    for house_die, state in np.ndindex(2, len(states)):
        ways = chain(dice, bool(house_die))[states[state]].elements()
        listed = [(states.index(after), gos) for after, gos in ways]
        falls[house_die, state, : len(listed)] = np.reshape(listed, (-1, 2))
    pay = np.array([min(n, top) * dice.house + (n > top) * dice.hotel for n, _ in states])
    group, greed = np.array([m[1] for m in moves], int), score * (MOST_DICE + 1) + free.sum(axis=1)
    arrays = group, menu, step, free, done, score, greed, building, future, falls, pay
    return Tables(*arrays, len(states) // (top + 2), dice.go, int(most))


def _boards(size: Array, alike: Array, moves: list[tuple[int, int, bool]]) -> tuple[Any, ...]:
    """The steps between boards, a slice for each number of dice placed, and each board's digits.

    The digits count each group's own dice, each group's Chance, and the placed dice of each kind.
    """
    base, cuts = np.array([*size + 1, *[2] * len(size), *alike + 1]), [len(size), 2 * len(size)]
    limit("board codes", math.prod(base.tolist()), 2**62)
    unit, (kind, group, chance) = np.cumprod([1, *base[:-1]]), np.array(moves, int).reshape(-1, 3).T
    adds = unit[group + cuts[0] * chance] + unit[cuts[1] + kind]
    codes, starts, steps = np.zeros(1, int), [0], []
    while starts[-1] < len(codes):
        own, wild, used = np.hsplit((last := codes[starts[-1] :])[:, None] // unit % base, cuts)
        legal = (used < alike)[:, kind] & (own + wild < size)[:, group]
        board, move = np.nonzero(legal & ~((wild > 0)[:, group] & (chance > 0)))
        new, place = np.unique(last[board] + adds[move], return_inverse=True)
        limit("boards", len(codes) + len(new), 600_000)
        steps.append(np.full((len(moves), len(last)), -1, np.int32))
        steps[-1][move, board] = len(codes) + place
        starts, codes = [*starts, len(codes)], np.append(codes, new)
    layers = [slice(*ends) for ends in pairwise(starts)]
    return np.hstack(steps), layers, np.hsplit(codes[:, None] // unit % base, cuts)


def distinct(after: Array, spans: Any) -> Array:
    """For each face, its moves' results in order, with repeats made -1."""
    for low, high in spans:
        some = np.sort(after[low:high], axis=0)
        some[1:][some[1:] == some[:-1]] = -1
        after[low:high] = np.sort(some, axis=0)
    return after
