"""The table behind the showdown calculator, against a plain count of every deal."""

from collections import defaultdict
from itertools import combinations, permutations

import numpy as np
import pytest

from cardlab import Knockout, Showdown, deck, hand, zhajinhua
from cardlab.showdown.standings import standings


def high_card(cards):
    return (0, cards[0].rank)


def true_shares(cards, players, winners):
    """Each rank's mean share of the pot with one card a player, over every deal."""
    shares = defaultdict(list)
    for ranks in permutations([card.rank for card in cards], players):
        won = winners(ranks)
        shares[ranks[0]].append(won.count(ranks[0]) and 1 / len(won))
    return {rank: np.mean(found) for rank, found in shares.items()}


def highest(ranks):
    return [rank for rank in ranks if rank == max(ranks)]


def twos_beat_aces(ranks):
    return highest([rank for rank in ranks if not (rank == 14 and 2 in ranks)])


@pytest.mark.parametrize(
    ("knockout", "winners"),
    [(None, highest), (Knockout(lambda r: r[1] == 2, lambda r: r[1] == 14), twos_beat_aces)],
    ids=["ties", "knockout"],
)
def test_rates_match_a_count_and_intervals_cover_it(knockout, winners):
    cards = hand("2s 5s 5s 5h 9s Ks Kh As Ah", decks=2)
    game = Showdown(cards, 1, high_card, ["high card"], knockout=knockout)
    truths = {players: true_shares(cards, players, winners) for players in (2, 3, 5)}
    covered = []
    for seed in range(20):
        found = standings(game.table, 5, 20_000, seed)
        for players, shares in truths.items():
            for card in hand("5s 9s Ks As"):
                cell, truth = (found.row(game.table, [card]), players - 2), shares[card.rank]
                assert found.rate[cell] == pytest.approx(truth, abs=0.02)
                covered.append(found.low[cell] <= truth <= found.high[cell])
    assert 0.9 < np.mean(covered) < 1


def test_every_hand_leads_to_a_row_of_its_own_category_and_no_interval_is_a_point():
    game = zhajinhua.game(suits_break_ties=True)
    found = standings(game.table, 17, 2000, 1)
    for cards in list(combinations(deck(), 3))[::37]:
        category = found.categories[found.row(game.table, cards)]
        assert game.categories[category] == game.classify(cards)
    assert found.hands.sum() == 22_100
    assert (found.high > found.low).all()
