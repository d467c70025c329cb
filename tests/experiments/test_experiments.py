"""Experiments against published games, the package's other counts, brute force and icepool."""

import math
import pickle
import random
import signal
import traceback
from collections import Counter, namedtuple
from contextlib import suppress
from fractions import Fraction
from itertools import count, permutations, product
from string import ascii_lowercase

import icepool
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from cardlab import Distribution, Experiment, Hand, baccarat, deck, estimate, zhajinhua
from cardlab.display import distribution_chart, sheet_explorer
from cardlab.experiments import sampling
from tests.experiments.classics import stop_or_draw_in_a_loop

RANKS = [card.rank for card in deck()]


def chances(ways):
    return {outcome: Fraction(each, sum(ways.values())) for outcome, each in ways.items()}


def war(trial):
    mine, theirs = trial.draw(), trial.draw()
    if mine != theirs:
        return 1 if mine > theirs else -1
    if trial.choose("surrender", "war", knowing=mine) == "surrender":
        return -0.5
    return 1 if trial.draw() >= trial.draw() else -2


def red_dog(trial):
    high, low = trial.hand(2)
    if high == low:
        return 11 if trial.draw() == high else 0
    if not (gap := high - low - 1):
        return 0
    stake = trial.choose(1, 2, knowing=gap)
    return stake * {1: 5, 2: 4, 3: 2}.get(gap, 1) if low < trial.draw() < high else -stake


def erbagang(trial):
    def rank(tiles):
        high, low = tiles
        if high == low:
            return (2, 10 if high == 0.5 else high)
        return (1,) if tiles == (8, 2) else (0, sum(tiles) % 10, high)

    return 1 if rank(trial.hand(2)) > rank(trial.hand(2)) else -1


def monty_hall(trial):
    doors = [1, 2, 3]
    car = trial.roll(doors)
    first = trial.choose(*doors, knowing=None)
    doors.remove(opened := trial.roll([door for door in doors if door not in (car, first)]))
    return trial.choose(*doors, knowing=opened) == car


def test_casino_war():
    casino = Experiment(war, RANKS * 6)
    sheet = casino.sheet()
    assert sheet.edge == Fraction(142853, 4965115)
    assert (round(sheet.sd, 4), round(float(sheet.hit_rate), 4)) == (1.0497, 0.5027)
    assert [line.outcome for line in sheet.lines] == ["win 1", "lose 1", "lose 2"]
    assert sheet.bankroll(rounds=100) > 0
    assert casino.strategy == dict.fromkeys(range(2, 15), "war")


def test_red_dog_raises_on_a_gap_of_seven():
    table = Experiment(red_dog, RANKS)
    assert table.simulate(20_000).mean.covers(Fraction(-523, 16575))
    assert table.exact().mean == Fraction(-523, 16575)
    assert table.strategy == {gap: 2 if gap >= 7 else 1 for gap in range(1, 12)}


def test_a_repriced_line_is_renamed_and_an_old_strategy_is_never_kept():
    straight_up = Experiment(lambda trial: 35 if trial.roll(37) == 17 else -1).sheet()
    stingy = straight_up.repriced({"win 35": 30})
    assert list(stingy.to_frame().index) == ["win 30, was win 35", "lose 1"]
    assert (stingy.edge, stingy.pay_for("win 30, was win 35", edge=0)) == (Fraction(6, 37), 36)
    assert stingy.repriced({"win 30, was win 35": 35}).lines == straight_up.lines
    explorer = sheet_explorer(straight_up, "win 35", edge=0)
    explorer.controls["pay_0"].value = "30"
    assert "must pay 36" in repr(explorer)

    held = zhajinhua.game().banked(lambda mine, theirs, result: {"fold": -1, "play": 2 * result})
    for chosen in Experiment(red_dog, RANKS).sheet(), held.given("As"):
        with pytest.raises(ValueError, match="may change the best choices"):
            chosen.pay_for(chosen.lines[0].outcome, edge=0)


def test_erbagang():
    assert Experiment(erbagang, [0.5, *range(1, 10)] * 4).exact().mean == Fraction(-109, 9139)


def test_monty_hall():
    show = Experiment(monty_hall)
    assert show.exact().mean == Fraction(2, 3)
    assert show.strategy == {None: 1, 2: 3, 3: 2}
    assert show.simulate(3000).mean.covers(2 / 3)


