"""Is it rigged? Check a log of real deals against the exact odds."""

import math
from collections.abc import Mapping
from functools import partial
from os import PathLike
from typing import Any

import pandas as pd

from cardlab._input.cards import SUIT_NAMES
from cardlab._input.labels import choice
from cardlab._input.numbers import exactly, flag
from cardlab.fairness import baccarat, showdown
from cardlab.fairness.counts import Impossible
from cardlab.fairness.reading import deals, rounds
from cardlab.fairness.reading.cells import plain, results, size
from cardlab.fairness.reading.formats import Log, opened
from cardlab.fairness.reading.grids import within
from cardlab.fairness.reading.survey import UNREAD, Reading, Survey
from cardlab.fairness.verdicts import Verdict
from cardlab.fairness.wording import counted
from cardlab.games import named
from cardlab.games.baccarat import Rules
from cardlab.showdown import Game

__all__ = ["Impossible", "Reading", "Verdict", "check", "read"]

LEAST_ALPHA, MOST_ALPHA = 1e-12, 0.5
MOST_DEALS = 5_000_000
IF_SKIPPED = "Many rows could not be read, and they may differ from the rest. Mend them first."


def read(
    game: Game | Rules | str | PathLike[str],
    log: Log,
    *,
    columns: Mapping[str, Any] | None = None,
    codes: Mapping[Any, str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    skip_bad: bool = False,
) -> pd.DataFrame:
    """A `log` of a `game` as a tidy DataFrame, which you can look at, mend and give to `check`.

    The log is a path, a DataFrame or a list of deals. The result has a row for each hand, or in
    baccarat for each round, in the order played. Where a log is ambiguous, the error names one of
    these:

    - `columns`: roles for columns, by name or by number from 1, as in `{"hands": [2, 3]}`.
    - `codes`: what numbers stand for, as in `{0: "player", 1: "banker", 2: "tie"}`.
    - `sheet`: the name of a workbook's sheet.
    - `encoding`: a text file's, if it is not UTF-8, UTF-16, GBK or Big5.
    - `skip_bad`: True to leave out the rows that cannot be read.

    >>> read("zhajinhua", [["Ann", "Bo", "won by"], ["As Kd 7c", "fold", "Ann"]])
       row  deal seat player     cards winner  banker  in_order
    0    2     1  Ann         A♠ K♦ 7♣    yes   False      True
    1    2     1   Bo                      no   False      True
    """
    return _read(_game(game), log, columns, codes, sheet, encoding, skip_bad)[0]


def check(
    game: Game | Rules | str | PathLike[str],
    log: Log,
    alpha: float = 0.01,
    *,
    shown: str = "auto",
    ties: bool = True,
    columns: Mapping[str, Any] | None = None,
    codes: Mapping[Any, str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    skip_bad: bool = False,
) -> Verdict:
    """The verdict on a `log`: a path, a DataFrame, or a list of deals, each a list of hands.

    `game` is a showdown game, baccarat rules, or the name of either. An honest log fails with a
    chance of at most `alpha`. `shown` says what a missing hand means: "folds" if the log has every
    deal and that hand was not shown, "all" if the seat was empty, or "showdown" if the log has only
    hands picked for a showdown. `ties=False` is for a baccarat log that leaves ties out. The other
    keywords are those of `read`.

    >>> verdict = check("zhajinhua", [["As Kd 7c", "2h 2d 9s"], ["As 4d 4c", "Qh As 3c"]])
    >>> verdict.outcome, verdict.impossible
    ('failed', [Impossible(row=2, reason='A♠ is dealt twice, but the deck has 1')])
    """
    game, alpha = _game(game), float(exactly("alpha", alpha, LEAST_ALPHA, MOST_ALPHA))
    shown, ties = choice("shown", shown, showdown.SHOWN), flag("ties", ties)
    if isinstance(game, Game) and not ties:
        raise ValueError("ties=False is for baccarat")
    if isinstance(game, Rules) and shown == "showdown":
        raise ValueError("baccarat has no showdown: every hand is shown")
    frame, reading = _read(game, log, columns, codes, sheet, encoding, skip_bad)
    if isinstance(game, Game):
        evidence = showdown.evidence(game, frame, shown)
    else:
        evidence = baccarat.evidence(game, frame, ties)
    if reading.question and len(evidence.impossible) > max(2, reading.size / 10):
        impossible = counted(len(evidence.impossible), reading.unit)
        raise ValueError(f"{reading.origin}: {impossible} are impossible {reading.question}")
    if len(reading.skipped.get(UNREAD, [])) > max(2, math.sqrt(reading.size) / 2):
        evidence = evidence._replace(doubts=dict.fromkeys(evidence.tests, IF_SKIPPED))
    return Verdict(alpha, reading, evidence)


def _game(game: object) -> Game | Rules:
    game = named.game(game) if isinstance(game, str | PathLike) else game
    if not isinstance(game, Game | Rules):
        example = "zhajinhua.game() or baccarat.rules()"
        raise ValueError(f"game must be a game, such as {example}, not {game!r:.60}")
    return game


def _read(
    game: Game | Rules,
    log: Log,
    columns: Mapping[str, Any] | None,
    codes: Mapping[Any, str] | None,
    sheet: str | None,
    encoding: str | None,
    skip_bad: bool,
) -> tuple[pd.DataFrame, Reading]:
    for name, value, kind, wanted in [
        ("columns", columns, Mapping, "map roles to columns, as in {'hands': [2, 3]}"),
        ("codes", codes, Mapping, "map codes to meanings, as in {0: 'player', 1: 'banker'}"),
        ("sheet", sheet, str, "be a name, such as 'Sheet1'"),
        ("encoding", encoding, str, "be a name, such as 'gbk'"),
    ]:
        if not (value is None or isinstance(value, kind)):
            raise ValueError(f"{name} must {wanted}, not {value!r}")
    reader, unit = (deals, "deal") if isinstance(game, Game) else (rounds, "round")
    if isinstance(log, pd.DataFrame) and {*reader.COLUMNS} <= {*log} and len(log) and not columns:
        if reader.repeats(log):
            raise ValueError(f"two logs seem to be joined; renumber {reader.GROUP!r} in one")
        return log, Reading("a DataFrame", _size(log), unit, "as fairness.read gives them")
    grid = opened(log, encoding, sheet, partial(reader.worth, game))
    found = Survey(grid, reader.PLAY, flag("skip_bad", skip_bad))
    found.obey(columns or {}, reader.ROLES)
    meanings = {plain(str(code)): _meaning(str(it)) for code, it in (codes or {}).items()}
    frame, layout = reader.read(game, found, meanings)
    count = _size(frame)
    within(count, MOST_DEALS, f"{unit}s")
    return frame, found.reading(count, unit, layout)


def _meaning(text: str) -> str:
    if size(results, text) != 1 and plain(text) not in SUIT_NAMES:
        raise ValueError(f"a code stands for player, banker, tie or a suit, not {text!r}")
    return text


def _size(log: pd.DataFrame) -> int:
    return log["deal"].nunique() if "deal" in log else len(log)
