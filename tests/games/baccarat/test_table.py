"""One round from typed cards, and the table at which chips change hands."""

from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlab import baccarat, hand

rules = cache(baccarat.rules)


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
        (0, ("North", "dragon7", 1), "'dragon7' is not a bet"),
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


def first_rounds(game):
    return [game.deal() and game.hands for _ in range(5)]


def test_each_table_has_a_fresh_shoe_and_a_seed_that_repeats_it():
    one, other = baccarat.Table(rules(), {}), baccarat.Table(rules(), {})
    dealt = first_rounds(one)
    assert dealt != first_rounds(other)
    assert dealt == first_rounds(baccarat.Table(rules(), {}, seed=one.seed))
    assert repr(one) == f"Baccarat table at round 6, seed {one.seed}: pool 100,000"


def test_a_table_burns_and_deals_an_extra_round():
    def first_shoe(rounds, **options):
        game = baccarat.Table(rules(decks=1), {}, cut=40, seed=3, **options)
        return [{*game.hands[0], *game.hands[1]} for _ in range(rounds) if game.deal()]

    whole = baccarat.Table(rules(decks=1), {}, cut=5, seed=3)
    plain = [{*whole.hands[0], *whole.hands[1]} for _ in range(5) if whole.deal()]
    assert first_shoe(3) == plain[:3] and first_shoe(4) != plain[:4]
    assert first_shoe(4, extra_round=True) == plain[:4]
    assert whole.history[0].hands[0][0] not in first_shoe(1, burn=True)[0]


def test_surplus_cards_are_refused_by_name_and_settle_nothing():
    game = baccarat.Table(rules(), {"North": 10})
    game.bet("North", "player", 10)
    with pytest.raises(ValueError, match=r"over after 4 cards.*left over: 2♦ 3♦$"):
        game.deal("9s 8h Kd Kc 2d 3d")
    assert (game.last, game.hands, game.settled, game.is_open) == (None, (), {}, True)
    assert game.stakes == {("North", "player"): 10}


@pytest.mark.parametrize(
    "cards",
    [
        "A 3 K K Q 5",
        "a,3,k,k,q,5",
        "As 3 K Kc Q 5",
        [1, 3, 13, 13, 12, 5],
        hand("As 3h Kd Kc Qs 5d"),
    ],
)
def test_a_round_needs_no_suits(cards):
    assert repr(rules().play(cards)) == "Round(player=A-K-Q, banker=3-K-5)"
    assert baccarat.Table(rules(), {}).deal(cards) == rules().replay("A K Q", [3, 13, 5])


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        ("", "more than the 0 cards"),
        ("A 3 K K Q", "more than the 5 cards"),
        ("9 8 K K Q A 2", "left over: Q A 2"),
        ("9 8 K joker", "no jokers"),
        ("K K K K K 2", "K is seen 5 times, but the shoe has only 4"),
        ("9s 9s K K", "9♠ is seen twice"),
        ("9 8 K X", "cannot read 'X'"),
    ],
)
def test_cards_that_make_no_round(cards, message):
    with pytest.raises(ValueError, match=message):
        rules(decks=1).play(cards)


@pytest.mark.parametrize(
    ("player", "banker", "message"),
    [
        ("2 3", "K 7", "Player must draw on 5 when Banker has K-7"),
        ("2 3 4", "K 9", "Player must stand on 5 when Banker has K-9"),
        ("K 6", "2 3", "Banker must draw on 5 when Player has K-6"),
        ("K 2 8", "A 2 5", "Banker must stand on 3 when Player has K-2-8"),
        ("9", "K 9", "Player must have two cards or three, not 1"),
        ("9 K", "K 2 3 4", "Banker must have two cards or three, not 4"),
        ("9s K", "9s K", "9♠ is seen twice"),
    ],
)
def test_hands_that_break_the_drawing_rules(player, banker, message):
    with pytest.raises(ValueError, match=message):
        rules(decks=1).replay(player, banker)


def test_a_round_from_other_drawing_rules_is_not_settled():
    with pytest.raises(ValueError, match="Player must stand"):
        rules().settle(rules(naturals=False).play("K 9 K K 5"))


@pytest.mark.parametrize(
    ("preset", "cards", "gains"),
    [
        ("no_commission", "K 6 K K 5", {"banker": 0.5, "lucky6": 12}),
        ("no_commission", "K K K K 5 6", {"banker": 0.5, "lucky6": 20}),
        ("no_commission", "6 7 K K", {"banker": 1, "lucky6": -1}),
        ("no_commission", "7 6 K K", {"banker": -1, "lucky6": -1}),
        ("no_commission", "6 6 K K", {"banker": 0, "lucky6": -1}),
        ("ez", "6 K K K 7", {"banker": 0, "player": -1, "dragon7": 40}),
        ("ez", "7 K K K 7", {"banker": 0, "player": 0, "dragon7": -1}),
        ("ez", "6 7 K K", {"banker": 1, "dragon7": -1}),
        ("ez", "K 7 K K 8", {"player": 1, "panda8": 25}),
        ("ez", "8 7 K K", {"player": 1, "panda8": -1}),
    ],
)
def test_special_payouts(preset, cards, gains):
    assert gains.items() <= rules(preset).settle(rules(preset).play(cards)).items()


def test_a_player_may_go_all_in_and_no_further():
    game = baccarat.Table(rules(), {"North": "10.5"})
    game.bet("North", "player", 10.49)
    game.bet("North", "player", 0.01)
    assert (game.balances["North"], game.stakes["North", "player"]) == (0, Fraction("10.5"))
    with pytest.raises(ValueError, match="North has 0 chips"):
        game.bet("North", "player", 0.01)


def test_the_pool_may_be_risked_to_its_last_chip():
    game = baccarat.Table(rules(), {"North": 100, "Penniless": 0}, pool=80)
    game.bet("North", "tie", 10)
    with pytest.raises(ValueError, match="pool could not pay"):
        game.bet("North", "tie", 0.01)
    game.deal("9 9 K K")
    assert (game.pool, game.balances["North"]) == (0, 180)


def test_a_bet_can_be_taken_back_while_betting_is_open():
    now = [100]
    game = baccarat.Table(rules("roadside"), {"North": 100}, clock=lambda: now[0])
    game.bet("North", "tie", 10)
    game.bet("North", "player", 5)
    game.take_back("NORTH", "Tie")
    assert (game.balances, game.stakes) == ({"North": 95}, {("North", "player"): 5})
    with pytest.raises(ValueError, match="North has no chips on Tie"):
        game.take_back("North", "tie")
    now[0] = 130
    with pytest.raises(ValueError, match="closed"):
        game.take_back("North", "player")


def test_taking_back_a_hedge_cannot_break_the_bank():
    game = baccarat.Table(rules(), {"North": 100, "South": 100}, pool=10)
    game.bet("North", "banker", 10)
    game.bet("South", "player", 20)
    with pytest.raises(ValueError, match="take those back first"):
        game.take_back("North", "banker")
    game.take_back("South", "player")
    game.take_back("North", "banker")
    assert game.balances == {"North": 100, "South": 100}


def test_the_history_keeps_every_round():
    game = baccarat.Table(rules(), {"North": 10})
    game.bet("North", "player", 1)
    game.deal("9s 8h Kd Kc")
    game.deal("8 9 K K")
    assert [played.gains for played in game.history] == [{("North", "player"): 1}, {}]
    assert (game.last.winner, game.hands, game.settled) == ("banker", (), {})
