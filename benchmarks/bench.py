"""Measure cardlab and its peers in one run, and print the tables of docs/performance.md."""

import os
import platform
import signal
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial

import numpy as np
import peers
from joblib import cpu_count, parallel_config

from cardlab import (
    Showdown,
    baccarat,
    bao,
    deck,
    display,
    monopoly_express,
    niuniu,
    suoha,
    zhajinhua,
)
from cardlab.display import baccarat as baccarat_display
from cardlab.display import bao as bao_display
from cardlab.display import monopoly_express as dice_display

os.environ["CARDLAB_PROGRESS"] = "0"
three = zhajinhua.game()
five = suoha.game(lowest=2, tiebreak="split", ace_low=True)
standard = baccarat.rules()
SHELL = ["sh", "-c", '"$@"; exit', "sh"]  # a direct child would inherit our peak memory
TIMED = """
import resource, time
start = time.perf_counter()
{}
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def seconds(work, clock=time.process_time, repeats=3):
    """The best of a few runs. The first compiles, and so is never the best."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def each(work, count):
    """CPU seconds for one of `count` items."""
    return seconds(lambda: work(count)) / count


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def speed(time):
    return f"{1e-6 / time:.3g} M/s"


def against_peers():
    heading("Work", "cardlab", "Peer", "Peer's figure", "Ratio")

    def compare(work, ours, peer, theirs, unit=speed):
        row(work, unit(ours), peer, unit(theirs), f"{theirs / ours:,.1f}")

    by_numpy = peers.numpy_deals(three)
    np.testing.assert_allclose(by_numpy(2**21), three.win_rates(6, 2**21)["rate"], atol=0.005)
    ours = each(lambda n: three.win_rates(6, n), 2 * 10**7)
    compare("Zha Jin Hua, six-player deals", ours, "batched numpy", each(by_numpy, 2**22))
    ours, work = each(lambda n: five.win_rates(6, n), 10**7), "Five cards from 52, six-player deals"
    compare(work, ours, "poker-equity", each(peers.poker_equity_deals, 10**6))
    compare(work, ours, "treys", each(peers.treys_deals, 50_000))

    shoes = np.random.default_rng(1).integers(1, 33, (100_000, 10))
    first = shoes[0].tolist()
    assert standard.batch_counts(shoes[:1]).iloc[0].tolist() == peers.python_baccarat(first)
    ours = each(lambda n: standard.batch_counts(shoes[:n]), len(shoes))
    theirs = seconds(lambda: peers.python_baccarat(first))
    compare(
        "Exact baccarat, a shoe in a batch",
        ours,
        "plain Python",
        theirs,
        lambda t: f"{t * 1e6:,.0f} µs",
    )

    def counts():
        return Showdown(three.deck, 3, three.ranking.rank, three.categories).counts()["count"]

    assert counts().tolist() == peers.icepool_counts(three)
    theirs = seconds(lambda: peers.icepool_counts(three))
    compare(
        "Three-card counts, table included",
        seconds(counts),
        "icepool",
        theirs,
        lambda t: f"{t * 1e3:.0f} ms",
    )


