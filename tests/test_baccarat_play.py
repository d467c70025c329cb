"""Simulation against the exact odds; the table; the explorers."""

from fractions import Fraction
from functools import cache
from itertools import permutations
from math import inf

import joblib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, chisquare

from cardlab import baccarat
from cardlab.display.baccarat import pay_table_explorer, table_explorer
from cardlab.draws import mix, seeded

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
def test_intervals_cover_even_when_a_bet_never_wins(shoes, cut):
    house = rules("roadside")
    with joblib.parallel_config(n_jobs=1):
        runs = [baccarat.simulate(house, shoes, cut, seed) for seed in range(100)]
    assert sum(played.win["tiepair"] == 0 for played in runs) > 40
    for columns in [("edge", "low", "high"), ("win", "win_low", "win_high")]:
        exact = house.bets()
        assert (sum(covered(played, exact, *columns) for played in runs) >= 90).all()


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
        (baccarat.simulate, {"seed": -1}),
        (baccarat.deal, {"shoes": 10**6}),
        (baccarat.house_ahead, {"players": [0]}),
        (baccarat.house_ahead, {"nights": 0.5}),
    ],
)
def test_bad_arguments(call, keywords):
    with pytest.raises(ValueError, match=f"{next(iter(keywords))} must be"):
        call(rules(), **keywords)


@pytest.mark.parametrize(
    ("cards", "player", "banker"),
    [
        ("As 3h Kd Kc Qs 5d", "A♠ K♦ Q♠", "3♥ K♣ 5♦"),  # a queen counts 0: Banker draws on 3
        ("As 4h Kd Kc Qs", "A♠ K♦ Q♠", "4♥ K♣"),  # and stands on 4
        ("8s 2h Kd Kc", "8♠ K♦", "2♥ K♣"),  # nobody draws against a natural
        ("2s 9h Kd Kc", "2♠ K♦", "9♥ K♣"),
        ("6s 5h Kd Kc 7s", "6♠ K♦", "5♥ K♣ 7♠"),  # Banker takes the fifth card
    ],
)
def test_drawing(cards, player, banker):
    game = baccarat.Table(rules(), {})
    game.deal(cards)
    assert list(map(str, game.hands)) == [player, banker]


def test_every_area_settles():
    game = baccarat.Table(rules("roadside"), {"North": 100, "South": 100})
    for area in game.rules.labels:
        game.bet("north", area.upper(), 10)
    game.bet("South", "tie", 1)
    game.bet("South", "tie", 1.5)
    game.deal("4s 9h 4d 9c")
    assert [gain for (who, _), gain in game.settled.items() if who == "North"] == [
        0,
        0,
        80,
        110,
        110,
        20,
        20,
        320,
    ]
    assert (game.balances, game.pool, game.stakes) == ({"North": 760, "South": 120}, 99_320, {})


def test_commission_is_exact_and_ten_jack_is_no_pair():
    game = baccarat.Table(rules(), {"North": 10})
    game.bet("North", "banker", 1)
    game.bet("North", "ppair", 1)
    game.deal("10s 9h Jd Kc")
    assert game.balances["North"] == Fraction("9.95")


@pytest.mark.parametrize(
    ("wait", "bet", "message"),
    [
        (30, ("North", "tie", 1), "closed"),
        (29, ("North", "tie", -1), "chips must be"),
        (0, ("North", "tie", 0), "chips must be"),
        (0, ("North", "tie", float("nan")), "chips must be"),
        (0, ("North", "banker", 91), "North has 90"),
        (0, ("North", "tiepair", 20), "pool could not pay"),
        (0, ("West", "tie", 1), "not 'West'"),
        (0, ("North", "dragon7", 1), "not 'dragon7'"),
    ],
)
def test_a_refused_bet_changes_nothing(wait, bet, message):
    now = [0]
    game = baccarat.Table(rules("roadside"), {"North": 100}, pool=500, clock=lambda: now[0])
    game.bet("North", "player", 10)
    now[0] += wait
    with pytest.raises(ValueError, match=message):
        game.bet(*bet)
    assert (game.balances, game.stakes, game.pool) == (
        {"North": 90},
        {("North", "player"): 10},
        500,
    )


