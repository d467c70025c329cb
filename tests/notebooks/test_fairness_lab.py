"""Is it rigged?, under a reader's own parameters."""

import re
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
    assert "34 rounds. Not tested: draws" in lab.findings
    (found,) = (it for it in lab.results if IN_CHINESE in getattr(it, "data", {}))
    assert "34 局里查出问题。没查到的有：补牌" in found.data[IN_CHINESE]
    assert "120 deals caught 3 of 3 dealers who cheated in 100% of them" in lab.findings
    assert lab.findings.count("- **") == 4
    assert all(0 in game.winners(*hands) for hands in lab["logs"]["Favourite"][1:])
    counts = lab["verdicts"]["Favourite"].counts.set_index("what")
    assert lab["won"]["Favourite"] == counts.seen["Seat 1 holds the best hand"]
    counts = fairness.check(game, lab["folded"]).counts.set_index("what")
    assert lab["sure"] == counts.seen["Seat 1 holds the best hand"] < lab["won"]["Favourite"]
    shares = lab["needed"].loc[360]
    assert f"catch any of these crooks who cheats in {max(shares):.1%} of them" in lab.text
    usual, caught = lab["verdicts"]["Honest"].power.loc["seat wins", ["expected", "caught"]]
    assert lab["share"] == pytest.approx((caught - usual) / (1 - usual), rel=0.03)
    assert set(re.findall(r"seed (\d+)", lab.text)) == {"7"}

    nights = list(product([True, False], repeat=8))
    runs = [max([len(list(run)) for lost, run in groupby(n) if lost], default=0) for n in nights]
    assert lab["chance_of_run"](3, 8, 0.5) == sum(run >= 3 for run in runs) / len(nights)


def test_too_few_deals_catch_nobody(run_lab):
    game = zhajinhua.game(jokers=2)
    lab = run_lab("is_it_rigged", GAME=game, PLAYERS=18, DEALS=2, CHEAT=0, ALPHA=1e-9, LOGS=1)
    assert "2 deals caught 0 of 3 dealers" in lab.findings
    assert lab.findings.count("- **") == 2
    assert "6 deals may miss a crook" in lab.text
    assert lab["needed"].isna().all(axis=None)