def on_one_core():
    heading("Work on one core", "CPU time or rate")
    rounds = baccarat.simulate(standard, 300_000).attrs["rounds"]
    row(
        "Bao rounds, six players, table shuffle",
        speed(each(lambda n: bao.simulate(6, 500, n // 500), 5 * 10**6)),
    )
    row(
        "Baccarat rounds, whole shoes",
        speed(seconds(lambda: baccarat.simulate(standard, 300_000)) / rounds),
    )
    for name, game in {
        "Zha Jin Hua with two jokers": zhajinhua.game(jokers=2),
        "Zha Jin Hua from eight decks": zhajinhua.game(decks=8),
        "Suoha with 52 cards and suits": suoha.game(lowest=2),
        "Niu Niu": niuniu.game(),
    }.items():
        row(f"{name}, six-player deals", speed(each(partial(game.win_rates, 6), 10**7)))
    strong = three.range(at_least="pair")
    for opponents in (3, 16):
        asked = partial(three.odds, "Ks Kh 4d", against=[strong] * opponents, deals=10**5)
        row(f"Zha Jin Hua, deals against {opponents} ranges", speed(seconds(asked) / 10**5))
    for name, cards, wild in [("one joker", deck(jokers=1), "joker"), ("twos wild", deck(), "2")]:
        build = partial(Showdown, cards, 5, peers.plain_poker, range(10), wild=wild)
        row(f"Poker with {name}, building the table", f"{seconds(build, repeats=1):.0f} s")
    for name, work in {
        "Zha Jin Hua, exact odds against two": lambda: three.odds("As Ah Kd", 3, seen="2c"),
        "Suoha, exact odds after two cards each": lambda: suoha.game().odds("As Kd", against="Qh"),
        "Five cards from 52, exact odds against two": lambda: five.odds("As Ah Kd 9c 8d", 3),
        "Zha Jin Hua, an audit": lambda: three.audit(three.compare),
    }.items():
        row(name, f"{seconds(work):.3f} s")


def on_all_cores():
    heading("Work", "One core", f"{cpu_count()} cores", "Speed-up")
    for name, work in {
        "Zha Jin Hua, 10 million six-player deals": lambda: three.win_rates(6, 10**7),
        "Zha Jin Hua, 100 million": lambda: three.win_rates(6, 10**8),
        "Bao, the published grid": bao.simulate,
    }.items():
        with parallel_config(n_jobs=1):
            one = seconds(work, time.perf_counter, 2)
        every = seconds(work, time.perf_counter, 2)
        row(name, f"{one:.2f} s", f"{every:.2f} s", f"{one / every:.2f}")


def in_a_new_process():
    heading("In a new process", "Compiling", "Already compiled", "Peak memory")

    def fresh(code, cache):
        script = TIMED.format(code)
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        took, peak = subprocess.check_output(
            [*SHELL, sys.executable, "-c", script], env=environment
        ).split()
        return (
            f"{float(took):.2f} s",
            f"{int(peak) / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB",
        )

    game = "from cardlab import zhajinhua; zhajinhua.game()"
    for name, code in {
        "`import cardlab`": "import cardlab",
        "First exact odds": f"{game}.odds('As Ah Kd')",
        "Win rates from 10^7 deals": f"{game}.win_rates(6, 10**7)",
        "Win rates from 10^9 deals": f"{game}.win_rates(6, 10**9)",
        "Suoha with 28 cards": "from cardlab import suoha; suoha.game()",
        "Suoha with 52 cards": "from cardlab import suoha; suoha.game(lowest=2)",
    }.items():
        with tempfile.TemporaryDirectory() as cache:
            row(name, fresh(code, cache)[0], *fresh(code, cache))


def responses():
    heading("Response", "Wall time")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    for name, work in {
        "win rates": lambda: five.win_rates(10, 10**12),
        "Bao": lambda: bao.simulate(matches=10**9),
        "baccarat": lambda: baccarat.simulate(standard, 10**10),
        "building a table": lambda: Showdown(five.deck, 5, five.ranking.rank, five.categories),
    }.items():
        start = time.perf_counter() + 0.5
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            work()
        except KeyboardInterrupt:
            row(f"Ctrl-C during {name}", f"{time.perf_counter() - start:.2f} s")
    for name, explorer in {
        "Zha Jin Hua": display.odds_explorer(three, "As Ah Kd"),
        "Suoha": display.table_explorer(suoha.game, ["Kh Kc 9d", "Ts Jh", "As Th", "8c 8d"]),
        "Bao": bao_display.explorer(),
        "Baccarat": baccarat_display.pay_table_explorer(),
        "Monopoly Express": dice_display.move_explorer(monopoly_express.game()),
    }.items():
        if hasattr(explorer.controls.get("players"), "max"):
            explorer.controls["players"].value = explorer.controls["players"].max
        row(
            f"{name} explorer, warm",
            f"{seconds(explorer._show, time.perf_counter):.2f} s",
        )


if __name__ == "__main__":
    print(platform.platform(), f"{cpu_count()} cores, Python {platform.python_version()}")
    with parallel_config(n_jobs=1):
        against_peers()
        on_one_core()
    on_all_cores()
    in_a_new_process()
    responses()
