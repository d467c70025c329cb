"""The real odds of table games, by exact counting and by simulation.

The helper is `cards`, `distributions`, `estimates`, `experiments`, `shuffles` and `showdown`: it
deals, shuffles, classifies, counts and simulates. `games` holds rules. `stakes`, `betting`,
`fairness` and `audit` each ask one question of a game, and `display`, `report` and `cli` show the
answers.
"""

from importlib import import_module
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
    "Experiment": "games.experiments",
    "Knockout": "showdown",
    "Odds": "showdown",
    "Range": "showdown",
    "Showdown": "games.showdown",
    "save_csv": "files",
}


def __getattr__(name: str) -> Any:
    if name in _GAMES:
        return import_module(f"cardlab.games.{name}")
    if name in _PACKAGES:
        return import_module(f"cardlab.{name}")
    if name in _HOMES:
        return getattr(import_module(f"cardlab.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'cardlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_GAMES, *_PACKAGES]
