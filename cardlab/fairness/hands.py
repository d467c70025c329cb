"""The tests of a showdown game.

Each count is held to what chance does when every hand is shown. A hidden hand may have been
anything, so it only widens what the count may have been. How players choose to fold then cannot
raise a false alarm.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import comb, prod
from typing import NamedTuple

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.cards import RANKS, SUITS, Card
from cardlab.fairness import nulls
from cardlab.fairness.bands import Band, categories, hands_in, meetings_in, strong
from cardlab.fairness.counts import CLUMPED_AIM, Count, kinds
from cardlab.fairness.reading.cells import CARDS, HIDDEN
from cardlab.showdown import Game
from cardlab.showdown.ranking import SPOILER, VICTIM, strength

RARE = 0.01  # the most chance that a deal may have of repeating, for repeats to be counted
STEPS = 32  # in which that chance is taken to grow along a log
EVERYONE = "the table"  # whom a cheat helps if there are no seats to compare


class Holder(NamedTuple):
    """A seat or a player. Its hands are `at` these deals and positions in the arrays of Hands."""

    name: str
    at: tuple[Array, Array]

    @property
    def deals(self) -> int:
        """How many deals it was in."""
        return len(self.at[0])


@dataclass(frozen=True)
class Hands:
    """Possible deals. Arrays have a row for each deal, and a column for each of its hands."""

    game: Game
    cards: Array  # [deal, hand, card], as places in CARDS; HIDDEN throughout if not shown
    dealt: Array  # whether there is a hand there
    seats: Array  # a number for whose it is, or -1
    holders: list[Holder]  # those to be compared
    banks: Array  # whether each hand is the banker's

    @cached_property
    def shown(self) -> Array:
        """Whether each hand's cards are known."""
        return np.asarray(self.cards[:, :, 0] != HIDDEN)

    @cached_property
    def hidden(self) -> Array:
        """Whether each hand was dealt but not shown."""
        return np.asarray(self.dealt & ~self.shown)

    @cached_property
    def players(self) -> Array:
        """The number of hands in each deal."""
        return np.asarray(self.dealt.sum(axis=1))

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
        """Each hand's score; 0 if it is not shown."""
        return np.where(self.shown, self.game.table.scores[self.places], 0).astype(np.int32)

    @cached_property
    def standings(self) -> tuple[Array, Array]:
        """For each hand, how many of its deal are sure to beat it, and how many to lose to it.

        A hand that is knocked out is the worst. One that a hidden hand could knock out is unknown.
        """
        is_victim = self.scores & VICTIM > 0
        is_out = is_victim & (self.scores & SPOILER).any(axis=1, keepdims=True)
        known = self.shown & ~(is_victim & ~is_out & self.hidden.any(axis=1, keepdims=True))
        scores = np.where(known, np.where(is_out, -1, self.scores), np.nan)
        better, worse = np.zeros((2, *scores.shape), np.int8)
        for rival in scores.T:
            better += rival[:, None] > scores
            worse += rival[:, None] < scores
        return better, worse

    def finishing(self, place: int) -> tuple[Array, Array]:
        """Which hands surely finish in a `place` (0 is best, -1 worst), and which may.

        Ties are taken to be drawn by lot, so each of n seats has a chance of 1 in n.
        """
        better, worse = self.standings
        players = self.players[:, None]
        ahead = place % players
        may = self.dealt & (better <= ahead) & (ahead < players - worse)
        return may & (better + worse == players - 1), may

    def within(self, band: Band) -> Array:
        """Which hands are shown, and in a `band` of strength."""
        return self.shown & band.holds(strength(self.scores))

    @cached_property
    def holdings(self) -> Array:
        """How many of each card each deal shows; see the function of this name."""
        return holdings(self.cards, self.dealt)


def holdings(cards: Array, dealt: Array) -> Array:
    """An array [deal, card] of how many of each the `cards` have. The last counts hidden ones."""
    found = np.zeros((len(cards), HIDDEN + 1), np.int16)
    starts = np.arange(len(cards)) * (HIDDEN + 1)
    for column in cards.reshape(len(cards), prod(cards.shape[1:])).T:
        found.ravel()[starts + column] += 1
    found[:, HIDDEN] -= (~dealt).sum(axis=1) * cards.shape[2]
    return found


