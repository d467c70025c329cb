"""Faces typed in any order, and each way in which the dice could be showing them."""

import re
from collections import Counter
from itertools import combinations

from cardlab.games.monopoly_express.dice import Dice, spoken, word

NUMBERS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
Showing = tuple[str, str]  # a die's face and, if it is on the board, its group
Reading = tuple[Showing, ...]  # for each die


def plural(face: str) -> str:
    """More than one of a `face`.

    >>> plural("dark_blue"), plural("utility")
    ('dark blues', 'utilities')
    """
    return re.sub(r"(?<=[^aeiou])y$", "ie", spoken(face)) + "s"


def _faces_in(dice: Dice, text: str, placed: bool) -> list[Showing]:
    """The faces in a list such as "two greens, dark blue and chance as red"."""
    faces = [*dice.groups, "chance", "blank"]
    names = {word(plural(face)): face for face in faces} | {face: face for face in faces}
    name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    counts = {said: n for n, number in enumerate(NUMBERS) for said in (number, str(n))} | {
        "both": 2
    }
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
        found += [(face, (group or face) if placed else "")] * count
        rest = rest[match.end() :]
    return found


def readings(dice: Dice, rolled: str, on_the_board: str = "") -> list[Reading]:
    """Each way to give the faces to the dice. Dice that are alike take theirs in sorted order."""
    showing = _faces_in(dice, rolled, placed=False) + _faces_in(dice, on_the_board, placed=True)
    if len(showing) != len(dice.property_dice):
        raise ValueError(
            f"there are {len(dice.property_dice)} property dice, "
            f"but those rolled and those on the board make {len(showing)}"
        )
    _refuse_too_many(dice, Counter(face for face, _ in showing))
    found: list[Reading] = [()]
    for die, kind in enumerate(dice.kinds):
        twins = [earlier for earlier in range(die) if dice.kinds[earlier] == kind]
        found = [
            (*begun, each)
            for begun in found
            for each in sorted(Counter(showing) - Counter(begun))
            if each[0] in dice.property_dice[die] and all(begun[twin] <= each for twin in twins)
        ]
    return found


def _refuse_too_many(dice: Dice, shown: Counter[str]) -> None:
    """Name faces that outnumber the dice that have them. By Hall's theorem, all else fits."""
    for some in (some for size in range(len(shown)) for some in combinations(shown, size + 1)):
        have = sum(1 for die in dice.property_dice if set(some) & set(die))
        if (given := sum(shown[face] for face in some)) > have:
            names = " or ".join(map(spoken, some))
            raise ValueError(f"{given} dice cannot show {names}: that is on only {have} of them")
