"""Each shuffle against its exact law, and the measures of order against known answers."""

import math
import random
import threading
from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, binomtest, chisquare, norm

import cardlab
from cardlab import shuffles
from cardlab.shuffles import cut, fair, interleave, overhand, pull, riffle, table


def ways_to_shuffle(name, deck):
    """Every outcome of one shuffle and its chance, written without the kernels."""
    n = len(deck)
    if name == "fair":
        yield from ((order, Fraction(1, math.factorial(n))) for order in permutations(deck))
    elif name == "riffle":
        for hands in product((0, 1), repeat=n):
            halves = iter(deck[: hands.count(0)]), iter(deck[hands.count(0) :])
            yield tuple(next(halves[side]) for side in hands), Fraction(1, 2**n)
    elif name == "overhand":
        for breaks in product((0, 1), repeat=n - 1):
            ends = [gap for gap, broken in enumerate(breaks, 1) if broken]
            packets = [deck[a:b] for a, b in zip([0, *ends], [*ends, n], strict=True)]
            yield sum(packets[::-1], ()), Fraction(4 ** breaks.count(0), 5 ** (n - 1))
    elif name == "cut":
        yield from ((deck[b:] + deck[:b], Fraction(1, n - 1)) for b in range(1, n))
    elif name == "pull":
        for b in range(1, n):
            for m in range(1, n - b + 1):
                yield deck[b : b + m] + deck[:b] + deck[b + m :], Fraction(1, (n - 1) * (n - b))
    elif name == "interleave":
        yield tuple(deck[i // 2 + i % 2 * ((n + 1) // 2)] for i in range(n)), Fraction(1)
    else:
        for pulls in range(1, 5):
            for order, chance in law(["interleave"] + ["pull"] * pulls, deck).items():
                yield order, chance / 4


def law(names, deck):
    chances = {tuple(deck): Fraction(1)}
    for name in names:
        before, chances = chances, Counter()
        for start, so_far in before.items():
            for order, chance in ways_to_shuffle(name, start):
                chances[order] += so_far * chance
    return chances


@pytest.mark.slow
@pytest.mark.parametrize("cards", [4, 5])
@pytest.mark.parametrize("names", [*shuffles.NAMES, "riffle cut", "overhand interleave pull"])
def test_every_order_has_its_exact_chance(names, cards):
    shuffle = sum(map(shuffles.model, names.split()), riffle * 0)
    found = Counter(map(tuple, shuffle.orders(60_000, cards, seed=1).tolist()))
    exact = law(names.split(), range(cards))
    assert set(found) <= set(exact)
    if len(exact) > 1:
        expected = [float(chance * 60_000) for chance in exact.values()]
        assert chisquare([found[order] for order in exact], expected).pvalue > 1e-4


@given(
    st.lists(st.sampled_from(shuffles.NAMES), max_size=4), st.integers(2, 200), st.integers(0, 9)
)
def test_no_card_is_lost(names, cards, seed):
    shuffle = sum(map(shuffles.model, names), riffle * 0)
    assert (np.sort(shuffle.orders(3, cards, seed)) == np.arange(cards)).all()


def test_a_long_deck_is_riffled_with_fresh_coins_throughout():
    orders = riffle.orders(4_000, cards=200, seed=1)
    from_left = (orders - np.arange(200) <= 0) & (orders < 100)
    assert shuffles.clues(orders)["rising sequences"].max() == 2
    assert abs((from_left[:, 10] == from_left[:, 74]).mean() - 0.5) < 0.03


def test_eight_interleaves_restore_the_deck():
    deck = cardlab.deck()
    assert [times for times in range(1, 17) if (interleave * times)(deck) == deck] == [8, 16]


def test_one_deck_or_a_batch():
    deck = cardlab.deck()
    assert isinstance(table(deck), cardlab.Hand)
    assert table(deck, seed=1) == table(str(deck), seed=1) != table(deck, seed=2)
    assert interleave([(2, "s"), (3, "s"), (2, "h"), (3, "h")])[:2] == [(2, "s"), (2, "h")]
    assert interleave(range(4)) == interleave(np.arange(4)) == [0, 2, 1, 3]
    assert interleave(["a", 1, "b", 2]) == ["a", "b", 1, 2]
    batch = np.tile(np.arange(100, 152), (5, 1))
    assert (fair(batch, seed=3) == 100 + fair.orders(5, seed=3)).all()
    assert len(np.unique(fair(batch), axis=0)) == 5
    assert (batch == np.arange(100, 152)).all()


@pytest.mark.parametrize(
    "shuffle",
    [
        lambda **seed: fair(cardlab.deck(), **seed),
        lambda **seed: fair(str(cardlab.deck(decks=2, jokers=2)), **seed),
        lambda **seed: (riffle * 3)(list(range(52)), **seed),
        lambda **seed: fair(np.tile(np.arange(52), (3, 1)), **seed),
        lambda **seed: fair.orders(2, **seed),
    ],
)
def test_each_call_is_fresh_and_records_the_seed_that_repeats_it(shuffle):
    results = [shuffle() for _ in range(20)]
    assert len({tuple(np.ravel(result)) for result in results}) == 20
    assert np.array_equal(shuffle(seed=results[0].seed), results[0])


def test_a_deck_does_not_depend_on_how_many_are_asked_for():
    routine = riffle * 7 + cut
    assert (routine.orders(30_000, seed=4)[:10] == routine.orders(10, seed=4)).all()
    assert routine(range(52), seed=4) == routine.orders(1, seed=4)[0].tolist()


@pytest.mark.parametrize("text", ["riffle * 3 + cut", "3×Riffle+CUT", "ｒｉｆｆｌｅ＊３ ＋ cut"])
def test_a_routine_can_be_typed(text):
    assert shuffles.model(text) == riffle + riffle + riffle + cut
    assert shuffles.model(repr(cut * 0)) == cut * 0


def test_workers_do_not_change_the_orders():
    with joblib.parallel_config(n_jobs=1):
        alone = (riffle * 7).orders(60_000, seed=1)
    assert (alone == (7 * riffle).orders(60_000, seed=1)).all()
    assert len(np.unique(alone, axis=0)) == 60_000


def test_bayer_and_diaconis_table():
    found = [round(float(shuffles.riffle_distance(52, riffles)), 3) for riffles in range(5, 11)]
    assert found == [0.924, 0.614, 0.334, 0.167, 0.085, 0.043]


def exact_distance(names, cards):
    even = Fraction(1, math.factorial(cards))
    return sum(max(0, chance - even) for chance in law(names, range(cards)).values())


@pytest.mark.parametrize(("cards", "riffles"), list(product(range(1, 6), range(4))))
def test_riffle_distance_by_brute_force(cards, riffles):
    assert shuffles.riffle_distance(cards, riffles) == exact_distance(["riffle"] * riffles, cards)


@pytest.mark.parametrize("riffles", range(4))
def test_rising_sequences_by_brute_force(riffles):
    expected = Counter()
    for order, chance in law(["riffle"] * riffles, range(5)).items():
        passes = 1 + sum(order.index(card) > order.index(card + 1) for card in range(4))
        expected[passes] += chance
    found = shuffles.rising_sequences(5, riffles)
    assert {rising: Fraction(ways, found.total) for rising, ways in found.items()} == expected


def test_clues_and_positions_of_known_orders():
    orders = np.array([[0, 1, 2, 3], [3, 2, 1, 0], [1, 2, 3, 0]])
    assert shuffles.clues(orders).to_numpy().tolist() == [[1, 3, 2, 0], [4, 0, 2, 8], [2, 2, 1, 6]]
    assert shuffles.positions(orders)[0].tolist() == [1, 0, 0, 2]
    every = shuffles.clues(np.array(list(permutations(range(6)))))["rising sequences"]
    assert np.bincount(every)[1:].tolist() == shuffles.rising_counts(6)


def test_the_bound_covers_the_exact_distance_of_riffles():
    exact = float(shuffles.riffle_distance(8, 3))
    with joblib.parallel_config(n_jobs=1):
        found = [shuffles.distance_bound(riffle, 3, 8, 4_000, s).iloc[0] for s in range(0, 200, 2)]
    assert sum(row.low <= exact <= row.high for row in found) >= 90
    assert max(row.high - row.low for row in found) < 0.07


@pytest.mark.slow
@pytest.mark.parametrize("name", shuffles.NAMES)
def test_the_bound_is_a_lower_bound(name):
    assert shuffles.distance_bound(name, 2, cards=5).distance[0] <= exact_distance([name] * 2, 5)


def test_a_fair_shuffle_is_seldom_given_any_distance():
    assert shuffles.distance_bound(fair, 3)["distance"][0] == 0
    found = pd.concat(shuffles.distance_bound(fair, 1, 2, 1_000, seed) for seed in range(0, 400, 2))
    assert (found["distance"] > 0).sum() <= binom.isf(0.001, 200, 0.025)
    assert (found["high"] > 0.058).mean() > 0.9  # two sets of 500 coins differ by ±0.062


def test_the_gap_has_newcombes_interval():
    """Two cards stay in order after no shuffle, and half the time after a fair one."""
    row = shuffles.distance_bound(cut, times=0, cards=2, decks=2_000).iloc[0]
    always = binomtest(1_000, 1_000).proportion_ci()
    half = binomtest(round(1_000 * (1 - row.gap)), 1_000)
    below, above = (abs(end - half.statistic) for end in half.proportion_ci())
    assert row.distance == row.low == pytest.approx(row.gap - math.hypot(1 - always.low, above))
    assert row.high == pytest.approx(row.gap + below)
    assert row.low < 0.5 < row.high


def test_a_bound_does_not_depend_on_the_other_rows():
    together = shuffles.distance_bound(riffle, [9, 7], decks=2_000)
    assert together.iloc[1].equals(shuffles.distance_bound(riffle, 7, decks=2_000).iloc[0])
    assert together.attrs.items() >= {"trials": 2_000, "unit": "decks", "seed": 1}.items()


def swapper(partner):
    generator = random.Random(1)

    def shuffle(cards):
        for place in range(len(cards)):
            other = partner(generator, place, len(cards))
            cards[place], cards[other] = cards[other], cards[place]

    return shuffle


@pytest.mark.parametrize("cards", [3, 52])
def test_check_flags_swapping_with_any_position(cards):
    biased = swapper(lambda generator, place, n: generator.randrange(n))
    honest = swapper(lambda generator, place, n: generator.randrange(place, n))
    assert "positions" in shuffles.check(biased, cards, trials=10_000).failed
    assert shuffles.check(honest, cards, trials=10_000).passed


def test_check_flags_order_that_positions_hide():
    generator = random.Random(1)
    turned = shuffles.check(lambda cards: np.roll(cards, generator.randrange(52)), trials=2_000)
    assert turned.failed == ["top cards", "rising sequences", "neighbours"]
    assert not shuffles.check(riffle * 10).passed
    assert not shuffles.check(lambda cards: None, trials=2_000).passed


@pytest.mark.parametrize("clue", ["rising sequences", "neighbours"])
def test_a_clue_is_scored_against_its_mean_and_variance_over_every_order(clue):
    every = shuffles.clues(list(permutations(range(6))))[clue]
    sample = shuffles.clues((riffle * 6).orders(2_000, 6, seed=1))[clue]
    z = (sample.mean() - every.mean()) / math.sqrt(every.var(ddof=0) / 2_000)
    assert shuffles.check(riffle * 6, 6, 2_000).p_values[clue] == pytest.approx(2 * norm.sf(abs(z)))


def test_a_readers_shuffle_is_called_in_order_on_this_thread():
    threads, generator = set(), random.Random(1)

    def shuffle(cards):
        threads.add(threading.get_ident())
        generator.shuffle(cards)

    first = shuffles.check(shuffle, cards=5, trials=2_000)
    assert threads == {threading.get_ident()}
    assert first == shuffles.check(random.Random(1).shuffle, cards=5, trials=2_000)


@pytest.mark.slow
@pytest.mark.parametrize("cards", [2, 3, 20])
def test_false_alarms_come_at_the_stated_rate(cards):
    with joblib.parallel_config(n_jobs=1):
        checks = [shuffles.check(fair, cards, 2_000, 0.1, seed) for seed in range(300)]
    least, most = binom.interval(0.999, 300, 0.1)
    assert binom.ppf(0.001, 300, 0.1 / 4) <= sum(not check.passed for check in checks) <= most
    assert all(check.passed == (min(check.p_values.values()) >= 0.1 / 4) for check in checks)
    for test in checks[0].p_values:
        assert least <= sum(check.p_values[test] < 0.1 for check in checks) <= most


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: shuffles.model("wash"), "'riffle'.*not 'wash'"),
        (lambda: riffle * -1, "times.*not -1"),
        (lambda: riffle * 10_000 + cut, "steps"),
        (lambda: pull([[0, 1], [0, 1]]), "NumPy array"),
        (lambda: pull({1, 2, 3}), "one flat deck"),
        (lambda: fair("As Kd", seed=-1), "seed.*not -1"),
        (lambda: shuffles.model("riffle * 3 +"), "shuffle must be one of"),
        (lambda: shuffles.clues([[1, 2, 3]]), "numbered from 0"),
        (lambda: shuffles.positions([0, 1, 2]), "a row for each deck"),
        (lambda: pull(52), "not 52"),
        (lambda: overhand(["one"]), "cards.*not 1"),
        (lambda: fair.orders(10**9), "decks"),
        (lambda: shuffles.riffle_distance(0), "cards.*not 0"),
        (lambda: shuffles.riffle_distance(52, 2.5), "riffles.*not 2.5"),
        (lambda: shuffles.check(lambda cards: cards[1:]), "each card once"),
        (lambda: shuffles.check(lambda cards: [0] * 52), "each card once"),
        (lambda: shuffles.distance_bound(fair, decks=10**6), "decks.*from 100 to 192,307"),
        (lambda: shuffles.check(len), "each card once"),
        (lambda: shuffles.check(fair, trials=10), "trials"),
        (lambda: shuffles.check(fair, alpha=5), "alpha.*not 5"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
