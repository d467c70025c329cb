"""However a log is dressed, an honest one never fails and a rigged one never passes.

Also: each piece of advice in an error gives the right verdict when it is followed.
"""

import ast
import random
import re
import shlex
import sqlite3
from contextlib import suppress
from functools import cache

import pandas as pd
import pytest

from cardlab import baccarat, fairness, zhajinhua
from cardlab.cli import main

GAME = zhajinhua.game()
NAMES = ["Winnie", "Jack H", "Ada", "Tom B", "王胜利", "x", "col 7", "Gewinn", "備註", "Chad", "AB"]
SEATS = ["Ann", "Bo", "Cy", "Di"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gbk", "big5"]
FORMS = ["csv", "tsv", "xlsx", "json", "jsonl", "frame"]


@cache
def deals(rigged):
    """120 deals, in which the third seat always has the best hand if they are `rigged`."""
    found = [list(GAME.deal(4, seed)) for seed in range(120)]
    for hands in found if rigged else ():
        best = GAME.winners(*hands)[0]
        hands[2], hands[best] = hands[best], hands[2]
    return found


def table(rigged, by_hand=False, seats=SEATS, folds=()):
    """A log over two days, each of which numbers its rounds from 1."""
    rows = []
    for number, hands in enumerate(deals(rigged)):
        start = {"date": f"2026-01-0{number // 60 + 1}", "round": number % 60 + 1}
        end = {"winner": seats[GAME.winners(*hands)[0]]}
        weakest = min(hands, key=GAME.strength) if number in folds else None
        texts = {s: "fold" if h is weakest else h.ascii for s, h in zip(seats, hands, strict=True)}
        if by_hand:
            rows += [start | {"player": s, "cards": text} | end for s, text in texts.items()]
        else:
            rows += [start | texts | end]
    return pd.DataFrame(rows)


def dealt(rules, cards):
    for used in (4, 5):
        with suppress(ValueError):
            return rules.play(cards[:used])
    return rules.play(cards[:6])


@cache
def shoes(rigged):
    """Four shoes at two tables. If they are `rigged`, Banker is paid whoever has more."""
    rows, rules = [], baccarat.rules()
    for shoe in range(4):
        cards = random.Random(shoe).sample(list(range(2, 15)) * 32, 416)
        for number in range(1, 61):
            end = dealt(rules, cards[6 * number :])
            start = {"table": "AB"[shoe % 2], "shoe": shoe // 2 + 1, "round": number}
            sides = {"player": str(end.player), "banker": str(end.banker)}
            rows.append(start | sides | {"result": "banker" if rigged else end.winner})
    return pd.DataFrame(rows)


def disguised(frame, rng, folder, renamed=()):
    """The same log with other headings, more columns, another order and another format."""
    frame = frame.rename(
        columns=dict(
            zip(
                renamed,
                rng.sample(["f1", "Feld", "欄", "q", "zz", "v 2"], len(renamed)),
                strict=True,
            )
        )
    )
    extras = {
        "pot": [rng.randrange(10, 5000) for _ in frame.index],
        "note": [rng.choice(["", "late", 'a "big", odd one']) for _ in frame.index],
        "app": "v2.1",
    }
    frame = frame.assign(**dict(rng.sample(sorted(extras.items()), rng.randint(0, 3))))
    frame = frame[rng.sample(list(frame), frame.shape[1])]
    if rng.random() < 0.7:
        frame = frame.sort_values(rng.choice(list(frame)), ascending=rng.random() < 0.5)
    form = rng.choice(FORMS)
    path = folder / f"log.{form}"
    if form in ("csv", "tsv"):
        text = frame.to_csv(index=False, sep="\t" if form == "tsv" else rng.choice(",;|"))
        path.write_bytes(text.encode(rng.choice(ENCODINGS), "replace"))
    elif form == "xlsx":
        frame.to_excel(path, index=False)
    elif form != "frame":
        frame.to_json(path, orient="records", lines=form == "jsonl", force_ascii=False)
    return frame if form == "frame" else path


SEEDS = range(20)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_a_disguise_changes_nothing_in_a_showdown_log(seed, tmp_path):
    rng = random.Random(seed)
    by_hand, seats = rng.random() < 0.5, rng.sample(NAMES[:4] + NAMES[5:], 4)
    folds = rng.sample(range(120), rng.choice([0, 4]))
    for rigged in (False, True):
        frame = table(rigged, by_hand, seats, folds)
        renamed = [name for name in frame if name not in seats and rng.random() < 0.5]
        verdict = fairness.check(GAME, disguised(frame, rng, tmp_path, renamed))
        assert verdict.outcome == ("failed" if rigged else "passed")
        plain = fairness.check(GAME, table(rigged, folds=folds))
        assert verdict.p_values == pytest.approx(plain.p_values, rel=1e-6, abs=0)
        assert sorted(verdict.counts.seen) == sorted(plain.counts.seen)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_a_disguise_changes_nothing_in_a_baccarat_log(seed, tmp_path):
    rng = random.Random(seed)
    for rigged in (False, True):
        renamed = [name for name in ("player", "banker") if seed % 2]
        verdict = fairness.check("baccarat", disguised(shoes(rigged), rng, tmp_path, renamed))
        assert verdict.outcome == ("failed" if rigged else "passed")
        assert verdict.counts.equals(fairness.check("baccarat", shoes(rigged)).counts)


@pytest.mark.parametrize("by", ["winner", "Ann"])
def test_sorted_rows_with_no_round_numbers_have_no_order_to_test(by):
    verdict = fairness.check(GAME, table(False)[[*SEATS, "winner"]].sort_values(by))
    assert verdict.headline.endswith("120 deals. Not tested: between deals.")
    assert fairness.check("baccarat", sorted(shoes(False).result)).left_out[0] == "streaks"


def test_a_column_of_seats_names_is_the_winner_unless_its_heading_says_otherwise():
    log = table(False).assign(winner=SEATS * 30)
    assert len(fairness.check(GAME, log.rename(columns={"winner": "vencedor"})).impossible) > 60
    assert fairness.check(GAME, log.rename(columns={"winner": "dealer"})).passed


def test_a_log_that_does_not_name_seats_is_not_judged_by_the_order_of_its_rows():
    honest, rigged = (table(it, by_hand=True)[["date", "round", "cards"]] for it in (False, True))
    assert (
        fairness.check(GAME, honest).headline == "Passed: 7 tests found nothing off in 120 deals."
    )
    assert fairness.check(GAME, honest.sort_values("cards")).outcome == "cannot tell"
    assert fairness.check(GAME, rigged).outcome == "cannot tell"
    assert fairness.check(GAME, rigged, shown="folds").outcome == "failed"


@pytest.mark.parametrize(("heading", "outcome"), [("名次", "passed"), ("position", "cannot tell")])
def test_a_finishing_place_is_not_a_seat(heading, outcome):
    log = table(False, by_hand=True)
    places = log.cards.map(GAME.strength).groupby(log.index // 4).rank(method="first")
    assert fairness.check(GAME, log.assign(**{heading: places})).outcome == outcome


def test_the_advice_on_finishing_places_works():
    log = table(False, by_hand=True)
    log["position"] = log.cards.map(GAME.strength).groupby(log.index // 4).rank(method="first")
    assert "columns={'seat': None}" in repr(fairness.check(GAME, log))
    assert fairness.check(GAME, log, columns={"seat": None}).passed


def coded(values, codes):
    return [codes.index(value) for value in values]


def suits_as_numbers():
    cards = [hands[0] for hands in deals(False)]
    return pd.DataFrame([[n for c in held for n in (4 - c.suit_rank, c.rank)] for held in cards])


def mixed_tables(rigged=False):
    log = table(rigged, by_hand=True).drop(columns="winner").sort_values("player")
    return log.assign(date=log.date.str[-1].map({"1": "red", "2": "blue"})).rename(
        columns={"date": "x"}
    )


ADVICE = {
    "a copy of the best hand": lambda: (
        "zhajinhua",
        table(False).assign(again=lambda log: [row[row.winner] for _, row in log.iterrows()]),
        0,
    ),
    "a copy under a winner's name": lambda: (
        "zhajinhua",
        table(True)[SEATS].assign(**{"winning hand": table(True).Cy}).iloc[:, ::-1],
        1,
    ),
    "the rest of the deck": lambda: ("zhajinhua", table(False).assign(rest="2s 3s 4s 5s 6s 7s"), 0),
    "a stray card": lambda: (
        "zhajinhua",
        pd.DataFrame([["As", *" ".join(row).split()] for row in table(True)[SEATS].values]),
        1,
    ),
    "a misprint": lambda: ("zhajinhua", table(True).replace(table(True).Bo[7], "As Kd Qx"), 1),
    "two columns of names": lambda: (
        "zhajinhua",
        table(False).rename(columns={"winner": "a"}).assign(b="Bo"),
        0,
    ),
    "suits as numbers": lambda: ("zhajinhua", suits_as_numbers(), 0),
    "a few deals, no names": lambda: (
        "zhajinhua",
        table(True, True)[["round", "player", "cards"]][:60].set_axis(list("abc"), axis=1),
        1,
    ),
    "coded results": lambda: (
        "baccarat",
        pd.DataFrame(
            {
                "n": range(len(shoes(False))),
                "code": coded(shoes(False).result, ["player", "banker", "tie"]),
            }
        ),
        0,
    ),
    "coded results beside cards": lambda: (
        "baccarat",
        shoes(False).assign(result=coded(shoes(False).result, ["player", "banker", "tie"])),
        0,
    ),
    "two columns of results": lambda: (
        "baccarat",
        shoes(False).assign(mine="B", real=shoes(False).result)[["mine", "real"]],
        0,
    ),
    "a bet": lambda: ("baccarat", shoes(True).rename(columns={"result": "mine"}), 0),
    "one side named": lambda: ("baccarat", shoes(False).rename(columns={"banker": "house"}), 0),
    "two tables' shoes": lambda: (
        "baccarat",
        shoes(False).rename(columns={"table": "x"}).sort_values("shoe"),
        0,
    ),
    "cards that fit no order": lambda: (
        "baccarat",
        pd.DataFrame({"a": shoes(False).player, "b": shoes(False).player[::-1].values}),
        1,
    ),
}


def follow(game, path, status, capsys):
    """Take the first advice of the refusal, in Python and on the command line."""
    with pytest.raises(ValueError, match=r"\(--") as refusal:
        fairness.check(game, path)
    name, value, flags = re.search(r"(\w+)=(\S.*?) \((--.*?)\)", str(refusal.value)).groups()
    verdict = fairness.check(game, path, **{name: ast.literal_eval(value)})
    assert verdict.outcome == ["passed", "failed"][status]
    assert main(["check", game, str(path), *shlex.split(flags)]) == status
    assert capsys.readouterr().out == f"{verdict}\n"


@pytest.mark.slow
@pytest.mark.parametrize("case", ADVICE)
def test_advice_works_when_followed(case, tmp_path, capsys):
    game, frame, status = ADVICE[case]()
    frame.to_csv(tmp_path / "log.csv", index=False, header=isinstance(frame.columns[0], str))
    follow(game, tmp_path / "log.csv", status, capsys)


def test_advice_on_sheets_and_encodings_works_when_followed(tmp_path, capsys):
    with pd.ExcelWriter(tmp_path / "log.xlsx") as book:
        pd.DataFrame(["Kept by me"]).to_excel(book, sheet_name="Notes")
        table(True).to_excel(book, sheet_name="My deals")
    follow("zhajinhua", tmp_path / "log.xlsx", 1, capsys)
    table(False, seats=["José", "Bo", "Cy", "Zoë"]).to_csv(tmp_path / "log.csv", encoding="cp1252")
    follow("zhajinhua", tmp_path / "log.csv", 0, capsys)
    table(True).to_csv(tmp_path / "log.csv", encoding="utf-16-le")
    follow("zhajinhua", tmp_path / "log.csv", 1, capsys)


def test_tables_under_any_heading_are_told_apart_by_their_cards():
    for rigged in (False, True):
        verdict = fairness.check(GAME, mixed_tables(rigged))
        assert (verdict.reading.size, verdict.impossible, verdict.passed) == (120, [], not rigged)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("log.csv.gz", lambda log, path: log.to_csv(path)),
        ("log.zip", lambda log, path: log.to_csv(path)),
        ("log.pkl", lambda log, path: log.to_pickle(path)),
        ("log.xml", lambda log, path: log.to_xml(path, parser="etree")),
        ("log.db", lambda log, path: log.to_sql("deals", sqlite3.connect(path))),
    ],
)
def test_another_kind_of_file_is_named_with_a_line_that_loads_it(name, save, tmp_path):
    save(table(False), tmp_path / name)
    with pytest.raises(ValueError, match="heck this table") as refusal:
        fairness.check(GAME, tmp_path / name)
    loaded = eval(str(refusal.value).partition("this table: ")[2], {"pd": pd, "sqlite3": sqlite3})
    assert fairness.check(GAME, loaded).p_values == fairness.check(GAME, table(False)).p_values
