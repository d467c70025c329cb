"""A small table to play at, where every chip is accounted for."""

import math
import time
from collections import deque
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cardlab._engine.draws import mix, seeded
from cardlab._engine.figures import readable
from cardlab._input.labels import choice, tidy
from cardlab._input.numbers import exactly, fresh_seed
from cardlab.cards import Card, Hand, deck, read_cards_or_ranks
from cardlab.games.baccarat import odds
from cardlab.games.baccarat.rounds import PLACE, Round, finished
from cardlab.games.baccarat.settings import MOST_CHIPS, bet_named
from cardlab.games.baccarat.shoes import FEWEST_CARDS, burnt, play_shoe, procedure
from cardlab.games.baccarat.unseen import Typed

LEAST_BET = 0.01


class Place(NamedTuple):
    """Whose chips, and on which bet."""

    player: str
    area: str


class Played(NamedTuple):
    """One round of a table's history."""

    round: Round
    hands: tuple[Hand, ...]  # Player's cards and Banker's, or nothing if a suit was not given
    gains: dict[Place, Fraction]


class Table:
    """A table at which named `players`, a dict from name to chips, bet against the house's `pool`.

    `rules` are Rules, a preset's name or a path. `cut`, `burn` and `extra_round` are as for
    `baccarat.simulate`. The shoes are fresh unless a `seed` is given, and the table's `seed` deals
    them again. `clock` gives the time in seconds, for rules that limit the betting.

    Betting starts open. `balances`, `stakes` and `pool` always add up to the chips that came to the
    table, and `history` has every round.
    """

    def __init__(
        self,
        rules: odds.Source,
        players: Mapping[str, Any],
        pool: Any = 100_000,
        cut: int | None = 14,
        seed: int | None = None,
        clock: Callable[[], float] = time.monotonic,
        *,
        burn: bool = False,
        extra_round: bool = False,
    ) -> None:
        if not isinstance(players, Mapping) or len(players) > len({tidy(str(n)) for n in players}):
            raise ValueError(f"players must map different names to chips, not {players!r}")
        self.rules = odds.rules(rules)
        self.seed = fresh_seed(seed)
        self.pool = exactly("pool", pool, 0, MOST_CHIPS)
        self.balances = {
            name: exactly(f"{name}'s chips", players[name], 0, MOST_CHIPS) for name in players
        }
        self.stakes: dict[Place, Fraction] = {}
        self.history: list[Played] = []
        self._clock = clock
        self._procedure = procedure(self.rules.decks, cut, burn, extra_round)
        self._state = seeded(self.seed)
        self._shoe = list(deck() * self.rules.decks)
        self._to_come: deque[list[Card]] = deque()  # the cards of each round left in the shoe
        self.open()

    def __repr__(self) -> str:
        chips = [f"{name} {readable(balance)}" for name, balance in self.balances.items()]
        purses = ", ".join([*chips, f"pool {readable(self.pool)}"])
        return f"Baccarat table at round {len(self.history) + 1:,}, seed {self.seed}: {purses}"

    @property
    def last(self) -> Round | None:
        """The latest Round, or None before the first deal."""
        return self.history[-1].round if self.history else None

    @property
    def hands(self) -> tuple[Hand, ...]:
        """Player's and Banker's cards in the latest round, if all had suits."""
        return self.history[-1].hands if self.history else ()

    @property
    def settled(self) -> dict[Place, Fraction]:
        """The gain on each stake of the latest round, by (player, area)."""
        return dict(self.history[-1].gains) if self.history else {}

    @property
    def is_open(self) -> bool:
        """Whether bets are being taken."""
        return self._clock() < self._closes

    def open(self) -> None:
        """Take bets until the deal, or for the rules' `time` in seconds if they set one."""
        self._closes = self._clock() + (self.rules.settings.time or math.inf)

    def bet(self, player: str, area: str, chips: Any) -> None:
        """Move `chips` from a `player`'s balance to an `area`, a bet such as "banker" or "庄".

        A refused bet raises ValueError, and changes nothing.
        """
        place = self._place(player, area)
        stake = exactly("chips", chips, LEAST_BET, MOST_CHIPS)
        balance = self.balances[place.player]
        if stake > balance:
            raise ValueError(f"{place.player} has {float(balance):,.12g} chips, not {chips}")
        stakes = self.stakes | {place: self.stakes.get(place, 0) + stake}
        if not self._can_pay(stakes):
            raise ValueError(f"the house's pool could not pay {chips} more on {area}; bet less")
        self.stakes = stakes
        self.balances[place.player] -= stake

    def take_back(self, player: str, area: str) -> None:
        """Return all of a `player`'s chips from an `area`, while betting is open."""
        place = self._place(player, area)
        if place not in self.stakes:
            raise ValueError(f"{place.player} has no chips on {self.rules.labels[place.area]}")
        if not self._can_pay({other: n for other, n in self.stakes.items() if other != place}):
            raise ValueError(
                "without that bet the house's pool could not pay the others; take those back first"
            )
        self.balances[place.player] += self.stakes.pop(place)

    def deal(self, cards: "Typed | None" = None) -> Round:
        """Close the betting, deal and settle one round, and return that Round.

        It comes from the shoe, or from `cards` typed in the order dealt.
        """
        dealt: list[Any] = self._next_cards() if cards is None else read_cards_or_ranks(cards)
        end = self.rules.play(dealt)
        gain = self.rules.settle(end)
        gains = {place: stake * gain[place.area] for place, stake in self.stakes.items()}
        for place, won in gains.items():
            self.balances[place.player] += self.stakes.pop(place) + won
            self.pool -= won
        suited = all(isinstance(card, Card) for card in dealt)
        held = self.rules.hands(dealt) if suited else ()
        self.history.append(Played(end, held, gains))
        self._closes = -math.inf
        return end

    def _place(self, player: str, area: str) -> Place:
        if not self.is_open:
            raise ValueError("betting is closed; open it for the next round")
        names = {tidy(str(name)): name for name in self.balances}
        name = names[choice("player", str(player), names)]
        return Place(name, bet_named(area, self.rules.labels))

    def _can_pay(self, stakes: dict[Place, Fraction]) -> bool:
        """Whether the pool covers these stakes on the worst round."""
        gains = self.rules.gains
        owed = sum(gains[place.area].to_numpy() * stake for place, stake in stakes.items())
        return bool(np.max(owed) <= self.pool)

    def _next_cards(self) -> list[Card]:
        if not self._to_come:
            self._shuffle()
        return self._to_come.popleft()

    def _shuffle(self) -> None:
        order = np.arange(len(self._shoe))
        mix(self._state, order, len(order), len(order))
        self._shoe = [self._shoe[place] for place in order]
        ranks = np.array([PLACE[card.rank] for card in self._shoe], np.uint8)
        rounds = np.empty(self._procedure.reach // FEWEST_CARDS, np.int32)
        count = play_shoe(self.rules.drawing, self._procedure, ranks, rounds)
        top = burnt(self._procedure, ranks)
        for end in map(finished, rounds[:count]):
            self._to_come.append(self._shoe[top : top + end.cards])
            top += end.cards