def copies(game: Game) -> Array:
    """How many of each of CARDS the deck of a `game` has."""
    stock = dict(zip(game.table.cards, game.table.stock.tolist(), strict=True))
    return np.array([stock.get(card, 0) for card in CARDS])  # type: ignore[arg-type]


def tests(hands: Hands, in_order: bool) -> dict[str, list[Count]]:
    """The counts of each test of some `hands`. Deals are compared only if they are `in_order`."""
    return {
        "categories": list(_frequencies(hands)),
        "cards": list(_cards(hands.game, "", hands.holdings)),
        "cards by seat": list(_cards_by_seat(hands)),
        "seat strength": list(_seat_strength(hands)),
        "seat wins": list(_seat_wins(hands)),
        "banker": [_banker(hands)],
        "strong hands meeting": list(_meetings(hands)),
        "between deals": list(_between_deals(hands)) if in_order else [],
    }


def _frequencies(hands: Hands) -> Iterator[Count]:
    trials, unseen = int(hands.players.sum()), int(hands.hidden.sum())
    for n, band in enumerate(dict.fromkeys([*strong(hands.game), *categories(hands.game)])):
        null = nulls.total((hands_in(hands.game, band, n), deals) for n, deals in hands.tables)
        helped = "" if n or hands.holders else EVERYONE
        yield Count(band.name, int(hands.within(band).sum()), trials, "hands", null, unseen, helped)


