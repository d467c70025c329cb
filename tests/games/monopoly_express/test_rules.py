"""The dice file, the plain rules and the exact chains."""

import json
import math
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from cardlab.files import DATA
from cardlab.games import monopoly_express as express
from cardlab.games.monopoly_express import rules
from cardlab.games.monopoly_express.rules import Position

DICE = express.game()
TEXT = (DATA / "monopoly_express.json").read_text()
BROWNS = "-, [brown], [brown], -, -, -, -"


def jail_die(police, go=1):
    return ["police"] * police + ["go"] * go + ["blank"] * (6 - police - go)


def saved(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "dice.json").write_bytes(text.encode(encoding))
    return path


def never_stop(now, roll):
    return {}, True


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it(tmp_path, encoding):
    text = TEXT.replace("\n", "\r\n").replace("light_blue", "Light Blue").replace("per_d", "Per d")
    text = text.replace("get_out_of_jail", "Get-out-of-jail").replace('"police"', '" ＰOLICE"')
    text = text.replace("15000", '"15000", "note": "mine"').replace("5000,", "5e3,")
    assert express.game(saved(tmp_path, text, encoding)) == DICE


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"green", "chance"', '"green"', "property_dice, 0: .*6 items.*not 5"),
        ('"green", "chance"', '"green", "purple"', "property die 1 must be one of.*'purple'"),
        ('"green", "chance"', '"green", 4', "valid string"),
        ('"hotel", "get', '"motel", "get', "house_die.*motel"),
        ('["police", "police", "go", "blank", "blank", "blank"],', "", "jail_dice.*3 items"),
        ('"target"', '"tagret"', "did you mean 'target'"),
        ('"colour"', '"color"', "did you mean 'colour'"),
        ('"go": 200,', "", "go: Field required"),
        ('"go": 200', '"go": -200', "go: .*-200"),
        ('"go": 200', '"go": true', "go: .*whole number"),
        ('"go": 200', '"go": 0.5', "go: .*integer"),
        ('"go": 200', '"go": 1e999999999', "go: "),
        ("15000", '"15.000"', "no separators"),
        ('"pink": {', '"light blue": {', "named twice"),
        ('"pink": {', '"chance": {', "none named 'chance'"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, old, new, message):
    with pytest.raises(ValueError, match=message):
        express.game(saved(tmp_path, TEXT.replace(old, new)))


def backwards(content):
    if isinstance(content, dict):
        return {key: backwards(content[key]) for key in reversed(content)}
    return content


@pytest.mark.slow
def test_the_order_of_keys_never_matters(tmp_path):
    other = express.game(saved(tmp_path, json.dumps(backwards(json.loads(TEXT)))))
    faces = "[green], chance, dark blue, pink, utility, [green], red"
    turns = [dice.simulate(dice.rule_of_thumb(3000), 20_000) for dice in (DICE, other)]
    assert turns[0] == turns[1]
    assert turns[1].chance("complete brown").covers(0.19)
    assert other.placings(*other.position(faces)) == DICE.placings(*DICE.position(faces))
    for dice in other, DICE:
        assert round(dice.advise(faces, police=2)["roll"][0]) == 3628


def test_a_game_that_is_changed_leaves_the_others_alone():
    one = {"size": 1, "per_die": 0, "complete": 100, "colour": False}
    changed, same = (express.game(groups={"a": one}, property_dice=[["a"] * 6]) for _ in range(2))
    before = changed.best_turn().mean
    changed.groups["a"] = changed.groups["a"].model_copy(update={"complete": 5000})
    assert changed.best_turn().mean > 4000
    assert same.best_turn().mean == before < 1000


