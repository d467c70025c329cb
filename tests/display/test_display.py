import base64
import csv
import io
import re
from fractions import Fraction

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html_mistune

from cardlab import Showdown, deck, display, hand, suoha, zhajinhua
from cardlab.display.text import IN_CHINESE
from cardlab.estimates import mean, proportion
from cardlab.frames import csv_text, sampled

NAMES = ["=1+1 <script>x</script> *a*", r"_$\oops$ [b](c) & 金花"]
odd = Showdown(deck(12), 1, lambda hand: (hand[0].rank > 12,), NAMES)


def text(html):
    page = BeautifulSoup(html, "html.parser")
    assert not page.find_all(["script", "em", "a"])
    return page.get_text(" ")


def test_category_names_stay_text():
    rates = odd.win_rates(deals=1000)
    shown = text(display.win_rate_table(odd, rates, [2]).html)
    assert all(name in shown for name in NAMES)
    assert NAMES[0] in text(display.odds_explorer(odd, "Qs").output.value)
    for chart in (display.count_chart(odd), display.win_rate_chart(odd, rates)):
        assert chart.png().startswith(b"\x89PNG")  # as maths, \oops would raise
        assert "<script>" not in chart.html
    assert [row[0] for row in csv.reader(io.StringIO(csv_text(odd.counts())))] == [
        "category",
        f"'{NAMES[0]}",
        NAMES[1],
    ]


MARKDOWN = [
    "1. x",
    "2) x",
    "- x",
    "+ x",
    "    x",
    "\tx",
    "x\n===",
    "---",
    "a  \nb",
    "a\r\rb",
    ": x",
]
MARKDOWN += ["http://a.example", "www.a.example", "a@b.example", r"\(x\)", "&amp;", "x^2^", "a|b"]


@pytest.mark.parametrize("name", NAMES + MARKDOWN)
@pytest.mark.parametrize(
    ("around", "tags"),
    [("{}", ["p"]), ("- **{}**", ["ul", "li", "strong"]), ("[a]{}", ["p"]), ("a\n{}", ["p"])],
)
def test_literal_text_survives_markdown(name, around, tags):
    html = markdown2html_mistune(around.format(display.literal(name)))
    page = BeautifulSoup(html, "html.parser")
    assert [tag.name for tag in page.find_all() if tag.name != "span"] == tags
    assert name.strip() in page.get_text()


def test_an_answer_is_folded_with_its_tables_and_charts():
    table = display.table(pd.DataFrame({"Bet": ["*Tie*\n\n*x*"], "Edge": [0.1436]}), ".2%")
    chart = display.Chart("Rising").line([1, 2], [3, 4.5])
    shown = display.answer("It is **worse**.", table, chart)
    page = BeautifulSoup(markdown2html_mistune(shown.data["text/markdown"]), "html.parser")
    folded = page.select_one("details:not([open])")
    assert folded.strong.text == "worse"
    assert "14.36%" in folded.table.text
    assert not folded.em
    assert folded.img["alt"] == "Rising"
    assert "1 3 2 4.5" in repr(shown)


def test_tables_keep_every_row_and_digit():
    frame = pd.DataFrame(
        {"n": range(4_998_398_275_503_360, 4_998_398_275_503_460), "p": Fraction(1, 3)}
    )
    shown = display.table(frame, ".1%", csv=("name", frame))
    assert shown.html.count("<tr>") == 101
    assert "4,998,398,275,503,411 | 33.3%" in repr(shown)
    assert "4998398275503411,0.3333333333333333" in shown.data["text/csv"]


def shows(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].value = value
    return text(explorer.output.value)


def test_the_odds_explorer():
    explorer = display.odds_explorer(zhajinhua.game, "As Ah Kd", **zhajinhua.HOUSE_RULES)
    assert "91.14%" in shows(explorer)
    assert "83.08%" in shows(explorer, players=3)
    assert "cannot read '<b>'" in shows(explorer, hand="As <b> Kd")
    assert "appears twice" in shows(explorer, hand="As Ah Ad", seen="黑桃A")
    assert "99.67%" in shows(explorer, seen="", players=2, two_three_five=True)
    assert "95% intervals" in shows(explorer, players=9)
    assert "2 of 3 cards" in shows(explorer, hand="As Ah")


