"""DuckDuckGo's links: its redirects, its ads and its own pages."""

import re
from urllib.parse import unquote

from engine.base.links import is_web_link
from engine.sources.rows import Rows

_OWN_HOST = r"(?:https?:)?//(?:(?:www|html|lite)\.)?duckduckgo\.com"
# //duckduckgo.com/l/?uddg=…&rut=…, and in 2020 /l/?kh=-1&uddg=…
_WRAPPED = re.compile(rf"(?:{_OWN_HOST})?/l/?\?(?:[^&]*&)*?uddg=([^&#]*)", re.IGNORECASE)
_OWN_LINK = re.compile(rf"{_OWN_HOST}(?:[/?#]|$)|/(?!/)", re.IGNORECASE)
# A link through DuckDuckGo that could not be unwrapped. A result may also be one of its own pages.
_STILL_WRAPPED = re.compile(rf"(?:{_OWN_HOST})?/(?:l/?\?|[^?]*\?.*=https?(?::|%3A))", re.IGNORECASE)
UNKNOWN_REDIRECT = "unknown redirect"


def unwrap(link: str) -> str:
    """The target of a redirect link, decoded exactly once."""
    if wrapped := _WRAPPED.match(link):
        # `unquote` is slow for each escape, and nearly all are one of these three.
        target = wrapped[1].replace("%2F", "/").replace("%2D", "-").replace("%3A", ":")
        return unquote(target, errors="surrogateescape")
    return f"https:{link}" if link.startswith("//") else link


def target_of(link: str) -> str:
    url = unwrap(link)
    is_away = is_web_link(url) and not _OWN_LINK.match(url)
    return url if is_away or "/y.js" in url else ""


def add_link(rows: Rows, raw: str, title: str, snippet: str, date: str, *, ad: bool) -> None:
    url = unwrap(raw)
    drop = "ad" if ad else ""
    if _OWN_LINK.match(url):
        if "/duckduckgo-help-pages/company/ads" in url:
            drop = "more info"
        elif ad or "/y.js" in url:
            drop = "ad"
        else:
            drop = UNKNOWN_REDIRECT if _STILL_WRAPPED.match(url) else "DuckDuckGo's own link"
    rows.add(title, url, snippet, date or None, raw_url=raw, drop=drop)