def test_a_deal_closes_the_betting_unless_it_is_refused():
    game = baccarat.Table(rules(), {"North": 10})
    with pytest.raises(ValueError, match="more than the 4 cards"):
        game.deal("As 3h Kd Kc")
    game.bet("North", "tie", 1)
    game.deal()
    with pytest.raises(ValueError, match="closed"):
        game.bet("North", "tie", 1)


@pytest.mark.parametrize("players", [["North"], {"North": 1, "NORTH": 2}, {"North": -1}, 5])
def test_bad_players(players):
    with pytest.raises(ValueError, match="chips"):
        baccarat.Table(rules(), players)


BETS = st.tuples(
    st.sampled_from("AB"), st.sampled_from(["banker", "tie", "lucky6"]), st.integers(-5, 70)
)


@given(st.lists(BETS | st.none(), max_size=40), st.integers(0, 99))
def test_chips_are_conserved(moves, seed):
    game = baccarat.Table(rules("no_commission", decks=1), {"A": 100, "B": 50}, 400, 5, seed)
    for move in moves:
        try:
            game.bet(*move) if move else (game.deal(), game.open())
        except ValueError:
            assert move
        chips = [*game.balances.values(), *game.stakes.values(), game.pool]
        assert sum(chips) == 550 and min(chips) >= 0


def test_a_table_deals_a_shoe_without_repeats_and_then_shuffles():
    game, dealt = baccarat.Table(rules(decks=1), {}, cut=5), []
    while len(dealt) < 47:
        game.deal()
        dealt += [*game.hands[0], *game.hands[1]]
    assert len(set(dealt)) == len(dealt)
    game.deal()
    assert set(game.hands[0] + game.hands[1]) & set(dealt)


def test_the_pay_table_explorer():
    explorer = pay_table_explorer()
    assert "-1.2351%" in explorer.output.value and "THE BETTOR" in explorer.output.value
    explorer.controls["banker"].value = "1.95"
    assert "1.0579%" in explorer.output.value and "THE BETTOR" not in explorer.output.value
    for name, value in {"banker": "", "decks": 4, "naturals": False, "ties_push": False}.items():
        explorer.controls[name].value = value
    assert "-1.6702%" in explorer.output.value
    explorer.controls["seen"].value = "As As 9d"
    assert "205 cards" in explorer.output.value
    explorer.controls["seen"].value = "As " * 5
    assert "seen 5 times" in explorer.output.value
    explorer.controls["tie"].value = "<b>"
    assert "&lt;b&gt;" in explorer.output.value


def test_the_table_explorer():
    game = baccarat.Table(rules(), {"<i>": 100})
    explorer = table_explorer(game)
    explorer.buttons["Bet"].click()
    assert "&lt;i&gt; 10.00 on Banker" in explorer.output.value
    explorer.buttons["Deal"].click()
    assert "Last round" in explorer.output.value and not game.stakes
    explorer.controls["chips"].value = 500
    explorer.buttons["Bet"].click()
    assert "chips, not 500" in explorer.output.value


def test_the_pay_table_explorer_takes_both_prices_of_lucky_6():
    explorer = pay_table_explorer("standard")
    explorer.controls["lucky6"].value = "13，21"
    assert "16.6836%" in explorer.output.value


def test_the_table_explorer_reopens_after_the_window():
    now = [0]
    game = baccarat.Table(baccarat.rules("roadside"), {"East": 100}, clock=lambda: now[0])
    explorer, now[0] = table_explorer(game), 60
    explorer.buttons["Bet"].click()
    assert "closed" in explorer.output.value
    explorer.buttons["Open betting"].click()
    explorer.buttons["Bet"].click()
    assert game.balances == {"East": 90}
