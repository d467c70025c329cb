"""Every simulation gives one answer on any workers, and long runs stay small and can be stopped."""

import _thread
import os
import signal
import threading
import tracemalloc
from contextlib import contextmanager
from functools import partial
from random import Random
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from joblib import cpu_count, parallel_config

from cardlab import Showdown, baccarat, bao, deck, monopoly_express, shuffles, suoha, zhajinhua
from cardlab._engine import runs
from cardlab.showdown import sampled

own = Showdown(
    deck(9), 2, lambda hand: (hand[0].suit == hand[1].suit, hand[0].rank), ["mixed", "suited"]
)
dice = monopoly_express.game()
side_bet = baccarat.rules().with_bet("three", lambda end: end.player.cards == 3, pays=1)


def caller(view):
    return "call" if view.to_call else "check"


SIMULATIONS = {
    "win rates": lambda: zhajinhua.game(two_three_five=True).win_rates([2, 6], 1_200_000),
    "odds": lambda: suoha.game().odds("As Kd", players=4, deals=1_200_000),
    "ranges": lambda: own.odds("As Kd", 5, against=[own.range(at_least="suited")] * 3, deals=10**5),
    "wild shoe": lambda: zhajinhua.game(decks=8, jokers=4).win_rates(6, 200_000),
    "sheet": lambda: own.banked(lambda mine, theirs, result: 2 * result).simulate(700_000),
    "bank": lambda: own.side_bet({"suited": 3}).banker_risk([1, 4], 20, nights=20_000).map(repr),
    "own game": lambda: own.win_rates(3, 1_200_000),
    "disputes": lambda: suoha.game().disputes(suoha.game(tiebreak="kickers"), deals=200_000),
    "duel": lambda: suoha.duel(
        lambda view: "fold" if view.cards[0].rank < 10 else caller(view), caller, 100
    ),
    "bao": lambda: bao.simulate([3, 6], 60, 20_000),
    "shuffles": lambda: pd.DataFrame((shuffles.riffle * 7).orders(50_000, seed=1)),
    "baccarat": lambda: baccarat.simulate(side_bet, 2000),
    "dice turns": lambda: dice.simulate(dice.rule_of_thumb(3000), 30_000),
    "dice races": lambda: dice.race(dice.rule_of_thumb(3000), lambda *_: ({}, False), races=200),
    "baccarat log": lambda: baccarat.deal(side_bet, 50),
    "baccarat nights": lambda: baccarat.house_ahead(side_bet, [1, 5], [10], nights=1000),
}


def same(a, b):
    return a.equals(b) if isinstance(a, pd.DataFrame) else repr(a) == repr(b)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.mark.slow
@pytest.mark.parametrize("name", SIMULATIONS)
def test_one_answer_on_any_workers(name, client):
    with parallel_config(n_jobs=1):
        alone = SIMULATIONS[name]()
    for workers in ({"n_jobs": 5}, {"backend": "dask"}):
        with parallel_config(**workers):
            assert same(SIMULATIONS[name](), alone)


def test_one_answer_on_processes():
    with parallel_config(backend="loky", n_jobs=2):
        apart = SIMULATIONS["own game"]()
    assert apart.equals(SIMULATIONS["own game"]())


def test_dask_does_the_work_and_gets_the_tables_once(client):
    pickled = []

    class Tables:
        def __reduce__(self):
            pickled.append(1)
            return np.zeros, (10**5,)

    work = partial(lambda tables, state, count: [os.getpid()], Tables())
    with parallel_config(backend="dask"):
        workers = runs.run(work, trials=100, chunk=1, seed=1, label="chunks")
    assert len(workers) == 100
    assert set(workers) <= set(client.run(os.getpid).values())
    assert len(pickled) <= 3  # Dask may pickle a task more than once to send it


@pytest.mark.slow
@pytest.mark.parametrize("killed", [1, 2])
def test_workers_killed_in_mid_run(killed, client, monkeypatch):
    expected = own.win_rates(6, 2 * 10**7)
    client.wait_for_workers(2)
    victims, chunks = list(client.run(os.getpid).values())[:killed], []

    def update(count):
        chunks.append(count)
        while len(chunks) == 5 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    monkeypatch.setattr(
        runs, "progress", contextmanager(lambda *_: (yield SimpleNamespace(update=update)))
    )
    with parallel_config(backend="dask"):
        assert own.win_rates(6, 2 * 10**7).equals(expected)
    assert not victims


def test_counters_cannot_overflow(monkeypatch):
    monkeypatch.setattr(sampled, "_add_to", lambda rows, *_: rows.fill(2**62))
    deals = 8 * sampled.chunk(own.table)
    (tally,) = sampled.tallies(own.table, own.table.categories, 2, [2], deals, seed=1)
    assert tally[0].total == 2**65


@pytest.mark.slow
def test_memory_does_not_grow_with_the_chunks():
    tracemalloc.start()
    with parallel_config(n_jobs=2):
        runs.run(lambda state, count: np.ones(10**5), trials=5000, chunk=1, seed=1, label="n")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 150 * np.ones(10**5).nbytes


def test_ctrl_c_stops_a_run_and_the_next_one_works():
    before = own.win_rates(4, 10**6)
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        own.win_rates(4, 10**12)
    assert own.win_rates(4, 10**6).equals(before)


def test_ctrl_c_inside_a_kernel_is_no_crash():
    bao.simulate(6, 60, 10)
    threading.Timer(0.3, _thread.interrupt_main).start()
    with parallel_config(n_jobs=1), pytest.raises(KeyboardInterrupt):
        bao.simulate(matches=10**9)


def test_every_core_works_by_default_unless_a_readers_function_is_called():
    cores = cpu_count()
    all_at_once = threading.Barrier(cores, timeout=30)
    how = {"chunk": 1, "seed": 1, "label": "chunks"}
    places = runs.run(lambda *_: [all_at_once.wait()], trials=cores, **how)
    assert sorted(places) == list(range(cores))
    threads = runs.run(lambda *_: [threading.current_thread()], trials=9, in_order=True, **how)
    assert set(threads) == {threading.current_thread()}


@pytest.mark.parametrize("backend", ["threading", "dask", "loky"])
def test_a_player_with_a_generator_of_its_own_gives_one_answer(backend, client):
    def duel():
        random = Random(7)
        return suoha.duel(lambda view: random.choice(["fold", caller(view)]), caller, 100)

    alone = duel()
    with parallel_config(backend=backend, n_jobs=4):
        assert repr(duel()) == repr(alone)
