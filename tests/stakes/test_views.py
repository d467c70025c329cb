"""Choices on part of the cards, against brute force on small decks and published counts."""

import pickle
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from random import Random

import pytest

from cardlab import Hand, Knockout, Showdown, deck, hand, niuniu, suoha, zhajinhua
from cardlab.stakes import AtMost
from tests.stakes.toys import NAMES, by_sum, rank


def interleaved(rank):
    return f"kind {sum(rank) % 2}"


SPOILER = Knockout(by=lambda rank: rank == (0, 13), of=lambda rank: rank == (2, 14))
SMALL = {  # the first two ignore suits
    "wild jokers": Showdown(deck(lowest=13, jokers=2), 2, rank, NAMES, wild="joker"),
    "two decks": Showdown(deck(lowest=14, decks=2, jokers=1), 2, rank, NAMES),
    "shoe": Showdown(hand("As As As Ah Ks Ks Kh Qs joker", decks=3), 2, rank, NAMES),
    "knockout": Showdown(deck(lowest=12)[2:-1], 2, rank, NAMES, knockout=SPOILER),
    "three cards": Showdown(hand("As As Ah Ks Kh Qs Js Jh joker", decks=2), 3, by_sum, NAMES),
}
VIEWS = [
    (name, sees, up)
    for name, game in SMALL.items()
    for sees, up in product(range(game.hand_size + 1), repeat=2)
    if game.hand_size == 2 or (sees, up) in [(2, 0), (3, 1), (1, 2)]
]


@cache
def settle(*meeting):
    """A settlement with no pattern to it, so that any miscount shows."""
    gain = Random(repr(meeting)).randint
    return {choice: Fraction(gain(-9, 9), 4) for choice in ("stay", "raise", "fold")}


class Brute:
    """Deals every physical card, and asks only `game.rank` and `game.compare`."""

    def __init__(self, game, sees, up, kinds=None):
        self.game, self.sees, self.up = game, sees, up
        self.kind = cache(lambda held: kinds(game.rank(held)) if kinds else game.classify(held))
        self.offer = cache(self.offer)
        self.offers = defaultdict(list)  # for each view, what every deal offers
        for mine in self.hands(sees):
            for theirs in self.hands(up, mine):
                self.offers[self.view(mine, theirs)].append((mine, self.offer(mine, theirs)))
        self.worth = {
            view: {c: sum(offer[c] for _, offer in met) / len(met) for c in met[0][1]}
            for view, met in self.offers.items()
        }
        self.best = {view: max(worth, key=worth.get) for view, worth in self.worth.items()}

    def hands(self, first, taken=()):
        """Each hand's places in the deck, with each set of so many dealt first."""
        left = [place for place in range(len(self.game.deck)) if place not in taken]
        for places in combinations(left, self.game.hand_size):
            for some in combinations(places, first):
                yield (*some, *(place for place in places if place not in some))

    def cards(self, places):
        return Hand(self.game.deck[place] for place in places)

    def view(self, mine, theirs):
        return self.cards(mine[: self.sees]), self.cards(theirs[: self.up])

    def offer(self, mine, theirs):
        mine, theirs = self.cards(mine), self.cards(theirs)
        return settle(self.kind(mine), self.kind(theirs), self.game.compare(mine, theirs))

    def gain(self, mine, theirs):
        return self.offer(mine, theirs)[self.best[self.view(mine, theirs)]]

    def played(self):
        for view, met in self.offers.items():
            yield from ((mine, offer[self.best[view]]) for mine, offer in met)

    def losses_to_two(self):
        for theirs in self.hands(self.up):
            gains = {mine: self.gain(mine, theirs) for mine in self.hands(self.sees, theirs)}
            pairs = combinations(gains, 2)
            yield from (gains[a] + gains[b] for a, b in pairs if set(a).isdisjoint(b))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "sees", "up"), VIEWS)
