"""The expected value of rolling on from every spot, by value iteration from full boards back.

For each future the solver fills a table with a row for each roll of the free dice: the value of the
best placing of that roll. Placing one die leads to a fuller board, and the other dice are then a
roll on *that* board, whose table is already made. So a row is the best of a few known rows.

A table's columns are *cases*: each state, with each of a few counts of Gos. Gos only ever rise, so
the highest counts are solved first.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cardlab._engine.kernels import Array, inner, kernel
from cardlab.games.monopoly_express.boards import NOWHERE, limit
from cardlab.games.monopoly_express.tables import Tables, Turns

MOST_GOS = 300  # ten times what the box's dice need
MOST_VALUES, MOST_STEPS = 2 * 10**8, 3 * 10**9  # 1.6 GB, and about a minute
ROOM = 2**27  # bytes for the tables of rolls, which sets how many counts of Gos go together


class Futures(NamedTuple):
    """What the kernels need to know. Dice that are alike stand together."""

    faces: Array  # [die] how many different ones it has
    chance: Array  # [die, face]
    needs: Array  # [die, move] the face that the move needs
    free: Array  # [future, die]
    reached: Array  # [future, move]
    rolls: Array  # [future] how many different rolls its free dice have
    start: Array  # [future] where its table of rolls starts, for one count of Gos
    spots: Array  # [future + 1] where its spots start
    house_die: Array  # [future] 1 if it is in play
    throws: Array  # [house die in play, Gos rolled, next state, state] the chance


def later_gos(table: Tables) -> Array:
    """For each k, the most Gos that any policy can expect after the next k.

    They are those of a player who never stops and has the house die, which delays jail.
    """
    chances, identity = table.chances[1], np.eye(len(table.states))
    in_all = np.linalg.solve(identity - chances.sum(axis=0), np.arange(4) @ chances.sum(axis=2))
    means = [in_all + 2, in_all + 1, in_all]  # for k of -2, -1 and 0
    for _ in range(MOST_GOS):
        after_a_go = sum(chances[gos] @ means[-gos] for gos in (1, 2, 3))
        means.append(np.linalg.solve(identity - chances[0], after_a_go))
    return np.asarray(np.max(means[2:], axis=1))


def solve(
    table: Tables,
    stopping: Callable[[Turns], Array],
    gos: Array,
    tolerance: float,
    dtype: Any,
    bar: Any,
) -> Array:
    """[Gos, spot] the expected value of rolling, given the value of `stopping`. Jail is worth 0.

    `gos` is a run of counts, and any higher count is taken as the last of them. Each roll of a turn
    can leave the result too low by the `tolerance`. It is worked out in floats of this `dtype`.
    """
    futures, spots = _futures(table), table.spots.sum()
    sizes = futures.rolls * table.spots
    room = np.max(futures.start + sizes)
    limit("Gos in a turn", len(gos) - 1, MOST_GOS)
    limit("stored values", room + 3 * spots * len(gos), MOST_VALUES)
    limit("steps", sizes.sum() * len(gos), MOST_STEPS)

    # Eight counts fill a processor's vectors; more would only take memory.
    width = int(np.clip(ROOM // (room * np.dtype(dtype).itemsize), 1, min(len(gos), 8)))
    scratch = np.empty(room * width, dtype)
    rolling = np.zeros((len(gos), spots), dtype)
    landing = np.zeros((spots, 0), dtype)  # the value once the jail and house dice are read
    for end in range(len(gos), 0, -width):
        some = slice(max(end - width, 0), end)
        values = np.zeros((spots, len(gos[some])), dtype)
        landing = np.hstack([values, landing[:, :3]])  # a throw shows at most three Gos
        values[:] = stopping(table.at_every_spot(gos[some]))
        for batch in np.array_split(np.arange(len(sizes)), 8):  # so that Ctrl-C is quick
            _solve_some(batch, futures, values, landing, scratch, tolerance)
        rolling[some] = values.T
        bar.update(len(gos[some]))
    return rolling


def _futures(table: Tables) -> Futures:
    """The arrays for the kernels.

    A table of rolls is read only by futures with one more die free, so odd and even layers of
    futures take turns in two parts of the scratch space.
    """
    boards, order = table.boards, np.argsort(table.dice.kinds, kind="stable")
    chance = np.array([np.bincount(faces, minlength=6) / 6 for faces in boards.faces[order]])
    faces, free = np.count_nonzero(chance, axis=1), boards.free[table.example][:, order]
    rolls = np.prod(faces**free, axis=1)
    sizes, dice_left = rolls * table.spots, free.sum(axis=1)
    start = np.cumsum(sizes) - sizes
    start -= start[np.searchsorted(dice_left, dice_left)]
    odd = dice_left % 2 == 1
    start[odd] += np.max((start + sizes)[~odd], initial=0)
    return Futures(
        faces,
        chance,
        boards.needs[order],
        np.ascontiguousarray(free),
        np.ascontiguousarray(table.reached),
        rolls,
        start,
        spots=np.cumsum(np.r_[0, table.spots]),
        house_die=boards.has_house_die[table.example].astype(int),
        throws=table.chances.swapaxes(2, 3).copy(),
    )


@kernel
def _solve_some(
    batch: Array, futures: Futures, values: Array, landing: Array, scratch: Array, tolerance: float
) -> None:
    """For a batch of futures, replace the [spot, Gos] `values` of stopping by those of rolling.

    One may place nothing, so a future's value depends on itself. It starts as the value of
    stopping. Then, in turn, we see in which rolls it is best to place nothing, and raise it.
    """
    for future in batch:
        spots = slice(futures.spots[future], futures.spots[future + 1])
        best = _table_of(future, futures, scratch, values.shape[1])
        chances = _fill(best, future, futures, scratch, values.shape[1])
        value, rising = values[spots].flatten(), True
        while rising:
            mean, passing = np.zeros_like(value), np.zeros_like(value)
            for roll in range(len(best)):
                chance = chances[roll]
                for case in range(len(value)):
                    passing[case] += chance * (best[roll, case] <= value[case])
                    best[roll, case] = max(best[roll, case], value[case])
                    mean[case] += chance * best[roll, case]
            throws = futures.throws[futures.house_die[future]]
            rising = _raise(value, mean, passing, throws, values[spots], landing[spots], tolerance)


@kernel
def _table_of(future: int, futures: Futures, scratch: Array, width: int) -> Array:
    """[roll, case] a future's table of rolls."""
    rolls, cases = futures.rolls[future], futures.spots[future + 1] - futures.spots[future]
    start = futures.start[future] * width
    return scratch[start : start + rolls * cases * width].reshape(rolls, cases * width)


