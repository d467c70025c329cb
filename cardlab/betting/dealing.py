"""Deals for the betting: fresh ones, or ones that fit what the players have done."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cardlab._engine.draws import State, fill_words, next_word, seeded
from cardlab._engine.kernels import Array
from cardlab.showdown import families, ranking, stocks
from cardlab.showdown.scenarios import Scenario, Seat
from cardlab.showdown.table import ScoreTable

MOST_TRIES = 2000  # for each deal, on average; at that rate advice takes about a minute
LEAST_BATCH = 100  # tries, below which Python's own work would take longer than they do
NEVER = "no figure can be given: with these cards, those players would never have acted so"


class Dealer:
    """Deals to `seats`, which may have cards or ranges, so that comparisons have their `results`.

    A result is the asker, the rival, and whether the asker won. Each range gets one try, and any
    failure starts the deal again, so that the deals are independent.
    """

    def __init__(
        self, table: ScoreTable, seats: list[Seat], results: Sequence[tuple[int, Any, bool]] = ()
    ) -> None:
        stock = stocks.less(table.stock, np.concatenate([seat.held for seat in seats]))
        self.scenario, self.results = Scenario(table, seats, stock), results
        try:
            steps = families.rehearse(self.scenario, seeded(0))
        except ValueError as error:
            raise ValueError(f"{NEVER} ({error})") from None
        self.steps = [replace(step, tries=1) for step in steps]

    def dealt(self, state: State, deals: int) -> tuple[Array, Array]:
        """Each seat's hand by place, as [deal, seat], and each deal's luck."""
        luck = np.empty(deals, np.uint64)
        fill_words(seeded(int(next_word(state))), luck)
        found, tries = np.empty((0, len(self.scenario.seats)), np.int64), 0
        while len(found) < deals:
            if tries > MOST_TRIES * (len(found) + 10):  # ten more, so that bad luck is not refused
                raise ValueError(f"{NEVER}, or in under 1 try in {MOST_TRIES:,}")
            _, places = families.deal(self.scenario, self.steps, state, max(deals, LEAST_BATCH))
            for asker, rival, has_won in self.results:
                two = self.scenario.table.scores[places[[asker, rival]]]
                places = places[:, (ranking.best(two) != two[1]) == has_won]
            found, tries = np.vstack([found, places.T]), tries + max(deals, LEAST_BATCH)
        return found[:deals], luck
