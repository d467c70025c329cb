"""Is it rigged? Check a log of real deals against the exact odds."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, TypeAlias

import pandas as pd

from cardlab._input.labels import choice, must_be
from cardlab._input.numbers import exactly, flag
from cardlab.fairness import baccarat, doubts, showdown
from cardlab.fairness.counts import Impossible
from cardlab.fairness.reading import Reading, tidied
from cardlab.fairness.reading.cells import plain
from cardlab.fairness.verdicts import Verdict
from cardlab.games import named
from cardlab.games.baccarat import Rules
from cardlab.showdown import Game

__all__ = ["Impossible", "Reading", "Verdict", "check", "read"]

LEAST_ALPHA, MOST_ALPHA = 1e-12, 0.5

Log: TypeAlias = "str | PathLike[str] | pd.DataFrame | Iterable[Any]"


def read(
    game: Game | Rules | str | PathLike[str],
    log: Log,
    *,
    columns: Mapping[str, Any] | None = None,
    codes: Mapping[Any, str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    skip_bad: bool = False,
    in_order: bool = False,
) -> pd.DataFrame:
    """A `log` of a `game` as a tidy DataFrame, which you can look at, mend and give to `check`.

    The log is a path, a DataFrame or a list of deals. The result has a row for each hand, or in
    baccarat for each round, and its `attrs` say which column was taken for what. Where a log is
    not certain, the error or the verdict asks for one of these:

    - `columns`: roles for columns, by heading or by number from 1, as in `{"hands": [2, 3]}`.
    - `codes`: what words or numbers stand for, as in `{"F": "fold"}` or `{0: "player"}`.
    - `sheet`: the name of a workbook's sheet.
    - `encoding`: a text file's, if it is not UTF-8, UTF-16 or GB18030.
    - `skip_bad`: True to leave out the rows that cannot be read.
    - `in_order`: True if the rows are in the order played.

    >>> read("zhajinhua", [["Ann", "Bo", "won by"], ["As Kd 7c", "9h 4d 2s", "Ann"]]).iloc[:, :6]
       row  deal seat player     cards winner
    0    2     1  Ann         A♠ K♦ 7♣    yes
    1    2     1   Bo         9♥ 4♦ 2♠     no
    """
    for name, value, kind, wanted in [
        ("columns", columns, Mapping, "a dict of roles and columns, as in {'hands': [2, 3]}"),
        ("codes", codes, Mapping, "a dict of codes and meanings, as in {0: 'player', 1: 'banker'}"),
        ("sheet", sheet, str, "a name, such as 'Sheet1'"),
        ("encoding", encoding, str, "a name, such as 'gbk'"),
    ]:
        must_be(name, value, kind | None, wanted)
    meanings = {plain(str(code)): str(meaning) for code, meaning in (codes or {}).items()}
    frame = tidied(_game(game), log, columns, meanings, sheet, encoding, flag("skip_bad", skip_bad))
    return frame.assign(in_order=True) if flag("in_order", in_order) else frame


def check(
    game: Game | Rules | str | PathLike[str],
    log: Log,
    alpha: float = 0.01,
    *,
    shown: str = "auto",
    ties: bool = True,
    **how: Any,
) -> Verdict:
    """The verdict on a `log`: a path, a DataFrame, or a list of deals, each a list of hands.

    `game` is a showdown game, baccarat rules, or the name of either. An honest log fails with a
    chance of at most `alpha`. `shown` says how the log was kept: "folds" if it has every deal and a
    missing hand was not shown, "all" if it has every hand that was dealt, or "showdown" if it has
    only hands picked for a showdown. `ties=False` is for a baccarat log that leaves ties out. The
    other keywords, `how`, are those of `read`.

    >>> verdict = check("zhajinhua", [["As Kd 7c", "2h 2d 9s"], ["As 4d 4c", "Qh As 3c"]])
    >>> verdict.outcome, verdict.impossible
    ('failed', [Impossible(row=2, reason='A♠ is dealt twice, but the deck has 1')])
    """
    game, alpha = _game(game), float(exactly("alpha", alpha, LEAST_ALPHA, MOST_ALPHA))
    shown, ties = choice("shown", shown, ("auto", "folds", "all", "showdown")), flag("ties", ties)
    if isinstance(game, Game) and not ties:
        raise ValueError("ties=False is for baccarat")
    frame = read(game, log, **how)
    reading = Reading(**frame.attrs)  # type: ignore[arg-type]
    frame.attrs = {}  # which pandas would copy at every step
    if isinstance(game, Game):
        evidence = showdown.evidence(game, frame, keeps_hidden=shown != "all")
    else:
        evidence = baccarat.evidence(game, frame, ties)
    return Verdict(alpha, reading, doubts.weighed(evidence, frame, reading, shown))


def _game(game: Game | Rules | str | PathLike[str]) -> Game | Rules:
    game = named.game(game) if isinstance(game, str | PathLike) else game
    must_be("game", game, Game | Rules, "a game, such as zhajinhua.game() or 'baccarat'")
    return game
