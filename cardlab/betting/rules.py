"""The rules of blind-and-seen betting for two, as spots that branch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Self, TypeVar

from cardlab._input.numbers import exactly, flag, whole

ACTIONS = {"look": "看牌", "fold": "弃牌", "call": "跟注", "raise": "加注", "compare": "比牌"}
SEATS, CHINESE_SEATS = ("first", "second"), ("先手", "后手")
Item = TypeVar("Item")
MOST_ROUNDS, MOST_TIMES = 30, 1024
_REFUSALS = {  # in English and Chinese
    "unknown": (f"the actions are {', '.join(ACTIONS)}", f"动作只有{'、'.join(ACTIONS.values())}"),
    "over": ("the betting is over", "这一局已经结束"),
    "seen": ("the {} seat has already seen its cards", "{}已经看过牌"),
    "capped": ("the stake is at its cap of {}", "注额已经封顶（{}）"),
    "early": ("comparing starts in round {}, not round {}", "第 {} 轮起才能比牌，现在是第 {} 轮"),
}


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The betting rules for two players. Each antes 1, the stake starts at 1, and they take turns.

    A blind player's price is the stake, and a seen player's is `seen_pays` times it. A raise
    doubles the stake, up to `cap`. From round `compare_from` a player may pay `compare_pays` times
    the price to show, and loses a tie. After `rounds` turns each the hands are shown, and a tie
    splits the pot. `blind` says which seats start blind.
    """

    rounds: int = 3
    cap: float = 4
    seen_pays: float = 2
    compare_from: int = 2
    compare_pays: float = 1
    blind: tuple[bool, bool] = (True, True)

    def __post_init__(self) -> None:
        clean = {
            "rounds": whole("rounds", self.rounds, 1, MOST_ROUNDS),
            "cap": _amount("cap", self.cap, 1),
            "seen_pays": _amount("seen_pays", self.seen_pays, 1),
            "compare_from": whole("compare_from", self.compare_from, 1, MOST_TIMES),
            "compare_pays": _amount("compare_pays", self.compare_pays, 0),
            "blind": _for_each_seat(self.blind),
        }
        for name, value in clean.items():
            object.__setattr__(self, name, value)

    @property
    def start(self) -> "Spot":
        """The first spot, with the antes paid."""
        return Spot(self, self.blind)


