"""House rules as data: the rule file, the presets and the bets that they can name."""

import os
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from cardlab.checks import choice, tidy
from cardlab.files import DATA, read_json, refuse_near_misses, validated
from cardlab.games.baccarat.rounds import STOOD, Round
from cardlab.kernels import Array

LABELS = {
    "banker": "Banker 莊",
    "player": "Player 閒",
    "tie": "Tie 和",
    "bpair": "Banker pair 莊對",
    "ppair": "Player pair 閒對",
    "bankerking": "Banker king 莊天王",
    "playerking": "Player king 閒天王",
    "tiepair": "Tie pair 平對",
    "lucky6": "Lucky 6 幸運六",
    "dragon7": "Dragon 7 龍七",
    "panda8": "Panda 8 熊貓八",
}
TOTALS = list("0123456789")
_BANKER = 3 * ["HHHHHHHHHHH"] + ["HHHHHHHHSHH", "SSHHHHHHSSH", "SSSSHHHHSSH", "SSSSSSHHSSS"]
_TABLES = {
    "player_rule": dict(zip(TOTALS, "HHHHHHSSSS", strict=True)),
    "banker_rule": dict(zip(TOTALS, map(list, _BANKER + 3 * ["S" * 11]), strict=True)),
}
_ODDS = {"banker": 2, "player": 2, "tie": 9, "bpair": 12, "ppair": 12}
PRESETS: dict[str, Path | dict[str, Any]] = {
    "standard": _TABLES | {"odds": _ODDS | {"banker": "1.95"}},
    "no_commission": _TABLES | {"odds": _ODDS | {"lucky6": [13, 21]}, "banker_pays": "half_on_6"},
    "ez": _TABLES | {"odds": _ODDS | {"dragon7": 41, "panda8": 26}, "banker_pays": "push_on_7"},
    "roadside": DATA / "baccarat_roadside.json",
}


def amount(name: str, value: object, low: float) -> Fraction:
    """A number exactly as it was written, quoted or not, so that 1.95 is 39/20."""
    with suppress(ValueError, OverflowError):
        written = value if isinstance(value, Fraction) else tidy(str(value))
        if low <= float(written) <= 1e12:
            return Fraction(written if float(written) else 0)  # never 1e-999999999 in full
    raise ValueError(f"{name} must be a number from {low} to 10^12, not {value!s:.40}")


def _one_of(*options: str) -> BeforeValidator:
    return BeforeValidator(lambda value: choice("this", value, options))


def _every_total(rows: dict[str, Any]) -> dict[str, Any]:
    if missing := [total for total in TOTALS if total not in rows]:
        raise ValueError(f"the row for a total of {missing[0]} is missing; give all of 0 to 9")
    return dict(sorted(rows.items()))


def _prices(odds: dict[str, Any]) -> dict[str, list[Fraction]]:
    """Each bet's odds on two cards and on three, which differ only for Lucky 6."""
    two = isinstance(six := odds.get("lucky6"), list | tuple) and len(six) == 2
    both = {bet: price if two and bet == "lucky6" else 2 * [price] for bet, price in odds.items()}
    return {bet: [amount(f"{bet}, with its stake,", x, 1) for x in both[bet]] for bet in both}


Total = Annotated[str, _one_of(*TOTALS)]
Name = Annotated[str, _one_of(*LABELS)]
Move = Annotated[str, _one_of("h", "s")]
Row = Annotated[list[Move], Field(min_length=STOOD + 1, max_length=STOOD + 1)]


class Settings(BaseModel, frozen=True):
    """A rule file, checked."""

    player_rule: Annotated[dict[Total, Move], AfterValidator(_every_total)]
    banker_rule: Annotated[dict[Total, Row], AfterValidator(_every_total)]
    odds: Annotated[dict[Name, Any], Field(min_length=1), AfterValidator(_prices)]
    betresult: dict[Name, str] = {}
    time: Annotated[float, Field(gt=0)] | None = None
    decks: Annotated[int, Field(ge=1, le=8), BeforeValidator(lambda x: tidy(str(x)))] = 8
    naturals: bool = True
    ties_push: bool = True
    banker_pays: Annotated[str, _one_of("always", "half_on_6", "push_on_7")] = "always"
    king_reading: Annotated[str, _one_of("total", "natural", "win")] = "total"

    def drawing(self) -> Array:
        """The two tables and the natural rule as one array, for `play`."""
        moves = np.empty((10, 10, STOOD + 2), str)
        moves[:, :, :-1] = list(self.banker_rule.values())
        moves[:, :, -1] = [[move] for move in self.player_rule.values()]
        if self.naturals:
            moves[8:] = moves[:, 8:] = "s"
        return np.asarray(moves == "h", np.int8)

    def label(self, bet: str) -> str:
        english, chinese = LABELS[bet].rsplit(" ", 1)
        given = self.betresult.get(bet, chinese).strip()
        return given if tidy(english) in tidy(given) else f"{english} {given}".strip()

    def gain(self, bet: str, end: Round) -> tuple[int, int]:
        """What one chip on `bet` gains, as a ratio of integers."""
        player, banker, winner = end.player, end.banker, end.winner
        side = player if bet == "playerking" else banker
        reading = {"total": True, "natural": side.natural, "win": bet == f"{winner}king"}
        king = side.total >= 8 and reading[self.king_reading]
        wins = {
            winner: True,
            "bpair": banker.pair,
            "ppair": player.pair,
            "bankerking": king,
            "playerking": king,
            "tiepair": winner == "tie" and player.pair and banker.pair,
            "lucky6": winner == "banker" and banker.total == 6,
            "dragon7": winner == "banker" and (banker.total, banker.cards) == (7, 3),
            "panda8": winner == "player" and (player.total, player.cards) == (8, 3),
        }
        gain = self.odds[bet][banker.cards - 2] - 1 if wins.get(bet) else -1
        if bet in ("banker", "player") and winner == "tie" and self.ties_push:
            return 0, 1
        if bet == "banker" and wins["dragon7"] and self.banker_pays == "push_on_7":
            return 0, 1
        if bet == "banker" and wins["lucky6"] and self.banker_pays == "half_on_6":
            gain /= 2
        return gain.numerator, gain.denominator


def load(source: str | Path, overrides: dict[str, Any]) -> Settings:
    """A preset or a file, then overrides; one for a table changes only the rows that it names."""
    found = PRESETS.get(tidy(source), source) if isinstance(source, str) else source
    if not isinstance(found, dict) and not os.path.exists(os.path.expanduser(str(found))):
        raise ValueError(f"{str(source)!r} is neither a file nor one of {', '.join(PRESETS)}")
    content = (
        {tidy(k): v for k, v in found.items()} if isinstance(found, dict) else read_json(found)
    )
    refuse_near_misses(content, Settings.model_fields)
    for keyword, value in overrides.items():
        key = choice("a keyword", keyword, Settings.model_fields)
        if isinstance(value, dict) and isinstance(rows := content.get(key, {}), dict):
            value = rows | {tidy(str(row)): cells for row, cells in value.items()}
        content[key] = value
    return validated(Settings, content, source)
