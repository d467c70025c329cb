"""Rules for two-card games that are small enough to check by brute force."""

NAMES = ["plain", "suited", "pair"]


def rank(cards):
    high, low = cards
    return (2 if high.rank == low.rank else int(high.suit == low.suit), high.rank)


def by_sum(cards):
    total = sum(card.rank for card in cards)
    return (total % 3, total % 2)
