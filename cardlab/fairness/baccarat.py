"""The evidence in a tidy log of baccarat: what is impossible, and what can be tested."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab.cards import JOKER, RANKS
from cardlab.fairness import nulls, streaks
from cardlab.fairness.counts import Count, Doubt, Evidence, Impossible, overdrawn
from cardlab.fairness.reading import cells
from cardlab.fairness.reading.cells import CARDS, HIDDEN, each
from cardlab.fairness.reading.order import runs
from cardlab.fairness.reading.rounds import PAIRS, POINTS, RANK, ROOM, SIDES, TOTALS, drawn_rightly
from cardlab.fairness.wording import counted
from cardlab.games.baccarat import Rules
from cardlab.games.baccarat.rounds import WINNERS

TEN, COURTS = 10, (11, 12, 13)


def evidence(rules: Rules, log: pd.DataFrame, ties: bool) -> Evidence:
    """What a tidy `log` shows under these `rules`. `ties` is whether it keeps the tied rounds."""
    cards = np.stack([cells.padded(each(cells.ranks, log[side]), ROOM) for side in SIDES], axis=1)
    held = (cards != HIDDEN).sum(axis=2)
    has_cards, has_ranks = (held > 0).all(axis=1), bool(np.isin(RANK[cards], COURTS).any())
    given = log[TOTALS].to_numpy(float, na_value=np.nan)
    totals = np.where(has_cards[:, None], POINTS[cards].sum(axis=2) % 10, given)
    lead = np.sign(totals[:, 1] - totals[:, 0])
    winners = np.select([lead > 0, lead < 0, lead == 0], WINNERS, "")
    results = np.where(log["result"] == "", winners, log["result"])
    rows, shoes = log["row"].to_numpy(), log["shoe"].to_numpy(int, na_value=0)
    if not ties and (results == "tie").any():
        raise ValueError(f"ties=False, but row {rows[results == 'tie'][0]:,} is a tie")

    reasons = {  # of several in one round, the last stands
        **{
            at: f"Player has {totals[at, 0]:.0f} and Banker {totals[at, 1]:.0f}, but the result is "
            f"given as {results[at].title()}"
            for at in np.flatnonzero((winners != "") & (results != winners))
        },
        **{
            at: f"{SIDES[side].title()}'s cards make {totals[at, side]:.0f}, but the total is "
            f"given as {given[at, side]:.0f}"
            for at, side in np.argwhere(np.abs(given - totals) > 0)
        },
        **_overdrawn(rules, cards, np.where(shoes, shoes, -1 - np.arange(len(log))), has_ranks),
        **{
            at: _wrong_draw(rules, *(side[side != HIDDEN].tobytes() for side in cards[at]))
            for at in np.flatnonzero(has_cards & ~drawn_rightly(rules, cards))
        },
    }
    impossible = sorted(Impossible(int(rows[at]), reason) for at, reason in reasons.items())

    decided = (results == "banker") | (results == "player")
    banker_won = results[decided] == "banker"
    chance = _chances(rules)["banker"] / (1 - _chances(rules)["tie"])
    wins = replace(_share("Banker wins", banker_won, chance), unit="rounds, ties aside", crooked=1)
    opening = RANK[cards[(held >= 2).all(axis=1), :, :2]]
    despite_ties = {
        "results": [wins],
        "streaks": streaks.counts(banker_won, runs(shoes)[decided], chance),
    }
    tests = despite_ties | {
        "ties": [_share("Tie", results[results != ""] == "tie", _chances(rules)["tie"])],
        "totals": _totals(rules, totals[winners != ""]),
        "pairs": list(_pairs(rules, opening, log, has_ranks)),
        "cards": list(_cards(rules, opening, has_ranks)),
    }
    untested = {
        "ties": not ties and "With ties left out, ties, totals, pairs and cards cannot be tested.",
        "draws": not has_cards.all()
        and f"The log does not give the cards of {counted((~has_cards).sum(), 'round')}.",
        "pairs of tens": has_cards.any()
        and not has_ranks
        and "With no J, Q or K, cards are values: pairs of tens do not show.",
    }
    doubts = [
        Doubt(
            "The ties are off, as in a log that leaves them out, or writes a run of results once. "
            "If it leaves ties out, say ties=False (--no-ties). If it has each round once, say "
            "shown='all' (--shown all).",
            explains=tests,
            signs=["ties"],
        ),
        Doubt(
            "Only some rounds have their cards, and may have been picked for them. If they were "
            "not, say shown='all' (--shown all).",
            explains=["totals", "pairs", "cards"] if 0 < has_cards.sum() < len(log) else [],
        ),
    ]
    return Evidence(
        impossible, tests if ties else despite_ties, untested, doubts, [], "a cheat in every round"
    )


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
    """The rounds that take more of a rank, or of a card, than their shoe has."""
    at, held, joker = np.nonzero(cards != HIDDEN)[0], cards[cards != HIDDEN], CARDS.index(JOKER)
    of_rank = np.where((RANK[held] == TEN) & (not has_ranks), 16, 4) * rules.decks
    of_card = np.select([held < joker, held == joker], [rules.decks, 0], len(held))
    by_rank = overdrawn(at, shoes[at], RANK[held], of_rank, RANKS | {JOKER.rank: JOKER}, "the shoe")
    return by_rank | overdrawn(at, shoes[at], held, of_card, CARDS, "the shoe")


@lru_cache(8)
def _chances(rules: Rules) -> dict[Any, float]:
    """The chance of each winner, and of each total by (side, total)."""
    ends = rules.distribution(
        lambda end: (end.winner, (0, end.player.total), (1, end.banker.total))
    )
    return {
        event: sum(ways for end, ways in ends.items() if event in end) / ends.total
        for event in (*WINNERS, *np.ndindex(2, 10))
    }


def _share(what: str, hits: Array, chance: float) -> Count:
    return Count(what, int(hits.sum()), len(hits), "rounds", nulls.coin(chance).times(len(hits)))


def _totals(rules: Rules, totals: Array) -> list[Count]:
    return [
        _share(f"{name} ends on {total}", totals[:, side] == total, _chances(rules)[side, total])
        for total in reversed(range(10))
        for side, name in enumerate(map(str.title, SIDES))
    ]


def _pairs(rules: Rules, opening: Array, log: pd.DataFrame, has_ranks: bool) -> Iterator[Count]:
    """From the opening cards, or else from a scoreboard's marks. Values show no pair of tens."""
    chance = (4 * rules.decks - 1) / (52 * rules.decks - 1)
    for name, marks, (first, second) in zip(
        map(str.title, SIDES), PAIRS, opening.transpose(1, 2, 0), strict=True
    ):
        if not len(opening):
            yield _share(f"{name} has a pair", log[marks].dropna().to_numpy(bool), chance)
        elif has_ranks:
            yield _share(f"{name} has a pair", first == second, chance)
        else:
            yield _share(
                f"{name} has a pair of A to 9", (first == second) & (first != TEN), chance * 9 / 13
            )


def _cards(rules: Rules, opening: Array, has_ranks: bool) -> Iterator[Count]:
    """Each side's first two cards. Whether it has a third depends on them."""
    ranks = [rank for rank in reversed(RANKS) if has_ranks or rank not in COURTS]
    sides = {"Either side": opening, "Player": opening[:, :1], "Banker": opening[:, 1:]}
    for (whose, cards), rank in product(sides.items(), ranks):
        name, copies = ("10, J, Q or K", 16) if rank == TEN and not has_ranks else (RANKS[rank], 4)
        null = nulls.drawn(52 * rules.decks, copies * rules.decks, 2 * cards.shape[1])
        what, seen = f"{whose} is dealt any {name}", int((cards == rank).sum())
        yield Count(what, seen, cards.size, "opening cards", null.times(len(cards)))
