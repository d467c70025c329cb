"""The Monopoly Express adviser: a roll in any order in, the best move out, in a player's words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations
from operator import attrgetter
from typing import Any

import ipywidgets as widgets
import pandas as pd

from cardlab._input.labels import tidy
from cardlab.display.explorer import Adjust, Explorer
from cardlab.display.text import Part, listed, note, table
from cardlab.games.monopoly_express import Game
from cardlab.games.monopoly_express.advice import Option, is_close, options, played_out
from cardlab.games.monopoly_express.dice import spoken
from cardlab.games.monopoly_express.positions import jail_dice_alike, police_dice
from cardlab.games.monopoly_express.readings import NUMBERS, Reading, plural, readings
from cardlab.games.monopoly_express.rules import Placed, Position, Roll

MOST_ROWS = 6  # of placings: a roll can have a hundred, and the rest are far behind
UNANSWERED = "choose…"
Advice = dict[str, Option]  # each placing by its words, the best first


def move_explorer(
    dice: Game,
    faces: str = "",
    on_the_board: str = "",
    *,
    police: int | Sequence[int] = 0,
    scores: Sequence[int] = (),
    seed: int = 1,
) -> Explorer:
    """An explorer that says how to place a roll, and whether to roll again.

    It opens on the `faces` just rolled and those `on_the_board`, in any order, as in "two greens,
    chance as red", with so many `police`. `scores` are mine and then my rivals', in order of play.
    With rivals it plays to win, and samples that chance from the `seed`. With only my score it
    plays for the fewest turns, and with none for chips.
    """
    if not faces and not on_the_board:
        faces = ", ".join(spoken(die[0]) for die in dice.property_dice)
    mine, *others = [f"{chips:,}" for chips in scores] or [""]
    houses = [(str(count), count) for count in range(dice.max_houses + 1)]
    wide = {"width": "min(42em, 98%)"}
    questions = {
        f"die_{kind + 1}": widgets.Dropdown(options=[UNANSWERED], description=_numbered(alike))
        for kind, alike in _twins(dice).items()
    }
    explorer = Explorer(
        partial(_answer, dice, seed),
        just_rolled=widgets.Text(faces, placeholder="in any order", layout=wide),
        on_the_board=widgets.Text(on_the_board, placeholder="green, chance as green", layout=wide),
        policemen=_police_menu(dice, police_dice(dice, police, most=3)),
        houses=[*houses, ("hotel", dice.max_houses + 1)],
        gos=widgets.BoundedIntText(max=1000, description="Gos this turn"),
        my_score=widgets.Text(mine, placeholder="empty: play for chips"),
        rivals=widgets.Text("; ".join(others), placeholder="in order of play: 9,000; 4,500"),
        **questions,
    )

    def forget(**_: Any) -> list[Adjust]:
        return [Adjust(name, options=[UNANSWERED], value=UNANSWERED) for name in questions]

    return explorer.on_change("just_rolled", forget).on_change("on_the_board", forget)


def _police_menu(dice: Game, held: frozenset[int]) -> Any:
    if jail_dice_alike(dice):
        return widgets.Dropdown(options=range(4), value=len(held))
    sets = [some for count in range(4) for some in combinations((1, 2, 3), count)]
    labels = [f"on jail {_numbered(some).lower()}" if some else "none" for some in sets]
    return widgets.Dropdown(options=list(zip(labels, sets, strict=True)), value=tuple(sorted(held)))


def _answer(dice: Game, seed: int, **given: Any) -> Iterator[Part | Adjust]:
    yield from (Adjust(f"die_{kind + 1}", visible=False) for kind in _twins(dice))
    if given["policemen"] in (3, (1, 2, 3)):
        yield note("Three policemen: go to jail. The turn is over, and banks nothing.")
        return
    scores = _scores(given["my_score"], given["rivals"])
    plan = dice.best_racer() if scores else dice.best_turn()
    found = readings(dice, given["just_rolled"], given["on_the_board"])
    positions = {reading: _position(dice, reading, scores, given) for reading in found}
    advice = {key: _by_words(options(dice, plan, *at), at[1]) for key, at in positions.items()}
    now, roll = positions[found[0]]  # for the scores and the faces, which all readings share

    @cache
    def raced(reading: Reading) -> list[Option]:
        return played_out(dice, positions[reading][0], list(advice[reading].values()), seed=seed)

    def rankings() -> list[list[Option]]:
        """The moves of each reading or, with rivals, of the worst and the best one for rolling."""
        if len(scores) < 2:
            return [list(moves.values()) for moves in advice.values()]
        rolling = {key: max(move.roll for move in advice[key].values()) for key in advice}
        return [raced(end(rolling, key=rolling.__getitem__)) for end in (min, max)]

    for kind, alike in _twins(dice).items():
        shown = {key: listed([_said(*key[die - 1]) for die in alike]) for key in advice}
        answers, name = list(dict.fromkeys(shown.values())), f"die_{kind + 1}"
        again, *disagree = {moves[0].again for moves in rankings()}
        if len(answers) > 1 and (disagree or not _best_for_all(list(advice.values()), again)):
            answer = given[name] if given[name] in answers else UNANSWERED
            yield Adjust(name, options=[UNANSWERED, *answers], value=answer, visible=True)
            if answer == UNANSWERED:
                look = f"Find {_numbered(alike).lower()}, with {_faces_of(dice, alike[0])}"
                yield note(f"Here it matters which die shows which face. {look}, and choose above.")
                return
            advice = {key: moves for key, moves in advice.items() if shown[key] == answer}

    several, ranked = list(advice.values()), rankings()
    best = ranked[0][0]
    move = _best_for_all(several, best.again)[0]
    then = "roll again" if best.again else f"stop and bank {best.chips:,} chips"
    yield note(f"Place {move}, then {then}.")
    for number in re.findall(r"(?<=die )\d+|(?<=dice )\d+|(?<=and )\d+", move):
        yield note(f"Die {number} has {_faces_of(dice, int(number))}.")
    if scores and any(is_close(dice, now, moves) for moves in ranked):
        yield note("It is close: these figures cannot tell stopping from rolling.")
    if scores and not best.again and scores[0] + best.chips >= dice.target:
        yield note("That wins the race.")
    elif len(scores) > 1:
        yield _chances(move, ranked[0 if best.again else -1], roll, len(scores), len(several) > 1)
    else:
        yield _means(move, several, in_turns=bool(scores))


def _scores(mine: str, rivals: str) -> list[int]:
    """My score and then my rivals'. A comma separates scores unless three digits follow it."""
    if rivals.strip() and not mine.strip():
        raise ValueError("give your own score as well as your rivals'")
    typed = [mine, *re.split(r"[;、]|,(?!\d{3}(?!\d))", tidy(rivals))]
    scores = [tidy(text) for text in typed if text.strip()]
    for text in scores:
        if not re.fullmatch(r"\d{1,9}|\d{1,3}(,\d{3}){1,2}", text):
            raise ValueError(f"a score is a number of chips, as in 9,000; 4,500, not {text!r}")
    return [int(text.replace(",", "")) for text in scores]


