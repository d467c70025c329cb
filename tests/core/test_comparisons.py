"""Our values read the text that they are compared with, or refuse it. None is silently False."""

import copy
import json
import pickle
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pandas as pd
import pytest

from cardlab import (
    JOKER,
    Card,
    Showdown,
    baccarat,
    bao,
    deck,
    hand,
    shuffles,
    zhajinhua,
)

GAME = zhajinhua.game()
ACE = Card(14, "♠")
TRAIL = GAME.classify("As Ah Ad")
BANKER_WINS = baccarat.rules().play("K 9 K K")
CASES = [  # a value, what it equals, what it does not, and what is refused
    (
        ACE,
        ["As", "黑桃A", "A", 14, "spades"],
        ["Ah", "K", 13, "♥", "joker"],
        ["Ass", "As Kd", 21, ["As", "Kd"]],
    ),
    (JOKER, ["joker", "大王"], ["A", "spades"], ["jokr"]),
    (ACE.suit, ["♠", "S", "Spades", "黑桃", "♠️"], ["♥", "h", "🃏"], ["black", "♠♥", "", 3]),
    (ACE.suit_rank, [3, "♠", "spades"], [0, "♦"], ["black"]),
    (hand("As Kd"), ["A♠ K♦", "as,kd"], ["As Kh", "As"], ["Kd As", "pair"]),
    (TRAIL, ["three of a kind", "Trail", "豹子"], ["pair", "同花", "high card"], ["tral", 14]),
    (GAME.classify("Ks 9h 4d"), ["K high", "high card", "单K"], ["A high"], ["full house"]),
    (GAME.categories[-1], ["trail"], ["colour"], ["tral"]),
    (bao.paid_as((9,)), ["nine", "九点"], ["Eight"], [9, "pair"]),
    (BANKER_WINS.winner, ["banker", "Banker", "庄", "莊"], ["Player", "和"], ["B", "bank"]),
    (shuffles.riffle * 2, ["Riffle + riffle"], ["riffle"], ["rifle"]),
]


@pytest.mark.parametrize(
    ("value", "same", "different", "refused"), CASES, ids=lambda x: f"{x!s:.9}"
)
def test_a_value_reads_what_it_is_compared_with(value, same, different, refused):
    for each in value, pickle.loads(pickle.dumps(value)), copy.deepcopy(value):
        assert each == value and hash(each) == hash(value) and each not in (None, 0.5)
        for typed, is_equal in [*((t, True) for t in same), *((t, False) for t in different)]:
            assert (each == typed, typed == each, each in [typed]) == (is_equal,) * 3, typed
            assert (each != typed, typed != each) == (not is_equal,) * 2, typed
        for typed in refused:
            with pytest.raises(ValueError):
                assert each != typed


def test_a_refusal_s_advice_works():
    for value in ACE, TRAIL:
        with pytest.raises(ValueError, match=r"str\(\.\.\.\) == "):
            assert value != "fold"
        assert str(value) != "fold"
    with pytest.raises(ValueError, match=r"sorted\(cards\) == sorted\(hand\('Kd As'\)\)"):
        assert hand("As Kd") != "Kd As"
    assert sorted(hand("As Kd")) == sorted(hand("Kd As"))


def test_any_tuple_or_list_of_cards_reads_text():
    with_a_seven = 22_100 - 17_296  # all hands, less those of the other 48 cards
    assert sum("7" in cards for cards in combinations(deck(), 3)) == with_a_seven
    own = Showdown(deck(), 3, lambda cards: ("7" in sorted(cards),), ["none", "seven"])
    assert own.counts()["count"]["seven"] == with_a_seven


@pytest.mark.parametrize(
    ("test", "hands"),
    [
        (lambda cards: cards[0] == "As", 19),
        (lambda cards: cards[1] == 14, 6),
        (lambda cards: all(card.suit == "spades" for card in cards), 10),
        (lambda cards: cards == "As Kd", 1),
    ],
)
def test_a_rank_function_compares_with_text(test, hands):
    own = Showdown(deck(lowest=10), 2, lambda cards: (test(cards),), ["no", "yes"])
    assert own.counts()["count"]["yes"] == hands


def test_settle_compares_categories_and_kinds_with_text():
    def chance(test, **options):
        return -GAME.banked(lambda mine, theirs, _: int(test(mine, theirs)), **options).edge

    def kind(rank):
        return GAME.categories[rank[0]] if rank[0] >= 10 else "Nothing"

    assert chance(lambda mine, _: mine == "trail") == Fraction(52, 22_100)
    assert chance(lambda _, theirs: theirs in ("colour", "顺金")) == Fraction(1144, 22_100)
    assert chance(lambda mine, _: mine == "nothing", kinds=kind) == Fraction(16_440, 22_100)
    assert chance(lambda mine, _: mine == "trio", kinds=kind) == Fraction(52, 22_100)
    with pytest.raises(ValueError, match="'K high' is not a kind of hand"):
        chance(lambda mine, _: mine == "K high", kinds=kind)


def test_categories_are_in_the_game_s_order_and_never_the_alphabet_s():
    pair, flush = GAME.classify("9s 9h 4d"), GAME.classify("9s 7s 4s")
    assert flush > pair >= pair and max(TRAIL, flush, pair) == "trail"
    with pytest.raises(TypeError, match=r"game\.categories\.index"):
        assert flush >= "pair"
    assert GAME.categories.index(flush) >= GAME.categories.index("对子")
    assert ("trail" in GAME.categories, "full house" in GAME.categories) == (True, False)


def test_a_baccarat_bet_and_count_compare_the_winner_with_text():
    rules = baccarat.rules().with_bet("mine", lambda end: end.winner == "Banker", pays=1)
    win = rules.bets().win
    assert win["mine"] == win["banker"] == rules.winners().chance(lambda side: side == "庄")


def test_a_pay_table_reads_names_everywhere_and_cannot_be_edited():
    table = GAME.pay_table({"trail": 5})
    for each in table, pickle.loads(pickle.dumps(table)):
        assert (each.get("trail", 0), each.get("豹子"), each.get("Pair", -1)) == (5, 5, -1)
        assert ("Trio" in each, TRAIL in each, "pair" in each, each["pair"]) == (
            True,
            True,
            False,
            0,
        )
        for misspelt in each.get, each.__contains__, each.__getitem__:
            with pytest.raises(ValueError, match="'tral' is not"):
                misspelt("tral")
        with pytest.raises(TypeError, match="cannot be edited"):
            each["trail"] = 6
    assert {**table, "pair": 1} == {"three of a kind": 5, "pair": 1}


def test_names_still_serve_as_keys_in_pandas_and_in_json():
    names = [GAME.classify(cards) for cards in combinations(deck(), 3)]
    exact = GAME.counts()["count"]
    assert Counter(names) == exact.to_dict()
    column = pd.Series(names)
    for counted in column.value_counts(), column.groupby(column).size():
        assert (counted / exact).eq(1).all()
    pays = pd.Series({"flush": 4, "pair": 1})  # in the alphabet's order, and not the game's
    assert (counted * pays).dropna().to_dict() == {"flush": 4 * 1096, "pair": 3744}
    assert json.dumps({TRAIL: ACE.suit}) == json.dumps({"three of a kind": "♠"})
    cards = pd.DataFrame({"card": deck(), "suit": [card.suit for card in deck()]})
    assert cards.groupby("suit").size().to_dict() == dict.fromkeys("♠♥♣♦", 13)
    assert cards["card"].nunique() == 52
