"""Baccarat's exact odds: against published figures, and against a plain dealer written here."""

import copy
import dataclasses
import pickle
import random
import re
import textwrap
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import permutations
from math import comb, perm

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardlab
from cardlab import Distribution, baccarat, deck
from cardlab.cards import read
from cardlab.frames import csv_text

rules = cache(baccarat.rules)
SERVER = {"decks": 4, "naturals": False, "ties_push": False}


def total(ranks):
    return sum(1 if rank == 14 else rank if rank < 10 else 0 for rank in ranks) % 10


def plain_round(six):
    """Both hands, by the rules as a casino's leaflet words them."""
    player, banker, rest = [six[0], six[2]], [six[1], six[3]], list(six[4:])
    if max(total(player), total(banker)) < 8:
        draws = total(banker) <= 5
        if total(player) <= 5:
            player.append(rest.pop(0))
            third = total(player[2:])
            against = {3: third != 8, 4: 2 <= third <= 7, 5: 4 <= third <= 7, 6: third in (6, 7)}
            draws = against.get(total(banker), total(banker) <= 2)
        if draws:
            banker.append(rest.pop(0))
    return tuple(player), tuple(banker)


def plain_mean(left, score):
    rounds = Counter(plain_round(six) for six in permutations([card.rank for card in left], 6))
    return Fraction(sum(score(*hands) * n for hands, n in rounds.items()), rounds.total())


def all_but(left, decks=8):
    return list((Counter(deck() * decks) - Counter(read(left))).elements())


def small_shoes(size):
    return st.permutations(deck()).map(lambda cards: cards[:size])


@pytest.mark.parametrize(
    ("decks", "published"),
    [
        (8, [2_292_252_566_437_888, 2_230_518_282_592_256, 475_627_426_473_216]),
        (6, [403_095_751_234_560, 392_220_492_728_832, 83_552_962_932_288]),
    ],
)
def test_counts_match_to_the_last_digit(decks, published):
    house = rules(decks=decks)
    assert house.counts()["count"].tolist() == published
    assert sum(published) == perm(52 * decks, 6)
    assert house.batch_counts([[16 * decks] + 9 * [4 * decks]]).to_numpy().tolist() == [published]
    assert all(f",{count}," in csv_text(house.counts()) for count in published)


@pytest.mark.parametrize(
    ("preset", "keywords", "column", "published"),
    [
        ("standard", {}, "edge", "banker .010579 player .012351 tie .143596 bpair .103614"),
        ("no_commission", {}, "edge", "banker .014581 lucky6 .1668"),
        ("ez", {}, "edge", "banker .010183 dragon7 .076113 panda8 .101876"),
        ("ez", {}, "sd", "dragon7 6.0849"),
        ("roadside", {}, "win", "banker .458597 player .446247 tie .095156 tiepair .000641217"),
        ("roadside", {}, "win", "bankerking .256473 playerking .266926"),
        ("roadside", {"king_reading": "natural"}, "win", "bankerking .189435 playerking .189435"),
        ("roadside", {}, "edge", "banker -.012351"),
        ("roadside", SERVER, "edge", "banker .100546 player .125388 tie -.016702"),
        ("roadside", SERVER, "win", "tie .112967"),
    ],
)
def test_published_figures(preset, keywords, column, published):
    found, words = rules(preset, **keywords).bets()[column], published.split()
    for bet, figure in zip(words[::2], words[1::2], strict=True):
        assert round(float(found[bet]), len(figure.split(".")[1])) == float(figure)


@pytest.mark.parametrize("decks", range(1, 9))
def test_pairs_follow_the_closed_form(decks):
    assert set(rules(decks=decks).bets().win[["bpair", "ppair"]]) == {
        Fraction(4 * decks - 1, 52 * decks - 1)
    }


def test_whom_a_bet_favours():
    def bettors(house):
        return house.bets().query("favours == 'bettor'").index.tolist()

    assert bettors(rules()) == []
    assert bettors(rules("roadside")) == ["banker"]
    assert bettors(rules("roadside", **SERVER)) == ["tie"]
    assert baccarat.rules(odds={"bpair": Fraction(415, 31)}).bets().favours["bpair"] == "neither"


