"""Risk of ruin: the chance of ending many independent rounds ahead, and the bankroll that lasts.

Gains here are whole numbers of chips, so that level is exactly 0.
"""

import math
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._engine.progress import progress
from cardlab._engine.runs import run
from cardlab.distributions import Distribution
from cardlab.estimates import AtMost, Estimate
from cardlab.stakes.nights import Nights, independent_rounds

MOST_ROUNDS = 10**9  # a power this high still leaves a float six good figures
MOST_EXACT_WORK = 10**9  # bits of arithmetic: about a tenth of a second
MOST_TOTALS = 2**22  # held in one array: 32 MB
MOST_RUIN_WORK = 3 * 10**9  # multiplications: a few seconds
NEGLIGIBLE = 1e-15  # the chance that is left outside an array of totals
SAMPLED_NIGHTS = 10**6  # for a chance to within a tenth of a percentage point


class Walk(NamedTuple):
    """The gains of one round, lowest first, and their chances, as floats."""

    gains: Array
    chances: Array

    @classmethod
    def of(cls, gains: Distribution) -> "Walk":
        chances = [ways / gains.total for ways in gains.values()]
        return cls(np.array(list(gains), float), np.array(chances))

    def growth(self, tilt: float) -> float:
        """The logarithm of the mean of exp(tilt × gain)."""
        powers = tilt * self.gains
        if powers.max() < 1:  # the logarithm is near 0, and needs its small digits
            return math.log1p(max(float(self.chances @ np.expm1(powers)), NEGLIGIBLE - 1))
        return float(powers.max() + math.log(self.chances @ np.exp(powers - powers.max())))

    def tilted(self, tilt: float) -> "Walk":
        """The same gains, with each chance in proportion to chance × exp(tilt × gain)."""
        powers = tilt * self.gains
        weights = self.chances * np.exp(powers - powers.max())
        return Walk(self.gains, weights / weights.sum())

    @property
    def mean(self) -> float:
        return float(self.chances @ self.gains)


def ahead(gains: Distribution, rounds: int, least: int, seed: int) -> Fraction | float | Estimate:
    """The chance that so many rounds gain `least` chips or more in all, which is 0 or 1."""
    if min(gains) >= 0 or max(gains) <= 0:
        return _one_sided(gains, rounds, least)
    gains = _capped(gains, rounds * min(max(gains), -min(gains)) + 1)  # one of these decides it
    if _is_quick(gains, rounds):
        return gains.sum_of(rounds).chance(lambda total: total >= least)
    if gains.mean <= 0:
        found = _by_fourier(Walk.of(gains), rounds, least)
    else:
        behind = _by_fourier(Walk.of(gains.map(lambda gain: -gain)), rounds, 1 - least)
        found = None if behind is None else 1 - behind
    if found is not None:
        return found
    one_bet = np.array(list(gains), object)[:, None]
    work = partial(independent_rounds, Walk.of(gains).chances, one_bet, rounds)
    chunk = 10**5 // len(gains) + 1  # nights that are drawn in a few hundredths of a second
    nights = run(
        work, trials=SAMPLED_NIGHTS, chunk=chunk, seed=seed, label="nights", merge=Nights.add
    )
    return nights.ahead(seed, or_level=not least)


def _capped(gains: Distribution, most: int) -> Distribution:
    """A jackpot cut down to a size that has the same effect, and takes less room."""
    return gains.map(lambda gain: max(-most, min(gain, most)))


def _one_sided(gains: Distribution, rounds: int, least: int) -> Fraction | float:
    """With no losses, or no wins, the only question is whether every round is level."""
    level = gains.chance(lambda gain: gain == 0)
    # Past 10**5 bits, a Fraction is slow to work with, and tells no more than a float.
    is_short = level in (0, 1) or rounds * level.denominator.bit_length() < 10**5
    all_level = level**rounds if is_short else float(level) ** rounds
    if max(gains) > 0:
        return 1 - all_level if least else Fraction(1)
    return Fraction(0) if least else all_level


def _is_quick(gains: Distribution, rounds: int) -> bool:
    """Whether the exact sum is. Each of its steps costs about 10**4 bits, besides its own."""
    spread = (max(gains) - min(gains)) * rounds + 1
    totals = min(spread, math.comb(rounds + len(gains) - 1, rounds))
    return bool(totals * len(gains) * (rounds * gains.total.bit_length() + 10**4) < MOST_EXACT_WORK)


