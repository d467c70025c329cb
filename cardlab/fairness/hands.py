"""The tests of a showdown game, on hands that were shown whatever they held."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import comb, prod

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.cards import RANKS, SUITS, Card
from cardlab.fairness import nulls
from cardlab.fairness.counts import CLUMPED_AIM, Count, kinds
from cardlab.fairness.groups import Group, categories, hands_in, meetings_in, strong
from cardlab.fairness.reading.cells import CARDS, HIDDEN
from cardlab.showdown import Game
from cardlab.showdown.ranking import best, strength

MOST_TESTED = 52  # seats or players: those with the most hands
RARE = 0.01  # the most chance that a deal may have of repeating, for repeats to be counted
STEPS = 32  # in which that chance is taken to grow along a log


@dataclass(frozen=True)
class Seat:
    """Where one seat's hands are, as indices to the arrays of Hands."""

    name: str
    at: tuple[Array, Array]

    def __len__(self) -> int:
        return len(self.at[0])


@dataclass(frozen=True)
class Hands:
    """Possible deals. Arrays have a row for each deal, and a column for each of its hands."""

    game: Game
    cards: Array  # [deal, hand, card], as places in CARDS, or HIDDEN
    seats: Array  # places in `names`
    names: list[str]
    dealt: Array  # whether there is a hand there

    @cached_property
    def shown(self) -> Array:
        shown: Array = self.cards[:, :, 0] != HIDDEN
        return shown

    @cached_property
    def players(self) -> Array:
        players: Array = self.dealt.sum(axis=1)
        return players

    @cached_property
    def tables(self) -> list[tuple[int, int]]:
        """Each number of players, and the deals that have it."""
        return [(players, deals) for (players,), deals in kinds(self.players) if players]

    @cached_property
    def places(self) -> Array:
        """Each hand's place in the game's table; -1 if it is not shown."""
        table = self.game.table
        numbers = np.array([table.numbers.get(card, 0) for card in CARDS], np.uint8)  # type: ignore[arg-type]
        places = np.full(self.shown.shape, -1, np.int32)
        places[self.shown] = table.places(numbers[self.cards[self.shown]])
        return places

    @cached_property
    def scores(self) -> Array:
        return np.where(self.shown, self.game.table.scores[self.places], 0).astype(np.uint32)

    @cached_property
    def winners(self) -> Array:
        return self.best_among(self.shown)

    def best_among(self, rivals: Array) -> Array:
        top = best(np.ascontiguousarray(np.where(rivals, self.scores, np.uint32(0)).T))
        winners: Array = rivals & (self.scores == top[:, None])
        return winners

    def within(self, group: Group) -> Array:
        return self.shown & group.holds(strength(self.scores))

    @cached_property
    def holdings(self) -> Array:
        return holdings(self.cards)

    @cached_property
    def tested_seats(self) -> list[Seat]:
        hands = np.bincount(self.seats[self.dealt])
        busiest = np.sort(np.argsort(-hands, kind="stable")[:MOST_TESTED])
        seats = (Seat(self.names[seat], self._at(seat)) for seat in busiest)
        return [seat for seat in seats if len(seat)]

    def _at(self, seat: int) -> tuple[Array, Array]:
        deals, positions = np.nonzero(self.dealt & (self.seats == seat))
        return deals.astype(np.int32), positions.astype(np.int8)


def holdings(cards: Array) -> Array:
    """`holdings[deal, card]` is how many of that card the deal shows."""
    found = np.zeros((len(cards), HIDDEN + 1), np.int16)
    deals = np.arange(len(cards))
    for column in cards.reshape(len(cards), prod(cards.shape[1:])).T:
        found[deals, column] += 1
    return found[:, :HIDDEN]


def copies(game: Game) -> Array:
    """How many of each of CARDS the deck has."""
    stock = dict(zip(game.table.cards, game.table.stock.tolist(), strict=True))
    return np.array([stock.get(card, 0) for card in CARDS])  # type: ignore[arg-type]


