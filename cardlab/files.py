"""Files in and out: the project's own, a reader's JSON, and CSV for a spreadsheet."""

import json
import re
from collections.abc import Collection
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from cardlab._input.labels import tidy

if TYPE_CHECKING:
    from pydantic import BaseModel

    from cardlab.frames import Tabular

_PACKAGE = Path(__file__).parent
_HOME = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent  # a wheel, or a checkout
DATA, NOTEBOOKS = _HOME / "data", _HOME / "notebooks"
MOST_BYTES = 1_000_000
Model = TypeVar("Model", bound="BaseModel")


def save_csv(frame: "Tabular", path: str | Path) -> None:
    """Write `frame`, a DataFrame, Series, Distribution or Sheet, as CSV at `path`.

    An existing file is never replaced, and a failure leaves no file.
    """
    from cardlab.frames import csv_text  # pandas is slow to import

    content = csv_bytes(csv_text(frame))
    path = Path(path).expanduser()
    try:
        file = path.open("xb")
    except FileExistsError:
        raise ValueError(f"{path} already exists; remove it or choose another name") from None
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()
        raise


def csv_bytes(text: str) -> bytes:
    """ASCII stays ASCII. Other text gets the byte-order mark by which a spreadsheet knows UTF-8."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def read_json(path: str | Path) -> dict[str, Any]:
    """A JSON object of at most 1 MB, with tidied keys and exact decimals."""
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise ValueError("the file is over the limit of 1 MB")
        found = json.loads(content, parse_float=Decimal, object_pairs_hook=_tidy_keys)
    except (OSError, ValueError, RecursionError) as error:
        raise ValueError(f"cannot read {path} as UTF-8 JSON: {error}") from None
    if not isinstance(found, dict):
        raise ValueError(f"{path} must hold one JSON object, in braces")
    return found


def _tidy_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = {}
    for key, value in pairs:
        if tidy(key) in found:
            raise ValueError(f"the key {key!r} appears twice")
        found[tidy(key)] = value
    return found


def refuse_near_misses(keys: Collection[str], known: Collection[str]) -> None:
    """Extra keys are welcome, but ignoring a misspelling of ours would change the answer.

    A key that is missing invites more suspicion than one that is there: "num_decks" for "decks".
    """
    missing = [name for name in known if name not in keys]
    for key in (key for key in keys if key not in known):
        bare = re.sub(r"number|num|count|total|of|[\W_]", "", key)
        close = get_close_matches(key, known, 1, 0.85) or [
            name for word in (key, bare) for name in get_close_matches(word, missing, 1, 0.75)
        ]
        if close:
            raise ValueError(f"unknown key {key!r}; did you mean {close[0]!r}?")


def validated(model: type[Model], content: dict[str, Any], source: object) -> Model:
    """`content` as a pydantic model, or a ValueError that names the first wrong place."""
    from pydantic import ValidationError

    try:
        return model.model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
    place = ", ".join([str(source), *map(str, fault["loc"])])
    found = "" if isinstance(fault["input"], dict | list) else f" (found {fault['input']!r:.40})"
    raise ValueError(f"{place}: {fault['msg'].removeprefix('Value error, ')}{found}")
