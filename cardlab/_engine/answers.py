"""Ask a reader's function about millions of cases, which have few different answers."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from cardlab._engine.kernels import Array


def answers(
    function: Callable[[Any], Any],
    cases: Iterable[Any],
    check: Callable[[Any], object],
    failure: Callable[[Any, str], str],
) -> tuple[list[Any], Array]:
    """The different answers as they are met, and each case's place among them.

    `check` raises on a new answer that will not do. `failure` words any error, from its case and
    its cause.

    >>> answers(len, ["ab", "c", "de"], int, "len failed on {}: {}".format)
    ([2, 1], array([0, 1, 0], dtype=int32))
    """
    places: dict[Any, int] = {}
    met: list[int] = []
    for case in cases:
        try:
            answer = function(case)
            try:
                met.append(places[answer])
            except (KeyError, TypeError):
                check(answer)
                met.append(places.setdefault(frozen(answer), len(places)))
        except Exception as error:
            raise ValueError(failure(case, f"{type(error).__name__}: {error}")) from error
    return list(places), np.fromiter(met, np.int32)


def frozen(answer: Any) -> Any:
    """An answer with tuples for any lists in it, such as those that `sorted` returns."""
    return tuple(map(frozen, answer)) if isinstance(answer, list | tuple) else answer
