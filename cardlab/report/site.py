"""A folder of report pages, linked to one another and to an index."""

import base64
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import jinja2
from bs4 import BeautifulSoup
from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from joblib import Parallel, cpu_count, delayed
from noto_cjk_sans_otc import FONT_PATH
from pygments.formatters import HtmlFormatter

from cardlab.progress import progress
from cardlab.report import notebooks
from cardlab.report.article import article

MARK = '<meta name="generator" content="cardlab">'  # only a page with this is ever replaced
TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("cardlab", "report"), autoescape=True)


@dataclass(frozen=True)
class Page:
    name: str
    article: Any  # a BeautifulSoup tree

    @property
    def link(self) -> str:
        return quote(f"{self.name}.html")

    @property
    def title(self) -> str:
        return str(self.article.h1.get_text()) if self.article.h1 else self.name


def report(names: Sequence[str], out: Path) -> list[str]:
    """Run notebooks and write their pages. Returns the failures, whose last good pages stay."""
    found = notebooks.find(names)
    paths = {_page_name(path): path for path in found}
    if len(paths) < len(found):
        raise ValueError("two of these notebooks have one name; give each its own --out folder")
    for file in (out / f"{name}.html" for name in [*paths, "index"]):
        if file.exists() and not _ours(file):
            raise ValueError(f"{file} is not a cardlab report; move it, or choose another --out")
    out.mkdir(parents=True, exist_ok=True)
    failures, fresh = [], {}
    with progress("cells", sum(len(notebooks.read(path).cells) for path in found)) as bar:
        # In threads, nbclient leaves Ctrl-C alone. Two notebooks at once keep the cores busy.
        parallel = Parallel(min(4, max(2, cpu_count())), backend="threading", return_as="generator")
        for (name, path), result in zip(
            paths.items(), parallel(delayed(_attempt)(path, bar) for path in found), strict=True
        ):
            if isinstance(result, str):
                failures.append(result)
            else:
                fresh[name] = article(result, path.parent)
                bar.write(f"Ran {path.name}")
    if fresh:
        _write(out, fresh)
    return failures


def _attempt(path: Path, bar: Any) -> Any:
    try:
        return notebooks.execute(path, bar.update)
    except Exception as error:  # one notebook must not cost the others their pages
        return str(error) if isinstance(error, ValueError) else f"{path.name} failed: {error!r}"


def _page_name(path: Path) -> str:
    known = {shipped.name: name for name, shipped in notebooks.shipped().items()}
    taken = path.stem.lower() in ("index", *known.values())
    return known.get(path.name, f"my_{path.stem}" if taken else path.stem)


def _ours(file: Path) -> bool:
    with file.open("rb") as page:
        return MARK.encode() in page.read(200)


def _write(out: Path, fresh: dict[str, Any]) -> None:
    """Write the fresh articles, and link in those that the folder already holds."""
    articles = dict(fresh)
    for file in out.glob("*.html"):
        if file.stem not in (*fresh, "index") and _ours(file):
            articles[file.stem] = BeautifulSoup(file.read_text("utf-8"), "html.parser").article
    order = dict.fromkeys([*notebooks.shipped(), *sorted(articles)])
    pages = [Page(name, articles[name]) for name in order if name in articles]
    for page in pages:
        _link(page.article, {other.name: other.link for other in pages})
    shared = {"pages": pages, "mark": MARK, "code": HtmlFormatter().get_style_defs(".highlight")}
    shared |= _font("".join(page.article.get_text() + page.name for page in pages))
    template = TEMPLATES.get_template("page.html")
    for name, current in [*((page.name, page) for page in pages), ("index", None)]:
        draft = out / f".{name}.draft"  # so that Ctrl-C never leaves half a page
        draft.write_text(template.render(shared, page=current), "utf-8")
        draft.replace(out / f"{name}.html")


def _link(tree: Any, links: dict[str, str]) -> None:
    """Point links to notebooks at the pages that exist."""
    for anchor in tree.find_all("a"):
        target = anchor.get("data-notebook", anchor.get("href", ""))
        if match := re.fullmatch(r"([^:]+\.ipynb)(#.*)?", target):
            anchor.attrs = {"data-notebook": target}
            if link := links.get(_page_name(Path(unquote(match[1])))):
                anchor["href"] = link + (match[2] or "")


def _font(text: str) -> dict[str, str]:
    """Just the Chinese and the suits that the pages use, as a font small enough to embed."""
    font = TTFont(str(FONT_PATH), fontNumber=2, recalcTimestamp=False)  # the simplified face
    codes = sorted({ord(c) for c in text + "♠♥♦♣" if c >= "\u2600"} & set(font.getBestCmap()))
    subsetter = Subsetter(Options(layout_features=[], hinting=False))
    subsetter.populate(unicodes=codes)
    subsetter.subset(font)
    font.flavor = "woff"
    font.save(file := io.BytesIO())
    ranges = ",".join(f"U+{code:X}" for code in codes)
    return {"font": base64.b64encode(file.getvalue()).decode(), "ranges": ranges}
