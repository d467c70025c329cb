"""The project's pages on the Chromium that WeChat has shipped, which is version 86.

Debian's python3-pyqt5.qtwebengine holds version 87. What that one added is listed here.
"""

import json
import os
import re
import subprocess

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from cardlab.report import site

pytestmark = pytest.mark.slow

SYSTEM_PYTHON = "/usr/bin/python3"
NAMES_FROM_87 = {"Segmenter", "waitAsync", "cookieStore", "isInputPending", "scheduling"}
CSS_FROM_87 = re.compile(
    r"inset.*|(margin|padding|border)-(block|inline)(-(width|style|color))?"
    r"|text-decoration-thickness|text-underline-offset"
)
# Opens each address, and prints what a script gives there, with any errors on the console.
DRIVER = """
import json, sys
from PyQt5.QtCore import QEventLoop, QUrl
from PyQt5.QtWebEngineWidgets import QWebEnginePage, QWebEngineScript
from PyQt5.QtWidgets import QApplication

class Page(QWebEnginePage):
    def javaScriptConsoleMessage(self, level, message, line, source):
        if level == self.ErrorMessageLevel:
            errors.append(message)
        elif message.startswith("found "):
            found.append(json.loads(message[6:]))
            loop.quit()

app, found, errors = QApplication(["old"]), [], []
page, loop = Page(), QEventLoop()
page.setVisible(True)  # or its timers are slowed
for address, function in json.load(sys.stdin):
    script = QWebEngineScript()
    script.setWorldId(script.MainWorld)
    script.setSourceCode(
        f"Promise.resolve().then({function}).catch(String)"
        ".then(found => console.log('found ' + JSON.stringify(found)))"
    )
    page.scripts().clear()
    page.scripts().insert(script)
    page.load(QUrl(address))
    loop.exec()
print(json.dumps([found, errors]), flush=True)
"""
BUILT_IN_NAMES = """() => {
    const own = Object.getOwnPropertyNames;
    const globals = own(window).map(name => Object.getOwnPropertyDescriptor(window, name).value);
    const inside = globals.filter(Boolean).flatMap(each => [each, each.prototype || {}]);
    return [window, Object.getPrototypeOf(Int8Array.prototype), ...inside].flatMap(own);
}"""
# The page's answers as it opens, after its ranks and three suits are pressed, and in Chinese.
USE = """async () => {
    const answers = [];
    for (const keys of ["none", ".calculator button", ".switch"]) {
        [...document.querySelectorAll(keys)].slice(0, 16).forEach(key => key.click());
        for (let tries = 0; tries < 1000; tries++) {
            await new Promise(go => setTimeout(go, 10));
            if (!document.querySelector(".calculator .still, [aria-busy=true]")) break;
        }
        answers.push([...document.querySelectorAll(".answer")].map(box => box.textContent));
    }
    return [answers, document.documentElement.dataset.language];
}"""
SUPPORTED = """() => %s.map(([kind, text]) =>
    kind === "media" ? !matchMedia(text).media.includes("not all") : CSS.supports(text))"""


