"""Verdicts: what is caught, what is let through, and what is said."""

import random
import re
from collections import Counter
from dataclasses import replace
from functools import cache, partial
from itertools import combinations, pairwise

import numpy as np
import pytest

import cardlab
from cardlab import baccarat, suoha, zhajinhua
from cardlab.display import fairness as shown
from cardlab.fairness import check
from cardlab.fairness.counts import AIM
from cardlab.fairness.verdicts import farthest_first

GAME, RULES = zhajinhua.game(), baccarat.rules()
DECK = [str(card) for card in cardlab.deck()]
strength, category = cache(GAME.strength), cache(GAME.classify)
PAIR = GAME.strength("2s 2h 3d")


def split(cards, players):
    return [" ".join(sorted(cards[at : at + 3])) for at in range(0, 3 * players, 3)]


def honest(rng, players=4, deck=DECK):
    return split(rng.sample(deck, 3 * players), players)


def log_of(dealer, deals=300, seed=1):
    rng = random.Random(seed)
    return [dealer(rng) for _ in range(deals)]


def counts_of(verdict):
    return verdict.counts.set_index("what")


def strong_hands(hands):
    return sum(strength(held) >= PAIR for held in hands)


def favourite(rng, share=1.0):
    hands = honest(rng)
    if rng.random() < share:
        best = max(range(4), key=lambda seat: strength(hands[seat]))
        hands[0], hands[best] = hands[best], hands[0]
    return hands


def showdown(hands, own=0):
    """Only pairs or better are shown, but for the first seats."""
    return [held if seat < own or strength(held) >= PAIR else "" for seat, held in enumerate(hands)]


def test_every_count_agrees_with_a_plain_one():
    log = log_of(lambda rng: honest(rng, rng.choice([3, 4, 4])), 200)
    log[150] = log[7]
    hands = [held for deal in log for held in deal]
    cards = [card for held in hands for card in held.split()]
    sizes = Counter(map(len, log))
    fourth = [deal[3] for deal in log if len(deal) == 4]
    best = [GAME.winners(*deal) for deal in log]
    strong = [strength(held) >= PAIR for held in fourth]
    follows = [n for n in range(1, 200) if len(log[n]) == len(log[n - 1])]

    def returns(deals):
        sets = [set(" ".join(deal).split()) for deal in deals]
        seen = sum(len(old & new) for old, new in pairwise(sets))
        return (
            seen,
            sum(len(old) * len(new) / 52 for old, new in pairwise(sets)),
            sum(map(len, sets[1:])),
        )

    def finish(place):
        ranked = [sorted(map(strength, deal)) for deal in log]
        alone = [
            r[place] == strength(d[0]) and r.count(r[place]) == 1
            for d, r in zip(log, ranked, strict=True)
        ]
        return sum(alone), sum(1 / len(deal) for deal in log), 200

    wanted = {
        "Pair 对子": (
            sum(category(h) == "pair" for h in hands),
            len(hands) * 3744 / 22100,
            len(hands),
        ),
        "Pair 对子 or better": (strong_hands(hands), len(hands) * 5660 / 22100, len(hands)),
        "Any 10": (sum(card[:2] == "10" for card in cards), len(cards) / 13, len(cards)),
        "Any ♥": (sum("♥" in card for card in cards), len(cards) / 4, len(cards)),
        "7♣": (cards.count("7♣"), len(cards) / 52, len(cards)),
        "Seat 4 is dealt any K": ("".join(fourth).count("K"), sizes[4] * 3 / 13, sizes[4] * 3),
        "Seat 4 holds Pair 对子 or better": (sum(strong), sizes[4] * 5660 / 22100, sizes[4]),
        "Seat 1 holds the best hand": finish(-1),
        "Seat 1 holds the second-best hand": finish(-2),
        "Seat 1 holds the worst hand": finish(0),
        "The best hand goes to the same seat again": (
            sum(best[n - 1] == best[n] and len(best[n]) == 1 for n in follows),
            sum(1 / len(log[n]) for n in follows),
            len(follows),
        ),
        "A card of the last deal comes back": returns(log),
        "Seat 4 gets back a card of its last hand": returns([[held] for held in fourth]),
        "Seat 4 holds Pair 对子 or better twice running": (
            sum(old and new for old, new in pairwise(strong)),
            sum(strong) * (sum(strong) - 1) / len(strong),
            len(strong) - 1,
        ),
    }
    found = counts_of(check(GAME, log, shown="all"))
    for what, figures in wanted.items():
        assert tuple(found.loc[what, ["seen", "expected", "trials"]]) == pytest.approx(figures), (
            what
        )
    meetings = found.loc["Both hold Pair 对子 or better"]
    assert meetings.seen == sum(strong_hands(two) == 2 for d in log for two in combinations(d, 2))
    assert meetings.trials == 3 * sizes[3] + 6 * sizes[4]
    assert meetings.expected / meetings.trials == pytest.approx((5660 / 22100) ** 2, rel=0.01)
    assert tuple(found.loc["A whole deal comes again", ["seen", "high", "trials"]]) == (1, 0, 200)


