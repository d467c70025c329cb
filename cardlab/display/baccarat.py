"""Baccarat's table of bets, and its two explorers."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import ipywidgets as widgets
import pandas as pd

from cardlab._input.pays import read_pay
from cardlab.display.explorer import Action, Adjust, Explorer
from cardlab.display.text import Shown, note, table
from cardlab.games import baccarat
from cardlab.games.baccarat.odds import Source
from cardlab.games.baccarat.settings import LABELS, PRESETS
from cardlab.games.baccarat.table import Place, Played
from cardlab.stakes.amounts import in_full

HEADINGS = {
    "label": "Bet",
    "pays": "Pays",
    "win": "Win",
    "push": "Push",
    "edge": "Edge",
    "sd": "SD, chips",
    "favours": "Favours",
}
CHOICES = {
    "decks": list(range(1, 9)),
    "naturals": [("end the round", True), ("are played on", False)],
    "ties_push": [("yes", True), ("no", False)],
    "banker_pays": [
        ("in full", "always"),
        ("half on a 6", "half_on_6"),
        ("a push on a three-card 7", "push_on_7"),
    ],
    "king_reading": [
        ("ends on 8 or 9", "total"),
        ("two-card 8 or 9", "natural"),
        ("wins with 8 or 9", "win"),
    ],
}
PAY_BOXES = LABELS | {"lucky6_on_three": "Lucky 6, three cards"}
ROUNDS_SHOWN = 20  # about a screen of them


def bets_table(bets: pd.DataFrame, csv: str = "") -> Shown:
    """The frame `bets` from `rules.bets()` as a table, marking any bet that favours the bettor.

    `csv` is a name under which `make refresh` keeps the frame in data/.
    """
    marked = bets.replace({"favours": {"bettor": "⚠ THE BETTOR"}})
    shown = marked[list(HEADINGS)].rename(columns=HEADINGS).reset_index(drop=True)
    formats = {"Win": ".4%", "Push": ".2%", "Edge": ".4%", "SD, chips": ".2f"}
    return table(shown, formats, csv=(csv, bets) if csv else None)


def pay_table_explorer(source: Source = "roadside") -> Explorer:
    """An Explorer of every bet's edge, which opens on `source`: rules, a preset or a file.

    Each box holds what its bet pays, such as 8, "8 to 1" or "1赔8". An empty one is not offered.
    """
    name = "as given" if isinstance(source, baccarat.Rules) else str(source)
    houses: dict[str, Source] = {name: baccarat.rules(source)}
    houses |= {preset: preset for preset in PRESETS if preset != name}

    def fill(rules: str, **_: Any) -> list[Adjust]:
        values = _as_controls(baccarat.rules(houses[rules]))
        return [Adjust(control, value=value) for control, value in values.items()]

    def answer(rules: str, seen: str, **values: Any) -> Iterator[Shown | Adjust]:
        odds: dict[str, Any] = {
            box: _odds(box, values[box]) for box in PAY_BOXES if values[box].strip()
        }
        if (on_three := odds.pop("lucky6_on_three", None)) and "lucky6" in odds:
            odds["lucky6"] = odds["lucky6"], on_three
        yield Adjust("lucky6_on_three", visible="lucky6" in odds, placeholder="the same")
        yield Adjust("king_reading", visible="bankerking" in odds or "playerking" in odds)
        house = baccarat.rules(houses[rules], odds=odds, **{key: values[key] for key in CHOICES})
        bets = house.bets(seen).drop([bet for bet in house.settings.odds if bet not in odds])
        if bets.empty:
            raise ValueError("no bet is offered; type what one pays, such as 8 for 8 to 1")
        yield note(f"{house.shoe(seen).sum()} cards are left. Each bet's box is its pay, to 1.")
        yield bets_table(bets)

    start = _as_controls(baccarat.rules(houses[name]))
    return Explorer(
        answer,
        rules=list(houses),
        seen=widgets.Text(placeholder="such as A 9 9"),
        **{key: widgets.Dropdown(options=CHOICES[key], value=start[key]) for key in CHOICES},
        **{
            box: widgets.Text(start[box], description=label, placeholder="not offered")
            for box, label in PAY_BOXES.items()
        },
    ).on_change("rules", fill)


def _as_controls(rules: baccarat.Rules) -> dict[str, Any]:
    odds = rules.settings.odds
    if isinstance(odds.get("lucky6"), tuple):
        odds["lucky6"], odds["lucky6_on_three"] = odds["lucky6"]
    pays = {box: in_full(odds[box] - 1) if box in odds else "" for box in PAY_BOXES}
    return {key: getattr(rules.settings, key) for key in CHOICES} | pays


def _odds(box: str, typed: str) -> Fraction:
    """Odds with the stake, from the pay that is typed in a box."""
    return 1 + read_pay(f"the pay of {PAY_BOXES[box]}", typed, least=0)


def table_explorer(game: baccarat.Table) -> Explorer:
    """An Explorer with buttons to bet and deal at the Table `game`, which it changes.

    Betting opens again after each deal.
    """

    def deal(**_: Any) -> None:
        game.deal()
        game.open()

    def answer(player: str, area: str, **_: Any) -> Iterator[Shown | Adjust]:
        yield Adjust("Bet", disabled=not (game.is_open and game.balances))
        yield Adjust("Take back", disabled=not (game.is_open and (player, area) in game.stakes))
        yield Adjust("Open betting", disabled=game.is_open)
        placed = _chips(game, game.stakes, ",.2f") or "none"
        closed = "" if game.is_open else " Betting is closed."
        yield note(f"Bets on round {len(game.history) + 1:,}: {placed}.{closed}")
        purses = [*game.balances.items(), ("The house's pool", game.pool)]
        yield table(pd.DataFrame(purses, columns=["Who", "Chips"]), ",.2f")
        if game.history:
            yield _history(game)

    actions: dict[str, Action] = {
        "Bet": game.bet,
        "Deal": deal,
        "Take back": lambda player, area, **_: game.take_back(player, area),
        "Open betting": lambda **_: game.open(),
    }
    areas = [(label, area) for area, label in game.rules.labels.items()]
    return Explorer(answer, actions, player=list(game.balances), area=areas, chips="10")


def _chips(game: baccarat.Table, amounts: dict[Place, Fraction], spec: str) -> str:
    return "; ".join(
        f"{place.player} {float(chips):{spec}} on {game.rules.labels[place.area]}"
        for place, chips in amounts.items()
    )


def _history(game: baccarat.Table) -> Shown:
    def row(number: int, played: Played) -> dict[str, Any]:
        end = played.round
        player, banker = played.hands or map(repr, end)
        return {
            "Round": number,
            LABELS["player"]: player,
            LABELS["banker"]: banker,
            "Result": f"{LABELS[end.winner]}, {end.player.total}:{end.banker.total}",
            "Gains": _chips(game, played.gains, "+,.2f") or "no bets",
        }

    latest = list(enumerate(game.history, start=1))[-ROUNDS_SHOWN:]
    rows = pd.DataFrame([row(number, played) for number, played in reversed(latest)])
    earlier = " The table's history has the earlier ones." if len(game.history) > len(rows) else ""
    return table(rows, caption=f"The latest round is first.{earlier} Seed {game.seed}.")
