"""The Niu Niu and Pay tables notebooks under other parameters, and how sheets are shown."""

import base64
import re
from fractions import Fraction

import pytest
from bs4 import BeautifulSoup

from cardlab import niuniu, zhajinhua
from cardlab.display import percent, risk_table, sheet_explorer, sheet_table
from cardlab.report.single import write_page
from cardlab.stakes import Sheet

RED = Sheet([("red", 18, 1, "Red 红"), ("black", 18, -1), ("zero", 1, Fraction(-1, 3))])


def test_niu_niu_follows_its_parameters(run_lab):
    specials = "five faces, bomb, five small"
    multipliers = {"niu 9": 1.5, "niu niu": 2, "bomb": 7}
    lab = run_lab(
        "niuniu",
        HAND="Ks Kh Kd Kc 2s",
        PLAYERS=3,
        MULTIPLIERS=multipliers,
        SPECIALS=specials,
        COMMISSION="0%",
        LARGEST_BET=3,
        ROUNDS=7,
        RISK=0.1,
        DEALS=5000,
        SEED=7,
    )
    sheet = niuniu.sheet(multipliers, 0, specials)
    assert lab["sheet"].gains == sheet.gains
    assert lab["plain_counts"] == sheet.game.counts()["count"].to_dict()
    assert "With 0.0% taken from wins, a player loses 0.00% of each stake" in lab.findings
    assert f"ahead after round 7 on {percent(sheet.ahead(7), 0)} of nights" in lab.findings
    assert "10.0% risk of running out. No round can cost more than 14.00" in lab.findings
    fours = lab["fours"]
    for row in fours[::30_000].to_dict("records"):
        assert row["as player"] == pytest.approx(sheet.expected_value(row["cards"]))
        assert row["as banker"] == pytest.approx(row["as player"])  # there is no commission
    bets = [3 if row.points in lab["bet_rule"][row.pattern] else 1 for row in fours.itertuples()]
    assert f"The rule | {(bets * fours['as player']).mean():+.4f}" in lab.text
    made = fours.query("pattern == 'Three make ten'")["as player"].mean()
    assert f"multiple of ten, you average {made:+.2f} stakes" in lab.findings
    assert f"it pays on {(fours['as player'] > 0).mean():.0%} of them" in lab.findings
    for cards, gain in zip(lab["shuffled"][:200], lab["player"]["gain"], strict=False):
        mine, theirs = (
            [sheet.game.deck[card] for card in five] for five in (cards[:5], cards[5:10])
        )
        assert gain == lab["gain"](mine, theirs)
    assert lab["bet_share"].high < lab["worth_betting"]
    assert "No amount is enough" in lab.text
    assert "seed 1" not in lab.text.lower()


def test_pay_tables_follows_its_parameters(run_lab):
    pair_plus = {"pair": 1, "flush": 3, "straight": 5.5, "three of a kind": 25}
    lab = run_lab(
        "pay_tables",
        PAIR_PLUS=pair_plus,
        ANTE_BONUS={"under queen": 0.5},
        DECKS=1,
        DESIGN={"Pair": 2, "straight flush": 50},
        SOLVE_FOR="同花顺",
        TARGET="10%",
        PLAYERS=17,
        ROUNDS=10,
        RISK=0.05,
        DEALS=5000,
        SEED=7,
    )
    game = zhajinhua.game(straight_beats_flush=True)
    assert f"bet, the house has an edge of {percent(game.side_bet(pair_plus).edge)}" in lab.findings
    assert "5 of 5 published house edges" in lab.findings
    assert "Q-6-4" not in lab.findings
    assert f"edge is {percent(Fraction(3, 102))} on either side" in lab.findings
    pay = (0.9 * 22100 - 3 * 3744) / 48 - 1
    assert f"pays 2 to 1 on pair must pay {pay:.2f} to 1 on straight flush" in lab.findings
    assert f"No round can cost more than {16 * int(pay) + 2:,}" in lab.findings
    choices = [lab["ante"].choice(cards) for cards in ("5s 3h 2d", "Qs 3h 2d", "Ks 3h 2d")]
    assert choices == ["play", "fold", "play"]
    assert "choose hand by hand" in lab.findings
    assert "None. With no bonus on a straight the player already gains" in lab.text
    assert "disagrees" not in lab.text
    assert "seed 1" not in lab.text.lower()


