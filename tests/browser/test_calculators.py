"""The calculators that deal in the page, and what all share, in Chromium against the API."""

import json
import re
from fractions import Fraction
from functools import cache
from itertools import combinations
from random import Random
from statistics import fmean

import numpy as np
import pytest
from playwright.sync_api import expect

import cardlab
from cardlab import niuniu, suoha, zhajinhua
from cardlab._input import cards as spellings
from cardlab._input.labels import SYNONYMS, covered
from cardlab.cards import RANKS, read_cards_or_ranks
from cardlab.display import calculators
from cardlab.display.calculators.calculator import Words, live
from cardlab.estimates import Estimate

DEALS = 20_000
OLD_RULES = "a23=low&straight_beats_flush=False&two_three_five=False&suits_break_ties=False"


def zha_jin_hua():
    settings = {"options": zhajinhua.HOUSE_RULES, "wild_cards": True, "deals": DEALS}
    settings |= {"face_up": False}
    return calculators.showdown(zhajinhua.game, "9s 9h 4d", players=6, **settings)


@cache
def own_game():
    """Two cards from a shoe with jokers, and labels that try to be markup."""

    def rank(hand):
        return (hand[0].rank == hand[1].rank, hand[0].rank + hand[1].rank)

    cards = cardlab.deck(lowest=9, decks=2, jokers=2)
    return cardlab.Showdown(cards, 2, rank, ["</script><b>sum", "<!--<script> pair $a$"])


def own():
    return calculators.showdown(own_game(), deals=100)


def error_of(figure):
    """The standard error of a figure from the API."""
    return (figure.high - figure.low) / 3.92 if isinstance(figure, Estimate) else 0


def miss(answer, truth, nth=0):
    """How many standard errors a page's figure is from the API's, less what rounding explains."""
    pattern = r"\| ([-+]?[\d.]+)(%?) [^|]*\| 95% interval (\S+?)%? to (\S+?)%? \|"
    value, unit, low, high = re.findall(f"(?={pattern})", answer.replace("−", "-"))[nth]
    scale = 100 if unit else 1
    value, low, high = (float(figure) / scale for figure in (value, low, high))
    assert low <= value <= high
    gap = max(abs(value - float(truth)) - 0.0005, 0)
    return gap / (((high - low) / 3.92) ** 2 + error_of(truth) ** 2) ** 0.5


def check_misses(misses):
    """No figure is far out, and the intervals are neither too narrow nor much too wide."""
    assert max(misses) < 4
    assert 0.1 < fmean(each**2 for each in misses) < 1.5


def check_against_odds(found, games, count):
    """`games` gives a random game with its house rules, and `found` the page's answers."""
    random, cases, truths, names = Random(1), [], [], []
    while len(cases) < count:
        game, rules = games(random)
        known = random.choice([game.hand_size] * 2 + [random.randint(1, game.hand_size)])
        held = cardlab.Hand(random.sample(game.deck, known))
        players = random.randint(2, random.choice([min(5, game.most_players), game.most_players]))
        strong = random.choice([0, random.randint(1, min(players - 1, 4))])
        weakest = cardlab.Hand(random.sample(game.deck, game.hand_size)).ascii
        least = random.choice([weakest, game.classify(weakest)])
        if game.range(at_least=least).share < 0.05:
            continue
        against = [game.range(at_least=least)] * strong
        truths.append(game.odds(held, players, against=against, deals=DEALS, sample=True).share)
        cases.append(rules | {"hand": held.ascii, "players": players})
        cases[-1] |= {"at_least": least, "strong": strong}
        label = game.labels[game.classify(held)] if known == game.hand_size else ""
        names.append(Words.of(label).english)
    answers = [shown["answers"][0] for shown in found(cases)]
    assert [answer.split(" | ")[0].partition(" ")[2] for answer in answers] == names
    check_misses(list(map(miss, answers, truths)))


@pytest.mark.slow
def test_zha_jin_hua_under_any_house_rules_and_wild_cards(visit, publish, answers):
    def games(random):
        rules = {rule: random.choice(values) for rule, values in zhajinhua.HOUSE_RULES.items()}
        rules |= {"jokers": random.choice([0, 0, 1, 2, 4])}
        rules |= {"wild": random.choice(["", "", "2", "5 J", "A♠", "twos"])}
        return zhajinhua.game(**rules), {rule: str(value) for rule, value in rules.items()}

    page = visit(publish(zha_jin_hua))
    check_against_odds(lambda cases: answers(page, cases), games, 80)