@pytest.mark.slow
def test_baccarats_banker_bet():
    def banker_bet(trial):
        player, banker = sum(trial.hand(2)) % 10, sum(trial.hand(2)) % 10
        if max(player, banker) < 8:
            third = trial.draw() if player <= 5 else None
            draws = {3: third != 8, 4: third in range(2, 8), 5: third in range(4, 8)}
            draws |= {6: third in (6, 7), 7: False}
            if banker <= 5 if third is None else draws.get(banker, True):
                banker = (banker + trial.draw()) % 10
            player = (player + (third or 0)) % 10
        return 0.95 if banker > player else -(banker < player)

    gains = Experiment(banker_bet, {0: 128} | dict.fromkeys(range(1, 10), 32)).exact()
    assert gains.mean == Fraction(-114753351728, 10847218479825)
    assert gains.mean == -baccarat.rules("standard").bets()["edge"]["banker"]


def test_it_counts_what_showdown_does():
    game = zhajinhua.game()
    kinds = Experiment(lambda trial: game.classify(trial.hand(3)), game.deck).exact()
    assert kinds.ways == game.counts()["count"].to_dict()
    high = [card for card in game.deck if card.rank > 11]
    duel = Experiment(lambda trial: game.compare("Js Jh 2d", trial.hand(3)), high).exact()
    seen = [card for card in game.deck if card not in [*high, *game.read("Js Jh 2d")]]
    assert duel.chance(lambda result: result > 0) == game.odds("Js Jh 2d", seen=seen).win


def test_it_counts_what_icepool_does():
    best_three = Experiment(lambda trial: sum(sorted(trial.roll() for _ in range(4))[1:]))
    assert best_three.exact().ways == dict(icepool.d6.highest(4, 3))
    largest_set = Experiment(lambda trial: max(Counter(trial.hand(5)).values()), RANKS)
    theirs = icepool.Deck(range(13), times=4).deal(5).largest_count()
    assert largest_set.exact().ways == dict(theirs)


@given(st.lists(st.integers(0, 3), min_size=5, max_size=6), st.integers(0, 3))
def test_draws_and_hands_agree_with_every_order_of_the_deck(pieces, size):
    def play(trial):
        first, held = trial.draw(), trial.hand(size)
        return first, held, trial.draw(first % 2)

    def dealt(first, *rest):
        return first, tuple(sorted(rest[:size], reverse=True)), rest[size : size + first % 2]

    listed = Counter(dealt(*order) for order in permutations(pieces))
    assert chances(Experiment(play, pieces).exact()) == chances(listed)


def test_a_simulation_has_the_counted_distribution():
    def play(trial):
        return trial.draw(2), trial.hand(2), trial.roll({"a": Fraction(1, 3), "b": Fraction(2, 3)})

    mixed = Experiment(play, [1, 1, 2, "白板", "白板"])
    exact, sample = mixed.exact(), mixed.simulate(5000, seed=2)
    seen = Counter(sample.outcomes)
    expected = [5000 * ways / exact.total for ways in exact.values()]
    assert chisquare([seen[outcome] for outcome in exact], expected).pvalue > 0.01
    assert sample.chance(lambda outcome: outcome[2] == "a").covers(1 / 3)
    assert (
        pickle.loads(pickle.dumps(sample)) == mixed.simulate(5000, seed=2) != mixed.simulate(5000)
    )
    assert repr(sample) == "Sample of 5,000 trials, seed 2"


def test_one_run_is_fresh_unless_seeded_and_cards_come_as_a_hand():
    five = Experiment(lambda trial: trial.hand(5), deck())
    assert five.run(seed=3) == five.run(seed=3)
    assert len({five.run() for _ in range(5)}) > 1
    assert type(held := five.run()) is Hand
    assert list(held) == sorted(held, reverse=True)


def test_a_choice_never_peeks_and_never_forgets():
    def guess(first, second):
        def play(trial):
            card = trial.draw()
            trial.choose("wait", knowing=first(card))
            return trial.choose(1, 2, 3, 4, knowing=second(card)) == card

        return Experiment(play, [1, 2, 3, 4])

    nothing, parity, half = (lambda card: None), (lambda card: card % 2), (lambda card: card > 2)
    assert guess(nothing, nothing).exact().mean == Fraction(1, 4)
    assert guess(parity, nothing).exact().mean == Fraction(1, 2)
    assert guess(parity, half).exact().mean == 1
    told = guess(lambda card: "odd" if card % 2 else "even", nothing).strategy
    assert (told["odd"], told["odd", "wait", None], told["even", "wait", None]) == ("wait", 1, 2)


CASES = list(product(range(3), range(2), range(2), range(2)))  # card, choice, coin, choice


