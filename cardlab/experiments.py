"""Any round of any game, written as a plain function, and then counted or simulated.

The function leaves all chance and all choices to its `Trial`. To simulate, the trial answers at
random. To count, it walks the game tree depth first: it runs the function again and again, each
time repeating the last run's answers up to the latest step that has another answer left.

A *situation* is an information set: what a choice knows, after each earlier choice and what that
knew, as one flat tuple `(knew, chose, ..., knowing)`. A *history* is a situation and its choice.
"""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, islice
from math import comb, isfinite, lcm, prod
from numbers import Real
from random import Random
from typing import Any, TypeAlias

from cardlab._engine.figures import readable
from cardlab._engine.progress import progress
from cardlab._input.numbers import fresh_seed, meant, plain, whole, whole_seed
from cardlab.cards import Card, Hand
from cardlab.distributions import Distribution, unambiguous
from cardlab.estimates import Estimate, estimate, proportion

MOST_RUNS, MOST_TRIALS, MOST_PIECES, MOST_FACES = 5_000_000, 10**8, 10**6, 10**4
MOST_MISSES = 100_000  # simulated rounds in a row that fail `given`
FIRST_RUNS, PROBES = 2000, 300  # after so many runs, so many random ones estimate a count's size
TWO_RESULTS = (
    "the function did two different things with the same draws; "
    "take all chance from the trial, and keep nothing from one round to the next"
)

Play: TypeAlias = Callable[["Trial"], Any]
Situation: TypeAlias = tuple[Any, ...]
Die: TypeAlias = Distribution | Sequence[Any]
Pile: TypeAlias = tuple[tuple[Any, ...], tuple[int, ...]]  # different pieces, and their copies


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

    def __init__(
        self, play: Play, pieces: Iterable[Any] = (), *, most_runs: int = MOST_RUNS
    ) -> None:
        if not callable(play):
            raise ValueError(f"an experiment starts with a function of a trial, not {play!r:.60}")
        self.play = play
        self.most_runs = whole("most_runs", most_runs, 1, 10**12)
        self._pile = _pile(pieces)
        self._solved: tuple[dict[Situation, Any], list[Situation]] | None = None

    def __repr__(self) -> str:
        name, (_, copies) = getattr(self.play, "__name__", "a round"), self._pile
        return f"Experiment: {name}" + (f", with {sum(copies):,} pieces" if copies else "")

    def exact(self) -> Distribution:
        """The distribution of the outcome, from every sequence of draws, under the best choices.

        Each call counts afresh. A decimal outcome, such as 0.95, becomes an exact Fraction.
        """
        trial = _Counted(self._pile)
        ends = trial.count(self.play, self.most_runs)
        if not ends:
            raise ValueError("the condition in trial.given is impossible: it holds in no round")
        best = _best_choices(ends, trial.options) if trial.options else {}
        followed = _followed(best)
        reached = [history for history in ends if history in followed]
        met = {history[:end] for history in reached for end in range(1, len(history), 2)}
        self._solved = best, [situation for situation in best if situation in met]
        outcomes: Counter[Any] = Counter()
        for history in reached:
            outcomes.update(ends[history])
        return Distribution(outcomes)

    @property
    def strategy(self) -> dict[Any, Any]:
        """The best choice for each `knowing` that best play meets, as of the latest count.

        Of equally good options, it takes the first. Where the best choice depends on what came
        earlier too, the key is the whole story: `(knew, chose, ..., knowing)`.
        """
        best, met = self._solution()
        advice = Counter(knowing for knowing, _ in {(each[-1], best[each]) for each in met})
        keys = {each[-1] if advice[each[-1]] == 1 else each: best[each] for each in met}
        return {key: keys[key] for key in _in_order(keys)}

    def simulate(self, trials: int = 100_000, seed: int = 1) -> "Sample":
        """A Monte Carlo sample of so many `trials`, not counting rounds that fail `given`.

        Choices follow `strategy`, so an experiment that has any must be small enough to count.
        The same `seed` gives the same result.
        """
        trials, seed = whole("trials", trials, 1, MOST_TRIALS), whole_seed(seed)
        outcomes: list[Any] = []
        rounds, again = self._rounds(seed), self._rounds(seed)
        with progress("trials", trials) as bar:
            for outcome in islice(rounds, trials):
                if len(outcomes) < 100 and outcome != next(again):
                    raise ValueError(TWO_RESULTS)
                outcomes.append(outcome)
                bar.update()
        return Sample(tuple(outcomes), seed)

    def run(self, seed: int | None = None) -> Any:
        """The outcome of one round, fresh on each call unless there is a `seed`."""
        return next(self._rounds(fresh_seed(seed)))

    def _solution(self) -> tuple[dict[Situation, Any], list[Situation]]:
        """The best choice in every situation, and the situations that best play meets."""
        if self._solved is None:
            self.exact()
        return self._solved  # type: ignore[return-value]

    def _rounds(self, seed: int) -> Iterator[Any]:
        """The outcomes of random rounds that pass `given`, without end."""
        trial = _Sampled(self._pile, Random(seed), lambda: self._solution()[0])
        misses = 0
        while misses < MOST_MISSES:
            outcome = trial._outcome(self.play)
            misses = misses + 1 if outcome is _Missed else 0
            if not misses:
                yield _exact(outcome)
        raise ValueError(
            f"the condition in trial.given failed in {misses:,} rounds in a row, "
            "so it is impossible or too rare to simulate"
        )


