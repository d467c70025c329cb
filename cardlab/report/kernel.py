"""The kernel that reports and `cardlab lab` start: this Python, with Chinese in its charts."""

import os
import re
from typing import Any

from ipykernel.kernelspec import RESOURCES, get_kernel_dict
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpec, KernelSpecManager
from noto_cjk_sans_otc import FONT_PATH

MOST_CSV_CELLS = 20_000
CHINESE = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")


class Kernels(KernelSpecManager):
    """The reader's kernels, with "python3" always the environment that cardlab runs in."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        if kernel_name != NATIVE_KERNEL_NAME:
            return super().get_kernel_spec(kernel_name)
        spec = get_kernel_dict(extra_arguments=[f"--ext={__name__}"])
        return KernelSpec(resource_dir=RESOURCES, **spec)


def load_ipython_extension(shell: Any) -> None:
    _add_chinese_font()
    if os.environ.get("CARDLAB_PAGE") == "1":
        _add_csv_to_frames(shell)


def _add_csv_to_frames(shell: Any) -> None:
    """Give a DataFrame its CSV as one more form, unless that would swamp the page."""
    from pandas import DataFrame

    from cardlab.spreadsheets import csv_text

    def with_csv(frame: DataFrame, **_: object) -> dict[str, str]:
        return {"text/csv": csv_text(frame)} if 0 < frame.size <= MOST_CSV_CELLS else {}

    shell.display_formatter.mimebundle_formatter.for_type(DataFrame, with_csv)


def _add_chinese_font() -> None:
    """Draw with our Chinese font whatever a chart's own fonts lack.

    A list of fonts in rcParams would not do: most styles, and seaborn, replace that list.
    """
    from matplotlib import _mathtext, font_manager

    manager: Any = font_manager.fontManager
    manager.addfont(str(FONT_PATH))
    chinese = manager.findfont(font_manager.FontProperties(family=["Noto Sans CJK SC"]))
    chosen = manager._find_fonts_by_props
    manager._find_fonts_by_props = lambda *given, **named: [*chosen(*given, **named), chinese]

    usual_glyph = _mathtext.UnicodeFonts._get_glyph

    def glyph(fonts: Any, name: str, kind: str, symbol: str) -> Any:
        """Text with a formula in it is set another way, which tries no list of fonts."""
        if CHINESE.fullmatch(symbol):
            return font_manager.get_font(chinese), ord(symbol), False
        return usual_glyph(fonts, name, kind, symbol)

    _mathtext.UnicodeFonts._get_glyph = glyph  # type: ignore[assignment,method-assign]
