"""Models of the ways people shuffle, and measures of how much order they leave behind."""

from cardlab.shuffles.bias import check
from cardlab.shuffles.models import (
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
from cardlab.shuffles.riffles import riffle_distance, rising_counts, rising_sequences
from cardlab.shuffles.steps import NAMES
from cardlab.shuffles.traces import clues, distance_bound, positions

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
    "rising_sequences",
    "table",
]
