"""The racer against a brute force on tiny dice, and against simulation on the real ones."""

from itertools import product
from random import Random

import numpy as np
import pytest

from cardlab.estimates import proportion
from cardlab.games.monopoly_express.rules import Position
from tests.games.monopoly_express.plain import DICE, SMALL, Turn, changed, near

pytestmark = pytest.mark.slow

STEP, STEPS = 200, 12
TINY = changed(
    SMALL,
    target=STEP * STEPS,
    house=400,
    hotel=600,
    groups={
        "red": {"size": 1, "per_die": 0, "complete": 200, "colour": True},
        "rail": {"size": 2, "per_die": 200, "complete": 1000, "colour": False},
    },
    property_dice=[["red", "rail", "chance", *["blank"] * 3], ["red", "rail", "blank"] * 2],
    jail_dice=[["police"] * 3 + ["go", "blank", "blank"]] * 3,
)
ROLL = "green, chance, dark blue, pink, utility, green, red"


@pytest.fixture(scope="module")
def truth():
    """The fewest turns from each score, and the best chance for the mover from each pair."""
    turn = Turn(TINY, most_gos=STEPS)
    steps = np.array([TINY.score(now) for now in turn.positions]) // STEP

    def rolled(rolling, after, mine):
        return turn.one_more_roll(after[np.minimum(mine + steps, STEPS)], rolling, after[mine])

    turns, wins = np.zeros(STEPS + 1), np.zeros((STEPS, STEPS + 1))
    ours = others = np.zeros(len(steps))
    for mine, _ in product(reversed(range(STEPS)), range(100)):
        ours = rolled(ours, -turns, mine)
        turns[mine] = 1 - ours[0]
    ours = others
    for mine in reversed(range(STEPS)):
        for theirs, _ in product(reversed(range(mine + 1)), range(30)):
            ours = rolled(ours, 1 - wins[theirs], mine)
            others = rolled(others, 1 - wins[mine], theirs)
            wins[mine, theirs], wins[theirs, mine] = ours[0], others[0]
    return turns[:STEPS], wins[:, :STEPS]


@pytest.mark.parametrize(
    ("solves", "share", "error"), [(8, 0.07, 0.02), (12, 0.07, 0.02), (150, 0.01, 0.004)]
)
def test_the_racer_nears_brute_force(truth, solves, share, error):
    turns, wins = truth
    racer, scores = TINY.best_racer(solves), range(0, TINY.target, STEP)
    assert [racer.turns(mine) for mine in scores] == pytest.approx(turns, rel=share)
    chances = np.array([[racer.chance(mine, theirs) for theirs in scores] for mine in scores])
    assert chances == pytest.approx(wins, abs=error)


def test_it_plays_as_well_as_brute_force(truth):
    turns, wins = truth
    racer = TINY.best_racer()
    for policy, races in (racer, 40_000), (racer.__call__, 300):
        assert near(TINY.race(policy, races=races).mean("turns"), turns[0])
        duel = TINY.race(policy, policy, races=races, roll_off=False, scores=(400, 1600))
        assert near(duel.chance("seat 1"), wins[2, 8])
    assert TINY.race(TINY.best_turn(), races=40_000).mean("turns").low > turns[0]


def test_with_more_players_it_races_the_leader():
    racer = TINY.best_racer()
    for faces, police in product(["rail, red", "rail, rail", "red, blank"], range(3)):
        duel = TINY.position(faces, police=police, scores=(600, 2000))
        table = TINY.position(faces, police=police, scores=(600, 0, 2000, 1800))
        assert racer(*table) == racer(*duel)


def plays_on(racer, now, again, random):
    """Whether the first player wins, by the plain rules, after a placing."""
    scores, seat = list(now.scores), 0
    scores[0] += TINY.score(TINY.turn(racer, random, now) if again else now)
    while max(scores) < TINY.target:
        seat = (seat + 1) % len(scores)
        start = Position(scores=(*scores[seat:], *scores[:seat]))
        scores[seat] += TINY.score(TINY.turn(racer, random, start))
    return scores[0] >= TINY.target


@pytest.mark.parametrize(
    ("faces", "police", "then"), [("rail, red", 0, "roll"), ("rail, rail", 2, "stop")]
)
def test_the_chance_is_for_the_table_that_was_given(faces, police, then):
    racer, random, scores = TINY.best_racer(), Random(1), (1000, 1400, 1000, 1800)
    moves = TINY.advise(faces, police=police, scores=scores)
    now, roll = TINY.position(faces, police=police, scores=scores)
    chosen, again = racer(now, roll)
    wins = sum(plays_on(racer, TINY.place(now, roll, chosen), again, random) for _ in range(300))
    assert moves["then"][0] == then
    assert near(proportion(wins, 300, seed=1), moves["chance"][0])
    assert (
        moves["chance"][0].high
        < TINY.advise(faces, police=police, scores=(1000, 1800))["chance"][0]
    )
    assert moves[["stop", "roll"]].isna().all(axis=None)
    assert moves["chance"][0] > moves["chance"][1]


