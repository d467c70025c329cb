"""The live calculators, in headless Chromium, against the API."""

import re
from fractions import Fraction
from functools import cache
from random import Random

import pytest
from playwright.sync_api import expect

import cardlab
from cardlab import baccarat, bao, niuniu, suoha, zhajinhua
from cardlab._input import cards as spellings
from cardlab.display import calculators
from cardlab.display.calculators.calculator import Words
from cardlab.games.baccarat.settings import PRESETS

PHONE = {"width": 390, "height": 844}
DEALS = 200_000


def figures(text):
    return [float(n.replace("−", "-")) for n in re.findall(r"(−?\d+\.\d+(?:e-\d+)?)%", text)]


def zha_jin_hua():
    options = zhajinhua.HOUSE_RULES
    return calculators.showdown(zhajinhua.game, "9s 9h 4d", players=6, options=options, deals=DEALS)


@cache
def own_game():
    """Two cards from a shoe with jokers, and labels that try to be markup."""

    def rank(hand):
        return (hand[0].rank == hand[1].rank, hand[0].rank + hand[1].rank)

    cards = cardlab.deck(lowest=9, decks=2, jokers=2)
    return cardlab.Showdown(cards, 2, rank, ["</script><b>sum", "<!--<script> pair $a$"])


def own():
    return calculators.showdown(own_game(), deals=DEALS)


def check_against_odds(answers, page, games, count, slack):
    """`games` gives a random game with its house rules. `slack` is for the hand's own cards."""
    random, cases, truths = Random(1), [], []
    for _ in range(count):
        game, rules = games(random)
        held = cardlab.Hand(random.sample(game.deck, game.hand_size))
        players = random.randint(2, min(game.most_players, 26))
        cases.append({name: str(value) for name, value in rules.items()})
        cases[-1] |= {"hand": held.ascii, "players": players}
        share = game.odds(held, players, deals=50_000, seed=2, sample=True).share
        truths.append((Words.of(game.labels[game.classify(held)]).english, share))
    for shown, (category, share) in zip(answers(page, cases), truths, strict=True):
        (answer,) = shown["answers"]
        rate, low, high = (figure / 100 for figure in figures(answer))
        assert answer.split(" | ")[0].partition(" ")[2] == category
        assert low <= rate <= high < low + 0.1
        assert share.low - (high - low) / 2 - slack <= high
        assert share.high + (high - low) / 2 + slack >= low


def test_zha_jin_hua_under_any_house_rules(visit, publish, answers):
    def games(random):
        rules = {rule: random.choice(values) for rule, values in zhajinhua.HOUSE_RULES.items()}
        return zhajinhua.game(**rules), rules

    check_against_odds(answers, visit(publish(zha_jin_hua)), games, 200, slack=0.005)


@pytest.mark.parametrize("make", [suoha.game, niuniu.game, own_game], ids=["suoha", "niu", "own"])
def test_any_showdown_game(make, visit, publish, answers):
    page = visit(publish(lambda: calculators.showdown(make(), deals=1_000_000)))
    gap = float(re.search(r"up to (\S+) points", page.inner_text(".about"))[1])
    assert gap < 4
    check_against_odds(answers, page, lambda _: (make(), {}), 80, slack=gap / 100)


def test_each_house_rule_moves_the_hand_that_it_concerns(visit, publish, answers):
    page = visit(publish(zha_jin_hua))
    for cards, rule, value in [
        ("As 2h 3d", "a23", "high"),
        ("9s 8h 7d", "straight_beats_flush", True),
        ("As Ah Ad", "two_three_five", True),
    ]:
        case = {"hand": cards, "players": 17, rule: str(value)}
        shown, _ = answers(page, [case, {rule: str(zhajinhua.HOUSE_RULES[rule][0])}])
        rate = figures(shown["answers"][0])[0] / 100
        changed, usual = (
            zhajinhua.game(**rules).odds(cards, 17, deals=100_000).share
            for rules in ({rule: value}, {})
        )
        assert abs(rate - changed) < abs(rate - usual) / 2


