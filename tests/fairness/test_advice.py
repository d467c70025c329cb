"""Each piece of advice works when it is followed, in Python and on the command line."""

import ast
import json
import re
import shlex

import pandas as pd
import pytest

from cardlab import fairness
from cardlab.cli import main
from cardlab.cli.check import STATUS
from tests.fairness.logs import GAME, SEATS, deals, shoes, table

ADVICE = re.compile(r"(\w+)=(\{.*?\}|'.*?'|True|False) \((--.*?)\)")


def said(game, path, **how):
    try:
        return repr(fairness.check(game, path, **how))
    except ValueError as error:
        return str(error)


def follow(game, path, steps, capsys):
    """The verdict after some `steps`, each of which takes the first advice that has its words.

    A step may also have what only the reader knows: the meanings of codes, or further roles.
    """
    how, flags = {}, []
    for words, *own in steps:
        offers = [it for it in ADVICE.finditer(said(game, path, **how)) if words in it[0]]
        assert offers, said(game, path, **how)
        name, value, flag = offers[0].groups()
        if name == "codes" and own:
            meaning = own[0][next(iter(ast.literal_eval(value)))]
            value, flag = value.replace("WHICH", meaning), flag.replace("WHICH", meaning)
        setting = ast.literal_eval(value)
        if name == "columns" and own:
            setting = {role: it for role, it in setting.items() if it != "N"} | own[0]
            roles = (f" --column {it}={','.join(map(str, own[0][it]))}" for it in own[0])
            flag = re.sub(r"--column \w+=N", "", flag) + "".join(roles)
        how[name] = how.get(name, {}) | setting if isinstance(setting, dict) else setting
        flags += shlex.split(flag)
    verdict = fairness.check(game, path, **how)
    assert main(["check", game, str(path), *flags]) == STATUS[verdict.outcome]
    assert capsys.readouterr().out == f"{verdict}\n"
    return verdict


def picked(log, keep):
    return log[[keep([*map(GAME.strength, hands)]) for hands in log[SEATS].values]]