@pytest.mark.slow
@settings(max_examples=12)
@given(small_shoes(7))
def test_every_bet_against_brute_force(left):
    scores = {
        "banker": lambda p, b: total(b) > total(p),
        "player": lambda p, b: total(p) > total(b),
        "tie": lambda p, b: total(p) == total(b),
        "bpair": lambda p, b: b[0] == b[1],
        "ppair": lambda p, b: p[0] == p[1],
        "bankerking": lambda p, b: total(b) >= 8 and total(b) > total(p),
        "playerking": lambda p, b: total(p) >= 8 and total(p) > total(b),
        "tiepair": lambda p, b: total(p) == total(b) and p[0] == p[1] and b[0] == b[1],
    }
    found = rules("roadside", decks=1, king_reading="win").bets(all_but(left, 1)).win
    assert found.to_dict() == {bet: plain_mean(left, score) for bet, score in scores.items()}


def test_effects_of_removal():
    assert round(float(rules().removal("win").player["4"]), 10) == -0.0000435175
    effects = rules("ez").removal(seen="8s 8h")
    assert (
        effects.dragon7["9"]
        == (rules("ez").bets("8s 8h 9d").edge - rules("ez").bets("8s 8h").edge).dragon7
    )
    assert (rules("ez").removal().sum() == 0).all()  # burning an unseen card changes nothing
    assert "A" not in rules(decks=1).removal(seen="As Ah Ad Ac").index


def test_seen_cards_may_repeat_up_to_the_number_of_decks():
    assert rules().shoe("As " * 8)[0] == 24
    with pytest.raises(ValueError, match="A♠ is seen 9 times, but the shoe has only 8"):
        rules().bets("As " * 9)


def test_six_tens_tie_and_five_cards_are_refused():
    last = rules().bets(all_but("10s " * 6))
    assert (last.win["tie"], last.push["banker"], last.sd["tie"]) == (1, 1, 0)
    with pytest.raises(ValueError, match="the shoe has 5 cards left"):
        rules().bets(all_but("10s " * 5))


@cache
def with_ranks():
    """Side bets that read the order of the cards, and that tell the picture cards apart."""
    house = rules(decks=1).with_bet(
        "First", lambda r: r.winner == "tie" and r.player.ranks[0] > r.banker.ranks[-1], pays=3
    )
    return house.with_bet("kings", lambda r: (r.banker.pair and r.banker.ranks.count(13)) or -1)


@pytest.mark.parametrize("left", ["Ks Kh Kd Qs 10h As 5d 5c", "Ks Kh Js Jh 2c 3d 4h 9s"])
def test_side_bets_on_ranks_are_exact(left):
    found, left = with_ranks().bets(all_but(left, 1)), read(left)
    first = plain_mean(left, lambda p, b: total(p) == total(b) and p[0] > b[-1])
    assert 0 < first == found.win["first"]
    assert found.edge["kings"] == -plain_mean(
        left, lambda p, b: (b[0] == b[1] and b.count(13)) or -1
    )


def test_a_look_at_the_ranks_is_noticed_however_it_is_made():
    def fours(end):
        try:
            return end.player.pair and end.player.natural and end.player.values[0] == 4
        except Exception:
            return False

    house = rules().with_bet("values", fours, pays=1)
    house = house.with_bet(
        "text", lambda r: r.player.pair and r.player.natural and "4" in str(r.player), 1
    )
    assert set(house.bets().win[["values", "text"]]) == {Fraction(comb(32, 2), comb(416, 2))}


def quietly(read):
    try:
        return read()
    except BaseException:
        return (9,)


NO_DRAWS = {
    "player_rule": dict.fromkeys(range(10), "S"),
    "banker_rule": dict.fromkeys(range(10), 11 * ["S"]),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    "values",
    [
        lambda end: copy.deepcopy(end.player).values,
        lambda end: copy.copy(end.player).values,
        lambda end: pickle.loads(pickle.dumps(end)).player.values,
        lambda end: dataclasses.asdict(end.player)["values"],
        lambda end: getattr(end.player, "values", (9,)),
        lambda end: quietly(lambda: copy.copy(end.player).values),
        cache(lambda end: end.player.values),
    ],
)
def test_a_price_does_not_depend_on_how_the_cards_are_reached(values):
    house = baccarat.rules(**NO_DRAWS).with_bet("low", lambda end: values(end)[0] < 5, pays=1)
    assert house.bets().win["low"] == Fraction(8, 13)


def test_a_bet_that_reads_no_cards_is_asked_about_few_rounds():
    asked = []
    rules().with_bet("pair", lambda end: asked.append(1) or end.player.pair, pays=11)
    assert len(asked) < 3000


def test_numpy_s_numbers_from_a_bet_stay_exact():
    house = rules().with_bet("huge", lambda end: np.int64(10**12 if end.player.pair else -1))
    house = house.with_bet("flag", lambda end: np.bool_(end.player.pair), pays=np.float32(0.95))
    assert house.bets().edge["huge"] == Fraction(384 - 31 * 10**12, 415)
    assert house.bets().edge["flag"] == Fraction(384, 415) - Fraction(31, 415) * Fraction(19, 20)