def test_the_shares_of_alpha_add_up_to_alpha():
    verdict = check(GAME, log_of(lambda rng: favourite(rng, 0.15)), alpha=0.05)
    for test, counts in verdict.tests.items():
        shares = len(verdict.tests) * len(counts)
        assert verdict.p_values[test] == min(1, shares * min(count.p_value for count in counts))
    counts = verdict.counts
    assert list(counts.p_value > 0.05) == list(
        (counts.seen + counts.unseen >= counts.low) & (counts.seen <= counts.high)
    )
    least = min(verdict.p_values.values())
    assert 1e-12 < least < 0.05
    log = log_of(lambda rng: favourite(rng, 0.15))
    assert (check(GAME, log, least).passed, check(GAME, log, least * 0.99).passed) == (False, True)


def test_a_favoured_seat_is_caught_though_the_categories_are_perfect():
    verdict = check(GAME, log_of(favourite, 30))
    assert "seat wins" in verdict.failed
    assert not {"categories", "cards"} & set(verdict.failed)
    assert not verdict
    assert "Seat 1 holds the best hand: too often, 30 in 30 deals" in repr(verdict)
    assert "not why or who" in repr(verdict)


def test_strong_hands_that_meet_are_caught_though_each_seat_has_its_share():
    def no_lone_strong_hand(rng):
        wanted = 2 if rng.random() < 2 * 5660 / 22100 else 0
        while strong_hands(hands := honest(rng)) != wanted:
            pass
        return hands

    log = log_of(no_lone_strong_hand, 1500)
    assert check(GAME, log, shown="all").failed == ["strong hands meeting"]


@pytest.mark.parametrize(
    ("dealer", "test", "words"),
    [
        (
            lambda rng: max(honest(rng), honest(rng), key=strong_hands),
            "categories",
            "Pair 对子 or better: too often",
        ),
        (lambda rng: honest(rng, deck=DECK[:-1]), "cards", "A♠: too seldom, 0 in"),
        (
            lambda rng: split(sorted(rng.sample(DECK, 12), key=lambda card: card[-1]), 4),
            "cards by seat",
            "Seat 1 is dealt any ♠: too often",
        ),
        (
            lambda rng: honest(random.Random(rng.randrange(9999))),
            "between deals",
            "A whole deal comes again",
        ),
    ],
)
def test_each_test_catches_its_cheat(dealer, test, words):
    verdict = check(GAME, log_of(dealer), shown="all")
    assert test in verdict.failed
    assert words in repr(verdict)


def test_a_lazy_shuffle_is_caught_between_deals():
    deck = list(DECK)

    def lazy(rng):
        if rng.random() < 0.7:
            rng.shuffle(deck)
        return honest(rng, deck=deck[:26])

    assert "A card of the last deal comes back: too often" in repr(check(GAME, log_of(lazy, 600)))


def test_a_shoe_may_be_dealt_down_but_a_single_deck_may_not():
    def dealt_down(decks):
        shoes = (random.Random(seed).sample(DECK * decks, 48 * decks) for seed in range(200))
        return [split(shoe[at:], 4) for shoe in shoes for at in range(0, 48 * decks, 12)]

    verdict = check(zhajinhua.game(decks=2), dealt_down(2))
    assert verdict.passed
    assert counts_of(verdict).trials["A card of the last deal comes back"] == 800 * 12
    assert "comes back: too seldom" in repr(check(GAME, dealt_down(1)))


