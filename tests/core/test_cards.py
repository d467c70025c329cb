import re
import subprocess
import sys
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from cardlab import JOKER, Card, deal, deck, hand
from cardlab.cards import read, read_cards_or_ranks


@pytest.mark.parametrize(
    ("spellings", "card"),
    [
        (
            "As|as|AS|A♠|♠A|♠\ufe0fA|A♠\ufe0f|♤a|黑桃A|黑桃 A|Ａｓ|黑桃Ａ|🂡|\ufeffAs\r\n|sA",
            Card(14, "♠"),
        ),
        ("10h|Th|tH|紅心10|红心10|红桃10|紅桃T|１０♥|♡10|❤\ufe0f10|🂺", Card(10, "♥")),
        ("Kd|方块K|方塊k|方片K|K♢|🃎", Card(13, "♦")),
        ("Qc|梅花Q|草花Q|♧Q|🃝", Card(12, "♣")),
    ],
)
def test_spellings(spellings, card):
    for text in spellings.split("|"):
        assert hand(text) == (card,), text


@pytest.mark.parametrize(
    "cards",
    [
        "AsKd9c",
        "As,Kd, 9c",
        "As，Kd，9c",
        "As、Kd\u30009c",
        "♠A♦K♣9",
        "黑桃A方块K梅花9",
        "🂡🃎🃙",
        ["As", "Kd 9c"],
        (Card(14, "♠"), ["Kd"], "9c"),
    ],
)
def test_separators(cards):
    assert str(hand(cards)) == "A♠ K♦ 9♣"


@pytest.mark.parametrize(
    "word",
    [
        "15h",
        "21s",
        "Ax",
        "A",
        "黑桃",
        "🂬",
        "AsKx",
        "100h",
        "♠AK",
        "<b>",
        "ace",
        "H15",
        "??",
        "1.5s",
    ],
)
def test_an_unknown_card_is_named(word):
    with pytest.raises(ValueError, match=re.escape(word)):
        hand(f"2c {word}, 3d")


@pytest.mark.parametrize("cards", [None, 14, ["As", 3.5], b"As"])
def test_what_is_not_text_is_refused(cards):
    with pytest.raises(ValueError, match="is not a card"):
        hand(cards)


def test_a_card_twice_is_refused_in_a_hand_but_not_a_shoe():
    with pytest.raises(ValueError, match="A♠ appears twice"):
        hand("A♠ As Kd")
    assert len(read("A♠ As Kd")) == 3


@given(
    st.lists(st.sampled_from(deck(jokers=1)), unique=True, max_size=8),
    st.sampled_from(["", " ", ","]),
)
def test_printed_cards_read_back(cards, gap):
    assert hand(gap.join(map(str, cards))) == hand(hand(cards).ascii) == tuple(cards)


@given(st.text())
def test_any_text_is_read_or_refused(text):
    try:
        cards = hand(text)
    except ValueError:
        return
    assert set(cards) <= set(deck(jokers=1))


def test_decks():
    assert [len(set(deck(lowest))) for lowest in (2, 6, 7, 8)] == [52, 36, 32, 28]
    with pytest.raises(ValueError, match="lowest"):
        deck(1)
    with pytest.raises(ValueError, match="not a card"):
        Card(1, "♠")


def test_hands_display_as_cards():
    html = hand("As Kh")._repr_html_()
    assert re.findall(r"color:(#\w+);.*?>(.*?)<", html) == [("#1a1a1a", "A♠"), ("#c01c28", "K♥")]


@pytest.mark.parametrize(
    ("typed", "means"),
    [
        ("方9，梅8，紅7，黑6，草5", "9d 8c 7h 6s 5c"),
        ("12c 14h 1s 11d 13d", "Qc Ah As Jd Kd"),
        ("D13 c01 H09 ♥1 s0", "Kd Ac 9h Ah Ts"),
        ("0D0s", "Td Ts"),
        ("[ 10 ♠ ] , [ Q ❤ ]", "Ts Qh"),
        ("('2c', '3d')", "2c 3d"),
        ("{2c/3d+4h}", "2c 3d 4h"),
        ("2c-3d|4h", "2c 3d 4h"),
        ("c2-d3_h4", "2c 3d 4h"),
        ("2-c 3_d 4:h", "2c 3d 4h"),
        ("Queen of Diamonds and SIX of club", "Qd 6c"),
        ("three_of_hearts seven-of-spades AceOfClubs", "3h 7s Ac"),
        ("hearts 10, diamond_1, spadeK", "Th Ad Ks"),
        ("S.12\tD.2\nH.1", "Qs 2d Ah"),
        ("【黑桃 A】“红桃 K”。", "As Kh"),
        ("黑桃 A红桃 K", "As Kh"),
        ("A  s K\u00a0h", "As Kh"),
    ],
)
def test_the_spellings_of_other_programs(typed, means):
    assert hand(typed).ascii == means


