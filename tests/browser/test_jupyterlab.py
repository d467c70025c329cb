"""What a reader sees in a real JupyterLab, on editing, running, saving and reopening."""

import json
import os
import re
import secrets
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import Page, expect

from cardlab import zhajinhua
from cardlab.estimates import percent
from cardlab.report import notebooks

PATIENCE = 180_000  # milliseconds
DEAD = re.compile("Error displaying widget|model not found|Loading widget|Working…|Traceback")
BROKEN_LINKS = """widgets => widgets.filter(widget => widget.checkVisibility()
    && !/^(none|"Run this cell)/.test(getComputedStyle(widget, "::before").content)).length"""
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


@dataclass
class Reader:
    """Someone at a JupyterLab."""

    page: Page
    folder: Path

    def command(self, name, **arguments):
        script = "async ([name, given]) => { await jupyterapp.commands.execute(name, given) }"
        self.page.evaluate(script, [name, arguments])

    def open(self, name):
        self.command("docmanager:open", path=name)
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.ready")
        self.page.wait_for_function(
            "jupyterapp.shell.currentWidget.sessionContext.session?.kernel.status == 'idle'"
        )

    def write(self, name, *sources):
        cells = list(map(new_code_cell, sources))
        nbformat.write(new_notebook(cells=cells, metadata=KERNEL), self.folder / name)
        self.open(name)

    def save_and_close(self):
        """Close the notebook and stop its kernel, as at the end of the day."""
        self.command("docmanager:save")
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.command("docmanager:save")
        self.command("application:close")
        expect(self.page.locator(".jp-Notebook")).to_have_count(0)

    @property
    def outputs(self):
        return self.page.locator(".jp-OutputArea-output:visible")

    def sees(self, words):
        expect(self.outputs.filter(has_text=words).first).to_be_visible(timeout=PATIENCE)

    def sees_once(self, words):
        shown = self.outputs.get_by_text(words).filter(visible=True)
        expect(shown).to_have_count(1, timeout=PATIENCE)

    def sees_no_broken_links(self):
        assert self.page.eval_on_selector_all(".jupyter-widgets-disconnected", BROKEN_LINKS) == 0

    def sees_no(self, words):
        expect(self.outputs.filter(has_text=words)).to_have_count(0, timeout=PATIENCE)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A JupyterLab that `cardlab lab` has started on loopback: its address and its notebooks."""
    home = tmp_path_factory.mktemp("jupyter")
    quiet = {"news_url": None, "extension_manager": "readonly", "expose_app_in_browser": True}
    quiet["check_for_updates_class"] = "jupyterlab.NeverCheckForUpdate"
    settings = {"LabApp": quiet, "ServerApp": {"ip": "127.0.0.1"}}
    (home / "jupyter_server_config.json").write_text(json.dumps(settings))
    draw_every_cell = home / "lab/user-settings/@jupyterlab/notebook-extension"
    draw_every_cell.mkdir(parents=True)
    (draw_every_cell / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    token = secrets.token_hex()
    folders = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "RUNTIME", "DATA")}
    environment = os.environ | folders | {"JUPYTER_TOKEN": token, "CARDLAB_PROGRESS": "1"}
    command = [sys.executable, "-m", "cardlab", "lab", "mine", "--no-browser", "--allow-root"]
    with subprocess.Popen(command, cwd=home, env=environment) as process:
        try:
            while not list(home.glob("jpserver-*-open.html")):
                assert process.poll() is None
                time.sleep(0.2)
            url = json.loads(next(home.glob("jpserver-*.json")).read_text())["url"]
            yield f"{url}lab?reset&token={token}", home / "mine"
        finally:
            process.terminate()


@pytest.fixture
def reader(browser, server):
    address, folder = server
    page = browser.new_page(viewport={"width": 1200, "height": 900})
    page.set_default_timeout(PATIENCE)
    page.goto(address)
    page.locator(".jp-Launcher").wait_for()
    page.evaluate("jupyterapp.restored.then(() => null)")
    yield Reader(page, folder)
    page.close()


def test_a_reader_edits_runs_saves_and_reopens_a_notebook(reader):
    reader.open("00_start_here.ipynb")
    reader.sees("91.14%")
    reader.page.locator(".cm-line", has_text="HAND =").click()
    reader.page.keyboard.press("End")
    reader.page.keyboard.press("Shift+Home")
    reader.page.keyboard.insert_text('HAND = "黑桃9 9h 4♦"')
    reader.command("notebook:run-all-cells")
    reader.save_and_close()

    reader.open("00_start_here.ipynb")
    reader.sees("9♠ 9♥ 4♦ beats one opponent 83.91% of the time")
    reader.sees_no("91.14%")
    reader.sees_no(DEAD)
    answer = reader.outputs.locator("details").first
    words = answer.get_by_text("Against any hand it was 83.91%")
    expect(words).to_be_hidden()
    answer.locator("summary").click()
    expect(words).to_be_visible()


def test_an_explorer_answers_and_leaves_its_still(reader):
    game = zhajinhua.game()
    reader.write(
        "explorer.ipynb",
        "from cardlab import display, zhajinhua",
        "display.odds_explorer(zhajinhua.game, 'As Ah Kd', **zhajinhua.HOUSE_RULES)",
    )
    reader.command("notebook:run-all-cells")
    cards = reader.page.get_by_role("textbox", name="Hand", exact=True)
    cards.fill("Ks Kx")
    cards.press("Enter")
    reader.sees("cannot read 'Kx'")
    reader.sees_no(percent(game.odds("As Ah Kd").win))
    cards.fill("黑桃K 红桃K 方块2")
    cards.press("Enter")
    reader.sees(percent(game.odds("Ks Kh 2d").win))
    reader.page.get_by_role("slider").press("ArrowRight")
    last = percent(game.odds("Ks Kh 2d", players=3).win)
    reader.sees(last)
    reader.sees_once("at a table of 3")

    reader.command("docmanager:save")
    reader.page.goto(reader.page.url.partition("/lab")[0] + "/lab/tree/explorer.ipynb")  # a reload
    cards.fill("9s 9h 4d")
    cards.press("Enter")
    reader.sees_once("Hand: 9s 9h 4d · Players still in: 3")
    reader.sees(percent(game.odds("9s 9h 4d", players=3).win))

    opening = percent(game.odds("As Ah Kd").win)
    for _ in range(2):
        reader.save_and_close()
        (saved,) = notebooks.stored(reader.folder / "explorer.ipynb").cells[-1].outputs
        assert opening in saved.data["text/html"]
        reader.open("explorer.ipynb")
        reader.sees_once("Hand: As Ah Kd · Players still in: 2")
        reader.sees(opening)
        reader.sees_no(DEAD)
        expect(cards).to_have_count(0)

    reader.command("notebook:run-all-cells")
    expect(cards).to_have_value("As Ah Kd", timeout=PATIENCE)
    reader.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(cards).to_be_hidden()
    reader.sees_once("Hand: As Ah Kd · Players still in: 2")
    reader.sees_no_broken_links()


def test_slow_work_shows_itself_and_leaves_nothing_behind(reader):
    setup = """
