"""Every form of log gives the same deals, or an error that names the cause."""

import csv
import io
import json
import random
import re
from itertools import zip_longest
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardlab
from cardlab import baccarat, fairness, zhajinhua
from cardlab.cards import read
from cardlab.fairness.reading import cells, grids, headings
from cardlab.fairness.reading.cells import CARDS
from cardlab.files import DATA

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
    "seats with names": [["Ann", "Bo", "张三"], *TEXTS],
    "seats named as cards are": [["S1", "S2", "S3"], *TEXTS],
    "a column to a card": [singles(deal) for deal in TEXTS],
    "cards named by seat": [
        [f"p{seat}_card{card}" for seat in "123" for card in "123"],
        *map(singles, TEXTS),
    ],
    "cards named as hands are": [[f"s{s}c{c}" for s in "123" for c in "123"], *map(singles, TEXTS)],
    "cards in the order dealt": [
        [f"seat{seat} card {card}" for card in "123" for seat in "123"],
        *([singles(deal)[3 * s + c] for c in range(3) for s in range(3)] for deal in TEXTS),
    ],
    "a line of cards": "\n".join(" ".join(deal) for deal in TEXTS),
    "a line with no spaces": "\n".join("".join(singles(deal)) for deal in TEXTS),
    "a line in a column": [["round", "cards"], *([n, " ".join(d)] for n, d in enumerate(TEXTS))],
    "commas within hands": "\n".join(";".join(h.replace(" ", ",") for h in d) for d in TEXTS),
    "quoted commas": [[held.replace(" ", ", ") for held in deal] for deal in TEXTS],
    "bars within hands": [[held.replace(" ", "|") for held in deal] for deal in TEXTS],
    "JSON lines": "\n".join(map(json.dumps, TEXTS)),
    "Python lists": [[str(held.split()) for held in deal] for deal in TEXTS],
    "a Markdown table": "\n".join(f"| {' | '.join(row)} |" for row in [SEATS, ["---"] * 3, *TEXTS]),
    "a hand to a row": LONG,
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
        ["deal", "seat", "c1", "c2", "c3"],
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
    "a code fence": f"```csv\n{PLAIN}```\n",
    "empty rows": PLAIN.replace("\n", "\n\n,,,\n"),
    "a header again": [*WIDE[:9], *WIDE[:1], *WIDE[9:]],
    "remarks and a total": [*WIDE[:9], ["# after lunch"], *WIDE[9:], ["Total", 40]],
    "extra columns": [
        ["time", *SEATS, "bet", "pot", "note", ""],
        *(["12:30", *deal, "5s", 12.5, 'a "big", odd\none', ""] for deal in TEXTS),
    ],
    "a hand to a row, exported twice": [*LONG, *LONG[-9:]],
    "a deal to a row, exported twice": [*WIDE, *WIDE[1:]],
    "rows out of order": [WIDE[0], *sorted(WIDE[1:], key=lambda row: row[2])],
    "JSON": json.dumps(TEXTS, indent=1),
    "JSON records": json.dumps([dict(zip(WIDE[0], row, strict=True)) for row in WIDE[1:]]),
    "JSON columns": pd.DataFrame(TEXTS, columns=SEATS).to_json(),
    "JSON, hands listed": "\n".join(json.dumps({"hands": [h.split() for h in d]}) for d in TEXTS),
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk", "gb18030"])
def test_encodings(encoding, saved):
    symbols = [list(map(str, deal)) for deal in DEALS if encoding != "gbk"]  # GBK has no ♠
    path = saved(symbols or FORMS["Chinese suits"], encoding)
    assert hands_of(deals_in(path)) == hands_of(deals_in(path, encoding=encoding)) == DEALS


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("letters", ["庄闲和", "莊閒和"])
@pytest.mark.parametrize("joint", ["\n", "", ","])
def test_a_short_chinese_file_is_read_rightly(encoding, letters, joint, saved):
    for length in (5, 10, 30):
        results = random.Random(length).choices(range(3), [5, 5, 1], k=length)
        path = saved(joint.join(letters[result] for result in results), encoding)
        assert list(rounds_in(path).result) == [["banker", "player", "tie"][n] for n in results]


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
        [["As Kd ??", "2c 3c 4c"], TEXTS[0][:2]],
        [["As", "Kd", "", "2c", "3c", "4c"], singles(TEXTS[0])[:6]],
    ):
        found = deals_in(log)
        assert hands_of(found)[0] == [(), read("2c 3c 4c")]


