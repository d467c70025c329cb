"""The check on the names of house rules that every built-in showdown game makes."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from cardlab._input.labels import choice

Maker = TypeVar("Maker", bound=Callable[..., Any])


def known_rules_only(make: Maker) -> Maker:
    """Decorate a function that makes a game, so that an unknown keyword is a ValueError."""
    known = inspect.signature(make).parameters

    @wraps(make)
    def game(*values: Any, **rules: Any) -> Any:
        if rules and not known:
            raise ValueError(f"this game has no house rules for its hands, so no {min(rules)!r}")
        return make(*values, **{choice("a house rule", rule, known): rules[rule] for rule in rules})

    return cast(Maker, game)
