"""The notebook, with other dice and other parameters."""

import re
from math import inf

import pytest

from tests.games.monopoly_express.plain import SMALL, changed, near

OWN_HOUSE_DIE = {"target": 4000, "house_die": ["house", "hotel", "blank"] * 2}
NO_GO_MONEY = {"target": 3000, "go": 0}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "stop_at", "words"),
    [
        (OWN_HOUSE_DIE, [3000, 2000, 0], "only at 3,000 chips with no policemen, 2,000 chips with"),
        (NO_GO_MONEY, [inf, inf, 900], "stop only at 900 chips with two policemen."),
    ],
)
def test_it_follows_a_readers_own_dice(run_lab, tmp_path, changes, stop_at, words):
    (path := tmp_path / "mine.json").write_text(SMALL.model_dump_json(), encoding="utf-8")
    roll = "rail, red, rail, red"
    lab = run_lab(
        "monopoly_express",
        FILE=path,
        CHANGES=changes,
        ROLL=roll,
        STOP_AT=stop_at,
        MY_NEED=2500,
        RIVAL_NEED=5000,
        PLAYERS=[4, 2],
        TURNS=3000,
        RACES=100,
        SEED=7,
    )
    dice = changed(SMALL, **changes)
    best, racer = dice.best_turn(), dice.best_racer()
    duel = dice.race(racer, best, races=600, seed=7).chance("seat 1")
    first = dice.race(*[best] * 4, races=100, seed=7, roll_off=False).chance("seat 1")
    six = dice.advise(roll, scores=[0] * 6, races=100, seed=7)["chance"][0]
    findings = " ".join(lab.findings.split())
    assert f"averages {best.mean:,.0f} chips" in findings
    assert f"a hotel before jail {float(dice.hotel_chance()):.2%}" in findings
    assert f"wins about {duel.value:.0%} of two-player games" in findings
    assert f"4 who all play for chips, the first to roll wins about {first.value:.0%}" in findings
    assert words in findings
    assert f"{six:.0%} at a table" in lab.text
    assert f"My score: {dice.target - 2500:,} · Rivals: 0" in lab.text
    assert set(re.findall(r"seed (\d+)", lab.text)) == {"7"}
    assert f"to reach {dice.target:,} chips" in lab.text
    assert re.search(r"Place .*, then (roll|stop)", lab.text)

    assert lab["passes"][-1] == pytest.approx(lab["toy"].best_turn().mean, abs=0.02)
    assert lab["passes"][0] < lab["passes"][-1]
    assert near(lab["by_hand"], best.mean)
    assert lab["jail_by"](5) == dice.jail_within(5)
    assert near(lab["dots"][2], dice.jail_within(3, house_die=True))
    for scores, call in lab["calls"].items():
        best = dice.advise(roll, police=[1, 2], scores=scores, races=100, seed=7).iloc[0]
        assert call == ("close" if best["close"] else best["then"])
    stops = list(lab["calls"].values()).count("stop")
    assert f"stop in {stops} of these 30 squares" in lab["stop_map"].title
