"""The sheet of a bet on a showdown game, which also knows its cards."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cardlab import estimates
from cardlab._engine.kernels import Array
from cardlab._engine.runs import checked
from cardlab._input.labels import must_be
from cardlab._input.names import names
from cardlab._input.numbers import whole
from cardlab._input.pays import read_pays
from cardlab.cards import Cards, Hand
from cardlab.distributions import Distribution
from cardlab.estimates import AtMost, Estimate
from cardlab.showdown import Game
from cardlab.showdown.symmetry import ignores_suits
from cardlab.stakes import crowds, meetings, settling, strategies
from cardlab.stakes.kinds import HandKinds, PayTable
from cardlab.stakes.settling import NO_CHOICE, Case, Settle, Term
from cardlab.stakes.sheets import Line, Rows, Sheet, rules_of
from cardlab.stakes.wagers import Wager
from cardlab.stakes.worst_case import worst

OTHER_HANDS = "any other hand"
LONGEST_NIGHT = 10**6  # rounds, when simulated, which are held in one array
MOST_STRETCHES = 6  # of a strategy that is told in a sentence


class WorstCase(NamedTuple):
    """The most that the bank can lose in a round, and a deal that does it.

    If `loss` is only an `AtMost`, the deal is the worst that was found, and it loses `found`.
    In each hand, the cards that are seen before the choice come first.
    """

    loss: Fraction | AtMost
    found: Fraction
    banker: Hand | None
    players: list[Hand]


class DealtSheet(Sheet):
    """A sheet from `game.side_bet` or `game.banked`. Each player is dealt a hand of their own.

    A choice is made on `sees` of the player's cards and `up` of the banker's.
    """

    def __init__(self, game: Game, wager: Wager, terms: list[Term], **words: Any) -> None:
        self.game, self._wager, self._terms = game, wager, terms
        self.sees, self.up, self.has_banker = wager.sees, wager.meetings.up, wager.has_banker
        self.most_players = game.most_players - wager.has_banker
        self.has_choices = wager.most_choices > 1
        super().__init__(self._lines(wager.ways), **words)

    def _lines(self, ways: Counter[Case]) -> list[Line]:
        """A side bet shows every pay that it was given. Other bets show what can happen."""
        lines = [
            Line(outcome, sum(ways[case] for case in cases), self._wager.gains[cases[0]], label)
            for outcome, label, cases in self._terms
        ]
        return [line for line in lines if line.ways or not self.has_banker]

    @property
    def pays(self) -> dict[str, Fraction]:
        """The pay for every way to end, by its label, even if best play never meets it."""
        return {term.label: self._wager.gains[term.cases[0]] for term in self._terms}

    def repriced(self, pays: Mapping[str, Any]) -> "DealtSheet":
        """The same bet with other `pays`, by outcome, and the best play for those."""
        labels = {term.outcome: term.label for term in self._terms}
        changes = read_pays(pays, labels, "an outcome of this bet")
        changed = (term for term in self._terms if term.outcome in changes)
        gains = {case: changes[term.outcome] for term in changed for case in term.cases}
        wager = replace(self._wager, gains=self._wager.gains | gains)
        return DealtSheet(self.game, wager, self._terms, **self._words)

    def given(self, cards: Cards, up: Cards = "") -> Sheet:
        """The sheet for a player whose hand starts with `cards`, and who plays best.

        Give any number of cards, in the order dealt: the choice is made on the first `sees`. `up`
        is the banker's cards that are face up; leave it out to average over them.

        >>> from cardlab import zhajinhua
        >>> zhajinhua.game().side_bet({"three of a kind": 30}).given("As Ah").hit_rate
        Fraction(1, 25)
        """
        ways = self._wager.given(*self._read(cards, up, chooses=False))
        sheet = Sheet(self._lines(ways), **self._words)
        sheet.has_choices = self.has_choices
        return sheet

    def expected_value(self, cards: Cards, up: Cards = "") -> Fraction:
        """The exact mean gain from any part of a hand. `cards` and `up` are as for `given`."""
        return -self.given(cards, up).edge

    def expected_values(self) -> pd.DataFrame:
        """A row for all that a player can see: `cards`, `up`, `chance`, `choice`, `expected_value`.

        The figures are floats. If the player sees a whole hand and suits make no difference to the
        game, one row stands for all that differ from it only by suits.
        """
        return strategies.expected_values(self._wager)

    def worth(self, cards: Cards, up: Cards = "") -> dict[str, Fraction]:
        """The exact mean gain from each choice, for the `cards` seen and the banker's `up`."""
        held, ups, offers, _ = self._decision(cards, up)
        sheets = (Sheet(self._lines(self._wager.given(held, ups, n))) for n in range(len(offers)))
        return {choice: -sheet.edge for choice, sheet in zip(offers, sheets, strict=True)}

    def choice(self, cards: Cards, up: Cards = "") -> str:
        """The best choice for the `cards` seen and the banker's `up`. Of equals, the first."""
        *_, offers, best = self._decision(cards, up)
        return names({choice: choice for choice in offers}, "a choice here")[offers[best]]

    def _decision(self, cards: Cards, up: Cards) -> tuple[Array, Array, list[str], int]:
        """What `_read` gives, then the choices offered and the place of the best."""
        wager, (held, ups) = self._with_choices(), self._read(cards, up, chooses=True)
        kind = min(wager.offers)  # on part of a hand, every kind has the same offer
        if wager.sees_all:
            kind = wager.meetings.kinds[self.game.strength(cards)]
        return held, ups, wager.offers[kind], wager.choices(held[None], ups).item()

    @property
    def strategy(self) -> pd.DataFrame:
        """Each stretch of strengths that has one best choice, weakest first.

        Where hands of one strength differ, by the cards that they keep from the banker, the stretch
        lists their choices, and `choice(cards)` decides. With cards face up, the column `up` has
        their ranks. Part of a hand has no strength, so then each choice is one stretch, from the
        cards that are worth least to those that are worth most.
        """
        return self._strategy.copy()

    @cached_property
    def _strategy(self) -> pd.DataFrame:
        return strategies.stretches(self.game, self._with_choices())

    @property
    def summary(self) -> list[str]:
        """The sentences under the table, the last of which tells any strategy."""
        if not self.has_choices:
            return super().summary
        if self.up or not self._wager.sees_all:
            seen = f"{self.sees} cards and {self.up or 'none'} of the banker's"
            told = f"it rests on {seen}; see `strategy`"
        elif len(self._strategy) > MOST_STRETCHES:
            told = f"it changes {len(self._strategy) - 1:,} times with strength; see `strategy`"
        else:
            told = "; ".join(
                f"{choice} {f'with {low}' if low == high else f'from {low} to {high}'}"
                for choice, low, high, *_ in self._strategy.itertuples(index=False)
            )
        return [*super().summary, f"Best strategy: {told}."]

    @property
    def payoffs(self) -> tuple[Array, Array]:
        """Each strength's kind, and the gain as a float by [my kind, the banker's, result]."""
        if self.has_choices or not self.has_banker:
            raise ValueError("this needs a bet against a banker, with no choices")
        wager = self._wager
        gains = (wager.chips * wager.chip).astype(float)
        return wager.meetings.kinds.copy(), gains[wager.case_of[0]]

    def _with_choices(self) -> Wager:
        if not self.has_choices:
            raise ValueError("this bet has no choices; for those, settle returns {choice: gain}")
        return self._wager

    def _read(self, cards: Cards, up: Cards, chooses: bool) -> tuple[Array, Any]:
        """A player's cards as numbers, in the order given, and a list of the one row that is up."""
        held, shown, table = self.game.read(cards), self.game.read(up), self.game.table
        self.game.read([held, shown])
        if len(held) > table.hand_size or (chooses and len(held) != self.sees):
            rule = f"a hand has {table.hand_size} cards"
            rule += f" and the choice is made on {self.sees}" * (not self._wager.sees_all)
            raise ValueError(f"{rule}, but '{held}' has {len(held)}")
        if len(shown) != self.up and (shown or chooses):
            raise ValueError(f"the banker shows {self.up} face up, but up= has {len(shown)}")
        row = np.array([table.numbers[card] for card in held], np.uint8)
        return row, table.row(shown)[None] if len(shown) == self.up else None

    def simulate(self, deals: int = 1_000_000, seed: int = 1) -> Estimate:
        """The edge over so many random `deals` from a `seed`, as a check on the count."""
        deals, seed = checked("deals", deals, seed)
        (tally,) = crowds.tallies(self._wager, [1], 1, deals, seed)
        gains = self._in_stakes(tally.rounds)
        edge = _mean(gains, seed, within=(-max(self.gains), -min(self.gains)))
        return replace(edge, spec=".2%")

    @cached_property
    def _covariance(self) -> Fraction | None:
        chips = crowds.covariance(self._wager)
        return None if chips is None else chips * self._wager.chip**2

    @property
    def covariance(self) -> Fraction:
        """The exact covariance of two players' gains in one round."""
        if self.most_players < 2:
            raise ValueError("this deck cannot deal to two players, so they have no covariance")
        if self._covariance is None:
            partly = self.up or not self._wager.sees_all
            cause = "with sees= or up=, there is no" if partly else "this game is too large for an"
            raise ValueError(f"{cause} exact covariance; banker_risk() samples the SD")
        return self._covariance

    def variance(self, players: int = 1) -> Fraction:
        """The exact variance of the banker's gain from so many players in one round."""
        players = whole("players", players, 1, self.most_players)
        shared = (players - 1) * self.covariance if players > 1 else 0
        return Fraction(players * (self.gains.variance + shared))

    def worst_case(self, players: int = 1) -> WorstCase:
        """The deal that costs the bank most, when so many players each stake 1 and play best."""
        players = whole("players", players, 1, self.most_players)
        deal, chip, table = worst(self._wager, players), self._wager.chip, self.game.table
        hands = list(map(table.hand, deal.hands))
        found = int(deal.loss) * chip
        loss = found if deal.loss == deal.ceiling else AtMost(int(deal.ceiling) * chip)
        return WorstCase(loss, found, hands[0] if self.has_banker else None, hands[-players:])

    def _separate_risks(
        self, sizes: list[int], rounds: int, risk: Fraction, nights: int, seed: int
    ) -> Rows:
        rounds = whole("rounds", rounds, 1, LONGEST_NIGHT)
        tallies = crowds.tallies(self._wager, sizes, rounds, nights, seed)
        rows = []
        for size, tally in zip(sizes, tallies, strict=True):
            gains = self._in_stakes(tally.rounds)
            bankroll = tally.bankroll(risk, seed, chip=self._wager.chip)
            row = {
                "mean": size * self.edge,
                "sd": self._sd(size, gains, seed),
                "worst_seen": Fraction(-min(gains)),
                "worst_case": self.worst_case(size).loss,
                "ahead": tally.ahead(seed),
                "bankroll": replace(bankroll, spec=",.2f"),
            }
            rows.append(row)
        return rows

    def _sd(self, players: int, gains: Distribution, seed: int) -> float | Estimate:
        if players == 1 or self._covariance is not None:
            return math.sqrt(self.variance(players))
        mean = players * self.edge
        furthest = max((players * -pay - mean) ** 2 for pay in self.gains)
        variance = _mean(gains.map(lambda gain: (gain - mean) ** 2), seed, within=(0, furthest))
        value, low, high = map(math.sqrt, (variance.value, variance.low, variance.high))
        return replace(variance, value=value, low=low, high=high)

    def _in_stakes(self, chips: Mapping[int, int]) -> Distribution:
        return Distribution(chips).map(lambda count: count * self._wager.chip)


