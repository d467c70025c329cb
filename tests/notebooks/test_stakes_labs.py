"""The Niu Niu and Pay tables notebooks under other parameters, and how sheets are shown."""

import base64
import re
from fractions import Fraction

from cardlab import niuniu, zhajinhua
from cardlab.display import percent, risk_table, sheet_explorer, sheet_table
from cardlab.stakes import Sheet

RED = Sheet([("red", 18, 1, "Red 红"), ("black", 18, -1), ("zero", 1, Fraction(-1, 3))])


def test_niu_niu_follows_its_parameters(run_lab):
    specials = "five faces, bomb, five small"
    multipliers = {"niu 9": 1.5, "niu niu": 2, "bomb": 7}
    lab = run_lab(
        "niuniu",
        cells={"doubling": "", "doubled": ""},  # they are slow, and read only the multipliers
        HAND="Ks Kh Kd Kc 2s",
        PLAYERS=3,
        MULTIPLIERS=multipliers,
        SPECIALS=specials,
        COMMISSION="0%",
        ROUNDS=7,
        RISK=0.1,
        DEALS=5000,
        SEED=7,
    )
    sheet = niuniu.sheet(multipliers, 0, specials)
    assert lab["sheet"].gains == sheet.gains
    assert lab["plain_counts"] == sheet.game.counts()["count"].to_dict()
    assert "With 0% taken from wins, a player loses 0.00%" in lab.findings
    assert f"after 7 rounds a player is ahead {percent(sheet.ahead(7), 1)}" in lab.findings
    assert "with a 10% risk of ruin" in lab.findings
    assert "One round can cost that bank 14 stakes" in lab.findings
    assert "It is Bomb 炸弹" in lab.findings
    assert "the worst deal costs the bank **14** stakes" in lab.text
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
    assert f"On Pair Plus it is {percent(game.side_bet(pair_plus).edge)}" in lab.findings
    assert "5 of 5 published edges" in lab.findings
    assert "Q-6-4" not in lab.findings
    assert f"edge is {percent(Fraction(3, 102))} on a side" in lab.findings
    pay = (0.9 * 22100 - 3 * 3744) / 48 - 1
    assert f"must pay {pay:.2f} to 1 on Straight flush" in lab.findings
    assert f"One round can cost it {16 * int(pay) + 2:,}" in lab.findings
    assert "disagrees" not in lab.text
    assert "seed 1" not in lab.text.lower()


def test_a_shown_sheet_carries_its_csv():
    (coded,) = re.findall('data-csv="(.*?)"', sheet_table(RED).html)
    assert f"red,18,{18 / 37},1,{18 / 37}" in base64.b64decode(coded).decode()
    kept = sheet_table(RED, csv="red")
    assert (kept.metadata, kept.data["text/csv"][:12]) == ({"csv": "red"}, "outcome,ways")


def test_the_risk_table_says_what_night_it_is_about():
    shown = repr(risk_table(RED.banker_risk(2, rounds=1, risk=0.001)))
    assert "2 | +0.0180 | 1.98 | 2.00 | 51.4% | 2.00" in shown
    assert "a night of one round and a 0.1% risk of ruin" in shown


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
