"""An explorer for Niu Niu: a hand against the banker, and the bank itself."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations
from typing import Any

import ipywidgets as widgets

from cardlab._input.numbers import per_cent, share, whole
from cardlab.cards import Cards, read
from cardlab.display.explorer import Adjust, Explorer
from cardlab.display.showdown import against_the_banker
from cardlab.display.stakes import amount_box, risk_table, sheet_table
from cardlab.display.text import Part, note
from cardlab.games import niuniu

DEALS = 200_000  # for each answer: enough to place a bankroll within a few per cent
FEWEST_NIGHTS = 500  # enough for a few of them to reach a 1% risk of ruin


def explorer(
    multipliers: Mapping[str, Any] = niuniu.MULTIPLIERS,
    commission: Any = 0,
    specials: str | Iterable[str] = (),
    *,
    hand: Cards = "",
    players: int = 6,
    rounds: int = 100,
    risk: Any = 0.01,
    seed: int = 1,
) -> Explorer:
    """A hand's chance and mean gain, the return table and the bank's risk, under any house rules.

    It opens on `hand`, which may be part of one, and on the `multipliers`, `commission` and
    `specials` that `niuniu.sheet` takes. `players` includes the banker. `rounds`, `risk` and `seed`
    are as for `sheet.banker_risk`.
    """
    specials = niuniu.read_specials(specials)
    pays = niuniu.pays(multipliers, niuniu.SPECIALS) | niuniu.pays(multipliers, specials)
    labels = niuniu.LABELS | niuniu.SPECIALS
    orders = [order for count in range(4) for order in permutations(niuniu.SPECIALS, count)]
    rounds = whole("rounds", rounds, 1, 10**6)
    most = niuniu.game(specials).most_players

    def answer(
        hand: str,
        players: int,
        rounds: int,
        specials: tuple[str, ...],
        commission: str,
        **typed: str,
    ) -> Iterator[Part | Adjust]:
        yield from (Adjust(name, visible=name in specials) for name in niuniu.SPECIALS)
        in_play = {name: typed[name] for name in (*niuniu.LABELS, *specials)}
        sheet = niuniu.sheet(in_play, per_cent("commission", commission), specials)
        nights = max(DEALS // rounds, FEWEST_NIGHTS)
        if held := read(hand):
            yield note(against_the_banker(sheet, held))
        yield sheet_table(sheet)
        yield risk_table(sheet.banker_risk(players - 1, rounds, risk, nights=nights, seed=seed))

    return Explorer(
        answer,
        hand=widgets.Text(str(read(hand)), description="Your cards"),
        players=widgets.IntSlider(whole("players", players, 2, most), 2, most),
        rounds=widgets.IntSlider(rounds, min=1, max=max(1000, rounds)),
        specials=widgets.Dropdown(
            options=[(" < ".join(order) or "none", order) for order in orders],
            value=specials,
            description="Special hands",
            layout={"width": "33em"},
        ),
        commission=amount_box("Commission, %", 100 * share("commission", commission)),
        **{name: amount_box(label, pays[name]) for name, label in labels.items()},
    )
