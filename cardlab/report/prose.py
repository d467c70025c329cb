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
FENCE_OR_TABLE = re.compile(
    r"""
    ^ [ ]* (?P<fence>```+|~~~+) (?s:.*?) (?P=fence)
    | ^ (?P<table> \|.* \n \|[-:| ]*-[-:| ]* $ (?:\n\|.*)* )
    """,
    re.MULTILINE | re.VERBOSE,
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
    html = reader.render(FENCE_OR_TABLE.sub(_even_rows, CODE_OR_FORMULA.sub(set_aside, source)))
    return STAND_IN.sub(lambda found: escape(formulas[int(found[1])], quote=False), html)


def _even_rows(found: re.Match[str]) -> str:
    """A table with each row cut or padded to its header's width; mistune refuses any other."""
    if not found["table"]:
        return found[0]
    lines = (line.rstrip()[1:].removesuffix("|") for line in found["table"].splitlines())
    header, *rows = (re.split(r"(?<!\\)\|", line) for line in lines)
    width = len(header)
    return "\n".join(f"|{'|'.join((row + [' '] * width)[:width])}|" for row in [header, *rows])


def _tex(formula: str) -> str:
    """A formula less what Markdown added: a second backslash on its brackets, or quote marks."""
    if formula.startswith("\\\\"):
        formula = formula[1:-3] + formula[-2:]
    return re.sub(r"\n> ?", "\n", formula)