def test_the_table_explorer():
    explorer = display.table_explorer(
        suoha.game, ["Ks Kd 8h 9h Th", "Kh Kc Ad Qd Jd", ""], **suoha.HOUSE_RULES
    )
    assert shows(explorer).split("10♥")[-1].split()[0] == "100.00%"
    assert shows(explorer, tiebreak="kickers").split("10♥")[-1].split()[0] == "0.00%"
    assert "2♠ is not in this game's deck" in shows(explorer, player_3="2s")
    assert "at least two players" in shows(explorer, player_2="", player_3="")


def test_the_explorer_prices_a_call_against_good_hands():
    game = zhajinhua.game()
    explorer = display.odds_explorer(game, "9s 9h 4d", players=3)
    for typed, least in [("Pair 对子", "pair"), ("顺子", "straight"), ("Qs 3h 2d", "Qs 3h 2d")]:
        share = game.odds("9s 9h 4d", against=[game.range(at_least=least)] * 2).share
        shown = shows(explorer, at_least=typed, pot="60")
        assert f"{float(share):.2%}" in shown
        assert f"breaks even at {float(60 * share / (1 - share)):.2f} chips" in shown
    assert "not a category" in shows(explorer, at_least="a full house")
    assert "the pot must be a number" in shows(explorer, at_least="", pot="lots")
    for moot in ({"pot": ""}, {"hand": "As Ah Ad", "pot": "5"}, {"players": 9}):
        shows(explorer, **moot)
        assert re.search(r"(exactly|seed 1\))\.$", repr(explorer)), "the table ends the answer"


def test_the_explorer_tells_face_up_cards_from_folded_ones():
    game = suoha.game()
    explorer = display.odds_explorer(game, "Ks Kh Td")
    assert "28.7" in shows(explorer, showing="As Ah")
    shows(explorer, players=3, showing="A♠, A♥\n\nQd Qc 9c", seen="Kd")
    odds = game.odds("Ks Kh Td", against=["As Ah", "Qd Qc 9c"], seen="Kd")
    assert repr(explorer).count(repr(display.odds_table({hand("Ks Kh Td"): odds}))) == 1
    assert re.findall(r"(?:Folded:|shows) ([^.]*)\.\n", repr(explorer)) == [
        "K♦",
        "A♠ A♥",
        "Q♦ Q♣ 9♣",
    ]


def test_an_explorer_opens_on_the_readers_settings_and_follows_the_deck():
    explorer = display.odds_explorer(
        zhajinhua.game, "As As 小王", players=30, seed=7, rules={"jokers": 1, "decks": 2}, decks=[1]
    )
    assert re.search(r"Three of a kind 豹子, as A.*, at a table of 30", shows(explorer))
    assert "seed 7" in shows(explorer)
    assert "A♠ appears twice" in shows(explorer, decks=1)
    assert "as A♠\xa0K♠\xa0Q♠, at a table of 17" in shows(explorer, hand="As Ks 小王")


def test_two_seats_may_show_the_same_cards_from_a_shoe():
    explorer = display.table_explorer(zhajinhua.game(decks=2), ["As Ks 9d", "", "As Ks 9d"])
    assert "1 | A♠ K♠ 9♦ | 0.00% | 100.00% | 0.00% | 50.00%\n3 | A♠" in repr(explorer)


def test_a_games_note_goes_wherever_its_odds_do():
    game = Showdown(deck(12), 1, lambda hand: (0, hand[0].rank), ["card"], note="No banker.")
    rates = game.win_rates(deals=100)
    for shown in (
        display.count_chart(game),
        display.win_rate_chart(game, rates),
        display.win_rate_table(game, rates, 2),
        display.odds_table({"Ace": game.odds("As")}),
        display.odds_explorer(game, "As"),
        display.table_explorer(game, ["As", "Ks"]),
    ):
        assert "No banker." in repr(shown)


def test_a_category_that_is_never_dealt_has_no_figure():
    game = Showdown(deck(12), 1, lambda hand: (0, hand[0].rank), ["card", "unicorn"])
    rates = game.win_rates(deals=100)
    assert "unicorn | – | –" in repr(display.win_rate_table(game, rates, [2, 3]))
    assert "Never dealt: unicorn" in repr(display.win_rate_chart(game, rates))
    assert "nan" not in repr(display.win_rate_chart(game, rates)) + repr(display.count_chart(game))


