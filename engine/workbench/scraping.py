"""Suggests selectors for the rows of an HTML reply, and tells what a set of them finds."""

from collections import Counter
from typing import NamedTuple
from urllib.parse import parse_qsl

from selectolax.lexbor import LexborHTMLParser

from engine.base.errors import UsageError
from engine.base.links import is_web_link
from engine.sources.css import RowSelectors, elements, value_in
from engine.sources.structure.suggesting import suggest
from engine.workbench.html_document import HtmlDocument
from engine.workbench.selecting import document_of

MOST_TAGS = 50_000
MOST_ROWS = 1000
NO_LIST = "The reply has nothing like a list of results: repeated blocks, each with a link."


class ScrapedRow(NamedTuple):
    title: str
    url: str
    snippet: str


class Scraped(NamedTuple):
    rows: list[ScrapedRow]
    redirect_field: str  # where the links are redirects, the field that holds the real one


def suggest_selectors(text: str, query: str = "") -> RowSelectors:
    """Raises a UsageError that says why there are none. Blocks."""
    if not (selectors := suggest(_page(text), query)):
        raise UsageError(NO_LIST)
    return selectors


def scrape(text: str, selectors: RowSelectors) -> Scraped:
    """Blocks."""
    rows = [
        ScrapedRow(
            value_in(row, selectors.title),
            value_in(row, selectors.url, is_link=True),
            value_in(row, selectors.snippet),
        )
        for row in elements(_page(text), selectors.list)[:MOST_ROWS]
    ]
    fields = [dict(parse_qsl(row.url.partition("?")[2])) for row in rows]
    holders = Counter(name for each in fields for name, value in each.items() if is_web_link(value))
    name = next((name for name, count in holders.most_common(1) if count * 2 > len(rows)), "")
    pairs = zip(rows, fields, strict=True)
    return Scraped([row._replace(url=each.get(name, row.url)) for row, each in pairs], name)


def _page(text: str) -> LexborHTMLParser:
    if text.count("<") > MOST_TAGS:
        raise UsageError(f"The reply has over {MOST_TAGS:,} tags. Save only the page of results.")
    if not isinstance(document := document_of(text), HtmlDocument):
        raise UsageError("The reply is JSON, which has no CSS. Select with JMESPath.")
    return document.tree
