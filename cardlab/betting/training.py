"""Training a player, and measuring what it leaves to be won."""

import math
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from cardlab._engine.draws import State, seeded
from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab._engine.runs import checked
from cardlab.betting import regrets
from cardlab.betting.bots import PARTS_OF_ONE, Bot, lined_up
from cardlab.betting.compiled import recorded
from cardlab.betting.habits import Habit
from cardlab.betting.lineups import CHOICES, Lineup
from cardlab.betting.rules import Rules, check
from cardlab.betting.table import Players, Table
from cardlab.estimates import Estimate, estimate
from cardlab.showdown import Game

DEALS, OPPONENTS_DEALS = 2_000_000, 5_000_000  # each takes under half a minute at six seats
STAGES = 50  # of a run. After each, regrets are discounted as in `cfr`
MOST_ROWS = 1_000_000  # that a run has room for, in 130 MB; the ten-round app needs a quarter of it
TURNS_A_BATCH = 50_000  # that the rules allow in a batch of deals, for which Ctrl-C must wait
MOST_FRESH = 1_000_000  # deals on which an opponent is measured: to about 0.01 antes


class AtLeast(Estimate):
    """An Estimate of a lower bound."""

    def __repr__(self) -> str:
        return f"at least {super().__repr__()}"


def train(
    game: Game, rules: Rules, *, against: "Players | None" = None, deals: int = DEALS, seed: int = 1
) -> Bot:
    """A player that has learnt from so many `deals` of self-play, or of play `against` others.

    Those must be ready-made or trained: one for all the other seats, or a list in order from the
    seat after the learner's. Fewer deals make a weaker player. A `seed` always gives the same one.
    """
    check(game, rules)
    deals, seed = checked("deals", deals, seed)
    beginner = Bot(game, rules, np.zeros(0, np.int64), np.zeros((0, CHOICES), np.uint16), "")
    others: Any = list(against.values()) if isinstance(against, Mapping) else against
    if not isinstance(others, list | tuple):
        others = [beginner if others is None else others] * (rules.seats - 1)
    if len(others) != rules.seats - 1:
        raise ValueError(f"against needs one player, or {rules.seats - 1}, not {len(others)}")
    table = Table.of(game, rules, [beginner, *others])
    lineup = _with_a_learner(table, beginner, deals)
    rows = np.sort(_run(table, lineup, deals, seeded(seed, 1), against is None), order="known")
    totals = np.round(PARTS_OF_ONE * np.cumsum(rows["weights"], axis=1, dtype=float))
    weights = np.diff(totals, prepend=0).astype(np.uint16)
    how = "by self-play" if against is None else "against other players"
    return Bot(game, rules, rows["known"].copy(), weights, f"{how} ({deals:,} deals, seed {seed})")


def exploitability(
    game: Game, rules: Rules, player: Habit, *, deals: int = OPPONENTS_DEALS, seed: int = 1
) -> Estimate:
    """At least this many antes a hand can be won from a table of this `player`.

    An opponent takes one of the seats, and is trained for so many `deals`: first on the summary,
    and then on the whole history. This is what it gains, on fresh deals, over the `player` in that
    seat. A better opponent may gain more. The `player` must be ready-made or trained.
    """
    check(game, rules)
    deals, seed = checked("deals", deals, seed)
    table = Table.of(game, rules, [player] * rules.seats)
    lineup = _with_a_learner(table, copy(player), deals)
    _run(table, lineup, deals // 3, seeded(seed, 2), False)
    lineup.players["sees_history"][:: rules.seats] = True
    _run(table, lineup, deals - deals // 3, seeded(seed, 3), False)
    fresh = [rules.start], table.dealer, min(deals, MOST_FRESH), seed, True
    gains = (replace(table, lineup=lineup).results(*fresh) - table.results(*fresh))[0, :, 0]
    within = min(gains.min(), -1), max(gains.max(), 1)  # or no gain at all would have no interval
    return AtLeast(**vars(estimate(gains, seed, unit="deals", within=within)))


def _with_a_learner(table: Table, learner: Habit, deals: int) -> Lineup:
    """A `table` with a `learner` as its first player, and in any other seat that has it too."""
    if not table.lineup:
        raise ValueError("for speed, training needs players from betting.habit or betting.train")
    room = min(deals * table.rules.seats * table.rules.rounds, MOST_ROWS)
    lineup = lined_up(table.game, [learner, *table.habits[1:]], room)
    lineup.players["memory"][:: table.rules.seats] = regrets.LEARNER
    return lineup


def _run(table: Table, lineup: Lineup, deals: int, state: State, is_self_play: bool) -> Array:
    """Train the learner, and give the rows that it met. They end with its mean chances."""
    rules, dealer, rows, done = table.rules, table.dealer, lineup.rows, 0
    batch = rules.seats * (TURNS_A_BATCH // (rules.seats**2 * rules.rounds))
    room = np.array([len(rows) * 3 // 4 - np.count_nonzero(rows["memory"])])
    with progress("training", deals) as bar:
        for stage in range(1, STAGES + 1):
            while count := min(batch, deals * stage // STAGES - done):
                places, luck = dealer.dealt(state, count)
                scores = table.game.table.scores[places]
                regrets.learn(state, lineup, recorded(rules.start), scores, luck, stage**2, room)
                done += count
                bar.update(count)
            age = math.sqrt(stage**3)  # unlike pow, sqrt rounds alike everywhere
            regrets.discount(rows, age / (age + 1), 0.5 if is_self_play else 1.0)
    slots = np.flatnonzero(rows["met"])
    played = rows["played"][slots].astype(float)
    rows["weights"][slots], rows["met"][slots] = played / np.cumsum(played, axis=1)[:, -1:], 0
    return rows[slots]
