"""Sheets of dealt games, against brute force on small decks and published figures on real ones."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache, partial
from itertools import combinations
from random import Random

import pandas as pd
import pytest

from cardlab import Estimate, Hand, Knockout, Showdown, bao, deck, hand, zhajinhua
from cardlab.stakes import AtMost, crowds, meetings, pay_for, worst_case
from tests.stakes.toys import NAMES, by_sum, rank

TWELVE = deck(lowest=12)
SPOILER = Knockout(by=lambda rank: rank == (0, 13), of=lambda rank: rank[0] == 2 and rank[1] > 12)
SMALL = {
    "plain": Showdown(TWELVE[1:], 2, rank, NAMES),
    "shoe": Showdown(hand("As As As Ah Ks Ks Kh Kh Qs Qs", decks=3), 2, rank, NAMES),
    "wild": Showdown(hand("As Ah Ad Ks Kh Qs Qh Qd joker joker"), 2, rank, NAMES, wild="joker Qd"),
    "tame jokers": Showdown(deck(lowest=13, jokers=2), 2, rank, NAMES),
    "knockout": Showdown(TWELVE[2:], 2, rank, NAMES, knockout=SPOILER),
    "one card": Showdown(deck(lowest=13) + hand("As Qh"), 1, by_sum, NAMES),
    "three cards": Showdown(hand("As As Ah Ks Kh Kh Qs Js Jh Td", decks=2), 3, by_sum, NAMES),
}
GROUPINGS = {"categories": None, "interleaved": lambda rank: f"kind {sum(rank) % 2}"}
each_game = pytest.mark.parametrize("name", SMALL)
each_grouping = pytest.mark.parametrize("kinds", GROUPINGS.values(), ids=GROUPINGS)


def arbitrary(seed, choices=()):
    """A settlement with no pattern to it, so that any miscount shows."""

    def gain(*case):
        return Fraction(Random(repr((seed, case))).randint(-9, 9), 4)

    def settle(*meeting):
        return {each: gain(each, *meeting) for each in choices} or gain(*meeting)

    return cache(settle)


class Brute:
    """Deals every physical card, and asks only `game.rank` and `game.compare`."""

    def __init__(self, game, settle, kinds=None):
        self.game, self.settle = game, settle
        self.kind = cache(lambda held: kinds(game.rank(held)) if kinds else game.classify(held))
        self.compare = cache(game.compare)
        self.cards = cache(lambda places: Hand(game.deck[place] for place in places))
        self.worth = cache(self.worth)

    def hands(self, *taken):
        left = set(range(len(self.game.deck))).difference(*taken)
        return list(combinations(sorted(left), self.game.hand_size))

    def offer(self, mine, theirs):
        found = self.settle(self.kind(mine), self.kind(theirs), self.compare(mine, theirs))
        return found if isinstance(found, dict) else {"": found}

    def worth(self, mine):
        offers = [self.offer(self.cards(mine), self.cards(theirs)) for theirs in self.hands(mine)]
        return {c: Fraction(sum(offer[c] for offer in offers), len(offers)) for c in offers[0]}

    def gain(self, mine, theirs):
        worth = self.worth(mine)
        return self.offer(self.cards(mine), self.cards(theirs))[max(worth, key=worth.get)]

    def losses(self, players):
        """The bank's loss in every deal to so many players."""
        for banker in self.hands():
            gains = {mine: self.gain(mine, banker) for mine in self.hands(banker)}
            yield from packed(gains, players)


def packed(gains, players, taken=frozenset(), after=()):
    if not players:
        yield 0
        return
    for mine, gain in gains.items():
        if mine > after and taken.isdisjoint(mine):
            for rest in packed(gains, players - 1, taken.union(mine), mine):
                yield gain + rest


def variance(amounts):
    counts = Counter(amounts)
    mean = Fraction(sum(each * n for each, n in counts.items()), counts.total())
    return sum((each - mean) ** 2 * n for each, n in counts.items()) / counts.total()


@pytest.mark.slow
@each_game
@each_grouping
@pytest.mark.parametrize("choices", [(), ("stay", "raise", "fold")], ids=["fixed", "choices"])
def test_a_banked_sheet_by_brute_force(name, kinds, choices):
    game, settle = SMALL[name], arbitrary(name, choices)
    sheet, brute = game.banked(settle, kinds=kinds), Brute(game, settle, kinds)
    assert sheet.gains.ways == Counter(brute.losses(1))
    assert sheet.variance(2) == variance(brute.losses(2))
    for mine in brute.hands() if choices else ():
        worth = brute.worth(mine)
        assert sheet.worth(brute.cards(mine)) == worth
        assert sheet.choice(brute.cards(mine)) == max(worth, key=worth.get)


