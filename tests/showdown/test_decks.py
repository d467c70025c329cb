"""Jokers, wild cards and shoes, against a brute force that deals each physical card."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardlab import JOKER, Knockout, Showdown, deck, hand, zhajinhua

NAMES = ["plain", "suited", "pair", "three"]
SPOILER = Knockout(by=lambda rank: rank[:2] == (0, 13), of=lambda rank: rank[0] >= 2)


def rank(cards):
    assert list(cards) == sorted(cards, reverse=True)
    alike = max(Counter(card.rank for card in cards).values())
    suited = len({card.suit for card in cards}) == 1
    return (alike if alike > 1 else int(suited), cards[0].rank, cards[-1].suit_rank % 2)


class Plain:
    """The same game, the slow way."""

    def __init__(self, cards, size, wild, knockout):
        self.size, self.knockout = size, knockout
        ordinary = [card for card in set(cards) if not card.is_joker]

        def best(held):
            choices = [ordinary if card in wild else [card] for card in held]
            return max(rank(sorted(made, reverse=True)) for made in product(*choices))

        self.rank = cache(best)

    def share(self, hands):
        ranks = [self.rank(tuple(sorted(held))) for held in hands]
        spoilt = self.knockout and any(map(self.knockout.by, ranks))
        top = max(r for r in ranks if not (spoilt and self.knockout.of(r)))
        return Fraction(ranks[0] == top, ranks.count(top))

    def deals(self, hands, stock):
        if not hands:
            yield []
            return
        for taken in combinations(range(len(stock)), self.size - len(hands[0])):
            rest = [card for place, card in enumerate(stock) if place not in taken]
            for others in self.deals(hands[1:], rest):
                yield [(*hands[0], *(stock[place] for place in taken)), *others]


@st.composite
def games(draw):
    size = draw(st.integers(1, 3))
    copies = draw(st.lists(st.integers(0, 3), min_size=8, max_size=8))
    cards = [c for c, n in zip(deck(12)[2:], copies, strict=False) for _ in range(n)]
    cards += [*deck(12)[:2], *deck(14)[2:]] * 2 + [JOKER] * draw(st.integers(1, 3))
    wild = draw(st.sampled_from([set(), {JOKER}, {JOKER, *deck(12)[:2]}, {deck()[-1]}]))
    knockout = draw(st.sampled_from([None, SPOILER]))
    game = Showdown(cards, size, rank, NAMES, wild=wild.__contains__, knockout=knockout)
    return game, Plain(cards, size, wild, knockout)


@st.composite
def positions(draw):
    game, plain = draw(games())
    cards = draw(st.permutations(game.deck))
    players = draw(st.integers(2, min(4, game.most_players)))
    hidden = Counter(draw(st.lists(st.integers(0, players - 1), max_size=5)))
    known = [max(0, game.hand_size - hidden[seat]) for seat in range(players)]
    hands = [tuple(cards.pop() for _ in range(count)) for count in known]
    return game, plain, hands, cards[:7], cards[7:]


def near(estimate, truth):
    return abs(estimate.value - truth) <= 1.2 * (estimate.high - estimate.low)


@given(games())
def test_counts_and_ranks_agree_with_brute_force(pair):
    game, plain = pair
    hands = Counter(combinations(game.deck, game.hand_size))
    assert all(game.rank(cards) == plain.rank(cards) for cards in hands)
    found = Counter(map(plain.rank, hands.elements()))
    assert dict(zip(game.ranks, game.strengths()["count"], strict=True)) == found
    categories = Counter(NAMES[each[0]] for each in found.elements())
    assert game.counts().query("count > 0")["count"].to_dict() == categories
    sampled = game.sample_counts(20_000)["probability"]
    assert all(near(sampled[name], categories[name] / game.hands) for name in NAMES)


@settings(max_examples=120)
@given(positions())
def test_odds_agree_with_brute_force(position):
    game, plain, hands, stock, seen = position
    shares = [plain.share(deal) for deal in plain.deals(hands, stock)]
    truth = [Fraction(n, len(shares)) for n in (shares.count(1), shares.count(0), sum(shares))]
    odds = game.odds(hands[0], against=hands[1:], seen=seen)
    assert odds.exact
    assert [odds.win, odds.lose, odds.share] == truth
    odds = game.odds(hands[0], against=hands[1:], seen=seen, deals=20_000, sample=True)
    assert all(map(near, [odds.win, odds.lose, odds.share], truth))


@settings(max_examples=80)
@given(positions(), st.data())
def test_ranges_agree_with_brute_force(position, data):
    game, plain, hands, stock, seen = position
    weighs = [
        lambda held: plain.rank(held[::-1])[0] > 0,
        lambda held: Fraction(held[0].rank - 11, 7),
        lambda held: 2**70 + held[-1].suit_rank * 3**45,  # too large for 64 bits
        lambda held: held[-1].rank == 12,
    ]
    empty = [seat for seat, held in enumerate(hands) if not held]
    chosen = {seat: data.draw(st.sampled_from(weighs)) for seat in empty}
    weights = Counter()
    for deal in plain.deals(hands, stock):
        each = (weigh(tuple(sorted(deal[seat], reverse=True))) for seat, weigh in chosen.items())
        weights[plain.share(deal)] += math.prod(each)
    mine, *others = (game.range(chosen[s]) if s in chosen else h for s, h in enumerate(hands))
    for sample in (False, True):
        if not weights.total():
            with pytest.raises(ValueError, match=r"no hand is left|cannot be dealt together"):
                game.odds(mine, against=others, seen=seen, sample=sample)
            continue
        found = game.odds(mine, against=others, seen=seen, deals=20_000, sample=sample).share
        truth = sum(share * weight for share, weight in weights.items()) / weights.total()
        assert near(found, truth) if sample else found == truth


def test_zha_jin_hua_with_jokers_and_wild_twos():
    counts = zhajinhua.game(jokers=2).counts()["count"].tolist()
    assert [sum(counts[:10]), *counts[10:]] == [16_440, 5_016, 1_320, 1_520, 248, 260]
    twos = zhajinhua.game(wild="2").counts()["count"]
    assert (twos.sum(), twos["three of a kind"]) == (22_100, 628)
    assert zhajinhua.game(wild=2) is zhajinhua.game(wild=lambda card: card.rank == 2)


@cache
def poker_shape(ranks):
    groups = tuple(sorted(Counter(ranks).values(), reverse=True))
    if len(groups) == 5:
        return 4 if ranks[0] - ranks[4] == 4 or ranks[:2] == (14, 5) else 0
    return {(2, 1): 1, (2, 2): 2, (3, 1): 3, (3, 2): 6, (4, 1): 7, (5,): 9}[groups[:2]]


def poker(cards):
    a, b, c, d, e = cards
    shape = poker_shape((a.rank, b.rank, c.rank, d.rank, e.rank))
    if a.suit == b.suit == c.suit == d.suit == e.suit:
        return (8 if shape == 4 else max(shape, 5),)
    return (shape,)


@pytest.mark.slow
def test_poker_with_one_joker_has_the_published_counts():
    game = Showdown(deck(jokers=1), 5, poker, range(10), wild="joker")
    assert game.counts()["count"].tolist() == [  # Wizard of Odds
        1_302_540, 1_268_088, 123_552, 137_280, 20_532, 7_804, 6_552, 3_120, 204, 13,
    ]  # fmt: skip


def test_dragon_tiger_has_the_published_edges():
    shoe = deck(decks=8)
    by_rank = Showdown(shoe, 1, lambda held: (0, held[0].rank % 14), ["card"])
    by_card = Showdown(shoe, 1, lambda held: (0, held[0]), ["card"])
    side, suited_tie = by_rank.odds(""), by_card.odds("").tie
    edges = [side.lose + side.tie / 2 - side.win, 1 - 9 * side.tie, 1 - 51 * suited_tie]
    assert [f"{float(edge):.4%}" for edge in edges] == ["3.7349%", "32.7711%", "13.9759%"]


def test_eight_decks_are_sampled_as_they_are_counted():
    shoe = zhajinhua.game(decks=8, jokers=16, two_three_five=True)
    assert shoe.counts()["count"].sum() == math.comb(432, 3)
    asked = {"cards": "As As As", "players": 3, "seen": "joker " * 9 + "As " * 4}
    exact, sampled = shoe.odds(**asked), shoe.odds(**asked, sample=True)
    assert all(near(getattr(sampled, name), getattr(exact, name)) for name in ("win", "tie"))
    rates = shoe.win_rates(52, deals=2000).set_index("category")["rate"]
    assert rates["three of a kind"] > 0.5 > rates["flush"]
    assert shoe.win_rates(deals=10)["players"].max() == 18


def test_a_suited_pair_is_a_pair():
    shoe = zhajinhua.game(decks=2)
    assert shoe.classify("As As 9s") == "pair"
    assert shoe.winners("As As 9s", "Ah Ad 9c") == [0, 1]
    assert shoe.counts().loc["flush", "count"] == 1096 * 2**3


def test_a_joker_that_is_not_wild_reaches_rank():
    game = Showdown(deck(jokers=2), 1, lambda held: (held[0].is_joker,), ["card", "joker"])
    assert game.counts()["count"].tolist() == [52, 2]
    assert game.winners("大王", "As", "🃏") == [0, 2]


def test_rank_meets_only_hands_that_can_be_made():
    met = []
    Showdown(deck(13, jokers=1), 3, lambda held: met.append(held) or (0,), ["any"], wild="joker")
    assert len(met) == len(set(met)) == math.comb(8, 3) + 8 * 7


def test_what_wild_cards_stand_for():
    game = zhajinhua.game(jokers=2, wild="2", suits_break_ties=True)
    assert game.stands_for("Kh 2c 9d") == hand("Ks Kh 9d")
    assert game.classify("joker 2s 小王") == "three of a kind"
    assert game.stands_for("4d 9s Kh") == hand("Kh 9s 4d")


def test_a_game_deals_from_its_own_deck():
    game = zhajinhua.game(jokers=2)
    hands = game.deal(players=18)
    assert sorted(card for held in hands for card in held) == list(game.deck)
    assert game.deal(18, seed=hands.seed) == hands != game.deal(18)


def never(cards):
    raise AssertionError


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: zhajinhua.game().classify("As Ah joker"), "Joker is not in this game's deck"),
        (lambda: zhajinhua.game(jokers=1).odds("大王 小王"), "Joker appears twice, .* has 1"),
        (lambda: zhajinhua.game(decks=2).odds("As As", seen="As"), "A♠ appears 3 times"),
        (lambda: zhajinhua.game(decks=9), "decks .* 1 to 8"),
        (lambda: zhajinhua.game(wild="22x"), "x"),
        (lambda: Showdown(deck(8), 2, never, ["a"], wild="2"), "2 cannot be wild"),
        (lambda: Showdown(deck(decks=8), 6, never, ["a"]), "limit is 5,000,000"),
        (lambda: Showdown(deck(decks=8), 200, never, ["a"]), "limit of 12"),
        (lambda: Showdown(deck(7), 7, never, ["a"], wild="7"), "stand-ins make"),
        (lambda: Showdown([*deck(), *deck(decks=8)], 1, never, ["a"]), "appears 9 times"),
        (lambda: Showdown("joker joker", 1, never, ["a"]), "ordinary cards"),
        (lambda: Showdown(deck(jokers=1), 1, never, ["a"]), "wild='joker'"),
    ],
)
def test_bad_decks_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
