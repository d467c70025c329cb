"""The betting rules, and histories as people type them."""

import dataclasses
from fractions import Fraction

import numpy as np
import pytest

from cardlab.betting import ACTIONS, Bounds, Rules, label, spot_after
from cardlab.betting.histories import BLIND_WORDS, WORDS


@pytest.mark.parametrize(
    ("rules", "spots"), [(Rules(), 1797), (Rules(rounds=2), 380), (Rules(blind=(0, 0)), 142)]
)
def test_the_size_of_the_tree(rules, spots):
    histories = [spot.history for spot in rules.start.onward()]
    assert len(set(histories)) == len(histories) == spots
    assert histories[:2] == [(), rules.start.actions[:1]]


@pytest.mark.parametrize(
    ("rules", "history", "prices"),
    [
        ({}, "", {"look": 0, "fold": 0, "call": 1, "raise": 2}),
        ({}, "look", {"fold": 0, "call": 2, "raise": 4}),
        ({}, "look call", {"look": 0, "fold": 0, "call": 1, "raise": 2}),
        ({}, "raise look", {"fold": 0, "call": 4, "raise": 8}),
        ({}, "raise raise", {"look": 0, "fold": 0, "call": 4, "compare": 4}),
        ({}, "look call call", {"fold": 0, "call": 2, "raise": 4, "compare": 2}),
        ({"cap": 3}, "raise look", {"fold": 0, "call": 4, "raise": 6}),
        ({"cap": 1}, "look", {"fold": 0, "call": 2}),
        ({"seen_pays": "2.5"}, "look", {"fold": 0, "call": 2.5, "raise": 5}),
        ({"blind": (False, True)}, "", {"fold": 0, "call": 2, "raise": 4}),
        ({"blind": (True, False)}, "call", {"fold": 0, "call": 2, "raise": 4}),
        (
            {"compare_from": 1, "compare_pays": 3},
            "look",
            {"fold": 0, "call": 2, "raise": 4, "compare": 6},
        ),
        ({"compare_from": 3, "cap": 1}, "call call call look", {"fold": 0, "call": 2}),
        ({"compare_pays": 0, "cap": 1}, "call call look", {"fold": 0, "call": 2, "compare": 0}),
        ({}, "call " * 6, {}),
    ],
)
def test_what_may_be_done_and_at_what_price(rules, history, prices):
    assert list(spot_after(Rules(**rules), history).prices.items()) == list(prices.items())


@pytest.mark.parametrize(
    ("history", "lose_tie_win"),
    [
        ("fold", [-1, -1, -1]),
        ("raise look fold", [1, 1, 1]),
        ("call look call compare", [-3, -3, 3]),
        ("call look call call compare", [-3, 5, 5]),
        ("call look call call call call call", [-4, 1.5, 7]),
        ("raise raise call call call look call", [-11, 3, 17]),
    ],
)
def test_who_takes_the_pot(history, lose_tie_win):
    end = spot_after(Rules(), history)
    assert end.over
    assert [end.gain(0, outcome) for outcome in (-1, 0, 1)] == lose_tie_win
    assert [-end.gain(1, -outcome) for outcome in (-1, 0, 1)] == lose_tie_win


def test_a_spot_says_where_the_hand_stands():
    spot = spot_after(Rules(), "call look raise call")
    assert (spot.seat, spot.round, spot.stake, spot.paid, spot.pot) == (1, 2, 2, (4, 5), 9)
    assert (spot.blind, spot.facing_blind, spot.over) == (False, True, False)
    assert [earlier.history for earlier in spot.before] == [spot.history[:n] for n in range(4)]
    assert repr(Rules().start) == "at the start"
    with pytest.raises(ValueError, match="cannot look after 'call look raise call': seat 2 has"):
        spot.after("look")
    with pytest.raises(ValueError, match="the betting is not over"):
        spot.gain(0, 1)


def test_rules_are_plain_values():
    typed = Rules(rounds=np.int64(3), cap=4.0, seen_pays=Fraction(2), blind=[1, True])
    assert repr(typed) == repr(Rules())
    assert {typed, Rules()} == {Rules()}
    assert dataclasses.replace(typed, rounds=2) == Rules(rounds=2)
    with pytest.raises(TypeError):
        Rules(2, 4)
    for value, field in [(typed, "rounds"), (typed.start, "stake")]:
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(value, field, 2)