def test_seats_are_compared_from_two_up():
    alone, two = (check(GAME, log_of(partial(honest, players=n), 30)) for n in (1, 2))
    assert list(alone.tests) == ["categories", "cards", "seat strength", "between deals"]
    assert not alone.counts.what.str.contains("gets back").any()
    assert [len(two.tests[test]) for test in ("seat strength", "seat wins")] == [6, 2]
    assert "Seat 2 gets back a card of its last hand" in counts_of(two).index
    assert list(two.power.what[1:3]) == ["Any A", "Seat 1 is dealt any A"]


def test_an_empty_seat_knocks_nobody_out():
    log = [["As Ah Ad", "Ks 9h 4d"], ["As Ah Ad", "Ks 9h 4d", "2s 3h 5d"]]
    seen = counts_of(check(zhajinhua.game(two_three_five=True), log, shown="all")).seen
    assert (seen["Seat 1 holds the best hand"], seen["Seat 2 holds the best hand"]) == (1, 1)


def test_meetings_have_more_margin_since_one_crooked_hand_makes_several():
    verdict = check(GAME, log_of(honest))
    count = verdict.tests["strong hands meeting"][0]
    assert replace(count, aim=AIM).caught_from(1e-3) < count.caught_from(1e-3) < 0.2


def test_repeats_are_counted_only_where_they_are_rare():
    alone = counts_of(check(GAME, log_of(lambda rng: honest(rng, 1), 222)))
    assert "A whole deal comes again" not in alone.index
    pairs = counts_of(check(GAME, log_of(lambda rng: honest(rng, 2), 640)))
    exact = 640 * 639 / 2 / (22100 * 18424)
    assert exact < pairs.expected["A whole deal comes again"] < 2.01 * exact


def test_impossible_deals_come_first_with_their_rows():
    log = log_of(honest, 40)
    log[4], log[9] = ["As Kd 2c", "As 3c 4c"], ["joker Kd 2c", "", "5s 3c 4c"]
    verdict = check(GAME, log)
    assert verdict.impossible == [
        (5, "A♠ is dealt twice, but the deck has 1"),
        (10, "Joker is dealt once, but the deck has 0"),
    ]
    assert verdict.failed == ["impossible rounds"]
    assert repr(verdict).split("\n\n")[1].startswith("2 impossible rounds:\n  Row 5: A♠")
    assert verdict.headline == (
        "Failed: the rules cannot give row 5 and row 10, in 40 deals. "
        "That may be a slip of the pen."
    )
    assert "第 5 行和第 10 行" in shown.in_chinese(verdict)
    assert counts_of(verdict).trials["Pair 对子"] == 38 * 4
    assert check(zhajinhua.game(decks=2, jokers=1), log).impossible == []


@pytest.mark.parametrize(("count", "outcome"), [(3, "failed"), (4, "failed"), (5, "cannot tell")])
def test_over_a_tenth_impossible_is_a_failure_only_under_declared_roles(count, outcome):
    log = [["As As As", "2c 3c 4c"]] * count + log_of(partial(honest, players=2), 40 - count)
    assert check(GAME, log).outcome == check(GAME, log, shown="all").outcome == outcome
    assert check(GAME, log, columns={"hands": [1, 2]}).headline == (
        "Failed: something is off in 40 deals (impossible rounds)."
    )


HANDS = ["As Ah Ad", "2s 3h 5d", "Ks 9h 4d"]


@pytest.mark.parametrize(
    ("seats", "right", "wrong"),
    [
        (["Ann", "Bo", "Cy"], "ANN", "Cy"),
        (["Seat 1", "Seat 2", "Seat 3"], "seat  1", "SEAT 3"),
        (["p1", "p2", "p3"], "", "tie"),
    ],
)
def test_the_wrong_winner_is_impossible(seats, right, wrong):
    log = [[*seats, "winner"], [*HANDS, right], ["Qs Qh 2d", "2c 3c 6d", "Js 8h 4c", wrong]]
    verdict = check(GAME, log)
    ((row, reason),) = verdict.impossible
    assert (row, reason.endswith(f"but is {seats[0]} with Q♠ Q♥ 2♦")) == (3, True)
    assert "may have folded" in repr(verdict)
    assert check(GAME, log, columns={"winner": None}).impossible == []