def test_a_file_in_the_first_format_opens_whole(tmp_path):
    content = {
        "target": 9000,
        "go": 150,
        "house": 700,
        "hotel": 2100,
        "max_houses": 3,
        "groups": {
            "ferry": {"size": 1, "per_die": 5, "complete": 90, "colour": False},
            "teal": {"size": 2, "per_die": 30, "complete": 400, "colour": True},
        },
        "property_dice": [["teal", "ferry", "chance", "blank", "teal", "teal"]] * 2,
        "jail_dice": [jail_die(1, 2), jail_die(2, 0), jail_die(3, 1)],
        "house_die": ["house", "blank", "hotel", "house", "broken_house", "get_out_of_jail"],
    }
    dice = express.game(saved(tmp_path, json.dumps(content | {"note": "my own box"})))
    assert json.loads(dice.model_dump_json()) == content


def test_keywords_replace_entries():
    assert express.game(go=0).go == 0
    with pytest.raises(ValueError, match="'goes'"):
        express.game(goes=0)


@pytest.mark.parametrize(
    ("faces", "others", "chips"),
    [
        ("-,-,-,-,-,-,-", {"gos": 2}, 400),
        ("[green],[railroad],[railroad],[pink],-,[railroad],-", {}, 600),
        ("[chance as green],-,-,-,-,[green],-", {}, 400),
        ("[chance as green],-,-,-,-,[green],[green]", {}, 3000),
        ("[red],[chance as dark blue],[dark blue],[utility],[utility],[red],-", {}, 4800),
        (BROWNS, {"houses": 4, "hotel": True, "gos": 1}, 9800),
    ],
)
def test_scores(faces, others, chips):
    now, _ = DICE.position(faces, **others)
    assert DICE.score(now) == chips
    assert DICE.score(now._replace(police=frozenset({1, 2, 3}))) == 0


def test_only_a_colour_group_brings_the_house_die():
    assert DICE.has_house_die(DICE.position(BROWNS)[0])
    assert not DICE.has_house_die(DICE.position("-,-,-,[utility],[utility],-,-")[0])


@pytest.mark.parametrize(
    ("before", "jail_roll", "face", "after"),
    [
        (((), 0, False), {1: "police", 2: "go", 3: "go"}, "get_out_of_jail", (0, 0, False, 2)),
        (((1, 2), 4, False), {3: "police"}, "get_out_of_jail", (3, 4, False, 0)),
        (((1, 2), 4, False), {3: "police"}, "hotel", (3, 4, False, 0)),
        (((1,), 1, False), {}, "house", (1, 2, False, 0)),
        (((), 3, False), {}, "hotel", (0, 3, False, 0)),
        (((), 4, False), {}, "hotel", (0, 4, True, 0)),
        (((), 4, False), {}, "house", (0, 4, False, 0)),
        (((), 4, False), {}, "broken_house", (0, 3, False, 0)),
        (((), 0, False), {}, "broken_house", (0, 0, False, 0)),
        (((), 4, True), {}, "broken_house", (0, 4, True, 0)),
    ],
)
def test_reading_the_jail_and_house_dice(before, jail_roll, face, after):
    now = rules.read_dice(DICE, Position((), frozenset(before[0]), *before[1:]), jail_roll, face)
    assert (len(now.police), now.houses, now.hotel, now.gos) == after
    assert now.rolls == 1


@pytest.mark.parametrize(("held", "left"), [({1, 2}, {1}), ({2, 3}, {2}), ({1, 3}, {1})])
def test_get_out_of_jail_frees_the_mildest_die(held, left):
    dice = express.game(jail_dice=[jail_die(3, 3), jail_die(2, 0), jail_die(2, 1)])
    now = Position(police=frozenset(held))
    assert rules.read_dice(dice, now, {}, "get_out_of_jail").police == left


def test_every_placing_of_a_roll_is_listed():
    now, roll = DICE.position("[chance as red], chance, brown, -, -, -, -")
    chosen = [[placed.group for placed in after.board[1:]] for after in DICE.placings(now, roll)]
    wild = [[name] for name in DICE.groups if name != "red"]
    assert chosen == [[], *wild, ["brown"], *([*one, "brown"] for one in wild)]


