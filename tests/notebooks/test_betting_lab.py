"""The betting notebook under other parameters, and its charts and adviser."""

import numpy as np
import pytest

from cardlab import Showdown, betting, zhajinhua
from cardlab.betting import Bounds, Rules
from cardlab.display.betting import adviser, bounds_chart, strategy_chart

QUICK = {"WITHIN": 0.03, "DEALS": 300}


@pytest.fixture(scope="module")
def solved():
    game = Showdown("Qs Ks As", 1, lambda hand: (0, hand[0].rank), ["card"])
    return betting.solve(game, Rules(rounds=1, cap=1, seen_pays=1, blind=(False, True)), 1e-4)


def test_the_lab_follows_other_cards_and_betting(run_lab, monkeypatch):
    monkeypatch.setattr("cardlab.betting.trees.MOST_SIZE", 1_000_000)
    rules = Rules(rounds=2, cap=2, seen_pays=1.5, compare_from=1, blind=(False, True))
    house = {"jokers": 2, "two_three_five": True}
    lab = run_lab("blind_or_seen", HAND="joker 9h 4d", RULES=house, BETTING=rules, SEED=7, **QUICK)
    solved = betting.solve(zhajinhua.game(**house), rules, QUICK["WITHIN"])
    assert f"The second seat wins {solved.bounds.of(1):.3f} antes a hand" in lab.findings
    assert "`rounds=2`, `cap=2`, `seen_pays=1.5`, `compare_from=1`" in lab.findings
    assert "The first seat looks in round 1" in lab.findings
    assert f"The helper agrees on {len(list(rules.start.onward()))}." in lab.text
    assert lab["results"].chance(lambda result: result == 1) == lab["helper"].win
    assert "300 deals, seed 7" in lab.text
    assert "Too large to solve: suits break ties." in lab.text
    assert not {"two rounds", "two jokers", "compare from round 1"} & set(lab["moves"])


def test_the_lab_claims_nothing_of_a_game_in_which_nobody_looks(run_lab):
    lab = run_lab("blind_or_seen", BETTING=Rules(rounds=1), **QUICK)
    for words in [
        "pays the first seat in round 1, and the second in round 1",
        "100% of all turns are played blind",
        "The two seats are as good as even",
        "A seen player next to never raises",
        "The first seat never looks, and the second never looks",
    ]:
        assert words in lab.findings
    assert "action 4, 'look', is not allowed after 'call look call'" in lab.text


def test_the_adviser_follows_what_is_typed(solved):
    explorer = adviser(solved, "qs")
    assert "first seat, seen, against a blind player. The pot is 2" in repr(explorer)
    explorer.controls["history"].value = "跟注"
    assert "You have not seen your cards" in repr(explorer)
    assert "Look 看牌 | 0 | 100%" in repr(explorer)
    explorer.controls["history"].value = "call look"
    assert "You hold Q♠: card." in repr(explorer)
    assert "Fold 弃牌 | 0 | 100% | -1.00\nCall 跟注 | 1 | 0% | -2.00" in repr(explorer)
    assert "rougher" not in repr(explorer)
    explorer.controls["history"].value = "call raise"
    assert "⚠ action 2, 'raise', is not allowed" in repr(explorer)
    assert "Worth" not in repr(explorer)


def test_the_adviser_says_when_a_spot_is_rare(solved):
    rules = Rules(rounds=1, cap=1, seen_pays=4)
    assert "rougher" in repr(
        adviser(betting.solve(solved.game, rules), "As", ["look", "call", "look"])
    )


def test_an_actions_area_is_how_often_it_is_taken(solved):
    decision = solved.at("call look")
    chart = strategy_chart("", [decision])
    areas = [
        np.mean(area.get_data().values - area.get_data().baseline) for area in chart.ax.patches
    ]
    assert areas == pytest.approx([5 / 9, 4 / 9], abs=0.005)
    assert decision.by_category().loc["card"].tolist() == pytest.approx([1, *areas], abs=1e-4)
    assert decision.by_strength().call.tolist() == pytest.approx([0, 1 / 3, 1], abs=0.01)


def test_a_bar_is_labelled_with_its_bounds():
    chart = bounds_chart("", {"even": Bounds(0, 0), "behind": Bounds(-0.0561, -0.0549)})
    assert [text.get_text() for text in chart.ax.texts] == ["0", "-0.057 to -0.054"]
