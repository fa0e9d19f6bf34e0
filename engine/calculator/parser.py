"""Reads arithmetic by recursive descent, and gives its value with how it was read."""

import re
from fractions import Fraction
from typing import NamedTuple

from engine.calculator import functions, numerals

_TOKEN = re.compile(rf"{numerals.NUMBER}|log(?:10|2)(?![0-9.])|[a-z]+|\*\*|\S")
_SPELLINGS = {
    spelling: token
    for token, spellings in {
        "×": "* x · times",
        "÷": "/",
        "^": "**",
        "+": "plus",
        "-": "minus",
        "%": "percent",
        "π": "pi",
        "sqrt": "√",
        "log10": "log",
        "°": "deg degree degrees",
        "rad": "radian radians",
    }.items()
    for spelling in spellings.split()
}
_FUNCTIONS = ("abs", *functions.ANGLES, *functions.OTHERS)


class Part(NamedTuple):
    value: Fraction
    text: str
    is_percentage: bool = False
    is_compound: bool = False  # it needs brackets beside a power or a sign

    @property
    def bracketed(self) -> str:
        return f"({self.text})" if self.is_compound else self.text


class Parser:
    """Parses once. Irrational steps have `digits` digits, and all others are exact."""

    def __init__(self, text: str, digits: int, *, degrees: bool) -> None:
        self._tokens = [_SPELLINGS.get(each, each) for each in _TOKEN.findall(text)]
        self._digits, self._degrees = digits, degrees
        self.has_operation = False  # a lone number, even `(5)`, `-5` or `5%`, is not a sum

    def parse(self) -> Part:
        whole = self._sum()
        if self._tokens:
            raise ValueError(f"{self._tokens[0]} is left over")
        return whole

    def _peek(self, ahead: int = 0) -> str:
        return self._tokens[ahead] if ahead < len(self._tokens) else ""

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop(0) if self._peek() in wanted else ""

    def _operator(self, *wanted: str) -> str:
        found = self._take(*wanted)
        self.has_operation |= bool(found)
        return found

    def _sum(self) -> Part:
        left = self._product()
        while sign := self._operator("+", "-"):
            right = self._product()
            if left.is_percentage and not right.is_percentage:
                raise ValueError("a percentage of nothing")
            if right.is_percentage and not left.is_percentage:  # as on a desk calculator
                right = Part(left.value * right.value, f"{right.text} of {left.bracketed}")
            value = left.value + right.value if sign == "+" else left.value - right.value
            left = Part(value, f"{left.text} {sign} {right.text}", left.is_percentage, True)
        return left

    def _product(self) -> Part:
        left, sign = self._signed(), ""
        while True:
            before, sign = sign, self._operator("×", "÷", "mod", "%", "of", "off")
            if not sign and self._peek() in ("(", "π", *_FUNCTIONS):
                if before in ("÷", "mod"):  # people disagree about 6/2(1+2)
                    raise ValueError("an unwritten product after a division")
                sign = "×"
            if not sign:
                return left
            sign = "mod" if sign == "%" else sign
            right = self._signed()
            value = _combine(left, sign, right)
            is_mixed = before not in ("", "×") and not before == sign == "÷"
            first = f"({left.text})" if is_mixed else left.text
            left = Part(value, f"{first} {sign} {right.text}", is_compound=True)

    def _signed(self) -> Part:
        if not self._take("-"):
            return self._power()
        part = self._power()
        return Part(-part.value, f"-{part.bracketed}", part.is_percentage)

    def _power(self) -> Part:
        base = self._suffixed()
        if not self._operator("^"):
            return base
        exponent = self._signed()
        value = functions.power(base.value, exponent.value, self._digits)
        return Part(value, f"{base.text}^{exponent.bracketed}", is_compound=True)

    def _suffixed(self) -> Part:
        part = self._atom()
        if self._operator("!"):
            return Part(functions.factorial(part.value), f"{part.text}!")
        # Before a number or a bracket, % is the remainder.
        if not re.match(r"[0-9.(]", self._peek(1)) and self._take("%"):
            return Part(part.value / 100, f"{part.text}%", is_percentage=True)
        return part

    def _atom(self) -> Part:
        if self._take("("):
            inner = self._sum()
            self._close()
            return Part(inner.value, f"({inner.text})", inner.is_percentage)
        if name := self._operator(*_FUNCTIONS):
            return self._call(name)
        if self._take("π"):
            return Part(functions.pi(self._digits), "π")
        if self._take("e"):
            return Part(functions.apply(functions.OTHERS["exp"], self._digits, Fraction(1)), "e")
        value = numerals.read(self._tokens.pop(0) if self._tokens else "")
        return Part(value, numerals.as_read(value))

    def _close(self) -> None:
        if not self._take(")"):
            raise ValueError("a bracket is left open")

    def _call(self, name: str) -> Part:
        self._take("of")
        opened = self._take("(")
        part = self._sum() if opened else self._atom()
        unit = self._take("°", "rad") if name in functions.ANGLES else ""
        if opened:
            self._close()
        elif self._peek() in ("(", "π", "^", "!") or (self._peek() == "÷" and name != "sqrt"):
            # `sin pi/2` has two readings.
            raise ValueError("the argument needs brackets")
        if name in functions.ANGLES:
            in_degrees = unit == "°" or (not unit and self._degrees and "π" not in part.text)
            angle = part.value * functions.pi(self._digits) / 180 if in_degrees else part.value
            written = f"{part.bracketed}°" if in_degrees else f"{part.bracketed} rad"
            return Part(functions.of_angle(name, angle, self._digits), f"{name}({written})")
        if name == "abs":
            return Part(abs(part.value), f"abs({part.text})")
        value = functions.apply(functions.OTHERS[name], self._digits, part.value)
        return Part(value, f"{name}({part.text})")


def _combine(left: Part, sign: str, right: Part) -> Fraction:
    if sign in ("of", "off") and not left.is_percentage:
        raise ValueError("only a percentage is taken of a number")
    if sign == "mod" and min(left.value, right.value) < 0:
        raise ValueError("languages disagree about the remainder of a negative number")
    match sign:
        case "÷":
            return left.value / right.value
        case "mod":
            return left.value % right.value
        case "off":
            return (1 - left.value) * right.value
    return left.value * right.value
