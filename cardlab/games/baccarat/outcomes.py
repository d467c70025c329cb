"""Every possible round, sorted by what a function says of it.

There are about 1.7 million rounds, but they have only some 700 outlines: each side's total, size
and pair. A function is first shown an outline, which holds no cards at all. If it answers without
reaching for them, that answer stands for all such rounds. Otherwise it is asked about each one.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array, kernel
from cardlab._engine.progress import progress
from cardlab.games.baccarat.counting import OutcomeCounter
from cardlab.games.baccarat.rounds import SIDE_COUNT, SIDES, Round, Side, finished, play

MOST_OUTCOMES = 2000  # each has a count for all 18,564 sets of six ranks: 74 MB
NO_SUITS = """
A side has total, cards, pair, natural, ranks and values, but no suits. To price a bet on suits,
write it for cardlab.Experiment. Here is 25 to 1 that a side's first two cards are identical:

    def perfect_pair(trial):
        first, second = trial.draw(2)
        return 25 if first == second else -1

    cardlab.Experiment(perfect_pair, cardlab.deck(decks=8)).sheet()

A bet on the whole round is too large to count by suits. Start it with
player, banker = rules.hands(trial.draw(6)), and call simulate() in place of sheet()."""
Answer = TypeVar("Answer")
Joined = TypeVar("Joined")


@dataclass(frozen=True, eq=False)
class Outcomes(Generic[Answer]):
    """The distinct answers to one question, and the place among them of each round's answer."""

    drawing: Array
    answers: tuple[Answer, ...]
    of_round: Array

    @cached_property
    def counter(self) -> OutcomeCounter:
        """What counts these outcomes in any shoe."""
        return OutcomeCounter(self.of_round[_every_round(self.drawing.tobytes()).of_sequence])

    def joined(
        self, other: "Outcomes[Any]", join: Callable[[Answer, Any], Joined]
    ) -> "Outcomes[Joined]":
        """The outcomes of `join(our answer, the other's answer)`, under the same drawing rules."""
        width = len(other.answers)
        pair_of_round, pairs = pd.factorize(self.of_round.astype(np.int32) * width + other.of_round)
        found = _Places()
        places = [
            found[join(self.answers[pair // width], other.answers[pair % width])] for pair in pairs
        ]
        return Outcomes(self.drawing, tuple(found), np.array(places, np.int16)[pair_of_round])


class _Places(dict[Any, int]):
    """Gives each answer a place when it is first looked up."""

    def __missing__(self, answer: Any) -> int:
        if len(self) == MOST_OUTCOMES:
            raise ValueError(f"rounds would be told apart in over {MOST_OUTCOMES:,} ways; ask less")
        self[answer] = len(self)
        return self[answer]


def sort_rounds(
    drawing: Array,
    question: Callable[[Round], Any],
    meaning: Callable[[Any], Answer],
    failure: str,
) -> Outcomes[Answer]:
    """Group every round that `drawing` allows by `meaning(question(round))`.

    `meaning` checks an answer, and runs once for each different one. Any error's message opens with
    `failure`.
    """
    found = _Places()

    @lru_cache(MOST_OUTCOMES, typed=True)  # typed, to keep the answers True and 1 apart
    def place(answer: Any) -> int:
        return found[meaning(answer)]

    def ask(end: Round) -> int:
        try:
            return place(question(end))
        except Exception as error:
            hint = NO_SUITS if isinstance(error, AttributeError | TypeError) else ""
            raise ValueError(f"{failure} on {end}: {error}{hint}") from error

    of_round = np.zeros(SIDE_COUNT**2, np.int16)
    by_outline = _every_round(drawing.tobytes()).by_outline
    with progress("rounds", sum(map(len, by_outline))) as bar:
        for numbers in by_outline:
            example = finished(numbers[0])
            if (first := ask(example)) != ask(example):
                raise ValueError(
                    f"{failure}: it must depend on the round alone, but varied on {example}"
                )
            if _outline_suffices(question, example):
                of_round[numbers] = first
            else:
                of_round[numbers] = [ask(finished(number)) for number in numbers.tolist()]
            bar.update(len(numbers))
    return Outcomes(drawing, tuple(found), of_round)


def _outline_suffices(question: Callable[[Round], Any], end: Round) -> bool:
    """Whether `question` gives a hashable answer for `end` without reading any of its cards."""
    wanted: list[str] = []
    with suppress(Exception):
        hash(question(Round(_Outline(end.player, wanted), _Outline(end.banker, wanted))))
        return not wanted
    return False


class _Outline(Side):
    """A side without its cards. To read, copy or print them fails, and is noted in `wanted`."""

    __slots__ = ("_wanted",)
    _wanted: list[str]

    def __init__(self, side: Side, wanted: list[str]) -> None:
        for name in ("total", "cards", "pair", "natural"):
            object.__setattr__(self, name, getattr(side, name))
        object.__setattr__(self, "_wanted", wanted)

    def __getattr__(self, name: str) -> Any:
        self._wanted.append(name)
        raise AttributeError(f"this is only the outline of a side, with no {name}")


class _EveryRound(NamedTuple):
    of_sequence: Array  # the round that each sequence of six ranks gives
    by_outline: list[Array]  # the distinct rounds of each outline


@lru_cache(4)
def _every_round(drawing: bytes) -> _EveryRound:
    of_sequence = _play_all(np.frombuffer(drawing, np.int8).reshape(10, 10, -1).copy())
    possible = np.flatnonzero(np.bincount(of_sequence))
    shapes = _Places()
    shape = np.array([shapes[side.total, side.cards, side.pair] for side in SIDES], np.int16)
    players, bankers = np.divmod(possible, SIDE_COUNT)
    outlines = shape[players] * len(shapes) + shape[bankers]
    groups = np.split(possible[outlines.argsort(kind="stable")], np.bincount(outlines).cumsum())
    return _EveryRound(of_sequence, [group for group in groups if len(group)])


@kernel
def _play_all(drawing: Array) -> Array:
    of_sequence = np.empty(13**6, np.int32)
    for sequence, six in enumerate(np.ndindex((13, 13, 13, 13, 13, 13))):
        of_sequence[sequence], _ = play(drawing, six, 0)
    return of_sequence