def test_winners_follow_the_house_rules_and_the_hands_shown():
    def wrong(game, hands, winner):
        return len(check(game, [["a", "b", "c", "winner"], HANDS, [*hands, winner]]).impossible)

    knockout = zhajinhua.game(two_three_five=True)
    assert (wrong(GAME, HANDS, "c"), wrong(knockout, HANDS, "c"), wrong(knockout, HANDS, "a")) == (
        1,
        0,
        1,
    )
    hidden = [HANDS[0], "", HANDS[2]]
    assert (wrong(GAME, hidden, "b"), wrong(GAME, hidden, "c"), wrong(knockout, hidden, "c")) == (
        0,
        1,
        0,
    )
    assert (
        wrong(GAME, hidden, "tie") == wrong(GAME, ["As Ks 2d", "Ah Kh 2c", "7s 4h 3d"], "tie") == 0
    )


def test_codes_may_renumber_winners_that_could_be_read_without_them():
    log = [[*"123", "winner"], [*HANDS, 0], [*HANDS[1::-1], HANDS[2], 1]]
    assert check(GAME, log, codes={0: 1, 1: 2, 2: 3}).impossible == []


@pytest.mark.parametrize("marks", [("no", "yes", "no"), (0, 1, 0), ("", "赢", ""), (2, 2, 2)])
def test_the_wrong_winner_with_a_hand_to_a_row(marks):
    rows = [[7, seat, held, mark] for seat, held, mark in zip("123", HANDS, marks, strict=True)]
    ((_, reason),) = check(GAME, [["round", "seat", "hand", "winner"], *rows]).impossible
    assert reason.startswith("the winner is given as Seat 2 with 5♦ 3♥ 2♠")


def hand_to_a_row(log):
    rows = ([n, seat, held] for n, deal in enumerate(log) for seat, held in enumerate(deal) if held)
    return [["round", "seat", "hand"], *rows]


def top_two(hands):
    return [held if held in sorted(hands, key=strength)[-2:] else "" for held in hands]


SHOWDOWNS = {
    "pairs or better": list(map(showdown, log_of(honest, 600))),
    "the best two": list(map(top_two, log_of(honest, 600))),
    "contested deals alone": [d for d in map(showdown, log_of(honest, 2000)) if d.count("") < 3],
    "unshown hands have no row": hand_to_a_row(map(showdown, log_of(honest, 600))),
    "shown hands come first": [[*filter(None, top_two(d)), "", ""] for d in log_of(honest, 600)],
    "winners alone": [["winning hand"], *([max(d, key=strength)] for d in log_of(honest, 600))],
}
SHOWDOWNS["shown hands come first"][0] = [*HANDS, ""]


@pytest.mark.parametrize("kind", SHOWDOWNS)
def test_a_showdown_is_not_called_rigging(kind):
    assert check(GAME, SHOWDOWNS[kind]).failed == []
    assert "categories" in check(GAME, SHOWDOWNS[kind], shown="all").failed


@pytest.mark.parametrize(
    "kind", ["contested deals alone", "shown hands come first", "winners alone"]
)
def test_a_log_that_may_be_a_selection_cannot_tell_until_told(kind):
    verdict = check(GAME, SHOWDOWNS[kind])
    assert (verdict.outcome, bool(verdict)) == ("cannot tell", False)
    assert "say shown='folds'" in repr(verdict)
    assert check(GAME, SHOWDOWNS[kind], shown="folds").outcome == "failed"


@pytest.mark.parametrize(
    "game", [GAME, zhajinhua.game(two_three_five=True, decks=2), zhajinhua.game(jokers=2)], ids=repr
)
def test_hiding_hands_never_makes_a_count_more_extreme(game):
    """The false-alarm bound with folds rests on this, whichever hands are hidden."""
    rng = random.Random(1)
    log = [
        sorted(game.deal(4, seed), key=game.strength) if seed % 3 else list(game.deal(4, seed))
        for seed in range(60)
    ]
    if game.ranking.knockout:
        log[::10] = [["As Ah Ad", "2s 3h 5d", "Ks 9h 4d", "Qs Qh 7c"]] * 6
    full = {count.what: count for test in check(game, log).tests.values() for count in test}
    for share in (0.02, 0.1, 0.4):
        folded = [["" if rng.random() < share else held for held in deal] for deal in log]
        for count in (count for test in check(game, folded).tests.values() for count in test):
            assert count.p_value >= full[count.what].p_value * (1 - 1e-9), count.what
            assert (
                count.seen <= full[count.what].seen <= count.seen + count.unseen or count.sides == 1
            )


