"""Monopoly Express: a picture of the dice, and an explorer that gives the best move."""

from typing import Any

import ipywidgets as widgets
from matplotlib.colors import to_rgb

from cardlab.display.charts import Chart
from cardlab.display.explorer import Explorer
from cardlab.display.text import Shown, note, table
from cardlab.games.monopoly_express import Game

PAINT = {"brown": "#8b5a3c", "light_blue": "#aae0fa", "pink": "#f29ac8", "orange": "#f7941d"}
PAINT |= {"red": "#d81e2c", "yellow": "#fee33a", "green": "#13843f", "dark_blue": "#0b55a0"}
PAINT |= {"railroad": "#333333", "utility": "#bbbbbb", "police": "#16264d", "blank": "#ffffff"}


def dice_chart(dice: Game, title: str, source: str = "", name: str = "") -> Chart:
    """Every face of every die, a die to a row, with each group's size and value."""
    rows = {f"Property die {n}": die for n, die in enumerate(dice.property_dice, 1)}
    rows |= {f"Jail die {n}": die for n, die in enumerate(dice.jail_dice, 1)}
    rows |= {"House die": dice.house_die}
    chart = Chart(title, source=source, name=name, size=(7.6, 1.2 + 0.46 * len(rows)))
    paints = [[to_rgb(PAINT.get(face, "#f4efe2")) for face in die] for die in rows.values()]
    chart.ax.pcolormesh(paints, edgecolor="#dddddd", linewidth=1.5)
    for row, die in enumerate(rows.values()):
        for side, face in enumerate(die):
            ink = "white" if sum(paints[row][side]) < 1.4 else "black"
            group = dice.groups.get(face) if die in dice.property_dice else None
            value = f"\n{group.size} for {group.complete:,}" if group else ""
            text = chart.ax.text(side + 0.5, row + 0.5, face.replace("_", " ") + value, size=9)
            text.set(ha="center", va="center", color=ink)
    chart.ax.set_yticks([row + 0.5 for row in range(len(rows))], list(rows))
    chart.ax.set(xticks=[], ylim=(len(rows), 0), frame_on=False)
    chart.ax.tick_params(length=0)
    return chart


def move_explorer(dice: Game, faces: str = "") -> Explorer:
    """A position and a roll in, the best move out. `faces` is the first view, as for `advise`."""

    def answer(houses: int, gos: int, **others: Any) -> list[Shown]:
        police = [n for n in (1, 2, 3) if others.pop(f"police_on_die_{n}")]
        built = {"houses": min(houses, dice.max_houses), "hotel": houses > dice.max_houses}
        moves = dice.advise(list(others.values()), police=police, gos=gos, **built)
        place, then, worth = moves.loc[0, ["place", "then", "worth"]]
        shown = moves.iloc[:8, :4].set_axis(["Place", "If you stop", "If you roll", "Then"], axis=1)
        caption = (
            f"The best {len(shown)} of {len(moves):,} placings, in chips. Rolling may be worth "
            f"more, by up to {moves.attrs['error'] + 0.005:.2f}."
        )
        verdict = f"Place {place}, then {then}: worth {worth:,.0f} chips."
        return [note(verdict), table(shown, ",.0f", caption=caption)]

    now, roll = dice.position(faces or [die[0] for die in dice.property_dice])
    first = {**roll} | {n: f"[{f}]" if f == g else f"[{f} as {g}]" for n, f, g in now.board}
    controls: dict[str, Any] = {}
    for n, die in enumerate(dice.property_dice, 1):
        placed = [f for f in die if f in dice.groups]
        placed += [f"chance as {group}" for group in dice.groups if "chance" in die]
        menu = {f"rolled {f}": f for f in die} | {f"placed: {f}": f"[{f}]" for f in placed}
        options = [(label.replace("_", " "), v) for label, v in (menu | {"free": "-"}).items()]
        controls[f"die_{n}"] = widgets.Dropdown(options=options, value=first.get(n, "-"))
    controls |= {f"police_on_die_{n}": False for n in (1, 2, 3)}
    houses = [(str(n), n) for n in range(dice.max_houses + 1)] + [("hotel", dice.max_houses + 1)]
    return Explorer(answer, **controls, houses=houses, gos=widgets.IntSlider(max=7))
