"""Ranges in real games. test_decks.py checks them against brute force on many small decks."""

import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from cardlab import Showdown, deck, hand, suoha, zhajinhua

game = zhajinhua.game()
strong, threes = game.range(at_least="pair"), game.range(at_least="three of a kind")


def test_a_range_shows_its_share():
    assert strong.share == Fraction(52 + 48 + 1096 + 720 + 3744, 22_100)
    assert repr(strong) == "at least pair: 25.61% of all hands"
    queens = sum(game.rank(cards) >= game.rank("Qs 3h 2d") for cards in combinations(deck(), 3))
    assert game.range(at_least="Qs 3h 2d").share == Fraction(queens, 22_100)
    assert game.range(lambda held: 0.1).share == Fraction(1, 10)
    assert game.range(lambda held: np.bool_(held[0].rank == 2)).share == Fraction(4, 22_100)


@pytest.mark.parametrize("typed", ["PAIR", " Pair 对子", "对子", "ｐａｉｒ", "2s 2h 3d"])
def test_a_category_is_read_as_people_type_it(typed):
    assert game.range(at_least=typed).share == strong.share


def test_a_name_is_not_taken_for_part_of_another():
    assert game.range(at_least="straight").share == Fraction(52 + 48 + 1096 + 720, 22_100)
    assert game.range(at_least="flush").share == Fraction(52 + 48 + 1096, 22_100)


def test_one_range_is_exact():
    mine = hand("9s 9h 4d")
    rest = [card for card in deck() if card not in mine]
    rivals = [game.rank(cards) for cards in combinations(rest, 3) if game.rank(cards)[0] >= 10]
    odds = game.odds(mine, against=strong)
    assert odds.win == Fraction(sum(rank < game.rank(mine) for rank in rivals), len(rivals))
    assert odds == game.odds(mine, against=[strong])


def test_ranges_are_conditioned_together_and_not_in_turn():
    # The second opponent holds A♠ or K♠, so the first, with any ace, is less likely to hold A♠.
    one_card = Showdown(deck(13), 1, lambda held: (0, held[0]), ["card"])
    ace = one_card.range(lambda held: held[0].rank == 14)
    spade = one_card.range(lambda held: held[0].suit == "♠")
    together, in_turn = Fraction(2, 5), Fraction(1, 3)
    for against in ([ace, spade], [spade, ace]):
        assert one_card.odds("Ah", against=against).win == together
        sampled = one_card.odds("Ah", against=against, sample=True, deals=10**5).win
        assert abs(sampled - together) < 0.01 < abs(sampled - in_turn)


def test_a_whole_hand_against_two_ranges_is_exact_and_more_are_sampled():
    stud = suoha.game()
    assert stud.odds("As Ah Kd 9c 8d", against=[stud.range(at_least="two pair")] * 2).exact
    exact = game.odds("Ks Kh 4d", against=[strong, strong])
    assert exact.exact
    # A random opponent changes what is left of no range, so it cannot help the hand.
    more = game.odds("Ks Kh 4d", players=5, against=[strong, strong], deals=10**5)
    assert more.win.high < exact.win
    assert more.win.run == "100,000 deals, seed 1"


def test_intervals_cover_the_exact_answer():
    small = zhajinhua.game(two_three_five=True)
    flush = small.range(at_least="flush")
    asked = {"against": [flush, flush], "seen": [card for card in deck() if card.rank < 10]}
    truth = small.odds("Ts Js Qs", **asked).share
    runs = (small.odds("Ts Js Qs", **asked, sample=True, deals=1000, seed=s) for s in range(200))
    assert 181 <= sum(odds.share.covers(truth) for odds in runs) <= 199


def test_narrow_ranges_at_a_full_table():
    # Nine of the twelve other ranks are held, all equally likely. Kings win if aces are not.
    odds = game.odds("Ks Kh Kd", against=[threes] * 9, deals=20_000)
    assert abs(odds.win - Fraction(3, 12)) < odds.win.high - odds.win.low < 0.06
    # Dealing again until all 16 fit would never end.
    assert game.odds("As Ah Ad", against=[strong] * 16, deals=200).win == 1


def test_break_even():
    odds = game.odds("Ks Kh 4d", against=[strong])
    price = odds.break_even(pot=10)
    assert odds.share * (10 + price) == price
    sampled = game.odds("Ks Kh 4d", against=[strong], sample=True, deals=10**5).break_even(10)
    assert sampled.low < sampled.value < sampled.high < sampled.low + 0.5
    assert abs(sampled - price) < 0.3
    assert game.odds("As Ah Ad").break_even(10) == math.inf


aces = game.range(lambda held: held[2].rank == 14)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: game.odds("As Ah 2d", against=[aces]), "no hand is left"),
        (lambda: game.odds("2s 3h 4d", against=[aces, aces]), "2 × .* they always need the same"),
        (lambda: game.odds("Ks Kh Kd", against=[threes] * 13), "13 × .* cannot be dealt together"),
        (lambda: game.odds("Ks Kh Kd", 2, against=[strong] * 2), "3 hands are given"),
        (lambda: suoha.game().odds("As", against=[strong]), "the same deck"),
        (lambda: game.range(at_least="pear"), "not a category .*pair"),
        (lambda: game.range(at_least="As Kd"), "a hand has 3 cards"),
        (lambda: game.range("pair"), "at_least="),
        (lambda: game.range(), "at_least="),
        (lambda: game.range(lambda held: False), "no hand in it"),
        (lambda: game.range(lambda held: None), "on the hand 2♥ 2♣ 2♦.*True or False"),
        (lambda: game.range(lambda held: -1), "a number from 0 to"),
        (lambda: game.range(lambda held: math.nan), "nan"),
        (lambda: game.odds("As").break_even(-1), "pot"),
    ],
)
def test_bad_ranges_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
