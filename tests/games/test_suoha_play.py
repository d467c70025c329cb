"""Hands of Suoha played to a script, at random, and in duels."""

import threading
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cardlab import Estimate, Showdown, deck, hand, suoha, zhajinhua

# Dealt in turn: Ann 8s 9d Ac Ah Kd, Bo Qs Qh 9s Td Qd.
DECK = "8s Qs 9d Qh Ac 9s Ah Td Kd Qd"


def caller(view):
    return "call" if view.to_call else "check"


def script(*actions):
    left = list(actions)
    return lambda view: left.pop(0) if left else caller(view)


def test_the_best_showing_hand_opens_and_the_best_hand_wins():
    result = suoha.play({"Ann": caller, "Bo": caller}, deck=DECK)
    assert [name for _, name, _, _ in result.history[::2]] == ["Bo", "Ann", "Ann", "Ann"]
    assert (result.winners, result.stacks) == (("Bo",), {"Ann": 99, "Bo": 101})


def test_showing_hands_make_no_straights_or_flushes():
    result = suoha.play({"Ann": caller, "Bo": caller}, deck="As Ad 8s 8h 9s 8d Ts Kc Js Qc")
    assert result.history[-2][:2] == (5, "Bo")


def test_a_wild_card_that_is_showing_counts_as_its_best():
    usual = suoha.game(lowest=10)
    game = Showdown(deck(10, jokers=1), 5, usual.ranking.rank, usual.categories, wild="joker")
    dealt = "Qs Qh Tc Ks joker As Js Kd Ac Ah"  # Ann shows 10 Joker J A, and Bo K A K A
    result = suoha.play({"Ann": caller, "Bo": caller}, game=game, deck=dealt)
    assert [move.player for move in result.history[::2]] == ["Bo", "Ann", "Bo", "Bo"]
    assert result.winners == ("Ann",)  # the joker is the king of a straight


def test_a_raise_reopens_the_betting():
    players = {"Ann": script(("Raise", 3)), "Bo": script(("bet", 2), "fold")}
    result = suoha.play(players, deck=DECK)
    assert result.history == ((2, "Bo", "bet", 2), (2, "Ann", "raise", 5), (2, "Bo", "fold", 0))
    assert (result.pot, result.stacks) == (9, {"Ann": 103, "Bo": 97})


def test_show_hand_is_capped_by_the_shortest_stack_and_the_loser_leaves():
    players = {"Ann": script("check", "check", "show hand"), "Bo": caller}
    result = suoha.play(players, {"Ann": 12, "Bo": 100}, deck=DECK)
    assert result.history[-2:] == ((4, "Ann", "show hand", 11), (4, "Bo", "call", 11))
    assert (result.stacks, result.leaving) == ({"Ann": 0, "Bo": 112}, ("Ann",))


def test_a_split_pot_gives_its_odd_chip_to_the_earlier_seat():
    players = {"Ann": caller, "Bo": caller, "Cy": script("fold")}
    deck = "Ks Kh Ac Kd Kc Ad 8h 8s 9h 9s Th Ts"
    result = suoha.play(players, game=suoha.game(tiebreak="split"), deck=deck)
    assert result.stacks == {"Ann": 101, "Bo": 100, "Cy": 99}


@pytest.mark.parametrize(
    "action",
    [
        "call",
        "show hand",
        ("raise", 1),
        ("bet", 0),
        ("bet", 20),
        ("bet", 1.5),
        "bet",
        None,
        ("fold", 1),
    ],
)
def test_an_illegal_action_is_refused(action):
    stacks = {"Ann": 100, "Bo": 100}
    with pytest.raises(ValueError, match="Bo's"):
        suoha.play({"Ann": caller, "Bo": script(action)}, stacks, deck=DECK)
    assert stacks == {"Ann": 100, "Bo": 100}


