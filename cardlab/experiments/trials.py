"""What a round can ask of its trial, and the rules that it must keep.

A round is played in *stages*: its own function first, and then each that `then` names.

A *situation* is an information set: what a choice knows, after each earlier choice of its stage and
what that knew, as one flat tuple `(knew, chose, ..., knowing)`. A *history* is a situation and its
choice, or () before the first.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from math import isfinite
from numbers import Real
from typing import Any, NoReturn, TypeAlias

from cardlab._input.labels import must_be
from cardlab._input.numbers import meant, plain, whole, written
from cardlab.cards import Card, Hand
from cardlab.distributions import Distribution, unambiguous

MOST_PIECES, MOST_SIDES, MOST_DICE = 10**6, 10**4, 1000  # each is far beyond any table game
MOST_DENOMINATOR = 10**9  # of a float that is taken for a decimal, and not for a root or the like
TWO_RESULTS = (
    "the function did two different things with the same draws; take all chance from the trial, "
    "and keep nothing outside the function: pass it to trial.then, as numbers or tuples"
)
NOT_RETURNED = (
    "trial.then gives no outcome to work with, so write just `return trial.then(...)`. "
    "To add to the outcome, pass the sum so far to the next stage. If that sum has no limit, "
    "as a count of rolls has none, simulate the round"
)

Play: TypeAlias = Callable[..., Any]
Situation: TypeAlias = tuple[Any, ...]
History: TypeAlias = tuple[Any, ...]
Die: TypeAlias = Distribution | Sequence[Any]
Pile: TypeAlias = tuple[tuple[Any, ...], tuple[int, ...]]  # different pieces, and their copies


class Missed(BaseException):
    """A round failed `given`. This is no Exception, so that a reader's `except` lets it through."""


class _Then:
    """What `then` returns. Testing it fails, as adding to it does."""

    def __bool__(self, *other: object) -> NoReturn:
        raise TypeError("the next stage has not been played yet")

    __eq__ = __bool__


THEN = _Then()
_meant = lru_cache(meant)


class Trial(ABC):
    """One round in progress: the source of all its cards, dice and choices."""

    _most_steps: int
    _endless: str  # the advice for a round that takes more

    def __init__(self, pile: Pile) -> None:
        self._pieces, self._copies = pile
        self._kind = Hand if all(isinstance(piece, Card) for piece in self._pieces) else tuple
        self._steps, self._left, self._has_chosen = 0, 0, False
        self._weighted: dict[int, tuple[Any, dict[Any, Any], Distribution]] = {}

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

    def roll(self, faces: int | Iterable[Any] = 6, dice: int | None = None) -> Any:
        """One face of a die, or a tuple from so many `dice`, sorted as a `hand` is.

        `faces` is a number of sides, a list of equally likely faces, or a mapping from each face to
        its weight, such as {"win": 0.493, "lose": 0.507} or a Distribution.
        """
        self._step()
        if dice is None:
            return self._roll(self._die(faces), 1)[0]
        return self._roll(self._die(faces), whole("dice", dice, 0, MOST_DICE))

    def choose(self, *options: Any, knowing: Hashable) -> Any:
        """Whichever of the `options` gives the greatest expected outcome; of equals, the first.

        Give them one after another, or as one list, tuple or range. `knowing` is all that the
        player sees now, such as a card or a tuple of cards, or None. The choice may depend on that
        and, until a `then`, on earlier choices and what those knew. Every choice is made for the
        same player; write an opponent's play as a plain rule.
        """
        if len(options) == 1 and _is_several(options[0]):
            options = _listed("options", options[0])
        situation = (*self._history, knowing)
        self._step()
        choice = self._choice(situation, options)
        self._history: History = (*situation, choice)
        self._has_chosen = True
        return choice

    def given(self, condition: object) -> bool:
        """Leave this whole round out of the count, unless `condition` is true."""
        if not isinstance(condition, bool) and not isinstance(plain(condition), Real):
            wanted = "True or False, such as mine > 10 or all(...)"
            raise ValueError(f"trial.given takes {wanted}, not {condition!r:.60}")
        if self._has_chosen:
            raise ValueError(
                "trial.given after trial.choose would let the player aim at the condition. Put it "
                "before every choice, or put a rule of your own in place of choose"
            )
        if not condition:
            raise Missed
        return True

    def then(self, function: Play, *arguments: Any) -> Any:
        """Return this, and the round goes on as `function(trial, *arguments)`, with what is left.

        A count takes each different stage once, even if it comes round again. So define `function`
        outside the round, and pass it all that it needs, and no more, as numbers, text or tuples.
        """
        must_be("a stage", function, Callable, "a function, as in trial.then(function, arguments)")
        self._step()
        self._next: tuple[Play, tuple[Any, ...]] | None = function, arguments
        return THEN

    def _play(self, function: Play, arguments: tuple[Any, ...]) -> Any:
        """Play a stage, and return its outcome, `Missed`, or `THEN` if there is a `_next`."""
        self._next, self._history = None, ()
        try:
            outcome = function(self, *arguments)
        except Missed:
            return Missed
        except Exception as error:
            if self._next:
                raise ValueError(NOT_RETURNED) from error
            raise
        if (outcome is THEN) != bool(self._next):
            raise ValueError(NOT_RETURNED)
        if outcome is None:
            raise ValueError("the function returned None; return an outcome however a round ends")
        if not self._next and hashable("an outcome", outcome) != outcome:
            raise ValueError(f"the function returned {outcome!r}, which is not equal to itself")
        return outcome

    def _take(self, count: int) -> tuple[Any, ...]:
        if count > self._left:
            cause = f"a round drew more than the {sum(self._copies):,} pieces"
            raise ValueError(f"the deck is empty: {cause} that the experiment has")
        self._step()
        self._left -= count
        return self._hand(count)

    def _step(self) -> None:
        self._steps += 1
        if self._next:
            raise ValueError("the trial was used after trial.then")
        if self._steps > self._most_steps:
            raise ValueError(
                f"a round was still going after {self._most_steps:,} steps, so it may never end. "
                f"{self._endless}"
            )

    def _die(self, faces: Any) -> Die:
        """The faces in a form that cannot be edited, since a count compares them between runs."""
        if not _is_several(faces):
            return range(1, whole("faces, unless a list of some,", faces, 1, MOST_SIDES) + 1)
        if not isinstance(faces, Mapping):
            return _listed("faces", faces)
        if isinstance(faces, Distribution):
            return faces
        kept = self._weighted.get(len(faces))  # the last of each size, as reading one is slow
        if not kept or kept[1] != faces or (kept[0] is not faces and repr(kept[1]) != repr(faces)):
            die = Distribution({face: _weight(weight) for face, weight in faces.items()})
            kept = self._weighted[len(faces)] = faces, dict(faces), die
        return kept[2]

    @abstractmethod
    def _hand(self, count: int) -> tuple[Any, ...]: ...

    @abstractmethod
    def _roll(self, die: Die, dice: int) -> tuple[Any, ...]: ...

    @abstractmethod
    def _choice(self, situation: Situation, options: tuple[Any, ...]) -> Any: ...


