"""The betting notebook under other parameters, and its charts and adviser."""

import re

import numpy as np
import pandas as pd
import pytest

from cardlab import Showdown, betting, zhajinhua
from cardlab.betting import Bounds, Rules
from cardlab.display.betting import adviser, bounds_chart, sheet_chart, strategy_chart

QUICK = {"WITHIN": 0.03, "DEALS": 300}


@pytest.fixture(scope="module")
def solved():
    game = Showdown("Qs Ks As", 1, lambda hand: (0, hand[0].rank), ["card"])
    return betting.solve(game, Rules(rounds=1, cap=1, seen_pays=1, blind=(False, True)), 1e-4)


def check_claims(lab, game, rules):
    """The chart titles, sheet and findings of a run, against a solution of our own."""
    solved = betting.solve(game, rules, QUICK["WITHIN"])
    reached = [each for each in solved.decisions() if not each.spot.blind and each.frequency]
    raises = sum(
        each.reached @ each.chances[:, each.spot.actions.index("raise")]
        for each in reached
        if "raise" in each.spot.actions
    )
    is_common = max((each.frequency for each in reached), default=0) >= 0.01
    assert ("The commonest spots" in lab.text) == is_common
    assert ("A bluff is" in lab.findings) == (raises >= 0.01)
    top = solved.at(lab["sheet"].index[0])
    folds = top.hands @ top.chances[:, top.spot.actions.index("fold")]
    assert f"folds {folds:.0%} of its hands in round {top.spot.round}" in lab.text
    examples = game.strengths().groupby("category", observed=True)["hand"]
    for spot, row in lab["sheet"].iterrows():
        for category, action in row[row != "depends"].items():
            for hand in examples.get_group(category).iloc[[0, -1]]:
                assert solved.advise(hand, spot).chance.idxmax() == action
    if is_common:
        categories = game.strengths()["category"].to_numpy()[solved.kinds.strengths]
        met = np.array([solved.at(spot).reached for spot in lab["sheet"].index])
        is_settled = (lab["sheet"][categories] != "depends").to_numpy()
        assert lab["settled"] == pytest.approx(met[is_settled].sum() / met.sum(), abs=0.02)
    assert f"The helper agrees on {len(list(rules.start.onward())):,}." in lab.text
    return solved


@pytest.mark.slow
def test_the_lab_follows_other_cards_and_betting(run_lab):
    rules = Rules(rounds=2, cap=2, compare_from=1, compare_pays=2, blind=(False, True))
    house = {"jokers": 2, "two_three_five": True}
    lab = run_lab("blind_or_seen", HAND="joker 9h 4d", RULES=house, BETTING=rules, SEED=7, **QUICK)
    solved = check_claims(lab, zhajinhua.game(**house), rules)
    assert f"the first to act gains {solved.bounds:+.2f} antes" in lab.findings
    assert "Turns each: 2. The stake is at most 2" in lab.findings
    assert "Seats that start blind: 2. Comparing costs 2 calls." in lab.findings
    assert len(lab["english"]) == len(lab["chinese"]) == 2 + (lab["raises"] >= 0.01)
    assert "300 deals, seed 7" in lab.text
    assert len(lab["values"]) == 3
    assert lab["toy_bounds"].low <= -1 / 9 <= lab["toy_bounds"].high < lab["toy_bounds"].low + 0.005
    assert [row[2] for row in lab["both"]] == pytest.approx([1 / 3, 1, 1, 0, 1 / 3, 1], abs=0.02)


@pytest.mark.slow
def test_the_lab_claims_nothing_of_a_game_in_which_nobody_looks(run_lab):
    rules = Rules(rounds=2)
    lab = run_lab("blind_or_seen", BETTING=rules, **QUICK)
    check_claims(lab, zhajinhua.game(), rules)
    assert "Best play seldom or never comes here" in lab.text
    assert -2 < lab["played"].low < 0 < lab["played"].high < 2
    assert len(lab["english"]) == 3


