"""What a notebook shows: computed sentences, tables, charts and explorers."""

from cardlab.display.charts import COLOURS, GREY, Chart
from cardlab.display.explorer import Explorer
from cardlab.display.text import estimates, literal, note, say, table
from cardlab.results import percent

__all__ = [
    "COLOURS",
    "GREY",
    "Chart",
    "Explorer",
    "estimates",
    "literal",
    "note",
    "percent",
    "say",
    "table",
]
