"""A sheet from plain lines: its figures, its pays and its long runs."""

import math
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from cardlab import Estimate
from cardlab.stakes import AtMost, Sheet, pay_for

RED = Sheet([("red", 18, 1), ("not red", 19, -1)], name="Red")
UNEVEN = Sheet(
    [("big", 2, 2.5), ("small", 5, 0.5), ("push", 1, 0), ("lose", 7, -1), ("ouch", 1, -2)]
)


def bet(wins, losses, pay=1):
    return Sheet([("win", wins, pay), ("lose", losses, -1)])


def nights(sheet, rounds):
    """Every run of rounds: its chance, and its running totals."""
    for lines in product(sheet.lines, repeat=rounds):
        chance = Fraction(math.prod(line.ways for line in lines), sheet.gains.total**rounds)
        yield chance, list(accumulate(line.pay for line in lines))


def test_the_figures_of_a_small_table():
    assert (UNEVEN.edge, UNEVEN.rtp) == (Fraction(3, 32), Fraction(29, 32))
    assert UNEVEN.hit_rate == Fraction(7, 16)
    assert UNEVEN.sd == pytest.approx(np.std([2.5] * 2 + [0.5] * 5 + [0] + [-1] * 7 + [-2]))
    frame = UNEVEN.to_frame()
    assert frame.loc["big"].tolist() == [2, Fraction(1, 8), Fraction(5, 2), Fraction(5, 16)]
    assert frame["return"].sum() == -UNEVEN.edge


@pytest.mark.parametrize(
    "pay",
    [0.95, "0.95", " ０.９５", Decimal("0.95"), "19/20", "19 to 20", "20赔19", np.float32(0.95)],
)
def test_a_pay_is_exact_however_it_is_written(pay):
    assert bet(1, 1, pay).edge == Fraction(1, 40)


@given(st.integers(0, 2000), st.integers(1, 1000))
def test_float_arithmetic_leaves_no_dust_on_a_pay(cut, times):
    (win, _) = bet(1, 1, (1 - cut / 10_000) * times).lines
    assert win.pay == (1 - Fraction(cut, 10_000)) * times


def test_ways_may_be_fractions():
    sheet = Sheet([("win", Fraction(1, 6), 4), ("push", Fraction(1, 4), 0), ("lose", 1, -1)])
    assert [line.ways for line in sheet.lines] == [2, 3, 12]
    assert sheet.edge == Fraction(4, 17)
    rare = bet(Fraction(1, 7**200), 1)
    assert rare.repriced({"win": 7**10}).hit_rate == Fraction(1, 7**200 + 1)
    with pytest.raises(ValueError, match="ways of 'win'"):
        bet(Fraction(-1, 2), 1)


def test_a_long_decimal_is_kept():
    assert bet(1, 1, 0.123456789012345).lines[0].pay == Fraction("0.123456789012345")
    assert bet(1, 1, 0.12347 * 3).lines[0].pay == Fraction("0.37041")


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([], "at least one outcome"),
        ([("win", 0, 1)], "at least one outcome"),
        (7, "a line is"),
        ({"win": 1}, "a line is"),
        ([("win", 1)], "a line is"),
        ([("win", 1, 1), ("win", 1, 2)], "'win' has two lines"),
        ([("win", 0.5, 1)], "ways of 'win'"),
        ([("win", -1, 1)], "ways of 'win'"),
        *(([("win", 1, bad)], "pay for 'win'") for bad in (None, True, math.nan, "a", "1 to 0")),
    ],
)
def test_bad_lines_are_named(lines, words):
    with pytest.raises(ValueError, match=words):
        Sheet(lines)


def test_a_table_that_favours_the_bettor_is_called_out():
    generous, fair = bet(1, 1, 1.1), bet(1, 1)
    assert [each.favours for each in (RED, generous, fair)] == ["house", "bettor", "neither"]
    for shown in repr(generous), generous._repr_html_():
        assert "favours the bettor, who gains 5.0000% of the stake" in shown
    assert "favours" not in repr(RED) + repr(fair)


