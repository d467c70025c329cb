"""Bao against brute force, a plain Python table and the published simulation."""

import math
import pickle
import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import combinations_with_replacement, product

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from cardlab import bao, shuffles
from cardlab.display.bao import explorer, with_intervals
from cardlab.estimates import percent
from cardlab.files import DATA

NO_FAVOURS = bao.rules(zero_beats="nothing")


def plain_gain(banker, player, published=False):
    """The rules again, for cards that are numbers from 1 (the ace) to 13."""
    mine, theirs = (
        (a + b) % 10 if a != b else 99 if a == 1 else 10 + a for a, b in (banker, player)
    )
    if mine == 0 and theirs <= (9 if published else 0):
        return 1
    best = max(mine, theirs)
    pay = 10 if best == 99 else 6 if best > 20 else 5 if best > 9 else max(1, best - 5)
    return pay if mine > theirs else -pay if mine < theirs else 0


def test_counts():
    counts = bao.game().counts()["count"]
    sums = Counter((a + b) % 10 for a in range(1, 14) for b in range(1, a))
    assert counts.tolist() == [16 * sums[points] for points in range(10)] + [13 * 6]
    assert bao.game().classify("Ks 6h") == "nine"


@pytest.mark.parametrize(
    ("banker", "player", "stated", "published"),
    [
        ("As Ah", "Ks Kh", 10, 10),
        ("10s 10h", "Js Jh", -6, -6),
        ("2s 2h", "4s 5h", 5, 5),
        ("7s 7h", "7d 7c", 0, 0),
        ("As 8h", "Qs 7h", 0, 0),
        ("Js 7h", "3s 4h", 3, 3),
        ("4s 6h", "As 9h", 1, 1),
        ("4s 6h", "As 8h", -4, 1),
        ("4s 6h", "5s 5h", -5, -5),
        ("As 6h", "4s 6d", 2, 2),
    ],
)
def test_settle(banker, player, stated, published):
    assert bao.settle(banker, player) == stated
    assert bao.settle(banker, player, bao.PUBLISHED) == published


def test_the_ranking_says_that_it_is_for_ordinary_seats():
    game, zeros = bao.game(), ("4s 6h", "As 9h")
    assert (game.winners(*zeros), bao.settle(*zeros)) == ([0, 1], 1)
    for result in game.odds(zeros[0]), game.win_rates(2, 100).attrs["note"]:
        assert "ordinary seats" in repr(result)


def test_settlement_follows_the_ranking_but_for_the_bankers_zero():
    game = bao.game()
    for seed in range(300):
        hands = game.deal(2, seed)
        assert np.sign(bao.settle(*hands, NO_FAVOURS)) == game.compare(*hands)


def test_reference_moments():
    assert bao.edge(bao.STATED) == Fraction(1896, 270725)
    assert bao.edge(bao.PUBLISHED) == bao.edge(" Published") == Fraction(9496, 47775)
    for rules, expected in (bao.STATED, [8.49236, 3.85493]), (bao.PUBLISHED, [8.24979, 3.61465]):
        one, two = (bao.moments(players, rules=rules).variance for players in (2, 3))
        assert [round(float(x), 5) for x in (one, two / 2 - one)] == expected


@pytest.mark.parametrize("published", [False, True])
def test_settlement_by_brute_force(published):
    ways = Counter()
    for ranks in product(range(1, 14), repeat=4):
        suits = math.prod(4 - ranks[:place].count(rank) for place, rank in enumerate(ranks))
        ways[plain_gain(ranks[:2], ranks[2:], published)] += suits
    found = bao.settlement(bao.PUBLISHED if published else bao.STATED).ways
    assert {net: 4 * count for net, count in found.items()} == ways


