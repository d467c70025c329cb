"""Calculators that deal in the page. Python ships a game's tree of scores, and no rule besides."""

from collections.abc import Iterable, Mapping
from itertools import product
from math import prod
from typing import Any

import numpy as np

from cardlab._engine.runs import checked
from cardlab._input.labels import must_be
from cardlab._input.numbers import whole
from cardlab.cards import JOKER, Cards, Hand, read
from cardlab.display import text
from cardlab.display.calculators.calculator import Calculator, Menu, Words, packed
from cardlab.display.calculators.cards import card_tables
from cardlab.display.calculators.readers import names_of_hands
from cardlab.display.house_rules import HouseRules, Playable
from cardlab.display.showdown import against_the_banker, described, odds_table
from cardlab.showdown import Game, stocks, trees
from cardlab.showdown.game import MOST_PLAYERS
from cardlab.stakes import DealtSheet

MOST_GAMES = 48  # twice Zha Jin Hua's; each is built before the size of its table is known
DEALS = 1_000_000  # for a page's answer: an interval of ±0.1 points
SCRIPTS = ("cards", "dealing", "holdings")
WORDS = {  # of the project's house rules; any other is shown by its keyword
    "a23": Words("A-2-3 as a straight", "A23 顺子的大小"),
    "low": Words("lowest", "最小"),
    "second": Words("just under Q-K-A", "仅次于 QKA"),
    "high": Words("highest", "最大"),
    "straight_beats_flush": Words("Straight beats flush", "顺子大于金花"),
    "two_three_five": Words("2-3-5 beats a triple", "235 吃豹子"),
    "suits_break_ties": Words("Suits break ties", "同大比花色"),
    "jokers": Words("Jokers", "大小王张数"),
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
    wild_cards: bool = False,
    face_up: bool = True,
    deals: int | None = None,
    seed: int = 1,
) -> Calculator:
    """A calculator of a hand's win rate, and of whether to call, at any size of table.

    It opens on `hand`, or on one dealt from `seed`, with so many `players` still in. For each
    answer the page makes `deals` deals from `seed`: a million, by default. It asks for the
    opponents' `face_up` cards, unless that is False.

    For house rules, give as `game` the function that makes it, the keyword `rules` to open with,
    and the `options` to offer for each keyword. A rule that `rules` leaves out opens on its first
    option. `wild_cards` also offers jokers and wild ranks; the function must then take `jokers=`
    and `wild=`, as `zhajinhua.game` does.
    """
    house = HouseRules(game, rules or {}, options or {})
    if (count := prod(map(len, house.menus.values()))) > MOST_GAMES:
        raise ValueError(f"these options make {count:,} games; a page holds 1 to {MOST_GAMES}")
    if wild_cards and (isinstance(game, Game) or {"jokers", "wild"} & house.menus.keys()):
        raise ValueError("wild_cards needs the game's function, and no options for jokers or wild")
    first = house.under(house.opening)
    players = whole("players", players, 2, first.most_players)
    deals, seed = checked("deals", DEALS if deals is None else deals, seed)
    held = read(hand) or first.deal(2, seed=seed)[0]
    menus = [
        Menu(rule, _words(rule), [(str(v), _words(v)) for v in values], str(house.opening[rule]))
        for rule, values in house.menus.items()
    ]

    odds = {size: first.odds(held, size, deals=deals, seed=seed) for size in sorted({2, players})}
    settings = [f"{held}: {described(first, held)}, against any cards.", *map(str, menus)]
    still = [text.note(" ".join(settings)), odds_table(odds, "Players still in")]

    # With a whole hand of jokers in it, one tree serves every choice of wild cards.
    jokers = {"jokers": first.hand_size, "wild": None} if wild_cards else {}
    games = {
        ",".join(map(str, values)): house.under(
            dict(zip(house.menus, values, strict=True)) | jokers
        )
        for values in product(*house.menus.values())
    }
    tables = _dealing_tables(games, held, deals, seed) | {
        "players": players,
        "mostPlayers": MOST_PLAYERS,
        "menus": menus,
        "faceUp": face_up,
        "wildCards": wild_cards
        and {"jokers": first.deck.count(JOKER), "wild": str(Hand(sorted(first.wild - {JOKER})))},
    }
    return Calculator([*SCRIPTS, "showdown"], tables, still)


def banked(
    sheet: DealtSheet,
    hand: Cards = "",
    *,
    note: str | tuple[str, str] = "",
    bank: DealtSheet | None = None,
    deals: int = 2 * DEALS,
    seed: int = 1,
) -> Calculator:
    """A calculator of a hand's chance and mean gain against the banker, and of how much to bet.

    `sheet` is from `niuniu.sheet` or `game.banked`, and has no choices. The page opens on `hand`,
    which may be part of one, and makes `deals` deals from `seed` for each answer. `note` may say
    what the pays are, in English or as (English, Chinese).

    Where players bid for the bank on part of a hand, `bank` is the same bet from the banker's side,
    made with `sees=`. The page then also offers a banker who bid, on cards that gain in that bet.
    """
    must_be("sheet", sheet, DealtSheet, "from niuniu.sheet or game.banked")
    game, (kinds, payoffs) = sheet.game, sheet.payoffs
    deals, seed = checked("deals", deals, seed)
    held = read(hand) or game.deal(2, seed=seed)[0]
    about = Words.of(note or sheet.note)
    tables = _dealing_tables({"": game}, held, deals, seed) | {
        "arrays": {"kinds": packed(kinds)},
        "payoffs": payoffs.tolist(),
        "note": about,
        "bids": bank and _bids(game, bank),
    }
    still = text.note(f"{against_the_banker(sheet, held)} {about.english}".strip())
    return Calculator([*SCRIPTS, "banked"], tables, [still])


def _bids(game: Game, bank: DealtSheet) -> dict[str, Any]:
    """A tree that leads from the cards that a banker sees to 1 if they gain, and otherwise to 0."""
    if getattr(bank, "game", None) is not game or bank.up or not 0 < bank.sees < game.hand_size:
        raise ValueError("bank must be from the same game's banked(), with sees= part of a hand")
    gains = bank.expected_values()["expected_value"].to_numpy() > 0
    tree = trees.grown(stocks.listed(game.table.stock, bank.sees), gains, game.table.stock)
    return {"arrays": {"branches": packed(tree.branches)}, "root": tree.root, "sees": bank.sees}


def _dealing_tables(games: dict[str, Game], held: Hand, deals: int, seed: int) -> dict[str, Any]:
    """For dealing.js and holdings.js. `firsts` is the weakest strength of each category."""
    labels = {name: label for game in games.values() for name, label in game.labels.items()}
    return {
        "hand": str(held),
        "deals": deals,
        "seed": str(seed),
        "labels": {str(name): Words.of(label) for name, label in labels.items()},
        "names": names_of_hands(labels),
        "games": {
            key: {
                "tree": packed(game.table.tree.branches),
                "root": game.table.tree.root,
                "grammar": card_tables(game.deck, game.hand_size),
                "categories": list(map(str, game.categories)),
                "firsts": np.searchsorted(game.table.categories, range(len(game.labels))).tolist(),
                "note": Words.of(game.note),
            }
            for key, game in games.items()
        },
    }


def _words(name: object) -> Words:
    return WORDS.get(str(name)) or Words.of(str(name).replace("_", " "))
