"""Explorers of any showdown game: one hand's odds, and every player's."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import isfinite, prod
from typing import Any

import ipywidgets as widgets
import numpy as np
from scipy.special import comb

from cardlab._engine.figures import readable
from cardlab._input.numbers import exactly, whole
from cardlab.cards import RANKS, Cards, Hand, read, read_cards_or_ranks
from cardlab.display.explorer import Adjust, Explorer
from cardlab.display.house_rules import HouseRules, Playable
from cardlab.display.showdown import described, odds_table
from cardlab.display.text import Part, note
from cardlab.estimates import Estimate
from cardlab.showdown import Game, Odds, Range
from cardlab.showdown.game import Holding


def _controls(house: HouseRules) -> dict[str, Any]:
    """A tick box for a rule that is on or off, and a menu for any other."""
    return {
        rule: bool(opening)
        if isinstance(house.menus[rule][0], bool)
        else widgets.Dropdown(
            options=[(str(option) or "none", option) for option in house.menus[rule]],
            index=house.menus[rule].index(opening),
        )
        for rule, opening in house.opening.items()
    }


def odds_explorer(
    game: Playable,
    cards: Cards,
    *,
    players: int = 2,
    seed: int = 1,
    rules: Mapping[str, Any] | None = None,
    **options: Any,
) -> Explorer:
    """An explorer of a hand's odds and the break-even price of a call.

    It opens on `cards`, a hand or part of one, with so many `players` still in, and samples with
    `seed` when it cannot count. The reader may give opponents' face-up cards, and say what the
    others hold at least. `game` is a game or, for house rules, the function that makes one: then
    each other keyword lists a rule's `options`, and `rules` has the values to open with.
    """
    house = HouseRules(game, rules or {}, options)

    def answer(
        hand: str, players: int, showing: str, at_least: str, seen: str, pot: str, **chosen: Any
    ) -> Iterator[Part | Adjust]:
        game = house.under(chosen)
        yield Adjust("players", max=game.most_players)
        yield Adjust("at_least", options=[str(game.labels[name]) for name in game.categories[::-1]])
        if players > game.most_players:
            return  # the slider has moved, so the answer is asked for again
        held, name, kind = _holding(game, hand)
        yield note(
            f"{kind}, at a table of {players} who all stay in. Folded: {read(seen) or 'none'}."
        )
        against: list[Holding] = [cards for cards in map(read, showing.splitlines()) if cards]
        yield from (note(f"An opponent shows {cards}.") for cards in against)
        if at_least.strip():
            strong = game.range(at_least=at_least)
            yield note(f"Each opponent who shows no card holds {strong}.")
            against += [strong] * (players - 1 - len(against))
        odds = game.odds(held, players, against=against, seen=seen, seed=seed)
        yield odds_table({name: odds})
        if pot.strip():
            yield from _price(odds, exactly("the pot", pot, 0, 10**12))

    most = house.under({}).most_players
    return Explorer(
        answer,
        hand=cards if isinstance(cards, str) else str(read(cards)),
        players=widgets.IntSlider(
            whole("players", players, 2, most), 2, most, description="Players still in"
        ),
        showing=widgets.Textarea(
            description="Opponents show", placeholder="face-up cards, a line each"
        ),
        at_least=widgets.Combobox(
            description="Opponents hold at least", placeholder="a category or a hand"
        ),
        seen=widgets.Text(description="Folded cards", placeholder="any that you saw"),
        pot=widgets.Text("10", description="Chips in the pot"),
        **_controls(house),
    )


def _holding(game: Game, typed: str) -> tuple[Holding, Hand | str, str]:
    """Typed cards, their name and their kind. Ranks that repeat, as in 对9带4, need no suits.

    Those stand for every hand that holds them, weighed by the ways in which it does.
    """
    named: Counter[Any] = Counter(read_cards_or_ranks(typed))
    if not (named.keys() <= RANKS.keys() and len(named) < named.total() <= game.hand_size):
        held = read(typed)
        return held, held, described(game, held)
    name = " ".join(RANKS[rank] for rank in named.elements())
    ranks = np.array([card.rank for card in game.table.cards], np.uint8)[game.table.hands]
    ways = prod(comb((ranks == rank).sum(axis=1), copies) for rank, copies in named.items())
    hands = Range(name, game.table, np.rint(ways).astype(np.int64))
    return hands, name, f"{named.total()} of {game.hand_size} cards known, in any suits"


def _price(odds: Odds, pot: Fraction) -> Iterator[Part]:
    """The break-even price of a call. A hand that was never seen to lose has none."""
    price = odds.break_even(pot)
    if isfinite(getattr(price, "high", price)):
        chips = format(price if isinstance(price, Estimate) else float(price), ",.2f")
        yield note(
            f"With {readable(pot)} chips in the pot, a call breaks even at {chips} chips, "
            "if no bet follows it."
        )


def table_explorer(
    game: Playable,
    seats: Sequence[Cards],
    *,
    seed: int = 1,
    rules: Mapping[str, Any] | None = None,
    **options: Any,
) -> Explorer:
    """An explorer of every player's odds, from the cards known at each of the `seats`.

    A seat with no cards is out. `game`, `seed`, `rules` and `options` are as for `odds_explorer`.
    """
    house = HouseRules(game, rules or {}, options)
    boxes = {f"player_{seat}": str(read(cards)) for seat, cards in enumerate(seats, start=1)}

    def answer(folded: str, **values: Any) -> list[Part]:
        typed = [read(values.pop(box)) for box in boxes]
        hands = {seat: held for seat, held in enumerate(typed, start=1) if held}
        if len(hands) < 2:
            raise ValueError("type the known cards of at least two players")
        game = house.under(values)
        odds = {}
        for seat, held in hands.items():
            others = [cards for other, cards in hands.items() if other != seat]
            odds[seat, held] = game.odds(held, against=others, seen=folded, seed=seed)
        return [
            note(f"Folded: {read(folded) or 'none'}."),
            odds_table(odds, ["Player", "Known cards"]),
        ]

    return Explorer(answer, **boxes, folded="", **_controls(house))
