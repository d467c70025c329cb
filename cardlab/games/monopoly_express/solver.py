"""The worth of rolling on from every position, by dynamic programming from full boards back."""

import numpy as np

from cardlab.games.monopoly_express.chains import WAYS
from cardlab.games.monopoly_express.dice import Dice
from cardlab.games.monopoly_express.tables import distinct, limit, tables
from cardlab.kernels import Array, kernel
from cardlab.progress import progress

MOST_GOS, MOST_VALUES, MOST_STEPS = 200, 8 * 10**7, 2 * 10**9


def links(dice: Dice) -> Array:
    """[building, Gos rolled, state, next state] the chance of each result of a roll."""
    falls = tables(dice).falls
    building, state, _ = np.nonzero(free := falls[..., 0] >= 0)
    ways = np.zeros((2, 4, falls.shape[1], falls.shape[1]))
    np.add.at(ways, (building, falls[free][:, 1], state, falls[free][:, 0]), 1)
    return ways / WAYS


def cap_costs(dice: Dice) -> Array:
    """For each k, the most that any policy's mean can lose if only the next k Gos are paid.

    That is the later Gos of a player who never stops and has the house die, which delays jail.
    """
    ways = links(dice)[1]
    same = np.eye(ways.shape[1])
    every = np.linalg.solve(same - ways.sum(axis=0), np.arange(4) @ ways.sum(axis=2))
    means = [every + 2, every + 1, every]
    for _ in range(MOST_GOS):
        means.append(np.linalg.solve(same - ways[0], sum(ways[n] @ means[-n] for n in (1, 2, 3))))
    return np.asarray(dice.go * np.max(means[2:], axis=1))


def solve(dice: Dice, board_pay: Array, other_pay: Array, tolerance: float) -> Array:
    """[state, Gos, future] the worth of rolling, if stopping pays by board and by [state, Gos].

    Gos past the last column of `other_pay` count as that column.
    """
    table, chances = tables(dice), links(dice)
    boards = np.unique(table.future[:-1], return_index=True)[1]  # one board for each future
    faces = np.zeros((len(table.menu), 6, 3), int)  # a die's different faces: moves, and sides
    for die, menu in enumerate(table.menu):
        spans, sides = np.unique(menu, axis=0, return_counts=True)
        faces[die, : len(spans)] = np.column_stack([spans, sides])
    step = distinct(table.future[table.step[:, boards]], faces[..., :2].reshape(-1, 2)).T.copy()
    states = np.where(table.building[boards], len(other_pay), table.police)
    rolls = np.where(table.free[boards], np.count_nonzero(faces[..., 2], axis=1), 1).prod(axis=1)
    work = rolls * states * other_pay.shape[1]
    limit("stored values", len(boards) * other_pay.size + work.max(), MOST_VALUES)
    limit("steps", work.sum(), MOST_STEPS)
    worth = np.zeros((len(boards), other_pay.size))  # a "lane" is one state and number of Gos
    rolling = np.zeros(worth.shape[::-1])
    useful = np.ones(step.shape, np.bool_)
    with progress("positions", len(boards)) as bar:
        for future, board in enumerate(boards):
            size = states[future]
            stop = (board_pay[board] + other_pay[:size]).ravel()
            best, chance = _placed(future, faces[table.free[board]], step, useful, worth, len(stop))
            jail = chances[table.building[board], :, :size, :size]
            again = rolling[: len(stop), future] = _settled(stop, best, chance, jail, tolerance)
            now = worth[future, : len(stop)] = np.maximum(stop, again)
            useful[future] = (worth[step[future], : len(stop)] > now).any(axis=1)
            bar.update()
    return rolling.reshape(*other_pay.shape, -1)


@kernel
def _placed(
    start: int, faces: Array, step: Array, useful: Array, worth: Array, lanes: int
) -> tuple[Array, Array]:
    """For each roll of the free dice, the worth of the best placing of one or more; and its chance.

    Rolls are counted off like an odometer, so the work on the first dice is shared. A move that is
    not `useful` in any lane is followed, since the next may be, but not compared.
    """
    dice, period, most = len(faces), np.ones(len(faces) + 1, np.int64), 1
    for die in range(dice - 1, -1, -1):
        period[die] = period[die + 1] * np.count_nonzero(faces[die, :, 2])
        most *= 1 + np.max(faces[die, :, 1] - faces[die, :, 0])
    best, chance = np.empty((period[0], lanes)), np.empty(period[0])
    found, ends = np.full(most, start), np.ones(dice + 1, np.int64)
    top, share = np.zeros((dice + 1, lanes)), np.ones(dice + 1)
    for roll in range(period[0]):
        for die in range(dice):
            if roll % period[die + 1] == 0:
                low, high, sides = faces[die, roll % period[die] // period[die + 1]]
                ends[die + 1], share[die + 1] = ends[die], share[die] * sides / 6
                for lane in range(lanes):
                    top[die + 1, lane] = top[die, lane]
                for board in found[: ends[die]]:
                    for move in range(low, high):
                        after = step[board, move]
                        if after >= 0:
                            found[ends[die + 1]] = after
                            ends[die + 1] += 1
                            for lane in range(lanes * useful[board, move]):
                                top[die + 1, lane] = max(top[die + 1, lane], worth[after, lane])
        chance[roll] = share[dice]
        for lane in range(lanes):
            best[roll, lane] = top[dice, lane]
    return best, chance


@kernel
def _settled(stop: Array, best: Array, chance: Array, jail: Array, tolerance: float) -> Array:
    """The worth of rolling, which depends on itself because one may place nothing.

    The values rise until a step moves none by over `tolerance`. Most steps keep the last choice of
    which rolls to pass, which spares going through the rolls.
    """
    lanes, gos, worth, steps = len(stop), len(stop) // jail.shape[1], stop.copy(), 0
    placing, passing, again = np.zeros(lanes), np.zeros(lanes), np.zeros(lanes)
    while True:
        fresh = steps % 8 == 0
        if fresh:
            placing[:], passing[:] = 0, 0
            for roll in range(len(chance)):
                for lane in range(lanes):
                    taken = chance[roll] if best[roll, lane] > worth[lane] else 0.0
                    placing[lane] += taken * best[roll, lane]
                    passing[lane] += chance[roll] - taken
        again[:], moved, steps = 0, 0.0, steps + 1
        for (rolled, state, after), odds in np.ndenumerate(jail):
            for go in range(gos * (odds > 0)):
                lane = after * gos + min(go + rolled, gos - 1)
                again[state * gos + go] += odds * (placing[lane] + passing[lane] * worth[lane])
        for lane in range(lanes):
            moved, worth[lane] = max(moved, again[lane] - worth[lane]), max(stop[lane], again[lane])
        if moved <= tolerance:
            if fresh:
                return again
            steps = 0
