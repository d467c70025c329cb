"""Simulation against the exact odds, and the casino's shoe."""

import random
import threading
from contextlib import suppress
from functools import cache
from itertools import permutations
from math import inf

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, chisquare, t

from cardlab import baccarat
from cardlab._engine.draws import mix, seeded
from cardlab.frames import estimates
from cardlab.games.baccarat.rounds import PLACE, finished
from cardlab.games.baccarat.shoes import play_shoe, procedure

rules = cache(baccarat.rules)


def covered(played, exact, column, low, high):
    truth = exact[column].astype(float)
    return (played[low] <= truth) & (truth <= played[high])


@pytest.mark.parametrize(("shoes", "cut"), [(20_000, 14), (1_600_000, None)])
def test_simulation_finds_the_exact_odds(shoes, cut):
    house = rules("roadside", naturals=False, ties_push=False)
    house = house.with_bet("Nines", lambda r: r.player.pair and r.player.ranks[0] == 9, pays=100)
    played, exact = baccarat.simulate(house, shoes, cut), house.bets()
    error = exact.sd / played.attrs["rounds"] ** 0.5
    assert ((played.edge - exact.edge.astype(float)).abs() < 4 * error).all()
    assert ((played.high - played.low) / error).between(3, 5.5).all()
    assert played.win.tolist() == pytest.approx(exact.win.astype(float).tolist(), abs=0.0015)


@pytest.mark.parametrize(("shoes", "cut"), [(8, 14), (20, None)])
@pytest.mark.slow
def test_intervals_cover_even_when_a_bet_never_wins(shoes, cut):
    house = rules("roadside")
    with joblib.parallel_config(n_jobs=1):
        runs = [baccarat.simulate(house, shoes, cut, seed) for seed in range(100)]
    assert sum(played.win["tiepair"] == 0 for played in runs) > 40
    for columns in [("edge", "low", "high"), ("win", "win_low", "win_high")]:
        exact = house.bets()
        assert (sum(covered(played, exact, *columns) for played in runs) >= 90).all()


@pytest.mark.slow
def test_a_seed_gives_one_answer_on_any_workers():
    def both(seed):
        nights = baccarat.house_ahead(rules(), 3, 10, nights=500, seed=seed)
        return baccarat.simulate(rules(), 300, seed=seed).edge.tolist(), nights.ahead.tolist()

    with joblib.parallel_config(n_jobs=1):
        alone = both(1)
    with joblib.parallel_config(backend="loky", n_jobs=2):
        assert both(1) == alone
    assert both(1) == alone != both(2)


def test_the_shuffle_is_uniform():
    state, orders, places = seeded(1), dict.fromkeys(permutations(range(4)), 0), np.zeros((14, 14))
    for _ in range(20_000):
        mix(state, few := np.arange(4), 4, 4)
        mix(state, many := np.arange(14), 14, 14)
        orders[tuple(few)] += 1
        places[range(14), many] += 1
    assert chisquare(list(orders.values())).pvalue > 0.001
    assert chisquare(places, axis=1).pvalue.min() > 0.0005


def test_the_log_follows_each_shoe_to_the_cut_card():
    rounds = baccarat.deal(rules(decks=2), shoes=200, cut=20)
    left = rounds[baccarat.RANKS].sum(axis=1).groupby("shoe")
    assert set(left.first()) == {104} and set(left.last()) == set(range(21, 27))
    assert set(left.diff().dropna()) == {-4, -5, -6}
    assert rounds[baccarat.RANKS].min().min() == 0
    assert (rounds.winner.map({"banker": 0.95, "player": -1, "tie": 0}) == rounds.banker).all()
    assert len(baccarat.deal(rules(), shoes=7, cut=None)) == 7
    assert len(baccarat.deal(rules(), shoes=7, cut=415)) == 7


