import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlab import Card, deck, hand
from cardlab.cards import read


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
    "word", ["1h", "11s", "Ax", "A", "黑桃", "🃏", "🂬", "AsKx", "100h", "♠AK", "<b>"]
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


@given(st.lists(st.sampled_from(deck()), unique=True, max_size=8), st.sampled_from(["", " ", ","]))
def test_printed_cards_read_back(cards, gap):
    assert hand(gap.join(map(str, cards))) == hand(hand(cards).ascii) == tuple(cards)


@given(st.text())
def test_any_text_is_read_or_refused(text):
    try:
        cards = hand(text)
    except ValueError:
        return
    assert set(cards) <= set(deck())


def test_decks():
    assert [len(set(deck(lowest))) for lowest in (2, 6, 7, 8)] == [52, 36, 32, 28]
    with pytest.raises(ValueError, match="lowest"):
        deck(1)
    with pytest.raises(ValueError, match="not a card"):
        Card(1, "♠")


def test_hands_display_as_cards():
    html = hand("As Kh")._repr_html_()
    assert re.findall(r"color:(#\w+);.*?>(.*?)<", html) == [("#1a1a1a", "A♠"), ("#c01c28", "K♥")]
