"""How many different hands there are, which is all that it takes to number them."""

from functools import lru_cache
from itertools import accumulate


@lru_cache(maxsize=64)
def hands_below(copies: tuple[int, ...], most: int) -> list[list[int]]:
    """[size][piece]: the different hands of a size, up to `most`, whose pieces are all lower.

    A hand with some piece on top is that piece and a smaller hand, unless that has all its copies.
    With one copy of each piece, these are binomial coefficients.

    >>> hands_below((1, 1, 1, 1), 2)[2], hands_below((2, 1, 1, 8), 2)[2]
    ([0, 0, 1, 3, 6], [0, 1, 2, 4, 8])
    """
    below = [[1] * (len(copies) + 1)]
    for size in range(most):
        with_top = [
            below[size][piece + 1] - (below[size - alike][piece] if alike <= size else 0)
            for piece, alike in enumerate(copies)
        ]
        below.append([0, *accumulate(with_top)])
    return below
