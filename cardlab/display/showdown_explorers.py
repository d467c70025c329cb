"""Explorers of any showdown game: one hand's odds, and every player's."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import ipywidgets as widgets

from cardlab._engine.figures import readable
from cardlab._input.numbers import exactly, whole
from cardlab.cards import Cards, Hand, read
from cardlab.display.explorer import Adjust, Explorer
from cardlab.display.house_rules import HouseRules, Playable
from cardlab.display.showdown import odds_table
from cardlab.display.text import Part, note
from cardlab.estimates import Estimate
from cardlab.showdown import Game, Odds


def _controls(house: HouseRules) -> dict[str, Any]:
    """A tick box for a rule that is on or off, and a menu for any other."""
    controls = {}
    for rule, opening in house.opening.items():
        options = house.menus[rule]
        if isinstance(options[0], bool):
            controls[rule] = widgets.Checkbox(bool(opening))
        else:
            menu = [(str(option) or "none", option) for option in options]
            controls[rule] = widgets.Dropdown(options=menu, index=options.index(opening))
    return controls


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

    It opens on `cards`, a hand or part of one, at a table of `players`, and samples with `seed`
    when it cannot count. The reader may say what the opponents hold at least. `game` is a game or,
    for house rules, the function that makes one: then each other keyword lists a rule's `options`,
    and `rules` has the values to open with.
    """
    house = HouseRules(game, rules or {}, options)

    def answer(
        hand: str, players: int, at_least: str, seen: str, pot: str, **chosen: Any
    ) -> Iterator[Part | Adjust]:
        game = house.under(chosen)
        yield Adjust("players", max=game.most_players)
        yield Adjust("at_least", options=[str(game.labels[name]) for name in game.categories[::-1]])
        if players > game.most_players:
            return  # the slider has moved, so the answer is asked for again
        held, against = read(hand), None
        yield note(f"{_kind(game, held)}, at a table of {players}.")
        if at_least.strip():
            strong = game.range(at_least=at_least)
            against = [strong] * (players - 1)
            yield note(f"Each opponent holds {strong}.")
        odds = game.odds(held, players, against=against, seen=seen, seed=seed)
        yield odds_table({held: odds})
        if pot.strip():
            yield note(_price(odds, exactly("the pot", pot, 0, 10**12)))

    most = house.under({}).most_players
    return Explorer(
        answer,
        hand=_typed(cards),
        players=widgets.IntSlider(whole("players", players, 2, most), min=2, max=most),
        at_least=widgets.Combobox(
            description="Opponents hold at least", placeholder="a category or a hand"
        ),
        seen=widgets.Text(placeholder="cards out of play"),
        pot=widgets.Text("10", description="Chips in the pot"),
        **_controls(house),
    )


def _kind(game: Game, held: Hand) -> str:
    if len(held) < game.hand_size:
        return f"{len(held)} of {game.hand_size} cards known"
    label = game.labels[game.classify(held)]
    return f"{label}, as {game.stands_for(held)}" if game.wild.intersection(held) else label


def _price(odds: Odds, pot: Fraction) -> str:
    if odds.exact and odds.share == 1:
        return "This hand always takes the whole pot, so it can call at any price."
    price = odds.break_even(pot)
    if not isinstance(price, Estimate):
        chips = f"{float(price):,.2f}"
    elif math.isinf(price.high):  # it took every pot that was dealt
        chips = f"more than {math.floor(price.low):,}"
    else:
        chips = f"{price:,.2f}"
    return (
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
    boxes = {f"player_{seat}": _typed(cards) for seat, cards in enumerate(seats, start=1)}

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
        return [odds_table(odds, ["Player", "Known cards"])]

    return Explorer(answer, **boxes, folded="", **_controls(house))


def _typed(cards: Cards) -> str:
    return cards if isinstance(cards, str) else str(read(cards))
