"""The one way in which a table is written as HTML."""

from collections.abc import Iterable, Sequence
from html import escape

NO_MATHS = 'class="tex2jax_ignore mathjax_ignore"'  # two dollar signs in a label are not a formula


def table_html(
    heading: Iterable[str], rows: Iterable[Iterable[str]], sides: Sequence[str], caption: str = ""
) -> str:
    """Cells are HTML, and the `caption` is text. Each column has its side, "left" or "right"."""

    def row(tag: str, cells: Iterable[str]) -> str:
        pairs = zip(cells, sides, strict=True)
        marked = (f'<{tag} style="text-align:{side}">{cell}</{tag}>' for cell, side in pairs)
        return f"<tr>{''.join(marked)}</tr>\n"

    body = "".join(row("td", cells) for cells in rows)
    grid = f"<table><thead>{row('th', heading)}</thead><tbody>\n{body}</tbody></table>"
    footnote = f"<p><small>{escape(caption)}</small></p>" if caption else ""
    return f'<div {NO_MATHS} style="overflow-x:auto">{grid}{footnote}</div>'
