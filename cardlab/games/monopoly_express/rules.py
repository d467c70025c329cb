"""One turn, as it is played at the table. The solver shares no rule with this file."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from cardlab.checks import choice, flag, tidy, whole, wholes
from cardlab.games.monopoly_express.dice import Dice, word

MOST_ROLLS = 10_000
ENDLESS = f"a turn reached {MOST_ROLLS:,} rolls without jail; the policy must stop at some point"
Roll = Mapping[int, str]  # the face of each property die just rolled; dice are numbered from 1


class Position(NamedTuple):
    board: tuple[tuple[int, str, str], ...] = ()  # each placed die's number, face and group
    police: frozenset[int] = frozenset()  # the jail dice that show a policeman
    houses: int = 0
    hotel: bool = False
    gos: int = 0
    rolls: int = 0

    @property
    def jailed(self) -> bool:
        return len(self.police) == 3


START = Position()
# A policy answers a roll with the group for each die that it places, and whether to roll again.
Policy = Callable[[Position, Roll], tuple[Mapping[int, str], bool]]


def complete(dice: Dice, now: Position) -> list[str]:
    used = [group for _, _, group in now.board]
    return [name for name in dict.fromkeys(used) if used.count(name) == dice.groups[name].size]


def has_house_die(dice: Dice, now: Position) -> bool:
    return any(dice.groups[name].colour for name in complete(dice, now))


def score(dice: Dice, now: Position) -> int:
    """The chips that stopping would bank."""
    done, faces = complete(dice, now), [face for _, face, _ in now.board if face != "chance"]
    whole_groups = sum(dice.groups[name].complete for name in done)
    parts = [faces.count(name) * dice.groups[name].per_die for name in faces if name not in done]
    extras = now.gos * dice.go + now.houses * dice.house + now.hotel * dice.hotel
    return 0 if now.jailed else whole_groups + max(parts, default=0) + extras


def room(dice: Dice, now: Position, face: str) -> list[str]:
    """The groups that can take a die showing `face`."""
    used, wild = [g for _, _, g in now.board], [g for _, f, g in now.board if f == "chance"]
    fitting = [g for g in dice.groups if g == face or (face == "chance" and g not in wild)]
    return [name for name in fitting if used.count(name) < dice.groups[name].size]


def place(dice: Dice, now: Position, roll: Roll, chosen: Mapping[int, str]) -> Position:
    """The position after each chosen die goes to its group."""
    for die, group in chosen.items():
        if die not in roll:
            raise ValueError(f"die {die!r} was not rolled; choose from {list(roll)}")
        if group not in (free := room(dice, now, roll[die])):
            raise ValueError(f"die {die} ({roll[die]}) cannot go on {group!r}; it fits {free}")
        now = now._replace(board=(*now.board, (die, roll[die], group)))
    return now


def placings(dice: Dice, now: Position, roll: Roll) -> list[Position]:
    """Every position that a roll can lead to, starting with placing nothing."""
    found = [now]
    for die, face in roll.items():
        found += [place(dice, p, roll, {die: g}) for p in found for g in room(dice, p, face)]
    return found


def read_dice(dice: Dice, now: Position, jail_roll: Roll, house_face: str) -> Position:
    """The position after the jail dice and then the house die are read."""
    police = now.police | {die for die, face in jail_roll.items() if face == "police"}
    houses, hotel, gos = now.houses, now.hotel, now.gos + list(jail_roll.values()).count("go")
    if len(police) < 3:
        if house_face == "get_out_of_jail" and police:
            kept = {die: dice.jail_dice[die - 1] for die in police}
            police -= {min(kept, key=lambda d: (kept[d].count("police"), -kept[d].count("go")))}
        elif house_face == "house":
            houses = min(houses + 1, dice.max_houses)
        elif house_face == "broken_house" and not hotel:
            houses = max(houses - 1, 0)
        elif house_face == "hotel" and houses == dice.max_houses:
            hotel = True
    return Position(now.board, police, houses, hotel, gos, now.rolls + 1)


def turn(dice: Dice, policy: Policy, random: Random, now: Position = START) -> Position:
    """Play until the policy stops or goes to jail, and return the last position."""

    def throw(some: Sequence[Sequence[str]], kept: Iterable[int]) -> Roll:
        return {die: random.choice(faces) for die, faces in enumerate(some, 1) if die not in kept}

    for _ in range(MOST_ROLLS):
        house_face = random.choice(dice.house_die) if has_house_die(dice, now) else "blank"
        now = read_dice(dice, now, throw(dice.jail_dice, now.police), house_face)
        if now.jailed:
            return now
        roll = throw(dice.property_dice, [die for die, _, _ in now.board])
        match policy(now, roll):
            case Mapping() as chosen, again:
                now = place(dice, now, roll, chosen)
            case other:
                raise ValueError(f"a policy returns ({{die: group}}, roll again), not {other!r}")
        if not again:
            return now
    raise ValueError(ENDLESS)


def police_dice(dice: Dice, police: int | Iterable[int]) -> frozenset[int]:
    """The jail dice on the board, from their numbers or, if they are all alike, how many."""
    if isinstance(police, Iterable) and not isinstance(police, str):
        held = wholes("a jail die", listed, 1, 3) if (listed := list(police)) else []
        whole("the number of police", len(held), 0, 2)
        return frozenset(held)
    if whole("police", police, 0, 2) and len({tuple(sorted(die)) for die in dice.jail_dice}) > 1:
        raise ValueError("the jail dice differ, so list those on the board, as in police=[1, 3]")
    return frozenset(range(1, int(police) + 1))


def position(
    dice: Dice,
    faces: str | Sequence[str],
    police: int | Iterable[int] = 0,
    houses: int = 0,
    hotel: bool = False,
    gos: int = 0,
) -> tuple[Position, Roll]:
    """A position and a roll from each die's face in order, with placed dice in brackets.

    A placed Chance names its group: "[chance as red]". A dash is a die that is not yet rolled.
    """
    shown = re.split(r"[,;、\n]", tidy(faces).strip(",;")) if isinstance(faces, str) else faces
    if not isinstance(shown, Sequence) or len(shown) != len(dice.property_dice):
        raise ValueError(f"give {len(dice.property_dice)} faces between commas, not {faces!r}")
    houses, hotel = whole("houses", houses, 0, dice.max_houses), flag("hotel", hotel)
    now = Position((), police_dice(dice, police), houses, hotel, whole("gos", gos, 0, 1000))
    roll = {}
    for die, text in enumerate((tidy(str(text)) for text in shown), 1):
        if text != "-":
            face, _, group = word(text.strip("[]")).partition("_as_")
            face = choice(f"die {die}", face, dict.fromkeys(dice.property_dice[die - 1]))
            if text.startswith("[") and text.endswith("]"):
                now = place(dice, now, {die: face}, {die: group or face})
            elif group or text != text.strip("[]"):
                raise ValueError(f"die {die}: a placed die goes between brackets, not {text!r}")
            else:
                roll[die] = face
    if (houses and not has_house_die(dice, now)) or (hotel and houses < dice.max_houses):
        raise ValueError(f"houses need a colour group placed, and a hotel {dice.max_houses} houses")
    return now, roll
