"""All that a trained player knows at a decision: a summary of the spot, and a band of strength.

What a summary forgets, an opponent exploits. Without the crowd in an image, for one, an early bet
and a late steal look alike, and six seats give up half an ante a hand.
"""

from typing import Any

import numpy as np

from cardlab._engine.kernels import Array, inner
from cardlab.betting.compiled import CALLS, COMPARE, LOOK, RAISE, REPLY, Record, allowed, is_in
from cardlab.showdown.table import ScoreTable

# The share of hands below each band. Bands are narrow at the top, where the chips go in.
EDGES = (0.2, 0.35, 0.5, 0.62, 0.74, 0.82, 0.88, 0.92, 0.95, 0.975, 0.99)
PARTS = {  # of a summary, and how many values each can take. The manual defines them
    "asked": 2,
    "blind": 2,
    "may_look": 2,
    "may_raise": 2,
    "may_compare": 2,
    "round": 4,
    "rounds_left": 3,
    "raises": 11,
    "opponents": 9,
    "paying": 9,
    "later": 9,
    "image": 22_000,
    "threat": 22_000,
    "band": len(EDGES) + 1,
}
SIZES = tuple(PARTS.values())


def bands(table: ScoreTable) -> Array:
    """The band of each strength, by the share of hands below its middle."""
    ways = np.bincount(table.strengths, table.ways)
    return np.asarray(np.digitize((np.cumsum(ways) - ways / 2) / ways.sum(), EDGES))


@inner
def summary(spot: Record, band: int) -> int:
    """The `PARTS` as one number, for the player to act with a hand in this `band`."""
    actions, paying, later, threat, number = allowed(spot), 0, 0, 0, 0
    for seat in range(spot.seats):
        if seat != spot.seat and is_in(spot, seat):
            paying += spot.image[seat] % CALLS > 0
            later += seat > spot.seat
            threat = max(threat, _image(spot, seat))
    parts: Any = (
        int(spot.waiting == REPLY),
        np.int64(spot.blind[spot.seat]),
        actions >> LOOK & 1,
        actions >> RAISE & 1,
        actions >> COMPARE & 1,
        min(spot.round, 3),
        min(spot.rounds - spot.round, 2),
        np.int64(spot.raises),
        np.int64(spot.opponents),
        paying,
        later,
        _image(spot, spot.seat),
        threat,
        band,
    )
    for part in range(len(parts)):
        number = number * SIZES[part] + parts[part]
    return number


@inner
def _image(spot: Record, seat: int) -> int:
    """With a last digit for whether the seat has paid the present stake."""
    return int(spot.image[seat] + (spot.level >> seat & 1))