def test_the_sheet_is_the_players_side_of_the_settlement():
    sheet = bao.sheet("published")
    assert (sheet.edge, sheet.favours) == (Fraction(9496, 47775), "house")
    assert sheet.gains.map(lambda gain: -gain) == bao.settlement("published")
    assert sheet.ahead(20, banker=True, or_level=True) == bao.match(20, "published").ahead
    assert sheet.note == ""
    assert bao.sheet().bankroll(0.05, 20, banker=True) == exact_bankroll(20, 0.05)
    worst = bao.sheet().worst_case(3)
    assert worst.loss == -sum(bao.settle(worst.banker, cards) for cards in worst.players) == 26


def test_three_player_variance_by_brute_force():
    hands = list(combinations_with_replacement(range(1, 14), 2))
    gains = np.array([[plain_gain(banker, player) for player in hands] for banker in hands])
    seats = np.indices([len(hands)] * 3).reshape(3, -1)
    cards = np.hstack([np.array(hands)[seat] for seat in seats]).T
    ways = math.prod(4 - (cards[:place] == cards[place]).sum(axis=0) for place in range(6))
    ways *= 2 ** (cards[::2] != cards[1::2]).sum(axis=0)
    net = gains[seats[0], seats[1]] + gains[seats[0], seats[2]]
    mean, square = (Fraction(int(ways @ net**power), math.perm(52, 6)) for power in (1, 2))
    assert bao.moments(3) == (mean, square - mean**2)


@settings(max_examples=10)
@given(st.lists(st.integers(1, 1_000), min_size=13, max_size=13))
def test_only_the_pay_for_zero_moves_the_stated_edge(pays):
    house = bao.rules(**dict(zip(bao.PAID, pays, strict=True)))
    assert bao.edge(house) == house.zero * bao.edge()


def test_without_the_zero_rule_the_game_is_even():
    ways = bao.settlement(NO_FAVOURS).ways
    assert ways == {-net: count for net, count in ways.items()}
    assert bao.settle("4s 4h", "As Ah", bao.rules(aces=25)) == -25


@pytest.mark.parametrize("rules", [bao.STATED, bao.PUBLISHED, bao.rules(aces=1, nine=37)])
def test_match_is_the_convolution(rules):
    ways, one = {0: 1}, bao.settlement(rules).ways
    for rounds in range(1, 7):
        before, ways = ways, Counter()
        for net, gain in product(before, one):
            ways[net + gain] += before[net] * one[gain]
        assert bao.match(rounds, rules).ways == ways


def test_a_long_match_has_the_exact_moments():
    match, exact = bao.match(540), bao.moments(2, 540)
    assert match.average(lambda net: net) == exact.mean
    assert match.average(lambda net: net**2) == exact.variance + exact.mean**2
    assert exact.normal_ahead == pytest.approx(float(match.ahead), abs=1e-3)


def test_numpy_numbers_do_not_overflow_an_exact_sum():
    match = bao.match(3)
    assert match.average(np.abs) == match.average(abs)
    assert round(float(match.average(np.abs)), 2) == 4.01


@pytest.mark.slow
def test_published_rules_reproduce_all_72_rows():
    theirs = pd.read_csv(DATA / "bao_published.csv", index_col=["players", "rounds"]).sort_index()
    ours = bao.simulate(matches=3_000, rules=bao.PUBLISHED).set_index(["players", "rounds"])
    share = (theirs["ahead"] + ours["ahead"]) / 2
    for column, sd in ("ahead", np.sqrt(share * (1 - share))), ("mean", ours["sd"]):
        z = (theirs[column] - ours[column]) / (sd * math.sqrt(1 / 10_000 + 1 / 3_000))
        assert z.count() == 72
        assert z.abs().max() < 3.5
        assert 0.6 < math.sqrt((z**2).mean()) < 1.3


@pytest.mark.parametrize("players", [2, 3, 9, 26])
def test_fair_shuffles_give_the_exact_moments(players):
    row = bao.simulate(players, 5, 100_000, bao.PUBLISHED, shuffle="fair").iloc[0]
    mean, variance = map(float, bao.moments(players, 5, bao.PUBLISHED))
    assert abs(row["mean"] - mean) < 4 * math.sqrt(variance / 100_000)
    assert row["sd"] == pytest.approx(math.sqrt(variance), rel=0.012)


