"""Whose reply a saved file holds, and what was asked."""

import json
import re
from urllib.parse import parse_qsl

from engine.backends.parsing import dig, json_or_none, listed
from engine.errors import UsageError
from engine.links import is_web_link
from engine.model import Exchange, Query, Request
from engine.text import clean

_ADDRESSES = {
    "ddg-html": r"(html\.)?duckduckgo\.com/html/?",
    "ddg-lite": r"(lite\.)?duckduckgo\.com/lite/?",
    "ddg-instant": r"api\.duckduckgo\.com/?",
    "tavily": r"api\.tavily\.com/search",
    "brave": r"api\.search\.brave\.com/res/v1/web/search",
    "wikipedia": r"[a-z-]+\.wikipedia\.org/w/api\.php",
    "stackexchange": r"api\.stackexchange\.com/[\d.]+/search(/advanced)?",
    "hackernews": r"hn\.algolia\.com/api/v1/search",
}
# The first that matches decides, so markup that only one service has comes first.
_MARKUP = (
    ("searxng", r"""name=["']generator["'] content=["']searx|<div id=["']urls["']"""),
    ("ddg-lite", r"""anomaly\.js\?sv=lite|class=["']result-link|/t/sl_l|action=["'][^"']*/lite/"""),
    ("ddg-html", r"""anomaly\.js\?sv=|class=["']result__a|/t/sl_h|error-lite[+@]"""),
    ("ddg-html", r"(?i)at DuckDuckGo\s*</title>"),
    ("wikipedia", r"Wikimedia_APIs/Rate_limits"),
)
_KEYS = (
    ("ddg-instant", ("RelatedTopics",)),
    ("searxng", ("unresponsive_engines", "infoboxes")),
    ("tavily", ("response_time", "follow_up_questions")),
    ("wikipedia", ("batchcomplete", "servedby")),
    ("stackexchange", ("quota_remaining", "error_id")),
    ("hackernews", ("nbHits",)),
)


def by_content(exchange: Exchange) -> str:
    data = json_or_none(exchange)
    if not isinstance(data, dict):
        text = exchange.text[:500_000]
        return next((backend for backend, mark in _MARKUP if re.search(mark, text)), "")
    for backend, keys in _KEYS:
        if any(key in data for key in keys):
            return backend
    if data.get("type") in ("search", "ErrorResponse"):
        return "brave"
    if listed(data, "query", "search") or dig(data, "error", "info"):
        return "wikipedia"
    if "cap_reached" in clean(dig(data, "error", "code")):
        return "tavily-keyless"
    return "tavily" if dig(data, "detail", "error") else ""


def by_address(exchange: Exchange, wanted: str) -> str:
    """For an entry of a browser's HAR. `wanted` is the backend that the user named, if any."""
    url = exchange.request.url
    place = url.partition("://")[2].partition("?")[0]
    if not is_web_link(url) or exchange.request.method not in ("GET", "POST"):
        return ""
    if not query_of(exchange.request):  # a home page, a style sheet, an image
        return ""
    for backend, pattern in _ADDRESSES.items():
        if re.fullmatch(pattern, place):
            return backend
    if "duckduckgo.com" in place:  # the JavaScript site, whose pages hold no results
        return ""
    return by_content(exchange) or (wanted if place.endswith("/search") else "")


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
