"""The standard tables, charts and explorers of any showdown game."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import ipywidgets as widgets
import pandas as pd

from cardlab.cards import hand
from cardlab.display.charts import Chart
from cardlab.display.explorer import Explorer
from cardlab.display.text import Shown, note, table
from cardlab.frames import estimates
from cardlab.games.showdown import Showdown
from cardlab.showdown.odds import Odds

Game: TypeAlias = Showdown | Callable[..., Showdown]  # or a function of its house rules


def labelled(game: Showdown, frame: Any) -> Any:
    """A frame or series indexed by category, strongest first and under the game's labels."""
    order = [name for name in reversed(game.categories) if name in frame.index]
    return frame.loc[order].rename(index=game.labels).rename_axis("Hand")


def count_chart(game: Showdown, title: str = "", name: str = "") -> Chart:
    """The exact chance of each category."""
    chances = labelled(game, game.counts()["probability"]).astype(float)
    chart = Chart(
        title or f"The commonest hand is {chances.idxmax()}",
        x="Chance of being dealt it, strongest hand first",
        x_format=".0%",
        source=f"Exact, over all {game.hands:,} hands.",
        name=name,
        size=(7.6, min(20, 1.5 + 0.24 * len(chances))),
    )
    return chart.bars(chances, ".2%")


def win_rate_chart(game: Showdown, rates: pd.DataFrame, title: str = "", name: str = "") -> Chart:
    """Each category's line in `game.win_rates()`, against the number of players."""
    rows = rates.dropna().iloc[::-1].sort_values("players", kind="stable")
    if not title:
        largest = rows[rows["players"] == rows["players"].max()]
        favourites = largest["category"][largest["low"] > 0.5].map(game.labels).tolist()
        ending = (
            f"the weakest favourite is {favourites[-1]}" if favourites else "no hand is favourite"
        )
        title = f"With {rows['players'].max()} players, {ending}"
    chart = Chart(
        title,
        x="Players at the table",
        y="Win rate (mean share of the pot)",
        y_format=".0%",
        source=f"{rates.attrs['trials']:,} deals at each table size, seed {rates.attrs['seed']}. "
        "Bands are 95% intervals; most are thinner than their lines.",
        name=name,
        size=(7.6, 4.8),
    )
    rows = rows.assign(category=rows["category"].map(game.labels))
    return chart.lines(rows, "players", "rate", "category", ("low", "high"), marker=".")


def win_rate_table(
    game: Showdown, rates: pd.DataFrame, players: Sequence[int], csv: str = ""
) -> Shown:
    """Some table sizes of `game.win_rates()`, side by side. `csv` names a file for all of them."""
    grid = rates.assign(rate=estimates(rates, "rate")).pivot(
        index="category", columns="players", values="rate"
    )
    shown = labelled(game, grid[list(players)]).rename(columns="{} players".format)
    kept = rates.assign(deals=rates.attrs["trials"], seed=rates.attrs["seed"])
    return table(shown, ".2%", csv=(csv, kept) if csv else None)


def odds_table(odds: Mapping[Any, Odds], heading: str = "Hand") -> Shown:
    """Odds side by side, a row for each."""
    frame = pd.DataFrame(
        [(name, o.win, o.tie, o.lose, o.share) for name, o in odds.items()],
        columns=[heading, "Win", "Tie", "Lose", "Share of pot"],
    )
    exact = [o.exact for o in odds.values()]
    caption = "Counted exactly." if all(exact) else "Single figures are exact." * any(exact)
    return table(frame, ".2%", caption=caption)


def odds_explorer(game: Game, cards: str, **rules: Any) -> Explorer:
    """Type a hand and choose the players. For house rules, give a function and their options."""

    def answer(hand: str, players: int, seen: str, **chosen: Any) -> list[Shown]:
        return _one_hand(_game(game, chosen), hand, players, seen)

    players = widgets.IntSlider(2, min=2, max=_game(game, {}).most_players)
    return Explorer(answer, hand=cards, players=players, seen="", **_controls(rules))


def _one_hand(game: Showdown, cards: str, players: int, seen: str) -> list[Shown]:
    odds, held = game.odds(cards, players, seen=seen), hand(cards)
    if len(held) == game.hand_size:
        name = game.labels[game.classify(held)]
    else:
        name = f"{len(held)} of {game.hand_size} cards known"
    return [note(f"{name}, at a table of {players}."), odds_table({held: odds})]


def table_explorer(game: Game, seats: Sequence[str], **rules: Any) -> Explorer:
    """Type the cards known at each seat, and see every player's chance. An empty seat is out."""
    names = {f"player_{seat}": cards for seat, cards in enumerate(seats, start=1)}

    def answer(folded: str, **values: Any) -> list[Shown]:
        hands = [held for name in names if (held := hand(values.pop(name)))]
        if len(hands) < 2:
            raise ValueError("type the known cards of at least two players")
        chosen = _game(game, values)
        odds = {
            held: chosen.odds(held, against=hands[:seat] + hands[seat + 1 :], seen=folded)
            for seat, held in enumerate(hands)
        }
        return [odds_table(odds, "Known cards")]

    return Explorer(answer, **names, folded="", **_controls(rules))


def _game(game: Game, rules: Mapping[str, Any]) -> Showdown:
    return game if isinstance(game, Showdown) else game(**rules)


def _controls(rules: Mapping[str, Any]) -> dict[str, Any]:
    """A tick box for a rule that is on or off, and a menu of the options for any other."""
    menus = {rule: [o] if isinstance(o, str | int) else list(o) for rule, o in rules.items()}
    return {rule: o[0] if isinstance(o[0], bool) else o for rule, o in menus.items()}