@pytest.mark.slow
@pytest.mark.parametrize("make", [suoha.game, own_game], ids=["suoha", "own"])
def test_any_showdown_game(make, visit, publish, answers):
    page = visit(publish(lambda: calculators.showdown(make(), deals=DEALS)))
    check_against_odds(lambda cases: answers(page, cases), lambda _: (make(), {}), 50)


def test_each_house_rule_moves_the_hand_that_it_concerns(visit, publish, answers):
    page = visit(publish(zha_jin_hua))
    for cards, rule, value, usual in [
        ("As 2h 3d", "a23", "high", "low"),
        ("9s 8h 7d", "straight_beats_flush", True, False),
        ("As Ah Ad", "two_three_five", True, False),
        ("2s 3h 5d", "two_three_five", True, False),
        ("Ks Kh Kd", "jokers", 2, 0),
        ("9s 9h 2d", "wild", "2", ""),
    ]:
        strong = int(cards == "2s 3h 5d")  # it wins only if all others hold three of a kind
        case = {"hand": cards, "players": 2 if strong else 17, rule: str(value)}
        case |= {"strong": strong, "at_least": "trail"}
        shown, _ = answers(page, [case, {rule: str(usual)}])
        changed, plain = (
            game.odds(
                cards, case["players"], against=[game.range(at_least="trail")] * strong, deals=10**5
            ).share
            for game in (zhajinhua.game(**{rule: value}), zhajinhua.game())
        )
        assert miss(shown["answers"][0], changed) < 4 < miss(shown["answers"][0], plain), rule


def test_strong_opponents_are_conditioned_together(visit, publish, answers):
    """Against a count of every table at which three opponents have pairs of A, K or Q."""

    def rank(hand):
        return (hand[0].rank == hand[1].rank, hand[0].rank, hand[1].rank)

    game = cardlab.Showdown(cardlab.deck(lowest=12), 2, rank, ["high card", "pair"])
    mine = cardlab.hand("Ks Kh")
    left = [card for card in game.deck if card not in mine]
    pairs = [pair for pair in combinations(left, 2) if pair[0].rank == pair[1].rank]

    def share(hands):
        ranks = [hand[0].rank for hand in hands]
        return 0 if 14 in ranks else Fraction(1, 1 + ranks.count(13))

    def one_by_one(hands):
        """What dealing each seat again until it fits would give."""
        free = [pair for pair in pairs if not set(pair) & {card for h in hands for card in h}]
        return share(hands) if len(hands) == 3 else fmean(one_by_one([*hands, p]) for p in free)

    tables = [hands for hands in combinations(pairs, 3) if len(set(sum(hands, ()))) == 6]
    page = visit(publish(lambda: calculators.showdown(game, mine, players=4, deals=400_000)))
    ((answer,),) = (one["answers"] for one in answers(page, [{"strong": 3}]))
    assert miss(answer, fmean(map(share, tables))) < 3 < 6 < miss(answer, one_by_one([]))
    (none,) = answers(page, [{"at_least": "As Ah"}])
    assert "too seldom" in none["answers"][0]


@pytest.mark.slow
def test_ranks_without_suits_and_named_hands_say_what_was_assumed(visit, publish, answers):
    game = zhajinhua.game()

    @cache
    def heads_up(*ranks, category=None):
        """The mean over every hand that starts with these ranks."""
        starts = combinations([card for card in game.deck if card.rank in ranks], len(ranks))
        starts = [s for s in starts if sorted(card.rank for card in s) == sorted(ranks)]
        hands = [
            (*start, *rest)
            for start in starts
            for rest in combinations([c for c in game.deck if c not in start], 3 - len(start))
        ]
        return fmean(game.odds(h).share for h in hands if category in (None, game.classify(h)))

    nines = heads_up(9, 9, category="pair")
    cases = {
        "9 9 4": (heads_up(9, 9, 4), "Suits left out .* “Pair”"),
        "K 5 2": (heads_up(13, 5, 2, category="K high"), "Suits left out .* “K high”"),
        "9 9": (heads_up(9, 9), "last card is still to come"),
        "对9": (nines, "finished hands of “Pair”.*type 9 9"),
        "對9 4": (heads_up(9, 9, 4), "Suits left out"),
        "a pair of nines": (nines, "finished hands"),
        "flush A K 9": (heads_up(14, 13, 9, category="flush"), "Suits left out .* “Flush”"),
        "顺子 9": (heads_up(9, category="straight"), "“Straight”.*higher or lower"),
        "豹子2": (heads_up(2, 2, 2), "“Three of a kind”"),
    }
    page = visit(publish(lambda: calculators.showdown(game, deals=400_000)))
    found = answers(page, [{"hand": typed} for typed in cases])
    for (typed, (share, assumed)), shown in zip(cases.items(), found, strict=True):
        assert miss(shown["answers"][0], share) < 4, typed
        assert re.search(assumed, shown["answers"][0]), typed
    assert miss(found[2]["answers"][0], nines) > 4


