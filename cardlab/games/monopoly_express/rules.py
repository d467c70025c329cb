"""One turn, as it is played at the table. The solver has its own placing and scoring."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from cardlab._input.numbers import fresh_seed
from cardlab.games.monopoly_express.dice import Dice, face_names, spoken, word

MOST_ROLLS = 10_000  # reached only by a policy that never stops, on dice that never jail
ENDLESS = f"a turn reached {MOST_ROLLS:,} rolls without jail; the policy must stop at some point"
Roll = Mapping[int, str]  # the face of each property die just rolled; dice are numbered from 1


class Placed(NamedTuple):
    """A die on the board: its number, the face that it shows, and the group that it is on."""

    die: int
    face: str
    group: str


class Position(NamedTuple):
    """A turn so far: the `board`, `police`, `houses`, `hotel`, `gos`, `rolls` and `scores`."""

    board: tuple[Placed, ...] = ()
    police: frozenset[int] = frozenset()  # the jail dice that show a policeman
    houses: int = 0
    hotel: bool = False
    gos: int = 0
    rolls: int = 0
    scores: tuple[int, ...] = (0,)  # chips banked: mine, then the others' in order of play
    seed: int | None = None  # of the turn that led here

    @property
    def jailed(self) -> bool:
        """Whether the third policeman has come."""
        return len(self.police) == 3


START = Position()
# A policy answers a roll with the group for each die that it places, and whether to roll again.
Policy = Callable[[Position, Roll], tuple[Mapping[int, str], bool]]


def complete(dice: Dice, now: Position) -> list[str]:
    """The groups that are complete in the position `now`."""
    used = [str(group) for _, _, group in now.board]  # plain text compares faster than a Name
    return [name for name in dict.fromkeys(used) if used.count(name) == dice.groups[name].size]


def has_house_die(dice: Dice, now: Position) -> bool:
    """Whether the house die is in play in the position `now`: a colour group is complete."""
    return any(dice.groups[name].colour for name in complete(dice, now))


def score(dice: Dice, now: Position) -> int:
    """The chips that stopping would bank in the position `now`; 0 in jail."""
    if now.jailed:
        return 0
    done = complete(dice, now)
    loose = [str(face) for _, face, group in now.board if str(group) not in done]
    whole_groups = sum(dice.groups[name].complete for name in done)
    parts = [loose.count(name) * dice.groups[name].per_die for name in set(loose) - {"chance"}]
    buildings = now.houses * dice.house + (dice.hotel if now.hotel else 0)
    return whole_groups + max(parts, default=0) + buildings + now.gos * dice.go


def _objection(dice: Dice, now: Position, face: str, group: str) -> str:
    """Why a die showing `face` cannot go on a group; nothing if it can."""
    if group not in dice.groups:
        return "there is no such group"
    if face not in (group, "chance"):
        return "only Chance is wild"
    there = [shown for _, shown, name in now.board if name == group]
    if len(there) == dice.groups[group].size:
        return "that group is complete"
    if face == "chance" and "chance" in there:
        return "that group already has a Chance"
    return ""


def place(dice: Dice, now: Position, roll: Roll, chosen: Mapping[int, str]) -> Position:
    """The position that follows `now` when some dice of a `roll` are placed.

    `chosen` maps each such die's number to its group. An illegal placing raises ValueError.
    """
    names = face_names(*dice.groups)
    for die, group in chosen.items():
        if die not in roll:
            raise ValueError(f"die {die!r} was not rolled; choose from {list(roll)}")
        if objection := _objection(dice, now, roll[die], word(group)):
            face, name = spoken(roll[die]), spoken(str(group))
            raise ValueError(f"a die showing {face} cannot go on {name}: {objection}")
        now = now._replace(board=(*now.board, Placed(die, names[roll[die]], names[word(group)])))
    return now


def placings(dice: Dice, now: Position, roll: Roll) -> list[Position]:
    """Every position that a `roll` can lead to from `now`, starting with placing nothing."""
    found = [now]
    for die, face in roll.items():
        found += [
            before._replace(board=(*before.board, Placed(die, face, group)))
            for before in found
            for group in (face_names(*dice.groups).values() if face == "chance" else [face])
            if not _objection(dice, before, face, group)
        ]
    return found


def read_dice(dice: Dice, now: Position, jail_roll: Roll, house_face: str) -> Position:
    """The position after the jail dice and then the house die are read."""
    police = now.police | {die for die, face in jail_roll.items() if face == "police"}
    gos = now.gos + list(jail_roll.values()).count("go")
    now = now._replace(police=police, gos=gos, rolls=now.rolls + 1)
    if now.jailed:
        return now
    if house_face == "get_out_of_jail" and police:
        kept = {die: dice.jail_dice[die - 1] for die in police}
        mildest = min(kept, key=lambda die: (kept[die].count("police"), -kept[die].count("go")))
        return now._replace(police=police - {mildest})
    if house_face == "house":
        return now._replace(houses=min(now.houses + 1, dice.max_houses))
    if house_face == "broken_house" and not now.hotel:
        return now._replace(houses=max(now.houses - 1, 0))
    if house_face == "hotel" and now.houses == dice.max_houses:
        return now._replace(hotel=True)
    return now


def turn(
    dice: Dice,
    policy: Policy,
    random: Random | None = None,
    now: Position = START,
    *,
    seed: int | None = None,
) -> Position:
    """Roll on from `now` until the `policy` stops or goes to jail, and return the last position.

    The turn is a fresh one unless given a `random` generator or a `seed`. The position's own `seed`
    repeats it.
    """
    if random is None:
        seed = fresh_seed(seed)
        random = Random(seed)
    elif seed is not None or not hasattr(random, "choice"):
        raise ValueError("give a turn either a random.Random or a seed, as in seed=1")
    now = now._replace(seed=seed)
    for _ in range(MOST_ROLLS):
        house_face = random.choice(dice.house_die) if has_house_die(dice, now) else "blank"
        now = read_dice(dice, now, _throw(dice.jail_dice, now.police, random), house_face)
        if now.jailed:
            return now
        roll = _throw(dice.property_dice, [die for die, _, _ in now.board], random)
        match policy(now, {die: face_names(*dice.groups)[face] for die, face in roll.items()}):
            case Mapping() as chosen, again:
                now = place(dice, now, roll, chosen)
            case other:
                raise ValueError(f"a policy returns ({{die: group}}, roll again), not {other!r}")
        if not again:
            return now
    raise ValueError(ENDLESS)


def _throw(some: Sequence[Sequence[str]], kept: Iterable[int], random: Random) -> Roll:
    return {die: random.choice(faces) for die, faces in enumerate(some, 1) if die not in kept}
