"""Jail and the hotel as Markov chains, solved in exact fractions."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple

from cardlab._input.numbers import flag, whole
from cardlab.distributions import Distribution
from cardlab.games.monopoly_express.dice import Dice, per_dice
from cardlab.games.monopoly_express.positions import police_dice

WAYS = 6**4  # for three jail dice and the house die to land


class JailDie(NamedTuple):
    """How many faces of each sort it has. The mildest die sorts first."""

    police: int
    blank: int
    go: int

    @property
    def faces(self) -> list[str]:
        return ["police"] * self.police + ["blank"] * self.blank + ["go"] * self.go


class State(NamedTuple):
    """What the jail dice and the house die have done so far, Gos aside."""

    buildings: int  # one past the last house is the hotel
    police: tuple[JailDie, ...]  # on the board, the mildest first


class Throw(NamedTuple):
    """The result of rolling those dice once."""

    state: State | None  # None is jail
    gos: int


def held(dice: Dice, numbers: Iterable[int]) -> tuple[JailDie, ...]:
    """The jail dice with these numbers, the mildest first."""
    some = (dice.jail_dice[number - 1] for number in numbers)
    return tuple(sorted(JailDie(*map(die.count, JailDie._fields)) for die in some))


def states(dice: Dice) -> list[State]:
    """Every state outside jail, starting with those that have no buildings."""
    three = held(dice, (1, 2, 3))
    police = dict.fromkeys(some for count in range(3) for some in combinations(three, count))
    return [State(built, some) for built in range(dice.max_houses + 2) for some in police]


@per_dice(64)
def chain(dice: Dice, house_die: bool) -> dict[State, Distribution]:
    """From each state, the Throws that the `WAYS` give."""
    house_faces = dice.house_die if house_die else ("blank",) * 6
    return {state: Distribution(_throws(dice, state, house_faces)) for state in states(dice)}


def _throws(dice: Dice, state: State, house_faces: Iterable[str]) -> Iterator[Throw]:
    free = Counter(held(dice, (1, 2, 3))) - Counter(state.police)
    all_three = [*state.police, *free.elements()]
    kept_faces = [["police"] * 6] * len(state.police)
    for faces in product(*kept_faces, *(die.faces for die in free.elements())):
        police = sorted(die for die, face in zip(all_three, faces, strict=True) if face == "police")
        for house_face in house_faces:
            if len(police) == 3:
                yield Throw(None, 0)
            else:
                after = _with_house_die(dice, State(state.buildings, tuple(police)), house_face)
                yield Throw(after, faces.count("go"))


def _with_house_die(dice: Dice, state: State, face: str) -> State:
    built, most = state.buildings, dice.max_houses
    if (face == "house" and built < most) or (face == "hotel" and built == most):
        return State(built + 1, state.police)
    if face == "broken_house" and 0 < built <= most:
        return State(built - 1, state.police)
    if face == "get_out_of_jail":
        return State(built, state.police[1:])
    return state


@dataclass
class Equation:
    """A state's unknown is `gain`, plus each next state's unknown times its chance."""

    gain: Fraction
    chances: dict[State, Fraction]


def _equations(dice: Dice, house_die: bool, gain: int) -> dict[State, Equation]:
    equations = {}
    for state, throws in chain(dice, house_die).items():
        ways = throws.map(lambda throw: throw.state)
        chances = {after: Fraction(ways[after], WAYS) for after in ways if after is not None}
        equations[state] = Equation(Fraction(gain), chances)
    return equations


def _solved(equations: dict[State, Equation], start: State) -> Fraction:
    """The unknown of `start`, by taking one state at a time out of every equation."""
    for state, own in equations.items():
        leaves = 1 - own.chances.pop(state, 0)
        if leaves:  # a state that is never left has nothing to gain
            own.gain /= leaves
            own.chances = {after: chance / leaves for after, chance in own.chances.items()}
        for other in equations.values():
            if share := other.chances.pop(state, 0):
                other.gain += share * own.gain
                for after, chance in own.chances.items():
                    other.chances[after] = other.chances.get(after, 0) + share * chance
    return equations[start].gain


def _start(dice: Dice, police: int | Iterable[int], houses: int = 0) -> State:
    return State(whole("houses", houses, 0, dice.max_houses), held(dice, police_dice(dice, police)))


def jail_within(
    dice: Dice, rolls: int, police: int | Iterable[int] = 0, house_die: bool = False
) -> Fraction:
    """The chance of jail within so many rolls, for a player who never stops."""
    throws = chain(dice, flag("house_die", house_die))
    rolls = whole("rolls", rolls, 0, 1000)
    free = Counter({_start(dice, police): 1})
    for _ in range(rolls):
        before, free = free, Counter()
        for state, ways in before.items():
            for throw, count in throws[state].items():
                if throw.state is not None:
                    free[State(0, throw.state.police)] += ways * count  # buildings do not matter
    return 1 - Fraction(free.total(), WAYS**rolls)


def rolls_to_jail(
    dice: Dice, police: int | Iterable[int] = 0, house_die: bool = False
) -> Fraction | float:
    """The mean number of rolls, counting the last; infinite if a jail die has no policeman."""
    start = _start(dice, police)
    equations = _equations(dice, flag("house_die", house_die), gain=1)
    return _solved(equations, start) if dice.can_jail else math.inf


def hotel_chance(dice: Dice, police: int | Iterable[int] = 0, houses: int = 0) -> Fraction:
    """The chance of a hotel before jail, with the house die in play, if one never stops."""
    equations = _equations(dice, house_die=True, gain=0)
    for state in equations:
        if state.buildings > dice.max_houses:
            equations[state] = Equation(Fraction(1), {})
    return _solved(equations, _start(dice, police, houses))
