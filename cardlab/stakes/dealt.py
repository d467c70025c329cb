"""The sheet of a bet on a showdown game, which also knows its cards."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cardlab import estimates
from cardlab._engine.runs import checked
from cardlab._input.numbers import whole, wholes
from cardlab._input.pays import read_pays
from cardlab.cards import Cards, Hand
from cardlab.distributions import Distribution
from cardlab.estimates import AtMost, Estimate
from cardlab.showdown import Game
from cardlab.stakes import crowds, meetings, settling
from cardlab.stakes.kinds import Kinds, PayTable
from cardlab.stakes.settling import NO_CHOICE, Case, Settle, Term
from cardlab.stakes.sheets import Line, Sheet, read_risk, risk_frame
from cardlab.stakes.wagers import Wager
from cardlab.stakes.worst_case import worst

OTHER_HANDS = "any other hand"
MOST_ROUNDS = 10**6  # in a simulated night
MOST_STRETCHES = 6  # of a strategy that is told in a sentence


class WorstCase(NamedTuple):
    """The most that the bank can lose in a round, and a deal that does it.

    If `loss` is only an `AtMost`, the deal is the worst that was found, and it loses `found`.
    """

    loss: Fraction | AtMost
    found: Fraction
    banker: Hand | None
    players: list[Hand]


class DealtSheet(Sheet):
    """A sheet from `game.side_bet` or `game.banked`. Each player is dealt a hand of their own."""

    def __init__(self, game: Game, wager: Wager, **words: str) -> None:
        self.game, self._wager = game, wager
        self.most_players = game.most_players - 1 if wager.has_banker else game.most_players
        lines = [
            Line(term.outcome, ways, term.pay, term.label)
            for term, ways in zip(wager.terms, wager.ways, strict=True)
            if ways or not wager.has_banker
        ]
        super().__init__(lines, **words)

    def repriced(self, pays: Mapping[str, Any]) -> "DealtSheet":
        """The same bet with other pays for some outcomes, and the best play for those."""
        labels = {term.outcome: term.label for term in self._wager.terms}
        changes = read_pays(pays, labels, "an outcome of this bet")
        terms = [
            each._replace(pay=changes.get(each.outcome, each.pay)) for each in self._wager.terms
        ]
        wager = replace(self._wager, terms=terms)
        return DealtSheet(self.game, wager, name=self.name, stake=self.stake, note=self.note)

    def worth(self, cards: Cards) -> dict[str, Fraction]:
        """The mean gain from each choice that a hand is offered."""
        wager, place = self._with_choices(), self._place(cards)
        outlooks = wager.meetings.outlooks
        outlook = outlooks.of_hand[place]
        group, facing = outlooks.groups[outlook], outlooks.facing[[outlook]]
        (chips,) = wager.worths(group, facing).tolist()
        choices = wager.offers[wager.meetings.groups[group].kind]
        means = [wager.chip * Fraction(won, int(facing.sum())) for won in chips]
        return dict(zip(choices, means, strict=True))

    def choice(self, cards: Cards) -> str:
        """The best choice for a hand: the first offered, if several are as good."""
        worth = self.worth(cards)
        return max(worth, key=worth.__getitem__)

    @cached_property
    def strategy(self) -> pd.DataFrame:
        """Each stretch of strengths that has one best choice, weakest first.

        Where hands of one strength differ, by the cards that they keep from the banker, the stretch
        lists their choices, and `choice(cards)` decides.
        """
        wager = self._with_choices()
        strengths, plays = self.game.strengths(), list(wager.plays)
        codes = self.game.table.strengths.astype(np.int64) * len(plays) + wager.play_of_hand
        chosen: list[list[str]] = [[] for _ in self.game.ranks]
        for code in np.unique(codes).tolist():
            strength, play = divmod(code, len(plays))
            chosen[strength].append(plays[play][1] or "no choice")
        rows = []
        for choices, stretch in groupby(range(len(chosen)), chosen.__getitem__):
            hands = strengths.iloc[list(stretch)]
            count = int(hands["count"].sum())
            ends = hands["hand"].iloc[0], hands["hand"].iloc[-1]
            rows.append((" or ".join(choices), *ends, count, Fraction(count, self.game.hands)))
        return pd.DataFrame(rows, columns=["choice", "weakest", "strongest", "hands", "chance"])

    @property
    def summary(self) -> list[str]:
        if not self._wager.has_choices:
            return super().summary
        if len(self.strategy) > MOST_STRETCHES:
            told = f"it changes {len(self.strategy) - 1:,} times with strength; see `strategy`"
        else:
            told = "; ".join(
                f"{choice} {f'with {low}' if low == high else f'from {low} to {high}'}"
                for choice, low, high, *_ in self.strategy.itertuples(index=False)
            )
        return [*super().summary, f"Best strategy: {told}."]

    def _with_choices(self) -> Wager:
        if not self._wager.has_choices:
            raise ValueError("this bet has no choices; for those, settle returns {choice: gain}")
        return self._wager

    def _place(self, cards: Cards) -> int:
        held = self.game.read(cards)
        self.game.strength(held)  # refuses a hand of the wrong size
        return self.game.table.place(held)

    def simulate(self, deals: int = 1_000_000, seed: int = 1) -> Estimate:
        """The edge by dealing, as a check on the count."""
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
            raise ValueError("this game is too large for an exact covariance; see banker_risk()")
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
        hands = [table.hand(table.hands[place]) for place in deal.places]
        found = int(deal.loss) * chip
        loss = found if deal.loss == deal.ceiling else AtMost(int(deal.ceiling) * chip)
        return WorstCase(
            loss, found, hands[0] if self._wager.has_banker else None, hands[-players:]
        )

    def banker_risk(
        self,
        players: int | Iterable[int] | None = None,
        rounds: int = 100,
        risk: Any = 0.01,
        *,
        nights: int = 10_000,
        seed: int = 1,
    ) -> pd.DataFrame:
        """The bank's prospects against so many players, who each stake 1.

        `mean`, `sd`, `worst_seen` and `worst_case` are for one round. `ahead` and `bankroll` are
        Estimates for a night of `rounds`; so is `sd`, if the game is too large to count it.
        """
        default = range(1, min(self.most_players, 5) + 1)
        sizes = wholes("players", default if players is None else players, 1, self.most_players)
        rounds, risk = whole("rounds", rounds, 1, MOST_ROUNDS), read_risk(risk)
        nights, seed = checked("nights", nights, seed)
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
        return risk_frame(rows, sizes, rounds, risk)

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


def side_bet(game: Game, pays: Mapping[Any, Any], kinds: Kinds, **words: str) -> DealtSheet:
    paid = PayTable(pays, kinds.labels)
    dealt = np.unique(kinds.of_strength).tolist()

    def term(outcome: str, label: str, pay: Fraction, names: Iterable[Any]) -> Term:
        numbers = [number for number in map(kinds.names.index, names) if number in dealt]
        return Term(outcome, label, pay, [Case(NO_CHOICE, each, each, 0) for each in numbers])

    winning = [each for each in reversed(kinds.names) if each in paid]
    terms = [term(str(each), kinds.labels[each], paid[each], [each]) for each in winning]
    if losing := [each for each in kinds.names if each not in paid]:
        terms.append(term(OTHER_HANDS, OTHER_HANDS, Fraction(-1), losing))
    offers = {number: [NO_CHOICE] for number in dealt}
    wager = Wager(meetings.Meetings(game.table, kinds.of_strength), terms, False, offers)
    return DealtSheet(game, wager, **words)


def banked(game: Game, settle: Settle, kinds: Kinds, **words: str) -> DealtSheet:
    if not callable(settle):
        raise ValueError(f"give a function settle(mine, theirs, result), not {settle!r:.60}")
    met = meetings.between(game.table, tuple(kinds.of_strength.tolist()))
    gains = settling.ask(settle, kinds, met.ways)
    offers: dict[int, list[str]] = {}
    for mine, choice in dict.fromkeys((case.mine, case.choice) for case in gains):
        offers.setdefault(mine, []).append(choice)
    wager = Wager(met, settling.terms(gains, kinds), True, offers)
    return DealtSheet(game, wager, **words)