def _meetings(hands: Hands) -> Iterator[Count]:
    """Every two strong hands in one deal are a meeting."""
    tables = [(players, deals) for players, deals in hands.tables if players > 1]
    for band in strong(hands.game):
        null = nulls.total((meetings_in(hands.game, band, n), deals) for n, deals in tables)
        held = hands.within(band).sum(axis=1)
        sizes = held, held + hands.hidden.sum(axis=1), hands.players
        seen, most, pairs = (int((n * (n - 1) // 2).sum()) for n in sizes)
        what = f"Both hold {band.name}"
        yield Count(what, seen, pairs, "pairs of opponents", null, most - seen, aim=CLUMPED_AIM)


def _seat_strength(hands: Hands) -> Iterator[Count]:
    for n, band in enumerate(strong(hands.game)):
        within = hands.within(band)
        for holder in hands.holders:
            seen, unseen = int(within[holder.at].sum()), int(hands.hidden[holder.at].sum())
            null = nulls.coin(band.chance).times(holder.deals)
            what, helped = f"{holder.name} holds {band.name}", "" if n else holder.name
            yield Count(what, seen, holder.deals, "deals", null, unseen, helped)


def _seat_wins(hands: Hands) -> Iterator[Count]:
    """Whatever hands a deal has, each is as likely to go to one seat as to another."""
    places = {"best": 0, "second-best": 1, "worst": -1} if hands.dealt.shape[1] > 2 else {"best": 0}
    for finish, place in places.items():
        sure, may = hands.finishing(place)
        for name, at in hands.holders:
            what = f"{name} holds the {finish} hand"
            yield _lottery(what, sure[at], may[at], hands.players[at[0]], "" if place else name)


def _banker(hands: Hands) -> Count:
    at = np.nonzero(hands.banks & (hands.banks.sum(axis=1, keepdims=True) == 1))
    sure, may = hands.finishing(0)
    return _lottery("The banker holds the best hand", sure[at], may[at], hands.players[at[0]])


def _lottery(what: str, sure: Array, may: Array, players: Array, helped: str = "") -> Count:
    """Something that has a chance of 1 in the number of players, in each of some deals."""
    null = nulls.total((nulls.coin(1 / n), deals) for (n,), deals in kinds(players))
    return Count(
        what, int(sure.sum()), len(players), "deals", null, int((may > sure).sum()), helped
    )


def _card_sets(game: Game) -> dict[str, list[int]]:
    """Each rank, suit and card of the deck, as its places in CARDS. The highest rank is first."""
    deck = {code: card for code, card in enumerate(CARDS) if isinstance(card, Card)}
    deck = {code: card for code, card in reversed(deck.items()) if card in game.table.numbers}
    sets = {f"any {RANKS[r]}": [c for c in deck if deck[c].rank == r] for r in reversed(RANKS)}
    sets |= {f"any {suit}": [c for c in deck if deck[c].suit == suit] for suit in SUITS[::-1]}
    sets |= {str(card): [code] for code, card in deck.items()}
    return {name: codes for name, codes in sets.items() if codes}


def _cards(game: Game, whose: str, held: Array) -> Iterator[Count]:
    """Each set of cards, in the holdings of whole deals or of one holder."""
    seen, stock = held.sum(axis=0), copies(game)
    sizes, hidden = list(kinds(held.sum(axis=1))), list(kinds(held[:, HIDDEN]))
    for name, codes in _card_sets(game).items():
        marked = int(stock[codes].sum())
        null = nulls.total((nulls.drawn(len(game.deck), marked, n), deals) for (n,), deals in sizes)
        unseen = sum(min(n, marked) * deals for (n,), deals in hidden)
        what = f"{whose} is dealt {name}" if whose else name.replace("any", "Any")
        yield Count(what, int(seen[codes].sum()), int(seen.sum()), "cards", null, unseen)


def _own(hands: Hands, holder: Holder) -> Array:
    return holdings(hands.cards[holder.at][:, None], hands.dealt[holder.at][:, None])


def _cards_by_seat(hands: Hands) -> Iterator[Count]:
    for holder in hands.holders:
        yield from _cards(hands.game, holder.name, _own(hands, holder))


def _between_deals(hands: Hands) -> Iterator[Count]:
    yield _returns("A card of the last deal comes back", hands.game, hands.holdings)
    if hands.holders:
        yield _wins_again(hands)
    for holder in hands.holders:
        what = f"{holder.name} gets back a card of its last hand"
        yield _returns(what, hands.game, _own(hands, holder))
    alone = [Holder("The seat", np.nonzero(hands.dealt))] * (hands.dealt.shape[1] == 1)  # type: ignore[arg-type]
    for band in strong(hands.game)[:1]:
        within = hands.within(band)
        for name, at in hands.holders or alone:
            what = f"{name} holds {band.name} twice running"
            yield _twice_running(what, within[at], int(hands.hidden[at].sum()))
    yield _repeats(hands)


def _wins_again(hands: Hands) -> Count:
    """Only deals at an unchanged table are counted."""
    after = 1 + np.flatnonzero((hands.seats[1:] == hands.seats[:-1]).all(axis=1))
    sure, may = (
        np.asarray((best[after] & best[after - 1]).any(axis=1)) for best in hands.finishing(0)
    )
    return _lottery("The best hand goes to the same seat again", sure, may, hands.players[after])


def _returns(what: str, game: Game, held: Array) -> Count:
    """Cards that were also in the deal before.

    With copies in the deck, the chance of a return depends on the earlier deal, so only every
    other deal is counted, and a hidden card is taken to have the most copies. A shoe may be dealt
    down unshuffled, so few returns mean nothing there.
    """
    stock, cards = copies(game).astype(np.int16), len(game.deck)
    step = 1 if stock.max() == 1 else 2
    earlier, later = held[:-1:step], held[1::step]
    came, hidden = earlier[:, :HIDDEN] > 0, earlier[:, HIDDEN] * stock.max()
    draws = later.sum(axis=1)
    terms = kinds(np.minimum(np.einsum("ij,j->i", came, stock) + hidden, cards), draws)
    null = nulls.total((nulls.drawn(cards, *kind), deals) for kind, deals in terms)
    seen, unseen = later[:, :HIDDEN].sum(where=came), hidden.sum() + later[:, HIDDEN].sum()
    is_deck = bool(game.table.stock.min() == 1)
    return Count(what, int(seen), int(draws.sum()), "cards", null, int(unseen), two_sided=is_deck)


def _twice_running(what: str, hits: Array, hidden: int) -> Count:
    """Wald and Wolfowitz's test of runs: given how many hits there are, any order is as likely.

    The null takes every hidden hand for a hit, and each could add two to the count.
    """
    count = int(hits.sum()) + hidden
    null = nulls.drawn(len(hits), count - 1, count) if count else nulls.NOTHING
    return Count(what, int((hits[1:] & hits[:-1]).sum()), len(hits) - 1, "deals", null, 2 * hidden)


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
    seen = int(pd.DataFrame(hands.places[counted & ~hands.hidden.any(axis=1)]).duplicated().sum())
    what = "A whole deal comes again"
    return Count(what, seen, int(counted.sum()), "deals", nulls.total(terms), two_sided=False)
