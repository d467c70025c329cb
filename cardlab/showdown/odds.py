"""The odds of one hand."""

from dataclasses import dataclass
from fractions import Fraction

from cardlab.estimates import Estimate, percent


@dataclass(frozen=True)
class Odds:
    """The chances of winning alone, tying for best and losing, and the mean share of the pot."""

    win: Fraction | Estimate
    tie: Fraction | Estimate
    lose: Fraction | Estimate
    share: Fraction | Estimate

    @property
    def exact(self) -> bool:
        return isinstance(self.win, Fraction)

    @property
    def method(self) -> str:
        if isinstance(self.win, Estimate):
            return f"sampled, with 95% intervals: {self.win.trials:,} deals, seed {self.win.seed}"
        return "counted exactly"

    def __repr__(self) -> str:
        chances = ", ".join(f"{name} {percent(chance)}" for name, chance in vars(self).items())
        return f"{chances}; {self.method}"