def test_the_deck_is_carried_from_round_to_round():
    generator, nets = random.Random(1), []
    for _ in range(20_000):
        cards = generator.sample(list(range(1, 14)) * 4, 52)
        nets.append(sum(plain_gain(cards[i : i + 4 : 2], cards[i + 1 : i + 4 : 2]) for i in (0, 4)))
    unshuffled = shuffles.cut * 0
    assert bao.simulate(2, 2, 20_000, shuffle=unshuffled)["sd"][0] == pytest.approx(
        np.std(nets), rel=0.03
    )
    # With no shuffle the same four cards meet every 13 rounds, so a deck can favour the banker.
    zeros = bao.rules(zero=1_000)
    stuck, mixed = (bao.simulate(2, 1_300, 500, zeros, shuffle=s) for s in (unshuffled, "fair"))
    assert stuck["sd"][0] > 3 * mixed["sd"][0]


def exact_bankroll(rounds, risk):
    """The least bankroll that survives, by stepping a walk that stops when it cannot pay."""
    ways = bao.settlement().ways
    step = np.array([ways.get(gain, 0) for gain in range(-10, 11)]) / sum(ways.values())
    for bankroll in range(10 * rounds):
        chips = np.eye(bankroll + 1)[bankroll]
        for _ in range(rounds):
            chips = np.convolve(chips, step)[10:]
        if chips.sum() >= 1 - risk:
            return bankroll


@pytest.mark.slow
def test_intervals_cover_the_exact_answers():
    match = bao.match(20)
    truths = {
        "ahead": float(match.ahead),
        "mean": float(bao.moments(2, 20).mean),
        "sd": match.sd,
        "bankroll": exact_bankroll(20, 0.05),
    }
    for share in 95, 99:
        truths[f"loss_{share}"] = match.map(lambda net: -net).quantile(share / 100)
    with joblib.parallel_config(n_jobs=1):
        runs = pd.concat(
            bao.simulate(2, 20, 1_000, seed=seed, shuffle="fair", risk=0.05) for seed in range(300)
        )
    for name, truth in truths.items():
        assert ((runs[f"{name}_low"] <= truth) & (truth <= runs[f"{name}_high"])).mean() > 0.92
        assert runs[name].mean() == pytest.approx(truth, abs=0.01 if name == "ahead" else 0.8)


def each_match(players, rounds, matches, seed):
    """Every match's net: more matches extend fewer, so the totals differ by one match."""
    means = [bao.simulate(players, rounds, n, seed=seed)["mean"][0] for n in range(1, matches + 1)]
    return np.diff(np.round(means * np.arange(1, matches + 1)), prepend=0)


def test_each_figure_and_interval_from_the_matches_themselves():
    nets = each_match(9, 40, 120, seed=5)
    row = with_intervals(bao.simulate(9, 40, 120, seed=5)).iloc[0]

    ahead = stats.binomtest(int((nets >= 0).sum()), 120)
    assert row["ahead"].value == ahead.statistic
    assert (row["ahead"].low, row["ahead"].high) == pytest.approx(ahead.proportion_ci())

    low, high = stats.t.interval(0.95, 119, nets.mean(), stats.sem(nets))
    unseen, a_round = -math.log(0.025) / 120, nets.mean() / 40
    assert row["mean"].low == pytest.approx(low - unseen * (80 + a_round))
    assert row["mean"].high == pytest.approx(high + unseen * (80 - a_round))

    squares = (nets - nets.mean()) ** 2 * 120 / 119
    variances = stats.t.interval(0.95, 119, squares.mean(), stats.sem(squares))
    assert row["sd"].value == pytest.approx(nets.std(ddof=1))
    assert (row["sd"].low, row["sd"].high) == pytest.approx(np.sqrt(variances))

    losses = np.maximum(-nets, 0)
    assert row["worst"] == losses.max()
    assert row["loss_95"].value == np.quantile(losses, 0.95, method="inverted_cdf")
    assert row["loss_99"].value == np.quantile(losses, 0.99, method="inverted_cdf")
    interval = stats.quantile_test(losses, p=0.95).confidence_interval
    assert (row["loss_95"].low, row["loss_95"].high) == interval(0.95) != interval(0.90)


