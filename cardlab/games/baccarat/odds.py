"""A house's rules, and the exact odds of its bets from any shoe."""

from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property, partial
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._input.labels import choice, tidy
from cardlab._input.numbers import plain
from cardlab._input.pays import read_pay
from cardlab.distributions import Distribution
from cardlab.games.baccarat import rounds, unseen
from cardlab.games.baccarat.bets import Payout, payout, pays_in_words, side_payout
from cardlab.games.baccarat.outcomes import Outcomes, sort_rounds
from cardlab.games.baccarat.rounds import MOST_CARDS, PLACE, RANKS, WINNERS, Round, Side
from cardlab.games.baccarat.settings import MOST_CHIPS, Settings, load
from cardlab.games.baccarat.unseen import Typed
from cardlab.stakes import Sheet

Source: TypeAlias = "Rules | str | Path"  # rules, a preset's name or a rule file's path
_TAKEN = ("", "shoe", "round", "winner", *map(tidy, RANKS))  # the other columns of `deal`


class Settlement(NamedTuple):
    """Who won a round, and what each bet paid, in the order of `Rules.labels`."""

    winner: str
    payouts: tuple[Payout, ...]


class Rules:
    """The drawing tables and the bets. Rounds that settle alike are one outcome."""

    def __init__(
        self, settings: Settings, labels: dict[str, str], outcomes: Outcomes[Settlement]
    ) -> None:
        self.settings, self.labels, self.outcomes = settings, labels, outcomes
        self.decks, self.drawing = settings.decks, outcomes.drawing

    def __repr__(self) -> str:
        decks = "1 deck" if self.decks == 1 else f"{self.decks} decks"
        return f"Baccarat from {decks}: {', '.join(self.labels.values())}"

    @cached_property
    def gains(self) -> pd.DataFrame:
        """What one chip on each bet gains, with a row for each outcome."""
        rows = [[paid.gain for paid in outcome.payouts] for outcome in self.outcomes.answers]
        return pd.DataFrame(rows, columns=list(self.labels))

    def named(self, bets: str | Iterable[str]) -> list[str]:
        """The keys of one bet or several, typed in any case."""
        several = isinstance(bets, Iterable) and not isinstance(bets, str)
        names: list[Any] = list(bets) if several else [bets]
        return [choice("a bet", name, self.labels) for name in names or [bets]]

    def with_bet(self, name: str, bet: Callable[[Round], Any], pays: Any = None) -> "Rules":
        """These rules and a side bet, which `pays` so many to 1 when `bet(round)` is true.

        Without `pays`, `bet` returns the gain on one chip: -1 for a loss, 0 for a push.
        """
        if not isinstance(name, str) or tidy(name) in (*_TAKEN, *self.labels):
            raise ValueError(f"{name!r} cannot name a new bet; choose a name that is not in use")
        price = None if pays is None else read_pay("pays", pays, 0, MOST_CHIPS)
        paid = sort_rounds(self.drawing, bet, partial(side_payout, price), f"cannot price {name!r}")
        if price is not None and all(line.gain < 0 for line in paid.answers):
            raise ValueError(f"{name!r} never wins; ranks are 2 to 14 and winners are {WINNERS}")
        outcomes = self.outcomes.joined(
            paid, lambda settled, line: Settlement(settled.winner, (*settled.payouts, line))
        )
        return Rules(self.settings, self.labels | {tidy(name): name.strip()}, outcomes)

    def play(self, cards: Typed) -> Round:
        """The round that these cards make, in the order dealt. All of them must be used.

        >>> rules().play("A 3 K K Q 5")
        Round(player=A-K-Q, banker=3-K-5)
        """
        typed = unseen.from_shoe(cards, self.decks)
        end = self._round_from([unseen.rank_of(card) for card in typed])
        if end.cards > len(typed):
            raise ValueError(f"this round needs more than the {len(typed)} cards given")
        if surplus := typed[end.cards :]:
            names = [RANKS[PLACE[card]] if isinstance(card, int) else str(card) for card in surplus]
            raise ValueError(
                f"the round is over after {end.cards} cards, with Player on {end.player.total} and "
                f"Banker on {end.banker.total}; left over: {' '.join(names)}"
            )
        return end

    def replay(self, player: Typed, banker: Typed) -> Round:
        """The round in which each side held these cards, if both drew as the rules say.

        >>> rules().replay("A K Q", "4 K 5")
        Traceback (most recent call last):
        ValueError: Banker must stand on 4 when Player has A-K-Q
        """
        held = [unseen.from_shoe(cards, self.decks) for cards in (player, banker)]
        for whose, cards in zip(("Player", "Banker"), held, strict=True):
            if len(cards) not in (2, 3):
                raise ValueError(f"{whose} must have two cards or three, not {len(cards)}")
        ranks = [tuple(map(unseen.rank_of, cards)) for cards in held]
        unseen.from_shoe([*held[0], *held[1]], self.decks)  # type: ignore[arg-type]
        given = Round(*map(Side.of, ranks))
        proper = self._round_from(rounds.as_dealt(*ranks))
        if given.player.cards != proper.player.cards:
            opening = Side.of(given.banker.ranks[:2])
            raise ValueError(f"Player must {_move(proper.player)} when Banker has {opening}")
        if given.banker.cards != proper.banker.cards:
            raise ValueError(f"Banker must {_move(proper.banker)} when Player has {given.player}")
        return given

    def _round_from(self, ranks: list[int]) -> Round:
        """The first round of these cards, with aces in place of any that it lacks."""
        places = np.array([PLACE[rank] for rank in ranks] + MOST_CARDS * [0], np.uint8)
        number, _ = rounds.play(self.drawing, places, 0)
        return rounds.finished(number)

    def settle(self, end: Round) -> dict[str, Fraction]:
        """What one chip on each bet gains on a round.

        >>> rules().settle(rules().play("K 9 K K"))["banker"]
        Fraction(19, 20)
        """
        self.replay(end.player.ranks, end.banker.ranks)
        outcome = self.outcomes.answers[self.outcomes.of_round[rounds.number_of(end)]]
        return {bet: paid.gain for bet, paid in zip(self.labels, outcome.payouts, strict=True)}

    def shoe(self, seen: Typed = "") -> Array:
        """The number left of each rank, ace to king."""
        return unseen.left_after(seen, self.decks)

    def distribution(self, question: Callable[[Round], Any], seen: Typed = "") -> Distribution:
        """The ordered six-card sequences that give each value of `question(round)`.

        >>> rules().distribution(lambda end: end.player.pair).chance(bool)
        Fraction(31, 415)
        """
        shoe = self.shoe(seen)
        return _counted(sort_rounds(self.drawing, question, plain, "the function fails"), shoe)

    def settlements(self, seen: Typed = "") -> Distribution:
        """The ordered six-card sequences that give each Settlement."""
        return _counted(self.outcomes, self.shoe(seen))

    def winners(self, seen: Typed = "") -> Distribution:
        """The ordered six-card sequences that Banker wins, Player wins and tie."""
        ways = self.settlements(seen).map(attrgetter("winner"))
        return Distribution({winner: ways.get(winner, 0) for winner in WINNERS})

    def counts(self, seen: Typed = "") -> pd.DataFrame:
        """`winners` as a frame, with each one's chance."""
        ways = self.winners(seen)
        counts = [ways.get(winner, 0) for winner in WINNERS]
        columns = {"count": counts, "probability": [Fraction(n, ways.total) for n in counts]}
        return pd.DataFrame(columns, pd.Index(WINNERS, name="winner"))

    def bets(self, seen: Typed = "") -> pd.DataFrame:
        """Each bet's exact chances, its edge (the mean loss on one chip) and whom it favours."""
        return self._priced(self.shoe(seen))

    def _priced(self, shoe: Array) -> pd.DataFrame:
        rows = []
        for bet, payouts in self._payouts(shoe).items():
            gains = payouts.map(attrgetter("gain"))
            edge = -gains.mean
            row = {
                "label": self.labels[bet],
                "win": gains.chance(lambda gain: gain > 0),
                "push": gains.chance(lambda gain: gain == 0),
                "edge": edge,
                "sd": gains.sd,
                "favours": "house" if edge > 0 else "bettor" if edge < 0 else "neither",
                "pays": pays_in_words(self.gains[bet]),
            }
            rows.append(row)
        return pd.DataFrame(rows, pd.Index(self.labels, name="bet"))

    def _payouts(self, shoe: Array) -> dict[str, Distribution]:
        """For each bet, the ways to reach each line of its pay table, best first."""
        found: dict[str, Counter[Payout]] = {bet: Counter() for bet in self.labels}
        for outcome, ways in zip(
            self.outcomes.answers, self.outcomes.tally.ways(shoe), strict=True
        ):
            for bet, paid in zip(self.labels, outcome.payouts, strict=True):
                found[bet][paid] += ways
        return {
            bet: Distribution({paid: ways[paid] for paid in sorted(ways, key=_best_first)})
            for bet, ways in found.items()
        }

    def sheet(self, bet: str, seen: Typed = "") -> Sheet:
        """One bet's return table, which also knows its risks and can be repriced.

        >>> rules().sheet("bpair").pay_for("win", edge=0)
        Fraction(384, 31)
        """
        bet = choice("a bet", bet, self.labels)
        shoe = self.shoe(seen)
        payouts = self._payouts(shoe)[bet]
        lines = [(paid.name, ways, paid.gain) for paid, ways in payouts.items()]
        note = f"Every round is dealt from the same {shoe.sum()} cards; ways are orders of six."
        return Sheet(lines, name=self.labels[bet], note=note)

    def removal(self, of: str = "edge", seen: Typed = "") -> pd.DataFrame:
        """The exact change in each bet's edge, win or push when one card of a rank is removed."""
        of = choice("of", of, ("edge", "win", "push"))
        shoe = self.shoe(seen)
        held = shoe > 0
        less_one = unseen.checked((shoe - np.eye(len(RANKS), dtype=int))[held], self.decks)
        after = [self._priced(left)[of] for left in less_one]
        return pd.DataFrame(after, pd.Index(RANKS, name="rank")[held]) - self._priced(shoe)[of]

    def batch_counts(self, shoes: Any) -> pd.DataFrame:
        """`counts` for many shoes: rows of 13 counts (ace to king) or of 10 (values 0 to 9)."""
        won = [[outcome.winner == name for name in WINNERS] for outcome in self.outcomes.answers]
        counts = self.outcomes.tally.totals(unseen.checked(shoes, self.decks), np.array(won))
        return pd.DataFrame(counts.astype(np.int64), _index(shoes), WINNERS)

    def batch_edges(self, shoes: Any, bets: str | Iterable[str] = WINNERS) -> pd.DataFrame:
        """The edges of `bets` for many shoes: counted in full, but as floats."""
        left = unseen.checked(shoes, self.decks)
        gains = self.gains[self.named(bets)]
        sizes = left.sum(axis=1, keepdims=True)
        sequences = (sizes - np.arange(MOST_CARDS)).prod(axis=1, keepdims=True)
        lost = self.outcomes.tally.totals(left, -gains.to_numpy(float))
        return pd.DataFrame(lost / sequences, _index(shoes), gains.columns)


