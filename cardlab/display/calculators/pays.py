"""Pay-table calculators. An edge is linear in the pays, so a page needs only its slopes."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import pandas as pd

from cardlab.cards import MOST_DECKS
from cardlab.display.calculators.calculator import Calculator, Menu, Words
from cardlab.display.text import note, table
from cardlab.estimates import percent
from cardlab.games import baccarat as _baccarat
from cardlab.games import bao as _bao
from cardlab.games.baccarat.odds import Source
from cardlab.games.baccarat.settings import PRESETS
from cardlab.stakes.amounts import in_full

DECKS = range(1, MOST_DECKS + 1)
MOST_ODDS = 1_000_000  # far above any real pay
HOUSES = {
    "standard": Words("Standard", "标准"),
    "no_commission": Words("No commission", "免佣"),
    "ez": Words("EZ", "EZ"),
    "roadside": Words("Roadside", "路边摊"),
    "own": Words("This notebook's", "本笔记本的规则"),
}
TO_ONE = Words("Pays, to 1", "1 赔")
BY_CARDS = {2: Words("Two cards", "两张 1 赔"), 3: Words("Three cards", "三张 1 赔")}
BAO_PAYS = {line: Words.of(_bao.LABELS[line]) for line in _bao.PAID} | {
    "aces": Words("Ace pair", "A 宝"),
    "court_pair": Words("J, Q, K pair", "J、Q、K 宝"),
    "low_pair": Words("2 to 10 pair", "2 至 10 宝"),
}
ZERO_BEATS = {
    "nothing": Words("nothing", "不赢任何牌"),
    "zero": Words("another 0", "赢闲家的零点"),
    "points": Words("any points", "赢任何点数"),
}


# A pay's name, its label, its chips, and what one chip more adds to the edge.
Pay: TypeAlias = tuple[str, Words, Fraction, Fraction]


def baccarat(rules: Source = "standard") -> Calculator:
    """A calculator of each baccarat bet's edge, at any pays and for any number of decks.

    It opens on `rules`, which are anything that `baccarat.rules` takes, and offers the presets too.
    """
    own = _baccarat.rules(rules)
    houses = {name: _baccarat.rules(name) for name in PRESETS}
    same = (n for n, h in houses.items() if (h.settings, h.labels) == (own.settings, own.labels))
    opening = next(same, "own")
    houses.setdefault(opening, own)
    sheets = {
        f"{name},{decks}": sheet
        for name, house in houses.items()
        for decks, sheet in _sheets(house).items()
    }
    offered = [(name, HOUSES[name]) for name in houses]
    shoes = [(str(decks), Words.of(str(decks))) for decks in DECKS]
    menus = [
        Menu("rules", Words("Rules", "规则"), offered, opening, resets=True),
        Menu("decks", Words("Decks", "几副牌"), shoes, str(own.decks)),
    ]
    about = Words(
        "Exact, for a fresh shoe. Each figure is the house's edge: the mean loss on one chip. A "
        "board that counts the stake shows one more: 1.95 there is 0.95 to 1.",
        "按一靴新牌精确计算。百分比是赌场优势，即每注平均输掉的比例。"
        "连本金计的赔率要减去 1，比如 1.95 就是 1 赔 0.95。",
    )
    tables = {
        "menus": menus,
        "sheets": sheets,
        "limits": {"least": 0, "most": MOST_ODDS, "whole": False},
        "sides": [Words("the house", "赌场"), Words("the bettor", "下注者")],
        "about": about,
    }
    still = own.bets()[["label", "edge", "favours"]].set_axis(["Bet", "Edge", "Favours"], axis=1)
    return Calculator(["pays"], tables, [table(still.reset_index(drop=True), ".2%")])


def _sheets(house: _baccarat.Rules) -> dict[int, list[dict[str, Any]]]:
    """For each shoe, each bet's edge and pays. Raising a pay by one chip shows its slope."""
    odds = house.settings.odds
    prices = {bet: price if isinstance(price, tuple) else (price,) for bet, price in odds.items()}
    raised = []  # rules with every bet's first pay raised, and then any second
    for line in range(max(map(len, prices.values()))):
        more = {bet: _raised(price, line) for bet, price in prices.items() if line < len(price)}
        raised.append(_baccarat.rules(house, odds=more))
    sheets = {}
    for decks in DECKS:
        edges = _edges(house, decks)
        slopes = [_edges(rules, decks) - edges for rules in raised]
        sheets[decks] = [
            _edge(Words.of(label), edges[bet], _pays(bet, prices.get(bet, ()), slopes))
            for bet, label in house.labels.items()
        ]
    return sheets


