"""The deal that costs the banker most. The cards may not stretch to the top pay at every seat.

Suppose that the banker's strength is in some range, and pay each player the most that it allows.
`packing` finds the best such deal, which is a ceiling. If that deal really pays as much, it is the
answer for the range. If not, the range is split.
"""

import heapq
import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from cardlab.kernels import Array
from cardlab.progress import progress
from cardlab.showdown.ranking import ROLE_BITS, ROLES
from cardlab.stakes.merging import Merged
from cardlab.stakes.packing import Packing
from cardlab.stakes.wagers import NEVER, Wager

MOST_RANGES, MOST_HANDS = 60, 30_000_000  # tried for one table size, and ranges × the game's hands
MOST_KEPT = 200_000  # hands in a packing that is kept for other table sizes


class Found(NamedTuple):
    """The worst deal found, and the most chips that any can cost."""

    places: list[int]  # the banker's hand first, if there is one
    loss: int
    ceiling: int


@dataclass(frozen=True, eq=False)
class Search:
    wager: Wager
    _kept: dict[range, tuple[Merged, Packing]] = field(default_factory=dict)

    def worst(self, players: int) -> Found:
        places: list[int] = []
        loss = unproven = -math.inf
        waiting = [(-math.inf, 0, len(self.wager.table.ranks))]  # the highest ceiling first
        tries = min(MOST_RANGES, MOST_HANDS // len(self.wager.table.hands))
        with progress("worst case", tries) as bar:
            for _ in range(tries):
                if not waiting or -waiting[0][0] <= loss:
                    break
                negated, start, stop = heapq.heappop(waiting)
                strengths = range(start, stop)
                found = self._within(strengths, players, to_beat=loss)
                ceiling = min(-negated, found.ceiling)
                if found.loss > loss:
                    places, loss = found.places, found.loss
                for part in (parts := self._split(strengths)):
                    heapq.heappush(waiting, (-ceiling, part.start, part.stop))
                if not parts:
                    unproven = max(unproven, ceiling)
                bar.update()
        ceiling = max(loss, unproven, *(-each[0] for each in waiting))
        return Found(places, int(loss), int(ceiling))

    def _split(self, strengths: range) -> list[range]:
        """The weakest kind and the rest, or else halves."""
        if len(strengths) == 1 or not self.wager.has_banker:
            return []
        kinds = self.wager.meetings.kinds[strengths]
        middle = int(np.argmax(kinds != kinds[0])) or len(strengths) // 2
        return [strengths[:middle], strengths[middle:]]

    def _within(self, strengths: range, players: int, to_beat: float) -> Found:
        merged, packing = self._kept.get(strengths) or self._packing(strengths)
        if len(packing.hands) <= MOST_KEPT:
            self._kept[strengths] = merged, packing
        packed = replace(packing, seats=[*packing.seats[:-1], players]).best(to_beat)
        places = merged.dealt(packing.hands[packed.rows])
        wager, seated = self.wager, places[-players:]
        scores = wager.table.scores
        theirs = scores[places[0] if wager.has_banker else seated]
        terms = wager.settled(wager.play_of_hand[seated], scores[seated], theirs)
        loss = wager.chips[terms].sum()
        is_reached = math.isclose(loss, packed.ceiling, rel_tol=1e-14)  # the ceiling was a float
        return Found(places.tolist(), loss, loss if is_reached else packed.ceiling)

    def _packing(self, strengths: range) -> tuple[Merged, Packing]:
        """The banker's hands, weakest first, and then the players', strongest first."""
        table = self.wager.table
        most = self._most(strengths)
        _, levels = np.unique(most, return_inverse=True)
        is_bankers = (strengths.start <= table.strengths) & (table.strengths < strengths.stop)
        merged = Merged.by(table, 2 * levels[self._holdings.of_hand] + is_bankers)
        rising = np.argsort(table.scores[merged.examples], kind="stable")
        values = most[self._holdings.of_hand[merged.examples]]
        rows = [rising[np.isfinite(values[rising])][::-1]]
        worths = [values[rows[0]]]
        if self.wager.has_banker:
            rows.insert(0, rising[is_bankers[merged.examples[rising]]])
            worths.insert(0, np.zeros(len(rows[0])))
        roles = np.repeat(range(len(rows)), list(map(len, rows)))
        hands = merged.hands[np.concatenate(rows)]
        return merged, Packing(merged.stock, hands, roles, np.concatenate(worths), [1] * len(rows))

    def _most(self, strengths: range) -> Array:
        """The most that each holding wins from a banker in this range.

        Among the banker's hands of one kind and role, only the weakest, the strongest and a tie can
        differ in what they pay.
        """
        wager, (_, plays, mine) = self.wager, self._holdings
        theirs = np.unique(mine)[strengths]
        groups = wager.meetings.kinds[strengths] << ROLE_BITS | theirs & ROLES
        ends = {end for group in set(groups) for end in theirs[groups == group][[0, -1]]}
        chips = wager.chips.astype(float)
        chips[NEVER] = -math.inf
        most = np.where(np.isin(mine, theirs), chips[wager.settled(plays, mine, mine)], -math.inf)
        for end in ends if wager.has_banker else ():
            most = np.maximum(most, chips[wager.settled(plays, mine, end)])
        return most

    @cached_property
    def _holdings(self) -> "Holdings":
        plays = len(self.wager.plays)
        codes = self.wager.table.scores.astype(np.int64) * plays + self.wager.play_of_hand
        of_hand, different = pd.factorize(codes)
        return Holdings(of_hand, different % plays, different // plays)


class Holdings(NamedTuple):
    """Hands with one score and one play are paid alike, and are one *holding*."""

    of_hand: Array
    plays: Array
    scores: Array
