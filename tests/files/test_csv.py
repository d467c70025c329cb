import csv
import resource
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from cardlab import Distribution, hand, save_csv
from cardlab.estimates import proportion
from cardlab.stakes import Sheet


@pytest.fixture
def saved(tmp_path):
    def save(table):
        save_csv(table, tmp_path / "table.csv")
        return tmp_path / "table.csv"

    return save


def test_numbers_come_back_whole(saved):
    chance = Fraction(8954111587648, 19524993263685)
    row = {"big": 1234567891.5, "chance": chance, "ways": 4998398275503361, "tiny": -1 / 3e20}
    back = pd.read_csv(saved(pd.DataFrame([row])))
    assert back.to_dict("records") == [row | {"chance": float(chance)}]


@pytest.mark.parametrize(
    ("index", "header"),
    [
        (["pair", "flush"], "index,n"),
        ([60, 540], "index,n"),
        (pd.Index([0, 1], name="n"), "n,n"),
        (
            pd.MultiIndex.from_tuples([(2, "a"), (3, "b")], names=["players", None]),
            "players,level_1,n",
        ),
        (None, "n"),
    ],
)
def test_an_index_is_kept_unless_it_only_counts_rows(index, header, saved):
    assert saved(pd.DataFrame({"n": [5, 6]}, index)).read_text().splitlines()[0] == header


def test_text_stays_text_in_its_own_cell(saved):
    texts = ["x\r=1+1", "x\n=1+1", "=1+1", " \t@a", "＝1", "-x", 'a,"b"', ["=1"], None, np.nan]
    with saved(pd.DataFrame({"=name": texts, "n": -1})).open(
        encoding="utf-8-sig", newline=""
    ) as file:
        rows = list(csv.reader(file))
    assert [row[0] for row in rows] == [
        "'=name", "x\r=1+1", "x\n=1+1", "'=1+1", "' \t@a", "'＝1", "'-x", 'a,"b"', "['=1']", "", "",
    ]  # fmt: skip
    assert {row[1] for row in rows[1:]} == {"-1"}


def test_chinese_and_suits_get_a_byte_order_mark(saved):
    path = saved(pd.Series([hand("As Kd")], ["金花"], name="hand"))
    assert path.read_bytes() == "index,hand\n金花,A♠ K♦\n".encode("utf-8-sig")


def test_an_estimate_keeps_its_interval_and_seed(saved):
    chance = proportion(1, 4, seed=7)
    back = pd.read_csv(saved(pd.DataFrame({"win": [chance, Fraction(1, 2)]})))
    assert back.iloc[0].tolist() == pytest.approx([0.25, chance.low, chance.high, 4, 7])
    assert back.iloc[1].dropna().to_dict() == {"win": 0.5}


def test_a_distribution_saves(saved):
    assert (
        saved(Distribution({2: 1, -1: 3})).read_text()
        == "outcome,ways,chance\n-1,3,0.75\n2,1,0.25\n"
    )


@pytest.mark.parametrize("table", [[1, 2], pd.DataFrame({"a": ["\ud800"]}, dtype=object)])
def test_a_refused_table_leaves_no_file(table, saved, tmp_path):
    with pytest.raises(ValueError, match=r"give a DataFrame|surrogates"):
        saved(table)
    assert not list(tmp_path.iterdir())


def test_a_full_disk_leaves_no_file(saved, tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            saved(pd.DataFrame({"n": range(999)}))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(tmp_path.iterdir())


def test_a_file_is_never_replaced(saved):
    path = saved(pd.DataFrame({"n": [1]}))
    with pytest.raises(ValueError, match="already exists"):
        saved(pd.DataFrame({"n": [2]}))
    assert path.read_text() == "n\n1\n"


def test_a_sheet_saves_as_its_return_table(tmp_path):
    sheet = Sheet([("win", 1, 2), ("lose", 3, -1)])
    save_csv(sheet, path := tmp_path / "sheet.csv")
    assert pd.read_csv(path)["ways"].tolist() == [1, 3]


def test_ways_of_any_length_are_saved_in_full(saved):
    rows = saved(Distribution({0: 10**5000, 1: 3 * 10**5000})).read_text("ascii").split()
    assert rows[1:] == [f"0,1{'0' * 5000},0.25", f"1,3{'0' * 5000},0.75"]
