"""Logs in the shapes that apps export. Each gives the true verdict, or asks."""

import json
import random

import pandas as pd
import pytest

from cardlab import baccarat, fairness, zhajinhua

GAME = zhajinhua.game()
NAMES = ["Ann", "Bo", "Cy", "Di"]
DEALS = 80


def deals(favoured=None):
    """Hands as text. The seat `favoured(number)` has the best of each deal."""
    found = [[held.ascii for held in GAME.deal(4, seed)] for seed in range(DEALS)]
    for number, hands in enumerate(found if favoured else ()):
        best, seat = GAME.winners(*hands)[0], favoured(number)
        hands[seat], hands[best] = hands[best], hands[seat]
    return found


def order(number):
    return random.Random(number).sample(range(4), 4)


def stamp(number):
    return str(pd.Timestamp("2026-01-01 23:00") + pd.Timedelta(minutes=number))


def as_csv(rows):
    return "\n".join(",".join(map(str, row)) for row in rows)


def players(hands):
    return [{"name": name, "cards": held} for name, held in zip(NAMES, hands, strict=True)]


def by_hand(header, row):
    def write(log):
        seats = (
            row(n, NAMES[at], held) for n, deal in enumerate(log) for at, held in enumerate(deal)
        )
        return as_csv([header, *seats])

    return write


def wide(header, row):
    return lambda log: as_csv([header, *(row(n, hands) for n, hands in enumerate(log))])


def as_objects(held):
    return [{"rank": card[0], "suit": card[1]} for card in held.split()]


SHAPES = {
    "a time for each deal": by_hand(["time", "player", "cards"], lambda n, *it: [stamp(n), *it]),
    "players in turn": by_hand(["player", "cards"], lambda _, *it: it),
    "names in turn, no header": by_hand([], lambda _, name, held: [f"{name}: {held}"]),
    "a name beside each hand": wide(
        [f"p{seat}_{part}" for seat in "1234" for part in ("name", "cards")],
        lambda n, hands: [it for at in order(n) for it in (NAMES[at], hands[at])],
    ),
    "a winner counted from 0": wide(
        [*NAMES, "winner"], lambda n, hands: [*hands, GAME.winners(*hands)[0] if n else 0]
    ),
    "a host": wide(["房主", *NAMES], lambda n, hands: [NAMES[n % 4], *hands]),
    "the last row twice": lambda log: as_csv(
        [["time", *NAMES], *([stamp(n), *log[n]] for n in [*range(DEALS), DEALS - 1])]
    ),
    "records with no number": lambda log: json.dumps([{"players": players(it)} for it in log]),
    "lists of records": lambda log: json.dumps(list(map(players, log))),
    "records in an envelope": lambda log: json.dumps(
        {"code": 0, "data": {"list": [{"id": n, "seats": players(d)} for n, d in enumerate(log)]}}
    ),
    "records by number": lambda log: json.dumps(
        {f"r{n}": dict(zip(NAMES, hands, strict=True)) for n, hands in enumerate(log)}
    ),
    "cards as objects": lambda log: json.dumps([list(map(as_objects, hands)) for hands in log]),
}


@pytest.fixture
def check(tmp_path):
    def check(text, game=GAME, **options):
        (tmp_path / "log.txt").write_text(text, "utf-8")
        return fairness.check(game, tmp_path / "log.txt", **options)

    return check


@pytest.mark.parametrize("shape", SHAPES)
def test_an_export_gives_the_true_verdict(shape, check):
    honest = deals()
    honest[0].sort(key=GAME.strength, reverse=True)
    verdict = check(SHAPES[shape](honest))
    assert verdict.headline == f"Passed: 7 tests found nothing off in {DEALS} deals."
    counts = check(SHAPES[shape](deals(lambda _: 1))).counts.set_index("what")
    assert counts.seen.filter(regex="^(Bo|Seat 2) holds the best").item() >= DEALS - 1


def test_winners_and_losers_beside_two_seats_are_not_their_players(check):
    def row(_, hands):
        won = GAME.winners(*hands[:2])[0]
        return [*hands[:2], NAMES[won], NAMES[1 - won]]

    assert check(wide([*NAMES[:2], "winner", "loser"], row)(deals())).passed


def test_hands_that_nothing_groups_are_asked_about(check):
    blocks = (
        "\n".join([f"Round {n}", *map("{}: {}".format, NAMES, hands)])
        for n, hands in enumerate(deals())
    )
    with pytest.raises(ValueError, match="no column says which hands were dealt together"):
        check("\n".join(blocks))


BANKS = {
    "named": wide(["庄家", *NAMES], lambda n, hands: [NAMES[order(n)[0]], *hands]),
    "marked": by_hand(
        ["局号", "玩家", "手牌", "身份"],
        lambda n, who, held: [n, who, held, "闲庄"[who == NAMES[order(n)[0]]]],
    ),
}


@pytest.mark.parametrize("shape", BANKS)
def test_a_lucky_banker_never_passes_but_may_have_bid_for_the_bank(shape, check):
    assert check(BANKS[shape](deals())).passed
    rigged = BANKS[shape](deals(lambda n: order(n)[0]))
    assert (check(rigged).outcome, check(rigged, shown="folds").failed) == (
        "cannot tell",
        ["banker"],
    )
    assert "whoever bids" in repr(check(rigged))
    assert check(BANKS[shape](deals(lambda _: 1))).outcome == "failed"