def typed_at_random(random):
    """Two cards in any spelling, or something close to that."""
    ranks = ["9", "10", "t", "J", "q", "K", "a", "ace", "1", "13", "0", "09", "２", "King", "x"]
    joins = ["", "", "", " ", "_", " of ", ".", "-", "  "]
    gaps = [
        " ",
        " ",
        "",
        ",",
        "，",
        "、",
        " | ",
        "\u3000",
        " and ",
        "] [",
        "\u200b",
        "\t",
        "?",
        "\\",
    ]

    def card():
        parts = [random.choice(ranks), random.choice(list(spellings.SUIT_NAMES))]
        random.shuffle(parts)
        whole = [*spellings.JOKER_NAMES, "Red Joker", "🂡", "🃞", "♥\ufe0fＫ", "9.5"]
        return random.choice(whole) if random.random() < 0.15 else random.choice(joins).join(parts)

    text = card() + random.choice(gaps) + card()
    return random.choice([text, text.upper(), f'["{text}"]', f" {text}。"])


def test_typed_cards_are_read_as_the_package_reads_them(visit, publish, answers):
    random = Random(1)
    texts = [typed_at_random(random) for _ in range(1500)]
    found = answers(visit(publish(own)), [{"hand": text} for text in texts])
    readable = 0
    for text, shown in zip(texts, found, strict=True):
        try:
            own_game().classify(text)
        except ValueError:
            assert (shown["answers"], bool(shown["message"])) == ([""], True), text
        else:
            cards = "".join(map(str, cardlab.hand(text, decks=2)))
            assert shown["answers"][0].startswith(f"{cards} "), text
            readable += 1
    assert 500 < readable < 1400


def test_a_wrong_entry_gets_a_message_beside_it_and_clears_the_answer(visit, publish):
    page = visit(publish(zha_jin_hua))
    hand = page.get_by_label("Your hand")
    wrong = {
        "KDD 9HH": "“KDD”",
        "As As 2d": "only 1 A♠",
        "As 2d": "3 cards",
        "joker 2s 3s": "not in",
    }
    for text, message in wrong.items():
        hand.fill("As Ah Kd")
        expect(page.get_by_role("status")).to_contain_text("Pair")
        hand.fill(text)
        expect(hand).to_have_accessible_description(re.compile(message))
        expect(page.get_by_role("status")).to_be_empty()
        expect(page.locator(".calculator svg")).to_have_count(0)


def test_by_touch(visit, publish):
    page = visit(publish(zha_jin_hua))
    for key in ["K", "♠", "♥", "10", "2", "♦", "Back", "3", "Q", "♣"]:
        page.get_by_role("button", name=key, exact=True).tap()
    expect(page.get_by_label("Your hand")).to_have_value("K♠ 10♥ Q♣")
    expect(page.locator(".category")).to_have_text("K high")
    sizes = "all => all.map(e => Math.min(e.offsetWidth, e.offsetHeight))"
    assert min(page.eval_on_selector_all(".calculator :is(button, input, select)", sizes)) >= 44
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_by_keyboard(visit, publish):
    page = visit(publish(zha_jin_hua))
    page.get_by_role("button", name="中文").focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.type("黑桃A 红桃A 方块A\n")
    for _ in range(13 + 4 + 2 + 1):
        page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("status")).to_contain_text(re.compile("豹子.*7 人"))


def test_the_address_shares_the_answer_and_its_language(visit, publish):
    page = visit(publish(zha_jin_hua))
    page.get_by_label("Your hand").fill("A♠ 2♥ 方块3")
    page.get_by_label("Players, with you").select_option("9")
    page.get_by_label("A-2-3").select_option("high")
    page.get_by_role("button", name="中文").click()
    page.get_by_role("link", name="Method").click()
    assert not re.search("[a-z]{3}", page.inner_text(".calculator form").replace("English", ""))
    assert visit(page.evaluate("location.href")).inner_text(".calculator form") == page.inner_text(
        ".calculator form"
    )
    assert "顺子" in page.inner_text(".answer")


