"""Start here and Any question say true things after a reader's edits."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache
from math import comb

import pytest

from cardlab import zhajinhua
from cardlab.display.text import IN_CHINESE
from cardlab.estimates import percent

game = zhajinhua.game()
POINTS = [*range(1, 11), 0.5, 0.5, 0.5]
pytestmark = pytest.mark.slow


def chinese(lab):
    (text,) = [
        each.data[IN_CHINESE] for each in lab.results if IN_CHINESE in getattr(each, "data", {})
    ]
    return text


def seeds_named(lab):
    return {int(seed) for seed in re.findall(r"[Ss]eed:? (\d+)", lab.text)}


@pytest.mark.parametrize("hand", ["9s 9h 4d", "As Ah Ad"])
def test_start_here_with_another_hand(hand, run_lab):
    lab = run_lab("start_here", HAND=hand, SEED=7, DEALS=2e4)
    odds = game.odds(hand)
    assert f"{game.read(hand)} beats one opponent {percent(odds.win)} of the time" in lab.findings
    assert f"against {int(odds.win * comb(49, 3)):,} of the 18,424 hands" in lab.findings
    assert f"胜率是 {percent(odds.win)}" in chinese(lab)
    sampled = game.odds(hand, deals=20_000, seed=7, sample=True).win
    assert f"wins about {sampled.value:.2%}" in lab.findings
    assert f"{int(odds.lose * comb(49, 3)):,} hands beat" in lab.text
    assert 88 <= int(re.search(r"(\d+) of these 100 intervals", lab.text)[1]) <= 100
    assert sum(lab["wins"]) / len(lab["wins"]) == pytest.approx(odds.win, abs=0.02)
    assert lab["exact"] == odds.win
    assert seeds_named(lab) == {7}


@cache
def final_totals(stand_on, total=0, cards=0):
    """Ten and a Half by recursion on the total, with no Experiment."""
    if total > 10.5:
        return {0: 1}
    if cards == 5 or (cards and total >= stand_on):
        return {total: 1}
    found = Counter()
    for card in POINTS:
        for end, chance in final_totals(stand_on, total + card, cards + 1).items():
            found[end] += Fraction(chance, 13)
    return found


def standing(total, banker_stands):
    return 2 * sum(p for end, p in final_totals(banker_stands).items() if total > end) - 1


@cache
def best_worth(banker_stands, total=0, cards=0):
    if total > 10.5 or cards == 5:
        return -1 if total > 10.5 else standing(total, banker_stands)
    hit = Fraction(sum(best_worth(banker_stands, total + card, cards + 1) for card in POINTS), 13)
    return max(hit, standing(total, banker_stands)) if cards else hit


@pytest.mark.parametrize(
    ("hand", "players", "decks", "banker_stands", "war_edge"),
    [("As Ks 2s", 3, 1, 9, "2.42%"), ("黑桃5 5h 5d", 2, 8, 4.5, "2.90%")],
)
def test_any_question_follows_its_parameters(
    hand, players, decks, banker_stands, war_edge, run_lab
):
    settings = {"HAND": hand, "PLAYERS": players, "DECKS": decks, "BANKER_STANDS": banker_stands}
    lab = run_lab("any_question", SEED=7, TRIALS=2000, DEALS=2e4, **settings)
    assert lab["two_aces"] == Fraction(comb(4, 2) * comb(48, 3), comb(52, 5))
    one_flush = game.counts(seen=hand)["probability"]["flush"]
    assert lab["one_flush"] == one_flush
    assert lab["any_flush"].covers(1 - (1 - one_flush) ** (players - 1))  # near enough, for so few
    assert f"In {decks}-deck Casino War, the player's mean gain is -{war_edge}" in lab.findings

    def gain(stand_on):
        return sum(p * standing(end, banker_stands) for end, p in final_totals(stand_on).items())

    best = max(range(1, 11), key=gain)
    assert f"the best whole total to stand on is {best}**" in lab.findings
    assert f"mean gain is {float(gain(best)):+.2%} of the stake" in lab.findings
    assert f"到 {best} 点就停牌" in chinese(lab)
    assert f"注码的 {float(gain(best)):+.2%}" in chinese(lab)
    assert lab["passes"] == lab["by_hand"] == Fraction(244, 495)
    assert lab["scores"].mean == lab["worth"](0) == Fraction(492303203, 60466176)
    assert "You win 57.40% of the rounds that end" in lab.text
    assert lab["best_gain"] == best_worth(banker_stands)
    bombs = sum((-1) ** (n + 1) * comb(13, n) * comb(54 - 4 * n, 17 - 4 * n) for n in range(1, 5))
    assert lab["bomb"].covers(bombs / comb(54, 17))
    assert seeds_named(lab) == {7}
