"""The solver against the plain rules; simulations against both; the explorer."""

import math
from collections import Counter
from itertools import product
from random import Random

import joblib
import numpy as np
import pytest

from cardlab.display.monopoly_express import dice_chart, move_explorer
from cardlab.games import monopoly_express as express
from cardlab.games.monopoly_express import policies, rules
from cardlab.games.monopoly_express.rules import START

DICE = express.game()
SMALL = express.game(
    target=6000,
    max_houses=1,
    groups={
        "red": {"size": 2, "per_die": 250, "complete": 900, "colour": True},
        "rail": {"size": 2, "per_die": 400, "complete": 1200, "colour": False},
    },
    property_dice=[["red"] * 3 + ["rail", "chance", "blank"], ["red", "rail"] * 3] * 2,
    jail_dice=[
        ["police"] * n + ["go"] * go + ["blank"] * (6 - n - go)
        for n, go in [(3, 0), (2, 1), (2, 0)]
    ],
)


def throws(dice):
    """Each different roll of some numbered dice, with its chance."""
    for faces in product(*(Counter(die).items() for die in dice.values())):
        chance = math.prod(sides / 6 for _, sides in faces)
        yield dict(zip(dice, (face for face, _ in faces), strict=True)), chance


def outcomes(dice, now):
    """By the plain rules, the chance of each roll that is not jail, and where it can lead."""
    placed = [die for die, _, _ in now.board]
    jail = {n: die for n, die in enumerate(dice.jail_dice, 1) if n not in now.police}
    house = dice.house_die if dice.has_house_die(now) else ["blank"] * 6
    read = Counter()
    for faces, chance in throws(jail | {0: house}):
        face = faces.pop(0)
        read[rules.read_dice(dice, now, faces, face)._replace(rolls=0)] += chance
    free = {n: die for n, die in enumerate(dice.property_dice, 1) if n not in placed}
    for roll, chance in throws(free):
        boards = [tuple(sorted(after.board)) for after in dice.placings(now, roll)]
        for after, share in read.items():
            if not after.jailed:
                yield chance * share, [after._replace(board=board) for board in boards]


def rolling(plan, now):
    board, state, gos = plan.locate(now)
    return plan.rolling[state, min(gos, plan.rolling.shape[1] - 1), plan.table.future[board]]


def brute_force(dice, pay, most_gos):
    """Value iteration over every position of the plain rules, with nothing merged or pruned."""
    number, todo, rows = {START: 0}, [START], []
    for now in todo:
        for chance, options in outcomes(dice, now):
            options = [after._replace(gos=min(after.gos, most_gos)) for after in options]
            todo += [after for after in dict.fromkeys(options) if after not in number]
            rows.append((number[now], chance, [number.setdefault(a, len(number)) for a in options]))
    source, chance, options = zip(*rows, strict=True)
    flat, starts = np.concatenate(options), np.cumsum([0, *map(len, options[:-1])])
    stop, again = np.array([pay(now) for now in todo], float), np.zeros(len(todo))
    for _ in range(100):
        best = np.maximum.reduceat(np.maximum(stop, again)[flat], starts)
        again = np.bincount(source, np.array(chance) * best)
    return again[0]


def test_a_small_game_matches_brute_force():
    dice = express.game(**dict(SMALL) | {"property_dice": SMALL.property_dice[:3]})
    best, hunt = dice.best_turn(), dice.best_hotel()
    truth = brute_force(dice, dice.score, best.rolling.shape[1] + 2)
    assert best.mean < truth <= best.mean + best.error
    assert hunt.mean == pytest.approx(brute_force(dice, lambda now: now.hotel, 0), abs=1e-10)


