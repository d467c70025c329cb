"""Zha Jin Hua and Suoha say true things after a reader's edits."""

import re
from itertools import combinations, pairwise

import pytest

from cardlab import deck, suoha, zhajinhua
from cardlab.display import Explorer, figure
from cardlab.display.text import IN_CHINESE

pytestmark = pytest.mark.slow


def only(kind, lab):
    return [result for result in lab.results if isinstance(result, kind)]


def seeds_named(lab):
    return {int(seed) for seed in re.findall(r"[Ss]eed:? (\d+)", lab.text)}


def chinese_findings(lab):
    (found,) = (r.data[IN_CHINESE] for r in lab.results if IN_CHINESE in getattr(r, "data", {}))
    return " ".join(found.split())


def both_languages_give_the_same_figures(lab):
    english, chinese = (
        sorted(re.findall(r"\d[\d,]*\.\d+|\d+,\d{3}", text))
        for text in (lab.findings, chinese_findings(lab))
    )
    return english == chinese != []


@pytest.mark.parametrize(
    "parameters",
    [
        {"RULES": {"straight_beats_flush": True, "a23": "high"}, "TABLES": range(2, 7)},
        {"RULES": {"jokers": 2}, "HAND": "Jc Jd 2d", "TABLES": [18]},
    ],
    ids=["teen patti", "jokers"],
)
def test_zhajinhua_under_other_rules(parameters, run_lab):
    lab = run_lab("zhajinhua", PLAYERS=4, SEED=7, DEALS=8e4, **parameters)
    game = zhajinhua.game(**parameters["RULES"])
    share = game.odds(lab["HAND"], 4, deals=80_000, seed=7).share
    assert f"with 4 players, {game.read(lab['HAND'])} takes {figure(share)} of" in lab.findings
    assert f"table of 4, you need about {lab['needed'][4]} to expect over half" in lab.findings
    assert both_languages_give_the_same_figures(lab)
    assert "a23='high' | A♠ 2♥ 3♦ | 83.334% | 89.426%" in lab.text
    assert "The three agree" in lab.text
    assert abs(lab["plain"] - lab["rate"]["pair", 4]) < 0.05
    assert seeds_named(lab) == {7}
    assert not re.search(r"\bnan\b|1,000,000 deals, seed 1|000\.0 ", lab.text)
    (explorer,) = only(Explorer, lab)
    assert explorer.values["players"] == 4
    assert parameters["RULES"].items() <= explorer.values.items()

    # Each hand named as a favourite is one by its own odds, on deals that did not choose it.
    assert list(lab["favourites"]["Players"]) == lab["sizes"]
    for players, cards, shown in lab["favourites"].itertuples(index=False):
        own = game.odds(cards, players, deals=400_000, seed=8).share
        assert own > 0.5
        assert abs(own - shown) < 0.015
    if "jokers" in parameters["RULES"]:
        assert share.covers(0.484)
        assert game.strength(lab["needed"][4]) > game.strength("Jc Jd 2d")
        assert "Hands with a wild card are left out" in lab.findings
    else:
        usual = zhajinhua.game()
        pairs = {(lab["rank"](cards), usual.strength(cards)) for cards in combinations(deck(), 3)}
        assert [strength for _, strength in sorted(pairs)] == list(range(741))


@pytest.mark.parametrize(
    ("rules", "cards", "players", "rarity"),
    [
        (
            {"lowest": 7, "ace_low": True, "tiebreak": "kickers"},
            "As 7h 8d 9c Ts",
            3,
            "1,344 full houses to 204 flushes, and 107,520 pairs to 52,020 high cards",
        ),
        (
            {"lowest": 10, "tiebreak": "split", "flush_beats_full_house": True},
            "Ks Kh Ts",
            2,
            "0 of the 7 kinds of hand are commoner",
        ),
    ],
    ids=["32 cards", "20 cards and part of a hand"],
)
def test_suoha_under_other_rules(run_lab, rules, cards, players, rarity):
    settings = {"HAND": cards, "PLAYERS": players, "RULES": dict(rules), "SEED": 7}
    stakes = suoha.Stakes(5, 8, 30)
    lab = run_lab("suoha", **settings, STAKES=stakes, DEALS=10_000, DUELS=20)
    game = suoha.game(**rules)
    suits, kickers = (suoha.game(**rules | {"tiebreak": way}) for way in ("suit", "kickers"))
    share = game.odds(cards, players, deals=10_000, seed=7).share
    gain = suoha.duel(lab["pairs"], lab["caller"], 20, 7, stakes, game)
    for words in (
        f"In Suoha with {len(game.deck)} cards",
        rarity,
        f"With {players} players, {game.read(cards)} takes {figure(share)} of the pot",
        f"different winner in {figure(suits.disputes(kickers, 2, 5_000, 7))} of",
        f"better averages {figure(gain, '+.1f')} chips",
        "an ante of 5. Always betting the maximum of 8",
    ):
        assert words in lab.findings
    assert both_languages_give_the_same_figures(lab)
    assert seeds_named(lab) == {7}
    assert abs(lab["plain"] - share) < 0.03
    for start in list(lab["starts"])[1::16]:
        assert abs(lab["starts"][start] - game.odds(start).share) < 0.06

    kinds = lab["kinds"]
    assert kinds["Formula"].tolist() == kinds["Listed"].tolist() == kinds["Helper"].tolist()
    for tiebreak in suoha.HOUSE_RULES["tiebreak"]:
        lab["RULES"]["tiebreak"] = tiebreak
        helper = suoha.game(**lab["RULES"])
        ladder = [lab["rank"](cards) for cards in helper.strengths()["hand"]]
        assert all(weaker < stronger for weaker, stronger in pairwise(ladder))
        for seed in range(300):
            first, second = map(lab["rank"], hands := helper.deal(2, seed))
            assert (first > second) - (first < second) == helper.compare(*hands)
