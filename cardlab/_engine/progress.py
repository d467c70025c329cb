"""Progress bars that leave nothing behind, in a terminal or in a saved notebook."""

import io
import os
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm


def running_shell() -> Any:
    """The shell, or None. Outside one, IPython is never loaded."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


@contextmanager
def progress(label: str, total: int, items: Iterable[Any] | None = None) -> Iterator[Any]:
    """A bar that appears after half a second. CARDLAB_PROGRESS=0 hides it.

    Call its `update`, or give `items` and loop over the bar in their place.

    Ctrl-C inside it is always a KeyboardInterrupt. One that arrives while a kernel hands back its
    arrays comes from numba wrapped in a SystemError, which would read as a crash.
    """
    hidden = os.environ.get("CARDLAB_PROGRESS") == "0"
    kind = _NotebookBar if hasattr(running_shell(), "kernel") else tqdm
    bar = kind(
        items, desc=label, total=total, unit_scale=True, delay=0.5, leave=False, disable=hidden
    )
    try:
        with bar:
            yield bar
    except SystemError as error:
        cause = error.__cause__
        while isinstance(cause, SystemError):
            cause = cause.__cause__
        if isinstance(cause, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        raise


class _NotebookBar(tqdm):  # type: ignore[type-arg]
    """A line of output that is rewritten, then emptied. A widget would be saved as a dead one."""

    monitor_interval = 0  # tqdm's own thread would write to whichever cell is running

    def __init__(self, items: Any, **options: Any) -> None:
        self._output: dict[str, str] = {}
        super().__init__(items, file=io.StringIO(), ncols=80, ascii=False, **options)

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        text = str(self) if msg is None else msg
        shown = bool(self._output)
        self._output = self._output or {"display_id": uuid.uuid4().hex}
        content = {"text/plain": text} if text else {}
        running_shell().display_pub.publish(content, transient=self._output, update=shown)
