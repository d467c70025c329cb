"""The compiled steps of a shuffle.

A deck is an array with its top card first, and each step rearranges it in place. `spare` is
scratch space of the same size, and `state` is the generator.
"""

from cardlab._engine.draws import State, Word, below, mix, next_word
from cardlab._engine.kernels import Array, inner

NAMES = ("fair", "riffle", "overhand", "pull", "cut", "interleave", "table")
FAIR, RIFFLE, OVERHAND, PULL, CUT, INTERLEAVE, TABLE = range(len(NAMES))
PACKET = 5  # the mean number of cards that slide off together in an overhand shuffle
MOST_PULLS = 4  # in one table shuffle


@inner
def _copy(source: Array, start: int, target: Array, to: int, count: int) -> None:
    for card in range(count):  # unsigned indices let the compiler move many cards at once
        target[Word(to + card)] = source[Word(start + card)]


@inner
def lift(deck: Array, spare: Array, skip: int, count: int) -> None:
    """Skip some cards, pull out the next `count` and put them on top."""
    _copy(deck, 0, spare, 0, len(deck))
    _copy(spare, skip, deck, 0, count)
    _copy(spare, 0, deck, count, skip)


@inner
def _riffle(deck: Array, spare: Array, state: State) -> None:
    """A coin for each place says which hand drops the card there: 0 for left and 1 for right.

    The count of 0s is where the deck was cut. The coins are used in arithmetic, since a branch on
    them would be mispredicted at every other card.
    """
    _copy(deck, 0, spare, 0, len(deck))
    left = 0  # the next card of each half
    right = len(deck)
    coins = Word(0)
    for place in range(len(deck)):
        coins = coins >> Word(1) if place % 64 else next_word(state)
        deck[place] = coins & Word(1)
        right -= deck[place]
    for place in range(len(deck)):
        coin = deck[place]
        deck[place] = spare[Word(right if coin else left)]
        left += 1 - coin
        right += coin


@inner
def _overhand(deck: Array, spare: Array, state: State) -> None:
    """Packets slide off the top into a new pile; each gap ends one with chance 1 / PACKET."""
    _copy(deck, 0, spare, 0, len(deck))
    start = 0
    for end in range(1, len(deck) + 1):
        if end == len(deck) or below(state, PACKET) == 0:
            _copy(spare, start, deck, len(deck) - end, end - start)
            start = end


@inner
def _interleave(deck: Array, spare: Array) -> None:
    _copy(deck, 0, spare, 0, len(deck))
    half = (len(deck) + 1) // 2
    for place in range(len(deck)):
        deck[place] = spare[Word(place // 2 + place % 2 * half)]


@inner
def _pull(deck: Array, spare: Array, state: State) -> None:
    skip = 1 + below(state, len(deck) - 1)
    count = 1 + below(state, len(deck) - skip)
    lift(deck, spare, skip, count)


@inner
def _cut(deck: Array, spare: Array, state: State) -> None:
    skip = 1 + below(state, len(deck) - 1)
    lift(deck, spare, skip, len(deck) - skip)


@inner
def perform(steps: Array, deck: Array, spare: Array, state: State) -> None:
    """Do each of `steps` in turn to `deck`."""
    for step in steps:
        if step == FAIR:
            mix(state, deck, len(deck), len(deck))
        elif step == RIFFLE:
            _riffle(deck, spare, state)
        elif step == OVERHAND:
            _overhand(deck, spare, state)
        elif step == PULL:
            _pull(deck, spare, state)
        elif step == CUT:
            _cut(deck, spare, state)
        elif step == INTERLEAVE:
            _interleave(deck, spare)
        elif step == TABLE:
            _interleave(deck, spare)
            for _ in range(1 + below(state, MOST_PULLS)):
                _pull(deck, spare, state)


@inner
def perform_each(steps: Array, decks: Array, spare: Array, state: State) -> None:
    """Do `steps` to each row of `decks`."""
    for deck in decks:
        perform(steps, deck, spare, state)
