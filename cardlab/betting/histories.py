"""The actions so far, as people type them in English, in Teen Patti's words or in Chinese."""

import re
from collections.abc import Iterable
from typing import TypeAlias, cast

from cardlab._input.labels import tidy
from cardlab.betting.rules import ACTIONS, REPLIES, RESULTS, Rules, Spot
from cardlab.cards import Cards
from cardlab.showdown import Game

History: TypeAlias = "str | Iterable[str] | Spot"

CHINESE = ACTIONS | REPLIES | RESULTS
_SPELLINGS = {
    "look": "look looks looked see sees seen 看牌 看",
    "fold": "fold folds folded pack packs packed 弃牌 棄牌 弃 棄",
    "call": "call calls called bet bets chaal 跟注 跟註 跟牌 跟 下注 下註",
    "raise": "raise raises raised 加注 加註 加",
    "compare": "compare compares compared show shows sideshow 比牌 开牌 開牌 比 开 開",
    "accept": "accept accepts accepted 接受 同意",
    "refuse": "refuse refuses refused deny denied 拒绝 拒絕",
    "won": "won win wins 赢了 贏了 赢 贏",
    "lost": "lost lose loses 输了 輸了 输 輸",
}
_WHILE_BLIND = {
    "call": "blind 闷 悶 蒙 闷牌 悶牌 蒙牌 闷注 悶注 蒙注 闷跟 悶跟 蒙跟",
    "raise": "闷加 悶加 蒙加",
}
BLIND_WORDS = {word: action for action, words in _WHILE_BLIND.items() for word in words.split()}
WORDS = {word: act for act, words in _SPELLINGS.items() for word in words.split()} | BLIND_WORDS

# The calculator's script uses these three patterns too.
_CHINESE = sorted((word for word in WORDS if not word.isascii()), key=len, reverse=True)
WORD = "|".join([*_CHINESE, "[a-z]+"])
IGNORED = r"^(?:[^a-z一-鿿]*(?:boot|ante)s?\b)+|\bside[ _-](?=show)"
_TURN = "(?:bet|call|chaal|raise|compare|show|fold|pack)[a-z]*"
UNCLEAR = "|".join(
    [
        "(?<=[a-z一-鿿])[闷悶蒙][跟加]",
        "[闷悶蒙][跟加](?=[a-z一-鿿])",
        rf"blind[\s_-]+{_TURN}",
        rf"{_TURN}[\s_-]+blind",
    ]
)
_WHO_LOST = re.compile(r"\d\s*(?:w[oi]n|los|[赢贏输輸])")  # in "compare 3 lost", either may have
_ACTION = re.compile(rf"({WORD}|[^\W_]+)(?:[\s_-]*(\d+))?")


def spot_after(rules: Rules, history: History) -> Spot:
    """The spot that a `history` leads to under these `rules`.

    A history is everyone's actions in order, as text or a list, in English or Chinese. Where play
    goes on after a comparison, it says whether the asker "won" or "lost". An illegal history raises
    ValueError at the action that is wrong, in Chinese if it has any Chinese.

    >>> spot_after(Rules(), "闷，看牌、跟注 → Look")
    after 'call look call look'
    >>> spot_after(Rules(seats=4, compare_from=1), "blind, seen, chaal, compare 1, won").still_in
    (1, 2, 3)
    """
    text, spot = re.sub(IGNORED, "", as_text(history)), rules.start
    chinese = has_chinese(text)
    if unclear := re.search(UNCLEAR, text):
        raise ValueError(
            f"“{unclear[0]}”可能是一个动作，也可能是两个；请用逗号把各个动作隔开"
            if chinese
            else f"{unclear[0]!r} may be one action or two; use one word for each, with commas"
        )
    if _WHO_LOST.search(text):
        raise ValueError(
            "分不清是谁输了；请在逗号后写要求比牌的人是赢是输，如“比牌 3，输”"
            if chinese
            else "who lost is unclear; after a comma, say how the asker did: 'compare 3, lost'"
        )
    for number, typed in enumerate(_ACTION.finditer(text), start=1):
        try:
            spot = spot.after(read_action(spot, typed[0], chinese))
        except ValueError as error:
            place = f"第 {number} 个动作：" if chinese else f"action {number}, {spot}: "
            raise ValueError(f"{place}{error}") from None
    return spot


def decision_after(rules: Rules, history: History) -> Spot:
    """Like `spot_after`, but a spot at which no player has a choice to make is refused."""
    is_ours = isinstance(history, Spot) and history.rules == rules
    spot = cast(Spot, history) if is_ours else spot_after(rules, history)
    if spot.over or "won" in spot.actions:
        cause = spot.refusal("fold", chinese=has_chinese(history))
        raise ValueError(cause if has_chinese(history) else f"there is no choice {spot}: {cause}")
    return spot


def hand_at(game: Game, hand: "Cards | None", spot: Spot, chinese: bool) -> int | None:
    """The place in a game's table of the `hand` of the player to act, or None if they are blind."""
    size, seat = game.hand_size, spot.seat + 1
    try:
        held = game.read("" if hand is None else hand)
        if not held and not spot.blind:
            raise ValueError(f"seat {seat} has seen its cards {spot}; give them")
        if held and len(held) != size:
            raise ValueError(f"a hand has {size} cards, but '{held}' has {len(held)}")
    except ValueError as error:
        if not chinese:
            raise
        raise ValueError(
            f"请给出 {seat} 号位的 {size} 张牌，现在是“{hand or ''}”。"
            "每张都要有花色和点数（如 黑桃K），而且是这副牌里发得出的"
        ) from error
    return None if spot.blind else game.table.place(held)


def read_action(spot: Spot, typed: str, chinese: bool) -> str:
    """The one of `spot.actions` that was `typed`, or a ValueError in English or `chinese`."""
    parts = _ACTION.fullmatch(re.sub(IGNORED, "", tidy(typed)))
    word, seat = parts.groups() if parts else ("", "")
    if word not in WORDS or (seat and WORDS[word] != "compare"):
        raise ValueError(
            f"不认识“{typed}”；动作有{'、'.join(CHINESE.values())}"
            if chinese
            else f"{typed!r} is unknown; the actions are {', '.join(CHINESE)}"
        )
    action = f"compare {seat}" if seat else WORDS[word]
    if cause := spot.refusal(action, word in BLIND_WORDS, chinese):
        raise ValueError(
            f"不能“{typed}”，{cause}" if chinese else f"{typed!r} is not allowed, as {cause}"
        )
    return spot.plain(action)


def label(action: str) -> str:
    """One of a spot's `actions` as a label, with its English and Chinese names.

    >>> label("call"), label("compare 3")
    ('Call 跟注', 'Compare 3 比牌')
    """
    return f"{action.capitalize()} {CHINESE[action.split()[0]]}"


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
