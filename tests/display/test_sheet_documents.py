"""Every kind of sheet makes a document that stands alone."""

import pytest
from bs4 import BeautifulSoup

from cardlab import Experiment, baccarat, niuniu
from cardlab.display.stakes import sheet_document

HEADINGS = ["Game and rules", "Return table", "Strategy", "Method"]


def document(sheet):
    page = BeautifulSoup(sheet_document(sheet).html, "html.parser")
    return [heading.get_text() for heading in page("h2")], page.get_text(" ")


def test_an_experiments_sheet_has_its_rules_pieces_and_choices():
    def higher(trial):
        """Bet that the <next> tile is higher, or pass."""
        first, second = trial.draw(2)
        if trial.choose("pass", "bet", knowing=first) == "pass":
            return 0
        return 1 if second > first else -1

    headings, text = document(Experiment(higher, [1, 2, 3, 3]).sheet())
    assert headings == HEADINGS
    for words in ("the <next> tile", "1 × 2, 2 × 3", "Knowing 1: bet.", "Knowing 3: pass."):
        assert words in text
    assert "were given" not in text


def test_a_baccarat_sheet_has_the_shoe_and_the_drawing_rules():
    headings, text = document(baccarat.rules(decks=6).sheet("banker"))
    assert headings == ["Game and rules", "Return table", "Method"]
    assert "6 × 52 cards" in text
    assert "Player draws on: 0, 1, 2, 3, 4, 5." in text
    assert "Banker draws on 6 if Player's third card is worth: 6, 7." in text
    assert "Banker draws on 7" not in text


@pytest.mark.slow
def test_a_niu_niu_sheet_has_its_commission_and_tie_break():
    _, text = document(niuniu.sheet(commission="2.5%"))
    assert "the banker keeps 2.5% of what a player wins" in text
    assert "highest card" in text
