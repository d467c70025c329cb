"""Ready-made and trained players, compiled: what each does at a spot, and a hand played out."""

from typing import NamedTuple

import numpy as np

from cardlab._engine.draws import GOLDEN, Word, scramble
from cardlab._engine.kernels import Array, inner, kernel
from cardlab.betting.compiled import (
    CALL,
    COMPARE,
    FOLD,
    LOOK,
    LOST,
    OVER,
    RAISE,
    REPLY,
    RESULT,
    SPOT,
    WON,
    Record,
    act,
    allowed,
    beats,
    gain,
    winners,
)
from cardlab.betting.summaries import summary
from cardlab.showdown.ranking import ROLE_BITS

CHOICES = COMPARE + 1  # of a compiled player, whose comparisons are all with the seat before
PLAYER = np.dtype(
    [
        *[(name, "i8") for name in ("blind_turns", "stay", "raise_with", "compare_from", "accept")],
        ("bluff", "f8"),
        ("memory", "i8"),  # which rows are this player's, or 0 for none
        ("sees_history", "?"),
    ],
    align=True,
)
ROW = np.dtype(
    [
        ("memory", "i8"),  # whose it is, or 0 in an empty slot
        ("known", "i8"),  # a summary, or the hash of a whole history
        ("weights", "f4", CHOICES),  # the chances or, in training, the regrets
        ("played", "f4", CHOICES),  # in training, the sum of the chances so far
        ("met", "i8"),  # in training
    ]
)


class Lineup(NamedTuple):
    """Each player follows its row for a decision if it has one, and otherwise its settings."""

    players: Array  # twice round the table, so that any of them can be first
    rows: Array  # a hash table, of a power of two slots
    bands: Array  # of each strength


@inner
def row_at(rows: Array, memory: int, known: int) -> Record:
    """One player's row for what it knows, or the empty one where that would go."""
    last = Word(len(rows) - 1)
    slot = scramble(Word(known) + Word(memory) * GOLDEN) & last
    while rows[slot].memory and (rows[slot].memory != memory or rows[slot].known != known):
        slot = (slot + Word(1)) & last
    return rows[slot]


@inner
def remember(rows: Array, memory: int, summaries: Array, weights: Array) -> None:
    """Enter one player's rows."""
    for place, known in enumerate(summaries):
        row = row_at(rows, memory, known)
        row.memory, row.known = memory, known
        for action in range(CHOICES):
            row.weights[action] = weights[place, action]


@inner
def knowledge(lineup: Lineup, spot: Record, whole_history: bool) -> int:
    """What the player to act knows, as one number. A blind hand is in band 0."""
    band = 0 if spot.blind[spot.seat] else lineup.bands[spot.score[spot.seat] >> ROLE_BITS]
    return int(np.int64(spot.history) + band if whole_history else summary(spot, band))


@inner
def fill_chances(lineup: Lineup, spot: Record, chances: Array) -> None:
    """Write the `chances` with which the player to act takes each action, by regret matching."""
    player, total = lineup.players[spot.first + spot.seat], 0.0
    if player.memory:
        row = row_at(lineup.rows, player.memory, knowledge(lineup, spot, player.sees_history))
        if player.sees_history and not row.memory:
            row = row_at(lineup.rows, player.memory, knowledge(lineup, spot, False))
        for action in range(CHOICES):
            chances[action] = max(row.weights[action], 0)
            total += chances[action]
    if not total:
        _by_settings(player, spot, chances)
    else:
        for action in range(CHOICES):
            chances[action] /= total


@inner
def _by_settings(player: Record, spot: Record, chances: Array) -> None:
    """`habits.ReadyMade` once more."""
    strength, actions = spot.score[spot.seat] >> ROLE_BITS, allowed(spot)
    may_raise = actions >> RAISE & 1
    chances[:] = 0
    if spot.waiting == REPLY:
        chances[CALL if strength >= player.accept else FOLD] = 1
    elif spot.blind[spot.seat]:
        chances[LOOK if actions >> LOOK & 1 and spot.round > player.blind_turns else CALL] = 1
    elif may_raise and strength >= player.raise_with:
        chances[RAISE] = 1
    elif strength >= player.stay:
        compares = actions >> COMPARE & 1 and spot.round >= player.compare_from
        chances[COMPARE if compares else CALL] = 1
    else:
        chances[FOLD], chances[RAISE] = 1 - player.bluff * may_raise, player.bluff * may_raise


@inner
def draw(luck: Word, round: int, asker: int, is_blind: bool, is_reply: bool) -> float:
    """A number from 0 up to 1 for one decision of a hand, whatever was done before it.

    So two ways of playing a hand share their random numbers, and differ by less noise.
    """
    decision = ((round * 16 + asker) * 2 + is_blind) * 2 + is_reply
    return float(scramble(luck + Word(decision) * GOLDEN) >> Word(11)) / 2.0**53


@inner
def chosen(spot: Record, chances: Array) -> int:
    """One action, with these `chances`."""
    is_blind, is_reply = spot.blind[spot.seat] == 1, spot.waiting == REPLY
    left, choice = draw(spot.luck, spot.round, spot.asker, is_blind, is_reply), FOLD
    for action in range(CHOICES):
        choice = action if chances[action] and left >= 0 else choice
        left -= chances[action]
    return choice


@inner
def step(lineup: Lineup, spot: Record, chances: Array) -> None:
    """Let a player act, or the cards settle a comparison. `chances` is room to work in."""
    if spot.waiting == RESULT:
        act(spot, WON if beats(spot, spot.asker, spot.rival) else LOST, -1)
    else:
        fill_chances(lineup, spot, chances)
        act(spot, chosen(spot, chances), -1)


@inner
def take_seats(spot: Record, scores: Array, luck: Word, first: int) -> None:
    """Give a spot its cards and its luck, and a player to its `first` seat."""
    for seat, score in enumerate(scores):
        spot.score[seat] = score
    spot.luck, spot.first = luck, first


@kernel
def played(lineup: Lineup, start: Record, scores: Array, luck: Array, moving: bool) -> Array:
    """A row for each deal: each player's gain, the pot, the turns and the winning score.

    If `moving`, the first seat goes to the next player with each deal.
    """
    spots, chances, seats = np.empty(1, SPOT), np.empty(CHOICES), start.seats
    found, spot = np.empty((len(luck), seats + 3)), spots[0]
    for deal, row in enumerate(found):
        spots[0] = start
        take_seats(spot, scores[deal], luck[deal], deal % seats * moving)
        while spot.waiting != OVER:
            step(lineup, spot, chances)
        row[seats], row[seats + 1], best = spot.pot, spot.turns, winners(spot, spot.still_in)
        for seat in range(seats):
            row[(spot.first + seat) % seats] = gain(spot, seat)
            row[seats + 2] = spot.score[seat] if best >> seat & 1 else row[seats + 2]
    return found


@kernel
def by_band(lineup: Lineup, spot: Record, strengths: Array) -> Array:
    """[hand, action]: the chances of the player to act, for a hand of each of these `strengths`."""
    found = np.empty((len(strengths), CHOICES))
    for hand, chances in enumerate(found):
        spot.score[spot.seat] = strengths[hand] << ROLE_BITS
        fill_chances(lineup, spot, chances)
    return found
