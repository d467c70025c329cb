"""How much work a count may do, and what to tell a reader whose round needs more."""

from dataclasses import dataclass, field
from typing import Any, NoReturn

from cardlab.experiments.chains import Stage

# Nothing foretells how many stages there are, so a count in stages is refused only on reaching its
# limit. A tenth of the usual `most_runs` is reached in about three seconds.
STAGED_SHARE = 10
ADVICE = {
    "draws in a row": "Use hand(n) for draw(n) where order does not matter.",
    "draws": "Merge any pieces that play alike, such as the cards of a rank.",
    "rolls in a row": "Roll like dice together, as roll(6, dice=5).",
    "choices": "It can be simulated only with a rule of your own in place of choose.",
}


@dataclass
class Budget:
    """The work so far, in runs of a reader's function, which a progress `bar` shows."""

    most_runs: int
    bar: Any
    spent: int = 0
    used: set[str] = field(default_factory=set)  # what the round does, in the words of ADVICE
    newest: Stage | None = None  # of those that `then` has named

    @property
    def limit(self) -> int:
        return self.most_runs // STAGED_SHARE if self.newest else self.most_runs

    def spend(self, runs: int) -> None:
        """Record work that takes as long as so many runs."""
        self.spent += runs
        self.bar.update(runs)
        if self.spent > self.limit:
            self.refuse(f"it needs over {self.limit:,} runs")

    def refuse(self, cause: str) -> NoReturn:
        """Give only the advice that fits what this round does."""
        size = ". Split a long round into stages with trial.then."
        if self.newest:
            size = (
                f", of which stages get a tenth. Stage {self.newest.number:,} is {self.newest}. "
                "Pass only what the rest of the round depends on, and if an argument can grow "
                "without end, as a count of rolls can, cap it, for the answer to that shorter game."
            )
        advice = [words for kind, words in ADVICE.items() if kind in self.used]
        advice += [] if "choices" in self.used else ["Or simulate it."]
        raise ValueError(
            f"this is too large to count: {cause}; most_runs, which you can raise, is "
            f"{self.most_runs:,}{size} {' '.join(advice)}"
        )
