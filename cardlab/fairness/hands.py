"""The tests of a showdown game.

Each count is held to what chance does when every hand is shown. A hidden hand may have been
anything, so it only widens what the count may have been. How players choose to fold then cannot
raise a false alarm.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from math import comb
from typing import TypeAlias

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.cards import RANKS, SUITS
from cardlab.fairness import nulls
from cardlab.fairness.bands import Band, categories, groups_in, strong
from cardlab.fairness.counts import CLUMPED_AIM, Count, kinds
from cardlab.fairness.reading.cells import CARDS, HIDDEN
from cardlab.showdown import Game
from cardlab.showdown.ranking import SPOILER, VICTIM, strength

RARE = 0.01  # the most chance that a deal may have of repeating, for repeats to be counted
CROOKED = 1 / 3  # the share of deals in which the cheat that a pass rules out hands over the best

# A seat's or player's name, and the deals and positions of its hands in the arrays of Hands
Holder: TypeAlias = tuple[str, tuple[Array, Array]]


@dataclass(frozen=True)
class Hands:
    """Possible deals. Arrays have a row for each deal, and a column for each of its hands."""

    game: Game
    cards: Array  # [deal, hand, card], as places in CARDS; HIDDEN throughout if not shown
    dealt: Array  # whether there is a hand there
    hidden: Array  # whether it was dealt but not shown
    seats: Array  # a number for whose it is, or -1
    holders: list[Holder]
    banks: Array  # whether each hand is the banker's

    @property
    def rivals(self) -> list[Holder]:
        """The holders, if a deal has several hands to compare."""
        return self.holders if self.dealt.shape[1] > 1 else []

    @cached_property
    def shown(self) -> Array:
        """Whether each hand's cards are known."""
        return np.asarray(self.cards[:, :, 0] != HIDDEN)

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

    def own(self, at: tuple[Array, Array]) -> Array:
        """The `holdings` of one holder, whose hands are `at` these deals and positions."""
        return holdings(self.cards[at][:, None], self.dealt[at][:, None])


def holdings(cards: Array, dealt: Array) -> Array:
    """An array [deal, card] of how many of each the `cards` have. The last counts hidden ones."""
    found = np.zeros((len(cards), HIDDEN + 1), np.int16)
    np.add.at(
        found, (np.arange(len(cards))[:, None, None], cards), dealt[:, :, None].astype(np.int16)
    )
    return found


def copies(game: Game) -> Array:
    """How many of each of CARDS the deck of a `game` has."""
    return np.bincount(list(map(CARDS.index, game.deck)), minlength=len(CARDS))


def tests(hands: Hands) -> dict[str, list[Count]]:
    """The counts of each test of some `hands`."""
    held = holdings(hands.cards, hands.dealt)
    by_seat = (_cards(hands.game, name, hands.own(at)) for name, at in hands.rivals)
    return {
        "categories": [
            _groups(hands, band, 1)
            for band in dict.fromkeys(strong(hands.game) + categories(hands.game))
        ],
        "cards": list(_cards(hands.game, "", held)),
        "cards by seat": list(chain.from_iterable(by_seat)),
        "seat strength": list(_seat_strength(hands)),
        "seat wins": list(_seat_wins(hands)),
        "banker": [_banker(hands)],
        "strong hands meeting": [_groups(hands, band, 2) for band in strong(hands.game)],
        "between deals": _between_deals(hands, held),
    }


def _groups(hands: Hands, band: Band, size: int) -> Count:
    """The hands of a `band` if `size` is 1, or if it is 2 their meetings: every two in one deal."""
    null = nulls.total(
        (groups_in(hands.game, band, size, n), deals) for n, deals in hands.tables if n >= size
    )
    held = hands.within(band).sum(axis=1)
    sizes = held, held + hands.hidden.sum(axis=1), hands.players
    seen, most, trials = (sum(comb(n, size) * deals for (n,), deals in kinds(its)) for its in sizes)
    if size == 1:
        return Count(band.name, seen, trials, "hands", null, most - seen)
    return Count(
        f"Both hold {band.name}",
        seen,
        trials,
        "pairs of opponents",
        null,
        most - seen,
        aim=CLUMPED_AIM,
    )


def _seat_strength(hands: Hands) -> Iterator[Count]:
    """A cheat's strong hands would show as the table's do, or less at a seat that hides more.

    A lone seat is taken to have one opponent, which makes the cheat hardest to see.
    """
    open_share = hands.shown.sum() / hands.players.sum()
    for band in strong(hands.game):
        within = hands.within(band)
        showing = np.clip(within.sum() / hands.players.sum() / band.chance, open_share, 1)
        best = 1 - np.mean((1 - band.chance) ** hands.players.clip(2))
        crooked = showing * (band.chance + CROOKED * (best - band.chance))
        for name, at in hands.holders:
            seen, unseen, deals = int(within[at].sum()), int(hands.hidden[at].sum()), len(at[0])
            openness = min(1, (deals - unseen) / max(deals * open_share, 1))
            null = nulls.coin(band.chance).times(deals)
            what = f"{name} holds {band.name}"
            yield Count(what, seen, deals, "deals", null, unseen, name, crooked * openness)


