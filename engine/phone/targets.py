"""What is sent to a phone: a search page or a link."""

import re
from typing import NamedTuple
from urllib.parse import quote

from engine.base.errors import UsageError
from engine.base.links import is_web_link
from engine.base.text import shorten
from engine.model.query import checked_query

ENGINES = {
    "google": "https://www.google.com/search?q=",
    "ddg": "https://duckduckgo.com/?q=",
    "duckduckgo": "https://duckduckgo.com/?q=",
    "bing": "https://www.bing.com/search?q=",
    "brave": "https://search.brave.com/search?q=",
}

_BARE_HOST = re.compile(r"[\w-]+(\.[\w-]+)+(:[0-9]+)?([/?#]|$)")


class Target(NamedTuple):
    url: str
    label: str  # how a message names it


def search_target(text: str, engine: str) -> Target:
    query = checked_query(text)
    name = engine.strip().lower()
    name = name if name in ENGINES else "google"
    return Target(ENGINES[name] + quote(query), f"{name} search for: {query}")


def link_target(text: str) -> Target:
    link = text.strip()
    if _BARE_HOST.match(link):  # Android cannot resolve www.example.com
        link = f"https://{link}"
    if not is_web_link(link):
        raise UsageError(f"“{shorten(link, 60)}” is not an http or https link, so it was not sent.")
    scheme, colon, rest = link.partition(":")
    link = scheme.lower() + colon + rest  # Android matches schemes by case
    return Target(link, link)


def typed_target(text: str, engine: str) -> Target:
    """A link if it can only be one, else a search: `node.js` is a query."""
    text = text.strip()
    if re.fullmatch(r"(www\.[\w-]+\.|[a-zA-Z][\w+.-]*://)\S+", text):
        return link_target(text)
    return search_target(text, engine)
