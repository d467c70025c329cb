"""Return tables, the banker's risk, and an explorer for the pays of any bet."""

from collections.abc import Iterator
from fractions import Fraction
from html import escape
from importlib.metadata import version
from typing import Any

import ipywidgets as widgets
import pandas as pd

from cardlab._engine.figures import fraction_in_words
from cardlab._input.numbers import per_cent, share
from cardlab.cards import JOKER, RANKS, Hand, deck
from cardlab.display.explorer import Explorer
from cardlab.display.text import Part, Shown, note, table, tabled, with_csv
from cardlab.estimates import percent
from cardlab.stakes import DealtSheet, Sheet, amounts

RISK_COLUMNS = {
    "mean": "Mean gain",
    "sd": "SD",
    "worst_seen": "Worst seen",
    "worst_case": "Worst possible",
    "ahead": "Ends ahead",
    "bankroll": "Bankroll",
}


def sheet_html(sheet: Sheet) -> str:
    """A `sheet` as HTML that carries its CSV, for a report to link."""
    return with_csv(sheet._repr_html_(), sheet.to_frame())


def sheet_table(sheet: Sheet, csv: str = "") -> Shown:
    """A sheet as part of an answer or an explorer. `csv` names a file for it under data/."""
    return tabled(sheet_html(sheet), repr(sheet), (csv, sheet.to_frame()) if csv else None)


def sheet_document(sheet: Sheet, title: str = "", risk: pd.DataFrame | None = None) -> Shown:
    """A `sheet` with all that a stranger needs to check it. Its name is not shown twice.

    `title` is that of the page, and `risk` a frame from `banker_risk`: one player's, by default.
    """
    name = "" if sheet.name == title else sheet.name
    bare = Sheet(sheet.lines, name=name, stake=sheet.stake, note=sheet.note)
    pays = f"A pay is the bettor's gain, as a multiple of {sheet.stake}: -1 loses it, 0 is a push."
    sections: dict[str, list[Part]] = {
        "Game and rules": [],
        "Return table": [note(pays), sheet_table(bare)],
        "Strategy": [],
        "Bankroll and worst round": _risks(
            sheet, sheet.banker_risk(1, shared=True) if risk is None else risk
        ),
        "Method": [],
    }
    for heading, words in sheet.sections.items():
        sections.setdefault(heading, []).extend(map(note, words.splitlines()))
    if isinstance(sheet, DealtSheet):
        sections["Game and rules"] += _rules(sheet)
        sections["Strategy"] += _strategy(sheet) if sheet.has_choices else []
        sections["Method"] += [note(_method(sheet))]
    given = note("The figures follow exactly from the ways in the table, which were given.")
    made_with = note(f"Made with cardlab {version('cardlab')}.")
    sections["Method"] = [*(sections["Method"] or [given]), made_with]
    html = (
        f"<h2>{escape(heading)}</h2>{''.join(part.html for part in parts)}"
        for heading, parts in sections.items()
        if parts
    )
    return Shown({"text/html": "".join(html), "text/plain": repr(sheet)})


def _risks(sheet: Sheet, risk: pd.DataFrame) -> list[Part]:
    needs = amounts.in_words(sheet.bankroll(risk.attrs["risk"], risk.attrs["rounds"]))
    worst = amounts.in_words(max(0, -min(sheet.gains)))
    bettor = f"For a bettor, the bankroll is {needs} stakes, and the worst round loses {worst}."
    return [note("For the bank:"), risk_table(risk), note(bettor)]


def _strategy(sheet: DealtSheet) -> list[Part]:
    stretches = sheet.strategy.rename(columns=str.capitalize).drop(columns="Hands")
    best = "Each choice is the one with the greatest expected value for the cards seen."
    return [note(best), note(sheet.summary[-1]), table(stretches, ".2%")]


def _method(sheet: DealtSheet) -> str:
    counted = f"The return table counts all {sheet.gains.total:,} equally likely deals"
    removal = ", by inclusion and exclusion over the cards that two hands could share"
    return f"{counted}{removal if sheet.has_banker else ''}."


