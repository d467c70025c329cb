"""Positions as people type them."""

import re
from collections.abc import Iterable, Sequence

from cardlab._input.labels import tidy
from cardlab._input.numbers import flag, whole
from cardlab.games.monopoly_express.dice import Dice, face_names, spoken, word
from cardlab.games.monopoly_express.rules import Position, Roll, has_house_die, place

MOST_PLAYERS = 6  # the largest table at which the racer is measured


def police_dice(dice: Dice, police: int | Iterable[int], most: int = 2) -> frozenset[int]:
    """The jail dice on the board, from their numbers or, if they are all alike, how many."""
    if isinstance(police, Iterable) and not isinstance(police, str):
        held = frozenset(whole("a jail die", die, 1, 3) for die in police)
        whole("the number of police", len(held), 0, most)
        return held
    count = whole("police", police, 0, most)
    if count in (1, 2) and not jail_dice_alike(dice):
        raise ValueError("the jail dice differ, so list those on the board, as in police=[1, 3]")
    return frozenset(range(1, count + 1))


def jail_dice_alike(dice: Dice) -> bool:
    """Whether the three jail dice have the same faces."""
    return len({tuple(sorted(die)) for die in dice.jail_dice}) == 1


def scoreboard(target: int, scores: object) -> tuple[int, ...]:
    """The chips that each player has banked in a race that is not yet won."""
    several = isinstance(scores, Iterable) and not isinstance(scores, str)
    listed = list(scores) if several else [scores]  # type: ignore[call-overload]
    whole("the number of scores", len(listed), 1, MOST_PLAYERS)
    banked = tuple(whole("a score", chips, 0, 10**9) for chips in listed)
    if max(banked) >= target:
        raise ValueError(f"the race is over: {max(banked):,} chips reach {target:,}")
    return banked


def position(
    dice: Dice,
    faces: str | Sequence[str],
    police: int | Iterable[int] = 0,
    houses: int = 0,
    hotel: bool = False,
    gos: int = 0,
    scores: int | Iterable[int] = (0,),
) -> tuple[Position, Roll]:
    """A position and a roll from each die's face in order, with placed dice in brackets.

    A placed Chance names its group: "[chance as red]". A dash is a die that is not yet rolled.
    `police` is a count, or a list of jail dice. `houses`, `hotel` and `gos` are this turn's so far,
    and `scores` are the chips banked: mine, then the others' in order of play.
    """
    shown = re.split(r"[,;、\n]", tidy(faces).strip(",;")) if isinstance(faces, str) else faces
    if not isinstance(shown, Sequence) or len(shown) != len(dice.property_dice):
        raise ValueError(f"give {len(dice.property_dice)} faces between commas, not {faces!r}")
    now = Position(
        police=police_dice(dice, police, most=3),
        houses=whole("houses", houses, 0, dice.max_houses),
        hotel=flag("hotel", hotel),
        gos=whole("gos", gos, 0, 1000),
        scores=scoreboard(dice.target, scores),
    )
    roll = {}
    for die, entry in enumerate(shown, 1):
        text = tidy(str(entry))
        if text == "-":
            continue
        face, _, group = word(text.strip("[]")).partition("_as_")
        if face not in dice.property_dice[die - 1]:
            known = ", ".join(map(spoken, dict.fromkeys(dice.property_dice[die - 1])))
            raise ValueError(f"die {die} has no face {spoken(face)!r}; its faces are {known}")
        if text.startswith("[") and text.endswith("]"):
            if face == "chance" and not group:
                raise ValueError("say which group the Chance is in, as in 'chance as red'")
            now = place(dice, now, {die: face}, {die: group or face})
        elif group or text != text.strip("[]"):
            raise ValueError(f"die {die}: a placed die goes between brackets, not {text!r}")
        else:
            roll[die] = face_names(*dice.groups)[face]
    if now.houses and not has_house_die(dice, now):
        raise ValueError("houses need a colour group that is complete on the board")
    if now.hotel and now.houses < dice.max_houses:
        raise ValueError(f"a hotel needs {dice.max_houses} houses")
    return now, roll
