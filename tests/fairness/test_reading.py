"""Every form of log gives the same deals, or an error that names the cause."""

import csv
import io
import json
import random
from itertools import zip_longest

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardlab
from cardlab import baccarat, fairness, zhajinhua
from cardlab.cards import read
from cardlab.fairness.reading import cells, formats, grids
from cardlab.fairness.reading.cells import CARDS

GAME = zhajinhua.game()
DEALS = [cardlab.deal(cardlab.deck(), 3, 3, seed) for seed in range(40)]
TEXTS = [[held.ascii for held in deal] for deal in DEALS]
SEATS = ["seat1", "seat2", "seat3"]
SUITS = {
    "simplified": ["方块", "梅花", "红桃", "黑桃"],
    "traditional": ["方塊", "梅花", "紅心", "黑桃"],
}


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def chinese(held, script):
    return " ".join(SUITS[script][card.suit_rank] + str(card)[:-1] for card in held)


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8", name="log.csv"):
        text = content if isinstance(content, str) else as_csv(content)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


def deals_in(log, game=GAME, **options):
    return fairness.read(game, log, **options)


def hands_of(frame):
    """The deals as lists of hands, with an empty one for each that was not shown."""
    return [[read(held) for held in deal] for _, deal in frame.groupby("deal")["cards"]]


def singles(deal):
    return " ".join(deal).split()


def by_hand(row):
    return [row(n, s, held) for n, deal in enumerate(TEXTS, 1) for s, held in enumerate(deal, 1)]


