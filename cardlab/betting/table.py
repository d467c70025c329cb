"""A full table: players in their seats, one hand traced, and many hands played."""

import operator
from bisect import bisect
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from cardlab._engine import runs
from cardlab._engine.draws import State, seeded
from cardlab._engine.kernels import Array
from cardlab._input.labels import must_be
from cardlab._input.numbers import fresh_seed, whole
from cardlab.betting import lineups
from cardlab.betting.bots import Bot, lined_up
from cardlab.betting.compiled import recorded
from cardlab.betting.dealing import Dealer
from cardlab.betting.habits import Habit, Reader, ReadyMade, chances
from cardlab.betting.histories import label
from cardlab.betting.lineups import Lineup
from cardlab.betting.rules import REPLIES, RESULTS, Rules, Spot, check
from cardlab.showdown import Game, ranking
from cardlab.showdown.scenarios import Seat

Players: TypeAlias = "Mapping[Any, Habit] | Sequence[Habit] | Habit"
CHUNK = 2520  # deals: a multiple of every number of seats, so that each chunk starts alike
MOST_DEALS = 10**7  # whose rows take a gigabyte at nine seats
TRACE = ["round", "player", "holding", "action", "against", "pays", "pot"]
KEPT_SPOTS = 2**15  # most hands go the way of an earlier one, and these take some 30 MB
NOT_TURNS = {"look", *REPLIES, *RESULTS}
FACTS = ("pot", "rake", "turns", "category")


@dataclass(frozen=True)
class Table:
    """Players in order round a table. If all are ready-made or trained, it has a `lineup`."""

    game: Game
    rules: Rules
    names: list[Any]
    habits: list[Habit]
    lineup: Lineup | None

    @classmethod
    def of(cls, game: Game, rules: Rules, players: Players) -> Self:
        """From a dict of players by name, a list of them, or one for every seat."""
        check(game, rules)
        if not isinstance(players, Mapping):
            each: Any = players if isinstance(players, list | tuple) else [players] * rules.seats
            players = {f"player {number}": one for number, one in enumerate(each, start=1)}
        if len(players) != rules.seats:
            raise ValueError(f"the rules have seats={rules.seats}, but {len(players)} are seated")
        for name, habit in players.items():
            _check_player(game, name, habit)
        habits = list(players.values())
        is_compiled = all(isinstance(habit, ReadyMade | Bot) for habit in habits)
        lineup = lined_up(game, habits) if is_compiled else None
        return cls(game, rules, list(players), habits, lineup)

    @property
    def dealer(self) -> Dealer:
        """One who knows nothing of any hand."""
        return Dealer(self.game.table, [Seat(self.game.table.row(()))] * self.rules.seats)

    def results(
        self, starts: Sequence[Spot], dealer: Dealer, deals: int, seed: int, moving: bool
    ) -> Array:
        """[start, deal]: `lineups.played` from each of the `starts`, on the same deals."""

        def work(state: State, count: int) -> list[Array]:
            places, luck = dealer.dealt(state, count)
            return [np.array([self._played(start, places, luck, moving) for start in starts])]

        how = {"label": "deals", "merge": operator.iadd, "in_order": not self.lineup}
        return np.hstack(runs.run(work, trials=deals, chunk=CHUNK, seed=seed, **how))

    def spots(self, spot: Spot, places: list[int], luck: Any, first: int) -> Iterator[Spot]:
        """Each spot of one hand, by the plain rules. `first` is the player in the first seat."""
        seats = self.rules.seats
        while actions := spot.actions:
            yield spot
            if "won" in actions:
                asker_wins = self.best([spot.seat, spot.rival], places) == [spot.seat]
                spot = self._after(spot, "won" if asker_wins else "lost")
                continue
            player, is_reply = (first + spot.seat) % seats, "accept" in actions
            claims = self._reader.claims(self.habits[player], spot, self.names[player])
            totals = list(accumulate(chances(spot, claims, places[spot.seat])))
            drawn = lineups.draw(luck, spot.round, spot.turns % seats, spot.blind, is_reply)
            drawn = 1 - drawn if is_reply else drawn  # the compiled replies are the other way round
            spot = self._after(spot, actions[bisect(totals, drawn * totals[-1])])
        yield spot

    def best(self, seats: Sequence[Any], places: list[int]) -> list[int]:
        """Those of some `seats` that have the best hand."""
        scores = [self.game.table.scores.item(places[seat]) for seat in seats]
        return [seats[winner] for winner in ranking.winners(*scores)]

    def _played(self, start: Spot, places: Array, luck: Array, moving: bool) -> Array:
        scores, rows = self.game.table.scores[places], []
        if self.lineup:
            return lineups.played(self.lineup, recorded(start), scores, luck, moving)
        for deal, held in enumerate(places.tolist()):
            *_, end = self.spots(start, held, luck[deal], deal * moving)
            best = self.best(end.still_in, held)
            gains = deque(end.gains(best))
            gains.rotate(deal * moving)
            turns = sum(action not in NOT_TURNS for action in end.history)
            rows.append([*gains, end.pot, turns, scores[deal, best[0]]])
        return np.array(rows, float)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.game)

    @cached_property
    def _after(self) -> Callable[[Spot, str], Spot]:
        return lru_cache(KEPT_SPOTS)(Spot.after)


