"""The solver, against a referee, a linear program and best responses that share no code with it."""

import dataclasses
import math
import pickle
import random
from collections import defaultdict
from contextlib import suppress
from functools import cache, reduce
from itertools import combinations

import numpy as np
import pytest
from scipy import optimize, sparse

from cardlab import Hand, Knockout, Showdown, betting, deck, suoha, zhajinhua
from cardlab.betting import Rules, cfr, kinds, sequence_form, subgames
from cardlab.showdown import ranking


def high_card(cards):
    return Showdown(cards, 1, lambda hand: (0, hand[0].rank), ["card"])


def few_cards(cards, wild=None, **house):
    rules = {rule: options[0] for rule, options in zhajinhua.HOUSE_RULES.items()} | house
    chosen = zhajinhua.ranking(**rules)
    names = zhajinhua.categories(False)
    return Showdown(cards, 3, chosen.rank, names, knockout=chosen.knockout, wild=wild)


def two_cards(cards, **options):
    def rank(hand):
        return (hand[0].rank == hand[1].rank, hand[0].rank, hand[1].rank)

    return Showdown(cards, 2, rank, ["high card", "pair"], **options)


SHORT = Rules(rounds=2, cap=2)
SEEN_SECOND = Rules(rounds=2, cap=1, seen_pays=1, blind=(True, False))
ODD_BEATS_EVEN = Knockout(by=lambda rank: rank[2] == 11, of=lambda rank: rank[2] in (12, 14))
CASES = {
    "one card, the default betting": (high_card("Js Qs Qh Ks As"), Rules()),
    "uneven copies": (high_card("Qs Qs Qh Ks Kh Kh As"), Rules(rounds=2, cap=3, seen_pays=1.5)),
    "two cards": (two_cards("Qs Qh Ks Kh As Ah"), Rules(rounds=2, compare_from=1, compare_pays=2)),
    "a knockout all through": (two_cards("Js Jh Qs Qh Ks As Ah", knockout=ODD_BEATS_EVEN), SHORT),
    "2-3-5": (few_cards("2s 3h 5d 5s As Ah Ad Ac", two_three_five=True), SEEN_SECOND),
    "suits": (few_cards("9s 9h Js Jh Ks Kh As Ah", suits_break_ties=True), SEEN_SECOND),
    "jokers": (few_cards("9s 9h Js Jh Ks Kh joker joker", wild="joker"), SEEN_SECOND),
    "wild twos": (few_cards("2s 2h 9s 9h Js Jh Ks Kh", wild="2"), SEEN_SECOND),
    "two decks": (few_cards("9s 9s Js Js Ks Ks Kh Kh"), Rules(rounds=2, blind=(False, True))),
    "an app's rules": (
        high_card("Js Qs Qh Ks As"),
        Rules(look_from=2, blind_limit=2, seen_asks_blind=False, pot_limit=14, side_show=True),
    ),
    "the whole deck dealt": (two_cards("Ks Kh As Ah"), Rules(rounds=1, blind=(False, False))),
}