def test_a_few_folds_cost_a_little_power():
    log, rng = log_of(honest), random.Random(1)
    verdict = check(GAME, [["" if rng.random() < 0.01 else held for held in deal] for deal in log])
    assert re.fullmatch(r"Passed: 7 tests .* Not tested: hidden hands\.", verdict.headline)
    lost = verdict.power.caught - check(GAME, log).power.caught
    assert lost.between(0, 0.05).all()


def test_a_log_that_hides_its_selection_names_the_argument():
    log = [list(filter(None, top_two(deal))) for deal in log_of(honest)]
    assert "shown='showdown'" in repr(check(GAME, log))
    verdict = check(GAME, log, shown="showdown")
    assert (verdict.outcome, verdict.tests) == ("cannot tell", {})
    assert shown.chart(verdict).title == "Nothing in this log could be held to the odds"


def test_a_pass_names_the_guests_and_tests_that_it_could_not_judge():
    rows = [
        [number, "Guest" if number < 9 and name == "D" else name, held]
        for number, deal in enumerate(log_of(honest))
        for name, held in zip("ABCD", deal, strict=True)
    ]
    verdict = check(GAME, [["round", "player", "hand"], *rows])
    assert verdict.headline == "Passed: 7 tests found nothing off in 300 deals. Not tested: Guest."
    assert shown.in_chinese(verdict).endswith("没查到的有：Guest。")
    alone = check(GAME, log_of(partial(honest, players=1), 1500))
    assert (alone.outcome, alone.left_out) == ("passed", ["seats"])


def test_no_length_will_do_for_seats_that_hide_their_hands():
    verdict = check(
        GAME, [[deal[0], "" if n else deal[1]] for n, deal in enumerate(log_of(honest))]
    )
    assert (verdict.outcome, verdict.needed) == ("cannot tell", np.inf)


@pytest.mark.parametrize("players", [2, 4])
def test_a_failure_names_the_player_who_is_favoured(players):
    names = ["Mum", "Dad", "Gran", "Lily"][:players]
    log = [sorted(deal, key=strength) for deal in log_of(partial(honest, players=players), 60)]
    log = [[*random.Random(n).sample(d[:-1], players - 1), d[-1]] for n, d in enumerate(log)]
    verdict = check(GAME, [names, *log])
    assert verdict.headline.startswith(f"Failed: {names[-1]} holds the best hand too often in 60")
    assert f"60 局里 {names[-1]} 的牌有问题" in shown.in_chinese(verdict)


def test_one_seat_with_strong_hands_fails_but_a_table_of_them_is_asked_about():
    def strong_at(seats, rng):
        while strong_hands((hands := honest(rng))[:seats]) < 1:
            pass
        return hands

    assert check(GAME, log_of(partial(strong_at, 1))).failed == ["seat wins"]
    everywhere = log_of(partial(strong_at, 4))
    assert check(GAME, everywhere).outcome == "cannot tell"
    assert check(GAME, everywhere, shown="all").headline.startswith("Failed: something is off")


@pytest.mark.parametrize(
    ("count", "outcomes"), [(3, ["cannot tell", "failed"]), (4, ["cannot tell", "cannot tell"])]
)
def test_skipped_rows_leave_a_rigged_log_in_doubt(count, outcomes):
    log = log_of(favourite, 60) + [["As Kd Qx"]] * count
    found = [check(GAME, log, skip_bad=True, shown=it).outcome for it in ("auto", "folds")]
    assert found == outcomes


def test_what_is_shown_can_still_be_too_much():
    verdict = check(GAME, list(map(showdown, log_of(favourite))))
    assert "Seat 1 holds Pair 对子 or better: too often" in repr(verdict)
    assert verdict.outcome == "failed"


@pytest.mark.slow
@pytest.mark.parametrize("folds", [0, 0.15])
def test_a_log_long_enough_to_pass_catches_a_cheat_in_one_deal_of_three(folds):
    def dealer(share, rng):
        hands = favourite(rng, share)
        return ["" if strength(held) < PAIR and rng.random() < folds else held for held in hands]

    deals = int(check(GAME, log_of(partial(dealer, 0), 90)).needed)
    assert 90 < deals < 700
    logs = (log_of(partial(dealer, 1 / 3), deals, seed) for seed in range(20))
    assert sum(check(GAME, log).outcome == "failed" for log in logs) >= 16  # of 20, at 9 in 10


