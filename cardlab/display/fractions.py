"""How exact results look in IPython, once `cardlab.display` is imported."""

from fractions import Fraction
from typing import Any

import pandas as pd

from cardlab._engine.figures import fraction_in_words


def show_fractions_as_figures(shell: Any) -> None:
    """Show a Fraction, alone or in a frame, as a short figure. The value itself stays exact."""
    text = shell.display_formatter.formatters["text/plain"]
    html = shell.display_formatter.formatters["text/html"]
    text.for_type(Fraction, lambda fraction, page, _: page.text(fraction_in_words(fraction)))
    for kind in (pd.DataFrame, pd.Series):
        text.for_type(kind, lambda data, page, _: page.text(repr(_rounded(data))))
    html.for_type(pd.DataFrame, lambda frame: _rounded(frame)._repr_html_())


def _rounded(data: Any) -> Any:
    """A copy of a frame or series, with floats for its Fractions."""
    if data.ndim > 1:
        return data.apply(_rounded)
    return data.map(_float) if data.dtype == object and Fraction in map(type, data) else data


def _float(cell: object) -> object:
    return float(cell) if isinstance(cell, Fraction) else cell
