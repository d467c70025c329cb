"""Every kind of sheet makes a document that stands alone."""

import pytest
from bs4 import BeautifulSoup

from cardlab import Experiment, Showdown, baccarat, deck, niuniu
from cardlab.display.stakes import sheet_document

HEADINGS = ["Game and rules", "Return table", "Strategy", "Bankroll and worst round", "Method"]


def document(sheet, **settings):
    page = BeautifulSoup(sheet_document(sheet, **settings).html, "html.parser")
    return [heading.get_text() for heading in page("h2")], " ".join(page.get_text(" ").split())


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
    assert text.split("Method ")[1].startswith("Nothing is sampled")


def test_a_dealt_sheet_has_its_own_rules_every_pay_and_both_bankrolls():
    def settle(mine, theirs, result):
        """Call for <twice> the stake, or fold."""
        return {"fold": -1, "call": 2 * result, "show off": -7}

    sheet = Showdown(deck(lowest=12), 1, lambda held: (0, held[0].rank), ["card"]).banked(settle)
    headings, text = document(sheet)
    assert headings == HEADINGS
    assert "Call for <twice> the stake, or fold." in text
    assert "show off -7" in text
    bank, bettor = (sheet.bankroll(0.01, 100, banker=side) for side in (True, False))
    assert f"2.00 {float(sheet.ahead(100, banker=True)):.1%} {bank}.00" in text
    assert f"bankroll is {bettor} stakes, and the worst round loses 2." in text
    _, text = document(sheet, risk=sheet.banker_risk(3, rounds=7, nights=100))
    assert "each dealt a hand" in text
    assert f"bankroll is {sheet.bankroll(0.01, 7)} stakes" in text
    assert (sheet.choice("As") == "Call", sheet.favours == "Bettor") == (True, True)


def test_a_baccarat_sheet_has_the_shoe_and_the_drawing_rules():
    headings, text = document(baccarat.rules(decks=6).sheet("banker"))
    assert headings == [each for each in HEADINGS if each != "Strategy"]
    assert "6 × 52 cards" in text
    assert "Player draws on: 0, 1, 2, 3, 4, 5." in text
    assert "Banker draws on 6 if Player's third card is worth: 6, 7." in text
    assert text.count("Banker draws on") == 7  # totals from 0 to 6


@pytest.mark.slow
def test_a_niu_niu_sheet_has_its_commission_and_tie_break():
    _, text = document(niuniu.sheet(commission="2.5%"))
    assert "the banker keeps 2.5% of what a player wins" in text
    assert "highest card" in text
