"""What counts as a link, and when two links are one result."""

import re
from urllib.parse import urlsplit

from engine.base.text import UNSAFE

LONGEST_LINK = 8192

_WEB = re.compile(r"https?://", re.IGNORECASE)
_TRACKER = re.compile(
    r"(utm_\w+|gclid|gclsrc|dclid|gbraid|wbraid|fbclid|msclkid|yclid|twclid|ttclid|igshid"
    r"|srsltid|mc_cid|mc_eid|mkt_tok|_hsenc|_hsmi|_ga|_gl)(=|$)",
    re.IGNORECASE,
)


def host_of(url: str) -> str:
    """The lower-case host, or "" where there is none."""
    try:
        return (urlsplit(url).hostname or "").rstrip(".")
    except ValueError:
        return ""


def is_web_link(url: str) -> bool:
    """Whether it is a sound http or https link. Only those are listed, opened or pushed."""
    if not _WEB.match(url) or UNSAFE.search(url) or re.search(r"[\t-\r]", url):
        return False
    host = host_of(url)
    return bool(host) and " " not in host


def strip_trackers(url: str) -> str:
    """Remove well-known tracking parameters and leave every other byte alone."""
    if "?" not in url:
        return url
    address, mark, fragment = url.partition("#")
    path, _, query = address.partition("?")
    fields = query.split("&")
    kept = [field for field in fields if not _TRACKER.match(field)]
    if len(kept) == len(fields):
        return url
    return path + ("?" + "&".join(kept) if kept else "") + mark + fragment


def without_login(url: str) -> str:
    return re.sub(r"^([^/?#]*://)[^/?#]*@", r"\1", url)


def without_fragment(url: str) -> str:
    """Unlike `urldefrag`, it leaves every other byte alone and takes any text."""
    return url.partition("#")[0]


def page_identity(url: str) -> str:
    """As `identity`, where links that differ only after the # are one page."""
    return identity(without_fragment(url))


def identity(url: str) -> str:
    """A key for comparing links. It is never opened."""
    _, netloc, path, query, fragment = urlsplit(strip_trackers(url))
    return f"{netloc.lower().removeprefix('www.')}{path.removesuffix('/')}?{query}#{fragment}"


def site_of(url: str) -> str:
    """The host as site rules name it: no `www.`, and one spelling for international names."""
    return ascii_host(host_of(url).removeprefix("www."))


def ascii_host(host: str) -> str:
    try:
        return host if host.isascii() else host.encode("idna").decode()
    except UnicodeError:
        return host