def test_any_function_of_the_round_has_a_distribution():
    left = read("Ks Kh Js 7h 2c 3d 4h")
    sixes = permutations([card.rank for card in left], 6)
    plain = Counter((len(p) + len(b), total(b)) for p, b in map(plain_round, sixes))
    found = rules(decks=1).distribution(lambda e: (e.cards, e.banker.total), all_but(left, 1))
    assert found == Distribution(plain)
    assert rules().winners() == rules().distribution(lambda end: end.winner)
    assert list(rules().winners()) == ["banker", "player", "tie"]
    assert rules().counts(all_but("10s " * 6))["count"].tolist() == [0, 0, 720]


def test_seen_cards_need_no_suits():
    assert rules().bets(seen="A 9 9").equals(rules().bets(seen="As 9d 9h"))
    assert rules(decks=1).shoe("9 9 9 9s")[8] == 0
    with pytest.raises(ValueError, match="9 is seen 5 times, but the shoe has only 4"):
        rules(decks=1).bets("9 9 9 9s 9")


def test_a_sheet_names_each_way_to_end_best_first():
    house = rules("no_commission").with_bet("half", lambda end: {4: -0.5, 5: 0, 6: 1}[end.cards])
    lines = {
        bet: [(line.outcome, line.pay) for line in house.sheet(bet).lines] for bet in house.labels
    }
    assert lines["banker"] == [("win", 1), ("win with 6", 0.5), ("push", 0), ("lose", -1)]
    assert lines["half"] == [("win 1", 1), ("push", 0), ("lose 0.5", -0.5)]
    assert lines["lucky6"] == [("win on three cards", 20), ("win on two cards", 12), ("lose", -1)]


@pytest.mark.parametrize("seen", ["", "6 6 K"])
def test_a_sheet_agrees_with_the_table_of_bets(seen):
    close = {4: Fraction(1, 3), 5: 1 / 3, 6: -1}  # two pays that look alike
    house = rules("no_commission").with_bet("Mine", lambda end: close[end.cards])
    for bet in house.bets(seen).itertuples():
        sheet = house.sheet(bet.Index.upper(), seen)
        assert (sheet.edge, sheet.hit_rate, sheet.sd) == (bet.edge, bet.win, bet.sd)
        assert (sheet.name, sheet.gains.total) == (bet.label, perm(416 - len(seen.split()), 6))


def test_a_sheet_has_the_published_ways_and_can_be_repriced():
    sheet = rules().sheet("banker")
    assert [(line.outcome, line.ways, line.pay) for line in sheet.lines] == [
        ("win", 2_292_252_566_437_888, Fraction(19, 20)),
        ("push", 475_627_426_473_216, 0),
        ("lose", 2_230_518_282_592_256, -1),
    ]
    pay = sheet.pay_for("win", edge=0.02)
    assert baccarat.rules(odds={"banker": 1 + pay}).bets().edge["banker"] == Fraction(1, 50)
    with pytest.raises(ValueError, match="'dragon7' is not a bet at this table"):
        rules().sheet("dragon7")


@pytest.mark.parametrize(
    ("gains", "words"),
    [
        ((0, -1, -1), "0 to 1"),
        ((0.5, 0, -1), "0.5 to 1"),
        ((3, 2, 0), "2 or 3 to 1"),
        ((1, 1500, 2), "up to 1,500 to 1"),
        ((Fraction(7, 6), -1, -1), "7/6 to 1"),
    ],
)
def test_pays_in_words(gains, words):
    house = rules().with_bet("size", lambda end: gains[end.cards - 4])
    assert house.bets().pays["size"] == words


def test_rules_say_what_they_are():
    assert repr(rules(decks=1)).startswith("Baccarat from 1 deck: Banker 莊, Player 閒")
    assert repr(rules()).startswith("Baccarat from 8 decks: ")


def test_a_bet_that_pays_0_to_1_pushes():
    free = rules().with_bet("free", lambda end: end.player.pair, pays=0).bets().loc["free"]
    assert (free.win, free.push) == (0, Fraction(31, 415))


def test_rules_can_be_changed_and_keep_their_side_bets():
    house = rules("no_commission").with_bet("Dragon7", lambda end: end.player.pair, pays=11)
    changed = baccarat.rules(house, decks=1, odds={"panda8": 26}).bets()
    assert changed.iloc[:-1].equals(
        baccarat.rules("no_commission", decks=1, odds={"panda8": 26}).bets()
    )
    assert changed.win["dragon7"] == Fraction(1, 17) and house.decks == 8
    with pytest.raises(ValueError, match="other drawing rules"):
        baccarat.rules(house, naturals=False)
    with pytest.raises(ValueError, match="already the name of a side bet"):
        baccarat.rules(house, odds={"dragon7": 41})


