"""One hand of Suoha, from the ante to the showdown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple, TypeAlias

from cardlab._input.labels import choice
from cardlab._input.numbers import fresh_seed, whole
from cardlab.cards import Card, Cards, Hand, read
from cardlab.games.showdown import Showdown
from cardlab.games.suoha.hands import game as default_game
from cardlab.showdown import Rank

MOST_CHIPS = 10**15
SHOW_HAND_FROM = 4  # the cards that a player needs before they may show hand
Action: TypeAlias = str | tuple[str, int]
Player: TypeAlias = Callable[["View"], Action]


@dataclass(frozen=True)
class Stakes:
    """The ante, the most that a player may put into one hand, and the stack needed to stay."""

    ante: int = 1
    maximum: int = 20
    minimum: int = 5

    def __post_init__(self) -> None:
        object.__setattr__(self, "ante", whole("ante", self.ante, 1, MOST_CHIPS))
        for name in ("maximum", "minimum"):
            object.__setattr__(self, name, whole(name, getattr(self, name), self.ante, MOST_CHIPS))


STAKES = Stakes()


class Move(NamedTuple):
    """One player's turn."""

    cards: int  # how many each player held
    player: str
    action: str
    chips: int  # paid into the pot


@dataclass(frozen=True)
class View:
    """All that a player knows when it is their turn."""

    cards: Hand  # their own, the face-down card first
    showing: Mapping[str, Hand]  # the face-up cards of each opponent still in
    folded: Hand  # the face-up cards of those who have folded
    stacks: Mapping[str, int]
    pot: int
    to_call: int
    most_raise: int
    actions: tuple[str, ...]  # those that are legal now
    history: tuple[Move, ...]


@dataclass(frozen=True)
class Result:
    """How a hand ended."""

    stacks: Mapping[str, int]
    pot: int
    winners: tuple[str, ...]
    hands: Mapping[str, Hand]
    history: tuple[Move, ...]
    leaving: tuple[str, ...]  # those left with less than the table's minimum
    seed: int  # deals the same cards again


def play(
    players: Mapping[str, Player],
    stacks: Mapping[str, int] | int = 100,
    *,
    stakes: Stakes = STAKES,
    game: Showdown | None = None,
    seed: int | None = None,
    deck: Cards = "",
) -> Result:
    """Play one hand. Cards go round in the players' order, from `deck` and then at random.

    Each call shuffles afresh unless `seed` is given. A player returns "check", "call", "fold",
    "show hand", ("bet", chips) or ("raise", chips over the call). An illegal action raises
    ValueError, and the caller's stacks are never changed.

    >>> players = {"East": lambda view: "fold", "South": lambda view: ("bet", 2)}
    >>> play(players, deck="8s 9s Ks As").stacks
    {'East': 99, 'South': 101}
    """
    game = seated(players, stakes, game)
    seed = fresh_seed(seed)
    stock = iter(_shuffled(game, read(deck), seed))
    table = _HandInPlay(
        start=_starting_stacks(players, stacks, stakes),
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

    winners = _winners(game, table)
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
    """The game to be played, once it is clear that these players can sit down to it."""
    game = default_game() if game is None else game
    if not isinstance(game, Showdown):
        raise ValueError(f"game must be a game such as suoha.game(lowest=7), not {game!r}")
    if not isinstance(stakes, Stakes):
        raise ValueError(f"stakes must be such as suoha.Stakes(maximum=50), not {stakes!r}")
    if not isinstance(players, Mapping):
        raise ValueError(f"players must map each name to a function, not {players!r}")
    whole("the number of players", len(players), 2, game.most_players)
    for name, player in players.items():
        if not callable(player):
            raise ValueError(f"{name} must be a function from a view to an action, not {player!r}")
    return game


def _starting_stacks(
    players: Mapping[str, Player], stacks: Mapping[str, int] | int, stakes: Stakes
) -> dict[str, int]:
    given = stacks if isinstance(stacks, Mapping) else dict.fromkeys(players, stacks)
    return {
        name: whole(f"{name}'s stack", given.get(name), stakes.minimum, MOST_CHIPS)
        for name in players
    }


def _shuffled(game: Showdown, top: Hand, seed: int) -> list[Card]:
    """The game's deck in a random order, but for the cards that must come first."""
    rest = Random(seed).sample(game.deck, len(game.deck))
    for card in top:
        if card not in game.deck:
            raise ValueError(f"{card} is not in this game's deck")
        if card not in rest:
            asked, held = top.count(card), game.deck.count(card)
            raise ValueError(f"{card} is dealt {asked} times, but this game's deck has {held}")
        rest.remove(card)
    return [*top, *rest]


def _showing(game: Showdown, face_up: Hand) -> Rank:
    """The rank of some face-up cards, which decides who opens the betting."""
    return game.ranking.rank(tuple(sorted(face_up, reverse=True)))


def _winners(game: Showdown, table: "_HandInPlay") -> tuple[str, ...]:
    if len(table.live) == 1:
        return tuple(table.live)
    seats = game.winners(*(table.hands[name] for name in table.live))
    return tuple(table.live[seat] for seat in seats)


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

    def pay(self, winners: tuple[str, ...]) -> dict[str, int]:
        """The stacks once the pot is shared. Odd chips go to the earliest seats."""
        stacks = self.stacks
        share, odd_chips = divmod(self.pot, len(winners))
        for name in winners:
            stacks[name] += share
        for name in winners[:odd_chips]:
            stacks[name] += 1
        return stacks

    def _after(self, name: str) -> list[str]:
        """The others still in, in the order that they act after `name`."""
        seat = self.live.index(name)
        return self.live[seat + 1 :] + self.live[:seat]

    def _view(self, name: str) -> View:
        to_call = max(self.paid.values()) - self.paid[name]
        most_raise = self.most_raise
        actions = ["call" if to_call else "check", "fold"]
        if most_raise:
            actions.append("raise" if to_call else "bet")
        if most_raise and len(self.hands[name]) >= SHOW_HAND_FROM:
            actions.append("show hand")
        folded = [other for other in self.hands if other not in self.live]
        return View(
            cards=self.hands[name],
            showing={other: self.face_up(other) for other in self._after(name)},
            folded=Hand(card for other in folded for card in self.face_up(other)),
            stacks=self.stacks,
            pot=self.pot,
            to_call=to_call,
            most_raise=most_raise,
            actions=tuple(actions),
            history=tuple(self.history),
        )


def _move(name: str, answer: object, view: View) -> Move:
    """What a player's answer costs them, if it is legal."""
    word, asked = answer, None
    if isinstance(answer, tuple | list) and len(answer) == 2:
        word, asked = answer
    action = choice(f"{name}'s action", word, view.actions)
    if action in ("bet", "raise"):
        raised = whole(f"the chips in {name}'s ({action!r}, chips)", asked, 1, view.most_raise)
        chips = view.to_call + raised
    elif asked is not None:
        raise ValueError(f"{name}'s {action!r} takes no number of chips, but was given {asked!r}")
    elif action == "show hand":
        chips = view.to_call + view.most_raise
    elif action == "fold":
        chips = 0
    else:
        chips = view.to_call
    return Move(len(view.cards), name, action, chips)
