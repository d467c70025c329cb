"""The rules of blind-and-seen betting, as spots that branch."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, Self

from cardlab._input.labels import must_be
from cardlab._input.numbers import exactly, flag, share, whole
from cardlab.showdown import Game

ACTIONS = {"look": "看牌", "fold": "弃牌", "call": "跟注", "raise": "加注", "compare": "比牌"}
REPLIES = {"accept": "接受", "refuse": "拒绝"}  # to a side show
RESULTS = {"won": "赢", "lost": "输"}  # of a comparison, for the player who asked for it
SEATS, CHINESE_SEATS = ("first", "second"), ("先手", "后手")
MOST_SEATS, MOST_ROUNDS, MOST_TIMES = 9, 100, 1024
_REFUSALS = {  # in English and Chinese
    "unknown": ("that action is unknown", "不认识这个动作"),
    "over": ("the betting is over", "这一局已经结束"),
    "reply": ("seat {seat} must accept or refuse the side show", "{seat} 号位要先接受或拒绝比牌"),
    "result": (
        "it must first say whether seat {seat} won or lost the comparison",
        "要先说明 {seat} 号位比牌是赢还是输",
    ),
    "unasked": ("no comparison is waiting for that", "现在没有比牌在等这一步"),
    "seen": ("seat {seat} has already seen its cards", "{seat} 号位已经看过牌"),
    "must stay blind": (
        "looking starts in round {rules.look_from}, not round {round}",
        "第 {rules.look_from} 轮起才能看牌，现在是第 {round} 轮",
    ),
    "capped": ("the stake is at its cap of {rules.cap}", "注额已经封顶（{rules.cap}）"),
    "early": (
        "comparing starts in round {rules.compare_from}, not round {round}",
        "第 {rules.compare_from} 轮起才能比牌，现在是第 {round} 轮",
    ),
    "no opponent": ("that is not an opponent who is still in", "那个座位不是还在局里的对手"),
    "side show": (
        "a side show is with the seat before, and both must have looked",
        "只能和上家比牌，而且双方都要看过牌",
    ),
    "blind rival": ("a seen player may not compare with a blind one", "看过牌不能找闷牌的人比"),
}


class _Everyone(tuple[bool, ...]):
    """One flag that was given for all the seats, and so fits any number of them."""


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A table's betting rules. Each of 2 to 9 `seats` antes 1, and the stake starts at 1.

    A blind player's price is the stake, and a seen player's is `seen_pays` times it. A raise
    doubles the stake, up to `cap`. From round `compare_from` a player may pay `compare_pays` times
    the price to compare with another, and the loser is out; the asker loses a tie. The hands still
    in are shown after so many `rounds`, or once a turn brings the pot to `pot_limit`. A tie splits
    the pot, after the house has taken its `rake`, such as "5%".

    `blind` says whether all start blind, or which seats do. A player may look from round
    `look_from`, and is made to after `blind_limit` rounds. With `side_show`, while three or more
    are in, a comparison is between seen players, with the seat before, who may refuse.
    `seen_asks_blind` says whether a seen player may compare with a blind one.
    """

    seats: int = 2
    rounds: int = 3
    cap: float = 4
    seen_pays: float = 2
    compare_from: int = 2
    compare_pays: float = 1
    blind: Any = True  # and a tuple, once it has been read
    look_from: int = 1
    blind_limit: int | None = None
    side_show: bool = False
    seen_asks_blind: bool = True
    pot_limit: float | None = None
    rake: Any = 0  # and a float, once it has been read

    def __new__(cls, **rules: Any) -> Self:
        known = [field.name for field in fields(cls)]
        if unknown := [rule for rule in rules if rule not in known]:
            raise ValueError(f"{unknown[0]!r} is not a betting rule; there are {', '.join(known)}")
        return super().__new__(cls)

    def __post_init__(self) -> None:
        seats = whole("seats", self.seats, 2, MOST_SEATS)
        look_from = whole("look_from", self.look_from, 1, MOST_TIMES)
        clean = {
            "seats": seats,
            "rounds": whole("rounds", self.rounds, 1, MOST_ROUNDS),
            "cap": _amount("cap", self.cap, 1),
            "seen_pays": _amount("seen_pays", self.seen_pays, 1),
            "compare_from": whole("compare_from", self.compare_from, 1, MOST_TIMES),
            "compare_pays": _amount("compare_pays", self.compare_pays, 0),
            "blind": _for_each_seat(self.blind, seats),
            "look_from": look_from,
            "side_show": flag("side_show", self.side_show),
            "seen_asks_blind": flag("seen_asks_blind", self.seen_asks_blind),
            "rake": float(share("rake", self.rake, 0, 0.5)),
        }
        if self.blind_limit is not None:  # nobody is made to look before they may
            clean["blind_limit"] = whole("blind_limit", self.blind_limit, look_from - 1, MOST_TIMES)
        if self.pot_limit is not None:  # the antes alone must not reach it
            clean["pot_limit"] = _amount("pot_limit", self.pot_limit, seats + 1, 10**6)
        for name, value in clean.items():
            object.__setattr__(self, name, value)

    @property
    def start(self) -> "Spot":
        """The first spot, with the antes paid."""
        return Spot(self, tuple(self.blind), paid=(1,) * self.seats)._at_turn(0)