def test_side_bets_keep_their_answers_and_leave_the_rules_alone():
    house = rules()
    for side in ("banker", "player"):
        house = house.with_bet(f"{side} again", lambda r: r.winner == side, pays=0.95)  # noqa: B023
    wins = house.bets().win
    assert (wins["banker again"], wins["player again"]) == (wins["banker"], wins["player"])
    assert house.bets().edge["player again"] == 1 - Fraction(39, 20) * wins["player"]
    assert len(rules().bets()) == 5


@pytest.mark.parametrize(
    ("name", "bet", "pays", "message"),
    [
        ("x", lambda r: r.player.suits[0] == "♠", 3, "no suits"),
        ("x", lambda r: r.player.ranks[0].suit == "♠", 3, "no suits"),
        ("x", lambda r: r.player.cards[0].suit == "♠", 3, "cardlab.Experiment"),
        ("x", lambda r: r.player == 8, 3, "A side has total"),
        ("x", lambda r: r.player.ranks[2] == 5, 3, "out of range"),
        ("x", lambda r: r.player.pair, None, "True or False with pays="),
        ("x", lambda r: r.player.total, 3, "True or False with pays="),
        ("x", lambda r: 5 if r.player.pair else None, None, "not None"),
        ("x", lambda r: -2, None, "at least -1"),
        ("x", lambda r: float("nan"), None, "not nan"),
        ("x", lambda r, coin=random.Random(1): coin.random() < 0.5, 1, "round alone"),  # noqa: B008
        ("x", lambda r: r.player.ranks[0] == 1, 1, "never wins"),
        ("x", lambda r: r.winner == "bank", 1, "did you mean 'banker'"),
        ("x", lambda r: r.player.pair, -1, "pays must be"),
        ("Tie", lambda r: r.player.pair, 1, "not in use"),
    ],
)
def test_side_bets_that_cannot_be_priced_are_refused(name, bet, pays, message):
    with pytest.raises(ValueError, match=message):
        rules().with_bet(name, bet, pays)


def test_too_many_payouts_are_refused():
    def serial(end):
        return (
            int("".join(map(str, end.player.values + end.banker.values))) if end.player.pair else -1
        )

    with pytest.raises(ValueError, match="over 2,000 ways"):
        rules().with_bet("serial", serial)


@settings(max_examples=10)
@given(st.permutations(deck() * 8), st.integers(0, 410))
def test_the_fast_path_agrees_with_the_exact_one(cards, out):
    house, seen = rules("ez"), cards[:out]
    by_rank = house.shoe(seen)
    by_value, exact = [by_rank[9:].sum(), *by_rank[:9]], house.bets(seen).edge.astype(float)
    for shoe, bets in [(by_rank, list(house.labels)), (by_value, ["banker", "dragon7"])]:
        assert house.batch_counts([shoe]).iloc[0].tolist() == house.counts(seen)["count"].tolist()
        assert house.batch_edges([shoe], bets).iloc[0].tolist() == pytest.approx(
            exact[bets].tolist()
        )


def test_a_batch_keeps_its_order_and_index():
    shoes = pd.DataFrame(
        np.random.default_rng(1).integers(0, 33, (300, 13)), columns=baccarat.RANKS
    )
    counts = rules().batch_counts(shoes.iloc[::-1, ::-1]).sort_index()
    assert counts.sum(axis=1).tolist() == [perm(size, 6) for size in shoes.sum(axis=1)]
    assert counts.loc[200].tolist() == rules().batch_counts(shoes.loc[200].tolist()).loc[0].tolist()
    assert rules().batch_counts(np.empty((0, 10), int)).empty


@pytest.mark.parametrize(
    ("shoes", "bets", "message"),
    [
        ([[128] + 9 * [32]], "bpair", "give 13 columns"),
        ([9 * [32] + [128]], "tie", "128 in column 9"),
        ([13 * [4], [-1] + 12 * [4]], "tie", "shoe 1 has -1 in column 0"),
        ([13 * [1.5]], "tie", "1.5 in column 0"),
        ([13 * [np.nan]], "tie", "nan in column 0"),
        ([[6] + 12 * [0], [5] + 12 * [0]], "tie", "shoe 1 has 5 cards left"),
        ([12 * [4]], "tie", "row of 13"),
        ("As Kd", "tie", "row of 13"),
        ([13 * [4]], "dragon7", "not a bet at this table"),
        ([13 * [4]], [], "not a bet at this table"),
    ],
)
def test_bad_batches(shoes, bets, message):
    with pytest.raises(ValueError, match=message):
        rules().batch_edges(shoes, bets)


