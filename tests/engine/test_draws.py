from collections import Counter

import numpy as np
import pytest
from scipy.stats import chi2, chisquare

from cardlab._engine.draws import below, branch, fair_word, fill_words, next_word, seeded
from cardlab._engine.runs import run
from cardlab.showdown.dealer import draw


def test_the_generator_gives_its_published_outputs():
    # xoshiro256starstar.c by Blackman and Vigna, from the state 1, 2, 3, 4
    state = np.array([1, 2, 3, 4], np.uint64)
    assert [next_word(state) for _ in range(10)] == [
        11520, 0, 1509978240, 1215971899390074240, 1216172134540287360, 607988272756665600,
        16172922978634559625, 8476171486693032832, 10595114339597558777, 2904607092377533576,
    ]  # fmt: skip


def test_draws_are_rejected_rather_than_biased():
    # Without rejection, multiples of 3 would take half of these draws.
    outcomes, state = 3 * 2**62, seeded(1)
    draws = [fair_word(state, np.uint64(outcomes)) * outcomes >> 64 for _ in range(30_000)]
    assert chisquare(np.bincount([d % 3 for d in draws])).pvalue > 0.001


@pytest.mark.parametrize("n", [2, 6, 52, 416])
def test_below_is_uniform(n):
    state = seeded(2)
    found = np.bincount([below(state, n) for _ in range(50_000)])
    assert len(found) == n
    assert chisquare(found).pvalue > 0.001


def test_every_card_is_as_likely_in_every_position():
    cards = draw(seeded(3), 52, np.zeros(0, np.uint8), 52, 200_000)
    assert (np.sort(cards, axis=0) == np.arange(52)[:, None]).all()
    found = np.array([np.bincount(row) for row in cards])
    # Rows and columns have fixed sums, which leaves 51 x 51 degrees of freedom and this scale.
    assert 0.001 < chi2.sf(chisquare(found.ravel()).statistic * 51 / 52, 51**2) < 0.999


def test_every_order_is_as_likely_around_known_cards():
    cards = draw(seeded(4), 7, np.array([5, 2], np.uint8), 5, 120_000)
    orders = Counter(map(tuple, cards.T.tolist()))
    assert {order[:2] for order in orders} == {(5, 2)}
    assert len(orders) == 120
    assert chisquare(list(orders.values())).pvalue > 0.001


def test_draws_from_one_word_are_independent():
    first = draw(seeded(5), 52, np.zeros(0, np.uint8), 1, 1_600_000)[0].reshape(-1, 8).astype(int)
    for a, b in [(0, 1), (6, 7), (0, 7)]:
        assert chisquare(np.bincount(first[:, a] * 52 + first[:, b])).pvalue > 0.001


def test_numbered_trials_do_not_depend_on_their_chunks():
    def first_words(key, numbers):
        state, words = key.copy(), []
        for number in numbers:
            branch(key, number, state)
            words.append(int(next_word(state)))
        return words

    how = {"trials": 4000, "seed": 3, "label": "trials", "numbered": True}
    words = run(first_words, chunk=4000, **how)
    assert run(first_words, chunk=77, **how) == words
    tops = np.array(words, np.uint64) >> np.uint64(61)
    neighbours = (tops[::2] * 8 + tops[1::2]).astype(int)
    assert chisquare(np.bincount(neighbours, minlength=64)).pvalue > 0.001


def test_an_array_of_words_continues_the_same_stream():
    one, other, words = seeded(5), seeded(5), np.empty(9, np.uint64)
    fill_words(one, words)
    assert [*words, next_word(one)] == [next_word(other) for _ in range(10)]


def test_a_shoe_is_dealt_without_bias():
    # 65,536 is not a multiple of 417: without rejection, 67 positions would be 0.6% likelier.
    state, none = seeded(6), np.zeros(0, np.uint16)
    found = sum(np.bincount(draw(state, 417, none, 1, 10**6)[0]) for _ in range(20))
    assert chisquare(found).pvalue > 0.001
    cards = draw(state, 448, np.array([300, 7], np.uint16), 446, 50)
    assert (np.sort(cards, axis=0) == np.arange(448)[:, None]).all()
