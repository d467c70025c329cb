"""Rounds in stages, against closed forms, icepool, and trying every policy of small games."""

import pickle
import random
import re
from collections import Counter, namedtuple
from fractions import Fraction
from functools import cache, partial
from itertools import product
from types import SimpleNamespace

import icepool
import numpy as np
import pytest

from cardlab import Experiment, hand
from cardlab.experiments import Trial, counting
from tests.experiments.classics import CLASSICS, come_out, pig, risk, ruin, stop_or_draw


def chances(ways):
    return {outcome: Fraction(each, sum(ways.values())) for outcome, each in ways.items()}


@pytest.mark.parametrize("name", CLASSICS)
def test_the_classics(name):
    game, mean = CLASSICS[name]
    assert game.exact().mean == (pytest.approx(mean, rel=1e-6) if type(mean) is float else mean)
    found = game.simulate(600).mean
    assert abs(found.value - mean) < found.high - found.low  # four standard errors


def test_pig_holds_at_twenty_and_a_tie_takes_the_first_option():
    assert Experiment(pig).strategy == {
        total: "roll" if total < 20 else "stop" for total in [0, *range(2, 26)]
    }


def test_craps_has_a_sheet():
    def line(trial, point=None):
        total = sum(trial.roll(6, dice=2))
        if total in ((point,) if point else (7, 11)):
            return 1
        return -1 if total in ((7,) if point else (2, 3, 12)) else trial.then(line, point or total)

    sheet = pickle.loads(pickle.dumps(Experiment(line).sheet()))
    assert (sheet.edge, sheet.hit_rate) == (Fraction(7, 495), Fraction(244, 495))


def test_given_drops_the_whole_round_and_does_not_roll_again():
    def once(trial):
        point = sum(trial.roll(6, dice=2))
        if point in (2, 3, 7, 11, 12):
            return point in (7, 11)
        total = sum(trial.roll(6, dice=2))
        return trial.given(total in (point, 7)) and total == point

    assert Experiment(once).exact().mean == Fraction(8 * 36 + 100, 12 * 36 + 100 + 24 * 6)


def test_it_counts_the_loops_that_icepool_does():
    step = icepool.Die({1: 18, -1: 19})
    theirs = icepool.map(lambda n, by: n + by if 0 < n < 30 else n, 7, step, repeat="inf")
    assert Experiment(partial(ruin, chips=7, goal=30)).exact().mean == theirs.probability(30)

    def battle(attackers, defenders):
        def fight(attack, defence):
            wins = [a > d for a, d in zip(attack[::-1], defence[::-1], strict=False)]
            return attackers - wins.count(False), defenders - wins.count(True)

        pools = icepool.d6.pool(min(attackers, 3)), icepool.d6.pool(min(defenders, 2))
        return icepool.map(fight, *pools, star=False)

    armies = icepool.Die([(4, 3)]).map(battle, star=True, repeat="inf")
    won = armies.map(lambda attackers, defenders: not defenders, star=True).probability(True)
    assert Experiment(partial(risk, attackers=4, defenders=3)).exact().mean == won


def test_later_stages_draw_from_the_pieces_that_are_left():
    @cache
    def worth(ups, downs):
        draw = (ups and ups * worth(ups - 1, downs)) + (downs and downs * worth(ups, downs - 1))
        return max(5 - ups - 7 + downs, Fraction(draw, ups + downs)) if ups + downs else -2

    game = Experiment(partial(stop_or_draw, left=12), {1: 5, -1: 7})
    assert game.exact().mean == worth(5, 7)


def test_a_long_round_needs_no_deep_stack():
    def count_down(trial, left=5000):
        return trial.then(count_down, left - 1) if left else trial.roll(2)

    game = Experiment(count_down)
    assert (game.exact().mean, game.run(seed=1) in (1, 2)) == (Fraction(3, 2), True)


