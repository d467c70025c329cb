"""The calculator of any showdown game: a hand's category and win rate at each table size."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import product
from math import prod
from random import Random
from typing import Any

import numpy as np
import pandas as pd

from cardlab._input.numbers import whole
from cardlab.cards import Cards, Hand, read
from cardlab.display.calculators.calculator import Calculator, Menu, Words, packed
from cardlab.display.calculators.cards import card_tables
from cardlab.display.house_rules import HouseRules, Playable
from cardlab.display.text import Part, note, table
from cardlab.estimates import Estimate
from cardlab.showdown import Game
from cardlab.showdown.standings import MOST_SEATS, Standings, standings

MOST_GAMES = 48
HANDS_A_GAME, HANDS_IN_ALL = 50_000_000, 400_000_000  # to deal
TRIED_HANDS, TRIAL_DEALS = 100, 100_000  # whose own odds are set against the table
PER_MILLE = 1000
WORDS = {  # of the project's house rules; any other is shown by its keyword
    "a23": Words("A-2-3 as a straight", "A23 顺子的大小"),
    "low": Words("lowest", "最小"),
    "second": Words("just under Q-K-A", "仅次于 QKA"),
    "high": Words("highest", "最大"),
    "straight_beats_flush": Words("Straight beats flush", "顺子大于金花"),
    "two_three_five": Words("2-3-5 beats a triple", "235 吃豹子"),
    "suits_break_ties": Words("Suits break ties", "同大比花色"),
    "jokers": Words("Jokers", "王牌张数"),
    "wild": Words("Wild cards", "癞子"),
    "decks": Words("Decks", "几副牌"),
    "tiebreak": Words("Ties go by", "同牌型比"),
    "suit": Words("suit", "花色"),
    "kickers": Words("kickers", "单张"),
    "split": Words("a split", "平分"),
    "ace_low": Words("Ace may be low", "A 可作小"),
    "flush_beats_full_house": Words("Flush beats full house", "同花大于葫芦"),
    "True": Words("yes", "是"),
    "False": Words("no", "否"),
    "None": Words("none", "无"),
}


def showdown(
    game: Playable,
    hand: Cards = "",
    *,
    players: int = 2,
    rules: Mapping[str, Any] | None = None,
    options: Mapping[str, Iterable[Any]] | None = None,
    deals: int | None = None,
    seed: int = 1,
) -> Calculator:
    """A calculator that opens on `hand`, or on one dealt from `seed`.

    For house rules, give the function that makes the game, the keyword `rules` to open with, and
    the `options` to offer for each keyword. A rule that `rules` leaves out opens on its first
    option. Each choice of rules is dealt `deals` times; the default takes a few seconds in all.
    """
    menus, opening, games = _house_rules(HouseRules(game, rules or {}, options or {}))
    first = games[opening]
    if deals is None:
        deals = _affordable_deals(len(games), min(first.most_players, MOST_SEATS))
    rates = _standings(first, deals, seed)
    players = whole("players", players, 2, rates.seats)
    held = read(hand) or first.deal(2, seed=seed)[0]
    still = _still(first, rates, held, players, menus)
    gap = _widest_gap(first, deals, seed)
    decks = list(dict.fromkeys(variant.deck for variant in games.values()))
    tables = {
        "hand": str(held),
        "players": players,
        "menus": menus,
        "cards": [card_tables(deck, first.hand_size) for deck in decks],
        "games": {
            key: _game_tables(variant, deals, seed) | {"cards": decks.index(variant.deck)}
            for key, variant in games.items()
        },
        "run": {"deals": f"{rates.deals:,}", "seed": str(seed), "tried": TRIED_HANDS, "gap": gap},
    }
    return Calculator(["cards", "hands"], tables, still)


def _still(game: Game, found: Standings, held: Hand, players: int, menus: list[Menu]) -> list[Part]:
    category = game.labels[game.classify(held)]
    sizes = sorted({2, players, found.seats})
    rates = [_rate(game, found, held, size) for size in sizes]
    frame = pd.DataFrame({"Players": sizes, "Win rate": rates})
    about = f"The mean share of the pot, over hands that rank as this one does. {game.note}"
    settings = " ".join([f"{held}: {category}.", *map(str, menus)])
    return [note(settings), table(frame, {"Win rate": ".1%"}, caption=about.strip())]


def _house_rules(house: HouseRules) -> tuple[list[Menu], str, dict[str, Game]]:
    """The page's menus, the key of the opening game, and the game for every key."""
    if (count := prod(map(len, house.menus.values()))) > MOST_GAMES:
        raise ValueError(f"these options make {count:,} games; a page holds 1 to {MOST_GAMES}")
    menus = [
        Menu(rule, _words(rule), [(str(v), _words(v)) for v in values], str(house.opening[rule]))
        for rule, values in house.menus.items()
    ]
    games = {
        _key(values): house.under(dict(zip(house.menus, values, strict=True)))
        for values in product(*house.menus.values())
    }
    return menus, _key(house.opening.values()), games


def _affordable_deals(games: int, seats: int) -> int:
    """A round number of deals for each game.

    >>> _affordable_deals(games=24, seats=17), _affordable_deals(games=1, seats=5)
    (1000000, 10000000)
    """
    hands = min(HANDS_A_GAME, HANDS_IN_ALL // games)
    return round(hands // seats, -5)


def _key(values: Iterable[object]) -> str:
    return ",".join(map(str, values))


def _words(name: object) -> Words:
    return WORDS.get(str(name)) or Words.of(str(name).replace("_", " "))


@lru_cache(maxsize=MOST_GAMES)
def _standings(game: Game, deals: int, seed: int) -> Standings:
    return standings(game.table, game.most_players, deals, seed)


def _game_tables(game: Game, deals: int, seed: int) -> dict[str, Any]:
    """Rates are in tenths of a percent, each with a margin that covers its interval."""
    found = _standings(game, deals, seed)
    rates = np.rint(found.rate * PER_MILLE)
    margins = np.ceil(np.maximum(rates - found.low * PER_MILLE, found.high * PER_MILLE - rates))
    arrays = {
        "branches": found.tree.branches,
        "rows": found.rows,
        "categories": found.categories,
        "hands": found.hands,
        "rates": rates.T,
        "margins": margins.T,
    }
    return {
        "arrays": {name: packed(numbers) for name, numbers in arrays.items()},
        "root": found.tree.root,
        "seats": found.seats,
        "labels": [Words.of(game.labels[name]) for name in game.categories],
        "note": Words.of(game.note),
    }


def _rate(game: Game, found: Standings, held: Hand, players: int) -> Estimate:
    cell = found.row(game.table, held), players - 2
    return Estimate(
        found.rate[cell], found.low[cell], found.high[cell], found.deals, found.seed, unit="deals"
    )


@lru_cache(maxsize=4)
def _widest_gap(game: Game, deals: int, seed: int) -> str:
    """How far the table is from the odds of some random hands, in points, at the worst."""
    found = _standings(game, deals, seed)
    random = Random(seed)
    gaps = []
    for _ in range(TRIED_HANDS):
        held = Hand(random.sample(game.deck, game.hand_size))
        players = random.randint(2, found.seats)
        own = game.odds(held, players, deals=min(deals, TRIAL_DEALS), seed=seed, sample=True).share
        gaps.append(abs(float(own) - _rate(game, found, held, players).value))
    return f"{np.ceil(max(gaps) * PER_MILLE) / 10:.1f}"
