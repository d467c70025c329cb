"""The solver against the plain rules, and simulations against both."""

import math
import pickle
import threading
from fractions import Fraction
from random import Random

import joblib
import numpy as np
import pytest

from cardlab import Distribution
from cardlab.games.monopoly_express import advice, policies
from tests.games.monopoly_express.plain import DICE, SMALL, Turn, changed, near, outcomes

EXAMPLE = "[green], chance, dark blue, pink, utility, [green], red"


def rolling(plan, now):
    turns = plan.table.turns(now)
    return plan.outlook(turns).rolling(turns)[0]


@pytest.mark.slow
def test_a_small_game_matches_brute_force():
    dice = changed(SMALL, property_dice=SMALL.property_dice[:3])
    turn, best = Turn(dice, most_gos=16), dice.best_turn()
    scores = np.array([dice.score(now) for now in turn.positions])
    assert best.mean - 1e-4 < turn.best(scores) <= best.mean + best.error
    hotel = turn.best(np.array([now.hotel for now in turn.positions]))
    assert dice.best_hotel().mean == pytest.approx(hotel, abs=1e-10)
    for need in 1, 900, 901, 2300, 7400:
        plan = dice.best_turn(need=need)
        assert plan.chance - 1e-7 < turn.best(scores >= need) <= plan.chance + plan.error


def test_a_need_that_cannot_be_met():
    dice = changed(SMALL, go=0)
    plan = dice.best_turn(need=10**6)
    assert plan.chance == 0
    assert dice.simulate(plan, 100).counts("rolls") == {1: 100}


@pytest.mark.parametrize("dice", [DICE, SMALL], ids=["real", "small"])
@pytest.mark.slow
def test_values_obey_the_plain_rules_one_roll_on(dice):
    best, random, seen = dice.best_turn(), Random(1), []

    def wander(now, roll):
        after = random.choice(dice.placings(now, roll))
        if len(after.board) >= len(dice.property_dice) - 2:
            seen.append(after)
        return {die: group for die, _, group in after.board if die in roll}, True

    while len(seen) < 60:
        dice.turn(wander, random)
    assert any(now.houses for now in seen)
    for now in seen:
        if now.gos <= 4:
            ahead = sum(
                chance * max(max(dice.score(after), rolling(best, after)) for after in options)
                for chance, options in outcomes(dice, now)
            )
            assert rolling(best, now) == pytest.approx(ahead, abs=2e-3)


def test_reference_figures():
    best = DICE.best_turn()
    assert round(best.mean, 2) == 2959.99
    assert 0 < best.error <= 0.01
    assert round(DICE.best_hotel().mean, 7) == 0.0268346


def test_the_stated_error_holds_when_it_is_large():
    best, rough = SMALL.best_turn(), policies.solved(SMALL, policies.Aim(error=300))
    assert rough.mean + 0.1 < best.mean < rough.mean + rough.error
    for gos in range(12):
        now, _ = SMALL.position("-, -, -, -", gos=gos)
        assert -0.01 < rolling(best, now) - rolling(rough, now) < rough.after_gos(gos)[1]


@pytest.mark.parametrize("dice", [DICE, SMALL], ids=["real", "small"])
@pytest.mark.slow
def test_both_simulators_confirm_the_solver(dice):
    best, hunt = dice.best_turn(), dice.best_hotel()
    compiled, plain = dice.simulate(best, 60_000), dice.simulate(best.__call__, 2500)
    assert near(compiled.mean(), best.mean)
    assert near(plain.mean(), best.mean)
    for measure in ["jail", "hotel", "rolls", *(f"complete {name}" for name in dice.groups)]:
        assert near(plain.mean(measure), compiled.mean(measure))
    assert near(dice.simulate(hunt, 30_000).chance("hotel"), hunt.mean)


def test_a_need_is_met_as_often_as_the_solver_says():
    plan = SMALL.best_turn(need=3000)
    for policy, turns in (plan, 50_000), (plan.__call__, 2000):
        sample = SMALL.simulate(policy, turns)
        assert near(sample.chance("score", 3000), plan.chance)
    assert SMALL.simulate(SMALL.best_turn(), 50_000).chance("score", 3000).high < plan.chance


def test_no_interval_claims_certainty():
    turns = DICE.simulate(DICE.rule_of_thumb(2000), turns=2000)
    assert turns.mean("hotel").high == pytest.approx(1 - 0.025 ** (1 / 2000))
    doomed = SMALL.simulate(SMALL.rule_of_thumb(math.inf), turns=50)
    alone = SMALL.race(SMALL.best_turn(), races=1)
    for sample in turns, doomed, alone:
        means = sample.means()
        assert (means["low"] < means["high"]).all()
        assert (means["low"] >= 0).all()


def test_a_mean_has_students_interval():
    from scipy import stats

    sample = SMALL.simulate(SMALL.best_turn(), 40)
    counts = sample.counts("Score")
    assert isinstance(counts, Distribution)
    scores = np.repeat(list(counts), list(counts.values()))
    mean = sample.mean()
    assert (mean.low, mean.high) == pytest.approx(
        stats.ttest_1samp(scores, 0).confidence_interval()
    )
    least, most = sorted(counts)[1:3]
    assert sample.chance("score", least, most) == (counts[least] + counts[most]) / 40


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


