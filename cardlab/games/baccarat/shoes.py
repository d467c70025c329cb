"""How a shoe is dealt: the burn, the cut card and the last round."""

from typing import NamedTuple

from cardlab._engine.kernels import Array, inner
from cardlab._input.numbers import flag, whole
from cardlab.games.baccarat.rounds import MOST_CARDS, VALUES, play

FEWEST_CARDS = 4  # in a round
LONGEST_BURN = 11  # a ten, and ten more


class Procedure(NamedTuple):
    """The way in which a house deals every shoe."""

    size: int  # the cards in a full shoe
    depth: int  # the cards ahead of the cut card
    burn: bool
    extra_round: bool
    reach: int  # the most cards that can be dealt


def procedure(decks: int, cut: int | None, burn: bool, extra_round: bool) -> Procedure:
    """A checked Procedure for a shoe of so many `decks`.

    No round starts with `cut` cards or fewer left, but for the `extra_round`. With `cut=None` a
    shoe gives one round. `burn` discards cards before the first.
    """
    size = 52 * decks
    burn, extra_round = flag("burn", burn), flag("extra_round", extra_round)
    if extra_round and cut is None:
        raise ValueError("extra_round follows the cut card, so it needs a cut")
    ahead = 1 + LONGEST_BURN if burn else 1  # enough for the first round to start
    behind = 2 * MOST_CARDS - 1 if extra_round else MOST_CARDS - 1  # and for the last to end
    depth = 0 if cut is None else size - whole("cut", cut, behind, size - ahead)
    return Procedure(size, depth, burn, extra_round, reach=max(depth, ahead) + behind)


@inner
def burnt(how: Procedure, cards: Array) -> int:
    """The cards gone before the first round: one that is turned, and as many more as it shows."""
    if not how.burn:
        return 0
    return 1 + (VALUES[cards[0]] or 10)


@inner
def play_shoe(drawing: Array, how: Procedure, cards: Array, rounds: Array) -> int:
    """Fill `rounds` with those of one shuffled shoe, and return how many there are."""
    rounds[0], top = play(drawing, cards, burnt(how, cards))
    count = 1
    while top < how.depth:
        rounds[count], top = play(drawing, cards, top)
        count += 1
    if how.extra_round:
        rounds[count], top = play(drawing, cards, top)
        count += 1
    return count
