"""`cardlab check`: what it prints, writes and exits with."""

import io
import json
import sys

import pytest
from bs4 import BeautifulSoup

import cardlab
from cardlab import fairness
from cardlab.cli import main
from cardlab.files import DATA

ROWS = [",".join(map(str, cardlab.deal(cardlab.deck(), 2, 3, seed))) for seed in range(300)]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(game, rows, *options):
        (tmp_path / "log.csv").write_text("\n".join(rows), encoding="utf-8")
        try:
            status = main(["check", game, "log.csv", *options])
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr())

    return run


def test_a_pass_is_0_a_failure_1_and_cannot_tell_3(run):
    status, said = run("zhajinhua", ROWS[:2])
    assert (status, said.startswith("Cannot tell")) == (3, True)
    status, said = run("zhajinhua", ROWS)
    assert (status, said) == (0, f"{fairness.check('zhajinhua', 'log.csv')}\n")
    status, said = run("zhajinhua", [*ROWS, "As Ks Qs,As 2d 3d"])
    assert (status, "Row 301: A♠ is dealt twice" in said) == (1, True)


@pytest.mark.parametrize(
    ("game", "rows", "options"),
    [
        ("zhajinhua", ["joker Ks Qs,As 2d 3d"], ["--rule", "jokers=2", "--rule", "wild=2"]),
        (
            "zhajinhua",
            ["a,b,c,winner", "As Ah Ad,2s 3h 5d,Ks 9h 4d,c"],
            ["--rule", "two-three-five=Yes"],
        ),
        ("zhajinhua", ["Ann,Bo,winner", "As Ah Ad,2s 3h 5d,Bo"], ["--column", "winner="]),
        ("zhajinhua", ["As Ah Ad,2s 3h 5d,As Ah Ad"], ["--column", "hands=1,2"]),
        ("zhajinhua", ["As Ah 2d,Kc Kd 3c", "Qs Qh 5c,Js Jh 4d"] * 9, ["--shown", "showdown"]),
        ("baccarat", ["Player,Banker", "2 3 K,K 9"], ["--rule", "naturals=false"]),
    ],
)
def test_options_change_the_verdict(run, game, rows, options):
    assert run(game, rows)[0] == 1
    assert run(game, rows, *options)[0] == 3


def test_a_game_may_come_from_a_file(run, tmp_path):
    (tmp_path / "war.py").write_text(
        "import cardlab\n"
        "def game(decks=1):\n"
        "    return cardlab.Showdown(cardlab.deck(decks=decks), 1, lambda h: (0, h[0].rank), ['c'])"
    )
    assert (run("war.py", ["As,As"])[0], run("war.py", ["As,As"], "--rule", "decks=2")[0]) == (1, 3)
    rules = json.loads((DATA / "baccarat_roadside.json").read_bytes()) | {"naturals": False}
    (tmp_path / "house.json").write_text(json.dumps(rules))
    assert run("house.json", ["Player,Banker", "2 3 K,K 9"])[0] == 3


@pytest.mark.parametrize(
    ("game", "rows", "options", "complaint"),
    [
        ("poker", ROWS, [], "one of zhajinhua"),
        ("missing.py", ROWS, [], "No such file"),
        ("zhajinhua", [], [], "it is empty"),
        ("baccarat", ["hello"], [], "the role 'result' needs"),
        ("zhajinhua", [*ROWS, "As Kd Qx,"], [], "--skip-bad"),
        ("zhajinhua", ROWS, ["--alpha", "5%"], "alpha must be"),
        ("zhajinhua", ROWS, ["--rule", "jokers"], "needs an equals sign"),
        ("zhajinhua", ROWS, ["--rule", "joker=2"], "a house rule must be one of"),
        ("zhajinhua", ROWS, ["--rule", "jokers=[2]"], "jokers must be"),
        ("bao", ROWS, ["--rule", "aces=2"], "no house rules"),
        ("zhajinhua", ROWS, ["--encoding", "rot13"], "not rot13 text"),
        ("zhajinhua", ROWS, ["--page", "log.csv"], "already exists"),
    ],
)
def test_bad_input_is_2(run, game, rows, options, complaint):
    status, said = run(game, rows, *options)
    assert (status, complaint in said) == (2, True)


@pytest.mark.parametrize("source", ["1 / 0", "raise SystemExit(1)", "game = 7", "pass", "def ("])
def test_a_crash_is_never_taken_for_a_failed_log(run, tmp_path, source):
    (tmp_path / "broken.py").write_text(source)
    assert run("broken.py", ROWS)[0] == 2


def test_a_terminal_without_card_symbols_still_gets_its_verdict(run, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert run("zhajinhua", ROWS)[0] == 0
    assert sys.stdout.buffer.getvalue().startswith(b"Passed")


def test_text_from_a_log_stays_text(run, tmp_path):
    header = "<script>alert(1)</script>,=$x$\x1b[2J,winner"
    status, said = run(
        "zhajinhua",
        [header, f"{ROWS[0]},tie", *(f"{row}," for row in ROWS[1:])],
        "--page",
        "out.html",
    )
    assert (status, "\x1b" in said) == (1, False)
    article = BeautifulSoup((tmp_path / "out.html").read_bytes(), "html.parser").article
    assert article.script is None
    assert "<script>alert(1)</script> with" in article.get_text()
    assert (len(article("img")), len(article("table"))) == (1, 2)
