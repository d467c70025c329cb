"""The Monopoly Express calculator, in headless Chromium, against the API."""

import math
from random import Random

from cardlab import monopoly_express
from cardlab.display import calculators


def test_stop_or_roll_by_a_rule_of_thumb(visit, publish, answers):
    def stop_at(police, left, buildings=None):
        return math.inf if police == 0 else 4000 / police + 250 * left

    stops = monopoly_express.game().rule_of_thumb(stop_at).stops()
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