def pile_of(pieces: Any) -> Pile:
    """A list of pieces, or a mapping to their copies, as a pile."""
    if not _is_several(pieces):
        raise ValueError(f"pieces must be a list, such as deck() or [1, 1, 2], not {pieces!r:.60}")
    if not isinstance(pieces, Mapping):
        pieces = Counter(hashable("each piece", _listed("pieces", pieces, fewest=0)))
    kinds = in_order(pieces)
    copies = [whole(f"the copies of {kind!r}", pieces[kind], 0, MOST_PIECES) for kind in kinds]
    whole("the number of pieces", sum(copies), 0, MOST_PIECES)
    return tuple(map(plain, kinds)), tuple(copies)


def _is_several(things: object) -> bool:
    return hasattr(things, "__iter__") and not isinstance(things, str)


def _listed(name: str, things: Iterable[Any], fewest: int = 1) -> tuple[Any, ...]:
    """A set is sorted, since its order, and so what a seed gives, changes with each process."""
    things = in_order(things) if isinstance(things, set | frozenset) else things
    found = tuple(things if type(things) is list else islice(unambiguous(things), MOST_PIECES + 1))
    if not fewest <= len(found) <= MOST_PIECES:
        raise ValueError(f"give from {fewest} to {MOST_PIECES:,} {name}, not {things!r:.60}")
    return found


def in_order(things: Iterable[Any]) -> list[Any]:
    """Sorted if they can be, and otherwise as they came."""
    with suppress(TypeError, ValueError):
        return sorted(things)
    return list(things)


def hashable(name: str, thing: Any) -> Any:
    """The `thing`, which a count will use as a key."""
    try:
        hash(thing)
    except TypeError as error:
        raise ValueError(f"{name} must be hashable, like a number or a tuple ({error})") from None
    return thing


def exact(outcome: Any) -> Any:
    """The short number that a float was meant to be. One such as √2 stays a float."""
    outcome = plain(outcome)
    if not isinstance(outcome, float) or not isfinite(outcome):
        return outcome
    short = _meant(outcome)
    return plain(short) if short.denominator <= MOST_DENOMINATOR else outcome


def _weight(weight: Any) -> Any:
    """A decimal weight as a Fraction. However small it is, its face can come up."""
    is_decimal = isinstance(plain(weight), float) and isfinite(weight)
    return (_meant(plain(weight)) or written(weight)) if is_decimal else weight
