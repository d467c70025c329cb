"""The one rule for "cannot tell": what a way of keeping the log could explain is not a failure.

It becomes one when the reader has said how the log was kept. Each game names the ways in which its
own logs may be kept, and here are those of any log.
"""

import pandas as pd

from cardlab.fairness.counts import IMPOSSIBLE, SLIPS, Doubt, Evidence
from cardlab.fairness.reading import Reading
from cardlab.fairness.reading.values import FEW
from cardlab.fairness.wording import argument, counted

MISREAD = 0.1  # a larger share of impossible rounds is likelier a wrong role than a crooked dealer
OF_ORDER = ("between deals", "streaks")  # the tests that compare a round with the last


def weighed(evidence: Evidence, log: pd.DataFrame, reading: Reading, shown: str) -> Evidence:
    """The `evidence` of a tidy `log`, with only the tests that apply and the doubts that remain."""
    skipped, of_order = log["skipped"].max(), [it for it in OF_ORDER if it in evidence.tests]
    untested = evidence.untested | {
        "the hands": shown == "showdown" and "No odds apply to hands picked for a showdown.",
        "skipped rows": skipped > FEW
        and f"No odds apply with {counted(skipped, 'row')} skipped. Mend them, or give codes.",
    }
    untested |= dict.fromkeys(
        [] if log["in_order"].all() else of_order,
        "The order of play is not known, since the rows could have been sorted. If they are in the "
        "order played, say in_order=True (--in-order).",
    )
    is_selection = untested["the hands"] or untested["skipped rows"]
    tests = {
        it: its for it, its in evidence.tests.items() if not (is_selection or untested.get(it))
    }
    skipping = Doubt(
        "The rows that were skipped may differ from the rest. Mend them or, if they are mere slips "
        "in a log of every deal, say shown='folds' (--shown folds).",
        explains=tests if skipped else (),
    )
    is_misread = len(evidence.impossible) > max(SLIPS, MISREAD * reading.size)
    misreading = Doubt(
        "A column may not be what it was taken for, as with a bet for the result, a copy of a "
        "hand, or only the opening cards. If all are right, and so are the house rules, say "
        f"{argument('columns', reading.settings)}. To leave a role out, give it None there, or "
        "nothing after its = sign.",
        explains=[IMPOSSIBLE, *tests] if is_misread and not log["declared"].all() else (),
    )
    doubts = [misreading, skipping, *evidence.doubts] if shown == "auto" else [misreading]
    return evidence._replace(
        tests=tests, untested={it: why for it, why in untested.items() if why}, doubts=doubts
    )