def _edges(house: _baccarat.Rules, decks: int) -> "pd.Series[Any]":
    """The shoe changes no round's outcome, so there is no need to sort the rounds again."""
    settings = house.settings.model_copy(update={"decks": decks})
    return _baccarat.Rules(settings, house.labels, house.outcomes).bets()["edge"]


def _pays(bet: str, prices: tuple[Fraction, ...], slopes: "list[pd.Series[Any]]") -> list[Pay]:
    """Most bets have one pay. Lucky 6 may have two, and a reader's side bet has none to change."""
    names = {bet: TO_ONE} if len(prices) == 1 else {f"{bet}-{n}": w for n, w in BY_CARDS.items()}
    lines = zip(names.items(), prices, slopes, strict=False)
    return [(name, words, odds - 1, slope[bet]) for (name, words), odds, slope in lines]


def _raised(prices: tuple[Fraction, ...], line: int) -> Fraction | list[Fraction]:
    raised = [price + (number == line) for number, price in enumerate(prices)]
    return raised if len(raised) > 1 else raised[0]


def bao(rules: _bao.Rules | str = "stated") -> Calculator:
    """A calculator of the Bao banker's edge, at any pays and under each rule for the banker's 0.

    It opens on `rules`, which are from `bao.rules` or name a preset.
    """
    own = _bao.rules(rules)
    sheets = {beats: [_banker(_bao.rules(own, zero_beats=beats))] for beats in ZERO_BEATS}
    about = Words(
        "Exact, with a fair shuffle. The loser pays these chips by the winner's hand. The edge is "
        "the banker's mean gain from each player in a round, as a share of one chip.",
        "按公平洗牌精确计算。输家按赢家的牌型赔付。优势是庄家每局从每位闲家平均赢得的筹码比例。",
    )
    zero = Words("A banker's 0 beats", "庄家的零点")
    tables = {
        "menus": [Menu("zero_beats", zero, list(ZERO_BEATS.items()), own.zero_beats)],
        "sheets": sheets,
        "limits": {"least": 1, "most": _bao.MOST_PAY, "whole": True},
        "sides": [Words("the banker", "庄家"), Words("the players", "闲家")],
        "about": about,
    }
    pays = ", ".join(f"{words.english} {getattr(own, line)}" for line, words in BAO_PAYS.items())
    still = note(f"The pays: {pays}. The banker's edge is {percent(_bao.edge(own))}.")
    return Calculator(["pays"], tables, [still])


def _banker(house: _bao.Rules) -> dict[str, Any]:
    """The banker's edge, with a note on the pays that move it."""

    def edge_at(line: str, chips: int) -> Fraction:
        return _bao.edge(_bao.rules(house, **{line: chips}))

    pays = [
        (line, words, Fraction(getattr(house, line)), edge_at(line, 2) - edge_at(line, 1))
        for line, words in BAO_PAYS.items()
    ]
    moving = [words for _, words, _, slope in pays if slope]
    why = Words(
        f"Pays that change the edge: {', '.join(words.english for words in moving) or 'none'}. "
        "Where the banker and a player win with a hand equally often, its pay "
        "changes only the swings. The rule for the banker's 0 is their one difference.",
        f"影响优势的赔率：{'、'.join(words.chinese for words in moving) or '无'}。"
        "一种牌要是庄家和闲家赢的机会一样多，它的赔率就只改变输赢的起伏。"
        "双方唯一的区别是庄家零点的规矩。",
    )
    return _edge(Words("Banker's edge", "庄家的优势"), _bao.edge(house), pays) | {"note": why}


def _edge(words: Words, edge: Fraction, pays: Sequence[Pay]) -> dict[str, Any]:
    """An edge as `constant + slope × pay + …`, in fractions, so that 0 is exactly 0."""
    constant = edge - sum(slope * chips for _, _, chips, slope in pays)
    lines = [
        {
            "name": name,
            "words": label,
            "opening": in_full(chips).replace(",", ""),
            "slope": str(slope),
        }
        for name, label, chips, slope in pays
    ]
    return {"words": words, "constant": str(constant), "pays": lines}