def test_choices_on_part_of_the_cards_by_brute_force(name, sees, up):
    game, kinds = SMALL[name], interleaved if (sees + up) % 2 else None
    sheet, brute = game.banked(settle, sees=sees, up=up, kinds=kinds), Brute(game, sees, up, kinds)
    assert sheet.gains.ways == Counter(gain for _, gain in brute.played())
    for view, best in brute.best.items():
        assert sheet.choice(*view) == best
    for view in list(brute.best)[:: len(brute.best) // 8 + 1]:
        assert sheet.worth(*view) == brute.worth[view]
        assert sheet.expected_value(*view) == max(brute.worth[view].values())
    table = sheet.expected_values()
    assert table.chance @ table.expected_value == pytest.approx(-sheet.edge)
    for row in table.itertuples():
        view = Hand(sorted(row.cards)), Hand(sorted(row.up) if up else ())
        assert row.choice == brute.best[view]
        assert row.expected_value == pytest.approx(brute.worth[view][row.choice])
    if sees < game.hand_size:
        made = Counter(brute.best[view] for view, met in brute.offers.items() for _ in met)
        told = sheet.strategy.groupby("choice").chance.sum().to_dict()
        assert told == {choice: Fraction(ways, made.total()) for choice, ways in made.items()}


@pytest.mark.parametrize(("sees", "up"), [(3, 0), (2, 1), (1, 0)])
def test_the_expected_value_of_any_part_of_a_hand_by_brute_force(sees, up):
    game = SMALL["three cards"]
    sheet, played = game.banked(settle, sees=sees, up=up), list(Brute(game, sees, up).played())
    for places in [(), (6,), (6, 7), (8, 0), (0, 8), (5, 6, 1), (1, 5, 6)]:
        gains = [
            gain
            for mine, gain in played
            if set(places) <= set(mine) and set(places[:sees]) <= set(mine[:sees])
        ]
        cards = [game.deck[place] for place in places]
        assert sheet.expected_value(cards) == sum(gains) / len(gains)
        assert sheet.given(cards).hit_rate == Fraction(sum(gain > 0 for gain in gains), len(gains))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["wild jokers", "shoe"])
@pytest.mark.parametrize(("sees", "up"), [(1, 0), (2, 1), (1, 1)])
def test_the_banks_risk_follows_what_is_seen(name, sees, up):
    game = SMALL[name]
    sheet, brute = game.banked(settle, sees=sees, up=up), Brute(game, sees, up)
    losses = [float(loss) for loss in brute.losses_to_two()]
    sd = (sum((loss + 2 * float(sheet.edge)) ** 2 for loss in losses) / len(losses)) ** 0.5
    assert abs(sheet.simulate(200_000) - sheet.edge) < 4 * sheet.sd / 200_000**0.5
    risk = sheet.banker_risk(2, rounds=10, nights=20_000).loc[2]
    assert (float(risk.sd), risk.worst_seen) == (pytest.approx(sd, rel=0.01), max(losses))
    worst = sheet.worst_case(2)
    if up and isinstance(worst.loss, AtMost):
        assert worst.found <= max(losses) <= worst.loss.high
    else:
        assert worst.loss == max(losses)
    paid = [
        settle(*map(game.classify, (mine, worst.banker)), game.compare(mine, worst.banker))[
            sheet.choice(mine[:sees], worst.banker[:up])
        ]
        for mine in worst.players
    ]
    assert sum(paid) == worst.found
    with pytest.raises(ValueError, match="no exact covariance"):
        sheet.variance(2)


THREE_CARD = zhajinhua.game(straight_beats_flush=True)
BONUS = THREE_CARD.pay_table({"straight": 1, "three of a kind": 4, "straight flush": 5})


def ante(mine, theirs, result):
    qualifies = THREE_CARD.categories.index(theirs) >= THREE_CARD.categories.index("Q high")
    return {"fold": -1, "play": (2 * result if qualifies else 1) + BONUS[mine]}


def test_three_card_poker_with_a_card_exposed():
    """The usual advice: play any hand against a low card, and Q-9-2, K-9-2 or A-9-2 if not."""
    sheet = THREE_CARD.banked(ante, up=1)
    assert f"{float(sheet.edge):.2%}" == "-3.48%"
    plays = sheet.strategy.query("choice == 'play'").groupby("up").weakest.first()
    weakest = {up: [card.rank for card in cards] for up, cards in plays.items()}
    assert weakest["J"] == weakest["2"] == [5, 3, 2]
    assert [weakest[up] for up in "QKA"] == [[12, 9, 2], [13, 9, 2], [14, 9, 2]]
    assert "on 3 cards and 1 of the banker's" in repr(sheet)


