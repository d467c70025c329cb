"""The standard sentences, tables and charts of any showdown game."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

import pandas as pd

from cardlab._input.labels import named
from cardlab._input.numbers import wholes
from cardlab.cards import Hand
from cardlab.display.charts import Chart
from cardlab.display.text import Shown, listed, table
from cardlab.estimates import percent
from cardlab.frames import estimates
from cardlab.games.showdown import Showdown
from cardlab.showdown import Game, Odds
from cardlab.stakes import DealtSheet


def labelled(game: Game, frame: Any) -> Any:
    """A `frame` or Series indexed by category, put strongest first and under `game`'s labels."""
    order = [name for name in reversed(game.categories) if name in frame.index]
    return frame.loc[order].rename(index=game.labels).rename_axis("Hand")


def described(game: Game, held: Hand) -> str:
    """What kind of hand some cards make, and what any wild ones among them stand for."""
    if len(held) < game.hand_size:
        return f"{len(held)} of {game.hand_size} cards known"
    label = game.labels[game.classify(held)]
    return f"{label}, as {game.stands_for(held)}" if game.wild.intersection(held) else label


def against_the_banker(sheet: DealtSheet, held: Hand) -> str:
    """The exact chance and mean gain of a hand, or part of one, in a bet against a banker."""
    even_money = cast(Showdown, sheet.game).banked(lambda mine, theirs, result: result)
    return (
        f"{held} beats a banker with any cards {percent(even_money.given(held).hit_rate)} of the "
        f"time, and its mean gain is {float(sheet.expected_value(held)):+.3f} stakes."
    )


def count_chart(game: Game, title: str = "", name: str = "") -> Chart:
    """A bar for the exact chance of each of `game`'s categories.

    `title` replaces one that names the commonest. `name` is as for `Chart`.
    """
    chances = labelled(game, game.counts()["probability"])
    commonest = chances.index[chances == chances.max()]
    tied = f"{len(commonest)} kinds of hand tie as the commonest"
    finding = tied if len(commonest) > 1 else f"The commonest hand is {commonest[0]}"
    chart = Chart(
        title or finding,
        x="Chance of being dealt it, strongest hand first",
        x_format=".0%",
        source=_sentences(f"Exact, over all {game.hands:,} hands.", game.note),
        name=name,
        size=(7.6, min(20, 1.5 + 0.24 * len(chances))),
    )
    return chart.bars(chances, ".2%")


def win_rate_chart(
    game: Game,
    rates: pd.DataFrame,
    title: str = "",
    name: str = "",
    *,
    categories: Iterable[str] | None = None,
) -> Chart:
    """Win rate against the number of players, from the `rates` that `game.win_rates()` gave.

    There is a line for each category, or for those in `categories`. A rate is the average over a
    category's hands. `title` replaces one that names the weakest category to average over half the
    pot at the largest table. `name` is as for `Chart`.
    """
    grid = _grid(game, rates)
    rated = {name: game.labels[name] for name in grid.index}
    chosen = rated if categories is None else categories
    lines = labelled(game, grid.loc[[named(name, rated, "in these rates") for name in chosen]])
    undealt = [label for label, line in lines.iterrows() if line.map(float).isna().all()]
    chart = Chart(
        title or _favourites(game, grid),
        x="Players at the table",
        y="Win rate (mean share of the pot)",
        y_format=".0%",
        source=_sentences(
            f"At each table size, {grid.iloc[0, 0].run}. Bands are 95% intervals.",
            f"Never dealt: {listed(undealt)}." if undealt else "",
            game.note,
        ),
        name=name,
        size=(7.6, 4.8),
    )
    points = lines.melt(value_name="rate", ignore_index=False).reset_index()
    return chart.lines(points, "players", "rate", by="Hand", marker=".")


def _favourites(game: Game, grid: Any) -> str:
    """The finding at the largest table. It is about a category's average, not any one hand."""
    players = grid.columns.max()
    rates = labelled(game, grid[players])
    clear = [label for label, rate in rates.items() if rate.low > 0.5]
    kind = "category" if len(rates) == len(game.categories) else "category here"
    if not clear:
        return f"With {players} players, no {kind} clearly averages over half the pot"
    return f"With {players} players, the weakest {kind} to average over half the pot is {clear[-1]}"


def win_rate_table(
    game: Game, rates: pd.DataFrame, players: int | Iterable[int] | None = None, csv: str = ""
) -> Shown:
    """The `rates` that `game.win_rates()` gave, with a row for each category.

    There is a column for each table size, or for those in `players`. With `csv`, a report links all
    of the rates under that name.
    """
    grid = _grid(game, rates)
    sizes = wholes("players", grid.columns if players is None else players, 2, game.most_players)
    if absent := [size for size in sizes if size not in grid]:
        raise ValueError(
            f"the rates are for {listed(grid)} players, not for {listed(absent, 'or')}"
        )
    shown = labelled(game, grid[sizes]).rename(columns="{} players".format)
    found = estimates(rates, "rate")
    kept = rates.assign(deals=[rate.trials for rate in found], seed=[rate.seed for rate in found])
    return table(shown, ".2%", caption=game.note, csv=(csv, kept) if csv else None)


def _grid(game: Game, rates: pd.DataFrame) -> Any:
    """Win rates as Estimates: a row for each category, and a column for each table size."""
    if "category" not in rates or rates.empty:
        raise ValueError("give one or more rows of game.win_rates(), by category")
    if foreign := [name for name in rates["category"] if name not in game.categories]:
        raise ValueError(f"these rates are another game's: this one has no {foreign[0]!r}")
    found = rates.assign(rate=estimates(rates, "rate"))
    return found.pivot(index="category", columns="players", values="rate")


def odds_table(odds: Mapping[Any, Odds], heading: str | list[str] = "Hand") -> Shown:
    """A row of win, tie, lose and share for each entry of `odds`, which maps a name to its `Odds`.

    `heading` goes over the names. If it is a list, each name is a tuple with a part for each.
    """
    headings = [heading] if isinstance(heading, str) else heading
    rows = [
        (*([name] if isinstance(heading, str) else name), row.win, row.tie, row.lose, row.share)
        for name, row in odds.items()
    ]
    frame = pd.DataFrame(rows, columns=[*headings, "Win", "Tie", "Lose", "Share of pot"])
    exact = [row.exact for row in odds.values()]
    method = "Counted exactly." if all(exact) else "Single figures are exact." if any(exact) else ""
    notes = dict.fromkeys(row.note for row in odds.values())
    formats = dict.fromkeys(frame.columns[len(headings) :], ".2%")
    return table(frame, formats, caption=_sentences(*notes, method))


def _sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
