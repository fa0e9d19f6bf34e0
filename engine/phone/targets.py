"""What is sent to a phone: a search page or a link."""

import contextlib
import re
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from engine.base.errors import UsageError
from engine.base.hosts import is_this_machine
from engine.base.links import host_of, is_web_link, without_login
from engine.base.text import UNSAFE, clean, shorten
from engine.base.typed_links import with_scheme
from engine.model.query import checked_query

ENGINES = {
    "google": "https://www.google.com/search?q=",
    "ddg": "https://duckduckgo.com/?q=",
    "duckduckgo": "https://duckduckgo.com/?q=",
    "bing": "https://www.bing.com/search?q=",
    "brave": "https://search.brave.com/search?q=",
}

LONGEST_TEXT = 10_000  # characters; it is given to programs as one argument
# These would read the phone's files, run code, or start any part of any app.
_NEVER_SENT = ("file", "content", "javascript", "data", "intent")
_TYPED_APP_LINK = re.compile(
    r"""[a-zA-Z][a-zA-Z0-9+.-]*://.*                   # shop://cart/1
      | [a-z][a-z0-9+.-]+:[^\s:\\]\S*(\?\w+=.*)?      # spotify:track:1, geo:0,0?q=Main Street
      | tel:[+0-9][0-9 ()-]*""",
    re.VERBOSE,
)


class Target(NamedTuple):
    url: str
    label: str  # how a message names it
    for_app: bool = False  # it goes to whichever app takes it, and no browser is tried
    text: str = ""  # is sent in place of a link

    @property
    def local_port(self) -> int | None:
        """The port of a link to this computer. A phone would take that link to mean itself."""
        if not (is_web_link(self.url) and is_this_machine(host_of(self.url))):
            return None
        with contextlib.suppress(ValueError):
            return urlsplit(self.url).port or (443 if self.url.startswith("https") else 80)
        return None


def search_target(text: str, engine: str) -> Target:
    query = checked_query(text)
    name = engine.strip().lower()
    name = name if name in ENGINES else "google"
    return Target(ENGINES[name] + quote(query), f"{name} search for: {query}")


def link_target(text: str) -> Target:
    link = with_scheme(text.strip())  # Android cannot resolve www.example.com
    if not is_web_link(link):
        raise UsageError(f"“{shorten(link, 60)}” is not an http or https link, so it was not sent.")
    scheme, colon, rest = link.partition(":")
    link = scheme.lower() + colon + rest  # Android matches schemes by case
    return Target(link, without_login(link))


def app_target(text: str) -> Target:
    """A link such as shop://cart/1, byte for byte."""
    link = text.strip()
    scheme = re.match(r"([a-zA-Z][a-zA-Z0-9+.-]*):(?!\s)", link)
    shown = shorten(clean(link), 60)
    if not scheme or UNSAFE.search(link) or re.search(r"[\t-\r]", link):
        raise UsageError(
            f"“{shown}” is not an app link, so it was not sent. Write it like shop://cart/1."
        )
    if scheme[1].lower() in _NEVER_SENT:
        raise UsageError(
            f"A {scheme[1].lower()}: link is never sent. Use the app's own scheme, or https."
        )
    return Target(link, link, for_app=True)


def text_target(text: str) -> Target:
    """Text for the share sheet or the clipboard, byte for byte."""
    if not text.strip():
        raise UsageError("The text is empty, so nothing was sent.")
    if len(text) > LONGEST_TEXT:
        raise UsageError(
            f"The text has {len(text):,} characters and the limit is {LONGEST_TEXT:,}, "
            "so nothing was sent. Send a part of it."
        )
    if re.search(r"[\0\ud800-\udfff]", text):
        raise UsageError("The text is not valid UTF-8, so it was not sent. Check its encoding.")
    return Target("", f"the text “{shorten(clean(text), 40)}”", text=text)


def any_link_target(text: str) -> Target:
    """Reads a typed web link or app link. Words with a colon in them are neither."""
    link = text.strip()
    if not link.startswith(("tel:", "sms:")):  # tel:112 is not a host and a port
        link = with_scheme(link)
    if link.lower().startswith(("http:", "https:")):
        return link_target(link)
    if not _TYPED_APP_LINK.fullmatch(link):
        raise UsageError(
            f"“{shorten(clean(link), 60)}” is not a link, so it was not sent. "
            "Write it like example.org/page, or for an app like shop://cart/1."
        )
    return app_target(link)


def typed_target(text: str, engine: str) -> Target:
    """A link if it can only be one, else a search: `node.js` is a query."""
    text = text.strip()
    if re.fullmatch(r"(www\.[\w-]+\.|[a-zA-Z][\w+.-]*://)\S+", text):
        return link_target(text)
    return search_target(text, engine)