@pytest.mark.slow
@each_game
@pytest.mark.parametrize(
    ("kinds", "choices"), [(None, ()), (GROUPINGS["interleaved"], ()), (None, ("a", "b"))]
)
def test_the_worst_case_by_brute_force(name, kinds, choices):
    game, settle = SMALL[name], arbitrary(f"worst {name}", choices)
    sheet, brute = game.banked(settle, kinds=kinds), Brute(game, settle, kinds)
    for players in {1, 2, min(4, sheet.most_players)}:
        found = sheet.worst_case(players)
        assert found.loss == found.found == max(brute.losses(players))
        game.read([found.banker, *found.players])
        offers = [brute.offer(mine, found.banker) for mine in found.players]
        made = [sheet.choice(mine) if choices else "" for mine in found.players]
        assert sum(offer[each] for offer, each in zip(offers, made, strict=True)) == found.loss


@each_game
def test_a_side_bet_by_brute_force(name):
    game, pays = SMALL[name], {"pair": Fraction(7, 2), "plain": Fraction(-1, 2)}
    sheet, brute = game.side_bet(pays), Brute(game, None)
    gains = {mine: pays.get(game.classify(brute.cards(mine)), -1) for mine in brute.hands()}
    assert sheet.gains.ways == Counter(gains.values())
    assert sheet.variance(3) == variance(packed(gains, 3))
    players = min(5, game.most_players)
    found = sheet.worst_case(players)
    assert (found.loss, found.banker) == (max(packed(gains, players)), None)


THREE_CARD = zhajinhua.game(straight_beats_flush=True)
PAIR_PLUS = {"pair": 1, "flush": 4, "straight": 6, "three of a kind": 30, "straight flush": 40}
BONUS = {"straight": 1, "three of a kind": 4, "straight flush": 5}


def ante(mine, theirs, result, bonus=BONUS):
    qualifies = THREE_CARD.categories.index(theirs) >= THREE_CARD.categories.index("Q high")
    return {"fold": -1, "play": (2 * result if qualifies else 1) + bonus.get(mine, 0)}


def test_three_card_poker_has_its_published_edges_and_strategy():
    assert f"{float(THREE_CARD.side_bet(PAIR_PLUS).edge):.4%}" == "2.3167%"
    sheet = THREE_CARD.banked(ante, stake="the ante")
    assert "edge is 3.3730% of the ante" in repr(sheet)
    assert f"{sheet.sd:.4f}" == "1.6392"
    assert (sheet.choice("Qs 6h 4d"), sheet.choice("qs 6s 3h")) == ("play", "fold")
    fold, play = sheet.strategy.itertuples()
    assert (fold.choice, [card.rank for card in fold.strongest]) == ("fold", [12, 6, 3])
    assert (play.choice, [card.rank for card in play.weakest]) == ("play", [12, 6, 4])
    assert fold.chance == sheet.to_frame().chance["fold"] == Fraction(fold.hands, 22100)
    assert f"fold from {fold.weakest} to {fold.strongest}; play from {play.weakest}" in repr(sheet)


def test_lines_are_named_for_what_decides_their_pay():
    pays = THREE_CARD.banked(ante).to_frame().pay
    assert pays["fold"] == pays["play: lose with straight"] == -1
    assert pays["play: Q high to A high, pair or flush when banker has 5 high to J high"] == 1
    assert pays["play: win with Q high to A high, pair or flush"] == 2
    assert pays["play: beaten with three of a kind, but still paid"] == 2
    assert pays.is_monotonic_decreasing
    even = THREE_CARD.banked(lambda mine, theirs, result: result)
    assert list(even.to_frame().index) == ["win", "tie", "lose"]
    flush = THREE_CARD.banked(lambda mine, theirs, result: result * (1 + (theirs == "flush")))
    assert flush.to_frame().pay["lose against flush"] == -2
    assert "lose against flush |" in repr(flush)  # another line is too long for two languages
    assert "win with Ace pair 寶 |" in repr(bao.sheet())
    assert bao.sheet().line("any other tie").pay == 0


def test_a_bonus_that_is_missing_can_be_seen():
    pays = THREE_CARD.banked(partial(ante, bonus={"straight flush": 5})).to_frame().pay
    assert pays["play: win with Q high to A high, pair, flush, straight or three of a kind"] == 2


