"""The distributions behind every p-value, against closed forms and brute force."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, groupby, product
from math import comb

import numpy as np
import pytest
from scipy import stats

import cardlab
from cardlab import zhajinhua
from cardlab.fairness import bands, nulls, streaks
from cardlab.fairness.counts import AIM, Count


def as_dict(null):
    return dict(zip(null.values.tolist(), null.chances.tolist(), strict=True))


def near(value, rel=1e-7):
    return pytest.approx(value, rel=rel, abs=0)


@pytest.mark.parametrize(("trials", "chance"), [(30, 0.002), (31, 0.5), (200_001, 0.1)])
def test_tails_are_accurate_however_small(trials, chance):
    null, exact = nulls.coin(chance).times(trials), stats.binom(trials, chance)
    for tail in (0.3, 1e-3, 1e-9, 1e-15):
        low, high = int(exact.ppf(tail)), int(exact.isf(tail))
        assert null.at_most(low) == near(exact.cdf(low))
        assert null.at_least(high) == near(exact.sf(high - 1))
        assert null.limits(tail) == (low, high) or tail < 1e-12  # where scipy's own isf is rough
    assert null.mean == near(trials * chance)


def test_a_count_off_the_end_has_a_tiny_tail_and_never_none():
    null = nulls.coin(0.5).times(1000)
    assert null.at_least(999) == null.at_most(1) == null.at_least(10**6) == 1e-20
    assert null.at_least(0) == null.at_most(1000) == near(1)


@pytest.mark.parametrize("urn", [(52, 4, 18), (52, 51, 51), (416, 128, 4), (9000, 2500, 2501)])
def test_draws_are_hypergeometric(urn):
    null = nulls.drawn(*urn)
    assert null.chances == near(stats.hypergeom(*urn).pmf(null.values))


def test_unlike_terms_add_up():
    terms = [
        (nulls.coin(0.25), 2),
        (nulls.trimmed(np.array([2, 0, 0, 1]) / 3, 1), 1),
        (nulls.coin(1.0), 3),
    ]
    ways = Counter(map(sum, product([0, 0, 0, 1], [0, 0, 0, 1], [1, 1, 4], [3])))
    assert as_dict(nulls.total(terms)) == near({k: n / 48 for k, n in ways.items()})
    assert as_dict(nulls.total([])) == {0: 1}


@pytest.mark.parametrize("least", [1, 3, 6])
def test_streaks_against_every_sequence(least):
    exact = Counter()
    for wins in product([True, False], repeat=10):
        long = sum(len(list(run)) >= least for _, run in groupby(wins))
        exact[long] += 0.6 ** sum(wins) * 0.4 ** (10 - sum(wins))
    assert as_dict(streaks.streaks_of(least, 0.6, 10)[10]) == near(dict(exact))


def test_a_streak_ends_with_its_shoe():
    shoes = ["BBBPPPPPPB", "BBPPP", "B"]
    won = np.array([result == "B" for result in "".join(shoes)])
    numbers = np.repeat([3, 5, 6], list(map(len, shoes)))
    again, three, six, ten = streaks.counts(won, numbers, 0.5)
    assert (again.seen, three.seen, six.seen, ten.seen) == (10, 3, 1, 0)
    assert as_dict(again.null) == near({k: comb(13, k) / 2**13 for k in range(14)})
    assert (again.trials, ten.null.mean) == (13, near(2 / 2**10))


def pair_rank(hand):
    high, low = hand
    return (high.rank == low.rank, high.rank, low.rank)


def held_in_every_deal(game, group, players):
    """How many hands of the group a deal has, by dealing physical cards in every way."""
    inside = {
        two: group.holds(game.strength([game.deck[place] for place in two]))
        for two in combinations(range(len(game.deck)), 2)
    }
    states = Counter({(frozenset(), 0): 1})
    for _ in range(players):
        after = Counter()
        for (gone, held), ways in states.items():
            for two in filter(gone.isdisjoint, inside):
                after[gone | set(two), held + inside[two]] += ways
        states = after
    found = np.bincount([held for _, held in states], list(states.values()), players + 1)
    return found / found.sum()


SMALL = {
    "one deck": {"deck": cardlab.deck(lowest=12)},
    "a shoe with a wild joker": {
        "deck": cardlab.deck(14, decks=2, jokers=1) + cardlab.hand("Ks Kh"),
        "wild": "joker",
    },
}


@pytest.mark.parametrize("kind", SMALL)
@pytest.mark.parametrize("players", [2, 4])
def test_simulated_nulls_never_understate_a_small_tail(kind, players):
    game = cardlab.Showdown(hand_size=2, rank=pair_rank, categories=["high", "pair"], **SMALL[kind])
    held = np.arange(players + 1)
    for group in (*bands.categories(game), *bands.strong(game)):
        chances = held_in_every_deal(game, group, players)
        for size, values in (1, held), (2, held * (held - 1) // 2):
            ours = bands.groups_in(game, group, size, players)
            exact = nulls.trimmed(np.bincount(values, chances))
            assert ours.mean == near(exact.mean, 1e-10)
            for deals, tail in product([30, 3000], [1e-4, 1e-8, 1e-14]):
                low, high = ours.times(deals).limits(tail)
                least, most = exact.times(deals).limits(tail)
                assert exact.times(deals).at_least(high + 1) <= tail * 1.01
                assert exact.times(deals).at_most(low - 1) <= tail * 1.01
                assert high - low <= 1.25 * (most - least) + 8  # and caution costs little


def test_a_simulated_null_allows_for_what_never_came_up():
    null = nulls.simulated(np.array([9900, 100, 0, 0]), np.arange(4), 0.01)
    assert null.mean == near(0.01)
    assert 1e-4 < null.chances[2] < 2e-4
    assert 0.3 < null.chances[3] / null.chances[2] < 0.5


def test_bands_have_their_exact_chances():
    game = zhajinhua.game()
    assert [round(group.chance * 22100) for group in bands.categories(game)][:5] == [
        52,
        48,
        1096,
        720,
        3744,
    ]
    assert [round(group.chance * 22100) for group in bands.strong(game)] == [5660, 1196, 12740]
    trips = bands.categories(game)[0]
    assert bands.chance_of_both(game, trips) == near(float(Fraction(52 * 48, 22100 * 18424)))


def test_one_meeting_needs_no_simulation():
    game = zhajinhua.game()
    for group in bands.strong(game):
        both = bands.chance_of_both(game, group)
        assert bands.groups_in(game, group, 2, 2).chances.tolist() == [1 - both, both]
    aces = cardlab.Showdown("As Ks Qs Js", 1, lambda hand: (hand[0].rank == 14,), ["low", "ace"])
    assert as_dict(bands.groups_in(aces, bands.categories(aces)[0], 2, 3)) == {0: 1}


def test_a_game_with_one_category_has_strong_hands_all_the_same():
    war = cardlab.Showdown(cardlab.deck(), 1, lambda hand: (0, hand[0].rank), ["card"])
    assert bands.categories(war) == ()
    assert [(group.name[0], round(group.chance * 13)) for group in bands.strong(war)] == [
        ("Q", 3),
        ("A", 1),
        ("8", 7),
    ]


def heads(seen, two_sided=True, tosses=100):
    return Count(
        "heads", seen, tosses, "tosses", nulls.coin(0.5).times(tosses), sides=1 + two_sided
    )


def test_a_count_fails_just_outside_its_limits():
    assert heads(65).p_value == heads(35).p_value == near(stats.binomtest(65, 100).pvalue)
    assert heads(65, two_sided=False).p_value == near(heads(65).p_value / 2)
    assert (heads(50).p_value, heads(0, two_sided=False).p_value) == (1, near(1))
    for two_sided, level in product([True, False], [0.05, 1e-3, 1e-11]):
        passing = [seen for seen in range(101) if heads(seen, two_sided).p_value > level]
        assert heads(0, two_sided).limits(level) == (passing[0], passing[-1])


def test_the_rate_caught_has_the_power_aimed_at():
    _, high = heads(0).limits(1e-3)
    assert stats.binom.sf(high, 100, heads(0).caught_from(1e-3)) == near(AIM)
    assert np.isnan(heads(0, tosses=10).caught_from(1e-3))
    assert heads(0, tosses=11).caught_from(1e-3) == near(AIM ** (1 / 11))