def _by_fourier(walk: Walk, rounds: int, least: int) -> float | None:
    """The chance for a game with no advantage, or None if there are too many totals.

    Adding rounds multiplies their Fourier transforms. A far tail would drown in rounding, so the
    game is first tilted until it is fair, which centres the totals on 0, and then tilted back.
    """
    from scipy import fft, optimize

    reach = 1 / np.abs(walk.gains).max()
    while walk.tilted(reach).mean <= 0:
        reach *= 2
    tilt = optimize.brentq(lambda each: walk.tilted(each).mean, -reach, reach, xtol=reach * 1e-15)
    scale = math.exp(rounds * walk.growth(tilt))
    if not scale:
        return 0.0
    fair = walk.tilted(tilt)
    rarity = -math.log(NEGLIGIBLE)
    variance = rounds * fair.chances @ fair.gains**2
    widest = math.sqrt(2 * rarity * variance) + rarity * np.abs(fair.gains).max()  # Bernstein
    if 2 * widest > MOST_TOTALS:
        return None
    size = fft.next_fast_len(2 * math.ceil(widest), real=True)
    one_round = np.bincount(fair.gains.astype(int) % size, fair.chances, size)
    totals = fft.irfft(fft.rfft(one_round) ** rounds, size)
    wanted = np.arange(least, size // 2)
    return float(np.clip(scale * totals[wanted] @ np.exp(-tilt * wanted), 0, 1))


def bankroll(gains: Distribution, rounds: int | None, risk: float) -> int | AtMost:
    """The fewest chips that pay every loss as it comes, in all but a share `risk` of nights.

    With no limit on the `rounds`, the mean gain must be positive.
    """
    if min(gains) >= 0:
        return 0
    walk = Walk.of(gains)
    width = _enough(walk, rounds, risk * 1e-9) + 1  # with more chips than this, ruin is ignored
    gains = _capped(gains, width)
    spread = max(max(gains), 0) - min(gains)
    if rounds:
        work = rounds * len(gains) * (width + 2000)  # a step costs 2,000, however narrow
        if width + spread <= MOST_TOTALS and work <= MOST_RUIN_WORK:
            return _fewest(_ruin_within(Walk.of(gains), rounds, width), risk)
    elif width * spread <= 4 * MOST_TOTALS and width * spread**2 <= MOST_RUIN_WORK:
        return _fewest(_ruin_ever(Walk.of(gains), width), risk)
    return AtMost(Fraction(_enough(walk, rounds, risk)))


def _fewest(ruin: Array, risk: float) -> int:
    return int(np.count_nonzero(ruin > risk * (1 + 1e-9)))  # an exact tie is within the risk


def _enough(walk: Walk, rounds: int | None, risk: float) -> int:
    """Chips that surely suffice, by Doob's inequality. Any tilt gives a bound; take the best."""
    worst = -walk.gains[0]
    bounds: list[float] = [rounds * worst] if rounds else []
    for tilt in np.geomspace(1e-18, 1e3, 4000) / worst:  # about 1% apart, for any edge
        growth = walk.growth(-tilt)
        if rounds or growth <= 0:
            bounds.append(((rounds or 0) * max(growth, 0) - math.log(risk)) / tilt)
    return math.ceil(min(bounds))


def _ruin_within(walk: Walk, rounds: int, width: int) -> Array:
    """The chance of ruin from each bankroll: the mean of that chance a round later."""
    gains = walk.gains.astype(int)
    worst = -gains[0]
    ruin = np.zeros(worst + width + max(gains[-1], 0))
    ruin[:worst] = 1  # in debt
    later = [ruin[worst + gain :][:width] for gain in gains]
    with progress("rounds", rounds, range(rounds)) as each:
        for _ in each:
            ruin[worst:][:width] = sum(map(np.multiply, walk.chances, later))
    return ruin[worst:][:width]


def _ruin_ever(walk: Walk, width: int) -> Array:
    """The chances of ruin that one more round leaves unchanged: a banded system of equations."""
    from scipy.linalg import solve_banded

    gains = walk.gains.astype(int)
    worst, best = -gains[0], gains[-1]
    diagonals = np.zeros((best + worst + 1, width))
    diagonals[best] = 1
    diagonals[best - gains] -= walk.chances[:, None]
    at_once = (np.arange(width)[:, None] + gains < 0) @ walk.chances
    ruin: Array = solve_banded((worst, best), diagonals, at_once)
    return ruin
