"""What each bet pays on a finished round."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cardlab._input.pays import read_pay
from cardlab.games.baccarat.rounds import Round, Side
from cardlab.games.baccarat.settings import MOST_CHIPS, Settings
from cardlab.stakes.amounts import in_full


class Payout(NamedTuple):
    """One line of a bet's pay table, and what one chip gains on it."""

    name: str
    gain: Fraction


LOSE = Payout("lose", Fraction(-1))
PUSH = Payout("push", Fraction(0))
WINS: dict[str, Callable[[Round], bool]] = {
    "banker": lambda end: end.winner == "banker",
    "player": lambda end: end.winner == "player",
    "tie": lambda end: end.winner == "tie",
    "bpair": lambda end: end.banker.pair,
    "ppair": lambda end: end.player.pair,
    "tiepair": lambda end: end.winner == "tie" and end.player.pair and end.banker.pair,
    "lucky6": lambda end: end.winner == "banker" and end.banker.total == 6,
    "dragon7": lambda end: end.banker.cards == 3 and end.banker.total == 7 > end.player.total,
    "panda8": lambda end: end.player.cards == 3 and end.player.total == 8 > end.banker.total,
}
IS_KING: dict[str, Callable[[Side, Side], bool]] = {  # by `king_reading`
    "total": lambda side, other: side.total >= 8,
    "natural": lambda side, other: side.natural,
    "win": lambda side, other: side.total >= 8 and side.total > other.total,
}


def payout(settings: Settings, bet: str, end: Round) -> Payout:
    """What `bet`, one that a rule file can name, pays on the round `end` under `settings`."""
    if bet in ("banker", "player") and end.winner == "tie" and settings.ties_push:
        return PUSH
    kings = {"bankerking": (end.banker, end.player), "playerking": (end.player, end.banker)}
    if not (IS_KING[settings.king_reading](*kings[bet]) if bet in kings else WINS[bet](end)):
        return LOSE
    odds = settings.odds[bet]
    if isinstance(odds, tuple):  # Lucky 6, priced by the number of Banker's cards
        size, price = ("two", odds[0]) if end.banker.cards == 2 else ("three", odds[1])
        return Payout(f"win on {size} cards", price - 1)
    if (bet, settings.banker_pays) == ("banker", "push_on_7") and WINS["dragon7"](end):
        return PUSH
    if (bet, settings.banker_pays) == ("banker", "half_on_6") and WINS["lucky6"](end):
        return Payout("win with 6", (odds - 1) / 2)
    return Payout("win", odds - 1)


def side_payout(pays: Fraction | None, answer: Any) -> Payout:
    """What a reader's bet pays, from the `answer` that its function gave.

    With `pays`, the answer is True or False. Without, it is the gain on one chip.
    """
    is_verdict = isinstance(answer, bool | np.bool_)
    if pays is not None and is_verdict:
        return Payout("win", pays) if answer else LOSE
    if pays is not None or is_verdict:
        raise ValueError(f"it gave {answer!r}; give True or False with pays=, or a gain")
    gain = read_pay("its gain", answer, -1, MOST_CHIPS)
    if gain in (PUSH.gain, LOSE.gain):
        return PUSH if gain == 0 else LOSE
    return Payout(f"{'win' if gain > 0 else 'lose'} {in_full(abs(gain))}", gain)
