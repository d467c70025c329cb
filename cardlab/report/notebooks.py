"""Find notebooks by name, and run copies of them."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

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
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook: {error}") from None
    return notebook


def stored(path: Path) -> NotebookNode:
    """A notebook's saved outputs, with stills for its widgets."""
    notebook = read(path)
    freeze(notebook)
    return notebook


class _ThisPython(AsyncKernelManager):
    def __init__(self, **options: Any) -> None:
        super().__init__(kernel_spec_manager=Kernels(), **options)
        self.transport_encryption = "auto"  # jupyter-client before 8.10 has none, and ignores this


def execute(
    path: Path,
    on_cell: Callable[..., Any] | None = None,
    for_page: bool = False,
    alone: bool = True,
) -> NotebookNode:
    """A freshly run copy of a notebook. A failure is a ValueError that names the cell.

    `for_page` asks for what only a page needs: the CSV of every DataFrame that is shown.
    Unless it runs `alone`, numpy gets one thread: idle ones spin on the other notebooks' cores.
    """
    notebook = read(path)
    notebook.metadata.pop("widgets", None)
    running = 0

    def starting(cell: NotebookNode, cell_index: int) -> None:
        nonlocal running
        running = cell_index
        if on_cell:
            on_cell()

    def failure(place: int, cause: object) -> ValueError:
        source = notebook.cells[place].source
        return ValueError(f"{path} failed in cell {place + 1}: {cause}\n\n{source}")

    settings = {"CARDLAB_PROGRESS": "0", "CARDLAB_PAGE": "1" if for_page else ""}
    threads = {} if alone else {"OPENBLAS_NUM_THREADS": "1"}
    client = NotebookClient(
        notebook,
        kernel_manager_class=_ThisPython,
        kernel_name="python3",
        on_cell_start=starting,
        record_timing=False,
        coalesce_streams=True,
        shutdown_kernel="immediate",
        resources={"metadata": {"path": path.parent}},
    )
    try:
        client.execute(env=threads | os.environ | settings)
    except (CellExecutionError, DeadKernelError) as error:
        # An error while a result is drawn is only in the outputs: the kernel's reply has none.
        raise failure(*next(_shown_errors(notebook), (running, error))) from None
    freeze(notebook)
    for place, cause in _shown_errors(notebook):
        raise failure(place, cause)
    return notebook


def _shown_errors(notebook: NotebookNode) -> Iterator[tuple[int, str]]:
    """Each error among the outputs, with its cell's place. One in a widget stops nothing."""
    return (
        (place, f"{output.ename}: {output.evalue}")
        for place, cell in enumerate(notebook.cells)
        for output in cell.get("outputs", [])
        if output.output_type == "error" and "raises-exception" not in cell.metadata.get("tags", [])
    )


def outputs(notebook: NotebookNode) -> list[NotebookNode]:
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]
