"""The worth of rolling on from every spot, by dynamic programming from full boards back.

For each future the solver fills a table with a row for each roll of the free dice: the worth of the
best placing of that roll. Placing one die leads to a fuller board, and the other dice are then a
roll on *that* board, whose table is already made. So a row is the best of a few known rows.

A table's columns are *cases*: each state, with each of a few counts of Gos. Gos only ever rise, so
the highest counts are solved first.
"""

from typing import Any, NamedTuple

import numpy as np

from cardlab._engine.kernels import Array, kernel
from cardlab.games.monopoly_express.boards import NOWHERE, limit
from cardlab.games.monopoly_express.chains import WAYS
from cardlab.games.monopoly_express.tables import JAIL, Tables

MOST_GOS, MOST_VALUES, MOST_STEPS = 300, 2 * 10**8, 3 * 10**9
ROOM = 2**28  # bytes for the tables of rolls, which sets how many counts of Gos go together


class Faces(NamedTuple):
    """The different faces of each kind of die."""

    number: Array  # [kind] how many it has
    chance: Array  # [kind, face]
    first_move: Array  # [kind, face]
    end_move: Array  # [kind, face] one past the last


class Futures(NamedTuple):
    """[future] what the solver needs to know of each."""

    kinds: Array  # [future, kind] how many such dice are free
    rolls: Array  # how many different rolls they have
    house_die: Array  # 1 if it is in play
    spots: Array
    first_spot: Array
    start: Array  # where its table of rolls starts, for one count of Gos
    reached: Array  # [future, move]


class Links(NamedTuple):
    """[house die in play, state, link] each different throw that is not jail."""

    number: Array  # [house die in play, state] how many there are
    state: Array
    gos: Array
    chance: Array


class Values(NamedTuple):
    """[spot, Gos]"""

    stopping: Array
    rolling: Array
    landing: Array  # once the jail and house dice are read, and before the others are seen


def throw_chances(table: Tables) -> Array:
    """[house die in play, Gos rolled, state, next state] the chance of each result of a throw."""
    after, gos = table.throws
    free = after != JAIL
    house_die, state, _ = np.nonzero(free)
    ways = np.zeros((2, 4, len(table.states), len(table.states)))
    np.add.at(ways, (house_die, gos[free], state, after[free]), 1)
    return ways / WAYS


def later_gos(table: Tables) -> Array:
    """For each k, the most Gos that any policy can expect after the next k.

    They are those of a player who never stops and has the house die, which delays jail.
    """
    chances = throw_chances(table)[1]
    identity = np.eye(len(table.states))
    in_one_roll = np.arange(4) @ chances.sum(axis=2)
    in_all = np.linalg.solve(identity - chances.sum(axis=0), in_one_roll)
    means = [in_all + 2, in_all + 1, in_all]  # for k of -2, -1 and 0
    for _ in range(MOST_GOS):
        after_a_go = sum(chances[gos] @ means[-gos] for gos in (1, 2, 3))
        means.append(np.linalg.solve(identity - chances[0], after_a_go))
    return np.asarray(np.max(means[2:], axis=1))


def check_size(table: Tables, columns: int) -> None:
    """Refuse a game that is too large to solve for so many counts of Gos."""
    futures, room = _futures(table, _faces(table))
    limit("stored values", room + 3 * table.spots.sum() * columns, MOST_VALUES)
    limit("steps", np.sum(futures.rolls * futures.spots) * columns, MOST_STEPS)


