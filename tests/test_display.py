import csv
import io
from fractions import Fraction

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html_mistune

from cardlab import Showdown, deck, display, suoha, zhajinhua
from cardlab.spreadsheets import csv_text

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
    assert shows(explorer).split("10♥")[1].split()[0] == "100.00%"
    assert shows(explorer, tiebreak="kickers").split("10♥")[1].split()[0] == "0.00%"
    assert "2♠ is not in this game's deck" in shows(explorer, player_3="2s")
    assert "at least two players" in shows(explorer, player_2="", player_3="")
