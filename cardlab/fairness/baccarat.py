"""The evidence in a tidy log of baccarat: what is impossible, and what can be tested."""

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
from cardlab.fairness.reading import cells
from cardlab.fairness.reading.cells import CARDS, HIDDEN, each
from cardlab.fairness.reading.columns import runs
from cardlab.fairness.reading.rounds import PAIRS, TOTALS, totals_of
from cardlab.fairness.reading.sides import RANK, ROOM, drawn_rightly
from cardlab.fairness.wording import counted
from cardlab.games.baccarat import Rules
from cardlab.games.baccarat.rounds import WINNERS

SIDES = ("Player", "Banker")
TEN, COURTS = 10, (11, 12, 13)
IF_NO_TIES = "The log has no ties. If it leaves them out, say ties=False (--no-ties)."
IF_CHOSEN = "This takes the rounds that have cards to have been picked with no regard to them."


def evidence(rules: Rules, log: pd.DataFrame, ties: bool) -> Evidence:
    """What a tidy `log` shows under these `rules`. `ties` is whether it keeps the tied rounds."""
    sides = [each(cells.ranks, log[side.lower()].fillna("")) for side in SIDES]
    cards = np.stack([cells.padded(side, ROOM) for side in sides], axis=1)
    held = (cards != HIDDEN).sum(axis=2)
    has_cards, has_ranks = (held > 0).all(axis=1), bool(np.isin(RANK[cards], COURTS).any())
    totals, winners = totals_of(log, cards)
    said = each(cells.winner, log["result"].fillna(""))
    results = np.where(said == "", winners, said)
    rows, shoes = log["row"].to_numpy(), log["shoe"].astype("Int64").to_numpy(int, na_value=0)
    if not ties and (results == "tie").any():
        raise ValueError(f"ties=False, but row {rows[results == 'tie'][0]:,} is a tie")

    reasons: dict[int, str] = {}  # of several in one round, the last found stands
    for at in np.flatnonzero((winners != "") & (results != winners)).tolist():
        scores = f"Player has {totals[at, 0]:.0f} and Banker {totals[at, 1]:.0f}"
        reasons[at] = f"{scores}, but the result is given as {results[at].title()}"
    given = log[TOTALS].astype("Float64").to_numpy(float, na_value=np.nan)
    for at, side in np.argwhere(np.abs(given - totals) > 0):
        made = f"{SIDES[side]}'s cards make {totals[at, side]:.0f}"
        reasons[at] = f"{made}, but the total is given as {given[at, side]:.0f}"
    reasons |= _overdrawn(rules, cards, np.where(shoes, shoes, -1 - np.arange(len(log))), has_ranks)
    for at in np.flatnonzero(has_cards & ~drawn_rightly(rules, cards)).tolist():
        reasons[at] = _wrong_draw(rules, sides[0][at], sides[1][at])
    impossible = sorted(Impossible(int(rows[at]), reason) for at, reason in reasons.items())

    decided = (results == "banker") | (results == "player")
    banker_won, chance = results[decided] == "banker", _bankers_chance(rules)
    tests = {"results": [_share("Banker wins", banker_won, chance, "rounds, ties aside", "Banker")]}
    untested = {}
    if log["in_order"].all():
        tests["streaks"] = list(streaks.counts(banker_won, runs(shoes)[decided], chance))
    else:
        untested["streaks"] = (
            "The rows are sorted and have no round numbers, so their order is lost."
        )
    if ties:
        opening = RANK[cards[(held >= 2).all(axis=1), :, :2]]
        tests["results"] += [_share("Tie", results[results != ""] == "tie", _chances(rules)["tie"])]
        tests["totals"] = list(_totals(rules, totals[winners != ""]))
        tests["pairs"] = list(_pairs(rules, opening, log, has_ranks))
        tests["cards"] = list(_cards(rules, opening, has_ranks))
    else:
        untested["ties"] = "With the ties left out, ties, totals, pairs and cards cannot be tested."
    if lacking := int((~has_cards).sum()):
        what = f"the cards of {counted(lacking, 'round')}"
        untested[what] = f"The log does not give {what}, so their draws cannot be checked."
    if has_cards.any() and not has_ranks:
        untested["pairs of tens"] = (
            "With no J, Q or K, cards are values: pairs of tens do not show."
        )
    assumed = [IF_NO_TIES] if ties and not (results == "tie").any() else []
    assumed += [IF_CHOSEN] if has_cards.any() and lacking else []
    return Evidence(impossible, tests, untested, assumed, doubts={})


@lru_cache(4096)
def _wrong_draw(rules: Rules, player: bytes, banker: bytes) -> str:
    """The rules' own words for what is wrong with two sides' cards."""
    ranks: list[Any] = [[CARDS[code] for code in held] for held in (player, banker)]
    if ranks[0].count(TEN) + ranks[1].count(TEN) > 4 * rules.decks:  # they are values, not ranks
        ranks[1] = [TEN + 1 if card == TEN else card for card in ranks[1]]
    try:
        return str(rules.replay(*ranks))
    except ValueError as error:
        return str(error)


def _overdrawn(rules: Rules, cards: Array, shoes: Array, has_ranks: bool) -> dict[int, str]:
    """The first round of each shoe that takes more of a rank, or of a card, than there is."""
    dealt = cards != HIDDEN
    at = np.arange(len(dealt)).repeat(dealt.sum(axis=(1, 2)))
    codes, shoes = cards[dealt], shoes[at]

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


def _share(what: str, hits: Array, chance: float, unit: str = "rounds", helped: str = "") -> Count:
    null = nulls.coin(chance).times(len(hits))
    return Count(what, int(hits.sum()), len(hits), unit, null, helped=helped)


def _bankers_chance(rules: Rules) -> float:
    return _chances(rules)["banker"] / (1 - _chances(rules)["tie"])


def _totals(rules: Rules, totals: Array) -> Iterator[Count]:
    for total in reversed(range(10)):
        for side, name in enumerate(SIDES):
            chance = _chances(rules)[side, total]
            yield _share(f"{name} ends on {total}", totals[:, side] == total, chance)


def _pairs(rules: Rules, opening: Array, log: pd.DataFrame, has_ranks: bool) -> Iterator[Count]:
    chance = (4 * rules.decks - 1) / (52 * rules.decks - 1)
    for side, name in enumerate(SIDES):
        first, second = opening[:, side].T
        if not len(opening) and log[PAIRS[side]].notna().all():
            yield _share(f"{name} has a pair", log[PAIRS[side]].to_numpy(bool), chance)
        elif has_ranks:
            yield _share(f"{name} has a pair", first == second, chance)
        else:
            hits = (first == second) & (first != TEN)
            yield _share(f"{name} has a pair of A to 9", hits, chance * 9 / 13)


def _cards(rules: Rules, opening: Array, has_ranks: bool) -> Iterator[Count]:
    """Each side's first two cards. Whether it has a third depends on them."""
    names = {
        rank: name for rank, name in reversed(RANKS.items()) if has_ranks or rank not in COURTS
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