@pytest.mark.parametrize(
    ("make", "hands"),
    [
        (
            zhajinhua.game,
            {
                "flush A K 9": "AK9 Flush",
                "A金花": "A?? Flush",
                "AKQ同花": "AKQ Straight flush",
                "順子 9": "9?? Straight",
                "K high": "K?? K high",
                "单A": "A?? A high",
                "单A♠ K♥ 9": "A♠K♥9 A high",
                "K♠ 9♥ 4♦ K high": "K♠9♥4♦ K high",
                "散牌 K": "K?? K high / A high",
                "一对九": "99? Pair",
                "9对 4": "994 Pair",
                "4 对9": "499 Pair",
                "9 9 A pair": "99A Pair",
                "pair 9s 9h 4d": "9♠9♥4♦ Pair",
                "a pair of sixes": "66? Pair",
                "3 of a kind 9": "999 Three of a kind",
                "two nines": "99? ",
                "two 9s and 4h": "994♥ Pair",
                "两个9": "99? ",
                "三張K": "KKK Three of a kind",
                "对9带4": "994 Pair",
                "两个九一个四": "994 Pair",
            },
        ),
        (
            suoha.game,
            {
                "葫芦 A K": "AAAKK Full house",
                "葫芦 K A A": "KAA?? Full house",
                "两对 A K": "AAKK? Two pair",
                "two pair aces and kings": "AAKK? Two pair",
                "三条A 对K": "AAAKK Full house",
                "三个K带对9": "KKK99 Full house",
                "铁支 9": "9999? Four of a kind",
            },
        ),
    ],
    ids=["zhajinhua", "suoha"],
)
def test_a_categorys_name_may_stand_beside_cards(make, hands, visit, publish, answers):
    page = visit(publish(lambda: calculators.showdown(make(), deals=100)))
    found = answers(page, [{"hand": typed} for typed in hands])
    assert [shown["answers"][0].split(" | ")[0] for shown in found] == list(hands.values())


def test_opponents_hold_at_least_the_weakest_hand_with_some_cards(visit, publish, answers):
    page = visit(f"{publish(zha_jin_hua)}?strong=1&players=2&hand=Ks+Kh+5d")
    found = answers(page, [{"at_least": t} for t in ["KK", "对K", "Kd Kc 2s", "QQ"]])
    *kings, queens = (shown["answers"][0].split(" | ")[1] for shown in found)
    assert (len(set(kings)), queens in kings) == (1, False)
    assert "“K K (Pair)” or better" in found[0]["answers"][0]


def test_a_plural_is_not_a_spade(visit, publish, answers):
    page = visit(f"{publish(zha_jin_hua)}?hand=As+Ah+Kd&players=6")
    twos, asked = answers(page, [{"wild": "twos"}, {"wild": "2s"}])
    assert miss(twos["answers"][0], zhajinhua.game(wild=2).odds("As Ah Kd", 6).share) < 4
    assert "Wild: 2♦2♣2♥2♠ " in twos["answers"][0]
    assert (asked["answers"], "2♠ for the spade" in asked["message"]) == ([""], True)
    answers(page, [{"wild": "", "strong": 1}])
    for shown in answers(page, [{"at_least": typed} for typed in ("kings", "Ks", "a flush")]):
        assert (shown["answers"], "such as K K" in shown["message"]) == ([""], True)


