"""Asks a reply a question: CSS for HTML and XML, JMESPath for JSON."""

import functools
import re
from typing import Any, NamedTuple

from engine.base.errors import UsageError
from engine.base.text import clean
from engine.workbench.html_document import HtmlDocument
from engine.workbench.json_document import JsonDocument
from engine.workbench.matches import Match

LONGEST_EXPRESSION = 2000
Document = HtmlDocument | JsonDocument
# JSON by itself, or as the first event of a stream, which is how MCP servers answer.
_JSON = re.compile(r"\s*(?:(?:(?:event|id|retry)?:.*\n)*data: *)?(?=[{\[])")


class Selection(NamedTuple):
    total: int
    matches: list[Match]


def is_json(text: str) -> bool:
    return bool(_JSON.match(text[:2000]))


@functools.lru_cache(maxsize=1)  # each key that is typed into a selector asks the same text again
def document_of(text: str) -> Document:
    start = _JSON.match(text[:2000])
    return JsonDocument(text, start.end()) if start else HtmlDocument(text)


def select(text: str, expression: str, most: int | None = None) -> Selection:
    """Counts all the matches, and describes the first `most`."""
    if not 0 < len(expression.strip()) <= LONGEST_EXPRESSION:
        raise UsageError(f"A selector has from 1 to {LONGEST_EXPRESSION:,} characters.")
    document = document_of(text)
    found: Any = document.find(expression.strip())
    return Selection(len(found), [document.describe(each) for each in found[:most]])


def preview(text: str, expression: str, most: int) -> Selection:
    """Selects, and cuts each match to one short line for a table."""
    total, matches = select(text, expression, most)
    cut = [Match(clean(each.text[:400]), clean(each.markup[:1500]), each.place) for each in matches]
    return Selection(total, cut)


def selector_at(text: str, offset: int) -> tuple[str, int]:
    """The selector for a place in the text, or "", and how many matches it has."""
    document = document_of(text)
    expression = document.selector_at(offset)
    return expression, len(document.find(expression)) if expression else 0
