"""The ways in which people and programs write cards, as one grammar.

A card is a joker, or a rank and a suit in either order. The two may touch, or be joined by a
space, a mark or "of". A count repeats a rank, as in "two nines" or 对9. Any separator, or none,
goes between cards. Report pages run `TOKEN` and `COUNT_OR_CARD` too, so they keep to what
`display.calculators.readers.in_javascript` can translate.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import filterfalse

JOKER_RANK, JOKER_SUIT = 15, "🃏"

_WORDS = "two|three|four|five|six|seven|eight|nine|ten|jack|queen|king|ace"
RANK_NAMES = {
    **{str(rank): rank for rank in range(2, 15)},
    **{f"0{rank}": rank for rank in range(2, 10)},
    **{word: rank for rank, word in enumerate(_WORDS.split("|"), start=2)},
    **{numeral: rank for rank, numeral in enumerate("二三四五六七八九十", start=2)},
    **{"t": 10, "j": 11, "q": 12, "k": 13, "a": 14, "deuce": 2},
    **{"0": 10, "1": 14, "01": 14},
}
SUIT_NAMES = {
    name: names[0]
    for names in (
        "♠ ♤ s spade spades 黑桃 黑 葵扇",
        "♥ ♡ ❤ h heart hearts 红桃 紅桃 红心 紅心 红 紅",
        "♣ ♧ c club clubs 梅花 草花 梅 草",
        "♦ ♢ d diamond diamonds 方块 方塊 方片 方 阶砖 階磚",
    )
    for name in names.split()
}
JOKER_NAMES = ("joker", "大王", "小王", "大鬼", "小鬼", "鬼牌", "🃏", "🂿", "🃟")
COUNTS = {
    **{"two": 2, "three": 3, "four": 4, "pair of": 2, "a pair of": 2},
    **dict.fromkeys(["对", "對", "一对", "一對"], 2),
    **{
        numeral + measure: count
        for count, numerals in enumerate(["1一", "2二两兩", "3三", "4四"], start=1)
        for numeral in numerals
        for measure in "个個张張只隻"
    },
}
SEPARATORS = r"""\s,;:.、。·|/\\+&_\-–—"'“”‘’「」()\[\]{}【】"""

REPLACED = {  # Unicode's playing cards, whose rows have a knight, and invisible characters
    0x1F0A0 + 16 * row + column: f" {rank}{suit} "
    for row, suit in enumerate("♠♥♦♣")
    for column, rank in enumerate("A23456789TJ-QK", start=1)
    if rank != "-"
} | dict.fromkeys(map(ord, "\ufe0e\ufe0f\ufeff\u200b"))


def _longest(names: Iterable[str]) -> str:
    """A pattern for the longest of these that fits, which never gives way to a shorter one."""
    return f"(?>{'|'.join(sorted(names, key=len, reverse=True))})".replace(" ", "[ ]")