@dataclass(frozen=True)
class Spot:
    """A moment in the betting: all that every player knows. Seats are numbered from 0.

    `history` is the actions so far. `blinds` says whether each seat is still blind, and `paid` what
    it has put in the pot, in antes. Get a spot from `rules.start`, `after` or `spot_after`.

    >>> spot = Rules().start.after("call").after("look")
    >>> spot.seat, spot.blind, spot.pot, spot.prices
    (1, False, 3, {'fold': 0, 'call': 2, 'raise': 4})
    >>> spot = Rules(seats=4, compare_from=1).start.after("fold").after("call")
    >>> spot.still_in, spot.actions[-2:], spot.after("compare 4").actions
    ((1, 2, 3), ('compare', 'compare 4'), ('won', 'lost'))
    """

    rules: Rules
    blinds: tuple[bool, ...]
    history: tuple[str, ...] = ()
    turns: int = 0  # that have gone by, counting those that came to a seat that was out
    stake: float = 1
    paid: tuple[float, ...] = (1, 1)
    out: tuple[int, ...] = ()  # the seats that have folded or lost a comparison
    rival: int | None = None  # the seat that was asked to compare, until that is settled

    def __repr__(self) -> str:
        comma = ", " if self.rules.seats > 2 else " "
        return f"after {comma.join(self.history)!r}" if self.history else "at the start"

    def __hash__(self) -> int:
        return hash(self.history)  # which says all the rest, under any one set of rules

    @cached_property
    def seat(self) -> int:
        """Who is to act, or to reply to a side show: 0 for the first seat."""
        return self.rival if self.rival is not None and self._awaited is REPLIES else self._asker

    @property
    def round(self) -> int:
        """The round of the turn to come, from 1."""
        return self.turns // self.rules.seats + 1

    @property
    def blind(self) -> bool:
        """Whether the player to act has yet to look."""
        return self.blinds[self.seat]

    @property
    def still_in(self) -> tuple[int, ...]:
        """The seats that have neither folded nor lost a comparison."""
        return tuple([seat for seat in range(self.rules.seats) if seat not in self.out])

    @property
    def opponents(self) -> int:
        """How many others are still in."""
        return self.rules.seats - len(self.out) - 1

    @property
    def facing_blind(self) -> bool:
        """Whether all the others who are still in have yet to look."""
        return all(self.blinds[seat] for seat in self.still_in if seat != self.seat)

    @property
    def pot(self) -> float:
        """All that has been paid, in antes."""
        return sum(self.paid)

    @property
    def over(self) -> bool:
        """Whether the betting has ended. A comparison between the last two ends it."""
        if self.rival is not None:
            return self.opponents == 1
        is_full = self.rules.pot_limit is not None and self.pot >= self.rules.pot_limit
        return is_full or not self.opponents or self.round > self.rules.rounds

    @property
    def before(self) -> list["Spot"]:
        """The spot at which each action of the history was taken."""
        return list(accumulate(self.history, Spot.after, initial=self.rules.start))[:-1]

    @cached_property
    def actions(self) -> tuple[str, ...]:
        """What may come next: a turn's actions, a side show's replies or a comparison's results.

        A plain "compare" is with the nearest seat before. Any other is named, counting from 1.
        """
        if self.over:
            return ()
        return tuple(self._awaited or [act for act in self._turn() if not self._breach(act)])

    @property
    def prices(self) -> dict[str, float]:
        """What each action that is allowed would cost, in antes."""
        return {action: self._price(action) for action in self.actions}

    def refusal(self, action: str, blindly: bool = False, chinese: bool = False) -> str:
        """Why an `action` is not allowed here, in English or `chinese`; "" if it is allowed.

        `blindly` says that the word for it was one that only a blind player may use, such as 闷.
        """
        if self.plain(action) in self.actions and (self.blind or not blindly):
            return ""
        if self.over:
            cause = "over"
        elif self._awaited:
            cause = "reply" if self._awaited is REPLIES else "result"
        else:
            cause = self._breach(action) or "seen"
        facts = {"seat": self.seat + 1, "round": self.round, "rules": self.rules}
        return _REFUSALS[cause][chinese].format_map(facts)

    def plain(self, action: str) -> str:
        """An `action` as `actions` has it: a comparison with the seat before names no seat."""
        is_nearest = " " in action and self._asked(action) == self._asked("compare")
        return "compare" if is_nearest else action

    def after(self, action: str) -> Self:
        """The spot that one of `actions` leads to. Any other `action` raises ValueError."""
        if (action := self.plain(action)) not in self.actions:
            raise ValueError(f"cannot {action} {self}: {self.refusal(action)}")
        seat, history = self._asker, (*self.history, action)
        if action == "look":
            return replace(self, history=history, blinds=_with(self.blinds, seat, False))
        paid = _with(self.paid, seat, self.paid[seat] + self._price(action))
        if action == "accept" or action.startswith("compare"):
            rival = self.rival if action == "accept" else self._asked(action)
            return replace(self, history=history, paid=paid, rival=rival)
        losers = {"fold": (seat,), "lost": (seat,), "won": (self.rival,)}.get(action, ())
        changes = {"stake": self._stake_after(action), "out": self.out + losers, "rival": None}
        return self._at_turn(self.turns + 1, history=history, paid=paid, **changes)

    def gains(self, best: Collection[int]) -> list[float]:
        """What each seat wins at the end, less all that it paid.

        `best` is the seats that have the best hand of those still in: several, if they tie.
        """
        if not self.over:
            raise ValueError(f"the betting is not over {self}")
        takers = [seat for seat in self.still_in if seat in best] or self.still_in
        if self.rival is not None and len(takers) > 1:
            takers = [self.rival]
        won = self.pot * (1 - self.rules.rake) / len(takers)
        return [won * (seat in takers) - paid for seat, paid in enumerate(self.paid)]

    def gain(self, seat: int, outcome: int) -> float:
        """One `seat`'s gain at the end, if its hand wins (1), ties with all (0) or loses (-1)."""
        others = set(self.still_in) - {seat}
        return self.gains({1: {seat}, 0: self.still_in, -1: others}[outcome])[seat]

    def onward(self) -> Iterator[Self]:
        """This spot and all that can follow it, each before its own followers."""
        waiting = [self]
        while waiting:
            yield (spot := waiting.pop())
            waiting += map(spot.after, reversed(spot.actions))

    @property
    def _asker(self) -> int:
        """Whose turn it is, even while a comparison waits for another."""
        return self.turns % self.rules.seats

    @property
    def _awaited(self) -> dict[str, str]:
        """What must settle a comparison before the next turn."""
        if self.rival is None:
            return {}
        return REPLIES if self._has_side_shows and self.history[-1] != "accept" else RESULTS

    @property
    def _has_side_shows(self) -> bool:
        return self.rules.side_show and self.opponents > 1

    def _turn(self) -> list[str]:
        """Every action that a turn might allow."""
        if self.round < self.rules.compare_from or self.opponents == 1:
            return [*ACTIONS]
        near = self._asker, self._asked("compare")
        return [*ACTIONS, *[f"compare {seat + 1}" for seat in self.still_in if seat not in near]]

    def _asked(self, action: str) -> int:
        """The seat that a comparison is with."""
        if number := action.partition(" ")[2]:
            return int(number) - 1 if number.isdecimal() else -1
        seat = self._asker - 1
        while seat % self.rules.seats in self.out:
            seat -= 1
        return seat % self.rules.seats

    def _breach(self, action: str) -> str:
        """The key in `_REFUSALS` of the rule that an action would break in a turn, or ""."""
        rules = self.rules
        if action in ("fold", "call"):
            return ""
        if action == "raise":
            return "capped" if self.stake == rules.cap else ""
        if action == "look":
            return "seen" if not self.blind else "must stay blind" * (self.round < rules.look_from)
        if action.partition(" ")[0] != "compare":
            return "unasked" if action in REPLIES | RESULTS else "unknown"
        if self.round < rules.compare_from:
            return "early"
        asker, rival = self._asker, self._asked(action)
        if rival == asker or rival in self.out or not 0 <= rival < rules.seats:
            return "no opponent"
        mine, theirs = self.blinds[asker], self.blinds[rival]
        if self._has_side_shows and (mine or theirs or rival != self._asked("compare")):
            return "side show"
        return "blind rival" if theirs and not mine and not rules.seen_asks_blind else ""

    def _at_turn(self, turns: int, **changes: Any) -> Self:
        """With some `changes`, at the first turn from that one on of a seat that is still in."""
        rules, blinds = self.rules, self.blinds
        while turns % rules.seats in changes.get("out", ()):
            turns += 1
        if rules.blind_limit is not None and turns // rules.seats >= rules.blind_limit:
            blinds = _with(blinds, turns % rules.seats, False)
        return replace(self, turns=turns, blinds=blinds, **changes)

    def _stake_after(self, action: str) -> float:
        return min(2 * self.stake, self.rules.cap) if action == "raise" else self.stake

    def _price(self, action: str) -> float:
        if action in ("look", "fold") or self.rival is not None:
            return 0
        price = self._stake_after(action) * (1 if self.blind else self.rules.seen_pays)
        return price * self.rules.compare_pays if action.startswith("compare") else price


def check(game: Game, rules: Rules) -> None:
    """Refuse what is not a `game` and `rules` that can be played together."""
    must_be("game", game, Game, "a Showdown, such as zhajinhua.game()")
    must_be("rules", rules, Rules, "betting.Rules, such as Rules(seats=6)")
    whole("seats, for this game's deck,", rules.seats, 2, game.most_players)


def _with(values: tuple[Any, ...], seat: int, value: Any) -> tuple[Any, ...]:
    return (*values[:seat], value, *values[seat + 1 :])


def _amount(name: str, value: object, least: int, most: int = MOST_TIMES) -> float:
    amount = exactly(name, value, least, most)
    return int(amount) if amount.denominator == 1 else float(amount)


def _for_each_seat(blind: Any, seats: int) -> tuple[bool, ...]:
    if isinstance(blind, _Everyone):
        blind = blind[0]
    if isinstance(blind, str) or not isinstance(blind, Sequence):
        return _Everyone([flag("blind", blind)] * seats)
    if len(blind) != seats:
        raise ValueError(
            f"blind needs True or False for all, or for each of {seats} seats, not {blind!r}"
        )
    return tuple(flag("blind", each) for each in blind)