PAIR = GAME.strength("2s 2h 3d")
COLUMNS, CODES = ("columns",), ("codes",)
FOLDS, ALL = ("shown='folds'",), ("shown='all'",)
SHOWDOWN = {
    "a column of names": (
        lambda: table(False).assign(**{"Shuffled by": "Bo"}),
        [COLUMNS],
        "passed",
    ),
    "two winners": (
        lambda: table(True).assign(**{"won by": "Bo"}),
        [("columns", {"winner": [7]})],
        "failed",
    ),
    "no header": (lambda: table(True).set_axis(range(7), axis=1), [COLUMNS], "failed"),
    "cards that go round": (
        lambda: pd.DataFrame(
            [[str(h[card]) for card in range(3) for h in hands] for hands in deals(True)],
            columns=[f"col {n}" for n in range(12)],
        ),
        [("columns", {"hands": [1, 5, 9, 2, 6, 10, 3, 7, 11, 4, 8, 12]})],
        "failed",
    ),
    "suits apart": (
        lambda: pd.DataFrame(
            [
                [n for hand in hands for card in hand for n in (card.rank, card.suit_rank)]
                for hands in deals(False)
            ]
        ),
        [
            ("columns", {"hands": [*range(1, 25, 2)], "suits": [*range(2, 25, 2)]}),
            *(("codes", {"0": "♦", "1": "♣", "2": "♥", "3": "♠"}),) * 4,
        ],
        "passed",
    ),
    "deals told by their times": (
        lambda: table(True, True).assign(date=lambda it: it.index // 4).drop(columns="round"),
        [("columns", {"round": [1], "time": []})],
        "failed",
    ),
    "a fold's mark": (lambda: table(False, folds=range(9)).replace("fold", "F"), [CODES], "passed"),
    "a misspelt suit": (
        lambda: table(False).replace(r"d\b", " of Dimonds", regex=True),
        [("codes", {"Dimonds": "diamonds"})],
        "passed",
    ),
    "a nickname": (
        lambda: table(False).replace({"winner": {"Bo": "Big Bo"}}),
        [("codes", {"Big Bo": "Bo"})],
        "passed",
    ),
    "amounts under 'won'": (
        lambda: table(False).drop(columns="winner").assign(won=25),
        [("'winner': None",)],
        "passed",
    ),
    "a misprint": (
        lambda: table(True).replace(table(True).Bo[7], "As Kd Qx"),
        [("skip_bad",), FOLDS],
        "failed",
    ),
    "wrong winners": (lambda: table(False).assign(winner="Bo"), [("'hands'",)], "failed"),
    "winners who bluffed": (
        lambda: table(False).assign(winner=lambda it: it.winner.mask(it.index < 9, "Bo")),
        [("'winner': None",)],
        "passed",
    ),
    "the last winner under 'winner'": (
        lambda: table(False).assign(winner=lambda it: it.winner.shift()),
        [("'hands'", {"winner": []})],
        "passed",
    ),
    "strong hands everywhere": (
        lambda: picked(table(False), lambda hands: sorted(hands)[-2] >= PAIR),
        [FOLDS],
        "failed",
    ),
    "showdowns only": (
        lambda: picked(table(False), lambda hands: sorted(hands)[-2] >= PAIR),
        [("shown='showdown'",)],
        "cannot tell",
    ),
    "an empty seat": (
        lambda: table(False)[SEATS].assign(Di=lambda it: it.Di.where(it.index < 20)),
        [ALL],
        "passed",
    ),
    "a lucky banker": (
        lambda: table(False).rename(columns={"winner": "坐庄"}),
        [FOLDS],
        "failed",
    ),
    "a deal that is dealt again": (
        lambda: table(False).drop(columns="round").iloc[[*range(160), 5, 9]],
        [("in_order",)],
        "failed",
    ),
}
BACCARAT = {
    "coded results": (
        lambda: shoes(False).replace({"result": {"banker": "1", "player": "-1", "tie": "0"}}),
        [("codes", {"1": "banker", "-1": "player", "0": "tie"})] * 3,
        "passed",
    ),
    "a side under another name": (
        lambda: shoes(False).rename(columns={"banker": "banko"}),
        [("columns", {"banker": [5]})],
        "passed",
    ),
    "totals under the sides' names": (
        lambda: pd.DataFrame({"Player": [1, 8, 6] * 40, "Banker": [2, 3, 6] * 40}),
        [("columns", {"player_total": [1], "banker_total": [2]}), ALL],
        "failed",
    ),
    "a bet for the result": (lambda: shoes(True), [("'result'", {"result": []})], "passed"),
    "wrong results": (lambda: shoes(True), [("'result'",)], "failed"),
    "no ties": (lambda: shoes(False).query("result != 'tie'"), [("ties=False",)], "passed"),
    "ties that never come": (lambda: shoes(False).query("result != 'tie'"), [ALL], "failed"),
    "cards for pairs alone": (
        lambda: shoes(False).pipe(
            lambda it: it.assign(
                **{s: it[s].where(it.player.str.match(r"(\w+)-\1")) for s in ("player", "banker")}
            )
        ),
        [ALL],
        "failed",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", SHOWDOWN | BACCARAT)
def test_advice_on_what_a_log_holds(case, tmp_path, capsys):
    log, steps, outcome = (SHOWDOWN | BACCARAT)[case]
    log().to_csv(tmp_path / "log.csv", index=False, header=isinstance(log().columns[0], str))
    game = "zhajinhua" if case in SHOWDOWN else "baccarat"
    assert follow(game, tmp_path / "log.csv", steps, capsys).outcome == outcome


def test_advice_on_sheets(tmp_path, capsys):
    with pd.ExcelWriter(tmp_path / "log.xlsx") as book:
        table(True).to_excel(book, sheet_name="My deals", index=False)
        table(False).to_excel(book, sheet_name="Yours", index=False)
    assert follow("zhajinhua", tmp_path / "log.xlsx", [("sheet",)], capsys).outcome == "failed"


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "José"), ("utf-16-le", "Jo"), ("big5", "媽媽")]
)
def test_advice_on_encodings(encoding, name, tmp_path, capsys):
    path = tmp_path / "log.csv"
    table(True, seats=["Ann", "Bo", name, "Di"]).to_csv(path, encoding=encoding, index=False)
    assert follow("zhajinhua", path, [(encoding,)], capsys).worst.holder == name


def test_advice_on_rounds_that_come_again():
    log = table(False, by_hand=True).rename(columns={"date": "x"}).sort_values(["round", "x"])
    with pytest.raises(ValueError, match="give the role 'table' to a column"):
        fairness.check(GAME, log, columns={"round": "round"})
    assert fairness.check(GAME, log, columns={"table": "x"}).passed


def test_advice_on_how_many_deals_would_do():
    log = [GAME.deal(4, seed) for seed in range(400)]
    for start in (5, 40):
        verdict = fairness.check(GAME, log[:start])
        needed = int(re.search(r"About (\d+) would do", verdict.headline)[1])
        outcomes = [fairness.check(GAME, log[: int(needed * it)]).outcome for it in (0.7, 1.1)]
        assert outcomes == ["cannot tell", "passed"]


def seated(hands):
    return [{"name": name, "cards": hand.ascii} for name, hand in zip(SEATS, hands, strict=True)]


NESTED = {
    "players in a deal": lambda log: [{"players": seated(hands)} for hands in log],
    "hands by name": lambda log: [
        {"hands": {it["name"]: it["cards"] for it in seated(hands)}} for hands in log
    ],
    "an envelope": lambda log: {
        "tags": ["a", "b"],
        "deals": [{it["name"]: it["cards"] for it in seated(hands)} for hands in log],
    },
}


@pytest.mark.parametrize("shape", NESTED)
def test_advice_on_json_that_one_call_does_not_flatten(shape, tmp_path):
    log = tmp_path / "log.json"
    log.write_text(json.dumps(NESTED[shape](deals(True))), "utf-8")
    lines = 0
    while line := re.search("heck this table: (.*)", said(GAME, log)):
        log, lines = eval(line[1], {"pd": pd, "json": json, "log": log}), lines + 1
    columns = {"round": "index", "player": "players.name"} if "players.name" in log else {}
    assert lines in (1, 2)
    assert fairness.check(GAME, log, columns=columns).worst.holder.endswith("Cy")