def test_per_shoe_treats_the_shoe_as_the_trial():
    rounds = baccarat.deal(rules(), shoes=400)
    totals, mean = rounds.tie.groupby("shoe").sum(), baccarat.per_shoe(rounds, rounds.tie)
    assert (mean.value, mean.high - mean.value) == pytest.approx(
        (totals.mean(), 1.966 * totals.sem()), 1e-3
    )
    assert baccarat.per_shoe(rounds, -rounds.tie, per=1).covers(rules().bets().edge["tie"])
    assert baccarat.per_shoe(rounds, 0).high == inf


def test_house_ahead_follows_the_binomial():
    tie = float(rules().bets().win["tie"])
    nights = baccarat.house_ahead(rules(), [1, 50], [9, 90], "Tie", nights=40_000)
    exact = binom.cdf(nights["rounds"] // 9 - 1, nights["rounds"], tie)  # level is not ahead
    assert nights.ahead.tolist() == pytest.approx(exact, abs=0.008)
    split = baccarat.house_ahead(rules(), 2, 1, nights=40_000).ahead[0]
    wins = rules().bets().win  # both lose, or they split and Banker pays its commission
    assert split == pytest.approx(float(wins["banker"] * 3 / 4 + wins["player"] / 4), abs=0.008)


@pytest.mark.parametrize(
    ("call", "keywords"),
    [
        (baccarat.simulate, {"shoes": 0}),
        (baccarat.simulate, {"cut": 4}),
        (baccarat.simulate, {"cut": 416}),
        (baccarat.simulate, {"cut": 10, "extra_round": True}),
        (baccarat.simulate, {"cut": 405, "burn": True}),
        (baccarat.simulate, {"burn": "no"}),
        (baccarat.simulate, {"extra_round": "no"}),
        (baccarat.simulate, {"seed": -1}),
        (baccarat.deal, {"shoes": 25_001}),
        (baccarat.house_ahead, {"rounds": 0}),
        (baccarat.house_ahead, {"players": [0]}),
        (baccarat.house_ahead, {"nights": 0.5}),
    ],
)
def test_bad_arguments(call, keywords):
    with pytest.raises(ValueError, match=f"{next(iter(keywords))} must be"):
        call(rules(), **keywords)


def test_a_preset_s_name_serves_as_rules():
    for call in (baccarat.simulate, baccarat.deal, baccarat.house_ahead):
        assert call(" EZ", 3).equals(call(rules("ez"), 3))
    assert baccarat.Table("ez", {}).rules.labels == rules("ez").labels


def test_trials_are_shoes_everywhere():
    played, rounds = baccarat.simulate(rules(), 1), baccarat.deal(rules(), 1)
    assert played.attrs.items() >= rounds.attrs.items()
    assert rounds.attrs == {"trials": 1, "unit": "shoes", "seed": 1, "rounds": len(rounds)}
    assert played.edge["tie"] == pytest.approx(-rounds.tie.mean())
    assert played.win["banker"] == (rounds.winner == "banker").mean()
    assert estimates(played, "edge")["tie"].run == "1 shoes, seed 1"
    assert baccarat.house_ahead(rules(), 1, 1, nights=9).attrs["unit"] == "nights"


def test_a_row_does_not_depend_on_the_other_rows():
    alone = baccarat.house_ahead(rules(), 7, 50, nights=2000)
    among = baccarat.house_ahead(rules(), [2, 7], [9, 50], ["player", "banker"], nights=2000)
    assert among.iloc[-1].equals(alone.iloc[0].rename(3))
    more = rules().with_bet("three", lambda end: end.player.cards == 3, pays=1)
    assert baccarat.house_ahead(more, 7, 50, nights=2000).equals(alone)
    assert baccarat.simulate(more, 200).iloc[:-1].equals(baccarat.simulate(rules(), 200))


def test_a_reader_s_bet_is_called_on_one_thread_and_never_in_a_simulation():
    threads = []

    def three_cards(end):
        threads.append(threading.get_ident())
        return end.player.cards == 3

    with joblib.parallel_config(backend="threading", n_jobs=2):
        house = rules().with_bet("three", three_cards, pays=1)
        calls = len(threads)
        baccarat.simulate(house, 500)
    assert threads == calls * [threading.get_ident()]


@pytest.mark.parametrize(("gain", "edges"), [(-1, (0, 1)), (0, (0, 1)), (2, (-2, 1))])
def test_no_interval_claims_certainty(gain, edges):
    played = baccarat.simulate(rules().with_bet("sure", lambda end: gain), 50, cut=None).loc["sure"]
    unseen = 3.689 / 50  # the 97.5% bound on a chance that never came up
    least, most = edges
    assert played.low == pytest.approx(-gain - unseen * (-gain - least), 1e-3)
    assert played.high == pytest.approx(-gain + unseen * (most + gain), 1e-3)
    assert played.win_high - played.win_low == pytest.approx(unseen, 1e-3)


def test_the_log_s_counts_do_not_overflow():
    first = baccarat.deal(rules(), 1).iloc[:1]
    assert (first["A"] * first["2"] * first["3"] * first["4"]).tolist() == [32**4]
    aces, twos, threes, *_ = rules().shoe()
    assert aces * twos * threes == 32**3


@cache
def dragon_edges():
    rounds = baccarat.deal("ez", shoes=300)
    return rounds, rules("ez").batch_edges(rounds, "dragon7").dragon7


def whole(estimate):
    return estimate.value, estimate.low, estimate.high, estimate.trials, estimate.seed


def test_per_shoe_counts_the_shoes_that_were_not_bet_on():
    rounds, edge = dragon_edges()
    bet = edge < 0
    assert len(rounds[bet].groupby("shoe")) < 250
    right = whole(baccarat.per_shoe(rounds, -edge.clip(upper=0)))
    assert right[0] == pytest.approx(-edge[bet].sum() / 300)
    for some, chips in [(rounds[bet], -edge), (rounds, -edge[bet])]:
        assert whole(baccarat.per_shoe(some, chips)) == pytest.approx(right)
    for_each_bet = whole(baccarat.per_shoe(rounds, -edge * bet, per=bet))
    assert whole(baccarat.per_shoe(rounds[bet], -edge, per=1)) == pytest.approx(for_each_bet)
    assert whole(baccarat.per_shoe(rounds[edge < -50], edge)) == (0, -inf, inf, 300, 1)


def test_per_shoe_of_single_rounds_counts_every_shoe():
    rounds = baccarat.deal(rules(), shoes=200, cut=None)
    is_tie = rounds.winner == "tie"
    ties = baccarat.per_shoe(rounds, is_tie)
    assert ties == baccarat.per_shoe(rounds[is_tie], 1, shoes=200) == is_tie.sum() / 200


def test_per_shoe_of_some_shoes_is_told_how_many():
    rounds, edge = dragon_edges()
    first = rounds.loc[:39]
    assert baccarat.per_shoe(first, edge, shoes=40) == pytest.approx(edge.loc[:39].sum() / 40)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: (r.reset_index(), 1), "from baccarat.deal"),
        (lambda r: (pd.concat([r, baccarat.deal("ez", 2, seed=2)]), 1), "one deal"),
        (lambda r: (r, r.tie.reset_index(drop=True)), "indexed by shoe and round"),
        (lambda r: (r.loc[:39].query("winner == 'tie'"), 1), "shoes=300 for the whole deal"),
        (lambda r: (r[r.tie > 0].loc[:39], 1), "how many shoes"),
        (lambda r: (r[r.tie > 0], 1), "how many shoes"),
        (lambda r: (r.loc[:39], r.tie), "how many shoes"),
        (lambda r: (r[r.index.get_level_values("shoe") % 2 == 0], 1), "how many shoes"),
        (lambda r: (r[r.index.get_level_values("shoe") == 7], r.tie), "how many shoes"),
        (lambda r: (r.iloc[:1000], 1), "how many shoes"),
        (lambda r: (r, r.tie.loc[:4]), "how many shoes"),
        (lambda r: (r, inf), "finite"),
        (lambda r: (r, 1, 0), "adds up to 0"),
    ],
)
def test_per_shoe_refuses_what_it_would_misread(call, message):
    with pytest.raises(ValueError, match=message):
        baccarat.per_shoe(*call(dragon_edges()[0]))


