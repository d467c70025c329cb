"""Hands played out: the plain and compiled rules against each other, a reference and `price`."""

import math
from random import Random

import numpy as np
import pytest

from cardlab import betting, deck, estimate, zhajinhua
from cardlab.betting import Rules, compiled, habit, play, simulate
from tests.betting.tables import (
    APP,
    APP_PLAYERS,
    GAME,
    PLAYERS,
    SIX,
    high_card,
    plainly,
    random_rules,
)

HANDS = [None, "10 high", "K high", "Qs 9h 4d", "pair", "flush"]


def random_player(random):
    return habit(
        blind_turns=random.choice([0, 1, 2, "all"]),
        stay=random.choice(HANDS),
        raise_with=random.choice(HANDS),
        compare_from=random.choice([None, 1, 3]),
        bluff=random.choice([0, 0.3]),
        accept=random.choice(HANDS),
    )


@pytest.mark.parametrize(
    ("rules", "players", "means", "within"),
    [
        (SIX, PLAYERS, [0.69, 0.28, 0.33, -0.47, -0.68, -0.16, 20.68, 0, 13.19], 0.03),
        (APP, APP_PLAYERS, [-0.24, 0.27, -0.84, 1.09, -2, 34.2, 1.71, 16.59], 0.06),
    ],
)
def test_means_agree_with_a_separate_simulation(rules, players, means, within):
    hands = simulate(GAME, rules, players, deals=2 * 10**6)
    assert list(hands) == [*players, "pot", "rake", "turns", "category"]
    assert hands.mean(numeric_only=True).tolist() == pytest.approx(means, abs=within)
    assert estimate(hands["a"]).run == "2,000,000 deals, seed 1"


@pytest.mark.parametrize("seed", range(30))
def test_the_two_statements_of_the_rules_play_alike_and_conserve_chips(seed):
    random = Random(seed)
    rules = random_rules(random)
    game = zhajinhua.game(two_three_five=True, jokers=2) if seed % 2 else GAME
    players = [random_player(random) for _ in range(rules.seats)]
    if seed % 3 == 0:
        players[0] = betting.train(game, rules, deals=500)
    fast = simulate(game, rules, players, deals=120, seed=seed)
    assert fast.equals(simulate(game, rules, list(map(plainly, players)), deals=120, seed=seed))
    gains = fast.iloc[:, : rules.seats]
    assert np.allclose(gains.sum(axis=1) + fast.rake, 0, atol=1e-9)
    assert np.allclose(fast.rake, fast.pot * rules.rake)
    assert (gains.min(axis=1) <= -1).sum() > 100


@pytest.mark.parametrize("seed", range(40))
def test_any_history_leads_the_compiled_rules_to_the_same_spot_and_gains(seed):
    random = Random(seed)
    spot = random_rules(random).start
    while not spot.over:
        record, seats = compiled.recorded(spot), spot.rules.seats
        assert (record["seat"], record["round"], record["pot"]) == (spot.seat, spot.round, spot.pot)
        assert tuple(record["blind"][:seats]) == spot.blinds
        assert tuple(s for s in range(seats) if record["still_in"] >> s & 1) == spot.still_in
        if "won" not in spot.actions:
            codes = {compiled.CODES[action] for action in spot.actions if " " not in action}
            assert compiled.allowed(record) == sum(1 << code for code in codes)
        weights = [1 if action == "fold" else 4 for action in spot.actions]
        spot = spot.after(*random.choices(spot.actions, weights))
    if spot.rival is None:
        record = compiled.recorded(spot)
        strengths = [random.randrange(2) for _ in range(seats)]
        record["score"][:seats] = 4 * np.array(strengths)
        best = [
            s for s in spot.still_in if strengths[s] == max(strengths[t] for t in spot.still_in)
        ]
        assert record["waiting"] == compiled.OVER
        assert [compiled.gain(record, s) for s in range(seats)] == pytest.approx(spot.gains(best))


def test_two_seats_gain_what_price_says():
    game, rules = high_card("9s Js Qs Qh Ks As"), Rules(rounds=2, blind_limit=1, pot_limit=12)
    solved = betting.solve(game, rules)
    player = habit(stay="Qs", raise_with="As", compare_from=2, bluff=0.2)
    exact = solved.price(player).against_solution.mean()
    gain = estimate(simulate(game, rules, {"me": player, "best": solved}, deals=20_000)["me"])
    assert gain.covers(exact)
    assert gain.high - gain.low < 0.1


def test_a_showdown_of_blind_players_is_won_as_the_odds_say_with_a_knockout():
    game = zhajinhua.game(two_three_five=True, decks=2, jokers=8)
    rules, blind = Rules(seats=9, rounds=1), habit(blind_turns="all")
    won = simulate(game, rules, blind, deals=200_000).category.value_counts(normalize=True)
    random, deals = Random(1), 5000
    hands = [game.deal(9, random.getrandbits(40)) for _ in range(deals)]
    winning = [game.classify(deal[game.winners(*deal)[0]]) for deal in hands]
    for category in ("flush", "straight flush", "three of a kind"):
        expected = won[category]
        error = math.sqrt(expected * (1 - expected) / deals)
        assert winning.count(category) / deals == pytest.approx(expected, abs=3.5 * error)