class Referee:
    """The game from the words of its rules, on every deal of cards that are told apart."""

    def __init__(self, game, rules):
        self.rules = rules
        chosen = list(combinations(range(len(game.deck)), game.hand_size))
        self.hands = [Hand(game.deck[i] for i in cards) for cards in chosen]
        self.dealt = np.array([[not set(a) & set(b) for b in chosen] for a in chosen], float)
        self.outcome = np.zeros_like(self.dealt)
        for a, b in np.argwhere(self.dealt):
            self.outcome[a, b] = game.compare(self.hands[a], self.hands[b])
        self.dealt /= self.dealt.sum()
        self.decisions, self.gains = {}, {}
        self.play((), 0, 1, [1, 1], list(rules.blind))

    def play(self, history, turn, stake, paid, blind):
        rules, seat = self.rules, turn % 2
        if history[-1:] == ("fold",):
            won = np.full_like(self.dealt, 1 - seat)
        elif history[-1:] == ("compare",):
            won = self.outcome > 0 if seat == 1 else self.outcome >= 0
        elif turn == 2 * rules.rounds or sum(paid) >= (rules.pot_limit or math.inf):
            won = (self.outcome + 1) / 2
        else:
            if rules.blind_limit is not None and turn >= 2 * rules.blind_limit:
                blind = [each and i != seat for i, each in enumerate(blind)]
            may_look = blind[seat] and turn >= 2 * (rules.look_from - 1)
            may_ask = rules.seen_asks_blind or blind[seat] or not blind[1 - seat]
            times = 1 if blind[seat] else rules.seen_pays
            moves = {"fold": (stake, 0), "call": (stake, stake * times)}
            if stake < rules.cap:
                moves["raise"] = (min(rules.cap, 2 * stake), min(rules.cap, 2 * stake) * times)
            if may_ask and turn >= 2 * (rules.compare_from - 1):
                moves["compare"] = (stake, stake * times * rules.compare_pays)
            self.decisions[history] = (seat, blind[seat], ["look"] * may_look + list(moves))
            if may_look:
                seen = [each and i != seat for i, each in enumerate(blind)]
                self.play((*history, "look"), turn, stake, paid, seen)
            for move, (new, price) in moves.items():
                now = [chips + price * (i == seat) for i, chips in enumerate(paid)]
                self.play((*history, move), turn + 1, new, now, blind)
            return
        self.gains[history] = won * float(sum(paid)) - paid[0]

    def chances(self, choose):
        """For each history, [hand, action], from choose(hand, history) -> {action: chance}."""
        return {
            history: np.array([[choose(h, history).get(a, 0) for a in actions] for h in self.hands])
            for history, (_, _, actions) in self.decisions.items()
        }

    def worth(self, seat, mine, theirs, history=(), reach=None):
        """Each hand's gain times its chance, by `mine` or, with None, by the best response."""
        reach = np.ones(len(self.hands)) if reach is None else reach
        if history in self.gains:
            gains = self.gains[history] * self.dealt
            return (gains if seat == 0 else -gains.T) @ reach
        actor, blind, actions = self.decisions[history]
        steps = [(*history, action) for action in actions]
        if actor != seat:
            onward = zip(steps, theirs[history].T * reach, strict=True)
            return sum(self.worth(seat, mine, theirs, *each) for each in onward)
        worth = np.array([self.worth(seat, mine, theirs, step, reach) for step in steps])
        if mine is not None:
            return (worth * mine[history].T).sum(axis=0)
        return worth[worth.sum(axis=1).argmax()] if blind else worth.max(axis=0)

    def reach(self, seat, chances, history):
        reach = np.ones(len(self.hands))
        for done, action in enumerate(history):
            actor, _, actions = self.decisions[history[:done]]
            if actor == seat:
                reach = reach * chances[history[:done]][:, actions.index(action)]
        return reach

    def value(self):
        """By the sequence-form linear program of Koller, Megiddo and von Stengel."""
        numbers = [defaultdict(lambda seat=seat: len(numbers[seat])) for seat in (0, 1)]

        def last(seat, hand, history):
            while history and self.decisions[history[:-1]][0] != seat:
                history = history[:-1]
            blind = not history or self.decisions[history[:-1]][1]
            return numbers[seat][history, None if blind else hand]

        hands = range(len(self.hands))
        sums = [[{last(seat, 0, ()): 1}] for seat in (0, 1)]
        for history, (seat, blind, actions) in self.decisions.items():
            for hand in hands[:1] if blind else hands:
                options = {last(seat, hand, (*history, action)): 1 for action in actions}
                sums[seat].append(options | {last(seat, hand, history): -1})
        first, second = (
            sparse.coo_array(
                (
                    [one for row in each for one in row.values()],
                    ([i for i, row in enumerate(each) for _ in row], [j for r in each for j in r]),
                )
            )
            for each in sums
        )
        a, b = np.nonzero(self.dealt)
        cells = [
            (
                (gains * self.dealt)[a, b],
                np.array([last(0, hand, history) for hand in hands])[a],
                np.array([last(1, hand, history) for hand in hands])[b],
            )
            for history, gains in self.gains.items()
        ]
        entries, mine, theirs = np.hstack(cells)
        pays = sparse.coo_array((entries, (mine.astype(int), theirs.astype(int))))
        plays, duals = first.shape[1], second.shape[0]
        found = optimize.linprog(
            -np.eye(1, plays + duals, plays)[0],
            A_ub=sparse.hstack([-pays.T, second.T]),
            b_ub=np.zeros(second.shape[1]),
            A_eq=sparse.hstack([first, sparse.coo_array((first.shape[0], duals))]),
            b_eq=np.eye(1, first.shape[0])[0],
            bounds=[(0, None)] * plays + [(None, None)] * duals,
        )
        return -found.fun