WIDE = [["round", *SEATS], *([n, *deal] for n, deal in enumerate(TEXTS, 1))]
LONG = [["round", "seat", "hand"], *by_hand(lambda *row: row)]
PLAIN = as_csv(WIDE)
FORMS = {
    "a column to a seat": WIDE,
    "no header": TEXTS,
    "no header, rounds numbered": WIDE[1:],
    "seats with names": [["Ann", "Bo", "张三"], *TEXTS],
    "seats named as cards are": [["S1", "S2", "S3"], *TEXTS],
    "seats numbered by pandas": pd.DataFrame(TEXTS).to_csv(),
    "a column to a card": [singles(deal) for deal in TEXTS],
    "cards named by seat": [
        [f"p{seat}_card{card}" for seat in "123" for card in "123"],
        *map(singles, TEXTS),
    ],
    "cards named as cards are": [[f"c{n}" for n in range(1, 10)], *map(singles, TEXTS)],
    "cards named as hands are": [[f"s{s}c{c}" for s in "123" for c in "123"], *map(singles, TEXTS)],
    "cards in the order dealt": [
        [f"card{card} seat{seat}" for card in "123" for seat in "123"],
        *([singles(deal)[3 * s + c] for c in range(3) for s in range(3)] for deal in TEXTS),
    ],
    "a line of cards": "\n".join(" ".join(deal) for deal in TEXTS),
    "a line with no spaces": "\n".join("".join(singles(deal)) for deal in TEXTS),
    "a line in a column": [["id", "cards"], *([n, " ".join(d)] for n, d in enumerate(TEXTS))],
    "a line after a number": "\n".join(f"{n} {' '.join(d)}" for n, d in enumerate(TEXTS, 1)),
    "a line after a label": "\n".join(f"Deal {n}: {' '.join(d)}" for n, d in enumerate(TEXTS)),
    "commas within hands": "\n".join(";".join(h.replace(" ", ",") for h in d) for d in TEXTS),
    "quoted commas": [[held.replace(" ", ", ") for held in deal] for deal in TEXTS],
    "bars within hands": [[held.replace(" ", "|") for held in deal] for deal in TEXTS],
    "JSON lines": "\n".join(map(json.dumps, TEXTS)),
    "Python lists": [[str(held.split()) for held in deal] for deal in TEXTS],
    "a Markdown table": "\n".join(f"| {' | '.join(row)} |" for row in [SEATS, ["---"] * 3, *TEXTS]),
    "a hand to a row": LONG,
    "a hand to a row, no header": LONG[1:],
    "a hand to a row, no seats": [["Game ID", "cards"], *by_hand(lambda n, _, held: [n, held])],
    "a hand to a row, by seat": [LONG[0], *sorted(LONG[1:], key=lambda row: row[1])],
    "a hand to a row, in Chinese": [["局号", "座位", "手牌"], *LONG[1:]],
    "a hand to a row, seats as cards": [LONG[0], *by_hand(lambda n, s, h: [n, f"S{s}", h])],
    "a hand to a row, rounds reused": [LONG[0], *by_hand(lambda n, s, h: [n % 7, s, h])],
    "a hand to a row, at two tables": [
        ["table", "round", "player", "hand"],
        *by_hand(lambda n, s, h: [n // 21, n % 21, "ABC"[s - 1], h]),
    ],
    "a hand to a row, merged rounds": [
        LONG[0],
        *by_hand(lambda n, s, h: [n if s == 1 else "", s, h]),
    ],
    "a hand to a row, a card to a column": [
        ["deal", "position", "c1", "c2", "c3"],
        *by_hand(lambda n, s, h: [n, s, *h.split()]),
    ],
    "tabs": as_csv(WIDE, "\t"),
    "semicolons": as_csv(WIDE, ";"),
    "bars": as_csv(WIDE, "|"),
    "full-width commas": as_csv(WIDE, "，"),
    "spaces after commas": PLAIN.replace(",", ", "),
    "Windows line ends": PLAIN.replace("\n", "\r\n"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "a byte-order mark": "\ufeff" + as_csv([[h.replace(" ", ",") for h in d] for d in TEXTS]),
    "a title": "As of Monday,,,\nExported by,the app\n\n" + PLAIN,
    "a title and no header": "My deals\n" + as_csv(TEXTS),
    "Excel's separator line": "sep=;\n" + as_csv(WIDE, ";"),
    "a row of units": [WIDE[0], ["-", "", "", ""], *WIDE[1:]],
    "a code fence": f"```csv\n{PLAIN}```\n",
    "empty rows": PLAIN.replace("\n", "\n\n,,,\n"),
    "a header again": [*WIDE[:9], *WIDE[:1], *WIDE[9:]],
    "remarks and a total": [*WIDE[:9], ["# after lunch"], ["Day two"], *WIDE[9:], ["Total", 40]],
    "extra columns": [
        ["time", *SEATS, "wait", "pot", "note", ""],
        *(["12:30", *deal, "5s", 12.5, 'a "big", odd\none', ""] for deal in TEXTS),
    ],
    "a hand to a row, any headings": [["x", "y", "z"], *LONG[1:]],
    "a hand to a row, exported twice": [*LONG, *LONG[-9:]],
    "a deal to a row, exported twice": [*WIDE, *WIDE[1:]],
    "rows out of order": [WIDE[0], *sorted(WIDE[1:], key=lambda row: row[2])],
    "rows out of order, any headings": [list("wxyz"), *sorted(WIDE[1:], key=lambda row: row[2])],
    "ranks and suits apart": [[it for card in singles(deal) for it in card] for deal in TEXTS],
    "JSON": json.dumps(TEXTS, indent=1),
    "JSON records": json.dumps([dict(zip(WIDE[0], row, strict=True)) for row in WIDE[1:]]),
    "JSON columns": pd.DataFrame(TEXTS, columns=SEATS).to_json(),
    "JSON, hands listed": "\n".join(json.dumps({"hands": [h.split() for h in d]}) for d in TEXTS),
    "JSON, players listed": json.dumps(
        {
            "app": "x",
            "deals": [
                {"id": n, "seats": [{"name": s, "cards": h} for s, h in zip("ABC", d, strict=True)]}
                for n, d in enumerate(TEXTS)
            ],
        }
    ),
    "symbols": [list(map(str, deal)) for deal in DEALS],
    "suits first": [[" ".join(c.suit + str(c)[:-1] for c in h) for h in d] for d in DEALS],
    "capitals": PLAIN.upper(),
    "full-width letters": "".join(chr(ord(c) + 0xFEE0) if c.isalnum() else c for c in PLAIN),
    "Chinese suits": [[chinese(held, "simplified") for held in deal] for deal in DEALS],
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_file_gives_the_same_deals(form, saved):
    assert hands_of(deals_in(saved(FORMS[form]))) == DEALS


IN_MEMORY = {
    "hands": DEALS,
    "texts": TEXTS,
    "lists of cards": [[list(held) for held in deal] for deal in DEALS],
    "lists of texts": [[held.split() for held in deal] for deal in TEXTS],
    "lines": [" ".join(deal) for deal in TEXTS],
    "rows with a header": WIDE,
    "an array": np.array(TEXTS),
    "records": [dict(zip(LONG[0], row, strict=True)) for row in LONG[1:]],
    "a frame": pd.DataFrame(WIDE[1:], columns=WIDE[0]),
    "a frame of hands": pd.DataFrame(DEALS),
    "a frame whose header is a deal": pd.read_csv(io.StringIO(as_csv(TEXTS))),
    "a frame indexed by round": pd.DataFrame(LONG[1:], columns=LONG[0]).set_index(LONG[0][:2]),
    "a series": pd.Series([" ".join(deal) for deal in TEXTS]),
}


@pytest.mark.parametrize("form", IN_MEMORY)
def test_every_form_in_memory_gives_the_same_deals(form):
    assert hands_of(deals_in(IN_MEMORY[form])) == DEALS


def test_a_generator_is_a_log():
    assert hands_of(deals_in(iter(DEALS))) == DEALS


@pytest.mark.parametrize(
    ("encoding", "script", "named"),
    [
        ("utf-8", "simplified", "UTF-8"),
        ("utf-8-sig", "traditional", "UTF-8"),
        ("utf-16", "simplified", "UTF-16"),
        ("gbk", "simplified", "GBK"),
        ("big5", "traditional", "Big5"),
    ],
)
def test_encodings(encoding, script, named, saved):
    path = saved([[chinese(held, script) for held in deal] for deal in DEALS], encoding)
    assert hands_of(deals_in(path)) == hands_of(deals_in(path, encoding=encoding)) == DEALS
    assert named in fairness.check(GAME, path).reading.origin


@pytest.mark.parametrize(
    ("encoding", "letters"), [("gbk", "庄闲和"), ("gbk", "莊閒和"), ("big5", "莊閒和")]
)
@pytest.mark.parametrize("joint", ["\n", "", ","])
def test_a_short_chinese_file_is_read_rightly(encoding, letters, joint, saved):
    for length in (5, 10, 30, 200):
        results = random.Random(length).choices(range(3), [5, 5, 1], k=length)
        path = saved(joint.join(letters[result] for result in results), encoding)
        wanted = [["banker", "player", "tie"][result] for result in results]
        assert (
            list(rounds_in(path).result)
            == list(rounds_in(path, encoding=encoding).result)
            == wanted
        )


@pytest.mark.parametrize("encoding", ["gbk", "big5", "utf-8"])
def test_one_chinese_heading_decides_the_encoding(encoding, saved):
    path = saved([["贏家", "輸家"], *(deal[:2] for deal in TEXTS)], encoding)
    assert fairness.check(GAME, path).reading.columns["hands"] == ["'贏家'", "'輸家'"]


WORDS = [
    "As",
    "10h",
    "♠K",
    "2♦",
    "红桃",
    "Q",
    "of",
    "spades",
    "joker",
    "red",
    "Td",
    "1",
    "0",
    "and",
]


@given(st.lists(st.sampled_from([*WORDS, " ", " ", ",", "-", "'"]), min_size=1).map("".join))
def test_remembered_words_read_as_the_grammar_does(text):
    cells.cards("As 10h ♠K 2♦ Td joker 红桃Q")
    try:
        expected = list(read(text))
    except ValueError:
        with pytest.raises(ValueError, match="cannot read"):
            cells.cards(text)
    else:
        assert [CARDS[code] for code in cells.cards(text)] == expected


@pytest.mark.parametrize(
    "blank", ["", " ", "-", "?", "?? ?? ??", "XX XX XX", "Fold", "弃牌", None, np.nan]
)
def test_an_empty_hand_was_not_shown(blank):
    log = [
        [first, blank if n % 2 else second, third] for n, (first, second, third) in enumerate(TEXTS)
    ]
    expected = [[a, () if n % 2 else b, c] for n, (a, b, c) in enumerate(DEALS)]
    assert hands_of(deals_in(log)) == hands_of(deals_in(pd.DataFrame(log))) == expected


def test_a_hand_with_a_card_face_down_is_not_shown():
    for log in (
        [["As Kd ??", "2c 3c 4c"]],
        [["As", "Kd", "", "2c", "3c", "4c"], singles(TEXTS[0])[:6]],
    ):
        found = deals_in(log)
        assert hands_of(found)[0] == [(), read("2c 3c 4c")]


def test_a_deal_with_nothing_shown_is_still_a_deal(saved):
    rows = [["R1", *TEXTS[0][:2]], ["R2", "", ""], ["R3", "", ""], ["R4", "fold", "-"]]
    expected = [DEALS[0][:2], [(), ()], [(), ()], [(), ()]]
    assert (
        hands_of(deals_in(saved(rows))) == hands_of(deals_in([row[1:] for row in rows])) == expected
    )


def test_a_short_row_is_a_smaller_table_unless_a_header_lists_the_seats(saved):
    rows = [TEXTS[0], TEXTS[1][:2]]
    assert hands_of(deals_in(saved(rows)))[1] == DEALS[1][:2]
    assert hands_of(deals_in(saved(list(map(singles, rows)))))[1] == DEALS[1][:2]
    assert hands_of(deals_in(saved([SEATS, *rows])))[1] == [*DEALS[1][:2], ()]


def test_a_seat_first_shown_far_down_the_log_is_read(saved):
    for header in ([], [["Ann", "Bo", "Cy"]]):
        found = deals_in(saved([*header, *[TEXTS[0][:2]] * 1000, TEXTS[1]]))
        assert hands_of(found)[-1] == DEALS[1]


@pytest.mark.parametrize(
    ("header", "label"),
    [
        ([], lambda n: [n, ""]),
        (["game", "n"], lambda n: ["Zha Jin Hua", n]),
        (["hand", "n"], lambda n: [f"niu {n // 2 % 3}", n]),
        (["date", "n"], lambda n: [f"May {n // 9}", n]),
    ],
)
def test_a_log_of_ones_own_hands_has_a_deal_to_a_row(header, label, saved):
    rows = [[*label(n), deal[0]] for n, deal in enumerate(TEXTS)]
    log = [[*header, "cards"], *rows] if header else rows
    assert hands_of(deals_in(saved(log))) == [deal[:1] for deal in DEALS]


def test_a_hand_that_comes_again_in_another_deal_is_not_an_exported_copy():
    rows = by_hand(
        lambda n, seat, held: [n if seat == 1 else "", seat, held if seat < 3 else "fold"]
    )
    assert fairness.check(GAME, [LONG[0], *rows]).reading.skipped == {}


def test_seats_with_the_same_hand_are_all_read():
    assert hands_of(deals_in([TEXTS[0][:1] * 3])) == [DEALS[0][:1] * 3]


def test_a_game_of_one_card_has_a_column_to_a_seat():
    war = cardlab.Showdown(cardlab.deck(), 1, lambda hand: (0, hand[0].rank), ["card"])
    found = deals_in([["Round", "Dragon", "Tiger"], [1, "As", "Kd"], [2, "2c", "2c"]], war)
    assert list(found.seat[:2]) == ["Dragon", "Tiger"]
    assert hands_of(found) == [[read("As"), read("Kd")], [read("2c"), read("2c")]]


@pytest.mark.parametrize(
    ("form", "names"),
    [
        ("seats with names", ["Ann", "Bo", "张三"]),
        ("cards named by seat", ["p1", "p2", "p3"]),
        ("cards in the order dealt", SEATS),
        ("cards named as cards are", ["1", "2", "3"]),
        ("a hand to a row, at two tables", ["A", "B", "C"]),
    ],
)
def test_seats_keep_their_names(form, names, saved):
    first = deals_in(saved(FORMS[form]))[:3]
    assert list(first.seat + first.player) == names


def test_the_reading_accounts_for_every_row_and_column(saved):
    rows = [["Friday"], WIDE[0], WIDE[1], [], WIDE[0], [2, "As Kd Qx", "", ""], ["# late"], WIDE[3]]
    assert list(deals_in(saved(rows), skip_bad=True).row.unique()) == [3, 8]
    found = fairness.check(GAME, saved(rows), skip_bad=True)
    assert repr(found.reading).splitlines() == [
        "Read 2 deals from 'log.csv' (UTF-8, split at commas), a deal to a row, under a header "
        "in row 2.",
        "Round: column 'round'.",
        "Hands: columns 'seat1', 'seat2', 'seat3'.",
        "Skipped 1 row with nothing in: 4.",
        "Skipped 1 row above the log: 1.",
        "Skipped 1 row repeating the header: 5.",
        "Skipped 1 row of remarks: 7.",
        "Skipped 1 row that could not be read: 6.",
    ]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "it is empty"),
        ("seat1,seat2\n", "no column holds cards"),
        ("A K Q,2 3 4\n", "row 1: cannot read 'A'.* and a suit"),
        ([*TEXTS[:5], ["As Kd Qx", "2c 3c 4c"]], "row 6: cannot read 'Qx'.*skip_bad=True"),
        ([["As Kd Qx"], *([deal[0]] for deal in TEXTS)], "row 1: cannot read 'Qx'"),
        ([*TEXTS[:5], ["As Kd Qh", "oops", "2c 3c 4c"]], "row 6: cannot read 'oops'"),
        ([*TEXTS[:5], ["As Kd", "2c 3c 4c 5c"]], "row 6: 'As Kd' should have 3 cards, but has 2"),
        ("As Kd Qh 2c 3c 4c\n" * 99 + "As Kd Qh 2c", "row 100: 4 cards do not make hands of 3"),
        ([singles(deal)[:7] for deal in TEXTS], "7 columns of single cards.*columns="),
        ([[a, b if n < 9 else "quit"] for n, (a, b, _) in enumerate(TEXTS)], "row 10: .*'quit'"),
        ([*LONG, [40, 3, "2s 3s 4s"]], "row 122 gives '3' a second hand"),
        ([*LONG, [41, 1, " ".join(TEXTS[0])]], "row 122: .* should have 3 cards, but has 9"),
        (PLAIN * 3 + '41,"As Kd Qh\n' + PLAIN, "quotation mark .* has no pair"),
        (" ".join(["As Kd Qh"] * 53), "limit of 52 hands"),
        ('[{"a": 1,]', "JSON.* is not valid.*line 1"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, complaint, saved):
    with pytest.raises(ValueError, match=complaint):
        fairness.check(GAME, saved(content))


def test_columns_settle_what_is_ambiguous(saved):
    path = saved([["x", "y", "z"], *LONG[1:]])
    assert hands_of(deals_in(path, columns={"round": "X", "seat": 2})) == DEALS
    assert len(deals_in(path, columns={"round": None}).deal.unique()) == 120
    last_two = deals_in(saved(WIDE), columns={"hands": ["seat2", "4"]})
    assert hands_of(last_two) == [deal[1:] for deal in DEALS]
    for columns, complaint in [
        ({"hands": "seat9"}, "no column 'seat9'; the columns are 'round'"),
        ({"hands": 0}, "no column '0'"),
        ({"hands": None}, "no column holds cards"),
        ({"seats": 1}, "must be one of 'hands'"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            deals_in(saved(WIDE), columns=columns)


def test_what_is_not_a_log_is_refused(saved, tmp_path):
    (tmp_path / "picture.csv").write_bytes(bytes(range(256)) * 9)
    for log, complaint in [
        (tmp_path / "missing.csv", "cannot read .*No such file"),
        (tmp_path, "cannot read"),
        (saved("", name="deals.xlsx"), "not an Excel workbook"),
        (tmp_path / "picture.csv", "encoding="),
        (saved("", name="deals.png"), "is a picture"),
        (7, "a log is a path"),
        ([], "it is empty"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            deals_in(log)
    with pytest.raises(ValueError, match="is not klingon text"):
        deals_in(saved(WIDE), encoding="klingon")


@pytest.mark.parametrize(("name", "megabytes"), [("log.csv", 400), ("log.json", 50)])
def test_a_file_past_its_limit_is_refused(name, megabytes, tmp_path):
    with (tmp_path / name).open("wb") as file:
        file.truncate(megabytes * 10**6 + 1)  # a hole, which takes no room
    with pytest.raises(ValueError, match=f"limit of {megabytes} MB"):
        deals_in(tmp_path / name)


def test_a_log_past_a_limit_is_refused(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="limit of 20,000,000 rows"):
        deals_in(range(grids.MOST_ROWS + 1))
    pd.DataFrame(TEXTS).to_excel(tmp_path / "log.xlsx")
    assert hands_of(deals_in(tmp_path / "log.xlsx")) == DEALS
    monkeypatch.setitem(formats.MOST_BYTES, "an unpacked workbook", 10_000)
    with pytest.raises(ValueError, match="MB for an unpacked workbook"):
        deals_in(tmp_path / "log.xlsx")
    monkeypatch.setattr(fairness, "MOST_DEALS", 39)
    for log in (TEXTS, LONG):
        with pytest.raises(ValueError, match="limit of 39 deals"):
            deals_in(log)
    with pytest.raises(ValueError, match="limit of 39 rounds"):
        rounds_in(["BP" * 20])


def test_a_tidy_frame_can_be_mended_and_checked():
    frame = deals_in([*TEXTS, ["As Kd 2c", "As 3c 4c", ""]])
    assert fairness.check(GAME, frame).impossible == [(41, "A♠ is dealt twice, but the deck has 1")]
    assert (
        fairness.check(GAME, frame[frame.deal < 41]).p_values
        == fairness.check(GAME, TEXTS).p_values
    )
    frame.loc[len(frame) - 2, "cards"] = "ah 3c 4c"
    assert fairness.check(GAME, frame).passed
    assert deals_in(frame).equals(frame)


# Baccarat

RULES = baccarat.rules()
NAMES = dict(zip(range(2, 15), [*map(str, range(2, 11)), *"JQKA"], strict=True))


def play(seed):
    ranks = random.Random(seed).choices(range(2, 15), k=6)
    for used in (4, 5, 6):
        try:
            return ranks[:used], RULES.play(ranks[:used])
        except ValueError:
            continue


DEALT, ROUNDS = zip(*map(play, range(60)), strict=True)
RESULTS = [end.winner for end in ROUNDS]
LETTERS = [result[0].upper() for result in RESULTS]
SHOES = [LETTERS[:22], LETTERS[22:41], LETTERS[41:]]


def rounds_in(log, columns=None, **options):
    return fairness.read(RULES, log, columns=columns, **options)


def translated(*words):
    return [words[["banker", "player", "tie"].index(result)] for result in RESULTS]


def ranks(side, joint=" "):
    return joint.join(NAMES[rank] for rank in side.ranks)


def three(cards):
    return [*cards, ""][:3]


RESULT_FORMS = {
    "letters": "\n".join(LETTERS),
    "words under a header": "\n".join(["Result", *RESULTS]),
    "wins": "\n".join(translated("Banker win", "player wins", "TIE")),
    "simplified": "\n".join(["结果", *translated(*"庄闲和")]),
    "traditional": "\n".join(translated("莊家", "閒家", "和局")),
    "numbered": [["No.", "Winner"], *enumerate(LETTERS, 1)],
    "beside a bet": [["bet", "outcome"], *(["B", letter] for letter in LETTERS)],
    "beside stakes": [["player", "banker", "x"], *([100, 50, letter] for letter in LETTERS)],
    "a shoe to a row": SHOES,
    "a numbered shoe to a row": [[n, *shoe] for n, shoe in enumerate(SHOES, 1)],
    "shoes under numbers": [["shoe", *range(1, 23)], *([n, *s] for n, s in enumerate(SHOES))],
    "shoes under names": [
        ["shoe", *(f"r{n}" for n in range(22))],
        *([n, *s] for n, s in enumerate(SHOES)),
    ],
    "a shoe to a cell": [["shoe", "results"], *([n, "".join(s)] for n, s in enumerate(SHOES))],
    "a shoe after a label": "\n".join(f"Shoe {n}: {' '.join(s)}" for n, s in enumerate(SHOES)),
    "a shoe to a column": [["Shoe 1", "Shoe 2", "Shoe 3"], *zip_longest(*SHOES)],
    "one line": "".join(LETTERS),
    "a shoe to a line": "\n".join(map("".join, SHOES)).translate(str.maketrans("BPT", "庄闲和")),
    "one line of words": ",".join(RESULTS),
}


@pytest.mark.parametrize("form", RESULT_FORMS)
def test_every_form_of_results_gives_the_same_rounds(form, saved):
    found = rounds_in(saved(RESULT_FORMS[form]))
    assert list(found.result) == RESULTS
    if "shoe" in form:
        assert np.unique(found.shoe, return_counts=True)[1].tolist() == list(map(len, SHOES))


def test_results_in_memory():
    dealt = baccarat.deal(RULES, shoes=2)
    for log, results in [
        (LETTERS, RESULTS),
        (SHOES, RESULTS),
        (dealt, list(dealt.winner)),
        (dealt.winner, list(dealt.winner)),
    ]:
        assert list(rounds_in(log).result) == results


SIDES = [[ranks(end.player), ranks(end.banker)] for end in ROUNDS]
BY_VALUE = [[*three(end.player.values), *three(end.banker.values)] for end in ROUNDS]
BY_CARD = [f"{side}{card}" for side in ("pcard", "bcard") for card in "123"]
CARD_FORMS = {
    "a column to a side": [["Player", "Banker"], *SIDES],
    "Banker first": [["莊家", "閒家"], *(sides[::-1] for sides in SIDES)],
    "no header": SIDES,
    "no header, Banker first": [sides[::-1] for sides in SIDES],
    "with results": [
        ["player", "banker", "winner"],
        *([*s, r] for s, r in zip(SIDES, RESULTS, strict=True)),
    ],
    "with suits": [
        ["P", "B"],
        *([f"{held.replace(' ', '♠ ')}♥" for held in sides] for sides in SIDES),
    ],
    "with totals, ace as 1": [
        ["player", "player_\ncards", "banker", "banker_\ncards"],
        *(
            [cell for side in end for cell in (side.total, ranks(side, ",").replace("A", "1"))]
            for end in ROUNDS
        ),
    ],
    "values, a column to a card": [BY_CARD, *BY_VALUE],
    "values as pandas saves them": pd.read_csv(io.StringIO(as_csv([BY_CARD, *BY_VALUE]))).to_csv(),
    "values, columns reversed": [row[::-1] for row in [BY_CARD, *BY_VALUE]],
    "values as numpy saves them": [
        BY_CARD,
        *([card if card == "" else f"{card:.18e}" for card in row] for row in BY_VALUE),
    ],
    "notes full of numbers": [["P", "B", "note"], *([*s, "at 22, 23 or 24 of 32"] for s in SIDES)],
    "values, no header": [[n, *row] for n, row in enumerate(BY_VALUE, 1)],
    "third cards apart": [
        ["Player hand", "Player 3rd card", "Banker hand", "Banker 3rd card"],
        *(
            [c for s in sides for c in (" ".join(s.split()[:2]), "".join(s.split()[2:]))]
            for sides in SIDES
        ),
    ],
    "in the order dealt": "\n".join(" ".join(map(NAMES.get, cards)) for cards in DEALT),
    "in the order dealt, in columns": [list(map(NAMES.get, cards)) for cards in DEALT],
    "in the order dealt, named": [
        ["n", "cards"],
        *([n, " ".join(map(str, c))] for n, c in enumerate(DEALT)),
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize("form", CARD_FORMS)
def test_every_form_of_baccarat_cards_gives_the_same_rounds(form, saved):
    path = saved(CARD_FORMS[form])
    frame, wanted = rounds_in(path), "values" if "values" in form else "ranks"
    found = list(map(RULES.replay, frame.player, frame.banker))
    assert [[getattr(side, wanted) for side in end] for end in found] == [
        [getattr(side, wanted) for side in end] for end in ROUNDS
    ]
    assert fairness.check(RULES, path).impossible == []


def test_totals_alone_give_the_results():
    log = [["Player", "Banker"], *([end.player.total, end.banker.total] for end in ROUNDS)]
    seen = fairness.check(RULES, log).counts.set_index("what")["seen"]
    assert (seen["Banker wins"], seen["Tie"]) == (RESULTS.count("banker"), RESULTS.count("tie"))


def test_a_side_with_a_card_missing_has_no_known_cards():
    log = [[*BY_CARD, "result"], [9, 0, "", 8, 0, "", "P"], ["", 2, 3, 4, 5, "", "B"]]
    assert list(rounds_in(log).player) == ["9 10", ""]


def test_rows_with_no_result_are_reported():
    log = [["n", "result"], [1, "B"], [2, ""], [3, "P"]]
    assert list(rounds_in(log).row) == [2, 4]
    assert fairness.check(RULES, log).reading.skipped == {"with no result": [3]}


@pytest.mark.parametrize(
    ("log", "complaint"),
    [
        ([*LETTERS, "X"], "row 61: 'X' has 'x' among its results"),
        ([*LETTERS, "B PP"], "row 61: 'B PP' is 3 results"),
        (["BPBBPXBP", "BBPP"], "row 1: 'BPBBPXBP' has 'x'"),
        ([["B", "P", "X", "B", "B"]], "row 1: 'X' has"),
        ([["mine", "theirs"], *(["B", r] for r in LETTERS)], "all hold results.*'result': 2"),
        ([["Player wins", "Banker wins"], [30, 22], [21, 34]], "count wins"),
        ([["player", "banker", "winner"]], "columns 1, 2 all hold results"),
        ([["B", "P"], ["", "T"], ["P", "P"]], "columns 1, 2 all hold results"),
        ([["result"], [0], [1], [2]], "coded as 0, 1, 2"),
        ([["Player cards", "who"], *([sides[0], "B"] for sides in SIDES)], "Banker's cards"),
        ([BY_CARD, [0, 12, "", 3, 4, ""]], "both 0 and 12"),
        ([[n % 7, 9, 9, 9, 9, n % 5] for n in range(30)], "Say whose"),
        ([["Player total", "Banker total"], *[[1, 2]] * 9, [17, 2]], "row 11: a total is from 0"),
    ],
)
def test_what_cannot_be_read_as_baccarat_is_refused(log, complaint):
    with pytest.raises(ValueError, match=complaint):
        rounds_in(log)


def test_columns_say_whose_cards_are_whose():
    found = rounds_in([["left", "right"], *SIDES], {"player": "right", "banker": "left"})
    assert found.player[0] == SIDES[0][1]


def test_coded_results_are_read_as_declared():
    digits = [["result"], *([code] for code in translated(1, -1, 0))]
    assert list(rounds_in(digits, codes={1: "B", -1: "闲", 0: "tie"}).result) == RESULTS
    with pytest.raises(ValueError, match="a code stands for player"):
        rounds_in(digits, codes={1: "dragon"})


def test_a_game_may_be_named():
    assert (
        fairness.check("炸金花", DEALS).p_values == fairness.check(zhajinhua.game(), DEALS).p_values
    )
    assert fairness.check("EZ", LETTERS).p_values == fairness.check(RULES, LETTERS).p_values
    for game, complaint in [("poker", "one of zhajinhua"), (zhajinhua, "such as zhajinhua.game")]:
        with pytest.raises(ValueError, match=complaint):
            fairness.check(game, DEALS)
