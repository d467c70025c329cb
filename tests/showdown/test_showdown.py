import math
from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardlab import Estimate, Knockout, Showdown, deck, hand, niuniu, suoha, zhajinhua
from cardlab.showdown.odds import estimated, family_sums

game = zhajinhua.game()
many_ties = Showdown(deck(11), 2, lambda h: (h[0].rank % 2,), ["even", "odd"])
circular = Showdown(
    deck(11), 2, lambda h: (h[0].rank == h[1].rank, h[0].rank, h[1].rank), ["high", "pair"],
    knockout=Knockout(by=lambda r: r[:2] == (0, 12), of=lambda r: r[0] and r[1] > 12),
)  # fmt: skip


def brute_force(game, hands, stock):
    """Deals by the first seat's share of the pot, from listing them all."""
    for seat, held in enumerate(hands):
        if need := game.hand_size - len(held):
            shares = Counter()
            for drawn in combinations(stock, need):
                filled = [*hands[:seat], (*held, *drawn), *hands[seat + 1 :]]
                shares += brute_force(game, filled, [c for c in stock if c not in drawn])
            return shares
    won = game.winners(*hands)
    return Counter([Fraction(0 in won, len(won))])


@st.composite
def positions(draw):
    low_cards = [card for card in deck() if card.rank in (2, 3, 5)]
    chosen, cards = draw(st.sampled_from([
        (many_ties, deck(11)), (circular, deck(11)), (game, deck(11)), (suoha.game(), deck(8)),
        (zhajinhua.game(two_three_five=True), low_cards), (suoha.game(tiebreak="split"), deck(9)),
    ]))  # fmt: skip
    cards = draw(st.permutations(cards))
    players = draw(st.integers(2, 4))
    hidden = Counter(draw(st.lists(st.integers(0, players - 1), max_size=5)))
    hands = [
        tuple(cards.pop() for _ in range(chosen.hand_size - hidden[s])) for s in range(players)
    ]
    stock = cards[:7]
    seen = set(chosen.deck).difference(stock, *hands)
    return chosen, hands, stock, sorted(seen)


@settings(max_examples=150)
@given(positions())
def test_odds_agree_with_brute_force(position):
    chosen, hands, stock, seen = position
    shares = brute_force(chosen, hands, stock)
    truth = [Fraction(shares[1], shares.total()), Fraction(shares[0], shares.total())]
    truth.append(sum(share * n for share, n in shares.items()) / shares.total())
    odds = chosen.odds(hands[0], against=hands[1:], seen=seen)
    assert [odds.win, odds.lose, odds.share] == truth
    sampled = chosen.odds(hands[0], against=hands[1:], seen=seen, deals=40_000, sample=True)
    for found, true in zip([sampled.win, sampled.lose, sampled.share], truth, strict=True):
        assert abs(found.value - true) <= 4.5 * math.sqrt(true * (1 - true) / 40_000)


def test_exact_when_quick_and_sampled_otherwise():
    assert game.odds("As Ah Kd", players=3, seen="2c").exact
    assert game.odds("As Kd", against=["Qh"]) == game.odds("As Kd", against="Qh")
    sampled = game.odds("As Ah Kd", players=6, deals=1000, seed=5)
    assert isinstance(sampled.share, Estimate)
    assert (sampled.win.trials, sampled.win.seed) == (1000, 5)
    assert game.odds("").share == Fraction(1, 2)


def test_a_hopeless_hand_has_an_honest_interval():
    odds = game.odds("5s 3h 2d", players=17, deals=1000)
    assert (odds.win.value, odds.win.low) == (0, 0)
    assert odds.win.high == odds.share.high == pytest.approx(1 - 0.025 ** (1 / 1000))


def test_intervals_of_odds_cover_the_exact_answer():
    truth = many_ties.odds("Ks Qh", players=3)
    runs = [many_ties.odds("Ks Qh", 3, deals=2000, seed=s, sample=True) for s in range(400)]
    assert 368 <= sum(odds.share.covers(truth.share) for odds in runs) <= 394
    assert 368 <= sum(odds.tie.covers(truth.tie) for odds in runs) <= 394


@pytest.mark.parametrize("chosen", [many_ties, circular])
def test_intervals_of_win_rates_cover_the_exact_answer(chosen):
    shares = {name: [] for name in chosen.categories}
    for cards in combinations(chosen.deck, 2):
        shares[chosen.classify(cards)].append(chosen.odds(cards, players=3).share)
    truth = [float(sum(found) / len(found)) for found in shares.values()]
    runs = [chosen.win_rates(3, deals=3000, seed=seed) for seed in range(400)]
    covered = sum((rates["low"] <= truth) & (truth <= rates["high"]) for rates in runs)
    assert covered.between(368, 394).all(), covered


def test_a_table_size_has_one_answer_whatever_else_is_asked():
    alone, among = game.win_rates(6, deals=5000), game.win_rates([9, 6], deals=5000)
    assert alone["rate"].tolist() == among.query("players == 6")["rate"].tolist()
    assert not alone.equals(game.win_rates(6, deals=5000, seed=2))


def test_a_category_never_dealt_has_no_rate():
    row = game.win_rates(2, deals=1).iloc[-1]
    assert math.isnan(row["rate"])
    assert (row["low"], row["high"]) == (0, 1)
    assert f"{Estimate(*row[['rate', 'low', 'high']], 1, 1):.0%}" == "unknown (0% to 100%)"


