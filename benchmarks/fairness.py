"""Usage: python benchmarks/fairness.py [alarms] [power] [passes] [speed] [--logs N]

Measures `fairness.check` on logs from numpy's shuffle, which shares nothing with its own dealer.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np

from cardlab import Hand, baccarat, fairness, suoha, zhajinhua

ALPHAS = (0.2, 0.05, 0.01, 0.001)
GAME = zhajinhua.game()
PAIR = GAME.strength("2s 2h 3d")
WEAK = 1 - 5660 / 22100  # the share of hands below a pair


def dealt(game, rng, deals, players):
    """Positions in the deck, as [deal, seat, card]."""
    decks = np.tile(np.arange(len(game.deck), dtype=np.int16), (deals, 1))
    return rng.permuted(decks, axis=1)[:, : players * game.hand_size].reshape(deals, players, -1)


@cache
def names(game):
    return np.array([Hand([card]).ascii for card in game.deck], object)


def written(game, cards):
    return (names(game)[cards] + " ").sum(axis=2)


def strengths(cards):
    """Of Zha Jin Hua hands, whose positions in the deck are their cards' numbers."""
    return GAME.table.strengths[GAME.table.places(cards.reshape(-1, 3))].reshape(cards.shape[:-1])


def full_table(game, players, rng, deals):
    return written(game, dealt(game, rng, deals, players)).tolist()


def changing_table(rng, deals):
    return [hands[: rng.integers(2, 7)] for hands in full_table(GAME, 6, rng, deals)]


def unshown(own, rng, deals):
    """Only a pair or better is shown, but at the first `own` seats."""
    cards = dealt(GAME, rng, deals, 6)
    shown = (strengths(cards) >= PAIR) | (np.arange(6) < own)
    return np.where(shown, written(GAME, cards), "").tolist()


def folding(share, weak, rng, deals):
    """A share of hands fold: those below a pair if `weak`, or else any with a spade."""
    cards = dealt(GAME, rng, deals, 6)
    has_spade = np.char.count(written(GAME, cards).astype(str), "s") > 0
    tempted = strengths(cards) < PAIR if weak else has_spade
    return np.where(
        tempted & (rng.random(tempted.shape) < share), "fold", written(GAME, cards)
    ).tolist()


def shoes(rules, rng, rounds):
    """Rounds with their cards, dealt down one shoe after another to a cut card 14 from the end."""
    log = [["Shoe", "Player", "Banker"]]
    while len(log) <= rounds:
        shoe, number = rng.permutation(np.arange(52 * rules.decks) % 13 + 2).tolist(), len(log)
        while len(shoe) > 14:
            log.append([str(number), *(" ".join(map(str, side)) for side in draw(rules, shoe))])
    return log[: rounds + 1]


def draw(rules, shoe):
    def value(*ranks):
        return sum(1 if rank == 14 else rank % 10 if rank < 10 else 0 for rank in ranks) % 10

    player, banker = [shoe.pop(), shoe.pop()], [shoe.pop(), shoe.pop()]
    moves = rules.drawing[value(*player), value(*banker)]
    if moves[-1]:
        player.append(shoe.pop())
    if moves[value(player[2]) if len(player) == 3 else -2]:
        banker.append(shoe.pop())
    return player, banker


