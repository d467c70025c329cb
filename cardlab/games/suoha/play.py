"""One hand of Suoha, from the ante to the showdown."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from random import Random
from typing import Any, NamedTuple, TypeAlias

from cardlab._input.labels import choice, must_be
from cardlab._input.names import names
from cardlab._input.numbers import fresh_seed, whole
from cardlab.cards import Card, Cards, Hand
from cardlab.games.showdown import Showdown
from cardlab.games.suoha.hands import game as default_game
from cardlab.showdown import Rank

MOST_CHIPS = 10**15  # so that a duel's floats hold every gain exactly
SHOW_HAND_FROM = 4  # the cards that a player needs before they may show hand
ACTIONS = names(
    {name: name for name in ("check", "call", "fold", "bet", "raise", "show hand")}, "an action"
)
Action: TypeAlias = str | tuple[str, int]
Player: TypeAlias = Callable[["View"], Action]


@dataclass(frozen=True)
class Stakes:
    """A table's limits, in chips.

    Everyone pays the `ante`. `maximum` is the most that one player may put into a hand, the ante
    included, and `minimum` is the stack that a player needs to sit down.
    """

    ante: int = 1
    maximum: int = 20
    minimum: int = 5

    def __post_init__(self) -> None:
        object.__setattr__(self, "ante", whole("ante", self.ante, 1, MOST_CHIPS))
        for name in ("maximum", "minimum"):
            object.__setattr__(self, name, whole(name, getattr(self, name), self.ante, MOST_CHIPS))


STAKES = Stakes()


class Move(NamedTuple):
    """One turn: how many `cards` each held, the `player`, their `action`, and the `chips` paid."""

    cards: int
    player: str
    action: str
    chips: int


@dataclass(frozen=True)
class View:
    """All that a player knows when it is their turn.

    `cards` are their own, the face-down one first. `showing` has the face-up cards of each opponent
    still in, and `folded` those of the rest. `stacks` and `pot` are the chips now. A call costs
    `to_call`, and a bet or raise may add up to `most_raise`. `actions` are the legal ones, and
    `history` has every `Move` so far.
    """

    cards: Hand
    showing: Mapping[str, Hand]
    folded: Hand
    stacks: Mapping[str, int]
    pot: int
    to_call: int
    most_raise: int
    actions: tuple[str, ...]
    history: tuple[Move, ...]


@dataclass(frozen=True)
class Result:
    """How a hand ended.

    `stacks` are the chips once the `winners` have shared the `pot`. `hands` has each player's cards
    in the order dealt, and `history` every `Move`. Those `leaving` now have less than the table's
    minimum. `seed` deals the same cards again.
    """

    stacks: Mapping[str, int]
    pot: int
    winners: tuple[str, ...]
    hands: Mapping[str, Hand]
    history: tuple[Move, ...]
    leaving: tuple[str, ...]
    seed: int


def play(
    players: Mapping[str, Player],
    stacks: Mapping[str, int] | int = 100,
    *,
    stakes: Stakes = STAKES,
    game: Showdown | None = None,
    seed: int | None = None,
    deck: Cards = "",
) -> Result:
    """Play one hand, and return its `Result`.

    `players` maps each name, in the order of the seats, to a function from a `View` to "check",
    "call", "fold", "show hand", ("bet", chips) or ("raise", chips over the call). An illegal action
    raises ValueError. `stacks` gives everyone's chips or each name's, and is never changed.
    `stakes` sets the limits and `game` the house rules. Cards go round the table one at a time,
    first those in `deck` and then from a shuffle, which is fresh unless `seed` is given.

    >>> players = {"East": lambda view: "fold", "South": lambda view: ("bet", 2)}
    >>> play(players, deck="8s 9s Ks As").stacks
    {'East': 99, 'South': 101}
    """
    game = seated(players, stakes, game)
    seed = fresh_seed(seed)
    stock = _shuffled(game, game.read(deck), seed)
    given = stacks if isinstance(stacks, Mapping) else dict.fromkeys(players, stacks)
    table = _HandInPlay(
        start={
            name: whole(f"{name}'s stack", given.get(name), stakes.minimum, MOST_CHIPS)
            for name in players
        },
        maximum=stakes.maximum,
        hands={name: Hand([next(stock)]) for name in players},
        paid=dict.fromkeys(players, stakes.ante),
        live=list(players),
    )
    for _ in range(game.hand_size - 1):
        for name in table.live:
            table.hands[name] = Hand([*table.hands[name], next(stock)])
        opener = max(table.live, key=lambda name: _showing(game, table.face_up(name)))
        table.bet_round(players, opener)
        if len(table.live) == 1:
            break

    winners = table.winners(game)
    after = table.pay(winners)
    return Result(
        stacks=after,
        pot=table.pot,
        winners=winners,
        hands=table.hands,
        history=tuple(table.history),
        leaving=tuple(name for name in players if after[name] < stakes.minimum),
        seed=seed,
    )


def seated(players: Mapping[str, Player], stakes: Stakes, game: Showdown | None) -> Showdown:
    """Check the arguments that `play` and `duel` share, and return the game to be played."""
    game = default_game() if game is None else game
    if not isinstance(game, Showdown) or game.hand_size != 5:
        raise ValueError(f"game must be a game of five cards, such as suoha.game(), not {game!r}")
    must_be("stakes", stakes, Stakes, "such as suoha.Stakes(maximum=50)")
    must_be("players", players, Mapping, "a dict from each name to a function")
    whole("the number of players", len(players), 2, game.most_players)
    for name, player in players.items():
        must_be(name, player, Callable, "a function from a view to an action")
    return game


def _shuffled(game: Showdown, top: Hand, seed: int) -> Iterator[Card]:
    """The cards of `top`, then the rest of the game's deck in a random order."""
    rest = Random(seed).sample(game.deck, len(game.deck))
    for card in top:
        rest.remove(card)
    return chain(top, rest)