@dataclass(frozen=True, repr=False)
class Sample:
    """The `outcomes` of a simulation in order, and the `seed` that gives them again."""

    outcomes: tuple[Any, ...]
    seed: int

    @property
    def mean(self) -> Estimate:
        """The estimate of the expected value or, if the outcomes are True and False, the chance.

        To allow for a rare large outcome that never came up, give `estimate` its `within`.
        """
        return estimate(self.outcomes, self.seed)

    def chance(self, test: Callable[[Any], object]) -> Estimate:
        """The estimate of the probability of an outcome for which `test(outcome)` is true."""
        passing = Distribution(self.outcomes).chance(test) * len(self.outcomes)
        return proportion(int(passing), len(self.outcomes), self.seed)

    def __repr__(self) -> str:
        with suppress(ValueError):  # names have no mean
            return f"Sample with the mean {self.mean!r}"
        return f"Sample of {len(self.outcomes):,} trials, seed {self.seed}"


class _Missed(BaseException):
    """A round failed `given`. This is no Exception, so that a reader's `except` lets it through."""


class Trial(ABC):
    """One round in progress: the source of all its cards, dice and choices."""

    _most_steps: int

    def __init__(self, pile: Pile) -> None:
        self._pieces, self._copies = pile
        self._kind = Hand if all(isinstance(piece, Card) for piece in self._pieces) else tuple
        self._size = sum(self._copies)

    def draw(self, count: int | None = None) -> Any:
        """The next piece, or a tuple of the next `count` in the order dealt; no replacement."""
        if count is None:
            return self._take(1)[0]
        return self._kind([self._take(1)[0] for _ in range(whole("count", count, 0, MOST_PIECES))])

    def hand(self, count: int) -> Any:
        """A tuple of the next `count` pieces, highest first. It has far fewer cases than `draw`.

        If the pieces cannot be sorted, those listed later in the experiment count as higher.
        """
        return self._kind(self._take(whole("count", count, 0, MOST_PIECES)))

    def roll(self, faces: int | Iterable[Any] = 6) -> Any:
        """One face of a die, which leaves the pieces alone.

        `faces` is a number of sides, a list of equally likely faces, or a mapping from each face to
        its weight, such as a Distribution.
        """
        self._step()
        return self._roll(_die(faces))

    def choose(self, *options: Any, knowing: Hashable) -> Any:
        """Whichever of the `options` gives the greatest expected outcome.

        `knowing` is all that the player sees now, such as a card or a tuple of cards, or None. The
        choice may depend on that, on earlier choices and on what those knew, and on nothing else.
        Every choice is made for the same player; write an opponent's play as a plain rule.
        """
        situation = (*self._history, knowing)
        self._step()
        choice = self._choice(situation, options)
        self._history: Situation = (*situation, choice)
        return choice

    def given(self, condition: object) -> None:
        """End this round and leave it out of the count, unless `condition` is true."""
        if callable(condition):
            raise ValueError("trial.given takes True or False, such as mine > 10, not a function")
        if not condition:
            raise _Missed

    def _outcome(self, play: Play) -> Any:
        """Start a round, and return its outcome or `_Missed`."""
        self._steps, self._left, self._history = 0, self._size, ()
        try:
            outcome = play(self)
        except _Missed:
            return _Missed
        if outcome is None:
            raise ValueError("the function returned None; return an outcome however a round ends")
        if _hashable("an outcome", outcome) != outcome:
            raise ValueError(f"the function returned {outcome!r}, which is not equal to itself")
        return outcome

    def _take(self, count: int) -> tuple[Any, ...]:
        if count > self._left:
            cause = f"a round drew more than the {self._size:,} pieces that the experiment has"
            raise ValueError(f"the deck is empty: {cause}")
        self._left -= count
        self._step()
        return self._hand(count)

    def _step(self) -> None:
        self._steps += 1
        if self._steps > self._most_steps:
            raise ValueError(
                f"a round was still going after {self._most_steps:,} draws, rolls and choices, so "
                "it may never end. Give it a limit, or simulate it if it ends by luck"
            )

    @abstractmethod
    def _hand(self, count: int) -> tuple[Any, ...]: ...

    @abstractmethod
    def _roll(self, die: Die) -> Any: ...

    @abstractmethod
    def _choice(self, situation: Situation, options: tuple[Any, ...]) -> Any: ...


