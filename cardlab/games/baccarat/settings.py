"""House rules as data: the rule file and the presets."""

import os
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from cardlab._engine.kernels import Array
from cardlab._input.labels import choice, tidy
from cardlab._input.numbers import exactly
from cardlab.files import DATA, read_json, refuse_near_misses, validated
from cardlab.games.baccarat.rounds import PLAYERS_MOVE, STOOD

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
MOST_CHIPS = 10**12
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
    """Chips or odds, exactly as they were written."""
    return exactly(name, value, low, MOST_CHIPS)


def _one_of(*options: str) -> BeforeValidator:
    return BeforeValidator(lambda value: choice("this", value, options))


def _every_total(rows: dict[str, Any]) -> dict[str, Any]:
    if missing := [total for total in TOTALS if total not in rows]:
        raise ValueError(f"the row for a total of {missing[0]} is missing; give all of 0 to 9")
    return dict(sorted(rows.items()))


def _prices(odds: dict[str, Any]) -> dict[str, Any]:
    return {bet: _price(bet, odds[bet]) for bet in LABELS if bet in odds}


def _price(bet: str, odds: object) -> Fraction | tuple[Fraction, ...]:
    """A bet's odds. Lucky 6 may have two, for a win on two cards and on three."""
    name = f"{bet}, with its stake,"
    if bet == "lucky6" and isinstance(odds, list | tuple) and len(odds) == 2:
        return tuple(amount(name, price, 1) for price in odds)
    return amount(name, odds, 1)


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
        moves = np.empty((10, 10, PLAYERS_MOVE + 1), str)
        moves[:, :, :PLAYERS_MOVE] = list(self.banker_rule.values())
        moves[:, :, PLAYERS_MOVE] = [[move] for move in self.player_rule.values()]
        if self.naturals:
            moves[8:] = moves[:, 8:] = "s"
        return np.asarray(moves == "h", np.int8)

    def label(self, bet: str) -> str:
        english, chinese = LABELS[bet].rsplit(" ", 1)
        given = self.betresult.get(bet, chinese).strip()
        return given if tidy(english) in tidy(given) else f"{english} {given}".strip()


def load(source: str | Path | Settings, overrides: dict[str, Any]) -> Settings:
    """Settings with overrides; one for a table changes only the rows that it names."""
    content = _content(source)
    refuse_near_misses(content, Settings.model_fields)
    for keyword, value in overrides.items():
        key = choice("a keyword", keyword, Settings.model_fields)
        rows = content.get(key, {})
        if isinstance(value, dict) and isinstance(rows, dict):
            value = rows | {tidy(str(row)): cells for row, cells in value.items()}
        content[key] = value
    return validated(Settings, content, "the rules" if isinstance(source, Settings) else source)


def _content(source: str | Path | Settings) -> dict[str, Any]:
    if isinstance(source, Settings):
        return dict(source)
    found = PRESETS.get(tidy(source), source) if isinstance(source, str) else source
    if isinstance(found, dict):
        return {tidy(key): value for key, value in found.items()}
    if not os.path.exists(os.path.expanduser(str(found))):
        raise ValueError(f"{str(source)!r} is neither a file nor one of {', '.join(PRESETS)}")
    return read_json(found)
