"""Faces typed in any order, and each way in which the dice could be showing them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from cardlab.games.monopoly_express.dice import Dice, spoken, word

NUMBERS = ["no", "one", "two", "three", "four", "five", "six"]
NUMBERS += ["seven", "eight", "nine", "ten", "eleven", "twelve"]


class Showing(NamedTuple):
    """One die's face, and its group if it is on the board."""

    face: str
    group: str = ""

    @property
    def entry(self) -> str:
        """As `position` takes it."""
        if self.group == self.face:
            return f"[{self.face}]"
        return f"[{self.face} as {self.group}]" if self.group else self.face


Reading = tuple[Showing, ...]  # for each die


def plural(face: str) -> str:
    """
    >>> plural("dark_blue"), plural("utility")
    ('dark blues', 'utilities')
    """
    return re.sub(r"(?<=[^aeiou])y$", "ie", spoken(face)) + "s"


def faces_in(dice: Dice, text: str, placed: bool) -> list[Showing]:
    """The faces in a list such as "two greens, dark blue and chance as red"."""
    faces = [*dice.groups, "chance", "blank"]
    names = {word(plural(face)): face for face in faces} | {face: face for face in faces}
    name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    counts = {number: count for count, number in enumerate(NUMBERS)} | {"both": 2}
    counts |= {str(count): count for count in range(len(NUMBERS))}
    gap = r"(?:[_,;、+]|and_)*"
    item = re.compile(rf"{gap}(?:({'|'.join(counts)})_?)??({name})(?:_as_({name}))?(?![a-z]){gap}")
    rest, found = word(text), []
    while rest:
        if not (match := item.match(rest)):
            unread = spoken(re.split("[,;、]", rest.strip(",;、_"))[0])
            raise ValueError(
                f"cannot read {unread!r}; the faces are {', '.join(map(spoken, faces))}"
            )
        count, face, group = counts.get(match[1], 1), names[match[2]], names.get(match[3], "")
        if group and not placed:
            raise ValueError("a Chance that was just rolled has no group yet; write 'chance'")
        found += [Showing(face, (group or face) if placed else "")] * count
        rest = rest[match.end() :]
    return found


def readings(dice: Dice, rolled: str, on_the_board: str = "") -> list[Reading]:
    """Each way to give the faces to the dice. Dice that are alike are not told apart."""
    showing = faces_in(dice, rolled, placed=False) + faces_in(dice, on_the_board, placed=True)
    if len(showing) != len(dice.property_dice):
        raise ValueError(
            f"there are {len(dice.property_dice)} property dice, "
            f"but those rolled and those on the board make {len(showing)}"
        )
    alike = twins(dice)
    found = []
    for dealt in _dealt(dice, alike, Counter(showing)):
        found.append(tuple(dealt[die] for die in sorted(dealt)))
    if not found:
        raise ValueError(_why_not(dice, [each.face for each in showing]))
    return found


def twins(dice: Dice) -> list[list[int]]:
    """The dice's numbers, with those that have the same faces together."""
    alike: dict[tuple[str, ...], list[int]] = {}
    for number, die in enumerate(dice.property_dice, 1):
        alike.setdefault(tuple(sorted(die)), []).append(number)
    return list(alike.values())


def _dealt(
    dice: Dice, alike: Sequence[list[int]], left: Counter[Showing]
) -> Iterator[dict[int, Showing]]:
    if not alike:
        yield {}
        return
    numbers, *others = alike
    possible = sorted(s for s in left.elements() if s.face in dice.property_dice[numbers[0] - 1])
    for some in dict.fromkeys(combinations(possible, len(numbers))):
        for rest in _dealt(dice, others, left - Counter(some)):
            yield dict(zip(numbers, some, strict=True)) | rest


def _why_not(dice: Dice, faces: list[str]) -> str:
    """The fewest faces that are too many for the dice that have them; by Hall, some always are."""
    shown = Counter(faces)
    for size in range(1, len(shown) + 1):
        for some in combinations(shown, size):
            have = sum(1 for die in dice.property_dice if set(some) & set(die))
            if (given := sum(shown[face] for face in some)) > have:
                names = " or ".join(map(spoken, some))
                return f"{given} dice cannot show {names}: that is on only {have} of them"
    raise AssertionError(faces)
