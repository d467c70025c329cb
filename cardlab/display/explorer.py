"""Controls with a live answer, and a still of that answer for whoever has no kernel."""

import math
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from html import escape
from time import monotonic
from typing import Any, Self, TypeAlias

import ipywidgets as widgets
from IPython.core.getipython import get_ipython
from IPython.display import display

from cardlab.display.text import NO_MATHS, Part, Shown, note

WIDGET = "application/vnd.jupyter.widget-view+json"
DOUBLE_CLICK = 0.5  # seconds
MOST_PASSES = 5  # of an answer that keeps changing its own controls
WORKING = '<p role="status" style="opacity:.7">Working…</p>'

# An explorer is two outputs: the widget, and then a still for wherever no widget can be drawn. The
# widget brings the style that hides its still, so that no editor shows both. A widget that has lost
# its kernel shows its settings in words, in place of its controls, and no broken-link icons.
WIDGET_STYLE = """<style>
.cardlab-understudy-{name}, .cardlab-settings, .cardlab-live.jupyter-widgets-disconnected
  .cardlab-controls {{ display: none; }}
.cardlab-live.jupyter-widgets-disconnected .cardlab-settings {{ display: block; }}
.cardlab-live.jupyter-widgets-disconnected::before,
  .cardlab-live .jupyter-widgets-disconnected::before {{ content: none; }}
.cardlab-live table {{ margin-left: 0; }}
</style>"""
# JupyterLab puts an error where it cannot draw a widget. The still hides that.
STILL_STYLE = """<style>.jp-OutputArea-child:has(+ .jp-OutputArea-child .cardlab-understudy):not(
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
            if trait == "visible":
                widget.layout.display = None if value else "none"
            else:
                widget.set_trait(trait, value)


class Explorer:
    """Shows `answer(**values)`, its notes, tables and charts, whenever a control changes.

    A control is a widget, or what `ipywidgets.interact` makes one from: text, a flag, a list of
    options. `buttons` maps a label to an action, which gets the same values and runs before the
    answer is shown again. Answers and actions may return or yield `Adjust`s. An answer that fails
    is replaced by its message; an action that fails has its message shown above the answer.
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
        rows = [_row(self.controls.values()), _row(self.buttons.values())]
        self._name = uuid.uuid4().hex[:12]
        style = widgets.HTML(WIDGET_STYLE.format(name=self._name), layout={"display": "none"})
        self._in_words = widgets.HTML().add_class("cardlab-settings")
        parts = [style, *rows, self._in_words, self.output]
        self.widget = widgets.VBox(parts).add_class("cardlab-live")
        self._on_change: dict[str, Action] = {}
        self._clicked_at: dict[str, float] = {}
        self._working = False
        self._understudies: list[Any] = []  # a handle on each still that follows a live view
        for name, control in self.controls.items():
            control.observe(partial(self._changed, name), "value")
        for label, button in self.buttons.items():
            button.on_click(partial(self._clicked, label))
        self._show(caught=(ValueError,))  # at the start, a bug should fail its cell

    def on_change(self, control: str, action: Action) -> Self:
        """Run an action whenever the reader changes this control, before the answer."""
        if control not in self.controls:
            raise ValueError(f"no control {control!r}; there are {', '.join(self.controls)}")
        self._on_change[control] = action
        return self

    def press(self, label: str) -> None:
        """Press the button with this `label` from code. That is never taken for a double click."""
        self.update(self._actions[label])

    def update(self, action: Action | None = None) -> None:
        """Run any action, and show the answer afresh."""
        self._show(action, caught=(Exception, KeyboardInterrupt))
        for understudy in self._understudies:
            understudy.update(self._understudy())

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def _changed(self, name: str, _change: object) -> None:
        if not self._working:
            self._clicked_at.clear()
            self.update(self._on_change.get(name))

    def _clicked(self, label: str, button: Any) -> None:
        """The second half of a double click is dropped, also if another button moved under it.

        That click waits while the first is handled, so it is timed from when that ended.
        """
        since = monotonic() - self._clicked_at.get(label, -math.inf)
        if since > DOUBLE_CLICK and not button.disabled:
            before = self._shown_buttons()
            self.press(label)
            under_pointer = [label] if self._shown_buttons() == before else self.buttons
            self._clicked_at = dict.fromkeys(under_pointer, monotonic())

    def _shown_buttons(self) -> list[str]:
        return [label for label, each in self.buttons.items() if each.layout.display != "none"]

    def _show(
        self, action: Action | None = None, *, caught: tuple[type[BaseException], ...]
    ) -> None:
        refusal: list[Part] = []
        with self._at_work():
            try:
                if action:
                    self._act(action)
            except caught as error:
                refusal = [_message(error)]
            try:
                self._put([*refusal, *self._settled_answer()])
            except caught as error:
                self._put(refusal or [_message(error)])

    @contextmanager
    def _at_work(self) -> Iterator[None]:
        self.output.value = WORKING
        self._working = True
        try:
            yield
        finally:
            self._working = False

    def _act(self, action: Action) -> None:
        result = action(**self.values)
        if isinstance(result, Adjust):
            result = [result]
        if isinstance(result, list | Iterator):
            self._adjusted(result)

    def _settled_answer(self) -> list[Part]:
        """The answer, asked again if it changed the very values that it was given."""
        for _ in range(MOST_PASSES):
            asked = self.values
            parts = self._adjusted(self.answer(**asked))
            if self.values == asked:
                return parts
        raise RuntimeError("the answer changes its controls every time that it is asked")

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
        self.output.value = "".join(part.html for part in parts)
        self._in_words.value = self._heading()
        self._parts = parts

    def _settings(self) -> str:
        return " · ".join(
            f"{control.description}: {_setting(control)}"
            for control in self.controls.values()
            if _setting(control) and control.layout.display != "none"
        )

    def __repr__(self) -> str:
        return "\n".join([self._settings(), *map(repr, self._parts)])

    @property
    def html(self) -> str:
        """The still: the settings in words, and their answer."""
        frame = 'style="border:1px solid #8888;border-radius:6px;padding:0 2%"'
        return f'<div class="cardlab-still" {frame}>{self._heading()}{self.output.value}</div>'

    def _heading(self) -> str:
        return (
            f"<p {NO_MATHS}><small><b>Explorer.</b> Run the notebook to change these settings."
            f"<br>{escape(self._settings())}</small></p>"
        )

    def _ipython_display_(self) -> None:
        if _has_a_reader():
            view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
            display({WIDGET: view}, raw=True)
            self._understudies.append(display(self._understudy(), display_id=True))
        else:
            display(Shown({"text/html": self.html, "text/plain": repr(self)}))

    def _understudy(self) -> Shown:
        classes = f"cardlab-understudy cardlab-understudy-{self._name}"
        still = f'<div class="{classes}">{STILL_STYLE}{self.html}</div>'
        return Shown({"text/html": still, "text/plain": repr(self)})


def _has_a_reader() -> bool:
    """A front end with a person at it offers to take input; nbval and reports do not."""
    request = getattr(get_ipython(), "parent_header", {})
    return bool(request.get("content", {}).get("allow_stdin"))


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
