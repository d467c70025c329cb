"""A bet's maths sheet: every way it can end, and all that follows from them."""

import inspect
import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from cardlab._engine.figures import readable
from cardlab._engine.runs import checked
from cardlab._engine.tables import NO_MATHS, table_html
from cardlab._input.labels import named
from cardlab._input.names import names
from cardlab._input.numbers import ROUNDING, flag, share, whole, whole_seed, wholes
from cardlab._input.pays import MOST_PAY, read_pay, read_pays
from cardlab.distributions import Distribution, common_step
from cardlab.estimates import AtMost, Estimate, percent_spec
from cardlab.files import save_csv
from cardlab.stakes import amounts, ruin

MOST_GUESSES = 40  # at a pay; each change of strategy on the way takes two or so
LONGEST_GUESS = 10**4  # bits; guesses grow so long only if the edge is no straight line in the pay
LEAST_RISK = 1e-12  # a chance of ruin is a float, good to about a thousandth of this
SIDES = names({side: side for side in ("house", "bettor", "neither")}, "a side that a bet favours")
Rows: TypeAlias = list[dict[str, Any]]


class Line(NamedTuple):
    """One way for a bet to end. `pay` is the gain on a stake of 1: -1 is a loss, and 0 a push."""

    outcome: str
    ways: int
    pay: Fraction
    label: str = ""  # a longer name to show


