"""Ask a reader's `settle` about every meeting, and sort its answers into the lines of a table."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from cardlab._input.pays import read_pay
from cardlab.stakes.kinds import Kinds
from cardlab.stakes.meetings import Meeting

Settle: TypeAlias = Callable[[Any, Any, int], Any]
NO_CHOICE = ""
MOST_CHOICES = 50
RESULTS = {1: "win", 0: "tie", -1: "lose"}
UNPAID = {1: "ahead", -1: "beaten"}  # for a result that goes the other way from the money
ANY_RESULT = 2
LONGEST_LABEL = 50  # letters; a table with a longer one shows each kind's name in one language


class Case(NamedTuple):
    """A meeting, and what the player chose."""

    choice: str
    mine: int
    theirs: int
    result: int

    @property
    def meeting(self) -> Meeting:
        """The case without its choice."""
        return Meeting(self.mine, self.theirs, self.result)


class Term(NamedTuple):
    """A line of the pay table: some cases that pay alike."""

    outcome: str
    label: str
    cases: list[Case]


def ask(
    settle: Settle, kinds: Kinds, meetings: Iterable[Meeting], knows_kind: bool
) -> dict[Case, Fraction]:
    """The player's gain in every case. The choices may depend only on what the player knows."""
    gains: dict[Case, Fraction] = {}
    first_offers: dict[int, tuple[str, list[str]]] = {}
    for mine, theirs, result in meetings:
        arguments = kinds.names[mine], kinds.names[theirs], result
        call = f"settle{arguments!r}"
        try:
            answer = settle(*arguments)
        except Exception as error:
            raise ValueError(f"{call} failed: {type(error).__name__}: {error}") from error
        offered = _offered(call, answer, RESULTS[result])
        first_call, choices = first_offers.setdefault(mine * knows_kind, (call, list(offered)))
        if set(choices) != set(offered):
            unseen = "the banker's hand" if knows_kind else "all of either hand"
            raise ValueError(
                f"{first_call} offers {_listed(choices)}, but {call} offers {_listed(offered)}; "
                f"the player cannot see {unseen}, so the choices must be the same"
            )
        gains |= {Case(choice, mine, theirs, result): offered[choice] for choice in choices}
    return gains


def _offered(call: str, answer: Any, result: str) -> dict[str, Fraction]:
    if answer is None:
        raise ValueError(f"{call} returned nothing; give the gain when these hands {result}")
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


def terms(gains: dict[Case, Fraction], ways: Counter[Case], kinds: Kinds) -> list[Term]:
    """Few lines with plain names, such as "play: win with flush", the best paid first.

    A kind that best play never brings to a line is not named in it, but has a line of its own.
    """
    names, labels = list(map(str, kinds.names)), list(kinds.labels.values())
    english = [re.sub(r"(?<=[!-~]) \S*[^ -~]\S*$", "", label) for label in labels]
    english = [n if n.lower() == e.lower() else e for n, e in zip(names, english, strict=True)]
    lines = sorted(_lines(gains, ways), key=lambda line: -gains[line.cases[0]])

    def name(line: _Line, words: list[str]) -> str:
        mine, theirs = (side and kinds.in_words(side, words) for side in (line.mine, line.theirs))
        against = "against" if mine or line.verb else "banker has"
        parts = [line.verb, line.verb and mine and "with", mine, theirs and against, theirs]
        told = " ".join(part for part in parts if isinstance(part, str) and part)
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


def _lines(gains: dict[Case, Fraction], ways: Counter[Case]) -> Iterator[_Line]:
    for cases in _split(gains, lambda case: case.choice).values():
        if len({gains[case] for case in cases}) == 1:
            yield _Line(cases)
            continue
        columns = _split(cases, lambda case: case.theirs)
        idle = {kind: _ignores_result(column, gains) for kind, column in columns.items()}
        results = _split(cases, lambda case: ANY_RESULT if idle[case.theirs] else case.result)  # noqa: B023
        for result, some in sorted(results.items(), reverse=True):
            grid = {(case.mine, case.theirs): gains[case] for case in some}
            rivals = cases if result == ANY_RESULT else some
            for block in _blocks(grid):
                yield from _block_lines(result, some, rivals, block, gains, ways)


def _ignores_result(cases: list[Case], gains: dict[Case, Fraction]) -> bool:
    """Whether who wins is no part of the pay against one kind, as when a dealer fails to qualify."""
    cells = _split(cases, lambda case: case.mine).values()
    if any(len({gains[case] for case in cell}) > 1 for cell in cells):
        return False
    is_flat = len({gains[case] for case in cases}) == 1 < len({case.result for case in cases})
    return is_flat or any({1, -1} <= {case.result for case in cell} for cell in cells)


def _block_lines(
    result: int,
    cases: list[Case],
    rivals: list[Case],
    block: "_Block",
    gains: dict[Case, Fraction],
    ways: Counter[Case],
) -> Iterator[_Line]:
    """A block of `cases` as one or two lines, named so as to tell it from the `rivals`."""
    own = [case for case in cases if case.mine in block.mine and case.theirs in block.theirs]
    any_of_theirs = sum(case.mine in block.mine for case in rivals) == len(own)
    any_of_mine = sum(case.theirs in block.theirs for case in rivals) == len(own)
    if any_of_mine and any_of_theirs and len(own) < len(rivals):
        any_of_mine, any_of_theirs = result < 0, result >= 0  # either would do: name the winner
    verb = (UNPAID if result * gains[own[0]] < 0 else RESULTS).get(result, "")
    played = {case.mine for case in own if ways[case]}
    for part in _split(own, lambda case: any_of_mine or case.mine in played).values():
        mine = () if any_of_mine else {case.mine for case in part}
        yield _Line(part, verb, mine, () if any_of_theirs else {case.theirs for case in part})


def _split(cases: Iterable[Case], key: Callable[[Case], Any]) -> dict[Any, list[Case]]:
    parts = defaultdict(list)
    for case in cases:
        parts[key(case)].append(case)
    return parts


Grid: TypeAlias = dict[tuple[int, int], Fraction]  # gains by the player's kind and the banker's


class _Block(NamedTuple):
    """Kinds of mine and of theirs, all of whose meetings pay alike."""

    mine: set[int]
    theirs: set[int]


def _blocks(grid: Grid) -> Iterator[_Block]:
    """Cover a grid. Each of my kinds joins the first block that it can without spoiling it."""
    rows: dict[Fraction, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    met: dict[int, set[int]] = defaultdict(set)
    for (mine, other), gain in grid.items():
        rows[gain][mine].add(other)
        met[mine].add(other)
    for paid in rows.values():
        blocks: list[_Block] = []
        for mine, theirs in paid.items():
            for block in blocks:
                wider = block.theirs | theirs
                if all(wider & met[kind] == paid[kind] for kind in block.mine | {mine}):
                    block.mine.add(mine)
                    block.theirs.update(theirs)
                    break
            else:
                blocks.append(_Block({mine}, set(theirs)))
        yield from reversed(blocks)