def test_seats_and_players_are_both_tested():
    rng, rows = random.Random(1), [["round", "seat", "player", "hand"]]
    for number, deal in enumerate(log_of(favourite, 60)):
        moving = rng.sample(range(1, 5), 4)
        rows += [[number, *it] for it in zip(moving, "ABCD", deal, strict=True)]
    assert "A holds the best hand: too often" in repr(check(GAME, rows))
    assert "Seat 1 holds the best hand" in counts_of(check(GAME, rows)).index
    assert check(GAME, rows, columns={"player": None}).failed == []


def test_only_the_busiest_players_are_tested_one_by_one():
    rows = [
        [n, f"guest {n}" if seat else "Ann", held]
        for n, d in enumerate(log_of(honest, 99))
        for seat, held in enumerate(d[:2])
    ]
    verdict = check(GAME, [["round", "player", "hand"], *rows])
    assert len(verdict.tests["seat wins"]) == 52
    assert verdict.tests["seat wins"][0].trials == 99
    assert "52 busiest" in verdict.untested[0]


@pytest.mark.parametrize(
    ("game", "players"),
    [
        (zhajinhua.game(jokers=2, two_three_five=True), 18),
        (zhajinhua.game(wild="2", decks=2), 5),
        (suoha.game(), 5),
        (cardlab.Showdown(cardlab.deck(decks=8), 1, lambda hand: (0, hand[0].rank), ["card"]), 2),
        (cardlab.Showdown("As Ks Qs Js", 2, lambda hand: (0,), ["level"]), 2),
    ],
    ids=repr,
)
def test_any_game_passes_its_own_deals(game, players):
    for deals in (1, 300):
        verdict = check(game, [game.deal(players, seed) for seed in range(deals)])
        assert not verdict.failed
        assert "nan" not in repr(verdict)


def test_a_pass_states_its_power_and_names_nobody():
    verdict = check(GAME, [["Mum", "Dad", "Gran", "Lily"], *log_of(honest)])
    (lines,) = (lines for opening, lines in verdict.passages.items() if "9 times in 10" in opening)
    assert [line.startswith("A seat ") for line in lines] == [0, 0, 1, 1, 1, 0, 0]
    caught = verdict.power.caught["seat wins"]
    stated = re.fullmatch(
        r"A seat holds the best hand: would be caught at (\d+)% .* 25%.", lines[4]
    )
    assert caught <= int(stated[1]) / 100 < caught + 0.01


def test_the_words_follow_the_figures():
    passed, log = check(GAME, log_of(honest)), log_of(favourite, 30)
    assert (passed.headline, passed.untested) == (
        "Passed: 7 tests found nothing off in 300 deals.",
        [],
    )
    assert check(GAME, [["As As As"]]).headline.startswith("Failed")
    assert "at most 0.5% of logs" in repr(check(GAME, log, alpha=0.005))
    assert check(GAME, [[*deal[:2], ""] for deal in log], shown="all").untested == []


def test_strain_is_beyond_one_just_where_a_count_fails():
    counts = farthest_first(check(GAME, log_of(favourite)).counts)
    assert list(counts.strain > 1) == list(counts.seen > counts.high)
    assert list(counts.strain < -1) == list(counts.seen + counts.unseen < counts.low)
    assert (counts.strain < -1).any()


@pytest.mark.slow
def test_the_stated_power_is_true_and_not_idle():
    expected, caught = check(GAME, log_of(honest, 60)).power.loc[
        "seat wins", ["expected", "caught"]
    ]

    def catches(share):
        logs = (log_of(lambda rng: favourite(rng, share), 60, seed) for seed in range(60))
        return sum("seat wins" in check(GAME, log).failed for log in logs)

    share = (caught - expected) / (1 - expected)
    assert catches(share) >= 51  # of 60, where 90% would fall short 7 times in 100
    assert catches(share / 2) < 30


def shoes_of(seed):
    rounds = baccarat.deal(RULES, shoes=2, seed=seed).winner
    return [" ".join(shoe) for _, shoe in rounds.groupby("shoe")]


