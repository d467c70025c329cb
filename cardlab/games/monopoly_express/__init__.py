"""Monopoly Express 大富翁骰戲: exact odds of jail and a hotel, the best turn, and races."""

from pathlib import Path
from typing import Any

from cardlab._input.labels import choice
from cardlab.files import DATA, read_json, validated
from cardlab.games.monopoly_express import (
    advice,
    chains,
    policies,
    positions,
    racer,
    rules,
    simulation,
    thresholds,
)
from cardlab.games.monopoly_express.dice import Dice


class Game(Dice, frozen=True):
    """A set of dice, with its rules, exact odds, best policies and simulators. See `game`."""

    position = positions.position
    score, has_house_die = rules.score, rules.has_house_die
    place, placings, turn = rules.place, rules.placings, rules.turn
    jail_within, rolls_to_jail = chains.jail_within, chains.rolls_to_jail
    hotel_chance = chains.hotel_chance
    best_turn, best_hotel = policies.best_turn, policies.best_hotel
    best_racer = racer.best_racer
    rule_of_thumb = thresholds.rule_of_thumb
    advise = advice.advise
    simulate, race = simulation.simulate, simulation.race
    __hash__ = Dice.__hash__


def game(path: str | Path = DATA / "monopoly_express.json", **changes: Any) -> Game:
    """The game in the dice file at `path`. Each of the `changes` replaces the entry of its name.

    >>> game().jail_within(2), game(target=10_000).target
    (Fraction(125, 729), 10000)
    """
    for key in changes:
        choice("a keyword", key, Game.model_fields)
    return validated(Game, read_json(path) | changes, path)