@pytest.mark.parametrize(
    ("typed", "first"),
    [("KDD 9HH", "KDD"), ("K D9 H3", "K"), ("As Kdd-9h", "Kdd"), ("Q 9s Zz", "Q")],
)
def test_the_first_thing_that_cannot_be_read_is_named(typed, first):
    with pytest.raises(ValueError, match=f"cannot read '{first}' "):
        hand(typed)


def test_jokers():
    assert hand("joker JOKER 大王小王 🃏 red joker, black_joker") == (JOKER,) * 7
    assert [card.is_joker for card in sorted(hand("joker As 2d"))] == [False, False, True]
    assert hand("Js joker").ascii == "Js Joker"


def test_a_hand_from_a_shoe():
    assert len(hand("As As Kd", decks=2)) == 3
    with pytest.raises(ValueError, match="A♠ appears 3 times, but 2 decks have 2"):
        hand("As As As", decks=2)
    assert Counter(deck(decks=8, jokers=2)) == dict.fromkeys(deck(), 8) | {JOKER: 2}


def test_ranks_need_no_suits():
    found = read_cards_or_ranks("A 9 9, 10h ace 1 0 K99 黑桃Q")
    ranks = [getattr(each, "rank", each) for each in found]
    assert ranks == [14, 9, 9, 10, 14, 14, 10, 13, 9, 9, 12]
    assert read_cards_or_ranks([1, "J", 10, Card(2, "♠")]) == [14, 11, 10, Card(2, "♠")]
    for unclear in ("110", "9.0", "15", "♠"):
        with pytest.raises(ValueError, match=f"cannot read '{unclear}'"):
            read_cards_or_ranks(unclear)


def test_a_deal_is_fresh_unless_seeded():
    deals = [deal(deck(), players=6, cards=3) for _ in range(100)]
    assert len(set(map(tuple, deals))) == 100
    assert all(deal(deck(), 6, 3, seed=hands.seed) == hands for hands in deals)


def test_a_deal_takes_each_copy_once_and_sorts_each_hand():
    shoe = deck(13, decks=2, jokers=2)
    hands = deal(shoe, players=6, cards=3, seed=1)
    assert Counter(card for held in hands for card in held) == Counter(shoe)
    assert all(list(held) == sorted(held, reverse=True) for held in hands)
    with pytest.raises(ValueError, match="need 21 cards, but the deck has 18"):
        deal(shoe, players=7, cards=3)


def test_every_deal_is_as_likely():
    seen = Counter(tuple(deal("2s 3s 4s 5s 6s", 2, 2, seed)) for seed in range(6000))
    assert len(seen) == 30
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_cards_load_without_numba_or_pandas():
    code = "import sys, cardlab.cards; print({'numba', 'pandas', 'IPython'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("wanted", "count"),
    [
        ("As", 1), ("黑桃A", 1), (Card(14, "♠"), 1), (hand("As"), 1), ("Ad", 0), ("A", 2),
        ("ace", 2), (14, 2), ("10", 1), ("Q", 0), ("♠", 2), ("♠\ufe0f", 2), ("Spades", 2),
        ("红桃", 1), ("c", 0), ("joker", 1), (None, 0),
    ],
)  # fmt: skip
def test_in_and_count_read_a_card_a_rank_or_a_suit(wanted, count):
    held = hand("As Ah Ks 10d joker")
    for same in held, held[::-1], held[:2] + held[2:]:
        assert (same.count(wanted), wanted in same) == (count, count > 0)


@pytest.mark.parametrize(
    ("wanted", "message"),
    [("Zs", "cannot read 'Zs'"), ("As Kd", "one card, rank or suit"), ("", "one card"), (15, "15")],
)
def test_a_hand_refuses_a_question_that_it_cannot_read(wanted, message):
    with pytest.raises(ValueError, match=message):
        hand("As Kd").count(wanted)


@pytest.mark.parametrize(("size", "cards"), [(54, 9), (52, 1), (85, 1), (86, 1), (104, 3)])
def test_a_seed_deals_what_pythons_own_sample_does(size, cards):
    stock = deck(decks=2, jokers=2)[-size:]
    dealt = Random(7).sample(stock, 6 * cards)
    expected = [tuple(sorted(dealt[seat::6], reverse=True)) for seat in range(6)]
    assert deal(stock, 6, cards, seed=7) == expected


def test_index_reads_text_as_in_does():
    held = hand("As Kd Ks")
    assert (held.index("kd"), held.index("K", 2), held.index("黑桃"), held.index(held[2])) == (
        1,
        2,
        0,
        2,
    )
    with pytest.raises(ValueError, match="not in"):
        held.index("Qd")
