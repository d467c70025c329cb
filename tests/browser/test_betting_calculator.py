"""The Blind or seen calculator, in headless Chromium, against the API."""

import re
from functools import cache
from random import Random

import pytest
from playwright.sync_api import expect

import cardlab
from cardlab import betting, zhajinhua
from cardlab.display import calculators


@cache
def solved():
    return betting.solve(zhajinhua.game(), betting.Rules(rounds=2), within=0.05)


def advice():
    return calculators.betting(solved(), "Ks 9h 4d", "")


def test_advice_for_any_hand_after_any_actions(visit, publish, answers):
    random, cases = Random(1), []
    for _ in range(600):
        words = random.choices(list(betting.histories.WORDS), k=random.randint(0, 2))
        words += random.choices(["look", "Call", "加注", "看", "x"], [4, 4, 4, 4, 1], k=3)
        history = random.choice([" ", " ", "，", " → ", ""]).join(words[: random.randint(0, 5)])
        held = cardlab.Hand(random.sample(cardlab.deck(), random.choice([3] * 9 + [0])))
        cases.append({"hand": held.ascii, "history": history})
    advised = 0
    for case, shown in zip(cases, answers(visit(publish(advice)), cases), strict=True):
        (answer,) = shown["answers"]
        try:
            chances = solved().chances(**case)
        except ValueError:
            assert (answer, bool(shown["message"])) == ("", True), case
        else:
            lines = re.findall(r"(\w+)(?: pay \S+)? (\d+)%", answer)
            found = {action.lower(): int(chance) / 100 for action, chance in lines}
            assert found == pytest.approx(chances, abs=0.00501), case
            advised += 1
    assert 200 < advised < 500


def test_actions_by_touch(visit, publish):
    page = visit(publish(advice))
    for key in ["Raise", "Restart", "Call", "Raise", "Undo", "Look"]:
        page.get_by_role("button", name=key, exact=True).tap()
    expect(page.get_by_label("actions so far")).to_have_value("call look")
    expect(page.get_by_role("button", name="Look")).to_be_disabled()
    expect(page.get_by_role("status")).to_contain_text(re.compile("Second seat.*pot of 3.*K high"))
