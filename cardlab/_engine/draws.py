"""Unbiased random draws for compiled kernels: xoshiro256** with Lemire's rejection."""

from typing import Any, TypeAlias, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic
from numpy.typing import NDArray

from cardlab._engine.kernels import Array, inner, kernel

State: TypeAlias = NDArray[np.uint64]
Word: TypeAlias = np.uint64
GOLDEN = Word(0x9E3779B97F4A7C15)  # SplitMix64's step: 2**64 over the golden ratio


def seeded(seed: int, *key: int) -> State:
    """The generator for a seed; each `key` gives an independent one."""
    return cast(State, np.random.SeedSequence(seed, spawn_key=key).generate_state(4, Word))


def _high_word(context: Any, a: Any, b: Any) -> Any:
    """The upper 64 bits of a 128-bit product."""

    def build(context: Any, builder: Any, signature: Any, words: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(word, wide) for word in words))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return numba.uint64(numba.uint64, numba.uint64), build


high_word = intrinsic(_high_word)


@kernel
def _rotate(word: Word, bits: int) -> Word:
    return (word << Word(bits)) | (word >> Word(64 - bits))


@kernel
def scramble(word: Word) -> Word:
    """SplitMix64's finish, which sends neighbouring words far apart."""
    word = (word ^ (word >> Word(30))) * Word(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> Word(27))) * Word(0x94D049BB133111EB)
    return word ^ (word >> Word(31))


@kernel
def branch(key: State, number: int, state: State) -> None:
    """Set `state` to the generator of one numbered trial, whatever the other trials draw."""
    for part in range(4):
        state[part] = scramble(key[part] + Word(number + 1) * GOLDEN)


@kernel
def _advance(a: Word, b: Word, c: Word, d: Word) -> tuple[Word, Word, Word, Word, Word]:
    """A step of Blackman and Vigna's xoshiro256**: 64 random bits, and the next state."""
    word = _rotate(b * Word(5), 7) * Word(9)
    c, d = c ^ a, d ^ b
    return word, a ^ d, b ^ c, c ^ (b << Word(17)), _rotate(d, 45)


@kernel
def next_word(state: State) -> Word:
    """64 random bits."""
    word, state[0], state[1], state[2], state[3] = _advance(state[0], state[1], state[2], state[3])
    return word


@inner
def fill_words(state: State, words: Array) -> None:
    """`next_word` for a whole array, with the state kept in registers."""
    a, b, c, d = state[0], state[1], state[2], state[3]
    for i in range(len(words)):
        words[i], a, b, c, d = _advance(a, b, c, d)
    state[0], state[1], state[2], state[3] = a, b, c, d


@kernel
def uniform(state: State) -> float:
    """A float from 0 up to 1."""
    return float(next_word(state) >> Word(11)) / 2.0**53


@kernel
def fair_word(state: State, outcomes: Word) -> Word:
    """A word w for which high_word(w, outcomes) is exactly uniform.

    If `outcomes` is a product, one word serves a draw for each factor n: take high_word(w, n),
    then go on with w * n (Brackett-Rozinsky and Lemire, 2024).
    """
    while True:
        word = next_word(state)
        rest = word * outcomes
        if rest >= outcomes or rest >= (Word(0) - outcomes) % outcomes:
            return word


@kernel
def below(state: State, n: int) -> int:
    """A uniform integer from 0 to n - 1."""
    return np.int64(high_word(fair_word(state, Word(n)), Word(n)))  # type: ignore[return-value]


@inner
def mix(state: State, cards: Array, among: int, count: int) -> None:
    """Bring `count` of the top `among` cards, at most 1,000, to the top in a uniform order."""
    for start in range(0, count, 6):  # Fisher and Yates's shuffle, with six draws to a word
        stop, ways = min(start + 6, count), Word(1)
        for top in range(start, stop):
            ways *= Word(among - top)
        word = fair_word(state, ways)
        for top in range(start, stop):
            here, left = Word(top), Word(among - top)
            other, word = here + high_word(word, left), word * left
            cards[here], cards[other] = cards[other], cards[here]