@kernel
def _fill(best: Array, future: int, futures: Futures, scratch: Array, width: int) -> Array:
    """Fill in the value of each roll if one or more dice are placed. Return the rolls' chances.

    A roll's number has a digit for each free die. Dropping a digit gives the roll of the others.
    """
    best[:] = 0
    chances = np.ones(len(best), best.dtype)
    earlier = 1  # the rolls of the dice before this one
    for die in np.flatnonzero(futures.free[future]):
        count = futures.faces[die]
        later = len(best) // (earlier * count)
        for roll in range(len(best)):
            chances[roll] *= futures.chance[die, roll // later % count]
        for move, face in enumerate(futures.needs[die]):
            if face != NOWHERE and futures.reached[future, move] != NOWHERE:
                known = _table_of(futures.reached[future, move], futures, scratch, width)
                for high in range(earlier):
                    for low in range(later):
                        roll, others = (high * count + face) * later + low, high * later + low
                        for case in range(best.shape[1]):
                            best[roll, case] = max(best[roll, case], known[others, case])
        earlier *= count
    return chances


@kernel
def _raise(
    value: Array,
    mean: Array,
    passing: Array,
    throws: Array,
    rolling: Array,
    landing: Array,
    tolerance: float,
) -> bool:
    """Raise each case's `value` to within the tolerance of rolling. True if any had to rise.

    `mean` is the value of a roll of the property dice, and `passing` the chance that none of them
    is placed, which brings that share of any rise round again.
    """
    (states, width), last, rose = rolling.shape, landing.shape[1] - 1, False
    total = np.empty(states)
    for gos in range(width - 1, -1, -1):
        total[:] = 0
        for after in range(states):
            landing[after, gos] = mean[after * width + gos]
            for more in range(4):
                _add(total, throws, more, after, landing[after, min(gos + more, last)])
        rising = True
        while rising:
            rising = False
            for state in range(states - 1, -1, -1):
                case = state * width + gos
                gap = total[state] - value[case]
                if gap > tolerance:
                    rise = gap / (1 - throws[0, state, state] * passing[case])
                    value[case] += rise
                    landing[state, gos] += rise * passing[case]
                    for more in range(4 if gos == last else 1):
                        _add(total, throws, more, state, rise * passing[case])
                    rising = rose = True
        for state in range(states):
            rolling[state, gos] = total[state]
    return rose


@inner
def _add(total: Array, throws: Array, gos: int, after: int, value: float) -> None:
    """Add a `value` to each state's total, times its chance of these `gos` and this next state."""
    for state in range(len(total)):
        total[state] += throws[gos, after, state] * value
