"""Reads and writes numbers. What is written has a decimal point and no separators."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

NUMBER = r"(?:[0-9]+(?:[.,][0-9]+)*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?"
WHOLE_DIGITS = 40  # a whole number is written in full up to this length
EXACT_DIGITS = 20  # and any other, if it ends within this many

_GROUPED = r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?"
_DECIMAL_COMMA = r"(0|[1-9][0-9]*|[1-9][0-9]{0,2}(\.[0-9]{3})+),[0-9]+"
_PLAIN = r"((0|[1-9][0-9]*)(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?"


def read(numeral: str) -> Fraction:
    """`1,000` is a thousand and `1,5` is one and a half. `007` and `1.2.3` raise ValueError."""
    if re.fullmatch(_GROUPED, numeral):
        return Fraction(numeral.replace(",", ""))
    if has_decimal_comma(numeral):
        return Fraction(numeral.replace(".", "").replace(",", "."))
    if re.fullmatch(_PLAIN, numeral):
        return Fraction(numeral)
    raise ValueError(f"{numeral} is not a number")


def has_decimal_comma(numeral: str) -> bool:
    return bool(re.fullmatch(_DECIMAL_COMMA, numeral)) and not re.fullmatch(_GROUPED, numeral)


def check_one_style(text: str) -> None:
    """Raises ValueError for `1,5 + 1,000` or `1,5 + 1.000`, whose separators disagree."""
    styles = {has_decimal_comma(each) for each in re.findall(NUMBER, text) if not each.isdigit()}
    if len(styles) > 1:
        raise ValueError("the separators disagree")


def rounded(value: Fraction, digits: int) -> Decimal:
    context = Context(prec=digits, rounding=ROUND_HALF_UP)
    return context.divide(value.numerator, value.denominator).normalize(context)


def write(value: Fraction, digits: int = 12) -> tuple[str, bool]:
    """The number as text, and whether that is exact. If not, it has about `digits` digits."""
    shown = rounded(value, WHOLE_DIGITS if value.denominator == 1 else EXACT_DIGITS)
    if exact := Fraction(shown) == value:
        is_plain = -10 < shown.adjusted() < WHOLE_DIGITS
    else:
        # Rounding keeps the cents of a large amount, and never turns whole digits into zeros.
        is_plain = -10 < shown.adjusted() < 15
        shown = rounded(value, max(digits, shown.adjusted() + 3) if is_plain else digits)
    return format(shown, "f" if is_plain else "e"), exact


def as_read(value: Fraction) -> str:
    """A number from the query, with every digit."""
    shown = rounded(value, 100)
    return format(shown, "f" if -10 < shown.adjusted() < 21 else "e")