class _Sampled(Trial):
    """A trial that answers at random, and makes the `best` choices."""

    _most_steps = 10**6

    def __init__(self, pile: Pile, random: Random, best: Callable[[], dict[Any, Any]]) -> None:
        super().__init__(pile)
        self._random, self._best = random, best
        self._deck = [piece for piece, copies in enumerate(self._copies) for _ in range(copies)]

    def _hand(self, count: int) -> tuple[Any, ...]:
        """Fisher and Yates's shuffle, as far as is needed. Dealt pieces gather at the end."""
        deck, left = self._deck, self._left
        for top in reversed(range(left, left + count)):
            other = self._random.randrange(top + 1)
            deck[top], deck[other] = deck[other], deck[top]
        dealt = sorted(deck[left : left + count], reverse=True)
        return tuple([self._pieces[piece] for piece in dealt])

    def _roll(self, die: Die) -> Any:
        if not isinstance(die, Distribution):
            return self._random.choice(die)
        ends = list(accumulate(die.ways.values()))
        return list(die)[bisect_right(ends, self._random.randrange(die.total))]

    def _choice(self, situation: Situation, options: tuple[Any, ...]) -> Any:
        if situation not in self._best() or self._best()[situation] not in options:
            raise ValueError(TWO_RESULTS)
        return self._best()[situation]


class _Step:
    """The different hands of `count` pieces from a pile, numbered, and the one now being tried.

    A roll is a hand of one face, and a choice is a hand of one option. `ways` out of `total` give
    the hand. `below[size][piece]` counts the hands of a size whose pieces are all lower.
    """

    def __init__(self, asked: Any, pile: Pile, count: int, total: int) -> None:
        self.asked, self.total = asked, total
        self.pieces, self.copies = pile
        self.below = [[1] * (len(self.copies) + 1)]
        for size in range(1, count + 1):
            with_top = [
                sum([self.below[size - held][piece] for held in range(1, min(copies, size) + 1)])
                for piece, copies in enumerate(self.copies)
            ]
            self.below.append([0, *accumulate(with_top)])
        self.hands = self.below[count][-1]

    def go_to(self, number: int) -> None:
        """Find the hand with this number, from its highest piece down."""
        self.number, self.ways = number, 1
        self.taken: list[int] = []
        for below in self.below[:0:-1]:
            piece = bisect_right(below, number) - 1
            number -= below[piece]
            alike = self.taken.count(piece)
            self.ways = self.ways * (self.copies[piece] - alike) // (alike + 1)
            self.taken.append(piece)
        self.hand = tuple([self.pieces[piece] for piece in self.taken])

    def left(self) -> tuple[int, ...]:
        """The copies that this hand leaves."""
        return tuple([copies - self.taken.count(piece) for piece, copies in enumerate(self.copies)])


