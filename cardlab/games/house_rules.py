"""The names of house rules, as people type them in keywords and in files."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar, cast

from cardlab._input.labels import choice

Maker = TypeVar("Maker", bound=Callable[..., Any])


def renamed(given: Any, read: Callable[[Any], Any]) -> Any:
    """A dict with each key as `read` spells it. Anything else is left for pydantic to refuse.

    >>> renamed({"Go": 200}, str.lower)
    {'go': 200}
    """
    if not isinstance(given, dict):
        return given
    found = {read(key): value for key, value in given.items()}
    if len(found) < len(given):
        raise ValueError(f"one thing is named twice among {', '.join(map(repr, given))}")
    return found


def known_rules_only(make: Maker) -> Maker:
    """Decorate a function that makes a game, so that an unknown keyword is a ValueError."""
    known = inspect.signature(make).parameters

    @wraps(make)
    def game(*values: Any, **rules: Any) -> Any:
        if rules and not known:
            raise ValueError(f"this game has no house rules for its hands, so no {min(rules)!r}")
        return make(*values, **renamed(rules, partial(choice, "a house rule", options=known)))

    return cast(Maker, game)
