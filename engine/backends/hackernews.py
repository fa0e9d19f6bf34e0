"""Hacker News stories, through Algolia."""

from urllib.parse import quote

from engine.backends.base import Backend, Kind, build, since
from engine.backends.failures import read_status
from engine.backends.parsing import Rows, dig, json_or_none, number, quote_key, unknown_json
from engine.model import Exchange, Query, Reading, Request
from engine.setup import Setup
from engine.text import clean, counted, without_tags

URL = "https://hn.algolia.com/api/v1/search"


def request(query: Query, setup: Setup) -> Request:
    start = since(query, setup)
    fields = {
        "query": query.text,
        "tags": "story",
        "hitsPerPage": 10,
        "numericFilters": f"created_at_i>{start}" if start else None,
        **dict(query.cursor),
    }
    return build(setup, setup.endpoint("hackernews", URL), query=fields)


def read(exchange: Exchange) -> Reading:
    data = json_or_none(exchange)
    if refusal := read_status(exchange, clean(dig(data, "message"))):
        return refusal
    if not isinstance(dig(data, "hits"), list):
        raise unknown_json(exchange, data, "`hits` list")
    rows = Rows()
    for hit in data["hits"]:
        item = quote(clean(dig(hit, "objectID")))  # a text post has no link of its own
        url = dig(hit, "url") or (item and f"https://news.ycombinator.com/item?id={item}")
        counts = {"point": number(hit, "points"), "comment": number(hit, "num_comments")}
        parts = [counted(count, noun) for noun, count in counts.items() if count is not None]
        snippet = " · ".join(filter(None, (*parts, without_tags(dig(hit, "story_text")))))
        rows.add(clean(dig(hit, "title")), url, snippet, dig(hit, "created_at"))
    page = (number(data, "page") or 0) + 1
    more = (("page", str(page)),) if page < (number(data, "nbPages") or 0) else ()
    return rows.reading("hit-list", quote_key(exchange, "hits"), next_page=more)


BACKEND = Backend(
    "hackernews", "Hacker News", Kind.SPECIALIST, request, read, deadline=5, filters=("time",)
)
