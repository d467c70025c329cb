from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations

import pytest

from cardlab import deck, zhajinhua

game = zhajinhua.game()


def test_counts():
    counts = game.counts()
    high_cards = [120, 300, 540, 840, 1200, 1620, 2100, 2640, 3240, 3840]
    assert counts["count"].tolist() == [*high_cards, 3744, 720, 1096, 48, 52]
    assert counts["probability"]["flush"] == Fraction(1096, 22100)
    assert len(game.strengths()) == 741


def test_every_hand_against_the_rules_as_worded():
    runs = [[2, 3, 14]] + [[low, low + 1, low + 2] for low in range(2, 13)]

    def worded(cards):
        ranks, flush = sorted(c.rank for c in cards), len({c.suit for c in cards}) == 1
        (most, times), *_ = Counter(ranks).most_common()
        if times == 3:
            return 5, most
        if ranks in runs:
            return 4 if flush else 2, runs.index(ranks)
        if times == 2:
            return 1, most, sum(ranks)
        return 3 if flush else 0, *ranks[::-1]

    pairs = {(worded(cards), game.strength(cards)) for cards in combinations(deck(), 3)}
    assert [strength for _, strength in sorted(pairs)] == list(range(741))


def test_faults_of_other_evaluators():
    assert {game.classify(order) for order in permutations(["5s", "2h", "2d"])} == {"pair"}
    assert game.rank("10h Jh Qh") == game.rank("Th Jh Qh")
    assert game.winners("Ks Qs Jh", "Ad Ac Kh") == [0]
    assert game.winners("As Kh 9d", "Ah Kd 9c", "7s 7h 2c") == [2]
    assert game.winners("As Kh 9d", "Ah Kd 9c") == [0, 1]
    tied = game.odds("As Kh 9d", against=["Ah Kd 9c"])
    assert (tied.win, tied.tie, tied.lose, tied.share) == (0, 1, 0, Fraction(1, 2))
    assert game.classify("Ks Ah 2d") == "A high"


def test_exact_odds():
    two, three = game.odds("As Ah Kd"), game.odds("As Ah Kd", players=3)
    assert [chance * 18424 for chance in (two.win, two.tie, two.lose)] == [16792, 3, 1629]
    assert [chance * 279_676_320 for chance in (three.win, three.tie)] == [232_345_940, 82_776]


def test_win_rates_match_the_reference():
    rates = game.win_rates([6, 8, 10], deals=4 * 10**6)
    assert list(rates) == ["players", "category", "rate", "low", "high"]
    assert rates.groupby("players").tail(6)["rate"].tolist() == pytest.approx(
        [.139, .404, .695, .861, .983, .993, .064, .288, .602, .812, .976, .991,
         .030, .208, .521, .767, .969, .989], abs=0.003,
    )  # fmt: skip


@pytest.mark.parametrize(
    ("a23", "results"), [("low", [-1, -1, -1]), ("Second", [1, 1, -1]), ("high", [1, 1, 1])]
)
def test_a23(a23, results):
    house = zhajinhua.game(a23=a23)
    assert [house.compare("As 2h 3d", o) for o in ("2s 3h 4d", "Js Qh Kd", "Qs Kh Ad")] == results


def test_straight_beats_flush():
    house = zhajinhua.game(straight_beats_flush=True)
    assert (game.compare("2s 3h 4d", "Ac Kc 9c"), house.compare("2s 3h 4d", "Ac Kc 9c")) == (-1, 1)
    assert house.counts()["count"].iloc[11:13].to_dict() == {"flush": 1096, "straight": 720}


def test_two_three_five():
    house = zhajinhua.game(two_three_five=True)
    assert house.winners("As Ah Ad", "2s 3h 5d") == [1]
    assert house.winners("As Ah Ad", "2s 3s 5s") == [0]
    assert house.winners("As Ah Ad", "Ks Kh Kd", "2s 3h 5d", "7s 4h 2c") == [3]
    assert house.winners("As Ah Ad", "2s 3h 5d", "2h 3d 5s") == [1, 2]
    assert house.odds("As Ah Ad").lose == Fraction(60, 18424)


def test_suits_break_ties():
    house = zhajinhua.game(suits_break_ties=True)
    assert house.winners("Ah Ks 9s", "Ac Kh 9h", "Ad Kc 9c") == [0]
    assert house.winners("As 7h 7c", "Ad 7s 7d") == [1]
    assert house.winners("As Kh 8d", "Ad Kc 9c") == [1]
    assert house.odds("As Kh 9d", players=3).tie == 0


@pytest.mark.parametrize("rule", [{"a23": "middle"}, {"two_three_five": "no"}, {"joker": 2}])
def test_bad_rules(rule):
    with pytest.raises(ValueError, match=next(iter(rule))):
        zhajinhua.game(**rule)


def test_a_natural_pair_is_worth_less_than_the_same_pair_made_with_a_joker():
    jokers = zhajinhua.game(jokers=2)
    assert jokers.strength("Jc Jd 2d") == jokers.strength("Jc joker 2d")
    natural, made = (jokers.odds(cards, players=4).share for cards in ("Jc Jd 2d", "Jc joker 2d"))
    assert natural.high < 0.5 < made.low
    assert natural.value == pytest.approx(0.484, abs=0.0015)


def test_the_highest_card_or_the_pair_gives_the_suit():
    suits = zhajinhua.game(suits_break_ties=True)
    assert suits.winners("Ks 9d 4d", "Kh 9s 4s") == [0]
    assert suits.winners("Kd 9s 9d", "Ks 9h 9c") == [0]
    both = zhajinhua.game(suits_break_ties=True, two_three_five=True)
    assert both.winners("As Ah Ad", "2s 3h 5d") == [1]
