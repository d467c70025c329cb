"""`Experiment`, with the question that `stakes` can ask of it."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from cardlab import experiments
from cardlab.stakes import Sheet, amounts
from cardlab.stakes.sheets import rules_of


class Experiment(experiments.Experiment):
    __doc__ = experiments.Experiment.__doc__

    def sheet(self, *, name: str = "", stake: str = "the opening stake", note: str = "") -> Sheet:
        """The house edge, SD and bankroll of a bet whose outcome is the gain on a stake of 1.

        `name` heads the sheet, `stake` says what the edge is a share of, and `note` goes under it.
        The function's docstring gives the rules on the sheet's own page.

        >>> Experiment(lambda trial: 35 if trial.roll(37) == 17 else -1).sheet().edge
        Fraction(1, 37)
        """
        gains = self.exact()
        kinds = set(map(type, gains))
        if kinds == {bool} or not kinds <= {bool, int, Fraction}:
            raise ValueError(f"a sheet needs exact gains, such as 0.95 or -1, not {gains!r:.80}")
        lines = [(_name(gain), gains[gain], Fraction(gain)) for gain in reversed(gains.ways)]
        sheet = ExperimentSheet(lines, name=name, stake=stake, note=note, sections=self._sections())
        sheet.has_choices = bool(self.strategy)
        return sheet

    def _sections(self) -> dict[str, str]:
        pieces = ", ".join(
            f"{copies:,} × {piece}" for piece, copies in zip(*self._pile, strict=True)
        )
        rules = rules_of(self.play) or "The rules are those of the experiment's function."
        choices = (f"Knowing {known!r}: {best}." for known, best in self.strategy.items())
        return {
            "Game and rules": rules + (f"\nPieces: {pieces}." if pieces else ""),
            "Strategy": "\n".join(choices),
            "Method": "Nothing is sampled: every sequence of draws and rolls is counted, and any "
            "loop is solved. Each choice has the greatest expected value for what is known.",
        }


class ExperimentSheet(Sheet):
    """A sheet whose lines are named for their pays."""

    def repriced(self, pays: Mapping[str, Any]) -> "ExperimentSheet":
        """The same bet with other `pays`, on lines with names such as "win 30, was win 35"."""
        lines = []
        for line in super().repriced(pays).lines:
            now, first = _name(line.pay), line.outcome.rpartition(", was ")[2]
            lines.append(line._replace(outcome=now if now == first else f"{now}, was {first}"))
        return ExperimentSheet(lines, **self._words)


def _name(gain: Fraction) -> str:
    return f"{'win' if gain > 0 else 'lose'} {amounts.in_full(abs(gain))}" if gain else "push"
