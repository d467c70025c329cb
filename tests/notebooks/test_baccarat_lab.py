"""The baccarat notebook under other parameters: what it says must agree with the API."""

import re

import pytest

from cardlab import baccarat
from cardlab.display.text import IN_CHINESE

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def six_decks(run_lab):
    rules = baccarat.rules("standard", decks=6)
    return run_lab("baccarat", RULES=rules, CUT=52, PLAYERS=[2, 7, 100], SHOES=60, SEED=7)


def test_the_figures_follow_the_decks_and_the_cut(six_decks):
    assert "the best bet is Banker: 100 chips staked bring back 98.94" in six_decks.findings
    assert "6-deck shoe. The worst, Tie, brings back 85.56" in six_decks.findings
    house = baccarat.rules(decks=6, odds={"dragon7": 41})
    rounds = baccarat.deal(house, 60, cut=52, seed=7)
    edge = house.batch_edges(rounds, "dragon7").dragon7
    earned = baccarat.per_shoe(rounds[edge < 0], -edge)
    assert f"it earned about {1000 * earned:,.0f}." in six_decks.findings
    assert "counting earned 0.0 chips on Banker" in six_decks.findings
    forms = (getattr(result, "data", {}) for result in six_decks.results)
    (chinese,) = (form[IN_CHINESE] for form in forms if IN_CHINESE in form)
    for words in "6 副牌", "拿回 98.94", "拿回 85.56", f"赚约 {1000 * earned:,.0f}<sup>":
        assert words in chinese
    assert set(re.findall(r"[Ss]eed (\d+)", six_decks.text)) == {"7"}


def test_the_intervals_that_hold_the_exact_figure_are_counted(six_decks):
    rows = six_decks["winners"].itertuples()
    held = sum(sampled.low <= exact <= sampled.high for _, _, exact, sampled in rows)
    assert f"inside {held} of the 3 intervals" in six_decks.text


def test_every_table_size_has_its_line(six_decks):
    assert "2 at the table | 7 at the table | 100 at the table | 100, all on Banker" in repr(
        six_decks["ahead"]
    )


def test_published_passages_keep_their_own_rules(six_decks):
    assert six_decks["costs"]["Agrees"].all()
    assert "{4: True, 6: True, 8: True}" in six_decks.text
    assert "on Banker bring back 101.24" in six_decks.findings
    assert "100 on Tie brought 101.67" in six_decks.findings


def test_the_doubler_is_followed_as_a_gambler_would(six_decks):
    staked, ahead = 0, 0
    for _, shoe in six_decks["rounds"].groupby("shoe"):
        stake, purse = 1, 0
        for gain in shoe["banker"]:
            staked, purse = staked + stake, purse + stake * gain
            if gain:
                stake = 2 * stake if gain < 0 and stake < 64 else 1
        ahead += round(purse, 6) > 0
    assert six_decks["followed"]["Double after a loss"]["Chips staked a shoe"] == staked / 60
    assert f"and the doubler about {ahead / 60:.0%}" in six_decks.findings


def test_the_commission_that_it_finds_is_fair(six_decks):
    fair = baccarat.rules(decks=6, odds={"banker": 1 + six_decks["fair_pay"]})
    assert fair.bets().favours["banker"] == "neither"


def test_a_leaking_table_with_its_own_drawing_rules_and_a_casino_s_shoe(run_lab):
    rules = baccarat.rules("roadside", decks=1, naturals=False, player_rule={5: "S"})
    lab = run_lab(
        "baccarat", RULES=rules, CUT=38, BURN=True, EXTRA_ROUND=True, PLAYERS=1, SHOES=50, SEED=2
    )
    edge = rules.bets().edge["banker"]
    assert f"is Banker: 100 chips staked bring back {float(100 - 100 * edge):.2f}" in lab.findings
    assert edge < 0 and "the house's edge on Banker is about -" in lab.findings
    assert "With 1 betting at random, the house is not shown to be 95% safe" in lab.text
    assert lab["by_hand"].chance("tie".__eq__) == rules.bets().win["tie"]
    assert "the two counts are equal" in lab.text
    assert "Player draws on 0 to 4." in lab.text


def test_a_preset_s_name_and_one_round_to_a_shoe(run_lab):
    lab = run_lab("baccarat", RULES="ez", CUT=None, SHOES=20)
    assert "three-card 7, it earned 0." in lab.findings
    assert "It needs none" in lab.text and "nothing to halve" in lab.text
