"""Players. Each is a habit: a function of a spot that says which hands take which action."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from numbers import Number
from typing import Any, TypeAlias

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._input.labels import must_be, several, tidy
from cardlab._input.numbers import share, whole
from cardlab.betting.histories import has_chinese, read_action
from cardlab.betting.rules import MOST_ROUNDS, Spot
from cardlab.cards import Hand
from cardlab.showdown import Game, Range
from cardlab.showdown.table import ScoreTable

Habit: TypeAlias = Callable[[Spot], Any]
Claims: TypeAlias = list[tuple[str, Any]]  # actions, and a chance, Range or Mix for each


@dataclass(frozen=True)
class ReadyMade:
    """The player that `habit` makes."""

    blind_turns: int
    stay: Any
    raise_with: Any
    compare_from: int | None
    bluff: float
    accept: Any

    def __call__(self, spot: Spot) -> Any:
        actions, stay = spot.actions, self.stay or 1
        if "accept" in actions:
            return {"accept": self.accept or stay}
        if spot.blind:
            return "look" if "look" in actions and spot.round > self.blind_turns else "call"
        compares = "compare" in actions and spot.round >= (self.compare_from or np.inf)
        paying = ("compare" if compares else "call", stay)
        if "raise" not in actions:
            return [paying]
        return [("raise", self.raise_with or 0), paying, ("raise", self.bluff)]


def habit(
    *,
    blind_turns: int | str = 0,
    stay: "str | Hand | None" = None,
    raise_with: "str | Hand | None" = None,
    compare_from: int | None = None,
    bluff: float | str = 0,
    accept: "str | Hand | None" = None,
) -> ReadyMade:
    """An ordinary kind of player, who calls blind for so many `blind_turns`, or "all", and looks.

    `stay`, `raise_with` and `accept` (a side show) each name the weakest category or hand that does
    so. Left out, every hand stays, none raises, and those that stay accept. A hand that stays and
    does not raise calls or, from round `compare_from`, compares where it may. A hand too weak to
    stay folds, or with the chance `bluff` raises.

    >>> from cardlab.betting import Rules
    >>> careful = habit(blind_turns=1, stay="pair", raise_with="flush")
    >>> careful(Rules().start), careful(Rules(blind=False).start)
    ('call', [('raise', 'flush'), ('call', 'pair'), ('raise', 0.0)])
    """
    for name, weakest in {"stay": stay, "raise_with": raise_with, "accept": accept}.items():
        if weakest is not None and not (isinstance(weakest, str | Hand) and weakest):
            raise ValueError(f"{name} must be a category or a hand, as 'pair', not {weakest!r}")
    turns = MOST_ROUNDS if tidy(str(blind_turns)) == "all" else blind_turns
    return ReadyMade(
        whole("blind_turns, if not 'all',", turns, 0, MOST_ROUNDS),
        stay,
        raise_with,
        None if compare_from is None else whole("compare_from", compare_from, 1, MOST_ROUNDS),
        float(share("bluff", bluff)),
        accept,
    )


@dataclass(frozen=True, eq=False)
class Mix:
    """The hands with which a solution or a trained player takes an action."""

    chances: Array  # for each group of hands
    groups: Array = field(repr=False)  # of each hand, by place
    table: ScoreTable = field(repr=False)


class Reader:
    """Reads what habits answer, in one game."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.at_least = cache(lambda weakest: game.range(at_least=weakest))
        self._only = cache(partial(_only, game))

    def claims(self, habit: Habit, spot: Spot, name: str = "the habit") -> Claims:
        """What a `habit` does at a `spot`. An error gives the spot, and the player's `name`."""
        try:
            answer = habit(spot)
            if isinstance(answer, str):
                return [(_action(spot, answer), 1.0)]
            must_be("its answer", answer, list | Mapping, "an action or a dict of them")
            pairs = answer if isinstance(answer, list) else answer.items()
            return [(_action(spot, word), self._hands(spot, hands)) for word, hands in pairs]
        except Exception as error:
            cause = error if type(error) is ValueError else f"{type(error).__name__}: {error}"
            raise ValueError(f"{name} failed {spot}: {cause}") from error

    def _hands(self, spot: Spot, given: Any) -> Any:
        if type(given) in (int, float, bool, np.bool_) and 0 <= given <= 1:
            return float(given)
        if isinstance(given, Number) or (isinstance(given, str) and given.endswith(("%", "％"))):
            return float(share("a chance", given))
        if spot.blind:
            raise ValueError("a blind player cannot choose by their cards")
        if isinstance(given, str | Hand):
            return self.at_least(given)
        if isinstance(given, list | set | frozenset):
            return self._only(frozenset(given))
        must_be("hands", given, Range | Mix, "a range, categories, a hand or a chance")
        self.game.table.check_same_cards(given.table, "a range")
        return given


def chances(spot: Spot, claims: Claims, places: Any) -> list[Any]:
    """The chance of each of `spot.actions`, for one place or an array of them.

    Each claim takes its hands from those that are left. The rest fold, or refuse a side show.
    """
    least = min if isinstance(places, int) else np.minimum  # numpy is slow for one number
    found, left = dict.fromkeys(spot.actions, 0.0 * places), 1.0
    for action, hands in [*claims, ("fold" if "fold" in found else "refuse", 1.0)]:
        if isinstance(hands, Range):
            hands = np.float64(hands.weights[places] / hands.always)
        elif isinstance(hands, Mix):
            hands = hands.chances[hands.groups[places]]
        taken = least(hands, left)
        found[action], left = found[action] + taken, left - taken
    return list(found.values())


def _only(game: Game, categories: frozenset[str]) -> "float | Range":
    names = [name for typed in categories for name in several(typed, game.labels, "a category")]
    inside = np.isin(game.categories, names)[game.table.categories][game.table.strengths]
    return Range("some categories", game.table, inside.astype(np.uint8)) if inside.any() else 0.0


def _action(spot: Spot, typed: object) -> str:
    is_plain = isinstance(typed, str) and typed in spot.actions
    return str(typed) if is_plain else read_action(spot, str(typed), has_chinese(typed))