def _showing(game: Showdown, face_up: Hand) -> Rank:
    """The best rank that some face-up cards make, which decides who opens the betting."""
    try:
        return max(map(game.ranking.rank, game.ranking.made(face_up, game.deck)))
    except Exception as error:
        cause = f"this game cannot rank the face-up cards {face_up} to say who opens"
        raise ValueError(f"{cause}: {error}") from error


@dataclass
class _HandInPlay:
    """The cards and chips of a hand in play."""

    start: Mapping[str, int]  # the stacks before the ante
    maximum: int
    hands: dict[str, Hand]
    paid: dict[str, int]
    live: list[str]  # those who have not folded, in the order of their seats
    history: list[Move] = field(default_factory=list)

    @property
    def pot(self) -> int:
        return sum(self.paid.values())

    @property
    def stacks(self) -> dict[str, int]:
        return {name: self.start[name] - paid for name, paid in self.paid.items()}

    @property
    def most_raise(self) -> int:
        """The shortest stack still in caps the betting, so there are no side pots."""
        shortest = min(self.start[name] for name in self.live)
        return min(self.maximum, shortest) - max(self.paid.values())

    def face_up(self, name: str) -> Hand:
        return Hand(self.hands[name][1:])

    def bet_round(self, players: Mapping[str, Player], opener: str) -> None:
        """Go round the table until everyone still in has paid the same."""
        if self.most_raise == 0:
            return
        waiting = [opener, *self._after(opener)]
        while waiting and len(self.live) > 1:
            name = waiting.pop(0)
            view = self._view(name)
            move = _move(name, players[name](view), view)
            self.history.append(move)
            self.paid[name] += move.chips
            if move.action == "fold":
                self.live.remove(name)
            elif move.chips > view.to_call:
                waiting = self._after(name)

    def winners(self, game: Showdown) -> tuple[str, ...]:
        if len(self.live) == 1:
            return tuple(self.live)
        seats = game.winners(*(self.hands[name] for name in self.live))
        return tuple(self.live[seat] for seat in seats)

    def pay(self, winners: tuple[str, ...]) -> dict[str, int]:
        """The stacks once the pot is shared. Odd chips go to the earliest seats."""
        share, odd_chips = divmod(self.pot, len(winners))
        won = {name: share + (place < odd_chips) for place, name in enumerate(winners)}
        return {name: stack + won.get(name, 0) for name, stack in self.stacks.items()}

    def _after(self, name: str) -> list[str]:
        """The others still in, in the order that they act after `name`."""
        seat = self.live.index(name)
        return self.live[seat + 1 :] + self.live[:seat]

    def _view(self, name: str) -> View:
        to_call = max(self.paid.values()) - self.paid[name]
        most_raise = self.most_raise
        is_legal = {
            "call" if to_call else "check": True,
            "fold": True,
            "raise" if to_call else "bet": most_raise > 0,
            "show hand": most_raise > 0 and len(self.hands[name]) >= SHOW_HAND_FROM,
        }
        folded = [other for other in self.hands if other not in self.live]
        return View(
            cards=self.hands[name],
            showing={other: self.face_up(other) for other in self._after(name)},
            folded=Hand(card for other in folded for card in self.face_up(other)),
            stacks=self.stacks,
            pot=self.pot,
            to_call=to_call,
            most_raise=most_raise,
            actions=tuple(ACTIONS[action] for action in is_legal if is_legal[action]),
            history=tuple(self.history),
        )


def _move(name: str, answer: Any, view: View) -> Move:
    """What a player's answer costs them, if it is legal."""
    has_chips = isinstance(answer, tuple | list) and len(answer) == 2
    word, asked = answer if has_chips else (answer, None)
    action = choice(f"{name}'s action", word, dict.fromkeys(view.actions))
    raised = view.most_raise if action == "show hand" else 0
    if action in ("bet", "raise"):
        raised = whole(f"the chips in {name}'s ({action!r}, chips)", asked, 1, view.most_raise)
    elif asked is not None:
        raise ValueError(f"{name}'s {action!r} takes no number of chips, but was given {asked!r}")
    return Move(
        len(view.cards), name, ACTIONS[action], 0 if action == "fold" else view.to_call + raised
    )
