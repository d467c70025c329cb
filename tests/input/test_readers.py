"""One reader for each thing that people type, whichever function it is typed into."""

from fractions import Fraction

import pytest

from cardlab import baccarat, bao, betting, display, suoha, zhajinhua
from cardlab._input.numbers import exactly
from cardlab.cards import read_cards_or_ranks
from cardlab.display.baccarat import pay_table_explorer

GAME = zhajinhua.game()
BACCARAT = baccarat.rules()


def with_bet(pay):
    return max(BACCARAT.with_bet("x", lambda end: end.player.pair, pays=pay).gains["x"])


def in_settle(pay):
    return max(GAME.banked(lambda mine, theirs, result: pay).gains)


PAY_READERS = {
    "side_bet": lambda pay: GAME.side_bet({"pair": pay}).line("pair").pay,
    "pay_table": lambda pay: GAME.pay_table({"pair": pay})["pair"],
    "repriced": lambda pay: BACCARAT.sheet("tie").repriced({"win": pay}).line("win").pay,
    "with_bet": with_bet,
    "settle": in_settle,
}
PAYS = {"1赔8": 8, "１賠８": 8, "8 to 1": 8, "8:1": 8, "8：1": 8, "5-1": 5, "19 for 1": 18}
PAYS |= {"1,200 to 1": 1200, "1赔0.95": Fraction(19, 20), "0,95": Fraction(19, 20)}
PAYS |= {"3:2": Fraction(3, 2), "2赔3": Fraction(3, 2), "1 to 8": Fraction(1, 8), "1:1": 1}


@pytest.mark.parametrize("reader", PAY_READERS)
def test_a_pay_means_the_same_everywhere(reader):
    read = PAY_READERS[reader]
    assert {typed: read(typed) for typed in PAYS} == PAYS
    with pytest.raises(ValueError, match=r"'1赔8' or '8 to 1'.*'1 to 8'"):
        read("1:8")
    for ambiguous in ("1:0.95", "2:3", "1-8"):
        with pytest.raises(ValueError, match="opposite ways"):
            read(ambiguous)
    with pytest.raises(ValueError, match=r"such as 8, .*'1赔8', not 'lots'"):
        read("lots")


def test_the_banker_bet_at_a_chinese_pay():
    assert f"{float(BACCARAT.sheet('banker').repriced({'win': '1赔0.95'}).edge):.2%}" == "1.06%"


def test_explorers_read_pays_and_amounts_as_python_does():
    explorer = pay_table_explorer("standard")
    explorer.controls["banker"].value = "1赔0.95"
    explorer.controls["tie"].value = "1,200 to 1"
    assert "1.0579%" in repr(explorer)
    assert "| 1,200 to 1 |" in repr(explorer)
    odds = display.odds_explorer(GAME, "9s 9h 4d")
    odds.controls["pot"].value = "1,000"
    assert "With 1,000 chips in the pot" in repr(odds)


@pytest.mark.parametrize("typed", ["1,00,0", "1,2345", "1 000 0", "x", ""])
def test_a_number_that_cannot_be_read_shows_some_that_can(typed):
    with pytest.raises(ValueError, match=r"such as 2, 0\.5 or 1,000"):
        exactly("the pot", typed, 0, 10**12)


NAMES = {
    "pair": "对子 對子 一对 一對 One_Pair ＰＡＩＲ",
    "straight": "顺子 順子 sequence run",
    "flush": "金花 同花 colour Color",
    "straight flush": "同花顺 同花順 順金 pure-sequence straight_flush",
    "three of a kind": "豹子 三條 trail three_of_a_kind Three-of-a-kind",
    "A high": "ace-high 单A 單a",
}


@pytest.mark.parametrize("category", NAMES)
def test_a_hand_has_the_same_names_everywhere(category):
    for typed in NAMES[category].split():
        assert GAME.range(at_least=typed).share == GAME.range(at_least=category).share
        assert GAME.pay_table({typed: 1}) == {category: 1}
        assert GAME.side_bet({typed: 1}).lines[0].outcome == category


def test_a_habit_takes_the_same_names():
    solved = betting.solve(GAME, betting.Rules(rounds=1, cap=1, blind=(False, False)))
    by_name = solved.price(lambda spot: {"call": ["pair", "three of a kind"]})
    assert solved.price(lambda spot: {"call": ["對子", "trail"]}).equals(by_name)


def test_high_card_covers_every_high_card_category():
    for typed in ("High card", "散牌", "單張"):
        assert GAME.side_bet({typed: 1}).hit_rate == Fraction(16440, 22100)
        assert GAME.range(at_least=typed).share == 1
    assert suoha.game().pay_table({"单张": 1, "豹子": 2}) == {"high card": 1, "three of a kind": 2}
    with pytest.raises(ValueError, match="'A high' is given two pays"):
        GAME.pay_table({"high card": 1, "ace high": 2})


def test_a_name_that_fits_several_lines_is_not_guessed():
    sheet = bao.game().side_bet(
        dict.fromkeys(bao.PAID[:3], 1), kinds=bao.paid_as, labels=bao.LABELS
    )
    with pytest.raises(ValueError, match="could be any of"):
        sheet.line("寶")


def test_a_shared_games_labels_cannot_be_edited():
    with pytest.raises(TypeError):
        GAME.labels["pair"] = "Mine"


def test_a_suit_goes_with_the_rank_that_it_touches():
    assert repr(read_cards_or_ranks("9 黑桃Q")) == "[9, Q♠]"
    assert repr(read_cards_or_ranks("9 黑桃 Q")) == "[9♠, 12]"
