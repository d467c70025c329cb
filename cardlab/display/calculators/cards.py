"""What a page needs to know of a game's deck."""

from collections import Counter
from typing import Any

from cardlab.cards import RANKS, SUITS, Hand


def card_tables(deck: Hand, hand_size: int) -> dict[str, Any]:
    """For cards.js: each card's first position in a sorted `deck`, its copies, and the keys."""
    return {
        "deck": {str(card): (deck.index(card), copies) for card, copies in Counter(deck).items()},
        "size": hand_size,
        "rankKeys": [name for rank, name in RANKS.items() if rank in {card.rank for card in deck}],
        "suitKeys": [suit for suit in reversed(SUITS) if suit in {card.suit for card in deck}],
    }
