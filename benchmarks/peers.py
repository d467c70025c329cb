"""The same jobs done without cardlab."""

import itertools
import random
from collections import Counter

import icepool
import numpy as np
import poker_equity
import treys

BATCH = 16_384
EVALUATOR = treys.Evaluator()


def numpy_deals(game):
    """Six-player deals drawn as cardlab draws them, on 8-bit rows, with one lookup for a hand."""
    strengths = np.zeros((64, 64, 64), np.uint16)
    for three in itertools.combinations(range(52), 3):
        strength = game.strength([game.deck[card] for card in three])
        for order in itertools.permutations(three):
            strengths[order] = strength
    strengths, rng = strengths.ravel(), np.random.default_rng(1)

    def deal(deals):
        won, dealt = np.zeros((2, len(game.ranks)), np.int64)
        for _ in range(deals // BATCH):
            cards = np.array(
                [rng.integers(52 - row, size=BATCH, dtype=np.uint16) for row in range(18)], np.uint8
            )
            for earlier in reversed(range(17)):
                cards[earlier + 1 :] += (cards[earlier + 1 :] >= cards[earlier]).view(np.uint8)
            first, second, third = cards.reshape(3, 6, BATCH)
            found = strengths.take(
                first.astype(np.uint32) << 12 | second.astype(np.uint16) << 6 | third
            )
            won += np.bincount(found.max(axis=0), minlength=len(won))
            dealt += np.bincount(found.ravel(), minlength=len(dealt))
        return np.bincount(game.table.categories, won) / np.bincount(game.table.categories, dealt)

    return deal


def plain_poker(hand):
    """A `rank` as a reader would write it, with no thought for speed."""
    sizes = Counter(card.rank for card in hand)
    groups = tuple(sorted(sizes.values(), reverse=True))
    ranks = sorted(sizes, key=lambda rank: (sizes[rank], rank), reverse=True)
    ranks = [5, 4, 3, 2, 1] if ranks == [14, 5, 4, 3, 2] else ranks
    straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    flush = len({card.suit for card in hand}) == 1
    by_groups = {(2, 1): 1, (2, 2): 2, (3, 1): 3, (3, 2): 6, (4, 1): 7, (5,): 9}.get(groups[:2], 0)
    by_run = 8 if straight and flush else 5 if flush else 4 if straight else 0
    return (max(by_groups, by_run), *ranks)


def poker_equity_deals(deals):
    return poker_equity.chunk_from_text("five_card_draw", ["*****"] * 6, samples=deals, threads=1)


def treys_deals(deals):
    deck, wins = treys.Deck.GetFullDeck(), [0] * 10
    for _ in range(deals):
        cards = random.sample(deck, 30)
        best = min(EVALUATOR.evaluate(cards[seat : seat + 5], []) for seat in range(0, 30, 5))
        wins[EVALUATOR.get_rank_class(best)] += 1


def icepool_counts(game):
    """Hands in each category, by the game's own rank function."""
    cards, rank = game.deck, game.ranking.rank
    hands = icepool.Deck(range(52)).deal(3).expand()
    return list(
        hands.map(lambda a, b, c: rank((cards[c], cards[b], cards[a]))[0], star=True).quantities()
    )


def python_baccarat(shoe):
    """Banker's wins, Player's wins and ties, over every sequence of six card values."""
    wins = [0, 0, 0]
    for six in itertools.product(range(10), repeat=6):
        left, ways = list(shoe), 1
        for card in six:
            ways *= left[card]
            left[card] -= 1
        player, banker = (six[0] + six[2]) % 10, (six[1] + six[3]) % 10
        if player < 8 and banker < 8:
            if player <= 5:
                player = (player + six[4]) % 10
                if banker <= (3, 3, 4, 4, 5, 5, 6, 6, 2, 3)[six[4]]:
                    banker = (banker + six[5]) % 10
            elif banker <= 5:
                banker = (banker + six[4]) % 10
        wins[0 if banker > player else 1 if player > banker else 2] += ways
    return wins
