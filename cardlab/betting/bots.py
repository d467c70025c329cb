"""A trained player: a table of chances, with a row for each summary that it met."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.betting import habits, lineups, summaries
from cardlab.betting.compiled import CODES, recorded
from cardlab.betting.habits import Habit, Mix, ReadyMade
from cardlab.betting.histories import History, decision_after, hand_at, has_chinese
from cardlab.betting.lineups import PLAYER, ROW, Lineup
from cardlab.betting.rules import ACTIONS, MOST_SEATS, Rules, Spot
from cardlab.cards import Cards
from cardlab.showdown import Game

PARTS_OF_ONE = 1000  # in a chance, so that a CSV holds it exactly; training is far less precise
STAYING_BAND = 5  # and those above it: about the best quarter of hands
NEVER = 2**40  # beyond any strength or round


@dataclass(frozen=True, eq=False, repr=False)
class Bot:
    """What `train` returns: a habit like any other. It is not an equilibrium, nor best play.

    At a spot that it never met, it looks as soon as it may. Then it calls, or accepts a side show,
    with about the best quarter of hands, and gives up the rest.
    """

    game: Game
    rules: Rules
    known: Array  # each row's summary
    weights: Array  # [row, action], in `PARTS_OF_ONE`
    training: str  # how it was made

    def __repr__(self) -> str:
        return f"A player trained for {self.rules.seats} seats {self.training}"

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave out what is cached."""
        return Bot, tuple(getattr(self, field.name) for field in fields(self))

    def __call__(self, spot: Spot) -> dict[str, float | Mix]:
        lineup, strengths, bands = self._compiled
        by_band = lineups.by_band(lineup, recorded(spot), strengths).T
        rows = {action: by_band[CODES[action]] for action in spot.actions if action in CODES}
        return {
            action: float(row[0]) if spot.blind else Mix(row, bands, self.game.table)
            for action, row in rows.items()
        }

    def chances(self, hand: "Cards | None" = None, history: History = "") -> dict[str, float]:
        """Its chance of each action after a `history`, with this `hand` or, if blind, none."""
        spot = decision_after(self.rules, history)
        place = hand_at(self.game, hand, spot, has_chinese(hand, history))
        found = habits.chances(spot, list(self(spot).items()), place or 0)
        return dict(zip(spot.actions, np.round(found, 3).tolist(), strict=True))

    def looking_at_once(self) -> Self:
        """The same player, except that it looks at its cards as soon as it may."""
        kept = self._parts()["may_look"] == 0
        changes = {"known": self.known[kept], "weights": self.weights[kept]}
        return replace(self, training=f"{self.training}, and made to look at once", **changes)

    def to_frame(self) -> pd.DataFrame:
        """Its whole table, which `save_csv` writes for a server. The manual defines each column."""
        parts, bands = self._parts(), summaries.bands(self.game.table)
        band, top = parts.pop("band"), len(bands) - 1
        weakest, beyond = np.searchsorted(bands, [band, band + 1])
        strongest = np.where(parts["blind"], top, beyond - 1)
        frame = pd.DataFrame(parts | {"weakest": weakest, "strongest": strongest}, dtype="Int64")
        frame[list(ACTIONS)] = self.weights / PARTS_OF_ONE
        unmet = dict.fromkeys(ACTIONS, 0) | {
            "weakest": _staying(bands),
            "strongest": top,
            "call": 1,
        }
        return pd.concat([frame, pd.DataFrame([unmet])], ignore_index=True)

    def _parts(self) -> dict[str, Array]:
        return dict(
            zip(summaries.PARTS, np.unravel_index(self.known, summaries.SIZES), strict=True)
        )

    @cached_property
    def _compiled(self) -> tuple[Lineup, Array, Array]:
        """Itself in every seat, a strength in each band, and each hand's place among those."""
        lineup = lined_up(self.game, [self] * MOST_SEATS)
        _, strengths, places = np.unique(lineup.bands, return_index=True, return_inverse=True)
        return lineup, strengths, places[self.game.table.strengths]


def lined_up(game: Game, players: Sequence[Habit], room: int = 0) -> Lineup:
    """Ready-made and trained `players` in compiled form, with `room` for so many more rows."""
    bots: list[Any] = list(dict.fromkeys(each for each in players if isinstance(each, Bot)))
    slots = 2 ** (3 * (sum(len(bot.known) for bot in bots) + room) // 2).bit_length()
    rows, bands = np.zeros(slots, ROW), summaries.bands(game.table)
    for memory, bot in enumerate(bots, start=1):
        lineups.remember(rows, memory, bot.known, bot.weights)
    stay = _staying(bands)
    settings = [
        _settings(game, player)
        if isinstance(player, ReadyMade)
        else (0, stay, NEVER, NEVER, stay, 0, bots.index(player) + 1, False)
        for player in players
    ]
    return Lineup(np.array(settings * 2, PLAYER), rows, bands)


def _settings(game: Game, player: ReadyMade) -> tuple[Any, ...]:
    def weakest(setting: str, otherwise: int) -> int:
        if (named := getattr(player, setting)) is None:
            return otherwise
        try:
            return int(game.table.strengths[game.range(at_least=named).weights > 0].min())
        except ValueError as error:
            raise ValueError(f"a habit has {setting}={named!r}, but {error}") from None

    stay = weakest("stay", 0)
    raising, comparing = weakest("raise_with", NEVER), player.compare_from or NEVER
    accept = weakest("accept", stay)
    return player.blind_turns, stay, raising, comparing, accept, player.bluff, 0, False


def _staying(bands: Array) -> int:
    """The weakest strength that pays at a spot that was never met."""
    return int(np.searchsorted(bands, min(STAYING_BAND, bands[-1])))
