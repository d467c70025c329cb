"""Models of the ways people shuffle, and measures of how much order they leave behind."""

from cardlab.shuffles.measures import (
    check,
    clues,
    distance_bound,
    positions,
    riffle_distance,
    rising_counts,
)
from cardlab.shuffles.models import (
    NAMES,
    Shuffle,
    cut,
    fair,
    interleave,
    model,
    overhand,
    pull,
    riffle,
    table,
)

__all__ = [
    "NAMES",
    "Shuffle",
    "check",
    "clues",
    "cut",
    "distance_bound",
    "fair",
    "interleave",
    "model",
    "overhand",
    "positions",
    "pull",
    "riffle",
    "riffle_distance",
    "rising_counts",
    "table",
]