@pytest.mark.parametrize(
    ("faces", "others", "message"),
    [
        ("pink, brown", {}, "give 7 faces"),
        (None, {}, "give 7 faces"),
        ("brown,-,-,-,-,-,-", {}, "die 1 has no face 'brown'; its faces are pink, orange"),
        (
            "[chance as red],[chance as red],-,-,-,-,-",
            {},
            "on red: that group already has a Chance",
        ),
        ("-,[chance as brown],[brown],-,-,-,-", {"police": 4}, "police must be"),
        ("[chance as brown],[brown],[brown],-,-,-,-", {}, "on brown: that group is complete"),
        ("[pink as red],-,-,-,-,-,-", {}, "pink cannot go on red: only Chance is wild"),
        ("[chance as teal],-,-,-,-,-,-", {}, "on teal: there is no such group"),
        ("[chance],-,-,-,-,-,-", {}, "say which group the Chance"),
        ("[pink,-,-,-,-,-,-", {}, "between brackets"),
        ("-,-,-,-,-,-,-", {"houses": 1}, "need a colour group"),
        (BROWNS, {"houses": 3, "hotel": True}, "a hotel needs 4 houses"),
        (BROWNS, {"police": [1, 4]}, "a jail die must be"),
        (BROWNS, {"scores": (0, 15_000)}, "the race is over: 15,000"),
        (BROWNS, {"scores": (0, -50)}, "a score must be"),
        (BROWNS, {"scores": [0] * 7}, "number of scores"),
    ],
)
def test_impossible_positions(faces, others, message):
    with pytest.raises(ValueError, match=message):
        DICE.position(faces, **others)


def test_a_position_as_people_type_it():
    typed = DICE.position("［Chance as Dark-Blue］，BROWN; [ dark blue ]、-, -, red, red,")
    assert typed == DICE.position("[chance as dark_blue],brown,[dark_blue],-,-,red,red")


def test_a_turn_is_fresh_and_its_seed_repeats_it():
    ends = [DICE.turn(never_stop) for _ in range(30)]
    assert len({(end.rolls, end.gos) for end in ends}) > 1
    assert all(DICE.turn(never_stop, seed=end.seed) == end for end in ends)
    assert DICE.turn(never_stop, Random(5))._replace(seed=5) == DICE.turn(never_stop, seed=5)
    for arguments in {"random": 5}, {"random": Random(5), "seed": 5}:
        with pytest.raises(ValueError, match="or a seed"):
            DICE.turn(never_stop, **arguments)


@pytest.mark.parametrize("typed", ["dark blue", "Dark_Blue", "ＤＡＲＫ-blue"])
def test_a_policy_may_spell_faces_and_groups_in_any_way(typed):
    def collector(blue):
        def policy(now, roll):
            held = sum(placed.face == blue and placed.group == blue for placed in now.board)
            found = [die for die, face in roll.items() if face == blue]
            return dict.fromkeys(found[: 2 - held], blue), held + len(found) < 2

        return policy

    turns = DICE.simulate(collector(typed), 200)
    assert turns == DICE.simulate(collector("dark_blue"), 200)
    assert turns.chance("complete dark blue").low > 0.1
    now, roll = DICE.position("-, chance, dark blue, -, -, -, -")
    assert roll[3] == typed
    groups = [[placed.group for placed in after.board] for after in DICE.placings(now, roll)]
    assert groups.count([typed, typed]) == 1


def test_a_policy_that_misspells_a_face_is_told():
    with pytest.raises(ValueError, match="did you mean 'dark_blue'"):
        DICE.turn(lambda now, roll: ({}, "dark bleu" in roll.values()), seed=1)


def test_a_policy_cannot_cheat():
    with pytest.raises(ValueError, match="die 8 was not rolled"):
        DICE.turn(lambda now, roll: ({8: "red"}, False), Random(1))
    with pytest.raises(ValueError, match="cannot go on red"):
        DICE.turn(lambda now, roll: ({4: "red"}, False), Random(1))