@cache
def case(name):
    game, rules = CASES[name]
    solved, referee = betting.solve(game, rules), Referee(game, rules)
    return solved, referee, referee.chances(solved.chances)


@pytest.fixture(scope="module")
def solved():
    return betting.solve(zhajinhua.game())


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_a_linear_program_finds_the_value_between_the_bounds(name):
    solved, referee, _ = case(name)
    value = referee.value()
    for found in (solved, betting.bounds(*CASES[name])):
        assert found.low - 1e-7 <= value <= found.high + 1e-7
        assert found.low <= found.value <= found.high <= found.low + 0.004


@pytest.mark.parametrize("name", CASES)
def test_the_bounds_are_best_responses_to_the_strategy(name):
    solved, referee, advice = case(name)
    assert -referee.worth(1, None, advice).sum() == pytest.approx(solved.low, abs=1e-12)
    assert referee.worth(0, None, advice).sum() == pytest.approx(solved.high, abs=1e-12)
    assert referee.worth(0, advice, advice).sum() == pytest.approx(solved.value, abs=1e-12)
    assert [decision.spot.history for decision in solved.decisions()] == list(referee.decisions)


@pytest.mark.parametrize("name", list(CASES)[1:])
def test_worth_and_frequency_are_those_of_the_strategy(name, monkeypatch):
    monkeypatch.setattr("cardlab.betting.solution.RARE", 0)  # so that no range is assumed
    solved, referee, advice = case(name)
    strategy = {each.spot.history: each.chances.T for each in solved.decisions()}
    faintly = {history: chances + 1e-15 for history, chances in strategy.items()}
    steady = betting.Solution(*CASES[name], solved.kinds, strategy, trembling=faintly)
    for history, (seat, blind, actions) in referee.decisions.items():
        theirs = referee.reach(1 - seat, advice, history)
        met = referee.dealt @ theirs
        frequency = met @ referee.reach(seat, advice, history)
        assert solved.at(history).frequency == pytest.approx(frequency, abs=1e-12)
        assert np.isfinite(solved.at(history).worth).all()
        if met.min() > 1e-4:
            steps = [(*history, action) for action in actions]
            won = np.array([referee.worth(seat, advice, advice, step, theirs) for step in steps])
            for hand in (0, len(met) // 2, -1):
                worth = won.sum(axis=1) / met.sum() if blind else won[:, hand] / met[hand]
                given = steady.advise(referee.hands[hand], history)
                assert given.worth.to_dict() == pytest.approx(
                    dict(zip(actions, worth, strict=True)), abs=1e-4
                )
            beaten = (referee.dealt * (referee.outcome > 0)) @ theirs / met
            rows = solved.kinds.of[[solved.game.table.place(hand) for hand in referee.hands]]
            assert steady.at(history).ahead[rows] == pytest.approx(beaten, abs=1e-4)


def test_the_bounds_of_the_advice_are_best_responses_to_it():
    solved, referee, _ = case("uneven copies")
    advice = referee.chances(cache(lambda *asked: solved.advise(*asked).chance.to_dict()))
    low, high = -referee.worth(1, None, advice).sum(), referee.worth(0, None, advice).sum()
    assert tuple(solved.bounds_of_advice()) == pytest.approx((low, high), abs=1e-8)


class KuhnSpot(betting.Spot):
    @property
    def over(self):
        return self.history not in [(), ("pass",), ("wager",), ("pass", "wager")]

    @property
    def actions(self):
        return () if self.over else ("pass", "wager")

    def _price(self, action):
        return int(action == "wager")

    def gains(self, best):
        folded = self.history[-2:] == ("wager", "pass")
        return super().gains([self.seat] if folded else best)


class Kuhn(Rules):
    @property
    def start(self):
        return KuhnSpot(self, (False, False))


def test_kuhn_poker():
    solved = betting.solve(high_card("Js Qs Ks"), Kuhn(), within=1e-4)
    assert solved.low <= -1 / 18 <= solved.high <= solved.low + 1e-4

    def bets(card, history):
        spot = reduce(betting.Spot.after, history.split(), solved.rules.start)
        return solved.chances(card, spot)["wager"]

    assert bets("Js", "pass") == pytest.approx(1 / 3, abs=0.01)
    assert bets("Qs", "wager") == pytest.approx(1 / 3, abs=0.01)
    assert bets("Ks", "") == pytest.approx(3 * bets("Js", ""), abs=0.01)
    assert bets("Qs", "pass wager") == pytest.approx(bets("Js", "") + 1 / 3, abs=0.01)


@pytest.mark.parametrize(
    ("house", "count"),
    [
        ({}, 1755),
        ({"two_three_five": True}, 1755),
        ({"suits_break_ties": True, "two_three_five": True}, 22100),
        ({"jokers": 2, "two_three_five": True}, 1755 + 169 + 13),
        ({"wild": "2"}, 1755),
        ({"wild": "2♠"}, (22100 + 3 * 2938 + 2 * 299) // 6),  # by Burnside's lemma
        ({"decks": 2, "a23": "high"}, 1755 + 13 * 25),
    ],
)
def test_a_sweep_agrees_with_trying_every_hand(house, count):
    game = zhajinhua.game(**house)
    table, found = game.table, kinds.sorted_into_kinds(game.table)
    assert len(found) == count
    rng = np.random.default_rng(1)
    gains, worth = rng.normal(size=(3, count)), np.zeros(count)
    kinds.add_gains(found.sweep, gains, worth)
    for held in ["As Ah Ad", "2s 3h 5d", "Ks 9h 4d", "Kd 9d 4s", game.deck[-3:], game.deck[:3]]:
        mine = game.read(held)
        rest = list(game.deck)
        for card in mine:
            rest.remove(card)
        places = table.places(list(combinations([table.numbers[card] for card in rest], 3)))
        scores, score_of = np.unique(table.scores[places], return_inverse=True)
        outcomes = np.array([ranking.outcome(table.score(mine), s) for s in scores.tolist()])
        expected = gains[outcomes[score_of] + 1, found.of[places]].mean()
        assert worth[found.of[table.place(mine)]] == pytest.approx(expected, abs=1e-12)


def test_a_sweep_of_five_card_hands_agrees_with_the_odds():
    game = suoha.game(lowest=10)
    found = kinds.sorted_into_kinds(game.table)
    for held in ["As Ah Kd Kc Qs", "As Ks Qs Js Th", "Th Td Js Qs Ks"]:
        odds, kind = game.odds(held), found.of[game.table.place(game.read(held))]
        assert found.odds[:, kind] == pytest.approx([odds.lose, odds.tie, odds.win], abs=1e-10)


@pytest.mark.slow
def test_the_reference_bounds(solved):
    two_rounds = betting.solve(zhajinhua.game(), Rules(rounds=2))
    all_seen = betting.bounds(zhajinhua.game(), Rules(blind=(False, False)))
    reference = [(-0.0563, -0.0543), (-0.0003, 0.0006), (-0.3346, -0.3334)]
    for found, (low, high) in zip([solved, two_rounds, all_seen], reference, strict=True):
        assert max(found.low, low) <= min(found.high, high)
        assert found.high - found.low <= 0.004
    assert (solved.chances()["call"], solved.chances(history="call")["look"]) == (1, 1)
    assert solved.at("call look").by_strength().eval("share * fold").sum() == pytest.approx(
        0.34, abs=0.01
    )
    assert [d for d in two_rounds.decisions() if d.frequency and not d.spot.blind] == []


@pytest.mark.slow
def test_simulated_play_gains_the_value(solved):
    game, rng, gains = solved.game, random.Random(1), []
    for seed in range(20_000):
        hands, spot = game.deal(2, seed), solved.rules.start
        while not spot.over:
            chances = solved.chances(hands[spot.seat], spot)
            spot = spot.after(*rng.choices(list(chances), list(chances.values())))
        gains.append(spot.gain(0, game.compare(*hands)))
    error = np.std(gains) / math.sqrt(len(gains))
    assert abs(np.mean(gains) - solved.value) < 3 * error < 0.1


@pytest.mark.slow
def test_the_strategy_is_sound_where_best_play_never_goes(solved):
    shortfalls = []
    for decision in solved.decisions():
        spot, chances, worth = decision.spot, decision.chances, decision.worth
        assert chances.sum(axis=1) == pytest.approx(1)
        assert worth[:, spot.actions.index("fold")] == pytest.approx(-spot.paid[spot.seat])
        assert spot.blind or chances[-1, spot.actions.index("fold")] == 0  # three aces
        shortfall = worth.max(axis=1) - (chances * worth).sum(axis=1)
        shortfalls += [] if decision.assumed else [solved.kinds.mean(shortfall) / spot.pot]
    assert np.mean(shortfalls) < 0.01


@pytest.mark.slow
def test_at_every_spot_and_hand_all_advice_is_within_a_tenth_of_the_best_worth(solved):
    changed = 0
    for decision in solved.decisions():
        advice, worth = decision.advice, decision.worth
        for shown in (worth, worth.round(2)):
            shortfall = shown.max(axis=1, keepdims=True) - shown
            assert shortfall[advice > 0].max() <= 0.1 + 1e-9, decision
        assert np.allclose(advice.sum(axis=1), 1)
        changed += decision.reached @ abs(advice - decision.chances).sum(axis=1) / 2
    assert changed < 0.002  # actions a deal in which the advice departs from the solution


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hand", "history"),
    [("Ad Qc 7d", "call look raise look"), ("Qd 9c 4h", "raise look call raise call look call")],
)
def test_the_advice_for_a_hand_agrees_with_its_worth(solved, hand, history):
    advice = solved.advise(hand, history)
    assert advice.worth[advice.chance > 0].min() >= advice.worth.max() - 0.1


@pytest.mark.slow
def test_where_best_play_never_comes_the_range_is_assumed_and_named():
    game = zhajinhua.game()
    solved = betting.solve(game, Rules(compare_pays=2), within=0.01)
    known, guessed = solved.at("look raise look"), solved.at("look raise look raise")
    assert (known.assumed, np.isfinite(known.ahead).all()) == (None, True)
    assert np.isnan(guessed.ahead).all()
    theirs = game.range(at_least=guessed.assumed)
    assert theirs.share == pytest.approx(0.25, abs=0.002)
    for hand in ("As Ah Kd", "7s 7h 7d"):
        advice = solved.advise(hand, guessed.spot)
        assert advice.columns.name == f"against {guessed.assumed} or better"
        end, wins = guessed.spot.after("compare"), game.odds(hand, against=theirs).win
        assert advice.worth["compare"] == pytest.approx(wins * end.pot - end.paid[0], abs=1e-6)


def test_a_solution_can_be_pickled_and_nothing_that_it_hands_out_changes_it():
    def results(solved):
        decision = solved.at("call look")
        priced = solved.price(lambda spot: "call")
        tables = [solved.advise("Ks 9h 4d", "call look"), decision.by_strength(), priced]
        return [table.to_dict() for table in tables], decision.frequency, solved.bounds_after("")

    first = betting.solve(zhajinhua.game(), Rules(rounds=1, cap=2), within=0.05)
    expected = results(first)
    for solved in (first, pickle.loads(pickle.dumps(first))):
        decision, found = solved.at("call look"), solved.kinds
        names = ["chances", "worth", "near_best", "advice", "ahead", "reached", "hands"]
        arrays = [getattr(decision, name) for name in names]
        for array in [*arrays, found.of, found.places, found.shares, found.strengths, found.odds]:
            with suppress(ValueError):  # it is read-only
                array[:] = 0
        for frame in (solved.advise(), decision.by_strength(), decision.by_category()):
            frame.iloc[:, -1] = 0.0
        solved.chances().clear()
        assert results(solved) == expected
        assert decision.worth.any()
        assert decision.advice.any()


def test_worth_is_sound_when_i_hold_the_one_card_that_they_bet_with():
    rules = Rules(rounds=8, cap=1, compare_from=9, blind=(False, False))
    solved = betting.solve(high_card("Qs Ks As"), rules, within=1e-3)
    histories = [each.spot.history for each in solved.decisions()]
    aces_only = dict.fromkeys(histories, np.array([[1.0, 1, 0], [0, 0, 1]]))
    trembling = {history: chances + 1e-4 for history, chances in aces_only.items()}
    rigid = betting.Solution(solved.game, rules, solved.kinds, aces_only, trembling)
    assert rigid.advise("As", "call " * 15).worth.tolist() == pytest.approx([-15, 17], abs=1e-4)


@pytest.mark.slow
def test_every_opening_is_solved(solved):
    for history in ["look", "raise look", "raise raise call look"]:
        assert solved.bounds_after(history).gap <= 0.004 * solved.at(history).spot.pot
    assert solved.bounds_after("") == solved.bounds
    assert tuple(solved.bounds_after("raise fold")) == pytest.approx((1, 1))
    with pytest.raises(ValueError, match="a seen player has acted after 'look call'"):
        solved.bounds_after("look call")


@pytest.mark.slow
@pytest.mark.parametrize("history", ["", "call", "look raise", "call look call"])
def test_a_blind_players_advice_does_not_depend_on_their_cards(solved, history):
    advice = solved.advise(history=history)
    assert advice.equals(solved.advise("As Ah Ad", history))
    assert advice.equals(solved.advise("2s 3h 5d", history))


@pytest.mark.slow
def test_advice_in_either_language(solved):
    advice = solved.advise("Ks 9h 4d", history="call look call look")
    assert list(advice) == ["chance", "worth"]
    assert advice.index.tolist() == ["fold", "call", "raise", "compare"]
    assert advice.equals(solved.advise("方块4 红桃K 梅花9", "闷，看牌，跟注，看牌"))
    assert advice.chance.idxmax() == advice.worth.idxmax() == "fold"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hand", "history", "cause"),
    [
        (None, "call look", "seat 2 has seen its cards after 'call look'; give them"),
        ("As Ah", "look", "a hand has 3 cards, but 'A♠ A♥' has 2"),
        ("As As Kd", "", "A♠ appears twice"),
        ("As Ah Kd", "call fold", "no choice after 'call fold': the betting is over"),
        ("As Ah Kd", "call look look", "action 3"),
        (None, "闷 看", "^请给出 2 号位的 3 张牌"),
        ("黑桃A 红桃A", "look", "^请给出 1 号位的 3 张牌，现在是“黑桃A 红桃A”"),
        ("黑桃A 红桃A 梅花", "look", "每张都要有花色和点数"),
        ("As Ah Kd", "跟注 弃牌", "^这一局已经结束"),
    ],
)
def test_advice_is_refused(solved, hand, history, cause):
    with pytest.raises(ValueError, match=cause):
        solved.advise(hand, history)


