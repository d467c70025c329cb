"""A house's rules, and the exact odds of its bets from any shoe."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cardlab.cards import Cards, read
from cardlab.checks import choice, tidy
from cardlab.games.baccarat.counting import Tally, answers
from cardlab.games.baccarat.rounds import HANDS, PLACE, RANKS, VALUES, Round, every_round
from cardlab.games.baccarat.settings import LABELS, TOTALS, Settings, amount, load
from cardlab.kernels import Array

WINNERS = ["banker", "player", "tie"]
MOST_OUTCOMES = 2000
_TAKEN = ("", "shoe", "round", "winner", *map(tidy, RANKS))  # the other columns of `deal`


class Rules:
    """The drawing tables and the bets. Rounds that every bet treats alike are one outcome:
    `outcome` numbers it for each round, and `gains` and `winners` have a row for each."""

    def __init__(self, settings: Settings, labels: dict[str, str], bets: list[Any]) -> None:
        self.settings, self.labels, self._bets = settings, labels, bets
        self.drawing, self.outcome = settings.drawing(), np.zeros(HANDS**2, np.int16)
        found: dict[tuple[Any, ...], int] = {}
        for rounds, *columns in zip(every_round(self.drawing.tobytes())[1], *bets, strict=True):
            rows = islice(zip(*map(cycle, columns), strict=False), max(map(len, columns)))
            numbers = [found.setdefault(row, len(found)) for row in rows]
            if len(found) > MOST_OUTCOMES:
                raise ValueError(f"the bets settle in over {MOST_OUTCOMES:,} ways; offer fewer")
            self.outcome[rounds] = numbers
        self.winners = np.array([row[0] for row in found])
        gains = [[Fraction(*ratio) for ratio in row[1:]] for row in found]
        self.gains = pd.DataFrame(gains, columns=list(labels))

    def __repr__(self) -> str:
        return f"Baccarat from {self.settings.decks} decks: {', '.join(self.labels.values())}"

    def with_bet(self, name: str, bet: Callable[[Round], Any], pays: Any = None) -> "Rules":
        """These rules and a side bet, which `pays` so many to 1 when `bet(round)` is true.

        Without `pays`, `bet` returns the gain on one chip: -1 for a loss, 0 for a push.
        """
        if not isinstance(name, str) or tidy(name) in (*_TAKEN, *self.labels):
            raise ValueError(f"{name!r} cannot name a new bet; choose a name that is not in use")
        price = None if pays is None else amount("pays", pays, 0)

        @lru_cache(None, typed=True)
        def gain(answer: Any) -> tuple[int, int]:  # integers hash much faster than a Fraction
            if isinstance(answer, bool | np.bool_) == (price is None):
                raise ValueError(f"it gave {answer!r}; give True or False with pays=, or a gain")
            if gain.cache_info().currsize >= MOST_OUTCOMES:
                raise ValueError(f"it pays in over {MOST_OUTCOMES:,} ways")
            won = amount("its gain", answer, -1) if price is None else price if answer else -1
            return won.as_integer_ratio()

        def checked(end: Round) -> tuple[int, int]:
            try:
                return gain(bet(end))
            except Exception as error:
                shows = "A side has total, cards, pair, natural, ranks and values, but no suits."
                raise ValueError(f"cannot price {name!r} on {end}: {error}. {shows}") from error

        labels = self.labels | {tidy(name): name.strip()}
        more = Rules(self.settings, labels, [*self._bets, answers(self.drawing, checked)])
        if price is not None and more.gains[tidy(name)].max() < 0:
            raise ValueError(f"{name!r} never wins; ranks are 2 to 14 and winners are {WINNERS}")
        return more

    @cached_property
    def _tally(self) -> Tally:
        return Tally(self.outcome[every_round(self.drawing.tobytes())[0]])

    def named(self, bets: str | Iterable[str]) -> list[str]:
        """The keys of one bet or several, typed in any case."""
        names: Any = list(bets) if isinstance(bets, Iterable) and not isinstance(bets, str) else []
        return [choice("a bet", name, self.labels) for name in names or [bets]]

    def shoe(self, seen: Cards = "") -> Array:
        """The number left of each rank, ace to king."""
        left, decks = np.full(13, 4 * self.settings.decks), self.settings.decks
        for card, times in Counter(read(seen)).items():
            if times > decks:
                raise ValueError(f"{card} is seen {times} times, but the shoe has only {decks}")
            left[PLACE[card.rank]] -= times
        return self._checked(left).ravel()

    def ways(self, seen: Cards = "") -> Array:
        """The ordered six-card sequences that give each outcome."""
        return self._tally.ways(self.shoe(seen))

    def counts(self, seen: Cards = "") -> pd.DataFrame:
        """The ordered six-card sequences that Banker wins, Player wins and tie."""
        counts = (self.ways(seen) @ (self.winners[:, None] == WINNERS)).tolist()
        columns = {"count": counts, "probability": [Fraction(n, sum(counts)) for n in counts]}
        return pd.DataFrame(columns, pd.Index(WINNERS, name="winner"))

    def bets(self, seen: Cards = "") -> pd.DataFrame:
        """Each bet's exact chances, its edge (the mean loss on one chip) and whom it favours."""
        return self._priced(self.ways(seen))

    def _priced(self, ways: Array) -> pd.DataFrame:
        rows = []
        for bet, label in self.labels.items():
            gain = self.gains[bet].to_numpy()
            scores = gain > 0, gain == 0, -gain, gain**2
            win, push, edge, square = (Fraction(ways.dot(score), ways.sum()) for score in scores)
            favours = "house" if edge > 0 else "bettor" if edge < 0 else "neither"
            rows.append((bet, label, win, push, edge, math.sqrt(square - edge**2), favours))
        columns = ["bet", "label", "win", "push", "edge", "sd", "favours"]
        return pd.DataFrame(rows, columns=columns).set_index("bet")

    def removal(self, of: str = "edge", seen: Cards = "") -> pd.DataFrame:
        """The exact change in each bet's edge, win or push when one card of a rank is removed."""
        of, shoe = choice("of", of, ("edge", "win", "push")), self.shoe(seen)
        shorter = self._checked((shoe - np.eye(13, dtype=int))[shoe > 0])
        before, *after = (self._priced(self._tally.ways(left))[of] for left in (shoe, *shorter))
        return pd.DataFrame(after, pd.Index(RANKS, name="rank")[shoe > 0]) - before

    def batch_counts(self, shoes: Any) -> pd.DataFrame:
        """`counts` for many shoes: rows of 13 counts (ace to king) or of 10 (values 0 to 9)."""
        counts = self._tally.totals(self._checked(shoes), self.winners[:, None] == WINNERS)
        return pd.DataFrame(counts.astype(np.int64), _index(shoes), WINNERS)

    def batch_edges(self, shoes: Any, bets: str | Iterable[str] = WINNERS) -> pd.DataFrame:
        """The edges of `bets` for many shoes: counted in full, but as floats."""
        left, gains = self._checked(shoes), self.gains[self.named(bets)]
        deals = (left.sum(axis=1, keepdims=True) - np.arange(6)).prod(axis=1, keepdims=True)
        edges = self._tally.totals(left, -gains.to_numpy(float)) / deals
        return pd.DataFrame(edges, _index(shoes), gains.columns)

    def _checked(self, shoes: Any) -> Array:
        """Rows of counts that this shoe could hold, with the aces first."""
        left = np.atleast_2d(_by_name(shoes))
        layout = "a shoe is a row of 13 counts (A to K) or of 10 (values 0 to 9)"
        if left.shape[1:] not in ((10,), (13,)) or left.dtype.kind not in "iuf":
            raise ValueError(layout)
        most = 4 * self.settings.decks * (np.bincount(VALUES) if left.shape[1] == 10 else 1)
        for row, column in np.argwhere((left != left.round()) | (left < 0) | (left > most))[:1]:
            found = f"shoe {row} has {left[row, column]} in column {column}"
            raise ValueError(f"{found}, which {self.settings.decks} decks cannot; {layout}")
        for row in np.flatnonzero(left.sum(axis=1) < 6)[:1]:
            which = f"shoe {row}" if len(left) > 1 else "the shoe"
            raise ValueError(f"{which} has {left[row].sum()} cards left, but a round may need 6")
        return np.roll(left, -1 if left.shape[1] == 10 else 0, axis=1).astype(np.int16)


