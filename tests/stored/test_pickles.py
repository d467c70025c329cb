"""What a release pickled still opens, and gives the answers that it gave then."""

import lzma
import pickle
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from cardlab import betting

pytestmark = pytest.mark.skipif(
    sys.version_info[:2] != (3, 11), reason="a pickled function opens only in its own Python"
)


def stored(name, release="0.3.0"):
    path = Path(__file__).with_name(release) / f"{name}.pickle.xz"
    return pickle.loads(lzma.decompress(path.read_bytes()))


def test_games():
    assert stored("zhajinhua").odds("As Ah Kd", players=2).win == Fraction(2479, 2800)
    assert stored("suoha").counts().loc["full house", "count"] == 480
    assert stored("bao_game").classify("Ks 6h") == "nine"
    own = stored("own_game")
    assert own.odds("As Ah", players=2).win == Fraction(90, 91)
    assert own.side_bet({"pair": 3}).edge == Fraction(1, 5)
    assert len(own.sample_deals(3, 10)) == 10
    assert "As" in own.deck


@pytest.mark.parametrize(
    ("name", "edge"),
    [
        ("side_bet", Fraction(1, 5)),
        ("banked", Fraction(-106, 195)),
        ("banked_sees", Fraction(-2, 5)),
        ("lines", Fraction(1, 37)),
        ("experiment_sheet", Fraction(-1, 4)),
        ("bao_sheet", Fraction(1896, 270725)),
        ("baccarat_sheet", Fraction(114753351728, 10847218479825)),
    ],
)
def test_sheets(name, edge):
    sheet = stored(name)
    assert sheet.edge == edge
    assert sheet.to_frame().size and repr(sheet) and sheet._repr_html_()
    assert sheet.bankroll(risk=0.1, rounds=10) > 0
    assert len(sheet.banker_risk(1, rounds=10, risk=0.1)) == 1


def test_dealt_sheets_choose_and_reprice():
    assert stored("banked").choice("As Ah") == "play"
    assert stored("banked_sees").choice("As", up="Jd") == "play"
    assert stored("side_bet").repriced({"pair": 4}).edge == 0
    assert [stored("pay_table")[name] for name in ("pair", "high card")] == [2, 0]


def test_baccarat():
    rules = stored("baccarat_rules")
    assert rules.sheet("mine").edge == 1 - 12 * Fraction(31, 415)
    table = stored("table")
    table.deal()
    assert len(table.history) == 1


@pytest.mark.slow
def test_monopoly_express_policies():
    dice, best = stored("dice"), stored("best_turn")
    assert best.mean == pytest.approx(1516.08, abs=0.01)
    assert stored("best_hotel").chance == pytest.approx(0.020235, abs=1e-6)
    assert stored("racer").turns(mine=0) == pytest.approx(4.9, abs=0.05)
    for name in ("racer", "thumb"):
        assert 0.4 < dice.race(stored(name), best, races=2000).chance("seat 1") < 0.7


def test_a_betting_solution():
    solved = stored("solution")
    assert solved.rules == stored("betting_rules") == betting.Rules(rounds=2)
    assert solved.chances("As Kh", "look")["call"] == pytest.approx(0.904358, abs=1e-6)
    assert solved.at("look").spot.pot == 2
    assert solved.price(lambda spot: "call").against_solution.max() <= 0
    assert stored("spot") == solved.rules.start.after("call")
    assert stored("spot").after("look").prices == {"fold": 0, "call": 2, "raise": 4}


def test_a_trained_player():
    chances = stored("bot", "0.4.0").chances("Ks 9h 4d", "look call look")
    assert chances == {"fold": 0.778, "call": 0.019, "raise": 0.203}