@dataclass(frozen=True)
class Spot:
    """A moment in the betting: all that both players know. Seats are 0 and 1.

    `history` is the actions so far. `blinds` says whether each seat is still blind, and `paid` what
    it has put in the pot, in antes. Get a spot from `rules.start`, `after` or `spot_after`.

    >>> spot = Rules().start.after("call").after("look")
    >>> spot.seat, spot.blind, spot.pot, spot.prices
    (1, False, 3, {'fold': 0, 'call': 2, 'raise': 4})
    """

    rules: Rules
    blinds: tuple[bool, bool]
    history: tuple[str, ...] = ()
    turns: int = 0  # taken so far, by both seats
    stake: float = 1
    paid: tuple[float, float] = (1, 1)  # the antes

    def __repr__(self) -> str:
        return f"after {' '.join(self.history)!r}" if self.history else "at the start"

    @property
    def seat(self) -> int:
        """Whose turn it is: 0 for the first seat, 1 for the second."""
        return self.turns % 2

    @property
    def round(self) -> int:
        """The round of the turn to come, from 1."""
        return self.turns // 2 + 1

    @property
    def blind(self) -> bool:
        """Whether the player to act has yet to look."""
        return self.blinds[self.seat]

    @property
    def facing_blind(self) -> bool:
        """Whether the other player has yet to look."""
        return self.blinds[1 - self.seat]

    @property
    def pot(self) -> float:
        """All that both have paid, in antes."""
        return sum(self.paid)

    @property
    def over(self) -> bool:
        """Whether a fold, a comparison or the last round has ended the betting."""
        return self.history[-1:] in [("fold",), ("compare",)] or self.round > self.rules.rounds

    @property
    def before(self) -> list["Spot"]:
        """The spot at which each action of the history was taken."""
        return list(accumulate(self.history, Spot.after, initial=self.rules.start))[:-1]

    def refusal(self, action: str, blindly: bool = False, chinese: bool = False) -> str:
        """Why an `action` is not allowed here, in English or `chinese`; "" if it is allowed.

        `blindly` says that the word for it was one that only a blind player may use, such as 闷.
        """
        if action not in ACTIONS:
            return _REFUSALS["unknown"][chinese]
        if self.over:
            return _REFUSALS["over"][chinese]
        if (action == "look" or blindly) and not self.blind:
            return _REFUSALS["seen"][chinese].format((SEATS, CHINESE_SEATS)[chinese][self.seat])
        if action == "raise" and self.stake == self.rules.cap:
            return _REFUSALS["capped"][chinese].format(self.rules.cap)
        if action == "compare" and self.round < self.rules.compare_from:
            return _REFUSALS["early"][chinese].format(self.rules.compare_from, self.round)
        return ""

    @property
    def actions(self) -> tuple[str, ...]:
        """The actions that are allowed, in the order of `ACTIONS`; none once it is over."""
        return tuple(action for action in ACTIONS if not self.refusal(action))

    @property
    def prices(self) -> dict[str, float]:
        """What each action that is allowed would cost, in antes."""
        return {action: self._price(action) for action in self.actions}

    def after(self, action: str) -> Self:
        """The spot that one of `actions` leads to. Any other `action` raises ValueError."""
        if cause := self.refusal(action):
            raise ValueError(f"cannot {action} {self}: {cause}")
        history = (*self.history, action)
        if action == "look":
            return replace(self, history=history, blinds=self._with(self.blinds, False))
        paid = self._with(self.paid, self.paid[self.seat] + self._price(action))
        stake = self._stake_after(action)
        return replace(self, history=history, turns=self.turns + 1, stake=stake, paid=paid)

    def share(self, seat: int, outcome: int) -> float:
        """A seat's part of the pot at the end, if its hand wins (1), ties (0) or loses (-1)."""
        if not self.over:
            raise ValueError(f"the betting is not over {self}")
        acted_last = seat != self.seat
        if self.history[-1] == "fold" or (self.history[-1] == "compare" and outcome == 0):
            return 0 if acted_last else 1
        return (outcome + 1) / 2

    def gain(self, seat: int, outcome: int) -> float:
        """What a `seat` wins at the end, less all that it paid. `outcome` is as for `share`."""
        return self.share(seat, outcome) * self.pot - self.paid[seat]

    def onward(self) -> Iterator[Self]:
        """This spot and all that can follow it, each before its own followers."""
        waiting = [self]
        while waiting:
            yield (spot := waiting.pop())
            waiting += map(spot.after, reversed(spot.actions))

    def _stake_after(self, action: str) -> float:
        return min(2 * self.stake, self.rules.cap) if action == "raise" else self.stake

    def _price(self, action: str) -> float:
        if action in ("look", "fold"):
            return 0
        price = self._stake_after(action) * (1 if self.blind else self.rules.seen_pays)
        return price * self.rules.compare_pays if action == "compare" else price

    def _with(self, pair: tuple[Item, Item], mine: Item) -> tuple[Item, Item]:
        """A value for each seat, with a new one for the seat to act."""
        return (mine, pair[1]) if self.seat == 0 else (pair[0], mine)


def _amount(name: str, value: object, least: int) -> float:
    amount = exactly(name, value, least, MOST_TIMES)
    return int(amount) if amount.denominator == 1 else float(amount)


def _for_each_seat(blind: object) -> tuple[bool, bool]:
    if isinstance(blind, str) or not isinstance(blind, Sequence) or len(blind) != len(SEATS):
        raise ValueError(
            f"blind needs True or False for each seat, as (True, False), not {blind!r}"
        )
    return flag("blind", blind[0]), flag("blind", blind[1])
