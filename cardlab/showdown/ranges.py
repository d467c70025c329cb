"""What an opponent may hold: a weight for every hand."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from cardlab._engine.answers import answers
from cardlab._engine.kernels import Array
from cardlab._input.numbers import exactly, plain
from cardlab.cards import Hand
from cardlab.estimates import percent_spec
from cardlab.showdown import card_removal
from cardlab.showdown.building import as_cards
from cardlab.showdown.table import ScoreTable

MOST_BITS = 2**30  # in the weights of all hands together: 128 MB
LONGEST_WEIGHT = 1024  # bits; counting takes one more pass for each 30 or so


@dataclass(frozen=True, eq=False, repr=False)
class Range:
    """The hands with which an opponent is still in. `Game.range` makes one."""

    name: str
    table: ScoreTable
    weights: Array  # whole numbers, by place
    always: int = 1  # the weight of a hand that is always played

    def __post_init__(self) -> None:
        if not self.weights.any():
            raise ValueError(f"the range {self.name!r} has no hand in it")

    @cached_property
    def share(self) -> Fraction:
        """The chance that a hand from the whole deck is in the range."""
        ways = self.table.ways
        return Fraction(
            card_removal.total(ways, self.weights), card_removal.total(ways) * self.always
        )

    @cached_property
    def chances(self) -> Array:
        """Each weight as a part of the greatest, for sampling."""
        return np.asarray(self.weights / self.weights.max(), np.float64)

    def __repr__(self) -> str:
        return f"{self.name}: {float(self.share):{percent_spec(self.share)}} of all hands"


def at_least(table: ScoreTable, strength: int, name: str) -> Range:
    """The range of all hands of this `strength` or more. `name` is that of the weakest."""
    return Range(f"at least {name}", table, (table.strengths >= strength).astype(np.uint8))


def weighed(table: ScoreTable, weigh: Callable[[Hand], Any]) -> Range:
    """The range of a test, or of a weight: the chance that the opponent plays that hand.

    Only ratios matter, so weights above 1 are taken as parts of the greatest.
    """
    hands = map(Hand, as_cards(table.cards, table.hands))
    found, met = answers(weigh, hands, _weight, "the range failed on the hand {}: {}".format)
    exact = list(map(_weight, found))
    scale = math.lcm(*(weight.denominator for weight in exact))
    whole = [int(weight * scale) for weight in exact]
    always = max(scale, *whole)
    if always.bit_length() > LONGEST_WEIGHT or always.bit_length() * len(met) > MOST_BITS:
        raise ValueError("the range's weights are too fine to count exactly; round them")
    weights = np.array(whole, np.int64 if always < card_removal.ROOM else object)
    name = getattr(weigh, "__name__", "<lambda>").replace("<lambda>", "your range")
    return Range(name, table, weights[met], always)


def _weight(answer: object) -> Fraction:
    answer = plain(answer)
    if isinstance(answer, bool):
        return Fraction(answer)
    return exactly("its answer, if not True or False,", answer, 0)
