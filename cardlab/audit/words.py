"""An audit's findings as sentences."""

from collections import Counter

from cardlab.audit.cases import Case
from cardlab.audit.comparers import Answer, Comparer, ask
from cardlab.cards import Hand, SuitRank
from cardlab.showdown import Game


def fault(game: Game, compare: Comparer, case: Case, answer: Answer) -> str:
    """The wrong `answer` that `compare` gave to a `case`, what is true, and why."""
    sentence = f"{_claim(case, answer)}; {_truth(game, case)}."
    for highest_first in (True, False):
        first, second = (Hand(sorted(h, reverse=highest_first)) for h in (case.first, case.second))
        if ask(compare, first, second) != answer:
            return f"{sentence} Your answer changes with the order of the cards."
    return sentence


def _claim(case: Case, answer: Answer) -> str:
    first, second = case.first, case.second
    if isinstance(answer, str):
        return f"On {first} against {second}, your comparer {answer}"
    if answer is False:
        return f"You say that {first} does not beat {second}"
    if answer == 0:
        return f"You call {first} and {second} a tie"
    return f"You rank {first} over {second}" if answer > 0 else f"You rank {second} over {first}"


def _truth(game: Game, case: Case) -> str:
    if case.expected == 0:
        return f"they tie because both are {_label(game, case.first)} and no rule parts them"
    winner, loser = (case.first, case.second) if case.expected > 0 else (case.second, case.first)
    return f"{winner} wins because {_reason(game, winner, loser)}"


def _reason(game: Game, winner: Hand, loser: Hand) -> str:
    high, low = game.rank(winner), game.rank(loser)
    name, other = _label(game, winner), _label(game, loser)
    if high < low:
        return f"it knocks out {other}"
    if high[0] != low[0]:
        return f"{name} beats {other}"
    mine, theirs = next(((x, y) for x, y in zip(high, low, strict=False) if x != y), (high, low))
    if isinstance(mine, SuitRank):
        return f"both are {name}, the suit decides, and {mine!r} beats {theirs!r}"
    return f"both are {name}, and the first tie-break to differ is {mine!r} against {theirs!r}"


def _label(game: Game, cards: Hand) -> str:
    return game.labels[game.classify(cards)]


def coverage(game: Game, covered: Counter[str], seed: int, true_or_false: bool) -> str:
    """What was tried, from the number of searches of each kind that found a pair."""
    boundaries = len(game.ranks) - 1
    at_boundaries = f"{covered['boundary']:,} of the {boundaries:,} boundaries between strengths"
    if covered["boundary"] < boundaries:
        at_boundaries += (
            " (at the rest the hands always share a card, so each met its nearest possible rival)"
        )
    sentences = (
        f"Covered: {at_boundaries}, ties at {covered['tie']:,} strengths, "
        f"{covered['categories']:,} pairs from the ends of categories and {covered['random']:,} "
        f"random pairs (seed {seed}). Each was asked in order, then shuffled from both seats."
    )
    if true_or_false:
        sentences += ' True was read as "the first hand beats the second".'
    return sentences
