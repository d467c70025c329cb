"""Is it rigged?, under a reader's own parameters."""

from itertools import groupby, product

import pytest

from cardlab import fairness, suoha, zhajinhua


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
    assert "In 120 deals to 2 players, the fair dealer passes" in lab.findings
    assert all(0 in game.winners(*hands) for hands in lab["logs"]["Favourite"][1:])
    assert "*seat wins*" in lab.findings
    usual, caught = lab["verdicts"]["Fair"].power.loc["seat wins", ["expected", "caught"]]
    assert lab["share"] == pytest.approx((caught - usual) / (1 - usual), rel=0.03)
    assert "seed 7" in lab.text
    assert "seed 1" not in lab.text

    nights = list(product([True, False], repeat=8))
    runs = [max([len(list(run)) for lost, run in groupby(n) if lost], default=0) for n in nights]
    assert lab["chance_of_run"](3, 8, 0.5) == sum(run >= 3 for run in runs) / len(nights)


def test_too_few_deals_catch_nobody(run_lab):
    game = zhajinhua.game(jokers=2)
    lab = run_lab("is_it_rigged", GAME=game, PLAYERS=18, DEALS=2, CHEAT=0, ALPHA=1e-9, LOGS=1)
    assert lab.findings.count("passes") == 4
    assert "2 deals may miss a favourite" in lab.findings
    assert "nan" not in lab.text