def _by_name(shoes: Any) -> Any:
    """Labelled counts in the order that unlabelled ones have."""
    frame = shoes.to_frame().T if isinstance(shoes, pd.Series) else shoes
    if not isinstance(frame, pd.DataFrame) or list(frame) == list(range(13)):
        return frame
    frame = frame.rename(columns=lambda label: tidy(str(label)).upper()).rename(columns={"T": "10"})
    if set(RANKS) <= set(frame):
        return frame[RANKS]
    if sorted(frame.columns) != TOTALS:
        raise ValueError(f"label the counts with the ranks {RANKS} or the values 0 to 9")
    return frame[TOTALS]


def _index(shoes: Any) -> Any:
    return shoes.index if isinstance(shoes, pd.DataFrame) else None


def rules(source: str | Path = "standard", **overrides: Any) -> Rules:
    """A preset's name or a JSON file's path, then any of the file's keys as keywords.

    >>> rules("standard", decks=1).bets().win["bpair"]
    Fraction(1, 17)
    """
    settings = load(source, overrides)
    labels = {bet: settings.label(bet) for bet in LABELS if bet in settings.odds}
    bets: list[Any] = [lambda end: end.winner, *(partial(settings.gain, bet) for bet in labels)]
    return Rules(settings, labels, [answers(settings.drawing(), bet) for bet in bets])
