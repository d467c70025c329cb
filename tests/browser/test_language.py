"""The switch between English and Chinese, in headless Chromium."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from cardlab import display
from cardlab.report import site

NO_STORAGE = """Object.defineProperty(window, "localStorage", {get() {
    throw new DOMException("refused", "SecurityError");
}})"""


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """The index of a folder with two pages in both languages, and one added later in English."""
    folder = tmp_path_factory.mktemp("site")
    found = new_output("display_data", display.findings("- It wins.", "- 能赢。").data)
    chinese = [
        new_markdown_cell("为什么？", metadata={"tags": ["zh"]}),
        new_code_cell("pass", outputs=[found], metadata={"tags": ["findings"]}),
    ]
    for name, cells in {"One": chinese, "Two": chinese, "Plain": []}.items():
        opening = new_markdown_cell(f"# {name}\n\nWhy?")
        nbformat.write(new_notebook(cells=[opening, *cells]), folder / f"{name}.ipynb")
        site.report([str(folder / f"{name}.ipynb")], folder, stored=True)
    return (folder / "index.html").as_uri()


def words(page):
    return page.inner_text("article").replace("code", "").split()


@pytest.mark.parametrize("script", ["", NO_STORAGE], ids=["stored", "storage refused"])
def test_the_choice_follows_a_reader_from_page_to_page(script, visit, index):
    page = visit(index)
    page.add_init_script(script or "0")
    page.reload()
    page.get_by_role("button", name="中文").tap()
    summaries = page.locator("section h2 ~ div:visible")
    expect(summaries).to_have_text(["能赢。", "Why?", "能赢。"])
    page.get_by_role("link", name="One").tap()
    expect(page.get_by_text("为什么？")).to_be_visible()
    assert words(page) == ["One", "为什么？", "能赢。"]
    page.get_by_role("link", name="Plain").tap()
    expect(page.locator("h1")).to_have_text("Plain")
    assert (words(page), page.get_by_role("button").count()) == (["Plain", "Why?"], 0)
    page.get_by_role("link", name="Two").tap()
    page.get_by_role("button", name="English").tap()
    assert words(page) == ["Two", "Why?", "It", "wins."]


def test_a_fresh_visit_and_going_back_use_the_latest_choice(visit, index):
    page = visit(index)
    page.get_by_role("button", name="中文").tap()
    page.goto(index.replace("index", "One"))
    page.get_by_role("button", name="English").tap()
    page.go_back()
    expect(page.get_by_role("button", name="中文")).to_be_visible()
    assert page.evaluate("location.search") == "?lang=en"


def test_without_javascript_a_page_is_english_and_has_no_switch(visit, index):
    page = visit(index.replace("index", "One"), java_script_enabled=False, locale="zh-CN")
    assert (words(page), page.get_by_role("button").count()) == (["One", "Why?", "It", "wins."], 0)
