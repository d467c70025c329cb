import math
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from cardlab import Distribution, Experiment

gains = Distribution({2: 1, -1: 3})
outcomes = st.fractions(-5, 5, max_denominator=4) | st.sampled_from([10**9, -(10**6)])


@given(st.dictionaries(outcomes, st.integers(1, 3), min_size=1, max_size=4), st.integers(0, 4))
def test_a_sum_agrees_with_listing_every_case(ways, times):
    listed = Counter(map(sum, product(Counter(ways).elements(), repeat=times)))
    assert Distribution(ways).sum_of(times).ways == listed


def test_a_long_sum_is_the_binomial():
    heads = Distribution([0, 1]).sum_of(2000)
    assert heads.ways == {n: math.comb(2000, n) for n in range(2001)}
    assert (heads.mean, heads.variance, heads.sd) == (1000, 500, math.sqrt(500))


@pytest.mark.parametrize("value", [np.abs, lambda x: np.int8(abs(x)), lambda x: np.array(abs(x))])
def test_numpy_numbers_never_meet_a_count(value):
    match = gains.sum_of(40)
    assert match.average(value) == match.average(abs) == match.map(value).mean
    assert match.average(lambda x: np.int64(x) > 0) == match.chance(lambda x: x > 0)


def test_numpy_ways_become_pythons():
    large = Distribution(dict(zip([1, 2, 3], np.full(3, 2**62), strict=True)))
    assert (large.total, large.mean) == (3 * 2**62, 2)


@pytest.mark.parametrize(
    "read",
    [
        Distribution,
        lambda faces: Experiment(lambda trial: trial.roll(faces)).exact(),
        lambda pieces: Experiment(lambda trial: trial.draw(), pieces).exact(),
    ],
    ids=["outcomes", "faces", "pieces"],
)
def test_a_series_is_read_only_if_it_has_one_meaning(read):
    series = pd.Series([5, 6, 6])
    for unclear in series, series.value_counts(), series > 5, series.to_frame("face"):
        with pytest.raises(ValueError, match=r"series.tolist\(\).*series.to_dict\(\)"):
            read(unclear)
    assert read(series.tolist()).mean == Fraction(17, 3)
    assert read(series.to_dict()).mean == Fraction(18, 17)
    assert read(pd.Series(["a", "b", "b"])) == {"a": 1, "b": 2}


def test_a_float_is_never_passed_off_as_exact():
    assert gains.sum_of(900).average(np.float32) == pytest.approx(-225)
    assert isinstance(gains.average(math.exp), float)
    typed = Distribution({0.1: 1, 0.2: 1})
    assert typed.sum_of(3).ways == {0.3: 1, 0.4: 3, 0.5: 3, 0.6: 1}
    assert typed.variance == pytest.approx(0.0025)
    assert Distribution({Decimal("0.95"): 1, -1: 1}).mean == Fraction(-1, 40)


def test_quantiles_and_being_ahead():
    assert [gains.quantile(share) for share in (0, 0.75, 0.76, 1)] == [-1, -1, 2, 2]
    assert Distribution([-1, 0, 1]).ahead == Fraction(2, 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Distribution({1: 0.5}), "ways of 1 must be a whole number"),
        (lambda: Distribution({1: -1}), "ways of 1"),
        (lambda: Distribution({1: 0}), "at least one outcome"),
        (lambda: Distribution(3), "each outcome's ways"),
        (lambda: Distribution(["pair"]).mean, "'pair' is not a number"),
        (lambda: gains.chance(2), "the test for chance must be a function"),
        (lambda: gains.quantile(95), "share must be a number from 0 to 1"),
        (lambda: gains.sum_of(10**6), "too large to count"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    "shown",
    [
        gains,
        gains.sum_of(9000),
        Distribution(f"<b>{n}" for n in range(99)),
        Distribution(np.arange(99) / 99),
    ],
    ids=["few", "huge", "names", "floats"],
)
def test_it_shows_itself_briefly_and_loses_no_chance(shown):
    page = BeautifulSoup(shown._repr_html_(), "html.parser")
    chances = [float(row("td")[2].text[:-1]) for row in page.tbody("tr")]
    assert sum(chances) == pytest.approx(100, abs=0.01)
    assert len(chances) <= 24
    assert len(repr(shown)) < 120
    assert not page.b


def test_fractions_are_weights():
    weighed = Distribution({-1: Fraction(1, 2), 0: Fraction(1, 3), 5: Decimal("0.25"), 9: 2})
    assert weighed.ways == {-1: 6, 0: 4, 5: 3, 9: 24}


def test_given_is_conditional_probability():
    dice = Distribution(range(1, 7)).sum_of(2)
    assert dice.given(lambda total: total in (4, 7)).chance(lambda t: t == 4) == Fraction(1, 3)
    with pytest.raises(ValueError, match="condition is impossible"):
        dice.given(lambda total: total > 12)


def test_editing_its_ways_changes_nothing():
    shared = Distribution({2: 1, -1: 3})
    shared.ways.clear()
    assert shared.mean == Fraction(-1, 4)
