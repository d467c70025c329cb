"""Every board that the property dice can make, and the boards that share a future.

Dice with the same faces are of one *kind*. A *move* puts one kind of die, showing one face, on one
group. A board is only counts: each group's dice, each group's Chance, and each kind's placed dice.
"""

import math
from typing import NamedTuple

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.games.monopoly_express.dice import Dice

NOWHERE = -1  # where a move leads if it is not allowed
MOST_BOARDS = 600_000  # three times the box's, which take seconds to solve
MOST_PLACINGS = 100_000  # of one roll, all of which a plan lists for each move


def limit(what: str, size: float, most: int) -> None:
    """Refuse a game that needs more than the `most` of something."""
    if size > most:
        raise ValueError(
            f"this game is too large to solve: it needs over {most:,} {what}; "
            "use fewer property dice, groups, Chance faces or Go faces, or more police faces"
        )


class Boards(NamedTuple):
    """All the boards. Board 0 is empty, and no board has fewer dice than the one before."""

    moves: list[tuple[int, str, str]]  # a kind, a face and a group
    faces: Array  # [die, side] a number for each of the die's different faces
    needs: Array  # [die, move] the face that the move needs, or NOWHERE if it is for another kind
    after: Array  # [board, move] the next board
    free: Array  # [board, die]; of dice that are alike, the first are taken as placed
    complete: Array  # [board, group]
    score: Array  # [board]
    has_house_die: Array  # [board]


def boards(dice: Dice) -> Boards:
    """List the boards of these dice, and score them."""
    kinds, groups = dice.kinds, dice.groups.values()
    different = [sorted(set(die)) for die in dice.property_dice]
    moves = [
        (kind, face, group)
        for kind in sorted(set(kinds))
        for face in different[kind]
        for group in dice.groups
        if face in (group, "chance")
    ]
    choices = [1 + (len(groups) if "chance" in faces else 1) for faces in different]
    limit("ways to place a roll", math.prod(choices), MOST_PLACINGS)
    faces = [np.unique(die, return_inverse=True)[1] for die in dice.property_dice]
    needs = [
        [different[own].index(face) if kind == own else NOWHERE for kind, face, _ in moves]
        for own in kinds
    ]

    counts, after = _explore(dice, moves)
    filled, wild, placed = np.hsplit(counts, [len(groups), 2 * len(groups)])
    complete = filled == [group.size for group in groups]
    parts = np.where(complete, 0, filled - wild) * [group.per_die for group in groups]
    return Boards(
        moves,
        np.array(faces),
        np.array(needs, int),
        after,
        free=placed[:, kinds] <= [kinds[:die].count(kind) for die, kind in enumerate(kinds)],
        complete=complete,
        score=complete @ [group.complete for group in groups] + parts.max(axis=1),
        has_house_die=complete @ [group.colour for group in groups],
    )


def _explore(dice: Dice, moves: list[tuple[int, str, str]]) -> tuple[Array, Array]:
    """Each board's counts, and where each move takes it, adding one die at a time.

    The counts are written as the digits of one integer, so that numpy can find repeats.
    """
    names, sizes = list(dice.groups), [group.size for group in dice.groups.values()]
    most = np.concatenate([sizes, np.ones_like(sizes), np.bincount(dice.kinds)])
    limit("board codes", math.prod((most + 1).tolist()), 2**62)
    units = np.cumprod([1, *most[:-1] + 1])
    adds = np.zeros((len(moves), len(most)), int)
    for row, (kind, face, group) in zip(adds, moves, strict=True):
        row[[names.index(group), 2 * len(names) + kind]] = 1
        row[len(names) + names.index(group)] = face == "chance"

    codes, layers, afters = np.zeros(1, int), [], []
    while codes.size:
        layers.append((codes[:, None] // units % (most + 1)).astype(np.int8))
        known = sum(map(len, layers))
        overfills = (layers[-1] == most) @ adds.T.astype(np.float32)
        board, move = np.nonzero(overfills == 0)
        codes, place = np.unique(codes[board] + (adds @ units)[move], return_inverse=True)
        limit("boards", known + len(codes), MOST_BOARDS)
        afters.append(np.full(overfills.shape, NOWHERE, np.int32))
        afters[-1][board, move] = known + place
    return np.vstack(layers), np.vstack(afters)


def futures(boards: Boards) -> tuple[Array, Array]:
    """Each board's future, and [future, move] the futures that it can lead to.

    Two boards share a future if they score the same, agree on the house die and the free dice, and
    can reach the same futures with each face. Futures are numbered from full boards back.
    """
    future = np.full(len(boards.score), NOWHERE, np.int32)
    numbers: dict[bytes, int] = {}
    dice_left = boards.free.sum(axis=1)
    for left in np.unique(dice_left):
        layer = np.flatnonzero(dice_left == left)
        reached = _reached(boards, layer, future)
        traits = boards.score[layer], boards.has_house_die[layer], boards.free[layer], reached
        rows = np.concatenate([np.c_[trait] for trait in traits], axis=1, dtype=np.int32)
        future[layer] = [numbers.setdefault(row.tobytes(), len(numbers)) for row in rows]
    _, examples = np.unique(future, return_index=True)
    return future, _reached(boards, examples, future)


def _reached(boards: Boards, some: Array, future: Array) -> Array:
    """The futures next after some boards. A Chance's are sorted, and its repeats go NOWHERE."""
    reached = np.where(boards.after[some] == NOWHERE, NOWHERE, future[boards.after[some]])
    for wild in {move[:2] for move in boards.moves if move[1] == "chance"}:
        columns = [move[:2] == wild for move in boards.moves]
        found = np.sort(reached[:, columns])
        found[:, 1:][found[:, 1:] == found[:, :-1]] = NOWHERE
        reached[:, columns] = np.sort(found)
    return reached
