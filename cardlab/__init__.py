"""The real odds of table games, by exact counting and by simulation."""

from importlib import import_module
from types import ModuleType

from cardlab.cards import Card, Hand, deck, hand
from cardlab.files import save_csv
from cardlab.results import Estimate, Odds
from cardlab.showdown import Knockout, Showdown

__all__ = ["Card", "Estimate", "Hand", "Knockout", "Odds", "Showdown", "deck", "hand", "save_csv"]
_GAMES = ("baccarat", "bao", "monopoly_express", "niuniu", "suoha", "zhajinhua")


def __getattr__(name: str) -> ModuleType:
    """`from cardlab import bao` loads that game alone."""
    if name not in _GAMES:
        raise AttributeError(f"module 'cardlab' has no attribute {name!r}")
    return import_module(f"cardlab.games.{name}")