class Maze:
    """A random game. In each room come a choice and a coin, and then a room or a gain."""

    def __init__(self, seed):
        chance = random.Random(seed)
        self.rooms, gains = "abcd"[: chance.randint(2, 4)], range(-1, chance.randint(1, 3))
        self.signs = {room: chance.randrange(3) for room in self.rooms}  # all that the player sees
        self.doors = {}
        for room, option in product(self.rooms, "xy"):
            places = [*self.rooms, *self.rooms, *gains]
            self.doors[room, option] = chance.choices(places, k=chance.randint(1, 2))
        self.orders = {room: chance.sample("xy", 2) for room in self.rooms}

    def play(self, trial, room="a"):
        option = trial.choose(self.orders[room], knowing=self.signs[room])
        place = trial.roll(self.doors[room, option])
        return trial.then(self.play, place) if isinstance(place, str) else place

    def gains(self, policy):
        """Their chances, by running the chain for 2**20 steps. They fall short if it never ends."""
        places = [*self.rooms, -1, 0, 1, 2]
        moves = np.diag([float(place not in policy) for place in places])
        for row, room in enumerate(self.rooms):
            for place in (doors := self.doors[room, policy[room]]):
                moves[row, places.index(place)] += 1 / len(doors)
        return dict(zip(places[-4:], np.linalg.matrix_power(moves, 2**20)[0, -4:], strict=True))

    def best(self, seen):
        """The greatest mean of the policies that end, and that depend only on what is `seen`."""
        means = [-np.inf]
        for options in product("xy", repeat=4):
            gains = self.gains({room: options[seen[room]] for room in self.rooms})
            if sum(gains.values()) > 1 - 1e-9:
                means.append(sum(gain * chance for gain, chance in gains.items()))
        return max(means)

    def reach(self, room):
        found = {room}
        for _ in self.rooms:
            found |= {to for (at, _), doors in self.doors.items() if at in found for to in doors}
        return found


def verdict(maze):
    """What became of a maze, once that has been checked."""
    rooms = set(maze.rooms)
    has_trap = any(maze.reach(room) <= rooms for room in maze.reach("a") & rooms)
    honest, peeking = maze.best(maze.signs), maze.best({room: "abcd".index(room) for room in rooms})
    game = Experiment(maze.play)
    try:
        found = game.exact()
    except ValueError as error:
        assert ("can never end" if has_trap else "may peek") in str(error)
        return "endless" if has_trap else "peeks" if honest < peeking - 1e-9 else "needless"
    assert not has_trap
    assert found.mean == pytest.approx(honest) == pytest.approx(peeking)
    followed = maze.gains({room: game.strategy.get(maze.signs[room], "x") for room in rooms})
    assert followed == pytest.approx(dict.fromkeys(followed, 0) | chances(found))
    return "answered"


def test_loops_and_choices_agree_with_trying_every_policy(monkeypatch):
    monkeypatch.setattr(counting, "SPOT_STEPS", 0)
    monkeypatch.setattr(counting, "STAGED_SPOT_STEPS", 0)
    verdicts = Counter(verdict(Maze(seed)) for seed in range(300))
    assert verdicts["answered"] > 200
    assert min(verdicts["endless"], verdicts["peeks"]) > 3 > verdicts["needless"]


def tangle(seed, go_on):
    """A random round of two stages, with hidden cards, two choices in each, and a condition."""

    def rule(size, *case):
        return random.Random(repr((seed, case))).randrange(size)

    def play(trial, turn=0, kept=0):
        card = trial.draw()
        if not turn:
            trial.given(rule(4, "given", card))
        first = trial.choose(0, 1, knowing=(turn, rule(2 + seed % 20, "sees", card, kept)))
        coin = trial.roll(2)
        second = trial.choose(0, 1, knowing=(turn, coin, first, card * (seed % 2)))
        if turn or not rule(3, "ends", card, first):
            return rule(3, "gain", card, kept, first, coin, second * (seed % 3))
        return go_on(trial, play, turn + 1, rule(2, "keeps", card, coin, second))

    return Experiment(play, [0, 1, 1, 2])


def test_stages_never_change_the_answer_of_a_round_that_needs_none(monkeypatch):
    monkeypatch.setattr(counting, "SPOT_STEPS", 0)
    monkeypatch.setattr(counting, "STAGED_SPOT_STEPS", 0)
    answered = 0
    for seed in range(60):
        try:
            staged = tangle(seed, Trial.then).exact()
        except ValueError as error:
            assert re.search("may peek|impossible", str(error))
            continue
        whole = tangle(seed, lambda trial, play, *arguments: play(trial, *arguments)).exact()
        assert staged.mean == whole.mean
        answered += 1
    assert answered > 10


def test_a_choice_cannot_see_a_hole_card_among_the_arguments():
    def guess(trial, hole, sees):
        return trial.choose(1, 2, knowing=hole if sees else None) == hole

    def call(trial):
        return trial.choose(1, 2, knowing=None) != trial.draw()

    assert Experiment(lambda t: t.then(guess, t.roll(2), True)).exact().mean == 1
    for play in lambda t: t.then(guess, t.roll(2), False), lambda t: t.draw() and t.then(call):
        with pytest.raises(ValueError, match=r"knowing=None is \d in .* later.* add it to knowing"):
            Experiment(play, [1, 2]).exact()


