"""Niu Niu's special hands and its bank, against a separate count and a count by ranks."""

from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement, permutations
from math import comb, prod

import pytest

from cardlab import Showdown, deck, hand, niuniu
from cardlab.display.niuniu import explorer

ALL = ("five faces", "bomb", "five small")
RICH = niuniu.MULTIPLIERS | {"five faces": 4, "bomb": 5, "five small": 8}


@pytest.mark.parametrize(
    ("multipliers", "sd", "edge"),
    [
        (niuniu.MULTIPLIERS, "1.764574", "4.0245%"),
        ({"niu 7": 2, "niu 8": 2, "niu 9": 3, "niu niu": 4}, "2.167449", "4.6743%"),
    ],
)
def test_the_bank_agrees_with_a_separate_count(multipliers, sd, edge):
    free = niuniu.sheet(multipliers)
    assert (free.gains.total, free.edge, f"{free.sd:.6f}") == (3_986_646_103_440, 0, sd)
    assert f"{float(niuniu.sheet(multipliers, '5%').edge):.4%}" == edge


def test_the_usual_table():
    chances = niuniu.sheet().to_frame().set_index("pay").chance
    assert [f"{float(chances.loc[pay]):.8f}" for pay in (1, 2, 3)] == [
        "0.26619656",
        "0.16271326",
        "0.07109018",
    ]
    sheet = niuniu.sheet(commission=0.05)
    assert sheet.edge == Fraction(267402166147, 6644410172400)
    assert sheet.simulate(10**6).covers(sheet.edge)
    by_hand = niuniu.game().banked(
        lambda mine, theirs, result: (
            (0.95 if result > 0 else -1) * niuniu.MULTIPLIERS.get(mine if result > 0 else theirs, 1)
        )
    )
    assert by_hand.edge == sheet.edge


def test_the_banks_risk():
    risk = niuniu.sheet().banker_risk(nights=2000)
    assert list(map(float, risk.sd)) == pytest.approx([1.77, 2.99, 4.16, 5.32, 6.47], rel=0.01)
    assert risk.worst_case.tolist() == [3, 6, 9, 12, 15]


@pytest.mark.slow
def test_one_deck_holds_only_two_five_smalls():
    game = niuniu.game(ALL)
    worst = niuniu.sheet(RICH, specials=ALL).worst_case(4)
    assert worst.loss == 8 + 8 + 5 + 5
    assert sorted(map(game.classify, worst.players)) == 2 * ["bomb"] + 2 * ["five small"]
    assert [game.compare(cards, worst.banker) for cards in worst.players] == [1] * 4


@pytest.mark.parametrize("order", list(permutations(ALL)), ids=" < ".join)
def test_special_hands_in_any_order(order):
    rank, counts = partial(niuniu._rank, order), Counter()
    cards = {card.rank: card for card in hand("2s 3s 4s 5s 6s 7s 8s 9s Ts Js Qs Ks As")}
    for ranks in combinations_with_replacement(range(14, 1, -1), 5):
        if ways := prod(comb(4, held) for held in Counter(ranks).values()):
            counts[rank(tuple(cards[each] for each in ranks))[0]] += ways
    expected = {"five faces": 792, "bomb": 624, "five small": 776}
    expected[min("five faces", "bomb", key=order.index)] -= 24
    expected[min("five small", "bomb", key=order.index)] -= 16
    assert {name: counts[11 + place] for place, name in enumerate(order)} == expected


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        ("Ks Kh Qs Qh Js", "Kc Kd Qc Qd Jh"),  # by suit
        ("Js Jh Jd Qs Qh", "Ks Kh Kd Td Ts"),  # five faces over niu niu
        ("6s 6h 6d 6c 2s", "5s 5h 5d 5c Ks"),  # by the four
        ("2s 2h 2d 2c 9s", "As Ah Ad Ac Ks"),  # aces are low
        ("As Ah 2s 2h 3d", "Ks Kh Kd Kc Qs"),
        ("As Ah 2s 2h 4d", "Ac Ad 2c 3s 3h"),
    ],
)
def test_the_order_of_special_hands(winner, loser):
    assert niuniu.game(ALL).compare(winner, loser) == 1


def test_the_default_game_has_no_special_hands():
    assert niuniu.game().categories == ("no niu", *(f"niu {n}" for n in range(1, 10)), "niu niu")
    assert niuniu.game().classify("Ks Kh Kd Kc Qs") == "niu niu"
    assert niuniu.game("") is niuniu.game([]) is niuniu.game()
    assert niuniu.game(" 五花牛、BOMB < five_small") is niuniu.game(ALL)


def test_the_rank_serves_a_game_with_wild_cards():
    names, rank = [*niuniu.LABELS, *ALL], niuniu.game(ALL).ranking.rank
    wild = Showdown(deck(lowest=12, jokers=1), 5, rank, names, wild="joker")
    assert wild.classify("Qs Qh Qd As joker") == wild.classify("Qs Qh Qd Qc joker") == "bomb"
    assert rank(hand("Qs Qs Qh Qd Qc", decks=2))[0] == names.index("bomb")


def test_a_special_hand_with_no_multiplier_pays_as_the_hand_below():
    pays = niuniu.pays({"牛牛": "3", "bomb": 5}, ALL)
    assert [pays[name] for name in ("niu 9", "niu niu", *ALL)] == [1, 3, 3, 5, 5]


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"specials": ["bom"]}, "did you mean 'bomb'"),
        ({"specials": ["bomb", "炸弹"]}, "'bomb' is in the special hands twice"),
        ({"specials": {"bomb"}}, "in order"),
        ({"specials": True}, "in order"),
        ({"multipliers": {"niuniu": 3}}, "did you mean 'niu niu'"),
        ({"multipliers": {"niu 7": -2}}, "'niu 7' cannot be negative"),
        ({"multipliers": {"bomb": 5}}, "'bomb' has a multiplier, but is not among"),
        ({"commission": 5}, "commission must be a share from 0 to 1"),
        ({"commission": "-1%"}, "commission must be a share from 0 to 1"),
    ],
)
def test_bad_house_rules_are_named(rules, words):
    with pytest.raises(ValueError, match=words):
        niuniu.sheet(**rules)


@pytest.mark.slow
def test_the_explorer_follows_its_controls():
    shown = explorer(RICH, 0.05, ALL, hand="Ks Qh 5d 5c", players=3, rounds=10)
    assert repr(niuniu.sheet(RICH, 0.05, ALL)) in repr(shown)
    shown.controls["specials"].value = ()
    shown.controls["commission"].value = "２.５ %"
    assert repr(niuniu.sheet(commission=0.025)) in repr(shown)
    assert "K♠ Q♥ 5♦ 5♣ beats a banker with any cards 76.10% of the time" in repr(shown)
    assert "\n2 | +0.0402 |" in repr(shown)
    shown.controls["niu 9"].value = "lots"
    _, refusal = repr(shown).splitlines()  # the settings, and nothing but this
    assert refusal.startswith("⚠ the pay for 'niu 9'")
