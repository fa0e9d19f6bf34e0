"""Hacker News stories, through Algolia."""

from urllib.parse import quote

from engine.base.text import clean, counted, without_tags
from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.reading import Reading
from engine.net.exchange import Exchange, Request
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.failures import read_status
from engine.sources.parsing import dig, json_or_none, number, quote_key, unknown_json
from engine.sources.requests import build, since
from engine.sources.rows import Rows

URL = "https://hn.algolia.com/api/v1/search"


def request(query: Query, config: Config) -> Request:
    start = since(query, config)
    fields = {
        "query": query.text,
        "tags": "story",
        "hitsPerPage": 10,
        "numericFilters": f"created_at_i>{start}" if start else None,
        **dict(query.cursor),
    }
    return build(config, URL, query=fields)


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


BACKENDS = (
    Backend(
        id="hackernews",
        name="Hacker News",
        kind=Kind.SPECIALIST,
        address="hn.algolia.com",
        make_request=request,
        read_reply=read,
        deadline=5,
        order=310,
        bang="hn",
        signs=Signs(address=r"hn\.algolia\.com/api/v1/search", keys=("nbHits",)),
        by_name=True,
        about="Run by Algolia. About 10,000 requests an hour.",
        filters=("time",),
    ),
)