@given(st.lists(st.integers(-3, 3), min_size=len(CASES), max_size=len(CASES)))
def test_choices_agree_with_trying_every_strategy(table):
    gains = dict(zip(CASES, table, strict=True))

    def play(trial):
        trial.given((card := trial.draw()) < 3)
        first = trial.choose(0, 1, knowing=card > 0)
        coin = trial.roll([0, 1])
        return gains[card, first, coin, trial.choose(0, 1, knowing=coin)]

    totals = [
        sum(
            gains[card, firsts[card > 0], coin, seconds[2 * (card > 0) + coin]]
            for card, coin in product([0, 1, 2, 2], range(2))
        )
        for firsts, seconds in product(product(range(2), repeat=2), product(range(2), repeat=4))
    ]
    assert Experiment(play, [0, 1, 2, 2, 3]).exact().mean == Fraction(max(totals), 8)


@pytest.mark.parametrize("form", [tuple, list, iter, lambda options: options * 2])
def test_one_container_gives_the_options(form):
    def play(trial):
        face = trial.roll()
        keeps = trial.choose(form(["keep", "reroll"]), knowing=face) == "keep"
        return face if keeps else trial.roll()

    assert Experiment(play).exact().mean == Fraction(17, 4)
    assert Experiment(lambda trial: trial.choose(range(1, 7), knowing=None)).exact().mean == 6


def test_a_host_who_opens_a_door_at_random_gives_nothing_away():
    def monty_fall(trial):
        car, opened = trial.roll(3), trial.roll([2, 3])
        if trial.given(np.bool_(opened != car)):
            return trial.choose(1, 5 - opened, knowing=opened) == car
        return False

    show = Experiment(monty_fall)
    assert show.exact().mean == Fraction(1, 2)
    found = show.simulate(2000).mean
    assert (found.covers(0.5), found.trials) == (True, 2000)


@given(st.lists(st.sampled_from([1, 2, 5, "skull"]), min_size=1, max_size=4), st.integers(0, 4))
def test_several_dice_agree_with_every_order_of_their_faces(faces, dice):
    order = faces if "skull" in faces else sorted(faces)
    rolls = (sorted(roll, key=order.index, reverse=True) for roll in product(faces, repeat=dice))
    listed = Counter(map(tuple, rolls))
    several = Experiment(lambda trial: trial.roll(faces, dice=dice))
    assert several.exact() == listed
    assert set(several.simulate(30).outcomes) <= set(listed)


def test_a_die_may_have_decimal_weights_and_may_be_edited():
    def urn(trial):
        balls = {"red": 0.25, "blue": 0.5}
        balls[first := trial.roll(balls)] += 0.25
        return first == trial.roll(balls)

    assert Experiment(urn).exact().mean == Fraction(2, 3)
    assert Experiment(urn).simulate(2000).mean.covers(2 / 3)
    rare = Experiment(lambda trial: trial.roll({0: 1, 1: 1e-20, 2: 0})).exact()
    assert rare == {0: 10**20, 1: 1}
    assert Experiment(lambda t: t.roll({1: 18 / 37, 0: 19 / 37})).exact().mean == Fraction(18, 37)


def test_a_sample_has_conditions_a_frame_and_a_chart():
    Roll = namedtuple("Roll", "high low")
    sample = Experiment(lambda trial: Roll(*trial.roll(6, dice=2))).simulate(3000, seed=4)
    sixes = sample.given(lambda roll: roll.high == 6)
    doubles = sixes.chance(lambda roll: roll.low == 6)
    assert (doubles.covers(1 / 11), doubles.trials) == (True, len(sixes.outcomes))
    frame = sample.to_frame()
    assert repr(estimate(frame.query("high == 6")["low"] == 6)) == repr(doubles)
    with pytest.raises(ValueError, match="never passed in 3,000 trials"):
        sample.given(lambda roll: roll.high == 7)

    for sides in 3, 40:  # bars, and a histogram
        faces = Experiment(lambda trial, sides=sides: trial.roll(sides)).simulate(2000)
        chart = distribution_chart(faces)
        ends = chart.ax.collections[0].get_segments()[0][:, int(sides > 3)]
        ones = faces.chance(lambda face: face == 1)
        assert list(ends) == pytest.approx([ones.low, ones.high])
        assert "2,000 trials, seed 1" in chart.source
        assert repr(faces).endswith(f"outcomes seen: 1 to {sides})")
        assert faces.to_frame()["outcome"].mean() == pytest.approx(faces.mean.value)


def test_an_experiment_may_mix_cards_with_text_of_its_own():
    def play(trial):
        held = trial.hand(2)
        kept = trial.choose("pass", *held, knowing=held)
        return 13 if str(kept) == "pass" else kept.rank

    experiment = Experiment(play, deck(lowest=12))
    assert experiment.simulate(300).mean.covers(experiment.exact().mean)
    assert len(experiment.strategy) == 66