@pytest.mark.parametrize("dice", [DICE, SMALL], ids=["real", "small"])
def test_values_obey_the_plain_rules_one_roll_on(dice):
    best, random, seen = dice.best_turn(), Random(1), []

    def wander(now, roll):
        after = random.choice(dice.placings(now, roll))
        if len(after.board) >= len(dice.property_dice) - 2:
            seen.append(after)
        return {die: group for die, _, group in after.board if die in roll}, True

    while len(seen) < 150:
        dice.turn(wander, random)
    assert any(now.houses for now in seen)
    for now in seen:
        if now.gos <= 4:
            ahead = sum(
                chance * max(max(dice.score(after), rolling(best, after)) for after in options)
                for chance, options in outcomes(dice, now)
            )
            assert rolling(best, now) == pytest.approx(ahead, abs=1e-4)


def test_reference_figures():
    best = DICE.best_turn()
    assert round(best.mean, 2) == 2959.99
    assert 0 < best.error <= 0.01
    assert round(DICE.best_hotel().mean, 7) == 0.0268346


def test_the_stated_error_holds_under_a_harsh_cap(monkeypatch):
    truth = SMALL.best_turn().mean
    monkeypatch.setattr(policies, "MOST_ERROR", 20)
    rough = policies._best.__wrapped__(SMALL, 0)
    assert rough.mean + 0.1 < truth < rough.mean + rough.error


def near(estimate, truth):
    """Within a 99.9% interval."""
    return abs(estimate.value - float(truth)) <= 0.84 * (estimate.high - estimate.low)


@pytest.mark.parametrize("dice", [DICE, SMALL], ids=["real", "small"])
def test_both_simulators_confirm_the_solver(dice):
    best, hunt = dice.best_turn(), dice.best_hotel()
    compiled, plain = dice.simulate(best, 200_000), dice.simulate(best.__call__, 15_000)
    assert near(compiled.mean(), best.mean)
    assert near(plain.mean(), best.mean)
    for measure in ["jail", "hotel", "rolls", *(f"complete {name}" for name in dice.groups)]:
        truth = compiled.mean(measure).value
        assert near(plain.mean(measure) if measure == "rolls" else plain.chance(measure), truth)
    assert near(dice.simulate(hunt, 100_000).chance("hotel"), hunt.mean)


def test_intervals_cover_the_known_answers():
    best, forever = SMALL.best_turn(), SMALL.rule_of_thumb(math.inf)
    start, _ = SMALL.position("[red], [red], -, -")
    with joblib.parallel_config(n_jobs=1):
        means = [SMALL.simulate(best, 500, seed).mean() for seed in range(200)]
        turns = [SMALL.simulate(forever, 200, seed, start) for seed in range(200)]
    within = SMALL.jail_within(3, house_die=True)
    assert 180 <= sum(mean.covers(best.mean) for mean in means) < 200
    assert 180 <= sum(sample.chance("rolls", 1, 3).covers(within) for sample in turns) < 200


def test_a_rule_of_thumb_is_the_rule_it_claims():
    thumb = DICE.rule_of_thumb(lambda police, left, built: 5000 - 1500 * police + 100 * left)

    def checked(now, roll):
        chosen, again = thumb(now, roll)
        after = DICE.place(now, roll, chosen)
        greed = max((DICE.score(p), -len(p.board)) for p in DICE.placings(now, roll))
        assert (DICE.score(after), -len(after.board)) == greed
        assert again == (greed[0] < 5000 - 1500 * len(now.police) + 100 * (7 + greed[1]))
        return chosen, again

    assert near(DICE.simulate(checked, 150).mean(), DICE.simulate(thumb, 20_000).mean())


def test_advice_is_what_the_best_policy_does():
    faces = "green, chance, dark blue, pink, utility, green, red"
    for police, then in (0, "roll"), (2, "stop"):
        moves, (now, roll) = DICE.advise(faces, police=police), DICE.position(faces, police)
        chosen, again = DICE.best_turn()(now, roll)
        after = DICE.place(now, roll, chosen)
        worth = rolling(DICE.best_turn(), after) if again else DICE.score(after)
        assert (moves["then"][0], again) == (then, then == "roll")
        assert moves["worth"][0] == pytest.approx(worth)
        assert moves["worth"].round(4).is_monotonic_decreasing
        assert len(moves) == 2**6 * 11