def test_the_joker_key_types_its_label_and_points_to_the_menu(visit, publish):
    page = visit(publish(zha_jin_hua), locale="zh")
    page.get_by_role("button", name="王", exact=True).tap()
    hand = page.get_by_label("你的牌")
    expect(hand).to_have_value("王")
    expect(hand).to_have_accessible_description(re.compile("设置大小王张数"))
    page.get_by_label("大小王张数").select_option("2")
    hand.fill("王 小王 9")
    expect(page.locator(".category")).to_have_text("豹子")


@pytest.mark.slow
def test_the_size_of_bet_is_for_the_banker_that_is_faced(visit, publish, answers):
    sheet, times = niuniu.sheet(), niuniu.pays()
    game, held = sheet.game, cardlab.hand("Ks Qh Jd 3c")
    bank = game.banked(lambda mine, theirs, won: times[mine] if won > 0 else -times[theirs], sees=4)
    address = publish(lambda: calculators.banked(sheet, held, bank=bank, deals=200_000))

    # The same question by numpy: a banker's first four cards, their last, and then mine.
    mine = [game.table.numbers[card] for card in held]
    rest = np.tile(np.setdiff1d(np.arange(52), mine).astype(np.uint8), (200_000, 1))
    dealt = np.random.default_rng(1).permuted(rest, axis=1)[:, :6]
    bids = bank.expected_values()["expected_value"].to_numpy() > 0
    dealt = dealt[bids[game.table.places(dealt[:, :4])]]
    hands = np.column_stack([np.tile(mine, (len(dealt), 1)), dealt[:, 5]]), dealt[:, :5]
    ours, theirs = (game.table.strengths[game.table.places(cards)] for cards in hands)
    pays = np.array([times[name] for name in game.categories], float)[game.table.categories]
    truth = cardlab.estimate(np.where(ours > theirs, pays[ours], -pays[theirs]), seed=1)

    bid, random = (
        shown["answers"][0] for shown in answers(visit(address), [{}, {"banker": "any"}])
    )
    assert miss(bid, truth, nth=1) < 4
    assert miss(random, sheet.expected_value(held), nth=1) < 4
    assert re.findall("Bet [^|]*\\.", bid + "|" + random) == [
        "Bet small against a banker who bid on good cards.",
        "Bet large against a banker with any cards.",
    ]
    assert answers(visit(f"{address}?hand=Ks+Qh+Jd+3c"), [{}])[0]["answers"] == [random]
    with pytest.raises(ValueError, match="sees="):
        calculators.banked(sheet, bank=sheet)


def test_face_up_cards(visit, publish, answers):
    game = suoha.game()
    page = visit(publish(lambda: calculators.showdown(game, "Ks Kh Td", deals=100_000)))
    aces = [list(two) for two in combinations(cardlab.deck(lowest=14), 2)]
    strong = game.range(at_least="two pair")
    shown_ace = game.range(
        lambda h: "As" in h and game.rank(h)[0] >= game.categories.index("two pair")
    )
    cases = [
        ({"shows1": "As Ah"}, game.odds("Ks Kh Td", against="As Ah").share),
        ({"shows1": "对A"}, fmean(game.odds("Ks Kh Td", against=[two]).share for two in aces)),
        (
            {"players": 5, "shows1": "", "shows2": "Qs Qh 9d", "shows4": "8c", "folded": "Kd Kc"},
            game.odds("Ks Kh Td", 5, against=["Qs Qh 9d", "8c"], seen="Kd Kc", deals=10**5).share,
        ),
        (
            {"players": 3, "strong": 2, "at_least": "two pair", "shows1": "As", "shows2": ""},
            game.odds("Ks Kh Td", against=[shown_ace, strong], seen="Kd Kc", deals=10**5).share,
        ),
    ]
    found = [shown["answers"][0] for shown in answers(page, [case for case, _ in cases])]
    assert [miss(answer, truth) < 4 for answer, (_, truth) in zip(found, cases, strict=True)] == [
        True
    ] * 4
    assert f"{float(cases[0][1]):.1%}" == "28.7%"
    assert "Opponent 2 shows Q♠Q♥9♦ | Opponent 4 shows 8♣ | Folded face up K♦K♣" in found[2]
    wrong = {"Kh": "only 1 K♥", "aces": "how many", "A A A A Q Q": "this is 6"}
    wrong |= {"红桃AQ": "the suit of every card"}
    for typed, shown in zip(wrong, answers(page, [{"shows1": t} for t in wrong]), strict=True):
        assert (shown["answers"], wrong[typed] in shown["message"]) == ([""], True)