@pytest.mark.parametrize(
    ("typed", "bet"),
    [
        *[(typed, "banker") for typed in ("庄", "莊", "庄家", "Banker 莊", " ＢＡＮＫＥＲ")],
        *[(typed, "player") for typed in ("闲", "閒", "閑家")],
        *[(typed, "tie") for typed in ("平", "和", "和局")],
        *[(typed, "bpair") for typed in ("庄对", "莊對", "banker pair")],
        ("闲天王", "playerking"),
        ("平对", "tiepair"),
    ],
)
def test_bets_are_named_in_either_script(typed, bet):
    house = rules("roadside")
    assert house.sheet(typed).name == house.labels[bet]
    assert list(house.batch_edges(house.shoe(), typed)) == [bet]
    game = baccarat.Table(house, {"East": 5})
    game.bet("East", typed, 1)
    assert list(game.stakes) == [("East", bet)]


def test_a_name_that_is_not_on_offer_or_fits_two_bets_is_refused():
    with pytest.raises(ValueError, match="'龙七' is not a bet at this table"):
        rules().sheet("龙七")
    with pytest.raises(ValueError, match="could be any of 'bpair', 'ppair'"):
        baccarat.rules(betresult={"bpair": "對子", "ppair": "對子"}).sheet("对子")
    assert rules().with_bet("小對", lambda end: end.player.pair, 1).named("小对") == ["小對"]


def test_editing_what_the_rules_hand_out_changes_nothing():
    house = baccarat.rules()
    before = house.bets(), baccarat.deal(house, 2)
    house.labels["tie"] = "edited"
    house.settings.odds["tie"] = 100
    house.settings.banker_rule["3"][8] = "h"
    gains = house.gains
    gains.iloc[:, :] = 5
    house.drawing[:] = 0
    house.shoe()[:] = 1
    for later in house, baccarat.rules(house, decks=8), baccarat.rules():
        assert later.bets().equals(before[0]) and baccarat.deal(later, 2).equals(before[1])


def test_rules_sheets_tables_and_results_can_be_pickled():
    def again(thing):
        return pickle.loads(pickle.dumps(thing))

    house = rules().with_bet("mine", lambda end: end.player.pair, pays=11)
    assert again(house).bets("A 9").equals(house.bets("A 9"))
    assert again(house.sheet("mine")).lines == house.sheet("mine").lines
    assert again(house.settlements()) == house.settlements()
    game = baccarat.Table(house, {"East": 5})
    game.deal()
    kept = again(game)
    assert (kept.deal(), kept.history) == (game.deal(), game.history)
    rounds = baccarat.deal(house, 9)
    assert repr(baccarat.per_shoe(again(rounds), 1)) == repr(baccarat.per_shoe(rounds, 1))


@settings(max_examples=30)
@given(small_shoes(6))
def test_hands_keep_their_suits(six):
    player, banker = rules().hands(six)
    ranks = tuple(tuple(card.rank for card in side) for side in (player, banker))
    assert ranks == plain_round([card.rank for card in six])
    assert [player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:]] == six[
        : len(player) + len(banker)
    ]


def advice_on_suits():
    with pytest.raises(ValueError, match="no suits") as refusal:
        rules().with_bet("flush", lambda end: end.player.suits[0] == "♠", pays=3)
    return str(refusal.value)


def test_the_example_in_the_refusal_of_suits_prices_perfect_pair():
    *function, call = re.findall(r"^    .*", advice_on_suits(), re.MULTILINE)
    names = {"cardlab": cardlab}
    exec(textwrap.dedent("\n".join(function)), names)
    sheet = eval(call.strip(), names)
    assert (sheet.hit_rate, sheet.edge) == (Fraction(7, 415), 1 - 26 * Fraction(7, 415))


def test_the_refusal_s_advice_for_a_whole_round_agrees_with_the_count_by_ranks():
    (start,) = re.findall(r"player, banker = [^,]*", advice_on_suits())

    def banker_s_third_card_is_a_spade(trial):
        names = {"rules": rules(), "trial": trial}
        exec(start, names)
        return len(names["banker"]) == 3 and str(names["banker"][2]).endswith("♠")

    sample = cardlab.Experiment(banker_s_third_card_is_a_spade, deck(decks=8)).simulate(4000)
    draws = rules().distribution(lambda end: end.banker.cards == 3).chance(bool)
    assert sample.mean.covers(draws / 4) and sample.mean.high - sample.mean.low < 0.025