def in_old_chromium(*visits):
    """What each script gives at its address, and all errors. Skipped without Qt, except in CI."""
    settings = {"QT_QPA_PLATFORM": "offscreen", "QTWEBENGINE_CHROMIUM_FLAGS": "--disable-gpu"}
    if os.geteuid() == 0:
        settings["QTWEBENGINE_DISABLE_SANDBOX"] = "1"
    done = subprocess.run(
        [SYSTEM_PYTHON, "-c", DRIVER],
        input=json.dumps(visits),
        env=os.environ | settings,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """The file of every page of the report, and of its index, with fewer deals to wait for."""
    probe = [SYSTEM_PYTHON, "-c", "import PyQt5.QtWebEngineCore"]
    has_qt = os.path.exists(SYSTEM_PYTHON) and not subprocess.run(probe).returncode
    if not has_qt and not os.environ.get("CI"):
        pytest.skip("no python3-pyqt5.qtwebengine")
    folder = tmp_path_factory.mktemp("report")
    site.report([], folder, stored=True)
    for file in folder.glob("*.html"):
        file.write_bytes(re.sub(rb'"deals":\d+', b'"deals":10000', file.read_bytes()))
    return {file: BeautifulSoup(file.read_bytes(), "html.parser") for file in folder.glob("*.html")}


def test_each_calculator_answers_as_it_does_today(pages, browser):
    files = [file for file, page in pages.items() if page.select_one(".calculator")]
    addresses = [f"{file.as_uri()}?lang=en" for file in files]
    version = ("data:text/html,", "() => navigator.userAgent")
    (agent, *found), errors = in_old_chromium(version, *((address, USE) for address in addresses))
    assert ("Chrome/87." in agent, len(files) >= 7, errors) == (True, True, [])
    page = browser.new_page()
    for address, old in zip(addresses, found, strict=True):
        page.goto(address)
        assert old == page.evaluate(USE), address
        assert old[0][0][0], address


def test_no_script_names_a_later_built_in(pages, browser):
    """This reaches the lines that no key does."""
    file = min(pages)
    (old,), _ = in_old_chromium((file.as_uri(), BUILT_IN_NAMES))
    page = browser.new_page()
    page.goto(file.as_uri())
    later = set(page.evaluate(BUILT_IN_NAMES)) - set(old) | NAMES_FROM_87

    def used(script):
        """Methods and functions that are called or classes that are used, but not its own."""
        called = re.findall(r"(\w+)(?:\?\.)?\(|\b([A-Z]\w+)\.(?=\w)", script)
        own = re.findall(r"(?:function|const|class) (\w+)|(?m:^ *(\w+)\(.*\) \{$)|(\w+):", script)
        return later & set(sum(called, ())) - set(sum(own, ()))

    wrong = "cards.findLast(f).at(-1); Object.hasOwn(a, b); structuredClone(c); Iterator.from(d)"
    assert used(wrong) == {"findLast", "at", "hasOwn", "structuredClone", "Iterator"}
    scripts = {tag.string for page in pages.values() for tag in page.select("script:not([type])")}
    assert set().union(*map(used, scripts)) == set()


def features(style):
    """Each media query, selector and declaration, but for those under @supports or @font-face."""
    block = r"\{(?:[^{}]|\{[^{}]*\})*\}"
    style = re.sub(rf"(?s)/\*.*?\*/|@(?:supports|font-face)[^{{]*{block}", "", style)
    yield from (("media", query.strip()) for query in re.findall(r"@media([^{]*)", style))
    for selectors, lines in re.findall(r"([^{}]+)\{([^{}]*)\}", style):
        for selector in re.split(r",(?![^(]*\))", selectors):
            yield "selector", f"selector({selector.strip()})"
        for name, value in re.findall(r"([\w-]+) *:([^;!]*)", lines):
            yield name, f"({name}: {value.strip()})"


def unsupported(styles):
    asked = sorted({feature for style in styles for feature in features(style)})
    (known,), _ = in_old_chromium(("data:text/html,", SUPPORTED % json.dumps(asked)))
    found = zip(asked, known, strict=True)
    return {text for (kind, text), is_known in found if not is_known or CSS_FROM_87.fullmatch(kind)}


def test_no_style_needs_a_later_browser(pages):
    """The page's own styles add nothing to some that are known to be too new."""
    wrong = "@media (width > 1px) { a, p:is(b, i), p:has(b) { aspect-ratio: 1; inset: 0; top: 0 } }"
    sheets = {tag.string for page in pages.values() for tag in page.select("style")}
    inline = {f"p {{{tag['style']}}}" for page in pages.values() for tag in page.select("[style]")}
    assert unsupported({wrong, *sheets, *inline}) == {
        "(width > 1px)",
        "selector(p:is(b, i))",
        "selector(p:has(b))",
        "(aspect-ratio: 1)",
        "(inset: 0)",
    }


def test_a_shared_link_opens_on_its_answer_whatever_heading_it_names(pages, browser):
    phone = browser.new_page(viewport={"width": 390, "height": 664})
    for file in (file for file, page in pages.items() if page.select_one(".calculator")):
        phone.goto(file.as_uri())
        phone.locator(".calculator select").first.dispatch_event("input")
        phone.click("nav [href='#Findings']")
        shared = phone.evaluate("location.href")
        phone.goto("about:blank")
        phone.goto(shared)
        assert shared.endswith("#Findings")
        expect(phone.locator(".answer strong").first).to_be_in_viewport()
