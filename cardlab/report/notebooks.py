"""Find notebooks by name, and run copies of them."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from cardlab._input.labels import tidy
from cardlab.files import NOTEBOOKS
from cardlab.report.kernel import Kernels
from cardlab.report.widgets import freeze


def shipped() -> dict[str, Path]:
    """The project's notebooks by name, in reading order: 01_zhajinhua.ipynb is "zhajinhua"."""
    return {name_of(path): path for path in sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))}


def name_of(path: Path) -> str:
    return re.sub(r"^\d\d_", "", path.stem)


def find(names: Sequence[str]) -> list[Path]:
    """The notebooks with these names or paths; all of the project's if none is given."""
    paths = [_named(name) for name in names] or shipped().values()
    return list(dict.fromkeys(path.resolve() for path in paths))


def _named(name: str) -> Path:
    path = Path(name).expanduser()
    if path.suffix.lower() == ".ipynb":
        return path
    short = re.sub(r"[- ]", "_", tidy(name_of(path)))
    if path.suffix or short not in shipped():
        raise ValueError(f"no notebook {name!r}; give a path or one of {', '.join(shipped())}")
    return shipped()[short]


def read(path: Path) -> NotebookNode:
    """A notebook as it was saved."""
    try:
        notebook: NotebookNode = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise ValueError(f"not a notebook: {error}") from None
    return notebook


def stored(path: Path) -> NotebookNode:
    """A notebook's saved outputs, with stills for its widgets."""
    notebook = read(path)
    freeze(notebook)
    return notebook


def execute(
    path: Path,
    on_cell: Callable[[float], object] = lambda share: None,
    for_page: bool = False,
    alone: bool = True,
) -> NotebookNode:
    """A freshly run copy of a notebook. A failure is a ValueError that names the cell.

    `on_cell` is told of each cell's share of the notebook as it starts.
    `for_page` asks for what only a page needs: the CSV of every DataFrame that is shown.
    Unless it runs `alone`, numpy gets one thread: idle ones spin on the other notebooks' cores.
    """
    notebook = read(path)
    notebook.metadata.pop("widgets", None)
    started = [0]

    def starting(cell: NotebookNode, cell_index: int) -> None:
        started.append(cell_index)
        on_cell(1 / (len(notebook.cells) + 1))  # so that rounding cannot add up to over 1

    kernel = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=Kernels())
    kernel.transport_encryption = "auto"  # jupyter-client before 8.10 has none, and ignores this
    settings = {"CARDLAB_PROGRESS": "0", "CARDLAB_PAGE": "1" if for_page else ""}
    threads = {} if alone else {"OPENBLAS_NUM_THREADS": "1"}
    client = NotebookClient(
        notebook,
        km=kernel,
        on_cell_start=starting,
        record_timing=False,
        coalesce_streams=True,
        shutdown_kernel="immediate",
        resources={"metadata": {"path": path.parent}},
    )
    stopped = []
    try:
        client.execute(env=threads | os.environ | settings, cleanup_kc=True)
    except (CellExecutionError, DeadKernelError) as error:
        stopped.append((started[-1], str(error)))
    freeze(notebook)
    # An error while a result is drawn is only in the outputs: the kernel's reply has none.
    for place, cause in [*_shown_errors(notebook), *stopped]:
        raise ValueError(f"failed in cell {place + 1}: {cause}\n\n{notebook.cells[place].source}")
    return notebook


def _shown_errors(notebook: NotebookNode) -> Iterator[tuple[int, str]]:
    """Each error among the outputs, with its cell's place. One in a widget stops nothing."""
    return (
        (place, f"{output.ename}: {output.evalue}")
        for place, cell in enumerate(notebook.cells)
        for output in cell.get("outputs", [])
        if output.output_type == "error" and "raises-exception" not in cell.metadata.get("tags", [])
    )
