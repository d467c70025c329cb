import numpy as np
import pytest
from scipy import stats

from cardlab.results import mean, proportion, ratio


@pytest.mark.parametrize("hits", [0, 1, 37, 200])
def test_a_proportion_has_the_exact_binomial_interval(hits):
    found = proportion(hits, 200, seed=1)
    assert (found.low, found.high) == pytest.approx(stats.binomtest(hits, 200).proportion_ci())


def test_a_mean_has_students_interval():
    values = [3, -1, 4, 1, -5, 9]
    found = mean(sum(values), sum(v * v for v in values), 6, seed=1)
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )


def test_a_ratio_covers_the_truth_when_a_batch_moves_together():
    rng, covered = np.random.default_rng(1), 0
    for _ in range(1000):
        y = rng.integers(5, 15, 200)
        x = y * (rng.random(200) < 0.3)
        covered += ratio(*(int(v.sum()) for v in (x, y, x * x, x * y, y * y)), 200, 1).covers(0.3)
    assert 930 <= covered <= 970


def test_an_estimate_always_prints_as_one():
    found = proportion(0, 10**6, seed=7)
    assert repr(found) == "0.00% (95% interval 0.00% to 0.01%; 1,000,000 trials, seed 7)"
    assert f"{found:.3f}" == "0.000 (0.000 to 0.001)"
    assert float(found) == 0