def test_decimal_outcomes_stay_exact_and_others_stay_floats():
    assert Experiment(lambda trial: 0.95 * trial.roll(3)).exact().mean == Fraction(19, 10)
    assert Experiment(lambda trial: trial.roll([0.1 + 0.2, 0.3])).exact() == {Fraction(3, 10): 2}
    assert isinstance(Experiment(lambda trial: math.sqrt(trial.roll())).exact().mean, float)


def test_a_count_follows_a_change_to_what_the_function_reads():
    pays = {"win": 1}
    bet = Experiment(lambda trial: trial.choose(0, 1, knowing=None) * trial.roll([pays["win"], -2]))
    assert (bet.exact().mean, bet.strategy) == (0, {None: 0})
    pays["win"] = 4
    assert (bet.exact().mean, bet.strategy) == (1, {None: 1})


def test_a_die_can_be_another_experiments_result():
    two_dice = Experiment(lambda trial: trial.roll() + trial.roll()).exact()
    four_dice = Experiment(lambda trial: trial.roll(two_dice) + trial.roll(two_dice)).exact()
    assert four_dice == Distribution(range(1, 7)).sum_of(4)


def needle(trial):
    return trial.roll(3000) == 3000 and trial.roll(3000) + trial.roll(3000)


@pytest.mark.parametrize(
    ("play", "pieces", "advice", "most"),
    [
        (lambda t: t.hand(17), deck(), {"Merge", "Or"}, 4000),
        (lambda t: t.draw(5), deck(), {"Use", "Merge", "Or"}, 4000),
        (lambda t: (t.hand(3), t.hand(3)), deck(), {"Merge", "Or"}, 4000),
        (lambda t: sum(t.roll() for _ in range(12)), (), {"Roll", "Or"}, 4000),
        (lambda t: t.roll(365, dice=23), (), {"Or"}, 4000),
        (lambda t: t.roll(10_000, dice=1000), (), {"Or"}, 4000),
        (stop_or_draw_in_a_loop, {1: 26, -1: 26}, {"Merge", "It"}, 8000),
        (needle, (), {"Roll", "Or"}, 60_000),
    ],
)
def test_a_large_count_is_soon_refused_with_advice_that_fits(play, pieces, advice, most):
    runs = count()
    with pytest.raises(ValueError, match="too large to count") as refusal:
        Experiment(lambda trial: (next(runs), play(trial))[1], pieces).exact()
    assert next(runs) < most
    assert {part.split()[0] for part in str(refusal.value).split(". ")[1:]} == {"Split", *advice}


def test_a_count_just_within_its_limit_is_made():
    three = Experiment(lambda trial: sum(trial.roll(20) for _ in range(3)), most_runs=8000)
    assert three.exact().total == 8000
    three.most_runs -= 1
    with pytest.raises(ValueError, match="too large to count"):
        three.exact()


@pytest.mark.parametrize(
    ("play", "message"),
    [
        (lambda t: zhajinhua.game().deal(1, seed=1)[0], "asks its trial for nothing"),
        (lambda t: t.roll(5000) < 5000 or len(zhajinhua.game().deal(1)), "chance from the trial"),
        (lambda t: t.roll() + (random.random() < 1e-9), "used `random`"),
        (lambda t: t.roll() + (np.random.rand() < 1e-9), "numpy's"),
    ],
)
def test_chance_from_elsewhere_is_never_called_exact(play, message):
    with pytest.raises(ValueError, match=message):
        Experiment(play).exact()
    assert len(zhajinhua.game().deal(2)) == 2


@pytest.mark.parametrize("how", ["exact", "simulate", "run"])
def test_a_readers_error_comes_straight_after_their_call(how):
    def slip(trial):
        return {}[trial.roll()]

    with pytest.raises(KeyError) as failure:
        getattr(Experiment(lambda trial: trial.then(slip)), how)()
    assert [frame.name for frame in traceback.extract_tb(failure.tb)][1:] == [how, "slip"]


def test_a_round_may_catch_an_empty_deck_but_not_a_limit_of_the_count():
    def deals_it_all(trial):
        cards = 0
        with suppress(ValueError):
            while trial.draw():
                cards += 1
        return cards + trial.roll(2)

    assert Experiment(deals_it_all, [1, 2]).exact() == {3: 2, 4: 2}
    with pytest.raises(ValueError, match="may never end"):
        Experiment(deals_it_all, {1: 400}).exact()

    def highest(trial):
        with suppress(ValueError):
            return trial.hand(300)[0]
        return -1

    with pytest.raises(ValueError, match="caught an error"):
        Experiment(highest, range(400)).exact()


