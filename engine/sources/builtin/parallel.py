"""Parallel's public MCP server. It has no count, no filters and no pages."""

import contextlib
import json
import re

from engine.base.text import clean
from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.reading import Reading
from engine.net.exchange import Exchange, Request
from engine.sources import mcp_tools
from engine.sources.admissions import with_admissions
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.markdown import prose_snippet
from engine.sources.parsing import dig, listed, quote_key, unknown_json
from engine.sources.rows import Rows, none_has


def request(query: Query, config: Config) -> Request:
    # It also takes a `session_id`, which would link one search to the next.
    arguments = {"objective": query.text, "search_queries": [query.text]}
    return mcp_tools.call(config, "https://mcp.parallel.ai/mcp", "web_search", arguments)


def read(exchange: Exchange) -> Reading:
    data = mcp_tools.reply(exchange)
    if refusal := mcp_tools.refusal(exchange, data):
        return refusal
    found = dig(data, "result", "structuredContent")
    if found is None:  # the same JSON is also sent as text
        with contextlib.suppress(ValueError, RecursionError):
            found = json.loads(mcp_tools.text_of(data))
    if not isinstance(dig(found, "results"), list):
        raise unknown_json(exchange, data, "`results` list")
    rows = Rows(miss_snippets=none_has(found["results"], "excerpts"))
    for row in listed(found, "results"):
        snippet = prose_snippet("\n".join(e for e in listed(row, "excerpts") if isinstance(e, str)))
        rows.add(clean(dig(row, "title")), dig(row, "url"), snippet, dig(row, "publish_date"))
    reading = rows.reading("result-list", quote_key(exchange, "results"))
    return with_admissions(reading, exchange, found)


BACKENDS = (
    Backend(
        id="parallel-keyless",
        name="Parallel",
        kind=Kind.WEB,
        address="mcp.parallel.ai",
        make_request=request,
        read_reply=read,
        deadline=10,
        order=140,
        signs=Signs(
            address=r"(mcp|search)\.parallel\.ai/mcp",
            likely=lambda text, _: (
                '"jsonrpc"' in text and bool(re.search("Parallel Search|search_id", text))
            ),
        ),
        about="Offered for light, personal use. Its limit is not published.",
        longest_query=200,
        spare=True,
        pace=1,
    ),
)
