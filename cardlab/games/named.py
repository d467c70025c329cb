"""A game from its name, for the command line and for `fairness.check`."""

import os
import re
from importlib import import_module
from typing import Any

from cardlab._input.labels import tidy
from cardlab.games import baccarat
from cardlab.games.baccarat.settings import PRESETS
from cardlab.showdown import Game

NAMES = {
    "zhajinhua": "炸金花 扎金花 诈金花",
    "niuniu": "牛牛 斗牛",
    "suoha": "梭哈",
    "bao": "寶 宝",
    "baccarat": "百家樂 百家乐",
}


def game(name: str | os.PathLike[str], **house_rules: Any) -> Game | baccarat.Rules:
    """The game of this `name`, in English or Chinese, under any `house_rules`.

    Baccarat's rules are found by that name, by a preset's, or by the path of a rule file.

    >>> game("Zha Jin Hua", jokers=2).hands, game("ez", decks=6).decks
    (24804, 6)
    """
    typed = re.sub(r"[\s_-]", "", tidy(str(name)))
    known = {word: key for key, others in NAMES.items() for word in (key, *others.split())}
    presets = {preset.replace("_", ""): preset for preset in PRESETS} | {"baccarat": "standard"}
    typed = known.get(typed, typed)
    if typed in presets:
        return baccarat.rules(presets[typed], **house_rules)
    if typed in NAMES:
        made: Game = import_module(f"cardlab.games.{typed}").game(**house_rules)
        return made
    if os.path.isfile(os.path.expanduser(name)):
        return baccarat.rules(os.fspath(name), **house_rules)
    names = ", ".join([*NAMES, *PRESETS])
    raise ValueError(f"{str(name)!r} is neither a baccarat rule file nor one of {names}")
