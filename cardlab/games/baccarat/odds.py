"""A house's rules, and the exact odds of its bets from any shoe."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from cardlab._engine.kernels import Array
from cardlab._input.labels import choice, tidy
from cardlab._input.numbers import plain
from cardlab._input.pays import read_pay
from cardlab.cards import Card, Cards, Hand, read
from cardlab.distributions import Distribution
from cardlab.games.baccarat import rounds, unseen
from cardlab.games.baccarat.bets import Payout, payout, side_payout
from cardlab.games.baccarat.outcomes import Outcomes, sort_rounds
from cardlab.games.baccarat.rounds import (
    MOST_CARDS,
    PLACE,
    RANKS,
    WINNER_NAMES,
    WINNERS,
    Round,
    Side,
)
from cardlab.games.baccarat.settings import MOST_CHIPS, Settings, bet_named, load
from cardlab.games.baccarat.unseen import Typed
from cardlab.stakes import Sheet
from cardlab.stakes.amounts import in_words

Source: TypeAlias = "Rules | str | Path"  # rules, a preset's name or a rule file's path
ACE = 14
_TAKEN = ("", "shoe", "round", "winner", *map(tidy, RANKS))  # the other columns of `deal`


class Settlement(NamedTuple):
    """Who won a round, and what each bet paid, in the order of `Rules.labels`."""

    winner: str
    payouts: tuple[Payout, ...]


class Rules:
    """A house's drawing rules and bets, as `baccarat.rules` makes them. They never change.

    Wherever a method takes `seen`, those are cards that have left the shoe, such as "A 9 9"; they
    need no suits. A bet is named by its key, or in English or Chinese.
    """

    def __init__(
        self, settings: Settings, labels: dict[str, str], outcomes: Outcomes[Settlement]
    ) -> None:
        self._settings, self._labels, self.outcomes = settings, dict(labels), outcomes
        self.decks = settings.decks

    def __repr__(self) -> str:
        decks = "1 deck" if self.decks == 1 else f"{self.decks} decks"
        return f"Baccarat from {decks}: {', '.join(self.labels.values())}"

    @property
    def settings(self) -> Settings:
        """A copy of the rule file, checked: `player_rule`, `banker_rule`, `odds` and the rest."""
        return self._settings.model_copy(deep=True)

    @property
    def labels(self) -> dict[str, str]:
        """A new dict from each bet's key to the name that is shown for it."""
        return dict(self._labels)

    @property
    def drawing(self) -> Array:
        """A new array of the drawing rules, for the compiled dealer."""
        return self.outcomes.drawing.copy()

    @property
    def gains(self) -> pd.DataFrame:
        """A new frame of what one chip on each bet gains, with a row for each outcome."""
        rows = [[paid.gain for paid in outcome.payouts] for outcome in self.outcomes.answers]
        return pd.DataFrame(rows, columns=list(self.labels))

    def named(self, bets: str | Iterable[str]) -> list[str]:
        """The keys of one or several `bets`, each typed as its key or its name in either language.

        >>> rules().named(["Banker", "闲对", "閒對"])
        ['banker', 'ppair', 'ppair']
        """
        several = isinstance(bets, Iterable) and not isinstance(bets, str)
        names: list[Any] = list(bets) if several else [bets]
        return [bet_named(name, self.labels) for name in names or [bets]]

    def with_bet(self, name: str, bet: Callable[[Round], Any], pays: Any = None) -> "Rules":
        """New rules with one more bet, called `name`. `bet` is a function of the finished Round.

        With `pays`, such as 8, "8 to 1" or "1赔8", `bet` says whether it wins. Without, it returns
        the gain on one chip: -1 for a loss, 0 for a push. A Round has no suits.
        """
        if not isinstance(name, str) or tidy(name) in (*_TAKEN, *self.labels):
            raise ValueError(f"{name!r} cannot name a new bet; choose a name that is not in use")
        price = None if pays is None else read_pay("pays", pays, 0, MOST_CHIPS)
        paid = sort_rounds(self.drawing, bet, partial(side_payout, price), f"cannot price {name!r}")
        if price is not None and all(line.gain < 0 for line in paid.answers):
            raise ValueError(f"{name!r} never wins; ranks are numbers, from 2 to 14, the ace")
        outcomes = self.outcomes.joined(
            paid, lambda settled, line: Settlement(settled.winner, (*settled.payouts, line))
        )
        return Rules(self.settings, self.labels | {tidy(name): name.strip()}, outcomes)

    def play(self, cards: Typed) -> Round:
        """The Round that `cards` make, in the order dealt. All must be used; suits are optional.

        >>> rules().play("A 3 K K Q 5")
        Round(player=A-K-Q, banker=3-K-5)
        """
        typed = unseen.from_shoe(cards, self.decks)
        end = self._round_from(typed)
        if surplus := typed[end.cards :]:
            names = [RANKS[PLACE[card]] if isinstance(card, int) else str(card) for card in surplus]
            raise ValueError(
                f"the round is over after {end.cards} cards, with Player on {end.player.total} and "
                f"Banker on {end.banker.total}; left over: {' '.join(names)}"
            )
        return end

    def hands(self, cards: Cards) -> tuple[Hand, Hand]:
        """Player's and Banker's cards, with their suits, from `cards` on top of the shoe.

        Six cards are always enough. Those that the round does not use are ignored.

        >>> rules().hands("9s 8h Kd Kc 2d 3d")
        (9♠ K♦, 8♥ K♣)
        """
        top = read(cards)
        end = self._round_from(unseen.from_shoe(top, self.decks))
        thirds = iter(top[4:])
        player = [top[0], top[2], *islice(thirds, end.player.cards - 2)]
        banker = [top[1], top[3], *islice(thirds, end.banker.cards - 2)]
        return Hand(player), Hand(banker)

    def replay(self, player: Typed, banker: Typed) -> Round:
        """The Round in which `player` and `banker` held these cards, if both drew by the rules.

        >>> rules().replay("A K Q", "4 K 5")
        Traceback (most recent call last):
        ValueError: Banker must stand on 4 when Player has A-K-Q
        """
        held = [unseen.from_shoe(cards, self.decks) for cards in (player, banker)]
        for whose, cards in zip(("Player", "Banker"), held, strict=True):
            if len(cards) not in (2, 3):
                raise ValueError(f"{whose} must have two cards or three, not {len(cards)}")
        given = Round(*(Side.of(tuple(map(unseen.rank_of, cards))) for cards in held))
        first, second = held
        dealt: list[Any] = [first[0], second[0], first[1], second[1], *first[2:], *second[2:]]
        spare = [ACE, ACE]  # for any third cards that the rules draw and the hands lack
        proper = self._round_from([*unseen.from_shoe(dealt, self.decks), *spare])
        if given.player.cards != proper.player.cards:
            opening = Side.of(given.banker.ranks[:2])
            raise ValueError(f"Player must {_move(proper.player)} when Banker has {opening}")
        if given.banker.cards != proper.banker.cards:
            raise ValueError(f"Banker must {_move(proper.banker)} when Player has {given.player}")
        return given

    def _round_from(self, cards: Sequence[Card | int]) -> Round:
        """The first round that `cards` deal."""
        places = [PLACE[unseen.rank_of(card)] for card in cards] + MOST_CARDS * [0]
        number, used = rounds.play(self.drawing, np.array(places, np.uint8), 0)
        if used > len(cards):
            raise ValueError(f"this round needs more than the {len(cards)} cards given")
        return rounds.finished(number)

    def settle(self, end: Round) -> dict[str, Fraction]:
        """What one chip on each bet gains on the Round `end`, by the bet's key.

        >>> rules().settle(rules().play("K 9 K K"))["banker"]
        Fraction(19, 20)
        """
        self.replay(end.player.ranks, end.banker.ranks)
        outcome = self.outcomes.answers[self.outcomes.of_round[rounds.number_of(end)]]
        return {bet: paid.gain for bet, paid in zip(self.labels, outcome.payouts, strict=True)}

    def shoe(self, seen: Typed = "") -> Array:
        """An array of the number left of each rank, ace to king, once `seen` are gone."""
        gone = Counter(map(unseen.rank_of, unseen.from_shoe(seen, self.decks)))
        return unseen.checked([4 * self.decks - gone[rank] for rank in PLACE], self.decks).ravel()

    def distribution(self, question: Callable[[Round], Any], seen: Typed = "") -> Distribution:
        """The exact Distribution of `question(round)` on the next round, once `seen` are gone.

        Its ways are ordered sequences of six cards.

        >>> rules().distribution(lambda end: end.player.pair).chance(bool)
        Fraction(31, 415)
        """
        shoe = self.shoe(seen)
        return _counted(sort_rounds(self.drawing, question, plain, "the function fails"), shoe)

    def settlements(self, seen: Typed = "") -> Distribution:
        """The exact Distribution of the next round's Settlement, once `seen` are gone."""
        return _counted(self.outcomes, self.shoe(seen))

    def winners(self, seen: Typed = "") -> Distribution:
        """The exact Distribution of "banker", "player" and "tie", once `seen` are gone."""
        ways = self.settlements(seen).map(attrgetter("winner"))
        return Distribution({winner: ways.get(winner, 0) for winner in WINNER_NAMES.values()})

    def counts(self, seen: Typed = "") -> pd.DataFrame:
        """`winners(seen)` as a frame, with each one's `count` of sequences and `probability`."""
        ways = self.winners(seen)
        rows = [(ways.get(side, 0), Fraction(ways.get(side, 0), ways.total)) for side in WINNERS]
        return pd.DataFrame(rows, pd.Index(WINNERS, name="winner"), ["count", "probability"])

    def bets(self, seen: Typed = "") -> pd.DataFrame:
        """A frame of the exact odds of each bet, once the cards `seen` are gone.

        `win` and `push` are chances, and `edge` is the expected loss on one chip, all as Fractions.
        `sd` is the standard deviation, `favours` is "house", "bettor" or "neither", and `label` and
        `pays` are words to show.
        """
        settlements, by_outcome = self.settlements(seen), self.gains
        rows = []
        for bet, label in self.labels.items():
            gains = self._payouts(settlements, bet).map(attrgetter("gain"))
            edge = -gains.mean
            row = {
                "label": label,
                "win": gains.chance(lambda gain: gain > 0),
                "push": gains.chance(lambda gain: gain == 0),
                "edge": edge,
                "sd": gains.sd,
                "favours": "house" if edge > 0 else "bettor" if edge < 0 else "neither",
                "pays": _to_one(by_outcome[bet]),
            }
            rows.append(row)
        return pd.DataFrame(rows, pd.Index(self.labels, name="bet"))

    def _payouts(self, settlements: Distribution, bet: str) -> Distribution:
        """The ways to reach each line of one bet's pay table."""
        place = list(self.labels).index(bet)
        return settlements.map(lambda settled: settled.payouts[place])

    def sheet(self, bet: str, seen: Typed = "") -> Sheet:
        """The Sheet of one `bet`, once `seen` are gone: its return table, risks and repricing.

        >>> rules().sheet("bpair").pay_for("win", edge=0)
        Fraction(384, 31)
        """
        bet = bet_named(bet, self.labels)
        shoe = self.shoe(seen)
        ways = self._payouts(_counted(self.outcomes, shoe), bet)
        best_first = sorted(ways, key=attrgetter("gain"), reverse=True)
        lines = [(paid.name, ways[paid], paid.gain) for paid in best_first]
        note = f"Every round is dealt from the same {shoe.sum()} cards; ways are orders of six."
        method = "Nothing is sampled: every order of the shoe's first six cards is counted."
        sections = {"Game and rules": self._settings.in_words(), "Method": method}
        return Sheet(lines, name=self.labels[bet], note=note, sections=sections)

    def removal(self, of: str = "edge", seen: Typed = "") -> pd.DataFrame:
        """The effects of removal: the change in each bet (columns) for one card gone (rows).

        `of` is the figure to follow: "edge", "win" or "push". The changes are exact, and from the
        shoe that is left once `seen` are gone.
        """
        of = choice("of", of, ("edge", "win", "push"))
        gone: list[Any] = unseen.from_shoe(seen, self.decks)
        left = pd.Index(RANKS, name="rank")[self.shoe(gone) > 0]
        after = pd.DataFrame([self.bets([*gone, rank])[of] for rank in left], left)
        return after.sub(self.bets(gone)[of])

    def batch_counts(self, shoes: Any) -> pd.DataFrame:
        """A frame of the six-card sequences that each side wins, with a row for each of `shoes`.

        A shoe is 13 counts (ace to king) or 10 (values 0 to 9). A frame is read by its column
        labels, and keeps its index, so the result of `baccarat.deal` will do.
        """
        won = [[outcome.winner == name for name in WINNERS] for outcome in self.outcomes.answers]
        counts = self.outcomes.counter.totals(unseen.checked(shoes, self.decks), np.array(won))
        return pd.DataFrame(counts.astype(np.int64), _index(shoes), WINNERS)

    def batch_edges(self, shoes: Any, bets: str | Iterable[str] = WINNERS) -> pd.DataFrame:
        """A frame of the edge of each of `bets`, with a row for each of `shoes`.

        `shoes` are as for `batch_counts`. Every deal is counted, but the edges are floats.
        """
        left = unseen.checked(shoes, self.decks)
        gains = self.gains[self.named(bets)]
        sizes = left.sum(axis=1, keepdims=True)
        sequences = (sizes - np.arange(MOST_CARDS)).prod(axis=1, keepdims=True)
        lost = self.outcomes.counter.totals(left, -gains.to_numpy(float))
        return pd.DataFrame(lost / sequences, _index(shoes), gains.columns)