def test_a_result_that_makes_no_difference_is_not_named():
    def on_the_banker(mine, theirs, result):
        return 25 if theirs == "three of a kind" else -1

    assert THREE_CARD.banked(on_the_banker).line("banker has three of a kind").pay == 25
    own = THREE_CARD.banked(lambda mine, theirs, result: 9 if mine == "flush" else -1)
    assert own.line("flush").pay == 9


def test_lines_name_only_the_hands_that_best_play_brings_to_them():
    sheet = THREE_CARD.banked(ante)
    assert not any(line.outcome.startswith("play: 5 high") for line in sheet.lines)
    bold = sheet.repriced({"fold": -3})
    assert bold.line("play: 5 high to J high when banker has 5 high to J high").pay == 1
    assert "fold" not in bold.to_frame().index


@each_game
@pytest.mark.parametrize("seed", range(4))
def test_every_case_is_on_one_line_that_can_be_repriced(name, seed):
    def settle(*meeting):
        return Random(repr((seed, meeting[seed % 3 :]))).choice([-1, 1])

    sheet = SMALL[name].banked(settle)
    assert sheet.gains.ways == Counter(Brute(SMALL[name], settle).losses(1))
    assert sheet.repriced({line.outcome: 7 for line in sheet.lines}).edge == -7


def test_dragon_tiger_has_its_published_edges():
    shoe = deck(decks=8)
    ranks = Showdown(shoe, 1, lambda cards: (0, cards[0].rank % 14), ["card"])
    cards = Showdown(shoe, 1, lambda cards: (0, cards[0]), ["card"])
    sheets = [
        ranks.banked(lambda mine, theirs, result: result or -0.5),
        ranks.banked(lambda mine, theirs, result: -1 if result else 8),
        cards.banked(lambda mine, theirs, result: -1 if result else 50),
    ]
    assert [f"{float(each.edge):.4%}" for each in sheets] == ["3.7349%", "32.7711%", "13.9759%"]


@pytest.mark.parametrize("choices", [False, True])
def test_counts_that_pass_64_bits(choices):
    """Hands from a shoe of aces and jokers are hypergeometric."""
    stock = deck(lowest=14, decks=8, jokers=32)
    names = [f"{aces} aces" for aces in range(12)]
    game = Showdown(stock, 11, lambda cards: (sum(card.rank == 14 for card in cards),), names)

    def gain(mine, theirs):
        return Fraction(mine - theirs + 1, 7) * 10**6

    def settle(mine, theirs, result):
        won = gain(names.index(mine), names.index(theirs))
        return {"fold": 0, "play": won} if choices else won

    expected = Counter()
    for mine in range(12):
        left = [math.comb(32 - mine, n) * math.comb(21 + mine, 11 - n) for n in range(12)]
        plays = not choices or sum(ways * gain(mine, n) for n, ways in enumerate(left)) > 0
        for n, ways in enumerate(left):
            dealt = math.comb(32, mine) * math.comb(32, 11 - mine) * ways
            expected[gain(mine, n) if plays else 0] += dealt
    assert expected.total() > 2**64
    assert game.banked(settle).gains.ways == expected


@pytest.mark.parametrize(
    "rules", [{"jokers": 2}, {"wild": "2"}, {"decks": 8}, {"two_three_five": True}], ids=str
)
def test_real_decks_agree_with_their_odds_and_with_simulation(rules):
    game = zhajinhua.game(straight_beats_flush=True, **rules)
    even = game.banked(lambda mine, theirs, result: result)
    assert (even.edge, even.hit_rate) == (0, game.odds("").win)
    for sheet in game.banked(ante), game.side_bet(PAIR_PLUS):
        assert abs(sheet.simulate(200_000) - sheet.edge) < 4 * sheet.sd / 200_000**0.5


def test_a_simulated_edge_carries_its_run():
    sheet = SMALL["plain"].side_bet({"pair": 9})
    found = sheet.simulate(10_000, seed=5)
    assert (found.trials, found.seed, found.unit) == (10_000, 5, "deals")
    assert found.high - found.low == pytest.approx(2 * 1.96 * sheet.sd / 100, rel=0.1)


def test_a_new_pay_changes_the_strategy_and_still_meets_its_target():
    sheet = THREE_CARD.banked(ante)
    refund = sheet.pay_for("fold", edge=0)
    surrender = THREE_CARD.banked(lambda *meeting: ante(*meeting) | {"fold": refund})
    assert surrender.edge == 0
    assert surrender.choice("Qs 6h 4d") == "fold"
    assert sheet.repriced({"fold": refund}).gains == surrender.gains

    def with_bonus(pay):
        return THREE_CARD.banked(partial(ante, bonus=BONUS | {"Q high": pay}))

    assert with_bonus(pay_for(with_bonus, "1%")).edge == Fraction(1, 100)