def test_the_move_is_the_best_of_its_figures_and_is_close_where_they_overlap():
    random, calls = Random(1), set()
    for _ in range(12):
        faces = [random.choice(die) for die in TINY.property_dice]
        scores = random.choices(range(0, 1400, STEP), k=random.randint(3, 6))
        moves = TINY.advise(faces, police=random.randrange(3), scores=scores, races=300)
        best, other = moves["chance"]
        assert best >= other
        assert set(moves["then"]) == {"stop", "roll"}
        assert moves["close"][0] == (best.low <= other.high)
        calls.add((moves["then"][0], moves["close"][0]))
    assert {("roll", False), ("stop", True)} <= calls


def test_a_duel_is_close_where_the_racers_own_figures_are_near():
    calls = set()
    for mine, theirs in product(range(0, 1400, STEP), range(0, 1400, 400)):
        moves = TINY.advise("rail, red", police=2, scores=(mine, theirs))
        stop, roll = moves[["stop", "roll"]].max()
        assert moves["then"][0] == ("roll" if roll > stop else "stop")
        assert moves["close"][0] == (abs(stop - roll) < 0.035)
        calls.add(moves["close"][0])
    assert calls == {True, False}
    assert not TINY.advise("rail, rail", scores=(2200, 0))["close"][0]  # it has won


def test_more_level_players_leave_a_smaller_chance():
    two, four, six = (TINY.advise("rail, red", scores=[0] * n)["chance"][0] for n in (2, 4, 6))
    assert two > four.high > four.low > six.high
    assert (six.trials, six.seed) == (2000, 1)


def test_a_long_shot_is_sampled(truth):
    (chance,) = TINY.advise("rail, rail", police=3, scores=(0, 2200), races=20_000)["chance"]
    assert chance.high < 0.1
    assert near(chance, 1 - truth[1][11, 0])


def test_advice_for_a_player_alone_is_in_turns():
    moves = TINY.advise("rail, rail", police=2, scores=400)
    assert (moves["place"][0], moves["then"][0]) == ("1 rail, 2 rail", "stop")
    assert moves["turns"][0] == TINY.best_racer().turns(1400)
    assert moves["turns"].round(6).is_monotonic_increasing


def test_jail_passes_the_dice(truth):
    (chance,) = TINY.advise("rail, rail", police=3, scores=(400, 1600))["chance"]
    assert chance == pytest.approx(1 - truth[1][8, 2], abs=0.02)


def test_a_score_off_the_grid_wins_only_at_the_target():
    short, enough = (TINY.advise("rail, rail", police=2, scores=(n, 2200)) for n in (1399, 1400))
    assert short["stop"].max() < 0.5
    assert (enough["then"][0], enough["chance"][0]) == ("stop", 1)


def test_it_is_solved_again_for_another_target():
    longer = changed(TINY, target=5000)
    carried, own = (longer.race(dice.best_racer(), races=200) for dice in (TINY, longer))
    assert carried == own
    assert longer.best_racer().turns() > 1.5 * TINY.best_racer().turns()


@pytest.mark.parametrize(
    "changes", [{"go": 0}, {"go": 7, "target": 301}, {"target": 1}, {"go": 3000}], ids=str
)
def test_odd_games_are_raced_about_as_it_says(changes):
    dice = changed(TINY, **changes)
    racer = dice.best_racer()
    assert dice.race(racer, races=5000).mean("turns").value == pytest.approx(
        racer.turns(), rel=0.08
    )


def test_a_race_past_the_limits_is_refused():
    with pytest.raises(ValueError, match="too long to solve"):
        changed(TINY, target=10**6).best_racer()
    with pytest.raises(ValueError, match="memory for at most"):
        DICE.best_racer(solves=1000)


def test_the_real_racer():
    racer, best = DICE.best_racer(solves=4), DICE.best_turn()
    assert DICE.race(racer, best, races=10_000).chance("seat 1").low > 0.52
    assert DICE.race(racer, races=3000).mean("turns").high < 5.9  # the best turn takes 5.94
    assert best(*DICE.position(ROLL, scores=(14_600, 0)))[1]
    assert not racer(*DICE.position(ROLL, scores=(14_600, 0)))[1]
    assert not best(*DICE.position(ROLL, police=2, scores=(9000, 14_000)))[1]
    assert racer(*DICE.position(ROLL, police=2, scores=(9000, 14_000)))[1]