def test_a_hidden_card_that_must_come_first_is_counted_without_then():
    def host(trial, car):
        opened = trial.roll([door for door in (2, 3) if door != car])
        return trial.choose(1, 5 - opened, knowing=opened) == car

    with pytest.raises(ValueError, match=r"call the function directly, without trial\.then"):
        Experiment(lambda trial: trial.then(host, trial.roll(3))).exact()
    assert Experiment(lambda trial: host(trial, trial.roll(3))).exact().mean == Fraction(2, 3)


def test_a_choice_cannot_see_where_a_stage_began():
    def guess(trial, coin):
        return trial.choose(1, 2, knowing="guess") == coin

    def play(trial):
        trial.choose("wait", knowing=None)
        return guess(trial, 1) if trial.roll(2) == 1 else trial.then(guess, 2)

    with pytest.raises(ValueError, match="knowing='guess'"):
        Experiment(play).exact()


def test_the_first_stage_remembers_its_own_choices():
    def pay(trial, gain):
        return gain * trial.roll(3)

    def play(trial):
        coin = trial.roll(2)
        trial.choose("look", knowing=coin)
        return trial.then(pay, trial.choose(1, 2, knowing=None) == coin)

    assert Experiment(play).exact().mean == 2


def test_stages_that_tie_take_the_option_that_they_share():
    def pick(trial, hole):
        return {"x": hole == 1, "y": True, "z": hole < 3}[trial.choose("x", "z", "y", knowing=None)]

    game = Experiment(lambda trial: trial.then(pick, trial.roll(3)))
    assert (game.exact().mean, game.strategy) == (1, {None: "y"})


def test_an_option_that_ties_but_never_ends_is_passed_over():
    def bold(trial, chips=3):
        if chips in (0, 8):
            return chips == 8
        stake = trial.choose(range(min(chips, 8 - chips) + 1), knowing=chips)
        return trial.then(bold, chips + stake * trial.roll({1: 0.4, -1: 0.6}))

    def stall(trial, hidden=0):
        waits = trial.choose("wait", "play", knowing=None) == "wait"
        return trial.then(stall, 1 - hidden) if waits else trial.roll([-3, 1])

    gambler, staller = Experiment(bold), Experiment(stall)
    win = Fraction(2, 5)
    assert gambler.exact().mean == win * (
        win + (1 - win) * win
    )  # 3 to 6, and on to 8 or by way of 4
    assert gambler.simulate(2000).mean.covers(gambler.exact().mean)
    assert (staller.exact().mean, staller.strategy) == (-1, {None: "play"})


def test_a_condition_before_the_choices_may_span_stages():
    def deal(trial):
        face = trial.roll()
        trial.given(face != 1)
        return trial.then(deal) if face == 2 else trial.then(keep, face)

    def keep(trial, face):
        return face if trial.choose("keep", "reroll", knowing=face) == "keep" else trial.roll()

    assert Experiment(deal).exact().mean == Fraction(7, 2) / 4 + Fraction(4 + 5 + 6, 4)
    with pytest.raises(ValueError, match="aim at the condition"):
        Experiment(lambda trial: trial.choose(1, 2, knowing=0) and trial.then(deal)).exact()


Point = namedtuple("Point", "x")


@pytest.mark.parametrize(
    "alike", [[1, True, 1.0, Fraction(1)], [(1,), (True,), Point(1)], [0.0, -0.0]], ids=str
)
def test_arguments_that_are_equal_but_differ_are_never_merged(alike):
    def tell(trial, argument):
        return repr(argument)

    found = Experiment(lambda t: t.then(tell, alike[t.roll(len(alike)) - 1])).exact()
    assert found == dict.fromkeys(map(repr, alike), 1)


def test_a_hand_is_not_merged_with_its_tuple():
    def aces(trial, cards):
        return type(cards) is tuple

    both = [hand("As Ah"), tuple(hand("As Ah"))]
    assert Experiment(lambda t: t.then(aces, both[t.roll(2) - 1])).exact().mean == Fraction(1, 2)


def coin(trial):
    return trial.roll(2)


def forever(trial, face):
    return trial.then(forever, trial.roll())


def drops_it(trial):
    trial.then(coin)
    return trial.then(coin) if trial.roll(2) == 1 else 0


def draws_later(trial):
    later = trial.then(coin)
    trial.roll()
    return later


def has_an_inner_function(trial):
    def again(trial):
        return trial.roll() == 6 or trial.then(again)

    return trial.then(again)


