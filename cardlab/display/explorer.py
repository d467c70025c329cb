"""Controls with a live answer, and a still of the opening answer for whoever has no kernel."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from html import escape
from time import monotonic
from typing import Any, Self, TypeAlias

import ipywidgets as widgets
from IPython.core.getipython import get_ipython
from IPython.display import display

from cardlab.display.text import NO_MATHS, Part, Shown, note

WIDGET = "application/vnd.jupyter.widget-view+json"
DOUBLE_CLICK = 0.5  # seconds, as Windows and macOS have it
WORKING = '<p role="status" style="opacity:.7">Working…</p>'

# An explorer is two outputs: the widget, and then a still, which is all that a notebook saves.
# The widget brings the style that hides its still, so that no editor shows both. A widget that has
# lost its kernel shows no controls, and no broken-link icons. A box's long label wraps.
WIDGET_STYLE = """<style>
.cardlab-spare-{name}, .cardlab-live.jupyter-widgets-disconnected .cardlab-controls
  {{ display: none; }}
.cardlab-live.jupyter-widgets-disconnected::before {{ content: "Run this cell again to explore."; }}
.cardlab-live .jupyter-widgets-disconnected::before {{ content: none; }}
.cardlab-live table {{ margin-left: 0; }}
.cardlab-live .widget-text {{ height: auto; }}
.cardlab-live .widget-text .widget-label {{ white-space: normal; line-height: 1.2; height: auto; }}
</style>"""
# JupyterLab puts an error where it cannot draw a widget. The still hides that.
STILL_STYLE = """<style>.jp-OutputArea-child:has(+ .jp-OutputArea-child .cardlab-spare):not(
  :has(.cardlab-live)) { display: none; }</style>"""

Action: TypeAlias = Callable[..., object]


class Adjust:
    """A change to an explorer's control or button, which an answer or an action may give.

    `name` is a control's keyword or a button's label. The rest are the widget's own traits, such as
    `value`, `options`, `max`, `placeholder` and `disabled`, and also `visible`.
    """

    def __init__(self, name: str, /, **traits: Any) -> None:
        self.name, self.traits = name, traits

    def apply(self, widget: Any) -> None:
        """Make the change to a `widget`."""
        for trait, value in self.traits.items():
            if trait != "visible":
                widget.set_trait(trait, value)
            elif isinstance(widget, widgets.Button):  # no other may move under a double click
                widget.layout.visibility = None if value else "hidden"
            else:
                widget.layout.display = None if value else "none"


class Explorer:
    """Shows `answer(**values)`, its notes, tables and charts, whenever a control changes.

    A control is a widget, or what `ipywidgets.interact` makes one from: text, a flag, a list of
    options. `buttons` maps a label to an action, which gets the same values and runs before the
    answer is shown again. Answers and actions may return or yield `Adjust`s. An answer that fails
    is replaced by its message; an action that fails has its message shown above the answer.
    Every answer starts with the settings that it is for. Nothing is saved but the opening one.
    """

    def __init__(
        self,
        answer: Callable[..., Iterable[Part | Adjust]],
        buttons: Mapping[str, Action] | None = None,
        /,
        **controls: Any,
    ) -> None:
        self.answer = answer
        self.controls = {name: _control(name, value) for name, value in controls.items()}
        self._actions = dict(buttons or {})
        self.buttons = {label: widgets.Button(description=label) for label in self._actions}
        self.output = widgets.HTML().add_class("jp-RenderedHTMLCommon")  # JupyterLab's table style
        self._on_change: dict[str, Action] = {}
        self._last_click = "", 0.0  # the button's label, and when its work ended
        self._working = False
        for name, control in self.controls.items():
            control.observe(partial(self._changed, name), "value")
        for label, button in self.buttons.items():
            button.on_click(partial(self._clicked, label))
        self._show(caught=ValueError)  # at the start, a bug should fail its cell

    def on_change(self, control: str, action: Action) -> Self:
        """Run an action whenever the reader changes this control, before the answer."""
        if control not in self.controls:
            raise ValueError(f"no control {control!r}; there are {', '.join(self.controls)}")
        self._on_change[control] = action
        return self

    def press(self, label: str) -> None:
        """Press the button with this `label` from code. That is never taken for a double click."""
        self._show(self._actions[label])

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def _changed(self, name: str, _change: object) -> None:
        if not self._working:
            self._last_click = "", 0.0
            self._show(self._on_change.get(name))

    def _clicked(self, label: str, button: Any) -> None:
        """A double click's second half waits for the first, so it is timed from that one's end."""
        last, ended = self._last_click
        if not button.disabled and (label != last or monotonic() - ended > DOUBLE_CLICK):
            self.press(label)
            self._last_click = label, monotonic()

    def _show(
        self, action: Action | None = None, caught: type[BaseException] = BaseException
    ) -> None:
        """Run any action, and show the answer afresh."""
        self.output.value, self._working = WORKING, True
        refusal: list[Part] = []
        try:
            result = action(**self.values) if action else None
            self._adjusted(result if isinstance(result, list | Iterator) else [result])
        except caught as error:
            refusal = [_message(error)]
        try:
            self._put([*refusal, *self._settled_answer()])
        except caught as error:
            self._put(refusal or [_message(error)])
        finally:
            self._working = False

    def _settled_answer(self) -> list[Part]:
        """The answer, asked again if it changed the very values that it was given."""
        asked = self.values
        parts = self._adjusted(self.answer(**asked))
        return parts if self.values == asked else self._settled_answer()

    def _adjusted(self, given: Iterable[Any]) -> list[Part]:
        """Make each adjustment as it comes, and return the rest."""
        parts = []
        for part in given:
            if isinstance(part, Adjust):
                part.apply((self.controls | self.buttons)[part.name])
            else:
                parts.append(part)
        return parts

    def _put(self, parts: list[Part]) -> None:
        settings = " · ".join(
            f"{control.description}: {_setting(control)}"
            for control in self.controls.values()
            if _setting(control) and control.layout.display != "none"
        )
        heading = f"<p {NO_MATHS}><small>{escape(settings)}</small></p>"
        self.output.value = heading + "".join(part.html for part in parts)
        self._text = "\n".join([settings, *map(repr, parts)])

    def __repr__(self) -> str:
        return self._text

    @property
    def html(self) -> str:
        """The still: the settings in words, and their answer."""
        frame = 'style="border:1px solid #8888;border-radius:6px;padding:0 2%"'
        about = "<p><small><b>Explorer.</b> A still. It is live in a running notebook.</small></p>"
        return f'<div class="cardlab-still" {frame}>{about}{self.output.value}</div>'

    def _ipython_display_(self) -> None:
        still = self.html
        # A front end with a person at it offers to take input; nbval and reports do not.
        if getattr(get_ipython(), "parent_header", {}).get("content", {}).get("allow_stdin"):
            name = self.output.model_id
            style = widgets.HTML(WIDGET_STYLE.format(name=name), layout={"display": "none"})
            rows = _row(self.controls.values()), _row(self.buttons.values())
            live = widgets.VBox([style, *rows, self.output]).add_class("cardlab-live")
            view = {"version_major": 2, "version_minor": 0, "model_id": live.model_id}
            display({WIDGET: view}, raw=True)
            still = f'<div class="cardlab-spare cardlab-spare-{name}">{STILL_STYLE}{still}</div>'
        display(Shown({"text/html": still, "text/plain": repr(self)}))


def _message(error: BaseException) -> Shown:
    if isinstance(error, KeyboardInterrupt):
        return note("⚠ Stopped. Change a setting to start again.")
    if isinstance(error, ValueError):
        return note(f"⚠ {error}")
    return note(f"⚠ {type(error).__name__}: {error}")


def _setting(control: Any) -> str:
    """A control's value as the reader sees it."""
    if isinstance(control, widgets.Checkbox):
        return "yes" if control.value else "no"
    shown = getattr(control, "label", control.value)
    return "" if shown is None else str(shown)


def _row(children: Iterable[Any]) -> Any:
    return widgets.HBox(list(children), layout={"flex_flow": "row wrap"}).add_class(
        "cardlab-controls"
    )


def _control(name: str, value: Any) -> Any:
    control = widgets.interactive.widget_from_abbrev(value)
    control.description = control.description or name.replace("_", " ").capitalize()
    control.style.description_width = "12.5em"
    control.layout.width = control.layout.width or "27em"
    if control.has_trait("continuous_update"):
        control.continuous_update = False  # answer on Enter or release, not on a half-typed card
    return control
