"""Small pieces of the sentences in verdicts and refusals."""

from collections.abc import Iterable

MOST_LISTED = 8


def quoted(text: str) -> str:
    """Someone's `text` in quotation marks, cut short and with no control characters."""
    return repr(text if len(text) <= 60 else f"{text[:59]}…")


def counted(count: int, noun: str) -> str:
    """A `count` and its `noun`, such as "1 deal" or "2,000 deals"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: Iterable[object]) -> str:
    """A list of `names` that is cut short in the middle if it is long.

    >>> some("abc"), some("abcdefghijk")
    ('a, b, c', 'a, b, c, d, e, f, …, k')
    """
    every = list(map(str, names))
    cut = len(every) > MOST_LISTED
    return ", ".join([*every[: MOST_LISTED - 2], "…", every[-1]] if cut else every)


def coding(codes: Iterable[str], *meanings: str) -> str:
    """The argument that gives `codes` these `meanings`, in Python and on the command line."""
    python = dict(zip(sorted(map(int, codes)), meanings, strict=False))
    flags = [f"--code {code}={meaning}" for code, meaning in python.items()]
    return f"codes={python} ({' '.join(flags)})"
