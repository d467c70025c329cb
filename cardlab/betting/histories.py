"""The actions so far, as people type them in English or Chinese."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from cardlab._input.labels import tidy
from cardlab.betting.rules import ACTIONS, SEATS, Rules, Spot

History: TypeAlias = "str | Iterable[str] | Spot"

_SPELLINGS = {
    "look": "look looks looked see sees 看牌 看",
    "fold": "fold folds folded 弃牌 棄牌 弃 棄",
    "call": "call calls called 跟注 跟註 跟牌 跟",
    "raise": "raise raises raised 加注 加註 加",
    "compare": "compare compares compared show shows 比牌 开牌 開牌 比 开 開",
}
_WHILE_BLIND = {"call": "闷 悶 闷牌 悶牌 闷注 悶注 闷跟 悶跟", "raise": "闷加 悶加"}
BLIND_WORDS = {word: action for action, words in _WHILE_BLIND.items() for word in words.split()}
WORDS = {word: action for action, words in _SPELLINGS.items() for word in words.split()}
WORDS |= BLIND_WORDS
_CHINESE = sorted((word for word in WORDS if not word.isascii()), key=len, reverse=True)
_WORD = re.compile("|".join([*_CHINESE, "[a-z]+", "."]))


def spot_after(rules: Rules, history: History) -> Spot:
    """Where a history leads. An illegal one is refused at the action that is wrong.

    >>> spot_after(Rules(), "闷，看牌、跟注 → Look")
    after 'call look call look'
    """
    spot = rules.start
    for number, word in enumerate(_words(history), start=1):
        action = WORDS.get(word, word)
        cause = spot.refusal(action)
        if word in BLIND_WORDS and not (cause or spot.blind):
            cause = f"the {SEATS[spot.seat]} seat is no longer blind"
        if cause:
            raise ValueError(f"action {number}, {word!r}, is not allowed {spot}: {cause}")
        spot = spot.after(action)
    return spot


def label(action: str) -> str:
    """An action's two names.

    >>> label("call")
    'Call 跟注'
    """
    return f"{action.capitalize()} {ACTIONS[action]}"


def _words(history: object) -> Iterator[str]:
    if isinstance(history, Spot):
        yield from history.history
    elif isinstance(history, str):
        for run in re.findall(r"[^\W_]+", tidy(history)):
            yield from _split(run)
    elif isinstance(history, Iterable) and not isinstance(history, set | frozenset):
        for part in history:
            yield from _words(part)
    else:
        raise ValueError(f"a history is actions in order, such as 'call look', not {history!r}")


def _split(run: str) -> list[str]:
    """Chinese needs no spaces, except where 闷 and the next word could be one action or two."""
    if run not in WORDS and (unclear := re.search("[闷悶][跟加]", run)):
        raise ValueError(f"{unclear[0]!r} in {run!r} may be one action or two; put in spaces")
    words: list[str] = _WORD.findall(run)
    return words if set(words) <= set(WORDS) else [run]
