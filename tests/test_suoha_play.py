from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlab import hand, suoha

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


def test_duel():
    assert suoha.duel(lambda view: "fold", caller, deals=50).value == -1
    assert suoha.duel(caller, caller, deals=50).value == 0
