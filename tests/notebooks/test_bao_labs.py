"""The Bao, Shuffling and Suoha notebooks under other parameters, against the API."""

from itertools import pairwise

import pytest

from cardlab import bao, shuffles, suoha
from cardlab.estimates import percent


@pytest.mark.parametrize(
    ("rules", "players", "rounds", "risk", "source"),
    [
        (bao.rules(aces=1_000, zero_beats="nothing"), 2, 1, 0.001, "No rule favours the banker"),
        ("published", 26, 45, 0.2, "0 beats every hand but a pair"),
    ],
)
def test_bao(run_lab, rules, players, rounds, risk, source):
    settings = {"RULES": rules, "PLAYERS": players, "ROUNDS": rounds, "RISK": risk}
    lab = run_lab("bao", **settings, SIZES=range(2, 11), SHUFFLE="riffle * 2", MATCHES=150, SEED=7)
    row = bao.simulate(players, rounds, 150, rules, 7, "riffle * 2", risk).iloc[0]
    for words in (
        f"exactly {bao.edge(rules)}**, or {percent(bao.edge(rules))}",
        source,
        f"is ahead {row['ahead']:.1%} (",
        f"It takes {row['bankroll']:,.0f} (",
        f"{100 * risk:g}% risk of ruin",
        "of its 72 rows",
        "multiplies the edge by 28",
    ):
        assert words in lab.findings
    assert "The helper agrees" in lab.text
    assert "seed 1" not in lab.text


@pytest.mark.parametrize(
    ("cards", "shuffle", "players", "verdict"),
    [(104, shuffles.fair, 6, "shows no leak"), (3, "cut * 2", 26, "leaks")],
)
def test_shuffling(run_lab, cards, shuffle, players, verdict):
    lab = run_lab("shuffling", CARDS=cards, SHUFFLE=shuffle, PLAYERS=players, DECKS=500, SEED=7)
    enough = next(n for n in range(1, 20) if shuffles.riffle_distance(cards, n) < 0.5)
    for words in (
        f"Riffle number {enough} takes {cards} cards",
        f"{float(shuffles.riffle_distance(cards, enough)):.2f} after {enough}",
        f"`{shuffle}` {verdict}.",
        f"a fair shuffle returns {(2 * players) ** 2 / 52:.2f}",
    ):
        assert words in lab.findings
    assert "seed 1" not in lab.text


@pytest.mark.parametrize(
    ("rules", "cards", "players"),
    [
        ({"lowest": 7, "ace_low": True, "tiebreak": "kickers"}, "As 7h 8d 9c Ts", 3),
        ({"lowest": 10, "tiebreak": "split", "flush_beats_full_house": True}, "Ks Kh Ts Jd Qd", 2),
    ],
)
def test_suoha(run_lab, rules, cards, players):
    settings = {"HAND": cards, "PLAYERS": players, "RULES": rules, "SEED": 7}
    lab = run_lab("suoha", **settings, STAKES=suoha.Stakes(5, 8, 30), DEALS=10_000, DUELS=20)
    game = suoha.game(**rules)
    suits, kickers = (suoha.game(**rules | {"tiebreak": way}) for way in ("suit", "kickers"))
    for words in (
        f"With {len(game.deck)} cards",
        f"At a table of {players}",
        f"wins {percent(game.odds(cards, players, deals=10_000, seed=7).share, 1)} of the pot",
        f"different winners in {suits.disputes(kickers, 2, 2_000, 7):.2%}",
    ):
        assert words in lab.findings
    assert "seed 1" not in lab.text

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
