"""Find notebooks by name, and run copies of them."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import nbformat
from ipykernel.kernelspec import RESOURCES, get_kernel_dict
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from cardlab.checks import tidy
from cardlab.files import NOTEBOOKS

WIDGET = "application/vnd.jupyter.widget-view+json"


def shipped() -> dict[str, Path]:
    """The project's notebooks by name, in reading order: 01_zhajinhua.ipynb is "zhajinhua"."""
    return {name_of(path): path for path in sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))}


def name_of(path: Path) -> str:
    return re.sub(r"^\d\d_", "", path.stem)


def find(names: Sequence[str]) -> list[Path]:
    """The notebooks with these names or paths; all of the project's if none is given."""
    known, found = shipped(), []
    for name in names:
        path = Path(name).expanduser()
        if path.suffix.lower() == ".ipynb" and path.is_file():
            found.append(path.resolve())
        elif (short := re.sub(r"[- ]", "_", tidy(name_of(path)))) in known and not path.suffix:
            found.append(known[short])
        else:
            raise ValueError(f"no notebook {name!r}; give a path or one of {', '.join(known)}")
    return list(dict.fromkeys(found or known.values()))


def read(path: Path) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook: {error}") from None
    return notebook


class _ThisPython(AsyncKernelManager):
    """A kernel in the environment that cardlab runs in, whatever kernels the reader has."""

    def __init__(self, **options: Any) -> None:
        super().__init__(transport_encryption="auto", **options)

    @property
    def kernel_spec(self) -> KernelSpec:
        return KernelSpec(resource_dir=RESOURCES, **get_kernel_dict())


def execute(path: Path, on_cell: Callable[..., Any] | None = None) -> NotebookNode:
    """A freshly run copy of a notebook. A failure is a ValueError that names the cell."""
    notebook = read(path)
    started = [0]

    def starting(cell: NotebookNode, cell_index: int) -> None:
        started[0] = cell_index
        if on_cell:
            on_cell()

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
        client.execute(env=os.environ | {"CARDLAB_PROGRESS": "0"})
    except (CellExecutionError, DeadKernelError) as error:
        cause = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else error
        place, source = started[0] + 1, notebook.cells[started[0]].source
        raise ValueError(f"{path.name} failed in cell {place}: {cause}\n\n{source}") from None
    for output in outputs(notebook):
        output.get("data", {}).pop(WIDGET, None)  # no kernel is left to answer it
    notebook.metadata.pop("widgets", None)
    return notebook


def outputs(notebook: NotebookNode) -> list[NotebookNode]:
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def copy_to(folder: Path) -> list[Path]:
    """Copy in the notebooks that a folder lacks. Returns those that differ, left as they are."""
    folder.mkdir(parents=True, exist_ok=True)
    kept = []
    for source in shipped().values():
        copy = folder / source.name
        if not os.path.lexists(copy):
            copy.write_bytes(source.read_bytes())
        elif not copy.is_file() or copy.read_bytes() != source.read_bytes():
            kept.append(copy)
    return kept
