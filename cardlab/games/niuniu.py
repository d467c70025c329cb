"""Niu Niu 牛牛: five cards from 52. Equal categories go to the highest card, then its suit."""

from functools import cache
from itertools import combinations

from cardlab.cards import Card, deck
from cardlab.games.showdown import Showdown

LABELS = {"no niu": "No niu 没牛"}
LABELS |= {f"niu {n}": f"Niu {n} 牛{name}" for n, name in enumerate("一二三四五六七八九", start=1)}
LABELS |= {"niu niu": "Niu niu 牛牛"}


@cache
def niu(ranks: tuple[int, ...]) -> int:
    """0 unless three cards make a multiple of 10; then what the other two make, from 1 to 10."""
    points = [1 if rank == 14 else min(rank, 10) for rank in ranks]
    has_niu = any(sum(three) % 10 == 0 for three in combinations(points, 3))
    return (sum(points) % 10 or 10) if has_niu else 0


def rank(hand: tuple[Card, ...]) -> tuple[int, int, int]:
    top = next(card for card in hand if card.rank != 14)  # cards come ace first, but aces are low
    return niu(tuple([card.rank for card in hand])), top.rank, top.suit_rank


@cache
def game() -> Showdown:
    return Showdown(deck(), hand_size=5, rank=rank, categories=list(LABELS), labels=LABELS)
