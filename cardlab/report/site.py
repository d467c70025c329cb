"""A folder of report pages, linked to one another and to an index."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from bs4 import Tag
from filelock import FileLock
from joblib import cpu_count
from nbformat import NotebookNode

from cardlab._engine.progress import progress
from cardlab.report import notebooks
from cardlab.report.article import article
from cardlab.report.pages import (
    SITE_MARK,
    ReportPage,
    has_mark,
    note_links,
    page_for,
    point_links,
    read_pages,
)
from cardlab.report.templates import write_site
from cardlab.report.widgets import UNSAVED

LOCK = ".cardlab.lock"
MOST_KERNELS = 4  # each may take 1 GB, and a report lasts as long as its slowest notebook anyway


@dataclass(frozen=True)
class Report:
    """The page written for each notebook, what those pages lack, and why others have none."""

    pages: dict[Path, Path] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def report(names: Sequence[str], out: Path, stored: bool = False) -> Report:
    """Run notebooks, or take their saved outputs, and write their pages.

    A notebook that fails keeps its last good page, and does not stop the others.
    """
    paths = notebooks.find(names)
    index = out / "index.html"
    if index.exists() and not has_mark(index, SITE_MARK):
        raise ValueError(f"{index} is not a cardlab report; move it, or choose another --out")
    out.mkdir(parents=True, exist_ok=True)
    made, articles = Report(), {}
    kernels = min(len(paths), MOST_KERNELS, max(2, cpu_count()))
    pool = ThreadPoolExecutor(kernels)  # in threads, nbclient leaves Ctrl-C alone
    with progress("notebooks", len(paths)) as bar:
        run = partial(notebooks.execute, on_cell=bar.update, for_page=True, alone=kernels == 1)
        # Our later notebooks are the longer ones. Starting with them, all kernels end together.
        runs = {
            pool.submit(notebooks.stored if stored else run, path): path for path in paths[::-1]
        }
        pool.shutdown(wait=False)
        for done in as_completed(runs):
            path = runs[done]
            try:
                articles[path] = _article(path, done.result(), made.warnings)
            except Exception as error:  # of any kind: one must not cost the others their pages
                made.failures.append(f"{path}: {error}")
    if articles:
        with FileLock(out / LOCK):  # another run may be adding its own pages
            made.pages.update(
                _add({path: articles[path] for path in paths if path in articles}, out)
            )
    return made


def _article(path: Path, notebook: NotebookNode, warnings: list[str]) -> Tag:
    def warn(lack: str) -> None:
        warnings.append(f"{path.name}: {lack}")

    unsaved = [str(number) for number, cell in enumerate(notebook.cells, 1) if _is_unsaved(cell)]
    if unsaved:
        warn(f"no output was saved for cell {', '.join(unsaved)}; leave out --stored to run it")
    tree = article(notebook, path.parent, warn)
    note_links(tree, path.parent)
    return tree


def _is_unsaved(cell: NotebookNode) -> bool:
    """Whether a cell was saved before it had run, or with a widget that lacks its state."""
    if cell.cell_type != "code" or "skip-execution" in cell.metadata.get("tags", []):
        return False
    texts = [output.get("data", {}).get("text/plain") for output in cell.outputs]
    return UNSAVED in texts or bool(cell.source.strip() and not (cell.execution_count or texts))


def _add(articles: dict[Path, Tag], out: Path) -> dict[Path, Path]:
    """Join fresh articles to the pages that a folder holds. Returns each notebook's file."""
    pages = {page.name: page for page in read_pages(out)}
    files = {}
    for path, tree in articles.items():
        page = page_for(path, tree, pages.values(), out)
        pages[page.name] = page
        files[path] = out / f"{page.name}.html"
    ordered = sorted(pages.values(), key=_reading_order)
    for page in ordered:
        point_links(page.article, ordered)
    write_site(out, ordered)
    return files


def _reading_order(page: ReportPage) -> tuple[int, str]:
    """The project's notebooks by their numbers, and then a reader's by name."""
    ours = list(notebooks.shipped())
    return ours.index(page.source) if page.source in ours else len(ours), page.name