def test_strategies_are_tested_in_a_game_with_other_ranks():
    cards = "9s 9h Js Jh Ks Kh As Ah"
    solved = betting.solve(few_cards(cards), SEEN_SECOND)
    other, _ = CASES["suits"]
    referee = Referee(other, SEEN_SECOND)
    advice = referee.chances(solved.chances)
    low, high = -referee.worth(1, None, advice).sum(), referee.worth(0, None, advice).sum()
    assert tuple(solved.bounds_in(other)) == pytest.approx((low, high), abs=1e-12)
    with pytest.raises(ValueError, match="the same deck"):
        solved.bounds_in(zhajinhua.game())


def test_a_habit_is_priced_even_if_it_cares_about_suits():
    solved, referee, advice = case("two cards")
    game = solved.game
    spades = game.range(lambda hand: 0.75 * (hand[0].suit == "♠"))
    later = {"compare": 0, "call": "As Qh", "跟": "pair"}

    def habit(spot):
        if spot.blind:
            return {"看": 0.5, "Call": True}
        return {"compare": ["Pair"], "fold": [], "call": spades} if spot.round == 1 else later

    def by_hand(hand, history):
        spot, high = betting.spot_after(solved.rules, history), max(hand)
        if spot.blind:
            return {"look": 0.5, "call": 0.5}
        if hand[0].rank == hand[1].rank:
            return {"compare" if spot.round == 1 else "call": 1}
        stays = 0.75 * (high.suit == "♠") if spot.round == 1 else high.rank == 14
        return {"call": stays, "fold": 1 - stays}

    own, priced = referee.chances(by_hand), solved.price(habit)
    for seat, value in enumerate([solved.value, -solved.value]):
        gain = referee.worth(seat, own, advice).sum()
        worst = -referee.worth(1 - seat, None, own).sum()
        assert priced.iloc[seat].to_dict() == pytest.approx(
            {
                "against_solution": gain,
                "against_best_reply": worst,
                "loss_to_solution": value - gain,
                "loss_to_best_reply": value - worst,
            }
        )


