"""Names that we hand out, and that readers compare with what they type.

With plain strings, `category == "trail"` is False on every hand, and the count that follows is an
exact 0. A `Name` reads the other side as any typed name is read, and refuses what names nothing.
It hashes as its plain text, so a set or a dict finds it by that spelling alone.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial, partialmethod
from numbers import Integral
from operator import ge, gt, le, lt
from typing import Any

from cardlab._input.labels import covered, several


@contextmanager
def comparing() -> Iterator[None]:
    """Tell a reader whose text is refused how to ask about text of their own, such as "fold"."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{error}. To compare other text, write str(...) == ...") from None


class Name(str):
    """A string that equals any spelling of itself. `read` gives the names that a text stands for.

    >>> sides = names({"banker": "Banker 莊", "tie": "Tie 和"}, "a winner")
    >>> sides["banker"] == "庄", sides["banker"] in ("Tie", "和")
    (True, False)
    >>> sides["banker"] != "bnaker"  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ValueError: 'bnaker' is not a winner; did you mean 'banker'? ...
    """

    __slots__ = ("_answers", "_read", "_text")
    __hash__ = str.__hash__
    __ne__ = object.__ne__  # the opposite of `==`

    def __new__(cls, text: str, *_: Any) -> "Name":
        return super().__new__(cls, text)

    def __init__(self, text: str, read: Callable[[Any], Collection[Any]]) -> None:
        self._text, self._read = text, read
        self._answers: dict[Any, bool] = {}  # to each text, as a `rank` asks millions of times

    def __eq__(self, other: Any) -> bool:
        if type(other) is str and other in self._answers:
            return self._answers[other]
        if isinstance(other, Name):
            return self._text == other._text
        if not isinstance(other, str | Integral):
            return NotImplemented
        with comparing():
            return self._answers.setdefault(other, self._text in self._read(other))


def names(labels: Mapping[str, str], what: str) -> dict[str, Name]:
    """A `Name` for each key of `labels`. Text that stands for none of them is not `what`."""
    return {text: Name(text, partial(several, labels=labels, what=what)) for text in labels}


class Category(Name):
    """The name of a kind of hand. Two of one game compare by strength, and not by the alphabet."""

    def __init__(self, text: str, labels: Mapping[Any, str]) -> None:
        super().__init__(text, partial(several, labels=labels, what="a kind of hand in this game"))
        self._places = {name: place for place, name in enumerate(labels)}

    def _compared(self, order: Callable[[int, int], bool], other: Any) -> bool:
        # Plain text is refused, since pandas would merge its alphabetical order with ours.
        if not (isinstance(other, Category) and other in self._places):
            raise TypeError(
                f"cannot put the category {self!r} in order with {other!r}; for the stronger, "
                "compare their places, game.categories.index(name), and for the alphabet, str(name)"
            )
        return order(self._places[self], self._places[other])

    __lt__, __le__ = partialmethod(_compared, lt), partialmethod(_compared, le)
    __gt__, __ge__ = partialmethod(_compared, gt), partialmethod(_compared, ge)


class Categories(tuple[Any, ...]):
    """A `Category` for each of some names, weakest first. `in` asks, and never refuses."""

    labels: dict[Any, str]  # by plain name

    @classmethod
    def of(cls, names: Iterable[Any], labels: Mapping[Any, str] | None) -> "Categories":
        """A name with no label is its own. One that is not text stays as it is."""
        if not isinstance(labels := labels or {}, Mapping):
            raise ValueError(f"labels must map each name to its label, not {labels!r:.60}")
        keys = [str(name) if isinstance(name, Name) else name for name in names]
        plain = {key: str(labels.get(key, key)) for key in keys}
        made = cls(Category(name, plain) if type(name) is str else name for name in plain)
        made.labels = plain
        return made

    def __contains__(self, typed: object) -> bool:
        return bool(covered(typed, self.labels))
