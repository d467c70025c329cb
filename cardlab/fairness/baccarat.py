"""The evidence in a log of baccarat: what is impossible, and what can be tested."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.cards import JOKER, RANKS, times
from cardlab.fairness import nulls, streaks
from cardlab.fairness.counts import Count, Evidence, Impossible
from cardlab.fairness.reading.cells import CARDS, HIDDEN, WINNERS
from cardlab.fairness.reading.columns import counted
from cardlab.fairness.reading.rounds import UNKNOWN, Fault, Rounds
from cardlab.games.baccarat import Rules

BANKER, PLAYER, TIE = range(len(WINNERS))
SIDES = ("Player", "Banker")
TEN, ACE = 10, 14
RANK = np.array([*(getattr(card, "rank", card) for card in CARDS), 0], np.uint8)  # 0 for HIDDEN
VALUE = np.where(RANK == ACE, 1, np.where(RANK < TEN, RANK, 0)).astype(np.uint8)
_VALUES = bytes(VALUE).ljust(256)
IF_NO_TIES = "The log has no ties. If it leaves them out, say ties=False (--no-ties)."
IF_CHOSEN = "This takes the rounds that have cards to have been picked with no regard to them."


def fault_finder(rules: Rules) -> Fault:
    """A function that says what is wrong with two sides' cards, or nothing.

    Draws depend only on each side's opening total and on the third cards, so the rules are asked
    once about each lawful kind of round.
    """
    lawful = set()

    def fault(player: bytes, banker: bytes) -> str:
        mine, theirs = player.translate(_VALUES), banker.translate(_VALUES)
        kind = sum(mine[:2]) % 10, mine[2:], sum(theirs[:2]) % 10, len(mine), len(theirs)
        if kind not in lawful:
            if reason := _replayed(rules, player, banker):
                return reason
            lawful.add(kind)
        return ""

    return fault


def _replayed(rules: Rules, player: bytes, banker: bytes) -> str:
    for side, held in zip(SIDES, (player, banker), strict=True):
        if len(held) > 3:
            return f"{side} has more than three cards"
    ranks: list[Any] = [[CARDS[code] for code in held] for held in (player, banker)]
    if ranks[0].count(TEN) + ranks[1].count(TEN) > 4 * rules.decks:  # they are values, not ranks
        ranks[1] = [TEN + 1 if card == TEN else card for card in ranks[1]]
    try:
        rules.replay(*ranks)
    except ValueError as error:
        return str(error)
    return ""


def evidence(rules: Rules, rounds: Rounds, ties: bool) -> Evidence:
    held = (rounds.cards != HIDDEN).sum(axis=2)
    has_cards = (held > 0).all(axis=1)
    summed = VALUE[rounds.cards].sum(axis=2) % 10
    totals = np.where(has_cards[:, None], summed, rounds.totals).astype(int)
    has_totals = (totals != UNKNOWN).all(axis=1)
    player, banker = totals.T
    by_totals = np.select([banker > player, banker < player], [BANKER, PLAYER], TIE)
    results = np.where(rounds.results == UNKNOWN, by_totals, rounds.results)
    has_ranks = bool(np.isin(RANK[rounds.cards], (11, 12, 13)).any())

    reasons: dict[int, str] = {}  # of several in one round, the last found stands
    for at in np.flatnonzero(has_totals & (results != by_totals)).tolist():
        scores = f"Player has {player[at]} and Banker {banker[at]}"
        reasons[at] = f"{scores}, but the result is given as {WINNERS[results[at]].title()}"
    for at, side in np.argwhere((rounds.totals != UNKNOWN) & (rounds.totals != totals)):
        given = rounds.totals[at, side]
        reasons[at] = (
            f"{SIDES[side]}'s cards make {totals[at, side]}, but the total is given as {given}"
        )
    reasons |= _overdrawn(rules, rounds, has_ranks)
    reasons |= _wrong_draws(rules, rounds.cards, np.flatnonzero(has_cards))
    impossible = sorted(Impossible(int(rounds.rows[at]), reason) for at, reason in reasons.items())

    if not ties and (results == TIE).any():
        raise ValueError(f"ties=False, but row {rounds.rows[np.argmax(results == TIE)]:,} is a tie")
    tests = {
        "results": list(_results(rules, results, ties)),
        "streaks": _streaks(rules, rounds, results),
    }
    untested = []
    opening = RANK[rounds.cards[(held >= 2).all(axis=1), :, :2]]
    if ties:
        tests["totals"] = list(_totals(rules, totals[has_totals]))
        tests["pairs"] = list(_pairs(rules, opening, rounds.pairs, has_ranks))
        tests["cards"] = list(_cards(rules, opening, has_ranks))
    else:
        untested.append("With the ties left out, ties, totals, pairs and cards cannot be tested.")
    if not has_cards.all():
        lacking = counted(int((~has_cards).sum()), "round")
        what = "Draws, pairs" if (rounds.pairs == UNKNOWN).all() else "Draws"
        untested.append(f"{what} and cards cannot be checked in {lacking} with no cards.")
    if has_cards.any() and not has_ranks:
        untested.append("With no J, Q or K, the cards are values: pairs of tens cannot be told.")
    assumed = [IF_NO_TIES] if ties and not (results == TIE).any() else []
    assumed += [IF_CHOSEN] if has_cards.any() and not has_cards.all() else []
    return Evidence(impossible, tests, untested, assumed)


def _wrong_draws(rules: Rules, cards: Array, rounds: Array) -> dict[int, str]:
    fault, hidden = fault_finder(rules), bytes([HIDDEN])
    packed, room = cards.tobytes(), cards.shape[2]
    found = {}
    for at in rounds.tolist():
        both = packed[2 * room * at : 2 * room * (at + 1)]
        if reason := fault(both[:room].rstrip(hidden), both[room:].rstrip(hidden)):
            found[at] = reason
    return found


def _overdrawn(rules: Rules, rounds: Rounds, has_ranks: bool) -> dict[int, str]:
    """The first round of each shoe that takes more of a rank, or of a card, than there is."""
    dealt = rounds.cards != HIDDEN
    at = np.arange(len(dealt)).repeat(dealt.sum(axis=(1, 2)))
    codes = rounds.cards[dealt]
    shoes = rounds.shoes[at].astype(np.int64) if rounds.has_shoes else at

    def surplus(kinds: Array, most: Array, names: Any) -> dict[int, str]:
        so_far = pd.Series(at).groupby(shoes * HIDDEN + kinds).cumcount().to_numpy() + 1
        over = np.flatnonzero(so_far > most)
        _, firsts = np.unique(shoes[over], return_index=True)
        return {
            int(at[card]): f"{names[kinds[card]]} is dealt {times(so_far[card])} from a shoe "
            f"that has {most[card]}"
            for card in over[firsts]
        }

    of_rank = np.where((RANK == TEN) & (not has_ranks), 16, 4) * rules.decks
    found = surplus(RANK[codes], of_rank[codes], RANKS | {JOKER.rank: JOKER})
    has_suit = codes <= CARDS.index(JOKER)
    if has_suit.any():
        of_card = np.where(codes == CARDS.index(JOKER), 0, rules.decks)
        found |= surplus(codes, np.where(has_suit, of_card, len(codes)), CARDS)
    return found


@lru_cache(8)
def _chances(rules: Rules) -> dict[Any, float]:
    """The chance of each winner, and of each total by (side, total)."""
    ends = rules.distribution(lambda end: (end.winner, end.player.total, end.banker.total))
    ways: Counter[Any] = Counter()
    for (winner, *totals), count in ends.items():
        for event in (winner, *enumerate(totals)):
            ways[event] += count
    return {event: ways[event] / ends.total for event in (*WINNERS, *np.ndindex(2, 10))}


def _share(what: str, hits: Array, chance: float, unit: str = "rounds") -> Count:
    return Count(what, int(hits.sum()), len(hits), unit, nulls.coin(chance).times(len(hits)))


def _bankers_chance(rules: Rules) -> float:
    return _chances(rules)["banker"] / (1 - _chances(rules)["tie"])


def _results(rules: Rules, results: Array, ties: bool) -> Iterator[Count]:
    decided, chance = results[results != TIE], _bankers_chance(rules)
    yield _share("Banker wins", decided == BANKER, chance, "rounds, ties aside")
    if ties:
        yield _share("Tie", results == TIE, _chances(rules)["tie"])


def _streaks(rules: Rules, rounds: Rounds, results: Array) -> list[Count]:
    decided = results != TIE
    banker_won = results[decided] == BANKER
    return list(streaks.counts(banker_won, rounds.shoes[decided], _bankers_chance(rules)))


def _totals(rules: Rules, totals: Array) -> Iterator[Count]:
    for total in reversed(range(10)):
        for side, name in enumerate(SIDES):
            chance = _chances(rules)[side, total]
            yield _share(f"{name} ends on {total}", totals[:, side] == total, chance)


def _pairs(rules: Rules, opening: Array, marks: Array, has_ranks: bool) -> Iterator[Count]:
    chance = (4 * rules.decks - 1) / (52 * rules.decks - 1)
    for side, name in enumerate(SIDES):
        first, second = opening[:, side].T
        if (marks[:, side] != UNKNOWN).all():
            yield _share(f"{name} has a pair", marks[:, side] == 1, chance)
        elif has_ranks:
            yield _share(f"{name} has a pair", first == second, chance)
        else:
            hits = (first == second) & (first != TEN)
            yield _share(f"{name} has a pair of A to 9", hits, chance * 9 / 13)


def _cards(rules: Rules, opening: Array, has_ranks: bool) -> Iterator[Count]:
    """Each side's first two cards. Whether it has a third depends on them."""
    names = {
        rank: name
        for rank, name in reversed(RANKS.items())
        if has_ranks or rank not in (11, 12, 13)
    }
    for whose, cards in {
        "Either side": opening,
        "Player": opening[:, 0],
        "Banker": opening[:, 1],
    }.items():
        draws = 4 if cards is opening else 2
        for rank, name in names.items():
            in_a_deck = 16 if rank == TEN and not has_ranks else 4
            null = nulls.drawn(52 * rules.decks, in_a_deck * rules.decks, draws).times(len(cards))
            what = f"{whose} is dealt any {name if in_a_deck == 4 else '10, J, Q or K'}"
            yield Count(what, int((cards == rank).sum()), cards.size, "opening cards", null)
