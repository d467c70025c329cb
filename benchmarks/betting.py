"""Time the betting solver on one core, beside dense matrices and OpenSpiel.

Usage: OMP_NUM_THREADS=1 python benchmarks/betting.py
"""

import resource
import time
from importlib.util import find_spec
from itertools import permutations

import numpy as np
from scipy import sparse

from cardlab import Showdown, betting, zhajinhua
from cardlab.betting import kinds, sequence_form
from cardlab.betting.cfr import CFR
from cardlab.betting.subgames import Subgame

RULES, WITHIN = betting.Rules(), 0.004
SMALL = Showdown("9s Ts Js Qs Ks As", 1, lambda hand: (0, hand[0].rank), ["card"])


def timed(work, *arguments):
    start = time.process_time()
    result = work(*arguments)
    return result, time.process_time() - start


def show(job, seconds, remark=""):
    print(f"{job:<62}{seconds:9.3f} s  {remark}", flush=True)


class Dense(Subgame):
    """The same subgame, with a kinds-by-kinds matrix for each outcome in place of the sweep."""

    def __init__(self, start, found):
        super().__init__(start, found)
        self.matrices = np.zeros((3, len(found), len(found)))  # [outcome, their kind, my kind]
        for outcome, kind in np.ndindex(3, len(found)):
            gains = np.zeros((3, len(found)))
            gains[outcome, kind] = 1
            kinds.add_gains(found.sweep, gains, self.matrices[outcome, kind])

    def counterfactual_values(self, seat, chances, their_reach):
        own, theirs = self.sequences[seat], self.sequences[1 - seat]
        reach = np.where(theirs.blind[:, None], their_reach[:, :1], their_reach)
        shape = len(own.blind), len(theirs.blind)
        worth = np.zeros((len(own.blind), len(self.kinds)))
        for chips, matrix in zip(own.chips.T, self.matrices, strict=True):
            pays = sparse.csr_array((chips, own.against, own.first_payoffs), shape)
            worth += self.product(pays @ reach, matrix)
        worth[own.blind, 0] = worth[own.blind] @ self.kinds.shares
        sequence_form.back_up(own, worth, self.kinds.shares, chances, False)
        return worth

    def product(self, gains, matrix):
        return np.array([row @ matrix if row.any() else row for row in gains])


class DenseBatched(Dense):
    def product(self, gains, matrix):
        return gains @ matrix


def iterations():
    found = kinds.sorted_into_kinds(zhajinhua.game().table)
    methods = [
        ("sweep", Subgame, 20),
        ("dense, a product for each action", Dense, 1),
        ("dense, all actions in one product", DenseBatched, 2),
    ]
    times, values = [], []
    for name, method, count in methods:
        subgame = method(RULES.start, found)
        even = [
            sequence_form.regret_matching(own, subgame.zeros(seat))
            for seat, own in enumerate(subgame.sequences)
        ]
        values.append(subgame.expected_value(0, *even))
        np.testing.assert_allclose(values[-1], values[0])
        times.append(timed(CFR(subgame).iterate, count)[1] / count)
        show(f"One iteration: {name}", times[-1], f"{times[-1] / times[0]:.0f} x")


def as_efg(game):
    """The game in Gambit's extensive form, which OpenSpiel reads."""
    deals = list(permutations(game.deck, 2))
    chances = " ".join(f'"{number}" 1/{len(deals)}' for number in range(len(deals)))
    lines = ['EFG 2 R "betting" { "first" "second" } ""', f'c "" 1 "" {{ {chances} }} 0']
    spots, known = list(RULES.start.onward()), [{}, {}]
    for deal in deals:
        outcome = game.compare(*deal)
        for spot in spots:
            if spot.over:
                gain = spot.gain(0, outcome)
                lines.append(f't "" {len(lines)} "" {{ {gain} {-gain} }}')
            else:
                view = spot.history, None if spot.blind else deal[spot.seat]
                number = known[spot.seat].setdefault(view, len(known[spot.seat]) + 1)
                actions = " ".join(f'"{action}"' for action in spot.actions)
                lines.append(f'p "" {spot.seat + 1} {number} "{number}" {{ {actions} }} 0')
    return "\n".join(lines)


def open_spiel():
    """Its compiled CFR+, to the same gap. Only its iterations are timed, not its best responses."""
    import pyspiel

    game = pyspiel.load_efg_game(as_efg(SMALL))
    solver, seconds, gap = pyspiel.CFRPlusSolver(game), 0, np.inf
    while gap > WITHIN:
        seconds += sum(timed(solver.evaluate_and_update_policy)[1] for _ in range(20))
        policy = solver.average_policy()
        gap = pyspiel.nash_conv(game, policy)
    value, _ = pyspiel.expected_returns(game.new_initial_state(), policy, -1, True)
    show("One card of six, default betting: OpenSpiel's CFR+", seconds, f"{value:+.3f}")


def main():
    betting.solve(SMALL)  # compiles the kernels
    game = zhajinhua.game()
    solved, seconds = timed(betting.solve, game, RULES, WITHIN)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    show("Zha Jin Hua: solve", seconds, f"{solved.bounds}, {peak} MB")
    found, seconds = timed(betting.bounds, game, RULES, WITHIN)
    show("Zha Jin Hua: bounds", seconds, found)
    iterations()
    solved, seconds = timed(betting.solve, SMALL, RULES, WITHIN)
    show("One card of six, default betting: solve", seconds, solved.bounds)
    if find_spec("pyspiel"):
        open_spiel()
    else:
        print("OpenSpiel is not installed; see benchmarks/requirements.txt")


if __name__ == "__main__":
    main()
