from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import treys
from hypothesis import given
from hypothesis import strategies as st

from cardlab import Showdown, bao, deck, hand, niuniu, suoha, zhajinhua

game = suoha.game()


def test_counts():
    assert game.counts()["count"].tolist() == [18360, 53760, 15120, 6720, 3060, 72, 1008, 168, 12]
    low = suoha.game(ace_low=True).counts()["count"]
    assert low[["straight flush", "flush", "straight", "high card"]].tolist() == [
        16,
        68,
        4080,
        17340,
    ]
    assert [len(suoha.game(lowest=rank).deck) for rank in (7, 6)] == [32, 36]


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        ("9d Td Jd Qd Kd", "8s 9s Ts Js Qs"),  # straight flush: top card
        ("8c 9c Tc Jc Qc", "8d 9d Td Jd Qd"),  # then suit
        ("9s 9h 9c 9d Td", "8s 8h 8c 8d As"),  # four: their rank
        ("9h 9c 9d Td Tc", "8s 8h 8c As Ah"),  # full house: the three
        ("8s 8h 8c 9s 9h", "Ad Kd Qd Jd 9d"),  # a full house beats a flush
        ("8h 9h Th Jh Kh", "Ac Kc Qc Jc 9c"),  # flush: suit first
        ("9d Tc Jd Qd Kd", "8s 9s Ts Jh Qs"),  # straight: top card
        ("8d 9d Td Jd Qs", "8s 9s Ts Js Qh"),  # then its suit
        ("9h 9c 9d Td Jd", "8s 8h 8c As Ks"),  # three: their rank
        ("Kc Kd 8c 8d 9d", "Qs Qh Js Jh As"),  # two pair: the high pair
        ("Kc Kd 9c 9d Td", "Ks Kh 8s 8h As"),  # the low pair
        ("Ks Kd 9c 9d 8d", "Kh Kc 9s 9h As"),  # the best suit in the high pair
        ("9c 9d 8d Td Jd", "8s 8h As Ks Qs"),  # pair: its rank
        ("Ks Kd 8h 9h Th", "Kh Kc Ad Qd Jd"),  # its best suit, and no kickers
        ("Ad 8c 9d Td Jd", "Ks Qs Js Th 8s"),  # high card: the top card
        ("Ah 8c 9d Td Jd", "Ac Ks Qs Js 9s"),  # then its suit
    ],
)
def test_tie_breaks(winner, loser):
    assert game.winners(loser, winner) == [1]


def test_flushes_of_one_suit_go_by_ranks():
    assert suoha.game(lowest=5).winners("As 5s 6s 7s 9s", "Ks Qs Js Ts 8s") == [0]


def test_house_rules():
    kickers, split = suoha.game(tiebreak="kickers"), suoha.game(tiebreak="split")
    assert kickers.winners("Ks Kd 8h 9h Th", "Kh Kc Ad Qd Jd") == [1]
    assert kickers.winners("8h 9h Th Jh Kh", "Ac Kc Qc Jc 9c") == [1]
    level = "Ks Kd 8h 9h Th", "Kh Kc 8s 9s Ts"
    assert (kickers.winners(*level), split.winners(*level)) == ([0], [0, 1])
    house = suoha.game(flush_beats_full_house=True)
    assert house.winners("8s 8h 8c 9s 9h", "Ad Kd Qd Jd 9d") == [1]
    assert house.classify("8s 8h 8c 9s 9h") == "full house"
    low = suoha.game(ace_low=True)
    assert game.classify("As 8s 9s Ts Js") == "flush"
    assert low.classify("As 8s 9s Ts Js") == "straight flush"
    assert low.winners("As 8s 9s Ts Js", "8d 9d Td Jd Qd") == [1]
    assert low.winners("As 8h 9s Ts Jd", "Ad 8d 9d Td Jc") == [1]  # the jack is the top card


@pytest.mark.slow
def test_no_two_hands_of_one_deal_tie():
    by_strength = defaultdict(list)
    for cards in combinations(game.deck, 5):
        by_strength[game.table.score(cards)].append(sum(1 << game.deck.index(c) for c in cards))
    for masks in map(np.array, by_strength.values()):
        assert all((masks & mask).all() for mask in masks)


