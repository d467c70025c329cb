"""The headings that give a column its role. Only a whole heading counts, never a word in one."""

import re
from collections.abc import Mapping

from cardlab._input.labels import SIMPLIFIED, tidy

HARMLESS = "harmless"  # the role of a column that is known to say nothing about the cards
NUMERALS = str.maketrans("一二三四五", "12345")


def key(heading: str) -> str:
    """A `heading` less its case, marks and any closing word for "number". Every number is 1.

    >>> key("Round No."), key("gameId"), key("座位号"), key("p_card_3"), key("閒第二張")
    ('round', 'game', '座位', 'pcard1', '闲第1张')
    """
    text = tidy(heading).translate(SIMPLIFIED | NUMERALS)
    return re.sub(r"\d+", "1", re.sub(r"[\W_]|(?:no|number|id|编?号)\W*$", "", text) or text)


def numbering(heading: str) -> list[int]:
    """The numbers in a `heading`."""
    return list(map(int, re.findall(r"\d{1,9}", tidy(heading).translate(NUMERALS))))


def _listed(headings: Mapping[str, str]) -> dict[str, str]:
    return {key(heading): role for role, its in headings.items() for heading in its.split(",")}


_SHARED = {
    "round": "round, rounds, deal, game, hand, coup, 局, 局数, 局次, 轮, 轮次, 回合",
    "time": "date, time, date time, timestamp, 日期, 时间, 時間",
    "table": "table, room, session, 桌, 台, 房间, 房間",
    HARMLESS: "#, index, note, notes, comment, comments, remark, remarks, bet, stake, pot, profit, "
    "payout, balance, place, 序号, 备注, 備註, 下注, 底池, 盈亏, 名次, "
    "row, in_order, skipped, declared",  # these four are a tidy frame's
}
SHOWDOWN = _listed(
    _SHARED
    | {
        "seat": "seat, 座位",
        "player": "player, player 1, name, name 1, user, 玩家, 玩家1, 姓名, 昵称, 账号",
        "winner": "winner, won, won by, result, 赢家, 胜者, 勝者, 获胜者, 结果, 結果",
        "banker": "banker, dealer, 庄, 庄家, 坐庄",
    }
)
BACCARAT = _listed(
    _SHARED
    | {
        "shoe": "shoe, 靴, 牌靴",
        "result": "result, results, winner, outcome, 结果, 結果, 赢家",
        "cards": "cards, card 1, 牌",
        "player": "player cards, player hand, player card 1, p card 1, 闲牌, 闲家牌, 闲第1张",
        "banker": "banker cards, banker hand, banker card 1, b card 1, 庄牌, 庄家牌, 庄第1张",
        "player_total": "player total, p total, player score, 闲点, 闲家点数",
        "banker_total": "banker total, b total, banker score, 庄点, 庄家点数",
        "player_pair": "player pair, 闲对",
        "banker_pair": "banker pair, 庄对",
    }
)
# These count only over whole hands. Over digits they may be totals, or stakes.
SIDES = _listed({"player": "player, p, punto, 闲, 闲家", "banker": "banker, b, banco, 庄, 庄家"})
# Hands that are headed by how they finished are not seats.
PLACES = _listed(
    {
        "hands": "winner, winner hand, winner's hand, winner cards, winning hand, winning cards, "
        "best, best hand, loser, loser hand, loser's hand, loser cards, losing hand, 1st, 2nd, "
        "3rd, 4th, 赢家, 赢家手牌, 获胜手牌, 最大牌, 最大手牌, 输家, 输家手牌, 第1名"
    }
)
SHOES = {"shoe1", "靴1", "第1靴"}  # over results, with a shoe to a column


def owner(heading: str) -> str:
    """The seat in a `heading` of the one pattern for single cards; any other heading as it is.

    >>> [owner(heading) for heading in ("p1_card2", "Ann card 3", "东第一张", "c1", "Ann 3")]
    ['p1', 'Ann', '东', '', 'Ann 3']
    """
    return re.sub(r"(?i)[\W_]*(?:(?:card|(?<![a-z])c)[\W_]*\d|第.[张張]牌?)$", "", heading)
