"""Return tables, the banker's risk, and an explorer for the pays of any bet."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import ipywidgets as widgets
import pandas as pd

from cardlab._engine.figures import fraction_in_words
from cardlab._input.numbers import per_cent, share
from cardlab.display.explorer import Explorer
from cardlab.display.text import CHECKED_FIGURES, Part, Shown, note, table, with_csv
from cardlab.estimates import percent
from cardlab.frames import csv_text
from cardlab.stakes import Sheet, amounts

LONGEST_SHORT_LABEL = 20  # with longer ones, each box has a row to itself
RISK_COLUMNS = {
    "mean": "Mean gain",
    "sd": "SD",
    "worst_seen": "Worst seen",
    "worst_case": "Worst possible",
    "ahead": "Ends ahead",
    "bankroll": "Bankroll",
}


def sheet_html(sheet: Sheet) -> str:
    return with_csv(sheet._repr_html_(), sheet.to_frame())


def sheet_table(sheet: Sheet, csv: str = "") -> Shown:
    """A sheet as part of an answer or an explorer. `csv` names a file for it under data/."""
    data = {"text/html": sheet_html(sheet), "text/plain": repr(sheet)}
    if not csv:
        return Shown(data)
    return Shown(data | {"text/csv": csv_text(sheet.to_frame(), CHECKED_FIGURES)}, {"csv": csv})


def risk_table(risk: pd.DataFrame) -> Shown:
    """The frame from `sheet.banker_risk`, with the night that it is about."""
    rounds, ruin = risk.attrs["rounds"], amounts.in_words(100 * risk.attrs["risk"])
    night = "one round" if rounds == 1 else f"{rounds:,} rounds"
    caption = (
        f"In stakes. The last two columns are for a night of {night} and a {ruin}% risk of ruin, "
        "and the others for one round. Single figures are exact."
    )
    if "worst_seen" in risk:
        caption = f"{caption.removesuffix('.')}, but for the worst loss seen in the sample."
    shown = risk.rename(columns=RISK_COLUMNS).rename_axis("Opponents")
    formats = dict.fromkeys(shown, ",.2f") | {"Mean gain": "+.4f", "Ends ahead": ".1%"}
    return table(shown, formats, caption=caption)


def amount_box(label: str, amount: Fraction) -> Any:
    """A box of text, since a box of numbers keeps its old value when it cannot read the new."""
    is_short = 10**6 % amount.denominator == 0
    written = amounts.in_words(amount) if is_short else str(amount)
    return widgets.Text(written, description=label, tooltip=label, layout={"width": "18.5em"})


def sheet_explorer(sheet: Sheet, solve_for: str = "", edge: Any = 0.03) -> Explorer:
    """Change any pay of a sheet, and see what one outcome must pay to reach a target edge."""
    boxes = {f"pay_{number}": line for number, line in enumerate(sheet.lines)}
    names = {line.outcome: line.label or line.outcome for line in sheet.lines}

    def answer(solve_for: str, target: str, **typed: str) -> Iterator[Part]:
        priced = sheet.repriced({boxes[box].outcome: text for box, text in typed.items()})
        yield sheet_table(priced)
        try:
            wanted = per_cent("the target edge", target, -100, 100)
            pay = fraction_in_words(priced.pay_for(solve_for, wanted))
            yield note(f"For an edge of {percent(wanted)}, {names[solve_for]} must pay {pay}.")
        except ValueError as error:
            yield note(f"⚠ {error}")

    explorer = Explorer(
        answer,
        **{box: amount_box(names[line.outcome], line.pay) for box, line in boxes.items()},
        solve_for=widgets.Dropdown(
            options=[(label, outcome) for outcome, label in names.items()],
            value=sheet.line(solve_for or sheet.lines[0].outcome).outcome,
        ),
        target=amount_box("Target edge, %", 100 * share("edge", edge, -1, 1)),
    )
    if max(map(len, names.values())) > LONGEST_SHORT_LABEL:
        for box in boxes:
            explorer.controls[box].layout.width = "95%"
            explorer.controls[box].style.description_width = "85%"
    return explorer
