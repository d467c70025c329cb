"""Measured advice, against the exact worth at two seats and brute force at three."""

from itertools import permutations

import pytest

from cardlab import betting
from cardlab.betting import Rules, advise, habit, spot_after
from tests.betting.tables import GAME, PLAYERS, SIX, high_card

TINY = high_card("9s Js Js Qs Ks Kh As")
MIXES = [  # for each seat: the weakest ranks to stay and raise with, its blind turns and its bluffs
    (11, 13, 0, 0.3),
    (12, 14, 0, 0.2),
    (11, 13, 1, 0.5),
]
NAMES = {9: "9s", 11: "Js", 12: "Qs", 13: "Ks", 14: "As"}
TRIO = [
    habit(stay=NAMES[stay], raise_with=NAMES[top], blind_turns=blind, bluff=bluff, compare_from=2)
    for stay, top, blind, bluff in MIXES
]


def by_hand(spot, ranks):
    """The chance of each action, from the words of `habit` and of the rules."""
    stay, top, blind, bluff = MIXES[spot.seat]
    mine = ranks[spot.seat]
    if "won" in spot.actions:
        return {"won" if mine > ranks[spot.rival] else "lost": 1}
    if "accept" in spot.actions:
        return {"accept" if mine >= stay else "refuse": 1}
    if spot.blind:
        return {"look" if spot.round > blind else "call": 1}
    if mine >= top and "raise" in spot.actions:
        return {"raise": 1}
    if mine >= stay:
        return {"compare" if "compare" in spot.actions and spot.round >= 2 else "call": 1}
    return {"raise": bluff, "fold": 1 - bluff} if "raise" in spot.actions else {"fold": 1}


def expected(spot, ranks, seat):
    if spot.over:
        top = max(ranks[each] for each in spot.still_in)
        return spot.gains([each for each in spot.still_in if ranks[each] == top])[seat]
    steps = by_hand(spot, ranks).items()
    return sum(chance * expected(spot.after(action), ranks, seat) for action, chance in steps)


def brute_force(spot, hand):
    worth, total = dict.fromkeys(spot.actions, 0), 0
    for cards in permutations(TINY.deck, 3):
        ranks, weight = [card.rank for card in cards], not hand or str(cards[spot.seat]) == hand
        for at, action in zip(spot.before, spot.history, strict=True):
            if at.seat != spot.seat or "won" in at.actions:
                weight *= by_hand(at, ranks).get(action, 0)
        total += weight
        for action in worth if weight else ():
            worth[action] += weight * expected(spot.after(action), ranks, spot.seat)
    return {action: value / total for action, value in worth.items()}


@pytest.mark.parametrize(
    ("rules", "hand", "history"),
    [
        ({}, "", ""),
        ({}, "J♠", "look, raise, look"),
        ({}, "", "look, fold, look, raise"),
        ({"compare_from": 1}, "K♠", "look, call, look, raise, look"),
        ({"cap": 2, "rake": "5%"}, "Q♠", "look, raise, look, call, call, compare, lost"),
        ({"cap": 2, "compare_from": 1}, "", "compare 2, won, call"),
        ({"cap": 2, "side_show": True}, "K♥", "look, raise, look, call, call, call, compare"),
    ],
)
def test_worth_at_three_seats_is_that_of_brute_force(rules, hand, history):
    rules = Rules(seats=3, **rules)
    exact = brute_force(spot_after(rules, history), hand)
    advice = advise(TINY, rules, TRIO, hand, history, deals=200_000)
    assert list(advice.index) == list(exact)
    for action, row in advice.iterrows():
        assert row.worth == pytest.approx(exact[action], abs=row.high - row.low + 1e-9)
        assert row.high - row.low < 0.2
    assert advice.advice[max(exact, key=exact.get)]


@pytest.mark.parametrize(("hand", "history"), [("Qs", "call look"), ("", "call look call")])
def test_worth_at_two_seats_is_the_solvers(hand, history):
    game, rules = high_card("9s Js Qs Qh Ks As"), Rules(rounds=2, cap=2)
    solved = betting.solve(game, rules, within=1e-4)
    advice = advise(game, rules, solved, hand, history, deals=4000)
    exact = solved.advise(hand, history).worth
    assert ((advice.worth - exact).abs() <= advice.high - advice.low + 0.01).all()


def test_card_removal_among_many_ranges_is_that_of_the_odds():
    rules, tight = Rules(seats=4, rounds=1, blind=False), habit(stay="pair")
    players, hand = [tight, habit(stay="10 high"), tight, tight], "Ks Kh 4d"
    worth = advise(GAME, rules, players, hand, "call call call", deals=400_000).loc["call"]
    ranges = [GAME.range(at_least=name) for name in ("pair", "10 high", "pair")]
    share = GAME.odds(hand, against=ranges, deals=4 * 10**6).share
    assert worth.low <= 12 * share.high - 3
    assert worth.high >= 12 * share.low - 3


def test_the_call_is_close_just_where_intervals_overlap():
    rough, fine = (
        advise(GAME, SIX, PLAYERS, "4s 4h 9d", "look, fold, look", deals=deals)
        for deals in (20, 100_000)
    )
    for advice in (rough, fine):
        best = advice.loc[advice.worth.idxmax()]
        assert ((advice.advice != "") == (advice.high >= best.low)).all()
    assert set(rough.advice) - {""} == {"close"}
    assert fine.advice.tolist().count("best") == 1
    assert tuple(fine.loc["fold", ["worth", "low", "high"]]) == (-1, -1, -1)
    assert (fine.attrs["trials"], fine.attrs["seed"]) == (100_000, 1)


def test_the_heading_says_whether_the_cards_count():
    blind, seen = (
        advise(GAME, SIX, PLAYERS, "黑桃A Ah Ad", history, deals=20).columns.name
        for history in ("look, fold", "look, fold, look")
    )
    assert blind == "if b, still blind, then plays as usual"
    assert seen == "if b, with A♠ A♥ A♦, then plays as usual"


@pytest.mark.parametrize(
    ("hand", "history", "cause"),
    [
        ("", "call", "no figure can be given: a would never call at the start"),
        ("", "look, raise", "a would never raise after 'look'"),
        ("", "look", "seat 1 has seen its cards"),
        ("", "fold, fold, fold, fold, fold", "the betting is over"),
    ],
)
def test_there_is_no_figure_for_what_would_never_happen(hand, history, cause):
    with pytest.raises(ValueError, match=cause):
        advise(GAME, SIX, PLAYERS, hand, history)


def test_there_is_no_figure_where_the_cards_rule_a_history_out():
    rules, aces = Rules(seats=3, compare_from=1, blind=False), habit(stay="As")
    with pytest.raises(ValueError, match="those players would never have acted so"):
        advise(TINY, rules, aces, "As", "call", deals=10)
    with pytest.raises(ValueError, match="those players would never have acted so"):
        advise(TINY, rules, habit(), "9s", "compare, won, call", deals=10)
    with pytest.raises(ValueError, match="must first say whether seat 1 won or lost"):
        advise(TINY, rules, habit(), "9s", "compare")