def _check_player(game: Game, name: object, habit: object) -> None:
    if name in FACTS:
        raise ValueError(f"{name!r} is a column of the results, so give that player another name")
    must_be(name, habit, Callable, "a habit, such as betting.habit()")
    if isinstance(habit, Bot) and not np.array_equal(habit.game.table.scores, game.table.scores):
        raise ValueError(f"{name} was trained in a game with other cards or ranks")


def play(game: Game, rules: Rules, players: Players, seed: int | None = None) -> pd.DataFrame:
    """One hand, with a row for each action and then for each player's result.

    `players` maps a name to a habit for each seat, in order from the first. It may also be a list,
    or one habit for all. The hand is fresh unless there is a `seed`, and is then the first of
    `simulate`. `attrs` has the `seed`, the `history`, and each player's `hands` and `gains`.
    """
    table, seed = Table.of(game, rules, players), fresh_seed(seed)
    dealt, luck = table.dealer.dealt(seeded(seed, 0, 0), 1)
    places, names = dealt[0].tolist(), table.names
    rows: list[tuple[Any, ...]] = []
    hands = [game.table.hand(game.table.hands[place]).grouped for place in places]
    for spot, after in pairwise(table.spots(rules.start, places, luck[0], 0)):
        seat, action = spot.seat, after.history[-1]
        rival = spot.rival if after.rival is None else after.rival
        holding = "blind" if spot.blind and action != "look" else str(hands[seat])
        did = label(action.split()[0]), "" if rival is None or rival == seat else names[rival]
        rows.append((spot.round, names[seat], holding, *did, spot.prices[action], after.pot))
    gains = after.gains(table.best(after.still_in, places))
    for seat in after.still_in:
        taken = round(gains[seat] + after.paid[seat], 9)  # less the floats' own error
        result = f"Takes {taken:.12g} 赢得" if taken else "Loses 输"
        rows.append(("end", names[seat], str(hands[seat]), result, "", 0, after.pot))
    frame = pd.DataFrame(rows, columns=TRACE)
    frame.attrs = {
        "seed": seed,
        "history": after.history,
        "hands": dict(zip(names, hands, strict=True)),
        "gains": dict(zip(names, gains, strict=True)),
    }
    return frame


def simulate(
    game: Game, rules: Rules, players: Players, deals: int = 100_000, seed: int = 1
) -> pd.DataFrame:
    """So many `deals` played out, with a row for each. `players` are as for `play`.

    The first seat moves on by one player each hand. There is a column of gains for each player, in
    antes, then the `pot`, the `rake`, the `turns` that were taken and the winning `category`.
    `cardlab.estimate` gives any column's mean, with its interval and the `seed`.

    >>> from cardlab import betting, estimate, zhajinhua
    >>> players = {"Ann": betting.habit(stay="pair"), "Bo": betting.habit(blind_turns="all")}
    >>> hands = simulate(zhajinhua.game(), Rules(), players)
    >>> f"{estimate(hands['Ann']):+.2f}"
    '-0.09 (-0.11 to -0.07)'
    """
    table = Table.of(game, rules, players)
    deals, seed = runs.checked("deals", whole("deals", deals, 1, MOST_DEALS), seed)
    *gains, pots, turns, scores = table.results([rules.start], table.dealer, deals, seed, True)[0].T
    codes = game.table.categories[ranking.strength(scores.astype(int))]
    categories = pd.Categorical.from_codes(codes, game.counts().index, ordered=True)
    facts = [pots, pots * rules.rake, turns.astype(int), categories]
    frame = pd.DataFrame(dict(zip([*table.names, *FACTS], [*gains, *facts], strict=True)))
    frame.attrs = {"trials": deals, "unit": "deals", "seed": seed}
    return frame
