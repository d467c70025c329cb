"""Jail and the hotel as Markov chains, solved in exact fractions."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product

from cardlab.checks import flag, whole
from cardlab.games.monopoly_express.dice import Dice
from cardlab.games.monopoly_express.rules import police_dice

WAYS = 6**4  # for three jail dice and the house die to fall
Held = tuple[tuple[int, int], ...]  # jail dice as (police faces, -Go faces), the mildest first
State = tuple[int, Held]  # buildings, where one past the last house is the hotel; and policemen
Row = dict[State | None, Fraction]  # the chance of each next state, and under None a gain


def held(dice: Dice, numbers: Iterable[int]) -> Held:
    faces = (dice.jail_dice[number - 1] for number in numbers)
    return tuple(sorted((die.count("police"), -die.count("go")) for die in faces))


@lru_cache(maxsize=64)
def chain(dice: Dice, house_die: bool) -> dict[State, Counter[tuple[State, int]]]:
    """From each state, the ways to reach each (state, Gos rolled). The missing ways are jail."""
    three, top = held(dice, (1, 2, 3)), dice.max_houses
    police = dict.fromkeys(some for count in range(3) for some in combinations(three, count))
    links: dict[State, Counter[tuple[State, int]]] = {}
    for built, kept in product(range(top + 2), police):
        free = list((Counter(three) - Counter(kept)).elements())
        ways = links[built, kept] = Counter()
        for pips in product(range(6), repeat=len(free)):  # police take the low pips, Go the high
            after = sorted([*kept, *(d for d, pip in zip(free, pips, strict=True) if pip < d[0])])
            gos = sum(pip >= 6 + die[1] for die, pip in zip(free, pips, strict=True))
            for face in (dice.house_die if house_die else ["blank"] * 6) * (len(after) < 3):
                up = (face == "house" and built < top) or (face == "hotel" and built == top)
                down = face == "broken_house" and 0 < built <= top
                left = tuple(after[face == "get_out_of_jail" :])
                ways[(built + up - down, left), gos] += 6 ** len(kept)
    return links


def _total(rows: dict[State, Row], start: State) -> Fraction:
    """Solve x[state] = row[None] + sum(row[after] * x[after]), a state at a time."""
    for state, row in rows.items():
        leaves = 1 - row.pop(state, 0) or 1  # a state that is never left has nothing to gain
        row.update({after: chance / leaves for after, chance in row.items()})
        for other in rows.values():
            if share := other.pop(state, 0):
                other.update({to: other.get(to, 0) + share * chance for to, chance in row.items()})
    return rows[start][None]


def _rows(dice: Dice, house_die: bool, gain: int) -> dict[State, Row]:
    rows: dict[State, Row] = {state: {None: Fraction(gain)} for state in chain(dice, house_die)}
    for state, row in rows.items():
        for (after, _), count in chain(dice, house_die)[state].items():
            row[after] = row.get(after, 0) + Fraction(count, WAYS)
    return rows


def jail_within(
    dice: Dice, rolls: int, police: int | Iterable[int] = 0, house_die: bool = False
) -> Fraction:
    """The chance of jail within so many rolls, for a player who never stops."""
    links, rolls = chain(dice, flag("house_die", house_die)), whole("rolls", rolls, 0, 1000)
    free = {held(dice, police_dice(dice, police)): 1}
    for _ in range(rolls):
        before, free = free, defaultdict(int)
        for kept, ways in before.items():
            for ((_, after), _), count in links[0, kept].items():
                free[after] += ways * count
    return 1 - Fraction(sum(free.values()), WAYS**rolls)


def rolls_to_jail(
    dice: Dice, police: int | Iterable[int] = 0, house_die: bool = False
) -> Fraction | float:
    """The mean number of rolls, counting the last; infinite if a jail die has no policeman."""
    start, house_die = (0, held(dice, police_dice(dice, police))), flag("house_die", house_die)
    return _total(_rows(dice, house_die, 1), start) if dice.can_jail else math.inf


def hotel_chance(dice: Dice, police: int | Iterable[int] = 0, houses: int = 0) -> Fraction:
    """The chance of a hotel before jail, with the house die in play, if one never stops."""
    start = whole("houses", houses, 0, dice.max_houses), held(dice, police_dice(dice, police))
    rows = _rows(dice, True, 0)
    rows |= {state: {None: Fraction(1)} for state in rows if state[0] > dice.max_houses}
    return _total(rows, start)