def test_a_deal_with_nothing_shown_is_still_a_deal(saved):
    rows = [["R1", *TEXTS[0][:2]], ["R2", "", ""], ["R3", "---", ""], ["R4", "fold", "-"]]
    expected = [DEALS[0][:2], [(), ()], [(), ()], [(), ()]]
    assert hands_of(deals_in(saved([WIDE[0][:3], *rows]))) == expected
    assert hands_of(deals_in([row[1:] for row in rows[:2]])) == expected[:2]


def test_a_short_row_hides_its_last_hands(saved):
    rows = [TEXTS[0], TEXTS[1][:2]]
    for log in (rows, list(map(singles, rows)), [[" ".join(row)] for row in rows]):
        assert hands_of(deals_in(saved(log)))[1] == [*DEALS[1][:2], ()]


def test_whoever_has_no_row_in_a_deal_has_a_hidden_hand():
    assert hands_of(deals_in(LONG[:-2] + LONG[-1:]))[-1] == [DEALS[-1][0], DEALS[-1][2], ()]


def test_a_seat_first_shown_far_down_the_log_is_read(saved):
    for header in ([], [["Ann", "Bo", "Cy"]]):
        found = deals_in(saved([*header, *[TEXTS[0][:2]] * 1000, TEXTS[1]]))
        assert hands_of(found)[-1] == DEALS[1]


@pytest.mark.parametrize("header", [["cards"], ["round", "cards"], ["date", "my hand"]])
def test_a_log_of_ones_own_hands_has_a_deal_to_a_row(header, saved):
    labels = {"round": range(40), "date": [f"2026-05-0{1 + n // 9}" for n in range(40)]}
    rows = zip(*(labels.get(it, [deal[0] for deal in TEXTS]) for it in header), strict=True)
    assert hands_of(deals_in(saved([header, *rows]))) == [deal[:1] for deal in DEALS]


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
        "Read 2 deals from 'log.csv' (utf-8), a deal to a row.",
        "Hands: column 'seat1', 'seat2', 'seat3'.",
        "Round: column 'round'.",
        "Skipped 1 row above the log: 1.",
        "Skipped 1 row of remarks: 7.",
        "Skipped 1 row with nothing in: 4.",
        "Skipped 1 row that could not be read: 6.",
    ]


def test_the_question_lists_every_column_with_a_sample():
    log = [["Ann", "Bo", "Notes", "Shuffled by"], [*TEXTS[0][:2], "late", "Bo"]]
    with pytest.raises(ValueError, match="no role is known for column 'Shuffled by'") as refusal:
        deals_in(log)
    assert str(refusal.value).splitlines()[1:5] == [
        f"  1. 'Ann' (hands): {TEXTS[0][0]!r}",
        f"  2. 'Bo' (hands): {TEXTS[0][1]!r}",
        "  3. 'Notes' (harmless): 'late'",
        "  4. 'Shuffled by' (no role): 'Bo'",
    ]
    found = fairness.check(GAME, log, columns={"hands": [1, 2]}).reading
    assert found.columns["not used"] == ["'Notes'", "'Shuffled by'"]


@pytest.mark.parametrize("heading", ["Winnie", "last winner", "winners' cup", "seat belt", "轮流"])
def test_only_a_whole_heading_gives_a_role(heading):
    with pytest.raises(ValueError, match=f"no role is known for column .{heading}"):
        deals_in([[*SEATS, heading], [*TEXTS[0], "seat1"]])