@pytest.mark.parametrize(
    ("rule", "allowed", "refused"),
    [
        ("rounds", [1, 100], [0, 101, 2.5, True, None]),
        ("cap", [1, 1024], [0.99, 1025, float("inf"), "high"]),
        ("seen_pays", [1, 1.5], [0.99, float("nan")]),
        ("compare_from", [1, 99], [0, 1.5]),
        ("compare_pays", [0, 0.5], [-0.01]),
        ("seats", [2, 9], [1, 10, "six"]),
        ("look_from", [1, 4], [0, None]),
        ("blind_limit", [None, 0, 4], [-1, True]),
        ("side_show", [True], ["no"]),
        ("seen_asks_blind", [False], ["no"]),
        ("pot_limit", [None, 3, 2048], [2, "none"]),
        ("rake", [0, 0.05], [5, -0.01, "five"]),
        ("blind", [(False, True)], ["no", (True,), (True, "no"), (2, 1), (1, 1, 1)]),
    ],
)
def test_each_rule_has_its_limits(rule, allowed, refused):
    assert [getattr(Rules(**{rule: value}), rule) for value in allowed] == allowed
    for value in refused:
        with pytest.raises(ValueError, match=f"^{rule} "):
            Rules(**{rule: value})


@pytest.mark.parametrize(
    "typed",
    [
        " Call, LOOK; raise -> look ",
        "ｃａｌｌ　ｌｏｏｋ　ｒａｉｓｅ　ｌｏｏｋ",
        "calls/sees/raises/looks.",
        "call_look_raise_look",
        "跟注 看牌 加注 看牌",
        "跟注，看牌、加注→看牌。",
        "跟看加看",
        "跟注看牌加注看牌",
        "闷看加看",
        "蒙看加看",
        "蒙牌，看牌，加注，看牌",
        "blind look raise look",
        "Bet, see, raise, see",
        "boot, boot, blind, seen, raise, seen",
        "Chaal seen raise seen",
        "闷跟 看牌 加註 看",
        "call看牌raise看牌",
        "\ufeffcall\nlook\traise look",
        ["call", "看", "raise look"],
        spot_after(Rules(rounds=2), "call look raise look"),
    ],
)
def test_a_history_as_people_type_it(typed):
    assert spot_after(Rules(), typed) == spot_after(Rules(), "call look raise look")


def test_every_action_answers_to_its_own_names():
    assert [WORDS[chinese] for chinese in ACTIONS.values()] == list(ACTIONS)
    assert [WORDS[action] for action in ACTIONS] == list(ACTIONS)
    assert label("compare") == "Compare 比牌"
    assert spot_after(Rules(), "闷加 闷 开牌").history == ("raise", "call", "compare")
    assert spot_after(Rules(), "blind, bet").history == ("call", "call")
    assert spot_after(Rules(), ["blind", "raise"]).history == ("call", "raise")
    assert set(BLIND_WORDS.values()) == {"call", "raise"}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("compare", "action 1, at the start: 'compare' is not allowed, as comparing starts in"),
        ("call 比牌 call", "^第 2 个动作：不能“比牌”，第 2 轮起才能比牌，现在是第 1 轮$"),
        ("look look", "action 2, .* seat 1 has already seen its cards"),
        ("raise raise raise", "action 3, .* the stake is at its cap of 4"),
        ("fold call", "action 2, .* the betting is over"),
        ("call call compare fold", "action 4, .* the betting is over"),
        ("call " * 7, "action 7, .* the betting is over"),
        ("call check", "action 2, after 'call': 'check' is unknown; the actions are look, fold"),
        ("raise 2", "action 1, at the start: 'raise 2' is unknown"),
        ("call boot", "action 2, after 'call': 'boot' is unknown"),
        ("跟注 不跟", "^第 2 个动作：不认识“不跟”；动作有看牌、弃牌"),
        ("call look 蒙", "^第 3 个动作：不能“蒙”，2 号位已经看过牌$"),
        ("call look blind", "action 3, .* 'blind' is not allowed, as seat 2 has already seen"),
        ("加加加", "^第 3 个动作：不能“加”，注额已经封顶（4）$"),
        ("弃牌 跟注", "^第 2 个动作：不能“跟注”，这一局已经结束$"),
        ("blind chaal", "'blind chaal' may be one action or two"),
        ("闷跟看", "^“闷跟”可能是一个动作，也可能是两个"),
        ("看蒙加", "^“蒙加”可能是一个动作，也可能是两个"),
        ("blind bet", "'blind bet' may be one action or two"),
        ("call raise blind", "'raise blind' may be one action or two"),
        (None, "a history is actions in order"),
        ({"call", "look"}, "a history is actions in order"),
    ],
)
def test_an_illegal_history_is_refused_at_the_wrong_action(typed, cause):
    with pytest.raises(ValueError, match=cause):
        spot_after(Rules(), typed)


FOUR = {"seats": 4, "compare_from": 1, "cap": 1}
SEEN = FOUR | {"blind": False}


