"""Start here and Your own game say true things after a reader's edits."""

import re
from math import comb

import pandas as pd
import pytest

from cardlab import zhajinhua
from cardlab.display import Chart, Explorer, figure
from cardlab.files import NOTEBOOKS
from cardlab.report import notebooks
from tests.notebooks.test_showdown_labs import (
    both_languages_give_the_same_figures,
    only,
    seeds_named,
)

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("players", [2, 3, 17])
def test_start_here_follows_the_table_size(players, run_lab):
    lab = run_lab("start_here", PLAYERS=players, DEALS=2e4)
    win = zhajinhua.game().odds("As Ah Kd", players, deals=20_000).win
    assert f"table of {players}, A♠ A♥ K♦ wins {figure(win)} of deals" in lab.findings
    assert "beats one opponent 91.14% of the time" in lab.findings
    assert both_languages_give_the_same_figures(lab)


TWO_CARDS = """
NAME, DECK, HAND_SIZE, WILD = "Pairs", deck(lowest=7), 2, None
CATEGORIES = ["high card", "*pair*", "never"]
def rank(cards):
    return (cards[0].rank == cards[1].rank, cards[0].rank, cards[1].rank)
"""
SHOE = """
NAME, DECK, HAND_SIZE, WILD = "War", deck(decks=8), 1, None
CATEGORIES = ["number", "face", "ace"]
def rank(cards):
    return ((cards[0].rank > 10) + (cards[0].rank > 13), cards[0].rank)
"""
JOKERS = """
NAME, DECK, HAND_SIZE, WILD = "Sets", deck(lowest=9, jokers=2), 3, lambda card: card.is_joker
CATEGORIES = ["odd", "pair", "three"]
def rank(cards):
    return (3 - len({card.rank for card in cards}), cards[1].rank, cards[1].suit_rank)
"""
SEVENS = """
NAME, DECK, HAND_SIZE, WILD = "Sevens", deck(), 3, None
CATEGORIES = ["none", "seven"]
def rank(cards):
    return ("7" in cards, cards[0].rank)
"""
FIVE_CARDS = """
NAME, DECK, HAND_SIZE, WILD = "Suits", deck(lowest=9), 5, None
CATEGORIES = ["two", "three", "four", "five"]
def rank(cards):
    return (max(Counter(card.suit for card in cards).values()) - 2, cards[0].rank)
"""


@pytest.mark.parametrize(
    ("rules", "counts", "suits_matter"),
    [
        (TWO_CARDS, [448, 8 * comb(4, 2), 0], False),
        (SHOE, [9 * 32, 3 * 32, 32], False),
        (JOKERS, [comb(6, 3) * 4**3, 6 * 6 * 20 + 2 * comb(6, 2) * 16, 24 + 2 * 36 + 24], True),
        (SEVENS, [comb(48, 3), comb(52, 3) - comb(48, 3)], False),
        (FIVE_CARDS, [29_160, 12_240, 1_080, 24], False),
    ],
    ids=["two cards", "one card from a shoe", "jokers", "text", "five cards"],
)
def test_your_own_game_is_a_template(rules, counts, suits_matter, run_lab, tmp_path, monkeypatch):
    lab = run_lab("your_own_game", {"rules": rules, "house-rule": ""}, SEED=7, DEALS=20_000)
    game, mine, players = lab["game"], lab["mine"], lab["players"]
    rarest = min(filter(None, counts))
    assert lab["counts"]["Hands"].tolist() == counts
    assert f"In {lab['NAME']}, {rarest:,} of the {sum(counts):,} hands are" in lab.findings
    assert (lab["wrong"] > 0) == suits_matter
    assert f"the wrong player in {figure(lab['wrong'], '.2%')}" in lab.findings
    share = game.odds(mine, players, deals=20_000, seed=7).share
    assert f"{mine} takes {figure(share)} of the pot" in lab.findings
    rates = game.win_rates(players, 100_000, seed=8)
    assert f"{(rates['rate'] > 0.5).sum()} can expect clearly over half" in lab.findings
    assert both_languages_give_the_same_figures(lab)
    assert "`game.counts` agrees" in lab.text
    assert abs(lab["plain"] - share) < 0.03
    assert seeds_named(lab) == {7}
    for chart in only(Chart, lab):
        assert all(name in repr(chart) for name in game.categories)
    (explorer,) = only(Explorer, lab)
    assert re.search(f"{re.escape(game.classify(mine))}, .*at a table of {players}", repr(explorer))

    cells = notebooks.read(NOTEBOOKS / "07_your_own_game.ipynb").cells
    (to_paste,) = re.findall(r"```python\n(.*?)```", "".join(c.source for c in cells), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec(to_paste, lab.variables)
    first, second, expected, _ = pd.read_csv("cases.csv").iloc[-1]
    assert game.compare(first, second) == expected
