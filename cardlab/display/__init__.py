"""What a notebook shows: computed sentences, tables, charts and explorers."""

from cardlab.display.charts import COLOURS, GREY, Chart
from cardlab.display.distributions import distribution_chart, distribution_html
from cardlab.display.explorer import Adjust, Explorer
from cardlab.display.showdown import (
    count_chart,
    labelled,
    odds_table,
    win_rate_chart,
    win_rate_table,
)
from cardlab.display.showdown_explorers import odds_explorer, table_explorer
from cardlab.display.stakes import risk_table, sheet_explorer, sheet_html, sheet_table
from cardlab.display.text import answer, listed, literal, note, say, table
from cardlab.distributions import Distribution
from cardlab.estimates import percent
from cardlab.frames import estimates
from cardlab.shell import running_shell
from cardlab.stakes import Sheet

__all__ = [
    "COLOURS",
    "GREY",
    "Adjust",
    "Chart",
    "Explorer",
    "answer",
    "count_chart",
    "distribution_chart",
    "estimates",
    "labelled",
    "listed",
    "literal",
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
    html = shell.display_formatter.formatters["text/html"]
    html.for_type(Distribution, distribution_html)
    html.for_type(Sheet, sheet_html)