import time
from cardlab.display import Explorer, note
from cardlab._engine.progress import progress

rounds = []

def play():
    with progress("shuffling", 15) as bar:
        for _ in range(15):
            time.sleep(0.1)
            bar.update()
    rounds.append("played")
"""
    explorer = "Explorer(lambda: [note(f'Rounds: {len(rounds)}.')], {'Deal': play})"
    reader.write("slow.ipynb", setup, "play()", explorer)
    reader.command("notebook:run-all-cells")
    reader.page.get_by_role("button", name="Deal").dblclick()
    reader.sees("Working…")
    reader.sees("Rounds: 2.")
    reader.command("notebook:run-cell")  # on the last cell, after both clicks have been handled
    reader.sees("Rounds: 2.")

    reader.save_and_close()
    assert "shuffling:" not in (reader.folder / "slow.ipynb").read_text()
    reader.open("slow.ipynb")
    reader.sees("Rounds: 2.")  # as the cell was last run
    reader.sees_no(DEAD)


def test_a_readers_words_stay_words(reader):
    typed = ["1. x", "- x", "    x", "$a$ and $b$", r"\(x\)", "<b>x</b>", "*x*", "www.a.example"]
    typed += ["# x", "> x", "a|b", "~~x~~", "`x`", "[x](y)", "&lt;", r"\begin{a}x\end{a}"]
    show = "for words in {!r}: display(say(literal(words)))"
    reader.write("words.ipynb", "from cardlab.display import literal, say", show.format(typed))
    reader.command("notebook:run-all-cells")
    expect(reader.outputs).to_have_text([words.strip() for words in typed], timeout=PATIENCE)
    assert reader.outputs.locator(":not(p, span)").count() == 0
