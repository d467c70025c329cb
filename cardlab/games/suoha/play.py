"""One hand of Suoha, from the ante to the showdown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import TypeAlias

from cardlab.cards import Cards, Hand, hand
from cardlab.checks import choice, whole, whole_seed
from cardlab.games.suoha.hands import game as default_game
from cardlab.showdown import Showdown

MOST_CHIPS = 10**15
Action: TypeAlias = str | tuple[str, int]
Player: TypeAlias = Callable[["View"], Action]


@dataclass(frozen=True)
class Stakes:
    """The ante, the most that a player may put into one hand, and the stack needed to stay."""

    ante: int = 1
    maximum: int = 20
    minimum: int = 5

    def __post_init__(self) -> None:
        for name in ("ante", "maximum", "minimum"):
            least = 1 if name == "ante" else self.ante
            object.__setattr__(self, name, whole(name, getattr(self, name), least, MOST_CHIPS))


STAKES = Stakes()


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
    history: tuple[tuple[int, str, str, int], ...]  # cards each, player, action, chips paid


@dataclass(frozen=True)
class Result:
    stacks: Mapping[str, int]
    pot: int
    winners: tuple[str, ...]
    hands: Mapping[str, Hand]
    history: tuple[tuple[int, str, str, int], ...]
    leaving: tuple[str, ...]  # those left with less than the table's minimum


def play(
    players: Mapping[str, Player],
    stacks: Mapping[str, int] | int = 100,
    *,
    stakes: Stakes = STAKES,
    game: Showdown | None = None,
    seed: int = 1,
    deck: Cards = "",
) -> Result:
    """Play one hand. Cards go round in the players' order, from `deck` and then at random.

    A player returns "check", "call", "fold", "show hand", ("bet", chips) or ("raise", chips over
    the call). An illegal action raises ValueError, and the caller's stacks are never changed.

    >>> players = {"East": lambda view: "fold", "South": lambda view: ("bet", 2)}
    >>> play(players, deck="8s 9s Ks As").stacks
    {'East': 99, 'South': 101}
    """
    game = game or default_game()
    if not isinstance(players, Mapping):
        raise ValueError(f"players must map each name to a function, not {players!r}")
    whole("the number of players", len(players), 2, game.most_players)
    given = stacks if isinstance(stacks, Mapping) else dict.fromkeys(players, stacks)
    start = {n: whole(f"{n}'s stack", given.get(n), stakes.minimum, MOST_CHIPS) for n in players}
    rest = Random(whole_seed(seed)).sample(game.deck, len(game.deck))
    if strangers := Hand(card for card in hand(deck) if card not in game.deck):
        raise ValueError(f"{strangers} is not in this game's deck")
    stock = iter(dict.fromkeys([*hand(deck), *rest]))

    cards = {name: Hand([next(stock)]) for name in players}
    pot = _Pot(start, stakes.maximum, cards, dict.fromkeys(players, stakes.ante), list(players))
    while len(pot.live) > 1 and len(cards[pot.live[0]]) < game.hand_size:
        cards |= {name: Hand([*cards[name], next(stock)]) for name in pot.live}
        showing = {
            n: game.ranking.rank(tuple(sorted(cards[n][1:], reverse=True))) for n in pot.live
        }
        pot.betting(players, opener=max(showing, key=showing.__getitem__))

    seats = game.winners(*(cards[name] for name in pot.live)) if len(pot.live) > 1 else [0]
    winners, total, end = tuple(pot.live[seat] for seat in seats), pot.total, pot.stacks
    for place, name in enumerate(winners):  # odd chips go to the earliest seats
        end[name] += total // len(winners) + (place < total % len(winners))
    leaving = tuple(name for name in end if end[name] < stakes.minimum)
    return Result(end, total, winners, cards, tuple(pot.history), leaving)


@dataclass
class _Pot:
    """The betting of one hand."""

    start: Mapping[str, int]
    maximum: int
    cards: Mapping[str, Hand]
    paid: dict[str, int]
    live: list[str]
    history: list[tuple[int, str, str, int]] = field(default_factory=list)

    @property
    def total(self) -> int:
        return sum(self.paid.values())

    @property
    def stacks(self) -> dict[str, int]:
        return {name: self.start[name] - paid for name, paid in self.paid.items()}

    @property
    def room(self) -> int:
        """The largest raise. The shortest stack still in caps it, so there are no side pots."""
        return min(self.maximum, *(self.start[n] for n in self.live)) - max(self.paid.values())

    def betting(self, players: Mapping[str, Player], opener: str) -> None:
        waiting = [opener, *self._after(opener)] if self.room else []
        while waiting and len(self.live) > 1:
            name = waiting.pop(0)
            view = self._view(name)
            action, raised = _understood(name, players[name](view), view)
            chips = 0 if action == "fold" else view.to_call + raised
            self.paid[name] += chips
            self.history.append((len(view.cards), name, action, chips))
            if action == "fold":
                self.live.remove(name)
            elif raised:
                waiting = self._after(name)

    def _after(self, name: str) -> list[str]:
        seat = self.live.index(name)
        return self.live[seat + 1 :] + self.live[:seat]

    def _view(self, name: str) -> View:
        to_call = max(self.paid.values()) - self.paid[name]
        actions = ["call" if to_call else "check", "fold"]
        if self.room:
            actions += ["raise" if to_call else "bet"] + ["show hand"] * (
                len(self.cards[name]) >= 4
            )
        showing = {other: Hand(self.cards[other][1:]) for other in self._after(name)}
        folded = Hand(c for n, held in self.cards.items() if n not in self.live for c in held[1:])
        chips = self.stacks, self.total, to_call, self.room
        return View(self.cards[name], showing, folded, *chips, tuple(actions), tuple(self.history))


def _understood(name: str, action: Action, view: View) -> tuple[str, int]:
    """A legal action's name, and by how much it raises."""
    word, chips = action if isinstance(action, tuple) and len(action) == 2 else (action, None)
    word = choice(f"{name}'s action", word, view.actions)
    if word in ("bet", "raise"):
        return word, whole(f"the chips in {name}'s ({word!r}, chips)", chips, 1, view.most_raise)
    if chips is not None:
        raise ValueError(f"{name}'s {word!r} takes no number of chips, but was given {chips!r}")
    return word, view.most_raise if word == "show hand" else 0
