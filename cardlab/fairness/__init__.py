"""Is it rigged? Check a log of real deals against the exact odds."""

from collections.abc import Mapping
from os import PathLike

from cardlab._input.labels import choice
from cardlab._input.numbers import exactly, flag
from cardlab.fairness import baccarat, showdown
from cardlab.fairness.counts import Impossible
from cardlab.fairness.reading.columns import Reading, Roles
from cardlab.fairness.reading.deals import read_deals
from cardlab.fairness.reading.rounds import read_rounds
from cardlab.fairness.reading.sheets import Log
from cardlab.fairness.verdicts import Verdict
from cardlab.games import named
from cardlab.games.baccarat import Rules
from cardlab.showdown import Game

__all__ = ["Impossible", "Reading", "Verdict", "check"]

LEAST_ALPHA, MOST_ALPHA = 1e-12, 0.5


def check(
    game: "Game | Rules | str | PathLike[str]",
    log: Log,
    alpha: float = 0.01,
    *,
    columns: Roles | None = None,
    shown: str = "auto",
    ties: bool = True,
    encoding: str | None = None,
    skip_bad: bool = False,
) -> Verdict:
    """Test a log, which is a path, a DataFrame or a list of deals, each a list of hands.

    `game` is a showdown game, baccarat rules, or the name of either. A log dealt by its rules fails
    with a chance of at most `alpha`. The keywords settle what a log leaves open: the role of its
    `columns`, whether `shown` hands are "all" or only a "showdown"'s, whether a baccarat log keeps
    its `ties`, a file's `encoding`, and whether to `skip_bad` rows in place of refusing them.

    >>> verdict = check("zhajinhua", [["As Kd 7c", "2h 2d 9s"], ["As 4d 4c", "Qh As 3c"]])
    >>> verdict.passed, verdict.impossible
    (False, [Impossible(row=2, reason='A♠ is dealt twice, but the deck has 1')])
    """
    alpha = float(exactly("alpha", alpha, LEAST_ALPHA, MOST_ALPHA))
    shown = choice("shown", shown, showdown.SHOWN)
    ties, skip_bad = flag("ties", ties), flag("skip_bad", skip_bad)
    if not isinstance(columns, Mapping | None):
        raise ValueError(
            f"columns must map roles to columns, as in {{'hands': [2, 3]}}, not {columns!r}"
        )
    if not isinstance(encoding, str | None):
        raise ValueError(f"encoding must be a name, such as 'gbk', not {encoding!r}")
    if isinstance(game, str | PathLike):
        game = named.game(game)

    if isinstance(game, Game):
        if not ties:
            raise ValueError("ties=False is for baccarat")
        deals = read_deals(log, game.hand_size, columns or {}, encoding, skip_bad)
        return Verdict(alpha, deals.reading, showdown.evidence(game, deals, shown))
    if isinstance(game, Rules):
        if shown == "showdown":
            raise ValueError("baccarat has no showdown: every hand is shown")
        rounds = read_rounds(log, baccarat.fault_finder(game), columns or {}, encoding, skip_bad)
        return Verdict(alpha, rounds.reading, baccarat.evidence(game, rounds, ties))
    raise ValueError(
        f"game must be a game, such as zhajinhua.game() or baccarat.rules(), not {game!r:.60}"
    )
