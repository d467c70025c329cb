"""The notebook, with other dice and other parameters."""

from tests.games.monopoly_express.plain import SMALL, changed, near


def test_it_follows_a_readers_own_dice(run_lab, tmp_path):
    (path := tmp_path / "mine.json").write_text(SMALL.model_dump_json())
    changes = {"target": 4000, "house_die": ["house", "hotel", "blank"] * 2}
    lab = run_lab(
        "monopoly_express",
        FILE=path,
        CHANGES=changes,
        ROLL="rail, red, rail, red",
        MY_NEED=2500,
        RIVAL_NEED=5000,
        PLAYERS=[4, 2],
        TURNS=3000,
        RACES=100,
        SEED=7,
    )
    dice = changed(SMALL, **changes)
    best, racer = dice.best_turn(), dice.best_racer()
    assert f"averages {best.mean:,.0f} chips" in lab.findings
    assert f"comes before jail {float(dice.hotel_chance()):.2%}" in lab.findings
    assert f"{dice.race(racer, best, races=600, seed=7).chance('seat 1'):.1%}" in lab.findings
    assert "At a table of 4" in lab.findings
    assert f"2,500 chips banks them in **{dice.best_turn(need=2500).chance:.1%}" in lab.text
    assert "My score: 1,500 · Leading rival: 0" in lab.text
    assert "seed 1" not in lab.text
    assert "15,000" not in lab.text
    assert "⚠" not in lab.text

    assert all(lab["chips"](end) == dice.score(end) for end, _ in lab["watched"])
    assert lab["jail_by"](5) == dice.jail_within(5)
    caught = lab["proportion"](lab["waits"][True][1], lab["TRIES"], 7)
    assert near(caught, dice.jail_within(1, house_die=True))