@pytest.mark.slow
def test_the_lab_prices_its_habits_with_a_forced_blind_round(run_lab):
    rules = Rules(rounds=2, look_from=2)
    lab = run_lab("blind_or_seen", BETTING=rules, HISTORY="call", **QUICK)
    check_claims(lab, zhajinhua.game(), rules)
    assert lab["costs"].iloc[1].min() > 0


@pytest.mark.slow
def test_the_lab_says_nothing_of_staying_blind_where_nobody_may(run_lab):
    rules = Rules(rounds=2, blind=(False, False), pot_limit=12)
    lab = run_lab("blind_or_seen", BETTING=rules, HISTORY="call", **QUICK)
    check_claims(lab, zhajinhua.game(), rules)
    assert re.findall("blind[^.]*", lab.findings) == ["blind: none"]


def test_the_adviser_follows_what_is_typed(solved):
    explorer = adviser(solved, "qs")
    assert "first seat, seen, against a blind player. The pot is 2" in repr(explorer)
    assert "though fold and call are about equal" in repr(explorer)
    explorer.controls["history"].value = "bet"
    assert "You have not seen your cards" in repr(explorer)
    assert "Look 看牌 | 0 | 100%" in repr(explorer)
    explorer.controls["history"].value = "call look"
    assert "Fold: it is worth -1.00 antes, and no other action more than -2.00." in repr(explorer)
    assert "Your Q♠ (card) beats 0% of the hands" in repr(explorer)
    assert "Fold 弃牌 | 0 | 100% | -1.00\nCall 跟注 | 1 | 0% | -2.00" in repr(explorer)
    explorer.controls["history"].value = "call raise"
    assert "⚠ action 2, after 'call': 'raise' is not allowed" in repr(explorer)
    assert "Worth" not in repr(explorer)


def test_the_adviser_answers_chinese_in_chinese(solved):
    assert "建议跟注：平均输赢 +2.00 个底注" in repr(adviser(solved, "黑桃A", "call look"))
    for history, words in {"跟 看": "建议弃牌", "跟": "没看牌", "蒙": "1 号位已经看过牌"}.items():
        _, answer = repr(adviser(solved, "Qs", history)).split("\n", 1)
        assert words in answer
        assert not re.search("[a-z]", re.sub("card|Look|Fold|Call", "", answer))


def test_the_adviser_names_its_assumption_where_best_play_never_comes():
    solved = betting.solve(zhajinhua.game(), Rules(rounds=2, compare_pays=2), within=0.01)
    decision = next(each for each in solved.decisions() if each.assumed and not each.spot.blind)
    _, _, reasons, *_ = repr(adviser(solved, "7s 7h 7d", decision.spot)).splitlines()
    assert reasons.endswith(f"assumes that they hold {decision.assumed} or better.")
    assert re.findall(r"\d%", reasons) == []


def test_an_actions_area_is_how_often_it_is_taken(solved):
    decision = solved.at("call look")
    chart = strategy_chart("", [decision])
    areas = [
        np.mean(area.get_data().values - area.get_data().baseline) for area in chart.ax.patches
    ]
    assert areas == pytest.approx([5 / 9, 4 / 9], abs=0.005)
    assert decision.by_category().loc["card"].tolist() == pytest.approx([1, *areas], abs=1e-4)
    assert decision.by_strength().call.tolist() == pytest.approx([0, 1 / 3, 1], abs=0.02)


def test_charts_say_who_did_what(solved):
    decision = solved.at("call look")
    assert "They: call. You: look (" in repr(strategy_chart("", [decision]))
    sheet = pd.DataFrame({"card": "call"}, [solved.rules.start, decision.spot, "my own words"])
    rows = [tick.get_text() for tick in sheet_chart("", sheet).ax.get_yticklabels()]
    assert rows == ["You start", "They: call\nYou: look", "my own words"]


def test_a_bar_is_labelled_with_its_bounds():
    chart = bounds_chart("", {"even": Bounds(0, 0), "behind": Bounds(-0.0561, -0.0549)})
    assert [text.get_text() for text in chart.ax.texts] == ["0", "-0.057 to -0.054"]