def test_the_price_of_a_call_is_for_the_players_still_in(visit, publish):
    page = visit(f"{publish(zha_jin_hua)}?hand=Qs+Qh+4d&players=6&strong=2&pot=60&price=20")
    expect(page.locator(".verdict strong")).to_have_text("Fold")
    page.get_by_label("Players still in").select_option("3")
    expect(page.locator(".verdict strong")).to_have_text("Call")
    game = zhajinhua.game()
    gain = 80 * game.odds("Qs Qh 4d", against=[game.range(at_least="pair")] * 2).share - 20
    said = r"a win rate of 25.0%.* averages \S+ \((\S+) to (\S+)\) chips"
    low, high = map(float, re.search(said, page.inner_text(".verdict")).groups())
    assert high - 2 < low - 0.5 < gain < high + 0.5


def test_call_or_fold(visit, publish, answers):
    game, page = zhajinhua.game(), visit(publish(zha_jin_hua))
    against = [game.range(at_least="pair")] * 2
    even = float(game.odds("9s 9h 4d", 6, against=against, deals=10**5).break_even(1000))
    answers(page, [{"strong": 2, "at_least": "一对", "pot": "1,000"}])
    prices = {even * 0.8: "Call", even * 1.2: "Fold", even: "Too close to say", "0,5": "Call"}
    found = answers(page, [{"price": price} for price in [*prices, "-1"]])
    verdicts = [
        re.search(r"\| ([\w ]+) To break even", shown["answers"][0])[1] for shown in found[:-1]
    ]
    assert verdicts == list(prices.values())
    assert (page.locator(".verdict").count(), "amount" in found[-1]["message"]) == (0, True)


def test_names_of_hands_are_read_as_the_package_reads_them(visit, publish, answers):
    game = zhajinhua.game()
    texts = [word for words in SYNONYMS for word in words]
    texts += [
        "對子",
        "順子",
        "Ace-high",
        "單K",
        "ten high",
        " PURE_sequence",
        "Flush 金花",
        "ｐａｉｒ",
    ]
    texts += ["2 high", "trial", "constructor", ""]
    page = visit(publish(lambda: calculators.showdown(game, "As Ah Ad", deals=100)))
    answers(page, [{"strong": 1}])
    for text, shown in zip(texts, answers(page, [{"at_least": t} for t in texts]), strict=True):
        if names := covered(text, game.labels):
            assert f"“{Words.of(game.labels[names[0]]).english}” or" in shown["answers"][0], text
        else:
            assert (shown["answers"], "kind of hand" in shown["message"]) == ([""], True), text


@pytest.mark.slow
def test_niu_niu_against_the_banker(visit, publish, answers):
    sheet, random = niuniu.sheet(commission=0.05), Random(1)
    address = publish(lambda: calculators.banked(sheet, "Ks Qh 5d 5c", deals=100_000))
    hands = [cardlab.Hand(random.sample(sheet.game.deck, 4 + n % 2)) for n in range(10)]
    page, misses = visit(f"{address}?hand=K♠+Q♥+5♦+5♣+3♥&players=6&lang=en"), []
    expect(page.locator(".unused")).to_contain_text("makes no difference")
    assert miss(answers(page, [{}])[0]["answers"][0], 0.531) < 4
    for held, shown in zip(hands, answers(page, [{"hand": h.ascii} for h in hands]), strict=True):
        (answer,), gain = shown["answers"], sheet.expected_value(held)
        misses += [miss(answer, sheet.game.odds(held, deals=10**5).win), miss(answer, gain, nth=1)]
        assert abs(gain) < 0.03 or ("Bet large" if gain > 0 else "Bet small") in answer
    check_misses(misses)


def test_a_banked_game_with_ties_and_knockouts(visit, publish, answers):
    game = zhajinhua.game(two_three_five=True)
    sheet = game.banked(lambda mine, theirs, result: {1: 40, 0: 90, -1: -1}[result])
    hands = ["2s 3h 5d", "As Ah Ad", "Ks 9h 4d", "Qs"]
    page = visit(publish(lambda: calculators.banked(sheet, deals=400_000)))
    for held, shown in zip(hands, answers(page, [{"hand": h} for h in hands]), strict=True):
        assert miss(shown["answers"][0], sheet.expected_value(held), nth=1) < 4, held


