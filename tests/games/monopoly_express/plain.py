"""Small dice, and brute force over the plain rules, which share nothing with the solver."""

import math
from collections import Counter
from itertools import product

import numpy as np

from cardlab.games import monopoly_express as express
from cardlab.games.monopoly_express import rules
from cardlab.games.monopoly_express.rules import START

DICE = express.game()
SMALL = express.game(
    target=6000,
    max_houses=1,
    groups={
        "red": {"size": 2, "per_die": 250, "complete": 900, "colour": True},
        "rail": {"size": 2, "per_die": 400, "complete": 1200, "colour": False},
    },
    property_dice=[["red"] * 3 + ["rail", "chance", "blank"], ["red", "rail"] * 3] * 2,
    jail_dice=[
        ["police"] * n + ["go"] * go + ["blank"] * (6 - n - go)
        for n, go in [(3, 0), (2, 1), (2, 0)]
    ],
)


def throws(dice):
    """Each different roll of some numbered dice, with its chance."""
    for faces in product(*(Counter(die).items() for die in dice.values())):
        chance = math.prod(sides / 6 for _, sides in faces)
        yield dict(zip(dice, (face for face, _ in faces), strict=True)), chance


def outcomes(dice, now):
    """By the plain rules, the chance of each roll that is not jail, and where it can lead."""
    placed = [die for die, _, _ in now.board]
    jail = {n: die for n, die in enumerate(dice.jail_dice, 1) if n not in now.police}
    house = dice.house_die if dice.has_house_die(now) else ["blank"] * 6
    read = Counter()
    for faces, chance in throws(jail | {0: house}):
        face = faces.pop(0)
        read[rules.read_dice(dice, now, faces, face)._replace(rolls=0)] += chance
    free = {n: die for n, die in enumerate(dice.property_dice, 1) if n not in placed}
    for roll, chance in throws(free):
        boards = [tuple(sorted(after.board)) for after in dice.placings(now, roll)]
        for after, share in read.items():
            if not after.jailed:
                yield chance * share, [after._replace(board=board) for board in boards]


def changed(dice, **changes):
    return express.game(**dict(dice) | changes)


class Turn:
    """Every position of a turn, with nothing merged or pruned, and where each roll can lead.

    Gos change no chance, so the rolls are listed with none, and then copied for each count.
    """

    def __init__(self, dice, most_gos):
        number, self.positions, rows = {START: 0}, [START], Counter()
        for now in self.positions:
            for chance, options in outcomes(dice, now):
                calm = [after._replace(gos=0) for after in options]
                self.positions += [after for after in dict.fromkeys(calm) if after not in number]
                numbers = tuple(number.setdefault(after, len(number)) for after in calm)
                rows[number[now], options[0].gos, numbers] += chance
        source, rolled, options = zip(*rows, strict=True)
        counts = np.arange(most_gos + 1)
        gos_after = np.minimum(np.add.outer(counts, rolled), most_gos)
        sizes = np.tile([len(each) for each in options], len(counts))
        self.source = np.add.outer(counts * len(number), source).ravel()
        self.chance = np.tile(list(rows.values()), len(counts))
        self.flat = np.tile(np.concatenate(options), len(counts))
        self.flat += np.repeat(gos_after.ravel() * len(number), sizes)
        self.starts = np.cumsum(sizes) - sizes
        self.positions = [now._replace(gos=gos) for gos in counts for now in self.positions]

    def one_more_roll(self, stopping, rolling, jail=0):
        """A step of value iteration: the worth of rolling from each position."""
        best = np.maximum.reduceat(np.maximum(stopping, rolling)[self.flat], self.starts)
        return jail + np.bincount(self.source, self.chance * (best - jail))

    def best(self, stopping):
        rolling = np.zeros(len(stopping))
        for _ in range(80):
            rolling = self.one_more_roll(stopping, rolling)
        return rolling[0]


def near(estimate, truth):
    """Within a 99.9% interval."""
    return abs(estimate.value - float(truth)) <= 0.84 * (estimate.high - estimate.low)
