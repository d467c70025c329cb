"""Stills of widgets, for a notebook that has no kernel left to answer them."""

from collections.abc import Iterator
from html import escape
from itertools import zip_longest
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_output

from cardlab.display.explorer import WIDGET

STATE = "application/vnd.jupyter.widget-state+json"
UNSAVED = "This widget was saved without its output."


def freeze(notebook: NotebookNode) -> None:
    """Replace each widget by what it showed last."""
    models = notebook.metadata.pop("widgets", {}).get(STATE, {}).get("state", {})
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [still for output in cell.outputs for still in _stills(output, models)]


def _stills(output: NotebookNode, models: dict[str, Any]) -> Iterator[NotebookNode]:
    view = output.get("data", {}).pop(WIDGET, None)
    if view is None or set(output.data) - {"text/plain"}:  # no widget, or one with its own still
        yield output
    elif output.data:  # an explorer's widget has no text, as its still comes next
        yield from _widget(view["model_id"], models)


def _widget(name: str, models: dict[str, Any]) -> Iterator[NotebookNode]:
    model = models.get(name.removeprefix("IPY_MODEL_"))
    if model is None:
        yield _words(UNSAVED)
        return
    state, kind = model["state"], model["model_name"]
    for child, title in zip_longest(state.get("children", []), state.get("titles", [])):
        if title:
            yield _words(title)
        yield from _widget(child, models)
    if kind == "OutputModel":
        for output in state.get("outputs", []):
            yield from _stills(from_dict(output), models)
    elif kind in ("HTMLModel", "HTMLMathModel"):
        yield new_output("display_data", {"text/html": state.get("value", "")})
    elif kind == "ImageModel" and model.get("buffers"):
        picture = {f"image/{state.get('format', 'png')}": model["buffers"][0]["data"]}
        yield new_output("display_data", picture)
    elif words := ": ".join(filter(None, [state.get("description"), _setting(state)])):
        yield _words(words)


def _setting(state: dict[str, Any]) -> str:
    """What a control is set to. A menu's state holds the places of its choices."""
    if "_options_labels" not in state:
        return str(state.get("value", ""))
    chosen = state.get("index")
    places = chosen if isinstance(chosen, list) else [chosen]
    return ", ".join(state["_options_labels"][place] for place in places if place is not None)


def _words(text: str) -> NotebookNode:
    html = f'<p class="setting mathjax_ignore">{escape(text)}</p>'
    still: NotebookNode = new_output("display_data", {"text/html": html, "text/plain": text})
    return still
