"""Markdown as JupyterLab reads it."""

import re
from html import escape
from typing import Any

from mistune import BlockParser, InlineParser
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

LINE = r"(?:(?!\n\s*\n).)"  # any character short of a paragraph's end
CODE_OR_FORMULA = re.compile(
    rf"""
    (?P<code> (?P<fence>```+|~~~+) .*? (?P=fence) | (?P<ticks>`+) {LINE}+? (?P=ticks) | \\\\\$ )
    | \\\$
    | \$\$ {LINE}+? \$\$
    | \$ (?:\\.|(?![\\`$]){LINE})+ \$
    | \\\\\( {LINE}+? \\\\\) | \\\\\[ {LINE}+? \\\\\]
    | \\begin\{{(?P<environment>[a-z]+\*?)\}} .*? \\end\{{(?P=environment)\}}
    """,
    re.DOTALL | re.VERBOSE,
)
STAND_IN = re.compile(r"cardlabformula(\d+)z")  # letters, which neither Markdown nor a URL alters


def markdown(source: str, attachments: Any = None) -> str:
    r"""HTML with its formulas still in TeX. They are set aside while the Markdown is read, so
    that a bar or a star inside one is not taken for Markdown's own.

    >>> markdown("*so* $a*b*c$")
    '<p><em>so</em> $a*b*c$</p>\n'
    """
    formulas: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        formulas.append(_tex(found[0]))
        return f"cardlabformula{len(formulas) - 1}z"

    renderer = IPythonRenderer(escape=False, exclude_anchor_links=True, attachments=attachments)
    reader = MarkdownWithMath(renderer, BlockParser(), InlineParser())
    html = reader.render(CODE_OR_FORMULA.sub(set_aside, source))
    return STAND_IN.sub(lambda found: escape(formulas[int(found[1])], quote=False), html)


def _tex(formula: str) -> str:
    """A formula less what Markdown added: a second backslash on its brackets, or quote marks."""
    if formula.startswith("\\\\"):
        formula = formula[1:-3] + formula[-2:]
    return re.sub(r"\n> ?", "\n", formula)
