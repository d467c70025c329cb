"""A server's reader of a trained player's CSV. It follows docs/betting.md, and imports nothing."""

import csv

ACTIONS = ["look", "fold", "call", "raise", "compare"]


class Bot:
    def __init__(self, path):
        with open(path, encoding="ascii") as file:
            *rows, self.unmet = csv.DictReader(file)
        self.parts = [name for name in self.unmet if self.unmet[name] == ""]
        self.rows = {}
        for row in rows:
            self.rows.setdefault(tuple(int(row[name]) for name in self.parts), []).append(row)

    def chances(self, summary, strength):
        def fits(row):
            return int(row["weakest"]) <= strength <= int(row["strongest"])

        rows = self.rows.get(tuple(summary[name] for name in self.parts), [])
        found = {"call" if summary["blind"] or fits(self.unmet) else "fold": 1}
        found = {"look": 1} if summary["may_look"] else found
        for row in filter(fits, rows):
            found = {action: float(row[action]) for action in ACTIONS}
        names = {"call": "accept", "fold": "refuse"} if summary["asked"] else {}
        return {names.get(action, action): chance for action, chance in found.items() if chance}


class Hand:
    """What the server remembers of the hand so far."""

    def __init__(self, seats):
        self.still_in, self.level, self.raises = set(range(seats)), set(), 0
        self.done = [{"raise": 0, "won": 0, "call": 0, "crowd": 0} for _ in range(seats)]

    def paid(self, seat, is_raise, is_blind):
        self.raises += is_raise
        self.level = {seat} if is_raise else self.level | {seat}
        if not is_blind:
            self.done[seat]["raise" if is_raise else "call"] += 1
            self.done[seat]["crowd"] = self.done[seat]["crowd"] or len(self.still_in) - 1

    def image(self, seat):
        done = self.done[seat]
        digits = [min(done["raise"], 2), min(done["won"], 1), min(done["call"], 2), done["crowd"]]
        return int("".join(map(str, [*digits, int(seat in self.level)])))

    def summary(self, seat, is_blind, allowed, round, rounds):
        others = self.still_in - {seat}
        return {
            "asked": "accept" in allowed,
            "blind": is_blind,
            "may_look": "look" in allowed,
            "may_raise": "raise" in allowed,
            "may_compare": "compare" in allowed,
            "round": min(round, 3),
            "rounds_left": min(rounds - round, 2),
            "raises": self.raises,
            "opponents": len(others),
            "paying": sum(self.done[other]["crowd"] > 0 for other in others),
            "later": sum(other > seat for other in others),
            "image": self.image(seat),
            "threat": max(map(self.image, others)),
        }