def test_the_manual_lists_the_headings():
    manual = (DATA.parent / "docs" / "fairness.md").read_text("utf-8")
    listing = manual.partition("| Role | Headings")[2].partition("\n\n")[0]
    rows = re.findall(r"^\| (?:`(\w+)`|Harmless)[^|]*\| ([^|]+) \|", listing, re.MULTILINE)
    assert len(rows) > 10
    for role, listed in rows:
        for heading in listed.split(", "):
            found = {it.get(headings.key(heading)) for it in (headings.SHOWDOWN, headings.BACCARAT)}
            assert (role or headings.HARMLESS) in found, heading


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "it is empty"),
        ("seat1,seat2\n", "the role 'hands' needs"),
        ([["Ann", "Bo"], *[["9 5 5", "K 4 2"]] * 3], "'hands' needs .* Each card needs its suit"),
        ([*TEXTS[:5], ["As Kd Qx", "2c 3c 4c"]], "row 6, column 1: cannot read 'Qx'"),
        ([["As Kd Qx"], *([deal[0]] for deal in TEXTS)], "row 1, column 1: cannot read 'Qx'"),
        ([*WIDE, [41, "As Kd 3 of Dimonds"]], "row 42, column 'seat1': 'Dimonds' is not a suit"),
        ([*WIDE, [41, "As Kd 3"]], "row 42, column 'seat1': cannot read '3'.* and a suit"),
        ([*WIDE, [41, "#REF!"]], "row 42, column 'seat1': .*REF"),
        ([*TEXTS[:5], ["As Kd Qh", "gave up"]], "row 6, column 2: 'gave up' is not cards"),
        ([*TEXTS[:5], ["As Kd", "2c 3c 4c 5c"]], "row 6, column 1: 'As Kd' has 2 cards"),
        ("As Kd Qh 2c 3c 4c\n" * 99 + "As Kd Qh 2c", "row 100, column 1: .* has 4 cards"),
        ([singles(deal)[:7] for deal in TEXTS], "the role 'hands' needs"),
        ([*LONG, [40, 3, "2s 3s 4s"]], "row 122 gives '3' a second hand"),
        (PLAIN * 3 + '41,"As Kd Qh\n' + PLAIN, "quotation mark at or before line 165"),
        (" ".join(["As Kd Qh"] * 53), "from 1 to 17 hands, but this log's largest has 53"),
        ('[{"a": 1,]', "not valid JSON"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, complaint, saved):
    with pytest.raises(ValueError, match=complaint):
        fairness.check(GAME, saved(content))


@pytest.mark.parametrize(
    ("game", "log", "is_advised"),
    [
        (GAME, [*TEXTS, *[["As Kd Qx"]] * 3], True),
        (GAME, [*TEXTS, *[["As Kd Qx"]] * 4], False),
        (GAME, [*TEXTS, ["F"]], False),
        ("baccarat", [*"BPBPPB", "nul"], False),
    ],
    ids=["three slips", "four", "a fold's mark", "a kind of result"],
)
def test_skipping_is_advised_only_for_a_few_slips(game, log, is_advised):
    with pytest.raises(ValueError, match=r"row \d+, column 1") as it:
        fairness.read(game, log)
    assert ("--skip-bad" in str(it.value)) == is_advised


