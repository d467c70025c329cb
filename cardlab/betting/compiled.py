"""The betting rules once more, compiled: a spot is a record that each action changes in place.

`rules.Spot` is the statement to read, and the tests hold the two together. The record also has what
a spot hides, the cards, and what a trained player remembers of each seat.
"""

import math
from typing import Any, TypeAlias

import numpy as np

from cardlab._engine.draws import Word, scramble
from cardlab._engine.kernels import inner
from cardlab.betting.rules import ACTIONS, MOST_SEATS, MOST_TIMES, Spot
from cardlab.showdown.ranking import SPOILER, VICTIM

Record: TypeAlias = Any  # one item of a structured array, whose fields numba reads as attributes
LOOK, FOLD, CALL, RAISE, COMPARE, WON, LOST = range(7)
CODES = dict(zip([*ACTIONS, "won", "lost"], range(7), strict=True), refuse=FOLD, accept=CALL)
TURN, REPLY, RESULT, OVER = range(4)  # what a spot waits for
# A seat's *image* is what it has done since looking, as decimal digits, the most telling first: its
# raises, the comparisons that it won, its calls, and the opponents that it had when it first paid.
RAISES, WINS, CALLS, CROWD = 10_000, 1_000, 100, 10
_RULES = [
    *[(name, "f8") for name in ("cap", "seen_pays", "compare_pays", "pot_limit", "rake")],
    *[(name, "i2") for name in ("seats", "rounds", "compare_from", "look_from", "blind_limit")],
    *[(name, "u1") for name in ("side_show", "seen_asks_blind")],
]
SPOT = np.dtype(
    [
        *_RULES,
        *[(name, "i2") for name in ("waiting", "seat", "asker", "rival", "round", "turns")],
        ("first", "i2"),  # the player in the first seat
        ("still_in", "i2"),  # a bit for each seat
        ("level", "i2"),  # a bit for each seat that has paid the present stake
        ("opponents", "i2"),
        ("raises", "i2"),
        ("stake", "f8"),
        ("pot", "f8"),
        ("history", "u8"),  # a hash of it
        ("luck", "u8"),  # which decides every mixed choice in the hand
        ("paid", "f8", MOST_SEATS),
        ("blind", "u1", MOST_SEATS),
        ("score", "u4", MOST_SEATS),
        ("image", "i4", MOST_SEATS),
    ],
    align=True,
)


def recorded(spot: Spot) -> Record:
    """A `spot` as a record, with no cards yet."""
    rules, record = spot.rules, np.zeros(1, SPOT)[0]
    no_limits = {"pot_limit": math.inf, "blind_limit": MOST_TIMES}
    for name, _ in _RULES:
        record[name] = no_limits[name] if getattr(rules, name) is None else getattr(rules, name)
    record["blind"][: rules.seats] = rules.start.blinds
    record["paid"][: rules.seats] = record["round"] = record["stake"] = 1
    record["pot"], record["opponents"] = rules.seats, rules.seats - 1
    record["still_in"] = 2**rules.seats - 1
    for action in spot.history:
        word, _, number = action.partition(" ")
        act(record, CODES[word], int(number or 0) - 1)
    return record


@inner
def is_in(spot: Record, seat: int) -> bool:
    """Whether a `seat` has neither folded nor lost a comparison."""
    return bool(spot.still_in >> seat & 1)


@inner
def seat_before(spot: Record) -> int:
    """The nearest seat that is still in, before the one whose turn it is."""
    seat: int = (spot.asker or spot.seats) - 1
    while not is_in(spot, seat):
        seat = (seat or spot.seats) - 1
    return seat


@inner
def allowed(spot: Record) -> int:
    """A bit for each action that a player may take. A comparison here is a plain one."""
    if spot.waiting == REPLY:
        return 1 << FOLD | 1 << CALL
    mine, theirs = spot.blind[spot.seat] == 1, spot.blind[seat_before(spot)] == 1
    if spot.side_show and spot.opponents > 1:
        may_ask = not mine and not theirs
    else:
        may_ask = mine or not theirs or spot.seen_asks_blind == 1
    look = mine and spot.round >= spot.look_from
    more, compare = spot.stake < spot.cap, may_ask and spot.round >= spot.compare_from
    return int(look << LOOK | 1 << FOLD | 1 << CALL | more << RAISE | compare << COMPARE)


