"""The project's own report pages, in headless Chromium."""

import base64
import io
import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont
from nbformat.v4 import new_code_cell, new_notebook, new_output
from PIL import Image, ImageStat
from playwright.sync_api import expect

from cardlab.display.pictures import PHONE_PICTURE
from cardlab.report import notebooks, site

PHONE = {"width": 390, "height": 800}
NAMES = ["index", *notebooks.shipped()]
CALCULATORS = [
    "zhajinhua",
    "suoha",
    "niuniu",
    "baccarat",
    "bao",
    "blind_or_seen",
    "monopoly_express",
]
LINKS = "links => links.map(a => a.getAttribute('href'))"
# The keys after which a calculator has neither an answer nor a message, or shows a script's slip.
PRESS_ALL = """() => [...document.querySelectorAll(".calculator button")].filter(key => {
    key.click();
    key.click();
    const said = [...document.querySelectorAll(".answer, .message")].map(box => box.textContent);
    return !said.join("") || /undefined|NaN|null|object/.test(said.join(""));
}).map(key => key.textContent)"""
BROKEN_HANDS = """cells => cells.filter(cell => {
    const spans = [...cell.querySelectorAll("span")];
    const cards = spans.filter(span => /^\\w+[♠♥♣♦]$/.test(span.innerText));
    return new Set(cards.map(card => card.offsetTop)).size > 1;
}).map(cell => cell.innerText)"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """The site, from the stored outputs; nbval shows that running them again gives the same."""
    folder = tmp_path_factory.mktemp("site")
    made = site.report([], folder, stored=True)
    assert (made.failures, made.warnings) == ([], [])
    return folder


@pytest.fixture(scope="module")
def phone(browser):
    return browser.new_page(viewport=PHONE, offline=True)


@pytest.mark.parametrize("name", NAMES)
def test_a_page_stands_alone_and_fits_a_phone(name, phone, pages):
    file, requests, errors = pages / f"{name}.html", [], []
    phone.on("request", lambda request: requests.append(request.url))
    phone.on("pageerror", lambda error: errors.append(error))
    phone.goto(file.as_uri())
    assert file.stat().st_size < 3_000_000
    assert [url for url in requests if not url.startswith("data:")] == [file.as_uri()]
    assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert phone.eval_on_selector_all("td", BROKEN_HANDS) == []
    assert phone.evaluate("document.images.length")
    assert phone.evaluate("[...document.images].every(image => image.alt && image.naturalWidth)")
    assert phone.evaluate("document.fonts.ready.then(f => [...f].map(x => x.status))") == ["loaded"]
    phone.add_style_tag(content="pre, code { display: none; }")
    assert not re.search(r"\$|\\[a-z]{3}|\*\*|⚠ [a-z]", phone.inner_text("body"))
    assert phone.locator("a:not([href])").count() == 0
    for link in phone.eval_on_selector_all("a:not([download])", LINKS):
        if link.startswith("#"):
            assert phone.evaluate(
                "id => !!document.getElementById(decodeURIComponent(id))", link[1:]
            )
        else:
            assert link.startswith("https:") or (pages / link.partition("#")[0]).exists()
    assert errors == []


@pytest.mark.parametrize("name", notebooks.shipped())
def test_tables_link_their_csv_and_charts_have_a_narrow_picture(name, pages):
    article = BeautifulSoup((pages / f"{name}.html").read_bytes(), "html.parser").article
    for results in article.select(".results:not(:has(.calculator))"):
        assert len(results("table")) <= len(results.select(".csv a[href^='data:text/csv']"))
    assert article.select("img.chart:not(picture > *)") == []


@pytest.mark.parametrize("name", CALCULATORS)
def test_a_games_page_opens_with_a_live_calculator_and_then_its_findings(name, phone, pages):
    phone.goto((pages / f"{name}.html").as_uri())
    first, second, *_ = phone.locator("article > .cell").all()
    expect(first.get_by_role("status").first).not_to_be_empty()
    expect(second).to_contain_class("tag-findings")
    assert first.bounding_box()["y"] < PHONE["height"]


@pytest.mark.parametrize("locale", ["en", "zh"])
@pytest.mark.parametrize("name", CALCULATORS)
def test_every_key_can_be_pressed_twice(name, locale, visit, pages):
    page = visit((pages / f"{name}.html").as_uri(), locale=locale)
    assert page.evaluate(PRESS_ALL) == []


def test_the_index_leads_straight_to_each_calculator(phone, pages):
    phone.goto((pages / "index.html").as_uri())
    links = phone.eval_on_selector_all(".calculators a", LINKS)
    assert {f"{name}.html" for name in CALCULATORS} <= set(links)


@pytest.mark.parametrize("name", NAMES)
def test_the_switch_turns_the_opening_findings_and_calculator_into_chinese(name, visit, pages):
    page = visit((pages / f"{name}.html").as_uri())
    parts = "main > p:first-of-type, main section h2 ~ div, article > [data-in], .calculator form"
    parts = page.locator(f":is({parts}, .tag-findings > .results):visible")
    english = parts.all_inner_texts()
    page.get_by_role("button", name="中文").click()
    assert parts.count() >= 2
    for text in parts.all_inner_texts():
        assert len(re.findall("[一-鿿]", text)) > 2 * len(re.findall("[a-z]{3,}", text)), text
        assert "**" not in text  # Markdown ends no bold between a mark and a Chinese character
    font = base64.b64decode(re.search(r"font/woff;base64,(.*?)\)", page.content())[1])
    covered = set(map(chr, TTFont(io.BytesIO(font)).getBestCmap()))
    assert set(re.findall("[\u3000-\uffef]", page.inner_text("body"))) <= covered
    page.get_by_role("button", name="English").click()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    assert parts.all_inner_texts() == english


@pytest.mark.parametrize("name", notebooks.shipped())
def test_every_line_of_the_contents_has_both_languages(name, pages):
    lines = BeautifulSoup((pages / f"{name}.html").read_bytes(), "html.parser").select("nav li")
    assert {tuple(part["data-in"] for part in line.select("[data-in]")) for line in lines} == {
        ("en", "zh")
    }


def brightness(element):
    picture = Image.open(io.BytesIO(element.screenshot())).convert("L")
    return ImageStat.Stat(picture).median[0]


def test_words_and_charts_follow_a_dark_theme_but_not_in_print(browser, pages):
    page = browser.new_page(viewport=PHONE, color_scheme="dark")
    page.goto((pages / "zhajinhua.html").as_uri())
    parts = [page.locator("h1"), page.locator(".tag-cover img").first]
    assert max(map(brightness, parts)) < 50
    page.emulate_media(media="print")
    assert min(map(brightness, parts)) > 200


def test_a_phone_prints_a_tall_chart_on_one_sheet(browser, tmp_path):
    def png(size):
        Image.new("RGB", size, "red").save(file := io.BytesIO(), "png")
        return base64.b64encode(file.getvalue()).decode()

    chart = new_output(
        "display_data", {"image/png": png((1400, 700)), PHONE_PICTURE: png((700, 2100))}
    )
    notebook = new_notebook(cells=[new_code_cell("pass", outputs=[chart])])
    nbformat.write(notebook, tmp_path / "tall.ipynb")
    (file,) = site.report([str(tmp_path / "tall.ipynb")], tmp_path, stored=True).pages.values()
    page = browser.new_page(viewport=PHONE)
    page.goto(file.as_uri())
    for paper in ("A4", "A5", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


def test_a_printed_page_has_its_answers_open_and_its_code_folded(phone, pages):
    phone.goto((pages / "start_here.html").as_uri())
    folds = "[...document.querySelectorAll('details')].map(fold => [fold.className, fold.open])"
    before = phone.evaluate(folds)
    phone.evaluate(f"addEventListener('beforeprint', () => {{ window.onPaper = {folds} }})")
    phone.pdf()
    assert ["cardlab-answer", False] in before
    assert phone.evaluate("onPaper") == [[kind, bool(kind) or is_open] for kind, is_open in before]
    assert phone.evaluate(folds) == before


def test_code_is_folded_until_it_is_asked_for(phone, pages):
    phone.goto((pages / "zhajinhua.html").as_uri())
    fold = phone.locator(".cell.tag-findings > details")
    expect(fold.locator(".highlight")).to_be_hidden()
    fold.locator("summary").click()
    expect(fold.locator(".highlight")).to_be_visible()
