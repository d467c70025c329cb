"""A notebook that has been run, as HTML that needs no kernel and no network."""

import re
from collections import Counter
from collections.abc import Callable
from html import escape
from itertools import pairwise
from mimetypes import add_type, guess_type
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup, Comment, Tag
from nbconvert.filters.highlight import Highlight2HTML
from nbformat import NotebookNode
from nbformat.v4 import new_raw_cell

from cardlab.display.pictures import data_address
from cardlab.report.formulas import typeset
from cardlab.report.outputs import in_chinese, output_html
from cardlab.report.prose import markdown

HEADINGS = "h1, h2, h3, h4, h5, h6"
NOT_A_HEADING = re.compile("^(?!h[1-6]$)")
SHOWN_CODE = {"parameters", "open"}  # the tags of cells whose code starts unfolded

add_type("image/webp", ".webp")  # unknown to Python before 3.13


def article(notebook: NotebookNode, folder: Path, warn: Callable[[str], object]) -> Tag:
    """A notebook's prose and results, with its calculators and findings first.

    A cell's tag `x` becomes the class `tag-x`. A part that has a translation is marked `data-in`
    its language. Pictures are looked for in `folder`, and `warn` is told of any that is missing.
    """
    tree = BeautifulSoup("<article></article>", "html.parser").select("article")[0]
    for number, (cell, following) in enumerate(pairwise([*notebook.cells, new_raw_cell()]), 1):
        part = BeautifulSoup(_cell(cell, number), "html.parser")
        if cell.cell_type == "markdown" and _is_chinese(following):
            for translated in part.find_all(NOT_A_HEADING, {"data-in": False}, recursive=False):
                translated["data-in"] = "en"
        tree.append(part)
    _name_headings(tree)
    _translate_headings(tree)
    _lift(tree)
    for image in tree.select("img[src]"):
        _embed(image, folder, warn)
    typeset(tree)
    return tree


def _is_chinese(cell: NotebookNode) -> bool:
    """Whether a cell is the Chinese for the Markdown cell before it, less that cell's headings."""
    return cell.cell_type == "markdown" and "zh" in cell.metadata.get("tags", [])


def _cell(cell: NotebookNode, number: int) -> str:
    if cell.cell_type == "markdown":
        html = markdown(cell.source, cell.get("attachments"))
        return in_chinese(html) if _is_chinese(cell) else html
    if not cell.source.strip():
        return ""
    if cell.cell_type == "raw":
        return f"<pre>{escape(cell.source)}</pre>"
    tags = cell.metadata.get("tags", [])
    is_open = SHOWN_CODE.intersection(tags) or any(map(_is_bare_value, cell.outputs))
    fold = "<details open>" if is_open else "<details>"
    code = Highlight2HTML(pygments_lexer="ipython3")(cell.source)
    results = "".join(output_html(output, number) for output in cell.outputs)
    classes = escape(" ".join(["cell", *(f"tag-{tag}" for tag in tags)]))
    return (
        f'<div class="{classes}">{fold}<summary>code</summary>{code}</details>'
        f'<div class="results">{results}</div></div>'
    )


def _is_bare_value(output: NotebookNode) -> bool:
    """A result such as `True`, which means nothing without its code."""
    return output.output_type == "execute_result" and list(output.data) == ["text/plain"]


def _lift(tree: Tag) -> None:
    """Move the calculators, and then the findings, up to just under the opening words."""
    calculators = tree.select(".cell:has(.calculator):not(.tag-findings)")
    lifted = calculators + tree.select(".cell.tag-findings")
    for cell in lifted:
        cell.insert(0, *_lead_in(cell))
        cell.extract()
    opening_ends = tree.select_one(":scope > h2, :scope > h1 ~ .cell")
    place = tree.index(opening_ends) if opening_ends else len(tree) if tree.h1 else 0
    tree.insert(place, *lifted)


def _lead_in(cell: Tag) -> list[Tag]:
    """A `cell`'s heading and the paragraphs under it, if they would be left over nothing."""
    after = cell.find_next_sibling()
    parts: list[Tag] = []
    for part in cell.find_previous_siblings():
        parts.insert(0, part)
        if part.name != "p" and not part.has_attr("data-in"):
            return parts if part.name == "h2" and (after is None or after.name == "h2") else []
    return []


def _name_headings(tree: Tag) -> None:
    """Anchors as Jupyter names them, with a number on any repeat."""
    used: Counter[str] = Counter()
    for heading in tree.select(HEADINGS):
        name = str(heading.get("id") or heading.get_text().replace(" ", "-"))
        used[name] += 1
        heading["id"] = name if used[name] == 1 else f"{name}-{used[name]}"


def _translate_headings(tree: Tag) -> None:
    """Give both languages to a heading that has `<!-- zh: 规则 -->` on the line under it."""
    for heading in tree.select(HEADINGS):
        after = next((part for part in heading.next_siblings if str(part).strip()), None)
        if isinstance(after, Comment) and (chinese := re.fullmatch(r" *zh: *(.+?) *", after)):
            both = (
                f'<span data-in="en">{heading.decode_contents()}</span>'
                f'<span data-in="zh" lang="zh">{escape(chinese[1])}</span>'
            )
            heading.clear()
            heading.append(BeautifulSoup(both, "html.parser"))


def _embed(image: Tag, folder: Path, warn: Callable[[str], object]) -> None:
    """Put a local picture into the page, or say in its place that it is missing."""
    address = urlsplit(str(image["src"]))
    if address.scheme or address.netloc:
        return
    name = unquote(address.path)
    kind = guess_type(name)[0] or ""
    if kind.startswith("image/") and (folder / name).is_file():
        image["src"] = data_address(kind, (folder / name).read_bytes())
        return
    warn(f"there is no picture {name!r} in {folder}")
    missing = f'<span class="missing mathjax_ignore">Missing picture: {escape(name)}</span>'
    image.replace_with(BeautifulSoup(missing, "html.parser"))
