"""Cards, games and pay tables that release 0.3.0 pickled read text as new ones do."""

import pytest

from tests.stored import test_pickles

pytestmark, stored = test_pickles.pytestmark, test_pickles.stored


def test_an_old_game_s_cards_and_categories_read_text():
    game = stored("zhajinhua")
    assert game.classify("As Ah Ad") == "trail"
    assert sum(card.suit == "spades" for card in game.deck) == 13
    assert stored("baccarat_rules").winners().chance(lambda side: side == "Tie") > 0.09


def test_an_old_pay_table_reads_names_and_cannot_be_edited():
    table = stored("pay_table")
    assert (table.get("Pair"), "high card" in table) == (2, False)
    with pytest.raises(TypeError, match="cannot be edited"):
        table["pair"] = 3
