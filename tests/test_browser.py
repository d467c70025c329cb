"""The report and a live explorer, in headless Chromium."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from cardlab import zhajinhua
from cardlab.estimates import percent
from cardlab.report import notebooks, site

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="no Chromium on PATH"
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """The site, from the stored outputs; nbval shows that running them again gives the same."""
    folder = tmp_path_factory.mktemp("site")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(notebooks, "execute", lambda path, _: notebooks.read(path))
        assert site.report([], folder) == []
    return folder


@pytest.mark.parametrize("name", ["index", *notebooks.shipped()])
def test_a_page_stands_alone_and_fits_a_phone(name, browser, pages):
    page, requests = browser.new_page(viewport={"width": 375, "height": 700}, offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (pages / f"{name}.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.eval_on_selector_all("table", "all => all.filter(t => t.scrollWidth > 375)") == []
    assert page.evaluate("document.images.length")
    assert page.evaluate("[...document.images].every(image => image.alt && image.naturalWidth)")
    assert page.evaluate("document.fonts.ready.then(f => [...f].map(x => x.status))") == ["loaded"]
    assert not re.search(r"\$|\\[a-z]{3}|\*\*|⚠ [a-z]", page.inner_text("body"))
    assert page.locator("a:not([href])").count() == 0
    for link in page.eval_on_selector_all("a", "links => links.map(a => a.getAttribute('href'))"):
        if link.startswith("#"):
            assert page.evaluate(
                "id => !!document.getElementById(decodeURIComponent(id))", link[1:]
            )
        else:
            assert link.startswith("https:") or (pages / link).exists()
    page.close()


def test_code_is_folded_and_an_explorer_shows_its_default_view(browser, pages):
    page = browser.new_page()
    page.goto((pages / "zhajinhua.html").as_uri())
    expect(page.locator(".highlight").first).to_be_hidden()
    page.locator("summary").first.click()
    expect(page.locator(".highlight").first).to_be_visible()
    expect(page.get_by_role("cell", name="91.14%")).to_be_visible()


@pytest.fixture
def lab(tmp_path):
    """The address of a JupyterLab that `cardlab lab` has started on loopback, and its token."""
    quiet = {"news_url": None, "extension_manager": "readonly", "expose_app_in_browser": True}
    quiet["check_for_updates_class"] = "jupyterlab.NeverCheckForUpdate"
    settings = {"LabApp": quiet, "ServerApp": {"ip": "127.0.0.1"}}
    (tmp_path / "jupyter_server_config.json").write_text(json.dumps(settings))
    folders = {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("CONFIG", "RUNTIME", "DATA")}
    environment = os.environ | folders | {"JUPYTER_TOKEN": (token := secrets.token_hex())}
    command = [sys.executable, "-m", "cardlab", "lab", "mine", "--no-browser", "--allow-root"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            while not list(tmp_path.glob("jpserver-*-open.html")):
                assert server.poll() is None
                time.sleep(0.2)
            yield json.loads(next(tmp_path.glob("jpserver-*.json")).read_text())["url"], token
        finally:
            server.terminate()


def test_the_explorer_answers_in_jupyterlab(browser, lab, tmp_path):
    page = browser.new_page(viewport={"width": 1200, "height": 900})
    page.goto("{}lab/tree/01_zhajinhua.ipynb?token={}".format(*lab))
    expect(page.get_by_text(re.compile(r"\| Idle"))).to_be_visible(timeout=60_000)
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    cards = page.get_by_role("textbox", name="Hand", exact=True)
    cards.fill("黑桃K 红桃K 方块2", timeout=300_000)
    cards.press("Enter")
    answer, game = page.locator(".widget-html-content"), zhajinhua.game()
    expect(answer).to_contain_text(percent(game.odds("Ks Kh 2d").win), timeout=30_000)
    page.get_by_role("slider").press("ArrowRight")
    expect(answer).to_contain_text(percent(game.odds("Ks Kh 2d", players=3).win), timeout=30_000)
    page.screenshot(path=tmp_path / "explorer.png")
    cards.fill("Ks Kx")
    cards.press("Enter")
    expect(answer).to_contain_text("cannot read 'Kx'", timeout=30_000)
