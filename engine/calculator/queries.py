"""Tells cheaply whether a query may be a calculation, and works out those that are."""

import re
from datetime import UTC, datetime

from engine.base.threads import in_thread
from engine.calculator.calculation import Calculation

LONGEST = 100  # characters. This also bounds how deep brackets can go.

_OPENING = r"(?:(?:what is|what's|how much is|convert|calculate) )?"
_START = (
    r"[-−=(.\d√π½¼¾]|(?:sqrt|cbrt|abs|exp|ln|log(?:2|10)?|sin|cos|tan) ?(?:[(\d]|of \d|pi)"
    r"|(?:pi|e) ?[-+*/^×÷]|(?:noon|midnight|square root of|how many .* in) "
    r"|(?:the |what )?time (?:is it )?in "
)


def may_be_calculation(text: str) -> bool:
    return (
        len(text) <= LONGEST
        and not text.isdecimal()
        and re.match(rf"(?i)\s*{_OPENING}(?:{_START})", text) is not None
    )


async def calculated(text: str) -> Calculation | None:
    """Calculates on a thread, because the first conversion loads a library."""
    return await in_thread(calculate, text) if may_be_calculation(text) else None


def calculate(text: str, now: datetime | None = None) -> Calculation | None:
    """The query's result, or None for an ordinary search. `now` gives a time its date."""
    if not may_be_calculation(text):
        return None
    from engine.calculator import sums, times, units

    text = " ".join(text.replace("−", "-").split()).rstrip("? ")
    insisted = text.startswith("=") or text.endswith("=") or text.lower().startswith("calculate ")
    text = re.sub(rf"(?i)^{_OPENING}", "", text).strip("= ")
    try:
        return (
            units.convert(text)
            or times.convert(text, now or datetime.now(UTC))
            or sums.work_out(text, insisted=insisted)
        )
    except (ValueError, ArithmeticError):  # it is no sum, or it has no result that can be shown
        return None
