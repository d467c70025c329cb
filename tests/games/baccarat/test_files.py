"""Rule files as people save them, and the errors for those that are wrong."""

import json

import pandas as pd
import pytest

from cardlab import baccarat
from cardlab.display import Chart
from cardlab.display.baccarat import bets_table
from cardlab.files import DATA
from cardlab.frames import csv_text

ROADSIDE = (DATA / "baccarat_roadside.json").read_text("utf-8")


@pytest.fixture
def load(tmp_path):
    def load(edit=lambda content: None, text=None):
        edit(content := json.loads(ROADSIDE))
        (path := tmp_path / "house.json").write_bytes((text or json.dumps(content)).encode())
        return baccarat.rules(path)

    return load


def backwards(text):
    return json.dumps(json.loads(text, object_pairs_hook=lambda pairs: dict(pairs[::-1])))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + ROADSIDE,
        ROADSIDE.replace("\n", "\r\n"),
        ROADSIDE.replace('"H"', '"h"').replace('"S"', '" ｓ"'),
        backwards(ROADSIDE),
        json.dumps(json.loads(ROADSIDE, parse_int=str) | {"decks": "8", "naturals": "true"}),
        json.dumps(json.loads(ROADSIDE) | {"kickCount": 3, "name": "路邊", "limits": {"max": 9}}),
    ],
    ids=["BOM", "CRLF", "lower case", "reordered", "quoted numbers", "extra keys"],
)
def test_a_file_as_saved_loads_like_a_clean_one(load, text):
    house, clean = load(text=text), baccarat.rules("roadside")
    assert house.settings == clean.settings
    assert house.bets().equals(clean.bets())


def test_the_presets_draw_as_the_roadside_file_does():
    assert (baccarat.rules(" Standard").drawing == baccarat.rules("roadside").drawing).all()


def test_an_edited_cell_changes_the_deal_and_the_odds(load):
    edited = load(lambda file: file["banker_rule"]["3"].__setitem__(8, "H"))
    clean = baccarat.rules("roadside")
    assert clean.play("As 3h Kd Kc 8s").banker.total == 3
    assert edited.play("As 3h Kd Kc 8s 5d").banker.total == 8
    assert edited.counts()["count"]["banker"] != clean.counts()["count"]["banker"]
    assert edited.bets().equals(baccarat.rules("roadside", banker_rule={3: 11 * ["H"]}).bets())


def test_tables_that_treat_both_sides_alike_give_them_equal_chances():
    stand_on_5 = {total: 11 * ["H" if total < 5 else "S"] for total in range(10)}
    wins = baccarat.rules(player_rule={5: "S"}, banker_rule=stand_on_5).bets().win
    assert wins["banker"] == wins["player"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda file: file["banker_rule"].pop("4"), "banker_rule: the row for a total of 4"),
        (lambda file: file["player_rule"].pop("9"), "player_rule: the row for a total of 9"),
        (lambda file: file["banker_rule"]["5"].pop(), "banker_rule, 5: .* at least 11"),
        (lambda file: file["player_rule"].update({"2": "X"}), "player_rule, 2: .*'X'"),
        (lambda file: file["player_rule"].update({"10": "S"}), "player_rule, 10"),
        (lambda file: file["odds"].update(bankr=2), "odds: 'bankr'.*mean 'banker'"),
        (lambda file: file["odds"].update(tie=0.95), "odds: tie.* at least 1, .*0.95"),
        (lambda file: file["odds"].update(tie="1e999999999"), "odds: tie"),
        (lambda file: file["odds"].update(tie=True), "odds: tie"),
        (lambda file: file["odds"].update(tie=[9, 10]), "odds: tie"),
        (lambda file: file["betResult"].update(dragon="龍"), "betresult: 'dragon' is not a bet"),
        (lambda file: file["odds"].update(和=10), "odds: one thing is named twice"),
        (lambda file: file["odds"].update(tie="1:8"), "odds: tie.*opposite ways"),
        (lambda file: file.pop("odds"), "odds: Field required"),
        (lambda file: file.update(deck=4), "did you mean 'decks'"),
        (lambda file: file.update(tiesPush=False), "did you mean 'ties_push'"),
        (lambda file: file.update(decks=9), "decks"),
        (lambda file: file.update(decks=True), "decks"),
        (lambda file: file.update(time=0), "time"),
        (lambda file: file.update(notes="x" * 10**6), "1 MB"),
    ],
)
def test_a_wrong_file_names_the_place(load, edit, message):
    with pytest.raises(ValueError, match=message):
        load(edit)


@pytest.mark.parametrize(
    ("source", "keywords", "message"),
    [
        ("standart", {}, "neither a file nor one of standard"),
        ("standard", {"deck": 4}, "not 'deck'"),
        ("standard", {"decks": 0}, "decks"),
        ("standard", {"decks": 2.5}, "decks"),
        ("standard", {"naturals": "perhaps"}, "naturals"),
        ("roadside", {"king_reading": "nine"}, "king_reading"),
    ],
)
def test_wrong_keywords(source, keywords, message):
    with pytest.raises(ValueError, match=message):
        baccarat.rules(source, **keywords)


