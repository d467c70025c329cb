"""Rolls typed in any order, and the adviser's words."""

import re
from itertools import permutations
from random import Random

import pytest

from cardlab.display.monopoly_express import move_explorer
from cardlab.games.monopoly_express.readings import readings
from tests.games.monopoly_express.plain import DICE, SMALL, changed

ROLL = "green, chance, dark blue, pink, utility, green, red"


def test_readings_are_every_way_to_give_out_the_faces():
    random = Random(1)
    for _ in range(20):
        faces = [random.choice(die) for die in DICE.property_dice]
        fitting = {
            order
            for order in permutations(faces)
            if all(face in die for face, die in zip(order, DICE.property_dice, strict=True))
            and order[3] <= order[4]  # these two dice are alike
        }
        found = readings(DICE, ", ".join(random.sample(faces, 7)))
        assert sorted(tuple(face for face, _ in reading) for reading in found) == sorted(fitting)


@pytest.mark.parametrize(
    "typed",
    [
        "red green green utility pink dark blue chance",
        " Two greens，ＲＥＤ、Dark-Blue; pink, utility and Chance,",
        "2 green, 1 red, chance, dark_blue, pinks, utilities",
    ],
)
def test_a_roll_as_people_type_it(typed):
    assert readings(DICE, typed) == readings(DICE, ROLL)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rolled", "placed", "message"),
    [
        ("green, purple, red", "", "cannot read 'purple'; the faces are brown, light blue"),
        ("greenish", "", "cannot read 'greenish'"),
        ("green", "red", "7 property dice, but .* make 2"),
        ("4 greens, 2 pinks, brown", "", "4 dice cannot show green: that is on only 3"),
        ("2 greens, 2 reds, 2 pinks, brown", "", "4 dice cannot show green or red"),
        ("chance as red", "", "just rolled has no group"),
        ("2 greens, red, 2 pinks, brown", "chance", "which group the Chance"),
    ],
)
def test_a_wrong_roll_is_named(rolled, placed, message):
    explorer = move_explorer(DICE, rolled, placed)
    with pytest.raises(ValueError, match=message):
        list(explorer.answer(**explorer.values))


def questions(explorer):
    asked = {name: c for name, c in explorer.controls.items() if name.startswith("die_")}
    return {name: control for name, control in asked.items() if control.layout.display != "none"}


def test_it_asks_nothing_where_the_dice_do_not_matter():
    explorer = move_explorer(DICE, "green, brown, pink, railroad, utility, brown, green", police=2)
    assert "Place both browns, both greens and the utility, then roll" in repr(explorer)
    explorer = move_explorer(DICE, ROLL, police=2)
    move = "Place the Chance as dark blue, the dark blue and both greens, then stop and bank 4,300"
    assert move in repr(explorer)
    assert "an average" in repr(explorer)
    assert not questions(explorer)
    explorer.controls["policemen"].value = 3
    assert "Three policemen: go to jail" in repr(explorer)


@pytest.mark.slow
def test_its_questions_lead_to_the_advice_for_the_true_dice():
    random, asked = Random(2), 0
    explorer = move_explorer(DICE)
    for _ in range(25):
        faces = [random.choice(die) for die in DICE.property_dice]
        explorer.controls["just_rolled"].value = ", ".join(sorted(faces))
        while "it matters which die" in repr(explorer):
            ((name, control),) = (q for q in questions(explorer).items() if q[1].index == 0)
            shown = sorted(faces[3:5]) if name == "die_4" else [faces[int(name[-1]) - 1]]
            control.value = " and ".join(f"{face.replace('_', ' ')}, just rolled" for face in shown)
            asked += 1
        best = DICE.advise(faces).iloc[0]
        verdict = next(line for line in repr(explorer).splitlines() if "then roll" in line)
        first_row = repr(explorer).split("If you roll\n")[1].splitlines()[0]
        assert all(name[:-1] in verdict.lower() for name in re.findall("[a-z]{3,}", best["place"]))
        ends = first_row.split(" | ")[-1].replace(",", "").split(" to ")
        assert int(ends[0]) <= round(best["worth"]) <= int(ends[-1])
    assert 0 < asked < 25


