"""Wikipedia's full-text search, and its title completion for the query box."""

import re
from dataclasses import replace
from urllib.parse import quote

from engine.base.links import host_of
from engine.base.remedies import WIKIPEDIA_LIMIT
from engine.base.text import clean, without_tags
from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.reading import Reading
from engine.model.regions import REGIONS
from engine.net.exchange import Exchange, Request
from engine.sources import wikimedia
from engine.sources.backend import Backend, Kind, Signs, Suggestions
from engine.sources.parsing import dig, json_or_none, number, quote_key, unknown_json
from engine.sources.requests import Fields
from engine.sources.rows import Rows, none_has


def _request(query: Query, config: Config, fields: Fields) -> Request:
    language = REGIONS[query.region].language if query.region else "en"
    url = f"https://{language}.wikipedia.org/w/api.php"
    return wikimedia.request(config, url, fields)


def request(query: Query, config: Config) -> Request:
    fields = {"action": "query", "list": "search", "srsearch": query.text, "srlimit": 10}
    return _request(query, config, {**fields, **dict(query.cursor), "formatversion": 2})


def read(exchange: Exchange) -> Reading:
    if refusal := wikimedia.refusal(exchange):
        return refusal
    data = json_or_none(exchange)
    hits = dig(data, "query", "search")
    if not isinstance(hits, list):
        raise unknown_json(exchange, data, "`query.search` list")
    host = host_of(exchange.request.url)
    host = host if re.fullmatch(r"[a-z-]+\.wikipedia\.org", host) else "en.wikipedia.org"
    rows = Rows(miss_snippets=none_has(hits, "snippet"))
    for hit in hits:
        title = clean(dig(hit, "title"))
        path = quote(title.replace(" ", "_"), safe="/:(),!*@$;")  # as MediaWiki writes it
        url = f"https://{host}/wiki/{path}" if title else None
        rows.add(title, url, without_tags(dig(hit, "snippet")))
    offset = number(data, "continue", "sroffset")
    more = (("sroffset", str(offset)),) if offset else ()
    reading = rows.reading("search-list", quote_key(exchange, "search"), next_page=more)
    return replace(reading, correction=clean(dig(data, "query", "searchinfo", "suggestion")))


def _request_titles(query: Query, config: Config) -> Request:
    return _request(query, config, {"action": "opensearch", "search": query.text, "limit": 6})


def _read_titles(exchange: Exchange) -> Reading:
    if refusal := wikimedia.refusal(exchange):
        return refusal
    data = json_or_none(exchange)
    match data:
        case [_, list(titles), _, list(links)]:
            rows = Rows()
            for title, link in zip(titles, links, strict=False):
                rows.add(clean(title), link)
            return rows.reading("title-list", exchange.text[:160])
    raise unknown_json(exchange, data, "list of titles")


def _suggestions_a_minute(config: Config) -> int:
    """Wikipedia allows 10 requests a minute, or 200 with a contact. Most are left for searches."""
    return 60 if config.settings.wikipedia_contact else 4


TITLES = Suggestions(_request_titles, _read_titles, _suggestions_a_minute)
SEARCH = Backend(
    id="wikipedia",
    name="Wikipedia",
    kind=Kind.REFERENCE,
    address="the Wikipedia of the region's language",
    make_request=request,
    read_reply=read,
    deadline=5,
    order=200,
    bang="w",
    signs=Signs(
        address=r"[a-z-]+\.wikipedia\.org/w/api\.php",
        markup="Wikimedia_APIs/Rate_limits",
        keys=("servedby",),
        likely=lambda _, data: (
            (
                dig(data, "query", "search")
                or dig(data, "error", "info")
                or dig(data, "batchcomplete")
            )
            is not None
        ),
    ),
    filters=("region",),
    about=WIKIPEDIA_LIMIT,
    longest_query=300,
    suggestions=TITLES,
)
BACKENDS = (SEARCH,)