def test_columns_give_roles_by_heading_or_number(saved):
    path = saved([["x", "y", "z"], *LONG[1:]])
    assert hands_of(deals_in(path, columns={"round": "X", "seat": 2})) == DEALS
    assert len(deals_in(path, columns={"round": None}).deal.unique()) == 120
    last_two = deals_in(saved(WIDE), columns={"hands": ["seat2", "4"]})
    assert hands_of(last_two) == [deal[1:] for deal in DEALS]
    for columns, complaint in [
        ({"hands": "seat9"}, "no column 'seat9'; the columns are 'round'"),
        ({"hands": 0}, "no column '0'"),
        ({"hands": None}, "the role 'hands' needs"),
        ({"player": 1}, "the role 'player' needs"),
        ({"seats": 1}, "must be one of 'hands'"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            deals_in(saved(WIDE), columns=columns)


def test_what_is_not_a_log_is_refused(saved, tmp_path):
    (tmp_path / "picture.png").write_bytes(bytes(range(256)) * 9)
    for log, complaint in [
        (tmp_path / "missing.csv", "No such file"),
        (saved("", name="deals.xlsx"), "cannot be opened as a workbook"),
        (tmp_path / "picture.png", "is not utf-8 or gb18030 text"),
        (7, "a log is a path"),
        ([], "it is empty"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            deals_in(log)
    with pytest.raises(ValueError, match="is not klingon text"):
        deals_in(saved(WIDE), encoding="klingon")


@pytest.mark.parametrize(
    ("unit", "name"),
    [
        *((unit, "log.csv") for unit in ("rows", "cells", "cells in a row", "deals", "MB")),
        ("MB of JSON", "log.json"),
        ("MB of unpacked workbook", "log.xlsx"),
    ],
)
def test_a_log_past_a_limit_is_refused(unit, name, tmp_path, monkeypatch):
    frame, path = pd.DataFrame(TEXTS, columns=SEATS), tmp_path / name
    save = {".csv": frame.to_csv, ".json": frame.to_json, ".xlsx": frame.to_excel}[path.suffix]
    save(path, **({} if name == "log.json" else {"index": False}))
    assert hands_of(deals_in(path)) == DEALS
    monkeypatch.setitem(grids.LIMITS, unit, 0)
    with pytest.raises(ValueError, match=f"over the limit of 0 {unit};"):
        deals_in(path)


@pytest.fixture
def workbook(tmp_path):
    """Saves WIDE after a `change` to its book, and with `old` replaced by `new` in its XML."""

    def save(change=lambda book: None, old=b"", new=b""):
        book, file = openpyxl.Workbook(), io.BytesIO()
        for row in WIDE:
            book.active.append(row)
        change(book)
        book.save(file)
        with ZipFile(file) as parts, ZipFile(tmp_path / "log.xlsx", "w") as changed:
            for part in parts.namelist():
                changed.writestr(part, re.sub(old or b"^$", new, parts.read(part)))
        return tmp_path / "log.xlsx"

    return save


def test_a_workbook_is_its_one_visible_sheet_of_play(workbook):
    def add_sheets(book):
        book.copy_worksheet(book.active).sheet_state = "hidden"
        book.create_sheet("About", 0)["A1"] = "=1/0"
        book["Sheet"]["XFD3"].font = openpyxl.styles.Font(bold=True)

    assert hands_of(deals_in(workbook(add_sheets))) == DEALS
    assert hands_of(deals_in(workbook(add_sheets), sheet="Sheet Copy")) == DEALS


def test_a_formula_is_its_stored_value(workbook):
    def hide(book):
        book.active["B2"] = '=""'

    found = deals_in(workbook(hide, b'<c r="B2"', b'<c r="B2" t="str"'))
    assert hands_of(found)[0] == [(), *DEALS[0][1:]]


@pytest.mark.parametrize(
    ("cell", "old", "new", "complaint"),
    [
        ('="As Kd 7c"', b"", b"", "row 3, column 4 holds a formula with no stored value"),
        ("#REF!", b"", b"", "row 3, column 4 holds #REF!"),
        ("", b"<fill>.*?</fill>", b"<fill/>", "cannot be opened as a workbook"),
        (
            "",
            b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
            b"http://purl.oclc.org/ooxml/spreadsheetml/main",
            "cannot be opened as a workbook.*Strict Open XML",
        ),
    ],
)
def test_what_a_workbook_would_hide_is_refused(cell, old, new, complaint, workbook):
    with pytest.raises(ValueError, match=complaint):
        deals_in(workbook(lambda book: book.active.cell(3, 4, cell), old, new))


CLOCK = pd.date_range("2026-05-01 11:40", periods=40, freq="min")
ORDERS = {
    "round numbers": ({"round": range(40)}, "sorted"),
    "rounds with a prefix": ({"round": [f"R{n}" for n in range(40)]}, "sorted"),
    "rounds that restart daily": (
        {"date": ["2026年5月9日"] * 20 + ["2026年5月10日"] * 20, "round": [*range(20)] * 2},
        "sorted",
    ),
    "twelve-hour times": ({"time": CLOCK.strftime("%m/%d/%Y %I:%M %p")}, "sorted"),
    "a date and a time": ({"date": CLOCK.date, "time": CLOCK.strftime("%I:%M %p")}, "sorted"),
    "times with no date": ({"time": CLOCK.strftime("%I:%M %p")}, "unknown"),
    "times that do not parse": ({"time": [f"after tea {n}" for n in range(40)]}, "unknown"),
    "ids": ({"round id": [f"{n}f{n}" for n in range(40)]}, "unknown"),
    "another column": ({"pot": range(40)}, "unknown"),
    "one date, and no other column": ({"date": "2026-05-01"}, "the file's"),
    "no other column": ({}, "the file's"),
}


@pytest.mark.parametrize("case", ORDERS)
def test_the_order_is_known_only_from_what_tells_it(case):
    columns, order = ORDERS[case]
    log = pd.DataFrame(TEXTS, columns=SEATS).assign(**columns).sample(frac=1, random_state=1)
    found = deals_in(log)
    assert hands_of(found) == [DEALS[n] for n in (range(40) if order == "sorted" else log.index)]
    assert found.in_order.all() == (order != "unknown")
    assert deals_in(log, in_order=True).in_order.all()


def test_a_log_that_is_sorted_by_its_own_play_has_no_order():
    assert not deals_in(sorted(TEXTS)).in_order.any()
    assert not rounds_in(sorted(LETTERS)).in_order.any()


def test_a_tidy_frame_can_be_mended_and_checked():
    frame = deals_in([*TEXTS, ["As Kd 2c", "As 3c 4c", ""]])
    assert fairness.check(GAME, frame).impossible == [(41, "A♠ is dealt twice, but the deck has 1")]
    assert (
        fairness.check(GAME, frame[frame.deal < 41]).p_values
        == fairness.check(GAME, TEXTS).p_values
    )
    frame.loc[len(frame) - 2, "cards"] = "ah 3c 4c"
    assert fairness.check(GAME, frame).impossible == []
    assert hands_of(deals_in(frame))[-1][1] == read("Ah 3c 4c")


def test_tidy_frames_may_be_joined():
    assert hands_of(deals_in(pd.concat([deals_in(TEXTS[:20]), deals_in(TEXTS[20:])]))) == DEALS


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
    "numbered": [["Round No.", "Winner"], *enumerate(LETTERS, 1)],
    "beside a bet": [["bet", "outcome"], *(["B", letter] for letter in LETTERS)],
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
        (dealt.winner, list(dealt.winner)),
    ]:
        assert list(rounds_in(log).result) == results
    assert list(rounds_in(dealt, {"result": "winner"}).result) == list(dealt.winner)


SIDES = [[ranks(end.player), ranks(end.banker)] for end in ROUNDS]
BY_VALUE = [[*three(end.player.values), *three(end.banker.values)] for end in ROUNDS]
BY_CARD = [f"{side}{card}" for side in ("pcard", "bcard") for card in "123"]
CARD_FORMS = {
    "a column to a side": [["Player", "Banker"], *SIDES],
    "Banker first": [["莊家", "閒家"], *(sides[::-1] for sides in SIDES)],
    "no header": SIDES,
    "with results": [
        ["player", "banker", "winner"],
        *([*s, r] for s, r in zip(SIDES, RESULTS, strict=True)),
    ],
    "with suits": [
        ["P", "B"],
        *([f"{held.replace(' ', '♠ ')}♥" for held in sides] for sides in SIDES),
    ],
    "with totals, ace as 1": [
        ["Player total", "player_\ncards", "Banker total", "banker_\ncards"],
        *(
            [cell for side in end for cell in (side.total, ranks(side, ",").replace("A", "1"))]
            for end in ROUNDS
        ),
    ],
    "values, a column to a card": [BY_CARD, *BY_VALUE],
    "values, columns reversed": [row[::-1] for row in [BY_CARD, *BY_VALUE]],
    "values as numpy saves them": [
        BY_CARD,
        *([card if card == "" else f"{card:.18e}" for card in row] for row in BY_VALUE),
    ],
    "notes full of numbers": [["P", "B", "note"], *([*s, "at 22, 23 or 24 of 32"] for s in SIDES)],
    "in the order dealt": "\n".join(" ".join(map(NAMES.get, cards)) for cards in DEALT),
    "in the order dealt, in columns": [list(map(NAMES.get, cards)) for cards in DEALT],
    "in the order dealt, named": [
        ["coup", "cards"],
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
    log = [
        ["Player total", "Banker total"],
        *([end.player.total, end.banker.total] for end in ROUNDS),
    ]
    seen = fairness.check(RULES, log).counts.set_index("what")["seen"]
    assert (seen["Banker wins"], seen["Tie"]) == (RESULTS.count("banker"), RESULTS.count("tie"))


def test_rows_with_no_result_are_reported():
    log = [["round", "result"], [1, "B"], [2, ""], [3, "P"]]
    assert list(rounds_in(log).row) == [2, 4]
    assert fairness.check(RULES, log).reading.skipped == {"with no result": [3]}


@pytest.mark.parametrize(
    ("log", "complaint"),
    [
        ([*LETTERS, "X"], "row 61, column 1: 'X' is not a result"),
        ([*LETTERS, "B PP"], "row 61, column 1: 'B PP' is not one result"),
        (["BPBBPXBPBBPPB", "BBPP", "PPBB"], "row 1, column 1: 'x' is not a result"),
        ([["mine", "theirs"], *(["B", r] for r in LETTERS)], "the role 'result' needs"),
        ([["Player wins", "Banker wins"], [30, 22], [21, 34]], "the role 'result' needs"),
        ([["Player", "Banker"], [1, 8], [5, 2]], "the role 'result' needs"),
        ([[1, 1, 0, 1, 0, 1]], "the role 'result' needs"),
        ([*enumerate(LETTERS)], "no role is known for column 1"),
        ([["result"], [0], [1], [2]], "row 2, column 'result': '0' is not a result"),
        ([["Player cards", "who"], *([sides[0], "B"] for sides in SIDES)], "'banker' needs"),
        ([["Player total", "Banker total"], *[[1, 2]] * 9, [17, 2]], "'17' is not a total"),
        ([[*"BPBPB"], ["B", "", "B", "", "B"], ["", "", "B", "", ""]], "big road"),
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
    shoe = ["".join(translated(*"012"))]
    assert list(rounds_in(shoe, codes={0: "banker", 1: "P", 2: "T"}).result) == RESULTS


def test_codes_for_results_leave_cards_alone():
    rows = ([*cards, code] for cards, code in zip(BY_VALUE, translated(1, 0, 2), strict=True))
    found = rounds_in([[*BY_CARD, "result"], *rows], codes={0: "P", 1: "B", 2: "T"})
    assert list(found.result) == RESULTS
    assert list(found.player) == list(rounds_in([BY_CARD, *BY_VALUE]).player)


def test_a_game_may_be_named():
    assert (
        fairness.check("炸金花", DEALS).p_values == fairness.check(zhajinhua.game(), DEALS).p_values
    )
    assert fairness.check("EZ", LETTERS).p_values == fairness.check(RULES, LETTERS).p_values
    for game, complaint in [("poker", "one of zhajinhua"), (zhajinhua, "such as zhajinhua.game")]:
        with pytest.raises(ValueError, match=complaint):
            fairness.check(game, DEALS)
