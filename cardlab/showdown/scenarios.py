"""What is known at a table: each seat's cards or range, and the stock that fills the hands."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.showdown import stocks
from cardlab.showdown.ranges import Range
from cardlab.showdown.table import ScoreTable


class Seat(NamedTuple):
    """What is known of one player's hand."""

    held: Array  # card numbers, highest first
    range: Range | None = None  # only for a seat that holds no known card


class Draws(NamedTuple):
    """What a seat may draw, a row for each hand."""

    cards: Array
    scores: Array
    weights: Array

    def only(self, rows: Array) -> "Draws":
        """The hands that `rows` selects."""
        return Draws(self.cards[rows], self.scores[rows], self.weights[rows])


@dataclass(frozen=True, eq=False)
class Scenario:
    """The first seat is the one whose odds are wanted."""

    table: ScoreTable
    seats: list[Seat]
    stock: Array

    @property
    def ranges(self) -> list[Range]:
        """The range of each seat that has one."""
        return [seat.range for seat in self.seats if seat.range]

    def need(self, seat: Seat) -> int:
        """The number of cards that a seat has still to draw."""
        return self.table.hand_size - len(seat.held)

    def draws(self, seat: Seat) -> Draws:
        """Each way in which the stock could fill this seat, if it were dealt first."""
        if seat.range:
            places = self.still_possible(seat.range)
            cards, weights = self.table.hands[places], seat.range.weights[places]
        else:
            cards, places = self.table.completions(seat.held, self.stock)
            weights = np.ones(len(cards), np.uint8)
        return Draws(cards, self.table.scores[places], weights)

    def still_possible(self, hands: Range) -> Array:
        """The places of a range's hands that need none of the known cards."""
        places = np.flatnonzero(hands.weights)
        places = places[stocks.ways(self.stock, self.table.hands[places]) > 0]
        if not len(places):
            raise ValueError(
                f"no hand is left in the range {hands.name!r}: the known cards "
                "include one that each of them needs"
            )
        return places

    def misfit(self, proven: bool) -> ValueError:
        """Why the ranges were not dealt together, which is `proven` impossible or only too rare."""
        wanted = Counter(self.ranges).items()
        names = " and ".join(f"{seats} × {hands.name!r}" for hands, seats in wanted)
        often = "always" if proven else "always, or nearly always,"
        return ValueError(
            f"the ranges {names} cannot be dealt together: they {often} need the same cards; "
            "give fewer ranges, or wider ones"
        )
