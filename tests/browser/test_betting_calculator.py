"""The Blind or seen calculator, in headless Chromium, against the API."""

import re
from collections import Counter
from functools import cache
from itertools import combinations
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


def from_the_start():
    return calculators.betting(solved())


def check_advice(answer, hand, spot):
    decision, expected = solved().at(spot), solved().advise(hand, spot).chance
    lines = re.findall(r"(\w+)(?: pay (\S+))? (\d+)%", answer)
    assert {action.lower(): float(price or 0) for action, price, _ in lines} == spot.prices
    assert [int(chance) / 100 for *_, chance in lines] == pytest.approx(list(expected), abs=0.00501)
    assert expected[re.search(r"Advice: (\w+)", answer)[1].lower()] >= expected.max() - 0.01
    near = list(expected.index[decision.near_best[solved().kind(hand, spot)]])
    equal, spare = (
        re.split(", | and ", found[1]) if (found := re.search(rf"{words}: (.*?)\.", answer)) else []
        for words in ("About equal", "not needed")
    )
    used = [action.lower() for action, _, chance in lines if int(chance)]
    assert (equal, set(used + spare)) == (used if len(used) > 1 else [], set(near))
    assert answer.startswith("Your turn")
    assumed = re.findall("assumes that they hold (.*) or better", answer)
    assert assumed == [str(decision.assumed)] * bool(decision.assumed)
    assert f"Round {spot.round} of 2, pot {spot.pot:g}." in answer


def check_ending(answer, spot, seat):
    mine = betting.SEATS.index(seat)
    assert f"You paid {spot.paid[mine]:g} and they paid {spot.paid[1 - mine]:g}," in answer
    results = re.findall(r"you (win|lose) ([\d.]*\d)|you neither", answer)
    gains = [float(won or 0) * (1 if verb == "win" else -1) for verb, won in results]
    outcomes = [1] if spot.history[-1] == "fold" else [1, -1, 0]
    assert gains == [spot.gain(mine, outcome) for outcome in outcomes]


@pytest.mark.slow
def test_any_hand_after_any_actions(visit, publish, answers):
    random, cases = Random(1), []
    for _ in range(600):
        words = random.choices(list(WORDS), k=random.randint(0, 2))
        usual = ["look", "Call", "加注", "看", "比", "blind", "x", "boot", "side show"]
        words += random.choices(usual, [4, 4, 4, 4, 1, 1, 1, 0.3, 0.3], k=5)
        history = random.choice([" ", " ", "，", " → ", ""]).join(words[: random.randint(0, 6)])
        held = cardlab.Hand(random.sample(cardlab.deck(), random.choice([3] * 9 + [0])))
        cases.append({"hand": held.ascii, "history": history, "seat": random.choice(betting.SEATS)})
    advised = 0
    for case, shown in zip(cases, answers(visit(publish(advice)), cases), strict=True):
        (answer,) = shown["answers"]
        try:
            spot = betting.spot_after(RULES, case["history"])
        except ValueError:
            assert (answer, bool(shown["message"])) == ("", True), case
            continue
        if spot.over:
            check_ending(answer, spot, case["seat"])
        elif betting.SEATS[spot.seat] != case["seat"]:
            assert ("What did they do?" in answer, "Advice" in answer) == (True, False)
        elif spot.blind or case["hand"]:
            check_advice(answer, case["hand"], spot)
            advised += 1
        else:
            assert "Give your cards" in answer
    assert 80 < advised < 250


@pytest.mark.slow
def test_every_spot_to_the_end(visit, publish, answers):
    spots = list(RULES.start.onward())
    cases = [{"hand": "As Qh 7d", "history": " ".join(spot.history)} for spot in spots]
    for case, spot in zip(cases, spots, strict=True):
        case["seat"] = betting.SEATS[0 if spot.over else spot.seat]
    for spot, shown in zip(spots, answers(visit(publish(advice)), cases), strict=True):
        (answer,) = shown["answers"]
        assert shown["message"] == ""
        if spot.over:
            check_ending(answer, spot, "first")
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
    expect(page.get_by_role("status")).to_contain_text("If they tie, you lose 5.")
    page.get_by_role("button", name="Restart").tap()
    page.get_by_role("button", name="Fold").tap()
    expect(page.get_by_role("status")).to_contain_text("No cards are shown, and you lose 1.")


