"""How an amount of chips is printed."""

from fractions import Fraction

from cardlab._engine.figures import readable
from cardlab.estimates import AtMost


def in_words(amount: Fraction | int | AtMost) -> str:
    """An `amount` as a pay table prints it: a short decimal, a fraction, or six figures.

    >>> in_words(Fraction(19, 20)), in_words(Fraction(7, 6)), in_words(Fraction(10**6, 9973))
    ('0.95', '7/6', '≈100.271')
    """
    if isinstance(amount, AtMost):
        return str(amount)
    if 10**6 % amount.denominator == 0:
        return f"{float(amount):,.6f}".rstrip("0").rstrip(".")
    return str(amount) if amount.denominator < 100 else f"≈{readable(amount)}"


def in_full(amount: Fraction) -> str:
    """`in_words`, but never rounded, so that it reads back as the same `amount`.

    >>> in_full(Fraction(19, 20)), in_full(Fraction(4, 3)), in_full(Fraction(1000, 311))
    ('0.95', '4/3', '1000/311')
    """
    words = in_words(amount)
    return str(amount) if "≈" in words else words