def test_only_a_bet_against_a_banker_makes_a_banked_calculator():
    for wrong in (zhajinhua.game(), zhajinhua.game().side_bet({"pair": 3})):
        with pytest.raises(ValueError, match="bank"):
            calculators.banked(wrong)


def typed_at_random(random):
    """Two cards in any spelling, or something close to that."""
    ranks = ["9", "10", "t", "J", "q", "K", "a", "ace", "1", "13", "0", "09", "２", "King", "x"]
    joins = ["", "", "", " ", "_", " of ", ".", "-", "  "]
    gaps = [
        " ",
        " ",
        "",
        ",",
        "，",
        "、",
        " | ",
        "\u3000",
        " and ",
        "] [",
        "\u200b",
        "\t",
        "?",
        "\\",
    ]

    def card():
        parts = [random.choice(ranks), random.choice(list(spellings.SUIT_NAMES))]
        random.shuffle(parts)
        whole = [*spellings.JOKER_NAMES, "Red Joker", "🂡", "🃞", "♥\ufe0fＫ", "9.5"]
        whole += ["kings", "two 9's", "two tens", "两个K", "一張十", "a king", "jokers", "2 Ks"]
        return random.choice(whole) if random.random() < 0.15 else random.choice(joins).join(parts)

    text = card() + random.choice(gaps) + card()
    return random.choice([text, text.upper(), f'["{text}"]', f" {text}。"])


def test_typed_cards_are_read_as_the_package_reads_them(visit, publish, answers):
    random, deck = Random(1), own_game().deck
    texts = [typed_at_random(random) for _ in range(1500)]
    found = answers(visit(publish(own)), [{"hand": text} for text in texts])
    readable = 0
    for text, shown in zip(texts, found, strict=True):
        try:
            typed = read_cards_or_ranks(text)
        except ValueError:
            typed = []
        if "the suit of every card" in shown["message"]:
            assert (shown["answers"], [type(card) for card in typed].count(int)) == ([""], 1), text
        elif 0 < len(typed) <= 2 and all(card in deck or card in range(9, 15) for card in typed):
            cards = "".join(RANKS.get(card) or str(card) for card in typed)
            assert shown["answers"][0].startswith(cards + "?" * (2 - len(typed)) + " "), text
            readable += 1
        else:
            assert (shown["answers"], bool(shown["message"])) == ([""], True), text
    assert 500 < readable < 1400


def test_a_wrong_entry_gets_a_message_beside_it_and_clears_the_answer(visit, publish):
    page = visit(publish(zha_jin_hua))
    hand = page.get_by_label("Your hand")
    wrong = {
        "KDD 9HH": "“KDD”",
        "As As 2d": "only 1 A♠",
        "As 2d 3d 4d": "3 cards",
        "9 9 9s 9 9": "only 4 9",
        "": "at least one",
        "joker 2s 3s": "set Jokers below",
        "nonsense": "9 9 4 or 对9",
        "顺子 A K 9": "cannot make “顺子”",
        "pair A K 9": "cannot make “pair”",
        "9对4": "Which rank",
        "K 9 pair": "Which rank",
        "flush straight A": "one kind",
        "a pair": "at least one",
        "kings": "“kings” does not say how many",
        "flush 9's": "how many",
        "nines and a 4": "a count or a card",
        "a flush": "a count or a card",
        "红桃J85": "Write J♥ 8♥ 5♥ if so, and J♥ 8 5 if not",
        "J 8 5 of hearts": "Write J♥ 8♥ 5♥ if so, and 5♥ J 8 if not",
        "AKs": "Write A♠ K♠ if so",
    }
    for text, message in wrong.items():
        hand.fill("As Ah Kd")
        expect(page.get_by_role("status")).to_contain_text("Pair")
        hand.fill(text)
        expect(hand).to_have_accessible_description(re.compile(message))
        expect(page.get_by_role("status")).to_be_empty()
        expect(page.locator(".calculator svg")).to_have_count(0)


def test_one_suit_is_taken_where_it_can_mean_only_one_thing(visit, publish, answers):
    kinds = {"J♥ 8 5": "J high", "J 8♥ 5": "J high", "9 9 4♥": "Pair", "金花 红桃J85": "Flush"}
    found = answers(visit(publish(zha_jin_hua)), [{"hand": typed} for typed in kinds])
    for kind, shown in zip(kinds.values(), found, strict=True):
        assert kind in shown["answers"][0]


