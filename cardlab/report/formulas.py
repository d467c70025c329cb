"""Formulas, drawn by MathJax while a page is written, so that the page needs no script."""

import json
import re
from html import escape
from pathlib import Path

import quickjs
from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

HERE = Path(__file__).parent
OPENER = re.compile(r"\$|\\[(\[]|\\(?:begin|ref|eqref)\{")
VERBATIM = "pre, code, script, style, textarea, svg, .mathjax_ignore, .tex2jax_ignore"
STACK_BYTES = 900_000  # inside the smallest stack that a system gives, which is Windows' 1 MB


def typeset(tree: Tag) -> None:
    """Draw every formula in a tree. Macros and labels carry from one formula to the next."""
    texts = [text for text in tree.find_all(string=OPENER) if _is_prose(text)]
    if not texts:
        return
    drawn = _mathjax([escape(text, quote=False) for text in texts])
    for text, html in zip(texts, drawn, strict=True):
        text.replace_with(BeautifulSoup(html, "html.parser"))


def _is_prose(text: NavigableString) -> bool:
    is_comment = type(text) is not NavigableString
    return not is_comment and text.parent is not None and not text.parent.css.closest(VERBATIM)


def _mathjax(texts: list[str]) -> list[str]:
    engine = quickjs.Context()
    engine.set_max_stack_size(STACK_BYTES)
    engine.add_callable("read", lambda file: (HERE / file).read_text("utf-8"))
    engine.eval((HERE / "formulas.js").read_text("utf-8"))
    while engine.execute_pending_job():  # MathJax loads its parts through promises
        pass
    drawn: list[str] = json.loads(engine.get("typeset")(json.dumps(texts)))
    return drawn
