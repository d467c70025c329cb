"""The Blind or seen calculator, in headless Chromium, against the API."""

import re
from functools import cache
from random import Random

import pytest
from playwright.sync_api import expect

import cardlab
from cardlab import betting, zhajinhua
from cardlab.betting.histories import WORDS
from cardlab.display import calculators

RULES = betting.Rules(rounds=2, seen_pays=1.5)
KEYS = "() => [...document.querySelectorAll('.actions button:enabled')].map(key => key.textContent)"


@cache
def solved():
    return betting.solve(zhajinhua.game(), RULES, within=0.05)


def advice():
    return calculators.betting(solved(), "Ks 9h 4d", "")


def check_advice(answer, hand, spot):
    decision, expected = solved().at(spot), solved().advise(hand, spot).chance
    lines = re.findall(r"(\w+)(?: pay (\S+))? (\d+)%", answer)
    assert {action.lower(): float(price or 0) for action, price, _ in lines} == spot.prices
    assert [int(chance) / 100 for *_, chance in lines] == pytest.approx(list(expected), abs=0.00501)
    assert expected[re.search(r"Advice: (\w+)", answer)[1].lower()] >= expected.max() - 0.01
    near = list(expected.index[decision.near_best[solved().kind(hand, spot)]])
    equal = re.search(r"About equal: (.*?)\.", answer)
    assert (re.split(", | and ", equal[1]) if equal else near[:1]) == near
    assert answer.startswith(f"{betting.SEATS[spot.seat].capitalize()} seat to act")
    assert f"Round {spot.round} of 2, pot {spot.pot:g}." in answer


def check_ending(answer, spot):
    assert f"paid {spot.paid[0]:g} and the second {spot.paid[1]:g}," in answer
    results = re.findall(r"the (first|second) seat wins ([\d.]*\d)|nobody wins", answer)
    gains = [float(won or 0) * (1 if seat == "first" else -1) for seat, won in results]
    outcomes = [1] if spot.history[-1] == "fold" else [1, -1, 0]
    assert gains == [spot.gain(0, outcome) for outcome in outcomes]


@pytest.mark.slow
def test_any_hand_after_any_actions(visit, publish, answers):
    random, cases = Random(1), []
    for _ in range(600):
        words = random.choices(list(WORDS), k=random.randint(0, 2))
        usual = ["look", "Call", "加注", "看", "比", "blind", "x"]
        words += random.choices(usual, [4, 4, 4, 4, 1, 1, 1], k=5)
        history = random.choice([" ", " ", "，", " → ", ""]).join(words[: random.randint(0, 6)])
        held = cardlab.Hand(random.sample(cardlab.deck(), random.choice([3] * 9 + [0])))
        cases.append({"hand": held.ascii, "history": history})
    advised = 0
    for case, shown in zip(cases, answers(visit(publish(advice)), cases), strict=True):
        (answer,) = shown["answers"]
        try:
            spot = betting.spot_after(RULES, case["history"])
        except ValueError:
            assert (answer, bool(shown["message"])) == ("", True), case
            continue
        if spot.over:
            check_ending(answer, spot)
        elif spot.blind or case["hand"]:
            check_advice(answer, case["hand"], spot)
            advised += 1
        else:
            assert "Give this player's cards" in answer
    assert 200 < advised < 500


@pytest.mark.slow
def test_every_spot_to_the_end(visit, publish, answers):
    spots = list(RULES.start.onward())
    cases = [{"hand": "As Qh 7d", "history": " ".join(spot.history)} for spot in spots]
    for spot, shown in zip(spots, answers(visit(publish(advice)), cases), strict=True):
        (answer,) = shown["answers"]
        assert shown["message"] == ""
        if spot.over:
            check_ending(answer, spot)
        else:
            check_advice(answer, "As Qh 7d", spot)


def test_a_hand_is_played_to_its_end_by_touch(visit, publish):
    page, spot = visit(publish(advice)), RULES.start
    for action in ["call", "look", "raise", "look", "compare"]:
        assert page.evaluate(KEYS) == [*map(str.capitalize, spot.actions), "Undo", "Restart"]
        page.get_by_role("button", name=action.capitalize(), exact=True).tap()
        spot = spot.after(action)
    assert page.evaluate(KEYS) == ["Undo", "Restart"]
    expect(page.locator(".record td")).to_have_text(
        ["1", "call 1", "look, raise 3", "2", "look, compare 3", ""]
    )
    expect(page.get_by_role("status")).to_contain_text("If they tie, the second seat wins 5.")
    page.get_by_role("button", name="Restart").tap()
    page.get_by_role("button", name="Fold").tap()
    expect(page.get_by_role("status")).to_contain_text("the second seat wins 1.")


def test_undo_takes_off_one_action_however_it_was_typed(visit, publish):
    page = visit(publish(advice))
    history = page.get_by_label("actions so far")
    for typed, left in {
        "call,look,raise": "call,look",
        "闷看加": "闷看",
        "蒙牌，看牌、加注。": "蒙牌,看牌",
        "Call → LOOK → ": "call",
        "call look oops": "call look",
        "call": "",
        "": "",
    }.items():
        history.fill(typed)
        page.get_by_role("button", name="Undo").tap()
        expect(history).to_have_value(left)
    history.fill("blind")
    page.get_by_role("button", name="Call", exact=True).tap()
    expect(history).to_have_value("call call")


def test_an_address_opens_in_chinese(visit, publish):
    page = visit(f"{publish(advice)}?hand=As+Ah+Ad&history=跟注+看牌&lang=zh")
    status = page.get_by_role("status")
    expect(status).to_contain_text(re.compile("轮到后手.*第 1 轮.*底池 3.*豹子.*建议"))
    page.get_by_role("button", name="弃牌").tap()
    expect(status).to_contain_text("先手共下 2，后手共下 1，底池 3。不用亮牌，先手赢 1。")
    assert not re.search("[a-z]", status.inner_text())
    page.get_by_label("双方至今的动作").fill("看 蒙")
    expect(page.locator(".calculator")).to_contain_text("第 2 个动作不能是“蒙”")
