"""A small table to play at, where every chip is accounted for."""

import time
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from cardlab.cards import Cards, Hand, deck, read
from cardlab.checks import choice, tidy, whole_seed
from cardlab.draws import mix, seeded
from cardlab.games.baccarat.odds import Rules
from cardlab.games.baccarat.rounds import PLACE, Round, finished, play
from cardlab.games.baccarat.settings import amount
from cardlab.games.baccarat.shoes import depth


class Table:
    """Named players with their chips, and the house's pool. Betting starts open.

    `balances`, `stakes` and `pool` always add up to the chips that came to the table.
    """

    def __init__(
        self,
        rules: Rules,
        players: Mapping[str, Any],
        pool: Any = 100_000,
        cut: int | None = 14,
        seed: int = 1,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.rules, self.pool, self._clock = rules, amount("pool", pool, 0), clock
        if not isinstance(players, Mapping) or len(players) > len({tidy(str(n)) for n in players}):
            raise ValueError(f"players must map different names to chips, not {players!r}")
        self._names = {tidy(str(name)): name for name in players}
        self.balances = {name: amount(f"{name}'s chips", players[name], 0) for name in players}
        self.stakes: dict[tuple[str, str], Fraction] = {}
        self.last: Round | None = None
        self.hands: tuple[Hand, ...] = ()  # the last round's cards, Player's first
        self.settled: dict[tuple[str, str], Fraction] = {}  # and what each stake gained
        self._state, self._depth = seeded(whole_seed(seed)), depth(rules, cut)
        self._shoe, self._top = np.array(deck() * rules.settings.decks), self._depth
        self.open()

    def open(self) -> None:
        """Take bets until the deal, or for the rules' `time` in seconds if they set one."""
        self._closes = self._clock() + (self.rules.settings.time or np.inf)

    def bet(self, player: str, area: str, chips: Any) -> None:
        """Move chips from a balance to an area. A refused bet changes nothing."""
        if self._clock() >= self._closes:
            raise ValueError("betting is closed; open it for the next round")
        name = self._names[choice("player", str(player), self._names)]
        place, stake = (name, self.rules.named([area])[0]), amount("chips", chips, 0.01)
        if stake > self.balances[name]:
            raise ValueError(f"{name} has {float(self.balances[name]):,} chips, not {chips}")
        stakes = self.stakes | {place: self.stakes.get(place, 0) + stake}
        owed = sum(self.rules.gains[on].to_numpy() * staked for (_, on), staked in stakes.items())
        if np.max(owed) > self.pool:
            raise ValueError(f"the house's pool could not pay {chips} more on {area}; bet less")
        self.stakes = stakes
        self.balances[name] -= stake

    def deal(self, cards: "Cards | None" = None) -> Round:
        """Close the betting, deal from the shoe or from `cards`, and settle every area."""
        if cards is None and self._top >= self._depth:
            order = np.arange(len(self._shoe))
            mix(self._state, order, len(order), len(order))
            self._shoe, self._top = self._shoe[order], 0
        six = read(self._shoe[self._top : self._top + 6] if cards is None else cards)
        self.rules.shoe(six)  # refuses more copies of a card than there are decks
        places = np.array([PLACE[card.rank] for card in six] + 6 * [0])
        number, used = play(self.rules.drawing, places, 0)
        if used > len(six):
            raise ValueError(f"this round needs more than the {len(six)} cards given")
        end, gains = finished(number), self.rules.gains.loc[self.rules.outcome[number]]
        self._top, self._closes = self._top + used * (cards is None), -np.inf
        self.last, split = end, 2 + end.player.cards
        self.hands = Hand(six[0:4:2] + six[4:split]), Hand(six[1:4:2] + six[split:used])
        self.settled = {place: stake * gains[place[1]] for place, stake in self.stakes.items()}
        for place, gain in self.settled.items():
            self.balances[place[0]] += self.stakes.pop(place) + gain
            self.pool -= gain
        return end
