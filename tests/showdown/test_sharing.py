"""A game is shared by all who ask for its rules: it can be kept and reused, but not changed."""

import pickle
from contextlib import suppress

import numpy as np
import pytest

from cardlab import Showdown, deck, niuniu, suoha, zhajinhua

game = zhajinhua.game()


@pytest.mark.parametrize(
    "make",
    [
        lambda: zhajinhua.game(two_three_five=True, jokers=1),
        lambda: suoha.game(lowest=10),
        lambda: Showdown(deck(12), 2, lambda held: (0, held[0].rank), ["card"]),
    ],
    ids=["zhajinhua", "suoha", "own"],
)
def test_a_game_comes_back_from_plain_pickle(make):
    kept = make()
    hands = kept.deal(2, seed=1)
    odds = kept.odds(hands[0], against=[hands[1][:1]])  # which fills the table's caches
    back = pickle.loads(pickle.dumps(kept))
    assert back.odds(hands[0], against=[hands[1][:1]]) == odds
    assert back.stands_for(hands[0]) == kept.stands_for(hands[0])
    assert [other.rank(hands[0]) for other in back.variants.values() if not back.wild] == [
        other.rank(hands[0]) for other in kept.variants.values() if not kept.wild
    ]


@pytest.mark.slow
def test_niu_niu_comes_back_too():
    back = pickle.loads(pickle.dumps(niuniu.game()))
    assert back.ranking.rank(back.read("As Kd 9c 4h 3h")) == back.rank("As Kd 9c 4h 3h")


def test_editing_what_a_game_hands_out_changes_no_later_result():
    shared = zhajinhua.game(a23="second", suits_break_ties=True)

    def results():
        frames = shared.counts("As"), shared.strengths(), shared.every_hand().head()
        facts = shared.odds("9s 9h"), shared.rank("As 2h 3d"), shared.labels, list(shared.variants)
        return repr(facts), [frame.to_csv() for frame in frames]

    before = results()
    handed = [
        getattr(owner, name)
        for owner in (shared, shared.table, shared.table.tree)
        for name in dir(owner)
        if not name.startswith("_")
    ]
    for thing in handed:
        if isinstance(thing, np.ndarray):
            with suppress(ValueError):
                thing[...] = 0
        elif hasattr(thing, "clear"):
            thing.clear()
    for frame in shared.counts("As"), shared.strengths(), shared.every_hand():
        frame.iloc[0] = frame.iloc[-1]
    with pytest.raises(AttributeError, match="shared, so its note is fixed"):
        shared.note = "mine"
    assert results() == before


@pytest.mark.parametrize("rank", [game.rank, lambda held: game.rank(held)], ids=["bare", "wrapped"])
def test_a_built_in_rank_is_reused_with_wild_cards(rank):
    built_in = zhajinhua.game(jokers=1)
    reused = Showdown(deck(10, jokers=1), 3, rank, game.categories, wild="joker")
    hands = reused.every_hand()["hand"]
    assert len(hands) == 1330
    assert [reused.rank(held) for held in hands] == [built_in.rank(held) for held in hands]
    assert reused.stands_for("As Ah joker").count("A") == 3


def test_a_reused_rank_keeps_its_own_wild_cards_and_its_checks():
    jokers = zhajinhua.game(jokers=1)
    shoe = Showdown(deck(13, jokers=1, decks=2), 3, jokers.rank, jokers.categories)
    assert shoe.classify("As As joker") == "three of a kind"
    with pytest.raises(ValueError, match=r"Joker is not in this game's deck.*wild='joker'"):
        Showdown(deck(13, jokers=2), 3, game.rank, game.categories)
    with pytest.raises(ValueError, match="A♠ appears twice"):
        game.rank("As As Kd")


def test_a_remembered_hand_is_still_checked():
    assert game.winners("As Kd 2c", "Ah Kc 3c") == game.winners("As Kd 2c", "Ah Kc 3c") == [1]
    with pytest.raises(ValueError, match="A♠ appears twice"):
        game.winners("As Kd 2c", "As Kd 2c")
    with pytest.raises(ValueError, match="2♣ is not in this game's deck"):
        suoha.game(lowest=10).classify("As Kd Qc Jc 2c")


def test_a_readers_rank_may_ask_its_hand_in_text():
    spades = Showdown(deck(13), 2, lambda held: ("As" in held, held.count("♠")), ["rest", "ace"])
    assert spades.strengths()["count"].tolist() == [15, 6, 6, 1]