@pytest.mark.slow
def test_a_habit_is_asked_only_where_it_can_come(solved):
    asked = []
    priced = solved.price(lambda spot: asked.append(spot.history) or "fold")
    assert priced.against_best_reply.tolist() == pytest.approx([-1, -1])
    assert sorted(asked) == sorted([(), ("call",), ("raise",), ("look", "call"), ("look", "raise")])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("habit", "cause"),
    [
        ("call", "a habit must be a function of a spot"),
        (lambda spot: None, "at the start: its answer must be an action or a dict"),
        (lambda spot: "raise", "'raise' is not allowed, as the stake is at its cap"),
        (lambda spot: "look" if spot.blind else "蒙", "不能“蒙”，1 号位已经看过牌"),
        (lambda spot: "stay", "the actions are look"),
        (lambda spot: {"call": "pair"}, "a blind player cannot choose by their cards"),
        (lambda spot: {"call": 60}, "a chance must be a share from 0 to 1"),
        (lambda spot: spot.cards, "AttributeError"),
        (lambda spot: "look" if spot.blind else {"call": "full house"}, "not a category"),
        (lambda spot: "look" if spot.blind else {"call": None}, "hands must be a range"),
        (
            lambda spot: "look" if spot.blind else {"call": ["piar"]},
            "is not a category; did you mean 'pair'",
        ),
        (
            lambda spot: (
                "look" if spot.blind else {"call": high_card("Ks As").range(at_least="As")}
            ),
            "must have the same deck",
        ),
    ],
)
def test_a_faulty_habit_is_refused(solved, habit, cause):
    with pytest.raises(ValueError, match=cause):
        solved.price(habit)


