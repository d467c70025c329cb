"""What each bet pays on a finished round."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cardlab._input.pays import read_pay
from cardlab.games.baccarat.rounds import Round
from cardlab.games.baccarat.settings import MOST_CHIPS, Settings


class Payout(NamedTuple):
    """One line of a bet's pay table, and what one chip gains on it."""

    name: str
    gain: Fraction


LOSE = Payout("lose", Fraction(-1))
PUSH = Payout("push", Fraction(0))


def payout(settings: Settings, bet: str, end: Round) -> Payout:
    """What one of the bets that a rule file can name pays."""
    if bet in ("banker", "player") and end.winner == "tie" and settings.ties_push:
        return PUSH
    if not _wins(settings, bet, end):
        return LOSE
    odds = settings.odds[bet]
    if isinstance(odds, tuple):
        on_two, on_three = odds
        if end.banker.cards == 2:
            return Payout("win on two cards", on_two - 1)
        return Payout("win on three cards", on_three - 1)
    if bet == "banker":
        if settings.banker_pays == "push_on_7" and _wins(settings, "dragon7", end):
            return PUSH
        if settings.banker_pays == "half_on_6" and _wins(settings, "lucky6", end):
            return Payout("win with 6", (odds - 1) / 2)
    return Payout("win", odds - 1)


def _wins(settings: Settings, bet: str, end: Round) -> bool:
    player, banker = end
    match bet:
        case "bpair":
            return banker.pair
        case "ppair":
            return player.pair
        case "tiepair":
            return end.winner == "tie" and player.pair and banker.pair
        case "bankerking" | "playerking":
            return _is_king(settings.king_reading, bet.removesuffix("king"), end)
        case "lucky6":
            return end.winner == "banker" and banker.total == 6
        case "dragon7":
            return end.winner == "banker" and banker.total == 7 and banker.cards == 3
        case "panda8":
            return end.winner == "player" and player.total == 8 and player.cards == 3
    return end.winner == bet


def _is_king(reading: str, whose: str, end: Round) -> bool:
    side = end.banker if whose == "banker" else end.player
    if reading == "natural":
        return side.natural
    return side.total >= 8 and (reading == "total" or end.winner == whose)


def side_payout(pays: Fraction | None, answer: Any) -> Payout:
    """What a reader's bet pays, from its answer: True or False if it `pays`, or else a gain."""
    is_verdict = isinstance(answer, bool | np.bool_)
    if pays is not None and is_verdict:
        return Payout("win", pays) if answer else LOSE
    if pays is not None or is_verdict:
        raise ValueError(f"it gave {answer!r}; give True or False with pays=, or a gain")
    gain = read_pay("its gain", answer, -1, MOST_CHIPS)
    if gain in (PUSH.gain, LOSE.gain):
        return PUSH if gain == 0 else LOSE
    return Payout(f"{'win' if gain > 0 else 'lose'} {in_full(abs(gain))}", gain)


def pays_in_words(gains: Iterable[Fraction]) -> str:
    """What a bet's wins pay.

    >>> pays_in_words([Fraction(20), Fraction(-1), Fraction(12)])
    '12 or 20 to 1'
    """
    pays = [f"{float(gain):,.6g}" for gain in sorted(set(gains)) if gain > 0] or ["0"]
    return f"up to {pays[-1]} to 1" if len(pays) > 2 else f"{' or '.join(pays)} to 1"


def in_full(pay: Fraction) -> str:
    """A decimal if that is exact, and otherwise a fraction.

    >>> in_full(Fraction(19, 20)), in_full(Fraction(8)), in_full(Fraction(1, 3))
    ('0.95', '8', '1/3')
    """
    decimal = repr(float(pay)).removesuffix(".0")
    return decimal if Fraction(decimal) == pay else str(pay)
