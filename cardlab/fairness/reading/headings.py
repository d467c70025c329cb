"""What headings mean. A heading only chooses among the roles that its column's content allows."""

import re

from cardlab._input.labels import tidy

WORDS = {
    "table": r"table|session|room|date|day|[桌台]子?|牌桌|房[间間]?|日期",
    "shoe": r"shoe|boot|牌?靴[数數次]?",
    "round": r"(?:round|deal|game|hand|match|coup)s?|牌?[局轮輪期盘盤][数數次]?|回合|[场場]次",
    "seat": r"seat|座位?",
    "position": r"seat|position|pos|座位?|位置",  # which may also be a finishing place
    "holder": r"player|user|account|"
    r"玩家(?:名[称稱])?|用[户戶]名?|姓名|[昵暱][称稱]|[账帳賬][户戶]?",
    "winner": r"winners?|winning|won|win|best|[获獲]?[赢贏胜勝][家者方负負]?|[输輸][赢贏]",
    "bank": r"banker|bank|dealer|[庄莊]家?",
    "place": r"losers?|losing|lost|runner|place|rank|finish|st|nd|rd|th|[输輸负負]|名次|排名|第.名",
    "not winner": r"button|dealt|first|turn|host|owner|me|hero|[发發]牌|先手|房主",
    "player": r"player|punto|p|[闲閒閑]家?",
    "banker": r"banker|banco|bank|dealer|b|[庄莊]家?",
    "card": r"cards?|c|s|hand|dealt|first|second|third|\d+|st|nd|rd|手?牌面?|[补補]牌|第.[张張]牌?",
    "total": r"hand|final|total|score|points?|pts|value|sum|[点點][数數]?",
    "pair": r"pair|[对對]子?",
    "result": r"results?|winners?|outcomes?|won|"
    r"[结結赛賽]果|[赢贏]家|[胜勝][负負方者]|[开開][奖獎]",
    "bet": r"bets?|wager|stake|pick|choice|side|guess|odds|predict\w*|prev\w*|last|"
    r"[注押赔賠买買]|[预預][测測]|[选選][择擇]|玩法",
}


def words(name: str) -> str:
    """A `name` as separate words in lower case, less those that only mean "number" or "name".

    >>> words("Round No."), words("gameId"), words("座位号"), words("pcard1"), words("Winnie")
    ('round', 'game', '座位', 'p card 1', 'winnie')
    """
    spaced = tidy(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:100]))
    endings = r"(?=(?:cards?|hand|total|score|name|id)(?![a-z]))|[编編序]?[号號]$"
    found = re.findall(r"\d+|[^\W\d_]+", re.sub(endings, " ", spaced))
    filler = ("no", "num", "number", "nr", "id", "index", "name", "is", "by")
    return " ".join(word for word in found if word not in filler)


def says(name: str, *meanings: str) -> bool:
    """Whether a `name` has a whole word with one of these `meanings`, which are keys of WORDS.

    >>> says("Won by", "winner"), says("Winnie Lau", "winner")
    (True, False)
    """
    pattern = "|".join(WORDS[meaning] for meaning in meanings)
    return bool(re.search(f"(?<![a-z])(?:{pattern})(?![a-z])", words(name)))


def says_only(name: str, *meanings: str) -> bool:
    """Whether a `name` has a word with the first of these `meanings`, and none but with those.

    >>> says_only("Player card 2", "player", "card"), says_only("Player streak", "player", "card")
    (True, False)
    """
    pattern = "|".join(WORDS[meaning] for meaning in meanings)
    rest = re.sub(f"(?<![a-z])(?:{pattern})(?![a-z])", "", words(name))
    return says(name, meanings[0]) and not rest.strip()
