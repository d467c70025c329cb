"""Monte Carlo: a trial that answers at random, and the sample that its rounds make."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

import pandas as pd

from cardlab.distributions import Distribution, passing
from cardlab.estimates import Estimate, estimate, proportion
from cardlab.experiments.trials import (
    THEN,
    TWO_RESULTS,
    Die,
    Missed,
    Pile,
    Play,
    Situation,
    Trial,
    exact,
    in_order,
)

MOST_MISSES = 100_000  # rounds in a row that fail `given`: about a second


class Sampled(Trial):
    """A trial that answers at random. It asks for the `best` choices only if a round has any."""

    _most_steps = 10**6  # about a second
    _endless = "Give it a way to end, or a limit"

    def __init__(self, pile: Pile, seed: int, best: Callable[[], Mapping[Situation, Any]]) -> None:
        super().__init__(pile)
        self._random, self._best = Random(seed), best
        self._deck = [piece for piece, copies in enumerate(self._copies) for _ in range(copies)]

    def rounds(self, play: Play) -> Iterator[Any]:
        """The outcomes of rounds that pass `given`, without end."""
        misses = 0
        while misses < MOST_MISSES:
            self._steps, self._left, self._has_chosen = 0, len(self._deck), False
            outcome = self._play(play, ())
            while outcome is THEN:
                outcome = self._play(*self._next)  # type: ignore[misc]
            misses = misses + 1 if outcome is Missed else 0
            if not misses:
                yield exact(outcome)
        raise ValueError(
            f"the condition in trial.given failed in {misses:,} rounds in a row, "
            "so it is impossible or too rare to simulate"
        )

    def _hand(self, count: int) -> tuple[Any, ...]:
        """Fisher and Yates's shuffle, as far as is needed. Dealt pieces gather at the end."""
        deck, left = self._deck, self._left
        for top in reversed(range(left, left + count)):
            other = self._random.randrange(top + 1)
            deck[top], deck[other] = deck[other], deck[top]
        dealt = sorted(deck[left : left + count], reverse=True)
        return tuple([self._pieces[piece] for piece in dealt])

    def _roll(self, die: Die, dice: int) -> tuple[Any, ...]:
        if dice != 1:
            rolled = [self._roll(die, 1)[0] for _ in range(dice)]
            places = {face: place for place, face in enumerate(in_order(dict.fromkeys(die)))}
            return tuple(sorted(rolled, key=places.__getitem__, reverse=True))
        if isinstance(die, Distribution):
            return (die.outcome_of(self._random.randrange(die.total)),)
        return (self._random.choice(die),)

    def _choice(self, situation: Situation, options: tuple[Any, ...]) -> Any:
        best = self._best()
        if situation not in best or best[situation] not in set(options):
            raise ValueError(TWO_RESULTS)
        return best[situation]


@dataclass(frozen=True, repr=False)
class Sample:
    """The `outcomes` of a simulation in order, and the `seed` that gives them again."""

    outcomes: tuple[Any, ...]
    seed: int

    @property
    def mean(self) -> Estimate:
        """The estimate of the expected value or, if the outcomes are True and False, the chance.

        It says what range it saw. To allow for a jackpot beyond that, give `estimate` its `within`.
        """
        return estimate(self.outcomes, self.seed)

    def chance(self, test: Callable[[Any], object]) -> Estimate:
        """The estimate of the probability of an outcome for which `test(outcome)` is true."""
        hits = passing("chance", test, self.outcomes)
        return proportion(len(hits), len(self.outcomes), self.seed)

    def given(self, test: Callable[[Any], object]) -> "Sample":
        """Only the trials for which `test(outcome)` is true.

        >>> Sample((1, 6, 2, 4), seed=1).given(lambda face: face > 1).outcomes
        (6, 2, 4)
        """
        if kept := passing("given", test, self.outcomes):
            return Sample(tuple(kept), self.seed)
        raise ValueError(f"the test in given was never passed in {len(self.outcomes):,} trials")

    def to_frame(self) -> pd.DataFrame:
        """A row for each trial. Tuples get a column for each part, named if they are named tuples.

        >>> Sample(((1, "a"), (2, "b")), seed=1).to_frame()[0].tolist()
        [1, 2]
        """
        are_tuples = all(isinstance(outcome, tuple) for outcome in self.outcomes)
        frame = pd.DataFrame(list(self.outcomes) if are_tuples else {"outcome": self.outcomes})
        frame.attrs = {"trials": len(frame), "seed": self.seed}
        return frame

    def __repr__(self) -> str:
        with suppress(ValueError):  # names have no mean
            return f"Sample with the mean {self.mean!r}"
        return f"Sample of {len(self.outcomes):,} trials, seed {self.seed}"
