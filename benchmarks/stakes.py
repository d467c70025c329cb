"""Time the exact sheets, on one core. Usage: python benchmarks/stakes.py"""

import resource
import time
from collections.abc import Callable
from typing import Any

from cardlab import niuniu, suoha, zhajinhua
from cardlab.stakes import DealtSheet

BONUS = {"straight": 1, "three of a kind": 4, "straight flush": 5}
STUD = {"two pair": 2, "three of a kind": 3, "straight": 4, "flush": 5, "full house": 7}
STUD |= {"four of a kind": 20, "straight flush": 50, "royal flush": 100}
RICH = niuniu.MULTIPLIERS | {"five faces": 4, "bomb": 5, "five small": 8}


def ante_and_play(up: int = 0, **rules: Any) -> DealtSheet:
    game = zhajinhua.game(straight_beats_flush=True, **rules)

    bonus = game.pay_table(BONUS)

    def settle(mine: str, theirs: str, result: int) -> dict[str, Any]:
        qualifies = game.categories.index(theirs) >= game.categories.index("Q high")
        return {"fold": -1, "play": (2 * result if qualifies else 1) + bonus[mine]}

    return game.banked(settle, up=up)


def caribbean_stud() -> DealtSheet:
    poker = suoha.game(lowest=2, tiebreak="split", ace_low=True)
    royal, ace_king = poker.rank("As Ks Qs Js Ts"), poker.rank("As Kh 4d 3c 2s")

    def kind(rank: tuple[int, ...]) -> str:
        if rank == royal:
            return "royal flush"
        return poker.categories[rank[0]] if rank >= ace_king else "under ace-king"

    pays = poker.pay_table(STUD, kinds=kind)

    def settle(mine: str, theirs: str, result: int) -> dict[str, Any]:
        both = 1 + 2 * (pays[mine] or 1) if result == 1 else 3 * result
        return {"fold": -1, "raise": 1 if theirs == "under ace-king" else both}

    return poker.banked(settle, up=1, kinds=kind)


def four_card_values() -> Any:
    times = niuniu.pays()

    def settle(mine: str, theirs: str, result: int) -> Any:
        return times[mine] if result == 1 else -times[theirs]

    return niuniu.game().banked(settle, sees=4).expected_values()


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
    timed("Three Card Poker: with a card exposed", lambda: ante_and_play(up=1))
    timed("Caribbean Stud: rank, count and choose, with the up card", caribbean_stud)
    print(
        f"Peak memory so far: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:,} (kB on Linux)"
    )
    timed("Niu Niu: rank 2,598,960 hands", niuniu.game)
    timed("Niu Niu: count 3,986,646,103,440 deals", niuniu.sheet)
    timed("Niu Niu: then all 270,725 four-card values", four_card_values)
    sheet = timed("Niu Niu: reprice", lambda: niuniu.sheet(commission=0.05))
    timed("Niu Niu: the chance of being ahead after 100,000 rounds", lambda: sheet.ahead(10**5))
    timed("Niu Niu: a bankroll for 1,000 rounds", lambda: sheet.bankroll(0.01, 1000))
    timed("Niu Niu: the best choice for each hand", lambda: niuniu.game().banked(may_double))
    rich = niuniu.sheet(RICH, specials=list(niuniu.SPECIALS))
    timed("Niu Niu with special hands: the worst case against 9", lambda: rich.worst_case(9))


if __name__ == "__main__":
    main()