def test_a_side_bet_takes_names_as_people_type_them():
    typed = pd.Series({" Pair": "1 to 1", "金花": "4", "Straight 顺子": 6.0, "THREE_OF_A_KIND": 30})
    sheet = THREE_CARD.side_bet({**typed, "顺金": 40})
    assert sheet.lines == THREE_CARD.side_bet(PAIR_PLUS).lines
    assert sheet.repriced({"flush": sheet.pay_for("金花", 0.05)}).edge == Fraction(1, 20)
    assert THREE_CARD.side_bet(typed).to_frame().pay["flush"] == 4


def test_a_side_bet_on_kinds_and_on_a_category_never_dealt():
    aces = THREE_CARD.side_bet({True: 70}, kinds=lambda rank: rank[:2] == (10, 14))
    assert aces.hit_rate == Fraction(6 * 48, 22100)
    game = Showdown(TWELVE, 2, rank, [*NAMES, "unicorn"], note="House rules.")
    sheet = game.side_bet({"unicorn": 100, "pair": 2})
    assert sheet.to_frame().ways.tolist() == [0, 18, 48]
    assert sheet.worst_case(2).loss == 4
    assert "House rules." in repr(sheet)
    assert "House rules." not in repr(game.side_bet({"pair": 2}, note=""))


def fails(mine, theirs, result):
    return {1: 1, -1: -1}[result]


def peeks(mine, theirs, result):
    return 1 if theirs == "5 high" else {"fold": -1, "play": result}


@pytest.mark.parametrize(
    ("settle", "words"),
    [
        (fails, r"settle\('5 high', '5 high', 0\) failed: KeyError: 0"),
        (lambda mine, theirs, result: result or None, r"gain from settle.*, 0\) .*not None"),
        (lambda mine, theirs: 1, "failed: TypeError"),
        (lambda mine, theirs, result: result > 0, "gain from settle.*not False"),
        (lambda mine, theirs, result: {"play": math.inf}, "gain for 'play' from settle"),
        (lambda mine, theirs, result: {}, "must name 1 to 50 choices"),
        (peeks, "offers no choice, but .* offers 'fold' or 'play'; the player cannot see"),
        ({"pair": 1}, "settle must be a function"),
    ],
)
def test_a_bad_settle_is_named(settle, words):
    with pytest.raises(ValueError, match=words):
        THREE_CARD.banked(settle)


def test_a_pay_table_checks_its_keys_and_pays_and_gives_0_for_the_rest():
    bonus = THREE_CARD.pay_table({"順子": 1, "trail": "4 to 1", "Straight_Flush": "1赔5"})
    assert bonus == {"straight": 1, "three of a kind": 4, "straight flush": 5}
    assert (bonus["pair"], bonus["豹子"], bonus.get("pair", 1)) == (0, 4, 1)
    assert THREE_CARD.banked(partial(ante, bonus=bonus)).edge == THREE_CARD.banked(ante).edge
    with pytest.raises(ValueError, match=r"'striaght' is not.*did you mean 'straight'"):
        THREE_CARD.pay_table({"striaght": 1})
    with pytest.raises(ValueError, match="'flsuh' is not"):
        bonus["flsuh"]


def test_settle_may_hold_words_that_are_not_this_games():
    shared = {"four of a kind": 9, "three of a kind": 2}
    sheet = THREE_CARD.banked(lambda mine, theirs, result: shared.get(mine, 0))
    assert sheet.edge == -Fraction(2 * 52, 22100)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda game: game.side_bet({"flsuh": 4}), "'flsuh' is not.*did you mean 'flush'"),
        (lambda game: game.side_bet({"flush": None}), "pay for 'flush'"),
        (lambda game: game.side_bet([1, 4]), "give pays by name"),
        (lambda game: game.side_bet({}, kinds=lambda rank: rank[9]), "kinds failed on the rank"),
        (lambda game: game.side_bet({}, kinds=lambda rank: None), "returned no name"),
        (lambda game: game.side_bet({}, kinds=["pair"]), "kinds failed .* not callable"),
        (lambda game: game.side_bet({}, kinds=tuple), "741 kinds of hand is over the limit"),
        (lambda game: game.side_bet({}, labels=["a"]), "labels must map"),
        (lambda game: game.side_bet(PAIR_PLUS).choice("As Ks Qs"), "no choices"),
        (lambda game: game.banked(ante).choice("As Ks"), "a hand has 3 cards"),
        (lambda game: game.banked(ante).worst_case(17), "players must be .* 1 to 16"),
        (lambda game: game.banked(ante).covariance, "too large for an exact covariance"),
    ],
)
def test_bad_questions_are_named(ask, words):
    with pytest.raises(ValueError, match=words):
        ask(THREE_CARD)