def test_counts_from_a_partial_hand():
    stock = [card for card in deck() if card not in hand("As Ks Qs")]
    found = Counter(game.classify(["As Ks", card]) for card in stock)
    assert game.counts("As Ks", seen="Qs").query("count > 0")["count"].to_dict() == found


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: game.classify("As Ah"), "3 cards, but 'A♠ A♥' has 2"),
        (lambda: game.odds("As Ah Kd Qc"), "has 4"),
        (lambda: game.winners("As Ah Kd", "黑桃A 2c 3c"), "A♠ appears twice"),
        (lambda: game.odds("As Ah Kd", seen="K♦"), "K♦ appears twice"),
        (lambda: game.odds("As Ah Kd", against=["ah"]), "A♥ appears twice"),
        (lambda: game.odds("As Ah Kd", players=18), "players .* 2 to 17, not 18"),
        (lambda: game.odds("As Ah Kd", players=17, seen="2c 3c"), "17 players need 48"),
        (lambda: game.odds("As", players=2, against=["Ks", "Qs"]), "3 hands are given"),
        (lambda: game.win_rates(range(2, 10**12)), "not 18"),
        (lambda: game.win_rates([]), "players is empty"),
        (lambda: game.win_rates(2, deals=0), "deals"),
        (lambda: game.win_rates(2, deals=10**13), "deals"),
        (lambda: game.win_rates(2, seed=-1), "seed"),
        (lambda: suoha.game().odds("As 7h"), "7♥ is not in this game's deck"),
        (lambda: Showdown(deck(), 6, None, ["a"]), "20,358,520 hands.*5,000,000"),
        (lambda: Showdown(deck(), 0, None, ["a"]), "hand_size"),
        (lambda: Showdown(deck(), 1, None, ["a", "a"]), "categories"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    "bad", [None, 3, (), ("pair",), (1,), (-1,), (0.5,), (0, None), (0, math.nan), (0, {1}), [0, 1]]
)
def test_an_unusable_rank_is_reported_with_its_hand(bad):
    with pytest.raises(ValueError, match="K♥ Q♦"):
        Showdown(deck(12), 2, lambda h: bad if h == hand("Kh Qd") else (0, 1), ["any"])


def test_a_rank_that_raises_is_reported_with_its_hand():
    with pytest.raises(ValueError, match="the hand K♠: ZeroDivisionError"):
        Showdown(deck(), 1, lambda h: (0, 1 / (h[0].rank - 13)), ["any"])


def test_a_rank_may_hold_lists():
    listed = Showdown(deck(12), 2, lambda h: (0, sorted(c.rank for c in h)), ["any"])
    assert listed.winners("As Qs", "Ks Kh") == [1]


def test_more_than_65536_strengths():
    fine = Showdown(
        deck(8), 5, lambda h: (0, sum(1 << 4 * c.rank + c.suit_rank for c in h)), ["any"]
    )
    assert len(fine.table.ranks) == 98_280
    # The highest card wins, so K♠ does when the other hand is all from the 19 cards below it.
    truth = Fraction(math.comb(19, 5), math.comb(23, 5))
    assert fine.odds("Ks 8s 8h 8c 8d").win == truth
    assert fine.odds("Ks 8s 8h 8c 8d", sample=True).win.value == pytest.approx(truth, abs=0.002)
    assert fine.win_rates(4, deals=1000)["rate"].tolist() == [0.25]


def test_niu_niu():
    niu = niuniu.game()
    odd, even = 171_304, 168_096
    assert niu.counts()["count"].tolist() == [
        872_128, odd, even, odd, even, 177_424, even, odd, even, odd, 191_808
    ]  # fmt: skip
    assert niu.classify("As 9h Kd 3c 4c") == "niu 7"
    assert niu.winners("As 9h Td 3c 4c", "2s 8h Jd 5c 2c") == [1]  # the ace is low
    assert niu.winners("Kd Qd Jd Td Ts", "Kc Qs Js Jh Th") == [1]


def test_disputes_are_the_ties_that_suits_break():
    ties = game.odds("").tie
    found = game.disputes(zhajinhua.game(suits_break_ties=True), deals=2 * 10**6)
    assert abs(found.value - ties) < found.high - found.low
    assert game.disputes(game, players=9, deals=1000).value == 0
    with pytest.raises(ValueError, match="same deck"):
        game.disputes(circular)


def test_a_flat_list_of_cards_is_one_opponent():
    queens = hand("Qs Qh 2c")[:2]
    for against in (queens, list(queens), iter(queens), [queens], "Qs Qh"):
        assert game.odds("Js Jh Kd", against=against).win == 0
    assert game.odds("Js Jh Kd", against=["Qs", "Qh"]).win > 0.5


def test_categories_need_an_order():
    with pytest.raises(ValueError, match="in order"):
        Showdown(deck(), 1, lambda h: (0,), {"low", "high"})


def test_samples_add_up_and_give_each_figure():
    families = np.array([[1, 0, 0], [0, 2, 1], [0, 0, 0], [3, 1, 0], [1, 1, 1]])
    whole = estimated(family_sums(families), 11, seed=1)
    assert (
        estimated(family_sums(families[:2]) + family_sums(families[2:]), 11, seed=1).win.high
        == whole.win.high
    )
    assert [whole.lose, whole.win, whole.tie, whole.share] == [5 / 11, 4 / 11, 2 / 11, 5 / 11]
    assert whole.break_even() == pytest.approx(5 / 6)
    assert whole.break_even(0) == 0
