"""A report page: which notebook it shows, what it is called, and how it is read back."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, Tag

from cardlab.report.notebooks import shipped

SITE_MARK = '<meta name="generator" content="cardlab">'  # only a file with this is ever replaced
NOTEBOOK_LINK = re.compile(r"(?P<file>[^:]+\.ipynb)(?P<fragment>#.*)?")


@dataclass(frozen=True)
class ReportPage:
    """`name` is its file's, and `source` tells its notebook from all others."""

    name: str
    source: str
    article: Tag

    @property
    def link(self) -> str:
        return quote(f"{self.name}.html")

    @property
    def title(self) -> str:
        return self.article.h1.get_text() if self.article.h1 else self.name


def source_of(notebook: Path) -> str:
    """A project notebook's name, or a checksum of any other's path, which pages do not publish."""
    names = {path.resolve(): name for name, path in shipped().items()}
    path = notebook.resolve()
    return names.get(path) or sha256(bytes(path)).hexdigest()[:16]


def has_mark(file: Path, mark: str) -> bool:
    return file.is_file() and mark.encode() in file.read_bytes()[:200]


def read_pages(folder: Path) -> list[ReportPage]:
    """The pages that cardlab has written in a folder."""
    pages = []
    for file in sorted(folder.glob("*.html")):
        if file.stem == "index" or not has_mark(file, SITE_MARK):
            continue
        tree = BeautifulSoup(file.read_text("utf-8", errors="replace"), "html.parser")
        recorded = tree.select_one("meta[name=cardlab-source]")
        source = str(recorded["content"]) if recorded else file.stem
        if tree.article:
            pages.append(ReportPage(file.stem, source, tree.article))
    return pages


def page_for(
    notebook: Path, article: Tag, pages: Collection[ReportPage], folder: Path
) -> ReportPage:
    """A notebook's page, under the name that it had before or else the first that is free."""
    source, plain = source_of(notebook), _plain_name(notebook)
    earlier = [page.name for page in pages if page.source == source]
    files = [*(file.name for file in folder.iterdir()), *(f"{page.name}.html" for page in pages)]
    taken = {file.casefold() for file in files}
    names = (plain if number == 1 else f"{plain}-{number}" for number in count(1))
    free = next(name for name in names if f"{name}.html".casefold() not in taken)
    return ReportPage(earlier[0] if earlier else free, source, article)


def _plain_name(notebook: Path) -> str:
    """A reader's notebook, or their copy of ours, never takes the name of one of our pages."""
    name = _copy_of(notebook) or notebook.stem
    is_reserved = name.lower() in ("index", *shipped()) and source_of(notebook) != name
    return f"my_{name}" if is_reserved else name


def _copy_of(notebook: Path) -> str | None:
    return next((name for name, path in shipped().items() if path.name == notebook.name), None)


def note_links(article: Tag, folder: Path) -> None:
    """Record which notebook each link means, since its page may be written only later."""
    for anchor in article.select("a[href]"):
        if link := NOTEBOOK_LINK.fullmatch(str(anchor["href"])):
            anchor["data-notebook"] = link[0]
            anchor["data-source"] = source_of(folder / unquote(link["file"]))


def point_links(article: Tag, pages: Collection[ReportPage]) -> None:
    """Point links to notebooks at their pages. Ours stands in for a copy that has no page."""
    by_source = {page.source: page for page in pages}
    for anchor in article.select("a[data-source]"):
        file, mark, fragment = str(anchor["data-notebook"]).partition("#")
        ours = _copy_of(Path(unquote(file))) or ""
        page = by_source.get(str(anchor["data-source"])) or by_source.get(ours)
        anchor.attrs.pop("href", None)
        if page:
            anchor["href"] = page.link + mark + fragment
