"""Goals: turns solved for a few scoreboards, which stand in for all the others.

A scoreboard sets what each number of chips would *gain* over jail. Solving a turn for those gains
takes about a second, and there are 90,000 scoreboards. But a multiple of the gains has the same
best play, so each scoreboard uses the solved goal that fits its gains best, by least squares. One
solve gives a goal for each count of Gos: the same gains, with some chips already in hand. Each goal
is then played, from a fixed seed, to find the distribution of the chips that it banks.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cardlab._engine.draws import seeded
from cardlab._engine.kernels import Array
from cardlab.games.monopoly_express.plans import Outlook, Plan
from cardlab.games.monopoly_express.rules import START
from cardlab.games.monopoly_express.simulation import side_by_side
from cardlab.games.monopoly_express.solver import later_gos, solve
from cardlab.games.monopoly_express.tables import Tables, Turns

KEPT = np.arange(-5, 8)  # the Gos in hand of one solve's goals; below 0, chips still to be made up
POINTS = np.linspace(0, 6, 101)[1:]  # the chips at which gains are compared, in mean turns
# Each point counts about as often as a turn banks it: a Weibull curve, as few turns are rich.
WEIGHTS = -np.diff(np.exp(-(((POINTS - POINTS[0]) / 1.9) ** 1.5)), append=0)
TOLERANCE = 3e-3  # of the solver, as a share of a typical gain: well under the error of a fit
TURNS = 1000  # played for each goal, to see what it banks; the control variate makes that enough

Gains = Callable[[Array], Array]  # from chips


@dataclass(frozen=True, eq=False, repr=False)
class _BestPlay(Plan):
    """The policy of one solve."""

    gains: Gains
    rolling: Array  # [Gos from the first that is kept, spot]

    def outlook(self, turns: Turns) -> Outlook:
        row = np.minimum(turns.gos - KEPT[0], len(self.rolling) - 1)
        return Outlook(
            self.rolling,
            row,
            stopping=lambda after: self.gains(self.table.chips(after)),
            rolling=lambda after: self.rolling[row, self.table.spot(after)],
        )


class Goals:
    """Room for the goals of so many `solves`, in a game whose `mean` turn banks so many chips."""

    def __init__(self, table: Tables, solves: int, mean: float) -> None:
        self.table, self.chips = table, np.ceil(mean * POINTS).astype(int)
        spare = max(3, np.sum(later_gos(table) > 0.5))  # so that the last goal misses few Gos
        self.gos = np.arange(KEPT[0], KEPT[-1] + 1 + spare)
        self.gains = np.zeros((0, len(POINTS)))  # [goal, point], with a root mean square of 1
        self.banks = np.zeros((0, len(POINTS)))  # [goal, point] the chance of banking that much
        self.rolling = np.zeros((solves * len(KEPT), table.spots.sum()), np.float32)  # [goal, spot]

    def fit(self, gains: Array) -> tuple[Array, Array]:
        """For each row of `gains`, the goal that fits best, and the multiple of it that does so."""
        products = gains @ (self.gains * WEIGHTS).T
        products = products.astype(np.float32)  # processors differ in a float64's last digits
        return products.argmax(axis=1), products.max(axis=1).astype(float)

    def add(self, wanted: Gains, bar: Any) -> None:
        """Solve a turn for the `wanted` gains, and play it to see what it banks."""
        table, in_hand = self.table, self.table.dice.go * KEPT[:, None]
        gains = wanted(self.chips + in_hand)
        sizes = np.sqrt(gains**2 @ WEIGHTS)[:, None]
        tolerance = TOLERANCE * sizes.max() + 1e-6  # which is more than a float32 rounds away
        rolling = solve(
            table, lambda at: wanted(table.chips(at)), self.gos, tolerance, np.float32, bar
        )
        scale = np.divide(1, sizes, out=np.zeros_like(sizes), where=sizes > 0)
        gains, values = gains * scale, rolling[: len(KEPT)] * scale.astype(np.float32)

        turns = table.turns(START, len(KEPT) * TURNS)._replace(gos=np.repeat(KEPT, TURNS))
        ends = side_by_side(_BestPlay(table, wanted, rolling), turns, seeded(len(self.gains)))
        chips = np.where(ends["jail"], np.nan, ends["score"]).reshape(-1, TURNS) - in_hand
        edges = [0, *self.chips[:-1] + 1, np.inf]
        banks = np.array([np.histogram(each, edges)[0] for each in chips]) / TURNS
        # A control variate: the solver knows the mean gain, so correct the sample to match.
        error = values[:, table.first_spot[0]] - (banks * gains).sum(axis=1)
        self.rolling[len(self.gains) :][: len(KEPT)] = values
        self.gains = np.vstack([self.gains, gains])
        self.banks = np.vstack([self.banks, banks + error[:, None] * gains * WEIGHTS])
