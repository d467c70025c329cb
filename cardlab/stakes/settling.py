"""Ask a reader's `settle` about every meeting, and sort its answers into the lines of a table."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from cardlab._input.pays import read_pay
from cardlab.stakes.kinds import Kinds
from cardlab.stakes.meetings import Meeting

Settle: TypeAlias = Callable[[Any, Any, int], Any]
NO_CHOICE = ""
MOST_CHOICES = 50
RESULTS = {1: "win", 0: "tie", -1: "lose"}


class Case(NamedTuple):
    """A meeting, and what the player chose."""

    choice: str
    mine: int
    theirs: int
    result: int


class Term(NamedTuple):
    """A line of the pay table, before its ways are counted."""

    outcome: str
    label: str
    pay: Fraction
    cases: list[Case]


def ask(settle: Settle, kinds: Kinds, meetings: Iterable[Meeting]) -> dict[Case, Fraction]:
    """The player's gain in every case. A kind of hand must always have the same choices."""
    gains: dict[Case, Fraction] = {}
    first_offers: dict[int, tuple[str, set[str]]] = {}
    for mine, theirs, result in meetings:
        arguments = kinds.names[mine], kinds.names[theirs], result
        call = f"settle{arguments!r}"
        try:
            answer = settle(*arguments)
        except Exception as error:
            raise ValueError(f"{call} failed: {type(error).__name__}: {error}") from error
        offered = _offered(call, answer, RESULTS[result])
        first_call, choices = first_offers.setdefault(mine, (call, set(offered)))
        if choices != set(offered):
            raise ValueError(
                f"{first_call} offers {_listed(choices)}, but {call} offers {_listed(offered)}; "
                "the player cannot see the banker's hand, so the choices must be the same"
            )
        gains |= {Case(choice, mine, theirs, result): gain for choice, gain in offered.items()}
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


def terms(gains: dict[Case, Fraction], kinds: Kinds) -> list[Term]:
    """The fewest lines with plain names, such as "play: win with flush against pair"."""
    by_choice: dict[str, dict[Case, Fraction]] = defaultdict(dict)
    for case, gain in gains.items():
        by_choice[case.choice][case] = gain
    found = []
    for choice, cases in by_choice.items():
        if choice and len(pays := set(cases.values())) == 1:
            found.append(Term(choice, choice, pays.pop(), list(cases)))
            continue
        for result in RESULTS:
            grid = {(c.mine, c.theirs): gain for c, gain in cases.items() if c.result == result}
            found += [_term(choice, result, grid, block, kinds) for block in _blocks(grid)]
    return sorted(found, key=lambda term: -term.pay)


Grid: TypeAlias = dict[tuple[int, int], Fraction]  # gains by the player's kind and the banker's


class _Block(NamedTuple):
    """Kinds of mine and of theirs, all of whose meetings pay alike."""

    mine: set[int]
    theirs: set[int]

    def within(self, grid: Grid) -> set[tuple[int, int]]:
        return grid.keys() & product(self.mine, self.theirs)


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


def _term(choice: str, result: int, grid: Grid, block: _Block, kinds: Kinds) -> Term:
    """A block's line. Its name leaves out whichever side makes no difference."""
    cells, every = block.within(grid), set(range(len(kinds.names)))
    any_of_theirs = _Block(block.mine, every).within(grid) == cells
    any_of_mine = _Block(every, block.theirs).within(grid) == cells
    if any_of_mine and any_of_theirs and len(cells) < len(grid):
        any_of_mine, any_of_theirs = result < 0, result >= 0  # either would do: name the winner

    def name(labelled: bool) -> str:
        words = [f"{choice}: {RESULTS[result]}" if choice else RESULTS[result]]
        if not any_of_mine:
            words += ["with", kinds.in_words(block.mine, labelled)]
        if not any_of_theirs:
            words += ["against", kinds.in_words(block.theirs, labelled)]
        return " ".join(words)

    cases = [Case(choice, mine, theirs, result) for mine, theirs in sorted(cells)]
    return Term(name(labelled=False), name(labelled=True), grid[min(cells)], cases)
