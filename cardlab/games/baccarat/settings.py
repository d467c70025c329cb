"""House rules as data: the rule file and the presets."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from cardlab._engine.kernels import Array
from cardlab._input.labels import choice, covered, named, tidy
from cardlab._input.pays import ODDS, read_pay
from cardlab.files import DATA, read_json, refuse_near_misses, validated
from cardlab.games.baccarat.rounds import PLAYERS_MOVE, STOOD
from cardlab.games.house_rules import renamed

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
_USUAL_NAMES = (  # by which a bet is still known when a rule file gives it another label
    LABELS,
    {bet: label.rsplit(" ", 1)[0] for bet, label in LABELS.items()},
    {"banker": "莊家", "player": "閒家", "tie": "和局"},
)
MOST_CHIPS = 10**12  # so that a float still shows an amount to a hundredth of a chip
# A bookmaker's 8/1 leaves out the stake, while the number 8/1 in a rule file includes it.
SLASHED = re.compile(r"([\d.,]+) */ *([\d.,]+)")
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


def bet_named(typed: object, labels: Mapping[str, str] = LABELS) -> str:
    """The key among `labels` of a bet that is `typed` as its key, its label or a usual name.

    >>> bet_named("庄对"), bet_named("Lucky 6"), bet_named("和", {"tie": "Tie 平"})
    ('bpair', 'lucky6', 'tie')
    """
    usual = [{bet: names[bet] for bet in labels if bet in names} for names in _USUAL_NAMES]
    fitting = next((names for names in (labels, *usual) if covered(typed, names)), labels)
    return str(named(typed, fitting, "a bet at this table"))


def _one_of(*options: str) -> BeforeValidator:
    return BeforeValidator(lambda value: choice("this", value, options))


def _every_total(rows: dict[str, Any]) -> dict[str, Any]:
    if missing := [total for total in TOTALS if total not in rows]:
        raise ValueError(f"the row for a total of {missing[0]} is missing; give all of 0 to 9")
    return dict(sorted(rows.items()))


def _prices(odds: dict[str, Any]) -> dict[str, Any]:
    return {bet: _price(bet, odds[bet]) for bet in LABELS if bet in odds}


def _price(bet: str, odds: object) -> Any:
    """A bet's odds with the stake, which a bare number includes already.

    Lucky 6 may have two, for a win on two cards and on three.
    """
    if bet == "lucky6" and isinstance(odds, list | tuple) and len(odds) == 2:
        return _price(f"{bet} on two cards", odds[0]), _price(f"{bet} on three cards", odds[1])
    if isinstance(odds, str) and ODDS.fullmatch(tidy(odds)):
        return 1 + read_pay(bet, odds, 0, MOST_CHIPS - 1)
    return read_pay(f"{bet}, with its stake,", odds, 1, MOST_CHIPS)


ByBet = BeforeValidator(partial(renamed, read=bet_named))
Total = Annotated[str, _one_of(*TOTALS)]
Move = Annotated[str, _one_of("h", "s")]
Row = Annotated[list[Move], Field(min_length=STOOD + 1, max_length=STOOD + 1)]


class Settings(BaseModel, frozen=True):
    """A rule file, checked: a field for each of its keys. `odds` include the stake."""

    player_rule: Annotated[dict[Total, Move], AfterValidator(_every_total)]
    banker_rule: Annotated[dict[Total, Row], AfterValidator(_every_total)]
    odds: Annotated[dict[str, Any], Field(min_length=1), ByBet, AfterValidator(_prices)]
    betresult: Annotated[dict[str, str], ByBet] = {}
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

    def in_words(self) -> str:
        """The shoe and the drawing rules, a sentence to a line."""

        def where(moves: Iterable[str], names: Iterable[str]) -> str:
            return ", ".join(n for n, move in zip(names, moves, strict=True) if move == "h")

        lines = [f"Baccarat from {self.decks} × 52 cards. A side's total is its last digit."]
        lines += ["A two-card 8 or 9 ends the round."] if self.naturals else []
        lines += [f"Player draws on: {where(self.player_rule.values(), TOTALS) or 'nothing'}."]
        for total, row in self.banker_rule.items():
            if thirds := where(row, [*TOTALS, "none"]):
                lines += [f"Banker draws on {total} if Player's third card is worth: {thirds}."]
        return "\n".join(lines)

    def label(self, bet: str) -> str:
        """The name to show for `bet`: its English name, then the file's label or the Chinese."""
        english, chinese = LABELS[bet].rsplit(" ", 1)
        given = self.betresult.get(bet, chinese).strip()
        return given if tidy(english) in tidy(given) else f"{english} {given}".strip()


def load(source: str | Path | Settings, overrides: dict[str, Any]) -> Settings:
    """Checked settings from `source`, a preset, a path or settings, with `overrides` by key.

    An override for a table, such as `odds`, changes only the rows that it names.
    """
    content = _content(source)
    refuse_near_misses(content, Settings.model_fields)
    for keyword, value in overrides.items():
        key = choice("a keyword", keyword, Settings.model_fields)
        if key == "odds" and (slashed := SLASHED.search(tidy(repr(value)))):
            raise ValueError(
                f"the odds {slashed[0]!r} could be read two ways; write "
                f"'{slashed[1]} to {slashed[2]}' if the stake comes back as well, or "
                f"'{slashed[1]} for {slashed[2]}' if that figure includes it"
            )
        rows = content.get(key, {})
        if isinstance(value, dict) and isinstance(rows, dict):
            read = bet_named if key in ("odds", "betresult") else lambda total: tidy(str(total))
            value = renamed(rows, read) | renamed(value, read)
        content[key] = value
    return validated(Settings, content, "the rules" if isinstance(source, Settings) else source)


def _content(source: str | Path | Settings) -> dict[str, Any]:
    found = PRESETS.get(tidy(source), source) if isinstance(source, str) else source
    if isinstance(found, Settings | dict):
        return {tidy(key): value for key, value in dict(found).items()}
    if not os.path.exists(os.path.expanduser(str(found))):
        raise ValueError(f"{str(source)!r} is neither a file nor one of {', '.join(PRESETS)}")
    return read_json(found)
