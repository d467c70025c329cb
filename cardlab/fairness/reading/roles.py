"""Which columns have which role, or else the one question that asks."""

import re
from collections.abc import Mapping
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from cardlab._input.labels import choice
from cardlab.fairness.reading.cells import plain
from cardlab.fairness.reading.headings import HARMLESS, key, numbering
from cardlab.fairness.reading.tables import Column, sample
from cardlab.fairness.wording import argument, quoted, some

MOST_DESCRIBED, EXAMPLES = 30, 3  # columns in a question, and cells of each: about a screen
SEVERAL = ("hands", "time", "table", HARMLESS)  # roles that unlike headings may share

Roles: TypeAlias = dict[str, list[Column]]


def declared(given: Mapping[str, Any], columns: list[Column], meanings: Mapping[str, str]) -> Roles:
    """The `columns` that the reader has `given` roles, by heading or by number from 1."""
    known = {plain(column.heading): column for column in columns[::-1]}
    known |= {str(column.number): column for column in columns}
    try:
        return {
            choice("a column's role", re.sub("[ -]", "_", str(role)), meanings): [
                known[plain(str(name))] for name in np.ravel([] if names is None else names)
            ]
            for role, names in given.items()
        }
    except KeyError as missing:
        raise ValueError(f"there is no column {missing}; the columns are {some(columns)}") from None


def assigned(
    contract: ModuleType, game: object, columns: list[Column], given: Roles, may_leave_out: bool
) -> Roles:
    """The roles that were `given`, and those that a `contract` gives the other `columns`.

    If one is missing, or a column has none and we may not leave it out, the error asks.
    """
    filled = [column for column in columns if any(column.cells)]
    claims = contract.claims(game, filled)
    free = [column for column in filled if not any(column in its for its in given.values())]
    rivals = {
        role: [c for c in free if claims[c] == role] for role in (*contract.MEANINGS, HARMLESS)
    }
    roles = {role: _settled(role, rivals[role]) for role in rivals} | given
    unknown = [column for column in free if column not in roles.get(claims[column], ())]
    call = settings(roles, given) | {
        claims[c]: "N" for c in unknown if claims[c] not in ("", *given)
    }
    if role := contract.lacking(game, roles, given):
        cause = f"the role {role!r} needs columns that fit it: {contract.MEANINGS[role]}"
        raise _question(cause, filled, roles, call | {role: "N"}, contract.MEANINGS)
    if unknown and not may_leave_out:
        cause = f"no role is known for column {some(unknown)}"
        raise _question(cause, filled, roles, call, contract.MEANINGS)
    return roles


def _settled(role: str, rivals: list[Column]) -> list[Column]:
    """Rivals for a role get none, unless their headings differ only in an ordering number."""
    stems = {key(column.heading) for column in rivals}
    if len(stems) == 1 and re.search("1|^$", stems.pop()):
        return sorted(rivals, key=lambda column: numbering(column.heading))
    return rivals if len(rivals) == 1 or role in SEVERAL else []


def settings(roles: Roles, given: Roles) -> dict[str, Any]:
    """The `columns` argument that declares all these `roles`, and repeats what was `given`."""
    in_use = (role for role in roles if role in given or (roles[role] and role != HARMLESS))
    numbers = {role: [column.number for column in roles[role]] for role in in_use}
    return {role: its[0] if len(its) == 1 else its or None for role, its in numbers.items()}


def _question(
    cause: str,
    columns: list[Column],
    roles: Roles,
    call: Mapping[str, Any],
    meanings: Mapping[str, str],
) -> ValueError:
    """The `columns` with their `roles` so far, the `call` to paste, and the other roles."""
    role_of = {column: role for role in roles for column in roles[role]}
    described = (
        f"  {column.number}. {quoted(column.heading)} ({role_of.get(column, 'no role')}): "
        + some(map(quoted, list(dict.fromkeys(sample(column.cells)))[:EXAMPLES]))
        for column in columns[:MOST_DESCRIBED]
    )
    return ValueError(
        "\n".join(
            [
                f"{cause}. The columns are:",
                *described,
                "Add this to the call or the command, with column numbers for any N:",
                f"  {argument('columns', call)}",
                "Any other column is left out, unless you give it one of these roles there:",
                *(f"  {role}: {meaning}" for role, meaning in meanings.items()),
            ]
        )
    )
