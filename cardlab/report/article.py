"""A notebook that has been run, as HTML that needs no script and no network."""

import base64
from collections import Counter
from collections.abc import Iterator
from html import escape
from mimetypes import guess_type
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from nbconvert.filters.ansi import ansi2html
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from ziamath.zmath import Latex


def article(notebook: NotebookNode, folder: Path) -> BeautifulSoup:
    """Prose and results, with a cell's tags as classes. Code is folded unless tagged `open`."""
    tree = BeautifulSoup("\n".join(_cells(notebook)), "html.parser")
    used: Counter[str] = Counter()
    for heading in tree.select("h1, h2, h3, h4, h5, h6"):  # anchors as Jupyter names them
        used[name := str(heading.get("id") or heading.get_text().replace(" ", "-"))] += 1
        heading["id"] = name if used[name] == 1 else f"{name}-{used[name]}"
    for image in tree.select("img[src]:not([src*=':'])"):
        file = folder / unquote(str(image["src"]))
        if (kind := guess_type(file)[0] or "").startswith("image/") and file.is_file():
            image["src"] = f"data:{kind};base64,{base64.b64encode(file.read_bytes()).decode()}"
    return tree


def _cells(notebook: NotebookNode) -> Iterator[str]:
    for number, cell in enumerate(notebook.cells, start=1):
        attached = cell.get("attachments")
        renderer = _Renderer(escape=False, exclude_anchor_links=True, attachments=attached)
        markdown = MarkdownWithMath(renderer).render
        if cell.cell_type == "markdown":
            yield markdown(cell.source)
        elif cell.cell_type == "code" and cell.source.strip():
            code = highlight(cell.source, PythonLexer(), HtmlFormatter())
            results = "".join(_output(output, markdown, number) for output in cell.outputs)
            tags = cell.metadata.get("tags", [])
            yield f"<details{' open' * ('open' in tags)}><summary>code</summary>{code}</details>"
            yield f'<div class="{escape(" ".join(tags))}">{results}</div>'


def _output(output: NotebookNode, markdown: Any, cell: int) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return str(data["text/html"])
    if text := data.get("text/markdown") or data.get("text/latex"):
        return str(markdown(text))
    for kind in ("image/png", "image/jpeg", "image/svg+xml"):
        if kind in data:
            about = output.metadata.get(kind, {})
            content = _base64(data[kind]) if "svg" in kind else data[kind].strip()
            alt = escape(about.get("alt", f"The picture made by cell {cell}"))
            width = f' width="{escape(str(about["width"]))}"' if "width" in about else ""
            return f'<figure><img alt="{alt}"{width} src="data:{kind};base64,{content}"></figure>'
    text = data.get("text/plain") or output.get("text") or "\n".join(output.get("traceback", []))
    return f"<pre>{ansi2html(text)}</pre>"


class _Renderer(IPythonRenderer):
    """Markdown with its formulas drawn as pictures."""

    def inline_math(self, body: str) -> str:
        return _formula(body, inline=True)

    def block_math(self, body: str) -> str:
        return f'<span class="formula">{_formula(body, inline=False)}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")


def _formula(latex: str, inline: bool) -> str:
    if max(latex, default="") >= "\u2e80":  # the formula font has no Chinese
        return f"<code>{escape(latex)}</code>"
    try:  # ziamath garbles `aligned`, which `align*` can stand in for
        formula = Latex(latex.replace("{aligned}", "{align*}"), size=18, inline=inline)
        drawing = formula.svgxml()
    except Exception:  # of many kinds; a reader's odd formula should not cost them the page
        return f"<code>{escape(latex)}</code>"
    _, top, _, height = map(float, drawing.attrib["viewBox"].split())
    return (
        f'<img class="maths" alt="{escape(latex)}" style="vertical-align:{-top - height:.1f}px" '
        f'src="data:image/svg+xml;base64,{_base64(formula.svg())}">'
    )


def _base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()
