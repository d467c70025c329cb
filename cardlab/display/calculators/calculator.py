"""What all calculators share: a still, tables for the page, and words in two languages."""

import base64
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cardlab._engine.kernels import Array
from cardlab.display.calculators.readers import READERS
from cardlab.display.text import Part, names

PAGE = Path(__file__).parent / "page"
OUTDATED = (
    "An earlier cardlab saved this calculator. Run its notebook again to make it live. "
    "这个计算器是旧版 cardlab 保存的，重新运行笔记本才能使用。"
)
# Both languages at once, since the switch between them needs a script too. The second reason
# shows unless form.js gets as far as to hide it.
WHY_A_STILL = (
    '<noscript class="reason"><style>.calculator p.reason { display: none; }</style>'
    '<div class="missing">JavaScript is off, so this is only an example. '
    "浏览器关闭了 JavaScript，下面只是一个示例。</div></noscript>"
    '<p class="reason missing">This browser is too old to run the calculator, so this is only an '
    "example. Open the page in Chrome 86, Safari 16.4, Firefox 113 or later. "
    "这个浏览器太旧，运行不了计算器，下面只是一个示例。"
    "请用 Chrome 86、Safari 16.4、Firefox 113 或更新的浏览器打开。</p>"
)
MOST_BYTES = 1_500_000  # of tables, which leaves half of a page to the rest of its notebook


class Words(NamedTuple):
    """One text in both languages of a page."""

    english: str
    chinese: str

    @classmethod
    def of(cls, label: "str | tuple[str, str]") -> "Words":
        """A pair, or a label that carries both names. Any other text serves for both languages.

        >>> Words.of("10 high 单10"), Words.of("Royal").chinese
        (Words(english='10 high', chinese='单10'), 'Royal')
        """
        return cls(*(label if isinstance(label, tuple) else names(label)))


@dataclass(frozen=True)
class Menu:
    """A choice on the page. It `resets` the typed fields if each option has its own."""

    name: str
    words: Words
    options: Sequence[tuple[str, Words]]
    opening: str
    resets: bool = False

    def __str__(self) -> str:
        return f"{self.words.english}: {dict(self.options)[self.opening].english}."


@dataclass(frozen=True, repr=False)
class Calculator:
    """A notebook shows the `still`. A report runs the `scripts`, which read the `tables`."""

    scripts: Sequence[str]
    tables: dict[str, Any]
    still: Sequence[Part]

    def __repr__(self) -> str:
        return "\n".join(["Calculator", *map(repr, self.still)])

    @property
    def html(self) -> str:
        """The still."""
        about = "A still. It is live on the report page, in a browser with JavaScript."
        if not self._saved:
            about = f"Only a still: its tables are over a page's limit of {MOST_BYTES / 1e6} MB."
        parts = "".join(part.html for part in self.still)
        return f'<div class="still"><p><small><b>Calculator.</b> {about}</small></p>{parts}</div>'

    @cached_property
    def _saved(self) -> dict[str, str]:
        """The output's metadata. Tables that are too large should not stop a notebook."""
        text = _json({"scripts": self.scripts, "tables": self.tables})
        return {"calculator": text} if len(text.encode()) <= MOST_BYTES else {}

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        return {"text/html": self.html, "text/plain": repr(self)}, self._saved


def live(still: str, saved: str) -> str:
    """A calculator's `still` and its `saved` metadata as HTML that needs nothing else.

    A script is renamed when its tables change form, so tables that were saved for an earlier one
    give only the still. Each script's scope lies inside the scopes of those before it.
    """
    content = json.loads(saved)
    known = {file.stem: file for file in PAGE.glob("*.js")}
    if not known.keys() >= set(content["scripts"]):
        return f'<p class="missing">{OUTDATED}</p>{still}'
    tables = _json([content["tables"], READERS]).replace("<", r"\u003c")
    scripts = [known[name].read_text("utf-8") for name in ["form", *content["scripts"]]]
    nested = "{\n".join(scripts) + "start(layout);" + "}" * (len(scripts) - 1)
    return (
        '<div class="calculator" data-switched>'  # a report's switch sets its language
        f"<style>{(PAGE / 'calculator.css').read_text('utf-8')}</style>"
        f'{still}<script type="application/json">{tables}</script>'
        f'<script>(() => {{"use strict";\n{nested}}})();</script>{WHY_A_STILL}</div>'
    )


def _json(content: object) -> str:
    return json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=vars)


def packed(numbers: Array) -> str:
    """Whole numbers as text, for `unpacked` in form.js.

    Neighbours are alike, so their differences are stored, with all the lowest bytes first.
    """
    steps = np.diff(numbers.ravel().astype(np.int64), prepend=0)
    folded = np.where(steps < 0, -2 * steps - 1, 2 * steps).astype("<u4")  # 0, -1, 1, -2, 2, …
    planes = folded.view(np.uint8).reshape(-1, 4).T
    return base64.b64encode(zlib.compress(planes.tobytes())).decode()
