"""Articles set in whole pages, with their style, fonts, contents and index."""

import re
from collections.abc import Sequence
from pathlib import Path

import jinja2
from bs4 import BeautifulSoup, Tag
from pygments.formatters import HtmlFormatter

from cardlab.display.pictures import data_address
from cardlab.report.drafts import replace_whole
from cardlab.report.fonts import font_for
from cardlab.report.pages import SITE_MARK, ReportPage

TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("cardlab", "report"), autoescape=True)
TEMPLATES.globals["light_code"] = HtmlFormatter(style="default").get_style_defs(".highlight")
TEMPLATES.globals["dark_code"] = HtmlFormatter(style="github-dark").get_style_defs(".highlight")


def write_site(folder: Path, pages: Sequence[ReportPage]) -> None:
    """Write each of the `pages` in a `folder`, and an index of them all."""
    shared = {"pages": pages, "without_links": _without_links, "summary": _summary}
    bodies = [TEMPLATES.get_template("notebook.html").render(shared, page=page) for page in pages]
    index = TEMPLATES.get_template("index.html").render(shared)
    every_glyph = font_for("".join([index, *bodies]))
    for page, body in zip(pages, bodies, strict=True):
        head = {"mark": SITE_MARK, "title": f"{page.title} · cardlab", "source": page.source}
        write_html(folder / f"{page.name}.html", body, every_glyph, **head)
    write_html(folder / "index.html", index, every_glyph, mark=SITE_MARK, title="cardlab")


def write_html(file: Path, body: str, glyphs: bytes = b"", **head: object) -> None:
    """Write a whole page around a `body`. `glyphs` is a smaller font to cut the page's from."""
    font = data_address("font/woff", font_for(body, glyphs))
    html = TEMPLATES.get_template("page.html").render(head, body=body, font=font)
    replace_whole(file, html.encode())


def _without_links(heading: Tag) -> str:
    """A heading's content, fit to stand inside a link."""
    return re.sub(r"</?a\b[^>]*>", "", heading.decode_contents())


def _summary(page: ReportPage, language: str) -> str:
    """A page's first finding, or else its first paragraph, with links that work from the index.

    `language` is a CSS pseudo-class that picks the English or the Chinese parts.
    """
    places = [place + language for place in (".tag-findings li", ".tag-findings p", "p")]
    first = next(filter(None, map(page.article.select_one, places)), None)
    summary = BeautifulSoup(first.decode_contents() if first else "", "html.parser")
    for anchor in summary.select("a[href^='#']"):
        anchor["href"] = page.link + str(anchor["href"])
    return summary.decode()
