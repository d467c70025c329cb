"""The odds of one hand, from how many players share the pot with it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._input.numbers import exactly
from cardlab.distributions import Distribution
from cardlab.estimates import Estimate, Exact, Sums, percent, rate

# What each figure counts in one deal. `sharers` take the pot, this hand among them; 0 if it loses.
FIGURES: dict[str, Callable[[int], Exact]] = {
    "win": lambda sharers: sharers == 1,
    "tie": lambda sharers: sharers > 1,
    "lose": lambda sharers: sharers == 0,
    "share": lambda sharers: Fraction(1, sharers) if sharers else 0,
}


@dataclass(frozen=True)
class Odds:
    """The chances of winning alone, tying for best and losing, and the mean share of the pot."""

    win: Fraction | Estimate
    tie: Fraction | Estimate
    lose: Fraction | Estimate
    share: Fraction | Estimate
    note: str = ""  # what the game says of its showdowns

    @property
    def exact(self) -> bool:
        """Whether the odds were counted, and so are Fractions, not Estimates."""
        return isinstance(self.win, Fraction)

    @property
    def method(self) -> str:
        """In words: counted, or sampled from how many deals and which seed."""
        if isinstance(self.win, Estimate):
            return f"sampled, with 95% intervals: {self.win.run}"
        return "counted exactly"

    def break_even(self, pot: Any = 1) -> Fraction | Estimate | float:
        """The most that a call is worth, to win a `pot` that holds all chips but the call itself.

        It assumes that no bet follows. A hand that always takes the whole pot can pay any price.

        >>> counted(Distribution({1: 1, 0: 3})).break_even(pot=60)
        Fraction(20, 1)
        """
        chips = exactly("pot", pot, 0)

        def price(share: Any) -> Any:
            return chips * share / (1 - share) if share < 1 else math.inf

        if not isinstance(share := self.share, Estimate):
            return price(share)  # type: ignore[no-any-return]
        value, low, high = price(share.value), price(share.low), price(share.high)
        return replace(share, value=value, low=low, high=high, spec=",.2f")

    def __repr__(self) -> str:
        chances = ", ".join(f"{name} {percent(getattr(self, name))}" for name in FIGURES)
        return ". ".join(filter(None, [f"{chances}; {self.method}", self.note]))


def counted(sharers: Distribution) -> Odds:
    """Exact odds, from all the deals."""
    win, tie, lose, share = map(sharers.average, FIGURES.values())
    return Odds(win, tie, lose, share)


def family_sums(families: Array, times: Any = 1) -> Array:
    """Sums of products, which add from sample to sample, over independent families of deals.

    A family is a row: its deals by number of sharers. It came so many `times`. A last column of
    ones is added, so the result's last row has the deals, and then the number of families.
    """
    rows = np.column_stack([families, np.ones(len(families), np.int64)])
    return np.asarray((rows.T * times) @ rows, object)


def estimated(summed: Array, deals: int, seed: int) -> Odds:
    """Sampled odds from some `family_sums`, marked with the `deals` and `seed` that repeat them."""
    products, found = summed[:-1, :-1], summed[-1, :-1]

    def estimate(figure: Callable[[int], Exact]) -> Estimate:
        worth = np.array([Fraction(figure(sharers)) for sharers in range(len(found))])
        sums = Sums(
            total=worth @ found,
            size=found.sum(),
            total_squares=worth @ products @ worth,
            products=worth @ products.sum(axis=1),
            size_squares=products.sum(),
            batches=summed[-1, -1],
        )
        as_if_independent = int(sums.size**2 // sums.size_squares)
        return rate(sums.ratio, sums.variance, as_if_independent, deals, seed, "deals")

    win, tie, lose, share = map(estimate, FIGURES.values())
    return Odds(win, tie, lose, share)
