"""Rules that name a site or a part of one. Each is honoured as written or refused, never widened.

A rule is `host[:port][/path]`. It covers the host's subdomains, and all that lies below its path.
"""

import re
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

from engine.base.errors import UsageError
from engine.base.links import site_of, strip_trackers
from engine.base.text import clean, shorten

_PLAIN = re.compile(r"(?!www\.)[a-z0-9_-]+(\.[a-z0-9_-]+)*")
_RULE = re.compile(
    r"(?P<host>[\w.-]+|\[[0-9a-fA-F:]+\])(?P<port>:[0-9]{1,5})?(?P<rest>[/?#][^*]*)?"
)


def parse_site(text: str) -> str:
    """A rule as people type it: a host, `*.host`, `site:host` or a whole link."""
    if _PLAIN.fullmatch(text):
        return text
    bare = re.sub(
        r"""(?i)^["'<]*(-?site:)?((https?|\*)://)?(\*?\.)?|(/\*)?["'>]*$""", "", text.strip()
    )
    if re.fullmatch("[0-9a-f]*(:[0-9a-f]*){2,}", bare):  # an IPv6 address, as `host_of` gives it
        bare = f"[{bare}]"
    found = _RULE.fullmatch(strip_trackers(bare))
    host = site_of(f"//{found['host']}") if found else ""
    if not found or not re.fullmatch(r"[\w:-]+(\.[\w-]+)*", host):
        raise UsageError(
            f"“{shorten(clean(text), 80)}” is not a site. Write example.com or example.com/a/path."
        )
    host = f"[{host}]" if ":" in host else host
    return host + (found["port"] or "") + (found["rest"] or "").rstrip("/")


class SiteRules:
    """Looks a link up by its host, so that the number of rules does not matter."""

    def __init__(self, rules: Iterable[str]) -> None:
        self._narrowings: dict[str, list[tuple[str, str]]] = {}  # by host: a port and a path
        for rule in rules:
            if found := _RULE.fullmatch(rule):
                narrowing = ((found["port"] or "")[1:], unquote(found["rest"] or ""))
                self._narrowings.setdefault(found["host"].strip("[]"), []).append(narrowing)

    def cover(self, url: str) -> bool:
        if not self._narrowings:
            return False
        narrowings = (each for host in hosts_above(url) for each in self._narrowings.get(host, ()))
        return any(_is_within(url, port, rest) for port, rest in narrowings)


def hosts_above(url: str) -> list[str]:
    """The link's site, and each domain that it is a subdomain of."""
    labels = site_of(url).split(".")
    return [".".join(labels[start:]) for start in range(len(labels))]


def _is_within(url: str, port: str, rest: str) -> bool:
    scheme, place, *_ = urlsplit(url)
    usual = "443" if scheme == "https" else "80"
    if port and port != (place.rpartition(":")[2] if re.search(r":[0-9]+$", place) else usual):
        return False
    tail = unquote(url.partition(place)[2])
    return bool(re.match(rf"/?{re.escape(rest.removeprefix('/'))}($|[/?#&])", tail)) or not rest