@pytest.mark.parametrize(
    ("game", "log"),
    [
        (GAME, lambda seed: log_of(honest, 30, seed)),
        (GAME, lambda seed: log_of(lambda rng: honest(rng, rng.randint(2, 5)), 30, seed)),
        (GAME, lambda seed: [showdown(deal, own=1) for deal in log_of(honest, 30, seed)]),
        (RULES, shoes_of),
    ],
    ids=["four seats", "changing tables", "unshown hands", "baccarat shoes"],
)
@pytest.mark.slow
def test_false_alarms_are_within_alpha(game, log):
    least = np.array(
        [min(check(game, log(seed), shown="folds").p_values.values()) for seed in range(40)]
    )
    assert 0 < (least <= 0.5).sum() <= 20
    assert (least <= 0.1).sum() <= 4
    assert least.min() > 0.001


# Baccarat


@cache
def rounds(count=400):
    found, rng = [], random.Random(1)
    while len(found) < count:
        cards = rng.sample(list(range(2, 15)) * 32, 6)
        for used in (4, 5, 6):
            try:
                found.append(RULES.play(cards[:used]))
            except ValueError:
                continue
    return found


def by_side(ends, part="ranks"):
    return [["Player", "Banker"], *([getattr(side, part) for side in end] for end in ends)]


def test_every_baccarat_count_agrees_with_a_plain_one():
    ends = rounds()
    winners = Counter(end.winner for end in ends)
    decided = [end.winner for end in ends if end.winner != "tie"]
    banker = 2292252566437888 / (2292252566437888 + 2230518282592256)
    nine = float(RULES.distribution(lambda end: end.banker.total == 9).chance(bool))
    wanted = {
        "Banker wins": (winners["banker"], len(decided) * banker),
        "Tie": (winners["tie"], 400 * 475627426473216 / 4998398275503360),
        "The last winner wins again": (
            sum(old == new for old, new in pairwise(decided)),
            (len(decided) - 1) * (banker**2 + (1 - banker) ** 2),
        ),
        "Banker ends on 9": (sum(end.banker.total == 9 for end in ends), 400 * nine),
        "Player has a pair": (sum(end.player.pair for end in ends), 400 * 31 / 415),
        "Banker is dealt any K": (sum(end.banker.ranks[:2].count(13) for end in ends), 800 / 13),
        "Either side is dealt any 10": (
            sum(s.ranks[:2].count(10) for e in ends for s in e),
            1600 / 13,
        ),
    }
    by_value = {
        "Banker has a pair of A to 9": (
            sum(end.banker.pair and end.banker.values[0] > 0 for end in ends),
            400 * 9 / 13 * 31 / 415,
        ),
        "Player is dealt any 10, J, Q or K": (
            sum(e.player.values[:2].count(0) for e in ends),
            3200 / 13,
        ),
    }
    for part, figures in {"ranks": wanted, "values": by_value}.items():
        verdict = check(RULES, by_side(ends, part))
        assert verdict.passed
        assert len(verdict.untested) == (part == "values")
        for what, both in figures.items():
            assert tuple(counts_of(verdict).loc[what, ["seen", "expected"]]) == pytest.approx(
                both
            ), what


@pytest.mark.slow
def test_impossible_baccarat_rounds_are_just_those_that_the_rules_refuse():
    rng = random.Random(1)
    log = [[rng.choices(range(2, 15), k=rng.choice([2, 3])) for _ in "PB"] for _ in range(3000)]
    for rules in (RULES, baccarat.rules(naturals=False)):
        refused = []
        for row, sides in enumerate(log, start=2):
            try:
                rules.replay(*sides)
            except ValueError as error:
                refused.append((row, str(error)))
        assert check(rules, [["Player", "Banker"], *log]).impossible == refused


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (["K 9", "K 8", 9, 8, "B"], "Player has 9 and Banker 8, but the result is given as Banker"),
        (["", "", 7, 7, "P"], "Player has 7 and Banker 7, but the result is given as Player"),
        (["K 9", "K 8", 9, 3, "P"], "Banker's cards make 8, but the total is given as 3"),
        (["K 2 3 4", "K 7", 9, 7, "P"], "Player must have two cards or three, not 4"),
        (["K 9", "8", 9, 8, "P"], "Banker must have two cards or three, not 1"),
        (["9s Ks", "8h Ks", 9, 8, "P"], "K♠ is"),
        (["9 joker", "8 K", 9, 8, "P"], "(?i)joker"),
    ],
)
def test_each_kind_of_impossible_round(row, reason):
    header = ["Player cards", "Banker cards", "Player total", "Banker total", "Result"]
    log = [header, *[["Q 9", "Q 8", 9, 8, "P"]] * 3, row]
    ((number, said),) = check(baccarat.rules(decks=1), log).impossible
    assert number == 5
    assert re.search(reason, said)


