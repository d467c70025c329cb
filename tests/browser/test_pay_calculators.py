"""The pay-table calculators, in headless Chromium, against the API."""

import re
from fractions import Fraction
from pathlib import Path
from random import Random
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

from cardlab import baccarat, bao
from cardlab._input.pays import read_pay
from cardlab.display import calculators
from cardlab.display.calculators.pays import MOST_ODDS
from cardlab.games.baccarat.settings import PRESETS

PREVIEW = """([attribute, html]) => {
    const frame = Object.assign(document.createElement("iframe"), {width: 360, height: 800});
    frame.sandbox = "allow-scripts";  // which also refuses storage
    const blob = URL.createObjectURL(new Blob([html], {type: "text/html"}));
    frame[attribute] = attribute === "src" ? blob : html;
    document.body.replaceChildren(frame);
}"""


def check_edge(answer, edge, sides):
    shown = float(answer.partition("%")[0].replace("−", "-"))
    assert shown == pytest.approx(100 * float(edge), abs=0.00501)
    assert answer.endswith("neither" if edge == 0 else sides[0] if edge > 0 else sides[1])


def test_baccarat_at_any_pays(visit, publish, answers):
    page, random = visit(publish(calculators.baccarat)), Random(1)
    for name in [*PRESETS] * 3:
        decks, odds, case = random.randint(1, 8), {}, {}
        for bet, usual in baccarat.rules(name).settings.odds.items():
            lines = [f"{bet}-2", f"{bet}-3"] if isinstance(usual, tuple) else [bet]
            pays = [Fraction(random.randrange(3000), 100) for _ in lines]
            case |= {line: str(float(pay)) for line, pay in zip(lines, pays, strict=True)}
            odds[bet] = [pay + 1 for pay in pays] if len(lines) > 1 else pays[0] + 1
        (shown,) = answers(page, [{"rules": name, **case, "decks": decks}])
        edges = baccarat.rules(name, decks=decks, odds=odds).bets()["edge"]
        for answer, edge in zip(shown["answers"], edges, strict=True):
            check_edge(answer, edge, ["house", "bettor"])


def pay_at_random(random):
    """A pay in any spelling, or something close to one."""
    numbers = [
        "1",
        "1",
        "1",
        "2",
        "8",
        "19",
        "0",
        "0.95",
        "0,95",
        ".5",
        "5.",
        "1,200",
        "1,20",
        "12,3456",
        "1.2.3",
        "９",
        "1,000.5",
        "1.0",
        "007",
    ]
    joins = [
        ":",
        "：",
        "∶",
        "-",
        "–",
        " to ",
        "TO",
        " for ",
        "赔",
        " 賠 ",
        "/",
        " ",
        "e",
        "e-",
        "_",
    ]
    first, second = random.choices(numbers, k=2)
    odds = first + random.choice(joins) + second
    others = [first, f" {first} ", f"+{first}", f"−{first}", random.choice(["", "x", "inf", "5%"])]
    return odds if random.random() < 0.8 else random.choice(others)


def test_pays_are_read_as_the_package_reads_them(visit, publish, answers):
    random = Random(1)
    texts = ["1赔8", "19 for 1", "1,200 to 1", "0,95", "5-1", "1:8", "1:0.95", "3:2", "2:3"]
    texts += [pay_at_random(random) for _ in range(1000)]
    found = answers(visit(publish(calculators.baccarat)), [{"tie": text} for text in texts])
    tie, readable = baccarat.rules(odds={"tie": 1}).bets()["edge"]["tie"], 0
    slope = baccarat.rules(odds={"tie": 2}).bets()["edge"]["tie"] - tie
    for text, shown in zip(texts, found, strict=True):
        try:
            pay = read_pay("tie", text, 0, MOST_ODDS)
        except ValueError as error:
            assert (shown["answers"][2], bool(shown["message"])) == ("", True), text
            assert ("opposite ways" in shown["message"]) == ("opposite ways" in str(error)), text
            assert shown["answers"][0]
        else:
            check_edge(shown["answers"][2], tie + slope * pay, ["house", "bettor"])
            readable += 1
    assert 300 < readable < 800


