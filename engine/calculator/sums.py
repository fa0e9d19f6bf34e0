"""Works out arithmetic, and leaves alone what only looks like it."""

import contextlib
import re
from fractions import Fraction

from engine.calculator import numerals
from engine.calculator.calculation import Calculation
from engine.calculator.parser import Parser

FEWER_DIGITS, MORE_DIGITS = 50, 90

_YEAR = r"(?:19|20)\d\d"
_LOOKALIKES = (
    r"(?=.*\d\)?-)[\d.,()-]+",  # a score, a range, a phone number or an ISBN: 3-1, 1939-1945
    r"(?=.*/)(?=.*\d-)[\d./-]+",  # a range of dates, or a screw's thread: 1/2-13
    rf"\d\d?/\d+|{_YEAR}/\d+|\d+/{_YEAR}|\d+(?:/\d+){{2,}}",  # 9/11, 24/7, 2024/25, 1/2/2024
    rf"{_YEAR} ?[-/] ?\d\d?(?: ?[-/] ?\d\d?)?|\d\d? ?[-/] ?\d\d? ?[-/] ?{_YEAR}",  # spaced dates
    r"(?:1 ?- ?)?(?:\(?\d{3}\)? ?- ?){1,2}\d{4}",  # a spaced phone number
    r"[\d.]+(?:x[\d.]+)+",  # a size or a hexadecimal number: 4x4, 1920x1080, 0x10
    r"\d+\.\d+\.\d.*|\d+ ?\(\d+\).*",  # a version, or a journal's volume and issue
    r"(?:e|pi)-\d+|(?:abs|exp) ?\d+|\d+% \d+",  # names and phrases: E-2, Pi-4, exp 2027, 50% 2024
)
_SHARE = r"(\S+) (?:is what|as an?) (?:%|percent|percentage) of (\S+)"


def work_out(text: str, *, insisted: bool) -> Calculation | None:
    """With `insisted`, even `9/11` is a sum. Raises ValueError for text that is not one."""
    text = text.lower()
    if not insisted and _is_lookalike(text):
        return None
    numerals.check_one_style(text)
    if re.search(r"[a-z]\d* ?\([^)]*,", text):  # `log(8,2)` has two arguments, and is not log(8.2)
        return None
    if share := re.fullmatch(_SHARE, text):
        part, whole = map(numerals.read, share.groups())
        result, exact = numerals.write(part / whole * 100)
        reading = f"{numerals.as_read(part)} out of {numerals.as_read(whole)}"
        return Calculation(reading, f"{result}%", exact)
    text = re.sub(r"[²³]+", lambda found: f"^{found[0].replace('²', '2').replace('³', '3')} ", text)
    text = text.replace("square root", "sqrt").replace("divided by", "/")
    first = _evaluate(text, degrees=True)
    if first and "°" in first.reading:  # an angle with no unit is given both ways
        with contextlib.suppress(ValueError, ArithmeticError):
            if (second := _evaluate(text, degrees=False)) and second.reading != first.reading:
                return first._replace(other=second.text)
    return first


def _is_lookalike(text: str) -> bool:
    years = re.fullmatch(r"([12]\d{3}) ?- ?([12]\d{3})", text)
    return bool(years and years[1] < years[2]) or any(re.fullmatch(e, text) for e in _LOOKALIKES)


def _evaluate(text: str, *, degrees: bool) -> Calculation | None:
    """Evaluates at two precisions, so that no digit is shown that comes from rounding."""
    parser = Parser(text, MORE_DIGITS, degrees=degrees)
    fine = parser.parse()
    if not parser.has_operation:
        return None
    rough = Parser(text, FEWER_DIGITS, degrees=degrees).parse().value
    value = fine.value
    if abs(value) * 10**30 < abs(rough) < Fraction(1, 10**30):  # as in sqrt(2)^2 - 2
        value = Fraction(0)
    elif abs(value - rough) * 10**20 > abs(value):
        return None
    result, exact = numerals.write(value * 100 if fine.is_percentage else value)
    result += "%" if fine.is_percentage else ""
    return Calculation(fine.text, result, exact and rough == value)
