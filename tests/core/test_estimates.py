import math
import operator
import pickle
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cardlab import Distribution, estimate
from cardlab.display import percent, table
from cardlab.estimates import Estimate, Sums, mean, proportion, quantile, rate, ratio
from cardlab.frames import estimates, sampled


@pytest.mark.parametrize("hits", [0, 1, 37, 199, 200])
def test_a_proportion_has_the_exact_binomial_interval(hits):
    found = proportion(hits, 200, seed=1)
    assert (found.low, found.high) == pytest.approx(stats.binomtest(hits, 200).proportion_ci())


@pytest.mark.parametrize("trials", [10**7, 10**9, 10**12])
@pytest.mark.parametrize("few", [1, 999, 1000, 1001])
def test_a_rare_event_has_poissons_interval_and_so_has_its_opposite(few, trials):
    ends = stats.chi2.ppf([0.025, 0.975], [2 * few, 2 * few + 2]) / 2
    rare, usual = proportion(few, trials, 1), proportion(trials - few, trials, 1)
    assert (trials * rare.low, trials * rare.high) == pytest.approx(ends, rel=1e-5)
    assert (trials * (1 - usual.high), trials * (1 - usual.low)) == pytest.approx(ends, abs=0.01)


@given(st.floats(1e-12, 1 - 1e-12), st.floats(0.01, 1e12))
def test_an_interval_holds_its_value(value, size):
    found = rate(value, value * (1 - value) / size, 1, 1, 1)
    assert 0 <= found.low < value < found.high <= 1


def test_an_event_that_never_happened_says_so():
    never = estimate(pd.Series([3, 4] * 500) == 14, seed=1, unit="deals")
    assert str(never) == "never in 1,000 deals (95% interval 0.00% to 0.37%; seed 1)"
    assert f"{never}" == "never in 1,000 deals (0.00% to 0.37%)"
    shown = table(pd.DataFrame({"Chance": [never]}))
    assert "never in 1,000 deals<br>" in shown.html
    assert f"{never}" in repr(shown)
    assert repr(estimate([-1, 1])).startswith("0.0000 (")


def test_a_mean_says_what_range_its_interval_knows_of():
    assert repr(estimate([-1, 35, 0.5], 1)).endswith("seed 1; outcomes seen: -1 to 35)")
    assert repr(estimate([-1, 35, 0.5], 1, within=(-1, 1000))).endswith("seed 1)")


def test_a_rate_has_the_interval_of_as_many_independent_trials():
    found, alike = rate(0.2, 0.2 * 0.8 / 50, 999, 999, 1), proportion(10, 50, 1)
    assert (found.low, found.high) == pytest.approx((alike.low, alike.high))