@pytest.mark.parametrize("typed", [9, "9", "8 to 1", "1赔8", "１賠８", "8:1", "9 for 1"])
def test_a_bare_number_includes_the_stake_and_words_mean_what_they_say(load, typed):
    assert load(lambda file: file["odds"].update(tie=typed)).settings.odds["tie"] == 9
    assert baccarat.rules(odds={"和": typed, "幸运六": [typed, 21]}).settings.odds == (
        baccarat.rules(odds={"lucky6": [9, 21]}).settings.odds
    )


def test_a_fraction_in_a_file_is_a_number_and_includes_the_stake(load):
    house = load(lambda file: file["odds"].update(banker="39/20"))
    assert house.bets().edge["banker"] == baccarat.rules().bets().edge["banker"]


@pytest.mark.parametrize("odds", [{"tie": "8/1"}, {"和": "８／１"}, {"lucky6": [13, "8/1"]}])
def test_a_slash_in_a_keyword_is_refused_with_both_meanings(odds):
    with pytest.raises(ValueError, match=r"'8 to 1'.*'8 for 1'"):
        baccarat.rules(odds=odds)
    edges = [baccarat.rules(odds={"tie": pay}).bets().edge["tie"] for pay in ("8 to 1", "8 for 1")]
    assert [f"{float(edge):.1%}" for edge in edges] == ["14.4%", "23.9%"]


def test_labels_stay_text(load):
    labels = {"tie": "<script>$x_$", "banker": "=banker()"}
    bets = load(lambda file: file["betResult"].update(labels)).bets()
    assert "Tie &lt;script&gt;$x_$" in bets_table(bets).html
    assert "banker,'=banker()," in csv_text(bets)
    chart = Chart("Edges").bars(bets.set_index("label").edge, ".1%")
    assert chart.png() and chart.ax.get_yticklabels()[2].get_text() == "Tie <script>$x_$"


def test_labelled_shoes_are_read_by_their_labels():
    rules = baccarat.rules()
    no_aces = rules.batch_counts([0] + 12 * [32]).to_numpy().tolist()
    for shoes in (
        pd.DataFrame([12 * [32] + [0]], columns=list("23456789tjqka")),
        pd.DataFrame([[0] + 8 * [32] + [128]], columns=[*range(1, 10), 0]),
        pd.Series(12 * [32] + [0], baccarat.RANKS[::-1]),
    ):
        assert rules.batch_counts(shoes).to_numpy().tolist() == no_aces
    with pytest.raises(ValueError, match="label the counts"):
        rules.batch_counts(pd.DataFrame([13 * [32]], columns=range(2, 15)))


def test_another_name_for_decks_is_refused_and_a_harmless_key_is_not(tmp_path):
    content = json.loads((DATA / "baccarat_roadside.json").read_text("utf-8"))
    path = tmp_path / "rules.json"
    for key in ("num_decks", "deckCount", "number of decks"):
        path.write_text(json.dumps(content | {key: 4}))
        with pytest.raises(ValueError, match="did you mean 'decks'"):
            baccarat.rules(path)
    path.write_text(json.dumps(content | {"result": 1, "player_num": 4, "kickCount": 3}))
    assert baccarat.rules(path).bets().equals(baccarat.rules("roadside").bets())


FIRST_RELEASE = """{
  "time": 12.5, "decks": 6, "naturals": false, "ties_push": false,
  "banker_pays": "half_on_6", "king_reading": "win",
  "player_rule": {"0": "H", "1": "H", "2": "H", "3": "H", "4": "H", "5": "S", "6": "S", "7": "S",
                  "8": "S", "9": "S"},
  "banker_rule": BANKER_RULE,
  "odds": {"banker": "1.975", "player": 2, "tie": 9.5, "bpair": 12, "ppair": 13, "bankerking": 3,
           "playerking": 4, "tiepair": 33, "lucky6": [13, 21], "dragon7": 41, "panda8": 26},
  "betResult": {"tie": "平", "lucky6": "Lucky 6!"},
  "kickCount": 3, "burn": "a note", "cut": 3, "extra_round": null, "version": "shop 2"
}""".replace("BANKER_RULE", json.dumps(json.loads(ROADSIDE)["banker_rule"]))


def test_a_file_with_every_key_of_the_first_release_opens_whole(load):
    house = load(text=FIRST_RELEASE)
    assert house.settings.time == 12.5
    assert (house.labels["tie"], house.labels["lucky6"]) == ("Tie 平", "Lucky 6!")
    assert house.bets().edge.astype(float).round(9).to_dict() == {
        "banker": 0.130952329,
        "player": 0.126535827,
        "tie": -0.030947352,
        "bpair": 0.112540193,
        "ppair": 0.038585209,
        "bankerking": 0.342708228,
        "playerking": 0.146957904,
        "tiepair": 0.976488948,
        "lucky6": 0.078451197,
        "dragon7": 0.004656733,
        "panda8": 0.240752977,
    }