def test_advice_stays_accurate_past_the_cap_on_gos():
    moves = SMALL.advise(
        "[red], [red], [rail], [rail]", police=[1, 2], houses=1, hotel=True, gos=50
    )
    assert moves.attrs["error"] <= 0.01
    now, _ = SMALL.position("[red], [red], [rail], [rail]", [1, 2], 1, True, 50)
    stop_next = sum(chance * SMALL.score(after) for chance, (after,) in outcomes(SMALL, now))
    assert moves["roll"][0] == pytest.approx(stop_next)


def test_races_match_a_closed_form():
    """A turn wins outright if its one roll shows Go, so the wait for a win is geometric."""
    dice = express.game(**dict(SMALL) | {"target": 200})
    miss = 5 / 6

    def once(now, roll):
        return {}, False

    in_order = dice.race(once, once, once, races=3000, roll_off=False)
    rolled_off = dice.race(once, once, once, races=3000)
    for seat in range(3):
        assert near(in_order.chance(f"seat {seat + 1}"), miss**seat * (1 - miss) / (1 - miss**3))
        assert near(rolled_off.chance(f"seat {seat + 1}"), 1 / 3)
    assert near(rolled_off.mean("turns"), 1 / (1 - miss**3))


def test_each_seat_keeps_its_own_policy():
    best, reckless = SMALL.best_turn(), SMALL.rule_of_thumb(math.inf)
    assert SMALL.race(reckless, best, reckless, races=200).chance("seat 2").value == 1
    with pytest.raises(ValueError, match="nobody reached 6,000"):
        SMALL.race(reckless, reckless, races=5)


def test_the_seed_alone_decides_the_answer():
    def play(seed):
        best = SMALL.best_turn()
        mixed = SMALL.race(best, best.__call__, races=100, seed=seed)
        return SMALL.simulate(best, 12_000, seed), mixed

    with joblib.parallel_config("loky", n_jobs=2):
        in_processes = play(1)
    assert play(1) == in_processes
    assert play(2)[0].tally != in_processes[0].tally


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: DICE.simulate("best"), "a policy is a function"),
        (lambda: DICE.simulate(SMALL.best_turn()), "for these dice"),
        (lambda: DICE.rule_of_thumb(0, SMALL.best_turn()), "for these dice"),
        (lambda: DICE.rule_of_thumb("2500"), "number of chips"),
        (lambda: SMALL.race(*[SMALL.best_turn()] * 7), "number of players"),
        (lambda: SMALL.simulate(SMALL.best_turn(), 0), "turns must be"),
        (lambda: SMALL.simulate(SMALL.best_turn(), 5).mean("luck"), "measure must be"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_explorer():
    explorer = move_explorer(DICE, "green, chance, dark blue, pink, utility, green, red")
    controls = explorer.controls
    assert "then roll" in explorer.output.value
    controls["police_on_die_1"].value = controls["police_on_die_3"].value = True
    assert "Place 1 green, 2 chance as dark blue, 3 dark blue, 6 green" in explorer.output.value
    assert "then stop: worth 4,300 chips" in explorer.output.value
    controls["houses"].value = 5
    assert "⚠ houses need a colour group" in explorer.output.value
    controls["die_2"].value, controls["die_3"].value = "[chance as dark_blue]", "[dark_blue]"
    controls["gos"].value = 7
    assert "then stop: worth 14,700 chips" in explorer.output.value


def test_a_readers_names_stay_text():
    group = {"size": 1, "per_die": 0, "complete": 100, "colour": True}
    dice = express.game(groups={"<b>$x$": group}, property_dice=[["<b>$x$"] * 6])
    assert "&lt;b&gt;$x$" in move_explorer(dice).output.value
    assert "<b>$x$\n1 for 100" in repr(chart := dice_chart(dice, "Mine"))
    assert chart.png().startswith(b"\x89PNG")
