"""What a notebook shows: computed sentences, tables, charts and explorers."""

from cardlab._engine.progress import running_shell
from cardlab.display.charts import COLOURS, GREY, Chart
from cardlab.display.distributions import distribution_chart, distribution_html
from cardlab.display.explorer import Adjust, Explorer
from cardlab.display.fractions import show_fractions_as_figures
from cardlab.display.showdown import (
    count_chart,
    labelled,
    odds_table,
    win_rate_chart,
    win_rate_table,
)
from cardlab.display.showdown_explorers import odds_explorer, table_explorer
from cardlab.display.stakes import risk_table, sheet_explorer, sheet_html, sheet_table
from cardlab.display.text import (
    answer,
    cited,
    figure,
    findings,
    listed,
    literal,
    names,
    note,
    say,
    table,
)
from cardlab.distributions import Distribution
from cardlab.estimates import percent
from cardlab.frames import estimates
from cardlab.stakes import Sheet

__all__ = [
    "COLOURS",
    "GREY",
    "Adjust",
    "Chart",
    "Explorer",
    "answer",
    "cited",
    "count_chart",
    "distribution_chart",
    "estimates",
    "figure",
    "findings",
    "labelled",
    "listed",
    "literal",
    "names",
    "note",
    "odds_explorer",
    "odds_table",
    "percent",
    "risk_table",
    "say",
    "sheet_explorer",
    "sheet_table",
    "table",
    "table_explorer",
    "win_rate_chart",
    "win_rate_table",
]

if shell := running_shell():
    show_fractions_as_figures(shell)
    html = shell.display_formatter.formatters["text/html"]
    html.for_type(Distribution, distribution_html)
    html.for_type(Sheet, sheet_html)