@pytest.mark.parametrize("values", [[3, -1, 4, 1, -5, 9], [1, 2]])
def test_a_mean_has_students_interval(values):
    found = mean(sum(values), sum(v * v for v in values), len(values), seed=1)
    students = stats.ttest_1samp(values, 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(students)


def test_a_sample_with_no_spread_claims_no_certainty():
    for trials in (1, 100):
        blind = mean(2 * trials, 4 * trials, trials, seed=1)
        assert (blind.value, blind.low, blind.high) == (2, -math.inf, math.inf)
    lone = mean(2, 4, 1, seed=1, within=(0, 5))
    assert (lone.low, lone.high) == (0, 5)
    assert ratio(Sums.of(2000, 1000), 1, 1, within=(0, 5)).interval(".0f") == "0 to 5"
    bounded, unseen = mean(2000, 4000, 1000, 1, within=(-1, 12)), proportion(0, 1000, 1).high
    assert (2 - bounded.low, bounded.high - 2) == pytest.approx((3 * unseen, 10 * unseen), rel=0.01)


def test_a_ratio_covers_the_truth_when_a_batch_moves_together():
    rng, covered = np.random.default_rng(1), 0
    for _ in range(1000):
        y = rng.integers(5, 15, 200)
        x = y * (rng.random(200) < 0.3)
        sums = Sums(*(int(v.sum()) for v in (x, y, x * x, x * y, y * y)), 200)
        covered += ratio(sums, 200, 1).covers(0.3)
    assert 930 <= covered <= 970


def test_batches_add_up():
    assert Sums.of(2, 3).variance == 0
    assert Sums.of(2, 3) + Sums() + Sums.of(5, 7) == Sums(7, 10, 29, 41, 58, 2)


def test_a_quantile_lies_between_the_textbook_order_statistics():
    median = quantile(Distribution(range(1, 101)), 0.5, seed=1)
    assert (median.low, median.value, median.high, median.trials) == (40, 50, 61, 100)
    assert quantile(Distribution(range(20)), 0.99, seed=1).high == math.inf
    assert quantile(Distribution(range(20)), 0.01, seed=1).low == -math.inf
    assert quantile(Distribution(range(1, 7)), 0.5, seed=1).interval() == "1 to 6"
    heaped = quantile(Distribution({0: 1, 1: 1, 4: 900, 6: 1, 9: 1}), 0.5, seed=1)
    assert (heaped.low, heaped.value, heaped.high) == (1, 4, 6)


def test_an_estimate_always_prints_as_one():
    found = proportion(0, 10**6, seed=7)
    assert repr(found) == "never in 1,000,000 trials (95% interval 0.00000% to 0.00037%; seed 7)"
    assert f"{found:.3f}" == "0.000 (0.000 to 0.001)"
    assert f"{Estimate(0.5, 0.4999, 0.5001, 5, 1):.1%}" == "50.0% (49.9% to 50.1%)"
    assert f"{Estimate(2, 1.96, 2.01, 5, 1):.1f}" == "2.0 (1.9 to 2.1)"
    assert f"{Estimate(0.7, 0.6985, 0.7015, 5, 1):.1%}" == "70.0% (69.8% to 70.2%)"
    assert f"{Estimate(2, 1.99, math.inf, 5, 1):.1f}" == "2.0 (1.9 to inf)"
    assert [found.covers(x) for x in (-1e-9, 0, found.high, 0.1)] == [False, True, True, False]


@pytest.mark.parametrize("other", [0.25, 2, Fraction(1, 8), np.float64(3), proportion(1, 2, 9)])
@pytest.mark.parametrize(
    "name",
    ["lt", "le", "gt", "ge", "eq", "ne", "add", "sub", "mul", "truediv", "floordiv", "mod", "pow"],
)
def test_an_estimate_acts_as_its_value(name, other):
    operation, chance = getattr(operator, name), proportion(1, 4, seed=1)
    assert operation(chance, other) == operation(0.25, float(other))
    assert operation(other, chance) == operation(float(other), 0.25)


def test_an_estimate_converts_as_its_value():
    chips = Estimate(-2.75, -3, -2, 10, 1)
    for convert in (float, int, bool, abs, round, hash, operator.neg, operator.pos, math.floor):
        assert convert(chips) == convert(-2.75)
    assert round(chips, 1) == -2.8
    assert not proportion(0, 5, 1)


def played(seed, trials):
    chips = mean(2.11 * trials, 9 * trials, trials, seed, unit="matches")
    return sampled(
        [{"seat": 1, "ahead": proportion(30, trials, seed, "matches"), "mean": chips}], "ahead"
    )


def test_estimates_keep_their_run_and_format_through_pandas():
    twice = pd.concat([played(2, 200)] * 2).query("seat == 1").set_index("seat")
    twice = pickle.loads(pickle.dumps(twice))
    assert list(twice) == ["ahead", "low", "high", "mean", "mean_low", "mean_high"]
    assert [e.run for e in estimates(twice, "mean")] == ["200 matches, seed 2"] * 2
    assert f"{estimates(twice, 'mean').iloc[0]}".startswith("2.1100 (")
    assert f"{estimates(twice, 'ahead').iloc[1]}".startswith("15.00% (")


def test_joined_runs_are_never_given_one_of_their_seeds():
    runs = [played(1, 100), played(2, 200)]
    assert {e.run for e in estimates(pd.concat(runs), "mean")} == {"trials and seed not recorded"}
    assert [e.seed for e in pd.concat(estimates(run, "mean") for run in runs)] == [1, 2]


def test_estimates_from_a_plain_frame_invent_nothing():
    frame = pd.DataFrame({"mean": [2.11], "low": [2.0], "high": [3.0], "sd": [9.0]})
    assert repr(estimates(frame, "mean")[0]).endswith("3.0000; trials and seed not recorded)")
    with pytest.raises(ValueError, match="not the interval of 'sd'"):
        estimates(frame, "sd")
    with pytest.raises(ValueError, match="needs the column 'rate'"):
        estimates(frame, "rate")


@pytest.mark.parametrize(
    "form", [list, iter, np.array, pd.Series, partial(pd.Series, dtype=object)]
)
def test_any_values_become_an_estimate(form):
    chance = estimate(form([True] * 37 + [False] * 163), seed=4)
    assert (chance.low, chance.high) == pytest.approx(stats.binomtest(37, 200).proportion_ci())
    assert (chance.value, chance.trials, chance.seed) == (0.185, 200, 4)
    gains = [10**9 + gain for gain in (-1, 0.5, 0.5, 8, -1)]
    found = estimate(form(gains))
    student = stats.ttest_1samp(gains, 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(student, abs=1e-5, rel=0)
    assert found.run == "5 trials, seed not recorded"


def test_equal_values_bound_nothing_unless_their_limits_are_known():
    assert estimate([0.1] * 30).high == math.inf
    assert estimate([Fraction(1, 10)] * 30, within=(0, 1)).high < 0.25


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([], "shape"),
        (pd.DataFrame({"a": [True]}), r"any\(axis=1\)"),
        (["pair"], "not 'pair'"),
        (pd.Series(["1.5"]), "not '1.5'"),
        ([True, None], "not None"),
        (pd.Series([True, None], dtype="boolean"), "not <NA>"),
        ([1, math.nan], "missing"),
        (Distribution([1, 2]), "in a list or a column"),
        (3, "in a list or a column"),
    ],
)
def test_values_that_cannot_be_averaged_are_named(values, message):
    with pytest.raises(ValueError, match=message):
        estimate(values)


def test_a_rare_event_prints_two_figures():
    assert f"{proportion(14, 10**5, seed=1)}" == "0.014% (0.007% to 0.024%)"
    assert f"{proportion(1, 10**6, seed=1)}" == "0.00010% (0.00000% to 0.00056%)"
    assert f"{proportion(140, 10**5, seed=1)}" == "0.14% (0.11% to 0.17%)"
    assert f"{proportion(14, 10**5, seed=1):.1%}" == "0.0% (0.0% to 0.1%)"


def test_a_rare_chance_keeps_its_digits_wherever_it_is_shown():
    rare = proportion(136, 10**6, seed=1)
    assert percent(rare) == "0.014% (0.011% to 0.017%)"
    assert "0.014%<br>" in table(pd.DataFrame({"Chance": [rare]})).html
    assert percent(rare, 2) == "0.01% (0.01% to 0.02%)"
