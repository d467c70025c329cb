"""Classic games in stages, as a reader would write them. The benchmark times these too."""

from collections import Counter
from fractions import Fraction

from cardlab import Experiment


def come_out(trial):
    total = sum(trial.roll(6, dice=2))
    if total in (2, 3, 7, 11, 12):
        return total in (7, 11)
    return trial.then(for_the_point, total)


def for_the_point(trial, point):
    total = sum(trial.roll(6, dice=2))
    if total in (point, 7):
        return total == point
    return trial.then(for_the_point, point)


def ruin(trial, chips=10, goal=20):
    if chips in (0, goal):
        return chips == goal
    return trial.then(ruin, chips + trial.roll({1: 18, -1: 19}), goal)


def birthdays(trial, people=0):
    if people == 23:
        return False
    return trial.roll(365) <= people or trial.then(birthdays, people + 1)


def andar_bahar(trial, is_first_side=True):
    if trial.draw() == "same rank":
        return is_first_side
    return trial.then(andar_bahar, not is_first_side)


def five_alike(trial, alike=0, rolls=3):
    """Which face is kept makes no difference, so call it a six."""
    if not rolls:
        return alike == 5
    dice = (6,) * alike + trial.roll(6, dice=5 - alike)
    return trial.then(five_alike, max(Counter(dice).values()), rolls - 1)


def pig(trial, total=0):
    if total >= 100 or trial.choose("stop", "roll", knowing=total) == "stop":
        return total
    face = trial.roll()
    return 0 if face == 1 else trial.then(pig, total + face)


def threes(trial, dice=5, total=0):
    if not dice:
        return -total
    rolled = trial.roll([0, 1, 2, 4, 5, 6], dice=dice)
    kept = trial.choose(range(1, dice + 1), knowing=rolled)
    return trial.then(threes, dice - kept, total + sum(rolled[-kept:]))


def stop_or_draw(trial, total=0, left=52):
    if not left or trial.choose("stop", "draw", knowing=(total, left)) == "stop":
        return total
    return trial.then(stop_or_draw, total + trial.draw(), left - 1)


def stop_or_draw_in_a_loop(trial):
    total = 0
    for left in range(52, 0, -1):
        if trial.choose("stop", "draw", knowing=(total, left)) == "stop":
            break
        total += trial.draw()
    return total


def risk(trial, attackers=10, defenders=10):
    if not attackers or not defenders:
        return not defenders
    attack, defence = trial.roll(6, dice=min(attackers, 3)), trial.roll(6, dice=min(defenders, 2))
    wins = [mine > theirs for mine, theirs in zip(attack, defence, strict=False)]
    return trial.then(risk, attackers - wins.count(False), defenders - wins.count(True))


SHOE = [*range(1, 11), 10, 10, 10]


def points(total, has_ace):
    return total + 10 if has_ace and total <= 11 else total


def blackjack(trial):
    mine, up = trial.roll(SHOE, dice=2), trial.roll(SHOE)
    if mine == (10, 1):
        return 0 if {up, trial.roll(SHOE)} == {1, 10} else 1.5
    return trial.then(player, sum(mine), 1 in mine, up)


def player(trial, total, has_ace, up):
    if total > 21:
        return -1
    if trial.choose("stand", "hit", knowing=(total, has_ace, up)) == "hit":
        card = trial.roll(SHOE)
        return trial.then(player, total + card, has_ace or card == 1, up)
    hole = trial.roll(SHOE)
    if {up, hole} == {1, 10}:
        return -1
    return trial.then(dealer, up + hole, 1 in (up, hole), points(total, has_ace))


def dealer(trial, total, has_ace, mine):
    theirs = points(total, has_ace)
    if theirs >= 17:
        return 1 if theirs > 21 else (mine > theirs) - (mine < theirs)
    card = trial.roll(SHOE)
    return trial.then(dealer, total + card, has_ace or card == 1, mine)


# Each with its mean, from a closed form or a separate recursion. A float is to the places shown.
CLASSICS = {
    "Craps": (Experiment(come_out), Fraction(244, 495)),
    "Gambler's ruin": (Experiment(ruin), Fraction(3570467226624, 9701533484425)),
    "Birthdays": (Experiment(birthdays), 0.507297),
    "Andar Bahar": (Experiment(andar_bahar, {"same rank": 3, "other": 48}), Fraction(429, 833)),
    "Five alike": (Experiment(five_alike), Fraction(347897, 7558272)),
    "Pig": (Experiment(pig), Fraction(492303203, 60466176)),
    "Threes": (Experiment(threes), -6.253979),
    "Stop or draw": (Experiment(stop_or_draw, {1: 26, -1: 26}), 2.624476),
    "Risk": (Experiment(risk), 0.567593),
    "Blackjack": (Experiment(blackjack), -0.0242081),
}
