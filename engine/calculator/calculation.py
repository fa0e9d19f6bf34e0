"""A result, and how the query was read to get it."""

from typing import NamedTuple

from engine.model.outcome import CALCULATOR
from engine.model.result import Answer


class Calculation(NamedTuple):
    reading: str
    result: str
    exact: bool = True
    other: str = ""  # a second reading with its result, where people mean either

    @property
    def sign(self) -> str:
        return "=" if self.exact else "≈"

    @property
    def text(self) -> str:
        first = f"{self.reading} {self.sign} {self.result}"
        return f"{first}; {self.other}" if self.other else first

    @property
    def answer(self) -> Answer:
        return Answer(self.text, None, CALCULATOR)
