"""Whether rows that were found by structure are a search's results, and not other links."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum, auto

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.base.text import clean
from engine.sources.structure.listing import FoundRow, mentions
from engine.sources.structure.pieces import lineage

FULL_PAGE = 6  # rows
_OTHER_PAGE = re.compile(
    r"(?i)\bno (?:\w+ )?(?:results|matches)\b|\bnothing (?:was )?(?:matched|found)\b"
    r"|(?:not|n['’]t) (?:find|match) any|captcha|\b(?:ro)?bots?\b|\bhuman\b|unusual traffic"
    r"|\b(?:sign|log) ?in to\b|access denied|too many requests"
)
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
    if _says_otherwise(page, found, words):
        is_sure = (has_next and signs > 1) or (len(rows) >= FULL_PAGE and signs > 2)
    else:
        is_sure = signs > 1 or bool(strong and len(rows) > 2)
    return Trust.RESULTS if is_sure else Trust.DOUBT if strong else Trust.NONE


def _says_otherwise(page: LexborHTMLParser, rows: Sequence[FoundRow], words: set[str]) -> bool:
    """Whether the words around the rows are those of a bot check, a sign-in or an empty page."""

    def phrases(text: str) -> Counter[str]:
        return Counter(each.casefold() for each in _OTHER_PAGE.findall(clean(text)))

    whole = page.body.text(separator=" ") if page.body else ""
    held = {each.mem_id: each for row in rows for each in _holders(row)}
    own = phrases(" ".join(each.text(separator=" ") for each in held.values()))
    return bool((phrases(whole) - own).keys() - words - {"no more results"})


def _holders(row: FoundRow) -> list[LexborNode]:
    """With no wrapper, its snippet stands beside its block."""
    is_beside = row.snippet and row.block.mem_id not in {
        e.mem_id for e in lineage(row.snippet.node)
    }
    return [row.block, row.snippet.node] if row.snippet and is_beside else [row.block]
