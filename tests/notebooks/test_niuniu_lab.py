"""Niu Niu says true things after a reader's edits."""

import re

import pytest

from cardlab import niuniu
from cardlab.display import percent


def test_niu_niu_follows_its_parameters(run_lab):
    specials = "five faces, bomb, five small"
    multipliers = {"niu 9": 1.5, "niu niu": 2, "bomb": 7}
    lab = run_lab(
        "niuniu",
        HAND="Ks Kh Kd Kc 2s",
        PLAYERS=3,
        MULTIPLIERS=multipliers,
        SPECIALS=specials,
        COMMISSION="0%",
        LARGEST_BET=3,
        ROUNDS=7,
        RISK=0.1,
        DEALS=5000,
        SEED=7,
    )
    sheet = niuniu.sheet(multipliers, 0, specials)
    assert lab["sheet"].gains == sheet.gains
    assert lab["plain_counts"] == sheet.game.counts()["count"].to_dict()
    assert "With 0.0% taken from wins, a player loses 0.00% of each stake" in lab.findings
    assert f"ahead after round 7 on {percent(sheet.ahead(7), 0)} of nights" in lab.findings
    assert "10.0% risk of running out. No round can cost more than 14.00" in lab.findings
    fours = lab["fours"]
    for row in fours[::30_000].to_dict("records"):
        assert row["as player"] == pytest.approx(sheet.expected_value(row["cards"]))
        assert row["as banker"] == pytest.approx(row["as player"])  # there is no commission
    bets = [3 if row.points in lab["bet_rule"][row.pattern] else 1 for row in fours.itertuples()]
    assert f"The rule | {(bets * fours['as player']).mean():+.4f}" in lab.text
    made = fours.query("pattern == 'Three make ten'")["as player"].mean()
    assert f"multiple of ten, you average {made:+.2f} stakes" in lab.findings
    assert f"it pays on {(fours['as player'] > 0).mean():.0%} of them" in lab.findings
    for cards, gain in zip(lab["shuffled"][:200], lab["player"]["gain"], strict=False):
        mine, theirs = (
            [sheet.game.deck[card] for card in five] for five in (cards[:5], cards[5:10])
        )
        assert gain == lab["gain"](mine, theirs)
    assert lab["bet_share"].high < lab["worth_betting"]
    assert "No amount is enough" in lab.text
    assert set(re.findall(r"[Ss]eed (\d+)", lab.text)) == {"7"}
