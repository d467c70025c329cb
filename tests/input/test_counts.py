"""Plurals and counts in typed cards are read rightly, or refused."""

from itertools import combinations
from statistics import fmean

import pytest

from cardlab import deck, display, hand, zhajinhua
from cardlab._input.cards import wild_text
from cardlab.cards import read_cards_or_ranks


@pytest.mark.parametrize(
    ("spellings", "means"),
    [
        ("two nines|Two 9s|two 9's|a pair of nines|两个9|兩張 9|2个九|对9|一對九|９ ９", "9 9"),
        ("three kings|THREE KS|三张K|三隻k|3个K", "K K K"),
        ("对9带4|對九帶四|两个9 4|两个9一个4|two nines and 4|pair of 9s, 4", "9 9 4"),
        ("三个K带对10|three kings and two tens", "K K K 10 10"),
        ("four sixes", "6 6 6 6"),
        ("two nine|二九|2, 9", "2 9"),
        ("a 4 5|A, four, 5", "A 4 5"),
        ("kingspades|king s|Ks|K spades", "K♠"),
        ("A Joker|ace and joker", "A Joker"),
    ],
)
def test_a_count_repeats_a_rank(spellings, means):
    for typed in spellings.split("|"):
        assert read_cards_or_ranks(typed) == read_cards_or_ranks(means), typed


@pytest.mark.parametrize(
    ("spellings", "cause"),
    [
        ("kings|ACES|sixes|9's 4|five nines|jokers|kingsqueens", "does not say how many"),
        (
            "nines and a 4|K and a 4|a king|A king|a joker|a 9 of clubs|3 Ks|2 kings",
            "a count or a card",
        ),
        ("9对4|对99|对9 9|两张 K Q|两张KQ|两个9♠|黑桃十二|two nines of spades", "cannot read"),
    ],
)
def test_what_could_be_read_in_two_ways_is_refused(spellings, cause):
    for typed in spellings.split("|"):
        with pytest.raises(ValueError, match=cause):
            read_cards_or_ranks(typed)


@pytest.mark.parametrize("typed", ["kings", "two nines", "两个9"])
def test_a_plural_or_a_count_gives_no_suit(typed):
    with pytest.raises(ValueError, match=f"'{typed}'.* and a suit"):
        hand(typed)


@pytest.mark.parametrize(
    ("typed", "means"),
    [
        ("twos", "2"),
        ("Deuces and jokers", "2 Joker"),
        ("2's, sevens", "2 7"),
        ("2s 7h", "2♠ 7♥"),
        (["2s", "7h"], "2♠ 7♥"),
        ("2♠", "2♠"),
        ("two of spades", "2♠"),
        (hand("2s"), "2♠"),
        (None, ""),
    ],
)
def test_a_wild_plural_is_every_card_of_its_rank(typed, means):
    assert read_cards_or_ranks(wild_text(typed)) == read_cards_or_ranks(means)


@pytest.mark.parametrize("typed", ["2s", "2S and 7S", ["2s"], "joker 2s", "two 2s", "两个2"])
def test_unclear_wild_cards_are_asked_about(typed):
    with pytest.raises(ValueError, match="'2' for all of that rank, or '2♠'"):
        wild_text(typed)


def test_a_number_of_jokers_makes_no_rank_wild():
    with pytest.raises(ValueError, match="a count or a card"):
        zhajinhua.game(jokers=2, wild="two jokers")


def test_a_game_names_its_wild_cards_as_they_were_read():
    odds = zhajinhua.game(wild="twos").odds("As Ah Kd", 6, deals=10**5)
    assert (f"{float(odds.share):.0%}", odds.note) == ("31%", "Wild: 2♦ 2♣ 2♥ 2♠.")


@pytest.mark.parametrize(
    ("typed", "ranks"), [("对9带4", [9, 9, 4]), ("三张K", [13, 13, 13]), ("两个9", [9, 9])]
)
def test_the_explorer_averages_a_count_over_its_suits(typed, ranks):
    game = zhajinhua.game()
    starts = [
        cards
        for cards in combinations(deck()[::-1], len(ranks))
        if [c.rank for c in cards] == ranks
    ]
    share = fmean(game.odds(cards).share for cards in starts)
    row = next(line for line in repr(display.odds_explorer(game, typed)).split("\n") if "%" in line)
    name, *_, shown = row.split(" | ")
    assert (read_cards_or_ranks(name), shown) == (ranks, f"{share:.2%}")
