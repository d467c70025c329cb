"""Fixtures for calculators in headless Chromium."""

from functools import cache

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from cardlab.report import site

PHONE = {"width": 390, "height": 844}
ANSWERS = """async cases => {
    history.replaceState = () => {};  // slow, and tested apart
    const texts = selector => [...document.querySelectorAll(selector)].map(
        box => [...box.children].map(part => part.textContent).join(" | ") || box.textContent);
    const found = [];
    for (const inputs of cases) {
        for (const [name, value] of Object.entries(inputs)) {
            const control = document.querySelector(`.calculator [name="${name}"]`);
            control.value = value;
            control.dispatchEvent(new Event("input", {bubbles: true}));
        }
        while (document.querySelector("[aria-busy=true]")) await new Promise(go => setTimeout(go));
        found.push({answers: texts(".answer"), message: texts(".message").join("")});
    }
    return found;
}"""


@pytest.fixture(scope="module")
def publish(tmp_path_factory):
    """The address of a report page that holds these calculators."""

    @cache
    def address(*makers):
        cells = [new_markdown_cell("# Mine\n\n## Method")]
        for make in makers:
            data, metadata = make()._repr_mimebundle_()
            output = new_output("display_data", data, metadata=metadata)
            cells.append(new_code_cell("pass", outputs=[output]))
        folder = tmp_path_factory.mktemp("page")
        nbformat.write(new_notebook(cells=cells), folder / "mine.ipynb")
        (page,) = site.report([str(folder / "mine.ipynb")], folder, stored=True).pages.values()
        return page.as_uri()

    return address


@pytest.fixture
def visit(browser):
    """Open an address on a phone with no network. An error in a script fails the test."""
    contexts, errors = [], []

    def opened(address, **options):
        contexts.append(
            browser.new_context(viewport=PHONE, offline=True, has_touch=True, **options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        if options.get("java_script_enabled", True):
            expect(page.locator(".still, [aria-busy=true]")).to_have_count(0, timeout=60_000)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def answers():
    """`answers(page, cases)` types each case's inputs in turn, and gives what the page says."""
    return lambda page, cases: page.evaluate(ANSWERS, cases)
