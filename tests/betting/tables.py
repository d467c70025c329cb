"""Rules and players for the tests of a full table."""

from cardlab import Showdown, zhajinhua
from cardlab.betting import Rules, habit

GAME = zhajinhua.game()
SIX = Rules(seats=6)
APP = Rules(
    seats=5,
    rounds=10,
    cap=16,
    blind_limit=4,
    side_show=True,
    seen_asks_blind=False,
    pot_limit=128,
    rake="5%",
)
PLAYERS = {
    "a": habit(stay="pair"),
    "b": habit(stay="A high", accept="pair"),
    "c": habit(blind_turns=1, stay="pair", raise_with="flush"),
    "d": habit(blind_turns=1, stay="K high", compare_from=2, accept="pair"),
    "e": habit(blind_turns=2, stay="pair", raise_with="straight", compare_from=3),
    "f": habit(blind_turns="all", stay="pair"),
}
APP_PLAYERS = {name: player for name, player in PLAYERS.items() if name != "b"}


def high_card(cards):
    return Showdown(cards, 1, lambda hand: (0, hand[0].rank), ["card"])


def plainly(player):
    """The same player as a reader's own function, which is played by the plain rules."""
    return lambda spot: player(spot)


def random_rules(random):
    seats, look_from = random.randint(2, 9), random.choice([1, 1, 2])
    return Rules(
        seats=seats,
        rounds=random.choice([1, 2, 3, 6, 20]),
        cap=random.choice([1, 3, 4, 64]),
        seen_pays=random.choice([1, 1.5, 2]),
        compare_from=random.choice([1, 2, 4]),
        compare_pays=random.choice([0, 1, 2]),
        blind=random.choice([True, False, [random.random() < 0.5 for _ in range(seats)]]),
        look_from=look_from,
        blind_limit=random.choice([None, look_from - 1, 3]),
        side_show=random.random() < 0.5,
        seen_asks_blind=random.random() < 0.5,
        pot_limit=random.choice([None, 20, 128]),
        rake=random.choice([0, "5%"]),
    )
