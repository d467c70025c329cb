"""The names of hands and outcomes, as people type them."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from cardlab.checks import label_forms, tidy

MOST_LISTED = 30  # names in an error


def spellings(labels: Mapping[Any, str]) -> dict[str, Any]:
    """Each name, by itself, its label and the label's Chinese end."""
    spelt: dict[str, Any] = {}
    for name, label in labels.items():
        spelt |= dict.fromkeys(map(bare, label_forms(label)), name)
    return spelt | {bare(name): name for name in labels}


def bare(name: object) -> str:
    return " ".join(tidy(str(name)).replace("_", " ").split())


def named(typed: object, labels: Mapping[Any, str], what: str) -> Any:
    """The one of these names that was typed.

    >>> named("金花", {"flush": "Flush 金花"}, "a category")
    'flush'
    """
    if isinstance(typed, str) and typed in labels:
        return typed
    spelt = spellings(labels)
    if bare(typed) in spelt:
        return spelt[bare(typed)]
    hints = [
        f"; did you mean {spelt[near]!r}?" for near in get_close_matches(bare(typed), spelt, 1)
    ]
    names = ", ".join(map(repr, list(labels)[:MOST_LISTED]))
    more = " and more" if len(labels) > MOST_LISTED else ""
    raise ValueError(f"{typed!r} is not {what}{hints[0] if hints else '.'} There are {names}{more}")
