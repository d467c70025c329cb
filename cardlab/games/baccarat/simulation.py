"""Simulation by whole shoes. Rounds of one shoe depend on one another, so a trial is a shoe."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cardlab._engine.draws import State, mix
from cardlab._engine.kernels import Array, kernel
from cardlab._engine.runs import MOST_TRIALS, checked, run
from cardlab._input.numbers import whole
from cardlab.estimates import Estimate, Sums, ratio
from cardlab.frames import sampled
from cardlab.games.baccarat import odds
from cardlab.games.baccarat.rounds import PLACE, RANKS, SIDE_COUNT, SIDES, WINNERS
from cardlab.games.baccarat.shoes import FEWEST_CARDS, Procedure, play_shoe, procedure

BATCHES = 100  # at least, where there are that many shoes, so that their spread can be judged
CARDS_IN_A_BATCH = 6_000_000  # at most: about 50 ms
SHOES_IN_A_CHUNK = 10_000  # of `deal`: about 50 ms
MOST_LOGGED = 25_000  # shoes: two million rounds, in a frame of some 400 MB
PARTS = 2**80  # of a chip: integers keep a variance exact, where floats would lose digits
# [side, rank]: how many cards of that rank the side holds
HOLDS = np.array([[side.ranks.count(rank) for rank in PLACE] for side in SIDES], np.int8)


class _Shoes(NamedTuple):
    rounds: Array  # of all the shoes, in order
    lengths: Array  # the rounds in each shoe
    first_cards: Array


@kernel
def _deal(drawing: Array, how: Procedure, state: State, shoes: int) -> _Shoes:
    cards = (np.arange(how.size) % 13).astype(np.uint8)
    rounds = np.empty(shoes * (how.reach // FEWEST_CARDS), np.int32)
    lengths = np.empty(shoes, np.int64)
    first_cards = np.empty(shoes, np.uint8)
    dealt = 0
    for shoe in range(shoes):
        mix(state, cards, how.size, how.reach)
        first_cards[shoe] = cards[0]
        lengths[shoe] = play_shoe(drawing, how, cards, rounds[dealt:])
        dealt += lengths[shoe]
    return _Shoes(rounds[:dealt], lengths, first_cards)


def simulate(
    rules: odds.Source,
    shoes: int = 10**5,
    cut: int | None = 14,
    seed: int = 1,
    *,
    burn: bool = False,
    extra_round: bool = False,
) -> pd.DataFrame:
    """A Monte Carlo frame of each bet's `win` rate and `edge`, from one chip on it in every round.

    It deals so many `shoes` under `rules` from this `seed`. The 95% intervals are `win_low` to
    `win_high`, and `low` to `high`. No round starts with `cut` cards or fewer left; `cut=None`
    deals one round from each shoe. A casino's shoe has a `burn` at its start and an `extra_round`
    at its end.
    """
    house = odds.rules(rules)
    how = procedure(house.decks, cut, burn, extra_round)
    shoes, seed = checked("shoes", shoes, seed)
    gains = house.gains.to_numpy().T
    scores = np.vstack([gains > 0, -gains])  # each bet's wins, then each bet's losses
    work = partial(_batch, house.drawing, how, house.outcomes.of_round, scores)
    batch = min(shoes // BATCHES + 1, CARDS_IN_A_BATCH // how.reach)
    sums = run(work, trials=shoes, chunk=batch, seed=seed, label="shoes")

    def share(sums: Sums, least: Any, most: Any) -> Estimate:
        return replace(ratio(sums, shoes, seed, (least, most), "shoes"), spec=".2%")

    rows = [
        {"win": share(wins, 0, 1), "edge": share(losses, min(0, -max(gain)), 1)}
        for gain, wins, losses in zip(gains, *np.split(sums, 2), strict=True)
    ]
    frame = sampled(rows, main="edge").set_axis(pd.Index(house.labels, name="bet"))
    frame.attrs["rounds"] = sums[0].size
    return frame


def _batch(
    drawing: Array, how: Procedure, outcome_of: Array, scores: Array, state: State, shoes: int
) -> Array:
    """The Sums of each row of `scores[row, outcome]`, over one batch of whole shoes."""
    rounds = _deal(drawing, how, state, shoes).rounds
    times = np.bincount(outcome_of.take(rounds), minlength=scores.shape[1])
    return np.array([Sums.of(total, len(rounds)) for total in scores @ times.astype(object)])


def deal(
    rules: odds.Source,
    shoes: int = 1000,
    cut: int | None = 14,
    seed: int = 1,
    *,
    burn: bool = False,
    extra_round: bool = False,
) -> pd.DataFrame:
    """A frame with a row for each round of up to 25,000 `shoes`, indexed by shoe and round.

    Its columns are the count of each rank not yet seen before the round, the `winner`, and the gain
    on one chip for each bet. The arguments are those of `simulate`.
    """
    house = odds.rules(rules)
    how = procedure(house.decks, cut, burn, extra_round)
    shoes, seed = checked("shoes", whole("shoes", shoes, 1, MOST_LOGGED), seed)

    def work(state: State, count: int) -> list[_Shoes]:
        return [_deal(house.drawing, how, state, count)]

    parts = run(work, trials=shoes, chunk=SHOES_IN_A_CHUNK, seed=seed, label="shoes")
    dealt = _Shoes(*map(np.concatenate, zip(*parts, strict=True)))
    frame = _unseen(how, dealt)
    outcomes = house.outcomes.of_round[dealt.rounds]
    winners = [str(outcome.winner) for outcome in house.outcomes.answers]
    frame["winner"] = pd.Categorical(winners, WINNERS)[outcomes]
    for bet, gains in house.gains.items():
        frame[bet] = gains.to_numpy(float)[outcomes]
    frame.attrs = {"trials": shoes, "unit": "shoes", "seed": seed, "rounds": len(frame)}
    return frame


def _unseen(how: Procedure, dealt: _Shoes) -> pd.DataFrame:
    """The count of each rank before each round. Of a burn, only the card that is turned is seen."""
    shoe = np.arange(len(dealt.lengths)).repeat(dealt.lengths)
    start = (dealt.lengths.cumsum() - dealt.lengths)[shoe]  # the row of that shoe's first round
    held = HOLDS.take(np.divmod(dealt.rounds, SIDE_COUNT), axis=0).sum(axis=0, dtype=np.int8)
    before = held.cumsum(axis=0, dtype=np.int8) - held  # it overflows, but differences are right
    turned = how.burn * np.eye(len(RANKS), dtype=np.int8)[dealt.first_cards[shoe]]
    unseen = how.size // len(RANKS) - turned - (before - before[start])
    index = pd.MultiIndex.from_arrays([shoe, np.arange(len(shoe)) - start], names=["shoe", "round"])
    return pd.DataFrame(unseen, index, RANKS, np.int64)


def per_shoe(
    rounds: pd.DataFrame, chips: Any, per: Any = None, *, shoes: int | None = None
) -> Estimate:
    """An Estimate of `chips` a shoe over some `rounds` of a `deal`, or of their ratio to `per`.

    `chips` and `per` are each a number or a value for each round. `rounds` may be just those that
    were bet on, and a shoe with none of them counts as 0. Unless one of the three covers the whole
    deal, you must give the number of `shoes`.
    """
    if not isinstance(rounds, pd.DataFrame) or rounds.index.names != ["shoe", "round"]:
        raise ValueError("rounds must be a frame from baccarat.deal, indexed by shoe and round")
    if "seed" not in rounds.attrs:
        raise ValueError("these rounds have lost their deal's attrs; pass the rows of one deal")
    totals = _by_shoe(rounds, "chips", chips)
    sizes = None if per is None else _by_shoe(rounds, "per", per)
    if shoes is None:
        shoes = _counted_shoes(rounds, chips, per)
    shoes = whole("shoes", shoes, max(len(totals), 1), MOST_TRIALS)
    idle = [0] * (shoes - len(totals))
    sizes = [PARTS] * shoes if sizes is None else sizes + idle
    if not sum(sizes):
        raise ValueError("per adds up to 0, so there is no ratio; deal more shoes")
    x, y = np.array(totals + idle, object), np.array(sizes, object)
    sums = Sums(x.sum(), y.sum(), x @ x, x @ y, y @ y, batches=shoes)
    return ratio(sums, shoes, rounds.attrs["seed"], unit="shoes")


def _by_shoe(rounds: pd.DataFrame, name: str, values: Any) -> list[int]:
    if isinstance(values, pd.Series) and values.index.names != rounds.index.names:
        raise ValueError(f"{name} must be indexed by shoe and round, as the rounds are")
    totals = pd.Series(values, rounds.index, float).groupby("shoe").sum()
    if not np.isfinite(totals * float(PARTS)).all():
        raise ValueError(f"{name} must be finite")
    return [int(total * PARTS) for total in totals]


def _counted_shoes(rounds: pd.DataFrame, *values: Any) -> int:
    """The deal's shoes, if one argument covers them all and no other picks whole ones out.

    Whole shoes that are picked out could be the sample, or could be the only ones bet on.
    """
    given = [each for each in (rounds, *values) if isinstance(each, pd.Series | pd.DataFrame)]
    parts = sorted((each.groupby(level="shoe").size() for each in given), key=pd.Series.sum)
    lengths, shoes = parts[-1], int(rounds.attrs["trials"])
    picked = [part for part in parts if 0 < len(part) < shoes]
    has_whole_shoes = any(part.equals(lengths.reindex(part.index)) for part in picked)
    if lengths.sum() != rounds.attrs["rounds"] or has_whole_shoes:
        raise ValueError(
            "cannot tell how many shoes these rounds were taken from; give that number, counting "
            f"those with no bet, such as shoes={shoes} for the whole deal"
        )
    return shoes
