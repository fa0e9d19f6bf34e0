"""A result's address and date, as rows and the details show them."""

import time
from urllib.parse import unquote, urlsplit

from engine.base.links import site_of
from engine.base.text import clean, counted
from engine.model.result import Result
from ui.common.wording import date_words

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


def address(url: str) -> str:
    """Words a link. The host stays in punycode, so that a look-alike cannot deceive."""
    steps = (clean(unquote(part)) for part in urlsplit(url).path.split("/")[:5])
    return " › ".join(filter(None, (site_of(url), *steps)))


def date_of(result: Result) -> str:
    """Words a result's date: how long ago if it is recent, and otherwise the day."""
    if result.published_at and 0 <= (age := time.time() - result.published_at) < 7 * 86400:
        unit, length = next(each for each in _UNITS if age >= each[1] or each[0] == "minute")
        return f"{counted(max(1, int(age // length)), unit)} ago"
    return date_words(result.published)