def _position(
    dice: Game, reading: Reading, scores: list[int], given: dict[str, Any]
) -> tuple[Position, Roll]:
    return dice.position(
        [f"[{face}{f' as {to}' * (to != face)}]" if to else face for face, to in reading],
        police=given["policemen"],
        houses=min(given["houses"], dice.max_houses),
        hotel=given["houses"] > dice.max_houses,
        gos=given["gos"],
        scores=scores or (0,),
    )


def _by_words(found: list[Option], roll: Roll) -> Advice:
    """Placings by their words. Dice are numbered where the same words would have two values."""
    words = [_words(option.placed, roll) for option in found]
    values = Counter(said for said, _ in {(w, o.worth) for w, o in zip(words, found, strict=True)})
    advice: Advice = {}
    for said, option in zip(words, found, strict=True):
        advice.setdefault(_words(option.placed, roll, True) if values[said] > 1 else said, option)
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


def _best_for_all(several: list[Advice], again: bool) -> list[str]:
    """The placings that are best to roll `again` from, or to stop on, however the faces lie."""
    value = attrgetter("roll" if again else "chips")
    bests = [(advice, max(map(value, advice.values()))) for advice in several]
    return [
        words
        for words in several[0]
        if all(words in advice and value(advice[words]) == best for advice, best in bests)
    ]


def _chances(move: str, raced: list[Option], roll: Roll, players: int, in_doubt: bool) -> Part:
    """The chance of winning after the best move, and after the best one that does the opposite."""
    best, other = raced
    rows = [
        (move, "roll" if best.again else "stop", best.worth),
        (_words(other.placed, roll), "roll" if other.again else "stop", other.worth),
    ]
    caption = f"Races played out from here by {players} players, who all play as the racer does."
    caption += " The faces are taken to lie on the dice as least suits the advice." * in_doubt
    return table(pd.DataFrame(rows, columns=["Place", "Then", "You win"]), ".1%", caption=caption)


def _means(move: str, several: list[Advice], in_turns: bool) -> Part:
    """The best few placings, with the mean chips or turns after stopping and after rolling."""

    def span(values: list[float]) -> str:
        ends = (format(end(map(abs, values)), ".1f" if in_turns else ",.0f") for end in (min, max))
        return " to ".join(dict.fromkeys(ends))

    common = [words for words in several[0] if all(words in advice for advice in several)]
    rows = [
        (words, span([a[words].stop for a in several]), span([a[words].roll for a in several]))
        for words in list(dict.fromkeys([move, *common]))[:MOST_ROWS]
    ]
    caption = (
        "About how many more turns you need after this one, on average."
        if in_turns
        else "In chips. Rolling is an average over all that may follow, jail included."
    )
    caption += " A range depends on which die shows which face." * (len(several) > 1)
    return table(
        pd.DataFrame(rows, columns=["Place", "If you stop", "If you roll"]), caption=caption
    )


def _twins(dice: Game) -> dict[int, list[int]]:
    """For each kind of die, the numbers of the dice that have those faces."""
    return {kind: [n for n, its in enumerate(dice.kinds, 1) if its == kind] for kind in dice.kinds}


def _said(face: str, group: str) -> str:
    where = "on the board" + f" as {group}" * (group != face) if group else "just rolled"
    return spoken(f"{face}, {where}")


def _faces_of(dice: Game, number: int) -> str:
    sides = Counter(dice.property_dice[number - 1]).items()
    return listed([spoken(f) if n == 1 else f"{NUMBERS[n]} {plural(f)}" for f, n in sides])


def _numbered(numbers: Sequence[int]) -> str:
    return f"{'Die' if len(numbers) == 1 else 'Dice'} {listed([str(n) for n in numbers])}"