class Sheet:
    """A return table, from lines of (outcome, ways, pay). All of it is from the bettor's side.

    `ways` is a whole number, or a Fraction such as a chance; Fractions are scaled to whole ways.
    `stake` says what the pays and the edge are a share of, and `note` is shown with the table.
    `sections` maps headings, such as "Game and rules", to words for the sheet's own page.

    >>> red = Sheet([("red", 18, 1), ("black", 18, -1), ("zero", 1, -0.5)], name="Red")
    >>> red.edge, red.hit_rate, red.pay_for("red", edge=0)
    (Fraction(1, 74), Fraction(18, 37), Fraction(37, 36))
    """

    has_choices = False  # whether the ways follow a strategy that is best at these pays
    most_players = 1000  # who back one outcome: more than any table seats

    def __init__(
        self,
        lines: Iterable[Iterable[Any]],
        *,
        name: str = "",
        stake: str = "the stake",
        note: str = "",
        sections: Mapping[str, str] | None = None,
    ) -> None:
        self.lines = _checked(lines)
        self.name, self.stake, self.note = str(name), str(stake), str(note)
        self.sections = dict(sections or {})
        ways: Counter[Fraction] = Counter()
        for line in self.lines:
            ways[line.pay] += line.ways
        self.gains = Distribution(ways)

    @property
    def edge(self) -> Fraction:
        """The house's mean gain on a stake of 1."""
        return -Fraction(self.gains.mean)

    @property
    def rtp(self) -> Fraction:
        """The return to player: what a stake of 1 becomes, on average."""
        return 1 - self.edge

    @property
    def hit_rate(self) -> Fraction:
        """The chance of a gain. A push is not a hit."""
        return self.gains.chance(lambda gain: gain > 0)

    @property
    def sd(self) -> float:
        """The standard deviation of one round's gain, in stakes."""
        return self.gains.sd

    @property
    def favours(self) -> str:
        """Who gains on average: "house", "bettor" or "neither"."""
        return SIDES["house" if self.edge > 0 else "bettor" if self.edge < 0 else "neither"]

    def to_frame(self) -> pd.DataFrame:
        """Each outcome's exact ways, chance, pay and return. The returns add up to -`edge`."""
        rows = []
        for line in self.lines:
            chance = Fraction(line.ways, self.gains.total)
            rows.append((line.ways, chance, line.pay, chance * line.pay))
        outcomes = pd.Index([line.outcome for line in self.lines], name="outcome")
        return pd.DataFrame(rows, outcomes, ["ways", "chance", "pay", "return"], dtype=object)

    def save_csv(self, path: str | Path) -> None:
        """Write the return table to `path`. An existing file is never replaced."""
        save_csv(self.to_frame(), path)

    def line(self, outcome: str) -> Line:
        """An outcome's line, by its name or label."""
        outcome = named(outcome, self._labels, "an outcome of this bet")
        return next(line for line in self.lines if line.outcome == outcome)

    def repriced(self, pays: Mapping[str, Any]) -> "Sheet":
        """The same bet, with other `pays` for some outcomes, as in {"flush": 3}."""
        if self.has_choices:
            raise ValueError(
                "other pays may change the best choices, which this sheet cannot make again. "
                "Change the pay in the experiment's function, or reprice before given. "
                "stakes.pay_for(function, edge) solves any function from a pay to a sheet"
            )
        changes = read_pays(pays, self._labels, "an outcome of this bet")
        lines = [line._replace(pay=changes.get(line.outcome, line.pay)) for line in self.lines]
        return Sheet(lines, **self._words)

    def pay_for(self, outcome: str, edge: Any) -> Fraction:
        """What one `outcome` must pay for the house to have this `edge`, such as 0.03 or "3%"."""
        line = self.line(outcome)
        outcome = line.outcome
        if not line.ways:
            raise ValueError(f"{outcome!r} never happens, so its pay cannot move the edge")
        found = pay_for(lambda pay: self.repriced({outcome: pay}), edge, near=line.pay)
        if found < 0 < line.pay:
            most = f"{float(self.repriced({outcome: 0}).edge):.4%}"
            raise ValueError(f"even if {outcome!r} pays nothing, the edge is only {most}")
        return found

    def ahead(
        self, rounds: int, *, banker: bool = False, or_level: bool = False, seed: int = 1
    ) -> Fraction | float | Estimate:
        """The chance that the bettor, or the `banker`, has gained after so many rounds.

        `or_level` counts breaking even too, and `seed` is for the rare case that is sampled.
        It is a Fraction if that is quick, and else a float that is right to six figures. Only when
        the totals are too many to list, as with a pay of 0.9537182, is it sampled.

        >>> coin = Sheet([("heads", 1, 1), ("tails", 1, -1)])
        >>> coin.ahead(4), coin.ahead(4, or_level=True), round(coin.ahead(10**6), 6)
        (Fraction(5, 16), Fraction(11, 16), 0.499601)
        """
        rounds = whole("rounds", rounds, 1, ruin.MOST_ROUNDS)
        least = 0 if flag("or_level", or_level) else 1
        return ruin.ahead(self._in_chips(banker), rounds, least, whole_seed(seed))

    def bankroll(
        self, risk: Any = 0.01, rounds: int | None = None, *, banker: bool = False
    ) -> Fraction | AtMost:
        """The fewest stakes that pay every loss as it comes, but for a `risk` of ruin.

        That is over so many `rounds` or, for the side that has the edge, for ever. It is for the
        bettor or the `banker`, and is only an `AtMost` if the exact figure would be slow.

        >>> Sheet([("win", 2, 1), ("lose", 1, -1)]).bankroll(risk=1 / 8)
        Fraction(2, 1)
        """
        gains = self._in_chips(banker)
        if rounds is not None:
            rounds = whole("rounds", rounds, 1, ruin.MOST_ROUNDS)
        elif gains.mean <= 0 and min(gains) < 0:
            who = "banker" if banker else "bettor"
            raise ValueError(f"the {who} has no edge, so no bankroll lasts for ever; give rounds=")
        return ruin.bankroll(gains, rounds, float(_read_risk(risk))) * self._chip

    def banker_risk(
        self,
        players: int | Iterable[int] | None = None,
        rounds: int = 100,
        risk: Any = 0.01,
        *,
        shared: bool = False,
        nights: int = 10_000,
        seed: int = 1,
    ) -> pd.DataFrame:
        """The bank's prospects against so many `players`, 1 to 5 by default, who each stake 1.

        With `shared`, they all back one outcome, as at roulette, and it is counted. Otherwise each
        is dealt a hand, which only a showdown game's sheet can do, in so many `nights` from `seed`.

        `mean`, `sd`, `worst_seen` and `worst_case` are for one round. `ahead` and `bankroll` are
        for a night of `rounds`, and `risk` is the chance of ruin that the bankroll allows.
        """
        default = range(1, min(self.most_players, 5) + 1)
        sizes = wholes("players", default if players is None else players, 1, self.most_players)
        risk, (nights, seed) = _read_risk(risk), checked("nights", nights, seed)
        if flag("shared", shared):
            rows = self._shared_risks(sizes, rounds, risk, seed)
        else:
            rows = self._separate_risks(sizes, rounds, risk, nights, seed)
        frame = pd.DataFrame(rows, pd.Index(sizes, name="players"), dtype=object)
        frame.attrs = {"rounds": int(rounds), "risk": risk, "shared": bool(shared)}
        return frame

    def _shared_risks(self, sizes: list[int], rounds: int, risk: Fraction, seed: int) -> Rows:
        ahead = self.ahead(rounds, banker=True, seed=seed)
        bankroll = self.bankroll(risk, rounds, banker=True)
        return [
            {
                "mean": size * self.edge,
                "sd": size * self.sd,
                "worst_case": size * max(self.gains),
                "ahead": ahead,
                "bankroll": bankroll * size,
            }
            for size in sizes
        ]

    def _separate_risks(
        self, sizes: list[int], rounds: int, risk: Fraction, nights: int, seed: int
    ) -> Rows:
        if sizes != [1]:
            raise ValueError(
                "this sheet knows one player's round, and not how several players' gains go "
                "together. Give shared=True if they all back one outcome, as at roulette or "
                "baccarat, or else players=1. A Showdown's side_bet and banked deal each a hand"
            )
        return self._shared_risks(sizes, rounds, risk, seed)

    @property
    def _words(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("name", "stake", "note", "sections")}

    @cached_property
    def _labels(self) -> dict[str, str]:
        return {line.outcome: line.label or line.outcome for line in self.lines}

    @cached_property
    def _chip(self) -> Fraction:
        return common_step(self.gains)

    def _in_chips(self, banker: bool) -> Distribution:
        chip = -self._chip if flag("banker", banker) else self._chip
        return self.gains.map(lambda gain: gain / chip)

    @property
    def summary(self) -> list[str]:
        """The sentences under the table."""
        edge, rtp, hits = (_percent(each) for each in (self.edge, self.rtp, self.hit_rate))
        figures = (
            f"The house edge is {edge} of {self.stake}, and the return to player {rtp}. "
            f"The hit rate is {hits}, and the standard deviation {self.sd:,.4f}."
        )
        gain = _percent(-self.edge)
        warning = f"⚠ This table favours the bettor, who gains {gain} of {self.stake} on average."
        return [*([warning] if self.edge < 0 else []), figures, *filter(None, [self.note])]

    def _rows(self) -> list[list[str]]:
        """The table as text, from its heading to its total."""
        rows = [["Outcome", "Ways", "Chance", "Pays", "Return"]]
        for outcome, ways, chance, pay, part in self.to_frame().itertuples():
            figures = [readable(ways), _percent(chance), amounts.in_words(pay), _percent(part)]
            rows.append([self._labels[outcome], *figures])
        return [*rows, ["Total", readable(self.gains.total), _percent(1), "", _percent(-self.edge)]]

    def __repr__(self) -> str:
        table = (" | ".join(row) for row in self._rows())
        return "\n".join(filter(None, [self.name, *table, *self.summary]))

    def _repr_html_(self) -> str:
        heading, *lines, total = ([escape(cell) for cell in row] for row in self._rows())
        rows = [*lines, [f"<b>{cell}</b>" for cell in total]]
        table = table_html(heading, rows, ["left"] + ["right"] * 4)
        title = f"<p><b>{escape(self.name)}</b></p>" if self.name else ""
        words = "".join(f"<p>{escape(sentence)}</p>" for sentence in self.summary)
        return f"<div {NO_MATHS}>{title}{table}{words}</div>"