def test_a_box_says_how_it_read_a_pay_or_gives_both_clear_spellings(visit, publish):
    page = visit(publish(calculators.baccarat))
    tie = page.get_by_role("group", name="Tie", exact=True)
    box = tie.get_by_role("textbox")
    assert box.get_attribute("inputmode") is None  # a number pad has no colon
    for typed, reading in {"19 for 1": "18", "0,95": "0.95", "4/3": "1.333333…"}.items():
        box.fill(typed)
        expect(tie.locator(".reading")).to_have_text(f"1 wins {reading}")
    box.fill("1:8")
    expect(box).to_have_accessible_description(re.compile("1赔8 or 8 to 1.*1 to 8"))
    expect(tie.locator(".reading")).to_be_empty()


def test_a_fair_pay_favours_neither(visit, publish, answers):
    (fair,) = answers(visit(publish(calculators.baccarat)), [{"bpair": "384/31"}])
    assert fair["answers"][3] == "0.00% | favours neither"


def test_rules_can_be_changed_in_a_preview_that_has_no_address(visit, publish):
    page = visit(publish(calculators.baccarat))
    edge = baccarat.rules("no_commission").bets()["edge"].iloc[0]
    source = Path(url2pathname(urlsplit(page.url).path)).read_text("utf-8")
    for attribute in ("srcdoc", "src"):
        page.evaluate(PREVIEW, [attribute, source])
        preview = page.frame_locator("iframe")
        preview.get_by_label("Rules").select_option("no_commission")
        check_edge(preview.get_by_role("status").first.text_content(), edge, ["house", "bettor"])
        preview.get_by_role("button", name="中文").click()
        expect(preview.get_by_role("status").first).to_contain_text("对赌场有利")


def test_baccarat_opens_on_a_readers_own_rules_and_side_bet(visit, publish, answers):
    rules = baccarat.rules("ez", decks=6, odds={"tie": 10})
    rules = rules.with_bet("Small", lambda end: end.cards == 4, pays=1.5)
    (shown,) = answers(visit(publish(lambda: calculators.baccarat(rules))), [{}])
    for answer, edge in zip(shown["answers"], rules.bets()["edge"], strict=True):
        check_edge(answer, edge, ["house", "bettor"])


def test_bao_at_any_pays(visit, publish, answers):
    random = Random(1)
    cases = [{line: random.randint(1, 20) for line in bao.PAID} for _ in range(40)]
    for case in cases:
        case["zero_beats"] = random.choice(["nothing", "zero", "points"])
    page = visit(publish(calculators.bao))
    for case, shown in zip(cases, answers(page, cases), strict=True):
        check_edge(shown["answers"][0], bao.edge(bao.rules(**case)), ["banker", "players"])
    (shown,) = answers(page, [{"aces": "2.5"}])
    assert (shown["answers"], "whole number" in shown["message"]) == ([""], True)


def test_baos_edge_is_on_the_screen_while_any_pay_is_edited(visit, publish):
    page = visit(publish(calculators.bao))
    page.set_viewport_size({"width": 360, "height": 320})  # what a phone's keyboard leaves
    page.get_by_label("A banker's 0 beats").select_option("points")
    for box in page.locator(".bet input").all():
        box.fill("3")
        expect(page.locator(".answer strong")).to_be_in_viewport(ratio=1)
        beside = "box => getComputedStyle(box.nextSibling, '::after').content"
        assert box.evaluate(beside) == f'"{page.inner_text(".answer strong")}"'


def test_bao_says_which_pays_change_the_edge(visit, publish):
    page = visit(publish(calculators.bao))
    for beats, (words, lines) in {
        "nothing": ("change the edge: none.", []),
        "zero": ("change the edge: Zero.", ["zero"]),
        "points": (
            "edge: Nine, Eight, Seven, Six, Five, Four, Three, Two, One, Zero.",
            list(bao.PAID[3:]),
        ),
    }.items():
        page.get_by_label("A banker's 0 beats").select_option(beats)
        expect(page.locator(".bet")).to_contain_text(words)
        rules = bao.rules(zero_beats=beats)
        edges = {line: bao.edge(bao.rules(rules, **{line: 99})) for line in bao.PAID}
        assert [line for line in edges if edges[line] != bao.edge(rules)] == lines


@pytest.mark.parametrize("make", [calculators.baccarat, calculators.bao])
def test_chinese_is_simplified_under_every_rule(make, visit, publish):
    page = visit(publish(make), locale="zh")
    rules = page.get_by_role("combobox").first
    for index in range(rules.locator("option").count()):
        rules.select_option(index=index)
        text = page.text_content(".calculator form")
        "".join(re.findall("[一-鿿]", text)).encode("gb2312")  # which has no traditional forms
        assert "庄" in text