def test_a_seed_repeats_a_die_that_is_a_set():
    as_set = Experiment(lambda trial: trial.roll(set(ascii_lowercase)))
    as_list = Experiment(lambda trial: trial.roll(list(ascii_lowercase)))
    assert as_set.simulate(50) == as_list.simulate(50)


def until_six(trial):
    rolls = 1
    while trial.roll() != 6:
        rolls += 1
    return rolls


def until_not_six(trial):
    return 6 + until_not_six(trial) if trial.roll(2) == 2 else 1


def test_a_round_that_ends_only_by_luck_can_be_simulated_but_not_counted():
    assert Experiment(until_six).simulate(2000).mean.covers(6)
    for play in until_six, until_not_six:
        with pytest.raises(ValueError, match="may never end"):
            Experiment(play).exact()


@pytest.mark.parametrize("how", ["exact", "simulate"])
@pytest.mark.parametrize(
    ("play", "message"),
    [
        (lambda t: sum(iter(t.roll, 7)), "may never end"),
        (lambda t: random.random() < 0.5, "two different things with the same draws"),
        (lambda t: t.roll(random.choice([2, 3])) > 2, "two different things"),
        (lambda t, rounds=count(): next(rounds), "two different things"),  # noqa: B008
        (lambda t: t.hand(2) + t.draw(2), "deck is empty: a round drew more than the 3 pieces"),
        (lambda t: t.given(t.draw() > 3), "given.* impossible"),
        (lambda t: t.given(lambda: True), "True or False"),
        (lambda t: t.given(face > 6 for face in t.draw(2)), "True or False"),
        (lambda t: t.given([False]), "True or False"),
        (lambda t: t.given(t.choose(1, 2, knowing=None) == t.draw()), "aim at the condition"),
        (lambda t: None, "returned None"),
        (lambda t: sorted(t.draw(2)), "an outcome must be hashable"),
        (lambda t: t.choose(1, 2, knowing=[1]), "knowing must be hashable"),
        (lambda t: t.choose([1], [2], knowing=None), "each option must be hashable"),
        (lambda t: t.choose(knowing=None), "at least one option"),
        (lambda t: t.choose(0, t.draw(), knowing=None), "add whatever decides them to knowing"),
        (lambda t: t.choose("a", "b", knowing=None), "return a number, not 'a'"),
        (lambda t: t.hand(-1), "count must be a whole number"),
        (lambda t: t.roll("HT"), "faces"),
        (lambda t: t.roll(0), "faces"),
        (lambda t: t.roll([]), "faces"),
        (lambda t: t.roll(6, dice=-1), "dice must be"),
        (lambda t: t.roll({1: -0.5}), "ways of 1"),
    ],
)
def test_a_faulty_round_is_named(play, message, how, monkeypatch):
    monkeypatch.setattr(sampling.Sampled, "_most_steps", 1000)
    monkeypatch.setattr(sampling, "MOST_MISSES", 1000)
    with pytest.raises(ValueError, match=message):
        getattr(Experiment(play, [1, 2, 3]), how)()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Experiment(deck(), war), "must be a function of a trial"),
        (lambda: Experiment(war, "As Kd"), "pieces must be a list"),
        (lambda: Experiment(war, [[1, 2]]), "each piece must be hashable"),
        (lambda: Experiment(war, {"ace": 0.5}), "copies of 'ace'"),
        (lambda: Experiment(war, dict.fromkeys(range(9), 10**6)), "the number of pieces"),
        (lambda: Experiment(war, count()), "1,000,000 pieces"),
        (lambda: Experiment(war, RANKS).simulate(0), "trials must be"),
        (lambda: Experiment(monty_hall).sheet(), "needs exact gains.*not .*False"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_knowing_has_no_default():
    with pytest.raises(TypeError, match="knowing"):
        Experiment(lambda trial: trial.choose(1, 2)).exact()


def test_ctrl_c_stops_a_count_and_leaves_the_experiment_usable():
    runs = count()

    def play(trial):
        if next(runs) == 500:
            signal.raise_signal(signal.SIGINT)
        return war(trial)

    casino = Experiment(play, RANKS * 6)
    with pytest.raises(KeyboardInterrupt):
        casino.exact()
    assert casino.exact().mean == Fraction(-142853, 4965115)


def test_an_outcome_that_is_not_a_number_is_named():
    with pytest.raises(ValueError, match="returned nan"):
        Experiment(lambda trial: trial.roll() * float("nan")).exact()
