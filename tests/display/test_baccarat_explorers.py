"""The pay-table explorer and the table, as a reader meets them."""

from fractions import Fraction

import pytest

from cardlab import baccarat
from cardlab.display.baccarat import pay_table_explorer, table_explorer


def enter(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].value = value
    return explorer.output.value


def buttons(explorer):
    return [name for name, button in explorer.buttons.items() if not button.disabled]


def test_the_pay_table_explorer_answers_each_edit():
    explorer = pay_table_explorer()
    assert "-1.2351%" in enter(explorer) and "THE BETTOR" in enter(explorer)
    assert "1.0579%" in enter(explorer, banker="0.95") and "THE BETTOR" not in enter(explorer)
    assert "-1.6702%" in enter(explorer, decks=4, naturals=False, ties_push=False)
    assert "205 cards" in enter(explorer, seen="A 9 9")
    assert "seen 5 times" in enter(explorer, seen="As " * 5)
    assert "the pay of Tie 和" in enter(explorer, tie="<b>") and "<b>" not in enter(explorer)


def test_the_pay_table_explorer_shows_the_current_pays():
    explorer = pay_table_explorer("standard")
    assert (explorer.values["banker"], explorer.values["lucky6"]) == ("0.95", "")
    assert "Banker 莊 | 0.95 to 1 |" in repr(explorer) and "King reading" not in repr(explorer)
    assert "16.6836%" in enter(explorer, tie="9", rules="no_commission")
    assert [explorer.values[bet] for bet in ("banker", "tie", "lucky6")] == ["1", "8", "12"]
    assert explorer.values["lucky6_on_three"] == "20"
    rows = enter(explorer).count("<tr>")
    assert "Banker 莊 | 0.5 or 1 to 1 |" in repr(explorer)
    assert enter(explorer, lucky6=" ").count("<tr>") == rows - 1
    assert "no bet is offered" in enter(explorer, banker="", player="", tie="", bpair="", ppair="")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bet", "typed", "edge"),
    [
        ("lucky6", "1赔12", "29.977"),
        ("banker", "0,95", "1.0579%"),
        ("tie", "9 for 1", "14.3596%"),
        ("tie", "1:8", "opposite ways"),
        ("banker", "19 to 20", "1.0579%"),
        ("banker", "０.９５：１", "1.0579%"),
        ("tie", "90 TO 10", "4.8440%"),
    ],
)
def test_pays_as_people_type_them(bet, typed, edge):
    assert edge in enter(pay_table_explorer("ez"), banker_pays="always", **{bet: typed})


def test_lucky_6_has_a_box_for_each_of_its_pays():
    explorer = pay_table_explorer("ez")
    assert "three cards" not in repr(explorer)
    assert "16.6836%" in enter(explorer, lucky6="12 to 1", lucky6_on_three="20:1")


def test_the_pay_table_explorer_opens_on_a_reader_s_rules():
    fair = baccarat.rules(decks=6, odds={"bpair": Fraction(311, 23)})
    explorer = pay_table_explorer(fair.with_bet("Mine", lambda end: end.player.natural, pays=4))
    assert (explorer.values["decks"], explorer.values["bpair"]) == (6, "288/23")
    assert "neither" in enter(explorer) and "Mine" in enter(explorer, decks=1)


@pytest.fixture
def game():
    return baccarat.Table("standard", {"<i>": 100}, seed=1)


def test_a_double_click_deals_once_and_rounds_are_numbered(game):
    explorer = table_explorer(game)
    explorer.press("Bet")
    assert "Bets on round 1: &lt;i&gt; 10.00 on Banker" in enter(explorer)
    explorer.buttons["Deal"].click()
    explorer.buttons["Deal"].click()
    assert len(game.history) == 1
    explorer.press("Deal")
    second, first = repr(explorer).splitlines()[-3:-1]
    assert second.startswith("2 | ") and second.endswith("no bets")
    assert first.startswith("1 | ") and first.endswith("on Banker 莊")


def test_a_deal_pressed_just_after_a_bet_is_dealt(game):
    explorer = table_explorer(game)
    for label in ("Bet", "Deal", "Bet", "Deal"):
        explorer.buttons[label].click()
    assert [len(played.gains) for played in game.history] == [1, 1]


@pytest.mark.parametrize(
    ("chips", "message"),
    [("", "must be a number"), ("ten", "must be a number"), ("500", "not 500")],
)
def test_a_refused_bet_stakes_nothing_and_keeps_the_table_in_view(game, chips, message):
    explorer = table_explorer(game)
    explorer.press("Bet")
    enter(explorer, chips=chips)
    explorer.press("Bet")
    assert game.balances == {"<i>": 90}
    assert message in enter(explorer) and "100,000.00" in enter(explorer)


def test_only_buttons_that_do_something_can_be_pressed(game):
    explorer = table_explorer(game)
    assert buttons(explorer) == ["Bet", "Deal"]
    explorer.press("Bet")
    assert buttons(explorer) == ["Bet", "Deal", "Take back"]
    explorer.press("Take back")
    assert buttons(explorer) == ["Bet", "Deal"] and game.balances == {"<i>": 100}
    assert buttons(table_explorer(baccarat.Table("standard", {}))) == ["Deal"]


def test_the_table_reopens_after_the_window():
    now = [0]
    game = baccarat.Table("roadside", {"East": 100}, clock=lambda: now[0])
    explorer, now[0] = table_explorer(game), 60
    explorer.press("Bet")
    assert "closed" in enter(explorer) and buttons(explorer) == ["Deal", "Open betting"]
    explorer.press("Open betting")
    explorer.press("Bet")
    assert game.balances == {"East": 90}


def test_a_long_history_shows_its_latest_rounds(game):
    for _ in range(21):
        game.deal("9 8 K K")
    text = repr(table_explorer(game))
    assert "\n21 | 9-K | 8-K | Player 閒, 9:8 | no bets" in text and "\n1 | " not in text
