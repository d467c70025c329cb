"""The actions so far, as people type them in English or Chinese."""

import re
from collections.abc import Iterable
from typing import TypeAlias

from cardlab._input.labels import tidy
from cardlab.betting.rules import ACTIONS, Rules, Spot

History: TypeAlias = "str | Iterable[str] | Spot"

_SPELLINGS = {
    "look": "look looks looked see sees 看牌 看",
    "fold": "fold folds folded 弃牌 棄牌 弃 棄",
    "call": "call calls called bet bets 跟注 跟註 跟牌 跟 下注 下註",
    "raise": "raise raises raised 加注 加註 加",
    "compare": "compare compares compared show shows 比牌 开牌 開牌 比 开 開",
}
_WHILE_BLIND = {
    "call": "blind 闷 悶 蒙 闷牌 悶牌 蒙牌 闷注 悶注 蒙注 闷跟 悶跟 蒙跟",
    "raise": "闷加 悶加 蒙加",
}
BLIND_WORDS = {word: action for action, words in _WHILE_BLIND.items() for word in words.split()}
WORDS = {word: act for act, words in _SPELLINGS.items() for word in words.split()} | BLIND_WORDS

# The calculator's script uses these two patterns too.
_CHINESE = sorted((word for word in WORDS if not word.isascii()), key=len, reverse=True)
WORD = "|".join([*_CHINESE, "[a-z]+"])
UNCLEAR = "|".join(
    [
        "(?<=[a-z一-鿿])[闷悶蒙][跟加]",
        "[闷悶蒙][跟加](?=[a-z一-鿿])",
        r"blind[\s_-]+(?:bet|call|raise|compare|show|fold)[a-z]*",
        r"(?:bet|call|raise|compare|show|fold)[a-z]*[\s_-]+blind",
    ]
)


def spot_after(rules: Rules, history: History) -> Spot:
    """The spot that a `history` leads to under these `rules`.

    A history is both players' actions in order, as text or a list, in English or Chinese. An
    illegal one raises ValueError at the action that is wrong, in Chinese if it has any Chinese.

    >>> spot_after(Rules(), "闷，看牌、跟注 → Look")
    after 'call look call look'
    """
    text, spot = as_text(history), rules.start
    chinese = has_chinese(text)
    if unclear := re.search(UNCLEAR, text):
        raise ValueError(
            f"“{unclear[0]}”可能是一个动作，也可能是两个；请用逗号把各个动作隔开"
            if chinese
            else f"{unclear[0]!r} may be one action or two; use one word for each, with commas"
        )
    for number, word in enumerate(re.findall(rf"{WORD}|[^\W_]+", text), start=1):
        if cause := spot.refusal(WORDS.get(word, word), word in BLIND_WORDS, chinese):
            raise ValueError(
                f"第 {number} 个动作不能是“{word}”：{cause}"
                if chinese
                else f"action {number}, {word!r}, is not allowed {spot}: {cause}"
            )
        spot = spot.after(WORDS.get(word, word))
    return spot


def label(action: str) -> str:
    """An `action` of `ACTIONS` as a label, with its English and Chinese names.

    >>> label("call")
    'Call 跟注'
    """
    return f"{action.capitalize()} {ACTIONS[action]}"


def has_chinese(*typed: object) -> bool:
    """Whether anything `typed` has a Chinese character, and so is to be answered in Chinese."""
    return bool(re.search("[一-鿿]", str(typed)))


def as_text(history: object) -> str:
    """A `history` in any of its forms as lower-case text."""
    if isinstance(history, str):
        return tidy(history)
    actions = history.history if isinstance(history, Spot) else history
    if isinstance(actions, set | frozenset) or not isinstance(actions, Iterable):
        raise ValueError(f"a history is actions in order, such as 'call look', not {history!r}")
    return ", ".join(map(as_text, actions))
