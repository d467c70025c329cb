"""Jail and the hotel as a Markov chain, solved in exact fractions.

A *state* is a position with only its policemen and buildings. A *throw* is one roll of the jail
dice and the house die.
"""

import math
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from typing import Any

from cardlab._input.numbers import flag, whole
from cardlab.experiments.chains import solve
from cardlab.games.monopoly_express.dice import Dice
from cardlab.games.monopoly_express.positions import police_dice
from cardlab.games.monopoly_express.rules import Position, read_dice

WAYS = 6**4  # for three jail dice and the house die to land
Throws = Counter[tuple[Position, int]]  # the ways to each next state, with so many Gos


def state_of(dice: Dice, now: Position) -> Position:
    """The state of a position. Jail dice with the same faces are not told apart."""

    def faces(numbers: Iterable[int]) -> list[list[str]]:
        return sorted(sorted(dice.jail_dice[die - 1]) for die in numbers)

    sets = combinations((1, 2, 3), len(now.police))
    police = next(some for some in sets if faces(some) == faces(now.police))
    return Position(police=frozenset(police), houses=now.houses, hotel=now.hotel)


@lru_cache(64)
def chain(dice: Dice, house_die: bool) -> dict[Position, Throws]:
    """For each state outside jail, those with no buildings first, the throws that avoid jail."""
    rolls = Counter(product(*dice.jail_dice, dice.house_die if house_die else ["blank"] * 6))
    police = [frozenset(some) for count in range(3) for some in combinations((1, 2, 3), count)]
    states = [
        state_of(dice, Position((), some, min(built, dice.max_houses), built > dice.max_houses))
        for built, some in product(range(dice.max_houses + 2), police)
    ]
    throws: dict[Position, Throws] = {state: Counter() for state in states}
    for state, (faces, ways) in product(throws, rolls.items()):
        jail_roll = {die: faces[die - 1] for die in (1, 2, 3) if die not in state.police}
        after = read_dice(dice, state, jail_roll, house_face=faces[3])
        if not after.jailed:
            throws[state][state_of(dice, after), after.gos] += ways
    return throws


def _expected(rows: dict[Position, Counter[Any]], start: Position) -> Fraction:
    """The value of `start`, given the ways from each state to the next. None is worth 1, jail 0."""
    return Fraction(solve(rows, total=lambda state: WAYS, spend=lambda work: None)[start])


def _start(dice: Dice, police: int | Iterable[int], houses: int = 0) -> Position:
    houses = whole("houses", houses, 0, dice.max_houses)
    return state_of(dice, Position(police=police_dice(dice, police), houses=houses))


def jail_within(
    dice: Dice, rolls: int, police: int | Iterable[int] = 0, house_die: bool = False
) -> Fraction:
    """The exact chance of jail within so many `rolls`, for a player who never stops.

    `police` is how many policemen are on the board already, or a list of those jail dice.
    With `house_die`, that die is rolled too, and can take a policeman off.
    """
    throws = chain(dice, flag("house_die", house_die))
    rolls = whole("rolls", rolls, 0, 1000)
    free = Counter({_start(dice, police): 1})
    for _ in range(rolls):
        before, free = free, Counter()
        for state, ways in before.items():
            for (after, _), count in throws[state].items():
                free[Position(police=after.police)] += ways * count  # buildings do not matter
    return 1 - Fraction(free.total(), WAYS**rolls)


def rolls_to_jail(
    dice: Dice, police: int | Iterable[int] = 0, house_die: bool = False
) -> Fraction | float:
    """The exact mean number of rolls until jail, counting the last, for a player who never stops.

    It is infinite if a jail die has no policeman. The arguments are those of `jail_within`.
    """
    states, start = chain(dice, flag("house_die", house_die)), _start(dice, police)
    this_roll: Counter[Any] = Counter({None: WAYS})  # which counts however it lands
    rows = {
        state: this_roll + Counter(after for after, _ in throws.elements())
        for state, throws in states.items()
    }
    return _expected(rows, start) if dice.can_jail else math.inf


def hotel_chance(dice: Dice, police: int | Iterable[int] = 0, houses: int = 0) -> Fraction:
    """The exact chance of a hotel before jail, with the house die in play, if one never stops.

    `police` and `houses` are what is on the board already, as for `jail_within`.
    """
    rows = {
        state: Counter(None if after.hotel else after for after, _ in throws.elements())
        for state, throws in chain(dice, True).items()
    }
    return _expected(rows, _start(dice, police, houses))
