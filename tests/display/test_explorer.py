from html import escape

import ipywidgets as widgets
import pytest

from cardlab.display import Adjust, Chart, Explorer, note, say
from cardlab.display import explorer as explorer_module


def test_it_says_that_it_is_working_in_place_of_the_old_answer():
    during = []
    explorer = Explorer(lambda n: [note(f"answer {n}")], n=widgets.IntSlider(1))
    explorer.answer = lambda n: during.append(explorer.output.value) or [say(f"**answer {n}**")]
    explorer.controls["n"].value = 2
    assert "Working" in during[0]
    assert "answer 1" not in during[0]
    assert "<strong>answer 2</strong>" in explorer.output.value


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (ValueError("no such <card>"), "⚠ no such &lt;card&gt;"),
        (KeyError("pair"), "⚠ KeyError"),
        (KeyboardInterrupt(), "⚠ Stopped"),
    ],
)
def test_no_failure_leaves_the_old_answer(error, message):
    def answer(n):
        if n == 2:
            raise error
        return [note(f"answer {n}")]

    explorer = Explorer(answer, n=widgets.IntSlider(1))
    explorer.controls["n"].value = 2
    assert message in explorer.output.value
    assert "answer 1" not in explorer.output.value + repr(explorer)
    explorer.controls["n"].value = 3
    assert "answer 3" in explorer.output.value


def test_a_chart_that_cannot_be_drawn_is_a_message():
    def answer(spec):
        return [Chart("Title", y_format=spec).line([1, 2], [1, 2])]

    explorer = Explorer(answer, spec=".0%")
    explorer.controls["spec"].value = "nonsense"
    assert "⚠" in explorer.output.value
    assert "<img" not in explorer.output.value


def test_a_bug_in_the_first_answer_fails_the_cell():
    with pytest.raises(ZeroDivisionError):
        Explorer(lambda n: [note(str(1 / n))], n=widgets.IntSlider(0))


@pytest.fixture
def till():
    bets = []

    def bet(chips):
        bets.append(int(chips))

    def answer(chips):
        return [note(f"Bets: {bets}"), Adjust("Clear", disabled=not bets)]

    return Explorer(answer, {"Bet": bet, "Clear": lambda chips: bets.clear()}, chips="5")


def test_a_refused_action_keeps_the_view_beside_its_message(till):
    till.press("Bet")
    till.controls["chips"].value = "many"
    till.press("Bet")
    assert "⚠" in till.output.value
    assert "Bets: [5]" in till.output.value
    till.controls["chips"].value = "6"
    assert "⚠" not in till.output.value


def test_a_double_click_acts_once(till, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(explorer_module, "monotonic", lambda: now[0])
    for now[0] in (0.0, 0.2):
        till.buttons["Bet"].click()
    assert "Bets: [5]" in repr(till)
    now[0] = 1.0
    till.buttons["Bet"].click()
    till.controls["chips"].value = "7"
    till.buttons["Bet"].click()
    assert "Bets: [5, 5, 7]" in repr(till)


def test_an_answer_enables_a_button(till):
    assert till.buttons["Clear"].disabled
    till.press("Bet")
    assert not till.buttons["Clear"].disabled


def test_an_answer_that_moves_a_control_is_asked_again():
    def answer(most, players):
        return [Adjust("players", max=most), note(f"{players} players")]

    explorer = Explorer(answer, most=[9, 4], players=widgets.IntSlider(8, max=9))
    explorer.controls["most"].value = 4
    assert repr(explorer) == "Most: 4 · Players: 4\n4 players"


def test_one_control_fills_in_and_hides_others():
    def load(rules, **_):
        yield Adjust("tie", value={"standard": "8", "generous": "9"}[rules])
        yield Adjust("extra", visible=False)

    def answer(rules, tie, extra):
        return [note(f"pays {tie}")]

    explorer = Explorer(answer, rules=["standard", "generous"], tie="8", extra=True)
    explorer.on_change("rules", load)
    assert "Extra: yes" in repr(explorer)
    explorer.controls["rules"].value = "generous"
    assert repr(explorer) == "Rules: generous · Tie: 9\npays 9"
    explorer.controls["tie"].value = "7"
    assert "pays 7" in repr(explorer)


def test_a_hidden_button_keeps_its_place_so_that_no_other_moves_under_a_double_click():
    explorer = Explorer(lambda: [Adjust("Open", visible=False)], {"Open": print, "Bet": print})
    layout = explorer.buttons["Open"].layout
    assert (layout.visibility, layout.display) == ("hidden", None)


@pytest.mark.parametrize("chips", ["7", "<many>"])
def test_every_answer_and_message_states_its_settings(chips):
    explorer = Explorer(lambda chips, blind: [note(f"{int(chips)}.")], chips="5", blind=True)
    explorer.controls["chips"].value = chips
    assert f"Chips: {escape(chips)} · Blind: yes" in explorer.output.value