def test_no_interval_claims_certainty_or_a_loss_below_zero():
    rich = bao.rules("published", zero=1_000)
    played = bao.simulate([2, 26], [1, 200], 300, rich, risk=0.9)
    assert played["loss_95"].min() == played["bankroll"].min() == 0
    for name in "ahead", "mean", "sd", "loss_95", "loss_99", "bankroll":
        assert (played[f"{name}_low"] < played[f"{name}_high"]).all()
        assert name == "mean" or (played[f"{name}_low"] >= 0).all()


def test_a_level_match_counts_as_ahead_and_a_loss_of_zero_is_bounded_by_the_next():
    row = bao.simulate(2, 1, 20_000, risk=0.9).iloc[0]
    assert row["ahead"] == pytest.approx(float(bao.settlement().ahead), abs=0.015)
    assert row[["bankroll", "bankroll_low", "bankroll_high"]].tolist() == [0, 0, 1]


def test_a_loss_of_zero_in_a_small_sample_is_bounded_by_the_least_loss_seen():
    losses = sorted({-net for net in each_match(2, 1, 30, seed=1) if net < 0})
    row = bao.simulate(2, 1, 30, risk=0.95).iloc[0]
    assert row[["bankroll", "bankroll_low", "bankroll_high"]].tolist() == [0, 0, losses[0]]
    assert losses[0] == 1 < losses[-1]


def test_the_spread_of_a_few_matches():
    assert bao.simulate(9, 40, 2)["sd"][0] == pytest.approx(each_match(9, 40, 2, 1).std(ddof=1))
    assert bao.simulate(9, 40, 3)["sd_low"][0] == 0


def test_a_row_does_not_depend_on_the_other_rows():
    alone = bao.simulate(6, 60, 2_000).iloc[0]
    assert bao.simulate([3, 6], [7, 60, 540], 2_000).iloc[4].equals(alone)


def test_few_matches_cannot_bound_a_rare_loss():
    row = bao.simulate(4, 60, 20).iloc[0]
    assert row["bankroll_high"] == row["loss_99_high"] == math.inf
    assert row["bankroll"] == row["deepest"] >= row["worst"] == row["loss_99"]
    assert bao.simulate(4, 60, 1)["mean_high"][0] == 60 * 3 * 10


def test_longer_matches_extend_shorter_ones():
    frame = bao.simulate(5, range(30, 0, -1), matches=1, seed=3)
    assert frame["rounds"].tolist() == list(range(1, 31))
    assert frame["deepest"].tolist() == frame["worst"].cummax().tolist()
    assert frame["deepest"].max() > 0