def test_a_title_claims_no_more_than_the_rates_show():
    game = zhajinhua.game()
    rates = game.win_rates([2, 3], deals=10**4)
    top = rates[rates["category"] == "flush"]
    chart = display.win_rate_chart(game, rates, categories=["flush"])
    assert chart.title.endswith("the weakest category to average over half the pot is Pair 对子")
    assert re.search("weakest category here .* is Flush", display.win_rate_chart(game, top).title)
    low = rates[rates["category"] == "9 high"]
    assert "With 3 players, no category here" in display.win_rate_chart(game, low).title
    with pytest.raises(ValueError, match="for 2 and 3 players, not for 6"):
        display.win_rate_table(game, rates, [6])


@pytest.mark.parametrize(
    ("index", "names"),
    [
        (["banker", "tie"], ["banker", "tie"]),
        (pd.Index([6, 10], name="Players"), ["6", "10"]),
        (pd.MultiIndex.from_tuples([("a", 1), ("a", 2)]), ["a | 1", "a | 2"]),
        ([0.5, 0.25], ["0.5000", "0.2500"]),
        ([6, 10], ["6", "10"]),
    ],
)
def test_rows_keep_their_names(index, names):
    rows = repr(display.table(pd.Series([1, 2], index))).splitlines()[1:]
    assert rows == [f"{name} | {n}" for n, name in enumerate(names, start=1)]


def test_a_mean_is_not_shown_as_a_percentage():
    frame = sampled([{"chips": mean(6, 14, trials=3, seed=1), "ahead": proportion(1, 4, seed=1)}])
    both = pd.concat([frame, frame], ignore_index=True)
    shown = repr(
        display.table(pd.DataFrame({n: display.estimates(both, n) for n in ("chips", "ahead")}))
    )
    assert re.search(r"\n2\.0000 \([^%]*\) \| 25\.00% ", shown)


def test_a_table_carries_its_csv_in_full_precision():
    shown = display.table(
        pd.DataFrame({"Chance": [Fraction(1, 3)]}, pd.Index(["=对子"], name="Hand")), ".0%"
    )
    carried = BeautifulSoup(shown.html, "html.parser").select_one("[data-csv]")["data-csv"]
    assert base64.b64decode(carried).decode() == "Hand,Chance\n'=对子,0.3333333333333333\n"


def test_a_hand_stays_on_one_line():
    held = hand("As 10h joker")
    sentence = f"With {held} in hand"
    for shown in (display.say(sentence), display.note(sentence), display.answer(sentence)):
        assert "With A♠\xa010♥\xa0Joker in hand" in shown.html
    cell = BeautifulSoup(display.table(pd.Series([held])).html, "html.parser").td.span
    assert (cell["style"], cell.text) == ("white-space:nowrap", str(held))
    pieces = BeautifulSoup(display.note(str(deck())).html, "html.parser").text.split(" ")
    assert [len(piece.split()) for piece in pieces] == [7] * 7 + [3]  # a long list can wrap


def test_each_sampled_finding_has_one_footnote_in_its_own_format():
    wins = display.cited(proportion(412, 1000, seed=1, unit="deals"), ".0%")
    loses = display.cited(proportion(5, 200, seed=2, unit="shoes"))
    exact = display.cited(Fraction(1, 3))
    shown = display.findings(f"{wins}, {exact}, {loses}, {wins}.", f"输 {loses}，平 {exact}。")
    english, chinese = (
        BeautifulSoup(markdown2html_mistune(shown.data[form]), "html.parser")
        for form in ("text/markdown", IN_CHINESE)
    )
    assert english.p.get_text() == "about 41%[1], 33.3%, about 2.5%[2], about 41%[1]."
    assert english.select_one(english.a["href"]).get_text() == (
        "Sampled figures, with 95% intervals: [1] 41% (38% to 45%), from 1,000 deals, seed 1; "
        "[2] 2.5% (0.8% to 5.8%), from 200 shoes, seed 2."
    )
    assert chinese.p.get_text() == "输约 2.5%[1]，平 33.3%。"
    footnote = chinese.select_one(chinese.a["href"]).get_text()
    assert footnote.endswith("：[1] 2.5% (0.8% 至 5.8%)，模拟 200 靴，种子 2。")
    assert repr(display.findings(f"Just {exact}.")) == "Just 33.3%."