def test_per_shoe_refuses_fewer_shoes_than_it_is_given():
    with pytest.raises(ValueError, match="shoes must be a whole number from 300"):
        baccarat.per_shoe(dragon_edges()[0], 1, shoes=299)


def test_a_ratio_s_interval_is_the_delta_method_s():
    rounds, _ = dragon_edges()
    chips, sizes = rounds.tie.groupby("shoe").sum(), rounds.groupby("shoe").size()
    mean = chips.sum() / sizes.sum()
    reach = t.ppf(0.975, 299) * (chips - mean * sizes).sem() / sizes.mean()
    found = baccarat.per_shoe(rounds, rounds.tie, per=1)
    assert (found.low, found.high) == pytest.approx((mean - reach, mean + reach))


def croupier(cards, cut, burn, extra_round):
    """A shoe as a casino's manual words it, with a real cut card. Gives each round's ranks."""
    shoe, rounds = [*cards[: len(cards) - cut], "cut", *cards[len(cards) - cut :]], []
    if burn:
        turned = shoe.pop(0)
        del shoe[: 1 if turned == 14 else min(turned, 10)]

    def one_round():
        ahead = [card for card in shoe if card != "cut"]
        for size in (4, 5, 6):
            with suppress(ValueError):
                rounds.append(rules(decks=1).play(ahead[:size]))
                for card in ahead[:size]:
                    shoe.remove(card)

    while shoe.index("cut") > 0:
        one_round()
    if extra_round:
        one_round()
    return rounds