def test_the_board_and_the_buildings():
    explorer = move_explorer(DICE, "2 greens, red, pink, utility", "green, green", police=2)
    assert "⚠ 4 dice cannot show" in repr(explorer)
    explorer.controls["on_the_board"].value = "chance as dark blue, dark blue"
    explorer.controls["houses"].value = 5
    explorer.controls["gos"].value = 7
    assert "Place both greens, then stop and bank 14,700 chips" in repr(explorer)


def test_the_chance_is_for_the_table_and_a_long_shot_is_not_nothing():
    faces = "blank, rail, blank, rail"  # only dice 1 and 3 have blanks, so there is one reading
    explorer = move_explorer(SMALL, faces, police=[1, 2], scores=(0, 0, 5800))
    for typed, rivals in ("0; 5,800", (0, 5800)), ("5800，0、1,000, 50", (5800, 0, 1000, 50)):
        explorer.controls["rivals"].value = typed
        best = SMALL.advise(faces, police=[1, 2], scores=(0, *rivals)).iloc[0]
        assert 0 < best["chance"].low < 0.1
        assert f"{best['then']} | {best['chance']:.1%}" in repr(explorer)
        assert f"by {1 + len(rivals)} players" in repr(explorer)
        assert "2,000 races, seed 1" in repr(explorer)
    explorer.controls["rivals"].value = "9 500"
    assert "⚠ a score is" in repr(explorer)


@pytest.mark.slow
def test_the_move_is_the_one_with_the_better_figure_at_the_whole_table():
    def figures(explorer):
        rows = re.findall(r"\| (roll|stop) \| ([\d.]+)%", repr(explorer))
        return [(then, float(chance)) for then, chance in rows]

    duel = DICE.advise(ROLL, police=2, scores=(9000, 7000))
    table = DICE.advise(ROLL, police=2, scores=(9000, 7000, 7000, 7000))
    assert (duel["then"][0], list(table["then"])) == ("stop", ["roll", "stop"])
    assert not table["close"].any()
    explorer = move_explorer(DICE, ROLL, police=2, scores=(9000, 7000, 7000, 7000))
    (first, better), (_, worse) = figures(explorer)
    assert (first, "then roll again" in repr(explorer)) == ("roll", True)
    assert better > worse + 5
    assert len(repr(explorer).splitlines()) == 6  # the settings, the move and the table

    explorer = move_explorer(SMALL, "blank, rail, blank, rail", police=[1, 2], scores=(0, 0, 0))
    closeness = set()
    for mine in range(0, 4800, 1200):
        explorer.controls["my_score"].value = str(mine)
        (first, better), (_, worse) = figures(explorer)
        assert f"then {first}" in repr(explorer)
        assert better >= worse
        closeness.add(close := "It is close" in repr(explorer))
        assert better - worse < 4.5 if close else better - worse > 2
    assert True in closeness


def test_it_takes_the_scores():
    explorer = move_explorer(SMALL, "2 reds, 2 rails", police=[1, 2], scores=(1000, 0, 5800))
    explorer.controls["my_score"].value = "５,０００"
    assert "That wins the race." in repr(explorer)
    explorer.controls["rivals"].value = ""
    assert "That wins the race." in repr(explorer)
    for typed, words in ("0", "more turns"), ("lots", "⚠ a score is"), ("6000", "⚠ the race is"):
        explorer.controls["my_score"].value = typed
        assert words in repr(explorer)


def test_a_readers_names_stay_text():
    group = {"size": 1, "per_die": 0, "complete": 100, "colour": True}
    dice = changed(DICE, groups={"<b>$x$": group}, property_dice=[["<b>$x$"] * 6])
    assert "the &lt;b&gt;$x$" in move_explorer(dice).output.value
