"""Controls with a live answer, and a still of the first answer for reports and nbval."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any

import ipywidgets as widgets

from cardlab.display.charts import Chart
from cardlab.display.text import NO_MATHS, Shown, note


class Explorer:
    """Shows `answer(**values)`, a list of notes, tables and charts, whenever a control changes.

    A control is a widget, or what `ipywidgets.interact` makes one from: text, a flag, a list of
    options. A ValueError is shown as a short message. `buttons` maps a label to an action, which
    gets the same values and runs before the answer is shown again.
    """

    def __init__(
        self,
        answer: Callable[..., Iterable[Shown | Chart]],
        buttons: dict[str, Callable[..., object]] | None = None,
        /,
        **controls: Any,
    ) -> None:
        self.answer = answer
        self.controls = {name: _control(name, value) for name, value in controls.items()}
        self.buttons = {label: widgets.Button(description=label) for label in buttons or {}}
        self.output = widgets.HTML()
        self.output.add_class("jp-RenderedHTMLCommon")  # JupyterLab's own style for tables
        for control in self.controls.values():
            control.observe(lambda _: self.update(), "value")
        for label, action in (buttons or {}).items():
            self.buttons[label].on_click(lambda _, action=action: self.update(action))
        row = widgets.HBox([*self.controls.values()], layout={"flex_flow": "row wrap"})
        self.widget = widgets.VBox([row, widgets.HBox([*self.buttons.values()]), self.output])
        self.update()

    def update(self, action: Callable[..., object] | None = None) -> None:
        values = {name: control.value for name, control in self.controls.items()}
        try:
            if action:
                action(**values)
            self._parts = list(self.answer(**values))
        except ValueError as error:
            self._parts = [note(f"⚠ {error}")]
        self.output.value = "".join(part.html for part in self._parts)

    def __repr__(self) -> str:
        return "\n".join([self._settings(), *map(repr, self._parts)])

    def _settings(self) -> str:
        return " · ".join(
            f"{control.description}: {getattr(control, 'label', control.value)}"
            for control in self.controls.values()
            if control.value != ""
        )

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        still = (
            f'<div style="border:1px solid #ccc;border-radius:6px;padding:0 2%"><p {NO_MATHS}>'
            "<small><b>Explorer.</b> Run this notebook in JupyterLab to change these settings.<br>"
            f"{escape(self._settings())}</small></p>{self.output.value}</div>"
        )
        live: dict[str, Any] = self.widget._repr_mimebundle_(**options)
        return live | {"text/html": still, "text/plain": repr(self)}


def _control(name: str, value: Any) -> Any:
    control = widgets.interactive.widget_from_abbrev(value)
    control.description = control.description or name.replace("_", " ").capitalize()
    control.style.description_width = "9em"
    if control.has_trait("continuous_update"):
        control.continuous_update = False  # answer on Enter or release, not on a half-typed card
    return control
