"""Games in which the best hand wins: a deck and one `rank` function give all the rest."""

from cardlab.showdown.game import Showdown
from cardlab.showdown.odds import Odds
from cardlab.showdown.ranking import Knockout, Rank, Ranking, variants

__all__ = ["Knockout", "Odds", "Rank", "Ranking", "Showdown", "variants"]