def test_nobody_checks_a_bet_or_sits_down_short():
    with pytest.raises(ValueError, match="Ann's action"):
        suoha.play({"Ann": script("check"), "Bo": script(("bet", 1))}, deck=DECK)
    with pytest.raises(ValueError, match="Bo's stack"):
        suoha.play({"Ann": caller, "Bo": caller}, {"Ann": 100, "Bo": 4})
    with pytest.raises(ValueError, match="number of players"):
        suoha.play(dict.fromkeys("abcdef", caller))


@given(st.lists(st.integers(5, 40), min_size=2, max_size=5), st.integers(0, 10**6))
def test_random_play_conserves_chips_and_hides_cards(chips, seed):
    random, views = Random(seed), []

    def anything(view):
        views.append(view)
        action = random.choice(view.actions)
        return (
            (action, random.randint(1, view.most_raise)) if action in ("bet", "raise") else action
        )

    stacks = dict(zip("abcde", chips, strict=False))
    result = suoha.play(dict.fromkeys(stacks, anything), stacks, seed=seed)
    assert sum(result.stacks.values()) == sum(chips)
    assert all(result.stacks[name] >= max(0, stacks[name] - 20) for name in stacks)
    hidden = {cards[0] for cards in result.hands.values()}
    for view in views:
        assert hidden & set(hand([view.cards, view.folded, *view.showing.values()])) == {
            view.cards[0]
        }


def test_each_hand_is_fresh_and_records_the_seed_that_repeats_it():
    players = {"Ann": caller, "Bo": caller}
    results = [suoha.play(players) for _ in range(20)]
    assert len({tuple(result.hands.values()) for result in results}) == 20
    assert suoha.play(players, seed=results[0].seed) == results[0]


@pytest.mark.parametrize(("stack", "leaving"), [(5, ("Ann",)), (6, ()), (7, ())])
def test_a_player_with_exactly_the_minimum_stays(stack, leaving):
    result = suoha.play({"Ann": caller, "Bo": caller}, stack, deck=DECK)
    assert (result.stacks["Ann"], result.leaving) == (stack - 1, leaving)


def test_what_a_player_sees():
    views = []

    def watcher(view):
        views.append(view)
        return caller(view)

    players = {"Ann": watcher, "Bo": script(("bet", 2)), "Cy": script("fold")}
    stakes = suoha.Stakes(ante=2, maximum=30)
    suoha.play(players, 50, stakes=stakes, deck="8s Qs Js 9d Qh Jh Ac 9s Ah Td Kd Qd")
    assert views[0] == suoha.View(
        cards=hand("8s 9d"),
        showing={"Bo": hand("Qh")},
        folded=hand("Jh"),
        stacks={"Ann": 48, "Bo": 46, "Cy": 48},
        pot=8,
        to_call=2,
        most_raise=26,
        actions=("call", "fold", "raise"),
        history=((2, "Bo", "bet", 2), (2, "Cy", "fold", 0)),
    )
    assert [view.actions for view in views[1:3]] == [
        ("check", "fold", "bet"),
        ("check", "fold", "bet", "show hand"),
    ]


@pytest.mark.parametrize("seats", ["ab", "abcd"])
def test_a_player_can_compare_its_chance_at_any_table(seats):
    chances = []

    def thinker(view):
        against = list(view.showing.values())
        chance = suoha.game().odds(view.cards, against=against, seen=view.folded, deals=500).share
        chances.append(chance)
        return ("bet", 1) if chance > 0.5 and "bet" in view.actions else caller(view)

    result = suoha.play(dict.fromkeys(seats, thinker), deck="As 8s 9d Tc Ah", seed=1)
    assert "bet" in [move.action for move in result.history]
    assert any(isinstance(chance, Estimate) for chance in chances) == (len(seats) == 4)


