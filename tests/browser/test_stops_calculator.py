"""The Monopoly Express calculator, in headless Chromium, against the API."""

import math
from random import Random

from cardlab import monopoly_express
from cardlab.display import calculators

DICE = monopoly_express.game()


def test_stop_or_roll_by_a_rule_of_thumb(visit, publish, answers):
    def stop_at(police, left, buildings=None):
        return math.inf if police == 0 else 4000 / police + 250 * left

    stops = DICE.rule_of_thumb(stop_at).stops()
    page, random = visit(publish(lambda: calculators.monopoly_express(stops))), Random(1)
    rolls = [
        (random.randint(0, 2), random.randint(0, 7), 250 * random.randint(0, 24))
        for _ in range(300)
    ]
    cases = [
        {"police": police, "dice": left, "chips": f"{chips:,}"} for police, left, chips in rolls
    ]
    for (police, left, chips), shown in zip(rolls, answers(page, cases), strict=True):
        assert shown["answers"][0].startswith("Stop" if chips >= stop_at(police, left) else "Roll")
    jail, wrong = answers(page, [{"police": 3}, {"chips": "2.5"}])
    assert jail["answers"][0].startswith("Jail")
    assert (wrong["answers"], "whole number" in wrong["message"]) == ([""], True)


def test_a_rule_that_ignores_the_dice_has_no_control_for_them(visit, publish):
    stops = DICE.rule_of_thumb(2500).stops()
    page = visit(publish(lambda: calculators.monopoly_express(stops)) + "?dice=3&chips=2500")
    assert page.locator("[name=dice]").count() == 0
    assert "does not count the dice left" in page.inner_text(".calculator")
    assert page.inner_text(".answer").startswith("Stop")


def boards_in_play(count):
    """Positions after the best placings, and some after any, with their faces for `advise`."""
    random, seen = Random(1), []

    def wander(now, roll):
        after = DICE.place(now, roll, DICE.best_turn()(now, roll)[0])
        if random.random() < 0.2:
            after = random.choice(DICE.placings(now, roll))
        faces = ["-"] * 7
        for die, face, group in after.board:
            faces[die - 1] = f"[{face} as {group}]"
        seen.append((after, faces))
        return {die: group for die, _, group in after.board if die in roll}, len(now.police) < 2

    while len(seen) < count:
        DICE.turn(wander, random)
    return seen


# Plays one turn's part: gives the four figures, and then answers whatever the page asks.
ANSWER_QUESTIONS = """turns => turns.map(({figures, placed, left}) => {
    history.replaceState = () => {};
    const control = name => document.querySelector(`[name=${name}]`);
    const set = (name, value) => {
        control(name).value = value;
        control(name).dispatchEvent(new Event("input", {bubbles: true}));
    };
    for (const menu of document.querySelectorAll("[name^=placed]")) menu.value = "";
    for (const [name, value] of Object.entries(figures)) set(name, value);
    const verdict = () => document.querySelector(".answer strong").textContent;
    let questions = 0;
    for (; verdict().startsWith("It depends"); questions++) {
        const menus = [...document.querySelectorAll(".field:not([hidden]) select")];
        const { name, options } = menus.find(menu => !menu.value);
        const piece = [...options].find(option => option.text === placed[name]);
        set(name, piece ? piece.value : left[name]);
    }
    return [verdict().toLowerCase(), questions];
})"""


def as_seen(dice, now):
    """What a player can tell the page about a position."""
    down = {die for die, _, _ in now.board}
    left = dict.fromkeys((f"left{kind + 1}" for kind in dice.kinds), 0)
    for die, kind in enumerate(dice.kinds, 1):
        left[f"left{kind + 1}"] += die not in down
    figures = {
        "police": len(now.police),
        "dice": len(dice.kinds) - len(down),
        "buildings": now.houses + now.hotel if dice.has_house_die(now) else -1,
        "chips": dice.score(now),
    }
    placed = {
        f"placed{place}": ("Chance as " * (face == "chance") + group).replace("_", " ")
        for place, (_, face, group) in enumerate(now.board, 1)
    }
    return {"figures": figures, "placed": placed, "left": left}


def best_play():
    return calculators.monopoly_express(DICE.best_turn())


def test_every_verdict_is_that_of_advise(visit, publish):
    seen = boards_in_play(200)
    advised = [
        DICE.advise(faces, police=len(now.police), houses=now.houses, hotel=now.hotel, gos=now.gos)
        for now, faces in seen
    ]
    turns = [as_seen(DICE, now) for now, _ in seen]
    said, questions = zip(*visit(publish(best_play)).evaluate(ANSWER_QUESTIONS, turns), strict=True)
    assert list(said) == [moves["then"][0] for moves in advised]
    assert questions.count(0) > len(seen) / 2
    assert any(count > len(turn["placed"]) for count, turn in zip(questions, turns, strict=True))


def test_a_table_of_stops_gives_no_verdict_where_the_board_decides(visit, publish):
    address = publish(lambda: calculators.monopoly_express(DICE.best_turn().stops()))
    page = visit(f"{address}?police=2&dice=3&chips=1400")
    assert page.inner_text(".answer strong") == "It depends on the board"


def test_released_addresses_and_boards_that_cannot_be(visit, publish, answers):
    address = publish(best_play)
    page = visit(f"{address}?police=2&dice=3&buildings=-1&chips=1400")
    assert page.inner_text(".answer strong") == "It depends on the board"
    assert page.locator("[name^=placed]:visible").count() == 4
    overfull, odd = answers(page, [{"placed1": 1, "placed2": 1, "placed3": 1}, {"chips": 1401}])
    assert [shown["answers"][0][:13] for shown in (overfull, odd)] == ["No such board"] * 2
    (impossible,) = answers(page, [{"police": 1, "dice": 7, "buildings": 2}])
    assert impossible["answers"][0].startswith("No such board")

    page = visit(f"{address}?police=2&dice=0&chips=1400&lang=en")  # as the first release wrote it
    assert page.inner_text(".answer").startswith("Stop")
    assert page.locator(".unused").count() == 0
    page = visit(f"{address}?police=2&dice=7&chips=1400&lang=zh")
    assert page.inner_text(".answer").startswith("再掷")
    never = DICE.rule_of_thumb(2500).stops().assign(stop_at=float("inf"))
    page = visit(publish(lambda: calculators.monopoly_express(never)))
    assert page.inner_text(".answer").endswith("Always roll here, whatever your chips.")