def _mean(sample: Distribution, seed: int, within: estimates.Limits) -> Estimate:
    deals = sample.total
    squares = sample.average(lambda each: each**2) * deals
    return estimates.mean(sample.mean * deals, squares, deals, seed, within, "deals")


def side_bet(game: Game, pays: Mapping[Any, Any], kinds: HandKinds, **words: str) -> DealtSheet:
    """The sheet for `Showdown.side_bet`: a line for each kind that `pays`, and one for the rest."""
    paid = PayTable(pays, kinds.labels)
    cases = {name: Case(NO_CHOICE, number, number, 0) for number, name in enumerate(kinds.names)}
    gains = {case: paid.get(name, Fraction(-1)) for name, case in cases.items()}
    winning = [name for name in reversed(cases) if name in paid]
    terms = [Term(str(name), kinds.labels[name], [cases[name]]) for name in winning]
    if losing := [case for name, case in cases.items() if name not in paid]:
        terms.append(Term(OTHER_HANDS, OTHER_HANDS, losing))
    met = meetings.kept(game.table, kinds.of_strength, False, 0, False)
    return DealtSheet(game, Wager(met, gains, game.hand_size), terms, **words)


def banked(
    game: Game, settle: Settle, kinds: HandKinds, sees: int | None, up: int, **words: str
) -> DealtSheet:
    """The sheet for `Showdown.banked`, which describes the arguments."""
    must_be("settle", settle, Callable, "a function settle(mine, theirs, result)")
    size = game.hand_size
    sees, up = whole("sees", size if sees is None else sees, 0, size), whole("up", up, 0, size)
    by_symmetry = sees == size and ignores_suits(game.table)
    met = meetings.kept(game.table, kinds.of_strength, True, up, by_symmetry)
    wager = Wager(met, settling.ask(settle, kinds, met.ways, knows_kind=sees == size), sees)
    terms = settling.terms(wager.gains, wager.ways, kinds)
    return DealtSheet(game, wager, terms, sections={"Game and rules": rules_of(settle)}, **words)