def test_a_player_may_spell_the_actions_that_it_sees_in_any_way():
    def bold(view):
        return "show hand" if "Show_Hand" in view.actions else caller(view)

    result = suoha.play({"Ann": bold, "Bo": caller}, deck=DECK)
    assert [move.chips for move in result.history if move.action == "SHOW HAND"] == [19]
    with pytest.raises(ValueError, match="did you mean 'raise'"):
        suoha.play({"Ann": lambda view: "rase" in view.actions, "Bo": caller})


def test_a_duel_cancels_luck_but_claims_no_certainty():
    folding = suoha.duel(lambda view: "fold", caller, deals=50)
    assert folding.low < folding.value == -1 < folding.high
    level = suoha.duel(caller, caller, deals=50)
    assert level.low < level.value == 0 < level.high
    assert level.run == "50 deals, seed 1"


def test_a_duels_interval_is_in_chips_a_hand():
    """The rival folds to any bet, and the player bets on an ace or folds: one ante either way."""
    gains = []

    def aces_only(view):
        gains.append(1 if view.cards[0].rank == 14 else -1)
        return ("bet", 1) if gains[-1] == 1 else "fold"

    def timid(view):
        return "fold" if view.to_call else "check"

    found = suoha.duel(aces_only, timid, deals=400, stakes=suoha.Stakes(maximum=2))
    by_deal = np.reshape(gains, (400, 2)).mean(axis=1)
    mean = by_deal.mean()
    low, high = stats.t.interval(0.95, 399, mean, stats.sem(by_deal))
    unseen = -np.log(0.025) / 400
    assert found.value == pytest.approx(mean)
    assert found.low == pytest.approx(low - unseen * (mean + 2))
    assert found.high == pytest.approx(high + unseen * (2 - mean))


def test_a_duel_calls_its_players_in_order_on_this_thread():
    threads = set()

    def moody(generator):
        def player(view):
            threads.add(threading.get_ident())
            return "fold" if generator.random() < 0.2 else caller(view)

        return player

    first, again = (suoha.duel(moody(Random(1)), caller, deals=300) for _ in range(2))
    assert threads == {threading.get_ident()}
    assert (first.value, first.low) == (again.value, again.low)
    assert suoha.duel(moody(Random(1)), caller, deals=300, seed=2) != first


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: suoha.play([caller, caller]), "a dict from each name to a function"),
        (lambda: suoha.play({"Ann": caller, "Bo": "call"}), "Bo must be a function"),
        (lambda: suoha.play({"Ann": caller}), "number of players.*not 1"),
        (lambda: suoha.play({"Ann": caller, "Bo": caller}, {"Ann": 9}), "Bo's stack"),
        (lambda: suoha.play({"Ann": caller, "Bo": caller}, deck="2s"), "2♠ is not in"),
        (lambda: suoha.play({"Ann": caller, "Bo": caller}, deck="As As"), "A♠ appears twice"),
        (lambda: suoha.duel(caller, caller, game=suoha.game), "game must be a game"),
        (lambda: suoha.duel(caller, caller, game=zhajinhua.game()), "five cards.* 3 cards from 52"),
        (
            lambda: suoha.play({"Ann": caller, "Bo": caller}, game=zhajinhua.game()),
            "five cards.* 3 cards from 52",
        ),
        (
            lambda: suoha.duel(
                caller, caller, game=Showdown(deck(12), 5, lambda five: (0, five[4].rank), ["low"])
            ),
            "cannot rank the face-up cards",
        ),
        (lambda: suoha.duel(caller, caller, stakes=20), "stakes must be"),
        (lambda: suoha.duel(caller, None), "rival must be a function"),
        (lambda: suoha.duel(caller, caller, deals=0), "deals.*not 0"),
        (lambda: suoha.Stakes(ante=0), "ante.*from 1 .*not 0"),
        (lambda: suoha.Stakes(ante=3, maximum=2), "maximum.*from 3"),
        (lambda: suoha.Stakes(ante=6), "minimum.*from 6"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