def test_it_shows_every_line_and_its_stake_and_keeps_text_as_text():
    sheet = Sheet([("<b>", 1, 0.95), ("lose", 10**8 - 1, -1)], name="<i>", stake="<u>", note="<s>")
    assert "<b> | 1 | 0.0000010% | 0.95 | 0.00000095%" in repr(sheet)
    assert "Total | 100,000,000 | 100.0000% |  | -100.0000%" in repr(sheet)
    assert "100.0000% of <u>" in repr(sheet)
    assert all(f"&lt;{tag}&gt;" in sheet._repr_html_() for tag in "bius")


def test_it_saves_to_csv_and_never_replaces_a_file(tmp_path):
    Sheet([("=win", 2**70, 0.95), ("lose", 2**70, -1)]).save_csv(path := tmp_path / "bet.csv")
    assert path.read_text().splitlines()[:2] == [
        "outcome,ways,chance,pay,return",
        f"'=win,{2**70},0.5,0.95,0.475",
    ]
    with pytest.raises(ValueError, match="already exists"):
        RED.save_csv(path)
    assert len(pd.read_csv(path)) == 2


@pytest.mark.parametrize("edge", [0, 0.03, "3%", Fraction(-1, 7)])
@pytest.mark.parametrize("outcome", ["big", " Push", "ouch"])
def test_the_pay_for_an_edge_gives_that_edge(outcome, edge):
    priced = UNEVEN.repriced({outcome: UNEVEN.pay_for(outcome, edge)})
    assert priced.edge == Fraction(str(edge).replace("3%", "0.03"))


def test_pays_that_cannot_be_found_are_explained():
    with pytest.raises(ValueError, match=r"'bgi' is not an outcome.*did you mean 'big'"):
        UNEVEN.pay_for("bgi", 0)
    with pytest.raises(ValueError, match=r"pays nothing, the edge is only 40.6250%"):
        UNEVEN.pay_for("big", 0.5)
    with pytest.raises(ValueError, match="never happens"):
        bet(0, 1).pay_for("win", 0)
    with pytest.raises(ValueError, match="edge must be a share from -1 to 1"):
        UNEVEN.pay_for("big", 3)
    with pytest.raises(ValueError, match="found no pay"):
        pay_for(lambda pay: RED, 0.5)
    with pytest.raises(ValueError, match="found no pay"):
        bet(1, 10**12).pay_for("win", 0)
    with pytest.raises(ValueError, match="two pays"):
        RED.repriced({"red": 1, "RED": 2})


@pytest.mark.parametrize("rounds", [1, 2, 4])
@pytest.mark.parametrize("sheet", [UNEVEN, bet(1, 1, 0), Sheet([("win", 1, 2), ("push", 2, 0)])])
def test_the_chance_of_being_ahead_by_brute_force(sheet, rounds):
    ends = [(chance, totals[-1]) for chance, totals in nights(sheet, rounds)]
    assert sheet.ahead(rounds) == sum(chance for chance, end in ends if end > 0)
    assert sheet.ahead(rounds, or_level=True) == sum(chance for chance, end in ends if end >= 0)
    assert sheet.ahead(rounds, banker=True) == sum(chance for chance, end in ends if end < 0)


@pytest.mark.parametrize("rounds", [2000, 10**5, 10**6, 10**9])
@pytest.mark.parametrize(
    ("wins", "losses", "pay"), [(18, 19, 1), (1, 36, 35), (1, 1, 1), (1026, 1000, Fraction(19, 20))]
)
def test_long_runs_agree_with_the_binomial_far_into_its_tail(wins, losses, pay, rounds):
    sheet, level = bet(wins, losses, pay), Fraction(rounds) / (1 + pay)
    chance = binom(rounds, wins / (wins + losses))
    close = {"rel": 1e-6, "abs": 1e-300}
    assert sheet.ahead(rounds) == pytest.approx(chance.sf(math.floor(level)), **close)
    at_least = chance.sf(math.ceil(level) - 1)
    assert sheet.ahead(rounds, or_level=True) == pytest.approx(at_least, **close)
    assert sheet.ahead(rounds, banker=True) == pytest.approx(1 - at_least, **close)


def test_the_float_chance_agrees_with_the_exact_sum():
    found = UNEVEN.ahead(1500)
    assert isinstance(found, float)
    exact = UNEVEN.gains.sum_of(1500).chance(lambda total: total > 0)
    assert found == pytest.approx(float(exact), rel=1e-9)


