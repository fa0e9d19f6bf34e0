"""Powers, roots, logarithms and angles, each to a given number of digits.

They raise ValueError or ArithmeticError where there is no real result, or it would be huge.
"""

import math
from collections.abc import Callable
from decimal import Context, Decimal, localcontext
from fractions import Fraction

from engine.calculator.numerals import rounded

MOST_BITS = 8000
LARGEST_FACTORIAL = 170
_PI = Fraction(
    "3.14159265358979323846264338327950288419716939937510"
    "58209749445923078164062862089986280348253421170679"
)
_RANGE = 30  # an inexact step takes and gives numbers between 1e-30 and 1e30

ANGLES = ("sin", "cos", "tan")
OTHERS: dict[str, Callable[[Decimal], Decimal]] = {
    "sqrt": Decimal.sqrt,
    "cbrt": lambda x: (abs(x) ** (Decimal(1) / 3)).copy_sign(x),
    "exp": Decimal.exp,
    "ln": Decimal.ln,
    "log10": Decimal.log10,
    "log2": lambda x: x.ln() / Decimal(2).ln(),
}


def pi(digits: int) -> Fraction:
    return Fraction(rounded(_PI, digits))


def apply(function: Callable[..., Decimal], digits: int, *values: Fraction) -> Fraction:
    arguments = [_in_range(rounded(each, digits)) for each in values]
    for short, whole in zip(arguments, values, strict=True):
        if len(short.as_tuple().digits) < 10 and Fraction(short) != whole:
            raise OverflowError  # all that matters in ln(1 + 1e-99) was rounded away
    with localcontext(Context(prec=digits, Emax=999, Emin=-999)) as context:
        result = _in_range(function(*arguments))
        context.prec -= 5  # without the last digits, the cube root of 27 is exactly 3
        return Fraction(+result)


def _in_range(value: Decimal) -> Decimal:
    if not value.is_finite() or (value and abs(value.adjusted()) > _RANGE):
        raise OverflowError
    if not value and value.adjusted() < -999:  # it was too small to hold, and is not really zero
        raise OverflowError
    return value


def power(base: Fraction, exponent: Fraction, digits: int) -> Fraction:
    if not base and exponent <= 0:
        raise ZeroDivisionError
    bits = max(base.numerator.bit_length(), base.denominator.bit_length())
    if exponent.denominator == 1 and bits * abs(exponent) <= MOST_BITS:
        return base**exponent.numerator
    if base < 0 or abs(exponent) > 10**9:
        raise OverflowError
    return apply(pow, digits, base, exponent)


def factorial(value: Fraction) -> Fraction:
    if value.denominator != 1 or value > LARGEST_FACTORIAL:
        raise OverflowError
    return Fraction(math.factorial(value.numerator))


def of_angle(name: str, radians: Fraction, digits: int) -> Fraction:
    if abs(radians) > 10**6 or 0 < abs(radians) < Fraction(1, 10**_RANGE):
        raise OverflowError
    sine, cosine = _sine(radians, digits), _sine(radians + _PI / 2, digits)
    return sine if name == "sin" else cosine if name == "cos" else sine / cosine


def _sine(radians: Fraction, digits: int) -> Fraction:
    """Sums Taylor's series. Floats would give tan(90°) a value, and sin(180°) one that is not 0."""
    with localcontext(Context(prec=digits)):
        total = term = x = rounded(radians % (2 * _PI), digits)
        for n in range(3, 161, 2):
            term *= -x * x / (n * (n - 1))
            total += term
    return round(Fraction(total), digits - 10)
