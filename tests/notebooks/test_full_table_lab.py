"""A full table, under other parameters."""

from dataclasses import replace

import pytest

from cardlab import betting, zhajinhua
from cardlab.betting import Rules, habit

QUICK = {"DEALS": 8000, "TRAINING": 5000}


@pytest.mark.slow
def test_the_lab_follows_an_apps_rules_and_other_relatives(run_lab):
    rules = Rules(seats=4, rounds=6, cap=8, side_show=True, pot_limit=60, rake="5%")
    rules = replace(rules, blind=(True, False, True, True), look_from=2, blind_limit=3)
    relatives = {"二舅": habit(blind_turns=1, stay="单Q", compare_from=2, accept="Pair")}
    house = {"jokers": 2, "two_three_five": True}
    lab = run_lab("a_full_table", RULES=house, BETTING=rules, RELATIVES=relatives, SEED=7, **QUICK)
    assert list(lab["family"]) == ["Me", "二舅", "二舅′", "二舅′′"]
    for found in lab["means"].values():
        ours, fast = found.values()
        assert abs(ours - fast) < ours.high - ours.low
    hands = betting.simulate(zhajinhua.game(**house), rules, lab["family"], 80_000, seed=7)
    assert f"we gain about {100 * hands['Me'].mean():+.0f} antes in a night" in lab.findings
    assert "At a table of 4" in lab.findings
    assert list(lab["TURNS"]) == [2, 3]
    assert "calling blind in round 2," in lab.findings
    assert "Hands are shown at a pot of 60. The rake is 5.0%." in lab.findings
    assert len(lab["english"]) == len(lab["chinese"]) == 4


@pytest.mark.slow
def test_where_all_start_seen_blind_turns_are_neither_charted_nor_a_finding(run_lab):
    lab = run_lab("a_full_table", BETTING=Rules(seats=2, rounds=1, blind=False), **QUICK)
    assert lab["blind"] == {}
    assert "These rules leave no choice" in lab.text
    assert len(lab["english"]) == 3
