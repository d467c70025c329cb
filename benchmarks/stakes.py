"""Time the exact sheets, on one core. Usage: python benchmarks/stakes.py"""

import time
from collections.abc import Callable
from typing import Any

from cardlab import niuniu, zhajinhua
from cardlab.stakes import DealtSheet

BONUS = {"straight": 1, "three of a kind": 4, "straight flush": 5}
RICH = niuniu.MULTIPLIERS | {"five faces": 4, "bomb": 5, "five small": 8}


def ante_and_play(**rules: Any) -> DealtSheet:
    game = zhajinhua.game(straight_beats_flush=True, **rules)

    def settle(mine: str, theirs: str, result: int) -> dict[str, int]:
        qualifies = game.categories.index(theirs) >= game.categories.index("Q high")
        return {"fold": -1, "play": (2 * result if qualifies else 1) + BONUS.get(mine, 0)}

    return game.banked(settle)


def may_double(mine: str, theirs: str, result: int) -> dict[str, int]:
    return {"stay": result, "double": 2 * result}


def timed(name: str, work: Callable[[], Any]) -> Any:
    start = time.process_time()
    found = work()
    print(f"{name:<62}{time.process_time() - start:8.3f} s", flush=True)
    return found


def main() -> None:
    ante_and_play(a23="high").worst_case(16)  # loads the compiled code and the solver
    timed("Three Card Poker: rank, count and choose", ante_and_play)
    timed("Niu Niu: rank 2,598,960 hands", niuniu.game)
    timed("Niu Niu: count 3,986,646,103,440 deals", niuniu.sheet)
    sheet = timed("Niu Niu: reprice", lambda: niuniu.sheet(commission=0.05))
    timed("Niu Niu: the chance of being ahead after 100,000 rounds", lambda: sheet.ahead(10**5))
    timed("Niu Niu: a bankroll for 1,000 rounds", lambda: sheet.bankroll(0.01, 1000))
    timed("Niu Niu: the best choice for each hand", lambda: niuniu.game().banked(may_double))
    rich = niuniu.sheet(RICH, specials=list(niuniu.SPECIALS))
    timed("Niu Niu with special hands: the worst case against 9", lambda: rich.worst_case(9))


if __name__ == "__main__":
    main()