@pytest.mark.slow
def test_the_seed_alone_decides_the_answer():
    with joblib.parallel_config(n_jobs=1):
        alone = bao.simulate([3, 4], 300, 4_000)
    with joblib.parallel_config(backend="loky", n_jobs=2):
        assert alone.equals(bao.simulate([3, 4], 300, 4_000))
    assert not alone.equals(bao.simulate([3, 4], 300, 4_000, seed=2))
    assert alone.attrs.items() >= {"trials": 4_000, "unit": "matches", "seed": 1}.items()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bao.rules(eight=-2), "Eight.*not -2"),
        (lambda: bao.rules(eight=2.5), "Eight.*not 2.5"),
        (lambda: bao.Rules(aces="ten"), "Ace pair.*not 'ten'"),
        (lambda: bao.rules(nine="1:4"), "opposite ways"),
        (lambda: bao.rules(nine=5, 九点=6), "named twice"),
        (lambda: bao.rules(宝=6), "could be any of"),
        (lambda: bao.rules(eigth=2), "'eigth'.*did you mean 'eight'"),
        (lambda: bao.rules(zero_beats="all"), "'points'.*not 'all'"),
        (lambda: bao.edge({"eight": 2}), "'stated'"),
        (lambda: bao.settle("As Ah", "As Kd"), "A♠ appears twice"),
        (lambda: bao.settle("As", "Ks Kd"), "2 cards"),
        (lambda: bao.moments(27), "players.*2 to 26"),
        (lambda: bao.match(10**6), "rounds.*1,000"),
        (lambda: bao.simulate(players=1), "players.*not 1"),
        (lambda: bao.simulate(players=[]), "players is empty"),
        (lambda: bao.simulate(rounds=[60, 0]), "rounds.*not 0"),
        (lambda: bao.simulate(rounds=range(1, 5_000)), "match lengths"),
        (lambda: bao.simulate(rounds=500, shuffle=shuffles.overhand * 5_000), "rounds.*200"),
        (lambda: bao.simulate(rounds=10**6 + 1), "rounds.*1 to 1,000,000"),
        (lambda: bao.simulate(matches=0), "matches.*not 0"),
        (lambda: bao.simulate(shuffle="wash"), "not 'wash'"),
        (lambda: bao.simulate(risk=1), "risk.*not 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("typed", [5, 5.0, "5", "5 to 1", "1赔5", "5-1", "6 for 1"])
def test_pays_and_their_names_as_people_type_them(typed):
    assert bao.rules(九点=typed) == bao.rules(九點=typed) == bao.Rules(nine=5)


def test_rules_sheets_and_results_can_be_pickled_and_safely_edited():
    def again(thing):
        return pickle.loads(pickle.dumps(thing))

    house = bao.rules(eight=2)
    assert again(house) == house and again(bao.moments(6)) == bao.moments(6)
    assert again(bao.match(3)) == bao.match(3)
    assert again(bao.sheet(house)).worst_case(2) == bao.sheet(house).worst_case(2)
    assert again(bao.game()).classify("Ks 6h") == "nine"
    played = bao.simulate(3, 5, 50)
    assert repr(with_intervals(again(played))["ahead"][0]) == repr(
        with_intervals(played)["ahead"][0]
    )

    ways = dict(bao.settlement())
    bao.sheet().lines = ()
    bao.STATED.gains()[:] = 0
    with suppress(TypeError):  # a Distribution may refuse the edit outright
        bao.settlement().ways[1] = 0
    assert dict(bao.settlement()) == ways and bao.simulate(3, 5, 50).equals(played)


@pytest.mark.slow
def test_the_explorer_follows_every_control():
    shown = explorer(players=2, rounds=100)
    assert "edge is 0.70% of a stake, or a mean gain of 0.7 chips" in repr(shown)
    shown.controls["zero_beats"].value = "points"
    assert "edge is 19.88% of a stake, or a mean gain of 19.9 chips" in repr(shown)
    shown.controls["zero"].value = " ２ "
    assert percent(bao.edge(bao.rules("published", zero=2))) in repr(shown)
    shown.controls["shuffle"].value = "cut"
    played = bao.simulate(2, 100, 2_000, bao.rules("published", zero=2), shuffle="cut")
    assert f"ahead or level in {played['ahead'][0]:.1%}" in repr(shown)


def test_the_explorer_opens_on_the_settings_given_and_has_every_pay():
    house = bao.rules(**{line: pay for pay, line in enumerate(bao.PAID, start=2)})
    shown = explorer(3, 1, house, "riffle * 2 + cut", risk=0.001, seed=7)
    assert [shown.values[line] for line in bao.PAID] == [str(pay) for pay in range(2, 15)]
    for words in "Shuffle: riffle * 2 + cut", "0.1% risk", "5,000 matches, seed 7":
        assert words in repr(shown)
    for typed in "", "-1", "2.5", "ten":
        shown.controls["aces"].value = typed
        settings, refusal = repr(shown).splitlines()
        assert settings.startswith("Players: 3") and "the pay for Ace pair 寶 must be" in refusal
