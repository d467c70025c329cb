"""The rows of a grid that are not play: its title, header, empty rows and remarks."""

import re
from statistics import mode

import numpy as np

from cardlab._engine.kernels import Array
from cardlab._input.labels import tidy
from cardlab.fairness.reading.cells import each, kind
from cardlab.fairness.reading.columns import SAMPLE

EMPTY, HEADER = "with nothing in", "of the header"
NUMBERING = re.compile(r"\b([a-z])1,\1[2]\b|^\D*(0,1,2,3|1,2,3,4)\b")  # "c1,c2" are not clubs
REMARK = re.compile(r"(?i)#(?!\d+$|n/a)|//|```|:?[-=]{3}|(grand )?totals?\b|sum\b|[合总總小][计計]")


def header_and_asides(cells: Array, play: set[str]) -> tuple[list[str], dict[str, Array]]:
    """The columns' names, and a mask of the rows to leave out for each reason.

    `play` has the kinds of cell that the game's logs hold. With no header, the names are empty.
    """
    filled, place = (cells != "").sum(axis=1), np.arange(len(cells))
    header, start, playing = _top(cells, np.flatnonzero(filled)[:SAMPLE], play)
    names = [""] * cells.shape[1] if header is None else list(cells[header])
    return names, {
        EMPTY: filled == 0,
        "above the log": place < (start if header is None else header),
        HEADER: place == header,
        "repeating the header": (cells == names).all(axis=1) & (filled > 0),
        "of remarks": _remarks(cells, filled, playing, play),
    }


def hidden_deals(empty: Array) -> Array:
    """Which `empty` rows may be deals with nothing shown, being too many and uneven for spacing."""
    inner = empty & ((~empty).cumsum() > 0) & ((~empty)[::-1].cumsum()[::-1] > 0)
    is_many = inner.sum() >= max(10, len(empty) / 20)
    is_uneven = len(set(np.diff(np.flatnonzero(inner)))) > 2
    return np.asarray(inner & is_many & is_uneven)


def _top(cells: Array, head: Array, play: set[str]) -> tuple[int | None, int, Array]:
    """The places of the header, if any, and of the first row of play, and which columns hold play.

    A row of play has, in some column of play, the kind of cell that the column usually has. The
    header is the row above it that names the most of those columns, and then of the others.
    """
    kinds = each(kind, cells[head].ravel()).reshape(len(head), -1)
    usual = np.array([mode([*filter(None, column[::-1])] or [""]) for column in kinds.T], object)
    playing = np.isin(usual, list(play) if play & set(usual) else ["number"])
    is_numbered = np.array([bool(NUMBERING.search(tidy(",".join(row)))) for row in cells[head]])
    start = ((kinds == usual)[:, playing].any(axis=1) & ~is_numbered).argmax()
    named = kinds[:start] != ""
    scores = named[:, playing].sum(axis=1) + named.mean(axis=1) / 2
    needed = np.clip((kinds[start, playing] != "").sum(), 1, 2)
    header = head[scores.argmax()] if (scores >= needed).any() else None
    return header, head[start], playing


def _remarks(cells: Array, filled: Array, playing: Array, play: set[str]) -> Array:
    """Which rows are comments, or have no play and are a total or a few words by themselves."""
    places = (cells != "").argmax(axis=1)
    firsts = cells[np.arange(len(cells)), places]
    found = each(REMARK.match, firsts, bool)
    for row in np.flatnonzero((filled == 1) & each(re.compile(r"\D+").fullmatch, firsts, bool)):
        is_phrase = " " in firsts[row] and kind(firsts[row]) == "text"
        found[row] |= is_phrase or not playing[places[row]]
    for row in np.flatnonzero(found):
        found[row] = firsts[row][0] in "#/" or not play & set(map(kind, cells[row]))
    return found