@pytest.mark.parametrize("limit", ["MOST_WORK", "MOST_COUNTS"])
def test_too_much_counting_is_refused(limit, monkeypatch):
    monkeypatch.setattr(meetings, limit, 30)
    with pytest.raises(ValueError, match="66 hands of 2 cards, in 3 kinds, are too many"):
        Showdown(TWELVE, 2, rank, NAMES).banked(arbitrary(1))


def test_a_deck_for_one_player_has_no_covariance():
    sheet = Showdown(hand("As Ah Ks Kh Qs"), 2, rank, NAMES).banked(arbitrary(1))
    assert list(sheet.banker_risk(nights=10).index) == [1]
    with pytest.raises(ValueError, match="cannot deal to two"):
        _ = sheet.covariance


@pytest.mark.parametrize("choices", [(), ("a", "b")])
def test_the_banks_sampled_risk_agrees_with_what_is_counted(choices, monkeypatch):
    game, settle = SMALL["knockout"], arbitrary(2, choices)
    exact = game.banked(settle)
    counted = exact.banker_risk([1, 3], rounds=1, nights=10)
    assert counted.sd[3] == math.sqrt(variance(Brute(game, settle).losses(3)))
    monkeypatch.setattr(crowds, "MOST_WORK", 0)
    risk = game.banked(settle).banker_risk([1, 3], rounds=10, risk=0.05, nights=20_000, seed=2)
    assert risk["mean"].tolist() == [exact.edge, 3 * exact.edge]
    assert isinstance(risk.sd[3], Estimate)
    assert abs(risk.sd[3] - counted.sd[3]) < risk.sd[3].high - risk.sd[3].low < counted.sd[3] / 50
    assert risk.worst_seen.tolist() == risk.worst_case.tolist()
    assert abs(risk.ahead[1] - exact.ahead(10, banker=True)) < 0.012
    assert abs(risk.bankroll[1] - exact.bankroll(0.05, 10, banker=True)) <= 0.25


def test_the_true_worst_case_is_more_than_a_sample_sees_and_less_than_the_top_pay_for_all():
    sheet = THREE_CARD.side_bet({"three of a kind": 30})
    row = sheet.banker_risk(17, rounds=1, nights=1000).loc[17]
    assert row.worst_seen < row.worst_case == 13 * 30 - 4  # there are 13 ranks


def test_a_search_that_is_cut_short_gives_a_ceiling(monkeypatch):
    game, settle = SMALL["plain"], arbitrary("worst plain")
    truth = game.banked(settle).worst_case(4).loss
    monkeypatch.setattr(worst_case, "MOST_RANGES", 1)
    monkeypatch.setattr(worst_case, "SHORTLISTS", [0])
    found = game.banked(settle).worst_case(4)
    assert isinstance(found.loss, AtMost)
    assert found.found <= truth <= found.loss.high


def test_a_strategy_that_is_too_long_to_tell_is_counted():
    def settle(mine, theirs, result):
        return {"odd": THREE_CARD.categories.index(mine) % 2, "even": 0.5}

    sheet = THREE_CARD.banked(settle)
    assert sheet.strategy.choice.tolist() == ["even", "odd"] * 7 + ["even"]
    assert "it changes 14 times" in repr(sheet)


def test_a_sampled_sd_allows_for_a_jackpot_that_was_not_seen(monkeypatch):
    truth = math.sqrt(THREE_CARD.side_bet({"straight flush": 400}).variance(2))
    monkeypatch.setattr(crowds, "MOST_WORK", 0)
    row = THREE_CARD.side_bet({"straight flush": 400}).banker_risk(2, 1, nights=20).loc[2]
    assert row.worst_seen == -2
    assert row.sd.covers(truth)
    assert row.sd.high == pytest.approx(800 * math.sqrt(-math.log(0.025) / 20), rel=0.01)


def test_a_side_bet_that_is_cut_short_gives_a_ceiling(monkeypatch):
    monkeypatch.setattr(worst_case, "SHORTLISTS", [0])
    found = THREE_CARD.side_bet({"three of a kind": 30}).worst_case(17)
    assert (found.found, found.loss) == (13 * 30 - 4, AtMost(17 * 30))
