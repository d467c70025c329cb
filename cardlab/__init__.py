"""The real odds of table games, by exact counting and by simulation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardlab import shell
from cardlab.cards import JOKER, Card, Hand, deal, deck, hand
from cardlab.distributions import Distribution
from cardlab.estimates import Estimate

if TYPE_CHECKING:
    from cardlab.games.showdown import Showdown
    from cardlab.showdown import Knockout, Odds, Range
    from cardlab.spreadsheets import save_csv

__all__ = [
    "JOKER",
    "Card",
    "Distribution",
    "Estimate",
    "Hand",
    "Knockout",
    "Odds",
    "Range",
    "Showdown",
    "deal",
    "deck",
    "hand",
    "save_csv",
]

# These need numba or pandas, so each is loaded when it is first used.
_GAMES = ("baccarat", "bao", "monopoly_express", "niuniu", "suoha", "zhajinhua")
_PACKAGES = ("betting", "display", "fairness", "shuffles", "stakes")
_HOMES = {
    "Knockout": "showdown",
    "Odds": "showdown",
    "Range": "showdown",
    "Showdown": "games.showdown",
    "save_csv": "spreadsheets",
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


if notebook := shell.running_shell():
    shell.show_fractions_as_figures(notebook)
