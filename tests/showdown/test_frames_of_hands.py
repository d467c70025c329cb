"""`sample_deals` and `every_hand`."""

from itertools import combinations

import pandas as pd
import pytest
from joblib import parallel_config

from cardlab import Hand, deck, estimate, hand, save_csv, zhajinhua

game = zhajinhua.game()


def test_sampled_deals_agree_with_the_exact_odds():
    table = game.sample_deals(3, 10**5, cards="9s 9h", seed=3, seen="9d", by="strength")
    won = estimate(table[0] > table[[1, 2]].max(axis=1))
    assert won.covers(game.odds("9s 9h", players=3, seen="9d").win)
    assert (won.trials, won.seed, won.unit) == (10**5, 3, "deals")


def test_shares_of_the_pot_follow_a_knockout_where_strengths_are_refused():
    house = zhajinhua.game(two_three_five=True)
    with pytest.raises(ValueError, match="by='share'"):
        house.sample_deals(by="strength")
    shares = house.sample_deals(3, 10**6, cards="As Ah Ad", by="share")
    exact = house.odds("As Ah Ad", players=3).share
    assert exact < 0.995 and estimate(shares[0]).covers(exact)
    assert shares.sum(axis=1).eq(1).all()


def test_shares_split_a_tie():
    shares = game.sample_deals(6, 10**5, by="share")
    strengths = game.sample_deals(6, 10**5, by="strength")
    best = strengths.eq(strengths.max(axis=1), axis=0)
    assert shares.equals(best.div(best.sum(axis=1), axis=0)) and shares.eq(0.5).any(axis=None)


def test_categories_are_ordered_and_are_those_of_the_strengths():
    names = game.sample_deals(2, 10**5)
    strengths = game.sample_deals(2, 10**5, by="strength")
    assert list(names[1]) == list(game.strengths()["category"][strengths[1]])
    assert estimate(names[0] >= "pair").covers(game.range(at_least="pair").share)


def test_a_pair_faces_a_flush_as_often_as_a_separate_simulation_found():
    table = game.sample_deals(6, 10**6)
    faced = (table[table[0] == "pair"].iloc[:, 1:] == "flush").any(axis=1)
    assert estimate(faced).value == pytest.approx(0.226, abs=0.003)


def test_the_deals_do_not_depend_on_the_workers():
    with parallel_config(n_jobs=1):
        alone = game.sample_deals(2, 2**20 + 5)
    assert alone.equals(game.sample_deals(2, 2**20 + 5))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"players": 18}, "players must be"),
        ({"deals": 10**9}, "deals must be a whole number from 1 to 150,000,000"),
        ({"cards": "As Ks Qs Js"}, "a hand has 3 cards"),
        ({"by": "suit"}, "by"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        game.sample_deals(**arguments)


def test_a_server_can_name_the_winners_from_the_exported_hands(tmp_path):
    house = zhajinhua.game(two_three_five=True, jokers=1)
    save_csv(house.every_hand(), tmp_path / "hands.csv")
    rows = pd.read_csv(tmp_path / "hands.csv", encoding="ascii", index_col="hand")
    assert set(rows.index) == {Hand(held).ascii for held in combinations(house.deck[::-1], 3)}
    deals = [house.deal(17, seed) for seed in range(50)]
    deals.append([hand("As Ah Ad"), hand("5s 3h 2d"), hand("9s 9h 4d")])
    knocked_out = 0
    for hands in deals:
        seats = rows.loc[[held.ascii for held in hands]].reset_index()
        assert list(seats["category"]) == [house.classify(held) for held in hands]
        if (seats["knockout"] == "by").any():
            knocked_out += (seats["knockout"] == "of").any()
            seats = seats[seats["knockout"] != "of"]
        best = seats.index[seats["strength"] == seats["strength"].max()]
        assert list(best) == house.winners(*hands)
    assert knocked_out


def test_the_ways_of_a_shoes_hands_add_up():
    shoe = type(game)(deck(13, decks=2), 3, game.rank, game.categories)
    assert shoe.every_hand()["ways"].sum() == 560