@given(st.permutations(deck(8)).flatmap(lambda cards: st.permutations(cards[:5])))
def test_the_order_of_cards_never_matters(cards):
    assert (
        game.rank(cards)
        == game.rank(sorted(cards))
        == game.ranking.rank(tuple(sorted(cards))[::-1])
    )


@pytest.mark.slow
def test_ordinary_poker_orders_every_hand_as_treys_does():
    poker = suoha.game(lowest=2, tiebreak="split", ace_low=True)
    cards = [treys.Card.new(hand(card).ascii) for card in poker.deck[::-1]]
    evaluate = treys.Evaluator()._five
    theirs = np.array([evaluate(five) for five in combinations(cards, 5)])
    assert np.array_equal(7462 - theirs[::-1], poker.table.scores >> 2)
    assert poker.odds("As Kd", against=["Qh"]).exact


def test_exact_odds():
    assert game.odds("As Ah Kd 9c 8d").win == Fraction(24_281, 33_649)
    assert game.odds("As Ah Kd 9c 8d", players=3).win == Fraction(150_358_614, 288_304_632)


def test_two_players_are_exact_at_every_street():
    mine, theirs = hand("As Kd 9c 9d Jh"), hand("Qh Qs 8c Td")
    for street in range(2, 6):
        a, b = mine[:street], theirs[: street - 1]
        assert game.odds(a, against=[b]).win == game.odds(b, against=[a]).lose
        assert game.odds(a, against=[b]).exact


def test_win_rates_match_the_reference():
    rates = game.win_rates(4, deals=10**7)
    reference = [0.002, 0.137, 0.523, 0.773, 0.927, 0.969, 0.969, 0.996, 1.0]  # itself sampled
    assert (abs(rates["rate"] - reference) < 0.001 + rates["high"] - rates["low"]).all()


def best_with_a_joker(four):
    """The category of four cards from 10 up and a joker, worked out from the rules as worded."""
    groups = sorted(Counter(card.rank for card in four).values(), reverse=True)
    if groups[0] == 1:
        return "straight flush" if len({card.suit for card in four}) == 1 else "straight"
    return {(2, 1): "three of a kind", (2, 2): "full house"}.get(
        tuple(groups[:2]), "four of a kind"
    )


@pytest.mark.parametrize("tiebreak", suoha.HOUSE_RULES["tiebreak"])
def test_the_ranking_takes_what_wild_cards_make(tiebreak):
    usual = suoha.game(lowest=10, tiebreak=tiebreak)
    rank = usual.rank if tiebreak == "suit" else usual.ranking.rank
    wild = Showdown(deck(10, jokers=1), 5, rank, usual.categories, wild="joker")
    expected = Counter(map(best_with_a_joker, combinations(deck(10), 4)))
    assert Counter(wild.counts("joker")["count"].to_dict()) == expected
    assert wild.winners("Ks Kh Kc Kd joker", "As Ah Ac Ad Ts") == [1]


def test_the_fifth_of_a_kind_is_a_kicker_and_a_suited_pair_is_no_flush():
    rank = suoha.game(tiebreak="kickers").ranking.rank
    fifths = ["Ks Kh Kc Kd Qs", "Ks Ks Kh Kc Kd", "As Ks Kh Kc Kd"]
    under, five, over = (rank(hand(cards, decks=2)) for cards in fifths)
    assert under < five < over
    assert game.categories[rank(hand("As As Ks 9s 8s", decks=2))[0]] == "pair"


@pytest.mark.parametrize(
    ("module", "known"),
    [(suoha, "'lowest'"), (zhajinhua, "'a23'"), (niuniu, "'specials'"), (bao, "no house rules")],
)
def test_an_unknown_house_rule_is_named_with_the_known_ones(module, known):
    with pytest.raises(ValueError, match=f"{known}.* 'joker'"):
        module.game(joker=1)


def test_the_lowest_straight_is_led_by_its_top_card_and_the_deck_ends_at_ten():
    assert suoha.game(ace_low=True).winners("Ad Js Td 9d 8d", "As Jh Ts 9s 8s") == [0]
    with pytest.raises(ValueError, match=r"lowest .* 2 to 10"):
        suoha.game(lowest=11)
