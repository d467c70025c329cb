"""`Showdown`: a game, with the questions that the layers above its table can ask of it."""

import pandas as pd

from cardlab import audit
from cardlab.audit import Audit, Comparer
from cardlab.runs import checked
from cardlab.showdown import Game


class Showdown(Game):
    """A game in which the best hand wins, from a deck, a hand size, `rank` and its categories.

    `rank(hand)` gets the cards highest first and returns a tuple. The greater tuple wins, and its
    first item indexes `categories`, weakest first. `Game` describes the keywords.

    >>> from cardlab import deck
    >>> war = Showdown(deck(decks=6), 1, lambda hand: (0, hand[0].rank), ["card"])
    >>> war.odds("").tie
    Fraction(23, 311)
    """

    def audit(self, compare: Comparer, pairs: int = 5000, seed: int = 1) -> Audit:
        """Check `compare(hand, hand)` at every boundary between strengths, and on random `pairs`.

        It is negative, 0 or positive as the first hand loses, ties or wins; or else True just when
        the first hand wins.
        """
        return audit.audit(self, compare, *checked("pairs", pairs, seed))

    def audit_cases(self, pairs: int = 5000, seed: int = 1) -> pd.DataFrame:
        """The questions of `audit` and their answers, in ASCII, ready for `save_csv`."""
        return audit.as_frame(self.table, *checked("pairs", pairs, seed))
