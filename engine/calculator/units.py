"""Converts between units, with pint."""

import functools
import itertools
import re
import threading
from fractions import Fraction
from typing import Any, NamedTuple

from engine.base.optional_imports import without
from engine.calculator import numerals
from engine.calculator.calculation import Calculation
from engine.calculator.unit_names import Unit, units_named

DIGITS = 7

_AMOUNT = rf"(?:[0-9]+ )?[1-9][0-9]*/[1-9][0-9]*|{numerals.NUMBER}"
# A digit after a unit is its power or a second amount: `100 m2`, but `6ft2`.
_SOURCES = [
    re.compile(rf"(-?)({_AMOUNT}) ?([^0-9 ][^0-9]*[23]?)()()"),
    re.compile(rf"(-?)({_AMOUNT}) ?([^0-9 ][^0-9]*?) ?({_AMOUNT}) ?([^0-9]*)"),
]
_FRACTIONS = {ord("½"): " 1/2", ord("¼"): " 1/4", ord("¾"): " 3/4"}
_LOCK = threading.Lock()  # a search and the query box may both ask, and pint is not thread-safe


class Term(NamedTuple):
    amount: str
    unit: Unit

    @property
    def value(self) -> Fraction:
        if "/" in self.amount:
            return sum(map(Fraction, self.amount.split()), Fraction(0))
        return numerals.read(self.amount)

    @property
    def text(self) -> str:
        shown = self.amount if "/" in self.amount else numerals.as_read(self.value)
        return _with_unit(shown, self.unit)


def convert(text: str) -> Calculation | None:
    """Converts `5 miles in km`. pint is loaded only once both units are known, and of one kind."""
    text = " ".join(text.translate(_FRACTIONS).split())
    if asked := re.fullmatch(r"(?i)how many (.+?) (?:are )?in (?:(an?|one) )?(.+)", text):
        text = f"{'1 ' if asked[2] else ''}{asked[3]} to {asked[1]}"
    # Each "in" is tried, since it is a unit too: `5 in in cm`.
    for joint in re.finditer(r"(?i)(?= (in|to|into|as|=|->|→) )", text):
        sources = filter(None, (each.fullmatch(text[: joint.start()]) for each in _SOURCES))
        for source, target in itertools.product(sources, units_named(text[joint.end(1) + 1 :])):
            if terms := _terms(source, target):
                numerals.check_one_style(text)
                return _converted(source[1], terms, target)
    return None


def _terms(source: re.Match[str], target: Unit) -> list[Term]:
    """One amount with its unit, or two as in `5 ft 11 in`. Empty unless they suit the target."""

    def unit(name: str) -> Unit | None:
        return next((each for each in units_named(name) if each.kind == target.kind), None)

    _, amount, name, second_amount, second_name = source.groups()
    if not (first := unit(name)):
        return []
    if not second_amount:
        is_unclear = target.kind == "time" and name.lower() == "m"  # minutes, or months
        return [] if first == target or is_unclear else [Term(amount, first)]
    second = unit(second_name or ("in" if first.definition == "foot" else ""))
    if not second or second == first or target.kind == "temperature":
        return []
    return [Term(amount, first), Term(second_amount, second)]


def _converted(sign: str, terms: list[Term], target: Unit) -> Calculation | None:
    total = Fraction(0)
    with _LOCK:
        for term in terms:
            quantity = _registry().Quantity(
                -term.value if sign else term.value, term.unit.definition
            )
            if target.kind == "temperature" and quantity.m_as("kelvin") < 0:
                return None
            total += Fraction(quantity.m_as(target.definition))
    result, exact = numerals.write(total, DIGITS)
    reading = sign + " ".join(each.text for each in terms)
    return Calculation(reading, _with_unit(result, target), exact)


def _with_unit(number: str, unit: Unit) -> str:
    return f"{number} {unit.singular if number == '1' else unit.plural}"


@functools.cache
def _registry() -> Any:
    # WORKAROUND: pint imports NumPy if it can. That is slow and large, and crashes under Wine.
    with without("numpy"):
        import pint

    registry: Any = pint.UnitRegistry(non_int_type=Fraction)
    registry.define("international_acre = 43560 * foot ** 2")  # pint's is the old US survey acre
    return registry