class _Counted(Trial):
    """A trial that repeats the steps on its `path`, and adds new ones at their `first` answer."""

    _most_steps = 300

    def __init__(self, pile: Pile, first: Callable[[int], int] = lambda hands: 0) -> None:
        super().__init__(pile)
        self._first = first
        self._path: list[_Step] = []
        self.options: dict[Situation, tuple[Any, ...]] = {}

    def count(self, play: Play, most_runs: int) -> dict[Situation, Counter[Any]]:
        """The ways of each outcome after each history, over one common denominator."""
        found: Counter[tuple[Situation, Any, int]] = Counter()
        with progress("runs", FIRST_RUNS) as bar:
            for runs, outcome in enumerate(self._every_run(play), start=1):
                if runs == FIRST_RUNS or runs > most_runs:
                    bar.total = self._runs_needed(play, runs, most_runs)
                if outcome is not _Missed:
                    total = prod([step.total for step in self._path])
                    found[self._history, outcome, total] += prod([step.ways for step in self._path])
                bar.update()
        common = lcm(*{total for _, _, total in found})
        ends: dict[Situation, Counter[Any]] = defaultdict(Counter)
        for (history, outcome, total), ways in found.items():
            ends[history][_exact(outcome)] += ways * (common // total)
        return ends

    def _every_run(self, play: Play) -> Iterator[Any]:
        """The outcome at the end of each path, in the order in which an odometer turns."""
        path, runs = self._path, 0
        while path or not runs:
            outcome = self._outcome(play)
            runs += 1
            checks = 64 // runs or runs % 32 == 0  # many at first, then one now and again
            again = (self._outcome(play) for _ in range(checks))
            if self._steps < len(path) or any(other != outcome for other in again):
                raise ValueError(TWO_RESULTS)
            yield outcome
            while path and path[-1].number + 1 == path[-1].hands:
                path.pop()
            if path:
                path[-1].go_to(path[-1].number + 1)

    def _runs_needed(self, play: Play, so_far: int, most_runs: int) -> int:
        """Knuth's estimate of a tree's size: the mean product of the branches on a random path."""
        probe = _Counted((self._pieces, self._copies), first=Random(0).randrange)
        sizes = 0
        for probes in range(1, PROBES + 1):
            probe._path.clear()
            probe._outcome(play)
            sizes += prod([step.hands for step in probe._path])
            if max(sizes // PROBES, so_far) > most_runs:
                raise ValueError(
                    f"this is too large to count: about {readable(max(sizes // probes, so_far))} "
                    f"runs, and most_runs is {most_runs:,}. Merge pieces that play alike (ranks "
                    "for cards), use hand(n) for draw(n), or simulate, with a rule of your own in "
                    "place of any choose"
                )
        return sizes // PROBES

    def _hand(self, count: int) -> tuple[Any, ...]:
        return self._answer(self._new_hand, count)

    def _roll(self, die: Die) -> Any:
        return self._answer(self._new_roll, die)[0]

    def _choice(self, situation: Situation, options: tuple[Any, ...]) -> Any:
        return self._answer(self._new_choice, situation, options)[0]

    def _answer(self, new: Callable[..., _Step], *asked: Any) -> tuple[Any, ...]:
        """This step's answer from the path or, past its end, from a `new` step."""
        if self._steps > len(self._path):
            step = new(*asked)
            step.go_to(self._first(step.hands))
            self._path.append(step)
        step = self._path[self._steps - 1]
        if step.asked != asked:
            raise ValueError(TWO_RESULTS)
        return step.hand

    def _new_hand(self, count: int) -> _Step:
        earlier = [step for step in self._path if step.pieces is self._pieces]
        copies = earlier[-1].left() if earlier else self._copies
        return _Step((count,), (self._pieces, copies), count, comb(sum(copies), count))

    def _new_roll(self, die: Die) -> _Step:
        ways = die.ways if isinstance(die, Distribution) else Counter(_hashable("each face", die))
        return _Step((die,), (tuple(ways), tuple(ways.values())), 1, sum(ways.values()))

    def _new_choice(self, situation: Situation, options: tuple[Any, ...]) -> _Step:
        """Options that varied within one situation would tell the player something more."""
        if not options or len(set(_hashable("each option", options))) < len(options):
            raise ValueError(f"choose needs different options, one after another, not {options}")
        earlier = self.options.setdefault(_hashable("knowing", situation), options)
        if set(earlier) != set(options):
            raise ValueError(
                f"knowing={situation[-1]!r} has the options {earlier} in one round and {options} "
                "in another; add whatever decides them to knowing"
            )
        return _Step((situation, options), (options, (1,) * len(options)), 1, total=1)


def _best_choices(
    ends: dict[Situation, Counter[Any]], options: dict[Situation, tuple[Any, ...]]
) -> dict[Situation, Any]:
    """The choice in each situation that makes the mean outcome greatest, by backward induction.

    A choice may change how many rounds pass `given`, so the mean is a ratio of two sums. That calls
    for Dinkelbach's method: make the sum of `outcome - mean` greatest, and raise `mean` to what
    those choices give, until it rises no more.
    """
    if not all(isinstance(outcome, Real) for outcomes in ends.values() for outcome in outcomes):
        raise ValueError("choose seeks the greatest mean, so the function must return a number")
    sums = {
        history: sum(Fraction(x) * ways for x, ways in ends[history].items()) for history in ends
    }
    mean = Fraction(min(map(min, ends.values()))) - 1
    while True:
        ways = Counter({history: outcomes.total() for history, outcomes in ends.items()})
        excess = Counter({history: sums[history] - mean * ways[history] for history in ends})
        best = {}
        for situation in sorted(options, key=len, reverse=True):
            histories = [(*situation, option) for option in options[situation]]
            chosen = max(histories, key=lambda history: (excess[history], ways[history]))
            best[situation] = chosen[-1]
            excess[situation[:-1]] += excess[chosen]
            ways[situation[:-1]] += ways[chosen]
        if not excess[()]:
            return best
        mean += Fraction(excess[()], ways[()])


def _followed(best: dict[Situation, Any]) -> set[Situation]:
    """The histories in which every choice was the best."""
    followed: set[Situation] = {()}
    for situation in sorted(best, key=len):
        if situation[:-1] in followed:
            followed.add((*situation, best[situation]))
    return followed


def _pile(pieces: Any) -> Pile:
    if isinstance(pieces, str) or not isinstance(pieces, Iterable):
        raise ValueError(f"pieces must be a list, such as deck() or [1, 1, 2], not {pieces!r:.60}")
    listed = (
        pieces
        if isinstance(pieces, Mapping)
        else _hashable("each piece", tuple(unambiguous(pieces)))
    )
    copies = Counter(listed)
    kinds = _in_order(copies)
    counts = [whole(f"the copies of {kind!r}", copies[kind], 0, MOST_PIECES) for kind in kinds]
    return tuple(map(plain, kinds)), tuple(counts)


def _die(faces: Any) -> Die:
    """The faces in a form that cannot be edited, since a count compares them from run to run."""
    if isinstance(faces, Mapping):
        return faces if isinstance(faces, Distribution) else Distribution(faces)
    if (
        isinstance(faces, Iterable)
        and not isinstance(faces, str)
        and (listed := tuple(unambiguous(faces)))
    ):
        return listed
    return range(1, whole("faces, unless a list of some,", faces, 1, MOST_FACES) + 1)


def _in_order(things: Iterable[Any]) -> list[Any]:
    """Sorted if they can be, and otherwise as they came."""
    with suppress(TypeError):
        return sorted(things)
    return list(things)


def _hashable(name: str, thing: Any) -> Any:
    try:
        hash(thing)
    except TypeError as error:
        raise ValueError(f"{name} must be hashable, like a number or a tuple ({error})") from None
    return thing


@lru_cache(typed=True)
def _exact(outcome: Any) -> Any:
    """The short number that a float was meant to be. One such as √2 stays a float."""
    outcome = plain(outcome)
    if isinstance(outcome, float) and isfinite(outcome) and meant(outcome).denominator <= 10**9:
        return plain(meant(outcome))
    return outcome