def test_what_is_too_large_is_refused_before_any_solving(monkeypatch):
    monkeypatch.delattr(subgames, "_walk")
    for game, rules, cause in [
        (zhajinhua.game(), Rules(rounds=7), "the limit for a game with 1,755 kinds of hand"),
        (zhajinhua.game(suits_break_ties=True), Rules(rounds=4), "have over 3,167 spots"),
        (high_card("Ks As"), Rules(rounds=30, cap=1024), "over 40,000 spots.*take fewer rounds"),
        (suoha.game(lowest=6), Rules(), "376,992 different hands is over the solver's limit"),
        (zhajinhua.game, Rules(), "game must be a Showdown"),
        (zhajinhua.game(), {"rounds": 2}, "rules must be betting.Rules"),
        (zhajinhua.game(), Rules(seats=3), "only seats=2 can be solved"),
        (zhajinhua.game(), Rules(rake="5%"), "a game with a rake cannot be solved"),
    ]:
        with pytest.raises(ValueError, match=cause):
            betting.solve(game, rules)
    with pytest.raises(ValueError, match=r"within must be a number from 0\.00001 to 1"):
        betting.solve(zhajinhua.game(), within=0)


@pytest.mark.parametrize("seed", range(6))
def test_any_rules_are_solved(seed):
    rng = random.Random(seed)
    options = {
        "rounds": [1, 2, 3],
        "cap": [1, 2, 3],
        "seen_pays": [1, 1.5, 2, 4],
        "compare_from": [1, 2, 9],
        "compare_pays": [0, 1, 2],
        "blind": [(True, True), (True, False), (False, True), (False, False)],
        "blind_limit": [None, 1, 2],
        "look_from": [1, 2],
        "pot_limit": [None, 9],
        "seen_asks_blind": [True, False],
    }
    rules = Rules(**{rule: rng.choice(values) for rule, values in options.items()})
    game = high_card("9s Js Qs Qh Ks As")
    found = betting.bounds(game, rules)
    assert found.low - 1e-7 <= Referee(game, rules).value() <= found.high + 1e-7


