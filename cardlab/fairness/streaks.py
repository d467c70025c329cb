"""Streaks of Banker or of Player. As on a casino's scoreboard, a tie does not end one."""

from functools import lru_cache

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.fairness import nulls
from cardlab.fairness.counts import Count, kinds

LENGTHS = (3, 6, 10)
STRETCH = 1000  # results, after which a log with no shoes marked is taken to start afresh


def counts(banker_won: Array, shoes: Array, chance: float) -> list[Count]:
    """The streaks in rounds that were not ties, from whether `banker_won` each, and their `shoes`.

    Banker wins such a round with this `chance`.
    """
    place = (np.arange(len(shoes)) - np.searchsorted(shoes, shoes)) % STRETCH
    opens = place == 0
    sizes = np.diff(np.flatnonzero(opens), append=len(opens))
    starts = np.flatnonzero(opens | (banker_won != np.roll(banker_won, 1)))
    lengths = np.diff(starts, append=len(opens))

    def null(least: int) -> nulls.Null:
        by_size = streaks_of(least, chance, int(sizes.max(initial=0)))
        return nulls.total((by_size[size], stretches) for (size,), stretches in kinds(sizes))

    streaks = null(1)  # each result starts a streak or repeats the last one
    repeats = nulls.Null(len(shoes) - int(streaks.values[-1]), streaks.chances[::-1])
    again, trials = len(shoes) - len(starts), len(shoes) - len(sizes)
    return [
        Count("The last winner wins again", again, trials, "rounds", repeats),
        *(
            Count(f"A streak reaches {n}", int((lengths >= n).sum()), len(shoes), "rounds", null(n))
            for n in LENGTHS
        ),
    ]


@lru_cache(32)
def streaks_of(least: int, chance: float, most_results: int) -> list[nulls.Null]:
    """How many streaks reach a length, in 0 results, in 1, and so on.

    `state[side, length - 1, count]` is the chance of being in such a streak with so many counted.
    The last length stands for all the longer ones.

    >>> streaks_of(2, 0.5, 3)[3].chances.tolist()  # only BPB and PBP have no streak of two
    [0.25, 0.75]
    """
    chances = np.array([[chance], [1 - chance]])
    state = np.zeros((2, least + 1, most_results // least + 2))
    ended = np.eye(1, state.shape[2]).repeat(2, axis=0)  # whatever lets each side start a streak
    found = [nulls.NOTHING]
    for _ in range(most_results):
        longer = np.concatenate([ended[:, None], state[:, :-1]], axis=1)
        longer[:, least] += state[:, least]
        longer[:, least - 1] = np.roll(longer[:, least - 1], 1, axis=-1)
        state = longer * chances[:, :, None]
        ended = state.sum(axis=1)[::-1]
        found.append(nulls.trimmed(ended.sum(axis=0)))
    return found
