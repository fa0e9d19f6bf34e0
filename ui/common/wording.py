"""Words that several features show: dates, and which of a query's words to mark."""

import functools
import re
from dataclasses import replace
from datetime import date

from engine.base.links import site_of
from engine.base.scripts import CJK, WITHOUT_SPACES
from engine.model.page import Page

# Compiled here, because each takes milliseconds that the first rows or page would wait for.
_CJK, _UNSPACED = re.compile(CJK), re.compile(WITHOUT_SPACES)
_TOO_COMMON = frozenset(
    "about after all also and any are been before between but can could did does for from get had "
    "has have her his how into its may not our should some than that the their them then there "
    "these they this those use using versus was were what when where which who why will with would "
    "you your das dem den der des die ein eine für ist mit und von wie aux dans est les par "
    "pour que qui sur une como cómo con del las los para por qué una как для что это إلى على كيف "
    "的 了 是 在 和 の は を に が".split()
)


def date_words(written: str | None) -> str:
    """Words a YYYY-MM-DD date, as in 3 May 2026."""
    try:
        day = date.fromisoformat(written or "")
    except ValueError:
        return written or ""
    return f"{day.day} {day:%b %Y}"


@functools.lru_cache(maxsize=8)
def query_pattern(query: str) -> str:
    """Returns a Qt pattern for the query's words, and longer ones that begin with them."""
    plain = re.sub(r"(?<!\S)(site:|-)\S+", "", query[:200])
    words = [each for each in re.findall(r"\w+", plain) if len(each) > 2 or _CJK.match(each)]
    # Chinese and Japanese words have no boundary before them.
    rare = (each for each in words if each.lower() not in _TOO_COMMON)
    parts = (each if _CJK.match(each) else rf"\b{each}\w*" for each in rare)
    return f"(*UCP)(?i){joined}" if (joined := "|".join(parts)) else ""


def tile_name(url: str) -> str:
    """Returns the name that gives a site its tile, such as `python` for docs.python.org."""
    *front, _ = site_of(url).split(".")
    names = [
        each
        for each in front
        if not each.isdigit() and each not in ("co", "com", "org", "ac", "gov", "example")
    ]
    return names[-1] if names else site_of(url)


def minutes_to_read(page: Page) -> int:
    """A character of an unspaced script counts as half a word."""
    step = len(page.blocks) // 300 + 1  # a sample will do for a book
    text = replace(page, blocks=page.blocks[::step]).text
    unspaced = len(_UNSPACED.findall(text[:3000])) * max(1, len(text) / 3000)
    return max(1, round(step * (len(text.split()) + unspaced / 2) / 230))