def _best_first(paid: Payout) -> Fraction:
    return -paid.gain


def _counted(outcomes: Outcomes[Any], shoe: Array) -> Distribution:
    return Distribution(dict(zip(outcomes.answers, outcomes.tally.ways(shoe), strict=True)))


def _move(side: Side) -> str:
    move = "draw" if side.cards == 3 else "stand"
    return f"{move} on {Side.of(side.ranks[:2]).total}"


def _index(shoes: Any) -> Any:
    return shoes.index if isinstance(shoes, pd.DataFrame) else None


def rules(source: Source = "standard", **overrides: Any) -> Rules:
    """A preset's name, a JSON file's path or other rules, then any of the file's keys as keywords.

    >>> rules("standard", decks=1).bets().win["bpair"]
    Fraction(1, 17)
    """
    if not isinstance(source, Rules):
        return _built(load(source, overrides))
    if not overrides:
        return source
    return _with_side_bets(_built(load(source.settings, overrides)), source)


def _built(settings: Settings) -> Rules:
    def settle(end: Round) -> Settlement:
        return Settlement(end.winner, tuple(payout(settings, bet, end) for bet in settings.odds))

    labels = {bet: settings.label(bet) for bet in settings.odds}
    return Rules(settings, labels, sort_rounds(settings.drawing(), settle, plain, "cannot settle"))


def _with_side_bets(new: Rules, old: Rules) -> Rules:
    """New rules with the side bets of old ones, whose stored answers cover the old rounds only."""
    first = len(old.settings.odds)
    labels = dict(list(old.labels.items())[first:])
    if not labels:
        return new
    if not np.array_equal(new.drawing, old.drawing):
        raise ValueError("side bets were priced for other drawing rules; change those first")
    if taken := labels.keys() & new.labels.keys():
        raise ValueError(f"{min(taken)!r} is already the name of a side bet")
    outcomes = new.outcomes.joined(
        old.outcomes, lambda now, was: Settlement(now.winner, now.payouts + was.payouts[first:])
    )
    return Rules(new.settings, new.labels | labels, outcomes)