@pytest.mark.parametrize("how", ["exact", "simulate", "run"])
@pytest.mark.parametrize(
    "play",
    [
        lambda t: 1 + t.then(coin),
        lambda t: -t.then(coin),
        lambda t: t.then(coin) or 5,
        lambda t: t.then(coin) == 1,
        lambda t: (later := t.then(coin), 0 if later == 1 else later)[1],
        lambda t: (t.then(coin), 3),
        lambda t: max(t.then(coin), t.then(coin)),
        lambda t: (t.then(coin), None)[1],
        drops_it,
        draws_later,
    ],
)
def test_then_must_be_returned_as_it_is(play, how):
    with pytest.raises(ValueError, match=r"write just `return trial.then"):
        getattr(Experiment(play), how)()


@pytest.mark.parametrize(
    ("play", "message"),
    [
        (lambda t: t.then(coin(t)), r"as in trial.then\(function"),
        (lambda t: t.then(lambda t: t.roll()), "made afresh"),
        (lambda t: t.then(partial(forever, face=1)), "made afresh"),
        (lambda t: t.roll(5000) < 5000 or t.then(lambda t: t.roll()), "made afresh"),
        (has_an_inner_function, "made afresh"),
        (lambda t: t.then(forever, [1]), "each argument of trial.then must be hashable"),
        (lambda t: t.then(forever, object()), "as numbers or tuples"),
        (lambda t: t.then(forever, float("nan")), "as numbers or tuples"),
        (lambda t: t.roll() > 1 or t.then(forever, 1), r"reaches forever\(trial, \d\) can never"),
    ],
)
def test_a_faulty_stage_is_named(play, message):
    with pytest.raises(ValueError, match=message):
        Experiment(play).exact()


@pytest.mark.parametrize("start", [0.3, 0.1])
def test_a_float_that_drifts_is_refused_and_a_fraction_is_counted(start):
    def walk(trial, money, step):
        if money <= 0 or money >= 1:
            return money >= 1
        return trial.then(walk, money + trial.roll([step, -step]), step)

    with pytest.raises(ValueError, match=r"rounding error.*Fractions"):
        Experiment(partial(walk, money=start, step=0.1)).exact()
    tenths = partial(walk, money=Fraction(str(start)), step=Fraction(1, 10))
    assert Experiment(tenths).exact().mean == Fraction(str(start))
    assert Experiment(partial(walk, money=0.25, step=0.125)).exact().mean == Fraction(1, 4)


def test_a_function_that_is_made_once_may_be_a_closure():
    def paying(pay):
        return lambda trial: pay if trial.roll(2) == 1 else trial.then(stages[pay % 2])

    stages = [paying(1), paying(2)]  # each goes on to the other
    assert Experiment(stages[0]).exact().mean == Fraction(4, 3)


def test_what_a_round_keeps_outside_its_stages_is_refused():
    table = SimpleNamespace(point=0, rolls=0, bonus=False)

    def sets_a_point(trial):
        table.point = trial.roll(5)
        return trial.then(reads_the_point)

    def reads_the_point(trial):
        face = trial.roll()
        return face == table.point if face in (6, table.point) else trial.then(reads_the_point)

    def starts_a_tally(trial):
        table.rolls = 0
        return trial.then(tallies)

    def tallies(trial):
        table.rolls += 1
        return trial.roll() == 6 or (table.rolls < 40 and trial.then(tallies))

    def sets_a_rare_flag(trial):
        table.bonus = trial.roll(200) == 7
        return trial.then(reads_the_flag)

    def reads_the_flag(trial):
        return trial.roll(2) + 1000 * table.bonus

    for play in sets_a_point, starts_a_tally, sets_a_rare_flag:
        with pytest.raises(ValueError, match="keep nothing outside"):
            Experiment(play).exact()


def rolls_to_a_six(trial, rolls=1):
    return rolls if trial.roll() == 6 else trial.then(rolls_to_a_six, rolls + 1)


def test_stages_without_number_are_refused_and_can_be_simulated():
    def squares(trial, number=2):
        return trial.roll() == 6 or trial.then(squares, number**2)

    game = Experiment(rolls_to_a_six, most_runs=50_000)
    with pytest.raises(ValueError, match=r"is rolls_to_a_six\(trial, \d+\).*cap it.*simulate"):
        game.exact()
    assert game.simulate(2000).mean.covers(6)
    with pytest.raises(ValueError, match=r"1,000 characters.*squares.*cap it"):
        Experiment(squares).exact()


def test_a_chain_that_is_too_slow_to_solve_is_refused():
    def wander(trial, place=0):
        return place == 99 or trial.then(wander, (place * trial.roll([2, 3, 7]) + 1) % 401)

    with pytest.raises(ValueError, match="too large to count"):
        Experiment(wander, most_runs=50_000).exact()  # counting its 401 stages takes 3,300 runs


def test_a_count_can_be_made_again():
    craps = Experiment(come_out)
    assert craps.exact() == pickle.loads(pickle.dumps(craps)).exact()
