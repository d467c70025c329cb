"""The kinds of hand that a bet tells apart: a game's categories, or any grouping of its ranks."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Any

from cardlab._engine.answers import answers
from cardlab._input.labels import named
from cardlab._input.names import Categories
from cardlab._input.pays import read_pays
from cardlab.showdown import Game, Rank

MOST_KINDS = 200  # since `settle` is asked about every two, up to three times
A_KIND = "a kind of hand in this game"
COUNTING = re.compile(r"\b(\d+|[JQKA]|zero|one|two|three|four|five|six|seven|eight|nine|ten)\b")


@dataclass(frozen=True, eq=False)
class HandKinds:
    """The name and label of each kind, and the number of each strength's kind."""

    names: Categories  # by number, in the order of each one's weakest hand
    of_strength: tuple[int, ...]

    @property
    def labels(self) -> dict[Any, str]:
        """Each kind's label, by name."""
        return self.names.labels

    @classmethod
    def of(
        cls, game: Game, kinds: Callable[[Rank], Any] | None, labels: Mapping[Any, str] | None
    ) -> "HandKinds":
        """A game's categories, or the names that `kinds` gives its ranks."""
        if kinds is None:
            names, numbers = list(game.categories), game.table.categories
        else:
            failure = "kinds failed on the rank {!r}: {}".format
            names, numbers = answers(kinds, game.ranks, _check, failure)
        if len(names) > MOST_KINDS:
            raise ValueError(
                f"{len(names):,} kinds of hand is over the limit of {MOST_KINDS}; "
                "give kinds= a function of a rank that tells fewer apart"
            )
        known = {**game.labels, **labels} if isinstance(labels, Mapping) else labels
        return cls(Categories.of(names, known or game.labels), tuple(numbers.tolist()))

    def in_words(self, numbers: Collection[int], words: Sequence[str]) -> str:
        """Some kinds as a list, given the `words` for all of them.

        Three or more in a row become a range only if their names differ by a mere number, as in
        "niu 1 to niu 6". Any other range would hide which kinds are in it.
        """
        families = [COUNTING.sub("#", str(name)) for name in self.names]
        parts = []
        for (is_in, _), run in groupby(range(len(words)), lambda n: (n in numbers, families[n])):
            names = [words[number] for number in run] if is_in else []
            parts += [f"{names[0]} to {names[-1]}"] if len(names) > 2 else names
        return " or ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


class PayTable(Mapping[Any, Fraction]):
    """Exact pays by kind of hand, under any of its names. A misspelt kind is an error.

    A kind that was left out is not `in` the table, and `[]` gives 0 for it.
    """

    _pays: Mapping[Any, Fraction] = {}

    def __init__(self, pays: Mapping[Any, Any], labels: Mapping[Any, str]) -> None:
        self._pays, self._labels = read_pays(pays, labels, A_KIND), labels

    def get(self, kind: Any, default: Any = None) -> Any:
        """The pay for a `kind`, or the `default` if it was left out."""
        name = kind if kind in self._labels else named(kind, self._labels, A_KIND)
        return self._pays.get(name, default)

    def __getitem__(self, kind: Any) -> Fraction:
        return Fraction(self.get(kind, 0))

    def __contains__(self, kind: object) -> bool:
        return self.get(kind) is not None

    def __iter__(self) -> Iterator[Any]:
        return iter(self._pays)

    def __len__(self) -> int:
        return len(self._pays)

    def __repr__(self) -> str:
        return repr(self._pays)

    def __setitem__(self, kind: Any, pay: Fraction) -> None:
        """Only a pickle of 0.3.0 may do this: it sets the pays one by one, and then the labels."""
        if hasattr(self, "_labels"):
            again = f"game.pay_table({{...}}) with the pay that you want for {kind!r}"
            raise TypeError(f"a pay table cannot be edited; make another by {again}")
        self._pays = {**self._pays, kind: pay}


def _check(name: object) -> None:
    if name is None:
        raise TypeError("it returned no name")
