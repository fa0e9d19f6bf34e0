"""Keenable's public search. It asks only for the name of the program."""

from engine.base.text import clean
from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.reading import Reading
from engine.net.exchange import Exchange, Request
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.failures import read_status
from engine.sources.markdown import markdown_snippet
from engine.sources.parsing import dig, json_or_none, quote_key, unknown_json
from engine.sources.requests import first_day, post_json
from engine.sources.rows import Rows, none_has

URL = "https://api.keenable.ai/v1/search/public"


def request(query: Query, config: Config) -> Request:
    fields = {"query": query.text, "max_results": 10, "published_after": first_day(query, config)}
    return post_json(config, URL, fields, {"X-Keenable-Title": "Seekpane"})


def read(exchange: Exchange) -> Reading:
    data = json_or_none(exchange)
    if refusal := read_status(exchange, clean(dig(data, "message") or dig(data, "error"))):
        return refusal
    if not isinstance(dig(data, "results"), list):
        raise unknown_json(exchange, data, "`results` list")
    rows = Rows(miss_snippets=none_has(data["results"], "snippet", "description"))
    for row in data["results"]:
        snippet = markdown_snippet(dig(row, "snippet")) or clean(dig(row, "description"))
        rows.add(clean(dig(row, "title")), dig(row, "url"), snippet, dig(row, "published_at"))
    return rows.reading("result-list", quote_key(exchange, "results"))


BACKENDS = (
    Backend(
        id="keenable",
        name="Keenable",
        kind=Kind.WEB,
        address="api.keenable.ai",
        make_request=request,
        read_reply=read,
        order=120,
        signs=Signs(
            address=r"api\.keenable\.ai/v1/search/public",
            likely=lambda _, data: isinstance(data, dict) and {"mode", "results"} <= set(data),
        ),
        about="1,000 searches an hour for each address. It may keep queries, de-identified.",
        filters=("time",),
        spare=True,
        pace=0.1,
    ),
)