@pytest.mark.parametrize("banker", [False, True])
def test_an_awkward_pay_is_sampled_and_says_so(banker):
    found = bet(1, 1, 0.9937182).ahead(10**5, banker=banker, seed=3)
    truth = binom(10**5, 0.5).sf(10**5 // 1.9937182)
    assert isinstance(found, Estimate)
    assert found.seed == 3
    assert abs(found - (1 - truth if banker else truth)) < found.high - found.low < 0.002


@pytest.mark.parametrize("risk", [0.5, 0.1, 0.01, 1e-4, 1e-9])
@pytest.mark.parametrize("side", [1, -1])
def test_a_bankroll_by_brute_force(side, risk):
    depths = [(chance, -min(side * each for each in ends)) for chance, ends in nights(UNEVEN, 4)]
    safe = (
        bankroll
        for bankroll in (Fraction(halves, 2) for halves in range(30))
        if sum(chance for chance, depth in depths if depth > bankroll) <= risk
    )
    assert UNEVEN.bankroll(risk, 4, banker=side < 0) == next(safe)


@pytest.mark.parametrize("risk", [0.3, 0.01, 1e-6])
def test_a_bankroll_for_ever_is_the_gamblers_ruin(risk):
    assert RED.bankroll(risk, banker=True) == math.ceil(math.log(risk) / math.log(18 / 19)) - 1
    assert UNEVEN.bankroll(risk, banker=True) == UNEVEN.bankroll(risk, 8000, banker=True)


def test_a_bankroll_that_is_too_much_work_is_a_close_ceiling():
    for_ever, long_night = RED.bankroll(banker=True), RED.bankroll(rounds=10**8, banker=True)
    assert isinstance(long_night, AtMost)
    assert for_ever <= float(long_night) <= for_ever + 3
    mean, sd = 10**8 / 37, RED.sd * 10**4
    assert mean + 2.33 * sd < float(RED.bankroll("1%", 10**8)) < mean + 3.3 * sd
    awkward, round_pay = (bet(1, 1, pay).bankroll(banker=True) for pay in (0.9000001, 0.9))
    assert round_pay <= float(awkward) <= round_pay + 2
    assert str(awkward).startswith("at most ")


def test_a_jackpot_is_still_counted():
    lottery, no_win = bet(1, 9999, 10**9), 0.9999**500
    assert lottery.ahead(500) == pytest.approx(1 - no_win)
    assert lottery.ahead(500, banker=True) == pytest.approx(no_win)
    assert lottery.bankroll(0.5, 10_000) == math.ceil(math.log(0.5) / math.log(0.9999)) - 1
    assert bet(1, 1, 5).ahead(5, or_level=True) == bet(1, 1, 5).ahead(5) == Fraction(31, 32)


def test_bankrolls_at_the_edges():
    assert bet(1, 0).bankroll() == 0
    assert bet(0, 1).bankroll(rounds=7) == 7
    for sheet in RED, bet(1, 1):
        with pytest.raises(ValueError, match="the bettor has no edge"):
            sheet.bankroll()
    with pytest.raises(ValueError, match="risk must be"):
        RED.bankroll(0, 10)
    with pytest.raises(ValueError, match="rounds must be"):
        RED.ahead(0)


def test_a_sheet_that_deals_nothing_never_assumes_that_players_share_a_round():
    for players in None, 6, [1, 2]:
        with pytest.raises(ValueError, match="shared=True"):
            RED.banker_risk(players)
    assert RED.banker_risk(1, nights=10, seed=2).loc[1, "sd"] == RED.sd


def test_players_on_one_outcome_multiply_the_banks_risk():
    tripled = Sheet((line.outcome, line.ways, 3 * line.pay) for line in UNEVEN.lines)
    row = UNEVEN.banker_risk([1, 3], rounds=20, risk=0.05, shared=True, nights=5, seed=2).loc[3]
    assert (row["mean"], row["sd"]) == (tripled.edge, pytest.approx(tripled.sd))
    assert row["worst_case"] == 7.5
    assert row["ahead"] == tripled.ahead(20, banker=True)
    assert row["bankroll"] == tripled.bankroll(0.05, 20, banker=True)