@pytest.mark.parametrize("police", [(2, 2, 2), (1, 2, 3), (3, 1, 1), (0, 2, 2)])
def test_jail_matches_the_closed_form(police):
    dice = express.game(jail_dice=[jail_die(faces) for faces in police])
    for rolls in range(12):
        caught = [1 - Fraction(6 - faces, 6) ** rolls for faces in police]
        assert dice.jail_within(rolls) == math.prod(caught)
        if all(police):
            assert dice.jail_within(rolls, police=[2]) == caught[0] * caught[2]


def test_reference_figures():
    assert DICE.rolls_to_jail() == Fraction(477, 95)
    assert DICE.rolls_to_jail(house_die=True) == Fraction(2169, 376)
    chances = [round(float(DICE.hotel_chance(police=police)), 8) for police in range(3)]
    assert chances == [0.05038613, 0.03715204, 0.02065423]


@pytest.mark.slow
def test_chains_match_the_plain_rules_on_unlike_dice():
    dice = express.game(jail_dice=[jail_die(4, 0), jail_die(2, 1), jail_die(3, 2)], max_houses=1)
    chances, rolls, hotel = {Position(police=frozenset({3})): 1.0}, 0, 0
    for done in range(1, 61):
        rolls += sum(chances.values())
        before, chances = chances, {}
        for now, chance in before.items():
            free = [die for die in (1, 2, 3) if die not in now.police]
            for *faces, house in product(*(dice.jail_dice[d - 1] for d in free), dice.house_die):
                after = rules.read_dice(dice, now, dict(zip(free, faces, strict=True)), house)
                after, share = after._replace(gos=0, rolls=0), chance / 6 ** (len(free) + 1)
                hotel += share * (after.hotel > now.hotel)
                if not after.jailed:
                    chances[after] = chances.get(after, 0) + share
        if done == 4:
            assert dice.jail_within(4, [3], True) == pytest.approx(1 - sum(chances.values()))
    assert dice.rolls_to_jail([3], house_die=True) == pytest.approx(rolls)
    assert dice.hotel_chance([3]) == pytest.approx(hotel)
    with pytest.raises(ValueError, match="jail dice differ"):
        dice.hotel_chance(police=1)


def test_dice_that_never_jail_hang_nothing():
    safe = [jail_die(0), jail_die(2), jail_die(2)]
    dice = express.game(jail_dice=safe)
    assert (dice.jail_within(1000), dice.rolls_to_jail(), dice.hotel_chance()) == (0, math.inf, 1)
    assert express.game(jail_dice=safe, house_die=["house"] * 6).hotel_chance() == 0
    for solve in dice.best_turn, dice.best_hotel:
        with pytest.raises(ValueError, match="never send a player to jail"):
            solve()
    for policy in never_stop, dice.rule_of_thumb(math.inf):
        with pytest.raises(ValueError, match="the policy must stop"):
            dice.simulate(policy, 10)
    assert dice.simulate(dice.rule_of_thumb(1000), 100).chance("jail").value == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"property_dice": json.loads(TEXT)["property_dice"][:2] * 5}, "ways to place"),
        ({"property_dice": [([*DICE.groups] * 2)[n : n + 6] for n in range(10)]}, "boards"),
        ({"jail_dice": [jail_die(1, 5)] * 3, "house_die": ["get_out_of_jail"] * 6}, "Gos"),
        ({"jail_dice": [jail_die(1, go) for go in (1, 2, 3)], "max_houses": 8}, "stored values"),
    ],
)
def test_a_game_too_large_is_refused_but_can_be_played(changes, cause):
    dice = express.game(**changes)
    with pytest.raises(ValueError, match=f"too large to solve.*{cause}"):
        dice.best_turn()
    assert dice.simulate(lambda now, roll: ({}, False), 10).counts("rolls") == {1: 10}