@pytest.mark.parametrize("burn", [False, True])
@pytest.mark.parametrize(
    ("cut", "extra_round"), [(5, False), (11, True), (14, True), (40, False), (40, True)]
)
def test_the_shoe_is_dealt_as_a_croupier_deals_it(cut, burn, extra_round):
    how, shuffler = procedure(1, cut, burn, extra_round), random.Random(1)
    for _ in range(60):
        cards = shuffler.sample(4 * list(PLACE), 52)
        places, rounds = np.array([PLACE[rank] for rank in cards], np.uint8), np.zeros(13, np.int32)
        count = play_shoe(rules().drawing, how, places, rounds)
        expected = croupier(cards, cut, burn, extra_round)
        assert list(map(finished, rounds[:count])) == expected
        burnt = burn and 1 + (1 if cards[0] == 14 else min(cards[0], 10))
        assert burnt + sum(end.cards for end in expected) <= how.reach <= 52
        assert count <= how.reach // 4


def test_of_a_burn_only_the_turned_card_is_seen():
    rounds = baccarat.deal(rules(decks=1), shoes=400, cut=20, burn=True)[baccarat.RANKS]
    first, last = rounds.groupby("shoe").first(), rounds.groupby("shoe").last()
    assert set(first.sum(axis=1)) == {51}
    hidden = first.idxmin(axis=1).map(
        dict(zip(baccarat.RANKS, [*range(1, 11), 10, 10, 10], strict=True))
    )
    assert set(last.sum(axis=1) - hidden) == set(range(21, 27))
    assert len(baccarat.deal(rules(), shoes=9, cut=None, burn=True)) == 9
    with pytest.raises(ValueError, match="needs a cut"):
        baccarat.deal(rules(), cut=None, extra_round=True)


@pytest.mark.parametrize(("burn", "figure"), [(True, 0.597), (False, 0.716)])
def test_the_dragon_7_count_earns_its_published_figure_at_a_casino_s_shoe(burn, figure):
    rounds = baccarat.deal("ez", 12_000, cut=14, burn=burn, extra_round=True)
    running = rounds[["4", "5", "6", "7"]].sum(axis=1) - 2 * rounds[["8", "9"]].sum(axis=1)
    bet = rounds[52 * running >= 4 * rounds[baccarat.RANKS].sum(axis=1)]
    earned = baccarat.per_shoe(bet, -rules("ez").batch_edges(bet, "dragon7").dragon7, shoes=12_000)
    assert earned.covers(figure) and earned.high - earned.low < 0.05