def _seat_wins(hands: Hands) -> Iterator[Count]:
    """Whatever hands a deal has, each is as likely to go to one seat as to another."""
    places = {"best": 0, "second-best": 1, "worst": -1} if hands.dealt.shape[1] > 2 else {"best": 0}
    for finish, place in places.items():
        sure, may = hands.finishing(place)
        for name, at in hands.rivals:
            count = _lottery(
                f"{name} holds the {finish} hand", sure[at], may[at], hands.players[at[0]]
            )
            deals = max(count.trials, 1)
            visible, chance = sure[at[0]].sum() / deals, count.null.mean / deals
            crooked = 0 if place else visible * (chance + CROOKED * (1 - chance))
            yield replace(count, holder=name, crooked=crooked, visible=visible)


def _banker(hands: Hands) -> Count:
    at = np.nonzero(hands.banks & (hands.banks.sum(axis=1, keepdims=True) == 1))
    sure, may = hands.finishing(0)
    return _lottery("The banker holds the best hand", sure[at], may[at], hands.players[at[0]])


def _lottery(what: str, sure: Array, may: Array, players: Array) -> Count:
    """Something that has a chance of 1 in the number of players, in each of some deals."""
    null = nulls.total((nulls.coin(1 / n), deals) for (n,), deals in kinds(players))
    return Count(what, int(sure.sum()), len(players), "deals", null, int((may > sure).sum()))


def _card_sets(game: Game) -> dict[str, list[int]]:
    """Each rank, suit and card of the deck, as its places in CARDS. The highest rank is first."""
    deck = {CARDS.index(card): card for card in sorted(set(game.deck), reverse=True)}
    sets = {
        **{f"any {RANKS[r]}": [at for at in deck if deck[at].rank == r] for r in reversed(RANKS)},
        **{f"any {suit}": [at for at in deck if deck[at].suit == suit] for suit in SUITS[::-1]},
        **{str(card): [at] for at, card in deck.items()},
    }
    return {name: places for name, places in sets.items() if places}


def _cards(game: Game, whose: str, held: Array) -> Iterator[Count]:
    """Each set of cards, in the holdings of whole deals or of one holder."""
    seen, stock = held.sum(axis=0), copies(game)
    sizes, hidden = kinds(held.sum(axis=1)), kinds(held[:, HIDDEN])
    for name, codes in _card_sets(game).items():
        marked = int(stock[codes].sum())
        null = nulls.total((nulls.drawn(len(game.deck), marked, n), deals) for (n,), deals in sizes)
        unseen = sum(min(n, marked) * deals for (n,), deals in hidden)
        what = f"{whose} is dealt {name}" if whose else name.replace("any", "Any")
        yield Count(what, int(seen[codes].sum()), int(seen.sum()), "cards", null, unseen, whose)


def _between_deals(hands: Hands, held: Array) -> list[Count]:
    return [
        _returns(hands.game, "", held),
        *([_wins_again(hands)] if hands.rivals else []),
        *(_returns(hands.game, name, hands.own(at)) for name, at in hands.rivals),
        *(
            _twice_running(name, band, hands.within(band)[at], int(hands.hidden[at].sum()))
            for band in strong(hands.game)[:1]
            for name, at in hands.holders
        ),
        _repeats(hands),
    ]


def _wins_again(hands: Hands) -> Count:
    """Only deals at an unchanged table are counted."""
    after = 1 + np.flatnonzero((hands.seats[1:] == hands.seats[:-1]).all(axis=1))
    sure, may = (
        np.asarray((best[after] & best[after - 1]).any(axis=1)) for best in hands.finishing(0)
    )
    return _lottery("The best hand goes to the same seat again", sure, may, hands.players[after])


def _returns(game: Game, whose: str, held: Array) -> Count:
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
    what = (
        f"{whose} gets back a card of its last hand"
        if whose
        else "A card of the last deal comes back"
    )
    sides = 2 if game.table.stock.min() == 1 else 1
    return Count(what, int(seen), int(draws.sum()), "cards", null, int(unseen), whose, sides=sides)


def _twice_running(whose: str, band: Band, hits: Array, hidden: int) -> Count:
    """Wald and Wolfowitz's test of runs: given how many hits there are, any order is as likely.

    The null takes every hidden hand for a hit, and each could add two to the count.
    """
    count = int(hits.sum()) + hidden
    null = nulls.drawn(len(hits), count - 1, count) if count else nulls.NOTHING
    what, seen = f"{whose} holds {band.name} twice running", int((hits[1:] & hits[:-1]).sum())
    return Count(what, seen, len(hits) - 1, "deals", null, 2 * hidden, whose)


def _repeats(hands: Hands) -> Count:
    """Whole deals that came before, as from a reused seed.

    The null errs on the side of more: any deal may repeat any other, and is the likeliest deal.
    """
    game = hands.game
    most_ways = int(game.table.stock.max()) ** game.hand_size  # to deal any one hand
    left = range(len(game.deck), game.hand_size - 1, -game.hand_size)
    likeliest = np.cumprod([most_ways / comb(cards, game.hand_size) for cards in left])
    rare = {n: deals for n, deals in hands.tables if deals * likeliest[n - 1] < RARE}
    null = nulls.total((nulls.coin(deals * likeliest[n - 1]), deals) for n, deals in rare.items())
    counted = np.isin(hands.players, list(rare)) & ~hands.hidden.any(axis=1)
    seen = int(pd.DataFrame(hands.places[counted]).duplicated().sum())
    return Count("A whole deal comes again", seen, sum(rare.values()), "deals", null, sides=1)
