"""Ask a reader's `settle` about every meeting, and sort its answers into the lines of a table."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from cardlab._input.pays import read_pay
from cardlab.stakes.kinds import HandKinds
from cardlab.stakes.meetings import Meeting

Settle: TypeAlias = Callable[[Any, Any, int], Any]
NO_CHOICE = ""
MOST_CHOICES = 50  # each is priced for every hand that can be seen
RESULTS = {1: "win", 0: "tie", -1: "lose"}
UNPAID = {1: "ahead", -1: "beaten"}  # the money goes the other way
BUT = {"ahead": ", but the bet loses", "beaten": ", but still paid"}
ANY_RESULT = -2
LONGEST_LABEL = 50  # letters; a table with a longer one shows each kind's name in one language


class Case(NamedTuple):
    """A meeting, and what the player chose."""

    choice: str
    mine: int
    theirs: int
    result: int


Gains: TypeAlias = dict[Case, Fraction]


class Term(NamedTuple):
    """A line of the pay table: some cases that pay alike."""

    outcome: str
    label: str
    cases: list[Case]


def ask(settle: Settle, kinds: HandKinds, meetings: Iterable[Meeting], knows_kind: bool) -> Gains:
    """The player's gain in every case. The choices may depend only on what the player knows."""
    gains: Gains = {}
    first_offers: dict[int, tuple[str, list[str]]] = {}
    for mine, theirs, result in meetings:
        arguments = kinds.names[mine], kinds.names[theirs], result
        call = f"settle{arguments!r}"
        try:
            answer = settle(*arguments)
        except Exception as error:
            raise ValueError(f"{call} failed: {type(error).__name__}: {error}") from error
        offered = _offered(call, answer)
        first_call, choices = first_offers.setdefault(mine * knows_kind, (call, list(offered)))
        if set(choices) != set(offered):
            unseen = "the banker's hand" if knows_kind else "all of either hand"
            raise ValueError(
                f"{first_call} offers {_listed(choices)}, but {call} offers {_listed(offered)}; "
                f"the player cannot see {unseen}, so the choices must be the same"
            )
        gains |= {Case(choice, mine, theirs, result): offered[choice] for choice in choices}
    return gains


def _offered(call: str, answer: Any) -> dict[str, Fraction]:
    if not isinstance(answer, Mapping):
        return {NO_CHOICE: read_pay(f"the gain from {call}", answer)}
    names = [str(choice) for choice in answer]
    if not 0 < len(names) == len(set(names) - {NO_CHOICE}) <= MOST_CHOICES:
        raise ValueError(f"{call} must name 1 to {MOST_CHOICES} choices, not {answer!r:.60}")
    return {
        name: read_pay(f"the gain for {name!r} from {call}", gain)
        for name, gain in zip(names, answer.values(), strict=True)
    }


def _listed(choices: Iterable[str]) -> str:
    return " or ".join(repr(choice) for choice in sorted(choices) if choice) or "no choice"


def terms(gains: Gains, ways: Counter[Case], kinds: HandKinds) -> list[Term]:
    """Few lines with plain names, such as "play: win with flush", the best paid first.

    A kind that best play never brings to a line is not named in it, but has a line of its own.
    """
    names, labels = list(map(str, kinds.names)), list(kinds.labels.values())
    english = [re.sub(r"(?<=[!-~]) \S*[^ -~]\S*$", "", label) for label in labels]
    english = [n if n.lower() == e.lower() else e for n, e in zip(names, english, strict=True)]
    lines = sorted(
        _lines(gains, ways), key=lambda line: (-gains[line.cases[0]], -line.cases[0].result)
    )

    def name(line: _Line, words: list[str]) -> str:
        mine, theirs = (kinds.in_words(its, words) if its else "" for its in line[2:])
        if line.verb:
            against = "by" if line.verb == "beaten" else "against"
            parts = [line.verb, mine and f"with {mine}", theirs and f"{against} {theirs}"]
        else:
            parts = [mine, mine and theirs and "when", theirs and f"banker has {theirs}"]
        told = " ".join(filter(None, parts)) + BUT.get(line.verb, "")
        return ": ".join(filter(None, [line.cases[0].choice, told])) or "any deal"

    is_long = any(len(name(line, labels)) > LONGEST_LABEL for line in lines)
    shown = english if is_long else labels
    return [Term(name(line, names), name(line, shown), line.cases) for line in lines]


