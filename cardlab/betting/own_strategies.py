"""A reader's own strategy, spelt out for every spot and every hand."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from numbers import Number
from typing import Any, TypeAlias

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._input.labels import several, tidy
from cardlab._input.numbers import exactly
from cardlab.betting.histories import BLIND_WORDS, WORDS, has_chinese
from cardlab.betting.kinds import Kinds
from cardlab.betting.rules import Rules, Spot
from cardlab.betting.trees import Strategy, kinds_within_limits
from cardlab.cards import Hand
from cardlab.showdown import Game, Range

Habit: TypeAlias = Callable[[Spot], "str | Mapping[str, Any]"]
Claims: TypeAlias = list[tuple[str, "float | Range"]]  # actions, and the hands that take them


def spelt_out(habit: Habit, game: Game, rules: Rules, kinds: Kinds) -> tuple[Kinds, Strategy]:
    """A `habit` as a strategy, with its kinds: finer than `kinds`, if it cares about suits."""
    if not callable(habit):
        raise ValueError(f"a habit is a function of a spot, not {habit!r:.60}")
    reader = _Reader(habit, game)
    for seat in (0, 1):
        reader.ask(rules.start, seat, np.ones(len(kinds.of)))
    ranges = {hands for claims in reader.claims.values() for _, hands in claims}
    weights = [hands.weights for hands in ranges if isinstance(hands, Range)]
    if not all(np.array_equal(each, each[kinds.places][kinds.of]) for each in weights):
        kinds = kinds_within_limits(game.table, rules, *weights)
    return kinds, {
        spot.history: _chances(spot, reader.claims.get(spot.history, []), kinds.places)
        for spot in rules.start.onward()
        if not spot.over
    }


class _Reader:
    """Asks a habit about each spot that it can come to, and about no other."""

    def __init__(self, habit: Habit, game: Game) -> None:
        self.habit, self.game = habit, game
        self.claims: dict[tuple[str, ...], Claims] = {}
        self._at_least = cache(lambda weakest: game.range(at_least=weakest))
        self._only = cache(partial(_only, game))

    def ask(self, spot: Spot, seat: int, reach: Array) -> None:
        """Fill in `claims` from a `spot` on, for a `seat` with this `reach` for each hand."""
        if spot.over or not reach.any():
            return
        reaches = [reach] * len(spot.actions)
        if spot.seat == seat:
            self.claims[spot.history] = claims = self._claims(spot)
            reaches = list(reach * _chances(spot, claims, np.arange(len(reach))))
        for action, onward in zip(spot.actions, reaches, strict=True):
            self.ask(spot.after(action), seat, onward)

    def _claims(self, spot: Spot) -> Claims:
        try:
            answer = self.habit(spot)
            answer = {answer: 1} if isinstance(answer, str) else answer
            if not isinstance(answer, Mapping):
                raise ValueError(f"it must return an action or a dict of them, not {answer!r:.60}")
            return [(_action(spot, word), self._hands(spot, each)) for word, each in answer.items()]
        except Exception as error:
            cause = error if type(error) is ValueError else f"{type(error).__name__}: {error}"
            raise ValueError(f"the habit failed {spot}: {cause}") from error

    def _hands(self, spot: Spot, given: Any) -> "float | Range":
        if isinstance(given, Number | np.bool_):
            is_flag = isinstance(given, bool | np.bool_)
            return float(bool(given) if is_flag else exactly("a chance", given, 0, 1))
        if spot.blind:
            raise ValueError("a blind player cannot choose by their cards")
        if isinstance(given, str | Hand):
            return self._at_least(given)
        if isinstance(given, list | set | frozenset):
            return self._only(frozenset(given))
        if not isinstance(given, Range):
            raise ValueError(f"give a range, categories, a hand or a chance, not {given!r:.60}")
        if (given.table.deck, given.table.hand_size) != (self.game.deck, self.game.hand_size):
            raise ValueError(f"the range {given.name!r} is from a game with another deck or hand")
        return given


def _only(game: Game, categories: frozenset[str]) -> "float | Range":
    names = [name for typed in categories for name in several(typed, game.labels, "a category")]
    inside = np.isin(game.categories, names)[game.table.categories][game.table.strengths]
    return Range("some categories", game.table, inside.astype(np.uint8)) if inside.any() else 0.0


def _action(spot: Spot, typed: object) -> str:
    word = tidy(str(typed))
    if cause := spot.refusal(WORDS.get(word, word), word in BLIND_WORDS, has_chinese(word)):
        raise ValueError(
            f"不能“{word}”：{cause}"
            if has_chinese(word)
            else f"{typed!r} is not allowed, as {cause}"
        )
    return WORDS.get(word, word)


def _chances(spot: Spot, claims: Claims, places: Array) -> Array:
    """[action, hand]: each action takes its hands from those that are left, and the rest fold."""
    chances, left = np.zeros((len(spot.actions), len(places))), np.ones(len(places))
    for action, hands in [*claims, ("fold", 1.0)]:
        wanted = hands.weights[places] / hands.always if isinstance(hands, Range) else hands
        taken = np.minimum(np.asarray(wanted, float), left)
        chances[spot.actions.index(action)] += taken
        left -= taken
    return chances