def against_the_first(n, name, held):
    return [
        n,
        name,
        held,
        "赢" if GAME.strength(held) > GAME.strength(GAME.deal(4, n)[0]) else "输",
    ]


@pytest.mark.parametrize(
    "write",
    [
        by_hand(["局号", "玩家", "手牌", "输赢"], against_the_first),
        wide([*NAMES, "won"], lambda _, hands: [*hands, int(GAME.winners(*hands) == [0])]),
        wide([*NAMES, "win"], lambda n, hands: [*hands, order(n)[0] + 1]),
    ],
    ids=["against the banker", "whether I won", "amounts"],
)
def test_a_doubtful_winner_is_asked_about(write, check):
    with pytest.raises(ValueError, match=r"impossible if column .* columns={'winner': None}"):
        check(write(deals()))
    assert check(write(deals()), columns={"winner": None}).passed


def test_skipping_the_rows_with_weak_hands_fails_nobody(check):
    def shown(mark):
        log = [[h if GAME.rank(h)[0] > 6 else mark for h in hands[:2]] for hands in deals()]
        return as_csv([NAMES[:2], *log])

    assert not check(shown("已弃牌")).failed
    verdict = check(shown("quit"), skip_bad=True, alpha=0.2)
    assert (verdict.outcome, "could not be read, and" in repr(verdict)) == ("cannot tell", True)


def test_what_is_beside_the_cards_is_named(check):
    with pytest.raises(ValueError, match=r"row 2: cannot read 'pair'"):
        check(wide(NAMES, lambda _, hands: [f"{held} (pair)" for held in hands])(deals()))


def test_a_deal_to_a_column_is_refused():
    with pytest.raises(ValueError, match="is a row a deal"):
        fairness.check(GAME, list(zip(*deals()[:40], strict=True)))


def test_tidy_frames_that_are_joined_must_be_renumbered():
    one, other = fairness.read(GAME, deals()[:40]), fairness.read(GAME, deals()[40:])
    with pytest.raises(ValueError, match="renumber 'deal'"):
        fairness.check(GAME, pd.concat([one, other]))
    assert fairness.check(GAME, pd.concat([one, other.assign(deal=other.deal + 40)])).passed
    shoe = fairness.read("baccarat", [["shoe", "Player", "Banker"], [1, "9 K", "8 Q"]])
    with pytest.raises(ValueError, match="renumber 'shoe'"):
        fairness.check("baccarat", pd.concat([shoe, shoe]))


def test_a_pass_counts_only_the_tests_that_could_tell():
    verdict = fairness.check(
        GAME, [[hands[0], hands[1] if n % 2 else ""] for n, hands in enumerate(deals())]
    )
    blind = set(verdict.left_out) & set(verdict.tests)
    assert blind
    assert verdict.headline.startswith(f"Passed: {len(verdict.tests) - len(blind)} tests")


# Baccarat

RESULTS = list(baccarat.deal("standard", shoes=3).winner)


def rounds(header, row):
    return as_csv([header, *(row(n, result) for n, result in enumerate(RESULTS))])


@pytest.mark.parametrize(
    "log",
    [
        rounds(["time", "result"], lambda n, result: [stamp(n), result[0].upper()]),
        rounds([], lambda n, result: [stamp(n)[-8:], result[0].upper()]),
        rounds(["n", "winner"], lambda n, result: [n, result.replace("banker", "dealer")]),
        as_csv(
            [["time", "round_id", "user", "result"]]
            + [
                [f"{stamp(n)[:-1]}{bet}", n, NAMES[bet], it]
                for n, it in enumerate(RESULTS)
                for bet in range(3)
            ]
        ),
    ],
    ids=["times", "times and no header", "dealer", "a row to a bet"],
)
def test_a_baccarat_export_gives_its_rounds(log, check):
    verdict = check(log, "baccarat")
    assert (verdict.outcome, verdict.reading.size) == ("passed", len(RESULTS))


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (
            rounds(["banker", "player"], lambda _, it: [int(it == "banker"), int(it == "player")]),
            "count wins",
        ),
        (
            rounds(["玩法", "输赢"], lambda _, it: ["庄", "输赢"[it == "banker"]]),
            "no baccarat results",
        ),
        (
            rounds(["player", "banker", "result"], lambda n, it: [n % 2 * 5, n % 3 * 4, it]),
            "impossible if column 'player', 'banker' gives the player total",
        ),
        (
            rounds(["side", "cards"], lambda n, _: [["player", "banker"][n % 2], "9 K"]),
            "both sides' cards in one row",
        ),
        ("B,P,B,P,B,P,B,P,B\nB,,B,,B,,,P,B\n,,B,,,,,P,", "big road"),
    ],
    ids=["flags", "my bets", "stakes", "a side to a row", "a big road"],
)
def test_what_is_not_a_list_of_rounds_is_refused(log, cause, check):
    with pytest.raises(ValueError, match=cause):
        check(log, "baccarat")
