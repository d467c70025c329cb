"""Is it rigged?, under a reader's own parameters."""

from itertools import groupby, product

import pytest

from cardlab import fairness, suoha, zhajinhua
from cardlab.display.text import IN_CHINESE


def test_another_game_and_a_log_of_ones_own(run_lab, tmp_path):
    path = tmp_path / "shoes.csv"
    path.write_text("BPPBTBBPBPPPBBTPBB\nPPBTBBBPBPBBPPPB\n")
    game = suoha.game()
    lab = run_lab(
        "is_it_rigged",
        GAME=game,
        PLAYERS=2,
        DEALS=120,
        CHEAT=1,
        ALPHA=0.05,
        LOGS=2,
        SEED=7,
        LOG=str(path),
        LOG_GAME="baccarat",
    )
    assert fairness.check("baccarat", path, 0.05).headline in lab.findings
    assert "Not tested: the cards of 34 rounds" in lab.findings
    (found,) = (it for it in lab.results if IN_CHINESE in getattr(it, "data", {}))
    assert "34 局的牌面" in found.data[IN_CHINESE]
    assert "120 deals of a game of 5-card hands, the check passed an honest dealer" in lab.findings
    assert "caught all three who cheated in 100% of deals" in lab.findings
    assert f"Passed: {len(lab['catches'])} tests" in lab.text
    assert all(0 in game.winners(*hands) for hands in lab["logs"]["Favourite"][1:])
    counts = lab["verdicts"]["Favourite"].counts.set_index("what")
    assert lab["won"]["Favourite"] == counts.seen["Seat 1 holds the best hand"]
    counts = fairness.check(game, lab["folded"]).counts.set_index("what")
    assert lab["sure"] == counts.seen["Seat 1 holds the best hand"] < lab["won"]["Favourite"]
    shares = lab["needed"].loc[360]
    assert f"catch any of these crooks who cheats in {max(shares):.1%} of them" in lab.text
    usual, caught = lab["verdicts"]["Honest"].power.loc["seat wins", ["expected", "caught"]]
    assert lab["share"] == pytest.approx((caught - usual) / (1 - usual), rel=0.03)
    assert "seed 7" in lab.text
    assert "seed 1" not in lab.text

    nights = list(product([True, False], repeat=8))
    runs = [max([len(list(run)) for lost, run in groupby(n) if lost], default=0) for n in nights]
    assert lab["chance_of_run"](3, 8, 0.5) == sum(run >= 3 for run in runs) / len(nights)


def test_too_few_deals_catch_nobody(run_lab):
    game = zhajinhua.game(jokers=2)
    lab = run_lab("is_it_rigged", GAME=game, PLAYERS=18, DEALS=2, CHEAT=0, ALPHA=1e-9, LOGS=1)
    assert "of Zha Jin Hua, the check could not judge an honest dealer" in lab.findings
    assert "caught none of the three" in lab.findings
    assert "may be missed even if it cheats in every deal" in lab.findings
    assert "6 deals may miss a crook" in lab.text
    assert "nan" not in lab.text
