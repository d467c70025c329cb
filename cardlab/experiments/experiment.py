"""The class that a reader calls."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from cardlab._engine.progress import progress
from cardlab._input.labels import must_be
from cardlab._input.numbers import IN_A_ROUND, fresh_seed, whole, whole_seed
from cardlab.distributions import Distribution
from cardlab.experiments import chains, choices
from cardlab.experiments.budget import Budget
from cardlab.experiments.counting import FIRST_CHECK, Counted
from cardlab.experiments.sampling import Sample, Sampled
from cardlab.experiments.trials import TWO_RESULTS, Play, Situation, in_order, pile_of

MOST_RUNS = 5_000_000  # about half a minute, and enough for every five cards from 52
MOST_TRIALS = 10**8  # whose outcomes fill 800 MB
REPEATED_TRIALS = 100  # at the start of a simulation, to see that its seed gives them again


class Experiment:
    """One round of a game, which can be counted exactly, simulated, or run once.

    `play(trial)` draws, rolls and chooses through its `Trial`, and returns any hashable outcome.
    `pieces` is what it draws from: a list of cards, ranks, tiles or anything hashable, or a mapping
    from each to its copies. Equal pieces are counted together, so leave out what does not matter,
    such as suits. A count that needs over `most_runs` runs of `play` is refused.

    >>> def aces(trial):
    ...     return trial.hand(5).count("ace")
    >>> five_cards = Experiment(aces, {"ace": 4, "other": 48})
    >>> five_cards.exact()
    Distribution({0: 1712304, 1: 778320, 2: 103776, 3: 4512, 4: 48})
    >>> five_cards.simulate(trials=1000).mean.covers(5 / 13)
    True
    """

    _choices: dict[Situation, Any] | None = None  # that best play made in the latest count

    def __init__(
        self, play: Play, pieces: Iterable[Any] = (), *, most_runs: int = MOST_RUNS
    ) -> None:
        must_be("an experiment's round", play, Callable, "a function of a trial")
        self.play = play
        self.most_runs = whole("most_runs", most_runs, 1, 10**12)
        self._pile = pile_of(pieces)

    def __repr__(self) -> str:
        name, (_, copies) = getattr(self.play, "__name__", "a round"), self._pile
        return f"Experiment: {name}" + (f", with {sum(copies):,} pieces" if copies else "")

    def exact(self) -> Distribution:
        """The distribution of the outcome, from every sequence of draws, under the best choices.

        Each call counts afresh. A decimal outcome, such as 0.95, becomes an exact Fraction.
        """
        with _playing(), progress("runs", FIRST_CHECK) as bar:
            budget = Budget(self.most_runs, bar)
            stages = Counted(self.play, self._pile, budget).count()
            policy = choices.best_policy(stages, budget.spend)
            found = chains.outcomes(stages[0], policy, budget.spend)
        self._choices = {each[:-1]: each[-1] for _, each in choices.made(stages[0], policy)}
        return found

    @property
    def strategy(self) -> dict[Any, Any]:
        """The best choice for each `knowing` that best play meets, as of the latest count.

        Where that depends on what came earlier too, the key is `(knew, chose, ..., knowing)`.
        """
        best = self._best()
        advice = Counter(knowing for knowing, _ in {(each[-1], best[each]) for each in best})
        keys = {each[-1] if advice[each[-1]] == 1 else each: best[each] for each in best}
        return {key: keys[key] for key in in_order(keys)}

    def simulate(self, trials: int = 100_000, seed: int = 1) -> Sample:
        """A Monte Carlo sample of so many `trials`, not counting rounds that fail `given`.

        Choices follow `strategy`, so an experiment that has any must be small enough to count.
        The same `seed` gives the same result.
        """
        trials, seed = whole("trials", trials, 1, MOST_TRIALS), whole_seed(seed)
        outcomes: list[Any] = []
        rounds, again = self._rounds(seed), self._rounds(seed)
        with _playing(), progress("trials", trials) as bar:
            for outcome in islice(rounds, trials):
                if len(outcomes) < REPEATED_TRIALS and outcome != next(again):
                    raise ValueError(TWO_RESULTS)
                outcomes.append(outcome)
                bar.update()
        return Sample(tuple(outcomes), seed)

    def run(self, seed: int | None = None) -> Any:
        """The outcome of one round, fresh on each call unless there is a `seed`."""
        rounds = self._rounds(fresh_seed(seed))
        with _playing():
            return next(rounds)

    def _best(self) -> dict[Situation, Any]:
        if self._choices is None:
            self.exact()
        return self._choices  # type: ignore[return-value]

    def _rounds(self, seed: int) -> Iterator[Any]:
        return Sampled(self._pile, seed, self._best).rounds(self.play)


@contextmanager
def _playing() -> Iterator[None]:
    """Forbid deals that the trial does not make, and keep our own frames out of a traceback."""
    before = IN_A_ROUND.set(True)
    try:
        yield
    except Exception as error:
        link: Any = error.__traceback__.tb_next  # type: ignore[union-attr]
        while below := link.tb_next:
            if below.tb_frame.f_globals.get("__package__") == __package__:
                link.tb_next = below.tb_next
            else:
                link = below
        raise
    finally:
        IN_A_ROUND.reset(before)
