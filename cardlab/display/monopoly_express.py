"""The Monopoly Express adviser: a roll in any order in, the best move out, in a player's words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import ipywidgets as widgets
import pandas as pd

from cardlab._input.labels import tidy
from cardlab.display.explorer import Adjust, Explorer
from cardlab.display.text import Part, listed, note, table
from cardlab.games.monopoly_express import Game
from cardlab.games.monopoly_express.advice import Option, options
from cardlab.games.monopoly_express.dice import spoken
from cardlab.games.monopoly_express.positions import jail_dice_alike
from cardlab.games.monopoly_express.readings import (
    NUMBERS,
    Reading,
    Showing,
    plural,
    readings,
    twins,
)
from cardlab.games.monopoly_express.rules import Placed, Roll

MOST_ROWS = 6
UNANSWERED = "choose…"
Advice = dict[str, Option]  # each placing by its words, the best first


class Measure(NamedTuple):
    """What the adviser plays for, and how to say it."""

    spec: str
    verdict: str
    caption: str


CHIPS = Measure(
    ",.0f",
    "That banks {} chips on average, counting jail as none.",
    "In chips. Rolling is an average over all that may follow, jail included, with best play.",
)
TURNS = Measure(
    ".1f",
    "You then need about {} more turns, on average.",
    "The turns needed after this one, on average. They are approximate.",
)
CHANCE = Measure(
    ".0%",
    "Your chance of beating that rival is about {}.",
    "The chance of winning, if both then play for the race. It is approximate.",
)


def move_explorer(
    dice: Game,
    faces: str = "",
    on_the_board: str = "",
    *,
    police: int | Sequence[int] = 0,
    scores: Sequence[int] = (),
) -> Explorer:
    """A roll, the board and the scores in; the best move out. The arguments are the first view."""
    if not faces and not on_the_board:
        faces = ", ".join(spoken(die[0]) for die in dice.property_dice)
    mine, *others = [f"{chips:,}" for chips in scores] or [""]
    houses = [(str(count), count) for count in range(dice.max_houses + 1)]
    wide = {"width": "min(42em, 98%)"}
    questions = {
        _control(alike): widgets.Dropdown(options=[UNANSWERED], description=_numbered(alike))
        for alike in twins(dice)
    }
    explorer = Explorer(
        partial(_answer, dice),
        just_rolled=widgets.Text(faces, placeholder="in any order", layout=wide),
        on_the_board=widgets.Text(on_the_board, placeholder="green, chance as green", layout=wide),
        policemen=_police_menu(dice, police),
        houses=[*houses, ("hotel", dice.max_houses + 1)],
        gos=widgets.BoundedIntText(max=1000, description="Gos this turn"),
        my_score=widgets.Text(mine, placeholder="empty: play for chips"),
        leading_rival=widgets.Text(f"{max(scores[1:]):,}" if others else "", placeholder="score"),
        **questions,
    )

    def forget(**_: Any) -> list[Adjust]:
        return [Adjust(name, options=[UNANSWERED], value=UNANSWERED) for name in questions]

    return explorer.on_change("just_rolled", forget).on_change("on_the_board", forget)


def _police_menu(dice: Game, police: int | Sequence[int]) -> Any:
    held = dice.position(["-"] * len(dice.property_dice), police)[0].police
    if jail_dice_alike(dice):
        return widgets.Dropdown(options=range(4), value=len(held))
    sets = [some for count in range(4) for some in combinations((1, 2, 3), count)]
    labels = [f"on jail {_numbered(some).lower()}" if some else "none" for some in sets]
    return widgets.Dropdown(options=list(zip(labels, sets, strict=True)), value=tuple(sorted(held)))


def _answer(dice: Game, **given: Any) -> Iterator[Part | Adjust]:
    for alike in twins(dice):
        yield Adjust(_control(alike), visible=False)
    if given["policemen"] in (3, (1, 2, 3)):
        yield note("Three policemen: go to jail. The turn is over, and banks nothing.")
        return
    scores = _scores(given["my_score"], given["leading_rival"])
    found = readings(dice, given["just_rolled"], given["on_the_board"])
    advice = {reading: _advice(dice, reading, scores, given) for reading in found}
    while not (agreed := _best_for_all(advice.values())):
        alike = min(twins(dice), key=partial(_doubt_left, advice))
        answers = _by_answer(advice, alike)
        answer = given[_control(alike)] if given[_control(alike)] in answers else UNANSWERED
        yield Adjust(_control(alike), options=[UNANSWERED, *answers], value=answer, visible=True)
        if answer == UNANSWERED:
            look = f"{_numbered(alike).lower()}, with {_faces_of(dice, alike[0])}"
            yield note(
                f"Here it matters which die shows which face. Find {look}, and choose above."
            )
            return
        advice = answers[answer]
    yield from _verdict(dice, agreed[0], list(advice.values()), [CHIPS, TURNS, CHANCE][len(scores)])


def _scores(mine: str, rival: str) -> list[int]:
    if rival.strip() and not mine.strip():
        raise ValueError("give your own score as well as your rival's")
    scores = []
    for text in filter(None, map(tidy, (mine, rival))):
        if not re.fullmatch(r"\d{1,9}|\d{1,3}([, ]\d{3}){1,2}", text):
            raise ValueError(f"a score is a number of chips, such as 9,000, not {text!r}")
        scores.append(int(re.sub("[, ]", "", text)))
    return scores


def _advice(dice: Game, reading: Reading, scores: list[int], given: dict[str, Any]) -> Advice:
    now, roll = dice.position(
        [showing.entry for showing in reading],
        police=given["policemen"],
        houses=min(given["houses"], dice.max_houses),
        hotel=given["houses"] > dice.max_houses,
        gos=given["gos"],
        scores=scores or (0,),
    )
    found = options(dice, dice.best_racer() if scores else dice.best_turn(), now, roll)
    worths: dict[str, set[float]] = {}
    for option in found:
        worths.setdefault(_words(option.placed, roll), set()).add(option.worth)
    advice: Advice = {}
    for option in found:
        any_dice_will_do = len(worths[_words(option.placed, roll)]) == 1
        advice.setdefault(_words(option.placed, roll, numbered=not any_dice_will_do), option)
    return advice


def _words(placed: Sequence[Placed], roll: Roll, numbered: bool = False) -> str:
    """A placing as it is said, with the dice's numbers if only some of a face are meant.

    >>> browns = [Placed(2, "brown", "brown"), Placed(3, "brown", "brown")]
    >>> _words(browns, {1: "red", 2: "brown", 3: "brown"})
    'both browns'
    """
    rolled, phrases = Counter(roll.values()), []
    for face, group in sorted({(face, group) for _, face, group in placed}):
        numbers = [die for die, *where in placed if where == [face, group]]
        count = len(numbers)
        name = spoken(face) if count == 1 else plural(face)
        name = name.capitalize() if face == "chance" else name
        if count == rolled[face]:
            phrase = f"{({1: 'the', 2: 'both'}).get(count, f'all {NUMBERS[count]}')} {name}"
        elif numbered:
            phrase = f"the {name} on {_numbered(numbers).lower()}"
        else:
            phrase = f"{NUMBERS[count]} {name}"
        phrases.append(phrase if face == group else f"{phrase} as {spoken(group)}")
    return listed(phrases) if phrases else "nothing"


def _best_moves(advice: Advice) -> list[str]:
    best = next(iter(advice.values()))
    return [
        words
        for words, option in advice.items()
        if (option.worth, option.again) == (best.worth, best.again)
    ]


def _best_for_all(several: Iterable[Advice]) -> list[str]:
    """The moves that are best however the faces lie on the dice."""
    first, *others = several
    return [
        words
        for words in _best_moves(first)
        if all(words in _best_moves(other) for other in others)
        and all(other[words].again == first[words].again for other in others)
    ]


def _by_answer(advice: dict[Reading, Advice], alike: list[int]) -> dict[str, dict[Reading, Advice]]:
    """The readings, sorted by what they say that these dice show."""
    answers: dict[str, dict[Reading, Advice]] = {}
    for reading, moves in advice.items():
        answer = listed([_said(reading[die - 1]) for die in alike])
        answers.setdefault(answer, {})[reading] = moves
    return answers


def _doubt_left(advice: dict[Reading, Advice], alike: list[int]) -> int:
    """How many readings could still be in dispute after asking about these dice."""
    answers = _by_answer(advice, alike).values()
    disputed = [len(some) for some in answers if not _best_for_all(some.values())]
    return sum(disputed) + max(disputed, default=0)


def _verdict(dice: Game, move: str, several: list[Advice], measure: Measure) -> Iterator[Part]:
    def span(words: str, figure: str) -> str:
        figures = sorted(abs(getattr(advice[words], figure)) for advice in several)
        ends = dict.fromkeys(format(figures[end], measure.spec) for end in (0, -1))
        return " to ".join(ends)

    best = several[0][move]
    then = "roll again" if best.again else f"stop and bank {best.chips:,} chips"
    if measure is CHIPS and not best.again:
        outlook = ""
    elif not best.again and best.stop == (1 if measure is CHANCE else 0):
        outlook = "That wins the race."
    else:
        outlook = measure.verdict.format(span(move, "worth"))
    yield note(f"Place {move}, then {then}. {outlook}".strip())
    for number in re.findall(r"(?<=die )\d+|(?<=dice )\d+|(?<=and )\d+", move):
        yield note(f"Die {number} has {_faces_of(dice, int(number))}.")

    common = [words for words in several[0] if all(words in advice for advice in several)]
    shown = list(dict.fromkeys([move, *common]))[:MOST_ROWS]
    rows = [(words, span(words, "stop"), span(words, "roll")) for words in shown]
    ranges = " A range depends on which die shows which face." if len(several) > 1 else ""
    frame = pd.DataFrame(rows, columns=["Place", "If you stop", "If you roll"])
    yield table(frame, caption=measure.caption + ranges)


def _said(showing: Showing) -> str:
    face = spoken(showing.face)
    if showing.group in ("", showing.face):
        return f"{face}, on the board" if showing.group else f"{face}, just rolled"
    return f"{face}, on the board as {spoken(showing.group)}"


def _faces_of(dice: Game, number: int) -> str:
    sides = Counter(dice.property_dice[number - 1]).items()
    return listed([spoken(f) if n == 1 else f"{NUMBERS[n]} {plural(f)}" for f, n in sides])


def _numbered(numbers: Sequence[int]) -> str:
    return f"{'Die' if len(numbers) == 1 else 'Dice'} {listed([str(n) for n in numbers])}"


def _control(alike: list[int]) -> str:
    return f"die_{alike[0]}"
