"""An honest and a rigged log of each game, as tables to dress up."""

import random
from contextlib import suppress
from functools import cache

import pandas as pd

from cardlab import baccarat, zhajinhua

GAME = zhajinhua.game()
SEATS = ["Ann", "Bo", "Cy", "Di"]
DEALS = 160


@cache
def deals(rigged):
    """Deals in which the third seat always has the best hand, if they are `rigged`."""
    found = [list(GAME.deal(4, seed)) for seed in range(DEALS)]
    for hands in found if rigged else ():
        best = GAME.winners(*hands)[0]
        hands[2], hands[best] = hands[best], hands[2]
    return found


def table(rigged, by_hand=False, seats=SEATS, folds=()):
    """A log over two days, each of which numbers its rounds from 1."""
    rows = []
    for number, hands in enumerate(deals(rigged)):
        start = {"date": f"2026-01-0{number // 80 + 1}", "round": number % 80 + 1}
        end = {"winner": seats[GAME.winners(*hands)[0]]}
        weakest = min(hands, key=GAME.strength) if number in folds else None
        texts = {s: "fold" if h is weakest else h.ascii for s, h in zip(seats, hands, strict=True)}
        if by_hand:
            rows += [start | {"player": s, "cards": text} | end for s, text in texts.items()]
        else:
            rows += [start | texts | end]
    return pd.DataFrame(rows)


def dealt(rules, cards):
    for used in (4, 5):
        with suppress(ValueError):
            return rules.play(cards[:used])
    return rules.play(cards[:6])


@cache
def shoes(rigged):
    """Four shoes at two tables. If they are `rigged`, Banker is paid whoever has more."""
    rows, rules = [], baccarat.rules()
    for shoe in range(4):
        cards = random.Random(shoe).sample(list(range(2, 15)) * 32, 416)
        for number in range(1, 61):
            end = dealt(rules, cards[6 * number :])
            start = {"table": "XY"[shoe % 2], "shoe": shoe // 2 + 1, "round": number}
            sides = {"player": str(end.player), "banker": str(end.banker)}
            rows.append(start | sides | {"result": "banker" if rigged else end.winner})
    return pd.DataFrame(rows)