_NUMBERS = [name for name in RANK_NAMES if name[0] in "01"]  # these must be the whole number
_OTHERS = _longest(name for name in RANK_NAMES if name not in _NUMBERS)
_RANK = rf"(?:(?<!\d){_longest(_NUMBERS)}(?!\d)|(?!十[一二三]){_OTHERS})"
_SUIT = _longest(SUIT_NAMES)
_JOIN = r"(?:[ _-]+of[ _-]+|of|[ ]+|[._:-])"
_EDGE = r"(?:(?<![a-z\d])|(?![a-z\d]))"  # not inside a word, so "KDD 9h" holds no "D 9"
# An English count needs a plural, since "two nine" is two cards. A Chinese one is not read where
# it could go with other cards, as in 9对4 and 两张 K Q.
_COUNT = rf"""
    {_longest(filter(str.isascii, COUNTS))} [ ]+ (?= {_RANK} [e'’]?s )
    | (?! (?<= [a-z\d二三四五六七八九十] ) [对對] ) {_longest(filterfalse(str.isascii, COUNTS))}
      (?: [ ] (?! {_RANK} [ ]+ {_RANK} ) )?
"""
TOKEN = re.compile(
    rf"""
    {_EDGE} and {_EDGE} | [带帶]
    | (?P<count> {_COUNT} ) (?P<counted> {_RANK} ) (?> [e'’]?s | )
      {_EDGE} (?! {_SUIT} | [ ]+ (?P=counted) {_EDGE} )
    | (?P<plural> (?: {_WORDS} | deuce | joker ) (?= e?s (?!pade) ) | {_RANK} (?= ['’]s {_EDGE} ) )
      [e'’]?s
    | (?P<joker> (?:(?:red|black|big|small|little)[ _-]?)? {_longest(JOKER_NAMES)} )
    | (?P<rank> {_RANK})
      (?: (?P<suit> {_SUIT}) | {_JOIN} (?P<joined_suit> {_SUIT}) {_EDGE} (?! {_RANK}) )
    | (?: (?P<lead> {_SUIT}) | {_EDGE} (?P<joined_lead> {_SUIT}) {_JOIN} ) (?P<led_rank> {_RANK})
    | (?P<bare_rank> {_RANK}) (?!\.\d)
    | (?P<unknown> [^{SEPARATORS}] )
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# A first word that may be either: "and a 4", "a flush", "a 9 of clubs", "A king", "2 kings",
# "two jokers" or "3 Ks". Unlike `TOKEN`, this one heeds case.
COUNT_OR_CARD = re.compile(
    rf"""
    (?<= and[ ] ) a [ ]+ [\dAKQJTakqjt] \w*
    | \b a [ ]+ (?! and | high | kind | pair | spade | heart | club | diamond )
      (?: [a-z]{{3,}} | \w+ [ ] of )
    | \b A [ ]+ (?: {_WORDS} | deuce )
    | \b [234] [ ]+ (?: {_WORDS} ) e?s \b
    | \b (?: [234] | [Tt]wo | [Tt]hree | [Ff]our ) [ ]+ [Jj]okers
    | ^ [ ]* [234] [ ]+ (?: 10 | [2-9AKQJTakqjt] ) s (?= [ ]* $ | [ ]+ and )
    """,
    re.VERBOSE | re.ASCII,
)


def spelt(text: str, suits_needed: bool = True) -> Iterator[tuple[int, str]]:
    """Each card in a text, as its rank and its suit, which is empty if it was left out.

    The first thing that cannot be read is a ValueError that names it.

    >>> list(spelt("Ace of spades, 红10 | C.7"))
    [(14, '♠'), (10, '♥'), (7, '♣')]
    >>> list(spelt("对9带4", suits_needed=False))
    [(9, ''), (9, ''), (4, '')]
    """
    for token in TOKEN.finditer(_certain(text)):
        suitless = token["bare_rank"] or token["counted"]
        if token["unknown"] or token["plural"] or (suitless and suits_needed):
            raise ValueError(_complaint(token, suits_needed))
        if token["joker"]:
            yield JOKER_RANK, JOKER_SUIT
        elif rank := token["rank"] or token["led_rank"] or suitless:
            suit = token["suit"] or token["joined_suit"] or token["lead"] or token["joined_lead"]
            card = RANK_NAMES[rank.lower()], SUIT_NAMES[suit.lower()] if suit else ""
            yield from [card] * (COUNTS[token["count"].lower().strip()] if token["count"] else 1)


def wild_text(wild: object) -> str:
    """Wild cards as text for `spelt`. Here a plural is every card of its rank.

    "2s" is either twos or 2♠, so it is refused unless it stands beside a card such as "7h".

    >>> wild_text("twos and jokers"), wild_text([2, "7♥"]), wild_text(None)
    ('two, and joker,', '2, 7♥', '')
    """
    if isinstance(wild, Iterable) and not isinstance(wild, str):
        wild = ", ".join(map(str, wild))
    text = _certain("" if wild is None else str(wild))
    lettered = any(token["suit"] in list("hcdHCD") for token in TOKEN.finditer(text))
    for token in TOKEN.finditer(text):
        if token["count"] or (token["suit"] in ("s", "S") and not lettered):
            rank = token["counted"] or token["rank"]
            raise ValueError(
                f"which cards does {token[0]!r} make wild? "
                f"Write '{rank}' for all of that rank, or '{rank}♠' for the spade alone"
            )
    return TOKEN.sub(lambda token: f"{token['plural']}," if token["plural"] else token[0], text)


def _certain(text: str) -> str:
    """The text in plain characters, unless a word in it may be either a count or a card."""
    text = re.sub(r"[^\S \n]", " ", unicodedata.normalize("NFKC", text).translate(REPLACED))
    if unclear := COUNT_OR_CARD.search(text):
        raise ValueError(
            f"in {unclear[0]!r}, the first word may be a count or a card; "
            "write the cards one by one, with commas between them"
        )
    return text


def _complaint(token: re.Match[str], suits_needed: bool) -> str:
    words = re.finditer(rf"(?:[^{SEPARATORS}]|(?<=\d)\.\d)+", token.string)
    word = next(word[0] for word in words if word.end() > token.start())
    named = token[0] if token["plural"] or token["count"] else word[:40]
    cause = ", since it does not say how many" if token["plural"] else ""
    suit = "and a suit" if suits_needed else "with or without a suit"
    return (
        f"cannot read {named!r} as cards{cause}; write them one by one, and give each a rank "
        f"(2 to 10, J, Q, K, A) {suit}, as in As, 10♥ or 方块K"
    )
