"""The Bao and Shuffling notebooks under other parameters, against the API."""

import re

import pytest

from cardlab import bao, shuffles
from cardlab.display.text import IN_CHINESE
from cardlab.estimates import percent

pytestmark = pytest.mark.slow


def seeds_named(lab):
    return set(re.findall(r"[Ss]eed:? (\d+)", lab.text))


def chinese(lab):
    forms = (getattr(result, "data", {}) for result in lab.results)
    (found,) = (form[IN_CHINESE] for form in forms if IN_CHINESE in form)
    return re.sub("<sup>.*?</sup>", "", found)


@pytest.mark.parametrize(
    ("rules", "players", "rounds", "risk"),
    [(bao.rules(aces=1_000, zero_beats="nothing"), 2, 1, 0.001), ("published", 26, 45, 0.2)],
)
def test_bao(run_lab, rules, players, rounds, risk):
    settings = {"RULES": rules, "PLAYERS": players, "ROUNDS": rounds, "RISK": risk}
    lab = run_lab("bao", **settings, SIZES=range(2, 11), SHUFFLE="riffle * 2", MATCHES=150, SEED=7)
    row = bao.simulate(players, rounds, 150, rules, 7, "riffle * 2", risk).iloc[0]
    stated = bao.simulate(6, 300, 150, seed=7)["ahead"][0]
    edge, mean = percent(bao.edge(rules)), float(bao.moments(players, rounds, rules).mean)
    for words in (
        f"the banker gains {edge} of each",
        "beat no hand at all, it would be 0.00%",
        f"table of {players} earns {mean:,.1f} chips",
        f"needs about {row['bankroll']:,.0f} in reserve",
        f"running out to {100 * risk:g}%",
        f"ahead or level about {row['ahead']:.0%} of the time",
        f"in 95% of matches, where its own stated rules give about {stated:.0%}",
        "average gain by 28",
    ):
        assert words in lab.findings
    for words in edge, f"赚 {mean:,.1f} 个", f"约 {row['bankroll']:,.0f} 个", f"约 {stated:.0%}":
        assert words in chinese(lab)
    assert lab["counted"].mean == bao.edge(rules)
    assert lab["counted"].variance == bao.settlement(rules).variance
    assert lab["kinds"]["Formula"] == lab["counts"]["count"].tolist()
    normal = bao.moments(players, rounds, rules).normal_ahead
    assert lab["normal_chance"](players, rounds, rules) == pytest.approx(normal)
    assert seeds_named(lab) == {"7"}


@pytest.mark.parametrize(
    ("cards", "shuffle", "players", "guesses"),
    [(104, shuffles.fair, 6, 51 / 52), (3, "cut * 2", 26, 51)],  # a cut keeps every follower
)
def test_shuffling(run_lab, cards, shuffle, players, guesses):
    lab = run_lab("shuffling", CARDS=cards, SHUFFLE=shuffle, PLAYERS=players, DECKS=500, SEED=7)
    enough = next(n for n in range(1, 20) if shuffles.riffle_distance(cards, n) < 0.5)
    left = f"{float(shuffles.riffle_distance(cards, enough)):.2f}"
    overhand = shuffles.distance_bound("overhand", 7, cards, 500, 7)["distance"][0]
    for words in (
        f"gets {cards} cards more than half mixed by shuffle {enough}.",
        f"the deck is then at {left}",
        f"at least {int(100 * overhand) / 100:.2f} from fully mixed",
        f"about {lab['guessed'].value:.1f} times in 51.** That is for the shuffle `{shuffle}`",
        f"is due {float(bao.moments(players, 60, 'published').mean):.1f} chips",
    ):
        assert words in lab.findings
    for words in f"第 {enough} 次", f"这时是 {left}":
        assert words in chinese(lab)
    assert lab["guessed"].value == pytest.approx(guesses, abs=0.15)
    assert lab["distance"](cards, enough) == shuffles.riffle_distance(cards, enough)
    assert seeds_named(lab) == {"7"}