@pytest.mark.parametrize(
    ("rules", "history", "seat", "actions"),
    [
        (SEEN, "", 0, "fold, call, compare, compare 2, compare 3"),
        (SEEN, "fold", 1, "fold, call, compare, compare 3"),
        (SEEN, "compare 3", 0, "won, lost"),
        (SEEN, "compare 2, won", 2, "fold, call, compare, compare 4"),
        (SEEN, "compare, lost, pack", 2, "fold, call, compare"),
        (SEEN, "比3，输了，弃，比", 2, ""),
        (SEEN | {"side_show": True}, "chaal", 1, "fold, call, compare"),
        (SEEN | {"side_show": True}, "chaal, side show", 0, "accept, refuse"),
        (SEEN | {"side_show": True}, "chaal, sideshow, accept", 1, "won, lost"),
        (SEEN | {"side_show": True}, "chaal, Side-Show, deny", 2, "fold, call, compare"),
        (FOUR | {"side_show": True}, "blind, seen", 1, "fold, call"),
        (FOUR | {"side_show": True}, "pack, pack", 2, "look, fold, call, compare"),
        (FOUR | {"seen_asks_blind": False}, "look, call, call, look", 2, "fold, call, compare 1"),
        (FOUR | {"look_from": 2, "compare_from": 3}, "call " * 3, 3, "fold, call"),
        (FOUR | {"look_from": 2, "compare_from": 3}, "call " * 4, 0, "look, fold, call"),
        (FOUR | {"blind_limit": 1, "compare_from": 3}, "call " * 4, 0, "fold, call"),
        (FOUR | {"pot_limit": 6, "compare_from": 3}, "call", 1, "look, fold, call"),
        (FOUR | {"pot_limit": 6}, "call, compare", 1, "won, lost"),
        (FOUR | {"pot_limit": 6}, "call, call", 2, ""),
    ],
)
def test_who_may_do_what_at_a_full_table(rules, history, seat, actions):
    spot = spot_after(Rules(**rules), history)
    assert (spot.seat, ", ".join(spot.actions), spot.over) == (seat, actions, not actions)
    assert spot_after(spot.rules, repr(spot)[7:-1] if history else "") == spot


def test_a_spot_says_who_is_still_in_and_who_is_paid():
    rules = Rules(**SEEN, rounds=1, rake="10%")
    spot = spot_after(rules, "call, fold, compare 1, won")
    assert (spot.still_in, spot.opponents, spot.paid) == ((2, 3), 1, (3, 1, 3, 1))
    assert spot.history == ("call", "fold", "compare", "won")
    assert spot.after("call").gains([2, 3]) == pytest.approx([-3, -1, 1.5, 1.5])
    assert spot.after("compare").gains([2, 3]) == pytest.approx([-3, -1, 6, -3])
    assert spot.after("fold").gains([3]) == pytest.approx([-3, -1, 4.2, -1])


@pytest.mark.parametrize(
    ("rules", "history", "cause"),
    [
        (SEEN, "compare 3 lost", "who lost is unclear; after a comma, say how the asker did"),
        (SEEN, "compare, 3 lost", "who lost is unclear"),
        (SEEN, "compare, call", "must first say whether seat 1 won or lost"),
        (SEEN, "compare 1", "not an opponent who is still in"),
        (SEEN, "fold, compare 1", "not an opponent who is still in"),
        (SEEN, "compare 5", "not an opponent who is still in"),
        (SEEN, "won", "no comparison is waiting"),
        (SEEN | {"side_show": True}, "compare 2", "a side show is with the seat before"),
        (SEEN | {"side_show": True}, "compare, won", "seat 4 must accept or refuse"),
        (FOUR | {"look_from": 3}, "look", "looking starts in round 3"),
        (FOUR | {"seen_asks_blind": False}, "seen, show", "may not compare with a blind one"),
    ],
)
def test_a_full_tables_history_is_refused_with_its_cause(rules, history, cause):
    with pytest.raises(ValueError, match=cause):
        spot_after(Rules(**rules), history)


def test_rules_fit_any_number_of_seats_unless_they_name_each():
    assert dataclasses.replace(Rules(blind=False), seats=3).blind == (False,) * 3
    with pytest.raises(ValueError, match="for each of 3 seats"):
        dataclasses.replace(Rules(blind=(False, True)), seats=3)
    with pytest.raises(ValueError, match="'Seats' is not a betting rule; there are seats, rounds"):
        Rules(Seats=6)
    with pytest.raises(ValueError, match="blind_limit must be a whole number from 2"):
        Rules(look_from=3, blind_limit=1)
    with pytest.raises(ValueError, match="that action is unknown"):
        Rules().start.after("side show")


@pytest.mark.parametrize(
    ("low", "high", "spec", "shown"),
    [
        (-0.0561, -0.0549, "", "-0.057 to -0.054"),
        (-0.0001, 0.0001, ".2f", "-0.01 to 0.01"),
        (-1e-15, 1e-15, "", "0"),
        (0.5, 0.5, "+.1f", "+0.5"),
    ],
)
def test_bounds_are_rounded_outward(low, high, spec, shown):
    assert format(Bounds(low, high), spec) == shown


def test_bounds_on_a_difference_and_for_the_other_seat():
    assert Bounds(1, 2) - Bounds(10, 20) == Bounds(-19, -8)
    assert [Bounds(1, 4).of(seat) for seat in (0, 1)] == [Bounds(1, 4), Bounds(-4, -1)]
    assert (Bounds(1, 4).value, Bounds(1, 4).gap) == (2.5, 3)