def test_a_side_bet_given_part_of_a_hand():
    sheet = THREE_CARD.side_bet({"pair": 1, "three of a kind": 30})
    assert sheet.expected_value("As Ah") == Fraction(2 * 30 + 48, 50)
    assert (sheet.expected_value("As Ah Ad"), sheet.expected_value("")) == (30, -sheet.edge)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: THREE_CARD.banked(ante, sees=4), "sees must be .* 0 to 3"),
        (lambda: THREE_CARD.banked(ante, up=-1), "up must be .* 0 to 3"),
        (lambda: THREE_CARD.banked(ante, up=3), "too many to count .* with 3 face up"),
        (
            lambda: THREE_CARD.banked(ante, up=1).choice("As Ks Qs"),
            "shows 1 face up, but up= has 0",
        ),
        (lambda: THREE_CARD.banked(ante).worth("As Ks Qs", up="2d"), "shows 0 face up"),
        (lambda: THREE_CARD.banked(ante, up=1).worth("As Ks Qs", up="As"), "A♠ appears twice"),
        (lambda: THREE_CARD.banked(ante, sees=2).choice("As Ks Qs"), "choice is made on 2, but"),
        (lambda: THREE_CARD.banked(ante).expected_value("As Ks Qs Js"), "a hand has 3 cards"),
        (
            lambda: THREE_CARD.banked(lambda mine, *_: {mine: 1, "fold": 0}, sees=2),
            "cannot see all of either hand, so the choices must be the same",
        ),
    ],
)
def test_bad_views_are_named(ask, words):
    with pytest.raises(ValueError, match=words):
        ask()


def test_a_sheet_can_be_pickled_and_its_strategy_cannot_be_edited():
    sheet = THREE_CARD.banked(ante)
    shown, strategy = repr(sheet), sheet.strategy
    strategy.loc[0, "choice"] = "play"
    assert (repr(sheet), sheet.strategy.choice[0]) == (shown, "fold")
    for each in sheet, THREE_CARD.banked(ante, sees=2):
        copy = pickle.loads(pickle.dumps(each))
        assert (repr(copy), copy.expected_value("Qs")) == (repr(each), each.expected_value("Qs"))


@pytest.mark.slow
def test_niu_niu_with_four_cards_seen_agrees_with_a_separate_count():
    sheet = niuniu.sheet()
    assert pickle.loads(pickle.dumps(sheet)).lines == sheet.lines
    for cards, wins, gain in [
        ("Ks Qh 5d 5c", "76.1029%", 81_607_392),
        ("9s 8h 4d 2c", "40.2466%", -23_844_874),
    ]:
        given = sheet.given(cards)
        assert (given.gains.total, f"{float(given.hit_rate):.4%}") == (73_629_072, wins)
        assert sheet.expected_value(cards) == Fraction(gain, 73_629_072)
    with pytest.raises(ValueError, match="too many to count"):
        niuniu.game().banked(settle, sees=4, up=1)


@pytest.mark.slow
def test_caribbean_stud_has_its_published_count():
    poker = suoha.game(lowest=2, tiebreak="split", ace_low=True)
    royal, ace_king = poker.rank("As Ks Qs Js Ts"), poker.rank("As Kh 4d 3c 2s")
    pays = {"two pair": 2, "three of a kind": 3, "straight": 4, "flush": 5, "full house": 7}
    pays |= {"four of a kind": 20, "straight flush": 50, "royal flush": 100}

    def kind(rank):
        return (
            "royal flush"
            if rank == royal
            else "under ace-king"
            if rank < ace_king
            else poker.categories[rank[0]]
        )

    def stud(mine, theirs, result):
        both = 1 + 2 * pays.get(mine, 1) if result == 1 else 3 * result
        return {"fold": -1, "raise": 1 if theirs == "under ace-king" else both}

    sheet = poker.banked(stud, up=1, kinds=kind)
    assert (sheet.gains.total, sheet.edge * sheet.gains.total) == (
        19_933_230_517_200,
        1_041_372_912_372,
    )