def test_a_chinese_browser_starts_in_chinese(visit, publish):
    expect(visit(publish(zha_jin_hua), locale="zh-TW").locator(".category")).to_have_text("对子")


@pytest.mark.parametrize("query", ["players=99", "a23=x", "hand=<img src=x onerror=alert(1)>"])
def test_a_wrong_address_gets_a_message_and_no_answer(query, visit, publish):
    page = visit(f"{publish(zha_jin_hua)}?{query}")
    expect(page.locator("[aria-invalid]")).to_have_attribute("name", query.partition("=")[0])
    expect(page.get_by_role("status")).to_be_empty()
    assert page.locator("img").count() == 0


def test_two_calculators_on_a_page_keep_their_own_inputs(visit, publish):
    page = visit(publish(own, own))
    page.get_by_label("Your hand").first.fill("As As")
    page.get_by_label("Your hand").last.fill("9s Kh")
    hands = visit(page.evaluate("location.href")).locator(".hand")
    expect(hands).to_have_text(["A♠A♠", "9♠K♥"])


def test_without_javascript_and_in_print_there_is_a_still(visit, publish):
    controls = ".calculator :is(input, select, button):visible"
    live = visit(publish(zha_jin_hua))
    rate = live.inner_text(".answer strong")
    plain = visit(publish(zha_jin_hua), java_script_enabled=False)
    live.emulate_media(media="print")
    for page in (plain, live):
        text = page.inner_text(".calculator")
        assert ("Pair" in text, rate in text, page.locator(controls).count()) == (True, True, 0)
        assert not re.search(r"(?i)\b(type|tap|press|enter)\b", text)


def test_options_that_a_page_cannot_hold_are_refused_at_once():
    with pytest.raises(ValueError, match="make 100 games"):
        calculators.showdown(pytest.fail, options={"a": range(10), "b": range(10)})
    with pytest.raises(ValueError, match="give the function"):
        calculators.showdown(zhajinhua.game(), options=zhajinhua.HOUSE_RULES)


def test_tables_too_large_for_a_page_leave_a_still_that_says_so():
    data, metadata = calculators.Calculator([], {"big": "x" * 2_000_000}, [])._repr_mimebundle_()
    assert ("over a page's limit" in data["text/html"], metadata) == (True, {})


def test_the_opening_rules_need_not_be_among_the_options():
    rules, options = {"a23": "high", "jokers": 2}, {"jokers": [0]}
    made = calculators.showdown(
        zhajinhua.game, "joker As Ah", rules=rules, options=options, deals=1000
    )
    assert "Three of a kind" in repr(made)
    assert list(made.tables["games"]) == ["0", "2"]


def check_edge(answer, edge, sides):
    (shown,) = figures(answer)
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


def test_a_pay_as_a_board_shows_it(visit, publish, answers):
    page = visit(publish(calculators.baccarat))
    alike = ["9", " 9.0 ", "９", "18/2", "9:1", "9 to 1", "1赔9"]
    shown = answers(page, [{"tie": text} for text in alike])
    edge = baccarat.rules(odds={"tie": 10}).bets()["edge"]["tie"]
    for found in shown:
        check_edge(found["answers"][2], edge, ["house", "bettor"])
    for found in answers(page, [{"tie": text} for text in ["", "-1", "0,95", "1/0", "x"]]):
        assert (found["answers"][2], "from 0 to" in found["message"]) == ("", True)
        assert found["answers"][0]
    (fair,) = answers(page, [{"bpair": "384/31"}])
    assert fair["answers"][3] == "0.00% | favours neither"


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
