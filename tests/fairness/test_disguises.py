"""However a log is dressed, an honest one never fails and a rigged one never passes."""

import ast
import random
import re

import pandas as pd
import pytest

import cardlab
from cardlab import fairness
from cardlab.fairness.reading import headings
from tests.fairness.logs import DEALS, GAME, SEATS, shoes, table

NAMES = ["Winnie", "Jack H", "Ada", "Tom B", "王胜利", "col 7", "Gewinn", "Chad", "Asha", "N", "W"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gbk"]
FORMS = ["csv", "tsv", "xlsx", "json", "jsonl", "frame"]
UNLISTED = ["Shuffled by", "last winner", "f1", "欄", "", "position", "count", "my side", "n"]
LISTED = sorted({*headings.SHOWDOWN, *headings.BACCARAT})
# A table or a shoe that is named after what was dealt there is a false statement, and no disguise.
GROUPING = ("table", "shoe")


def saved(frame, rng, folder):
    """The same log with its columns and rows in another order, in another format."""
    frame = frame[rng.sample(list(frame), frame.shape[1])]
    if rng.random() < 0.8:
        frame = frame.sort_values(rng.choice(list(frame)), ascending=rng.random() < 0.5)
    form = rng.choice(FORMS)
    path = folder / f"log.{form}"
    if form in ("csv", "tsv"):
        text = frame.to_csv(index=False, sep="\t" if form == "tsv" else rng.choice(",;|"))
        path.write_bytes(text.encode(rng.choice(ENCODINGS)))
    elif form == "xlsx":
        frame.to_excel(path, index=False)
    elif form != "frame":
        frame.to_json(path, orient="records", lines=form == "jsonl", force_ascii=False)
    return frame if form == "frame" else path


def with_columns(frame, rng, names, outcomes):
    """The log with some more columns, under any heading. `outcomes` say how each row went."""
    start, rows = pd.Timestamp("2026-01-01 11:00"), range(len(frame))
    unrelated = [
        [rng.choice(names) for _ in rows],
        [rng.randrange(4) for _ in rows],
        [f"{start + pd.Timedelta(minutes=rng.randrange(9999)):%m/%d/%Y %I:%M %p}" for _ in rows],
    ]
    keys = [outcomes, outcomes.shift(fill_value=outcomes[0]), outcomes.rank(method="first")]
    for _ in range(rng.randint(1, 3)):
        heading = rng.choice(rng.choice([UNLISTED, LISTED]))
        is_grouping = headings.BACCARAT.get(heading) in GROUPING
        if heading not in frame:
            frame = frame.assign(**{heading: rng.choice(unrelated + keys * (not is_grouping))})
    return frame


def outcome(game, log):
    """That of a reader who pastes the `columns` of any question, without reading it."""
    try:
        return fairness.check(game, log).outcome
    except ValueError as question:
        call = re.search(r"columns=(\{.*?\}) \(--", str(question))
    try:
        return call and fairness.check(game, log, columns=ast.literal_eval(call[1])).outcome
    except ValueError:
        return None


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_log_under_listed_headings_gets_its_verdict(seed, tmp_path):
    rng = random.Random(seed)
    by_hand, seats = rng.random() < 0.5, rng.sample(NAMES, 4)
    folds = rng.sample(range(DEALS), rng.choice([0, 4]))
    for rigged in (False, True):
        frame = table(rigged, by_hand, seats, folds).assign(Notes='a "big", odd one', pot=12.5)
        verdict = fairness.check(GAME, saved(frame, rng, tmp_path))
        assert verdict.outcome == ("failed" if rigged else "passed")
        plain = fairness.check(GAME, table(rigged, folds=folds))
        assert verdict.p_values == pytest.approx(plain.p_values, rel=1e-6, abs=0)
    verdict = fairness.check("baccarat", saved(shoes(False), rng, tmp_path))
    assert verdict.counts.equals(fairness.check("baccarat", shoes(False)).counts)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["zhajinhua", "baccarat"])
def test_no_added_column_fails_an_honest_log_or_passes_a_rigged_one(game, tmp_path):
    found = {False: [], True: []}
    for seed in range(20):
        for rigged in found:
            rng = random.Random(seed)
            if game == "baccarat":
                frame = with_columns(shoes(rigged), rng, ["B", "P"], shoes(rigged)["result"])
            else:
                frame = table(rigged, by_hand=seed % 3 == 0)
                bare = frame.drop(columns=["winner", *["date", "round"] * (seed % 3 == 1)])
                frame = with_columns(bare, rng, SEATS, frame["winner"])
            found[rigged].append(outcome(game, saved(frame, rng, tmp_path)))
    assert (found[False].count("failed"), found[True].count("passed")) == (0, 0)
    assert min(found[False].count("passed"), found[True].count("failed")) >= 5