def results(rng, rounds):
    log = baccarat.deal("standard", rounds // 70 + 1, seed=int(rng.integers(2**62)))[:rounds]
    return ["".join(winner[0] for winner in shoe) for _, shoe in log.winner.groupby("shoe")]


def alarms(logs):
    """The share of honest logs that fail, which must be at most alpha."""
    wild, stud = zhajinhua.game(jokers=2, decks=2, two_three_five=True), suoha.game()
    eight, one = baccarat.rules(), baccarat.rules(decks=1)
    kinds = {
        "Zha Jin Hua, 6 seats": (GAME, partial(full_table, GAME, 6)),
        "Zha Jin Hua, 17 seats": (GAME, partial(full_table, GAME, 17)),
        "Two decks, jokers, 2-3-5": (wild, partial(full_table, wild, 4)),
        "Suoha, 5 seats": (stud, partial(full_table, stud, 5)),
        "2 to 6 seats": (GAME, changing_table),
        "1% of weak hands fold": (GAME, partial(folding, 0.01, True)),
        "10% of weak hands fold": (GAME, partial(folding, 0.1, True)),
        "40% of weak hands fold": (GAME, partial(folding, 0.4, True)),
        "2% of spade hands fold": (GAME, partial(folding, 0.02, False)),
        "Pairs or better shown": (GAME, partial(unshown, 0)),
        "Those and my own shown": (GAME, partial(unshown, 1)),
        "Baccarat results": (eight, results),
        "Baccarat cards, 8 decks": (eight, partial(shoes, eight)),
        "Baccarat cards, 1 deck": (one, partial(shoes, one)),
    }
    print(f"{'False alarms':26}{'deals':>7}{'logs':>7}", *(f"{alpha:>7}" for alpha in ALPHAS))
    found = defaultdict(list)
    for seed, (name, (game, make)) in enumerate(kinds.items()):
        for deals, count in ((30, logs), (300, logs), (3000, logs // 5)):
            rng = np.random.default_rng([seed, deals])
            shown = "folds" if "fold" in name or "show" in name else "all"
            verdicts = (fairness.check(game, make(rng, deals), shown=shown) for _ in range(count))
            least = np.array([min(verdict.p_values.values()) for verdict in verdicts])
            rates = (f"{(least <= alpha).mean():7.1%}" for alpha in ALPHAS)
            print(f"{name:26}{deals:7,}{count:7,}", *rates, flush=True)
            found["With all shown" if shown == "all" else "With hidden hands", deals].extend(least)
    for (name, deals), least in sorted(found.items()):
        rates = (f"{(np.array(least) <= alpha).mean():7.2%}" for alpha in ALPHAS)
        print(f"{name:26}{deals:7,}{len(least):7,}", *rates)


def favour(cards, chosen, rng):
    """Swap the best hand into the first seat."""
    for deal in np.flatnonzero(chosen[:, 0]):
        best = strengths(cards[deal]).argmax()
        cards[deal, [0, best]] = cards[deal, [best, 0]]


def improve(cards, chosen, rng):
    """Deal a weak hand again, from the cards left over, until it is a pair or better."""
    for deal, seat in np.argwhere(chosen):
        spare = np.setdiff1d(np.arange(52), np.delete(cards[deal], seat, axis=0))
        while strengths(cards[deal, seat]) < PAIR:
            cards[deal, seat] = rng.choice(spare, 3, replace=False)


def plant(cards, chosen, rng):
    """Give two seats a pair or better."""
    two_seats = rng.permuted(np.tile(np.arange(6) < 2, (len(cards), 1)), axis=1)
    improve(cards, chosen & two_seats, rng)


def crooked_results(rng, rounds, share):
    """Hand Banker a share of the rounds that Player won."""
    log = np.array(list("".join(results(rng, rounds))))
    return ["".join(np.where((log == "p") & (rng.random(rounds) < share), "b", log))]


def crooked(cheat, seats, rng, deals, share, folds=0.0, players=6):
    """A log with a `share` of crooked deals, in which a share of all hands are weak and fold."""
    cards = dealt(GAME, rng, deals, players)
    cheat(cards, rng.random((deals, seats)) < share, rng)
    folded = (strengths(cards) < PAIR) & (rng.random((deals, players)) < folds / WEAK)
    return np.where(folded, "fold", written(GAME, cards)).tolist()


def power(logs):
    """How often a bias of just the stated size fails its test, which must be at least 90%."""
    print(f"{'Power':26}{'folds':>7}{'deals':>7}{'logs':>7}{'usual':>8}{'stated':>8}{'caught':>8}")
    cheats = {
        "seat wins": (GAME, partial(crooked, favour, 1)),
        "seat strength": (GAME, partial(crooked, improve, 1)),
        "categories": (GAME, partial(crooked, improve, 6)),
        "strong hands meeting": (GAME, partial(crooked, plant, 1)),
        "results": (baccarat.rules(), crooked_results),
    }
    for seed, (test, (game, make)) in enumerate(cheats.items()):
        rng, check = np.random.default_rng(seed), partial(fairness.check, game, shown="folds")
        always = check(make(rng, 20_000, 1)).tests[test][0]
        for deals, folds in [(50, 0), (300, 0), (300, 0.1)][: 3 if game is GAME else 2]:
            log = partial(make, rng, deals, **({"folds": folds} if folds else {}))
            stated = [check(log(0)).power.loc[test, ["expected", "caught"]] for _ in range(11)]
            usual, rate = np.median(np.array(stated, float), axis=0)
            share = (rate - usual) / (always.seen / always.trials - usual)
            caught = np.mean([test in check(log(share)).failed for _ in range(logs)])
            figures = f"{folds:7.0%}{deals:7,}{logs:7,}{usual:8.1%}{rate:8.1%}{caught:8.1%}"
            print(f"{test:26}{figures}", flush=True)


def passes(logs):
    """How long a log must be to pass, and the fate of that many deals with one in three rigged."""
    print(
        f"{'Passes':12}{'folds':>7}{'needed':>8}{'logs':>7}{'failed':>8}{'passed':>8}{'of 100':>8}"
    )
    for players, folds in product((4, 6), (0, 0.1, 0.4)):
        rng = np.random.default_rng([players, int(100 * folds)])
        make = partial(crooked, favour, 1, rng, folds=folds, players=players)
        needed = int(np.median([fairness.check(GAME, make(60, 0)).needed for _ in range(21)]))
        long, short = (
            [fairness.check(GAME, make(deals, 1 / 3)).outcome for _ in range(logs)]
            for deals in (needed, 100)
        )
        shares = long.count("failed"), long.count("passed"), short.count("passed")
        figures = "".join(f"{share / logs:8.1%}" for share in shares)
        print(f"{f'{players} seats':12}{folds:7.0%}{needed:8,}{logs:7,}{figures}", flush=True)


def speed(_, deals=10**6):
    """Seconds of processor time to read a file, test it and word the verdict."""
    rng, rules = np.random.default_rng(1), baccarat.rules()

    def table(game=GAME, players=6):
        return (hands for _ in range(100) for hands in full_table(game, players, rng, deals // 100))

    def by_hand():
        yield "round,seat,hand"
        for number, hands in enumerate(table()):
            yield from (f"{number},{seat},{held}" for seat, held in enumerate(hands))

    files = {
        "A column to a seat": (GAME, map(",".join, table())),
        "A column to a card": (GAME, (",".join("".join(hands).split()) for hands in table())),
        "A line of cards": (GAME, map("".join, table())),
        "A line with no spaces": (GAME, ("".join(hands).replace(" ", "") for hands in table())),
        "A hand to a row": (GAME, by_hand()),
        "Suoha, 5 seats": (suoha.game(), map(",".join, table(suoha.game(), 5))),
        "Baccarat cards": (rules, map(",".join, shoes(rules, rng, deals))),
        "Baccarat results": (rules, results(rng, deals)),
    }
    print(f"{f'{deals:,} deals':26}{'MB':>7}{'seconds':>9}  passed")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log.csv")
        for name, (game, lines) in files.items():
            with path.open("w", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for line in lines)
            start = time.process_time()
            verdict = fairness.check(game, path)
            repr(verdict)
            figures = f"{path.stat().st_size / 1e6:7.0f}{time.process_time() - start:9.1f}"
            print(f"{name:26}{figures}  {verdict.passed}", flush=True)


if __name__ == "__main__":
    parts = {"alarms": alarms, "power": power, "passes": passes, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="|".join(parts))
    parser.add_argument("--logs", type=int, default=500, help="of each kind (default: 500)")
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options.logs)