def solve(table: Tables, stopping: Array, tolerance: float, bar: Any) -> Array:
    """[Gos, spot] the worth of rolling, from [spot, Gos] the worth of stopping. Jail is worth 0.

    Gos past the last column count as that column. The result has the precision of `stopping`.
    """
    faces, links = _faces(table), _links(table)
    futures, room = _futures(table, faces)
    columns = stopping.shape[1]
    together = int(np.clip(ROOM // (room * stopping.itemsize), 1, min(columns, 8)))
    scratch = np.empty(room * together, stopping.dtype)
    values = Values(stopping, np.zeros_like(stopping), np.zeros_like(stopping))
    batches = np.array_split(np.arange(len(futures.rolls)), 8)  # so that Ctrl-C is quick
    for end in range(columns, 0, -together):
        first = max(end - together, 0)
        for batch in batches:
            _solve_some(batch, first, end, futures, faces, links, values, scratch, tolerance)
        bar.update(end - first)
    return np.ascontiguousarray(values.rolling.T)


def _faces(table: Tables) -> Faces:
    kinds = table.menu.kinds
    chance = np.zeros((len(kinds), 6))
    first_move, end_move = np.zeros((2, len(kinds), 6), int)
    for kind, faces in enumerate(kinds):
        for number, (face, sides) in enumerate(faces.items()):
            moves = table.menu.allowed[kind, face]
            chance[kind, number] = sides / 6
            first_move[kind, number], end_move[kind, number] = moves.start, moves.stop
    return Faces(np.array([len(faces) for faces in kinds]), chance, first_move, end_move)


def _futures(table: Tables, faces: Faces) -> tuple[Futures, int]:
    """The futures, and the room that their tables of rolls need.

    A table is read only by futures with one more die free, so odd and even layers of futures take
    turns in two halves of that room.
    """
    free = table.boards.free[table.example]
    of_kind = np.equal.outer(table.menu.kind_of, np.arange(len(faces.number)))
    kinds = free.astype(int) @ of_kind
    rolls = np.prod(faces.number**kinds, axis=1)
    sizes, dice_left = rolls * table.spots, free.sum(axis=1)
    start = np.zeros_like(sizes)
    for left in np.unique(dice_left):
        layer = dice_left == left
        start[layer] = np.cumsum(sizes[layer]) - sizes[layer]
    odd = dice_left % 2 == 1
    start[odd] += np.max((start + sizes)[~odd], initial=0)
    house_die = table.boards.has_house_die[table.example].astype(int)
    first_spot = table.first_spot[table.example]
    futures = Futures(kinds, rolls, house_die, table.spots, first_spot, start, table.reached)
    return futures, int(np.max(start + sizes))


def _links(table: Tables) -> Links:
    chances = throw_chances(table)
    count = np.count_nonzero(chances, axis=(1, 3))
    shape = *count.shape, count.max()
    links = Links(count, np.zeros(shape, int), np.zeros(shape, int), np.zeros(shape))
    for house_die, state in np.ndindex(count.shape):
        gos, after = np.nonzero(chances[house_die, :, state])
        links.state[house_die, state, : len(gos)] = after
        links.gos[house_die, state, : len(gos)] = gos
        links.chance[house_die, state, : len(gos)] = chances[house_die, gos, state, after]
    return links


@kernel
def _solve_some(
    batch: Array,
    first: int,
    end: int,
    futures: Futures,
    faces: Faces,
    links: Links,
    values: Values,
    scratch: Array,
    tolerance: float,
) -> None:
    """Solve a batch of futures, for the counts of Gos from `first` up to `end`.

    One may place nothing, so a future's worth depends on itself. It starts as the worth of
    stopping. Then, in turn, we see which rolls are better passed, and raise the worth to match.
    """
    width = end - first
    for future in batch:
        best = _table_of(future, futures, scratch, width)
        chances = _fill(best, future, futures, faces, scratch, width)
        spots = futures.first_spot[future] + np.arange(futures.spots[future])
        worth = np.empty(best.shape[1], best.dtype)
        for case in range(len(worth)):
            worth[case] = values.stopping[spots[case // width], first + case % width]
        while True:
            mean, passing = _expect(best, chances, worth)
            house_die = futures.house_die[future]
            if _raise(worth, mean, passing, spots, first, house_die, links, values, tolerance):
                break
        for roll in range(len(best)):
            for case in range(len(worth)):
                best[roll, case] = max(best[roll, case], worth[case])


@kernel
def _table_of(future: int, futures: Futures, scratch: Array, width: int) -> Array:
    """[roll, case] a future's table of rolls."""
    rolls, cases = futures.rolls[future], futures.spots[future] * width
    start = futures.start[future] * width
    return scratch[start : start + rolls * cases].reshape(rolls, cases)


@kernel
def _fill(
    best: Array, future: int, futures: Futures, faces: Faces, scratch: Array, width: int
) -> Array:
    """Fill in the worth of each roll if one or more dice are placed. Return the rolls' chances.

    A roll's number has a digit for each free die. Dropping a digit gives the roll of the others.
    """
    best[:] = 0
    chances = np.ones(len(best), best.dtype)
    earlier = 1  # the rolls of the dice before this one
    for kind in range(len(faces.number)):
        for _ in range(futures.kinds[future, kind]):
            count = faces.number[kind]
            later = len(best) // (earlier * count)
            for face in range(count):
                for high in range(earlier):
                    for low in range(later):
                        chances[(high * count + face) * later + low] *= faces.chance[kind, face]
                for move in range(faces.first_move[kind, face], faces.end_move[kind, face]):
                    fuller = futures.reached[future, move]
                    if fuller != NOWHERE:
                        known = _table_of(fuller, futures, scratch, width)
                        for high in range(earlier):
                            for low in range(later):
                                roll = (high * count + face) * later + low
                                others = high * later + low
                                for case in range(best.shape[1]):
                                    best[roll, case] = max(best[roll, case], known[others, case])
            earlier *= count
    return chances


@kernel
def _expect(best: Array, chances: Array, worth: Array) -> tuple[Array, Array]:
    """For each case, the mean worth of a roll, and the chance that it is best to place nothing."""
    mean, passing = np.zeros_like(worth), np.zeros_like(worth)
    for roll in range(len(best)):
        chance = chances[roll]
        for case in range(len(worth)):
            mean[case] += chance * max(best[roll, case], worth[case])
            passing[case] += chance * (best[roll, case] <= worth[case])
    return mean, passing


@kernel
def _raise(
    worth: Array,
    mean: Array,
    passing: Array,
    spots: Array,
    first: int,
    house_die: int,
    links: Links,
    values: Values,
    tolerance: float,
) -> bool:
    """Raise each case's worth to that of rolling, passing the same rolls. True if none moved."""
    width, last = len(worth) // len(spots), values.landing.shape[1] - 1
    for case in range(len(worth)):
        values.landing[spots[case // width], first + case % width] = mean[case]
    settled = True
    for gos in range(first + width - 1, first - 1, -1):
        moving = True
        while moving:
            moving = False
            for state in range(len(spots) - 1, -1, -1):
                rolling = stays = 0.0
                for link in range(links.number[house_die, state]):
                    chance = links.chance[house_die, state, link]
                    after = links.state[house_die, state, link]
                    more = min(gos + links.gos[house_die, state, link], last)
                    rolling += chance * values.landing[spots[after], more]
                    if after == state and more == gos:
                        stays += chance
                values.rolling[spots[state], gos] = rolling
                case = state * width + gos - first
                gain = max(rolling - worth[case], 0.0)
                rise = gain / (1 - stays * passing[case])  # passing brings the gain round again
                worth[case] += rise
                values.landing[spots[state], gos] += rise * passing[case]
                if gain > tolerance:
                    moving, settled = True, False
    return settled