@inner
def act(spot: Record, action: int, rival: int) -> None:
    """Take an `action`. A comparison is with the seat `rival`, or for -1 with the seat before."""
    spot.history = scramble(spot.history + Word(8 * (rival + 2) + action))
    if action == LOOK:
        spot.blind[spot.seat] = 0
    elif spot.waiting == TURN:
        _take_turn(spot, action, rival)
    elif spot.waiting == REPLY and action == CALL:
        spot.waiting, spot.seat = RESULT, spot.asker
    else:
        if spot.waiting == RESULT:
            _count(spot, spot.asker if action == WON else spot.rival, WINS, 1)
            _put_out(spot, spot.rival if action == WON else spot.asker)
        _pass_on(spot)


@inner
def _take_turn(spot: Record, action: int, rival: int) -> None:
    spot.turns += 1
    if action == FOLD:
        _put_out(spot, spot.seat)
    else:
        _pay(spot, action)
    if action != COMPARE:
        _pass_on(spot)
    elif spot.side_show and spot.opponents > 1:
        spot.waiting, spot.rival, spot.seat = REPLY, seat_before(spot), seat_before(spot)
    else:
        spot.waiting, spot.rival = RESULT, seat_before(spot) if rival < 0 else rival


@inner
def _pay(spot: Record, action: int) -> None:
    seat = spot.seat
    if action == RAISE:
        spot.stake = min(2 * spot.stake, spot.cap)
        spot.raises, spot.level = spot.raises + 1, 0
    price = spot.stake * (1 if spot.blind[seat] else spot.seen_pays)
    price *= spot.compare_pays if action == COMPARE else 1
    spot.paid[seat] += price
    spot.pot += price
    spot.level |= 1 << seat
    if not spot.blind[seat]:
        spot.image[seat] += CROWD * spot.opponents * (spot.image[seat] % CALLS == 0)
        _count(spot, seat, RAISES if action == RAISE else CALLS, 2)


@inner
def _count(spot: Record, seat: int, digit: int, most: int) -> None:
    spot.image[seat] += digit * (spot.image[seat] // digit % 10 < most)


@inner
def _put_out(spot: Record, seat: int) -> None:
    spot.still_in &= ~(1 << seat)
    spot.opponents -= 1


@inner
def _pass_on(spot: Record) -> None:
    """Give the turn to the next seat that is still in, or end the betting."""
    seat = spot.asker + 1
    while not is_in(spot, seat):
        spot.round += seat == spot.seats
        seat = 0 if seat == spot.seats else seat + 1
    spot.seat = spot.asker = seat
    spot.blind[seat] &= spot.round <= spot.blind_limit
    is_over = spot.opponents == 0 or spot.round > spot.rounds or spot.pot >= spot.pot_limit
    spot.waiting = OVER if is_over else TURN


@inner
def winners(spot: Record, among: int) -> int:
    """A bit for each seat with the best hand, `among` those whose bits are set."""
    roles = best = seats = 0
    for seat in range(spot.seats):
        roles |= spot.score[seat] if among >> seat & 1 else 0
    for seat in range(spot.seats):
        score = spot.score[seat]
        if among >> seat & 1 and score >= best and not (roles & SPOILER and score & VICTIM):
            seats, best = (seats if score == best else 0) | 1 << seat, score
    return seats


@inner
def beats(spot: Record, asker: int, rival: int) -> bool:
    """Whether the seat `asker` wins a comparison with the seat `rival`."""
    return winners(spot, 1 << asker | 1 << rival) == 1 << asker


@inner
def gain(spot: Record, seat: int) -> float:
    """What a `seat` wins less all that it paid, once it is out or the betting is over."""
    takers = winners(spot, spot.still_in) if is_in(spot, seat) else 0
    won, sharing = takers >> seat & 1, 0
    for other in range(spot.seats * won):
        sharing += takers >> other & 1
    return float((spot.pot * (1 - spot.rake) / sharing if won else 0) - spot.paid[seat])
