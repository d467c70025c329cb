"""Games in which the best hand wins: a deck and one `rank` function give all the rest."""

from cardlab.showdown.game import Game
from cardlab.showdown.odds import Odds
from cardlab.showdown.ranges import Range
from cardlab.showdown.ranking import Knockout, Rank, Ranking, swapped, variants

__all__ = ["Game", "Knockout", "Odds", "Range", "Rank", "Ranking", "swapped", "variants"]