def test_by_touch(visit, publish):
    page = visit(publish(zha_jin_hua))
    hand = page.get_by_label("Your hand")

    def tap(keys):
        for key in keys.split():
            page.get_by_role("button", name=key, exact=True).tap()

    tap("♠ K ♥ 10 ♦ Back ♣ Q")  # over the opening hand
    expect(hand).to_have_value("K♠ 10♥ Q♣")
    expect(page.locator(".category")).to_have_text("K high")
    for keys, held in {
        "K ♠ ♠ 9 ♠ 4 ♥": "K♠ 9♠ 4♥",
        "9 ♠ ♥ 9 ♦ 4 ♣": "9♥ 9♦ 4♣",
        "9 9 4 ♠ ♥ ♦": "9 9 4♦",
        "9 9 4 ♠ ♥ ♦ Back": "9 9",
        "9 9 4 ♠ 10 ♥": "10♥",
        "♠ ♠ K ♦ ♥ 9 4 ♣": "K♠ 9♥ 4♣",
        "♠ K ♥ 9 ♦ 4 ♣ 2 ♥ 3": "2♣ 3♥",
        "♠ K ♥ 9 ♦ 4 2 ♥ ♣ 3": "2♣ 3",
        "♠ Back K ♥ ♦ 9": "K♦ 9",
        "K ♠ Joker ♥ 9": "K♠ Joker 9",
    }.items():
        tap(f"Clear {keys}")
        expect(hand).to_have_value(held)
    hand.fill("AKQ同花")
    tap("Back")
    expect(hand).to_have_value("AKQ")
    for typed, left in {"9s 9h 4": "9s 9h", "9s9h4d": "9s9h", "9s 9h x": "9s 9h", "": ""}.items():
        hand.fill(typed)
        tap("Back")
        expect(hand).to_have_value(left)
    page.get_by_label("Strong opponents").select_option("1")
    sizes = "all => all.map(e => Math.min(e.offsetWidth, e.offsetHeight))"
    assert min(page.eval_on_selector_all(".calculator :is(button, input, select)", sizes)) >= 44
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_by_keyboard(visit, publish):
    page = visit(publish(zha_jin_hua))
    page.get_by_role("button", name="中文").press("Enter")
    for _ in range(3):  # past the contents and the folded code
        page.keyboard.press("Tab")
    page.keyboard.type("黑桃A 红桃A 方块A\n")
    for _ in range(13 + 4 + 3 + 1):
        page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("status")).to_contain_text(re.compile("豹子.*7 人"))


def test_the_address_repeats_the_answer_and_its_language(visit, publish, answers):
    page = visit(publish(zha_jin_hua))
    page.get_by_label("Your hand").fill("A♠ 2♥ 方块3")
    page.get_by_label("Players still in").select_option("9")
    page.get_by_label("A-2-3").select_option("high")
    page.get_by_label("Strong opponents").select_option("3")
    page.get_by_label("Wild ranks").fill("7")
    page.get_by_role("button", name="中文").click()
    page.get_by_role("link", name="Method").click()
    expect(page.get_by_role("status")).to_have_attribute("aria-busy", "false")
    form = page.inner_text(".calculator form")
    assert ("顺子" in form, re.search("[a-z]{3}", form)) == (True, None)
    assert visit(page.evaluate("location.href")).inner_text(".calculator form") == form


def test_after_a_contents_link_and_back_the_address_is_the_screens(visit, publish):
    page = visit(publish(zha_jin_hua))
    page.get_by_label("Your hand").fill("2s2h2d")
    page.get_by_role("link", name="Method").click()
    page.get_by_label("Your hand").fill("AsKsQs")
    page.go_back()
    page.wait_for_function("!location.hash && location.search.includes('hand=AsKsQs')")
    expect(page.get_by_label("Your hand")).to_have_value("AsKsQs")


def test_a_released_address_still_answers(visit, publish):
    page = visit(f"{publish(zha_jin_hua)}?hand=9♠+9♥+4♦&players=6&{OLD_RULES}&lang=zh")
    expect(page.get_by_role("status")).to_contain_text(
        re.compile(r"对子4[01]\.\d% 胜率（6 人没弃牌）")
    )
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("query", ["joker=2", "2.hand=As", "<b>=1"])
def test_an_unknown_parameter_is_reported(query, visit, publish):
    page = visit(f"{publish(zha_jin_hua)}?{query}")
    expect(page.get_by_role("alert")).to_contain_text(f"“{query}”")


