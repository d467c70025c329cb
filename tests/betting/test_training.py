"""Trained players: against the exact solver at two seats, in play at six, and on a server."""

import hashlib
import pickle
from random import Random

import pytest

import cardlab
from cardlab import betting, estimate, zhajinhua
from cardlab.betting import Rules, exploitability, habit, simulate, train
from tests.betting import server
from tests.betting.tables import APP, GAME, PLAYERS, SIX, high_card

SMALL, SHORT = high_card(cardlab.deck(lowest=9)), Rules(rounds=2, cap=2)


@pytest.fixture(scope="module")
def bot():
    return train(GAME, SIX, deals=200_000)


@pytest.fixture(scope="module")
def solved():
    return betting.solve(SMALL, SHORT)


def test_self_play_at_two_seats_leaves_a_best_response_little(solved):
    weak, strong = (train(SMALL, SHORT, deals=deals) for deals in (200, 300_000))
    left = [-solved.price(each).against_best_reply.mean() for each in (weak, strong)]
    assert left[1] < 0.05 < left[0]


def test_a_trained_reply_and_exploitability_come_near_the_exact_best_response(solved):
    victim = habit(stay="Ks", raise_with="As")
    exact = -solved.price(victim).against_best_reply.mean()
    reply = train(SMALL, SHORT, against=victim, deals=100_000)
    won = estimate(simulate(SMALL, SHORT, {"reply": reply, "victim": victim}, 10**6)["reply"])
    found = exploitability(SMALL, SHORT, victim, deals=300_000)
    for each in (won, found):
        assert 0.9 * exact < each.high
        assert each.low < exact + 0.005
    assert repr(found).startswith(f"at least {found.value:.4f} (95% interval")


def test_exploitability_leaves_out_the_rake_that_everyone_pays():
    rules = Rules(rounds=1, cap=1, blind=False, seen_pays=1, rake="20%")
    found = exploitability(high_card("As Ah"), rules, habit(), deals=3000)
    assert found.covers(0)  # every hand ties, so the rake is all that anyone loses


@pytest.mark.slow
def test_simple_habits_lose_to_five_trained_players(bot):
    for player in [*PLAYERS.values(), habit(), habit(raise_with="5 high")]:
        assert estimate(simulate(GAME, SIX, [player] + [bot] * 5, 200_000)["player 1"]).high < 0


def test_a_seed_gives_one_player_on_any_machine():
    first, again, other = (train(GAME, APP, deals=3000, seed=seed) for seed in (1, 1, 2))
    assert first.to_frame().equals(again.to_frame())
    assert not first.to_frame().equals(other.to_frame())
    digest = hashlib.sha256(first.known.tobytes() + first.weights.tobytes()).hexdigest()
    assert digest[:12] == "eee21bce800d"


def test_a_bot_is_a_habit_that_can_be_pickled_and_does_not_peek(bot):
    again = pickle.loads(pickle.dumps(bot))
    assert repr(again) == "A player trained for 6 seats by self-play (200,000 deals, seed 1)"
    assert simulate(GAME, SIX, again, 1000).equals(simulate(GAME, SIX, bot, 1000))
    assert bot.chances("As Ah Ad", "look fold") == bot.chances(history="看，弃")
    assert bot.chances("As Ah Ad", "look")["fold"] < 0.01
    assert bot.chances("7s 4h 2d", "look raise look")["fold"] > 0.9
    with pytest.raises(ValueError, match="player 1 was trained in a game with other cards"):
        simulate(zhajinhua.game(jokers=2), SIX, bot)


def test_at_a_spot_never_met_it_looks_and_stays_with_the_best_quarter():
    novice, history = train(GAME, SIX, deals=1), "raise raise call call"
    assert novice.chances(history=history)["look"] == 1
    assert novice.chances("2s 2h 3d", f"{history} look")["call"] == 1
    assert novice.chances("As Qh 9d", f"{history} look")["fold"] == 1


def test_made_to_look_at_once_it_never_bets_blind(bot):
    def blind_bets(player):
        traces = [betting.play(GAME, SIX, player, seed) for seed in range(30)]
        return sum((trace.holding == "blind").sum() for trace in traces)

    assert blind_bets(bot.looking_at_once()) == 0 < blind_bets(bot)


@pytest.mark.parametrize("rules", [SIX, APP, Rules(seats=3, look_from=2, compare_from=1)], ids=str)
def test_a_server_that_follows_the_manual_plays_as_the_bot_does(rules, tmp_path):
    trained, random, met = train(GAME, rules, deals=5000), Random(1), []
    cardlab.save_csv(trained, tmp_path / "bot.csv")
    served = server.Bot(tmp_path / "bot.csv")
    strengths = GAME.every_hand().set_index("hand").strength
    for deal in range(150):
        hands, spot, hand = GAME.deal(rules.seats, deal), rules.start, server.Hand(rules.seats)
        while not spot.over:
            seat = spot.seat
            if "won" in spot.actions:
                action = "won" if GAME.compare(hands[seat], hands[spot.rival]) > 0 else "lost"
                winner, loser = (seat, spot.rival)[:: 1 if action == "won" else -1]
                hand.done[winner]["won"] += 1
                hand.still_in.remove(loser)
            else:
                summary = hand.summary(seat, spot.blind, spot.actions, spot.round, rules.rounds)
                chances = served.chances(summary, strengths[hands[seat].ascii])
                own = trained.chances(hands[seat], spot)
                assert chances == {action: own[action] for action in own if own[action]}
                met.append(tuple(summary.values()) in served.rows)
                weights = [own[action] + 0.2 for action in spot.actions]
                (action,) = random.choices(spot.actions, weights)
                if action == "fold":
                    hand.still_in.remove(seat)
                elif action.split()[0] in ("call", "raise", "compare"):
                    hand.paid(seat, action == "raise", spot.blind)
            spot = spot.after(action)
    assert 0.3 < sum(met) / len(met) < 1


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: train(GAME, SIX, against=lambda spot: "call"), "needs players from betting.habit"),
        (lambda: train(GAME, SIX, against=[habit()] * 6), "against needs one player, or 5, not 6"),
        (lambda: exploitability(GAME, SIX, lambda spot: "call"), "needs players from betting"),
        (lambda: train(GAME, {"seats": 6}), "rules must be betting.Rules"),
    ],
)
def test_what_cannot_be_trained_is_refused(ask, cause):
    with pytest.raises(ValueError, match=cause):
        ask()


def test_training_shows_progress_and_stops_on_ctrl_c(monkeypatch):
    done = []

    def update(bar, count):
        done.append(count)
        if len(done) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr("tqdm.tqdm.update", update)
    with pytest.raises(KeyboardInterrupt):
        train(GAME, SIX, deals=10**10)
    assert 0 < sum(done) < 10_000
