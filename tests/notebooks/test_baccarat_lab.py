"""The baccarat notebook under other parameters: what it says must agree with the API."""

import re

import pytest

from cardlab import baccarat
from cardlab.estimates import percent


@pytest.fixture(scope="module")
def six_decks(run_lab):
    rules = baccarat.rules("standard", decks=6)
    return run_lab("baccarat", RULES=rules, CUT=52, PLAYERS=[2, 7, 100], SHOES=60, SEED=7)


def test_the_figures_follow_the_decks_and_the_cut(six_decks):
    assert (
        "6-deck shoe, the edge runs from 1.06% on Banker 莊 to 14.44% on Tie" in six_decks.findings
    )
    house = baccarat.rules(decks=6, odds={"dragon7": 41})
    rounds = baccarat.deal(house, 60, cut=52, seed=7)
    edge = house.batch_edges(rounds, "dragon7").dragon7
    earned = baccarat.per_shoe(rounds[edge < 0], -edge)
    assert f"{earned:.2f} chips a shoe on Dragon 7" in six_decks.findings
    assert "nothing in these shoes on Banker" in six_decks.findings and "inf" not in six_decks.text
    assert set(re.findall(r"[Ss]eed (\d+)", six_decks.text)) == {"7"}


def test_every_table_size_has_its_line(six_decks):
    assert "2 players | 7 players | 100 players | All on Banker" in repr(six_decks["ahead"])


def test_published_passages_keep_their_own_rules(six_decks):
    assert six_decks["costs"]["Agrees"].all()
    assert "{4: True, 6: True, 8: True}" in six_decks.text
    assert (
        "1.24% on Banker 莊. Its server played other rules, and gave away 1.67%"
        in six_decks.findings
    )


def test_the_commission_that_it_finds_is_fair(six_decks):
    fair = baccarat.rules(decks=6, odds={"banker": 1 + six_decks["fair_pay"]})
    assert fair.bets().favours["banker"] == "neither"


def test_a_leaking_table_with_its_own_drawing_rules_and_a_casino_s_shoe(run_lab):
    rules = baccarat.rules("roadside", decks=1, naturals=False, player_rule={5: "S"})
    lab = run_lab(
        "baccarat", RULES=rules, CUT=38, BURN=True, EXTRA_ROUND=True, PLAYERS=1, SHOES=50, SEED=2
    )
    edge = rules.bets().edge["banker"]
    assert f"This table gives away {percent(-edge)} on Banker 莊" in lab.findings
    assert "With 1 player betting at random, the house is not shown to be 95% safe" in lab.findings
    assert lab["by_hand"] == rules.winners(seen=lab["gone"].elements())
    assert "Player draws on 0 to 4." in lab.text and "nan" not in lab.text


def test_a_preset_s_name_and_one_round_to_a_shoe(run_lab):
    lab = run_lab("baccarat", RULES="ez", CUT=None, SHOES=20)
    assert "Counting cards found nothing" in lab.findings
    assert "It needs none" in lab.text and "nothing to halve" in lab.text
