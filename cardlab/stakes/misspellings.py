"""Catch a misspelt name in `settle`, where `bonus.get(mine, 0)` would silently pay nothing.

A suspect is a word that `settle` can see and that is nearly a kind's name. It is guilty if `settle`
treats it specially, and treats that kind just as it would a word it has never heard of.
"""

import inspect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from functools import partial
from itertools import islice, product
from types import CodeType, FunctionType

from cardlab.stakes.kinds import Kinds
from cardlab.stakes.names import bare, spellings
from cardlab.stakes.settling import RESULTS, Settle

UNHEARD_OF = "\N{REPLACEMENT CHARACTER}"
SEATS = ("player", "banker")
LIKENESS = 0.75
DEEPEST, LONGEST = 5, 500  # of the functions and collections that are searched


def refuse_misspellings(settle: Settle, kinds: Kinds) -> None:
    spelt = spellings(kinds.labels)
    for word in sorted(set(_words(settle, DEEPEST)) - set(kinds.names)):
        likeness = {each: SequenceMatcher(None, bare(word), each).ratio() for each in spelt}
        if (closest := max(likeness.values())) < LIKENESS:
            continue
        meant = [spelt[each] for each in spelt if likeness[each] == closest]
        if any(_is_mistaken(settle, word, meant, kinds, seat) for seat in SEATS):
            raise ValueError(
                f"settle looks for {word!r}, which is not a kind of hand in this game; "
                f"did you mean {meant[0]!r}?"
            )


def _is_mistaken(settle: Settle, word: str, meant: list[object], kinds: Kinds, seat: str) -> bool:
    def treatment(name: object) -> list[str]:
        answers = []
        for other, result in product(kinds.names, RESULTS):
            mine, theirs = (name, other) if seat == "player" else (other, name)
            try:
                answers.append(repr(settle(mine, theirs, result)))
            except Exception:
                answers.append("it fails")
        return answers

    unknown = treatment(UNHEARD_OF)
    return treatment(word) != unknown and all(treatment(name) == unknown for name in meant)


def _words(thing: object, depth: int) -> Iterator[str]:
    """The text in a function's code, and in the variables and functions that it names."""
    if isinstance(thing, str):
        yield thing
    elif depth:
        for part in islice(_parts(thing), LONGEST):
            yield from _words(part, depth - 1)


def _parts(thing: object) -> Iterator[object]:
    if isinstance(thing, FunctionType):
        yield from (thing.__code__, thing.__defaults__, thing.__kwdefaults__)
        with suppress(ValueError):  # a variable that is not set yet
            named = inspect.getclosurevars(thing)
            yield from (*named.nonlocals.values(), *named.globals.values())
    elif isinstance(thing, CodeType):
        yield from thing.co_consts
    elif isinstance(thing, partial):
        yield from (thing.func, thing.args, thing.keywords)
    elif isinstance(thing, Mapping):
        yield from (part for pair in thing.items() for part in pair)
    elif isinstance(thing, tuple | list | set | frozenset):
        yield from thing