def _to_one(gains: Iterable[Fraction]) -> str:
    """What a bet's wins pay.

    >>> _to_one([Fraction(20), Fraction(-1), Fraction(12)])
    '12 or 20 to 1'
    """
    pays = [in_words(gain) for gain in sorted(set(gains)) if gain > 0] or ["0"]
    return f"up to {pays[-1]} to 1" if len(pays) > 2 else f"{' or '.join(pays)} to 1"


def _counted(outcomes: Outcomes[Any], shoe: Array) -> Distribution:
    return Distribution(dict(zip(outcomes.answers, outcomes.counter.ways(shoe), strict=True)))


def _move(side: Side) -> str:
    move = "draw" if side.cards == 3 else "stand"
    return f"{move} on {Side.of(side.ranks[:2]).total}"


def _index(shoes: Any) -> Any:
    return shoes.index if isinstance(shoes, pd.DataFrame) else None


def rules(source: Source = "standard", **overrides: Any) -> Rules:
    """Baccarat Rules from `source`: a preset's name, a JSON rule file's path, or other rules.

    The presets are "standard", "no_commission", "ez" and "roadside". `overrides` are any of the
    file's keys, such as `decks=6` or `odds={"tie": "9 to 1"}`. In `odds` a bare number includes the
    stake, so 2 is even money, and "8/1", which could be read either way, is refused.

    >>> rules("standard", decks=1).bets().win["bpair"]
    Fraction(1, 17)
    """
    if not isinstance(source, Rules):
        return _built(load(source, overrides))
    if not overrides:
        return source
    return _with_side_bets(_built(load(source.settings, overrides)), source)


def _built(settings: Settings) -> Rules:
    def settle(end: Round) -> Settlement:
        return Settlement(end.winner, tuple(payout(settings, bet, end) for bet in settings.odds))

    labels = {bet: settings.label(bet) for bet in settings.odds}
    return Rules(settings, labels, sort_rounds(settings.drawing(), settle, plain, "cannot settle"))


def _with_side_bets(new: Rules, old: Rules) -> Rules:
    """New rules with the side bets of old ones, whose stored answers cover the old rounds only."""
    first = len(old.settings.odds)
    labels = dict(list(old.labels.items())[first:])
    if not labels:
        return new
    if not np.array_equal(new.drawing, old.drawing):
        raise ValueError("side bets were priced for other drawing rules; change those first")
    if taken := labels.keys() & new.labels.keys():
        raise ValueError(f"{min(taken)!r} is already the name of a side bet")
    outcomes = new.outcomes.joined(
        old.outcomes, lambda now, was: Settlement(now.winner, now.payouts + was.payouts[first:])
    )
    return Rules(new.settings, new.labels | labels, outcomes)