def _rules(sheet: DealtSheet) -> list[Part]:
    """The deck, the deal, what is seen, the order of hands, and what the bet pays."""
    game, jokers = sheet.game, sheet.game.deck.count(JOKER)
    lowest, decks = game.deck[0].rank, game.deck.count(game.deck[0])
    cards = str(game.deck)
    if game.deck == deck(lowest, jokers=jokers, decks=decks):
        cards = f"{decks} of each card from {RANKS[lowest]} to A in four suits"
        cards += f", and {jokers} {'joker' if jokers == 1 else 'jokers'}" if jokers else ""
    deal = f"Each round is dealt from a fresh shuffle. A hand has {game.hand_size} cards. "
    deal += (
        "The player's hand meets the banker's."
        if sheet.has_banker
        else "The bet is on that hand alone."
    )
    if sheet.has_choices:
        deal += f" The player chooses on seeing {sheet.sees} of their own cards"
        deal += f" and {sheet.up or 'none'} of the banker's."
    if game.wild:
        deal += f" Wild cards, which stand for any other: {Hand(sorted(game.wild))}."
    if game.ranking.knockout:
        deal += " Some hands knock out certain stronger ones, against the order below."
    hands = game.strengths().groupby("category", sort=False)
    order = hands.agg(Weakest=("hand", "first"), Strongest=("hand", "last"), Ways=("count", "sum"))
    order = order[::-1].rename(index=dict(game.labels)).rename_axis("Hand, best first")
    pays = pd.Series(sheet.pays, name="Pays").map(amounts.in_full).rename_axis("Outcome")
    return [
        note(f"The deck has {len(game.deck)} cards: {cards}."),
        note(deal),
        table(order),
        note("The bet is settled by this table alone."),
        table(pays),
    ]


def risk_table(risk: pd.DataFrame) -> Shown:
    """The frame from `sheet.banker_risk`, with the night and the table that it is about."""
    rounds, ruin = risk.attrs["rounds"], amounts.in_words(100 * risk.attrs["risk"])
    night = "one round" if rounds == 1 else f"{rounds:,} rounds"
    caption = (
        f"In stakes. The last two columns are for a night of {night} and a {ruin}% risk of ruin, "
        "and the others for one round. Single figures are exact."
    )
    if "worst_seen" in risk:
        caption = f"{caption.removesuffix('.')}, but for the worst loss seen in the sample."
    if max(risk.index) > 1:
        seats = "all back one outcome" if risk.attrs["shared"] else "are each dealt a hand"
        caption = f"The opponents {seats}. {caption}"
    shown = risk.rename(columns=RISK_COLUMNS).rename_axis("Opponents")
    formats = dict.fromkeys(shown, ",.2f") | {"Mean gain": "+.4f", "Ends ahead": ".1%"}
    return table(shown, formats, caption=caption)


def amount_box(label: str, amount: Fraction) -> Any:
    """A box of text, since a box of numbers keeps its old value when it cannot read the new."""
    written = amounts.in_full(amount)
    return widgets.Text(written, description=label, layout={"width": "18.5em"})


def sheet_explorer(sheet: Sheet, solve_for: str = "", edge: Any = 0.03) -> Explorer:
    """Change any pay of a sheet, and see what one outcome must pay to reach a target edge.

    `solve_for` is the outcome that is chosen at first, and `edge` the target, as 0.03 or "3%".
    """
    boxes = {f"pay_{number}": line for number, line in enumerate(sheet.lines)}
    names = {line.outcome: line.label or line.outcome for line in sheet.lines}

    def answer(solve_for: str, target: str, **typed: str) -> Iterator[Part]:
        pays = {boxes[box].outcome: text for box, text in typed.items()}
        yield sheet_table(sheet.repriced(pays))
        del pays[solve_for]  # a line that is named for its pay must keep its name
        try:
            wanted = per_cent("the target edge", target, -100, 100)
            pay = fraction_in_words(sheet.repriced(pays).pay_for(solve_for, wanted))
            yield note(f"For an edge of {percent(wanted)}, {names[solve_for]} must pay {pay}.")
        except ValueError as error:
            yield note(f"⚠ {error}")

    return Explorer(
        answer,
        **{box: amount_box(names[line.outcome], line.pay) for box, line in boxes.items()},
        solve_for=widgets.Dropdown(
            options=[(label, outcome) for outcome, label in names.items()],
            value=sheet.line(solve_for or sheet.lines[0].outcome).outcome,
        ),
        target=amount_box("Target edge, %", 100 * share("edge", edge, -1, 1)),
    )
