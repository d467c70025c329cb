"""`Showdown`: a game, with the questions that the layers above its table can ask of it."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from cardlab import audit
from cardlab._engine.runs import checked
from cardlab.audit import Audit, Comparer
from cardlab.showdown import Game, Rank
from cardlab.stakes import DealtSheet, dealt
from cardlab.stakes.kinds import HandKinds, PayTable
from cardlab.stakes.settling import Settle


class Showdown(Game):
    """A game in which the best hand wins, from a deck, a hand size, `rank` and its categories.

    `rank(hand)` gets the cards highest first and returns a tuple. The greater tuple wins, and its
    first item indexes `categories`, weakest first. `Game` describes the keywords.

    >>> from cardlab import deck
    >>> war = Showdown(deck(decks=6), 1, lambda hand: (0, hand[0].rank), ["card"])
    >>> war.odds("").tie
    Fraction(23, 311)
    """

    def pay_table(
        self,
        pays: Mapping[Any, Any],
        *,
        kinds: Callable[[Rank], Any] | None = None,
        labels: Mapping[Any, str] | None = None,
    ) -> PayTable:
        """A checked table of `pays` by category, to look up inside `settle`.

        A key that is no category, or a pay that cannot be read, is an error now. The result gives 0
        for the categories left out. `kinds` and `labels` are as for `banked`.

        >>> from cardlab import zhajinhua
        >>> bonus = zhajinhua.game().pay_table({"顺子": "3 to 2"})
        >>> bonus["straight"], bonus["pair"]
        (Fraction(3, 2), Fraction(0, 1))
        """
        return PayTable(pays, HandKinds.of(self, kinds, labels).labels)

    def side_bet(
        self,
        pays: Mapping[Any, Any],
        *,
        kinds: Callable[[Rank], Any] | None = None,
        labels: Mapping[Any, str] | None = None,
        name: str = "",
        stake: str = "the stake",
        note: str | None = None,
    ) -> DealtSheet:
        """A bet on one's own hand. It `pays` so many to 1 by category, and other hands lose.

        To pay by something other than categories, `kinds(rank)` names each rank's kind, and
        `labels` gives those longer names. `name`, `stake` and `note` are shown with the table.

        >>> from cardlab import zhajinhua
        >>> zhajinhua.game().side_bet({"pair": 3, "flush": 4}).edge
        Fraction(411, 5525)
        """
        note = self.note if note is None else note
        grouped = HandKinds.of(self, kinds, labels)
        return dealt.side_bet(self, pays, grouped, name=name, stake=stake, note=note)

    def banked(
        self,
        settle: Settle,
        *,
        sees: int | None = None,
        up: int = 0,
        kinds: Callable[[Rank], Any] | None = None,
        labels: Mapping[Any, str] | None = None,
        name: str = "",
        stake: str = "the opening stake",
        note: str | None = None,
    ) -> DealtSheet:
        """One hand against the banker's, over every deal.

        `settle(mine, theirs, result)` gets two categories, or `kinds`, and 1, 0 or -1 as the player
        wins, ties or loses. It returns the player's gain, or {choice: gain} for a decision, which
        is then made as well as it can be. The player makes it on their first `sees` cards (all, by
        default) and on `up` of the banker's. `kinds(rank)` names each rank's kind, and `labels`
        gives those longer names. `name`, `stake` and `note` are shown with the table.

        >>> from cardlab import zhajinhua
        >>> zhajinhua.game().banked(lambda mine, theirs, result: result or -1).edge
        Fraction(1083, 978775)
        """
        note = self.note if note is None else note
        grouped = HandKinds.of(self, kinds, labels)
        return dealt.banked(self, settle, grouped, sees, up, name=name, stake=stake, note=note)

    def audit(self, compare: Comparer, pairs: int = 5000, seed: int = 1) -> Audit:
        """Check `compare(hand, hand)` at every boundary between strengths, and on random `pairs`.

        It is negative, 0 or positive as the first hand loses, ties or wins; or else True just when
        the first hand wins.
        `seed` picks those pairs. The result says whether it `passed`, with `examples` if not.
        """
        return audit.audit(self, compare, *checked("pairs", pairs, seed))

    def audit_cases(self, pairs: int = 5000, seed: int = 1) -> pd.DataFrame:
        """The questions of `audit` and their answers, in ASCII, ready for `save_csv`.

        They cover each boundary between strengths, and so many random `pairs` from a `seed`.
        """
        return audit.as_frame(self.table, *checked("pairs", pairs, seed))
