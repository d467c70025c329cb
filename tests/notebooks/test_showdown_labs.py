"""Start here, Zha Jin Hua and Your own game say true things after a reader's edits."""

import re
from math import comb

import pytest

from cardlab import zhajinhua
from cardlab.display import Chart, Explorer
from cardlab.estimates import percent


def only(kind, lab):
    return [result for result in lab.results if isinstance(result, kind)]


def seeds_named(lab):
    return {int(seed) for seed in re.findall(r"[Ss]eed:? (\d+)", lab.text)}


def test_start_here_with_another_hand(run_lab):
    lab = run_lab("start_here", HAND="9s 9h 4d", SEED=7, DEALS=20_000)
    assert "9♠ 9♥ 4♦ beats one opponent 83.91%" in lab.findings
    assert "Exact: 83.91%" in lab.text
    assert "91.14%" not in lab.text
    assert 90 <= int(re.search(r"(\d+) of these 100 intervals", lab.text)[1]) <= 100
    assert lab["results"]["win"] == lab["exact"] * comb(49, 3)
    assert lab["wins"] / len(lab["seeds"]) == pytest.approx(0.8391, abs=0.02)
    assert seeds_named(lab) == {7}


@pytest.mark.parametrize(
    ("parameters", "found"),
    [
        (
            {"RULES": {"straight_beats_flush": True, "a23": "high"}, "TABLES": range(2, 7)},
            "rarity:** three of a kind beats the rarer straight flush. -",
        ),
        (
            {"RULES": {"jokers": 2, "two_three_five": True}, "HAND": "大王 9s 4d", "TABLES": [18]},
            "flush beats the rarer straight and three of a kind beats the rarer straight flush",
        ),
    ],
    ids=["teen patti", "jokers"],
)
def test_zhajinhua_under_other_rules(parameters, found, run_lab):
    cells = (
        {"for-the-page": ""} if "jokers" in parameters["RULES"] else {}
    )  # 24 wild games are slow
    lab = run_lab("zhajinhua", cells, PLAYERS=4, SEED=7, DEALS=2e4, **parameters)
    game = zhajinhua.game(**parameters["RULES"])
    share = game.odds(lab["HAND"], 4, deals=20_000, seed=7).share
    assert (
        f"At a table of 4, {game.read(lab['HAND'])} can expect {percent(share, 1)}" in lab.findings
    )
    assert found in lab.findings
    assert re.search(r"A-2-3 high .* \+6\.092", lab.text)
    assert "The three agree" in lab.text
    assert abs(lab["plain"] - lab["rate"]["pair", 4]) < 0.06
    assert seeds_named(lab) == {7}
    assert not re.search(r"\bnan\b|2,000,000|000\.0 ", lab.text)
    (explorer,) = only(Explorer, lab)
    assert explorer.values["players"] == 4
    assert parameters["RULES"].items() <= explorer.values.items()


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
        (FIVE_CARDS, [29_160, 12_240, 1_080, 24], False),
    ],
    ids=["two cards", "one card from a shoe", "jokers", "five cards"],
)
def test_your_own_game_is_a_template(rules, counts, suits_matter, run_lab):
    lab = run_lab("your_own_game", {"rules": rules, "house-rule": ""}, SEED=7, DEALS=20_000)
    game, mine, players = lab["game"], lab["mine"], lab["players"]
    commonest = game.categories[counts.index(max(counts))]
    rarest = min(filter(None, counts))
    assert f"In {lab['NAME']}, {rarest:,} of the {sum(counts):,} hands are" in lab.findings
    assert f"The commonest is {commonest}, at {max(counts) / sum(counts):.2%}" in lab.findings
    assert "The order follows rarity" in lab.findings
    assert ("pays the wrong player" in lab.findings) == suits_matter
    assert percent(game.odds(mine, players, deals=20_000, seed=7).share, 1) in lab.findings
    assert "`game.counts` agrees" in lab.text
    assert abs(lab["plain"] - lab["odds"].share) < 0.03
    assert not re.search(r"\bnan\b|Gong|点|⚠", lab.text)
    assert seeds_named(lab) == {7}
    for chart in only(Chart, lab):
        assert all(name in repr(chart) for name in game.categories)
    (explorer,) = only(Explorer, lab)
    assert re.search(f"{re.escape(game.classify(mine))}, .*at a table of {players}", repr(explorer))