def test_a_chinese_browser_starts_in_chinese(visit, publish):
    expect(visit(publish(zha_jin_hua), locale="zh-TW").locator(".category")).to_have_text("对子")


@pytest.mark.parametrize("query", ["players=99", "a23=x", "hand=<img src=x onerror=alert(1)>"])
def test_a_wrong_address_gets_a_message_and_no_answer(query, visit, publish):
    page = visit(f"{publish(zha_jin_hua)}?{query}")
    expect(page.locator("[aria-invalid]")).to_have_attribute("name", query.partition("=")[0])
    expect(page.get_by_role("status")).to_be_empty()
    assert page.locator("img").count() == 0


def test_two_calculators_on_a_page_keep_their_own_inputs(visit, publish):
    page = visit(publish(own, own))
    page.get_by_label("Your hand").first.fill("As As")
    page.get_by_label("Your hand").last.fill("9s Kh")
    hands = visit(page.evaluate("location.href")).locator(".hand")
    expect(hands).to_have_text(["A♠A♠", "9♠K♥"])


def test_without_javascript_and_in_print_there_is_a_still(visit, publish):
    controls = ".calculator :is(input, select, button):visible"
    printed = visit(publish(zha_jin_hua))
    plain = visit(publish(zha_jin_hua), java_script_enabled=False)
    printed.emulate_media(media="print")
    for page in (plain, printed):
        text = page.inner_text(".calculator")
        assert re.search(r"(?s)Pair.*\b4[01]\.\d+%", text)
        assert page.locator(controls).count() == 0
    assert re.search("JavaScript is off.*关闭", plain.inner_text(".reason:visible"))


@pytest.mark.parametrize(
    "lack",
    [
        "delete window.DecompressionStream",
        "delete Element.prototype.replaceChildren",
        "delete String.prototype.replaceAll",
    ],
)
def test_a_browser_that_is_too_old_keeps_the_still_and_is_told_why(lack, browser, publish):
    page = browser.new_page()
    page.add_init_script(lack)
    page.goto(publish(zha_jin_hua))
    expect(page.locator(".still")).to_contain_text(re.compile(r"\b4[01]\.\d+%"))
    expect(page.locator("p.reason")).to_be_visible()
    expect(page.locator("p.reason")).to_contain_text(re.compile("too old.*太旧"))
    page.close()


def test_options_that_a_page_cannot_hold_are_refused_at_once():
    with pytest.raises(ValueError, match="make 100 games"):
        calculators.showdown(pytest.fail, options={"a": range(10), "b": range(10)})
    with pytest.raises(ValueError, match="give the function"):
        calculators.showdown(zhajinhua.game(), options=zhajinhua.HOUSE_RULES)
    with pytest.raises(ValueError, match="wild_cards needs"):
        calculators.showdown(zhajinhua.game(jokers=2), wild_cards=True)


def test_tables_too_large_for_a_page_leave_a_still_that_says_so():
    data, metadata = calculators.Calculator([], {"big": "x" * 2_000_000}, [])._repr_mimebundle_()
    assert ("over a page's limit" in data["text/html"], metadata) == (True, {})


def test_the_opening_rules_need_not_be_among_the_options():
    rules, options = {"a23": "high", "jokers": 2}, {"jokers": [0]}
    made = calculators.showdown(
        zhajinhua.game, "joker As Ah", rules=rules, options=options, deals=1000
    )
    assert "Three of a kind" in repr(made)
    assert list(made.tables["games"]) == ["0", "2"]


def test_the_page_opens_on_the_notebooks_wild_cards(visit, publish):
    rules = {"jokers": 1, "wild": lambda card: card.rank == 2}
    settings = {"rules": rules, "wild_cards": True, "deals": 1000}
    page = visit(publish(lambda: calculators.showdown(zhajinhua.game, "joker 2s 9h", **settings)))
    expect(page.locator(".category")).to_have_text("Three of a kind")
    expect(page.get_by_role("status")).to_contain_text("Wild: 2♦2♣2♥2♠Joker")


def test_tables_that_were_saved_for_an_earlier_script_give_their_still():
    html = live("<p>The still</p>", json.dumps({"scripts": ["cards", "hands"], "tables": {}}))
    assert ("The still" in html, "again" in html, "<script" in html) == (True, True, False)