@pytest.mark.parametrize("plain", [False, True])
def test_a_comparison_obeys_the_knockout_and_the_asker_loses_a_tie(plain):
    chosen = zhajinhua.ranking("low", False, True, False)
    names = zhajinhua.categories(False)
    game = type(GAME)("2s 3h 5d As Ah Ad", 3, chosen.rank, names, knockout=chosen.knockout)
    rules, asker = Rules(compare_from=1, blind=False), habit(compare_from=1)
    player = plainly(asker) if plain else asker
    hands = simulate(game, rules, player, deals=400)
    assert "5 high" in set(hands.category)
    assert set(hands.category).isdisjoint({"three of a kind"})
    ties = simulate(high_card("As Ah"), rules, player, deals=4)
    assert ties["player 1"].tolist() == [-3, 3, -3, 3]


def test_the_first_seat_moves_on_each_hand():
    folder = {"Ann": lambda spot: "fold", "Bo": lambda spot: "fold", "Cy": lambda spot: "fold"}
    hands = simulate(GAME, Rules(seats=3), folder, deals=2523)
    assert hands[list(folder)].idxmax(axis=1).tolist() == ["Cy", "Ann", "Bo"] * 841


@pytest.mark.parametrize("seed", range(12))
def test_a_trace_is_the_first_hand_of_a_simulation(seed):
    trace = play(GAME, APP, APP_PLAYERS, seed=seed)
    first = simulate(GAME, APP, APP_PLAYERS, deals=5, seed=seed).iloc[0]
    assert trace.attrs["gains"] == pytest.approx(first[list(APP_PLAYERS)].to_dict())
    assert (trace.pays.cumsum() + APP.seats).tolist() == trace.pot.tolist()
    assert betting.spot_after(APP, trace.attrs["history"]).pot == first.pot
    shown = trace[trace.holding != "blind"]
    assert shown.holding.tolist() == [str(trace.attrs["hands"][name]) for name in shown.player]
    taken = trace.action.str.extract(r"Takes (\S+)")[0].astype(float).sum()
    assert taken == pytest.approx(first.pot - first.rake)


def test_a_trace_says_who_compared_with_whom_and_is_fresh_without_a_seed():
    rules = Rules(seats=3, compare_from=1, blind=False, side_show=True)
    asker = habit(compare_from=1)
    trace = play(high_card("As Ah Ad"), rules, {"Ann": asker, "Bo": asker, "Cy": asker})
    assert trace[["player", "action", "against"]].to_numpy().tolist() == [
        ["Ann", "Compare 比牌", "Cy"],
        ["Cy", "Accept 接受", ""],
        ["Ann", "Lost 输", "Cy"],
        ["Bo", "Compare 比牌", "Cy"],
        ["Bo", "Loses 输", ""],
        ["Cy", "Takes 7 赢得", ""],
    ]
    fresh = play(GAME, SIX, PLAYERS)
    assert fresh.equals(play(GAME, SIX, PLAYERS, seed=fresh.attrs["seed"]))
    assert fresh.attrs["seed"] != play(GAME, SIX, PLAYERS).attrs["seed"]


def test_a_chance_may_be_given_in_per_cent():
    def calling(chance):
        return simulate(GAME, Rules(), lambda spot: {"call": chance}, 50)

    assert calling("50%").equals(calling(0.5))


def test_a_habit_may_name_its_rival_and_the_hands_it_leaves_out_refuse():
    def far(spot):
        return "比 2" if "compare 2" in spot.actions else "call"

    rules = Rules(seats=4, rounds=1, compare_from=1)
    assert play(GAME, rules, far, seed=1).against[0] == "player 2"
    rules = Rules(seats=3, rounds=1, compare_from=1, blind=False, side_show=True)
    shy = play(GAME, rules, lambda spot: {} if "accept" in spot.actions else "side show", seed=1)
    assert shy.attrs["history"] == ("compare", "refuse") * 3


@pytest.mark.parametrize(
    ("players", "cause"),
    [
        ({"Bo": lambda spot: "compare"}, "Bo failed after 'look, fold': 'compare' is not allowed"),
        ({"Bo": lambda spot: {"call": "pair"}}, "Bo failed .* blind player cannot choose by"),
        ({"Bo": lambda spot: "check"}, "Bo failed .* 'check' is unknown"),
        ({"Bo": "call"}, "Bo must be a habit"),
        ({"Bo": habit(stay="full house")}, "a habit has stay='full house', but"),
        ({"pot": habit()}, "'pot' is a column of the results"),
        ({"Bo": habit(), "Di": habit()}, "the rules have seats=3, but 4 are seated"),
    ],
)
def test_a_faulty_player_is_named(players, cause):
    seated = {"Ann": habit(stay="As Ah Ad"), **players, "Cy": habit()}
    with pytest.raises(ValueError, match=cause):
        simulate(GAME, Rules(seats=3), seated, deals=10)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: habit(stay=0.5), "stay must be a category or a hand"),
        (lambda: habit(blind_turns="lots"), "blind_turns, if not 'all', must be a whole number"),
        (lambda: habit(bluff=10), "bluff must be a share"),
        (lambda: simulate(high_card(deck(14)), SIX, habit()), "seats, for this game's deck"),
        (lambda: simulate(GAME, SIX, habit(), deals=10**8), "deals must be .* to 10,000,000"),
    ],
)
def test_what_cannot_be_played_is_refused(ask, cause):
    with pytest.raises(ValueError, match=cause):
        ask()
