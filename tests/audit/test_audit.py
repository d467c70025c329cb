import csv
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import cardlab
from cardlab import hand, suoha, zhajinhua

game, high, stud = zhajinhua.game(), zhajinhua.game(a23="high"), suoha.game()


def by(key):
    return lambda a, b: (key(a) > key(b)) - (key(a) < key(b))


def ranks(cards):
    return sorted((card.rank for card in cards), reverse=True)


def test_a_right_comparer_passes_and_sees_only_hands_that_can_be_dealt():
    def compare(a, b):
        assert len(set(a + b)) == 6
        return game.strength(a) - game.strength(b)

    audit = game.audit(compare)
    assert (audit.passed, audit.examples, audit.house_rule) == (True, [], None)
    assert "740 of the 740 boundaries" in audit.covered


def missing(run):
    def key(cards):
        flush = len({card.suit for card in cards}) == 1
        return (12 if flush else 9, *run) if ranks(cards) == run else game.rank(cards)

    return by(key)


def reversed_suits(cards):
    opposite = dict(zip("♠♥♣♦", "♦♣♥♠", strict=True))
    return stud.rank([replace(card, suit=opposite[card.suit]) for card in cards])


def misses_a_split_pair(cards):
    split = cards[0].rank == cards[2].rank != cards[1].rank
    return (0, *ranks(cards)) if split else game.rank(cards)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("chosen", "compare", "words"),
    [
        (stud, by(reversed_suits), "the suit decides"),
        (game, by(lambda cards: game.rank(cards)[:2]), "a tie"),
        (game, missing([14, 3, 2]), "Straight 顺子 beats A high"),
        (game, missing([14, 13, 12]), "Straight 顺子"),
        (game, by(misses_a_split_pair), "changes with the order"),
        (game, by(lambda c: (14, 1) if ranks(c) == [14] * 3 else game.rank(c)), "14 against"),
        (game, lambda a, b: 1 / 0, "raised ZeroDivisionError"),
        (game, lambda a, b: None, "returned None"),
    ],
)
def test_faults_are_caught_without_random_pairs(chosen, compare, words):
    audit = chosen.audit(compare, pairs=1)
    assert not audit.passed
    assert audit.house_rule is None
    assert 1 <= len(audit.examples) <= 5
    assert words in " ".join(audit.examples)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("chosen", "other", "rule"),
    [
        (stud, suoha.game(tiebreak="kickers"), "tiebreak='kickers'"),
        (suoha.game(tiebreak="kickers"), stud, "tiebreak='suit'"),
        (stud, suoha.game(ace_low=True), "ace_low=True"),
        (game, zhajinhua.game(two_three_five=True), "two_three_five=True"),
        (zhajinhua.game(two_three_five=True), game, "two_three_five=False"),
        (game, zhajinhua.game(suits_break_ties=True), "suits_break_ties=True"),
        (
            game,
            zhajinhua.game(a23="high", straight_beats_flush=True),
            "a23='high', straight_beats_flush=True",
        ),
    ],
)
def test_a_house_rule_is_named(chosen, other, rule):
    assert chosen.audit(other.compare, pairs=100).house_rule == rule


@pytest.mark.slow
def test_a_rule_that_explains_only_some_differences_is_not_named():
    def compare(a, b):
        return (high if game.classify(a) == "straight" else game).compare(a, b)

    audit = game.audit(compare, pairs=100)
    assert (audit.passed, audit.house_rule) == (False, None)


def test_a_comparers_words_stay_text():
    html = stud.audit(lambda a, b: "<b>x", pairs=1)._repr_html_()
    assert "&lt;b&gt;x" in html and html.count("<b>") == 1  # the verdict's own


def test_the_same_cases_export_as_csv(tmp_path):
    asked = []
    stud.audit(lambda a, b: asked.append((a, b)) or stud.compare(a, b), pairs=50)
    cardlab.save_csv(stud.audit_cases(pairs=50), path := tmp_path / "cases.csv")
    rows = list(csv.DictReader(path.read_text("ascii").splitlines()))
    assert [(hand(row["first"]), hand(row["second"])) for row in rows] == asked
    assert all(int(row["expected"]) == stud.compare(row["first"], row["second"]) for row in rows)
    with pytest.raises(ValueError, match="already exists"):
        cardlab.save_csv(stud.counts(), path)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [bool, np.bool_])
def test_first_beats_second_is_audited_as_what_it_is(kind):
    audit = game.audit(lambda a, b: kind(game.rank(a) > game.rank(b)), pairs=50)
    assert audit.passed
    assert "first hand beats the second" in audit.covered
    faulty = game.audit(lambda a, b: kind(game.rank(a)[:2] > game.rank(b)[:2]), pairs=50)
    assert all("does not beat" in example for example in faulty.examples) and faulty.examples


@pytest.mark.slow
@pytest.mark.parametrize(
    ("compare", "remark", "rule"),
    [
        (lambda a, b: game.compare(b, a), "reversed", None),
        (lambda a, b: game.rank(a) < game.rank(b), "reversed", None),
        (lambda a, b: game.rank(a) <= game.rank(b), "reversed", None),
        (lambda a, b: game.rank(a) >= game.rank(b), "True for a tie", None),
        (lambda a, b: int(game.rank(a) > game.rank(b)), "0 for a loss", None),
        (lambda a, b: high.compare(b, a), "reversed", "a23='high'"),
        (lambda a, b: high.compare(a, b) > 0, "", "a23='high'"),
    ],
)
def test_a_way_of_answering_is_recognised(compare, remark, rule):
    audit = game.audit(compare, pairs=50)
    assert (audit.passed, audit.house_rule, bool(audit.remark)) == (False, rule, bool(remark))
    assert remark in repr(audit).splitlines()[0]


@pytest.mark.slow
def test_an_audit_of_a_shoe_with_jokers():
    shoe, most = zhajinhua.game(decks=2, jokers=1), Counter()

    def compare(a, b):
        most.update(Counter(a + b) - most)
        return shoe.compare(a, b)

    assert shoe.audit(compare, pairs=200).passed
    assert (most.pop(cardlab.JOKER), set(most.values())) == (1, {2})
    other = zhajinhua.game(decks=2, jokers=1, a23="high")
    assert shoe.audit(other.compare, pairs=50).house_rule == "a23='high'"
    assert shoe.audit_cases(pairs=50).to_csv().isascii()