class _Line(NamedTuple):
    """A line's cases, and what decides its pay. What makes no difference is left empty."""

    cases: list[Case]
    verb: str = ""
    mine: Collection[int] = ()
    theirs: Collection[int] = ()


def _lines(gains: Gains, ways: Counter[Case]) -> Iterator[_Line]:
    """Sort the cases by choice, and then by result where that matters."""
    for cases in _split(gains, lambda case: case.choice).values():
        is_flat = len({gains[case] for case in cases}) == 1
        results = defaultdict(list)
        for column in _split(cases, lambda case: case.theirs).values():
            is_idle = is_flat or _ignores_result(column, gains)
            for case in column:
                results[ANY_RESULT if is_idle else case.result].append(case)
        for result, some in results.items():
            yield from _by_pay(result, some, cases if result == ANY_RESULT else some, gains, ways)


def _ignores_result(cases: list[Case], gains: Gains) -> bool:
    """Whether who wins is no part of the pay against one kind, as if it fails to qualify."""
    cells = _split(cases, lambda case: case.mine).values()
    if any(len({gains[case] for case in cell}) > 1 for cell in cells):
        return False
    is_flat = len({gains[case] for case in cases}) == 1 < len({case.result for case in cases})
    return is_flat or any({1, -1} <= {case.result for case in cell} for cell in cells)


def _by_pay(
    result: int, cases: list[Case], rivals: list[Case], gains: Gains, ways: Counter[Case]
) -> Iterator[_Line]:
    """Lines for the `cases` of one result, each naming just enough to tell it from the `rivals`."""
    mine, theirs = _split(rivals, lambda case: case.mine), Counter(case.theirs for case in rivals)
    for pay, paid in _split(cases, gains.__getitem__).items():
        verb = (UNPAID if result * pay < 0 else RESULTS).get(result, "")
        rows, against = _split(paid, lambda case: case.mine), {case.theirs for case in paid}
        by_mine = sum(len(mine[kind]) for kind in rows) == len(paid)
        if len(paid) == len(rivals):
            yield _Line(paid, verb)
        elif sum(theirs[kind] for kind in against) == len(paid) and (result < 0 or not by_mine):
            yield _Line(paid, verb, theirs=against)
        elif result == 0 and by_mine and len(rows) > max(3, len(mine) / 2):
            yield _Line(paid, "any other tie")
        else:
            yield from _by_my_kind(verb, rows, mine, ways)


def _by_my_kind(
    verb: str, rows: dict[int, list[Case]], rivals: dict[int, list[Case]], ways: Counter[Case]
) -> Iterator[_Line]:
    """Kinds of mine share a line if it has the same kinds of theirs, or leaves out the same."""
    has = {kind: frozenset(case.theirs for case in row) for kind, row in rows.items()}
    lacks = {kind: frozenset(case.theirs for case in rivals[kind]) - has[kind] for kind in rows}
    alike = min(lacks, has, key=lambda sets: len(set(sets.values())))
    keys = {kind: (alike[kind], any(ways[case] for case in row)) for kind, row in rows.items()}
    for kinds in _split(rows, keys.__getitem__).values():
        cases = [case for kind in kinds for case in rows[kind]]
        is_some = any(lacks[kind] for kind in kinds)
        yield _Line(cases, verb, kinds, {case.theirs for case in cases if is_some})


def _split(things: Iterable[Any], key: Callable[[Any], Any]) -> dict[Any, list[Any]]:
    parts = defaultdict(list)
    for thing in things:
        parts[key(thing)].append(thing)
    return parts
