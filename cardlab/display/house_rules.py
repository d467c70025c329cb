"""The house rules that an explorer or a calculator lets a reader change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from cardlab.showdown import Game

Playable: TypeAlias = Game | Callable[..., Game]  # a game, or a function of its house rules


@dataclass(frozen=True)
class HouseRules:
    """A game, the `rules` to open with, and the `options` of each rule that is offered."""

    game: Playable
    rules: Mapping[str, Any]
    options: Mapping[str, Any]

    def __post_init__(self) -> None:
        if isinstance(self.game, Game) and (given := [*self.rules, *self.options]):
            raise ValueError(f"to set {given[0]}, give the function that makes the game")

    @cached_property
    def menus(self) -> dict[str, list[Any]]:
        """Each rule's options, with the value that it opens on added if it is not among them."""
        menus = {}
        for rule, given in self.options.items():
            menus[rule] = values = [given] if isinstance(given, str | int) else list(given)
            if not values:
                raise ValueError(f"{rule} has no options; give at least one")
            if self.rules.get(rule, values[0]) not in values:
                values.append(self.rules[rule])
        return menus

    @property
    def opening(self) -> dict[str, Any]:
        """The option that each menu opens on: the one in `rules`, or else its first."""
        return {
            rule: values[values.index(self.rules.get(rule, values[0]))]
            for rule, values in self.menus.items()
        }

    def under(self, chosen: Mapping[str, Any]) -> Game:
        """The game with these options chosen."""
        return self.game if isinstance(self.game, Game) else self.game(**{**self.rules, **chosen})