def test_it_opens_at_the_start_and_a_restart_forgets_the_cards(visit, publish):
    page = visit(publish(from_the_start))
    status, hand = page.get_by_role("status"), page.locator("[name=hand]")
    for _ in range(2):
        expect(status).to_contain_text("You are blind, they are blind. Round 1 of 2, pot 2.")
        expect(hand).to_have_value("")
        page.get_by_role("button", name="Look").tap()
        expect(status).to_contain_text("Give your cards above")
        hand.fill("As Ah Ad")
        expect(status).to_contain_text("Advice")
        page.get_by_role("button", name="Restart").tap()


def test_only_the_readers_seat_is_advised_and_a_tap_shows_its_result(visit, publish):
    page = visit(publish(advice))
    page.add_style_tag(content=".calculator { margin-top: 300px; }")  # as under a page's opening
    status = page.get_by_role("status")
    for key, words in [("Look", "K♠9♥4♦"), ("Call", "they do?"), ("Look", "they do?")]:
        page.get_by_role("button", name=key, exact=True).tap()
        expect(status).to_contain_text(words)
        expect(status).to_be_in_viewport(ratio=0.99)
        expect(page.locator(".actions")).to_be_in_viewport(ratio=1)
    expect(status).not_to_contain_text("Advice")
    expect(visit(page.url).get_by_role("status")).to_contain_text("they do?")
    page.get_by_label("Your seat").select_option("second")
    expect(status).to_contain_text(re.compile("Advice.*How often"))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(("history", "seat"), [("look", "first"), ("look+call+look", "second")])
def test_an_address_with_no_seat_advises_the_player_to_act(history, seat, visit, publish):
    page = visit(f"{publish(advice)}?hand=As+Ah+2d&history={history}")
    expect(page.get_by_label("Your seat")).to_have_value(seat)
    expect(page.get_by_role("status")).to_contain_text("Advice")


def test_a_hand_without_suits_is_advised_only_as_all_that_fit_could_be(visit, publish, answers):
    game, page, asked = zhajinhua.game(), visit(publish(advice)), 0
    hands = list(map(cardlab.Hand, combinations(game.deck, 3)))
    spots = [spot for spot in RULES.start.onward() if not spot.over and not spot.blind][::5]
    for typed, ranks, category in [
        ("9 9 4", [9, 9, 4], "pair"),
        ("A K 9", [14, 13, 9], "A high"),
        ("对9", [9, 9], "pair"),
        ("单A", [14], "A high"),
    ]:
        fitting = [h for h in hands if Counter(ranks) <= Counter(card.rank for card in h)]
        kinds = list({solved().kind(h, spots[0]) for h in fitting if game.classify(h) == category})
        cases = [
            {"hand": typed, "history": " ".join(spot.history), "seat": betting.SEATS[spot.seat]}
            for spot in spots
        ]
        for spot, shown in zip(spots, answers(page, cases), strict=True):
            (answer,) = shown["answers"]
            if "above, for advice" in answer:
                asked += 1
                continue
            chances = [int(chance) for chance in re.findall(r"(\d+)%", answer)]
            safe = solved().at(spot).near_best[kinds].all(axis=0)
            assert all(ok or not chance for ok, chance in zip(safe, chances, strict=True))
            assert sum(chances) == pytest.approx(100, abs=2)
            assert re.search("Suits left out|suits any", answer)
    assert 0 < asked < len(spots)
    (shown,) = answers(page, [{"hand": "9 9"}])
    assert "Give your last card" in shown["answers"][0]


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
    expect(status).to_contain_text(re.compile("轮到你.*第 1 轮.*底池 3.*建议.*豹子"))
    page.get_by_role("button", name="弃牌").tap()
    expect(status).to_contain_text("你共下 1，对方共下 2，底池 3。不用亮牌，你输 1。")
    assert not re.search("[a-z]", status.inner_text())
    page.get_by_label("双方至今的动作").fill("看 蒙")
    expect(page.locator(".calculator")).to_contain_text("第 2 个动作“蒙”现在不行")
