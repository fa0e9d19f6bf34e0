"""Words that several features show: dates, and which of a query's words to mark."""

import functools
import re
from datetime import date

from engine.base.links import site_of

_TOO_COMMON = ("the", "and", "for", "how", "what", "with", "why")


def date_words(written: str | None) -> str:
    """From YYYY-MM-DD."""
    try:
        day = date.fromisoformat(written or "")
    except ValueError:
        return written or ""
    return f"{day.day} {day:%b %Y}"


@functools.lru_cache(maxsize=8)
def query_pattern(query: str) -> str:
    """For Qt's regular expressions: the query's words, and longer ones that begin with them."""
    plain = re.sub(r"(?<!\S)(site:|-)\S+", "", query[:200])
    words = [each for each in re.findall(r"\w+", plain) if len(each) > 2 or each > "\u2e7f"]
    # Chinese and Japanese words have no boundary before them.
    parts = (w if w > "\u2e7f" else rf"\b{w}\w*" for w in words if w.lower() not in _TOO_COMMON)
    return f"(*UCP)(?i){joined}" if (joined := "|".join(parts)) else ""


def tile_name(url: str) -> str:
    """`python` for docs.python.org, so that one site has one letter and one colour."""
    *front, _ = site_of(url).split(".")
    names = [
        each
        for each in front
        if not each.isdigit() and each not in ("co", "com", "org", "ac", "gov", "example")
    ]
    return names[-1] if names else site_of(url)
