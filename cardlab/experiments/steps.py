"""Every answer to one draw, roll or choice, numbered, so that none need be listed."""

from bisect import bisect_right
from math import comb
from typing import Any, Self

from cardlab._engine.hands import hands_below
from cardlab.experiments.trials import Pile

MANY_PIECES = 60  # different ones, more than a deck has, which make a step slow and large


class Step:
    """The different hands of `count` pieces from a pile, and the one that is now being tried.

    Dice are a hand whose pieces are `put_back`, and a choice is a hand of one option. The hand
    comes in `ways` out of a `total`, and `asked` is what the round said to get it.

    >>> step = Step("two dice", (("a", "b"), (1, 2)), 2, put_back=True)
    >>> [(step.go_to(number).hand, step.ways) for number in range(step.hands)], step.total
    ([(('a', 'a'), 1), (('b', 'a'), 4), (('b', 'b'), 4)], 9)
    """

    def __init__(self, asked: Any, pile: Pile, count: int, put_back: bool = False) -> None:
        self.asked, self.put_back = asked, put_back
        self.pieces, self.copies = pile
        most = [count if put_back or copies > count else copies for copies in self.copies]
        self.below = hands_below(tuple(most), count)
        self.hands = self.below[count][-1]
        self.total = sum(self.copies) ** count if put_back else comb(sum(self.copies), count)

    def go_to(self, number: int) -> Self:
        """Find the hand with this number, from its highest piece down."""
        self.number, ways, alike = number, 1, 0
        self.taken: list[int] = []
        for place, below in enumerate(self.below[:0:-1]):
            piece = bisect_right(below, number) - 1
            number -= below[piece]
            alike = alike + 1 if place and piece == self.taken[-1] else 0
            more = self.copies[piece] * (place + 1) if self.put_back else self.copies[piece] - alike
            ways = ways * more // (alike + 1)
            self.taken.append(piece)
        self.hand, self.ways = tuple([self.pieces[piece] for piece in self.taken]), ways
        return self

    def left(self) -> tuple[int, ...]:
        """The copies that this hand leaves."""
        copies = list(self.copies)
        for piece in self.taken:
            copies[piece] -= 1
        return tuple(copies)
