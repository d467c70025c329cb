"""Numbers as a person would want to read them."""

from decimal import MAX_EMAX, MIN_EMIN, Context
from fractions import Fraction
from numbers import Integral, Rational


def readable(number: object) -> str:
    """A whole number in full if it fits a line, and any other to six figures.

    >>> readable(22100), readable(Fraction(1, 3)), readable(10**5000)
    ('22,100', '0.333333', '1e+5000')
    """
    if isinstance(number, bool) or not isinstance(number, Rational | float):
        return str(number)
    if isinstance(number, float):
        return f"{number:,.6g}"
    if number.denominator == 1 and abs(int(number.numerator)) < 10**18:
        return f"{int(number.numerator):,}"
    six_figures = Context(prec=6, Emax=MAX_EMAX, Emin=MIN_EMIN)  # a float would overflow
    rounded = six_figures.divide(int(number.numerator), int(number.denominator))
    if isinstance(number, Integral) or not -5 < rounded.adjusted() < 15:
        return f"{rounded.normalize(six_figures):e}"
    return f"{rounded:,f}"


def fraction_in_words(fraction: Fraction) -> str:
    """A fraction's value, after the fraction itself if that is short.

    >>> fraction_in_words(Fraction(31, 415)), fraction_in_words(Fraction(2**80, 3**52))
    ('31/415 ≈ 0.0746988', '≈ 0.187109 (an exact Fraction)')
    """
    if fraction.denominator == 1:
        return readable(fraction)
    if fraction.denominator < 10**6 and abs(fraction.numerator) < 10**6:
        return f"{fraction} ≈ {readable(fraction)}"
    return f"≈ {readable(fraction)} (an exact Fraction)"