def pay_for(sheet: Callable[[Fraction], Sheet], edge: Any, near: Any = 0) -> Fraction:
    """The number, such as a bonus or a commission, for which `sheet(number)` has this edge.

    `near` is the first guess. This is the secant method, and it ends exactly: an edge is linear in
    any one pay, except where the best strategy changes. The answer may be negative.

    >>> pay_for(lambda cut: Sheet([("win", 1, 1 - cut), ("lose", 1, -1)]), edge="2%")
    Fraction(1, 25)
    """
    target = share("edge", edge, -1, 1)
    last = read_pay("near", near)
    last_edge, guess = sheet(last).edge, last + Fraction(1, 100)
    for _ in range(MOST_GUESSES):
        if abs(last_edge - target) < ROUNDING:  # `sheet` may pass it through a float
            return last
        guess_edge = sheet(guess).edge
        if guess_edge == last_edge:
            break
        slope = (guess_edge - last_edge) / (guess - last)
        last, last_edge, guess = guess, guess_edge, guess + (target - guess_edge) / slope
        if abs(guess) > MOST_PAY or guess.denominator.bit_length() > LONGEST_GUESS:
            break
    stuck = f"{_percent(last_edge)} at {amounts.in_words(last)}"
    raise ValueError(f"found no pay that gives an edge of {_percent(target)}; it stops at {stuck}")


def rules_of(function: object) -> str:
    """The rules that a reader wrote as a function's docstring, on one line."""
    return " ".join((function.__doc__ or "").split()) if inspect.isfunction(function) else ""


def _read_risk(risk: object) -> Fraction:
    """A risk of ruin, typed as 0.01 or "1%"."""
    return share("risk", risk, LEAST_RISK, 0.5)


def _checked(lines: Iterable[Iterable[Any]]) -> tuple[Line, ...]:
    found: dict[str, Line] = {}
    for given in lines if isinstance(lines, Iterable) else [lines]:
        parts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else []
        if len(parts) not in (3, 4):
            raise ValueError(f"a line is (outcome, ways, pay), not {given!r:.60}")
        outcome, ways, pay, label = Line(*parts)
        if (outcome := str(outcome)) in found:
            raise ValueError(f"the outcome {outcome!r} has two lines")
        if not (type(ways) in (int, Fraction) and ways >= 0):
            ways = whole(f"the ways of {outcome!r}, unless a Fraction,", ways, 0, 10**100)
        found[outcome] = Line(outcome, ways, read_pay(f"the pay for {outcome!r}", pay), label)
    if not any(line.ways for line in found.values()):
        raise ValueError("a sheet needs at least one outcome with some ways")
    scale = math.lcm(*(line.ways.denominator for line in found.values()))
    return tuple(line._replace(ways=int(line.ways * scale)) for line in found.values())


def _percent(share: Fraction | int) -> str:
    """To four places, or to two figures if those would hide it."""
    if 0 < abs(float(share)) < 1e-5:
        return format(float(share), percent_spec(abs(share)))
    return f"{float(share):,.4%}"
