"""Baccarat's table of bets, and its two explorers."""

from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from cardlab.checks import tidy
from cardlab.display import Explorer, note, table
from cardlab.display.text import Shown
from cardlab.games import baccarat
from cardlab.games.baccarat.settings import LABELS, PRESETS


def bets_table(bets: pd.DataFrame, csv: str = "") -> Shown:
    """The frame from `rules.bets()`, with a mark on any bet that favours the bettor."""
    marked = bets.replace({"favours": {"bettor": "⚠ THE BETTOR"}})
    shown = marked.set_axis(["Bet", "Win", "Push", "Edge", "SD, chips", "Favours"], axis=1)
    formats = {"Win": ".4%", "Push": ".2%", "Edge": ".4%", "SD, chips": ".2f"}
    return table(shown.reset_index(drop=True), formats, csv=(csv, bets) if csv else None)


def pay_table_explorer(source: str | Path = "roadside") -> Explorer:
    """Edit a preset or a rule file. Whatever is left blank stays as the rules have it."""

    def answer(rules: str, seen: str, **typed: Any) -> list[Shown]:
        given = {key: value for key, value in typed.items() if str(value).strip()}
        odds = {bet: given.pop(bet) for bet in LABELS if bet in given}
        if len(both := tidy(odds.get("lucky6", "")).replace(",", " ").split()) == 2:
            odds["lucky6"] = both  # on two cards, and on three
        house = baccarat.rules(rules, odds=odds, **given)
        return [note(f"{house.shoe(seen).sum()} cards are left."), bets_table(house.bets(seen))]

    switch = [("", ""), ("yes", True), ("no", False)]
    return Explorer(
        answer,
        rules=list(dict.fromkeys([str(source), *PRESETS])),
        seen="",
        decks=["", *range(1, 9)],
        naturals=switch,
        ties_push=switch,
        king_reading=["", "total", "natural", "win"],
        **{bet: widgets.Text(description=LABELS[bet], placeholder="odds") for bet in LABELS},
    )


def table_explorer(game: baccarat.Table) -> Explorer:
    """Bet and deal at a table. Betting opens again after each deal."""

    def chips(amounts: dict[tuple[str, str], Any]) -> str:
        labels = game.rules.labels
        bets = [f"{who} {float(n):,.2f} on {labels[on]}" for (who, on), n in amounts.items()]
        return "; ".join(bets) or "none"

    def deal(**_: Any) -> None:
        game.deal()
        game.open()

    def answer(**_: Any) -> list[Shown]:
        purses = [*game.balances.items(), ("The house's pool", game.pool)]
        parts = [note(f"Bets placed: {chips(game.stakes)}.")]
        if game.last:
            hands = {"Cards": game.hands, "Total": [side.total for side in game.last]}
            parts.append(table(pd.DataFrame({"Last round": ["Player 閒", "Banker 莊"], **hands})))
            parts.append(note(f"Result: {LABELS[game.last.winner]}. Gains: {chips(game.settled)}."))
        return [*parts, table(pd.DataFrame(purses, columns=["Who", "Chips"]), ",.2f")]

    return Explorer(
        answer,
        {"Bet": game.bet, "Deal": deal, "Open betting": lambda **_: game.open()},
        player=list(game.balances),
        area=[(label, bet) for bet, label in game.rules.labels.items()],
        chips=widgets.FloatText(10),
    )