def test_a_rule_stops_on_its_line_and_takes_any_sort_of_number():
    now, roll = SMALL.position("red, red, blank, rail")  # 900 and 400 can be banked
    for line, again in (1300, False), (Fraction(2601, 2), True), (np.int16(1301), True):
        assert SMALL.rule_of_thumb(line)(now, roll)[1] is again


@pytest.mark.parametrize(
    ("line", "scores", "again"),
    [
        (5000, (4700, 0), False),
        (5000, (4699, 0), True),
        (1000, (0, 3999), False),
        (1000, (0, 0, 4000), True),
        (1000, (4700, 4000), False),
        (1000, (0,), False),
    ],
)
def test_a_rule_for_the_endgame(line, scores, again):
    now, roll = SMALL.position("red, red, blank, rail", scores=scores)  # 1,300 can be banked
    assert SMALL.rule_of_thumb(line, all_in_at=4000)(now, roll)[1] is again
    assert SMALL.rule_of_thumb(line)(now, roll)[1] is (line > 1300)


def test_a_rule_gives_its_table():
    stops = SMALL.rule_of_thumb(lambda police, left, built: 1000 * police + left).stops()
    assert len(stops) == 3 * 5
    assert (stops["stop_at"] == 1000 * stops["police"] + stops["dice_left"]).all()
    with pytest.raises(ValueError, match="looks at the buildings"):
        SMALL.rule_of_thumb(lambda police, left, built: built or 0).stops()


def test_the_best_turns_thresholds_are_those_of_brute_force():
    dice = changed(SMALL, property_dice=SMALL.property_dice[:2])
    turn = Turn(dice, most_gos=26)
    chips = np.array([dice.score(now) for now in turn.positions])
    values = np.zeros(len(chips))
    for _ in range(80):
        values = turn.one_more_roll(chips, values)
    cells = {}
    for now, banked, value in zip(turn.positions, chips, values, strict=True):
        if now.gos <= 15:
            buildings = now.houses + now.hotel if dice.has_house_die(now) else -1
            cell = cells.setdefault((len(now.police), 2 - len(now.board), buildings), ([], []))
            cell[int(value > banked)].append(banked)
    stops = dice.best_turn().stops().set_index(["police", "dice_left", "buildings"])
    assert set(stops.index) == set(cells)
    for cell, (stopped, rolled) in cells.items():
        first_stop, last_roll = stops.loc[cell]
        assert (first_stop, last_roll) == (min(stopped, default=math.inf), max(rolled, default=-1))


def test_policies_and_results_can_be_pickled():
    best, racer = SMALL.best_turn(), SMALL.best_racer()
    thumb = SMALL.rule_of_thumb(lambda police, left, built: 2000, racer, all_in_at=4000)
    players = [best, SMALL.best_hotel(), racer, thumb]
    races = SMALL.race(*players, races=100)
    moves = SMALL.advise("red, red, rail, rail", scores=(0, 0, 0), races=50)
    dice, copies, kept, advised = pickle.loads(pickle.dumps((SMALL, players, races, moves)))
    assert dice.race(*copies, races=100) == kept == races
    assert repr(advised) == repr(moves)


@pytest.mark.slow
def test_the_best_turn_rolls_where_its_advice_does():
    moves = DICE.advise(EXAMPLE, police=1, gos=20)
    assert (moves["stop"][0], round(moves["roll"][0]), moves["then"][0]) == (8300, 8569, "roll")
    chosen = {2: "dark_blue", 3: "dark_blue", 5: "utility"}
    assert DICE.best_turn()(*DICE.position(EXAMPLE, police=1, gos=20)) == (chosen, True)


@pytest.mark.parametrize("aim", [{}, {"need": 2500}, {"need": 9000}, {"scores": (1000, 4000)}])
def test_advice_is_what_the_policy_does(aim):
    plan = SMALL.best_racer() if "scores" in aim else SMALL.best_turn(**aim)
    random = Random(1)
    for _ in range(30):
        faces = [random.choice(die) for die in SMALL.property_dice]
        others = {"police": random.sample([1, 2, 3], random.randrange(3))}
        others["gos"] = random.choice([0, 1, random.randrange(60)])
        moves = SMALL.advise(faces, **others, **aim, races=20)
        now, roll = SMALL.position(faces, **others, scores=aim.get("scores", [0]))
        chosen, again = plan(now, roll)
        worths = [option.worth for option in advice.options(SMALL, plan, now, roll)]
        assert worths == pytest.approx(sorted(worths, reverse=True), abs=1e-6)
        if "scores" in aim and worths[0] < 0.1:
            continue  # a long shot is played out
        assert len(moves) == len(SMALL.placings(now, roll))
        shown = [worth for worth in moves.iloc[:, -1] if isinstance(worth, float) and worth >= 0]
        assert shown == [worth for worth in worths if worth >= 0.1 or "scores" not in aim]
        assert moves["then"][0] == ("roll" if again else "stop")
        assert [int(word) for word in moves["place"][0].split() if word.isdigit()] == [*chosen]


