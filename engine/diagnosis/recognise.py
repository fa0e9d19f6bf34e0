"""Whose reply a saved file holds, and what was asked. Each backend declares its own signs."""

import json
import re
from urllib.parse import parse_qsl

from engine.base.errors import UsageError
from engine.base.links import host_of, is_web_link
from engine.base.text import clean
from engine.model.query import Query
from engine.net.exchange import LARGEST_REPLY, Exchange, Request
from engine.sources.backend import Signs
from engine.sources.catalog import Catalog
from engine.sources.parsing import dig, json_or_none


def by_content(exchange: Exchange, catalog: Catalog) -> str:
    """A backend's id, or "" if the reply has no sign of any."""
    data, text = json_or_none(exchange), exchange.text[:500_000]

    def is_sure(signs: Signs) -> bool:
        if isinstance(data, dict):
            return any(key in data for key in signs.keys)
        return bool(signs.markup and re.search(signs.markup, text))

    sure = (each.id for each in catalog.values() if is_sure(each.signs))
    likely = (each.id for each in catalog.values() if each.signs.likely(text, data))
    return next(sure, "") or next(likely, "")


def by_address(exchange: Exchange, catalog: Catalog, wanted: str) -> str:
    """Finds whose reply a HAR entry is. `wanted` is the backend that the user named, if any."""
    url = exchange.request.url
    place = url.partition("://")[2].partition("?")[0]
    if not is_web_link(url) or exchange.request.method not in ("GET", "POST"):
        return ""
    if not query_of(exchange.request):  # a home page, a style sheet, an image
        return ""
    for backend in catalog.values():
        if backend.signs.address and re.fullmatch(backend.signs.address, place):
            return backend.id
    # Any other page of a known service, such as its JavaScript site, holds no results.
    domain = ".".join(host_of(url).split(".")[-2:])
    if any(each.address.endswith(f".{domain}") for each in catalog.values()):
        return ""
    if len(exchange.body) > LARGEST_REPLY:
        return ""
    return by_content(exchange, catalog) or (wanted if place.endswith("/search") else "")


def query_of(request: Request) -> Query | None:
    body = request.body.decode(errors="replace")
    fields = dict(parse_qsl(request.url.partition("?")[2]) + parse_qsl(body))
    try:
        text = dig(json.loads(body), "query") if body.startswith("{") else None
        return Query(
            clean(text or fields.get("q") or fields.get("srsearch") or fields.get("query"))
        )
    except (UsageError, ValueError, RecursionError):
        return None
