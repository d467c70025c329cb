"""The kernel that reports and `cardlab lab` start: this Python, with Chinese in its charts."""

import math
import os
import re
from typing import Any

import matplotlib as mpl
from ipykernel.kernelspec import RESOURCES, get_kernel_dict
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpec, KernelSpecManager
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.text import Text

from cardlab._engine.fonts import add_chinese_font

MOST_CSV_CELLS = 20_000  # about 300 kB on the page
FONT, HOOK = add_chinese_font(), f"{__name__}:allow_chinese"
CHINESE = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")


class Kernels(KernelSpecManager):
    """The reader's kernels, with "python3" always the environment that cardlab runs in."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        if kernel_name != NATIVE_KERNEL_NAME:
            return super().get_kernel_spec(kernel_name)
        spec = get_kernel_dict(extra_arguments=[f"--ext={__name__}"])
        return KernelSpec(resource_dir=RESOURCES, **spec)


def load_ipython_extension(shell: Any) -> None:
    shell.events.register("pre_run_cell", _hook_figures)  # again each time: a style may reset it
    if os.environ.get("CARDLAB_PAGE") == "1":
        _add_csv_to_frames(shell)


def _add_csv_to_frames(shell: Any) -> None:
    """Give a DataFrame its CSV as one more form, unless that would swamp the page."""
    from pandas import DataFrame

    from cardlab.frames import csv_text

    def with_csv(frame: DataFrame, **_: object) -> dict[str, str]:
        return {"text/csv": csv_text(frame)} if 0 < frame.size <= MOST_CSV_CELLS else {}

    shell.display_formatter.mimebundle_formatter.for_type(DataFrame, with_csv)


def _hook_figures(_cell: object) -> None:
    if HOOK not in mpl.rcParams["figure.hooks"]:
        mpl.rcParams["figure.hooks"] = [*mpl.rcParams["figure.hooks"], HOOK]


def allow_chinese(figure: Figure) -> None:
    """Let a new figure take from our Chinese font whatever its own fonts lack.

    That is done for each figure, since most styles, and seaborn, replace the list of fonts.
    """
    if FONT not in mpl.rcParams["font.family"]:
        mpl.rcParams["font.family"] = [*mpl.rcParams["font.family"], FONT]
    figure.add_artist(_ChineseBesideFormulas()).set(zorder=-math.inf, in_layout=False)


class _ChineseBesideFormulas(Artist):
    """Text that has a formula uses its first font only. This is drawn first, and changes that."""

    def draw(self, renderer: Any) -> None:
        for text in self.figure.findobj(Text):
            if "$" in text.get_text() and CHINESE.search(text.get_text()):
                text.set_fontfamily(FONT)
