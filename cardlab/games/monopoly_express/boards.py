"""Every board that the property dice can make, and the boards that share a future.

Dice with the same faces are of one *kind*. A *move* puts one kind of die, showing one face, on one
group. A board is only counts: each group's own dice, its Chance, and the placed dice of each kind.
"""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.games.monopoly_express.dice import Dice

NOWHERE = -1  # where a move leads if it is not allowed
MOST_BOARDS, MOST_PLACINGS = 600_000, 100_000


def limit(what: str, size: float, most: int) -> None:
    if size > most:
        raise ValueError(
            f"this game is too large to solve: it needs over {most:,} {what}; "
            "use fewer property dice, groups, Chance faces or Go faces, or more police faces"
        )


class Move(NamedTuple):
    kind: int
    face: str
    group: str


class Menu(NamedTuple):
    """The moves, in an order that keeps those of one kind and face together."""

    kinds: list[Counter[str]]  # how many sides of each kind show each face
    kind_of: list[int]  # for each die
    moves: list[Move]
    allowed: dict[tuple[int, str], range]  # the moves of a kind and a face
    most_placings: int  # of one roll


class Boards(NamedTuple):
    """Board 0 is empty, and each later board has at least as many dice as the one before."""

    after: Array  # [board, move] the next board
    free: Array  # [board, die]; of dice that are alike, the first are taken as placed
    complete: Array  # [board, group]
    score: Array  # [board]
    has_house_die: Array  # [board]


def menu(dice: Dice) -> Menu:
    sorted_dice = [tuple(sorted(die)) for die in dice.property_dice]
    different = list(dict.fromkeys(sorted_dice))
    kinds = [Counter(faces) for faces in different]
    kind_of = [different.index(die) for die in sorted_dice]
    moves: list[Move] = []
    allowed = {}
    for kind, faces in enumerate(kinds):
        for face in faces:
            first = len(moves)
            moves += [Move(kind, face, group) for group in dice.groups if face in (group, "chance")]
            allowed[kind, face] = range(first, len(moves))
    choices = [1 + max(len(allowed[kind, face]) for face in kinds[kind]) for kind in kind_of]
    limit("ways to place a roll", math.prod(choices), MOST_PLACINGS)
    return Menu(kinds, kind_of, moves, allowed, math.prod(choices))


class Counts(NamedTuple):
    own: Array  # [board, group] dice that show the group's own face
    wild: Array  # [board, group] 1 for a Chance
    placed: Array  # [board, kind]


class _Coder:
    """Writes a board's counts as the digits of one integer, so that numpy can find repeats."""

    def __init__(self, dice: Dice, menu: Menu) -> None:
        self.sizes = np.array([group.size for group in dice.groups.values()])
        self.alike = np.bincount(menu.kind_of)
        self.bases = np.concatenate([self.sizes + 1, np.full_like(self.sizes, 2), self.alike + 1])
        limit("board codes", math.prod(self.bases.tolist()), 2**62)
        self.units = np.cumprod([1, *self.bases[:-1]])

    def _split(self, digits: Array) -> Counts:
        return Counts(*np.hsplit(digits, [len(self.sizes), 2 * len(self.sizes)]))

    def counts(self, codes: Array) -> Counts:
        return self._split((codes[:, None] // self.units % self.bases).astype(np.int8))

    def added(self, kind: Array, group: Array, wild: Array) -> Array:
        """What each of some moves adds to a code."""
        units = self._split(self.units)
        return np.asarray(np.where(wild, units.wild[group], units.own[group]) + units.placed[kind])


def boards(dice: Dice, menu: Menu) -> Boards:
    coder = _Coder(dice, menu)
    codes, after = _explore(coder, menu.moves, list(dice.groups))
    counts = coder.counts(codes)
    groups = dice.groups.values()
    complete = counts.own + counts.wild == coder.sizes
    whole_groups = np.where(complete, [group.complete for group in groups], 0).sum(axis=1)
    parts = np.where(complete, 0, counts.own * np.array([group.per_die for group in groups]))
    has_house_die = complete[:, [group.colour for group in groups]].any(axis=1)
    earlier_twins = [menu.kind_of[:die].count(kind) for die, kind in enumerate(menu.kind_of)]
    free = np.ascontiguousarray(counts.placed[:, menu.kind_of] <= earlier_twins)
    return Boards(after, free, complete, whole_groups + parts.max(axis=1), has_house_die)


def _explore(coder: _Coder, moves: list[Move], names: list[str]) -> tuple[Array, Array]:
    """Each board's code, and where each move takes it, adding one die at a time."""
    kind = np.array([move.kind for move in moves], int)
    group = np.array([names.index(move.group) for move in moves], int)
    wild = np.array([move.face == "chance" for move in moves], bool)
    added = coder.added(kind, group, wild)
    layers, afters = [np.zeros(1, int)], []
    while (layer := layers[-1]).size:
        counts = coder.counts(layer)
        die_is_free = (counts.placed < coder.alike)[:, kind]
        group_has_room = (counts.own + counts.wild < coder.sizes)[:, group]
        second_chance = (counts.wild > 0)[:, group] & wild
        board, move = np.nonzero(die_is_free & group_has_room & ~second_chance)
        new, place = np.unique(layer[board] + added[move], return_inverse=True)
        known = sum(map(len, layers))
        limit("boards", known + len(new), MOST_BOARDS)
        after = np.full((len(layer), len(moves)), NOWHERE, np.int32)
        after[board, move] = known + place
        layers.append(new)
        afters.append(after)
    return np.concatenate(layers), np.vstack(afters)


def futures(boards: Boards, menu: Menu) -> tuple[Array, Array]:
    """Each board's future, and [future, move] the futures that it can lead to.

    Two boards share a future if they score the same, agree on the house die and the free dice, and
    can reach the same futures with each face. Futures are numbered from full boards back.
    """
    future = np.full(len(boards.score), NOWHERE, np.int32)
    numbers: dict[bytes, int] = {}
    dice_left = boards.free.sum(axis=1)
    for left in np.unique(dice_left):
        layer = np.flatnonzero(dice_left == left)
        reached = _reached(boards.after[layer], future, menu)
        traits = boards.score[layer], boards.has_house_die[layer], boards.free[layer], reached
        rows = np.column_stack(traits).astype(np.int32)
        future[layer] = [numbers.setdefault(row.tobytes(), len(numbers)) for row in rows]
    _, examples = np.unique(future, return_index=True)
    return future, _reached(boards.after[examples], future, menu)


def _reached(after: Array, future: Array, menu: Menu) -> Array:
    """The futures of these next boards; those of one face are sorted, and repeats go NOWHERE."""
    reached = np.where(after == NOWHERE, NOWHERE, future[after])
    for moves in menu.allowed.values():
        some = reached[:, moves.start : moves.stop]
        some.sort()
        some[:, 1:][some[:, 1:] == some[:, :-1]] = NOWHERE
        some.sort()
    return reached