def test_progress_is_shown_and_an_interrupt_stops_the_work(monkeypatch):
    bars = []

    class Bar(list):
        n = 0

        def __enter__(self):
            return self

        def __exit__(self, *error):
            self.append("closed")

        def update(self, more):
            self.n += more
            self.append(self.n)
            if len(self) == 3:
                raise KeyboardInterrupt

    monkeypatch.setattr(
        "cardlab.betting.solver.progress", lambda *_: bars.append(Bar()) or bars[-1]
    )
    with pytest.raises(KeyboardInterrupt):
        betting.solve(zhajinhua.game())
    ((first, second, third, closed),) = bars
    assert 0 < first < second < third
    assert closed == "closed"


def test_compiled_loops_give_the_same_bits_as_plain_arithmetic(monkeypatch):
    """So no product is fused into a sum and no sum is reordered, and all processors agree."""

    def learnt():
        found = kinds.sorted_into_kinds(two_cards(deck(lowest=11)).table)
        learner = cfr.CFR(subgames.Subgame(dataclasses.replace(SEEN_SECOND, cap=2).start, found))
        learner.improve()
        return learner.bounds, [chances.tobytes() for chances in learner.strategy().values()]

    compiled = learnt()
    for module in (kinds, sequence_form):
        for name, function in vars(module).items():
            if hasattr(function, "py_func"):
                monkeypatch.setattr(module, name, function.py_func)
    assert learnt() == compiled
