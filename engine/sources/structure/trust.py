"""Whether rows that were found by structure are a search's results, and not other links."""

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto

from selectolax.lexbor import LexborHTMLParser

from engine.sources.structure.listing import FoundRow, mentions

_NOTHING_FOUND = re.compile(r"(?i)\bno\s+results\b|\bnothing\s+(?:matched|found)\b")
_TOO_COMMON = frozenset("the and for com org net www site http https how what you".split())


class Trust(Enum):
    NONE = auto()
    DOUBT = auto()  # too little to show them, and too much to say that nothing matched
    RESULTS = auto()


def searched_words(query: str) -> set[str]:
    words = set(re.findall(r"\w+", query.casefold()))
    return {each for each in words if len(each) > 2 or not each.isascii()} - _TOO_COMMON


def trust_in(
    page: LexborHTMLParser,
    found: Sequence[FoundRow],
    words: set[str],
    *,
    is_tracked: Callable[[str], bool],
    has_next: bool,
) -> Trust:
    """`is_tracked` tells a link that goes through the service, as only a result's does."""
    rows = [each for each in found if not each.is_ad]

    def most(test: Callable[[FoundRow], object]) -> bool:
        return sum(bool(test(each)) for each in rows) * 2 >= len(rows)

    if not rows or page.css_first("input[type=password]"):
        return Trust.NONE
    strong = most(lambda row: mentions(row, words)) + most(lambda row: is_tracked(row.link.href))
    signs = strong + most(lambda row: row.shows_address) + has_next
    if not most(lambda row: row.snippet):
        return Trust.DOUBT if signs > 1 else Trust.NONE
    says_nothing_matched = page.body and _NOTHING_FOUND.search(page.body.text())
    if signs > 1 or (strong and len(rows) > 2 and not says_nothing_matched):
        return Trust.RESULTS
    return Trust.DOUBT if strong else Trust.NONE
