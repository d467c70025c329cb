"""The real odds of table games, by exact counting and by simulation.

The helper is `cards`, `distributions`, `estimates`, `experiments`, `shuffles` and `showdown`: it
deals, shuffles, classifies, counts and simulates. `games` holds rules. `stakes`, `betting`,
`fairness` and `audit` each ask one question of a game, and `display`, `report` and `cli` show the
answers.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from cardlab.cards import JOKER, Card, Hand, deal, deck, hand
from cardlab.distributions import Distribution
from cardlab.estimates import Estimate, estimate

if TYPE_CHECKING:
    from cardlab.files import save_csv
    from cardlab.games.experiments import Experiment
    from cardlab.games.showdown import Showdown
    from cardlab.showdown import Knockout, Odds, Range

__all__ = [
    "JOKER",
    "Card",
    "Distribution",
    "Estimate",
    "Experiment",
    "Hand",
    "Knockout",
    "Odds",
    "Range",
    "Showdown",
    "deal",
    "deck",
    "estimate",
    "hand",
    "save_csv",
]

# These need numba or pandas, so each is loaded when it is first used.
_GAMES = ("baccarat", "bao", "monopoly_express", "niuniu", "suoha", "zhajinhua")
_PACKAGES = ("betting", "display", "fairness", "shuffles", "stakes")
_HOMES = {
    **{name: f"cardlab.games.{name}:" for name in _GAMES},
    **{name: f"cardlab.{name}:" for name in _PACKAGES},
    **{name: f"cardlab.showdown:{name}" for name in ("Knockout", "Odds", "Range")},
    "Experiment": "cardlab.games.experiments:Experiment",
    "Showdown": "cardlab.games.showdown:Showdown",
    "save_csv": "cardlab.files:save_csv",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cardlab' has no attribute {name!r}")
    return resolve_name(_HOMES[name])


def __dir__() -> list[str]:
    return [*__all__, *_GAMES, *_PACKAGES]