@pytest.mark.slow
def test_pay_tables_with_no_bonus_and_another_design(run_lab):
    lab = run_lab("pay_tables", ANTE_BONUS={}, SOLVE_FOR="flush", PLAYERS=1, ROUNDS=1, DEALS=1000)
    assert lab["with_straight_bonus"](lab["fair"]).edge == 0 < lab["fair"]
    gainer = {"bettor": "player", "house": "house"}[lab["exposed"].favours]
    assert f"the {gainer} has an edge of {percent(abs(lab['exposed'].edge))}" in lab.findings
    best = max(lab["bets"], key=lambda name: lab["bets"][name].ahead(5000))
    assert f"the best chance of being ahead is on {best}" in lab.text


@pytest.mark.slow
def test_pay_tables_that_favour_the_player_say_so(run_lab):
    pays = {"pair": 1, "flush": 6, "straight": 6, "three of a kind": 30, "straight flush": 40}
    lab = run_lab("pay_tables", PAIR_PLUS=pays, ANTE_BONUS={"pair": 1}, ROUNDS=1, DEALS=1000)
    assert f"Then the player has an edge of {percent(-lab['ante'].edge)}" in lab.findings
    assert f"bet, the player has an edge of {percent(-lab['pair_plus'].edge)}" in lab.findings
    assert not re.search(r"-[\d.]+%", lab.findings)


def test_a_sheet_is_written_as_a_whole_document(tmp_path):
    game = zhajinhua.game(jokers=2)
    sheet = game.banked(
        lambda mine, theirs, result: {"fold": -1, "<play>": 2 * result}, sees=2, name="<Ante>"
    )
    for arguments in [(sheet,), ("<Ante>", sheet), ("<Ante>", [sheet])]:
        path = write_page(tmp_path / "sheet.html", *arguments)
        page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
        headings = [each.get_text() for each in page.select("h1, h2")]
        assert headings == ["<Ante>", "Game and rules", "Return table", "Strategy", "Method"]
    for words in [
        "54 cards",
        "2 to A in four suits, and 2 jokers",
        "Wild cards",
        "seeing 2 of their own",
        "<play>: win",
    ]:
        assert words in page.get_text()
    assert f"{sheet.gains.total:,} equally likely deals" in page.get_text()
    assert re.search(r"cardlab \d+\.\d+", page.get_text())
    assert "Red 红" in write_page(tmp_path / "red.html", RED).read_text("utf-8")


def test_a_shown_sheet_carries_its_csv():
    (coded,) = re.findall('data-csv="(.*?)"', sheet_table(RED).html)
    assert f"red,18,{18 / 37},1,{18 / 37}" in base64.b64decode(coded).decode()
    kept = sheet_table(RED, csv="red")
    assert (kept.metadata, kept.data["text/csv"][:12]) == ({"csv": "red"}, "outcome,ways")


def test_the_risk_table_says_what_night_it_is_about():
    shown = repr(risk_table(RED.banker_risk(2, rounds=1, risk=0.001, shared=True)))
    assert "2 | +0.0180 | 1.98 | 2.00 | 51.4% | 2.00" in shown
    assert "a night of one round and a 0.1% risk of ruin" in shown
    pairs = zhajinhua.game().side_bet({"pair": 4})
    for shared, words, times in (True, "all back one outcome", 4), (False, "each dealt a hand", 2):
        risk = pairs.banker_risk(4, rounds=1, shared=shared, nights=10)
        assert words in repr(risk_table(risk))
        assert risk.loc[4, "sd"] == pytest.approx(times * pairs.sd, rel=0.01)


def test_the_pay_explorer_follows_its_boxes():
    shown = sheet_explorer(RED, "红", edge=0)
    assert repr(RED) in repr(shown)
    assert "For an edge of 0.00%, Red 红 must pay 55/54" in repr(shown)
    shown.controls["pay_0"].value = "3:2"
    assert "favours the bettor" in repr(shown)
    shown.controls["target"].value = "90"
    assert "Total" in repr(shown)
    assert "⚠ even if 'red' pays nothing" in repr(shown)
    shown.controls["pay_0"].value = ""
    assert "⚠ the pay for 'red'" in repr(shown)
    assert "Total" not in repr(shown)