def test_a_shoe_cannot_deal_more_than_it_holds():
    header, one_deck = ["Shoe", "Player", "Banker"], baccarat.rules(decks=1)
    log = [header, *([shoe, "9 K", "8 Q"] for shoe in [1] * 4 + [2] * 6)]
    assert check(one_deck, log).impossible == [
        (10, "9 is dealt 5 times, but the shoe has 4"),
        (11, "9 is dealt 6 times, but the shoe has 4"),
    ]
    assert check(one_deck, [row[1:] for row in log]).impossible == []
    tens = [header, *([shoe, "0 0 0", "0 0 0"] for shoe in (1, 1, 2, 2, 2))]
    assert check(one_deck, tens).impossible == [(6, "10 is dealt 17 times, but the shoe has 16")]


@pytest.mark.parametrize("court", "JQK")
def test_one_court_card_shows_that_cards_are_ranks(court):
    assert check(RULES, [["Player", "Banker"], [f"9 {court}", "8 10"]]).untested == []


def test_a_scoreboard_may_mark_its_pairs():
    marks = [
        [end.winner, int(end.banker.pair), "是" if end.player.pair else ""] for end in rounds()
    ]
    by_marks = counts_of(check(RULES, [["结果", "Banker pair", "闲对"], *marks]))
    by_cards = counts_of(check(RULES, by_side(rounds())))
    for what in ("Player has a pair", "Banker has a pair"):
        assert by_marks.seen[what] == by_cards.seen[what]
    with pytest.raises(
        ValueError, match="row 402, column 'Banker pair': 'maybe' is not a yes or no"
    ):
        check(RULES, [["结果", "Banker pair", "闲对"], *marks, ["B", "maybe", ""]])


def test_crooked_baccarat_is_caught():
    ends = rounds()
    letters = "".join(end.winner[0] for end in ends)
    assert check(RULES, [letters]).passed
    assert "results" in check(RULES, [letters.replace("p", "b", 60)]).failed
    assert check(RULES, ["".join(sorted(letters[:120]) + list(letters[120:]))]).failed == [
        "streaks"
    ]
    no_pairs = [end for end in ends if not end.banker.pair]
    assert "Banker has a pair: too seldom" in repr(check(RULES, by_side(no_pairs)))


def test_a_log_may_leave_out_its_ties():
    log = by_side([end for end in rounds() if end.winner != "tie"])
    assert check(RULES, log).outcome == "cannot tell"
    verdict = check(RULES, log, ties=False)
    assert (verdict.passed, list(verdict.tests)) == (True, ["results", "streaks"])
    with pytest.raises(ValueError, match="row 2 is a tie"):
        check(RULES, ["B", "T"], ties=False)
    assert check(RULES, ["T"]).outcome == "cannot tell"


@pytest.mark.parametrize(
    ("game", "options", "complaint"),
    [
        *((GAME, {"alpha": alpha}, "alpha must be") for alpha in (0, 1, 5, -1, "x", float("nan"))),
        (GAME, {"shown": "some"}, "shown must be one of"),
        (GAME, {"ties": False}, "for baccarat"),
        (GAME, {"columns": [1, 2]}, "columns must be a dict of roles"),
        (GAME, {"encoding": 8}, "encoding must be"),
    ],
)
def test_bad_arguments_are_refused(game, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        check(game, [HANDS], **options)


def test_the_chart_shows_seen_against_expected():
    verdict = check(GAME, log_of(favourite, 30))
    chart = shown.chart(verdict, "seat wins")
    assert chart.title == "1 of 12 counts is beyond chance"
    assert "Seat 1 holds the best hand\n30 seen, 7.5 expected" in repr(chart)
    assert shown.chart(check(GAME, log_of(honest))).title == "No count is beyond chance"


def test_the_chart_draws_the_counts_that_are_beyond_chance():
    verdict = check(GAME, log_of(favourite, 100))
    chart, off = shown.chart(verdict), (verdict.counts.p_value <= verdict.alpha).sum()
    assert chart.title == f"{off} of {len(verdict.counts)} counts are beyond chance"
    assert sum(abs(line.get_xdata()[0]) > 1 for line in chart.ax.lines) == off
