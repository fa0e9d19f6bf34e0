"""Wikipedia's full-text search, and its title completion for the query box."""

import re
from dataclasses import replace
from urllib.parse import quote

from engine.backends.base import Backend, Fields, Kind, build
from engine.backends.failures import followed, read_status
from engine.backends.parsing import Rows, dig, json_or_none, number, quote_key, unknown_json
from engine.links import host_of
from engine.model import Exchange, Query, Reading, Request, Verdict
from engine.regions import REGIONS
from engine.setup import Setup
from engine.text import clean, shorten, without_tags


def _request(query: Query, setup: Setup, fields: Fields) -> Request:
    language = REGIONS[query.region].language if query.region else "en"
    url = setup.endpoint("wikipedia", f"https://{language}.wikipedia.org/w/api.php")
    agent, contact = setup.settings.user_agent, setup.settings.wikipedia_contact
    headers = {"User-Agent": f"{agent} ({contact})" if contact else agent}
    return build(setup, url, query={**fields, "format": "json"}, headers=headers)


def request(query: Query, setup: Setup) -> Request:
    fields = {"action": "query", "list": "search", "srsearch": query.text, "srlimit": 10}
    return _request(query, setup, {**fields, **dict(query.cursor), "formatversion": 2})


def read(exchange: Exchange) -> Reading:
    if refusal := _refusal(exchange):
        return refusal
    data = json_or_none(exchange)
    if error := dig(data, "error"):  # errors come under 200
        code = clean(dig(error, "code"))
        verdict = Verdict.RATE_LIMITED if code == "ratelimited" else Verdict.HTTP_ERROR
        cause = f"Wikipedia says: {shorten(clean(dig(error, 'info')) or code, 200)}"
        remedy = "Change the query, or try again later."
        return Reading(verdict, "api-error", cause, remedy, quote_key(exchange, "error"))
    hits = dig(data, "query", "search")
    if not isinstance(hits, list):
        raise unknown_json(exchange, data, "`query.search` list")
    host = host_of(exchange.request.url)
    host = host if re.fullmatch(r"[a-z-]+\.wikipedia\.org", host) else "en.wikipedia.org"
    rows = Rows()
    for hit in hits:
        title = clean(dig(hit, "title"))
        path = quote(title.replace(" ", "_"), safe="/:(),!*@$;")  # as MediaWiki writes it
        url = f"https://{host}/wiki/{path}" if title else None
        rows.add(title, url, without_tags(dig(hit, "snippet")))
    offset = number(data, "continue", "sroffset")
    more = (("sroffset", str(offset)),) if offset else ()
    return rows.reading("search-list", quote_key(exchange, "search"), next_page=more)


def _refusal(exchange: Exchange) -> Reading | None:
    refusal = followed(exchange) or read_status(exchange)
    if refusal and refusal.verdict in (Verdict.RATE_LIMITED, Verdict.BLOCKED):
        return replace(refusal, remedy="Wait, and add a contact for Wikipedia in Settings.")
    return refusal


def _request_titles(query: Query, setup: Setup) -> Request:
    return _request(query, setup, {"action": "opensearch", "search": query.text, "limit": 6})


def _read_titles(exchange: Exchange) -> Reading:
    if refusal := _refusal(exchange):
        return refusal
    data = json_or_none(exchange)
    match data:
        case [_, list(titles), _, list(links)]:
            rows = Rows()
            for title, link in zip(titles, links, strict=False):
                rows.add(clean(title), link)
            return rows.reading("title-list", exchange.text[:160])
    raise unknown_json(exchange, data, "list of titles")


BACKEND = Backend(
    "wikipedia",
    "Wikipedia",
    Kind.REFERENCE,
    request,
    read,
    deadline=5,
    filters=("region",),
    longest_query=300,
)
# The same service, so it obeys the same switch and the same rest.
TITLES = replace(BACKEND, request=_request_titles, reader=_read_titles)