def misprinted(count):
    log = table(True)
    return log.assign(Bo=log["Bo"].mask(log.index < count, "As Kd Qx"))


ROUTES = {
    "a family's sheet": (GAME, lambda: table(True, folds=range(9)).drop(columns="round"), {}),
    "a missing row": (GAME, lambda: table(False, by_hand=True)[:-1], {}),
    "no seats": (GAME, lambda: table(True, by_hand=True)[["date", "round", "cards"]], {}),
    "one's own hands": (GAME, lambda: table(True)[["Cy"]], {}),
    "a skipped row": (GAME, lambda: misprinted(1), {"skip_bad": True}),
    "many skipped": (GAME, lambda: misprinted(50), {"skip_bad": True}),
    "wrong winners": (GAME, lambda: table(False).assign(winner="Ann"), {}),
    "declared winners": (
        GAME,
        lambda: table(False)[SEATS].assign(winner="Ann"),
        {"columns": {"hands": SEATS, "winner": "winner"}},
    ),
    "baccarat": ("baccarat", lambda: shoes(True), {}),
    "one result": ("baccarat", lambda: shoes(False)[["result"]][:1], {}),
    "shoes": ("baccarat", lambda: pd.DataFrame({"results": ["BPPBT" * 9, "PPB" * 9]}), {}),
}


@pytest.mark.parametrize("case", ROUTES)
def test_a_tidy_frame_gives_the_verdict_of_its_log(case, tmp_path):
    game, log, how = ROUTES[case]
    log().to_csv(tmp_path / "log.csv", index=False)
    verdict = fairness.check(game, tmp_path / "log.csv", **how)
    tidy = fairness.read(game, tmp_path / "log.csv", **how)
    cardlab.save_csv(tidy, tmp_path / "tidy.csv")
    for again in (fairness.check(game, tidy), fairness.check(game, tmp_path / "tidy.csv")):
        assert (again.headline, again.impossible) == (verdict.headline, verdict.impossible)
        assert again.counts.equals(verdict.counts)
    assert repr(fairness.check(game, tidy).reading) == repr(verdict.reading)


def test_a_frame_that_was_saved_without_the_later_notes_is_still_tidy(tmp_path):
    tidy = fairness.read(GAME, table(True))
    cardlab.save_csv(tidy.drop(columns=["skipped", "declared"])[4:], tmp_path / "tidy.csv")
    assert fairness.check(GAME, tmp_path / "tidy.csv").counts.equals(
        fairness.check(GAME, tidy[4:]).counts
    )


def test_hands_that_are_headed_by_how_they_finished_are_not_seats():
    log = table(False)
    log["Winning hand"] = [row[row["winner"]] for _, row in log.iterrows()]
    assert fairness.check(GAME, log).counts.equals(fairness.check(GAME, table(False)).counts)
    ranked = [sorted(hands, key=GAME.strength, reverse=True) for hands in log[SEATS[:2]].values]
    verdict = fairness.check(GAME, [["winner_hand", "loser_hand"], *ranked])
    assert (verdict.outcome, verdict.left_out) == ("cannot tell", ["seats"])


def test_a_name_beside_each_hand_follows_its_player():
    rows = []
    for number, hands in enumerate(table(True)[SEATS].values):
        sitting = random.Random(number).sample(range(4), 4)
        rows.append([it for who in sitting for it in (f"138****123{who}", hands[who])])
    header = [f"{part}{seat}" for seat in "1234" for part in ("玩家", "手牌")]
    log = pd.DataFrame(rows, columns=header)
    for order in (header, header[2:] + header[:1] + header[1:2], sorted(header)[::-1]):
        assert fairness.check(GAME, log[order]).worst.holder == "138****1232"


def test_seats_are_dropped_only_when_the_reader_says_there_are_none():
    log = table(True).assign(seat=1)
    outcomes = [fairness.check(GAME, log, columns={"seat": it}).outcome for it in ("seat", None)]
    assert outcomes == ["failed", "cannot tell"]
