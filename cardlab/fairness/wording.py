"""Small pieces of the sentences in verdicts and refusals."""

import re
import shlex
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

MOST_LISTED = 8  # names, which fill about a line
CHINESE = {
    "impossible rounds": "不可能出现的牌局",
    "categories": "牌型",
    "cards": "每张牌的次数",
    "cards by seat": "各家拿到的牌",
    "seat strength": "各家拿大牌的次数",
    "seat wins": "各家赢的次数",
    "banker": "庄家拿到最大牌的次数",
    "strong hands meeting": "冤家牌",
    "between deals": "前后两局的关联",
    "results": "庄闲胜负",
    "streaks": "长龙",
    "totals": "点数",
    "pairs": "对子",
    "ties": "和局",
    "pairs of tens": "10、J、Q、K 的对子",
    "seats": "各家之间的比较",
    "some players": "一部分玩家",
    "hidden hands": "没亮的牌",
    "draws": "补牌",
}


def quoted(text: str) -> str:
    """Someone's `text` in quotation marks, cut short and with no control characters."""
    return repr(text if len(text) <= 60 else f"{text[:59]}…")


def counted(count: int, noun: str) -> str:
    """A `count` and its `noun`, such as "1 deal" or "2,000 deals"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: Iterable[object]) -> str:
    """A list of `names` that is cut short in the middle if it is long.

    >>> some("abc"), some("abcdefghijk")
    ('a, b, c', 'a, b, c, d, e, f, …, k')
    """
    every = list(map(str, names))
    cut = len(every) > MOST_LISTED
    return ", ".join([*every[: MOST_LISTED - 2], "…", every[-1]] if cut else every)


def in_chinese(names: Iterable[str]) -> str:
    """A list of the `names` of tests, parts of a log or seats."""
    return re.sub(r"Seat (\d+)", r"\1 号位", "、".join(CHINESE.get(name, name) for name in names))


def argument(name: str, settings: Mapping[str, Any]) -> str:
    """The `columns` or `codes` with these `settings`, to paste into a call or onto the command.

    >>> argument("columns", {"hands": [2, 3], "winner": None})
    "columns={'hands': [2, 3], 'winner': None} (--column hands=2,3 --column winner=)"
    """
    typed = (f"{key}={','.join(map(str, np.ravel(it or [])))}" for key, it in settings.items())
    flags = " ".join(f"--{name[:-1]} {shlex.quote(setting)}" for setting in typed)
    return f"{name}={settings} ({flags.replace('code -', 'code=-')})"  # or -1 would be an option
