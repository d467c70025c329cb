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


def test_best_play_agrees_with_advise(visit, publish, answers):
    address = publish(lambda: calculators.monopoly_express(DICE.best_turn().stops()))
    page, cases, advised = visit(address), [], []
    for now, faces in boards_in_play(250):
        state = {"police": len(now.police), "houses": now.houses, "hotel": now.hotel}
        advised += list(DICE.advise(faces, gos=now.gos, **state)["then"])
        buildings = now.houses + now.hotel if DICE.has_house_die(now) else -1
        cases.append(
            {
                "police": len(now.police),
                "dice": faces.count("-"),
                "buildings": buildings,
                "chips": DICE.score(now),
            }
        )
    said = [shown["answers"][0].lower() for shown in answers(page, cases)]
    pairs = list(zip(said, advised, strict=True))
    sure = [(words[:4], then) for words, then in pairs if not words.startswith("probably")]
    assert set(sure) == {("stop", "stop"), ("roll", "roll")}
    assert len(sure) > len(pairs) / 2
    hints = [words.startswith(f"probably {then}") for words, then in pairs if "probably" in words]
    assert sum(hints) > 2 / 3 * len(hints)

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
