"""A result's address and date, as rows and the details show them."""

import functools
import re
import time
from datetime import date
from urllib.parse import unquote, urlsplit

from engine.base.links import site_of
from engine.base.text import clean, counted
from engine.model.result import Result

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))
_TOO_COMMON = ("the", "and", "for", "how", "what", "with", "why")


def address(url: str) -> str:
    """The host stays in punycode, so that a look-alike cannot pass for another site."""
    steps = (clean(unquote(part)) for part in urlsplit(url).path.split("/")[:5])
    return " › ".join(filter(None, (site_of(url), *steps)))


def tile_name(url: str) -> str:
    """`python` for docs.python.org, so that one site has one letter and one colour."""
    *front, _ = site_of(url).split(".")
    names = [
        each
        for each in front
        if not each.isdigit() and each not in ("co", "com", "org", "ac", "gov", "example")
    ]
    return names[-1] if names else site_of(url)


def date_of(result: Result) -> str:
    """How long ago, for what is recent, and else the day."""
    if result.published_at and 0 <= (age := time.time() - result.published_at) < 7 * 86400:
        unit, length = next(each for each in _UNITS if age >= each[1] or each[0] == "minute")
        return f"{counted(max(1, int(age // length)), unit)} ago"
    try:
        day = date.fromisoformat(result.published or "")
    except ValueError:
        return result.published or ""
    return f"{day.day} {day:%b %Y}"


@functools.lru_cache(maxsize=8)
def query_pattern(query: str) -> str:
    """For Qt's regular expressions: the query's words, and longer ones that begin with them."""
    plain = re.sub(r"(?<!\S)(site:|-)\S+", "", query[:200])
    words = [each for each in re.findall(r"\w+", plain) if len(each) > 2 or each > "\u2e7f"]
    # Chinese and Japanese words have no boundary before them.
    parts = (w if w > "\u2e7f" else rf"\b{w}\w*" for w in words if w.lower() not in _TOO_COMMON)
    return f"(*UCP)(?i){joined}" if (joined := "|".join(parts)) else ""


def grouped(causes: str) -> str:
    """Lines of "Service: cause", with the services that have the same cause named together."""
    names: dict[str, list[str]] = {}
    for line in causes.splitlines():
        name = found[0] if (found := re.match(r"[^:.]{1,40}(?=: )", line)) else ""
        names.setdefault(line.removeprefix(name), []).append(name)
    return "\n".join(", ".join(each) + cause for cause, each in names.items())