def test_both_simulators_play_alike_after_many_gos():
    best = SMALL.best_turn()
    start, _ = SMALL.position("-, -, -, -", gos=best.first_page.serves - 1)
    assert near(SMALL.simulate(best, 20_000, start=start).mean(), rolling(best, start))
    assert near(SMALL.simulate(best.__call__, 1000, start=start).mean(), rolling(best, start))


@pytest.mark.slow
def test_three_policemen_are_jail():
    (move,) = DICE.advise(EXAMPLE, police=3).itertuples(index=False)
    assert move == ("nothing", 0, 0, "jail", 0)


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
    dice = changed(SMALL, target=200)
    miss = 5 / 6

    def once(now, roll):
        return {}, False

    in_order = dice.race(once, once, once, races=3000, roll_off=False)
    rolled_off = dice.race(once, once, once, races=3000)
    for seat in range(3):
        assert near(in_order.chance(f"seat {seat + 1}"), miss**seat * (1 - miss) / (1 - miss**3))
        assert near(rolled_off.chance(f"seat {seat + 1}"), 1 / 3)
    assert near(rolled_off.mean("turns"), 1 / (1 - miss**3))


def test_every_seat_gets_its_whole_turns_before_a_race_is_given_up():
    dice = changed(SMALL, target=200 * 100)  # about 600 turns of one roll, for a Go in six
    assert dice.race(*[lambda now, roll: ({}, False)] * 3, races=1).mean("turns") > 400


def test_a_policy_sees_the_scores_with_its_own_first():
    seen = []

    def watch(now, roll):
        seen.append(now.scores)
        return {}, False

    idle = SMALL.rule_of_thumb(math.inf)
    SMALL.race(idle, watch, idle, races=1, scores=(10, 5500, 30))
    assert seen[0] == (5500, 30, 10)
    assert seen[-1][0] > 5500


def test_a_plan_serves_the_same_dice_with_any_target():
    best, longer = SMALL.best_turn(), changed(SMALL, target=20_000)
    assert longer.best_turn() is best
    carried, own = (dice.rule_of_thumb(2000, all_in_at=0) for dice in (SMALL, longer))
    assert longer.race(carried, best, races=50) == longer.race(own, best, races=50)
    assert longer.race(best, longer.rule_of_thumb(2000, best), races=50).mean("turns") > 7


def test_a_readers_policy_runs_in_order_on_one_thread():
    def play():
        random, threads = Random(1), set()

        def coin(now, roll):
            threads.add(threading.get_ident())
            return {}, random.random() < 0.5

        with joblib.parallel_config(n_jobs=2):
            turns = SMALL.simulate(coin, 3000)
            races = changed(SMALL, target=400).race(coin, SMALL.best_turn(), races=300)
        assert threads == {threading.get_ident()}
        return turns, races

    assert play() == play()


def test_each_seat_keeps_its_own_policy():
    best, reckless = SMALL.best_turn(), SMALL.rule_of_thumb(math.inf)
    assert SMALL.race(reckless, best, reckless, races=200).chance("seat 2").value == 1
    with pytest.raises(ValueError, match="nobody reached 6,000"):
        SMALL.race(reckless, reckless, races=5)


@pytest.mark.slow
def test_the_seed_alone_decides_the_answer():
    def play(seed):
        best = SMALL.best_turn()
        mixed = SMALL.race(best, best.__call__, races=100, seed=seed)
        return SMALL.simulate(best, 45_000, seed), mixed

    with joblib.parallel_config("loky", n_jobs=2):
        in_processes = play(1)
    assert play(1) == in_processes
    assert play(2)[0].tally != in_processes[0].tally


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: DICE.simulate("best"), "a policy must be a function"),
        (lambda: DICE.simulate(SMALL.best_turn()), "for these dice"),
        (lambda: DICE.rule_of_thumb(0, SMALL.best_turn()), "for these dice"),
        (lambda: DICE.rule_of_thumb(0, lambda now, roll: ({}, False)), "for these dice"),
        (lambda: SMALL.best_turn(need=0), "need must be"),
        (lambda: SMALL.best_turn().chance, "has a mean"),
        (lambda: DICE.advise(EXAMPLE, need=400, scores=(0, 0)), "not both"),
        (lambda: SMALL.race(SMALL.best_turn(), scores=(0, 0)), "each of the 1 players"),
        (lambda: SMALL.simulate(SMALL.best_turn(), start=SMALL.position("-,-,-,-")), "start must"),
        (lambda: DICE.rule_of_thumb("2500"), "number of chips"),
        (lambda: SMALL.race(*[SMALL.best_turn()] * 7), "number of players"),
        (lambda: SMALL.simulate(SMALL.best_turn(), 0), "turns must be"),
        (lambda: SMALL.simulate(SMALL.best_turn(), 5).mean("luck"), "'luck' is not a measure"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