def tests(hands: Hands) -> dict[str, list[Count]]:
    levels = strong(hands.game)
    return {
        "categories": list(frequencies(hands, dict.fromkeys([*levels, *categories(hands.game)]))),
        "cards": list(_cards(hands)),
        "cards by seat": list(_cards_by_seat(hands)),
        "seat strength": list(seat_strength(hands)),
        "seat wins": list(_seat_wins(hands)),
        "strong hands meeting": list(meetings(hands)),
        "between deals": list(_between_deals(hands)),
    }


def frequencies(hands: Hands, groups: Iterable[Group]) -> Iterator[Count]:
    for group in groups:
        null = nulls.total((hands_in(hands.game, group, n), deals) for n, deals in hands.tables)
        seen = int(hands.within(group).sum())
        yield Count(group.name, seen, int(hands.players.sum()), "hands", null)


def meetings(hands: Hands) -> Iterator[Count]:
    """Every two strong hands in one deal are a meeting."""
    tables = [(players, deals) for players, deals in hands.tables if players > 1]
    pairs = sum(comb(players, 2) * deals for players, deals in tables)
    for group in strong(hands.game):
        null = nulls.total((meetings_in(hands.game, group, n), deals) for n, deals in tables)
        held = hands.within(group).sum(axis=1)
        seen = int((held * (held - 1) // 2).sum())
        what = f"Both hold {group.name}"
        yield Count(what, seen, pairs, "pairs of opponents", null, aim=CLUMPED_AIM)


def seat_strength(hands: Hands) -> Iterator[Count]:
    if len(hands.tested_seats) < 2:
        return
    for group in strong(hands.game):
        within = hands.within(group)
        for seat in hands.tested_seats:
            null = nulls.coin(group.chance).times(len(seat))
            what = f"{seat.name} holds {group.name}"
            yield Count(what, int(within[seat.at].sum()), len(seat), "deals", null)


def _seat_wins(hands: Hands) -> Iterator[Count]:
    """Whatever hands a deal has, each is as likely to go to one seat as to another."""
    finishes = {"best": hands.winners}
    if hands.players.max() > 2:
        lowest = hands.scores.min(axis=1, where=hands.shown, initial=2**32 - 1, keepdims=True)
        finishes["second-best"] = hands.best_among(hands.shown & ~hands.winners)
        finishes["worst"] = hands.shown & (hands.scores == lowest)
    for finish, holders in finishes.items():
        sharers = holders.sum(axis=1)
        for seat in hands.tested_seats:
            deals, _ = seat.at
            null = _lottery(sharers[deals], hands.players[deals])
            what = f"{seat.name} holds the {finish} hand"
            yield Count(what, int(holders[seat.at].sum()), len(seat), "deals", null)


def _lottery(prizes: Array, players: Array) -> nulls.Null:
    """The prizes that one player gets, if each deal's go to players at random."""
    return nulls.total((nulls.coin(won / n), deals) for (won, n), deals in kinds(prizes, players))


def _card_sets(game: Game) -> dict[str, Array]:
    """Each rank, suit and card of the deck, as its places in CARDS. The highest rank is first."""
    deck = {code: card for code, card in enumerate(CARDS) if isinstance(card, Card)}
    deck = {code: card for code, card in reversed(deck.items()) if card in game.table.numbers}
    sets = {f"Any {name}": [c for c in deck if deck[c].rank == rank] for rank, name in _RANKS}
    sets |= {f"Any {suit}": [c for c in deck if deck[c].suit == suit] for suit in SUITS[::-1]}
    sets |= {str(card): [code] for code, card in deck.items()}
    return {name: np.array(codes) for name, codes in sets.items() if codes}


_RANKS = sorted(RANKS.items(), reverse=True)


def _cards(hands: Hands) -> Iterator[Count]:
    game, stock = hands.game, copies(hands.game)
    seen = hands.holdings.sum(axis=0)
    for name, codes in _card_sets(game).items():
        marked = int(stock[codes].sum())
        null = nulls.total(
            (nulls.drawn(len(game.deck), marked, players * game.hand_size), deals)
            for players, deals in hands.tables
        )
        yield Count(name, int(seen[codes].sum()), int(seen.sum()), "cards", null)


def _cards_by_seat(hands: Hands) -> Iterator[Count]:
    game, stock = hands.game, copies(hands.game)
    sets = {name: (codes, int(stock[codes].sum())) for name, codes in _card_sets(game).items()}
    for seat in hands.tested_seats if len(hands.tested_seats) > 1 else ():
        seen = np.bincount(hands.cards[seat.at].ravel(), minlength=HIDDEN)
        for name, (codes, marked) in sets.items():
            null = nulls.drawn(len(game.deck), marked, game.hand_size).times(len(seat))
            what = f"{seat.name} is dealt {name.replace('Any', 'any')}"
            yield Count(what, int(seen[codes].sum()), len(seat) * game.hand_size, "cards", null)


def _between_deals(hands: Hands) -> Iterator[Count]:
    yield _returns("A card of the last deal comes back", hands.game, hands.holdings)
    yield _wins_again(hands)
    for seat in hands.tested_seats if len(hands.tested_seats) > 1 else ():
        own = holdings(hands.cards[seat.at])
        yield _returns(f"{seat.name} gets back a card of its last hand", hands.game, own)
    for group in strong(hands.game)[:1]:
        within = hands.within(group)
        for seat in hands.tested_seats:
            yield _twice_running(f"{seat.name} holds {group.name} twice running", within[seat.at])
    yield _repeats(hands)


def _wins_again(hands: Hands) -> Count:
    """Only deals that follow a sole winner, at an unchanged table, are counted."""
    seated = np.sort(np.where(hands.dealt, hands.seats, -1), axis=1)
    sharers = hands.winners.sum(axis=1)
    after = 1 + np.flatnonzero((seated[1:] == seated[:-1]).all(axis=1) & (sharers[:-1] == 1))
    champions = hands.seats[after - 1, hands.winners[after - 1].argmax(axis=1)]
    seen = int((hands.winners[after] & (hands.seats[after] == champions[:, None])).sum())
    null = _lottery(sharers[after], hands.players[after])
    return Count("The best hand goes to the same seat again", seen, len(after), "deals", null)


def _returns(what: str, game: Game, held: Array) -> Count:
    """Cards that were also in the deal before.

    With copies in the deck, the chance of a return depends on the earlier deal, so only every
    other deal is counted. A shoe may be dealt down unshuffled, so few returns mean nothing there.
    """
    stock = copies(game)
    step = 1 if stock.max() == 1 else 2
    marked, later = held[:-1:step] > 0, held[1::step]
    draws = later.sum(axis=1)
    terms = kinds(np.einsum("ij,j->i", marked, stock.astype(np.int16)), draws)
    null = nulls.total((nulls.drawn(len(game.deck), *kind), deals) for kind, deals in terms)
    is_shoe = bool(game.table.stock.min() > 1)
    seen = int(later.sum(where=marked))
    return Count(what, seen, int(draws.sum()), "cards", null, two_sided=not is_shoe)


def _twice_running(what: str, hits: Array) -> Count:
    """Wald and Wolfowitz's test of runs: given how many hits there are, any order is as likely."""
    count = int(hits.sum())
    null = nulls.drawn(len(hits), count - 1, count) if count else nulls.NOTHING
    return Count(what, int((hits[1:] & hits[:-1]).sum()), len(hits) - 1, "deals", null)


def _repeats(hands: Hands) -> Count:
    """Whole deals that came before, as from a reused seed. The null errs on the side of more."""
    game, terms = hands.game, []
    most_ways = int(game.table.stock.max()) ** game.hand_size  # to deal any one hand
    counted = np.zeros(len(hands.players), bool)
    for players, deals in hands.tables:
        left = range(len(game.deck), 0, -game.hand_size)[:players]
        likeliest = prod(most_ways / comb(cards, game.hand_size) for cards in left)
        if deals * likeliest < RARE:
            counted |= hands.players == players
            parts = filter(len, np.array_split(np.arange(deals), STEPS))
            terms += [(nulls.coin(part[-1] * likeliest), len(part)) for part in parts]
    seen = int(pd.DataFrame(hands.places[counted]).duplicated().sum())
    what = "A whole deal comes again"
    return Count(what, seen, int(counted.sum()), "deals", nulls.total(terms), two_sided=False)
